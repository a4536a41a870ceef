"""Find the record that a typed entry means. A wrong match is far worse than none."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from offprint.core.bibliography.likeness import pair_authors, resembles, same_venue, typos
from offprint.core.citations.citation import IN_BOOK, completed
from offprint.core.library.library import Library
from offprint.core.records.merge import correct, merge
from offprint.core.records.model import Publication
from offprint.core.records.names import split
from offprint.core.records.text import words
from offprint.core.search.engine import Request

_MOST_NAMESAKES = 300  # Records with one title, such as "Editorial", that are read before the authors must narrow them.
_MARGIN = 1.0  # Of evidence, by which the best record must lead.
_ENOUGH = -1.0


def _evidence(typed: Publication, record: Publication) -> float | None:
    """How strongly the other fields speak for this record; None if it cannot be the one."""
    same_doi = bool(typed.doi) and typed.doi.lower() == record.doi.lower()
    named = typed.key == record.key or same_doi or (bool(typed.eprint) and typed.eprint == record.eprint)
    paired = [author for author in pair_authors(typed.creators, record.creators) if author]
    same_people = bool(paired) and 2 * len(paired) >= len(typed.creators)
    venue = same_venue(typed, record)
    slips = typos(typed.title, record.title)
    if record.type == "preprint" != typed.type and (venue is False or ((typed.pages or typed.doi) and not named)):
        return None  # The entry cites the published version.
    if named and (not typed.title or slips is not None or resembles(typed.title, record.title)):
        return 20.0 + same_doi + bool(venue)
    if named and same_people and typed.year == record.year:
        return 0.0
    if (typed.creators and record.creators and not same_people) or (
        slips is None and not resembles(typed.title, record.title)
    ):
        return None

    score = 0.5 * (typed.type == record.type) - 0.5 * record.is_local - (5 if slips is None else 0.5 * slips)
    score += {True: 2, False: -2.5, None: 0}[venue]
    if typed.type == "preprint":  # Its other fields say nothing against the published version.
        return score + 3 * (record.type == "preprint") + 2.5 * (venue is False) if same_people else None
    if typed.year and record.year:
        score += {0: 1, 1: -0.5}.get(abs(typed.year - record.year), -4)
    if typed.pages and record.pages:
        score += 3 if len({re.split("[-:]", own.pages)[0] for own in (typed, record)}) == 1 else -3
    if typed.doi and record.doi:
        score -= 4
    if not paired:
        score -= 2
    elif len(paired) < len(typed.creators) or (not typed.partial and 1 < len(paired) < len(record.creators)):
        score -= 1
    return score if score >= _ENOUGH else None


class Matcher:
    """Sees the library as it would be without the checked file."""

    def __init__(self, library: Library, checked: Path) -> None:
        self._library = library
        self._checked = checked
        self._is_checked = lru_cache(maxsize=None)(self._same_file)
        self._parent = lru_cache(maxsize=4096)(library.get)

    def _same_file(self, file: str) -> bool:
        with suppress(OSError):
            return os.path.samefile(file, self._checked)
        return False

    def _apart(self, record: Publication | None) -> Publication | None:
        if not record:
            return None
        said = self._library.claims(record.key)
        others = [claim for file, claim in said if not self._is_checked(file) and isinstance(claim, Publication)]
        if len(others) == len(said):
            return record
        if not any(claim.title for claim in others):
            return None
        correction = self._library.corrections.get(record.key)
        return correct(merge(others), correction) if correction else merge(others)

    def _whole(self, record: Publication) -> Publication | None:
        own = self._apart(record)
        return own and completed(own, self._apart(self._parent(own.part_of)) if own.type in IN_BOOK else None)

    def _ranked(self, typed: Publication, records: list[Publication]) -> list[tuple[float, Publication]]:
        found = {}
        for candidate in records:
            named = candidate.key == typed.key or (typed.doi and candidate.doi.lower() == typed.doi.lower())
            likely = named or typed.eprint or resembles(typed.title, candidate.title) or len(typed.title) < 20
            if likely and (record := self._whole(candidate)) and (score := _evidence(typed, record)) is not None:
                found[record.key] = score, record
        return sorted(found.values(), key=lambda entry: (-entry[0], entry[1].key))

    def _by_author(self, typed: Publication, title: str) -> list[Publication]:
        surname = b" ".join(words(split(typed.creators[0]).last)).decode() if typed.creators else ""
        years = f"year:{typed.year - 1}-{typed.year + 1}" if typed.year else ""
        text = f'author:"{surname[:100]}" {years} title:"{title[:500]}"'
        return self._library.search(Request(text)).rows.page(0, _MOST_NAMESAKES) if surname else []

    def candidates(self, typed: Publication) -> list[Publication]:
        """The one record that the entry means; several if nothing tells them apart."""
        library, title = self._library, words(typed.title)
        titled = library.rows_titled(title)
        keys = [typed.key, *([f"journals/corr/abs-{typed.eprint.replace('.', '-')}"] if typed.eprint else [])]
        records = library.get_all(keys)
        if typed.doi:
            records += library.records(library.rows_identified(typed.doi)[:_MOST_NAMESAKES])
        records += (
            library.records(titled)
            if len(titled) <= _MOST_NAMESAKES
            else self._by_author(typed, b" ".join(title).decode())
        )
        ranked = self._ranked(typed, records)
        if not ranked and title:
            records = library.records(library.rows_nearly_titled(title[:60]))
            ranked = self._ranked(typed, records + (self._by_author(typed, "") if len(title) < 5 else []))
        best = [record for score, record in ranked if score > ranked[0][0] - _MARGIN]
        best = [record for record in best if not record.is_local] or best
        return [record for record in best if record.type != "preprint"] or best

    def published(self, preprint: Publication) -> Publication | None:
        versions = self._library.versions(preprint) if preprint.type == "preprint" else []
        versions = [version for version in versions if not version.withdrawn]
        return next(filter(None, map(self._whole, sorted(versions, key=lambda version: version.is_local))), None)
