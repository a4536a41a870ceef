"""What other programs export is read as it was meant, or named with what to export instead."""

import json

import pytest

WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Oak, AJ
   Elm, B
AF Oak, Ann J.
   Elm, Bo
TI A test of names
   and lines
SO Tests
C1 [Oak, Ann] Some University
   [Elm, Bo] Another
PY 2020
VL 12
AR 10234
DI 10.1000/t
ER

PT C
AU Ash, CD
TI Second
SO Meeting
PY 2021
BP 3
EP 9
ER

EF
"""


def ris(*lines):
    return "\n".join(["TY  - JOUR", *lines, "TI  - A test", "T2  - Tests", "VL  - 12", "PY  - 2020", "ER  - ", ""])


@pytest.fixture
def cited(offprint, tmp_path):
    def cited(text, format_name):
        (tmp_path / "export").write_text(text, "utf-8")
        assert offprint("import", tmp_path / "export").status == 0
        return offprint("search", "--format", format_name).out

    return cited


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["A1  - Oak, Ann", "AU  - Elm, Bo", "A1  - Ash, Cy"], "Ann|Oak; Bo|Elm; Cy|Ash"),
        (["A1  - Oak, A.", "AU  - Oak, Ann", "AU  - Elm, Bo"], "Ann|Oak; Bo|Elm"),
        (["AU  - Oak, A.", "AU  - Oak, A."], "A.|Oak; A.|Oak"),
        (["AU  - Oak, Ann J.; Elm, Bo; Ash, Cy;"], "Ann J.|Oak; Bo|Elm; Cy|Ash"),
        (["AU  - Oak, Ann and Elm, Bo"], "Ann|Oak; Bo|Elm"),
        (["AU  - Oak, A., Elm, B. J., & Ash, C."], "A.|Oak; B. J.|Elm; C.|Ash"),
        (["AU  - Ann Oak, Bo Elm, Cy Ash"], "Ann|Oak; Bo|Elm; Cy|Ash"),
        (["AU  - Ann Oak, Bo Elm and Cy Ash"], "Ann|Oak; Bo|Elm; Cy|Ash"),
        (["AU  - Ann Oak and Bo Elm"], "Ann|Oak; Bo|Elm"),
        (["AU  - Elm BJ", "AU  - Oak A.J.", "AU  - Ash J-P"], "B. J.|Elm; A. J.|Oak; J.-P.|Ash"),
        (["AU  - Wei LI", "AU  - Yan ZHU"], "Wei|LI; Yan|ZHU"),
        (["AU  - Wei MA, Bo ZHANG"], "Wei|MA; Bo|ZHANG"),
        (["AU  - Oak LI", "AU  - Elm BJ", "AU  - Ash JAB"], "L. I.|Oak; B. J.|Elm; J. A. B.|Ash"),
        (["AU  - Oak MA"], "M. A.|Oak"),
        (["AU  - Yew, CD"], "C. D.|Yew"),
        (["AU  - Elm BJ, Oak Ash É, et al."], "B. J.|Elm; É.|Oak Ash"),
        (["AU  - Ann LEE", "AU  - OAK, AL", "AU  - B. J. Elm"], "Ann|LEE; AL|OAK; B. J.|Elm"),
        (["AU  - Food and Drug Administration,", "AU  - Meta AI,"], "|Food and Drug Administration; |Meta AI"),
        (["AU  - M&uuml;ller, Al"], "Al|Müller"),
    ],
)  # fmt: skip
def test_the_authors_of_a_ris_entry(cited, lines, wanted):
    (item,) = json.loads(cited(ris(*lines), "csl-json"))
    assert "; ".join(f"{name.get('given', '')}|{name['family']}" for name in item["author"]) == wanted


@pytest.mark.parametrize(
    ("title", "wanted"),
    [
        ("On <i>Testus</i>", "On <i>Testus</i>"),
        ("On <EM>Testus</EM> &amp; CO<inf>2</inf>", "On <i>Testus</i> & CO<sub>2</sub>"),
        ("On &lt;i&gt;Testus&lt;/i&gt;", "On <i>Testus</i>"),
        ("On <i>Testus", "On Testus"),
        ("If a<x and c>d", "If a<x and c>d"),
    ],
)
def test_markup_in_a_ris_title(cited, title, wanted):
    assert json.loads(cited(ris(f"TI  - {title}"), "csl-json"))[0]["title"] == wanted


@pytest.mark.parametrize(
    "text",
    [
        ris("C7  - 10234"),
        "@article{a, title={A test}, journal={Tests}, volume=12, year=2020, eid={10234}}",
        "@article{a, title={A test}, journal={Tests}, volume=12, year=2020, art_number={10234}}",
        '{"type": "article-journal", "title": "A test", "container-title": "Tests", "volume": 12, "number": 10234}',
    ],
)
@pytest.mark.slow
def test_an_articles_number_is_cited(cited, offprint, text):
    assert "12, Article 10234." in cited(text, "apa")
    for format_name in ("acm", "ieee", "mla", "lncs", "markdown", "ris", "csl-json", "biblatex"):
        assert offprint("search", "--format", format_name).out.count("10234") == 1, format_name


def test_scopus_bibtex_with_a_no_break_space_and_its_own_id(cited):
    text = "@ARTICLE{Oak20201, author={Oak, A.}, title={A test}, funding_text\xa01={Us}, eid={2-s2.0-85}, year=2020}"
    assert cited(text, "apa").strip() == "Oak, A. (2020). A test."


def test_web_of_science(cited):
    references = cited(WEB_OF_SCIENCE, "apa")
    assert (
        "Oak, A. J., & Elm, B. (2020). A test of names and lines. Tests, 12, Article 10234. https://doi.org/10.1000/t"
        in references
    )
    assert "Ash, C. D. (2021). Second. Meeting, 3–9." in references


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("PMID- 123\nTI  - A title.\nFAU - Oak, Ann\n", "PubMed's format"),
        ("%0 Journal Article\n%A Oak, Ann\n%T A title\n", "EndNote's tagged format"),
        ("RT Journal Article\nA1 Oak, Ann\nT1 A title\n", "RefWorks"),
        ('<?xml version="1.0"?><xml><records><record/></records></xml>', "EndNote's XML"),
        ('<modsCollection xmlns="http://www.loc.gov/mods/v3"><mods/></modsCollection>', "MODS"),
    ],
)
def test_a_format_that_is_not_read_is_named_with_what_to_do(offprint, tmp_path, text, name):
    (tmp_path / "export.txt").write_text(text)
    refused = offprint("import", tmp_path / "export.txt")
    assert (refused.status, name in refused.err, "as RIS or BibTeX" in refused.err) == (1, True, True)
