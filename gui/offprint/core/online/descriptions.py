"""Get records from dblp's endpoint as triples, with their signatures and their proceedings."""

from collections.abc import Iterable

from offprint.core.catalog.storage.tables import hash_of
from offprint.core.errors import OffprintError
from offprint.core.formats.batch import NOTE_KEYS
from offprint.core.formats.rdf.graph import Graph
from offprint.core.formats.rdf.terms import PREFIXES, Triple, expand, value
from offprint.core.online.endpoints import Endpoint

_ROWS_A_REQUEST = 100_000  # Some 30 MB.
_MOST_REQUESTS = 100
_TEXT_SEARCH = "PREFIX ql: <http://qlever.cs.uni-freiburg.de/builtin-functions/> "
_COLUMNS = ("subject", "predicate", "object", "role", "ordinal", "name", "creator", "orcid")
_FACTS = "?subject ?predicate ?object . FILTER(!isBlank(?object))"
_YEAR = """
    OPTIONAL { ?record dblp:yearOfEvent ?held }
    OPTIONAL { ?record dblp:yearOfPublication ?published }
    BIND(COALESCE(?held, ?published) AS ?year)
"""
# A signature comes as one row, since a blank node's label holds only within one reply.
_SIGNATURES = """
    ?subject dblp:hasSignature ?signature .
    VALUES ?role { dblp:AuthorSignature dblp:EditorSignature }
    ?signature a ?role ; dblp:signatureOrdinal ?ordinal ; dblp:signatureDblpName ?name .
    OPTIONAL { ?signature dblp:signatureCreator ?creator }
    OPTIONAL { ?signature dblp:signatureOrcid ?orcid }
"""
_PART_OF, _HAS_SIGNATURE, _TITLE = map(expand, ("dblp:publishedAsPartOf", "dblp:hasSignature", "dblp:title"))
_NOTES = f"<{PREFIXES['rec']}{NOTE_KEYS}"  # How the IRIs of what is no paper begin.
_SIGNATURE_PREDICATES = {
    "role": expand("rdf:type"),
    "ordinal": expand("dblp:signatureOrdinal"),
    "name": expand("dblp:signatureDblpName"),
    "creator": expand("dblp:signatureCreator"),
    "orcid": expand("dblp:signatureOrcid"),
}

Row = dict[str, str]  # Terms by variable; an unbound one is empty.


async def select(endpoint: Endpoint, columns: Iterable[str], pattern: str, order: str, most: int = 0) -> list[Row]:
    """All rows of a query, or its first `most`.

    A server may cut an answer at any number of rows without saying so. So a marker row is sorted to the end,
    and the rest is asked for until that has come.
    """
    variables = " ".join(f"?{column}" for column in columns)
    prefix = _TEXT_SEARCH if " ql:contains-word " in pattern else ""
    query = f"{prefix}SELECT DISTINCT {variables} ?end WHERE {{ {{ {pattern} }} UNION {{ BIND(1 AS ?end) }} }}"
    rows: list[Row] = []
    for _ in range(_MOST_REQUESTS):
        limit = most - len(rows) if most else _ROWS_A_REQUEST
        answer = await endpoint.ask(f"{query} ORDER BY ?end {order} LIMIT {limit} OFFSET {len(rows)}")
        if not answer.rows or not {"end", *columns} <= set(answer.columns):
            break
        rows += [dict(zip(answer.columns, row, strict=True)) for row in answer.rows]
        if rows[-1]["end"]:
            return rows[:-1]
        if most and len(rows) >= most:
            return rows
    raise OffprintError("dblp's answer is not whole.")


async def list_records(endpoint: Endpoint, pattern: str, most: int) -> list[str]:
    """The IRIs of the first `most` records that `pattern` picks, the newest first."""
    dated = f"{pattern} {_YEAR}"
    rows = await select(endpoint, ("record", "year"), dated, "DESC(?year) ?record", most)
    records = dict.fromkeys(row["record"] for row in rows)
    return [record for record in records if record and not record.startswith(_NOTES)]


async def describe(endpoint: Endpoint, pattern: str, person: str = "") -> Graph:
    """The triples of the records that `pattern` picks, of their proceedings, and of the `person` with this IRI."""
    records = f"{{ SELECT DISTINCT (?record AS ?subject) {{ {pattern} }} }}"
    volumes = f"{{ SELECT DISTINCT ?subject {{ {pattern} ?record dblp:publishedAsPartOf ?subject }} }}"
    branches = [f"{records} {_FACTS}", f"{records} {_SIGNATURES}", f"{volumes} {_FACTS}", f"{volumes} {_SIGNATURES}"]
    if person:
        branches.append(f"VALUES ?subject {{ {person} }} {_FACTS}")
    union = " UNION ".join(f"{{ {branch} }}" for branch in branches)
    graph: Graph = {}
    for row in await select(endpoint, _COLUMNS, union, " ".join(f"?{column}" for column in _COLUMNS)):
        graph.setdefault(row["subject"], []).extend(_triples_in(row))
    return graph


def _triples_in(row: Row) -> list[Triple]:
    subject = row["subject"]
    if row["predicate"]:
        return [(subject, row["predicate"], row["object"])]
    node = f"_:signature{hash_of(subject + row['role'] + row['ordinal']):016x}"
    triples = [(subject, _HAS_SIGNATURE, node)]
    for column, predicate in _SIGNATURE_PREDICATES.items():
        if row[column]:
            triples.append((node, predicate, row[column]))
    return triples


def has_record(graph: Graph, record: str) -> bool:
    """Whether the graph gives the record with this IRI a title."""
    return any(predicate == _TITLE and value(term) for _, predicate, term in graph.get(record, ()))


def with_proceedings(graph: Graph, record: str) -> list[str]:
    """The record's IRI, and those of the volumes that the graph says it is part of."""
    return [record, *(term for _, predicate, term in graph[record] if predicate == _PART_OF and term in graph)]


def as_ntriples(graph: Graph, subjects: Iterable[str]) -> bytes:
    """A paragraph for each of `subjects`, as in dblp's dumps."""
    lines = []
    for subject in subjects:
        lines += [f"{' '.join(triple)} .\n" for triple in graph[subject]]
        lines.append("\n")
    return "".join(lines).encode(errors="replace")
