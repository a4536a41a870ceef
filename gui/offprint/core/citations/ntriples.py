"""The triples of records as one N-Triples document, each term as it was read."""

from collections.abc import Iterable, Iterator

from offprint.core.citations.citation import Citation
from offprint.core.citations.privacy import without_private_text
from offprint.core.library.library import Library
from offprint.core.rdf.converted import convert
from offprint.core.rdf.terms import Triple
from offprint.core.records.model import Origin, Publication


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


def triples_of(library: Library, key: str, blank_prefix: str, private: bool = True) -> list[Triple]:
    """What all sources say of a record. Give each record of a document its own `blank_prefix`.

    Without `private`, the user's own entries say only what a citation needs.
    """
    triples = []
    for number, statement in enumerate(library.statements(key)):
        said, claim = statement.triples, statement.claim
        if not private and isinstance(claim, Publication) and claim.origin == Origin.BIBTEX:
            said = convert(without_private_text(claim))
        triples += with_blank_prefix(said, f"{blank_prefix}s{number}x")
    return triples


def as_text(triples: Iterable[Triple]) -> str:
    """One line for each distinct triple."""
    return "".join([f"{subject} {predicate} {term} .\n" for subject, predicate, term in dict.fromkeys(triples)])


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """The lines of each record's triples."""
    for citation in citations:
        yield as_text(citation.triples)
