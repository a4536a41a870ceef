"""What a library's words say about a typed word: how telling it is, and what it may be a slip for."""

import math
from functools import lru_cache

from Stemmer import Stemmer

from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.notable import LONGEST_ACRONYM
from offprint.core.records.text import SMALL_WORDS
from offprint.core.search.ranking.typed_words import SHORTEST_BEGINNING, Halves

SHORTEST_MISTYPED = 4  # Nearly every shorter word is one edit from many others.
_LONGEST_MISTYPED = 30
_RECORDS_PER_SLIP = 500_000  # Titles have typos too: about one title in this many repeats any given one.
_COMMONEST_SLIP = 10  # The commonest typos are repeated this many times as often.
_COMMONER_BY = 20  # A word that the library holds is a slip only for one that is this many times commoner.
_MOST_CORRECTIONS = 4
_SHORTEST_STEM = 4
_EVERYDAY = 100  # A word that is in more titles than one in this many.
_RARE = 1_000
_FEW_USES = 20
_ACRONYM_LENGTHS = range(3, LONGEST_ACRONYM + 1)  # Any two letters are the initials of too many titles.
_MOST_INITIALS_IN_BLEND = 3
_TITLES_IN_AN_ABSTRACT = 10  # It has about as many different words as these.


class Lexicon:
    """The words of an index's titles and names, over all its segments."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._slips = max(1, index.size // _RECORDS_PER_SLIP)
        self.frequency = lru_cache(maxsize=4096)(self._frequency)
        self.halves = lru_cache(maxsize=1024)(self._halves)
        self.corrections = lru_cache(maxsize=256)(self._corrections)

    def _frequency(self, word: bytes, field: str = "", whole: bool = True) -> int:
        """How many titles or names, or with no `field` both, hold the word; unless `whole`, or one that it begins."""
        total = 0
        for segment in self._index.segments:
            for searched in (field,) if field else ("title", "author"):
                words = segment.words[searched]
                total += words.frequency(words.span(word, whole))
        return total

    def weight(self, frequency: int) -> float:
        """How much it says that a record has a word of this frequency: its inverse document frequency."""
        return math.log(2 + self._index.size / max(frequency, 1))

    def weight_in_prose(self, word: bytes) -> float:
        """The most that a word says, judged by abstracts: "each" and "paper" are rare only in titles."""
        weight = math.inf
        for store in self._index.importance[0].stores:
            words = store.abstract_words
            if (uses := words.frequency(words.span(word, whole=True))) > _FEW_USES:
                weight = min(weight, math.log(_TITLES_IN_AN_ABSTRACT * len(store.abstracts) / uses))
        return weight

    def stem(self, word: bytes) -> bytes:
        """What a word's other forms begin with, such as `quantiz`; empty if that is too short to tell anything."""
        stem: bytes = Stemmer("english").stemWord(word) if word.isalpha() else b""
        while not word.startswith(stem):  # The stem of "policy" is "polici".
            stem = stem[:-1]
        return stem if len(stem) >= _SHORTEST_STEM and word not in SMALL_WORDS else b""

    def acronyms(self, word: bytes) -> tuple[bytes, ...]:
        """What a word may be the initials of: itself, and its singular. An everyday word is no name."""
        if word in SMALL_WORDS or self.frequency(word, "title") > max(self._index.size // _EVERYDAY, _FEW_USES):
            return ()
        return tuple(form for form in {word, word.removesuffix(b"s")} if len(form) in _ACRONYM_LENGTHS)

    def blends(self, word: bytes) -> list[Halves]:
        """Each way to read a rare word as the beginning of a title's word, and then another or some initials."""
        uses = self.frequency(word, "title", False)
        if uses > max(self._index.size // _RARE, _FEW_USES) or len(word) > _LONGEST_MISTYPED:
            return []
        found = []
        for cut in range(SHORTEST_BEGINNING, len(word) - 2):
            head, tail = word[:cut], word[cut:]
            if self.frequency(head, "title", False) <= uses:
                break
            if len(tail) <= _MOST_INITIALS_IN_BLEND or self.frequency(tail, "title"):
                found.append((head, tail))
        return found

    def is_title_word(self, word: bytes) -> bool:
        """Whether titles use the word too often for it to be a typo."""
        return self.frequency(word, "title") > self._slips

    def _corrections(self, word: bytes) -> list[bytes]:
        """The words of titles and names that `word` may be a typo of, the commonest first."""
        if not SHORTEST_MISTYPED <= len(word) <= _LONGEST_MISTYPED or word.isdigit():
            return []
        if self.frequency(word) > _COMMONEST_SLIP * self._slips:
            return []
        least = _COMMONER_BY * self.frequency(word)
        neighbours = set()
        for segment in self._index.segments:
            for field in ("title", "author"):
                neighbours.update(segment.words[field].one_edit_away(word))
        likely = [neighbour for neighbour in sorted(neighbours) if self.frequency(neighbour) > least]
        return sorted(likely, key=self.frequency, reverse=True)[:_MOST_CORRECTIONS]

    def _halves(self, word: bytes) -> tuple[Halves, ...]:
        """Each way to read a word as two known words that were run together."""
        cuts = range(1, len(word) - 2) if len(word) <= _LONGEST_MISTYPED else ()
        pairs = [(word[:cut], word[cut:]) for cut in cuts]
        return tuple(pair for pair in pairs if self.frequency(pair[1]) and self.frequency(pair[0]))
