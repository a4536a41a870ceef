"""What a methods section needs to say of a survey: its searches, its counts, and each paper's decision."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from offprint.core.catalog.manifest import BUNDLED
from offprint.core.formats.tabular import csv_line, plain_fields
from offprint.core.library.library import Library
from offprint.core.progress import counted
from offprint.core.records.model import Publication
from offprint.core.user.surveys import DECISIONS, UNDECIDED
from offprint.core.user.work import UserWork
from offprint.version import __version__

_FIELDS = ("title", "authors", "year", "venue", "type", "doi", "url")
_METHOD = (
    f"Reported by Offprint {__version__}. In a search, a word finds the words that begin with it in a title, an "
    "author's name or a venue, and words in quotes are a phrase. All parts must match, but of those joined by | or "
    "OR, one will do. Abstracts were not searched."
)


def sources_in_words(library: Library) -> tuple[str, ...]:
    """Each source that has records, without the folder that it lies in."""
    described = []
    for source in library.manifest.sound_sources:
        name = source.name if source.name == BUNDLED else PurePath(source.name).name
        if source.release:
            name = f"dblp, release of {source.release}"
        if source.records:
            described.append(f"{name} ({counted(source.records, 'record')})")
    return tuple(described)


class SurveyReport:
    """One survey as it stands. A preprint and its paper are two records, and each has its own decision."""

    def __init__(self, library: Library, work: UserWork, name: str) -> None:
        self._name, self._notes = name, work.current_notes
        self._survey, self._screening = work.current_surveys[name], work.screenings[name]
        keys = self._screening.decisions
        self._records = {record.key: record for record in library.get_all(list(keys))}
        self._published: dict[str, str] = {}  # For a preprint, its paper, if the survey has that too.
        preprints, papers = map(library.records, library.published_versions(library.rows_with_keys(list(keys))))
        for preprint, paper in zip(preprints, papers, strict=True):
            if paper.key in keys:
                self._published[preprint.key] = paper.key

    def __repr__(self) -> str:
        return self.summary()

    def status(self) -> dict[str, Any]:
        """The counts. Scripts rely on these names."""
        screening, searches = self._screening, []
        found: set[str] = set()
        for search in self._survey.searches:
            facts = {"search": search.text, "date": str(search.day), "sources": list(search.sources)}
            searches.append(facts | {"found": len(search.keys), "new": len(set(search.keys) - found)})
            found.update(search.keys)
        hits, papers = sum(len(search.keys) for search in self._survey.searches), len(screening.decisions)
        return {
            "name": self._name,
            "searches": searches,
            "found": hits,
            "duplicates": hits - len(found),
            "added_otherwise": papers - len(found),
            "papers": papers,
            "decided": papers - len(screening.keys(UNDECIDED)),
            **{decision: len(screening.keys(decision)) for decision in (*DECISIONS, UNDECIDED)},
            "conflicts": len(screening.conflicts),
            "published_preprints": len(self._published),
            "withdrawn": sum(record.withdrawn for record in self._records.values()),
            "not_in_library": papers - len(self._records),
            "lists": dict(zip(DECISIONS, self._survey.lists, strict=True)),
        }

    def summary(self) -> str:
        """The counts as plain text."""
        status = self.status()
        lines, sources = [f"Survey: {self._name}", str(self._screening)], None
        for number, search in enumerate(status["searches"], 1):
            if search["sources"] != sources:
                sources = search["sources"]
                lines += ["", f"Searched in: {'; '.join(sources) or 'an empty library'}"]
            counts = f"{search['found']:,} found, {search['found'] - search['new']:,} of them duplicates"
            lines += [f"Search {number}: {search['search']}", f"  Run on {search['date']}: {counts}"]
        lines.append("")
        for field, label in (
            ("found", "Found by the searches"),
            ("duplicates", "Duplicates between searches"),
            ("added_otherwise", "Added by hand"),
            ("papers", "Records to screen"),
            ("include", "Included"),
            ("exclude", "Excluded"),
            ("maybe", "Maybe"),
            ("undecided", "Undecided"),
        ):
            lines.append(f"{label}: {status[field]:,}")
        for field, label in (
            ("conflicts", "Undecided because they are in two lists"),
            ("published_preprints", "Preprints counted beside their published paper"),
            ("withdrawn", "Withdrawn papers among the records"),
            ("not_in_library", "Not in the library now"),
        ):
            if status[field]:
                lines.append(f"{label}: {status[field]:,}")
        return "\n".join([*lines, "", _METHOD, ""])

    def table(self, notes: bool = False) -> Iterator[str]:
        """Lines of CSV, one for each paper. `searches` has the numbers that the summary gives those that found it."""
        found = [set(search.keys) for search in self._survey.searches]
        yield csv_line(
            ["key", "decision", *_FIELDS, "searches", "published_as", "withdrawn", *(["note"] if notes else [])]
        )
        for key, decision in self._screening.decisions.items():
            record = self._records.get(key, Publication(key, type=""))
            fields = plain_fields(record)
            fields["authors"] = "; ".join(fields["authors"])
            searches = "; ".join(str(number) for number, keys in enumerate(found, 1) if key in keys)
            cells = [key, decision, *(fields[name] for name in _FIELDS), searches, self._published.get(key)]
            cells.append("yes" if record.withdrawn else "")
            yield csv_line([*cells, self._notes.get(key)] if notes else cells)
