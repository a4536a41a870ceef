"""Read a file or folder into a new store, which no manifest names yet."""

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, starmap
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from offprint.core import limits
from offprint.core.errors import OffprintError, explain
from offprint.core.library.folder import READER_VERSION, Folder, Job, Source
from offprint.core.library.importing.regroup import Regrouper, Strays, pack_strays
from offprint.core.rdf.graph import by_subject
from offprint.core.readers import bibtex, d2r_pages, dblp_xml, guards, ntriples, rdf_syntaxes, resources, search_results
from offprint.core.readers.batch import Batch, Problem
from offprint.core.readers.contents import Contents, opened, text_of
from offprint.core.readers.formats import Format, NotData, recognise
from offprint.core.storage.arrays import ArrayWriter
from offprint.core.storage.store import Kind, Packed, StoreWriter, pack
from offprint.core.storage.tables import distinct, firsts
from offprint.core.system.progress import Progress, Report, counted

LARGE_RECORDS = 100_000
_MOST_PROBLEMS = 200
_PARALLEL_BYTES = 32 * limits.MEGABYTE
_DATA_ENDINGS = {".nt", ".nq", ".ttl", ".rdf", ".jsonld", ".xml", ".bib"}
_PROSE_ENDINGS = {".md", ".rst", ".tex", ".py", ".sty", ".cls", ".bst"}  # These may quote an entry as an example.
# The disk that an import needs at its peak, for each unpacked byte.
_DISK_FACTORS = {Format.N_TRIPLES: 0.16, Format.RDF_XML: 0.2, Format.TURTLE: 0.4, Format.XML: 1.6}


@dataclass
class _Parcel:
    """A batch as it travels from a worker to the store."""

    packed: Packed
    problems: list[Problem]
    skipped: int
    strays: Strays
    lines: int


def _parcel(batch: Batch) -> _Parcel:
    return _Parcel(
        pack(batch.claims, batch.triples), batch.problems, batch.skipped, pack_strays(batch.strays), batch.lines
    )


def _read_rdf_chunk(file: str, chunk: bytes) -> _Parcel:
    text = text_of(chunk)
    triples, problems = ntriples.parse(text)
    batch = resources.read_part(triples, file, ntriples.has_only_short_lines(text), text.endswith("\n\n"))
    batch.problems += problems
    batch.lines = text.count("\n")
    return _parcel(batch)


def _read_xml_chunk(entities: dict[str, str], chunk: bytes) -> _Parcel:
    return _parcel(dblp_xml.read(text_of(chunk), entities))


def _read_spooled(read: Callable[[bytes], _Parcel], path: Path) -> _Parcel:
    chunk = path.read_bytes()
    path.unlink()
    return read(chunk)


def files_in(path: Path, library: Path) -> list[Path]:
    """The path itself, or the files under it that are neither hidden nor the library's."""
    if not path.is_dir():
        path.stat()
        return [path]
    found = []
    for top, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(top, name) != library]
        found += [Path(top, name) for name in names if not name.startswith(".")]
    return sorted(found)


def fingerprint(files: list[Path]) -> str:
    states = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    return xxh3_64_hexdigest(ascii(states).encode())


def read_source(folder: Folder, job: Job, name: str, path: Path, report: Report, only_whole: bool = False) -> Source:
    """Raises OffprintError if nothing at all could be read, or, if `only_whole`, if a file is cut short."""
    files = files_in(path, folder.path)
    stamp = fingerprint(files)
    store_name = job.new_file("sources", "store")
    with ArrayWriter(folder / store_name) as writer:
        reading = _Reading(StoreWriter(writer, folder / store_name), job, files, report)
        for file in files:
            reading.read(file, alone=file == path)
        if only_whole and reading.cut_short:
            raise OffprintError(f"{path.name} is cut short or damaged, so it was not added. The library is as it was.")
        hashes, kinds = reading.store.since(0)
        if not np.isin(kinds, (Kind.RECORD, Kind.SUPPLEMENT, Kind.PERSON)).any():
            causes = [str(problem) for problem in reading.problems[:5]]
            raise OffprintError(
                "\n".join(causes)
                or f"{path}: this folder holds no dblp data ({counted(len(files), 'file')} passed over)"
            )
        reading.store.finish({"files": reading.files})
    records = len(distinct(hashes[kinds == Kind.RECORD]))
    people = len(distinct(hashes[kinds == Kind.PERSON]))
    problems = sorted(reading.problems, key=lambda problem: problem.warning)
    if not records and path.is_dir():
        problems.insert(0, Problem("this folder holds no publications", file=str(path)))
    if reading.unlisted:
        problems.append(Problem(f"{reading.unlisted:,} more problems are not listed", file=str(path), warning=True))
    large = max(records, people) >= LARGE_RECORDS
    return Source(
        name,
        store_name,
        records,
        people,
        reading.skipped,
        len(reading.files),
        reading.passed_over,
        tuple(problems),
        large,
        stamp,
        READER_VERSION,
    )


