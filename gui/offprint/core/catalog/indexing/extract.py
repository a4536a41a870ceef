"""Draw from a batch of claims the columns that an index is built from. Workers run this."""

from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from anyascii import anyascii

from offprint.core.catalog.index.folding import fold_each
from offprint.core.catalog.index.names import SIGN_TAGS, arxiv_hash, signed_words, title_hash
from offprint.core.catalog.index.orders import TEXT_ORDERS, outlet_of, type_rank
from offprint.core.catalog.indexing.letter_cases import letter_cases
from offprint.core.catalog.indexing.name_lists import NameLists
from offprint.core.catalog.indexing.texts import Texts
from offprint.core.catalog.storage.arrays import Array
from offprint.core.catalog.storage.store import Store
from offprint.core.catalog.storage.tables import Lists, hashes_of
from offprint.core.records.model import DERIVED, GUESSED, LOCAL, Person, Publication, Signature, person_key
from offprint.core.records.text import words

NO_PID, LOOSE = 0, 1  # In place of the hash of a person's id.
_LONGEST_NAME = 30  # Characters.
FLAGS = (GUESSED, DERIVED, "corrected", "edited", "withdrawn", "open", "own", "dropped", *SIGN_TAGS)


@dataclass(frozen=True)
class RecordColumns:
    """What the index needs of a batch of records."""

    titles: Texts
    names: NameLists
    outlets: NameLists  # One a record: the lines of `outlet_of`.
    columns: dict[str, Array]  # "pids" has a value for each name, the others for each record.


@dataclass(frozen=True)
class PersonColumns:
    """What the index needs of a batch of described people."""

    names: NameLists
    pids: Array  # One a person.


def stored_record_columns(task: tuple[Path, Array]) -> RecordColumns:
    """The columns of some records, given as the path of a store and the numbers of its items."""
    return record_columns(Store(task[0]).claims_in_bulk(task[1]))


def record_columns(records: list[Publication]) -> RecordColumns:
    ascii_titles = [record.title if record.title.isascii() else anyascii(record.title) for record in records]
    folded_titles = fold_each(ascii_titles)
    titles = Texts.of(folded_titles)
    creators = [record.creators for record in records]
    signatures = list(chain.from_iterable(creators))
    return RecordColumns(
        replace(titles, tallies=letter_cases(ascii_titles, titles)),
        NameLists.of([signature.name.encode() for signature in signatures], list(map(len, creators))),
        NameLists.of(["\n".join(outlet_of(record)).encode() for record in records], [1] * len(records)),
        {"pids": _pid_hashes(signatures), **_plain_columns(records, folded_titles)},
    )


def _plain_columns(records: list[Publication], folded_titles: list[bytes]) -> dict[str, Array]:
    """The columns that have one value of a fixed size for each record."""
    columns: dict[str, Array] = {
        "year": np.array([record.year or 0 for record in records], np.int16),
        "type": np.array([type_rank(record.type) for record in records], np.uint8),
        "keys": hashes_of([record.key for record in records]),
        "titles": np.fromiter(map(title_hash, folded_titles), np.uint64),
        "dois": _hashes_or_zero([record.doi.lower() for record in records]),
        "cite_keys": _hashes_or_zero([record.cite_key for record in records]),
        "parents": _hashes_or_zero([record.part_of for record in records]),
        "name words": np.array(
            [_name_words(record.title) if ":" in record.title else 0 for record in records], np.uint8
        ),
        "arxiv": _arxiv_hashes(records),
        **_flags(records),
    }
    for order, (width, sort_texts) in TEXT_ORDERS.items():
        texts = folded_titles if order == "title" else sort_texts(records)
        columns[f"by {order}"] = np.array(texts, f"S{width}")
    return columns


def _name_words(title: str) -> int:
    """How many words the name before a colon has, as in "U-Net: Convolutional Networks"; 0 if there is none."""
    colon = title.find(":", 0, _LONGEST_NAME)
    return len(words(title[:colon])) if colon > 0 else 0


def _hashes_or_zero(texts: list[str]) -> Array:
    """The hash of each text, and 0 for an empty one."""
    hashes = np.zeros(len(texts), np.uint64)
    if any(texts):
        hashes[np.fromiter(map(bool, texts), bool, len(texts))] = hashes_of(filter(None, texts))
    return hashes


def _pid_hashes(signatures: list[Signature]) -> Array:
    """For each signature the hash of the signer's dblp id, or else `LOOSE` or `NO_PID`."""
    hashes = np.zeros(len(signatures), np.uint64)
    places = [place for place, signature in enumerate(signatures) if signature.pid or signature.loose]
    pids = [signatures[place].pid for place in places]
    hashes[places] = np.maximum(_hashes_or_zero([pid and person_key(pid) for pid in pids]), LOOSE)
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
        if record.linked or record.key.startswith(LOCAL):
            flags["own"][place] = True
        if record.dropped:
            flags["dropped"][place] = True
        for _, tag in signed_words(record.title):
            flags[tag][place] = True
    return flags


def stored_person_columns(task: tuple[Path, Array]) -> PersonColumns:
    """The columns of some people, given as the path of a store and the numbers of its items."""
    return person_columns(Store(task[0]).claims_in_bulk(task[1]))


def person_columns(people: list[Person]) -> PersonColumns:
    names = [name.encode() for person in people for name in person.names]
    return PersonColumns(
        NameLists.of(names, [len(person.names) for person in people]),
        hashes_of([person.key for person in people]),
    )


def name_columns(letters: Lists) -> tuple[Texts, Array]:
    """The words of each name, and the identity of a person who is known by that name alone."""
    joined = letters.values.tobytes()
    names = [joined[start:end].decode() for start, end in pairwise(letters.offsets.tolist())]
    return Texts.of(fold_each(names)), hashes_of([person_key("", name) for name in names])
