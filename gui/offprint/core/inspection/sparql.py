"""Answer SPARQL queries over the triples of a search's records, which stay loaded from one query to the next."""

from collections.abc import Iterator

import numpy as np

from offprint.core import limits
from offprint.core.citations.triples import triples_of
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.answers import Answer, TooManyRecords
from offprint.core.formats.rdf.terms import Triple
from offprint.core.formats.text.guards import check_sparql_nesting
from offprint.core.inspection import loose_queries
from offprint.core.inspection.triple_store import TripleStore, is_standard_and_local
from offprint.core.library.library import Library
from offprint.core.progress import Progress, Report, ignore
from offprint.core.search.requests import Request
from offprint.core.search.rows import Rows

_RECORDS_A_BATCH = 250
_RUNNING = Progress("Running the query")


class LocalEndpoint:
    """Answers queries from one state of a library.

    A query may take any time and cannot be interrupted, so `answer` is meant to be the work of a `Child`.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        self._loaded: tuple[Rows, TripleStore] | None = None

    def answer(self, text: str, within: Request, report: Report = ignore) -> Answer:
        """The whole answer to a query over the records that `within` finds."""
        if len(text) > limits.SPARQL_CHARACTERS:
            raise OffprintError(f"A local query may have at most {limits.SPARQL_CHARACTERS:,} characters.")
        check_sparql_nesting(text)
        library = self.library
        rows = library.search(within).rows
        if is_standard_and_local(text):
            _refuse_past(limits.SPARQL_RECORDS, rows, "A local query")
            store = self._store_of(library, rows, report)
            report(_RUNNING)
            answer = store.answer(text, limits.SPARQL_ROWS + 1)
        else:
            query = loose_queries.parse(text)
            _refuse_past(limits.LOOSE_SPARQL_RECORDS, rows, "This query is not standard SPARQL 1.1, so it")
            answer = loose_queries.answer(query, _batches(library, rows, report), limits.SPARQL_ROWS + 1)
        if len(answer.rows) > limits.SPARQL_ROWS:
            raise OffprintError(f"The answer has more than {limits.SPARQL_ROWS:,} rows; add a LIMIT.")
        return answer

    def _store_of(self, library: Library, rows: Rows, report: Report) -> TripleStore:
        if not self._loaded or not all(map(np.array_equal, self._loaded[0].bits, rows.bits)):
            self._loaded = None  # Frees its memory before the next is filled.
            self._loaded = rows, TripleStore(_batches(library, rows, report))
        return self._loaded[1]


def _refuse_past(most: int, rows: Rows, query_name: str) -> None:
    if len(rows) > most:
        raise TooManyRecords(
            f"{query_name} covers at most {most:,} records, and the search has {len(rows):,}. "
            "Narrow the search, query dblp's endpoint, or export the search as N-Triples for an endpoint of your own."
        )


def _batches(library: Library, rows: Rows, report: Report) -> Iterator[list[Triple]]:
    for start in range(0, len(rows), _RECORDS_A_BATCH):
        report(Progress("Loading triples", start / len(rows), start))
        triples = []
        for number, record in enumerate(rows.page(start, start + _RECORDS_A_BATCH), start):
            triples += triples_of(library, record.key, blank_prefix=f"r{number}")
        yield triples
    report(_RUNNING)
