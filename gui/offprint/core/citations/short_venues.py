"""Short names for the proceedings that papers appear in, for bibliographies with a page limit."""

import re

from msgspec.structs import replace

from offprint.core.records.model import Publication

_PART_NUMBER = re.compile(r" \([0-9]+\)$")  # As in `ECCV (12)`.
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATE = re.compile(rf"\b{_MONTH}\.? [0-9]|[0-9] {_MONTH}\b")
_NAMES_EVENT = re.compile(
    r"(?i:proceedings|conference|symposium|workshop|meeting|congress|colloquium|school)|[A-Z]\w* ?(?:'|19|20)[0-9]{2}\b"
)


def without_place_and_date(title: str) -> str:
    """The title of proceedings, up to the last part that names the event before its date."""
    parts = title.split(", ")
    date_place = next((place for place, part in enumerate(parts) if _DATE.search(part)), 0)
    if not date_place:
        return title
    naming = [place for place in range(date_place) if _NAMES_EVENT.search(parts[place])]
    return ", ".join(parts[: max(naming, default=date_place - 1) + 1])


def shortened(record: Publication) -> Publication:
    """A conference paper with its venue's short name as its book title. Any other work stays as it is."""
    if record.type != "inproceedings":
        return record
    name = without_place_and_date(_PART_NUMBER.sub("", record.venue_name))
    return replace(record, venue=name, book_title=name, address="")
