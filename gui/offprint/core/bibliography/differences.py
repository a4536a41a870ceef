"""What an entry must change, field by field, to cite a record rightly."""

import re
from dataclasses import dataclass

from anyascii import anyascii
from msgspec.structs import replace

from offprint.core.bibliography.likeness import pair_authors, same_venue
from offprint.core.citations import bibtex
from offprint.core.readers.bibtex_entries import Entry
from offprint.core.readers.latex import to_text
from offprint.core.records.model import GUESSED, Publication, Signature
from offprint.core.records.names import cited
from offprint.core.records.text import words

TYPE = "entry type"
_VENUES = ("journal", "journaltitle", "booktitle")
_OPTIONAL = ("volume", "number", "pages", "doi")


@dataclass(frozen=True)
class Difference:
    field: str
    latex: str  # The new value; empty takes the field away.
    theirs: str
    ours: str


def _spelling(people: tuple[Signature, ...]) -> list[list[str]]:
    return [re.findall(r"\w+", cited(person.name)) for person in people]


def _richer(typed: Signature | None, author: Signature) -> Signature:
    """dblp lacks some accents; a name that only adds them is kept."""
    adds = typed and cited(author.name).isascii() and anyascii(typed.name) == cited(author.name)
    return typed if typed and adds else author


def _authors(typed: Publication, record: Publication) -> Publication:
    """The record with the author list to propose. A guessed or partial one only mends the user's spelling."""
    pairs = list(zip(typed.authors, pair_authors(typed.authors, record.authors), strict=True))
    if pairs and (record.order == GUESSED or record.partial):
        authors = tuple(_richer(own, author) if author else own for own, author in pairs)
        return replace(record, authors=authors, partial=typed.partial)
    typed_as = {author: own for own, author in pairs}
    return replace(record, authors=tuple(_richer(typed_as.get(author), author) for author in record.authors))


def _titled(typed: str, record: Publication) -> Publication:
    """The record with the title to propose. Styles change letter case, so the user's stays, but for acronyms."""
    if b"".join(words(typed)) != b"".join(words(record.title)) or typed.isupper() or typed.islower():
        return record
    acronyms = {word.lower(): word for word in re.findall(r"\w+", record.title) if word[1:] != word[1:].lower()}
    return replace(record, title=re.sub(r"\w+", lambda word: acronyms.get(word[0].lower(), word[0]), typed), markup="")


def _contradicts(own: str, right: str) -> bool:
    """dblp often has only a first page or an article number, which a whole range does not contradict."""
    return bool(own) and own.lower() != right.lower() and not own.startswith((f"{right}-", f"{right}:"))


def _changes(entry: Entry, typed: Publication, record: Publication, retyped: bool, upgrade: bool) -> dict[str, str]:
    said = bibtex.fields(record)
    venue = next((field for field in _VENUES if field in said), "")
    moved = upgrade or retyped or not (same_venue(typed, record) or (typed.eprint and record.eprint))
    wrong = {
        "author": _spelling(typed.authors) != _spelling(record.authors) or typed.partial > record.partial,
        "title": typed.title != record.title,
        venue: moved,
        "year": typed.year != record.year,
        **{field: _contradicts(getattr(typed, field), getattr(record, field)) for field in _OPTIONAL},
    }
    changes = {field: said[field] for field in wrong if wrong[field] and field in said}
    if changes or retyped:
        # A volume number of a series means nothing without that series.
        absent = [
            field for field in _OPTIONAL if not getattr(typed, field) and not (field == "volume" and record.series)
        ]
        changes |= {field: said[field] for field in absent if field in said}
    if venue and (
        retyped or upgrade or (moved and venue == "booktitle" and venue in entry.fields)
    ):  # What belonged to the other venue goes.
        stale = [field for field in (*_VENUES, "volume", "number") if field in entry.fields and field not in said]
        changes |= dict.fromkeys(stale, "")
        changes |= {field: said[field] for field in ("publisher",) if field in said and field not in entry.fields}
    for field in ("url", "doi", "biburl", "publisher", "howpublished") if upgrade else ():
        if field in entry.fields and re.search(r"(?i)arxiv|/corr/", entry.fields[field].latex):
            changes[field] = said.get(field, "")
    for ours, theirs in (("journal", "journaltitle"), ("year", "date")):  # BibLaTeX's names.
        if changes.get(ours) and theirs in entry.fields and ours not in entry.fields:
            changes[theirs] = changes.pop(ours)
    return changes


def differences(entry: Entry, typed: Publication, record: Publication, upgrade: bool) -> list[Difference]:
    """`upgrade` says that the entry cites a preprint of the record. A missing DOI or page alone is no difference."""
    record, kind = _titled(typed.title, _authors(typed, record)), bibtex.entry_type(record)
    retyped = record.type not in (typed.type, "misc") and not (
        record.type == "preprint" and entry.type in ("article", "misc")
    )
    found = [Difference(TYPE, kind, entry.type, kind)] if retyped and kind != entry.type else []
    for field, latex in _changes(entry, typed, record, retyped, upgrade).items():
        theirs = to_text(entry.fields[field].latex) if field in entry.fields else ""
        found.append(Difference(field, " ".join(latex.split()), theirs, to_text(latex)))
    return found
