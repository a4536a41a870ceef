"""The triples behind the records, and SPARQL over them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from offprint.core.formats.rdf.answers import Answer, TooManyRecords, answer_as_text
from offprint.core.formats.rdf.converted import person_iri, record_iri
from offprint.core.formats.rdf.terms import PREFIXES, Triple, annotation, expand, is_blank, is_literal, prefixed, value
from offprint.core.formats.rdf.writer import SYNTAXES, serialise
from offprint.core.inspection.provenance import Trace, trace
from offprint.core.inspection.resources import Description, Fact, Place, facts_of, look_up, names_of
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication
from offprint.core.search.requests import Request
from offprint.session.part import Key, SessionPart

if TYPE_CHECKING:
    from offprint.core.inspection.sparql import LocalEndpoint

__all__ = [
    "PREFIXES", "SYNTAXES", "Answer", "Description", "Fact", "Place", "TooManyRecords", "Trace", "Triple", "Triples",
    "annotation", "answer_as_text", "expand", "is_blank", "is_literal", "person_iri", "prefixed", "record_iri",
    "serialise", "value",
]  # fmt: skip


class Triples(SessionPart):
    """`session.triples`"""

    _endpoint: "LocalEndpoint | None" = None

    def of(self, key: Key) -> list[Triple]:
        """What the sources say under a key, as terms in N-Triples."""
        library, key = self._library, key if isinstance(key, str) else key.key
        statements = library.statements(key) or library.statements(self._named(key).key)
        return [fact.triple for fact in facts_of(statements)]

    def look_up(self, place: Place, page: int | None = None) -> Description:
        """Describe a resource. What links to it is listed only if a page of that is asked for."""
        return look_up(self._library, place, page)

    def names_of(self, terms: Iterable[str]) -> dict[str, str]:
        """The title or name of each term that is a record or a person of the library."""
        return names_of(self._library, terms)

    def trace(self, record: Publication, field: str) -> Trace:
        """The triples and files that a field of a record came from."""
        return trace(self._library, record, field)

    def query(self, sparql: str, within: Request, progress: Report = ignore) -> Answer:
        """The answer to a query over what a search finds. Once it runs, only ending its process stops it."""
        from offprint.core.inspection.sparql import LocalEndpoint

        library = self._library
        if not self._endpoint or self._endpoint.library is not library:
            self._endpoint = LocalEndpoint(library)
        return self._endpoint.answer(sparql, within, progress)
