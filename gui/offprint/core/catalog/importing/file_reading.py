"""Read one file of a known format into a store: whole, or streamed in chunks."""

import errno
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from pyoxigraph import RdfFormat

from offprint.core import limits
from offprint.core.catalog.importing import chunks as parcels
from offprint.core.catalog.importing.bibtex_pieces import PIECE_ENTRIES, PiecewiseReading
from offprint.core.catalog.importing.chunks import ChunkReader, Parcel
from offprint.core.catalog.importing.problems import ProblemLog
from offprint.core.catalog.importing.regroup import Regrouper
from offprint.core.catalog.indexing.collector import Collector
from offprint.core.catalog.storage.store import Kind, Packed, StoreWriter
from offprint.core.errors import OffprintError, explain
from offprint.core.formats import citation_counts
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.citation_counts import CountTable
from offprint.core.formats.dblp_xml import reader as dblp_xml_reader
from offprint.core.formats.dblp_xml import xml_elements
from offprint.core.formats.rdf import ntriples, rdf_syntaxes
from offprint.core.formats.rdf import reader as rdf_reader
from offprint.core.formats.rdf.graph import by_subject
from offprint.core.formats.recognising import BIBTEX, COUNTS, Document, Format
from offprint.core.formats.text import guards
from offprint.core.formats.venue_spellings import with_shared_spellings
from offprint.core.progress import Progress, Report
from offprint.core.system.workers import Workers

_PARALLEL_BYTES = 32 * limits.MEGABYTE
_PARALLEL_ENTRIES = 5_000  # Of BibTeX, in one source. Fewer are read before the workers have started.
_NTRIPLES_SCALE = 4  # A record is so long in N-Triples that a chunk of the usual size is hardly worth handing on.
_GATHERING = "Gathering scattered triples"


@dataclass
class Destination:
    """Where the files of one source go, and how far they have come."""

    store: StoreWriter
    problems: ProblemLog
    workers: Workers
    scratch: Path
    report: Report
    total_bytes: int
    collector_for: Callable[[int], Collector | None]  # Given a dump's size: what gathers its columns as it is read.
    done_bytes: int = 0  # Of the files that are finished.
    records: int = 0
    skipped: int = 0
    counts: list[CountTable] = field(default_factory=list)


