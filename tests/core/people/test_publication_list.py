import subprocess

import pytest
from bs4 import BeautifulSoup

from offprint.core.people.identity import find_person
from offprint.core.people.publication_list import Layout, publication_list
from tests.places import need
from tests.samples import record, xml

ODD = r"<script>x</script> & *a* _b_ [c](d) `e` $ f$ 5% #1 {g} \input{h} ~i~ ^j^ @k"
PAPERS = xml(
    record("conf/a/1", ODD, "Mei Tan 0001", "Mei Tan 0002", booktitle="A & <B>", ee='https://x.org/a"b)<c>'),
    record(
        "journals/b/2", "Sums of Large Numbers", "[X] Đorđe Þór", "Mei Tan 0002", year=2019, journal="J. B", volume=3
    ),
    record("journals/corr/abs-1", "Sums of Large Numbers", "[X] Đorđe Þór", "Mei Tan 0002", year=2018, journal="CoRR"),
    record("conf/a/3", "CO#", "A. Wąs", "Mei Tan 0002", ee="javascript:alert(1)").replace("#", "<sub>2</sub>"),
    '<proceedings key="conf/a/0"><editor>Mei Tan 0002</editor><title>Volume</title><year>2020</year></proceedings>',
)


@pytest.mark.parametrize("markup", ["html", "markdown"])
def test_only_the_persons_own_signature_is_bold_and_record_text_stays_text(load, offprint, markup):
    load(a=PAPERS)

    def page(*flags):
        text = offprint("author", "Mei Tan 0002", "--format", markup, *flags).out
        if markup == "markdown":
            need("pandoc")
            command = ["pandoc", "--from=markdown-smart", "--wrap=none"]
            text = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout
        return BeautifulSoup(text, "html.parser")

    soup = page()
    assert [heading.text for heading in soup("h2")] == ["2021", "2020", "2019", "2018"]
    assert [[name.text for name in item(["b", "strong"])] for item in soup("li")] == [["Mei Tan"]] * 5
    (link,) = soup("a")
    assert (link.text, link["href"], link.find()) == (ODD, "https://x.org/a%22b%29%3Cc%3E", None)
    assert link.parent.contents[0] == "Mei Tan, "
    assert (link.parent.text.endswith("A & <B>, 2021."), soup.sub.text, soup.ol) == (True, "2", None)
    soup = page("--group", "type", "--fold-preprints")
    assert [heading.text for heading in soup("h2")] == ["Journal articles", "Conference papers", "Edited volumes"]
    assert soup("li")[-1].text == "Mei Tan (ed.). Volume. 2020."


def test_the_latex_of_odd_and_of_real_papers_compiles(load, pages, tmp_path):
    need("pdflatex")
    odd = load(a=PAPERS)
    for library, name, papers in ((pages, "Dusit Niyato", 758), (odd, "Mei Tan 0002", 5)):
        written = publication_list(library, find_person(library, name), Layout("latex", "type"))
        assert written.text.count(r"\textbf{") == written.text.count(r"\item ") == written.papers >= papers
        (tmp_path / "list.tex").write_text(written.text, "ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "list"]
        compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        assert compiled.returncode == 0, compiled.stdout[-2000:]
    assert r"\item Mei Tan, \textbf{Mei Tan}." in written.text
    assert r"\item {}[X]" in written.text and r"\input" not in written.text
