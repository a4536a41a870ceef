"""Guess the paper behind a citation key such as `he2016deep`: first author, year, and first words of the title."""

from functools import cache

import numpy as np

from offprint.core.catalog.index import bitmaps
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.catalog.storage.tables import NO_IDS, distinct
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.key_shapes import KeyParts, is_short_dblp_key, key_readings
from offprint.core.matching.titles import without_label
from offprint.core.records.model import Publication
from offprint.core.records.names import split
from offprint.core.records.text import words
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.resolving.key_rarity import SKIPPED_WORDS, KeyRarity
from offprint.core.search.resolving.resolver import MOST_CANDIDATES, Resolution, View

_READ = 1_000
_MOST_JOINED = 6  # Words of a title that a key runs together: three, each perhaps with a hyphen.
_LONGEST_LEFT_OUT = 4  # Letters.
# The longer words that Better BibTeX leaves out of its keys.
_PREPOSITIONS = frozenset(
    b"about above across after against along among around before behind below beneath beside besides between beyond "
    b"despite during except inside since through toward towards under unlike until versus within without".split()
)


class KeyResolver:
    """Resolves citation keys against one index."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index = index
        self._lexicon = lexicon
        self._rarity = KeyRarity(index)

    def resolve(self, key: str, view: View | None = None) -> Resolution:
        """The paper that a key describes; `found` only if one work fits all three parts, and hardly by chance."""
        key = key.strip()
        resolution = Resolution("none", reason="The key is not made of a name, a year and a word.")
        for parts in key_readings(key):
            resolution = self._described(parts, view)
            if resolution.candidates:
                break
        if not is_short_dblp_key(key):
            return resolution
        stored = self._index.records(self._index.by_short_key(key))
        if named := list(filter(None, map(view, stored) if view else stored)):
            named.sort(key=lambda record: record.type == "preprint")
            candidates = tuple(dict.fromkeys([*named, *resolution.candidates]))[:MOST_CANDIDATES]
            return Resolution("unsure", None, candidates, "dblp may give this short key to a paper in each venue.")
        if resolution.candidates:
            return resolution
        return Resolution("none", reason="No paper has this key, or such a first author and year.")

    def _described(self, parts: KeyParts, view: View | None) -> Resolution:
        name, year, word = _joined(parts.name), parts.year, _joined(parts.title)
        rows = self._rows(name, year, word)
        fitting = []
        for stored in self._index.records(rows[:_READ]):
            record = view(stored) if view else stored
            if record and name in _family_forms(record) and (not word or _opening_spelled(word, record)):
                fitting.append(record)
        if not fitting:
            return Resolution("none", reason="No paper has this first author, year and first word.")
        fitting.sort(key=lambda record: (record.is_local, record.type == "preprint", record.year != year))
        of_year = [record for record in fitting if record.year == year]
        possible = [record for record in fitting if _may_be_of_year(record, year)]

        if not of_year:
            doubt = f"The nearest paper is from {fitting[0].year}, not {year}."
        elif not word:
            doubt = "The key has no word of the title."
        elif len(rows) > _READ or not _are_one_paper(possible):
            doubt = "Several papers fit this key."
        elif not self._rarity.is_rare(_family_word(name, of_year[0]), _opening_spelled(word, of_year[0])):
            doubt = "Such a key is common, so it may mean a paper that the library lacks."
        else:
            return Resolution("found", possible[0], tuple(dict.fromkeys(possible + fitting))[:MOST_CANDIDATES])
        return Resolution("unsure", None, tuple(dict.fromkeys(of_year + fitting))[:MOST_CANDIDATES], doubt)

    def _rows(self, name: bytes, year: int, word: bytes) -> RowIds:
        """The rows of about that year whose first author may have the name, and whose title may have the word.

        Either may be several words run together, so the ends of the name and the parts of the word are tried.
        """
        endings = [name] + [name[cut:] for cut in range(1, len(name) - 2)]
        endings = [ending for ending in endings if self._lexicon.frequency(ending, "author")] or [name]
        title_words = []
        if word:
            title_words = self._rarest_parts(word) or [word[:end] for end in range(2, len(word) + 1)]
        found = []
        for segment, live in zip(self._index.segments, self._index.live, strict=True):
            ids = _candidates(segment, endings, year, title_words)
            found.append(ids[bitmaps.holds(live, ids)])
        return self._index.join(found)

    def _rarest_parts(self, letters: bytes) -> list[bytes]:
        """The rarest word of each way to read the letters as a few words that titles use."""

        @cache
        def first_words(rest: bytes) -> list[tuple[int, bytes]]:
            beginnings = (rest[:end] for end in range(1, len(rest) + 1))
            return [(titles, word) for word in beginnings if (titles := self._lexicon.frequency(word, "title"))]

        @cache
        def rarest(rest: bytes, most: int) -> set[tuple[int, bytes]]:
            found = set()
            for titles, word in first_words(rest) if most else ():
                if word == rest:
                    found.add((titles, word))
                else:
                    found.update(min((titles, word), other) for other in rarest(rest[len(word) :], most - 1))
            return found

        return [word for _, word in rarest(letters, _MOST_JOINED)]


def _joined(text: str) -> bytes:
    return b"".join(words(text))


def _candidates(segment: Segment, name_words: list[bytes], year: int, title_words: list[bytes]) -> RowIds:
    """The rows within a year of `year` whose first author has one of `name_words`, and title one of any `title_words`.

    Lists of ids are used, since a bitmap of all of dblp would take longer to make than the whole answer.
    """
    names, titles = segment.words["author"], segment.words["title"]
    name_ids = np.concatenate([names.holding(names.span(word, whole=True)) for word in name_words])
    cells = np.flatnonzero((segment.cell_year >= year - 1) & (segment.cell_year <= year + 1))
    if not len(cells) or not len(name_ids):
        return NO_IDS
    if title_words:
        ids = np.concatenate([titles.holding(titles.span(word, whole=True)) for word in title_words])
    else:
        ids = segment.signed.gather(name_ids)
    ids = distinct(ids[(ids >= segment.cell_edges[cells[0]]) & (ids < segment.cell_edges[cells[-1] + 1])])
    ids = ids[segment.signers.lengths(ids) > 0]
    first_authors = segment.signers.values[segment.signers.offsets[ids]]
    bearers = bitmaps.from_ids(segment.bearers.gather(name_ids), len(segment.people))
    return ids[bitmaps.holds(bearers, first_authors)]


def _family_forms(record: Publication) -> set[bytes]:
    """How a key may give the first author: van den Oord as `oord`, `vandenoord` or `van`."""
    if not record.creators:
        return set()
    name = split(record.creators[0])
    return {_joined(name.last), _joined(name.family), *words(name.family)[:1], *words(name.last)[-1:]}


def _family_word(name: bytes, record: Publication) -> bytes:
    """The word of the first author's family name that a key's `name` stands for."""
    family_words = words(split(record.creators[0]).family)
    return family_words[-1] if family_words and name not in family_words else name


def _opening_spelled(word: bytes, record: Publication) -> list[bytes]:
    """The stretch of the title that a key's `word` runs together; none if it does not fit the title.

    It may begin at any word up to the first telling one, and leave out short words and prepositions.
    """
    for title in (record.title, without_label(record.title)):
        title_words = words(title)
        for start, first in enumerate(title_words):
            rests = {word.removeprefix(first)} if word.startswith(first) else set()  # What is left to be spelled.
            end = start + 1
            while rests and b"" not in rests and end < len(title_words):
                following = title_words[end]
                shorter = {rest.removeprefix(following) for rest in rests if rest.startswith(following)}
                may_be_left_out = len(following) <= _LONGEST_LEFT_OUT or following in _PREPOSITIONS
                rests = rests | shorter if may_be_left_out else shorter
                end += 1
            if b"" in rests:
                return title_words[start:end]
            if first not in SKIPPED_WORDS and first not in _PREPOSITIONS:
                break
    return []


def _may_be_of_year(record: Publication, year: int) -> bool:
    """A key is often made from a paper's preprint, which is a year older, or for a preprint's later paper."""
    return record.year in (year, year - 1 if record.type == "preprint" else year + 1)


def _are_one_paper(records: list[Publication]) -> bool:
    """Whether the records are one paper, with its preprints and the user's copies."""
    first = records[0]
    published = [record for record in records if record.type != "preprint" and not record.is_local]
    if len(published) > 1 and published[0].year == published[1].year:
        return False
    return all(Comparison(other, first).same_work for other in records)
