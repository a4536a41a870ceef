"""What may be typed into a correction."""

from msgspec.structs import replace

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.records.identifiers import bare_doi
from offprint.core.records.merge import EDITABLE, Correction
from offprint.core.records.model import TYPES
from offprint.core.records.text import clean, clean_pages, year_in


def checked_correction(correction: Correction) -> Correction:
    """The correction as it is stored. Raises OffprintError if a field cannot hold its text."""
    return replace(correction, fields={name: checked_field(name, text) for name, text in correction.fields.items()})


def checked_field(field: str, text: str) -> str:
    """The value to store for the text typed into a field. Raises OffprintError if the field cannot hold it."""
    value = clean_pages(text.strip()) if field == "pages" else clean(text)
    if field not in EDITABLE:
        raise OffprintError(f"The field {field} cannot be corrected.")
    if len(value) > limits.FIELD_CHARACTERS:
        raise OffprintError(f"A field may have at most {limits.FIELD_CHARACTERS:,} characters.")
    if field == "title" and not value:
        raise OffprintError("A record needs a title.")
    if field == "type" and value not in TYPES:
        raise OffprintError(f"The type must be one of {', '.join(TYPES)}.")
    if field == "year" and value and str(year_in(value)) != value:
        raise OffprintError("The year must have four digits, such as 2021.")
    if field == "doi" and value and not bare_doi(value):
        raise OffprintError("A DOI looks like 10.1145/3581784.3607087.")
    return bare_doi(value) if field == "doi" else value
