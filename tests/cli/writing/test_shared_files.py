"""An entry that Offprint has written changes only for the better, or when that is asked for."""

import re

import pytest

from tests.samples import record, xml

LEE = "conf/abc/Lee23"
PROCEEDINGS = record(
    "conf/abc/2023", "Proceedings of ABC 2023, Oslo, May 2-3, 2023", year=2023, tag="proceedings", publisher="Press"
)
POOR = "@inproceedings{%s, author={A. Lee and others}, title={Sparse widgets at scale}, booktitle={ABC}, year=2023}"
THESIS = "@phdthesis{mine, author={Ann Lee}, title={Widgets and Their Uses}, school={Oslo}, year=2020, month=may}"


def paper(date="2024-02-01", title="Sparse Widgets at Scale", authors=("Ann Lee", "Wei Wang"), **fields):
    fields = {"year": 2023, "booktitle": "ABC", "pages": "1-10", "crossref": "conf/abc/2023"} | fields
    return record(LEE, title, *authors, **fields).replace(">", f' mdate="{date}">', 1)


FULL = xml(paper(), PROCEEDINGS)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "offprint.bib"


@pytest.fixture
def bib(offprint, tmp_path, output):
    """Someone imports a text into their own library, and runs the command. Returns the file that they all share."""

    def bib(who, source, *options, keys=f"DBLP:{LEE}"):
        library = ("--library", tmp_path / who)
        if source:
            (path := tmp_path / f"{who}-{source[0] == '<'}").write_text(source)
            assert offprint("import", path, *library).status == 0
        (tmp_path / "main.tex").write_text(rf"\cite{{{keys}}}\bibliography{{offprint}}")
        bib.run = offprint("bib", tmp_path / "main.tex", *options, *library)
        assert bib.run.status == 0
        return output.read_text()

    return bib


def as_an_earlier_release_wrote_it(text):
    return re.sub(r"(?m)^% with short venues\n|, (?:dblp|typed)\b.*$", "", text)


@pytest.mark.parametrize("is_older_file", [False, True])
@pytest.mark.parametrize(
    "poorer",
    [
        POOR % f"DBLP:{LEE}",
        xml(paper()),
        xml(paper("2025-01-01")),
        xml(paper(pages=""), PROCEEDINGS),
        xml(paper(authors=["A. Lee", "W. Wang"]), PROCEEDINGS),
        xml(paper(authors=["Ann Lee"]), PROCEEDINGS),
        xml(paper(title="Sparse Widgets"), PROCEEDINGS),
    ],
)
@pytest.mark.slow
def test_a_poorer_library_leaves_an_entry_and_a_richer_one_improves_it(bib, output, poorer, is_older_file):
    style = ("--entries", "dblp" if is_older_file else "tidy")
    full = bib("ann", FULL, *style)
    if is_older_file:
        output.write_text(as_an_earlier_release_wrote_it(full))
    before = bib("ann", "")
    assert (bib("bo", poorer), "kept as written" in bib.run.err) == (before, True)
    output.unlink()
    assert bib("bo", "", *style) != full
    assert bib("ann", "") == full


def test_newer_data_changes_an_entry_and_older_data_does_not_change_it_back(bib):
    bib("ann", FULL)
    newer = bib("bo", xml(paper("2024-03-01", "Sparse Widgets", ["Wei Wang", "Ann Lee"], pages="2-11"), PROCEEDINGS))
    assert f"dblp has changed what these say: DBLP:{LEE}" in bib.run.err
    assert ("2--11" in newer, "Scale" in newer, bib("ann", "")) == (True, False, newer)


@pytest.mark.parametrize("key", [f"DBLP:{LEE}", "lee"])
@pytest.mark.slow
def test_an_import_does_not_rewrite_an_entry_nor_keep_it_from_following_dblp(bib, key):
    assert bib("ann", FULL) == bib("ann", POOR % key)
    assert "2--11" in bib("ann", xml(paper("2024-03-01", pages="2-11"), PROCEEDINGS))


