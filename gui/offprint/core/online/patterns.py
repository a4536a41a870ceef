"""The SPARQL that picks records on dblp's endpoint. Patterns bind ?record; only the word search is not standard."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from offprint.core.catalog.folder import Folder
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.terms import expand, iri, literal
from offprint.core.online.venue_keys import venue_keys
from offprint.core.online.wanted import Kind, Wanted
from offprint.core.records.identifiers import bare_doi, doi_url
from offprint.core.search.language import query

_FIRST_YEAR = 1936  # Of dblp's oldest records.
_SHORTEST_PREFIX = 3
_WORD = re.compile(r"[^\W_]+")


def _values(variable: str, terms: Iterable[str]) -> str:
    return f"VALUES {variable} {{ {' '.join(dict.fromkeys(terms))} }}"


def among(records: Iterable[str]) -> str:
    """The records with these IRIs."""
    return _values("?record", records)


def with_doi(doi: str) -> str:
    """The records with this DOI. dblp writes most DOIs in capitals."""
    spellings = (iri(doi_url(spelling)) for spelling in (doi.upper(), doi, doi.lower()))
    return f"{_values('?doi', spellings)} ?record dblp:doi ?doi ."


def pattern_for(wanted: Wanted, folder: Folder) -> str:
    """The records of a person, a venue, a table of contents or a search. The library tells the venues' names."""
    if wanted.kind is Kind.PERSON:
        person = expand(f"pid:{wanted.value}")
        return f"{{ ?record dblp:authoredBy {person} }} UNION {{ ?record dblp:editedBy {person} }}"
    if wanted.kind is Kind.VENUE:
        return f"?record dblp:publishedInStream {expand(f'streams:{wanted.value}')} ."
    if wanted.kind is Kind.CONTENTS:
        return f"?record dblp:listedOnTocPage {iri(f'https://dblp.org/{wanted.value}')} ."
    if doi := bare_doi(wanted.value):
        return with_doi(doi)
    return _search(wanted.value, folder)


def _search(text: str, folder: Folder) -> str:
    """Words, with any `venue:` and `year:` filters."""
    typed, filters = [], []
    has_venue = False
    for number, clause in enumerate(query.parse(text)):
        values = [term.value for term in clause.terms]
        if clause.field == "year" and not clause.negated:
            filters.append(_in_years(f"?year{number}", values))
        elif clause.field == "venue" and not clause.negated:
            filters.append(_in_venues(f"?venue{number}", values, folder))
            has_venue = True
        elif clause.field in query.TEXT and not clause.negated and len(values) == 1:
            typed += values
        else:
            raise OffprintError(
                f"dblp cannot be asked for {text[clause.start : clause.end]}. It searches for words of a title or "
                "a person's full name, with venue: and year: if you like."
            )
    if not typed and not has_venue:
        raise OffprintError("Give words of a title, a person's full name or a venue to search dblp for.")
    return " ".join([_titled_or_written_by(" ".join(typed)), *filters] if typed else filters)


def _titled_or_written_by(text: str) -> str:
    """The records whose title has all of these words, and those of a person who has them as a full name."""
    text = unicodedata.normalize("NFC", text)
    prefixes = [_as_prefix(word.lower()) for word in _WORD.findall(text)]
    if not prefixes:
        raise OffprintError(f"dblp cannot be asked for {text}. It searches only for letters and digits.")
    names = _values("?fullName", (literal(text), literal(text.title())))
    return (
        f'{{ ?record dblp:title ?title . ?t ql:contains-entity ?title . ?t ql:contains-word "{" ".join(prefixes)}" . }}'
        f" UNION {{ {names} ?person dblp:creatorName ?fullName . ?record dblp:authoredBy ?person . }}"
    )


def _as_prefix(word: str) -> str:
    """The word, marked as a prefix, which also ignores accents. A short Latin one would match too many titles so."""
    is_latin = unicodedata.normalize("NFD", word)[0].isascii()
    return word if is_latin and len(word) < _SHORTEST_PREFIX else f"{word}*"


def _in_years(variable: str, spans: list[str]) -> str:
    """The records of these years. A record's year is that of its event, if it has one.

    Years are joined as typed values, because a filter on their text is slow there.
    """
    years: list[int] = []
    for first, last in map(query.year_range, spans):
        years += range(max(first, _FIRST_YEAR), min(last, date.today().year + 2) + 1)
    values = _values(variable, (literal(str(year), "xsd:gYear") for year in years))
    return (
        f"{{ {values} ?record dblp:yearOfEvent {variable} }} UNION "
        f"{{ {values} ?record dblp:yearOfPublication {variable} MINUS {{ ?record dblp:yearOfEvent ?otherYear }} }}"
    )


def _in_venues(variable: str, names: list[str], folder: Folder) -> str:
    keys = []
    for name in names:
        keys += venue_keys(folder, name)
    streams = (expand(f"streams:{key}") for key in keys)
    return f"{_values(variable, streams)} ?record dblp:publishedInStream {variable} ."
