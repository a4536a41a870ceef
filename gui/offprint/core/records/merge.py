"""Merge what several sources say of one record. The order of the claims never matters."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from offprint.core.records.author_order import arrange
from offprint.core.records.model import STATED, Person, Publication, Signature
from offprint.core.records.names import cited
from offprint.core.records.text import fold

_ABSENT = asdict(Publication(""))
_SPECIAL = {"key", "origin", "authors", "order", "partial", "markup", "corrected"}
_PLAIN = [field for field in _ABSENT if field not in _SPECIAL]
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


def _best(claims: Iterable[Publication], field: str) -> Publication:
    """By kind of source, then the later date, the longer value, and text order."""
    ranked = [((claim.origin, claim.modified), claim) for claim in claims]
    top = max(rank for rank, _ in ranked)
    tied = [claim for rank, claim in ranked if rank == top]
    if len(tied) == 1:
        return tied[0]

    def by_value(claim: Publication) -> tuple[int, str, str]:
        value = getattr(claim, field)
        return -len(value if isinstance(value, tuple) else str(value)), str(value), repr(claim)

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
    complete = [claim for claim in claims if not claim.partial]
    chosen = _best([claim for claim in complete if claim.order == STATED] or complete or claims, "authors")
    others = [claim for claim in claims if claim != chosen]
    authors = _with_identities(chosen.authors, others)
    if chosen.order == STATED or chosen.partial:
        return authors, chosen.order, chosen.partial
    placed: dict[bytes, int] = {}
    for claim in sorted(others, key=lambda claim: (claim.origin, claim.modified, repr(claim))):
        for author in claim.authors:
            if author.position:
                placed[fold(cited(author.name) if author.loose else author.name)] = author.position
    constrained = [
        replace(
            author, position=author.position or placed.get(fold(author.name)) or placed.get(fold(cited(author.name)), 0)
        )
        for author in authors
    ]
    return *arrange(chosen.key, constrained), False


def _with_identities(authors: tuple[Signature, ...], others: list[Publication]) -> tuple[Signature, ...]:
    """The same list, with what other lists of this very paper add: number, id, ORCID and family name."""
    known: dict[str, set[Signature]] = {}
    for claim in others:
        for author in claim.authors:
            known.setdefault(cited(author.name), set()).add(author)
    if not known:
        return authors

    def only(values: Iterable[str]) -> str:
        distinct = set(values) - {""}
        return distinct.pop() if len(distinct) == 1 else ""

    def complete(author: Signature) -> Signature:
        twins = known.get(cited(author.name), set())
        name = only(twin.name for twin in twins if not twin.loose) if author.loose else author.name
        same = [twin for twin in twins if twin.name == name]
        return replace(
            author,
            name=name or author.name,
            loose=not name,
            pid=author.pid or only(twin.pid for twin in same),
            orcid=author.orcid or only(twin.orcid for twin in same),
            family=author.family or only(twin.family for twin in twins),
        )

    return tuple(map(complete, authors))


def correct(record: Publication, correction: Correction) -> Publication:
    """The record with the user's correction on top."""
    changes: dict[str, Any] = dict(correction.fields)
    if "year" in changes:
        changes["year"] = int(changes["year"]) if changes["year"] else None
    marks = list(changes)
    if "title" in changes:
        changes["markup"] = ""
    authors = record.authors
    if correction.order:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(correction.order):
            places.setdefault(name, []).append(place)

        def place_of(author: Signature) -> int:
            """A later import may add or drop a homonym number, or an author: newcomers go last."""
            name = author.name
            if name not in places:
                name = next((other for other in places if cited(other) == cited(name) and places[other]), "")
            return places[name].pop(0) if places.get(name) else len(correction.order)

        placed = sorted(((place_of(author), index) for index, author in enumerate(authors)))
        authors = tuple(
            replace(authors[index], uncertain=authors[index].uncertain and place == len(correction.order))
            for place, index in placed
        )
        if not any(author.uncertain for author in authors):
            changes["order"] = STATED
    if correction.families:
        authors = tuple(replace(a, family=correction.families.get(cited(a.name), a.family)) for a in authors)
    if correction.order or correction.families:
        marks.append("authors")
    return replace(record, authors=authors, corrected=tuple(sorted(marks)), **changes)


def merge_people(claims: Sequence[Person]) -> Person:
    """Everything that any source says of a person, the latest source first."""
    ranked = sorted(claims, key=lambda claim: (claim.modified, repr(claim)), reverse=True)
    lists: dict[str, Any] = {
        field: tuple(dict.fromkeys(value for claim in ranked for value in getattr(claim, field)))
        for field in ("names", "affiliations", "links", "other_names")
    }
    orcid = next((claim.orcid for claim in ranked if claim.orcid), "")
    return replace(ranked[0], orcid=orcid, pooled=any(claim.pooled for claim in ranked), **lists)