@pytest.mark.slow
def test_an_entry_of_the_users_follows_their_edits_but_not_a_poorer_copy(bib):
    written = bib("ann", THESIS, keys="mine")
    for poorer in (THESIS.replace(", month=may", ""), THESIS.replace("Ann", "A.")):
        assert bib("bo", poorer, keys="mine") == written
    edited = bib("ann", THESIS.replace("Oslo", "Bergen"), keys="mine")
    assert ("Bergen" in edited, bib("bo", THESIS, keys="mine")) == (True, edited)


def test_private_fields_that_were_written_earlier_go_even_where_the_library_lacks_the_entry(bib, output):
    written = as_an_earlier_release_wrote_it(bib("ann", THESIS, "--entries", "dblp", keys="mine"))
    leaked = written.replace("may}", "may, annote=secret, file={/papers/a.pdf}}")
    output.write_text(leaked.replace("@phd", '@string{secret="I was reviewer 2"}\n@phd'))
    assert as_an_earlier_release_wrote_it(re.sub(", checksum.*", "", bib("bo", "", keys="mine"))) == written


def test_an_entry_that_stays_keeps_the_preamble_of_one_that_goes(bib):
    own = '@preamble{"\\newcommand{\\x}{X}"}\n@misc{a, title={\\x{} A}}\n@misc{b, title={\\x{} B}, year=2001}'
    bib("ann", own, keys="a,b")
    text = bib("ann", own.replace(", year=2001", ""), keys="b")
    assert (text.count("@preamble"), "2001" in text, bib("ann", "", keys="b")) == (1, True, text)


def test_an_entry_without_a_date_follows_only_a_release_that_was_taken_since(bib, output):
    output.write_text(as_an_earlier_release_wrote_it(bib("ann", FULL, "--entries", "dblp")))
    assert "1--10" in bib("bo", xml(paper("2023-06-01", pages="7-16"), PROCEEDINGS))
    newer = xml(paper("2024-03-01", pages="2-11"), PROCEEDINGS, record("conf/abc/New24", "News", "Cy New"))
    assert "2--11" in bib("ann", newer)


def test_tex_that_an_older_file_has_escaped_is_typeset(bib, output):
    written = bib("ann", xml(paper(title="On $k$-Means"), PROCEEDINGS), "--entries", "dblp")
    output.write_text(as_an_earlier_release_wrote_it(written).replace("{$k$}", r"{\$}k{\$}"))
    assert (bib("ann", ""), "{$k$}" in written) == (written, True)


def test_an_entry_stays_when_its_record_becomes_another_paper_until_that_is_chosen(bib):
    written = bib("ann", FULL)
    assert bib("ann", xml(paper("2024-03-01", "Dense Gadgets", ["Bo Moss"]), PROCEEDINGS)) == written
    assert "is now another paper: “Dense Gadgets”" in bib.run.err
    assert "Dense Gadgets" in bib("ann", "", "--use", f"DBLP:{LEE}", LEE)


def test_short_venues_are_remembered_until_they_are_turned_off(bib, output):
    long = bib("ann", FULL, "--entries", "dblp")
    short = bib("ann", "", "--short-venues")
    assert ("Proceedings" in short, bib("ann", ""), bib("bo", FULL)) == (False, short, short)
    output.write_text(as_an_earlier_release_wrote_it(short))
    assert "Proceedings" not in bib("ann", "")
    assert bib("ann", "", "--no-short-venues") == bib("ann", "") == long


def test_a_style_cannot_lower_the_acronyms_of_a_typed_entry(bib):
    own = r"""@string{AI="AI"} @misc{a, title="A Trust in AI, {NLP} and $O(N)$ 3D-GPUs"}
        @misc{b, title={ALL IN CAPITALS}} @misc{c, title=AI # " Now"}"""
    written = bib("ann", own, keys="a,b,c")
    for title in ('"A Trust in {AI}, {NLP} and $O(N)$ {3D}-{GPUs}"', "{ALL IN CAPITALS}", 'AI # " Now"'):
        assert f"title={title}}}" in written
