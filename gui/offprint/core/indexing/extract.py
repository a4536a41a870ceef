"""Draw from a batch of stored claims the columns that an index is built from. Workers run this."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from offprint.core.index.names import SIGN_TAGS, arxiv_hash, signed_words, title_hash
from offprint.core.index.orders import TEXT_ORDERS, outlet_of, type_rank
from offprint.core.indexing.texts import Texts
from offprint.core.records.model import DERIVED, GUESSED, Person, Signature, person_key
from offprint.core.records.text import words
from offprint.core.storage.arrays import Array
from offprint.core.storage.store import Store
from offprint.core.storage.tables import hash_of, hashes_of

NO_PID, LOOSE = 0, 1  # In place of the hash of a person's id.
FLAGS = ("guessed", "derived", "corrected", "edited", "withdrawn", "open", *SIGN_TAGS)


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


def pid_hash(signature: Signature) -> int:
    """The hash of the signer's dblp id, or else `LOOSE` or `NO_PID`."""
    if signature.pid:
        return hash_of(person_key(signature.pid))
    return LOOSE if signature.loose else NO_PID


def record_columns(task: tuple[Path, Array]) -> RecordColumns:
    """The columns of some records, given as the path of a store and the numbers of its items."""
    records = list(Store(task[0]).records(task[1].tolist()))
    titles = [words(record.title) for record in records]
    creators = [record.creators for record in records]
    columns: dict[str, Array] = {
        "year": np.array([record.year or 0 for record in records], np.int16),
        "type": np.array([type_rank(record.type) for record in records], np.uint8),
        "keys": hashes_of([record.key for record in records]),
        "titles": np.fromiter(map(title_hash, titles), np.uint64),
        "dois": np.array([hash_of(record.doi.lower()) if record.doi else 0 for record in records], np.uint64),
        "cite_keys": np.array([hash_of(record.cite_key) if record.cite_key else 0 for record in records], np.uint64),
        "parents": np.array([hash_of(record.part_of) if record.part_of else 0 for record in records], np.uint64),
        "guessed": np.array([record.order == GUESSED for record in records]),
        "derived": np.array([record.order == DERIVED for record in records]),
        "corrected": np.array([bool(record.corrected) for record in records]),
        "edited": np.array([not record.authors and bool(record.editors) for record in records]),
        "withdrawn": np.array([record.withdrawn for record in records]),
        "open": np.array([bool(record.open_url) for record in records]),
    }
    numbers = [record.arxiv_number for record in records]
    columns["arxiv"] = np.array([arxiv_hash(number) if number else 0 for number in numbers], np.uint64)
    signs = [[tag for _, tag in signed_words(record.title)] for record in records]
    for tag in SIGN_TAGS:
        columns[tag] = np.array([tag in tags for tags in signs])
    for order, (width, text) in TEXT_ORDERS.items():
        keys = map(b" ".join, titles) if order == "title" else map(text, records)
        columns[f"by {order}"] = np.array(list(keys), f"S{width}")
    return RecordColumns(
        Texts.of(titles),
        Texts.of([[person.name.encode() for person in people] for people in creators]),
        Texts.of([("\n".join(outlet_of(record)).encode(),) for record in records]),
        np.array([pid_hash(person) for people in creators for person in people], np.uint64),
        columns,
    )


def person_columns(task: tuple[Path, Array]) -> PersonColumns:
    """The columns of some people, given as the path of a store and the numbers of its items."""
    people = [claim for claim in Store(task[0]).claims(task[1].tolist()) if isinstance(claim, Person)]
    return PersonColumns(
        Texts.of([[name.encode() for name in person.names] for person in people]),
        hashes_of([person.key for person in people]),
    )


def name_columns(names: list[bytes]) -> tuple[Texts, Array]:
    """The words of each name, and the identity of a person who is known by that name alone."""
    texts = [name.decode() for name in names]
    return Texts.of([words(text) for text in texts]), hashes_of([person_key("", text) for text in texts])
