import csv
import io
import json
import re
import subprocess

import pytest
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.citations.csl.values import initials, page_range
from offprint.core.citations.formats import FORMATS
from offprint.core.citations.output import Citing
from offprint.core.citations.writers import style_file
from offprint.core.errors import OffprintError
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.reader import read as read_bibtex
from offprint.core.formats.citation import completed
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.records.model import TYPES, Publication, Signature
from offprint.core.search.requests import Request
from tests.places import BASTOUL, CASTRO, need
from tests.samples import record, records, xml


@pytest.fixture
def cite(sample):
    def cite(name, *chosen, style="dblp", **fields):
        paper = Publication(
            "conf/x/Tan21",
            **{"type": "inproceedings", "title": "T", "year": 2021, "authors": (Signature("Mei Tan 0002"),)} | fields,
        )
        return Citing(sample, chosen or [paper], name, style).copy()

    return cite


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Mei Tan 0002", "Mei Tan"),
        ("Eva van der Berg", "van der Berg, Eva"),
        ("Tom Reed III", "Reed, III, Tom"),
        ("Wen-mei W. Hwu", "Hwu, Wen-mei W."),
        ("Émile Müller", r"{\'{E}}mile M{\"{u}}ller"),
    ],
)
def test_names_are_written_so_that_bibtex_splits_them_rightly(name, written):
    assert latex_writer.in_ascii(bibtex_writer.name(Signature(name))) == written


@pytest.mark.parametrize(
    ("title", "written"),
    [
        ("ZAP: Fast GPUs for iOS", "{ZAP}: Fast {GPUs} for {iOS}"),
        ("A Multi-GPU Study of C", "A Multi-{GPU} Study of {C}"),
        ("5% & #1_a", r"5{\%} {\&} {\#}1{\_}a"),
        (r"\input{x} <b>", r"{\textbackslash}input{\textbraceleft}x{\textbraceright} {\textless}b{\textgreater}"),
        ("λ\u200b², ễ", r"{\(\lambda\)}{\texttwosuperior}, {\~{\^{e}}}"),
    ],
)
def test_titles_keep_their_capitals_and_stay_text(title, written):
    assert latex_writer.in_ascii(latex_writer.title(title)) == written


def test_a_doi_is_never_escaped(cite):
    for name in ("bibtex", "biblatex", "ris", "csl-json", "markdown", "apa"):
        assert "10.1007/978_3" in cite(name, doi="10.1007/978_3").text


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"cite", "keys", "nt"}))
def test_every_type_is_cited_in_every_format_without_the_homonym_number(cite, name):
    for kind in TYPES:
        text = cite(name, type=kind, title="Sums").text
        assert all(part in text for part in ("Tan", "Sums", "2021")), kind
        assert "0002" not in text


def test_record_text_stays_text(cite):
    copied = cite("apa", title="Fast <T> Lists & more")
    assert (
        "Fast <T> Lists & more" in copied.text,
        "Fast &lt;T&gt; Lists &amp; more" in copied.html,
        "<i>" in copied.html,
    ) == (True,) * 3
    assert r"\[x\](y) \<b\>" in cite("markdown", title="[x](y) <b>").text
    (row,) = csv.DictReader(io.StringIO(cite("csv", title='=cmd("x")', venue="@A", pages="-1+1").text))
    assert (row["title"], row["venue"], row["pages"]) == ('\'=cmd("x")', "'@A", "'-1+1")


@pytest.mark.parametrize(
    ("pages", "style", "written"),
    [("1-10", "minimal", "1–10"), ("1233-1248", "minimal", "1233–48"), ("321-328", "minimal-two", "321–28"),
     ("72:1-72:14", "minimal", "72:1–72:14"), ("100-104", "chicago", "100–104"), ("107-108", "chicago", "107–8")],
)  # fmt: skip
def test_page_ranges(pages, style, written):
    assert page_range(pages, style, "–") == written


def test_a_partial_author_list_says_so(cite):
    assert "others}" in cite("bibtex", partial=True).text
    assert "et al." in cite("ieee", partial=True).text


