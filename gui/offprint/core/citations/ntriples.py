"""The triples of records as one N-Triples document, each term as it was read."""

from collections.abc import Iterable, Iterator

from offprint.core.citations.citation import Citation
from offprint.core.library.library import Library
from offprint.core.rdf.terms import Triple


def with_blank_prefix(triples: Iterable[Triple], prefix: str) -> list[Triple]:
    """The triples with `prefix` before the label of each blank node, which keeps them apart from others' nodes."""
    start = f"_:{prefix}"
    renamed = []
    for subject, predicate, term in triples:
        if subject[0] == "_":
            subject = start + subject[2:]
        if term[0] == "_":
            term = start + term[2:]
        renamed.append((subject, predicate, term))
    return renamed


def triples_of(library: Library, key: str, blank_prefix: str) -> list[Triple]:
    """What all sources say of a record. Give each record of a document its own `blank_prefix`."""
    triples = []
    for number, statement in enumerate(library.statements(key)):
        triples += with_blank_prefix(statement.triples, f"{blank_prefix}s{number}x")
    return triples


def as_text(triples: Iterable[Triple]) -> str:
    """One line for each distinct triple."""
    return "".join([f"{subject} {predicate} {term} .\n" for subject, predicate, term in dict.fromkeys(triples)])


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """The lines of each record's triples."""
    for citation in citations:
        yield as_text(citation.triples)
