"""Merge what several sources say of one record. The order of the claims never matters."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from offprint.core.records.author_order import arrange
from offprint.core.records.model import STATED, OwnEntry, Person, Publication, Signature
from offprint.core.records.names import cited, short_name
from offprint.core.records.text import fold

_every_field = Struct.__repr__  # A record's own `repr` is too short to settle a tie.
_ABSENT = asdict(Publication(""))
_SPECIAL = {"key", "origin", "authors", "order", "partial", "markup", "corrected"}
_PLAIN = [field for field in _ABSENT if field not in _SPECIAL]  # Each is taken whole from the best claim that has it.
TEXT_FIELDS = (
    "title",
    "venue",
    "book_title",
    "volume",
    "number",
    "pages",
    "publisher",
    "series",
    "school",
    "doi",
    "url",
)
EDITABLE = ("type", "year", *TEXT_FIELDS)


class Correction(Struct, frozen=True, omit_defaults=True):
    """What the user changed in one record. Authors go by name, so it still applies after a new import."""

    fields: dict[str, str] = {}
    order: tuple[str, ...] = ()
    families: dict[str, str] = {}

    def over(self, other: "Correction") -> "Correction":
        """Both corrections as one. Where they differ, this one has the last word."""
        return Correction(other.fields | self.fields, self.order or other.order, other.families | self.families)


def _best(claims: Sequence[Publication], field: str) -> Publication:
    """The claim to take a field from: by kind of source, then the later date, the longer value, and text order."""
    top = max((claim.origin, claim.modified) for claim in claims)
    tied = [claim for claim in claims if (claim.origin, claim.modified) == top]
    if len(tied) == 1:
        return tied[0]

    def by_value(claim: Publication) -> tuple[int, str, str]:
        value = getattr(claim, field)
        length = len(value) if isinstance(value, tuple) else len(str(value))
        return -length, str(value), _every_field(claim)

    return min(tied, key=by_value)


def merge(claims: Sequence[Publication]) -> Publication:
    """One record from the claims for one key."""
    if len(claims) == 1:
        return claims[0]
    values: dict[str, Any] = {"key": claims[0].key, "origin": max(claim.origin for claim in claims)}
    for field in _PLAIN:
        absent = _ABSENT[field]
        if holders := [claim for claim in claims if getattr(claim, field) != absent]:
            values[field] = getattr(holders[0] if len(holders) == 1 else _best(holders, field), field)
    values["markup"] = max((claim.markup for claim in claims if claim.title == values.get("title")), default="")
    if listing := [claim for claim in claims if claim.authors]:
        values["authors"], values["order"], values["partial"] = _merge_authors(listing)
    return Publication(**values)


def _merge_authors(claims: list[Publication]) -> tuple[tuple[Signature, ...], str, bool]:
    """The authors, how sure their order is, and whether some are missing."""
    complete = [claim for claim in claims if not claim.partial]
    in_stated_order = [claim for claim in complete if claim.order == STATED]
    chosen = _best(in_stated_order or complete or claims, "authors")
    others = [claim for claim in claims if claim != chosen]
    authors = _with_identities(chosen.authors, others)
    if chosen.order == STATED or chosen.partial:
        return authors, chosen.order, chosen.partial
    ordered, order = arrange(chosen.key, _with_positions(authors, others))
    return ordered, order, False


def _with_positions(authors: tuple[Signature, ...], others: list[Publication]) -> list[Signature]:
    """The same list, with the positions that other lists of this very paper state."""
    positions: dict[bytes, int] = {}
    for claim in sorted(others, key=lambda claim: (claim.origin, claim.modified, _every_field(claim))):
        for author in claim.authors:
            if author.position:
                positions[fold(cited(author.name) if author.loose else author.name)] = author.position
    placed = []
    for author in authors:
        position = author.position or positions.get(fold(author.name)) or positions.get(fold(cited(author.name)), 0)
        placed.append(replace(author, position=position))
    return placed


def _only(values: Iterable[str]) -> str:
    """The one value that all which are not empty agree on; empty if they disagree."""
    distinct = set(values) - {""}
    return distinct.pop() if len(distinct) == 1 else ""


def _with_identities(authors: tuple[Signature, ...], others: list[Publication]) -> tuple[Signature, ...]:
    """The same list, with what other lists of this very paper add: number, id, ORCID and family name."""
    known: dict[str, set[Signature]] = {}
    for claim in others:
        for author in claim.authors:
            known.setdefault(cited(author.name), set()).add(author)
    if not known:
        return authors

    def complete(author: Signature) -> Signature:
        twins = known.get(cited(author.name), set())
        name = _only(twin.name for twin in twins if not twin.loose) if author.loose else author.name
        same = [twin for twin in twins if twin.name == name]
        return replace(
            author,
            name=name or author.name,
            loose=not name,
            pid=author.pid or _only(twin.pid for twin in same),
            orcid=author.orcid or _only(twin.orcid for twin in same),
            family=author.family or _only(twin.family for twin in twins),
        )

    return tuple(map(complete, authors))


def correct(record: Publication, correction: Correction) -> Publication:
    """The record with the user's correction on top."""
    changes: dict[str, Any] = dict(correction.fields)
    if "year" in changes:
        changes["year"] = int(changes["year"]) if changes["year"] else None
    corrected = list(changes)
    if "title" in changes:
        changes["markup"] = ""
    authors = record.authors
    if correction.order:
        authors = _reordered(authors, correction.order)
        if not any(author.uncertain for author in authors):
            changes["order"] = STATED
    if correction.families:
        families = list(correction.families.values())
        places = _places_of(authors, list(correction.families), by_elimination=False)
        authors = tuple(
            author if place is None else replace(author, family=families[place])
            for author, place in zip(authors, places, strict=True)
        )
    if correction.order or correction.families:
        corrected.append("authors")
    return replace(record, authors=authors, corrected=tuple(sorted(corrected)), **changes)


