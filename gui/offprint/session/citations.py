"""Turn records into citations: to copy, to print or to save. The writers are imported when they are first used."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from offprint.core.catalog.manifest import Manifest
from offprint.core.citations.formats import FORMATS, label_of
from offprint.core.citations.keys import KEY_STYLES
from offprint.core.citations.results import Copied, Details
from offprint.core.errors import OffprintError
from offprint.core.formats.citation import DEFAULTS, IN_BOOK, Options, container, publisher
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication
from offprint.core.search.requests import Request
from offprint.core.search.rows import Ranges
from offprint.session.part import AnyPath, SessionPart

if TYPE_CHECKING:
    from offprint.core.citations.output import Citing, Records

__all__ = [
    "FORMATS", "IN_BOOK", "KEY_STYLES", "Citations", "Copied", "Details", "Options", "SearchRows", "check_format",
    "container", "label_of", "publisher", "without_private_text",
]  # fmt: skip


def check_format(name: str) -> None:
    """Raises OffprintError unless this is one of `FORMATS`, an installed CSL style, or the path of a .csl file."""
    from offprint.core.citations.writers import format_named

    format_named(name)


def without_private_text(record: Publication) -> Publication:
    """The record with no more of the user's own entry than a citation needs."""
    from offprint.core.citations import privacy

    return privacy.without_private_text(record)


class SearchRows(Struct, frozen=True):
    """Rows of a search that are not read yet, so that another process can. They hold in one state of the library."""

    manifest: Manifest
    request: Request
    ranges: list[tuple[int, int]]

    def __len__(self) -> int:
        return sum(stop - start for start, stop in self.ranges)


class Citations(SessionPart):
    """`session.citations`. A `format` is one of `FORMATS`, the name of a CSL style, or a .csl file."""

    def citing(
        self,
        records: Records | SearchRows,
        format: str = "bibtex",
        key_style: str = "dblp",
        options: Options = DEFAULTS,
        progress: Report = ignore,
    ) -> Citing:
        """The citations as pieces of text, made as they are read. After the last, its `warnings` are complete."""
        from offprint.core.citations.output import Citing

        library = self._library
        if key_style not in KEY_STYLES:
            raise OffprintError(f"{key_style}: no such style of keys. Choose from {', '.join(KEY_STYLES)}.")
        if isinstance(records, SearchRows):
            if library.manifest != records.manifest:
                raise OffprintError("The library changed just now. Check the selection, and try again.")
            records = Ranges(library.find(records.request).rows, records.ranges)
        return Citing(library, records, format, key_style, progress, options)

    def copy(
        self,
        records: Records | SearchRows,
        format: str = "bibtex",
        key_style: str = "dblp",
        options: Options = DEFAULTS,
        progress: Report = ignore,
    ) -> Copied:
        """The citations as one text, with their warnings."""
        return self.citing(records, format, key_style, options, progress).copy()

    def export(
        self,
        path: AnyPath,
        records: Records | SearchRows,
        format: str = "bibtex",
        key_style: str = "dblp",
        options: Options = DEFAULTS,
        draft: Path | None = None,
        progress: Report = ignore,
    ) -> list[str]:
        """Write the citations to a file, and return the warnings. Whoever may kill the work names its `draft`."""
        citing = self.citing(records, format, key_style, options, progress)
        citing.save(Path(path), draft)
        return citing.warnings

    def rows_of(self, request: Request, ranges: list[tuple[int, int]]) -> SearchRows:
        """Some rows of what `find` gives for a request."""
        return SearchRows(self._library.manifest, request, ranges)

    def details(self, record: Publication, format: str, key_style: str, options: Options) -> Details:
        """A record with its surroundings, and a preview of its citation."""
        from offprint.core.citations.details import details_of

        return details_of(self._library, record, format, key_style, options)

    def published(self, records: Sequence[Publication]) -> tuple[list[Publication], int]:
        """The records with each preprint's published version in its place, and how many of them have one."""
        library, by_key, replaced = self._library, {}, 0
        for record in records:
            if record.type == "preprint" and (versions := library.versions(record)):
                record = versions[0]
                replaced += 1
            by_key[record.key] = record
        return list(by_key.values()), replaced

    def styles(self) -> dict[str, str]:
        """The title of each installed CSL style, by its name."""
        from offprint.core.citations.csl import styles

        return styles.catalogue()
