import json

import pytest

from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.csl_json import reader as csl_json_reader
from offprint.core.formats.ris import reader as ris_reader
from offprint.core.records.names import split
from tests.places import shared
from tests.samples import names, records

ENTRY = """TY  - CONF
ID  - oak2020
AU  - van der Berg, Eva
AU  - Reed, Tom, III
AU  - World Health Organization,
TI  - Sparse rivers
  and their banks
C3  - Proceedings of the 7th Symposium on Toy Systems
DA  - 2020/03/01/
SP  - 12
EP  - 34
SN  - 1234-5678; 978-3-16-148410-0
DO  - https://doi.org/10.5555/toy.1
KW  - rivers, sparse
banks
AB  - Rivers are sparse.
L1  - file:///home/eva/My%20Papers/rivers.pdf
ER  - 
"""  # noqa: W291
ITEM = {
    "id": "oak2020",
    "type": "paper-conference",
    "title": 'Sparse <span class="nocase">rivers</span> and their banks',
    "author": [
        {"given": "Eva", "non-dropping-particle": "van der", "family": "Berg"},
        {"given": "Tom", "family": "Reed", "suffix": "III"},
        {"literal": "World Health Organization"},
    ],
    "container-title": "Proceedings of the 7th Symposium on Toy Systems",
    "issued": {"date-parts": [["2020", 3, 1]]},
    "page": "12–34",
    "ISBN": "978-3-16-148410-0",
    "DOI": "10.5555/toy.1",
    "keyword": "rivers, sparse; banks",
    "abstract": "<jats:p>Rivers are sparse.</jats:p>",
}
FORMS = {
    "ris": ENTRY,
    "ris under a title, with CRLF": "My references\r\n\r\n" + ENTRY.replace("\n", "\r\n"),
    "ris with one space": ENTRY.replace("  - ", " - "),
    "ris without its end": ENTRY.removesuffix("ER  - \n"),
    "ris from a word processor": ENTRY.replace("  - ", "  – "),
    "a list in a Markdown fence": f"```json\n{json.dumps([ITEM])}\n```\n",
    "a list": json.dumps([ITEM], indent=1),
    "one item": json.dumps(ITEM),
    "a wrapped list": json.dumps({"version": 1, "items": [ITEM], "more": [{"title": "No item"}]}),
    "an envelope": json.dumps({"status": "ok", "message": ITEM}),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_an_entry_gives_the_same_record(load, form):
    (record,) = records(load(file=FORMS[form]))
    assert not load.outcome.failed
    assert (record.type, record.title, record.cite_key) == ("inproceedings", "Sparse rivers and their banks", "oak2020")
    assert [split(author).family for author in record.authors] == ["van der Berg", "Reed", "World Health Organization"]
    assert names(record)[1] == "Tom Reed III"
    assert (record.year, record.month, record.pages, record.doi) == (2020, 3, "12-34", "10.5555/toy.1")
    assert (record.book_title, record.isbn) == (ITEM["container-title"], ITEM["ISBN"])
    assert (record.abstract, record.entry.keywords) == ("Rivers are sparse.", ("rivers, sparse", "banks"))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("endnote.ris", 10),
        ("googlescholar.ris", 10),
        ("openalex.ris", 9),
        ("rayyan.ris", 10),
        ("zotero.ris", 10),
        ("manual-references.json", 36),
        ("crossref-reply.json", 1),
    ],
)
def test_what_other_programs_write_is_read_whole(load, name, count):
    found = records(load(shared(f"own/{name}")))
    assert (len(found), load.problems) == (count, [])
    if name != "manual-references.json":
        assert all(record.authors and record.year and record.venue and record.type == "article" for record in found)


@pytest.mark.parametrize("format_name", ["ris", "csl-json"])
def test_our_own_exports_are_read_as_the_records_that_they_came_from(sample, offprint, format_name):
    text = offprint("search", "--format", format_name).out
    read = (ris_reader if format_name == "ris" else csl_json_reader).read(text).claims
    for ours, back in zip(records(sample), read, strict=True):
        for field in ("key", "type", "title", "year", "pages", "doi"):
            assert getattr(back, field) == getattr(ours, field)
        assert (len(back.authors), back.entry) == (len(ours.authors), None)


