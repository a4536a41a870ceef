"""All that there is to show of one record: its volume, versions and own entries, and its citation."""

from offprint.core.citations.output import Citing
from offprint.core.citations.results import Details
from offprint.core.errors import OffprintError, explain
from offprint.core.formats.citation import IN_BOOK, Options, completed
from offprint.core.library.library import Library
from offprint.core.records.model import Publication


def details_of(library: Library, record: Publication, format_name: str, key_style: str, options: Options) -> Details:
    parent = library.get(record.part_of) if record.part_of and record.type in IN_BOOK else None
    try:
        citing = Citing(library, [record], format_name, key_style, options=options)
        format_label, citation, complaint = citing.format.label, citing.preview(), ""
    except (OffprintError, OSError) as error:
        format_label, citation, complaint = "Citation", None, explain(error)
    events, venue_value, joint_venues = library.events, record.venue_name, []
    for event in library.events_of(library.rows_with_keys([record.key])).tolist():
        venue_value = events.search_value(event) if events.label(event) else venue_value
    for key in record.other_venues:
        number = library.venues.number(key)
        joint_venues.append((key, key) if number is None else (events.search_value(number), events.label(number)))
    entries = library.own_entries(record)
    document = next(filter(None, (entry.document() for entry in entries)), None)
    whole, versions = completed(record, parent), library.versions(record)
    origin = library.count_origin(record).of_count
    return Details(
        record,
        whole,
        parent,
        versions,
        venue_value,
        joint_venues,
        entries,
        document,
        format_label,
        citation,
        complaint,
        origin,
    )
