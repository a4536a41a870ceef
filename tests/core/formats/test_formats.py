import bz2
import gzip
import lzma
import random

import pytest
import rdflib
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib.compare import isomorphic

from offprint import bundled
from offprint.core.catalog.folder import Folder
from offprint.core.formats.rdf import ntriples
from offprint.core.formats.rdf.writer import as_graph
from offprint.core.formats.text import contents
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.records.text import clean
from tests import samples
from tests.samples import keys, names, record, records, xml

KEY, TITLE, PEOPLE = "conf/x/ZornMA21", "Größe & Maß", ["Cy Zorn", "Bo Möss", "Al Abel"]
NT = samples.ntriples(KEY, TITLE, *PEOPLE)


def rewritten(syntax):
    return rdflib.Graph().parse(data=NT, format="nt").serialize(format=syntax)


FORMATS = {
    "nt": NT,
    "nq": NT.replace(" .\n", " <http://example.org/graph> .\n"),
    "turtle": rewritten("turtle"),
    "rdf/xml": rewritten("xml"),
    "json-ld": rewritten("json-ld"),
    "xml": xml(record(KEY, TITLE, *PEOPLE)),
    "d2r": samples.d2r(KEY, TITLE, *PEOPLE),
    "bibtex": samples.bibtex(KEY, TITLE.replace("&", "\\&"), *PEOPLE),
    "search": '{"result": {"hits": {"hit": [{"info": {"key": "conf/x/ZornMA21", "title": "Größe &amp; Maß.",\n'
    '"year": "2021", "authors": {"author": [{"text": "Cy Zorn"}, {"text": "Bo Möss"}, {"text": "Al Abel"}]}}}]}}}',
}
SAVINGS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.encode("cp1252"),
    "blank lines": lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
    "title on top": lambda text: f"My saved records\n\n{text}".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zstd": lambda text: zstandard.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.slow
def test_every_format_reads_the_same_however_it_was_saved(load, kind, saving):
    (found,) = records(load(nameless=SAVINGS[saving](FORMATS[kind])))
    assert (found.key, found.title, names(found), found.year) == (KEY, TITLE, PEOPLE, 2021)
    told = {"utf-16": ["UTF-16LE"], "windows": ["WINDOWS-1252"]}.get(saving, [])
    assert [problem.partition("it was read as ")[2] for problem in load.problems] == told
    assert not load.outcome.failed


@pytest.mark.parametrize("kind", ["nt", "turtle", "xml", "d2r", "bibtex"])
def test_files_that_were_joined_on_windows_are_read_whole(load, kind):
    """Each part keeps its byte order mark, and `copy` ends the whole with Ctrl+Z."""
    parts = [f"{FORMATS[kind].replace(KEY, KEY + letter)}\n" for letter in "ab"]
    parts[1] = parts[1].replace("_:", "_:other")
    found = records(load(joined=b"".join(part.encode("utf-8-sig") for part in parts) + b"\x1a"))
    assert sorted((paper.key, names(paper)) for paper in found) == [(KEY + "a", PEOPLE), (KEY + "b", PEOPLE)]
    assert load.problems == []


def test_d2r_pages_read_the_same_with_tabs_and_in_one_file(load, folder):
    pages = sorted(bundled.DATA.glob("*.txt"))
    text = "\n".join(
        "\n".join(line.replace(" ", "\t", line[:1].islower()) for line in page.read_text().splitlines())
        for page in pages
    )
    together = records(load(pages=text))
    assert len(together) == 5
    assert records(load(*pages)) == together


