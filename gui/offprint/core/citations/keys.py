"""Citation keys: unique within a copy, ignoring case as BibTeX does, and the same in every copy."""

import re
from array import array
from collections.abc import Iterable, Mapping

import numpy as np
from anyascii import anyascii
from msgspec import Struct

from offprint.core.library.folder import FORMAT, Folder, read_versioned
from offprint.core.records.model import Publication
from offprint.core.records.names import split
from offprint.core.records.text import words
from offprint.core.storage.tables import firsts, hash_of

KEY_STYLES = {"dblp": "DBLP:conf/sc/CastroIABFH23", "word": "castro2023venom", "short": "Castro23"}
FILE = "user/keys.json"
MOST_REMEMBERED = 10_000  # Of one copy. A larger export is no paper's bibliography.

_SMALL_WORDS = frozenset(b"a an and for from in of on the to towards toward with".split())
_NOT_IN_KEY = re.compile(r"""[^!-~]|[,{}%#"\\~^$&]""")


class GivenKeys(Struct, frozen=True):
    """The made-up keys that have been handed out, by style and record."""

    format: int = FORMAT
    styles: dict[str, dict[str, str]] = {}


def usual_key(record: Publication, style: str) -> str:
    """The key that the record has if no other claims it."""
    if record.cite_key:
        return record.cite_key
    if style == "dblp" and not record.is_local:
        return "DBLP:" + _NOT_IN_KEY.sub("-", record.key)
    family = split(record.creators[0]).last if record.creators else record.venue_name
    name = re.sub(r"[^A-Za-z0-9]", "", anyascii(family))[:30] or "Anon"
    if style == "short":
        return name[0].upper() + name[1:] + str(record.year or "")[2:]
    word = next((word for word in words(record.title) if word not in _SMALL_WORDS), b"")
    return f"{name.lower()}{record.year or ''}{word[:30].decode()}"


class Keys:
    """The keys of one copy. Which of two rivals gets letters after its key does not depend on their order."""

    def __init__(self, records: Iterable[Publication], style: str, given: Mapping[str, str]) -> None:
        self._style = style
        self._given = given
        self._lettered: dict[str, str] = {}
        self._taken = {key.lower() for key in given.values()}
        wanted, claims = array("Q"), array("Q")
        for key in self._taken:
            wanted.append(hash_of(key))
            claims.append(1 << 62)
        for record in records:
            if record.cite_key or record.key not in given:
                wanted.append(hash_of(usual_key(record, style).lower()))
                claims.append(self._claim(record))
        order = np.lexsort((np.asarray(claims), np.asarray(wanted)))
        order = order[firsts(np.asarray(wanted)[order])]
        self._wanted, self._winners = np.asarray(wanted)[order], np.asarray(claims)[order]

    @staticmethod
    def _claim(record: Publication) -> int:
        """The least claim wins: a user's own key, then one that was handed out before, then any other."""
        return hash_of(record.key) >> 2 | (0 if record.cite_key else 1 << 63)

    def _winner(self, key: str) -> int | None:
        code = np.uint64(hash_of(key.lower()))
        place = self._wanted.searchsorted(code)
        return int(self._winners[place]) if place < len(self._wanted) and self._wanted[place] == code else None

    def __call__(self, record: Publication) -> str:
        key = usual_key(record, self._style)
        if not record.cite_key and record.key in self._given:
            given = self._given[record.key]
            if self._winner(given) == 1 << 62:
                return given
        elif self._winner(key) in (None, self._claim(record)):
            return key
        if record.key not in self._lettered:
            while self._winner(key) is not None or key.lower() in self._taken:
                key += chr(ord("a") + hash_of(record.key + key) % 26)
            self._taken.add(key.lower())
            self._lettered[record.key] = key
        return self._lettered[record.key]

    @property
    def lettered(self) -> list[str]:
        """The keys that got letters so far."""
        return list(self._lettered.values())


def keys_for(folder: Folder, records: Iterable[Publication], style: str, remember: bool) -> Keys:
    """Made-up keys are remembered, so that `Castro23` never comes to mean another paper."""
    if style == "dblp":
        return Keys(records, style, {})
    if not remember:
        return Keys(records, style, read_versioned(folder / FILE, GivenKeys).styles.get(style, {}))
    chosen = list(records)
    with folder.locked():
        styles = read_versioned(folder / FILE, GivenKeys).styles
        given = styles.get(style, {})
        keys = Keys(chosen, style, given)
        if new := {record.key: keys(record) for record in chosen if not record.cite_key and record.key not in given}:
            folder.write(folder / FILE, GivenKeys(styles=styles | {style: given | new}))
    return keys
