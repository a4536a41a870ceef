"""Citation keys: unique within a copy, ignoring case as BibTeX does, and the same in every copy."""

import re
from array import array
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from string import ascii_lowercase

import numpy as np
from anyascii import anyascii

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.storage.tables import firsts, hash_of
from offprint.core.records.model import Publication
from offprint.core.records.names import split
from offprint.core.records.text import words
from offprint.core.user.work import UserWork

KEY_STYLES = {"dblp": "DBLP:conf/sc/CastroIABFH23", "word": "castro2023venom", "short": "Castro23"}
MOST_REMEMBERED = 10_000  # Of one copy. A larger export is no paper's bibliography.

_SMALL_WORDS = frozenset(b"a an and for from in of on the to towards toward with".split())
_NOT_IN_KEY = re.compile(r"""[^!-~]|[,{}%#"\\~^$&]""")

# Of the records that want one key, the least rank gets it: a key from the user's own file, then one that an earlier
# entry there has too, then a key that was handed out before, then any other. Below these three bits stands a hash of
# the record, which settles a tie.
_RANK_TYPED, _RANK_REPEATED, _RANK_GIVEN, _RANK_NEW = 0, 1 << 61, 1 << 62, 1 << 63


def usual_key(record: Publication, style: str) -> str:
    """The key that the record has if no other claims it."""
    if record.cite_key:
        return record.cite_key
    if style == "dblp" and not record.is_local:
        return "DBLP:" + _NOT_IN_KEY.sub("-", record.key)
    family = split(record.creators[0]).last if record.creators else record.venue_name
    name = re.sub(r"[^A-Za-z0-9]", "", anyascii(family))[:30] or "Anon"
    year = str(record.year or "")
    if style == "short":
        return name[0].upper() + name[1:] + year[2:]
    word = next((word for word in words(record.title) if word not in _SMALL_WORDS), b"")
    return name.lower() + year + word[:30].decode()


def with_letters(key: str, record_key: str, is_taken: Callable[[str], bool]) -> str:
    """`key`, with letters after it until it is free. The letters depend on the record, not on its rivals."""
    while is_taken(key):
        key += ascii_lowercase[hash_of(record_key + key) % 26]
    return key


def _rank(record: Publication) -> int:
    if record.entry and record.entry.repeats_key:
        return _RANK_REPEATED | hash_of(record.key) >> 3
    return (_RANK_TYPED if record.cite_key else _RANK_NEW) | hash_of(record.key) >> 3


class Keys:
    """The citation keys of one copy: call it with a record.

    Which of two rivals gets letters after its key does not depend on their order. Keys are held as hashes in arrays,
    since an export may have millions. `given` holds the keys that were handed out before, by record.
    """

    def __init__(self, records: Iterable[Publication], style: str, given: Mapping[str, str]) -> None:
        self._style = style
        self._given = given
        self._lettered: dict[str, str] = {}
        self._taken = {key.lower() for key in given.values()}
        hashes, ranks = array("Q"), array("Q")
        for key in self._taken:
            hashes.append(hash_of(key))
            ranks.append(_RANK_GIVEN)
        for record in records:
            if not self._was_given(record):
                hashes.append(hash_of(usual_key(record, style).lower()))
                ranks.append(_rank(record))
        by_key_and_rank = np.lexsort((np.asarray(ranks), np.asarray(hashes)))
        winners = by_key_and_rank[firsts(np.asarray(hashes)[by_key_and_rank])]
        self._hashes = np.asarray(hashes)[winners]
        self._winning_ranks = np.asarray(ranks)[winners]

    def _was_given(self, record: Publication) -> bool:
        return not record.cite_key and record.key in self._given

    def _winning_rank(self, key: str) -> int | None:
        """The rank of the record that gets this key; None if none wants it."""
        key_hash = np.uint64(hash_of(key.lower()))
        place = self._hashes.searchsorted(key_hash)
        if place < len(self._hashes) and self._hashes[place] == key_hash:
            return int(self._winning_ranks[place])
        return None

    def __call__(self, record: Publication) -> str:
        key = usual_key(record, self._style)
        if self._was_given(record):
            if self._winning_rank(self._given[record.key]) == _RANK_GIVEN:
                return self._given[record.key]
        elif self._winning_rank(key) in (None, _rank(record)):
            return key
        if record.key not in self._lettered:
            self._lettered[record.key] = with_letters(key, record.key, self._is_taken)
            self._taken.add(self._lettered[record.key].lower())
        return self._lettered[record.key]

    def _is_taken(self, key: str) -> bool:
        return self._winning_rank(key) is not None or key.lower() in self._taken

    @property
    def lettered(self) -> list[str]:
        """The keys that got letters so far."""
        return list(self._lettered.values())


def keys_for(folder: Folder, records: Iterable[Publication], style: str, remember: bool) -> Keys:
    """The keys of a copy. With `remember`, made-up keys are stored, so `Castro23` never comes to mean another paper."""
    if style == "dblp":
        return Keys(records, style, {})
    if not remember:
        return Keys(records, style, folder.user.read().current_cite_keys(style))
    chosen = list(records)

    def hand_out(work: UserWork) -> UserWork:
        given = work.current_cite_keys(style)
        keys = Keys(chosen, style, given)
        made_up = {record.key: keys(record) for record in chosen if not record.cite_key and record.key not in given}
        return replace(work, cite_keys=work.cite_keys | {style: given | made_up}) if made_up else work

    before, _ = folder.user.change(hand_out)
    return Keys(chosen, style, before.current_cite_keys(style))
