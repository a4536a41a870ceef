"""Ask the finder which record an entry cites, and hold its answer to what a change of the entry needs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from offprint.core.checking.authors import pair_up
from offprint.core.checking.differences import PAPERS, VenueFit, names_venue
from offprint.core.checking.habits import VENUE_FIELDS
from offprint.core.checking.titles import same_words
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.citation import IN_BOOK, completed, container
from offprint.core.library.library import Library
from offprint.core.matching import pages
from offprint.core.matching.comparison import Comparison
from offprint.core.matching.references import Reference
from offprint.core.matching.titles import TitleFit, is_recurring, without_label
from offprint.core.records.merge import correct, merge
from offprint.core.records.model import LOCAL, Publication
from offprint.core.records.side_events import names_side_event
from offprint.core.records.text import year_in
from offprint.core.search.resolving.resolver import Resolution

_NUMBER = re.compile(r"[0-9]+|\b[IVX]{1,4}\b")
_COMPANION_LABEL = re.compile(r"(?i)(?<!extended )abstract|poster|demo")
_PAGES_OF_SUMMARY = 3
_TELLING_WORDS = 4  # A title with so many is seldom that of two works by one person.
_ACRONYM = re.compile(r"\b(?!ACM|IEEE)[A-Z][a-z]*[A-Z]{2,}")
_ELSEWHERE = (VenueFit.UNKNOWN, VenueFit.OTHER)


@dataclass(frozen=True)
class Identity:
    """The record that an entry cites; or else why there is none, and the records that it may cite.

    A record with a reason is that of the cited work, but something speaks against changing the entry unasked.
    """

    record: Publication | None = None
    reason: str = ""
    candidates: tuple[Publication, ...] = ()
    preprint: Publication | None = None  # The cited one, if `record` is its published version.
    nearest: Resolution = field(default_factory=lambda: Resolution("none"))


class Identifier:
    """Identifies entries in the library as it would be without the checked files."""

    def __init__(self, library: Library, checked: Sequence[Path]) -> None:
        self._library = library
        self._checked = checked
        self._is_checked: Callable[[str], bool] = lru_cache(maxsize=None)(self._is_same_file)
        self._volume = lru_cache(maxsize=4096)(lambda key: self._without_checked_file(library.get(key)))

    def identify(self, entry: Entry, typed: Publication, among: Sequence[Publication] | None = None) -> Identity:
        """A preprint that has been published is identified as its published version. `among` spares the search."""
        resolution = self._library.resolve(Reference.of(typed), self._without_checked_file, among)
        if resolution.record:
            identity = self._edition(entry, typed, resolution.record, resolution)
        elif record := self._despite_errors(typed, resolution):
            identity = self._edition(entry, typed, record, resolution)
            identity = replace(identity, reason=identity.reason or resolution.reason)
        else:
            identity = self._in_doubt(typed, resolution)
        return replace(identity, nearest=resolution)

    def _despite_errors(self, typed: Publication, resolution: Resolution) -> Publication | None:
        """The one record that has the title, and also an identifier, most of the people, or the venue and year."""
        ranked = []
        for record in map(self.completed, resolution.candidates):
            same = Comparison(typed, record)
            are_papers = {typed.type, record.type} <= {*PAPERS, "preprint", "misc"}
            if same.title < TitleFit.RELABELLED or is_recurring(record.title) or not are_papers:
                continue
            same_venue = self.venue_fit(typed, record) is VenueFit.SAME and record.type != "preprint"
            is_named = bool(same.doi or (typed.eprint and typed.eprint == record.arxiv_number))
            has_people = bool(same.people or (same.any_person and len(record.title.split()) >= _TELLING_WORDS))
            signs = (has_people, is_named, same_venue and bool(same.year))
            if any(signs):
                same_standing = (typed.type == "preprint") == (record.type == "preprint")
                ranked.append(((*signs, same_venue, same_standing, bool(same.year), not record.is_local), record))
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        return ranked[0][1] if ranked and (len(ranked) == 1 or ranked[0][0] != ranked[1][0]) else None

    def _edition(self, entry: Entry, typed: Publication, cited: Publication, resolution: Resolution) -> Identity:
        """Which publication of a record's work the entry cites."""
        record = self.completed(cited)
        if record.type == "preprint":
            record = self._published(record, typed) or record
        if record.type == "preprint" and typed.type != "preprint" and (names_venue(typed) or typed.pages):
            return Identity(reason=f"The library has only its preprint, {record.key}.")
        venue = self.venue_fit(typed, record)
        if venue is not VenueFit.SAME and not Comparison(typed, record).identified and _may_be_summary(record, typed):
            reason = f"The record, “{record.title}”, may be only a summary, and the entry may cite the full paper."
            return Identity(reason=reason, candidates=(record,))
        if typed.type == "preprint" and cited.key != record.key:
            return Identity(record, preprint=cited)
        if typed.type == "preprint" or record.type not in PAPERS or Comparison(typed, record).identified:
            return Identity(record)
        editions = [other for other in resolution.candidates if _is_other_edition(other, record)]
        if doubt := _doubt_of_edition(entry, typed, record, venue, editions):
            return Identity(reason=doubt, candidates=(record, *map(self.completed, editions)))
        return Identity(record, _doubt_of_place(entry, typed, record, venue))

    def venue_fit(self, typed: Publication, record: Publication) -> VenueFit:
        if not names_venue(typed) or not record.venue_name:
            return VenueFit.UNSTATED
        name = Reference.of(typed).venue
        if same_words(name, container(record)) or self._library.is_venue_of(name, record):
            return VenueFit.SAME
        venues = self._library.venues
        for spelling in (name, *_ACRONYM.findall(name)):
            if any(not venues.key(number).startswith(LOCAL) for number in venues.named(spelling).tolist()):
                return VenueFit.OTHER
        return VenueFit.UNKNOWN

    def _in_doubt(self, typed: Publication, resolution: Resolution) -> Identity:
        if resolution.verdict == "none":
            return Identity()
        named = self._library.named(typed.doi) if typed.doi else []
        named += self._library.named(typed.eprint) if typed.eprint else []
        reason = resolution.reason
        if not resolution.contradiction and any(resolution.candidates[0].key == record.key for record in named):
            reason = f"{typed.doi or typed.eprint} identifies {resolution.candidates[0].key}. {reason}"
        plausible = [record for record in resolution.plausible if not _is_another_work(typed, record)]
        return Identity(reason=reason, candidates=tuple(map(self.completed, plausible)))

    def _published(self, preprint: Publication, typed: Publication) -> Publication | None:
        versions = filter(None, map(self._without_checked_file, self._library.versions(preprint)))
        for version in sorted(versions, key=lambda version: version.is_local):
            is_paper = version.type in PAPERS and not version.withdrawn and not _may_be_summary(version, typed)
            if is_paper and Comparison(preprint, version).people:
                version = self.completed(version)
                if typed.type == "preprint" or self.venue_fit(typed, version) not in _ELSEWHERE:
                    return version
        return None

    def completed(self, record: Publication) -> Publication:
        return completed(record, self._volume(record.part_of)) if record.type in IN_BOOK and record.part_of else record

    def _is_same_file(self, file: str) -> bool:
        try:
            return any(checked.samefile(file) for checked in self._checked)
        except OSError:
            return False

    def _without_checked_file(self, record: Publication | None) -> Publication | None:
        """The record as the other sources give it; None if they do not."""
        if not record:
            return None
        claims = self._library.claims(record.key)
        others = [claim for file, claim in claims if not self._is_checked(file) and isinstance(claim, Publication)]
        if len(others) == len(claims):
            return record
        if not any(claim.title for claim in others):
            return None
        correction = self._library.corrections.get(record.key)
        return correct(merge(others), correction) if correction else merge(others)


