"""The orders that rows can be sorted in.

Each segment stores them as permutations, and rows of several segments are interleaved by `sort_key`,
so the two must agree exactly. That is why text is compared only up to a fixed width.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from offprint.core.catalog.index.folding import fold_each
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.records.model import TYPE_NAMES, Publication
from offprint.core.records.names import surname_first
from offprint.core.records.text import fold

_TYPE_RANKS = {kind: rank for rank, kind in enumerate(TYPE_NAMES)}
_LAST = b"~"  # Rows with no value come after all that have one.
_NUMBER = re.compile(r"[0-9]{1,8}")


def _titles(records: Sequence[Publication]) -> list[bytes]:
    return fold_each([record.title for record in records])


def _first_authors(records: Sequence[Publication]) -> list[bytes]:
    names = []
    for record in records:
        creators = record.creators
        names.append(surname_first(creators[0]) if creators else "")
    return [name or _LAST for name in fold_each(names)]


def _keys(records: Sequence[Publication]) -> list[bytes]:
    return [record.key.encode() for record in records]


def _dois(records: Sequence[Publication]) -> list[bytes]:
    return [record.doi.lower().encode() or _LAST for record in records]


def _first_pages(records: Sequence[Publication]) -> list[bytes]:
    numbers = map(_NUMBER.search, [record.pages for record in records])
    return [found[0].zfill(8).encode() if found else _LAST for found in numbers]


# For each order by a text of the record: how wide its key is, and the keys of some records.
TEXT_ORDERS: dict[str, tuple[int, Callable[[Sequence[Publication]], list[bytes]]]] = {
    "title": (64, _titles),
    "authors": (32, _first_authors),
    "key": (48, _keys),
    "doi": (48, _dois),
    "pages": (8, _first_pages),
}
ORDERS = ("title", "authors", "venue", "year", "type", "key", "doi", "pages")

SortKey = tuple[object, ...]


def outlet_of(record: Publication) -> tuple[str, ...]:
    """The record's short venue name, its venue's key, and the keys of the other venues of a joint event."""
    return record.venue_name, record.venue_key, *record.other_venues


@lru_cache(maxsize=4096)
def outlet_key(name: str, *venue_keys: str) -> tuple[bytes, str, tuple[str, ...]]:
    """What outlets are sorted by."""
    return fold(name) or _LAST, name, venue_keys


def type_rank(kind: str) -> int:
    return _TYPE_RANKS[kind]


def sort_key(order: str, record: Publication) -> SortKey:
    """What a record is sorted by. The empty order, newest first and then by venue, also breaks the others' ties."""
    width, titles = TEXT_ORDERS["title"]
    outlet = outlet_key(*outlet_of(record))
    default = (-(record.year or 0), outlet, type_rank(record.type), titles([record])[0][:width], hash_of(record.key))
    if order in TEXT_ORDERS:
        width, texts = TEXT_ORDERS[order]
        return texts([record])[0][:width], default
    return {"": 0, "venue": outlet, "year": record.year or 0, "type": type_rank(record.type)}[order], default