def _reordered(authors: tuple[Signature, ...], names: tuple[str, ...]) -> tuple[Signature, ...]:
    """The authors in the order of `names`. One whom a later import has added goes last."""
    placed: dict[int, Signature] = {}
    newcomers = []
    for author, place in zip(authors, _places_of(authors, names, by_elimination=True), strict=True):
        if place is None:
            newcomers.append(author)
        else:
            placed[place] = replace(author, uncertain=False)
    return *(placed[place] for place in sorted(placed)), *newcomers


def _places_of(authors: Sequence[Signature], names: Sequence[str], by_elimination: bool) -> list[int | None]:
    """For each author, the place of their name among those of a correction, which dblp may have respelled since.

    With `by_elimination`, a single author and a single name that are left over are taken for one person.
    """
    places: list[int | None] = [None] * len(authors)
    free = dict(enumerate(names))
    forms: list[Callable[[str], object]] = [str, cited, lambda name: fold(cited(name)), short_name, _last_word]
    for form in [*forms, lambda _: None] if by_elimination else forms:
        waiting: dict[object, list[int]] = {}
        for number, author in enumerate(authors):
            if places[number] is None:
                waiting.setdefault(form(author.name), []).append(number)
        offered: dict[object, list[int]] = {}
        for place, name in free.items():
            offered.setdefault(form(name), []).append(place)
        for spelling, numbers in waiting.items():
            fitting = offered.get(spelling, [])
            if form in (str, cited) or len(numbers) == len(fitting) == 1:
                for number, place in zip(numbers, fitting, strict=False):
                    places[number] = place
                    del free[place]
    return places


def _last_word(name: str) -> bytes:
    return short_name(name).rpartition(b" ")[2]


def merge_people(claims: Sequence[Person]) -> Person:
    """Everything that any source says of a person, the latest source first."""
    ranked = sorted(claims, key=lambda claim: (claim.modified, _every_field(claim)), reverse=True)
    lists: dict[str, Any] = {}
    for field in ("names", "affiliations", "links", "other_names"):
        values = [value for claim in ranked for value in getattr(claim, field)]
        lists[field] = tuple(dict.fromkeys(values))
    orcid = next((claim.orcid for claim in ranked if claim.orcid), "")
    return replace(ranked[0], orcid=orcid, pooled=any(claim.pooled for claim in ranked), **lists)


def with_entries(record: Publication, entries: Iterable[Publication]) -> Publication:
    """A dblp record as one row with the user's own entries of it. It is cited by their key."""
    marked = [replace(entry, withdrawn=True) if record.withdrawn else entry for entry in entries]
    linked = tuple(sorted(marked, key=lambda entry: (not entry.cite_key, entry.cite_key, entry.key)))
    return replace(record, linked=linked, cite_key=record.cite_key or linked[0].cite_key)


def dblp_version(row: Publication) -> Publication:
    """A row as dblp has it, to be cited by dblp's key though the user has an entry of it. It keeps the abstract."""
    if not row.linked:
        return row
    is_users_key = any(row.cite_key == entry.cite_key for entry in row.linked)
    entry = OwnEntry(abstract=row.abstract) if row.abstract else None
    return replace(row, linked=(), cite_key="" if is_users_key else row.cite_key, entry=entry)
