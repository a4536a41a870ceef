"""What BibTeX, biber, pandoc and Typst print from our citations is what the paper says."""

import re
import subprocess
import unicodedata

import pytest
import typst

from offprint.core.citations.formats import FORMATS
from tests.places import need
from tests.samples import record, xml

DOI = "10.1007/978-3_5"
URL = "https://example.org/~a_b/c%20d?e=1&f=2#g"
RECORDS = xml(
    record("conf/x/Names", "Dropout as a Bayesian Approximation of Non-Zorbel Flows", "Al Abel", booktitle="X"),
    record("conf/x/Own", "Why sheep? Counting quickly with Quux and friends", "Al Abel", booktitle="X"),
    *(record(f"conf/x/Z{n}", f"Some {n} remarks on the Zorbel method for flows", "Bo Moss") for n in range(3)),
    record("conf/x/Math", r"On $\varepsilon$-Nets for $k$-Means in $\ell_2$", "Al Abel", booktitle="X"),
    record("conf/x/Price", r"From $5 to $10 with Micro$oft and Ca$h in C:\Windows", "Al Abel", booktitle="X"),
    record("conf/x/Doi", "Links", "Al Abel", booktitle="X", ee=f"https://doi.org/{DOI}"),
    record("conf/x/Url", "Addresses", "Al Abel", booktitle="X", ee=URL.replace("&", "&amp;")),
).replace("&amp;amp;", "&amp;")
SCRIPTS = """TY  - JOUR
AU  - Иванов, Пётр
AU  - 山田, 太郎
AU  - Nguyễn, Hải
TI  - 深層学習 and Ελληνικά
JO  - J
PY  - 2021
ID  - yamada
ER  -
"""
MINE = r"""@article{my_own, author={Cy Ash}, title={An $\alpha$-\emph{Tight} $n$-Bound}, journal={J}, year=2020,
  doi={10.1000/a\_b}}"""


@pytest.fixture(autouse=True)
def _library(load):
    load(**{"a.xml": RECORDS, "b.ris": SCRIPTS, "c.bib": MINE})


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper").mkdir()
    return tmp_path / "paper"


def run(folder, *command):
    need(command[0])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr
    return done.stdout


def text_of_pdf(folder):
    return " ".join(unicodedata.normalize("NFC", run(folder, "pdftotext", "main.pdf", "-")).split())


def as_drawn(text):
    """TeX's default fonts draw `_` as a rule and `~` as an accent, so a PDF's text lacks them."""
    return re.sub("[ _~˜\u0303]", "", unicodedata.normalize("NFD", text))


def with_latex(folder, bib, style="plain", packages=""):
    """The text that pdflatex sets. With no `style`, biber makes the bibliography."""
    (folder / "refs.bib").write_text(bib, "utf-8")
    listing = rf"\bibliographystyle{{{style}}}\bibliography{{refs}}" if style else r"\printbibliography"
    packages += "" if style else r"\usepackage[maxnames=9]{biblatex}\addbibresource{refs.bib}"
    (folder / "main.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}\nocite{{*}}{listing}$a_1$\end{{document}}"
    )
    run(folder, "pdflatex", "-interaction=nonstopmode", "main")
    run(folder, "bibtex" if style else "biber", "main")
    for _ in range(2):
        run(folder, "pdflatex", "-interaction=nonstopmode", "main")
    return text_of_pdf(folder)


def with_pandoc(folder, offprint, *keys):
    (folder / "main.md").write_text("---\nbibliography: offprint.bib\n---\n" + " ".join(f"@{key}" for key in keys))
    assert offprint("bib", folder / "main.md").status == 0
    return run(folder, "pandoc", "--citeproc", "--wrap=none", "main.md")


def with_typst(folder, offprint, *keys):
    cites = "".join(f'#cite(label("{key}"))' for key in keys)
    (folder / "main.typ").write_text(f'{cites}\n#bibliography("offprint.bib", style: "apa")')
    assert offprint("bib", folder / "main.typ").status == 0
    typst.compile(str(folder / "main.typ"), output=str(folder / "main.pdf"))
    return text_of_pdf(folder)


@pytest.mark.slow
def test_proper_nouns_keep_their_capitals_under_bibtex(offprint, paper):
    printed = with_latex(paper, offprint("cite", "conf/x/Names", "conf/x/Own").out)
    assert "Dropout as a Bayesian approximation of non-Zorbel flows" in printed
    assert "sheep? Counting quickly with Quux and friends" in printed


def test_proper_nouns_keep_their_capitals_under_a_csl_style_that_lowers(offprint, paper):
    (style := paper / "lower.csl").write_text(
        '<style xmlns="http://purl.org/net/xbiblio/csl" version="1.0" class="in-text"><info/>'
        '<citation><layout><text variable="title" text-case="lowercase"/></layout></citation></style>'
    )
    wanted = "dropout as a Bayesian approximation of non-Zorbel flows"
    assert wanted in offprint("cite", "conf/x/Names", "--format", style).out
    (paper / "a.json").write_text(offprint("cite", "conf/x/Names", "--format", "csl-json").out)
    (paper / "main.md").write_text("[@DBLP:conf/x/Names]")
    assert wanted in run(paper, "pandoc", "-C", "--bibliography=a.json", "--csl=lower.csl", "-tplain", "main.md")


