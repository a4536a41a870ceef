"""Decide which record a reference means, and whether that is sure. A wrong `found` is far worse than `unsure`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.index.index import Index
from offprint.core.index.names import title_hash
from offprint.core.records.identifiers import bare_arxiv
from offprint.core.records.model import Publication
from offprint.core.records.text import words
from offprint.core.search import agreement, typed
from offprint.core.search.agreement import TitleFit
from offprint.core.search.lexicon import Lexicon
from offprint.core.search.nearby import nearest
from offprint.core.search.readings import FreeText, Reading, Structured
from offprint.core.search.references import Reference
from offprint.core.search.scoring import Word, score
from offprint.core.storage.arrays import RowIds
from offprint.core.storage.tables import distinct

MOST_CANDIDATES = 5
_READ = 12  # Records that are compared with a reference, from each way of finding them.
_SCORED = 60
_POSTINGS = 250_000
_MOST_WORDS = 400
_YEARS_TO_PUBLISH = 3
_PAPERS = ("article", "inproceedings", "incollection", "preprint")
_THESES = ("phdthesis", "mastersthesis")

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


class _Fit(NamedTuple):
    """How well a record fits a reference. Of two, the greater is the better."""

    is_sure: bool
    is_plausible: bool
    title_and_people: bool
    is_from_dblp: bool
    title: int
    is_identified: bool
    same_page: bool
    same_venue: bool
    same_standing: bool  # Both are preprints, or neither is.
    year_nearness: int
    stands: bool  # It has not been withdrawn.


class _Judged(NamedTuple):
    record: Publication
    fit: _Fit
    doubt: str
    contradiction: str


class Resolver:
    """Resolves references against one index."""

    def __init__(self, index: Index, lexicon: Lexicon) -> None:
        self._index = index
        self._lexicon = lexicon

    def resolve(self, reference: str | Reference, view: View | None = None) -> Resolution:
        """The record that a reference means. `view` may replace each record before it is compared, or hide it."""
        size = len(reference if isinstance(reference, str) else reference.title + reference.venue)
        if size > limits.REFERENCE_CHARACTERS:
            return Resolution(
                "none", reason=f"A reference may have at most {limits.REFERENCE_CHARACTERS:,} characters."
            )
        stated = (
            FreeText(reference, self._is_word) if isinstance(reference, str) else Structured(reference, self._is_word)
        )
        named = self._named(stated.identifiers, view)
        judged: dict[str, _Judged] = {}

        def judge(records: Sequence[Publication]) -> None:
            for record in records:
                if record.key not in judged:
                    judged[record.key] = self._judge(record, stated, named)

        judge([record for records in named.values() for record in records])
        titled = self._titled(stated)
        if len(titled) > _READ:
            titled = titled[np.argsort(-score(self._index, self._words(stated), titled).total, kind="stable")]
        judge(self._records(titled, view))
        is_settled = any(found.fit.is_sure and found.fit.is_from_dblp for found in judged.values())
        if not is_settled and (sought := self._words(stated)):
            judge(self._records(nearest(self._index, sought, self._index.live, _POSTINGS, _SCORED)[0], view))
        return self._conclude(sorted(judged.values(), key=lambda found: found.fit, reverse=True))

    def is_venue_of(self, venue: str, record: Publication) -> bool:
        """Whether a text names the record's venue, by any of that venue's names."""
        return self._same_venue(Structured(Reference(record.title, venue=venue), self._is_word).reading(record), record)

    def _is_word(self, word: str) -> bool:
        return self._lexicon.is_title_word(word.encode())

    # Finding candidates

    def _records(self, rows: RowIds, view: View | None) -> list[Publication]:
        records = self._index.records(rows[:_READ])
        return list(filter(None, map(view, records))) if view else records

    def _named(self, stated: Reference, view: View | None) -> dict[str, list[Publication]]:
        """The records that each of the reference's identifiers names."""
        identifiers = {"key": stated.key, "doi": stated.doi, "arxiv": stated.arxiv}
        return {name: self._records(self._index.identified(text), view) for name, text in identifiers.items() if text}

    def _words(self, stated: FreeText | Structured) -> list[Word]:
        texts = [word for word in words(stated.search_text) if len(word) > 1]
        if len(texts) > typed.MOST_WORDS:  # The title stands before or after a long list of people.
            texts = texts[: typed.MOST_WORDS // 2] + texts[-typed.MOST_WORDS // 2 :]
        is_short = len(texts) < 8
        return typed.weighed(texts, self._lexicon, self._index.venues, prefixes=False, typos=is_short)

    def _titled(self, stated: FreeText | Structured) -> RowIds:
        """The rows whose title is the stated one or, in free text, any run of its words that begins a phrase."""
        if isinstance(stated, Structured):
            runs = [words(stated.title_text)]
        else:
            phrases = [found for phrase in re.split(r"[^\w\s'’-]", stated.title_text) if (found := words(phrase))]
            runs = []
            for first in range(min(len(phrases), _MOST_WORDS)):
                run: list[bytes] = []
                for phrase in phrases[first : first + 8]:
                    run = run + phrase
                    runs.append(run)
        hashes = [title_hash(run) for run in runs if run]
        return distinct(self._index.by_hash("titles", hashes))[:20_000]

    # Judging them

    def _judge(
        self, record: Publication, stated: FreeText | Structured, named: dict[str, list[Publication]]
    ) -> _Judged:
        reading = stated.reading(record)
        is_identified = any(record.key == other.key for records in named.values() for other in records)
        same_venue = self._same_venue(reading, record)
        is_version = bool(reading.title) and any(_are_one_work(other, record) for other in named.get("arxiv", ()))
        doubt = _doubt_of_title_and_people(reading, record, is_identified or is_version)
        title_and_people = not doubt
        doubt = doubt or _doubt_of_kind(reading, record)
        contradiction = ""
        if not doubt and not is_identified:
            doubt = self._doubt_of_place(reading, record, same_venue)
        if not doubt:
            contradiction, doubt = self._contradiction(stated.identifiers, named, record)
        title = reading.title or TitleFit.DIFFERENT
        is_plausible = title > TitleFit.SIMILAR or (title == TitleFit.SIMILAR and bool(reading.people))
        if reading.title is None and reading.people:
            is_plausible = True
        if title == TitleFit.SIMILAR and reading.people is None and len(reading.venue) < 4:
            is_plausible = True
        fit = _Fit(
            is_sure=not doubt,
            is_plausible=is_plausible or is_identified,
            title_and_people=title_and_people,
            is_from_dblp=title_and_people and not record.is_local,
            title=title if is_plausible else 0,
            is_identified=is_identified and (record.type != "preprint" or not self._names_a_venue(reading)),
            same_page=title_and_people and bool(reading.first_page) and _first_page(record) == reading.first_page,
            same_venue=title_and_people and same_venue and record.type != "preprint",
            same_standing=title_and_people and (record.type == "preprint") == (reading.kind == "preprint"),
            year_nearness=-abs(_years_off(reading, record)) if title_and_people else 0,
            stands=not (title_and_people and record.withdrawn),
        )
        return _Judged(record, fit, doubt, contradiction)

    def _venues_named(self, reading: Reading, only_acronyms: bool) -> set[str]:
        """The keys of the library's venues that the reference names, other than arXiv."""
        venues = self._index.venues
        names = [" ".join(token.text for token in reading.venue)]
        for token in reading.venue[-40:]:
            if not only_acronyms or sum(map(str.isupper, token.written)) > 2:
                names.append(token.text.rstrip("0123456789"))
        names = [name for name in names if len(name) > 1 and name not in ("acm", "ieee", "corr", "arxiv")]
        return {venues.key(number) for name in names for number in venues.named(name).tolist()}

    def _names_a_venue(self, reading: Reading) -> bool:
        return reading.kind in ("article", "inproceedings") or bool(self._venues_named(reading, only_acronyms=True))

    def _same_venue(self, reading: Reading, record: Publication) -> bool:
        if not reading.venue or (reading.title or 0) < TitleFit.MISTYPED:
            return False
        stated = [token.text for token in reading.venue]
        if agreement.spells_venue(stated, record):
            return True
        if self._venues_named(reading, only_acronyms=False) & {record.venue_key, *record.joint_venues}:
            return True
        volume = self._index.get(record.part_of) if record.part_of and not record.book_title else None
        return bool(volume and agreement.spells_venue(stated, replace(record, book_title=volume.title)))

    def _doubt_of_place(self, reading: Reading, record: Publication, same_venue: bool) -> str:
        """What the year and the venue say against a record. A preprint and its published version are one work."""
        off = _years_off(reading, record)
        if record.type == "preprint" and reading.kind != "preprint":
            earliest, latest = -_YEARS_TO_PUBLISH, 1
        elif reading.kind == "preprint" or (not reading.venue and record.type in _PAPERS):
            earliest, latest = -1 if record.type != "preprint" else -_YEARS_TO_PUBLISH, _YEARS_TO_PUBLISH
        else:
            earliest, latest = -1, 1
        if not earliest <= off <= latest:
            return f"The record is from {record.year}, not {(record.year or 0) - off}."
        if same_venue or "preprint" in (record.type, reading.kind) or not record.venue_name:
            return ""
        other_page = bool(reading.first_page and record.pages) and _first_page(record) != reading.first_page
        is_journal_of_conference = record.type == "inproceedings" and any(
            token.text in ("journal", "transactions", "trans") for token in reading.venue
        )
        if (
            self._venues_named(reading, only_acronyms=True)
            or is_journal_of_conference
            or (reading.venue and (off or other_page))
        ):
            return f"The record appeared in {record.venue_name}, and the reference names another venue."
        return ""

    def _contradiction(
        self, stated: Reference, named: dict[str, list[Publication]], record: Publication
    ) -> tuple[str, str]:
        """Which of the reference's identifiers is not this work's, and a sentence that says so."""
        if not stated.doi and not stated.arxiv:
            return "", ""
        versions = [record, *self._index.versions(record)]
        for name, label, value in (("doi", "DOI", stated.doi), ("arxiv", "arXiv number", stated.arxiv)):
            bearers = named.get(name, [])
            if not value or any(bearer.key == record.key for bearer in bearers):
                continue
            if bearers:
                if not any(_are_one_work(bearer, record) for bearer in bearers):
                    return name, f"The {label} {value} belongs to “{bearers[0].title}” ({bearers[0].key})."
            elif name == "doi":
                if (
                    record.doi
                    and not bare_arxiv(record.doi)
                    and not bare_arxiv(value)
                    and record.doi.lower() != value.lower()
                ):
                    return name, f"The record's DOI is {record.doi}, not {value}."
            elif (numbers := {version.arxiv_number for version in versions} - {""}) and value not in numbers:
                return name, f"The record's arXiv number is {min(numbers)}, not {value}."
        return "", ""

    def _conclude(self, judged: list[_Judged]) -> Resolution:
        candidates = tuple(found.record for found in judged[:MOST_CANDIDATES])
        if not judged or not judged[0].fit.is_plausible:
            return Resolution("none", None, candidates, "No record in the library has this title.")
        plausible = tuple(found.record for found in judged[:MOST_CANDIDATES] if found.fit.is_plausible)
        best, rivals = judged[0], judged[1:]
        if best.doubt:
            return Resolution("unsure", None, candidates, best.doubt, best.contradiction, plausible)
        if any(rival.fit == best.fit for rival in rivals):
            return Resolution("unsure", None, candidates, "Several records fit equally well.", plausible=plausible)
        return Resolution("found", best.record, candidates)


def _are_one_work(one: Publication, other: Publication) -> bool:
    """Whether one is a preprint, or the user's copy, of the other."""
    is_version = "preprint" in (one.type, other.type) or bool(one.arxiv_number) or one.is_local or other.is_local
    same_title = title_hash(words(agreement.without_label(one.title))) == title_hash(
        words(agreement.without_label(other.title))
    )
    return is_version and same_title and bool(other.creators) and agreement.people_agree(one.creators, other)


def _first_page(record: Publication) -> str:
    return re.split("[-:]", record.pages)[0]


def _years_off(reading: Reading, record: Publication) -> int:
    """How many years after the nearest stated year the record is dated; 0 if either has none."""
    if not record.year:
        return 0
    return min((record.year - year for year in reading.years), key=abs, default=0)


def _doubt_of_title_and_people(reading: Reading, record: Publication, is_identified: bool) -> str:
    if reading.title is None:
        if not is_identified:
            return "The reference states no title."
    elif reading.title < TitleFit.MISTYPED:
        return f"The record's title is “{record.title}”."
    if reading.people is False and record.creators:
        return "The title agrees, but the authors do not."
    if not reading.people and not is_identified:
        return "The title agrees, but the reference names none of the record's authors."
    return ""


def _doubt_of_kind(reading: Reading, record: Publication) -> str:
    """A thesis, book or report is not the paper that has its title, nor the other way round."""
    if reading.kind in ("", "misc") or record.type == "misc":
        return ""
    same_family = any(reading.kind in family and record.type in family for family in (_PAPERS, _THESES))
    if same_family or reading.kind == record.type or {reading.kind, record.type} == {"book", "proceedings"}:
        return ""
    return f"The record is another kind of work ({record.type_label})."
