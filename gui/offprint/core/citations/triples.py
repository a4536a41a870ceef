"""The triples of records as one N-Triples document, each term as it was read."""

from collections.abc import Iterable, Iterator

from offprint.core.citations.privacy import without_private_text
from offprint.core.formats.citation import Citation
from offprint.core.formats.rdf.converted import convert
from offprint.core.formats.rdf.terms import Triple, as_text, with_blank_prefix
from offprint.core.library.library import Library
from offprint.core.records.model import Origin, Publication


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


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """The lines of each record's triples."""
    for citation in citations:
        yield as_text(citation.triples)
