"""Queries that pyoxigraph is not given. rdflib's parser says what is wrong with one, or rdflib runs it.

rdflib is far slower, but lets pass what the standard forbids: an invalid or relative IRI, or a selected variable
that is neither grouped nor aggregated.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from offprint.core.errors import OffprintError, QuerySyntaxError
from offprint.core.formats.rdf import answers
from offprint.core.formats.rdf.answers import Answer
from offprint.core.formats.rdf.terms import PREFIXES, Triple, expand, iri
from offprint.core.formats.rdf.writer import as_graph

# To SPARQL 1.1, "a" and "a"^^xsd:string are one term, but not to rdflib. So data and query both lose the datatype.
_STRING = f"^^{expand('xsd:string')}"
_AS_STRING = re.compile(rf"""(?<=[^\\]["'])(?:\^\^xsd:string\b|{re.escape(_STRING)})""")
_REFUSED_KEYWORDS = {"ServiceGraphPattern": "SERVICE", "DatasetClause": "FROM"}  # By their names in the grammar.


@contextmanager
def _failures_explained() -> Iterator[None]:
    try:
        yield
    except (OffprintError, OSError):
        raise
    except Exception as error:  # rdflib raises a bare Exception for an unknown prefix, among others.
        raise OffprintError(f"The query cannot be run: {error}") from error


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


@_failures_explained()
def parse(text: str) -> Any:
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
        raise QuerySyntaxError(error.lineno, error.col, near) from None
    for name in _names_in(tree):
        if word := _REFUSED_KEYWORDS.get(name):
            raise OffprintError(f"{word} is refused: a local query reads only the library. Use an endpoint for it.")
    return algebra.translateQuery(tree, initNs=PREFIXES)


def _term(node: Any) -> str:
    from rdflib import BNode, Literal

    if isinstance(node, Literal):
        return answers.tagged_literal(str(node), node.language, node.datatype and str(node.datatype))
    if isinstance(node, BNode):
        return f"_:{node}"
    return "" if node is None else iri(str(node))


@_failures_explained()
def answer(query: Any, batches: Iterable[list[Triple]], most_rows: int) -> Answer:
    """The first `most_rows` of the answer to a query from `parse`."""
    triples = chain.from_iterable(batches)
    graph = as_graph((subject, predicate, term.removesuffix(_STRING)) for subject, predicate, term in triples)
    result: Any = graph.query(query)
    if result.type == "ASK":
        return Answer.of_ask(bool(result.askAnswer))
    rows = [tuple(map(_term, row)) for row in islice(result, most_rows)]
    return Answer(list(map(str, result.vars)) if result.type == "SELECT" else answers.TRIPLE_COLUMNS, rows)