def test_check_reports_capitals_that_would_be_lost_and_mends_those_that_are(offprint, paper):
    entry = "@inproceedings{a, author={Al Abel}, booktitle={X}, year=2021, title={TITLE}}"
    title = "Dropout as a Bayesian Approximation of Non-{Zorbel} Flows"
    (paper / "a.bib").write_text(entry.replace("TITLE", title) + "@misc{b, title={ImageNet: Gaussian {GPUs} in $K$}}")
    reasons = [finding["reason"] for finding in offprint("check", paper / "a.bib", "--json").json]
    assert ("capitals of Bayesian:" in reasons[0], "capitals of ImageNet:" in reasons[1]) == (True, True)
    (paper / "a.bib").write_text(entry.replace("TITLE", title.replace("Bayes", "bayes")))
    offprint("check", paper / "a.bib", "--fix", paper / "b.bib")
    assert "as a {Bayesian} Approximation" in (paper / "b.bib").read_text()


@pytest.mark.slow
def test_tex_in_a_title_of_dblps_is_mathematics(offprint, paper):
    assert "On ε-nets for k-means in" in with_latex(paper, offprint("cite", "conf/x/Math").out)
    assert "On ε-Nets for k-Means in ℓ₂" in offprint("cite", "conf/x/Math", "--format", "chicago").out
    assert r"$5 to $10 with Micro$oft and Ca$h in C:\Windows" in offprint("cite", "conf/x/Price", "--format", "apa").out
    (paper / "a.bib").write_text(
        r"@inproceedings{a, author={Al Abel}, title={On $\varepsilon$-Nets for $k$-Means in $\ell_2$}, "
        "booktitle={X}, year=2021}"
    )
    assert offprint("check", paper / "a.bib", "--json").json[0]["status"] == "ok"


@pytest.mark.slow
def test_pandoc_prints_mathematics_links_and_scripts(offprint, paper):
    page = with_pandoc(paper, offprint, "DBLP:conf/x/Math", "DBLP:conf/x/Doi", "DBLP:conf/x/Url", "yamada", "my_own")
    links = (f"https://doi.org/{DOI}", "https://doi.org/10.1000/a_b", URL.replace("&", "&amp;"))
    for part in ("ε", "<em>k</em>", "山田", "Иванов", "Hải", "Ελληνικά", *(f'href="{link}"' for link in links)):
        assert part in page


def test_typst_prints_mathematics_links_and_scripts(offprint, paper):
    printed = with_typst(paper, offprint, "conf/x/Math", "conf/x/Doi", "conf/x/Price", "yamada", "my_own")
    for part in ("On ε-Nets for 𝑘-Means in ℓ₂", "An α-Tight 𝑛-Bound", "$5 to $10", DOI, "a_b", "Иванов", "Nguyễn"):
        assert part in printed
    assert "山田, 太郎" in (paper / "offprint.bib").read_text("utf-8")


@pytest.mark.parametrize("packages", ["", r"\usepackage{url}", r"\usepackage{hyperref}"])
@pytest.mark.slow
def test_links_are_whole_under_plainnat(offprint, paper, packages):
    cited = offprint("cite", "conf/x/Doi", "conf/x/Url", "my_own").out
    packages += r"\usepackage[numbers]{natbib}"
    printed = as_drawn(with_latex(paper, cited, "plainnat", packages))
    for link in (f"doi:{DOI}", "doi:10.1000/a_b", URL):
        assert as_drawn(link) in printed
    if "hyperref" in packages:
        assert URL in run(paper, "pdfinfo", "-url", "main.pdf")


@pytest.mark.slow
def test_a_doi_that_a_fix_adds_compiles_where_a_style_sets_it_as_text(offprint, paper):
    (paper / "a.bib").write_text("@article{a_b, author={Al Abel}, title={Links}, journal={arXiv:2001.1}, year=2020}")
    offprint("check", paper / "a.bib", "--fix", paper / "b.bib")
    (paper / "bare.bst").write_text(
        r"""ENTRY {doi} {} {} FUNCTION {inproceedings} {
          preamble$ write$ newline$ "\begin{thebibliography}{1}" write$ newline$
          "\bibitem{" cite$ * "} " * doi * " \end{thebibliography}" * write$ newline$ }
        READ
        ITERATE {call.type$}
        """
    )
    assert as_drawn(DOI) in as_drawn(with_latex(paper, (paper / "b.bib").read_text(), "bare"))


@pytest.mark.slow
def test_biblatex_has_other_scripts_as_typed_and_pdflatex_still_compiles_it(offprint, paper):
    cited = offprint("cite", "yamada", "conf/x/Doi", "--format", "biblatex")
    assert ("山田, 太郎" in cited.out, "Hải" in cited.out, "Ελληνικά" in cited.out, cited.err) == (True, True, True, "")
    assert "Ivanov" in with_latex(paper, cited.out, style="")


@pytest.mark.slow
def test_bibtex_says_that_it_transliterates(offprint, paper):
    cited = offprint("cite", "yamada")
    assert ("Ivanov" in with_latex(paper, cited.out), "Latin" in cited.err) == (True, True)
    (paper / "main.tex").write_text(r"\documentclass{article}\cite{yamada}\bibliography{offprint}")
    supplied = offprint("bib", paper / "main.tex")
    assert (supplied.status, "Latin" in supplied.out + supplied.err) == (0, True)


@pytest.mark.parametrize("style", [name for name in FORMATS if FORMATS[name].style])
def test_no_style_doubles_its_punctuation(offprint, style):
    assert re.findall(r".*(?:[.,;:] +[.,;:]|[,;:][.,;:]|\.\.).*", offprint("search", "--format", style).out) == []
