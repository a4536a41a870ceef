import asyncio
import json
import socket
import subprocess
import time
from collections import Counter
from contextlib import suppress
from importlib import metadata

import httpx
import pyoxigraph
import pytest

from offprint import bundled
from offprint.core import limits
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.answers import TooManyRecords, answer_as_text
from offprint.core.inspection import sparql
from offprint.core.online import endpoints
from offprint.core.online.connection import Patience
from offprint.core.search.requests import Request
from tests.samples import record, records, xml
from tests.server import ROBOT_CHECK, Reply

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # rdflib calls pyparsing by its old names.
EXAMPLES = [path.read_text() for path in sorted((bundled.RESOURCES / "sparql").glob("*.rq"))]


def run(library, text, within=""):
    return sparql.LocalEndpoint(library).answer(text, Request(within))


def test_a_query_covers_the_search_and_keeps_literals_as_read(sample):
    text = 'SELECT ?year { ?paper dcterms:issued ?year, "2021"^^xsd:gYear }'
    assert answer_as_text(run(sample, text), "csv") == "year\n2021\n2021\n"
    (row,) = json.loads(answer_as_text(run(sample, text, "venue:pldi"), "json"))["results"]["bindings"]
    assert row["year"] == {"type": "literal", "value": "2021", "datatype": "http://www.w3.org/2001/XMLSchema#gYear"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("INSERT DATA { <a:a> <a:b> <a:c> }", "Updates are refused"),
        ("LOAD <URL>", "Updates are refused"),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "FROM is refused"),
        ("SELECT * FROM NAMED <URL> { ?s ?p ?o }", "FROM is refused"),
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE is refused"),
        (
            "ASK { ?s ?p ?o FILTER NOT EXISTS { { SELECT * { service silent <URL> { ?a ?b ?c } } } } }",
            "SERVICE is refused",
        ),
        ("SELECT *\nWHERE { ?s ?p ?o } LIMIT x", "line 2, column 20"),
        ("SELECT * { ?s nope:p ?o }", "nope"),
    ],
)
def test_what_cannot_run_locally_is_refused_with_its_cause(sample, web_server, text, cause):
    with pytest.raises(OffprintError, match=cause):
        run(sample, text.replace("URL", web_server.url))
    assert web_server.requests == []


@pytest.mark.parametrize(
    "text",
    [
        "ASK { sErViCe<URL/>{ ?a ?b ?c } }",
        "ASK { SERVICESILENT<URL/>{ ?a ?b ?c } }",
        "ASK { SERVICE#a comment\n<URL/> { ?a ?b ?c } }",
        "PREFIX : <URL/> ASK { SERVICE:x { ?a ?b ?c } }",
        "PREFIX e: <URL/> ASK { SERVICEe:x { ?a ?b ?c } }",
        "ASK { VALUES ?x { 1 }.SERVICE <URL/> { ?a ?b ?c } }",
        "ASK { VALUES ?at { <URL/> } LATERAL { SERVICE ?at { ?a ?b ?c } } }",
        "BASE <URL/> ASK { SERVICE <x> { ?a ?b ?c } }",
        "ASK { FILTER (1<2)SERVICE<URL/>{ ?a ?b ?c } }",
        "ASK { BIND ('#' AS ?x) SERVICE <URL/> { ?a ?b ?c } }",
        "SELECT (EXISTS { SERVICE <URL/> { ?a ?b ?c } } AS ?x) {}",
    ],
)
def test_no_spelling_of_service_goes_online(sample, web_server, text):
    text = text.replace("URL", web_server.url)
    with pytest.raises(OffprintError, match=r"SERVICE is refused|Syntax error"):
        run(sample, text)
    assert web_server.requests == []
    with suppress(OSError, RuntimeError):  # Unguarded, this very text does go online.
        unguarded = pyoxigraph.Store().query(text)
        if isinstance(unguarded, pyoxigraph.QuerySolutions):
            list(unguarded)
    assert web_server.requests


@pytest.mark.parametrize(
    "text",
    [
        "ASK { \\u0053ERVICE <URL> { ?a ?b ?c } }",
        "ASK { SER\\U00000056ICE <URL> { ?a ?b ?c } }",
        "SELECT*FROM<URL>{ ?s ?p ?o }",
        "ASK fromNAMED<URL> {}",
        "DESCRIBE <a:b> FR\\u004FM <URL>",
        "CONSTRUCT FROM <URL> WHERE { ?s ?p ?o }",
        "load silent<URL>",
        "ASK {} ; LOAD <URL>",
        "DELETE { ?s ?p ?o } WHERE { SERVICE <URL> { ?s ?p ?o } }",
        "DROP ALL",
    ],
)
def test_other_spellings_of_what_is_refused(sample, web_server, text):
    with pytest.raises(OffprintError, match=r"refused|Syntax error"):
        run(sample, text.replace("URL", web_server.url))
    assert web_server.requests == []