def test_the_proceedings_supply_book_title_editors_and_publisher(load):
    library = load(
        a=xml(
            record("conf/x/Abel21", "Sums", "Al Abel", booktitle="X", crossref="conf/x/2021"),
            record(
                "conf/x/2021", "Proceedings of X", tag="proceedings", editor="Ed Itor", publisher="ACM", booktitle="X"
            ),
        )
    )
    standard, condensed, crossref = (
        "".join(Citing(library, records(library, "sums"), f"bibtex{name}")) for name in ("", "-condensed", "-crossref")
    )
    assert all(part in standard for part in ("Proceedings of {X}", "Ed Itor", "{ACM}"))
    assert ("booktitle    = {{X}}" in condensed, "Ed Itor" in condensed, "biburl" in condensed) == (True, False, False)
    paper, volume = crossref.split("@proceedings")
    assert ("crossref     = {DBLP:conf/x/2021}" in paper, "Ed Itor" in paper, "Ed Itor" in volume) == (
        True,
        False,
        True,
    )


def test_key_styles_and_a_users_own_key(sample, cite):
    castro = sample.get(CASTRO)
    assert [cite("keys", castro, style=style).text for style in ("dblp", "word", "short")] == [
        f"DBLP:{CASTRO}",
        "castro2023venom",
        "Castro23",
    ]
    assert cite("cite", cite_key="mine", style="short").text == r"\cite{mine}"


def test_keys_are_unique_ignoring_case_whatever_the_order(cite):
    pair = [Publication(f"conf/ijcai/{name}", title="T") for name in ("Yang21", "YanG21")]
    copied = cite("keys", *pair)
    assert len(set(copied.text.lower().split(","))) == 2
    assert cite("keys", *pair[::-1]).text.split(",") == copied.text.split(",")[::-1]
    assert "got letters" in copied.warnings[0]


def test_a_made_up_key_stays_with_its_paper(cite):
    papers = [Publication(f"conf/x/{n}", title="T", year=2023, authors=(Signature("Li Wang"),)) for n in range(60)]
    alone = [cite("keys", paper, style="short").text for paper in papers[:3]]
    together = cite("keys", *papers, style="short").text.split(",")
    assert (alone[0], together[:3], len(set(together))) == ("Wang23", alone, 60)


def test_a_guessed_order_is_warned_of(sample, cite):
    assert cite("bibtex", sample.get(CASTRO)).warnings == []
    assert BASTOUL in cite("bibtex", sample.get(BASTOUL)).warnings[0]


def test_any_installed_style_a_dependent_one_and_a_file(cite, tmp_path):
    (style := tmp_path / "mine.csl").write_bytes(style_file("nature").read_bytes())
    assert cite("nature").text == cite("nature-physics").text == cite(str(style)).text == "1. Tan, M. T. in X (2021)."
    style.write_text("<html/>")
    for name in (str(style), "no-such-style", "../styles/apa"):
        with pytest.raises(OffprintError, match="CSL style"):
            cite(name)


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("utf-8", "utf-8-sig"), ("utf-8", "utf-16"), ("utf-8", "cp1252"), ("UTF-16", "utf-8"), ("ISO-8859-2",) * 2],
)
def test_a_style_reads_the_same_however_it_was_saved(cite, tmp_path, declared, encoding):
    text = f"""
        <?xml version="1.0" encoding="{declared}"?>
        <style xmlns="http://purl.org/net/xbiblio/csl" version="1.0">
        <bibliography><layout prefix="Škoda für "><text variable="title"/></layout></bibliography></style>"""
    (style := tmp_path / "mine.csl").write_text(text, encoding, newline="\r\n")
    assert cite(str(style)).text == "Škoda für T"


def dependent_style(parent, language="en-US"):
    return f"""<style xmlns="http://purl.org/net/xbiblio/csl" default-locale="{language}">
        <info><link rel="independent-parent" href="http://example.org/{parent}"/></info></style>"""


@pytest.mark.parametrize("parent", ["other.csl.csl", "other.CSL", "é" * 200], ids=["doubled", "capitals", "long"])
def test_a_style_is_based_only_on_an_installed_one(cite, tmp_path, monkeypatch, parent):
    monkeypatch.chdir(tmp_path)
    for name in ("other.csl", "other.CSL"):
        (tmp_path / name).write_bytes(style_file("nature").read_bytes())
    (style := tmp_path / "mine.csl").write_text(dependent_style(parent), "utf-8")
    with pytest.raises(OffprintError, match="which is not installed"):
        cite(str(style))


def test_a_style_in_an_unknown_language_is_in_english(cite, tmp_path):
    (style := tmp_path / "mine.csl").write_text(dependent_style("nature", "x" * 300))
    assert cite(str(style)).text == cite("nature").text


