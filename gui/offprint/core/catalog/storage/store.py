"""Claims and their triples, in compressed blocks, found by number or by the hash of their key."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import chain, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import zstandard
from msgspec import Raw, Struct, msgpack

from offprint.core.catalog.storage.arrays import Array, ArrayFile, ArrayWriter
from offprint.core.catalog.storage.tables import HashIndex, firsts, hashes_of
from offprint.core.errors import DamagedError
from offprint.core.formats.rdf.terms import Triple, from_lines
from offprint.core.records.model import Claim, Person, Publication, Resource

_BLOCK = 32
_ITEMS = msgpack.Decoder(list[Raw])
_CLAIM: msgpack.Decoder[Claim] = msgpack.Decoder(Claim)
_CLAIMS = msgpack.Decoder(list[Claim])
_NTRIPLES = msgpack.Decoder(str)


class Kind(IntEnum):
    """What an item of a store is."""

    DROPPED = 0
    RECORD = 1
    SUPPLEMENT = 2  # Adds to a record of another source, and has no title of its own.
    PERSON = 3
    RESOURCE = 4


_KIND_OF_CLASS = {Publication: Kind.RECORD.value, Person: Kind.PERSON.value, Resource: Kind.RESOURCE.value}


def _kinds(claims: Sequence[Claim]) -> Array:
    kinds = np.array([_KIND_OF_CLASS[type(claim)] for claim in claims], np.uint8)
    untitled = [place for place, claim in enumerate(claims) if isinstance(claim, Publication) and not claim.title]
    kinds[untitled] = Kind.SUPPLEMENT
    return kinds


class Packed(Struct, frozen=True):
    """Claims made ready for a store, which a worker process can do."""

    blocks: list[tuple[bytes, bytes]]
    hashes: Array
    kinds: Array


def _as_dictionary(claims: bytes) -> zstandard.ZstdCompressionDict:
    """A block's triples are compressed against its claims, whose text they repeat."""
    return zstandard.ZstdCompressionDict(claims, dict_type=zstandard.DICT_TYPE_RAWCONTENT)


def pack(claims: Sequence[Claim], triples: Sequence[str] = ()) -> Packed:
    """Compress claims into blocks, each claim with the N-Triples that stand at its place in `triples`."""
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    blocks = []
    for start in range(0, len(claims), _BLOCK):
        data, said = msgpack.encode(claims[start : start + _BLOCK]), triples[start : start + _BLOCK]
        packed = b""
        if any(said):
            lines = msgpack.encode(said)
            packed = zstandard.ZstdCompressor(1, _as_dictionary(data), write_checksum=True).compress(lines)
        blocks.append((compressor.compress(data), packed))
    return Packed(blocks, hashes_of([claim.key for claim in claims]), _kinds(claims))


def _triples(stored: Raw) -> list[Triple]:
    """An item's triples: those of its own subject, then those of its blank nodes."""
    triples = from_lines(_NTRIPLES.decode(stored))
    return sorted(triples, key=lambda triple: triple[0] != triples[0][0])


def unpack(packed: Packed) -> list[Publication]:
    """The records among the claims that `pack` was given."""
    claims = [claim for block, _ in packed.blocks for claim in _CLAIMS.decode(zstandard.decompress(block))]
    return [claim for claim in claims if isinstance(claim, Publication)]


class _Blocks:
    """Reads items given each block's first item, offset, and lengths of claims and triples."""

    def __init__(
        self, starts: Sequence[int], places: Any, read: Callable[[int, int], bytes | memoryview], name: Path
    ) -> None:
        self._starts = starts
        self._places = places
        self._read = read
        self._name = name

    def _unpack(self, block: int, triples: bool, decoder: msgpack.Decoder[list[Any]] = _ITEMS) -> list[Any]:
        """A block's claims, or else its triples, as far as `decoder` decodes them."""
        offset, claims_length, triples_length = map(int, self._places[block])
        if triples and not triples_length:
            return []
        try:
            data = zstandard.decompress(self._read(offset, claims_length))
            if triples:
                decompressor = zstandard.ZstdDecompressor(_as_dictionary(data))
                data = decompressor.decompress(self._read(offset + claims_length, triples_length))
            return decoder.decode(data)
        except (zstandard.ZstdError, MemoryError) as error:
            raise DamagedError(f"{self._name} is damaged; refresh that source, or remove it") from error

    def claims(self, items: Iterable[int]) -> Iterator[Claim]:
        """The claim of each item. It is fastest with the items in order."""
        start = 0
        held: list[Raw] = []
        for item in items:
            if not 0 <= item - start < len(held):
                block = bisect_right(self._starts, item) - 1
                start, held = self._starts[block], self._unpack(block, triples=False)
            yield _CLAIM.decode(held[item - start])

    def claims_in_bulk(self, items: Array) -> list[Any]:
        """The claim of each item, for items that fill most of their blocks."""
        starts = np.asarray(self._starts)
        blocks = starts.searchsorted(items, "right") - 1
        places = (items - starts[blocks]).tolist()
        edges = [*np.flatnonzero(firsts(blocks)).tolist(), len(items)]
        claims: list[Claim] = []
        for first, end in pairwise(edges):
            held = self._unpack(blocks[first], triples=False, decoder=_CLAIMS)
            claims += [held[place] for place in places[first:end]]
        return claims

    def triples(self, item: int) -> list[Triple]:
        block = bisect_right(self._starts, item) - 1
        held = self._unpack(block, triples=True)
        return _triples(held[item - self._starts[block]]) if held else []

    def subjects(self, start: int) -> Iterator[tuple[int, list[str]]]:
        """Each item from the block at `start` on that has triples, with their subjects."""
        for block in range(bisect_left(self._starts, start), len(self._starts)):
            for item, held in enumerate(self._unpack(block, triples=True), self._starts[block]):
                if triples := _triples(held):
                    yield item, [subject for subject, _, _ in triples]


