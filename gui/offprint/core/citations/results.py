"""What citing gives a client to show."""

from pathlib import Path

from msgspec import Struct

from offprint.core.library.own_entries import SourcedEntry
from offprint.core.records.model import Publication


class Copied(Struct, frozen=True):
    """Citations for the clipboard, and what the user should know of them."""

    text: str
    html: str  # Empty but for formatted references.
    count: int
    warnings: list[str]


class Details(Struct, frozen=True):
    """A record with its surroundings."""

    record: Publication
    whole: Publication  # Completed from its proceedings.
    parent: Publication | None
    versions: list[Publication]
    venue_value: str  # What follows `venue:` to find its venue, or the side event that it is from.
    joint_venues: list[tuple[str, str]]  # That and the label of each other venue of a joint event.
    entries: list[SourcedEntry]  # The user's own entries for it.
    document: Path | None  # The work's own file, if one of those links to it.
    format_label: str
    citation: Copied | None
    complaint: str  # Why there is no citation.
    counted_by: str  # The source and date of its citation count.