def _doubt_of_edition(
    entry: Entry, typed: Publication, record: Publication, venue: VenueFit, editions: list[Publication]
) -> str:
    """Why the entry may cite another publication of the record's work; empty if nothing suggests so.

    One work may appear as an abstract, at a workshop, at a conference and in a journal. `editions` are such others.
    """
    same_venue = venue is VenueFit.SAME
    same = Comparison(typed, record)
    is_elsewhere = entry.type not in ("misc", "unpublished") or typed.link or typed.extra("howpublished")
    has_note = entry.type == "misc" and entry.latex("note")
    if typed.type == "misc" and (is_elsewhere or has_note) and not same_venue:
        return f"The record is a paper, and this @{entry.type} may be another kind of work, such as its software."
    if without_label(typed.title) != typed.title and without_label(record.title) == record.title:
        return f"The record's title is “{record.title}”, so it may be the full paper."
    if without_label(typed.title) == typed.title and _is_companion_piece(record.title):
        return f"The record's title is “{record.title}”, and the entry may cite the full paper."
    if is_recurring(record.title) and (
        venue in _ELSEWHERE or False in (same.year, same.volume, same.number, same.pages)
    ):
        return f"{_appeared(record)}, and other issues may have a piece of this title."
    if not same_venue and any(abs((other.year or 0) - (typed.year or 0)) <= 1 for other in editions):
        return "The work appeared more than once, and the entry does not say which is meant."
    return ""


