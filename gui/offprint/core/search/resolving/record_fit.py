"""Judge one record against a reference: how well it fits, and what speaks against being sure of it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from offprint.core.catalog.index.index import Index
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.reference_parts import OF_BOOKS, FreeText, Reading, Structured
from offprint.core.matching.titles import TitleFit, is_recurring
from offprint.core.matching.tokens import Token
from offprint.core.matching.venues import spells_venue
from offprint.core.records.identifiers import bare_arxiv
from offprint.core.records.model import Publication

_YEARS_TO_PUBLISH = 3
_PAPERS = ("article", "inproceedings", "incollection", "preprint")
_THESES = ("phdthesis", "mastersthesis")
_VOLUMES = ("book", "proceedings")
_NOT_VENUES = ("acm", "ieee", "corr", "arxiv")
_OF_JOURNALS = ("journal", "transactions", "trans")
_VENUE_WORDS = 40  # The last words of a text that are tried as a venue's name.
_FEW_WORDS = 4


class Fit(NamedTuple):
    """How well a record fits a reference. Of two, the greater is the better."""

    is_plausible: bool  # It is worth offering to a person.
    is_undoubted: bool = False  # Nothing speaks against it, unless an identifier does.
    title_and_people: bool = False
    # These only choose among records whose title and people agree.
    is_from_dblp: bool = False
    has_no_typo: bool = False
    is_identified: bool = False
    same_page: bool = False
    same_venue: bool = False
    same_standing: bool = False  # Both are preprints, or neither is.
    has_same_label: bool = False
    year_nearness: int = 0
    stands: bool = False  # It has not been withdrawn.
    # These choose among the others.
    people: bool = False
    title: int = 0


class Judgement(NamedTuple):
    """What was made of one record."""

    record: Publication
    fit: Fit
    doubt: str  # A sentence; empty if the reference surely describes the record.
    contradiction: str = ""  # `doi` or `arxiv`, if that is the only doubt.


class Judge:
    """Judges records against one reference."""

    def __init__(self, index: Index, stated: FreeText | Structured, named: Mapping[str, Sequence[Publication]]) -> None:
        """`named` holds the records that the reference's `key`, `doi` and `arxiv` each name."""
        self._index = index
        self._stated = stated
        self._named = named
        self._named_keys = {record.key for records in named.values() for record in records}

    def judge(self, record: Publication) -> Judgement:
        reading = self._stated.reading(record)
        is_identified = record.key in self._named_keys
        is_version = bool(reading.title) and any(_are_one_work(other, record) for other in self._named.get("arxiv", ()))
        if doubt := _doubt_of_title_and_people(reading, record, is_identified or is_version):
            if is_identified or _is_plausible(reading, record):
                return Judgement(record, Fit(True, people=bool(reading.people), title=reading.title or 0), doubt)
            return Judgement(record, Fit(False), doubt)

        same_venue = is_venue_of(self._index, reading.venue, record)
        cites_publication = self._cites_publication(reading)
        same_page = bool(reading.first_page) and _first_page(record) == reading.first_page
        kind = reading.kind
        if not kind and not same_venue:
            if cites_publication:
                kind = "article"
            elif _cites_book(reading) and not (is_identified or same_page):
                kind = "book"
        doubt = _doubt_of_kind(kind, record)
        if not is_identified:
            doubt = (
                doubt
                or _doubt_of_year(reading, record)
                or (_doubt_of_issue(reading, record) if same_venue else self._doubt_of_venue(reading, record))
            )
        is_preprint = record.type == "preprint"
        fit = Fit(
            is_plausible=True,
            is_undoubted=not doubt,
            title_and_people=True,
            is_from_dblp=not record.is_local,
            has_no_typo=reading.title != TitleFit.MISTYPED,
            is_identified=is_identified and not (is_preprint and cites_publication),
            same_page=same_page,
            same_venue=same_venue and not is_preprint,
            same_standing=is_preprint == (reading.kind == "preprint" and not cites_publication),
            has_same_label=reading.title == TitleFit.SAME,
            year_nearness=-abs(_years_off(reading, record)),
            stands=not record.withdrawn,
        )
        if doubt:
            return Judgement(record, fit, doubt)
        if doubt := self._doubt_of_doi(record):
            return Judgement(record, fit, doubt, "doi")
        if doubt := self._doubt_of_arxiv(record):
            return Judgement(record, fit, doubt, "arxiv")
        return Judgement(record, fit, "")

    def _cites_publication(self, reading: Reading) -> bool:
        """Whether the reference is to a paper in a journal or in proceedings."""
        if reading.kind in ("article", "inproceedings") or self._names_a_venue(reading):
            return True
        return any(token.text in (*_OF_JOURNALS, "proc", "proceedings", "conference") for token in reading.venue)

    def _names_a_venue(self, reading: Reading) -> bool:
        """Whether the reference holds the whole name or the acronym of one of the library's venues."""
        acronyms = [token for token in reading.venue if sum(map(str.isupper, token.written)) > 2]
        return bool(_venue_keys(self._index, reading.venue, acronyms))

    def _doubt_of_venue(self, reading: Reading, record: Publication) -> str:
        """Why a reference that does not name the record's venue may cite another edition, as in a journal."""
        if "preprint" in (record.type, reading.kind) or not record.venue_name or not reading.venue:
            return ""
        other_page = bool(reading.first_page and record.pages) and _first_page(record) != reading.first_page
        names_journal = any(token.text in _OF_JOURNALS for token in reading.venue)
        other_kind = names_journal and record.type == "inproceedings"
        if other_page or other_kind or _years_off(reading, record) or self._names_a_venue(reading):
            return f"The record appeared in {record.venue_name}, and the reference names another venue."
        return ""

    def _doubt_of_doi(self, record: Publication) -> str:
        doi = self._stated.identifiers.doi
        if bearers := self._named.get("doi"):
            return _doubt_of_bearers(f"DOI {doi}", bearers, record)
        if doi and record.doi and doi.lower() != record.doi.lower() and not (bare_arxiv(doi) or bare_arxiv(record.doi)):
            return f"The record's DOI is {record.doi}, not {doi}."
        return ""

    def _doubt_of_arxiv(self, record: Publication) -> str:
        number = self._stated.identifiers.arxiv
        if not number:
            return ""
        if bearers := self._named.get("arxiv"):
            return _doubt_of_bearers(f"arXiv number {number}", bearers, record)
        known = {version.arxiv_number for version in (record, *self._index.versions(record))} - {""}
        return f"The record's arXiv number is {min(known)}, not {number}." if known and number not in known else ""


