"""Read one chunk of a file into a parcel. This is the work that other processes share."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from offprint.core.catalog.importing.regroup import Strays, pack_strays
from offprint.core.catalog.indexing.extract import PersonColumns, RecordColumns, person_columns, record_columns
from offprint.core.catalog.storage.store import Packed, pack
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.dblp_xml import xml_dump
from offprint.core.formats.rdf import ntriples_dump
from offprint.core.formats.text.decoding import decode, plain_lines, read_as
from offprint.core.records.model import Person, Publication
from offprint.core.system.workers import Workers


@dataclass
class Parcel:
    """A batch as it travels from a worker to the store."""

    packed: Packed
    problems: list[Problem]
    skipped: int
    strays: Strays
    lines: int
    encoding_remark: str
    columns: tuple[RecordColumns, PersonColumns] | None  # What the index needs of its records and people.

    @classmethod
    def of(cls, batch: Batch, encoding_remark: str = "", with_columns: bool = False) -> "Parcel":
        packed, strays, columns = pack(batch.claims, batch.triples), pack_strays(batch.strays), None
        if with_columns:
            records = [claim for claim in batch.claims if isinstance(claim, Publication) and claim.title]
            people = [claim for claim in batch.claims if isinstance(claim, Person)]
            columns = record_columns(records), person_columns(people)
        return cls(packed, batch.problems, batch.skipped, strays, batch.lines, encoding_remark, columns)


ChunkReader = Callable[[bytes], Parcel]


def read_ntriples(file: str, chunk: bytes) -> Parcel:
    decoded = decode(chunk)
    return Parcel.of(ntriples_dump.read(plain_lines(decoded.text), file), decoded.remark)


def read_xml(entities: dict[str, str], encoding: str, with_columns: bool, chunk: bytes) -> Parcel:
    """`encoding` is the one that the file declares. A file that declares none is text like any other."""
    if encoding:
        batch, remark = xml_dump.read(chunk, entities, encoding), "" if chunk.isascii() else read_as(encoding)
    else:
        decoded = decode(chunk)
        batch, remark = xml_dump.read(plain_lines(decoded.text).encode(errors="replace"), entities), decoded.remark
    return Parcel.of(batch, remark, with_columns)


def read_in_workers(read: ChunkReader, chunks: Iterator[bytes], workers: Workers, scratch: Path) -> Iterator[Parcel]:
    """A chunk reaches its worker through a file in `scratch`, which costs far less than a pipe.

    A file is overwritten once its chunk is read, which costs far less than a new one.
    """
    free: list[Path] = []
    in_use: deque[Path] = deque()

    def spooled() -> Iterator[tuple[Path, int]]:
        for number, chunk in enumerate(chunks):
            if not free:
                free.append(scratch / str(number))
                free[0].touch()
            path = free.pop()
            with path.open("r+b") as file:
                file.write(chunk)
            in_use.append(path)
            yield path, len(chunk)

    for parcel in workers.in_order(partial(_read_spooled, read), spooled(), parallel=True):
        free.append(in_use.popleft())
        yield parcel


def _read_spooled(read: ChunkReader, task: tuple[Path, int]) -> Parcel:
    path, size = task
    with path.open("rb") as file:
        return read(file.read(size))
