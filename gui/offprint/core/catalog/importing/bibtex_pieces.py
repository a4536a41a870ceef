"""Read a large .bib file with the help of other processes.

This process goes through the file once, to find its entries and all that ties them together: strings, preambles,
parents and repeated keys. Meanwhile the workers make the records, a piece of the entries at a time. What dblp exported
comes back ready for the store; the user's own entries are finished here, where the whole file is known.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from msgspec import Struct, msgpack

from offprint.core.catalog.storage.store import Packed, pack, unpack
from offprint.core.formats.batch import Batch, with_title_typeset
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.entries import Definitions, Entry, scan
from offprint.core.formats.bibtex.syntax import Field
from offprint.core.formats.venue_spellings import (
    NameCounts,
    name_counts,
    shared_spellings,
    with_shared_spellings,
    with_spellings,
)
from offprint.core.records.model import Publication
from offprint.core.system.workers import Workers

PIECE_ENTRIES = 256


class _SentEntry(Struct, array_like=True, gc=False):
    """What a worker needs of a short entry."""

    type: str
    key: str
    line: int
    text: str
    parsed: list[Field] | None
    parents: list["_SentEntry"]

    @classmethod
    def of(cls, entry: Entry) -> "_SentEntry":
        return cls(entry.type, entry.key, entry.line, entry.text, entry.parsed, list(map(cls.of, entry.parents)))

    def entry(self) -> Entry:
        entry = Entry(self.type, self.key, self.line, 0, len(self.text), self.text, self.parsed)
        if self.parents:
            entry.parents = tuple(map(_SentEntry.entry, self.parents))
        return entry


@dataclass
class _Exported:
    """The records of a piece whose entries are all dblp's. The rest of the file can add only what it calls a venue."""

    packed: Packed
    venue_names: NameCounts
    before_typesetting: dict[int, Publication]  # By place, the few records whose titles had TeX.


_Records = _Exported | bytes  # The bytes are the `lasting_record` of each entry, encoded.
_SENT = msgpack.Decoder(list[_SentEntry])
_LASTING_RECORDS = msgpack.Decoder(list[Publication | None])


class PiecewiseReading:
    """The reading of one file. `report` is told now and then how many entries are read, and how many characters."""

    def __init__(self, file: str, workers: Workers, report: Callable[[int, int], None]) -> None:
        self._file = file
        self._workers = workers
        self._report = report
        self._pieces: list[list[Entry]] = []
        self._sent: list[int] = []  # The numbers of the pieces that went to workers, in the order of going.
        self._entries_read = self._characters_read = 0

    def read(self, text: str, neighbours: Definitions | None, batch: Batch) -> list[Packed]:
        """The claims of `bibtex.read`, with their shared spellings. Its problems go to `batch`."""
        records = self._records_by_piece(scan(text, batch, neighbours))
        exported = [of_piece for of_piece in records if isinstance(of_piece, _Exported)]
        if len(exported) == len(records):
            return self._spelled(exported)
        found = [entry for piece in self._pieces for entry in piece]
        bibtex_reader.add_records(found, (record for of_piece in records for record in _decoded(of_piece)), batch)
        return [pack(with_shared_spellings(batch.claims))]

    def _records_by_piece(self, entries: Iterator[Entry]) -> list[_Records]:
        replies = {}
        work = partial(_read_sent, self._file)
        for place, reply in enumerate(self._workers.in_order(work, self._tasks(entries), parallel=True)):
            replies[self._sent[place]] = reply
            self._note_read(self._pieces[self._sent[place]])
        for number, piece in enumerate(self._pieces):
            if number not in replies:
                replies[number] = _read(self._file, piece)
                self._note_read(piece)
            elif any(entry.macros for entry in piece):  # Which was not known when it was sent.
                replies[number] = _read(self._file, piece)
        return [replies[number] for number in range(len(self._pieces))]

    def _tasks(self, entries: Iterator[Entry]) -> Iterator[bytes]:
        """Each piece as soon as it is found or, if it names parents, once the whole file is gone through."""
        waiting = []
        while piece := list(islice(entries, PIECE_ENTRIES)):
            self._pieces.append(piece)
            if any(entry.parent_keys for entry in piece):
                waiting.append(len(self._pieces) - 1)
            else:
                yield from self._send(len(self._pieces) - 1)
        for number in waiting:
            yield from self._send(number)

    def _send(self, number: int) -> Iterator[bytes]:
        """The task for a piece; none if an entry needs what may be far larger than itself, such as a long parent."""
        piece = self._pieces[number]
        if all(map(Entry.is_short, piece)):
            self._sent.append(number)
            yield msgpack.encode(list(map(_SentEntry.of, piece)))

    def _note_read(self, piece: list[Entry]) -> None:
        self._entries_read += len(piece)
        self._characters_read += piece[-1].end - piece[0].start
        self._report(self._entries_read, self._characters_read)

    def _spelled(self, pieces: list[_Exported]) -> list[Packed]:
        """The pieces' records, with the spellings that the whole file gives to venues."""
        counts: NameCounts = Counter()
        for piece in pieces:
            counts.update(piece.venue_names)
        spellings = shared_spellings(counts)
        lacking, tasks = [], []
        for piece in pieces:
            if needed := {key: spellings[key] for key, name in piece.venue_names if not name and key in spellings}:
                lacking.append(piece)
                tasks.append((piece.packed, needed))
        for piece, packed in zip(lacking, self._workers.in_order(_spell, tasks, parallel=True), strict=True):
            piece.packed = packed
        return [piece.packed for piece in pieces]


def _read_sent(file: str, task: bytes) -> _Records:
    return _read(file, [sent.entry() for sent in _SENT.decode(task)])


def _read(file: str, piece: list[Entry]) -> _Records:
    records = [bibtex_reader.lasting_record(entry, file) for entry in piece]
    exported = [record for record in records if record and not record.is_local]
    if len(exported) == len(records):
        typeset = list(map(with_title_typeset, exported))
        alone = Batch()
        bibtex_reader.add_records(piece, records, alone)
        if alone.claims == typeset:
            with_tex = {place: record for place, record in enumerate(exported) if record != typeset[place]}
            return _Exported(pack(alone.claims), name_counts(alone.claims), with_tex)
    return msgpack.encode(records)


def _decoded(records: _Records) -> list[Publication | None]:
    if isinstance(records, bytes):
        return _LASTING_RECORDS.decode(records)
    return [records.before_typesetting.get(place, record) for place, record in enumerate(unpack(records.packed))]


def _spell(task: tuple[Packed, dict[str, str]]) -> Packed:
    packed, spellings = task
    return pack(with_spellings(list(unpack(packed)), spellings))