class _Reading:
    """One source being read, file by file."""

    def __init__(self, store: StoreWriter, job: Job, files: list[Path], report: Report) -> None:
        self.store = store
        self.files: list[tuple[int, str, str]] = []  # Each file's first item, name and format.
        self.problems: list[Problem] = []
        self.skipped = self.passed_over = self.unlisted = 0
        self.cut_short = False
        self._scratch = job.new_scratch()
        self._workers = job.workers
        self._report = report
        self._total = max(sum(file.stat().st_size for file in files if file.is_file()), 1)
        self._done = self._records = self._lines = 0
        self._file = ""

    def read(self, path: Path, alone: bool) -> None:
        self._file, self._lines = str(path), 0
        start, errors = len(self.store), self._errors()
        if not alone and (not path.is_file() or path.suffix.lower() in _PROSE_ENDINGS):
            self.passed_over += 1
            return
        if not os.access(path, os.R_OK):
            self._note([Problem("permission to read it is denied")])
            return
        with opened(path) as contents:
            try:
                kind, offset = recognise(contents.head)
            except NotData as error:
                if alone or _DATA_ENDINGS & set(map(str.lower, path.suffixes)):
                    self._note([Problem(contents.damage or str(error))])
                else:
                    self.passed_over += 1
                return
            self._check_disk(kind, contents)
            self.files.append((start, self._file, kind.value))
            try:
                self._read(contents, kind, offset)
            except OffprintError as error:
                self._note([Problem(str(error))])
            if contents.damage:
                self._note([Problem(contents.damage)])
        self._done += path.stat().st_size
        self._sum_up(kind, start, alone, sound=errors == self._errors())

    def _errors(self) -> int:
        return sum(not problem.warning for problem in self.problems) + self.unlisted

    def _check_disk(self, kind: Format, contents: Contents) -> None:
        needed, free = contents.expected_bytes * _DISK_FACTORS.get(kind, 1), shutil.disk_usage(self._scratch).free
        if not contents.is_small and needed > free:
            raise OffprintError(
                f"{self._file}: importing it needs about {needed / 1e9:.1f} GB of disk; {free / 1e9:.1f} GB are free"
            )

    def _sum_up(self, kind: Format, start: int, alone: bool, sound: bool) -> None:
        hashes, kinds = self.store.since(start)
        keys = np.sort(hashes[kinds == Kind.RECORD])
        if repeats := int(np.count_nonzero(~firsts(keys))):
            self._note([Problem(f"{counted(repeats, 'repeated record')} merged with the first", warning=True)])
        if not len(keys) and sound and (alone or Kind.SUPPLEMENT not in kinds):
            kept = [
                counted(count, *nouns)
                for wanted, nouns in (
                    (Kind.PERSON, ("person", "people")),
                    (Kind.SUPPLEMENT, ("record with no title", "records with no title")),
                )
                if (count := int(np.count_nonzero(kinds == wanted)))
            ]
            cause = f"this is {'RDF' if kind.is_rdf else kind.value} with no publications"
            self._note([Problem(cause + (f"; kept: {' and '.join(kept)}" if kept else ""), warning=not alone)])

    def _note(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.cut_short |= "cut short" in problem.cause
            if sum(listed.warning == problem.warning for listed in self.problems) >= _MOST_PROBLEMS:
                self.unlisted += 1
            else:
                self.problems.append(
                    replace(problem, file=self._file, line=problem.line and problem.line + self._lines)
                )

    def _keep(self, parcel: _Parcel, contents: Contents | None) -> None:
        self.store.append(parcel.packed)
        self._note(parcel.problems)
        self.skipped += parcel.skipped
        self._lines += parcel.lines
        self._records += int(np.count_nonzero(parcel.packed.kinds == Kind.RECORD))
        if contents:
            self._report(Progress("Reading", min((self._done + contents.bytes_read) / self._total, 1), self._records))

    def _read(self, contents: Contents, kind: Format, offset: int) -> None:
        match kind:
            case Format.XML:
                self._read_xml(contents, offset)
                return
            case Format.BIBTEX:
                batch = bibtex.read(contents.text(), self._file)
            case Format.D2R:
                batch = d2r_pages.read(contents.text(), self._file)
            case Format.SEARCH_JSON | Format.SEARCH_XML:
                reader = search_results.read_json if kind is Format.SEARCH_JSON else search_results.read_xml
                batch = reader(_from(contents.text(), offset))
            case _:
                self._read_rdf(contents, kind, offset)
                return
        self._keep(_parcel(batch), contents)

    def _read_xml(self, contents: Contents, offset: int) -> None:
        read = partial(_read_xml_chunk, guards.declared_entities(contents.head))
        tail = b""

        def chunks() -> Iterator[bytes]:
            nonlocal tail
            for chunk in contents.chunks(dblp_xml.cut):
                tail = tail[-10_000:] + chunk[-100_000:]
                yield chunk

        for parcel in self._parcels(read, self._until_refused(chunks()), contents.expected_bytes > _PARALLEL_BYTES):
            self._keep(parcel, contents)
        problem = dblp_xml.cut_short(text_of(tail), contents.head[offset:])
        if problem and not any("cut short" in listed.cause and listed.file == self._file for listed in self.problems):
            self._note([problem])

    def _parcels(self, read: Callable[[bytes], _Parcel], chunks: Iterator[bytes], parallel: bool) -> Iterator[_Parcel]:
        """A chunk reaches its worker through a short-lived file, which costs far less than a pipe."""

        def spool(number: int, chunk: bytes) -> Path:
            (path := self._scratch / str(number)).write_bytes(chunk)
            return path

        if not parallel:
            return map(read, chunks)
        return self._workers.in_order(partial(_read_spooled, read), starmap(spool, enumerate(chunks)), parallel)

    def _until_refused(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """A limit ends the reading, and what came before it is kept."""
        try:
            yield from chunks
        except OffprintError as error:
            self._note([Problem(str(error))])

    def _read_rdf(self, contents: Contents, kind: Format, offset: int) -> None:
        syntax_errors: list[Problem] = []
        if kind is not Format.N_TRIPLES:
            chunks = rdf_syntaxes.as_ntriples(contents, kind, offset, syntax_errors)
        elif contents.is_small:
            chunks = iter([_from(contents.text(), offset).encode()])
        else:
            chunks = contents.chunks(ntriples.cut)
        chunks = self._until_refused(chunks)
        first, size = [], 0
        while size <= _PARALLEL_BYTES and (chunk := next(chunks, None)):
            first.append(chunk)
            size += len(chunk)
        if size <= _PARALLEL_BYTES and contents.is_small:
            triples, problems = ntriples.parse(b"".join(first).decode())
            self._note(problems)
            self._keep(_parcel(resources.read_whole(by_subject(triples), self._file)), contents)
        else:
            self._read_in_parts(chain(first, chunks), contents, parallel=size > _PARALLEL_BYTES)
        self._lines = 0
        self._note(syntax_errors)

    def _read_in_parts(self, chunks: Iterator[bytes], contents: Contents, parallel: bool) -> None:
        try:
            with closing(Regrouper(self._scratch, self.store, len(self.store))) as regrouper:
                for parcel in self._parcels(partial(_read_rdf_chunk, self._file), chunks, parallel):
                    self._keep(parcel, contents)
                    regrouper.add(parcel.strays)
                self._report(Progress("Gathering scattered triples"))
                for batch, fraction in regrouper.batches(self._file):
                    self._keep(_parcel(batch), None)
                    self._report(Progress("Gathering scattered triples", fraction))
        except sqlite3.OperationalError as error:
            raise OSError(errno.ENOSPC, explain(error)) from error


def _from(text: str, offset: int) -> str:
    """The text without what stands above the data, such as a title or HTTP headers, but with its line numbers."""
    return "\n" * text.count("\n", 0, offset) + text[offset:]