def test_a_style_past_the_limit_is_refused(cite, tmp_path):
    (style := tmp_path / "mine.csl").write_bytes(style_file("nature").read_bytes().ljust(limits.STYLE_BYTES + 1))
    with pytest.raises(OffprintError, match="at most 4 MB"):
        cite(str(style))


def test_a_failed_export_leaves_the_old_file(sample, tmp_path):
    def fail(_):
        raise OSError(28, "full")

    (path := tmp_path / "out" / "old.json").parent.mkdir()
    path.write_text("old")
    with pytest.raises(OSError, match="full"):
        Citing(sample, records(sample), "csl-json", report=fail).save(path)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("old.json", "old")]
    Citing(sample, records(sample), "csl-json").save(path)
    assert len(json.loads(path.read_text("utf-8"))) == 5


def test_a_corrected_field_is_not_overruled_by_the_proceedings():
    paper = Publication("conf/x/A", book_title="Mine", corrected=("book_title", "publisher"))
    whole = completed(paper, Publication("conf/x/0", title="Theirs", publisher="ACM", series="LNCS"))
    assert (whole.book_title, whole.publisher, whole.series) == ("Mine", "", "LNCS")


def test_row_numbers_are_never_applied_to_a_changed_library(sample, load, session):
    rows = session.citations.rows_of(Request(), [(0, 1)])
    assert session.citations.copy(rows, "keys").text == f"DBLP:{records(sample)[0].key}"
    load(a=xml(record("conf/x/New", "T", year=2030)))
    with pytest.raises(OffprintError, match="changed"):
        session.citations.copy(rows, "keys")


def test_a_users_own_entry_that_is_written_anew_keeps_what_styles_print(load):
    text = r"@inbook{own, title={In $O(n \log n)$}, editor={Al Abel}, editor={Bo Moss}, edition=2, year={in press}}"
    library = load(a=text)
    written_anew = [replace(record, entry=None) for record in records(library)]
    cited = " ".join("".join(Citing(library, written_anew, "bibtex")).split())
    for part in ("@book{own", "log {$n$})", "{Al Abel and Bo Moss}", "edition = {2}", "year = {in press}"):
        assert part in cited


def test_accents_are_written_as_each_program_can_set_them(load):
    library = load(a=xml(record("conf/x/A", "Việt", "Martín Nguyễn"), record("conf/x/B", "Việt")))
    plain, for_biber = (Citing(library, records(library), name).copy().text for name in ("bibtex", "biblatex"))
    assert plain.isascii()
    assert r"Vi{\d{\^{e}}}t" in plain
    assert "{Martín Nguyễn}" in for_biber
    assert re.findall(r"Character\{(\w+)\}", for_biber) == ["1EC5", "1EC7"]
    for text in (plain, for_biber):
        assert [claim.title for claim in read_bibtex(text, "ours.bib").claims] == ["Việt", "Việt"]


def test_the_preamble_comes_once_however_many_entries_need_it(cite):
    papers = [Publication(f"conf/x/{number}", title="Mąka") for number in range(3)]
    assert cite("bibtex", *papers).text.count("@preamble") == 1


def test_a_chosen_volume_comes_once_and_after_the_papers_that_refer_to_it(load):
    volume = record("conf/x/2021", "Proceedings of X", tag="proceedings")
    library = load(a=xml(volume, record("conf/x/Abel21", "Sums", "Al Abel", crossref="conf/x/2021")))
    chosen = [library.get("conf/x/2021"), library.get("conf/x/Abel21")]
    assert re.findall(r"@\w+", Citing(library, chosen, "bibtex-crossref").copy().text) == [
        "@inproceedings",
        "@proceedings",
    ]


def test_a_key_that_the_user_typed_never_gets_letters(cite):
    papers = [Publication(f"conf/x/{n}", title="T", year=2023, authors=(Signature("Li Wang"),)) for n in range(20)]
    typed = Publication("local/mine", cite_key="Wang23")
    assert cite("keys", *papers, typed, style="short").text.split(",")[-1] == "Wang23"


def test_a_preview_hands_out_no_key(sample, cite):
    first, second = (Publication(f"conf/x/{n}", year=2023, authors=(Signature("Li Wang"),)) for n in range(2))
    assert Citing(sample, [first], "keys", "short").preview().text == "Wang23"
    assert cite("keys", second, style="short").text == "Wang23"


@pytest.mark.parametrize(
    ("given", "written"), [("Wen-mei W.", "W. W."), ("Jean-Luc", "J.-L."), ("Chr. van", "Chr. van")]
)
def test_initials(given, written):
    assert initials(given, ". ", hyphen=True, whole_names=False) == written