@pytest.mark.parametrize("datatype", ["", "^^xsd:string"])
def test_a_string_matches_with_or_without_its_datatype(sample, datatype):
    assert run(sample, f'ASK {{ ?s swrc:pages "37-54"{datatype} }}').verdict is True


def test_keywords_in_a_string_a_name_or_a_comment_are_only_text(sample, monkeypatch):
    monkeypatch.setattr(limits, "LOOSE_SPARQL_RECORDS", 0)
    text = """PREFIX from: <urn:service:>  # FROM here
        ASK { ?service dc:title ?from FILTER (?from != "SERVICE \\from" && ?service != from:service) }"""
    assert run(sample, text).verdict is True


def test_triples_are_loaded_again_only_for_other_records(sample):
    endpoint, stages = sparql.LocalEndpoint(sample), []

    def titles_and_loading(request):
        stages.clear()
        answer = endpoint.answer("SELECT ?t { ?s dc:title ?t }", request, lambda step: stages.append(step.stage))
        return len(answer.rows), "Loading triples" in stages

    assert titles_and_loading(Request()) == (5, True)
    assert titles_and_loading(Request(order="title")) == (5, False)
    assert titles_and_loading(Request("list:a", lists={"a": ("conf/sc/CastroIABFH23",)})) == (1, True)
    assert titles_and_loading(Request("list:a", lists={"a": ()})) == (0, False)


XSD = "http://www.w3.org/2001/XMLSchema#"
ODD_TERMS = [
    f'"07"^^<{XSD}int>',
    f'"1.50"^^<{XSD}decimal>',
    f'"1"^^<{XSD}boolean>',
    f'"2020-01-02T03:04:05.500+00:00"^^<{XSD}dateTime>',
    f'"many"^^<{XSD}integer>',
    "<http://example.org/a[1]%zz#b#c>",
]


def papers_with(load, *terms):
    """A library of one paper for each term, which it has as its `rdf:value`."""
    lines = []
    for number, term in enumerate(terms):
        paper = f"<https://dblp.org/rec/conf/x/P{number}>"
        lines.append(f'{paper} <https://dblp.org/rdf/schema#title> "T" .\n')
        lines.append(f"{paper} <http://www.w3.org/1999/02/22-rdf-syntax-ns#value> {term} .\n")
    return load(a="".join(lines))


def test_terms_come_back_as_they_were_read_and_numbers_still_compare(load):
    library = papers_with(load, *ODD_TERMS)
    assert {term for (term,) in run(library, "SELECT ?v { ?s rdf:value ?v }").rows} == set(ODD_TERMS)
    assert {row[2] for row in run(library, "CONSTRUCT WHERE { ?s rdf:value ?v }").rows} == set(ODD_TERMS)
    answer = run(library, "SELECT ?v (3 + 4 AS ?sum) { ?s rdf:value ?v FILTER (?v > 5) }")
    assert answer.rows == [(ODD_TERMS[0], f'"7"^^<{XSD}integer>')]


def test_each_subject_keeps_its_spelling_of_one_value(load):
    spellings = [f'"07"^^<{XSD}integer>', f'"7"^^<{XSD}integer>', f'"7"^^<{XSD}int>']
    answer = run(papers_with(load, *spellings), "SELECT ?s ?v { ?s rdf:value ?v } ORDER BY ?s")
    assert [term for _, term in answer.rows] == spellings


def test_half_a_surrogate_pair_does_not_stop_the_loading(load):
    answer = run(papers_with(load, '"a\\ud83d"', '"b"'), "SELECT ?v { ?s rdf:value ?v } ORDER BY ?v")
    assert answer.rows == [('"a\ufffd"',), ('"b"',)]


def test_what_only_rdflib_accepts_is_answered_over_fewer_records(load, monkeypatch):
    library = papers_with(load, *ODD_TERMS)
    ungrouped = "SELECT ?s ?t (COUNT(*) AS ?n) { ?s dblp:title ?t } GROUP BY ?s"
    assert run(library, f"ASK {{ ?s ?p {ODD_TERMS[-1]} }}").verdict is True
    assert len(run(library, ungrouped).rows) == len(ODD_TERMS)
    monkeypatch.setattr(limits, "LOOSE_SPARQL_RECORDS", 2)
    with pytest.raises(TooManyRecords, match="not standard"):
        run(library, ungrouped)


def test_a_star_selects_variables_in_the_order_written(sample):
    assert run(sample, "# SELECT ?x\nSELECT * { ?s ?p ?o } LIMIT 1").columns == ["s", "p", "o"]
    assert run(sample, "SELECT (COUNT(?a) AS ?n) ?a { { SELECT * { ?a ?b ?c } } } GROUP BY ?a").columns == ["n", "a"]


