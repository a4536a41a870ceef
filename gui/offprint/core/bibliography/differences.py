"""What an entry must change, field by field, to cite a record rightly."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from offprint.core.bibliography.likeness import pair_authors, same_venue
from offprint.core.citations import bibtex
from offprint.core.readers.bibtex_entries import Entry
from offprint.core.readers.latex import to_text
from offprint.core.records import GUESSED, Publication, Signature
from offprint.core.records.names import cited
from offprint.core.records.text import words

TYPE = "entry type"
_VENUES = ("journal", "journaltitle", "booktitle")


@dataclass(frozen=True)
class Difference:
    field: str
    latex: str  # The new value; empty takes the field away.
    theirs: str
    ours: str


def _spelling(people: tuple[Signature, ...]) -> list[list[str]]:
    return [re.findall(r"\w+", cited(person.name)) for person in people]


def _authors(typed: Publication, record: Publication) -> Publication:
    """The record with the author list to propose. A guessed or partial one only mends the user's spelling."""
    if record.order != GUESSED and not record.partial:
        return record
    paired = pair_authors(typed.authors, record.authors)
    authors = tuple(theirs or own for theirs, own in zip(paired, typed.authors, strict=True))
    return replace(record, authors=authors, partial=typed.partial) if authors else record


def _same_title(typed: str, title: str) -> bool:
    """Styles change letter case, so only an acronym's counts."""
    acronyms = {word for word in re.findall(r"\w+", title) if word[1:] != word[1:].lower()}
    shouted = (typed.isupper() or typed.islower()) and typed != title and not (title.isupper() or title.islower())
    return b"".join(words(typed)) == b"".join(words(title)) and not shouted and all(word in typed for word in acronyms)


def differences(entry: Entry, typed: Publication, record: Publication, upgrade: bool) -> list[Difference]:
    """`upgrade` says that the entry cites a preprint of the record. A missing DOI or page alone is no difference."""
    record = _authors(typed, record)
    said = bibtex.fields(record)
    retyped = record.type not in (typed.type, "misc") and not (
        record.type == "preprint" and entry.type in ("article", "misc")
    )
    venue = next((field for field in _VENUES if field in said), "")
    wrong = {
        "author": _spelling(typed.authors) != _spelling(record.authors) or typed.partial > record.partial,
        "title": not _same_title(typed.title, record.title),
        venue: upgrade or retyped or not (same_venue(typed, record) or (typed.eprint and record.eprint)),
        "year": typed.year != record.year,
    }
    absent = []
    for field in ("volume", "number", "pages", "doi"):
        own, right = (getattr(one, field).lower() for one in (typed, record))
        wrong[field] = bool(own) and own != right
        absent += [] if own else [field]
    changes = {field: said[field] for field in wrong if wrong[field] and field in said}
    if changes or retyped:
        changes |= {field: said[field] for field in absent if field in said}
    if retyped or upgrade:
        changes |= {field: "" for field in _VENUES if field in entry.fields and field != venue and venue}
        changes |= {
            field: said[field] for field in ("publisher", "school") if field in said and field not in entry.fields
        }
    if upgrade:
        for field, own in entry.fields.items():
            if field in ("volume", "url", "doi", "biburl", "publisher", "howpublished") and re.search(
                r"(?i)arxiv|abs/|/corr/", own.latex
            ):
                changes[field] = said.get(field, "")
    if "journal" in changes and "journaltitle" in entry.fields and changes["journal"]:
        changes["journaltitle"] = changes.pop("journal")
    if "year" in changes and "date" in entry.fields and "year" not in entry.fields:
        changes["date"] = changes.pop("year")

    def theirs(field: str) -> str:
        return to_text(entry.fields[field].latex) if field in entry.fields else ""

    found = [Difference(field, latex, theirs(field), to_text(latex)) for field, latex in changes.items()]
    kind = bibtex.entry_type(record)
    return [Difference(TYPE, kind, entry.type, kind), *found] if retyped and kind != entry.type else found
