"""Run SPARQL in rdflib over the triples of a search's records."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from offprint.core import limits
from offprint.core.citations.tabular import csv_line
from offprint.core.errors import OffprintError
from offprint.core.inspection.resources import facts_of
from offprint.core.inspection.serialise import as_graph
from offprint.core.library.folder import Folder
from offprint.core.library.library import Library
from offprint.core.rdf import answers
from offprint.core.rdf.answers import Answer
from offprint.core.rdf.terms import PREFIXES, Triple, expand, iri, value
from offprint.core.search.engine import Request
from offprint.core.search.rows import Rows
from offprint.core.system.progress import Progress, Report, ignore

# To SPARQL 1.1, "a" and "a"^^xsd:string are one term, but not to rdflib. So data and query both lose the datatype.
_STRING = f"^^{expand('xsd:string')}"
_AS_STRING = re.compile(rf"""(?<=[^\\]["'])(?:\^\^xsd:string\b|{re.escape(_STRING)})""")
_REFUSED_KEYWORDS = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}  # By their names in the grammar.


class TooManyRecords(OffprintError):
    """The search has more records than a local query covers. An endpoint could answer instead."""


def _names_in(tree: Any) -> Iterator[str]:
    """The grammar's name for each node of a parsed query."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, dict):
            yield getattr(node, "name", "")
            waiting += node.values()
        elif not isinstance(node, str) and hasattr(node, "__iter__"):
            waiting.extend(node)


def _compile(text: str) -> Any:
    """The query in rdflib's algebra. Refuses one that would write, or read anything but the library."""
    import rdflib
    from pyparsing import ParseBaseException
    from rdflib.plugins.sparql import algebra, parser

    rdflib.NORMALIZE_LITERALS = False  # Else "2021"^^xsd:gYear in a query is not the one in the data.
    try:
        tree = parser.parseQuery(_AS_STRING.sub(lambda found: " " * len(found[0]), text))
    except ParseBaseException as error:
        try:
            is_update = bool(parser.parseUpdate(text).request)
        except ParseBaseException:
            is_update = False
        if is_update:
            raise OffprintError("Updates are refused: SPARQL only reads the library.") from None
        near = text[error.loc : error.loc + 30].partition("\n")[0] or "the end"
        raise OffprintError(f"Syntax error at line {error.lineno}, column {error.col}, near {near}") from None
    for name in _names_in(tree):
        if word := _REFUSED_KEYWORDS.get(name):
            raise OffprintError(f"{word} is refused: a local query reads only the library. Use an endpoint for it.")
    return algebra.translateQuery(tree, initNs=PREFIXES)


def _triples(library: Library, rows: Rows, report: Report) -> Iterator[Triple]:
    for number, record in enumerate(rows):
        if number % 100 == 0:
            report(Progress("Loading triples", number / len(rows), number))
        for fact in facts_of(library.statements(record.key), scope=f"r{number}"):
            subject, predicate, term = fact.triple
            yield subject, predicate, term.removesuffix(_STRING)
    report(Progress("Running the query"))


def _term(node: Any) -> str:
    from rdflib import BNode, Literal

    if isinstance(node, Literal):
        return answers.tagged_literal(str(node), node.language, node.datatype and str(node.datatype))
    if isinstance(node, BNode):
        return f"_:{node}"
    return "" if node is None else iri(str(node))


def run(library: Library, text: str, within: Request, report: Report = ignore) -> Answer:
    """Answer a query over the records that `within` finds. May take any time, so run it in a process of its own."""
    try:
        query = _compile(text)
        rows = library.search(within).rows
        if len(rows) > limits.SPARQL_RECORDS:
            raise TooManyRecords(
                f"A local query covers at most {limits.SPARQL_RECORDS:,} records, and the search has {len(rows):,}. "
                "Narrow the search, or query an endpoint such as https://sparql.dblp.org/sparql."
            )
        result: Any = as_graph(_triples(library, rows, report)).query(query)
        if result.type == "ASK":
            return Answer.of_ask(bool(result.askAnswer))
        found = [tuple(map(_term, row)) for row in islice(result, limits.SPARQL_ROWS + 1)]
    except (OffprintError, OSError):
        raise
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix, among others.
        raise OffprintError(f"The query cannot be run: {error}") from error
    if len(found) > limits.SPARQL_ROWS:
        raise OffprintError(f"The answer has more than {limits.SPARQL_ROWS:,} rows; add a LIMIT.")
    return Answer(list(map(str, result.vars)) if result.type == "SELECT" else answers.TRIPLE_COLUMNS, found)


def run_in(folder: Folder, text: str, within: Request, report: Report) -> Answer:
    """`run`, for a process that has not opened the library."""
    return run(Library(folder), text, within, report)


def export(answer: Answer, form: str) -> str:
    """The answer as text. `form` is `csv` or `json`, both as SPARQL 1.1 defines them."""
    if form == "json":
        return json.dumps(answers.to_json(answer), ensure_ascii=False, indent=1) + "\n"
    lines = [csv_line(answer.columns)]
    for row in answer.rows:
        lines.append(csv_line([value(term) if term else "" for term in row]))
    return "".join(lines)
