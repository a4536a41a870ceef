"""Read a file or folder into a new store, which no manifest names yet."""

import os
import shutil
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from offprint.core.catalog.folder import Folder, Job
from offprint.core.catalog.importing.file_reading import Destination, FileReading
from offprint.core.catalog.importing.problems import ProblemLog
from offprint.core.catalog.indexing.collector import Collector
from offprint.core.catalog.indexing.counts import write_count_tables
from offprint.core.catalog.manifest import READER_VERSION, Source
from offprint.core.catalog.storage.arrays import ArrayWriter
from offprint.core.catalog.storage.store import Kind, StoreWriter
from offprint.core.catalog.storage.tables import distinct, firsts
from offprint.core.errors import OffprintError
from offprint.core.formats.batch import Problem
from offprint.core.formats.bibtex.entries import Definitions, definitions
from offprint.core.formats.recognising import COUNTS, Document, Format, NotData, recognise
from offprint.core.formats.text.contents import Contents, opened
from offprint.core.progress import Report, counted

LARGE_RECORDS = 100_000
_XML_BYTES_A_RECORD = 400  # About.
_DATA_ENDINGS = {".nt", ".nq", ".ttl", ".rdf", ".jsonld", ".xml", ".bib", ".ris"}
_PROSE_ENDINGS = {".md", ".rst", ".tex", ".py", ".sty", ".cls", ".bst"}  # These may quote an entry as an example.


def files_in(path: Path, library: Path) -> list[Path]:
    """The path itself, or the files under it that are neither hidden nor the library's."""
    if not path.is_dir():
        path.stat()  # Raises if there is no such file.
        return [path]
    found = []
    for top, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(top, name) != library]
        found += [Path(top, name) for name in names if not name.startswith(".")]
    return sorted(found)


def _small_bib_texts(files: list[Path]) -> Iterator[str]:
    """The text of each .bib file that may be there to define strings for the others."""
    for file in files:
        if ".bib" in map(str.lower, file.suffixes) and file.is_file() and os.access(file, os.R_OK):
            with opened(file) as contents:
                if contents.is_small:
                    yield contents.text()


def fingerprint(files: list[Path]) -> str:
    """A text that changes whenever one of the files does. A pipe never has the same one twice."""
    states = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    return xxh3_64_hexdigest(ascii(states).encode()) if states else uuid.uuid4().hex


def _collector_for(job: Job, xml_bytes: int) -> Collector | None:
    """The job's collector, if so much XML will be part of the base. Its records then need not be read back."""
    if xml_bytes < LARGE_RECORDS * _XML_BYTES_A_RECORD:
        return None
    job.collector = job.collector or Collector(job.new_scratch())
    return job.collector


def read_source(
    folder: Folder, job: Job, name: str, path: Path, report: Report, arriving: Contents | None = None
) -> Source:
    """Store a file or folder, or what is `arriving` and will be that file. Raises OffprintError if nothing was read."""
    files = [] if arriving else files_in(path, folder.path)
    stamp = fingerprint(files)
    total_bytes = arriving.size if arriving else sum(file.stat().st_size for file in files if file.is_file())
    store_name = job.new_file("sources", "store")
    log = ProblemLog()
    with ArrayWriter(folder / store_name) as writer:
        store = StoreWriter(writer, folder / store_name)
        destination = Destination(
            store, log, job.workers, job.new_scratch(), report, total_bytes, partial(_collector_for, job)
        )
        reading = _SourceReading(destination, definitions(_small_bib_texts(files) if path.is_dir() else ()))
        if arriving:
            reading.read_contents(path, arriving, alone=True)
        for file in files:
            reading.read(file, alone=file == path)
        hashes, kinds = store.since(0)
        if not np.isin(kinds, (Kind.RECORD, Kind.SUPPLEMENT, Kind.PERSON)).any() and not destination.counts:
            causes = "\n".join(str(problem) for problem in log.listed[:5])
            raise OffprintError(
                causes or f"{path}: this folder holds no dblp data ({counted(len(files), 'file')} passed over)"
            )
        counts = write_count_tables(writer, destination.counts)
        store.finish({"files": reading.files})
    records = len(distinct(hashes[kinds == Kind.RECORD]))
    people = len(distinct(hashes[kinds == Kind.PERSON]))
    problems = sorted(log.listed, key=lambda problem: problem.warning)
    if not records and not counts and path.is_dir():
        problems.insert(0, Problem("this folder holds no publications", file=str(path)))
    if log.unlisted:
        problems.append(Problem(f"{log.unlisted:,} more problems are not listed", file=str(path), warning=True))
    return Source(
        name=name,
        store=store_name,
        records=records,
        people=people,
        skipped=destination.skipped,
        files=len(reading.files),
        passed_over=reading.passed_over,
        problems=tuple(problems),
        large=max(records, people) >= LARGE_RECORDS,
        fingerprint=stamp,
        reader_version=READER_VERSION,
        counts=counts,
    )