def test_entries_with_no_key_and_one_title_stay_apart_by_where_they_appeared(load):
    editorial = "TY  - JOUR\nAU  - Oak, Al\nTI  - Editorial\nPY  - 2020\nIS  - {}\nER  - \n"
    assert sorted(record.number for record in records(load(file="".join(map(editorial.format, "121"))))) == ["1", "2"]


def test_ris_tags_may_be_in_any_case(load):
    library = load(mine="ty  - BOOK\nTi  - Rivers\nau  - Oak, Al\ner  -\nTY  - BOOK\nTI  - Lakes\nER  - \n")
    assert sorted((record.title, len(record.authors)) for record in records(library)) == [("Lakes", 0), ("Rivers", 1)]


def test_kinds_of_work():
    thesis, preprint, book = ris_reader.read(
        "TY  - THES\nTI  - A\nM3  - Master's thesis\nPB  - Lund\nER  -\n"
        "TY  - GEN\nTI  - B\nUR  - http://arxiv.org/abs/1412.6980\nER  -\n"
        "TY  - BOOK\nTI  - C\nA2  - Series, Sam\nA3  - Oak, Al\nT2  - LNCS\nER  -\n"
    ).claims
    assert (thesis.type, thesis.school, preprint.eprint) == ("mastersthesis", "Lund", "1412.6980")
    assert ([editor.name for editor in book.editors], book.series) == (["Al Oak"], "LNCS")


def test_a_csl_title_keeps_its_markup_and_all_else_stays_text():
    (record,) = csl_json_reader.read(json.dumps({"title": "CO<sub>2</sub> &amp; <script> if a<b"})).claims
    assert record.title == "CO2 & <script> if a<b"
    assert record.markup == "CO<sub>2</sub> &amp; &lt;script&gt; if a&lt;b"


def test_half_a_surrogate_pair_in_a_csl_date_is_dropped(load):
    (record,) = records(load(mine=json.dumps([{"title": "T", "issued": {"date-parts": [["20\ud80014"]]}}])))
    assert record.year == 2014


def test_bad_input_costs_only_itself_and_is_named_with_its_line():
    odd = {"title": ["T"], "author": 7, "issued": {"date-parts": [[None]]}, "id": 3, "type": {}}
    batch = csl_json_reader.read(f'[{json.dumps(odd)},\n7,\n{{"title": "Cut')
    assert ([record.title for record in batch.claims], [problem.line for problem in batch.problems]) == (["T"], [2, 3])
    batch = ris_reader.read("TY  - JOUR\nTI  - A\nTY  - JOUR\nTI  - B\nER  -\nTI  - C\nER  -\n")
    assert ([record.title for record in batch.claims], batch.skipped) == (["A", "B"], 1)
    assert [problem.line for problem in batch.problems] == [1, 7]


@pytest.mark.parametrize(
    ("field", "path"),
    [
        ("papers/a_b.pdf", "papers/a_b.pdf"),
        (":papers/a.pdf:PDF", "papers/a.pdf"),
        ("Snapshot:files/2/a.html:text/html;Full Text PDF:files/1/a.pdf:application/pdf", "files/1/a.pdf"),
        (r":C\:\\Users\\al\\a.pdf:PDF", r"C:\Users\al\a.pdf"),
        (r":C$\backslash$:/Users/al/a{\_}b.pdf:pdf", "C:/Users/al/a_b.pdf"),
        (r"C:\Users\al\a.pdf", r"C:\Users\al\a.pdf"),
        ("file:///home/al/a%20b.pdf", "/home/al/a b.pdf"),
        ("https://example.org:8080/a.pdf", ""),
    ],
)
def test_the_link_to_a_file_is_read_as_each_program_writes_it(field, path):
    (record,) = bibtex_reader.read(f"@misc{{a, title={{T}}, file={{{field}}}}}", "a.bib").claims
    assert record.entry.file == path