def is_venue_of(index: Index, stated: Sequence[Token], record: Publication) -> bool:
    """Whether some words name the record's venue: by any name that it has had, or by the title of its volume."""
    if not stated:
        return False
    words = [token.text for token in stated]
    if spells_venue(words, record):
        return True
    if _venue_keys(index, stated, stated) & {record.venue_key, *record.joint_venues}:
        return True
    volume = index.get(record.part_of) if record.part_of and not record.book_title else None
    return bool(volume and spells_venue(words, replace(record, book_title=volume.title)))


def _venue_keys(index: Index, whole_name: Sequence[Token], acronyms: Sequence[Token]) -> set[str]:
    """The keys of the venues, other than arXiv, that go by this whole name or by one of the acronyms."""
    names = [" ".join(token.text for token in whole_name)]
    names += [token.text.rstrip("0123456789") for token in acronyms[-_VENUE_WORDS:]]
    keys: set[str] = set()
    for name in names:
        if len(name) > 1 and name not in _NOT_VENUES:
            keys.update(map(index.venues.key, index.venues.named(name).tolist()))
    return keys


def _is_plausible(reading: Reading, record: Publication) -> bool:
    """Whether a record whose title or people are in doubt is still worth offering."""
    if reading.people:
        return reading.title != TitleFit.DIFFERENT
    if not reading.title:
        return False
    says_little_else = reading.people is None and len(reading.venue) < _FEW_WORDS
    # A short title, such as "Machine Learning", also stands in references to other works.
    is_telling = reading.people is False or len(record.title.split()) > 2
    return says_little_else or (reading.title > TitleFit.SIMILAR and is_telling)


def _doubt_of_title_and_people(reading: Reading, record: Publication, is_identified: bool) -> str:
    if reading.title is None:
        if not is_identified:
            return "The reference states no title."
    elif reading.title < TitleFit.MISTYPED:
        return f"The record's title is “{record.title}”."
    if reading.people is False and record.creators:
        return "The title agrees, but the authors do not."
    is_volume_without_editors = record.type == reading.kind == "proceedings" and not record.creators
    if not (reading.people or is_identified or is_volume_without_editors):
        return "The title agrees, but the reference names none of the record's authors."
    return ""


def _cites_book(reading: Reading) -> bool:
    """Whether a reference names a publisher, an edition or an ISBN, and no volume that the work is "in"."""
    words = [token.text for token in reading.venue]
    return "in" not in words and bool(OF_BOOKS.search(" ".join(words)))


def _doubt_of_kind(kind: str, record: Publication) -> str:
    """A thesis, book or report is not the paper that has its title, nor the other way round."""
    if kind in ("", "misc", record.type) or record.type == "misc":
        return ""
    if any(kind in family and record.type in family for family in (_PAPERS, _THESES, _VOLUMES)):
        return ""
    return f"The record is another kind of work ({record.type_label})."


def _doubt_of_year(reading: Reading, record: Publication) -> str:
    """A year may be one off, or a few between a preprint and its publication."""
    most_earlier = _YEARS_TO_PUBLISH if record.type == "preprint" else 1
    most_later = _YEARS_TO_PUBLISH if reading.kind == "preprint" else 1
    off = _years_off(reading, record)
    if record.year and not -most_earlier <= off <= most_later:
        return f"The record is from {record.year}, not {record.year - off}."
    return ""


def _doubt_of_issue(reading: Reading, record: Publication) -> str:
    """Why a reference that names the record's venue may cite another piece in it, such as next year's editorial."""
    # A paper that is online before its issue starts on page 1.
    other_page = reading.first_page not in ("", "1") and record.pages and _first_page(record) != reading.first_page
    signs = bool(other_page) + bool(_years_off(reading, record)) + is_recurring(record.title)
    if signs < 2 or "preprint" in (record.type, reading.kind):
        return ""
    pages = f", on pages {record.pages}" if record.pages else ""
    return f"The record appeared in {record.venue_name} {record.year or ''}".strip() + f"{pages}."


def _doubt_of_bearers(identifier: str, bearers: Sequence[Publication], record: Publication) -> str:
    if any(bearer.key == record.key or _are_one_work(bearer, record) for bearer in bearers):
        return ""
    return f"The {identifier} belongs to “{bearers[0].title}” ({bearers[0].key})."


def _are_one_work(one: Publication, other: Publication) -> bool:
    """Whether one is a preprint, or the user's copy, of the other."""
    is_version = "preprint" in (one.type, other.type) or bool(one.arxiv_number) or one.is_local or other.is_local
    return is_version and Comparison(one, other).same_work


def _first_page(record: Publication) -> str:
    return re.split("[-:]", record.pages)[0]


def _years_off(reading: Reading, record: Publication) -> int:
    """How many years after the nearest stated year the record is dated; 0 if either has none."""
    if not record.year:
        return 0
    return min((record.year - year for year in reading.years), key=abs, default=0)
