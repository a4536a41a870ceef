"""`check --fix` mends what is wrong, reports what the user may know better, and touches nothing else."""

import pytest

from tests.samples import record, xml

PEOPLE = ("Ann Oak", "Bo Möller", "Cy Ash")
OLD_MEETING = "Proceedings of the 20th Conference on Kites, KITE 2006, December 4-7, 2006"
RECORDS = xml(
    record("conf/kite/Oak20", "Flying Kites", *PEOPLE, year=2020, booktitle="KITE", pages="101-109", ee="https://doi.org/10.1000/k"),
    record("conf/kite/Oak18", "Counting Kites", *PEOPLE, year=2018, booktitle="KITE", pages="479"),
    record("conf/kite/Oak06", "Printing Kites", *PEOPLE, year=2006, booktitle=OLD_MEETING),
    record("conf/sail/Oak22", "Mending Sails (Extended Abstract)", *PEOPLE, year=2022, booktitle="SAIL"),
    record("conf/sail/Oak21", "Folding Sails", *PEOPLE, year=2021, booktitle="SAIL", pages="31-32"),
    record("conf/sail/Oak20", "Position: Sails Matter", *PEOPLE, year=2020, booktitle="SAIL"),
    record("conf/sail/Oak19", "Raising Sails", *PEOPLE, year=2019, booktitle="SAIL"),
    record("journals/corr/Oak19", "Raising Sails", *PEOPLE, year=2019, journal="CoRR", volume="abs/1901.00007"),
    record("journals/wind/Oak16", "Gusts", "Sergey Oak", year=2016, journal="Wind", volume="12"),
    record("journals/corr/Yew20", "Other Matters", "Di Yew", year=2020, journal="CoRR", volume="abs/2001.00008"),
)  # fmt: skip
RIGHT = {"title": "Flying Kites", "author": " and ".join(PEOPLE), "booktitle": "KITE", "year": "2020"}
IN_WIND = {
    "kind": "article",
    "title": "Gusts",
    "author": "Sergey Oak",
    "booktitle": "",
    "journal": "Wind",
    "volume": "12",
}


def entry(kind="inproceedings", **changes):
    fields = ", ".join(f"{name} = {{{value}}}" for name, value in (RIGHT | changes).items() if value)
    return f"@{kind}{{a, {fields}}}"


def preprint(title, year, **changes):
    return entry("article", title=title, year=year, booktitle="", journal="arXiv preprint", **changes)


@pytest.fixture
def fix(offprint, load, tmp_path):
    """The fixed text, and what the JSON says of its entry."""
    load(**{"kites.xml": RECORDS})

    def fix(text):
        (tmp_path / "mine.bib").write_text(text, "utf-8")
        (finding,) = offprint("check", tmp_path / "mine.bib", "--fix", tmp_path / "fixed.bib", "--json").json
        return (tmp_path / "fixed.bib").read_text("utf-8"), finding

    return fix


@pytest.mark.parametrize(
    ("field", "changes"),
    [
        ("author", {"author": "Bo Möller and Ann Oak and Cy Ash"}),
        ("author", {"author": "Ann Oak and Cy Ash and Bo Möller"}),
        ("author", {"author": "Bo Möller and Cy Ash"}),
        ("pages", {"pages": "2101--2109"}),
        ("pages", {"pages": "1--9"}),
        ("pages", {"pages": "e77"}),
        ("pages", {"title": "Counting Kites", "year": "2018", "pages": "20--31"}),
        ("year", {"title": "Printing Kites", "year": "2007"}),
        ("year", {**IN_WIND, "year": "2015", "month": "12"}),
        ("booktitle", {"booktitle": "Lecture Notes in Flight", "doi": "10.1000/k"}),
        ("eprint", {"eprint": "2003.99999"}),
        ("eprint", {"eprint": "2013.00001"}),
    ],
)
def test_what_the_user_may_know_better_is_reported_and_left(fix, offprint, tmp_path, field, changes):
    text, finding = fix(entry(**changes))
    assert (text, finding["status"]) == (entry(**changes), "differs")
    (difference,) = finding["differences"]
    assert (difference["field"], difference["fix"]) == (field, False)
    printed = offprint("check", tmp_path / "mine.bib", "--fix", tmp_path / "fixed.bib")
    assert f"(left to you: {difference['reason']})" in printed.out
    assert "0 entries fixed; 1 entry has differences that are left to you" in printed.err


@pytest.mark.parametrize(
    "text",
    [
        entry(title="Counting Kites", year="2018", pages="1--12"),
        entry(author="Ann Oak and Bo Moeller and Cy Ash"),
        entry(**IN_WIND | {"author": "Sergei Oak", "year": "2016"}),
        entry(booktitle="", year="", crossref="in-another-file"),
        entry(author="Oak, Ann and Möller, Bo and Ash, Cy"),
    ],
)
def test_another_right_way_to_write_it_is_ok(fix, text):
    fixed, finding = fix(text)
    assert (fixed, finding["status"]) == (text, "ok")


