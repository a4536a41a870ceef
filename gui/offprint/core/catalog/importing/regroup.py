"""Bring together, on disk, the triples of resources that are scattered through a large file."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec import msgpack

from offprint.core import limits
from offprint.core.catalog.storage.store import StoreWriter
from offprint.core.catalog.storage.tables import HashIndex, firsts, hash_of, hashes_of
from offprint.core.formats.batch import Batch
from offprint.core.formats.rdf import reader as rdf_reader
from offprint.core.formats.rdf.graph import Graph, by_subject, key_of
from offprint.core.formats.rdf.terms import Triple

_TRIPLES = msgpack.Decoder(list[Triple])
_BATCH_TRIPLES = 30_000
_STEP = 50_000

Strays = tuple[list[tuple[str, bytes]], bytes]  # Triples by subject, and the hashes of the blank nodes they point to.


def pack_strays(triples: list[Triple]) -> Strays:
    linked = hashes_of(term for _, _, term in triples if term[0] == "_")
    return [(subject, msgpack.encode(group)) for subject, group in by_subject(triples).items()], linked.tobytes()


class Regrouper:
    """Holds the strays of one file, whose other resources are in `store` from item `start` on."""

    def __init__(self, scratch: Path, store: StoreWriter, start: int) -> None:
        self._path = scratch / "strays.sqlite"
        self._store = store
        self._start = start
        self._linked = bytearray()
        self._database = sqlite3.connect(self._path, isolation_level=None)
        self._database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000;"
            "CREATE TABLE strays (subject TEXT, triples BLOB); BEGIN"
        )

    def close(self) -> None:
        self._database.close()
        self._path.unlink()

    def add(self, strays: Strays) -> None:
        packed_by_subject, linked_blank_nodes = strays
        self._database.executemany("INSERT INTO strays VALUES (?, ?)", packed_by_subject)
        self._linked += linked_blank_nodes

    def batches(self, file: str) -> Iterator[tuple[Batch, float]]:
        """The scattered resources, mapped, and how far along that is."""
        stored = HashIndex.of(self._store.since(self._start)[0])
        self._database.execute("CREATE INDEX by_subject ON strays (subject)")
        total = self._take_back_incomplete(stored)
        graph: Graph = {}
        roots: list[str] = []
        size = done = 0
        for subjects in self._subjects():
            for subject in subjects:
                roots.append(subject)
                size += self._load(subject, graph)
                if size > _BATCH_TRIPLES:
                    done += len(roots)
                    yield self._map(roots, graph, stored, file), min(done / max(total, 1), 1)
                    graph, roots, size = {}, [], 0
        yield self._map(roots, graph, stored, file), 1.0

    def _take_back_incomplete(self, stored: HashIndex) -> int:
        """Make strays of the stored resources that only seemed complete. Returns how many subjects had strays."""
        stored_twice = stored.hashes[~firsts(stored.hashes)]
        incomplete = set(stored.join(stored_twice)[1].tolist())
        total = 0
        for subjects in self._subjects():
            incomplete.update(stored.join(hashes_of(map(key_of, subjects)))[1].tolist())
            total += len(subjects)
        for item in sorted(incomplete):
            self._take_back(self._start + item)
        if orphans := self._orphans():
            for item, subjects in self._store.subjects(self._start):
                if item - self._start not in incomplete and orphans.join(hashes_of(set(subjects)))[0].size:
                    self._take_back(item)
        return total

    def _take_back(self, item: int) -> None:
        self.add(pack_strays(self._store.triples(item)))
        self._store.drop(item)

    def _orphans(self) -> HashIndex | None:
        """The blank nodes that no stray points to. They belong to stored resources, which only a scan can find."""
        linked = np.frombuffer(self._linked, np.uint64)
        linked.sort()
        found = [np.zeros(0, np.uint64)]
        for subjects in self._subjects(blank=True):
            hashes = hashes_of(subjects)
            is_unlinked = linked.searchsorted(hashes) == linked.searchsorted(hashes, "right")
            found.append(hashes[is_unlinked])
        return HashIndex.of(np.concatenate(found)) if any(map(len, found)) else None

    def _subjects(self, blank: bool = False) -> Iterator[list[str]]:
        """The strays' subjects, in lists: the blank nodes, or else the IRIs."""
        comparison = ">" if blank else "<"  # An IRI starts with `<`, which sorts before a blank node's `_:`.
        cursor = self._database.execute(f"SELECT DISTINCT subject FROM strays WHERE subject {comparison} '_'")
        while rows := cursor.fetchmany(_STEP):
            yield [row[0] for row in rows]

    def _strays_of(self, subject: str) -> list[Triple]:
        triples: list[Triple] = []
        for (packed,) in self._database.execute("SELECT triples FROM strays WHERE subject = ?", (subject,)):
            triples += _TRIPLES.decode(packed)
            if len(triples) > limits.RECORD_TRIPLES:
                break
        return triples

    def _load(self, root: str, graph: Graph) -> int:
        """Add a subject and its blank nodes to `graph`, up to just past the limit on a record's triples."""
        waiting = [root]
        size = 0
        while waiting and size <= limits.RECORD_TRIPLES:
            subject = waiting.pop()
            if subject not in graph and (triples := self._strays_of(subject)):
                graph[subject] = triples
                size += len(triples)
                waiting += [term for _, _, term in triples if term[0] == "_"]
        return size

    def _map(self, roots: list[str], graph: Graph, stored: HashIndex, file: str) -> Batch:
        """Map `roots`, once the people and journals that they name are in `graph` too."""
        for term in rdf_reader.needs(graph) - graph.keys():
            triples = self._strays_of(term)
            if not triples:
                for item in stored.find_hash(hash_of(key_of(term))).tolist():
                    triples += [triple for triple in self._store.triples(self._start + item) if triple[0] == term]
            if triples:
                graph[term] = triples
        return rdf_reader.read_whole(graph, file, roots)