def test_d2r_articles_and_author_pages(load):
    text = f"""Resource URI: {samples.D2R}publications/journals/toms/Zorn99
rdf:type swrc:Article
dc:title Sums. (xsd:string)
dc:creator <{samples.D2R}authors/Cy_Zorn>
swrc:journal <{samples.D2R}journals/toms>
swrc:volume 25 (xsd:string)
dc:identifier DBLP journals/toms/Zorn99 (xsd:string)

Resource URI: {samples.D2R}authors/Cy_Zorn
foaf:name Cy Zorn
foaf:homepage <https://example.org/zorn>
is dc:creator of <{samples.D2R}publications/journals/toms/Zorn99>
"""
    library = load(pages=text)
    (found,) = records(library)
    assert (found.type, found.venue_name, found.volume, found.order) == ("article", "TOMS", "25", "stated")
    assert [claim.links for _, claim in library.claims("names/Cy Zorn")] == [("https://example.org/zorn",)]


def test_xml_entities_and_markup_need_no_dtd(load):
    text = xml(
        '<article key="journals/x/M1"><author>M&uuml;ller</author><title>H<sub>2</sub>O &amp; <i>E</i>.</title>'
        "</article>"
    )
    (found,) = records(load(dump=text))
    assert (names(found), found.title, found.markup) == (["Müller"], "H2O & E", "H<sub>2</sub>O &amp; <i>E</i>")


def test_bibtex_strings_crossrefs_and_comments(load):
    text = r"""% mine
    @String{acm = "ACM"}
    @InProceedings{mine, Author = "Peyton Jones, Simon and Gr{\"o}{\ss}e, Jr., Al",
        TITLE = {100% {S}ure: {$\lambda$} {X}},
        crossref = {popl}}
    @Proceedings{popl, title = "Proceedings of " # acm # " POPL", year = 1999, publisher = acm}"""
    (found,) = records(load(mine=text), "sure")
    assert (found.title, found.year, found.publisher, found.cite_key) == ("100% Sure: λ X", 1999, "ACM", "mine")
    assert [(author.name, author.family) for author in found.authors] == [
        ("Simon Peyton Jones", "Peyton Jones"),
        ("Al Größe Jr.", "Größe"),
    ]
    assert found.book_title == "Proceedings of ACM POPL"


def test_signatures_are_ordered_as_numbers(load):
    people = [f"Al Name{letter}" for letter in "zyxwvutsrqpo"]
    assert names(records(load(a=samples.ntriples(KEY, "T", *people)))[0]) == people


def test_a_record_that_joined_files_both_describe_has_each_author_once(load):
    first = samples.ntriples(KEY, "T", "Al Abel", "Wei Wang", "Wei Wang")
    orcid = f"_:again{KEY.replace('/', '_')}_1 <{samples.D}signatureOrcid> <https://orcid.org/0000-0002-1825-0097> .\n"
    (paper,) = records(load(a=first + first.replace("_:", "_:again") + orcid))
    assert (names(paper), paper.order, paper.partial) == (["Al Abel", "Wei Wang", "Wei Wang"], "stated", False)
    assert paper.authors[0].orcid == "0000-0002-1825-0097"


@pytest.mark.parametrize("syntax", ["nt", "turtle", "xml"])
@pytest.mark.slow
def test_a_large_file_in_any_order_reads_like_a_small_one(load, monkeypatch, syntax):
    wanted = {f"conf/x/K{n}": [f"Al N{n}x", f"Bo M{n % 7}x", "Cy Z"] for n in range(400)}
    lines = "".join(samples.ntriples(key, f"Title {key}", *people) for key, people in wanted.items()).splitlines(True)
    grouped, scattered = lines[:2000], lines[2000:]
    random.Random(1).shuffle(scattered)
    text = "".join([*grouped[1:41], *grouped[42:], *scattered, grouped[0], grouped[41]])
    if syntax != "nt":
        text = rdflib.Graph().parse(data=text, format="nt").serialize(format=syntax)
    monkeypatch.setattr(contents, "SMALL_BYTES", 20_000)
    monkeypatch.setattr(contents, "CHUNK_BYTES", 10_000)
    library = load(dump=text)
    assert {found.key: names(found) for found in records(library)} == wanted
    assert sum(len(statement.triples) for key in wanted for statement in library.statements(key)) == len(lines)
    assert load.problems == []


_TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=12)
_IRIS = st.text("abc/é~=", max_size=6).map(lambda text: rdflib.URIRef(f"http://example.org/%20#{text}"))
_NODES = _IRIS | st.sampled_from([rdflib.BNode(name) for name in ("a", "b-1", "c.d")])
_LITERALS = st.builds(rdflib.Literal, _TEXT, lang=st.sampled_from([None, "en", "de-at"])) | st.builds(
    rdflib.Literal, _TEXT, datatype=_IRIS
)


@given(st.lists(st.tuples(_NODES, _IRIS, _NODES | _LITERALS), max_size=8), st.sampled_from([" ", "\t", "  "]))
@pytest.mark.slow
def test_the_line_splitter_reads_what_rdflib_wrote(triples, space):
    graph = rdflib.Graph()
    for triple in triples:
        graph.add(triple)
    text = "\n".join(line.replace(" ", space, 2) for line in graph.serialize(format="nt").split("\n"))
    found, problems = ntriples.parse(text)
    assert problems == []
    assert isomorphic(as_graph(found), graph)


_WORDS = st.text("abXY éŁ<>&\"'-", min_size=1, max_size=12).map(lambda text: clean(f"T{text}x"))


@settings(max_examples=25)
@given(_WORDS, st.lists(_WORDS, min_size=1, max_size=4, unique=True))
@pytest.mark.slow
def test_xml_and_rdf_keep_any_title_and_names(tmp_path_factory, title, people):
    for text in (
        xml(record(KEY, title, *people)),
        samples.ntriples(KEY, title.replace('"', '\\"'), *(name.replace('"', '\\"') for name in people)),
    ):
        scratch = tmp_path_factory.mktemp("any")
        (scratch / "file").write_text(text, "utf-8")
        folder = Folder(scratch / "library")
        changes.add(folder, [scratch / "file"])
        (found,) = records(opening.open_library(folder))
        assert (found.title, names(found)) == (title, people)


def test_a_folder_passes_over_and_counts_unrelated_files(load, tmp_path):
    (tmp_path / "mixed/deep").mkdir(parents=True)
    (tmp_path / "mixed/deep/a.txt").write_text(FORMATS["xml"], "utf-8")
    (tmp_path / "mixed/photo.png").write_bytes(b"\x89PNG\0\0")
    (tmp_path / "mixed/notes.txt").write_text("buy milk")
    assert keys(load(tmp_path / "mixed")) == [KEY]
    assert (load.outcome.added[0].passed_over, load.outcome.failed) == (2, False)


def test_colour_codes_are_dropped_and_a_nameless_author_makes_the_list_partial(load):
    text = FORMATS["search"].replace('"Al Abel"', "null").replace("Cy Zorn", "\\u001b[32mCy Zorn\\u001b[0m")
    (found,) = records(load(hits=text))
    assert (names(found), found.partial) == (PEOPLE[:2], True)


def test_an_example_entry_in_a_readme_is_not_imported_with_its_folder(load, tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/refs.bib").write_text(FORMATS["bibtex"], "utf-8")
    (tmp_path / "paper/README.md").write_text(samples.bibtex("conf/x/Example", "Cite Us", "Al Abel"))
    assert keys(load(tmp_path / "paper")) == [KEY]


def test_a_record_that_is_commented_out_stays_out_where_a_chunk_ends(load):
    hidden = f"<!-- {record('conf/x/Hidden', 'Hidden')} -->"
    assert keys(load(dump=xml(record(KEY, TITLE), hidden))) == [KEY]


def test_the_people_of_an_editorship_hit_are_its_editors(load):
    (found,) = records(load(hits=FORMATS["search"].replace('"year"', '"type": "Editorship", "year"')))
    assert (found.authors, [editor.name for editor in found.editors]) == ((), PEOPLE)
