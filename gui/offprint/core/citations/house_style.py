"""The step from a record's citation to the one that is written, whatever the format."""

from msgspec.structs import replace

from offprint.core.citations.venue_names import VenueNames, short_name
from offprint.core.formats.citation import IN_BOOK, Citation, Options
from offprint.core.records.entry_styles import COMPACT, DBLP_STYLE
from offprint.core.records.model import Publication


def is_typed(record: Publication) -> bool:
    """Whether a record is an entry of the user's, and not dblp's."""
    return record.is_local or bool(record.entry and record.entry.text)


def trimmed(record: Publication, style: str) -> Publication:
    """A record without the fields that a style leaves out."""
    if style == DBLP_STYLE:
        return record
    record = replace(record, address="", editors=() if record.authors else record.editors)
    if record.type == "inproceedings" or (record.series and record.type in (*IN_BOOK, "book", "proceedings")):
        record = replace(record, series="", volume="", number="")
    if style != COMPACT:
        return record
    if record.type == "inproceedings":
        record = replace(record, pages="", publisher="")
    is_placed = record.type in (*IN_BOOK, "book", "phdthesis", "mastersthesis") or record.eprint
    if record.authors and (is_placed or (record.type == "article" and (record.volume or record.pages))):
        return replace(record, doi="", url="", isbn="")
    return record  # Only its link leads to it.


def styled(citation: Citation, options: Options, names: VenueNames) -> Citation:
    """A citation as the options want it. An entry of the user's is left alone, but for `short_venues`."""
    record, style = citation.record, DBLP_STYLE if is_typed(citation.record) else options.entries
    if style == DBLP_STYLE:
        if options.short_venues and record.type == "inproceedings":
            name = short_name(record)
            return citation._replace(record=replace(record, venue=name, book_title=name, address=""))
        return citation
    event = ""
    if record.type == "inproceedings" and not {"venue", "book_title"}.intersection(record.corrected):
        name, event = names.of(record)
        record = replace(record, venue=name, book_title=name)
    elif record.type == "inproceedings" and "book_title" not in record.corrected:
        record = replace(record, book_title=record.venue)
    return citation._replace(record=trimmed(record, style), parent=None, is_restyled=True, event=event)