class _SourceReading:
    """One source being read: tells which of its files hold data, and what each of those gave."""

    def __init__(self, destination: Destination, bibtex_definitions: Definitions) -> None:
        self.files: list[tuple[int, str, str]] = []  # Each file's first item, name and format.
        self.passed_over = 0
        self._destination = destination
        self._bibtex_definitions = bibtex_definitions
        self._store = destination.store
        self._problems = destination.problems

    def read(self, path: Path, alone: bool) -> None:
        """`alone` says that the user named this very file, and not a folder around it."""
        self._problems.file = str(path)
        if not alone and (not path.is_file() or path.suffix.lower() in _PROSE_ENDINGS):
            self.passed_over += 1
            return
        if not os.access(path, os.R_OK):
            self._problems.error("permission to read it is denied")
            return
        with opened(path) as contents:
            self.read_contents(path, contents, alone)

    def read_contents(self, path: Path, contents: Contents, alone: bool) -> None:
        self._problems.file = str(path)
        first_item, earlier_errors = len(self._store), self._problems.errors
        try:
            kind, start = recognise(contents.head)
        except NotData as error:
            if alone or any(suffix.lower() in _DATA_ENDINGS for suffix in path.suffixes):
                self._problems.error(contents.damage or str(error), cut_short=bool(contents.damage))
            else:
                self.passed_over += 1
            return
        self._check_disk(path, kind, contents)
        self.files.append((first_item, str(path), kind.label))
        FileReading(Document(str(path), contents, start, self._bibtex_definitions), self._destination).read(kind)
        self._destination.done_bytes += contents.size
        self._note_repeats(first_item)
        if self._problems.errors == earlier_errors and kind is not COUNTS:
            self._note_if_empty(kind, first_item, alone)

    def _check_disk(self, path: Path, kind: Format, contents: Contents) -> None:
        needed = contents.expected_bytes * kind.disk_factor
        free = shutil.disk_usage(self._destination.scratch).free
        if not contents.is_small and needed > free:
            raise OffprintError(
                f"{path}: importing it needs about {needed / 1e9:.1f} GB of disk; {free / 1e9:.1f} GB are free"
            )

    def _note_repeats(self, first_item: int) -> None:
        hashes, kinds = self._store.since(first_item)
        keys = np.sort(hashes[kinds == Kind.RECORD])
        if repeats := int(np.count_nonzero(~firsts(keys))):
            self._problems.warn(f"{counted(repeats, 'repeated record')} merged with the first")

    def _note_if_empty(self, kind: Format, first_item: int, alone: bool) -> None:
        """Say so if a sound file gave no publication. In a folder, one that only adds to other files' is expected."""
        _, kinds = self._store.since(first_item)
        people = int(np.count_nonzero(kinds == Kind.PERSON))
        untitled = int(np.count_nonzero(kinds == Kind.SUPPLEMENT))
        if Kind.RECORD in kinds or (untitled and not alone):
            return
        kept = []
        if people:
            kept.append(counted(people, "person", "people"))
        if untitled:
            kept.append(counted(untitled, "record with no title", "records with no title"))
        cause = f"this is {'RDF' if kind.is_rdf else kind.label} with no publications"
        if kept:
            cause += f"; kept: {' and '.join(kept)}"
        self._problems.extend([Problem(cause, warning=not alone)])
