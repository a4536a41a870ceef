"""References are read whole from PDFs: published ones, and small ones that are drawn here."""

import io
import re
import textwrap
import unicodedata
import zlib

import pytest

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.pdf.reader import read
from offprint.core.matching.splitting import split_references
from tests.places import not_on_windows, shared
from tests.samples import record, xml

REFERENCES = [
    f"Al {name}, Bo Elm, and Cy Ash. Supervised ranking of rivers and of the brooks that feed them. In Proceedings of "
    f"the Water Workshop, pages {number}-9, 201{number}."
    for number, name in enumerate(["Oak", "Fir", "Pine", "Teak", "Yew", "Birch"], 1)
]
PROSE = "We count the brooks that feed each river, as Oak (2019) did, and find more than before. " * 4


def pdf_of(streams, trailer=""):
    """A PDF with a page for each content stream, which is deflated already."""
    kids = " ".join(f"{4 + 2 * place} 0 R" for place in range(len(streams)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(streams)}/Kids[{kids}]/MediaBox[0 0 612 792]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding/WinAnsiEncoding>>",
    ]
    for stream in streams:
        objects.append(
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>" % (len(objects) + 2)
        )
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + f"trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def drawn(*pages):
    """A PDF whose pages are lists of (x, distance from the top, size, text)."""
    streams = []
    for page in pages:
        texts = [f"BT /F {size} Tf {x} {792 - y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, size, text in page]
        streams.append(zlib.compress("\n".join(texts).encode()))
    return pdf_of(streams)


def rows(texts, label="", indent=12, gap=0):
    """The wrapped lines of paragraphs, as (indent, space above, size, text)."""
    for number, text in enumerate(texts, 1):
        first, *rest = textwrap.wrap(label.format(number) + text, 48, break_on_hyphens=False)
        yield 0, gap, 10, first
        yield from ((indent, 0, 10, line) for line in rest)


def heading(text):
    return [(0, 14, 12, text)]


def paper(lines, columns=1, rows_a_column=7, line_numbers=False, top=()):
    """A PDF in which the lines flow through short columns, under a running head. `top` begins the second page."""
    pages = []
    for place, (indent, gap, size, text) in enumerate(lines):
        column, row = divmod(place, rows_a_column)
        if row == 0 and column % columns == 0:
            pages.append([(72, 40, 9, "Under review at Lake Days 2026"), (300, 750, 10, str(len(pages) + 1))])
            pages[-1] += top if len(pages) == 2 else ()
        if row == 0:
            y = 200
        y += 12 + gap
        pages[-1].append((72 + 250 * (column % columns) + indent, y, size, text))
        if line_numbers:
            pages[-1].append((570 if column % columns else 40, y, 6, str(400 + place)))
    return drawn(*pages)


def references_of(data):
    return read(data, "paper.pdf")


def texts(references):
    return [reference.text for reference in references]


def letters(text):
    return re.sub(r"\W", "", unicodedata.normalize("NFKC", text).replace("_", ""))


@pytest.mark.parametrize("name", ["icml-author-year", "plainnat", "preprint-numbered", "springer-author-year"])
def test_a_published_paper_has_the_references_of_its_bbl(name):
    def without_year_letters(found):
        return [letters(re.sub(r"(?<=[0-9]{4})[a-z]\b", "", text)) for text in found]

    wanted = split_references(shared(f"papers/{name}.bbl").read_text("utf-8"))
    found = references_of(shared(f"papers/{name}.pdf").read_bytes())
    assert without_year_letters(texts(found)) == without_year_letters(wanted)


def test_small_capitals_accents_labels_and_pages_are_read():
    references = references_of(shared("papers/usenix-numbered.pdf").read_bytes())
    assert [reference.label for reference in references] == [str(number) for number in range(1, 40)]
    assert references[25].text.startswith("MAZIÈRES, D. Paxos made practical. http://www.scs.stanford.edu/~dm/home/")
    assert (references[0].page, references[-1].page) == (17, 18)


@pytest.mark.parametrize(("columns", "line_numbers"), [(1, False), (2, True)])
@pytest.mark.parametrize(
    "style", [{"label": "[{}] "}, {"label": "{}. "}, {"label": "[OEA1{}] "}, {}, {"indent": 0, "gap": 6}], ids=str
)
def test_references_are_whole_across_columns_pages_and_floats(style, columns, line_numbers):
    lines = [*heading("7 References"), *rows(REFERENCES, **style), *heading("A Proofs"), *rows([PROSE], indent=0)]
    figure = [(150, 90, 14, "Depth of rivers"), (150, 130, 7, "0 10 20"), (72, 160, 10, "Figure 3: Rivers in 2019.")]
    assert texts(references_of(paper(lines, columns, line_numbers=line_numbers, top=figure))) == REFERENCES


def test_a_table_of_contents_is_passed_over_and_a_second_list_is_read():
    lines = [
        *heading("Contents"), *rows(["References", "A Proofs"], gap=6), *heading("1 Rivers"), *rows([PROSE], indent=0),
        *heading("R EFERENCES"), *rows(REFERENCES[:4], "[{}] "), *heading("Paper Checklist"), *rows([PROSE], "{}. "),
        *heading("Bibliography"), *rows(REFERENCES[4:]),
    ]  # fmt: skip
    assert texts(references_of(paper(lines, rows_a_column=30))) == REFERENCES


def test_a_number_that_the_list_skips_is_reported():
    lines = [*heading("References"), *rows(REFERENCES[:1], "[1] "), *rows(REFERENCES[2:3], "[3] ")]
    assert texts(references_of(paper(lines)))[1] == "(Reference 2 could not be read from the PDF.)"


def test_a_reference_that_is_passed_over_in_a_list_without_numbers_is_reported():
    smaller = [(indent, gap, 8, text) for indent, gap, _, text in rows(REFERENCES[3:4], gap=6)]
    lines = [*heading("References"), *rows(REFERENCES[:3], gap=6), *smaller, *rows(REFERENCES[4:], gap=6)]
    found = references_of(paper(lines, rows_a_column=40))
    assert (texts(found), [place for place, one in enumerate(found) if one.is_unread]) == (REFERENCES, [3])


def test_long_references_are_split_by_their_indents():
    long = [f"{'Di Fir, Ed Gum, ' * 25}{text}" for text in REFERENCES]
    assert texts(references_of(paper([*heading("References"), *rows(long, gap=6)], rows_a_column=30))) == long


def test_references_that_end_in_the_rest_of_a_link_are_kept():
    ending = [(12, 0, 10, "URL https://example.org/rivers."), (12, 0, 10, "html")]
    lines = [line for text in REFERENCES for line in (*rows([text], gap=6), *ending)]
    assert len(references_of(paper([*heading("References"), *lines], rows_a_column=40))) == len(REFERENCES)


def test_a_doi_goes_on_after_a_slash():
    first = [(0, 0, 10, "Al Oak. 2017. Rivers. doi:10.1000/ww.2017/"), (12, 0, 10, "596")]
    assert texts(references_of(paper([*heading("References"), *first, *rows(REFERENCES)])))[0].endswith("2017/596")


@pytest.mark.parametrize("style", [{}, {"indent": 0, "gap": 6}], ids=str)
def test_prose_under_any_heading_ends_the_list(style):
    lines = [*heading("References"), *rows(REFERENCES, **style), *heading("More rivers"), *rows([PROSE], indent=0)]
    assert texts(references_of(paper(lines, rows_a_column=40))) == REFERENCES


def test_a_number_that_begins_a_wrapped_line_is_no_label():
    first = [(0, 0, 10, "Al Oak. 2017. Rivers. Journal of Lakes, number"), (12, 0, 10, "1. Pond Press.")]
    assert texts(references_of(paper([*heading("References"), *first, *rows(REFERENCES)])))[1:] == REFERENCES


def test_a_list_needs_no_heading():
    lines = [*rows([PROSE], indent=0), *rows(REFERENCES, "[{}] ")]
    assert texts(references_of(paper(lines, rows_a_column=40))) == REFERENCES


def test_broken_words_and_links_are_mended_and_a_dash_gets_its_authors():
    printed = [
        "Oak, Al. 2017. Self-", "Supervised rank-", "ing. doi:10.1000/WW.", "2017.9. (Cited on page 3.)",
        "———. 2019. Lakes. https://example.org/all-", "lakes. doi: 10 . 1007 / 3-540-00000-0 8.",
        "Cited on pages 2 and 4.",
    ]  # fmt: skip
    lines = [(0 if place in (0, 4) else 12, 0, 10, text) for place, text in enumerate(printed)]
    assert texts(references_of(paper([*heading("References"), *lines]))) == [
        "Oak, Al. 2017. Self-Supervised ranking. doi:10.1000/WW.2017.9.",
        "Oak, Al. 2019. Lakes. https://example.org/all-lakes. doi: 10.1007/3-540-00000-0_8.",
    ]


ENCRYPTED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawn([], []), "scanned"),
        (pdf_of([zlib.compress(b"")], ENCRYPTED), "encrypted"),
        (drawn([])[:60], "damaged"),
        (b"", "damaged"),
        (paper(rows([PROSE])), "No references"),
        (drawn(*[[]] * (limits.PDF_PAGES + 1)), "at most 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(OffprintError, match=rf"paper\.pdf.*{cause}|{cause}.*paper\.pdf"):
        references_of(data)


@pytest.mark.parametrize(("limit", "cause"), [("PDF_BYTES", "too large"), ("PDF_SECONDS", "too complex")])
def test_the_limits_on_size_and_time_hold(monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(OffprintError, match=cause):
        references_of(paper([*heading("References"), *rows(REFERENCES)]))


@not_on_windows("it has no cap on memory")
def test_a_stream_that_unpacks_past_the_cap_on_memory_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PDF_MEMORY_BYTES", 100 * limits.MEGABYTE)
    with pytest.raises(OffprintError, match="too complex"):
        references_of(pdf_of([zlib.compress(bytes(100 * limits.MEGABYTE), 1)]))


def test_find_each_takes_a_pdf_as_a_file_or_on_standard_input(load, offprint, tmp_path, monkeypatch):
    load(a=xml(record("conf/ww/Rivers", "Supervised Ranking of Rivers", "Al Oak", "Bo Elm")))
    cited = ["A. Oak and B. Elm. Supervised ranking of rivers. 2021.", "Di Fir. Something else altogether. 2019."]
    data = paper([*heading("References"), *rows(cited, "[{}] ")])
    (tmp_path / "paper.pdf").write_bytes(data)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    for source in (tmp_path / "paper.pdf", "-"):
        found = offprint("find", "--each", source, "--json").json
        assert [(item["text"], item["key"]) for item in found] == [(cited[0], "conf/ww/Rivers"), (cited[1], None)]
