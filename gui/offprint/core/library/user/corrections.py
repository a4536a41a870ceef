"""The user's corrections, which are kept apart from the sources."""

from msgspec import Struct, json
from xxhash import xxh3_64_hexdigest

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.library.folder import Folder
from offprint.core.library.json_files import read_versioned
from offprint.core.library.manifest import FORMAT
from offprint.core.library.user.moves import Moves
from offprint.core.records.identifiers import bare_doi
from offprint.core.records.merge import EDITABLE, Correction
from offprint.core.records.model import TYPES
from offprint.core.records.text import clean, clean_pages, year_in

FILE = "user/corrections.json"


class Corrections(Struct, frozen=True):
    """Every correction that the user made, by the key of its record."""

    format: int = FORMAT
    records: dict[str, Correction] = {}

    @property
    def digest(self) -> str:
        """Changes whenever a correction does, which tells that the overlay is stale."""
        return xxh3_64_hexdigest(json.encode(self, order="sorted"))

    def following(self, moves: Moves) -> "Corrections":
        """The corrections by the keys that their rows have now. Where two meet, the row's own has the last word."""
        records: dict[str, Correction] = {}
        for key in sorted(self.records, key=lambda key: (key not in moves.moved, key)):
            correction, row_key = self.records[key], moves.current(key)
            records[row_key] = correction.over(records[row_key]) if row_key in records else correction
        return Corrections(records=records)

    def with_record(self, key: str, correction: Correction | None, moves: Moves | None = None) -> "Corrections":
        """A copy with this correction for the record, in place of any under a key that leads to its row.

        None, or an empty correction, only withdraws those.
        """
        current = (moves or Moves()).current
        records = {other: kept for other, kept in self.records.items() if current(other) != current(key)}
        if correction and correction != Correction():
            records[key] = correction
        return Corrections(records=records)


def load(folder: Folder) -> Corrections:
    """The corrections under the keys that they were made with."""
    return read_versioned(folder / FILE, Corrections)


def checked(field: str, text: str) -> str:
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
