"""A record as it is cited: completed from its proceedings, and with its citation key."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.terms import Triple
from offprint.core.records.entry_styles import COMPACT, DBLP_STYLE, ENTRY_STYLES
from offprint.core.records.model import Publication

IN_BOOK = ("inproceedings", "incollection")
_INHERITED = ("editors", "publisher", "series", "volume", "address")


class Citation(NamedTuple):
    """A record, and the key that it is cited by."""

    record: Publication
    key: str
    parent: "Citation | None" = None  # The proceedings or book that it is part of.
    ancestors: tuple["Citation", ...] = ()  # What an entry that is written as typed inherits from.
    is_ancestor: bool = False  # Whether another entry of the same text inherits from this one.
    lists: tuple[str, ...] = ()  # The user's lists that hold it. Like the note, only for a format that shows them.
    note: str = ""
    proper_nouns: frozenset[str] = frozenset()  # Of the title; only for a format in which a style may lower it.
    counted_by: str = ""  # The source and date of its citation count; only for JSON Lines.
    triples: Sequence[Triple] = ()  # What the sources say of it; only for N-Triples.
    is_restyled: bool = False  # It goes without dblp's own fields, and without a URL beside a DOI.
    event: str = ""  # Stands for the conference, if a house style has given that its one name.


@dataclass(frozen=True)
class Options:
    """Choices beside the format. Each is passed over by the formats that it means nothing to."""

    reference_list: bool = False  # Formatted references are sorted, numbered and told apart as one list.
    short_venues: bool = False  # A conference paper is `In NeurIPS`, with no city and dates.
    raw_links: bool = False  # BibTeX has no `@preamble` for the `_` and `%` of DOIs and URLs.
    private: bool = False  # The user's notes, comments, keywords and paths of files are written too.
    entries: str = DBLP_STYLE  # The house style, one of `ENTRY_STYLES`.
    keys: tuple[tuple[str, str], ...] = ()  # Records' keys, each with the citation key that it must have.

    def __post_init__(self) -> None:
        if self.entries not in ENTRY_STYLES:
            raise OffprintError(f"{self.entries}: no such style of entries. Choose from {', '.join(ENTRY_STYLES)}.")

    @property
    def names_venues_briefly(self) -> bool:
        return self.short_venues or self.entries == COMPACT


DEFAULTS = Options()


def completed(record: Publication, parent: Publication | None) -> Publication:
    """The record with its proceedings' title, and what else it lacks of them. A corrected field is left alone."""
    if not parent:
        return record
    supplied = {field: getattr(record, field) or getattr(parent, field) for field in _INHERITED}
    supplied["book_title"] = parent.title
    return replace(record, **{field: value for field, value in supplied.items() if field not in record.corrected})


def container(record: Publication) -> str:
    """The journal or book that the work appeared in."""
    if record.type in IN_BOOK:
        return record.book_title or record.venue_name
    return record.venue_name if record.type in ("article", "preprint") else ""


def publisher(record: Publication) -> str:
    """Who issued the work: for a thesis or report, the institution."""
    if record.type in ("phdthesis", "mastersthesis", "techreport"):
        return record.school or record.publisher
    if record.type in ("data", "misc"):
        return record.publisher or record.venue
    return record.publisher
