"""Ask the finder which of the user's entries are records of dblp, and ask again only where the answer may differ."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import Struct, convert, msgpack, to_builtins
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from offprint.core.library.library import Library
from offprint.core.records.model import Publication
from offprint.core.records.names import short_name
from offprint.core.records.text import fold
from offprint.core.search.references import Reference
from offprint.core.storage.arrays import ArrayFile, ArrayWriter
from offprint.core.system.progress import Progress, Report

_ENTRIES_A_REPORT = 50


class Links(Struct, frozen=True):
    """Which entries are dblp's records. Kept with the overlay, since asking the finder is slow."""

    stores: tuple[str, ...] = ()  # The sources that this holds for.
    targets: dict[str, str] = {}  # The dblp key of each linked entry.
    answers: dict[str, str] = {}  # By a digest of all that an answer rests on: a dblp key, or empty for none.

    @classmethod
    def read(cls, path: Path) -> "Links":
        return convert(ArrayFile(path).facts, cls)

    def write(self, path: Path) -> None:
        with ArrayWriter(path) as writer:
            writer.finish(to_builtins(self))


def questions(entries: Sequence[Publication], records: Sequence[Publication], base: str) -> dict[str, str]:
    """For each entry that may be a dblp record, by its key, a digest of all that the answer rests on.

    That is what the entry says, the `base` segment if there is one, and those of the other dblp `records` that share
    a title, an identifier or its first author's family name with it.
    """
    if not entries:
        return {}
    fingerprints: Counter[bytes] = Counter()
    for record in records:
        digest = xxh3_64_intdigest(msgpack.encode(record))
        for clue in _clues(record, len(record.creators)):
            fingerprints[clue] += digest
    digests = {}
    for entry in entries:
        rivals = sum(fingerprints[clue] for clue in _clues(entry, 1))
        if base or rivals:
            digests[entry.key] = xxh3_64_hexdigest(msgpack.encode((_reference(entry), base, str(rivals))))
    return digests


@dataclass(frozen=True)
class Unanswered:
    """The questions that the finder has yet to answer. Asking needs no lock, since `dblp` has its files open."""

    entries: dict[str, Publication]  # By question.
    dblp: Library  # Of only dblp's records.

    def answers(self, report: Report) -> dict[str, str]:
        """The dblp key, or an empty one, for the entry of each question."""
        found = {}
        for number, (question, entry) in enumerate(self.entries.items()):
            if number % _ENTRIES_A_REPORT == 0:
                report(Progress("Linking entries to dblp", number / len(self.entries), number, "entries"))
            record = self.dblp.resolve(_reference(entry), _if_from_dblp).record
            found[question] = record.key if record and _is_same_version(entry, record) else ""
        return found


def _clues(record: Publication, people: int) -> set[bytes]:
    family_names = [short_name(person.name).rpartition(b" ")[2] for person in record.creators[:people]]
    return {fold(record.title), record.doi.lower().encode(), record.arxiv_number.encode(), *family_names} - {b""}


def _reference(entry: Publication) -> Reference:
    has_stand_in_title = entry.title == entry.link
    return replace(Reference.of(entry), title="") if has_stand_in_title else Reference.of(entry)


def _if_from_dblp(record: Publication) -> Publication | None:
    return None if record.is_local else record


def _is_same_version(entry: Publication, record: Publication) -> bool:
    """To the finder, a preprint and its published version are one work. In the library they are two rows."""
    if entry.doi and entry.doi.lower() == record.doi.lower():
        return True
    if record.type == "preprint":
        return entry.type == "preprint" or not entry.venue_name
    return entry.type != "preprint" or (record.key.startswith("journals/corr/") and entry.eprint == record.arxiv_number)
