"""A person's papers as a document for a home page or a CV: under headings, with their own name in bold."""

from functools import cache

from msgspec import Struct

from offprint.core.formats.citation import IN_BOOK, completed, container, publisher
from offprint.core.library.library import Library
from offprint.core.people.identity import search_for
from offprint.core.people.markups import MARKUPS, Markup
from offprint.core.progress import counted
from offprint.core.records.model import GUESSED, Publication
from offprint.core.records.names import cited
from offprint.core.search.requests import Request

BY_YEAR, BY_TYPE = "year", "type"
_TYPE_HEADINGS = {  # In the order in which they are listed.
    "book": "Books",
    "article": "Journal articles",
    "inproceedings": "Conference papers",
    "incollection": "Chapters",
    "proceedings": "Edited volumes",
    "phdthesis": "Theses",
    "mastersthesis": "Theses",
    "techreport": "Reports",
    "preprint": "Preprints",
    "data": "Data",
    "misc": "Other",
}


class Layout(Struct, frozen=True):
    """How a list is written."""

    markup: str  # One of `MARKUPS`.
    grouping: str = BY_YEAR
    fold_preprints: bool = False


class PublicationList(Struct, frozen=True):
    """The document, how many papers it lists, and what the user should know of them."""

    text: str
    papers: int
    warnings: list[str]


def _positions(library: Library, person: int) -> dict[str, set[int]]:
    """For each of the person's papers, which of its signatures are theirs. A namesake's on the same paper is not."""
    rows = library.people.papers(person)
    places, signers = library.people.signers(rows)
    signers_by_place: list[list[int]] = [[] for _ in rows]
    for place, signer in zip(places.tolist(), signers.tolist(), strict=True):
        signers_by_place[place].append(signer)
    positions = {}
    for record, in_order in zip(library.records(rows), signers_by_place, strict=True):
        positions[record.key] = {position for position, signer in enumerate(in_order) if signer == person}
    return positions


def _byline(record: Publication, bold_positions: set[int], markup: Markup) -> str:
    names = []
    for position, signature in enumerate(record.creators):
        name = markup.text(cited(signature.name))
        names.append(markup.bold(name) if position in bold_positions else name)
    byline = ", ".join(names)
    if record.partial:
        byline += " et al."
    if not record.authors:
        return byline + (" (eds.)." if len(names) > 1 else " (ed.).")
    ends_in_period = record.partial or cited(record.authors[-1].name).endswith(".")
    return byline if ends_in_period else f"{byline}."


def _details(record: Publication, markup: Markup) -> str:
    """Where and when the work appeared."""
    venue = container(record)
    volume = f"{record.volume}({record.number})" if record.volume and record.number else record.volume
    facts = [
        record.type_label if record.type in ("phdthesis", "mastersthesis") else "",
        "" if venue else publisher(record),
        "" if record.type in IN_BOOK else volume,
        record.pages.replace("-", "–"),
        record.year_label,
    ]
    parts = [markup.italic(markup.text(venue))] if venue else []
    parts += [markup.text(fact) for fact in facts if fact]
    return f"{', '.join(parts)}." if parts else ""


def _item(record: Publication, bold_positions: set[int], markup: Markup) -> str:
    title = markup.title(record) + ("" if record.title.endswith((".", "?", "!")) else ".")
    mark = markup.text("[Withdrawn]") if record.withdrawn else ""
    return " ".join(filter(None, (_byline(record, bold_positions, markup), mark, title, _details(record, markup))))


def _grouped(records: list[Publication], grouping: str) -> dict[str, list[Publication]]:
    """The records under each heading, the newest first."""
    groups: dict[str, list[Publication]] = {}
    if grouping == BY_TYPE:
        groups = {heading: [] for heading in _TYPE_HEADINGS.values()}
    for record in sorted(records, key=lambda record: -(record.year or 0)):
        heading = _TYPE_HEADINGS[record.type] if grouping == BY_TYPE else str(record.year or "Undated")
        groups.setdefault(heading, []).append(record)
    return {heading: members for heading, members in groups.items() if members}


def publication_list(library: Library, person: int, layout: Layout) -> PublicationList:
    markup, parent = MARKUPS[layout.markup], cache(library.get)
    positions = _positions(library, person)
    request = Request(search_for(library.handle(person)), fold_preprints=layout.fold_preprints)
    records = [record for record in library.search(request).rows if record.key in positions]
    sections = []
    for heading, members in _grouped(records, layout.grouping).items():
        items = []
        for record in members:
            whole = completed(record, parent(record.part_of) if record.part_of and record.type in IN_BOOK else None)
            items.append(_item(whole, positions[record.key], markup))
        sections.append((markup.text(heading), items))
    warnings = []
    if guessed := sum(record.order == GUESSED for record in records):
        warnings.append(f"The author order of {counted(guessed, 'paper')} is guessed; check it before you publish.")
    heading = markup.text(f"Publications of {cited(library.people.name(person))}")
    return PublicationList(markup.document(heading, sections), len(records), warnings)
