"""Decide which record a reference means, and whether that is sure. A wrong `found` is far worse than `unsure`."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from operator import attrgetter
from typing import Literal

import numpy as np

from offprint.core import limits
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.index.names import title_hash
from offprint.core.catalog.storage.arrays import RowIds
from offprint.core.catalog.storage.tables import distinct
from offprint.core.matching.reference_parts import FreeText, Structured
from offprint.core.matching.references import Reference
from offprint.core.matching.venues import names_just
from offprint.core.records.model import Publication
from offprint.core.records.text import words
from offprint.core.search.language import loose_text
from offprint.core.search.ranking.lexicon import Lexicon
from offprint.core.search.ranking.nearby import nearest
from offprint.core.search.ranking.scoring import score
from offprint.core.search.ranking.typed_words import Word
from offprint.core.search.resolving.record_fit import Judge, Judgement, is_venue_of

MOST_CANDIDATES = 5
_READ = 20  # Records that are compared with a reference, of those with its title or identifier.
_READ_NEAR = 8  # And of those that have most of its words.
_SCORED = 60
_POSTINGS = 250_000
_MOST_TITLED = 5_000
_SHORT = 8  # Words. With fewer, one typo may hide the record unless it is corrected.

Verdict = Literal["found", "unsure", "none"]
View = Callable[[Publication], Publication | None]


@dataclass(frozen=True)
class Resolution:
    """What a reference or a citation key was found to mean."""

    verdict: Verdict
    record: Publication | None = None  # Only if found.
    candidates: tuple[Publication, ...] = ()  # Up to five, best first. Under `none`, merely the nearest.
    reason: str = ""  # A sentence on why nothing was found for sure.
    contradiction: str = ""  # `doi` or `arxiv`, if that alone speaks against the first candidate.
    plausible: tuple[Publication, ...] = ()  # Of an unsure one's candidates, those that are more than merely near.


class Resolver:
    """Resolves references against one index."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index = index
        self._lexicon = lexicon

    def resolve(
        self, reference: str | Reference, view: View | None = None, among: Sequence[Publication] | None = None
    ) -> Resolution:
        """The record that a reference means. `view` may replace each record before it is compared, or hide it."""
        size = len(reference if isinstance(reference, str) else reference.title + reference.venue)
        if size > limits.REFERENCE_CHARACTERS:
            return Resolution(
                "none", reason=f"A reference may have at most {limits.REFERENCE_CHARACTERS:,} characters."
            )
        stated = (
            FreeText(reference, self.is_word) if isinstance(reference, str) else Structured(reference, self.is_word)
        )
        named = self._named(stated.identifiers, view)
        judge = Judge(self._index, stated, named)
        sought = cache(partial(self._words, stated))
        titled = (
            self._records(self._titled(stated, sought), view)
            if among is None
            else filter(None, map(view or copy, among))
        )
        candidates = [*chain.from_iterable(named.values()), *titled]
        judged = {record.key: judge.judge(record) for record in candidates}
        if among is None and not any(map(_settles, judged.values())) and sought():
            near, _ = nearest(self._index, sought(), self._index.live, _POSTINGS, _SCORED)
            for record in self._records(near[:_READ_NEAR], view):
                if record.key not in judged:
                    judged[record.key] = judge.judge(record)
        return _conclude(sorted(judged.values(), key=attrgetter("fit"), reverse=True))

    def is_venue_of(self, venue: str, record: Publication) -> bool:
        """Whether a typed name is that of the record's venue, and not one that merely resembles it."""
        return names_just(venue, record, lambda words: is_venue_of(self._index, words, record))

    def is_word(self, word: str) -> bool:
        return self._lexicon.is_title_word(word.encode())

    def _records(self, rows: RowIds, view: View | None) -> list[Publication]:
        records = self._index.records(rows[:_READ])
        return list(filter(None, map(view, records))) if view else records

    def _named(self, stated: Reference, view: View | None) -> dict[str, list[Publication]]:
        """The records that each of the reference's identifiers names."""
        identifiers = {"key": stated.key, "doi": stated.doi, "arxiv": stated.arxiv}
        return {name: self._records(self._index.identified(text), view) for name, text in identifiers.items() if text}

    def _words(self, stated: FreeText | Structured) -> list[Word]:
        texts = loose_text.ends_of([word for word in words(stated.search_text) if len(word) > 1])
        is_short = len(texts) < _SHORT
        return loose_text.weighed(texts, self._lexicon, self._index.venues, prefixes=False, typos=is_short)

    def _titled(self, stated: FreeText | Structured, sought: Callable[[], list[Word]]) -> RowIds:
        """The rows that have one of the reference's possible titles. If they are many, the likeliest are first."""
        title_hashes = [title_hash(b" ".join(title)) for title in stated.possible_titles if title]
        rows = distinct(self._index.by_hash("titles", title_hashes))
        if len(rows) > _READ and sought():
            rows = rows[:_MOST_TITLED]
            return rows[np.argsort(-score(self._index, sought(), rows).total, kind="stable")]
        return rows


def _settles(judgement: Judgement) -> bool:
    """Whether no record with a slightly different title could fit better."""
    return not judgement.doubt and judgement.fit.is_from_dblp and judgement.fit.same_standing


def _conclude(judged: list[Judgement]) -> Resolution:
    """The verdict on some records, of which the best is first."""
    candidates = tuple(judgement.record for judgement in judged[:MOST_CANDIDATES])
    plausible = tuple(judgement.record for judgement in judged[:MOST_CANDIDATES] if judgement.fit.is_plausible)
    if not plausible:
        return Resolution("none", None, candidates, "No record in the library has this title.")
    best, *rivals = judged
    if best.doubt:
        return Resolution("unsure", None, candidates, best.doubt, best.contradiction, plausible)
    if any(rival.fit == best.fit and not rival.doubt for rival in rivals):
        return Resolution("unsure", None, candidates, "Several records fit equally well.", plausible=plausible)
    return Resolution("found", best.record, candidates)