def test_an_export_holds_what_a_query_covers_and_exports_can_be_joined(load, offprint):
    library = load(bundled.DATA, a=xml(record("conf/x/A", "T", "Al Abel"), record("conf/y/B", "T", "Bo Moss")))
    joined = "".join(offprint("search", text, "--format", "nt").out for text in ("venue:conf/x", "-venue:conf/x"))
    store = pyoxigraph.Store()
    store.load(joined, pyoxigraph.RdfFormat.N_TRIPLES)
    assert len(store) == len(run(library, "SELECT * { ?s ?p ?o }").rows) > 100


def test_it_never_answers_from_a_part(sample, monkeypatch):
    monkeypatch.setattr(limits, "SPARQL_RECORDS", 4)
    monkeypatch.setattr(limits, "SPARQL_ROWS", 4)
    with pytest.raises(TooManyRecords, match="endpoint"):
        run(sample, "ASK {}")
    with pytest.raises(OffprintError, match="more than 4 rows"):
        run(sample, "SELECT * { ?s ?p ?o }", "venue:sc")


def test_a_query_past_the_limit_is_refused(sample):
    with pytest.raises(OffprintError, match="at most 1,000,000 characters"):
        run(sample, "ASK {}".ljust(limits.SPARQL_CHARACTERS + 1))


@pytest.mark.parametrize(
    ("form", "opener", "closer"),
    [("ASK {} {}", "{", "}"), ("ASK {{ FILTER {} 1 {} }}", "(", ")"), ("ASK {{ ?s ?p {} 1 {} }}", "[ ?p ", "]")],
)
def test_brackets_past_the_limit_are_refused(sample, form, opener, closer):
    assert run(sample, form.format(opener * 5, closer * 5)).rows
    with pytest.raises(OffprintError, match="at most 100 deep"):
        run(sample, form.format(opener * 50_000, closer * 50_000))


@pytest.mark.parametrize(
    "term", ['"\\"("', "'('", '"""a"\n("""', "<http://example.org/#(>", "dc:a\\(", "1 # (\n", "(1<2)", "(1<2&&(3>2))"]
)
def test_only_a_querys_own_brackets_count_as_nesting(sample, term):
    assert run(sample, f"SELECT (COALESCE({', '.join([term] * 200)}) AS ?first) {{}}").columns == ["first"]


@pytest.mark.slow
def test_a_query_may_be_the_text_of_a_file_that_windows_saved(sample, offprint):
    done = offprint("sparql", "\ufeff# Größe\r\nSELECT (1 AS ?one) {} # One\r\n")
    assert (done.status, done.out.split()) == (0, ["one", "1"])


@pytest.fixture
def oxigraph(sample):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    program = next(file.locate() for file in metadata.files("oxigraph") if file.stem == "oxigraph")
    with subprocess.Popen([program, "serve", "--bind", address]) as server:
        try:
            exported = "".join(Citing(sample, records(sample), "nt"))
            with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
                time.sleep(0.1)
                headers = {"Content-Type": "application/n-triples"}
                client.post(f"http://{address}/store?default", content=exported, headers=headers).raise_for_status()
            yield f"http://{address}/query"
        finally:
            server.kill()


def test_local_and_remote_answers_agree(sample, oxigraph):
    others = [
        "ASK { ?s dc:title ?t }",
        "CONSTRUCT WHERE { ?s dc:title ?t }",
        "SELECT ?s ?n { ?s dc:title ?t OPTIONAL { ?s dblp:numberOfCreators ?n } }",
    ]
    for text in EXAMPLES + others:
        local, remote = run(sample, text), asyncio.run(endpoints.ask(oxigraph, text))
        assert (local.columns, Counter(local.rows)) == (remote.columns, Counter(remote.rows)), text
        assert local.rows
    with pytest.raises(OffprintError, match=r"HTTP 400.*error at 2:"):
        asyncio.run(endpoints.ask(oxigraph, "SELECT * { ?s dc:title ?t }\n LIMIT x"))


@pytest.mark.parametrize(
    ("turn", "cause"),
    [("stall", "within 1 s"), ("drop", "unavailable"),
     (Reply(200, ROBOT_CHECK, {"Content-Type": "text/html"}), "a web page"),
     (Reply(200, b" " * 2_000), "larger than"), (Reply(400, b'{"exception": "out of memory"}'), "400: out of memory")],
)  # fmt: skip
def test_an_endpoints_failures_are_named(web_server, monkeypatch, turn, cause):
    monkeypatch.setattr(limits, "REPLY_BYTES", 1_000)
    web_server.script, web_server.files = [turn], {"/": b'{"boolean": true}'}
    monkeypatch.setattr(endpoints, "OTHER_PATIENCE", Patience(deadline=1 if turn == "stall" else 60, attempts=1))
    with pytest.raises(OffprintError, match=cause):
        asyncio.run(endpoints.ask(web_server.url, "ASK {}"))


def test_the_blank_nodes_of_two_records_are_never_one(load):
    library = load(a=xml(record("conf/x/A", "T", "Al Abel"), record("conf/x/B", "T", "Bo Moss")))
    assert len(run(library, "SELECT * { ?paper dblp:hasSignature [ dblp:signatureDblpName ?name ] }").rows) == 2