@pytest.mark.parametrize("kind", ["article", "misc"])
def test_a_wrong_type_is_all_that_changes(fix, kind):
    text = '@string{kite = "KITE"}\n' + entry(kind, volume="33").replace("{KITE}", "kite")
    assert fix(text)[0] == text.replace(f"@{kind}", "@inproceedings")


def test_a_right_venue_in_the_wrong_field_moves_as_typed(fix):
    text = '@string{kite = "KITE"}\n' + entry(booktitle="", journal="KITE").replace("{KITE}", "kite")
    assert fix(text)[0] == text.replace("journal = kite", "booktitle = kite")


def test_a_wrong_year_is_all_that_changes(fix):
    assert fix(entry(year="2019"))[0] == entry()


def test_a_fix_is_laid_out_like_the_entry(fix):
    lines = [
        "@Article{a,",
        "  author  = {Ann Oak and",
        "             Cy Ash},",
        "  journal = {arXiv preprint},",
        "  title   = {Flying Kites},",
        "  year    = {2020}",
        "}",
    ]
    assert fix("\n".join(lines))[0].splitlines() == [
        "@InProceedings{a,",
        "  author  = {Ann Oak and",
        r"             Bo M{\"{o}}ller and",
        "             Cy Ash},",
        "  booktitle = {{KITE}},",
        "  title   = {Flying Kites},",
        "  year    = {2020},",
        "  pages   = {101--109},",
        "  doi     = {10.1000/k}",
        "}",
    ]


def test_sure_errors_are_mended(fix):
    fixed, _ = fix(entry(booktitle="SAIL", pages="101--119", doi="10.1000/k", author="Ann Oak and Cy Ash"))
    assert fixed == entry(
        booktitle="{KITE}", pages="101--109", doi="10.1000/k", author=r"Ann Oak and Bo M{\"{o}}ller and Cy Ash"
    )


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("Ann Oak, Bo Möller, Cy Ash", "Ann Oak and Bo Möller and Cy Ash"),
        ("Ann Oak, Bo Möller and Cy Ash", "Ann Oak and Bo Möller and Cy Ash"),
        ("Ann Oak, Bo Möller, and Cy Ash", "Ann Oak and Bo Möller and Cy Ash"),
        (r"Ann Oak \& Bo Möller \& Cy Ash", "Ann Oak and Bo Möller and Cy Ash"),
        (r"Ann Oak and Bo Möller \& Cy Ash", "Ann Oak and Bo Möller and Cy Ash"),
        ("Oak, Ann; Möller, Bo; Ash, Cy", "Oak, Ann and Möller, Bo and Ash, Cy"),
        ("Ann Oak, Bo Möller et al.", r"Ann Oak and Bo M{\"{o}}ller and others"),
        ("Ann Oak Bo Möller and Cy Ash", "Ann Oak Bo Möller and Cy Ash"),
    ],
)
def test_names_that_were_run_together_are_never_doubled(fix, typed, wanted):
    assert fix(entry(author=typed, doi="10.1000/k"))[0] == entry(author=wanted, doi="10.1000/k")


@pytest.mark.parametrize(
    "text",
    [
        preprint("Mending Sails", "2021"),
        preprint("Folding Sails", "2021"),
        entry("misc", title="Mending Sails", booktitle="", year="2022"),
    ],
)
def test_a_summary_is_only_suggested_for_a_full_paper(fix, text):
    fixed, finding = fix(text)
    assert (fixed, finding["status"], len(finding["candidates"])) == (text, "ambiguous", 1)


def test_a_position_paper_is_no_summary(fix):
    assert fix(preprint("Sails Matter", "2020"))[1]["status"] == "published"


@pytest.mark.parametrize(
    "text",
    [
        preprint("Flying Kites", "2020", eprint="2003.99999"),
        preprint("Flying Kites", "2020", eprint="2205.01234"),
        preprint("Flying Kites", "2020", eprint="2003.01234"),
        entry(eprint="2001.00008"),
        entry(title="Raising Sails", booktitle="SAIL", year="2019", eprint="1901.00070"),
    ],
)
def test_a_doubtful_arxiv_number_is_reported_and_kept(fix, text):
    number = text.rpartition("{")[2].rstrip("}")
    fixed, finding = fix(text)
    assert number in fixed
    assert number in finding["reason"]


def test_a_confirmed_arxiv_number_draws_no_remark(fix):
    _, finding = fix(preprint("Raising Sails", "2019", eprint="1901.00007"))
    assert (finding["status"], finding["reason"]) == ("published", "")
