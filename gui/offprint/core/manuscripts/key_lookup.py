"""Which record of the library a citation key means."""

import re
from collections.abc import Sequence
from functools import cached_property

from xxhash import xxh3_128_hexdigest

from offprint.core.citations.keys import with_letters
from offprint.core.errors import OffprintError
from offprint.core.library.library import Library
from offprint.core.manuscripts.bibliographies import UsersEntry
from offprint.core.manuscripts.report import KeyReport, Status
from offprint.core.matching.key_shapes import is_citation_key
from offprint.core.matching.references import Reference
from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key
from offprint.core.records.merge import dblp_version
from offprint.core.records.model import Publication

_MOST_LETTERS = 3
_MOST_CANDIDATES = 5


def is_identifier(key: str) -> bool:
    """Whether a key means the same in every library."""
    return bool(dblp_key(key) or bare_doi(key) or bare_arxiv(key))


class Meanings:
    """Looks up keys in one library."""

    def __init__(self, library: Library, matches: dict[str, str]) -> None:
        """`matches` has the record's key, or nothing, for each reference already sought in this library. It grows."""
        self._library = library
        self._matches = matches

    @cached_property
    def _given(self) -> dict[str, str]:
        return self._library.folder.user.read().keys_by_cite_key

    def _found(self, key: str, record: Publication, status: Status = Status.ADDED) -> KeyReport:
        row = self._library.get(record.key) if record.is_local else None  # An entry may be linked to dblp's record.
        return KeyReport(key, status, match=(row or record).key, record=record)

    def _version(self, record_key: str) -> Publication | None:
        """The record with this key. Of a row that joins an entry of the user's to dblp's record, the one it names."""
        return next(iter(self._library.named(record_key)), None)

    def of_key(self, key: str) -> KeyReport:
        """What a key that has no entry yet means: first as an identifier, then as a key that Offprint gave out.

        Only a key that is neither is taken for a description of the paper.
        """
        named = self._library.named(key)
        if len(named) == 1:
            return self._found(key, named[0])
        if named:
            return KeyReport(key, Status.AMBIGUOUS, candidates=_best(named), reason="It names several records.")
        if record_key := self._given.get(key):
            return self.of_record(key, record_key, Status.ADDED)
        if record := self._under_lettered_key(key):
            return self._found(key, record)
        if is_identifier(key):
            return KeyReport(key, Status.MISSING, reason="The library has no such record.")
        if not is_citation_key(key):
            return KeyReport(key, Status.MISSING, reason="Neither the bibliography nor the library has this key.")
        resolution = self._library.resolve_key(key)
        if resolution.record:
            return self._found(key, dblp_version(resolution.record), Status.GUESSED)
        status = Status.AMBIGUOUS if resolution.verdict == "unsure" else Status.MISSING
        return KeyReport(key, status, candidates=resolution.candidates, reason=resolution.reason)

    def chosen(self, key: str, identifier: str) -> KeyReport:
        """A key whose record the user has picked. Raises OffprintError unless `identifier` names just one."""
        named = self._library.named(identifier)
        if len(named) != 1:
            cause = "this names several records" if named else "no such record in the library"
            raise OffprintError(f"{identifier}: {cause}")
        return self._found(key, named[0])

    def of_record(self, key: str, record_key: str, status: Status) -> KeyReport:
        """A key whose record is settled. It stays missing, and is never guessed anew, while the library lacks that."""
        if record := self._version(record_key):
            return self._found(key, record, status)
        return KeyReport(key, Status.MISSING, reason=f"It means {record_key}, which the library lacks.")

    def _under_lettered_key(self, key: str) -> Publication | None:
        """The record whose dblp key got these letters after it, to part it from one that differs only in case."""
        if not re.fullmatch(r"DBLP:\S+[a-z]", key):
            return None
        for count in range(1, _MOST_LETTERS + 1):
            usual = key[:-count]
            record_key = usual.removeprefix("DBLP:")
            is_ours = with_letters(usual, record_key, lambda shorter: len(shorter) < len(key)) == key
            record = self._version(record_key) if is_ours else None
            if record and self._has_twin(record):
                return record
        return None

    def _has_twin(self, record: Publication) -> bool:
        """Whether another record's key differs from this one's only in case. If not, a letter is dblp's own."""
        name = record.key.rpartition("/")[2]
        rivals = self._library.records(self._library.rows_matching(f"venue:{record.venue_key} year:{record.year}"))
        return any(rival.key.lower().endswith(f"/{name.lower()}") and rival.key != record.key for rival in rivals)

    def of_entry(self, entry: UsersEntry) -> Publication | None:
        """The library's record of one of the user's entries, if the finder is sure of it."""
        typed = entry.record()
        if not typed:
            return None
        if not typed.is_local and (record := self._library.get(typed.key)):
            return record
        reference = Reference.of(typed)
        digest = xxh3_128_hexdigest(ascii(reference).encode())
        if digest in self._matches:
            return self._library.get(self._matches[digest]) if self._matches[digest] else None
        record = self._library.resolve(reference).record
        self._matches[digest] = record.key if record else ""
        return record


def _best(records: Sequence[Publication]) -> tuple[Publication, ...]:
    return tuple(sorted(records, key=lambda record: (record.is_local, record.key))[:_MOST_CANDIDATES])