class StoreWriter(_Blocks):
    """Writes a store, and can read back what it has written so far."""

    def __init__(self, writer: ArrayWriter, path: Path) -> None:
        self.path = path
        self._writer = writer
        self._first_items: list[int] = []
        super().__init__(self._first_items, [], writer.read, path)
        self._hashes = bytearray()
        self._kinds = bytearray()

    def __len__(self) -> int:
        return len(self._kinds)

    def append(self, packed: Packed) -> None:
        offset = self._writer.append(b"".join(chain.from_iterable(packed.blocks)))
        self._first_items += range(len(self), len(self) + len(packed.kinds), _BLOCK)
        for claims, triples in packed.blocks:
            self._places.append((offset, len(claims), len(triples)))
            offset += len(claims) + len(triples)
        self._hashes += packed.hashes.tobytes()
        self._kinds += packed.kinds.tobytes()

    def since(self, start: int) -> tuple[Array, Array]:
        """The hashes and kinds of the items from `start` on."""
        return np.frombuffer(self._hashes[8 * start :], np.uint64), np.frombuffer(self._kinds[start:], np.uint8)

    def drop(self, item: int) -> None:
        self._kinds[item] = Kind.DROPPED

    def finish(self, facts: dict[str, Any]) -> None:
        hashes, kinds = self.since(0)
        hashes[kinds == Kind.DROPPED] = 0
        self._writer.add("starts", np.array(self._first_items, np.uint32))
        self._writer.add("places", np.array(self._places, np.uint64))
        self._writer.add("kinds", kinds)
        HashIndex.of(hashes).save(self._writer, "keys")
        self._writer.finish(facts)


class Store(_Blocks):
    """A finished store: the claims of one source as numbered items."""

    def __init__(self, path: Path) -> None:
        self.file = ArrayFile(path)
        starts = self.file["starts"].data.cast("B").cast("I") if len(self.file["starts"]) else ()
        super().__init__(starts, self.file["places"].reshape(-1, 3), self.file.read, path)
        self.kinds = self.file["kinds"]
        self.keys = HashIndex.load(self.file, "keys")

    def claim(self, item: int) -> Claim:
        return next(self.claims((item,)))

    def verify(self, thorough: bool) -> None:
        self.file.verify(thorough)

    @cached_property
    def has_people(self) -> bool:
        return Kind.PERSON in self.kinds

    @property
    def has_triples(self) -> bool:
        return bool(self._places[:, 2].any())

    def write_copy(
        self, path: Path, new_claims: Mapping[int, Claim], as_ntriples: Callable[[Raw], str] = _NTRIPLES.decode
    ) -> None:
        """Write a store in which some items have new claims. `as_ntriples` reads an item's stored triples."""
        with ArrayWriter(path) as writer:
            copy = StoreWriter(writer, path)
            for block, start in enumerate(self._starts):
                stored_claims = self._unpack(block, triples=False, decoder=_CLAIMS)
                claims = [new_claims.get(item, claim) for item, claim in enumerate(stored_claims, start)]
                copy.append(pack(claims, list(map(as_ntriples, self._unpack(block, triples=True)))))
            for item in np.flatnonzero(self.kinds == Kind.DROPPED).tolist():
                copy.drop(item)
            copy.finish(self.file.facts)

    def file_of(self, item: int) -> str:
        """The file that an item of a source's store was read from."""
        files = self.file.facts["files"]
        return str(files[bisect_right(files, item, key=itemgetter(0)) - 1][1])

    def records(self, items: Iterable[int]) -> Iterator[Publication]:
        return (claim for claim in self.claims(items) if isinstance(claim, Publication))

    def items(self, *kinds: Kind) -> Array:
        """The numbers of the items of these kinds, ascending."""
        return np.flatnonzero(np.isin(self.kinds, kinds)).astype(np.uint32)

    def of_kind(self, *kinds: Kind) -> HashIndex:
        """The items of these kinds, by the hash of their key."""
        keep = np.isin(self.kinds, kinds)[self.keys.ids]
        return HashIndex(self.keys.hashes[keep], self.keys.ids[keep])


def write_store(path: Path, batches: Iterable[Packed]) -> int:
    """Write a store of these claims, and return how many they are."""
    with ArrayWriter(path) as writer:
        store = StoreWriter(writer, path)
        for packed in batches:
            store.append(packed)
        store.finish({})
    return len(store)