def _appeared(record: Publication) -> str:
    return f"The record appeared in {record.venue_name} {record.year or ''}".strip()


def _doubt_of_place(entry: Entry, typed: Publication, record: Publication, venue: VenueFit) -> str:
    """Why an entry whose venue or pages are not the record's may cite a publication that the library lacks."""
    appeared, same, same_venue = _appeared(record), Comparison(typed, record), venue is VenueFit.SAME
    other_year, other_pages = bool(typed.year) and typed.year != record.year, same.pages is False
    if _is_side_event(typed) and not _is_side_event(record) and (other_year or other_pages):
        return f"{appeared}, and the entry names a workshop or another side event."
    is_venue_unread = any(name in entry.undefined for name in VENUE_FIELDS)  # It is an `@string` of another file.
    if venue in _ELSEWHERE and (not is_venue_unread or other_year or other_pages or typed.type != record.type):
        return f"{appeared}, and the entry names another venue."
    if other_pages and (not same_venue or _names_another_year(typed, record)):
        return f"{appeared}, on other pages."
    other_volume = record.type == "article" and same.volume is False
    if other_volume and other_pages and not typed.pages.startswith("1-"):
        return f"{appeared}, in another volume and on other pages."
    return ""


def _names_another_year(typed: Publication, record: Publication) -> bool:
    """Whether the entry's venue is that of another year, in which a tutorial or preface may have had the same title."""
    year = year_in(f"{typed.venue} {typed.book_title}")
    return year not in (None, record.year) and str(year) not in record.book_title


def _is_companion_piece(title: str) -> bool:
    """Whether a title is labelled as an abstract, poster or demo. An extended abstract is the paper itself."""
    label = title.replace(without_label(title), "")
    return bool(_COMPANION_LABEL.search(label))


def _may_be_summary(record: Publication, typed: Publication) -> bool:
    """Whether a label that the entry lacks, or its few pages, suggest that a record is short for the cited work."""
    label = record.title.replace(without_label(record.title), "")
    if label and not label.lower().startswith("position") and without_label(typed.title) == typed.title:
        return True
    length = pages.count(record.pages)
    return typed.type == "preprint" and length is not None and length <= _PAGES_OF_SUMMARY


def _is_side_event(record: Publication) -> bool:
    return names_side_event(f"{record.venue} {record.book_title}")


def _is_other_edition(other: Publication, record: Publication) -> bool:
    is_another_paper = other.key != record.key and other.type in PAPERS and not other.is_local
    return is_another_paper and Comparison(other, record).same_work


def _is_another_work(typed: Publication, record: Publication) -> bool:
    """Whether a record is not even worth offering: it is by other people, or is another part of a series."""
    if typed.creators and record.creators and set(pair_up(typed.creators, record.creators)) == {None}:
        return True
    numbers, record_numbers = _NUMBER.findall(typed.title), _NUMBER.findall(record.title)
    return numbers != record_numbers and _NUMBER.sub("", typed.title).lower() == _NUMBER.sub("", record.title).lower()
