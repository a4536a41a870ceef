"""Find the close matches of a search: records that lack a typed word, or have it with a typo."""

import numpy as np

from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.records.text import SMALL_WORDS, words
from offprint.core.search.language import loose_text
from offprint.core.search.language.loose_text import Typed
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.ranking.nearby import nearest
from offprint.core.search.ranking.scoring import Known, Scores
from offprint.core.search.ranking.typed_words import Word

_MOST_SHOWN = 30
_SCORED = 1_500
_SCORED_FOR_REFERENCE = 100
_POSTINGS = 2_000_000
_POSTINGS_FOR_REFERENCE = 500_000
LONG_TEXT = 14  # Words. So many others are left that a typo needs no correcting.

# A record is close if it has this much of the typed words' weight, lacks just one, or has this much of its title typed.
_ENOUGH_FOUND = 0.6
_ENOUGH_OF_TITLE = 0.6
_LEAST_FOUND = 0.25
_ENOUGH_WEIGHT = 10.0  # Or if it has words that only about one record in 20,000 has together.


class CloseMatcher:
    """Finds close matches in one index."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index = index
        self._lexicon = lexicon

    def find(
        self, text: Typed, allowed: RowSet, known: Known, is_copied: bool
    ) -> tuple[RowIds, Scores, tuple[str, ...]]:
        """The allowed rows that are close to the text, best first, their scores, and the words meant by any typos.

        A text that `is_copied` from a list of references has the title's very words.
        """
        is_long = bool(text.reference) or len(text.loose_words) > LONG_TEXT
        sought = loose_text.weighed(text.loose_words, self._lexicon, self._index.venues, not is_long, typos=not is_long)
        if not is_copied:
            sought = loose_text.recalled(sought, self._lexicon)
        effort = (_POSTINGS_FOR_REFERENCE, _SCORED_FOR_REFERENCE) if is_long else (_POSTINGS, _SCORED)
        rows, scores = nearest(self._index, sought, allowed, *effort, known)
        has_most = (scores.found >= _ENOUGH_FOUND) | (scores.missing <= 1) | (scores.title_typed >= _ENOUGH_OF_TITLE)
        is_close = has_most & (scores.found >= _LEAST_FOUND)
        enough_weight = min(_ENOUGH_WEIGHT, 2 * self._lexicon.weight(1))  # A small library has no word so rare.
        is_close |= scores.found * sum(word.weight for word in sought) >= enough_weight
        shown = np.flatnonzero(is_close)[:_MOST_SHOWN]
        return rows[shown], scores.of(shown), () if is_long else self._corrections_held(sought, rows[shown])

    def _corrections_held(self, sought: list[Word], rows: RowIds) -> tuple[str, ...]:
        """Those corrections of the typed words that stand in the titles or names of these rows."""
        corrections = [correction for word in sought for correction in self._lexicon.corrections(word.text)]
        if not corrections:
            return ()
        held = set()
        for record in self._index.records(rows):
            held.update(words(" ".join([record.title, *(person.name for person in record.creators)])))
        return tuple(word.decode() for word in dict.fromkeys(corrections) if word in held - SMALL_WORDS)
