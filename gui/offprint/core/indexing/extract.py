"""Draw from a batch of stored claims the columns that an index is built from. Workers run this."""

from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from offprint.core.index.names import SIGN_TAGS, arxiv_hash, signed_words, title_hash
from offprint.core.index.orders import TEXT_ORDERS, outlet_of, type_rank
from offprint.core.indexing.texts import Texts
from offprint.core.records.model import DERIVED, GUESSED, Person, Publication, Signature, person_key
from offprint.core.records.text import words_of_each
from offprint.core.storage.arrays import Array
from offprint.core.storage.store import Store
from offprint.core.storage.tables import hashes_of

NO_PID, LOOSE = 0, 1  # In place of the hash of a person's id.
FLAGS = (GUESSED, DERIVED, "corrected", "edited", "withdrawn", "open", *SIGN_TAGS)


@dataclass(frozen=True)
class RecordColumns:
    """What the index needs of a batch of records."""

    titles: Texts
    names: Texts  # Here a "word" is a whole name.
    outlets: Texts  # One "word" a record: the lines of `outlet_of`.
    pids: Array  # Beside `names.tokens`.
    columns: dict[str, Array]


@dataclass(frozen=True)
class PersonColumns:
    """What the index needs of a batch of described people."""

    names: Texts
    pids: Array  # One a person.


def record_columns(task: tuple[Path, Array]) -> RecordColumns:
    """The columns of some records, given as the path of a store and the numbers of its items."""
    records: list[Publication] = Store(task[0]).claims_in_bulk(task[1])
    title_words = words_of_each([record.title for record in records])
    creators = [record.creators for record in records]
    signatures = list(chain.from_iterable(creators))
    columns: dict[str, Array] = {
        "year": np.array([record.year or 0 for record in records], np.int16),
        "type": np.array([type_rank(record.type) for record in records], np.uint8),
        "keys": hashes_of([record.key for record in records]),
        "titles": np.fromiter(map(title_hash, title_words), np.uint64),
        "dois": _hashes_or_zero([record.doi.lower() for record in records]),
        "cite_keys": _hashes_or_zero([record.cite_key for record in records]),
        "parents": _hashes_or_zero([record.part_of for record in records]),
        "arxiv": _arxiv_hashes(records),
        **_flags(records),
    }
    for order, (width, sort_texts) in TEXT_ORDERS.items():
        texts = list(map(b" ".join, title_words)) if order == "title" else sort_texts(records)
        columns[f"by {order}"] = np.array(texts, f"S{width}")
    return RecordColumns(
        Texts.of(title_words),
        Texts.of_names([signature.name for signature in signatures], map(len, creators)),
        Texts.of_names(["\n".join(outlet_of(record)) for record in records], repeat(1, len(records))),
        _pid_hashes(signatures),
        columns,
    )


def _hashes_or_zero(texts: list[str]) -> Array:
    """The hash of each text, and 0 for an empty one."""
    hashes = np.zeros(len(texts), np.uint64)
    hashes[np.fromiter(map(bool, texts), bool, len(texts))] = hashes_of(filter(None, texts))
    return hashes


def _pid_hashes(signatures: list[Signature]) -> Array:
    """For each signature the hash of the signer's dblp id, or else `LOOSE` or `NO_PID`."""
    hashes = _hashes_or_zero([signature.pid and person_key(signature.pid) for signature in signatures])
    is_loose = np.array([signature.loose for signature in signatures], bool)
    hashes[is_loose & (hashes == NO_PID)] = LOOSE
    return hashes


def _arxiv_hashes(records: list[Publication]) -> Array:
    """The hash of each record's arXiv number, or 0."""
    hashes = np.zeros(len(records), np.uint64)
    for place, record in enumerate(records):
        # A number stands in a preprint's volume, or in an address.
        may_have_number = record.type == "preprint" or record.url or record.links or "arxiv" in record.doi.lower()
        if may_have_number and (number := record.arxiv_number):
            hashes[place] = arxiv_hash(number)
    return hashes


def _flags(records: list[Publication]) -> dict[str, Array]:
    """For each of `FLAGS`, which records have it."""
    flags = {flag: np.zeros(len(records), bool) for flag in FLAGS}
    for place, record in enumerate(records):
        if record.order in (GUESSED, DERIVED):
            flags[record.order][place] = True
        if record.corrected:
            flags["corrected"][place] = True
        if record.editors and not record.authors:
            flags["edited"][place] = True
        if record.withdrawn:
            flags["withdrawn"][place] = True
        if record.open_url:
            flags["open"][place] = True
        for _, tag in signed_words(record.title):
            flags[tag][place] = True
    return flags


def person_columns(task: tuple[Path, Array]) -> PersonColumns:
    """The columns of some people, given as the path of a store and the numbers of its items."""
    people: list[Person] = Store(task[0]).claims_in_bulk(task[1])
    names = [person.names for person in people]
    return PersonColumns(
        Texts.of_names(list(chain.from_iterable(names)), map(len, names)),
        hashes_of([person.key for person in people]),
    )


def name_columns(names: list[bytes]) -> tuple[Texts, Array]:
    """The words of each name, and the identity of a person who is known by that name alone."""
    texts = list(map(bytes.decode, names))
    return Texts.of(words_of_each(texts)), hashes_of([person_key("", text) for text in texts])