class FileReading:
    """The reading of one document into a destination."""

    def __init__(self, document: Document, destination: Destination) -> None:
        self._document = document
        self._contents = document.contents
        self._destination = destination
        self._problems = destination.problems
        self._lines_read = 0

    def read(self, kind: Format) -> None:
        try:
            if kind is BIBTEX:
                self._read_bibtex(self._document.text())
            elif kind is COUNTS:
                self._read_counts()
            elif kind.read:
                self._keep_whole(kind.read(self._document))
            elif kind.rdf_syntax:
                self._read_rdf(kind.rdf_syntax)
            else:
                self._read_xml()
        except OffprintError as error:
            self._problems.error(str(error))
        if self._contents.damage:
            self._problems.error(self._contents.damage, cut_short=True)
        if self._contents.encoding_remark:
            self._problems.warn(self._contents.encoding_remark)

    def _store(self, packed: Packed) -> None:
        self._destination.store.append(packed)
        self._destination.records += int(np.count_nonzero(packed.kinds == Kind.RECORD))

    def _keep(self, parcel: Parcel) -> None:
        self._store(parcel.packed)
        self._destination.skipped += parcel.skipped
        self._problems.extend(parcel.problems, self._lines_read)
        self._lines_read += parcel.lines
        if parcel.encoding_remark:
            self._problems.warn(parcel.encoding_remark)

    def _report_progress(self) -> None:
        destination = self._destination
        fraction = (destination.done_bytes + self._contents.bytes_read) / max(destination.total_bytes, 1)
        destination.report(Progress("Reading", min(fraction, 1), destination.records))

    def _parcels(self, read: ChunkReader, chunks: Iterator[bytes], parallel: bool) -> Iterator[Parcel]:
        if parallel:
            return parcels.read_in_workers(read, chunks, self._destination.workers, self._destination.scratch)
        return map(read, chunks)

    def _until_refused(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """The chunks before the one that breaks a limit. That ends the reading, and what came before it is kept."""
        try:
            yield from chunks
        except OffprintError as error:
            self._problems.error(str(error))

    def _keep_whole(self, batch: Batch) -> None:
        batch.claims = with_shared_spellings(batch.claims)
        self._keep(Parcel.of(batch))
        self._report_progress()

    def _read_bibtex(self, text: str) -> None:
        document, destination = self._document, self._destination
        most_entries = text.count("@")
        if most_entries <= PIECE_ENTRIES or destination.records + most_entries <= _PARALLEL_ENTRIES:
            self._keep_whole(bibtex_reader.read(text, document.file, document.bibtex_definitions))
            return

        def report(entries: int, characters: int) -> None:
            done = destination.done_bytes + self._contents.size * characters / len(text)
            fraction = min(done / max(destination.total_bytes, 1), 1)
            destination.report(Progress("Reading", fraction, destination.records + entries))

        batch = Batch()
        reading = PiecewiseReading(document.file, destination.workers, report)
        for packed in reading.read(text, document.bibtex_definitions, batch):
            self._store(packed)
        destination.skipped += batch.skipped
        self._problems.extend(batch.problems)

    def _read_counts(self) -> None:
        """A file that is damaged gives none."""
        text, path = self._document.text(), Path(self._document.file)
        if not self._contents.damage:
            table = citation_counts.read(text, self._document.start)
            saved = date.fromtimestamp(path.stat().st_mtime)
            self._destination.counts.append(CountTable(table.counts, table.provider or path.name, table.day or saved))

    def _read_xml(self) -> None:
        contents = self._contents
        collector, store = self._destination.collector_for(contents.expected_bytes), self._destination.store
        entities = guards.declared_entities(contents.head)
        read = partial(parcels.read_xml, entities, contents.xml_encoding, collector is not None)
        tail = b""

        def chunks() -> Iterator[bytes]:
            nonlocal tail
            for chunk in contents.chunks(dblp_xml_reader.cut):
                tail = tail[-10_000:] + chunk[-100_000:]
                yield chunk

        for parcel in self._parcels(read, self._until_refused(chunks()), contents.expected_bytes > _PARALLEL_BYTES):
            if collector and parcel.columns:
                kinds, (records, people) = parcel.packed.kinds, parcel.columns
                items = np.arange(len(store), len(store) + len(kinds), dtype=np.uint32)
                collector.add_records((store.path, items[kinds == Kind.RECORD]), records)
                collector.add_people((store.path, items[kinds == Kind.PERSON]), people)
            self._keep(parcel)
            self._report_progress()
        problem = xml_elements.cut_short(tail, contents.head[self._document.start :])
        if problem and not self._problems.file_is_cut_short:
            self._problems.extend([problem])

    def _read_rdf(self, syntax: RdfFormat) -> None:
        contents = self._contents
        syntax_errors: list[Problem] = []
        if syntax != RdfFormat.N_QUADS:
            chunks = rdf_syntaxes.as_ntriples(contents, syntax, self._document.start, syntax_errors)
        elif contents.is_small:
            chunks = iter([self._document.data().encode()])
        else:
            chunks = contents.chunks(ntriples.cut, _NTRIPLES_SCALE)
        chunks = self._until_refused(chunks)
        first_chunks, size = [], 0
        while size <= _PARALLEL_BYTES and (chunk := next(chunks, None)):
            first_chunks.append(chunk)
            size += len(chunk)
        if size <= _PARALLEL_BYTES and contents.is_small:
            self._read_graph(b"".join(first_chunks).decode())
        else:
            self._read_graph_in_parts(chain(first_chunks, chunks), parallel=size > _PARALLEL_BYTES)
        self._problems.extend(syntax_errors)

    def _read_graph(self, text: str) -> None:
        triples, problems = ntriples.parse(text)
        self._problems.extend(problems)
        self._keep(Parcel.of(rdf_reader.read_whole(by_subject(triples), self._document.file)))
        self._report_progress()

    def _read_graph_in_parts(self, chunks: Iterator[bytes], parallel: bool) -> None:
        file, store, report = self._document.file, self._destination.store, self._destination.report
        try:
            with closing(Regrouper(self._destination.scratch, store, len(store))) as regrouper:
                for parcel in self._parcels(partial(parcels.read_ntriples, file), chunks, parallel):
                    self._keep(parcel)
                    self._report_progress()
                    regrouper.add(parcel.strays)
                report(Progress(_GATHERING))
                for batch, fraction in regrouper.batches(file):
                    self._keep(Parcel.of(batch))
                    report(Progress(_GATHERING, fraction))
        except sqlite3.OperationalError as error:
            raise OSError(errno.ENOSPC, explain(error)) from error
