import gzip

import pytest

from offprint.core import limits
from offprint.core.formats.text import contents
from tests import samples
from tests.samples import keys, names, record, records, xml

KEYS = [f"conf/x/K{number}" for number in range(3)]
NT = [samples.ntriples(key, "Title", "Al Abel") for key in KEYS]
XML = [record(key, "Title", "Al Abel") for key in KEYS]
BIB = [samples.bibtex(key, "Title", "Al Abel") for key in KEYS]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (NT[0] + NT[1].replace("K1>", "K 1>") + NT[2], 7),
        (xml(XML[0], XML[1].replace("</title>", "</titel>"), XML[2]), 3),
        (BIB[0] + BIB[1].replace("{Title},", "{Title,") + BIB[2], 6),
        (BIB[0] + BIB[1].replace("{Title},", "{Title}") + BIB[2], 6),
    ],
)
def test_a_broken_record_costs_only_itself_and_its_line_is_named(load, text, line):
    assert sorted(keys(load(file=text))) == [KEYS[0], KEYS[2]]
    assert f"file, line {line}:" in load.problems[0]
    assert load.outcome.failed


@pytest.mark.parametrize("text", ["".join(NT)[:-20], xml(*XML)[:-30], xml(*XML)[:-9], "".join(BIB)[:-20]])
def test_a_cut_file_gives_what_came_before_and_says_so(load, text):
    assert set(keys(load(file=text))) >= set(KEYS[:2])
    assert "cut short" in " ".join(load.problems)
    assert load.outcome.failed


@pytest.mark.slow
def test_a_cut_archive_gives_what_came_before(load):
    packed = gzip.compress(xml(*(record(f"conf/x/K{n}", f"Title {n**5}") for n in range(9_000))).encode())
    assert 2_000 < len(keys(load(file=packed[: len(packed) // 2]))) < 9_000
    assert "cut short" in " ".join(load.problems)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            gzip.compress(b"<!DOCTYPE html><html><body>Are you human?</body></html>", mtime=0),
            "this is a web page, not dblp data",
        ),
        (b"", "empty"),
        (b"<http://example.org/a> <http://example.org/b> <http://example.org/c> .\n", "RDF with no publications"),
        (b"<dblp></dblp>", "no publications"),
        (bytes(range(256)), "not dblp data"),
    ],
)
def test_what_is_no_data_is_named_and_changes_nothing(sample, load, text, cause):
    assert load(**{"dblp.rdf.gz": text}).manifest == sample.manifest
    assert cause in load.problems[0]
    assert load.outcome.failed


@pytest.mark.slow
def test_five_thousand_authors_are_within_the_limits(load):
    people = [f"Al N{number}x" for number in range(5_000)]
    library = load(
        a=xml(record(KEYS[0], "T", *people)),
        b=samples.ntriples(KEYS[1], "T", *people),
        c=samples.bibtex(KEYS[2], "T", *people),
    )
    assert [names(found) for found in records(library)] == [people] * 3


LONG = "x" * (limits.FIELD_CHARACTERS + 1)
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
RDF = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:d="{samples.D}">'


def rdf_xml(title):
    about = 'rdf:about="https://dblp.org/rec/conf/x/K"'
    return f"{RDF}<rdf:Description {about}><d:title>{title}</d:title></rdf:Description></rdf:RDF>"


PAST_A_LIMIT = {
    "xml field": xml(record(KEYS[0], LONG)),
    "rdf field": samples.ntriples(KEYS[0], LONG),
    "bibtex field": samples.bibtex(KEYS[0], LONG),
    "authors": xml(record(KEYS[0], "T", *["A B"] * (limits.AUTHORS + 1))),
    "xml entities": f'<!DOCTYPE dblp [<!ENTITY e0 "ha">{LAUGHS}]>'
    '<dblp><article key="a/b/c"><title>&e12;</title></article></dblp>',
    "rdf entities": f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "ha">{LAUGHS}]>{rdf_xml("&e12;")}',
    "bibtex strings": '@string{s0="ha"}' + "".join(f"@string{{s{n + 1}=s{n}#s{n}}}\n" for n in range(40)),
    "xml nesting": xml(f'<article key="a/b/c"><title>{"<i>" * 5_000}x{"</i>" * 5_000}</title></article>'),
    "bibtex nesting": samples.bibtex(KEYS[0], "{" * 5_000 + "x" + "}" * 5_000),
    "json nesting": '{"@context": {}, "@graph": ' + "[" * 100_000 + "]" * 100_000 + "}",
    "turtle nesting": f'@prefix d: <{samples.D}> . <https://dblp.org/rec/a/b/c> d:title "T"; '
    f"d:x {'[ d:x ' * 5_000}1{']' * 5_000} .",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(load, name):
    assert keys(load(file=PAST_A_LIMIT[name])) == []
    assert load.outcome.failed
    assert all(len(problem) < 2_000 for problem in load.problems)


@pytest.mark.slow
def test_a_quote_that_is_never_closed_in_large_turtle_is_named(load):
    load(file=f'@prefix d: <{samples.D}> . d:a d:title """{"x" * 17 * limits.MEGABYTE}')
    assert "longer than 16 MB" in load.problems[0]


def test_no_file_or_address_that_a_file_names_is_read(load, tmp_path, web_server):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    doctype = f'SYSTEM "{web_server.url}/dblp.dtd" [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    library = load(
        a=f'<!DOCTYPE dblp {doctype}<dblp><article key="a/b/c"><title>T &x;</title></article></dblp>',
        b=f"<!DOCTYPE rdf:RDF {doctype}{rdf_xml('T &x;')}",
        c=f'{{"@context": "{web_server.url}/context", "@id": "https://dblp.org/rec/a/b/d", "title": "T"}}',
    )
    assert (keys(library, "hidden"), web_server.requests, len(load.problems)) == ([], [], 3)


def test_a_long_run_of_line_ends_is_read(load):
    assert keys(load(file=BIB[0] + "\r" * 500_000 + BIB[1]), order="key") == KEYS[:2]


def test_a_problem_late_in_a_large_file_has_its_line_in_the_whole_file(load, monkeypatch):
    monkeypatch.setattr(contents, "SMALL_BYTES", 500)
    monkeypatch.setattr(contents, "CHUNK_BYTES", 500)
    load(file=xml(*(record(f"conf/x/K{number}", "" if number == 40 else "Title") for number in range(50))))
    assert "file, line 42: conf/x/K40 has no title" in load.problems[0]


def test_past_two_hundred_problems_are_only_counted(load):
    load(file=xml(XML[0], *(record(f"conf/x/U{number}", "") for number in range(230))))
    assert len(load.problems) == 201
    assert "30 more problems" in load.problems[-1]