def test_a_name_never_starts_a_markdown_list_of_its_own(cite):
    assert cite("markdown", authors=(Signature("3. Al Abel"),)).text.startswith(r"- 3\. Al Abel")


@pytest.mark.parametrize("name", ["apa", "chicago", "mla", "ieee"])
@pytest.mark.parametrize("kind", ["inproceedings", "incollection"])
@pytest.mark.parametrize("more", [{}, {"volume": "7"}, {"series": "LNCS"}])
def test_a_number_never_takes_the_place_of_the_pages(cite, name, kind, more):
    text = cite(name, type=kind, book_title="Book", number="4", pages="11-29", **more).text
    assert "Article" not in text
    assert "11–29" in text or (name, kind) == ("chicago", "incollection")  # Chicago gives a chapter no pages.


@pytest.mark.parametrize(
    ("typed", "title"),
    [("In the U.S.", "In the U.S."), ("In the U.S..", "In the U.S."), ("In the U.S", "In the U.S."),
     ("A Ph.D.", "A Ph.D."), ("Cats, etc.", "Cats, etc."), ("And so...", "And so..."), ("And so....", "And so..."),
     ("Plan B.", "Plan B"), ("Web 2.0.", "Web 2.0"), ("On Node.js.", "On Node.js"), ("IEEE 802.11a.", "IEEE 802.11a")],
)  # fmt: skip
def test_a_title_keeps_the_period_of_an_abbreviation(load, typed, title):
    library = load(a=xml(record("conf/x/A", typed, "Al Abel")))
    assert library.get("conf/x/A").title == title
    assert f" {title.removesuffix('.')}. " in Citing(library, records(library), "apa").copy().text


def test_formatted_references_keep_subscripts_and_superscripts(cite):
    copied = cite("apa", title="CO2 in xk+1", markup="CO<sub>2</sub> in x<sup>k+1</sup>")
    assert "CO₂ in x^(k+1)" in copied.text
    assert "CO<sub>2</sub> in x<sup>k+1</sup>" in copied.html


def test_pandoc_keeps_the_capitals_and_markup_of_our_csl_json(cite, tmp_path):
    need("pandoc")
    words = "3D GPT-4V L2 iOS GPUs U.S. N:M H.264 X11"
    papers = [
        Publication("conf/x/A", type="inproceedings", title=f"On {words} and <i>x", book_title="On 3D", year=2020),
        Publication("conf/x/B", type="article", title="2D H2O & more", markup="2D H<sub>2</sub>O &amp; <i>more</i>"),
    ]
    (tmp_path / "ours.json").write_text(cite("csl-json", *papers).text, "utf-8")
    command = ["pandoc", "--citeproc", "--wrap=none", "-f", "csljson", "-t", "html", tmp_path / "ours.json"]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    page = re.sub("</?span.*?>", "", page)
    for part in (f"On {words} and &lt;i&gt;", "On 3D</em>", "2D H<sub>2</sub>O &amp; <em>"):
        assert part in page


def test_ris_has_the_tags_that_reference_managers_read(cite):
    editors = (Signature("Ed Itor"),)
    in_proceedings = cite("ris", venue="X", book_title="Proceedings of X", editors=editors).text
    assert "A2  - Itor, Ed\nTI  - T\nT2  - X\nC3  - Proceedings of X\n" in in_proceedings
    assert "A3  - Itor, Ed\nTI  - T\nT2  - LNCS\n" in cite("ris", type="book", editors=editors, series="LNCS").text
    assert cite("ris", type="preprint").text.startswith("TY  - JOUR")
    assert "M3  - Master's thesis" in cite("ris", type="mastersthesis").text


def test_an_edited_book_is_a_collection_in_biblatex(cite):
    edited = {"type": "book", "editors": (Signature("Ed Itor"),)}
    assert cite("biblatex", authors=(), **edited).text.startswith("@collection{")
    assert cite("biblatex", **edited).text.startswith("@book{")
    assert cite("bibtex", authors=(), **edited).text.startswith("@book{")


def test_bibtex_has_raw_links_when_asked(load, offprint):
    load(a=xml(record("conf/x/A", "A_b", ee="https://doi.org/10.1007/978_3")))
    text = offprint("cite", "conf/x/A", "--raw-links").out
    assert ("{10.1007/978_3}" in text, "{https://doi.org/10.1007/978_3}" in text, r"A{\_}b" in text) == (True,) * 3
