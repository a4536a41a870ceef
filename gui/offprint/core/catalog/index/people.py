"""The people of a whole library, by number, and the rows that they signed."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Array, Marks, PersonIds, RowIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct, firsts, hash_of, hashes_of, largest, offsets_of
from offprint.core.records.identifiers import person_id
from offprint.core.records.model import Signature, person_key
from offprint.core.records.names import cited
from offprint.core.records.text import fold, words

_SAMPLED_PAPERS = 15  # That are read in search of a person's id and ORCID.
_HOMONYMS = 2_000  # dblp's commonest names have some hundreds of numbers.


def _main_names(segment: Segment, people: PersonIds) -> list[str]:
    return [segment.names[name].decode() for name in segment.main_name[people].tolist()]


def _is_among(people: PersonIds, wanted: PersonIds) -> Marks:
    """`isin` takes many times as long for one person, which is the usual case."""
    return people == int(wanted[0]) if len(wanted) == 1 else np.isin(people, wanted)


class People:
    """Finds people by name or id, and leads from people to rows and back.

    People are numbered through the segments. One who is in several has the number from the lowest.
    """

    def __init__(
        self, index: Index, redirect: Callable[[str], str] = str, merged: Mapping[int, int] | None = None
    ) -> None:
        """`redirect` gives the key of the person that dblp has merged a person's key into, or else the same key.

        `merged` leads from each person who is really another to that other, whose number then stands for both.
        """
        self._index = index
        self._segments = index.segments
        self._redirect = redirect
        merges = sorted((merged or {}).items())
        self._absorbed, self._absorbing = np.array(merges, np.int64).reshape(-1, 2).T
        self._numbers = [self._after_merges(joins["people"]) for joins in index.joins]  # The lowest segment has none.
        self._starts: list[int] = offsets_of(np.array([len(segment.people) for segment in index.segments])).tolist()
        self.size = self._starts[-1]

    def _after_merges(self, people: PersonIds) -> PersonIds:
        if not len(self._absorbed):
            return people
        nearest = self._absorbed[:-1].searchsorted(people)
        return np.where(self._absorbed[nearest] == people, self._absorbing[nearest], people).astype(people.dtype)

    def _from_segment(self, segment: int, local: PersonIds) -> PersonIds:
        """The library's numbers for some of a segment's people."""
        return self._numbers[segment][local] if segment else self._after_merges(local)

    def _in_segment(self, segment: int, people: PersonIds | int) -> PersonIds:
        """A segment's numbers for those of `people` that it has."""
        wanted = np.atleast_1d(people)
        if segment:
            return np.flatnonzero(_is_among(self._numbers[segment], wanted))
        if len(self._absorbed):
            wanted = np.concatenate([wanted, self._absorbed[_is_among(self._absorbing, wanted)]])
        return np.compress(wanted < self._starts[1], wanted)

    @cached_property
    def _edited(self) -> RowSet:
        return self._index.rows_tagged("edited")

    def papers(self, people: PersonIds | int, authored: bool = False) -> RowIds:
        """The rows of any of these people, each once; if `authored`, without the volumes that they edited."""
        ids_by_segment = []
        for number, segment in enumerate(self._segments):
            ids = distinct(segment.papers.gather(self._in_segment(number, people)))
            ids_by_segment.append(ids[~bitmaps.holds(self._edited[number], ids)] if authored else ids)
        return self._index.join(ids_by_segment)

    def signers(self, rows: RowIds) -> tuple[Array, PersonIds]:
        """Every signature of these rows, in order: its place in `rows`, and its person."""
        places, people = [], []
        for number, segment_places, ids in self._index.split(rows):
            signers = self._segments[number].signers
            places.append(np.repeat(segment_places, signers.lengths(ids)))
            people.append(self._from_segment(number, signers.gather(ids)))
        return np.concatenate(places), np.concatenate(people)

    def paper_totals(self) -> Array:
        """For each person, at least as many as they have papers: masked rows count too."""
        totals = np.zeros(self.size, np.uint32)
        totals[: self._starts[1]] = np.diff(self._segments[0].papers.offsets)
        np.add.at(totals, self._absorbing, totals[self._absorbed])
        totals[self._absorbed] = 0
        for segment, numbers in zip(self._segments[1:], self._numbers[1:], strict=True):
            np.add.at(totals, numbers, np.diff(segment.papers.offsets))
        return totals

    def papers_among(self, people: PersonIds, rows: RowSet) -> Array:
        """For each of these distinct people, how many of `rows` they signed."""
        counts = np.zeros(len(people), np.int64)
        order = np.argsort(people)
        for number, segment in enumerate(self._segments):
            local = self._in_segment(number, people)
            lengths = segment.papers.lengths(local)
            held_before = offsets_of(bitmaps.holds(rows[number], segment.papers.gather(local)))
            places = order[people.searchsorted(self._from_segment(number, local), sorter=order)]
            np.add.at(counts, places, np.diff(held_before[offsets_of(lengths)]))
        return counts

    def signature_counts(self, rows: RowSet) -> tuple[PersonIds, Array]:
        """Everyone who signed some of `rows`, and how often."""
        signers = []
        for number, segment in enumerate(self._segments):
            signers.append(self._from_segment(number, segment.signers.gather(bitmaps.ids(rows[number]))))
        ordered = np.sort(np.concatenate(signers))
        starts = np.flatnonzero(firsts(ordered))
        return ordered[starts], np.diff(starts, append=len(ordered))

    def signatures(self, person: int) -> list[Signature]:
        """How a person signed a few of their papers."""
        rows = self.papers(person)
        rows = distinct(np.concatenate([rows[:_SAMPLED_PAPERS], rows[-2:]]))  # The newest, and the last added.
        places, people = self.signers(rows)
        signatures = []
        for place, record in enumerate(self._index.records(rows)):
            for position in np.flatnonzero(people[places == place] == person).tolist():
                signatures.append(record.creators[position])
        return signatures

    def name(self, person: int) -> str:
        """The person's main name, with its homonym number."""
        return self.main_names(np.array([person]))[0]

    def main_names(self, people: PersonIds) -> list[str]:
        """The main name of each of these people."""
        found = np.empty(len(people), object)
        for segment, (start, end) in zip(self._segments, pairwise(self._starts), strict=True):
            is_inside = (people >= start) & (people < end)
            found[is_inside] = _main_names(segment, people[is_inside] - start)
        return list(found)

    def names(self, person: int) -> list[str]:
        """Every name that the person is known by, the main one first."""
        found = [self.name(person)]
        for number, segment in enumerate(self._segments):
            name_ids = segment.known_as.gather(self._in_segment(number, person))
            found += sorted(segment.names[name].decode() for name in name_ids)
        return list(dict.fromkeys(found))

    def key_hashes(self, person: int) -> list[int]:
        """The hashes of the keys under which sources may describe this person."""
        hashes = []
        for number, segment in enumerate(self._segments):
            hashes += segment.people[self._in_segment(number, person)].tolist()
        hashes.append(hash_of(person_key("", self.name(person))))
        return list(dict.fromkeys(hashes))

    def _with_key(self, key: str) -> PersonIds:
        code = np.uint64(hash_of(key))
        found = []
        for number, segment in enumerate(self._segments):
            first, end = segment.people.searchsorted(code), segment.people.searchsorted(code, "right")
            found.append(self._from_segment(number, np.arange(first, end)))
        return self._still_known(distinct(np.concatenate(found)))

    def _still_known(self, people: PersonIds) -> PersonIds:
        """Without those of these distinct people who only signed rows that are masked now."""
        if not len(people) or not len(self._index.masked):
            return people
        is_known = self.papers_among(people, self._index.live) > 0
        for number, segment in enumerate(self._segments):
            local = self._in_segment(number, people)
            is_known |= np.isin(people, self._from_segment(number, local[segment.file["described"][local]]))
        return people[is_known]

    def _bearing(self, names_by_segment: list[Array]) -> PersonIds:
        """The people who bear any of these names, which are given by each segment's numbers for them."""
        found = []
        for number, name_ids in enumerate(names_by_segment):
            found.append(self._from_segment(number, self._segments[number].bearers.gather(name_ids)))
        return self._still_known(distinct(np.concatenate(found)))

    def find(self, text: str) -> PersonIds:
        """The person with this dblp id, page or full name; several only if the text cannot tell them apart."""
        for key in (self._redirect(person_key(person_id(text) or text)), person_key("", text)):
            if len(found := self._with_key(key)):
                return found
        if len(found := self._bearing([segment.name_ids.find(person_key("", text)) for segment in self._segments])):
            return found
        return self._spelled(text, numbered=False)

    def namesakes(self, name: str) -> PersonIds:
        """Everyone who is cited by this name."""
        base = cited(name)
        hashes = hashes_of(person_key("", f"{base} {number:04}" if number else base) for number in range(_HOMONYMS))
        return self._bearing([segment.name_ids.ids_under(hashes) for segment in self._segments])

    def namesakes_ignoring_accents(self, name: str) -> PersonIds:
        """People cited by `name`, ignoring case, accents and homonym numbers. Far slower than `namesakes`."""
        return self._spelled(cited(name), numbered=True)

    def _spelled(self, text: str, numbered: bool) -> PersonIds:
        """People whose name folds to the same as `text`; if `numbered`, once its homonym number is dropped."""
        wanted = fold(text)
        if not wanted:
            return NO_IDS
        most_words = len(wanted.split()) + 1 if numbered else len(wanted.split())
        names = []
        for segment in self._segments:
            index = segment.words["author"]
            found = distinct(index.with_phrase([index.span(word, whole=True) for word in wanted.split()]))
            found = found[index.texts.lengths(found) <= most_words]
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
            best = largest(segment.papers.lengths(people), most)
            candidates += self._from_segment(number, people[best]).tolist()
        counted = [(person, count) for person in set(candidates) if (count := len(self.papers(person)))]
        return sorted(counted, key=lambda entry: (-entry[1], self.name(entry[0])))[:most]
