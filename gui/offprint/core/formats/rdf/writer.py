"""Hand triples to rdflib exactly as they were read, and write them in any RDF syntax."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.terms import PREFIXES, Triple, annotation, as_text, is_blank, is_literal, value

if TYPE_CHECKING:
    from rdflib import Graph
    from rdflib.term import Identifier

# The label and file ending of each syntax.
SYNTAXES = {
    "turtle": ("Turtle", "ttl"),
    "nt": ("N-Triples", "nt"),
    "xml": ("RDF/XML", "rdf"),
    "json-ld": ("JSON-LD", "jsonld"),
}

logging.getLogger("rdflib").setLevel(logging.CRITICAL)  # It logs a traceback for each ill-typed literal.


def as_graph(triples: Iterable[Triple]) -> "Graph":
    from rdflib import BNode, Graph, Literal, URIRef

    @lru_cache(maxsize=1 << 16)
    def node(term: str) -> "Identifier":
        if not is_literal(term):
            return BNode(term[2:]) if is_blank(term) else URIRef(value(term))
        note = annotation(term)
        if note.startswith("@"):
            return Literal(value(term), lang=note[1:])
        return Literal(value(term), datatype=value(note) if note else None, normalize=False)

    graph = Graph(bind_namespaces="none")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for subject, predicate, term in triples:
        graph.add((node(subject), node(predicate), node(term)))
    return graph


def serialise(triples: Iterable[Triple], syntax: str) -> str:
    """The triples as a document in one of `SYNTAXES`."""
    if syntax == "nt":
        return as_text(triples)
    try:
        return as_graph(triples).serialize(format=syntax).rstrip() + "\n"
    except ValueError as error:
        raise OffprintError(f"{SYNTAXES[syntax][0]} cannot express these triples ({error}); choose Turtle.") from error
