"""The people of a whole library, by number, and the rows that they signed."""

from functools import cached_property

import numpy as np

from offprint.core.index import bitmaps
from offprint.core.index.index import Index
from offprint.core.records.identifiers import person_id
from offprint.core.records.model import Signature, person_key
from offprint.core.records.names import cited
from offprint.core.records.text import fold, words
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import NO_IDS, distinct, hash_of, hashes_of

_HOMONYMS = 2_000  # dblp's commonest names have some hundreds of numbers.


class People:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._segments = index.segments
        self._overlay = len(index.segments) - 1
        self._of_overlay = index.joins["people"]
        self._in_base = len(index.segments[0].people) if self._overlay else 0
        self.size = self._in_base + len(self._of_overlay)

    def _numbers(self, segment: int, own: Array) -> Array:
        return self._of_overlay[own] if segment == self._overlay else own

    def _own(self, segment: int, people: Array) -> Array:
        """The segment's own numbers for those of `people` that it has."""
        if segment == self._overlay:
            return np.flatnonzero(np.isin(self._of_overlay, people))
        return np.compress(people < self._in_base, people)

    @cached_property
    def _edited(self) -> list[Array]:
        return [segment.tagged("edited") for segment in self._segments]

    def papers(self, people: Array | int, authored: bool = False) -> Array:
        """The rows of any of these people, each once; if `authored`, without the volumes that they edited."""
        chosen = np.atleast_1d(people)
        ids = [distinct(segment.papers.gather(self._own(n, chosen))) for n, segment in enumerate(self._segments)]
        if authored:
            ids = [own[~bitmaps.holds(edited, own)] for own, edited in zip(ids, self._edited, strict=True)]
        return self._index.join(ids)

    def signers(self, rows: Array) -> tuple[Array, Array]:
        """Every signature of these rows, in order: its place in `rows`, and its person."""
        places, people = [], []
        for number, own_places, ids in self._index.split(rows):
            signers = self._segments[number].signers
            places.append(np.repeat(own_places, signers.lengths(ids)))
            people.append(self._numbers(number, signers.gather(ids)))
        return np.concatenate(places), np.concatenate(people)

    def name(self, person: int) -> str:
        return self.main_names(np.array([person]))[0]

    def main_names(self, people: Array) -> list[str]:
        found = np.empty(len(people), object)
        in_base = people < self._in_base
        for segment, chosen, first in ((self._segments[0], in_base, 0), (self._segments[-1], ~in_base, self._in_base)):
            found[chosen] = [
                segment.names[name].decode() for name in segment.main_name[people[chosen] - first].tolist()
            ]
        return list(found)

    def names(self, person: int) -> list[str]:
        found = [self.name(person)]
        for number, segment in enumerate(self._segments):
            found += sorted(
                segment.names[name].decode() for name in segment.known_as.gather(self._own(number, np.array([person])))
            )
        return list(dict.fromkeys(found))

    def key_hashes(self, person: int) -> list[int]:
        """The hashes of the keys under which sources may describe this person."""
        own = [segment.people[self._own(n, np.array([person]))].tolist() for n, segment in enumerate(self._segments)]
        by_name = [hash_of(person_key("", self.name(person)))]
        return list(dict.fromkeys([*own[0], *own[-1], *by_name]))

    def _keyed(self, key: str) -> Array:
        code = np.uint64(hash_of(key))
        found = [
            self._numbers(
                number, np.arange(segment.people.searchsorted(code), segment.people.searchsorted(code, "right"))
            )
            for number, segment in enumerate(self._segments)
        ]
        return distinct(np.concatenate(found))

    def _bearing(self, names: list[Array]) -> Array:
        found = [self._numbers(n, self._segments[n].bearers.gather(own)) for n, own in enumerate(names)]
        return distinct(np.concatenate(found))

    def find(self, text: str) -> Array:
        """The person with this dblp id, page or full name; several only if the text cannot tell them apart."""
        for key in (person_key(person_id(text) or text), person_key("", text)):
            if len(found := self._keyed(key)):
                return found
        if len(found := self._bearing([segment.name_ids.find(person_key("", text)) for segment in self._segments])):
            return found
        return self._spelled(text, numbered=False)

    def namesakes(self, name: str) -> Array:
        """Everyone who is cited by this name."""
        base = cited(name)
        hashes = hashes_of(person_key("", f"{base} {number:04}" if number else base) for number in range(_HOMONYMS))
        return self._bearing([segment.name_ids.join(hashes)[1] for segment in self._segments])

    def namesakes_ignoring_accents(self, name: str) -> Array:
        """The same, whatever the case and accents. Far slower."""
        return self._spelled(cited(name), numbered=True)

    def _spelled(self, text: str, numbered: bool) -> Array:
        wanted = fold(text)
        if not wanted:
            return NO_IDS
        names = []
        for segment in self._segments:
            index = segment.words["author"]
            found = distinct(index.with_phrase([index.span(word, whole=True) for word in wanted.split()]))
            found = found[index.texts.lengths(found) <= wanted.count(b" ") + 1 + numbered]
            spelled = (segment.names[name].decode() for name in found.tolist())
            names.append(found[[fold(cited(name) if numbered else name) == wanted for name in spelled]])
        return self._bearing(names)

    def of_signature(self, key: str, signature: Signature) -> int | None:
        """The person who signed this record so."""
        rows = self._index.by_keys([key])
        for record in self._index.records(rows):
            if signature in record.creators:
                return int(self.signers(rows)[1][record.creators.index(signature)])
        found = self.find(signature.pid or signature.name)
        return int(found[0]) if len(found) else None

    def suggest(self, text: str, most: int) -> list[tuple[int, int]]:
        """People with a name in which each typed word begins a word, and their papers, the most prolific first."""
        typed = words(text)
        if sum(map(len, typed)) < 3:
            return []
        candidates = []
        for number, segment in enumerate(self._segments):
            index = segment.words["author"]
            rarest, *others = sorted((index.holding(index.span(word)) for word in typed), key=len)
            for names in others:
                rarest = rarest[bitmaps.holds(bitmaps.from_ids(names, len(segment.names)), rarest)]
            people = distinct(segment.bearers.gather(rarest))
            best = np.argsort(-segment.papers.lengths(people).astype(np.int64), kind="stable")[:most]
            candidates += self._numbers(number, people[best]).tolist()
        counted = [(person, count) for person in set(candidates) if (count := len(self.papers(person)))]
        return sorted(counted, key=lambda entry: (-entry[1], self.name(entry[0])))[:most]
