"""The real files, against a reading that shares no code with ours."""

import gzip
import html
import itertools
import re
from pathlib import Path

import pytest
import rdflib
from rdflib.compare import isomorphic

from offprint.core.formats.rdf.writer import as_graph
from offprint.core.records.names import cited
from tests.places import SOURCES_DIFFER, shared
from tests.samples import keys

TAGS = "article|inproceedings|proceedings|book|incollection|phdthesis|mastersthesis|data|www"
RECORD = rf"<({TAGS})\s[^>]*key=\"([^\"]+)\"(.*?)</\1>"


def text_of(path):
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode("latin-1")


def keys_by_file(library, source):
    found = {}
    for key in keys(library, f'source:"{shared(source)}"'):
        for file, _ in library.claims(key):
            found.setdefault(file, set()).add(key)
    return found


def test_each_xml_file_gives_its_records(real):
    found = keys_by_file(real, "xml")
    for path in shared("xml").rglob("*.xml"):
        said = re.findall(RECORD, text_of(path), re.DOTALL)
        wanted = {key for _, key, body in said if not key.startswith("homepages/") and "<title" in body}
        assert found.get(str(path), set()) == wanted, path


@pytest.mark.parametrize("source", ["bibtex/dblp-export", "bibtex/systems", "bibtex/venues"])
def test_each_bibtex_file_gives_its_entries(real, source):
    found = keys_by_file(real, source)
    for path in shared(source).iterdir():
        assert len(found[str(path)]) == len(set(re.findall(r"(?m)^\s*@\w+\{([^,\s]+),", text_of(path)))), path


@pytest.mark.slow
def test_hand_kept_files_give_their_entries_or_name_the_broken(load):
    for path in shared("bibtex/hand-kept").iterdir():
        load(path)
        entries = re.findall(r"(?im)^\s*@(?!string|comment|preamble)\w+\s*\{\s*([^,\s]+)", text_of(path))
        counted = sum(source.records + source.skipped for source in load.outcome.added)
        assert counted == len(set(entries)), path
        assert counted or "no publications" in load.problems[0]


def test_each_search_result_gives_its_hits(real):
    found = keys_by_file(real, "api")
    for path in shared("api").iterdir():
        assert len(found[str(path)]) == len(re.findall(r'"info"\s*:|<info>', text_of(path))), path


@pytest.mark.parametrize(
    ("name", "syntax"),
    [
        ("dump-head.nt", "nt"),
        ("dump-head.ttl", "turtle"),
        ("2017-schema-records.rdf", "xml"),
        ("reserialised-records.ttl", "turtle"),
    ],
)
@pytest.mark.slow
def test_rdf_gives_the_records_and_triples_that_rdflib_reads(load, monkeypatch, name, syntax):
    monkeypatch.setattr(rdflib, "NORMALIZE_LITERALS", False)
    graph = rdflib.Graph().parse(data=shared(f"rdf/{name}").read_bytes(), format=syntax)
    titled = {subject for subject, predicate, _ in graph if predicate.endswith("#title")}
    library = load(shared(f"rdf/{name}"))
    assert len(keys(library)) == len(titled) > 0
    for key in keys(library):
        (statement,) = library.statements(key)
        assert isomorphic(as_graph(statement.triples), graph.cbd(rdflib.URIRef(statement.triples[0][0][1:-1])))


def test_people_keep_their_aliases_and_affiliations(pages):
    for path in shared("xml/person").iterdir():
        key, body = re.search(r'<person [^>]*key="([^"]+)"(.*?)</person>', path.read_text("utf-8"), re.DOTALL).groups()
        (person,) = [claim for file, claim in pages.claims(key) if file == str(path)]
        assert list(person.names) == [html.unescape(name) for name in re.findall(r"<author[^>]*>([^<]+)", body)]
        assert len(person.affiliations) == body.count('type="affiliation"')


def in_two_formats(library):
    for key in keys(library, "source:data/xml|source:data/rdf|source:data/api"):
        claims = {Path(file).relative_to(shared()).parts[0]: (file, claim) for file, claim in library.claims(key)}
        yield from itertools.combinations(claims.values(), 2)


def test_records_in_two_formats_agree_unless_the_sources_differ(real):
    pairs = list(in_two_formats(real))
    differing = {}
    for (_, one), (_, other) in pairs:
        said = [
            (claim.title, claim.year, claim.pages, claim.doi.lower(), [cited(person.name) for person in claim.creators])
            for claim in (one, other)
        ]
        for field, first, second in zip(("title", "year", "pages", "doi", "names"), *said, strict=True):
            if first and second and first != second:
                differing[one.key, field] = first, second
    assert len(pairs) > 450
    assert differing.keys() == SOURCES_DIFFER, differing
