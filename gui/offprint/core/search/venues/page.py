"""The page of a venue, an edition or a span of years, from the index alone. Each item has the search for its papers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from offprint.core.catalog.index.bitmaps import RowSet
from offprint.core.catalog.index.index import Index
from offprint.core.catalog.storage.arrays import Array, RowIds
from offprint.core.catalog.storage.tables import largest, spans
from offprint.core.errors import OffprintError
from offprint.core.matching.references import YEAR
from offprint.core.records.model import LOCAL, TYPE_NAMES, Publication
from offprint.core.search.author_counts import AuthorCount
from offprint.core.search.language import query
from offprint.core.search.language.query import quoted
from offprint.core.search.venues.rising import rising_phrases

_MOST_LISTED = 10
_MOST_RISING = 12
_LONGEST_NAME = 5  # Words of a venue, where it is typed with no `venue:`.
# Editions are pooled until they have this many papers, since a small venue shows no trend from one year to the next.
_ENOUGH_PAPERS = 1_000
_RECENT_EDITIONS, _EARLIER_EDITIONS = range(1, 6), range(3, 11)
_SHORTEST_HOST = 4  # Letters of an acronym that a W turns into that of its workshops. CSCW is not CSC's.


class Link(NamedTuple):
    """Something on a page, and the search that finds its papers."""

    name: str
    search: str
    papers: int | None = None  # Where they are counted.


class VenuePage(Struct, frozen=True):
    """A venue, one edition, or those from `year` to `until`. `papers` is 0 if the library lacks the edition."""

    name: str
    key: str
    value: str  # What follows `venue:`.
    year: int | None
    until: int | None
    papers: int
    years: dict[int, int]  # The papers of every edition, the oldest first.
    previous: int | None
    next: int | None
    main_event: Link | None  # For a side event.
    side_events: list[Link]  # The largest first.
    most_cited: list[Publication]
    authors: list[AuthorCount]
    rising: list[Link]  # The strongest first.
    fading: list[Link]  # Only for a span of years.
    rising_period: str  # Such as `in 2024, against 2021–2023`.

    @property
    def title(self) -> str:
        return f"{self.name} {_span([self.year, self.until or self.year])}" if self.year else self.name

    def search(self, year: int | None, until: int | None = None) -> str:
        """The search for one of the venue's editions, for a span of them, or for all."""
        return search_for_venue(self.value, year, until)


class Asked(NamedTuple):
    """Which page a search is for."""

    venue: str
    year: int | None = None
    until: int | None = None


def search_for_venue(value: str, year: int | None = None, until: int | None = None) -> str:
    return f"venue:{quoted(value)}" + (f" year:{year}" if year else "") + (f"-{until}" if until else "")


def years_asked(text: str) -> tuple[int, int | None] | None:
    """The year in `2024`, or the first and last in `2020-2024` or `2020-`. None while a year is half typed."""
    first, last = query.year_range(text)
    if first > last or sum(map(str.isdecimal, text)) not in (4, 8):
        return None
    return first, last if last > first else None


def venue_asked(text: str) -> Asked | None:
    """The page for a search that asks for just one venue, perhaps in a year or a span of years, and nothing else."""
    clauses = query.parse(text)
    if any(clause.negated or clause.groups or len(clause.terms) != 1 for clause in clauses):
        return None
    match sorted((clause.terms[0] for clause in clauses), key=lambda term: term.field):
        case [venue, *_] if venue.field != "venue" or (venue.whole and not venue.phrase):
            return None
        case [venue]:
            return Asked(venue.value)
        case [venue, year] if year.field == "year" and (years := years_asked(year.value)):
            return Asked(venue.value, *years)
    return None


def edition_in_words(text: str) -> Asked | None:
    """The name and the year, if a search is only some bare words and a year, as `OSDI 2016` is."""
    *words, last = text.split() or [""]
    if not 0 < len(words) <= _LONGEST_NAME or any(clause.field != "" or clause.negated for clause in query.parse(text)):
        return None
    return Asked(" ".join(words), int(last)) if YEAR.fullmatch(last) and last.isdecimal() else None


class _Editions:
    """The cells of some outlets that have live rows."""

    def __init__(self, index: Index, outlets: Array) -> None:
        self._index = index
        self._cells = [
            np.flatnonzero(chosen & (sizes > 0))
            for chosen, sizes in zip(index.cells_in(outlets), index.cell_sizes, strict=True)
        ]
        papers: dict[int, int] = {}
        for segment, sizes, cells in zip(index.segments, index.cell_sizes, self._cells, strict=True):
            for year, size in zip(segment.cell_year[cells].tolist(), sizes[cells].tolist(), strict=True):
                papers[year] = papers.get(year, 0) + size
        self.years = {year: papers[year] for year in sorted(papers) if year}

    def rows(self, years: Sequence[int] | None, volumes: bool = True) -> RowIds:
        """The rows of these editions, or of all, ascending; with `volumes`, those of the proceedings themselves too."""
        ids = []
        for segment, cells in zip(self._index.segments, self._cells, strict=True):
            chosen = cells if years is None else cells[np.isin(segment.cell_year[cells], years)]
            chosen = chosen if volumes else chosen[segment.cell_type[chosen] != TYPE_NAMES.index("proceedings")]
            ids.append(spans(segment.cell_edges[chosen].astype(np.int64), segment.cell_sizes[chosen]))
        return self._index.join(ids)

    def pooled(self, before: int, editions: range) -> list[int]:
        """The latest editions before a year: as few of `editions` as have enough papers."""
        years = [year for year in self.years if year < before]
        counts = (count for count in editions if sum(map(self.years.__getitem__, years[-count:])) >= _ENOUGH_PAPERS)
        return years[-next(counts, editions[-1]) :]

    def compared(self, chosen: list[int]) -> tuple[list[int], list[int]]:
        """The recent and the earlier editions to set against each other, on the page of those chosen or of all."""
        if half := len(chosen) // 2:
            return chosen[-half:], chosen[:half]
        latest = self.pooled(max(self.years, default=0) + 1, _RECENT_EDITIONS)
        recent = chosen or latest[-max(len(self.years) // 2, 1) :]
        return recent, self.pooled(min(recent, default=0), _EARLIER_EDITIONS)

    def phrases(self, years: list[int], against: list[int], search: str) -> list[Link]:
        """The phrases that are much commoner in some editions than in others. Each narrows `search`."""
        links = []
        for forms in rising_phrases(self._index, self.rows(years, False), self.rows(against, False), _MOST_RISING):
            in_title = "|".join(f'"{form}"' for form in forms)
            links.append(Link(forms[0], f"{search} title:{in_title}"))
        return links


def first_papers(index: Index, outlets: Array) -> RowIds:
    """The first row of each of these outlets' cells of conference papers."""
    ids = []
    for segment, chosen, sizes in zip(index.segments, index.cells_in(outlets), index.cell_sizes, strict=True):
        cells = np.flatnonzero(chosen & (sizes > 0) & (segment.cell_type == TYPE_NAMES.index("inproceedings")))
        ids.append(segment.cell_edges[cells].astype(np.int64))
    return index.join(ids)


def venue_page(index: Index, top_authors: Callable[[RowSet, int], list[AuthorCount]], asked: Asked) -> VenuePage:
    """Raises OffprintError unless `venue:` finds one venue or side event, with an edition in any span asked for."""
    text, year, until = asked
    events, outlets = index.events, index.events.outlets(text)
    event, is_whole = _event_named(index, text, outlets)
    editions = _Editions(index, outlets)
    value = events.search_value(event)
    name = events.label(event) or events.key(event)
    if not np.array_equal(events.outlets(value), outlets):
        value = text
        name = f"{name} with its side events" if is_whole else name

    chosen = [year] if year else []
    if until:
        chosen = [other for other in editions.years if (year or 0) <= other <= until]
        if not chosen:
            raise OffprintError(f"The library has no {name} of these years.")
        year, until = chosen[0], chosen[-1] if len(chosen) > 1 else None
    rows, search = editions.rows(chosen or None), search_for_venue(value, year, until)
    recent, earlier = editions.compared(chosen)

    def links(wanted: Sequence[int]) -> list[Link]:
        return _links(index, wanted, year, until)

    host = events.host(event)
    return VenuePage(
        name=name,
        key=events.key(event),
        value=value,
        year=year,
        until=until,
        papers=len(rows),
        years=editions.years,
        previous=max((other for other in editions.years if chosen and other < chosen[0]), default=None),
        next=min((other for other in editions.years if chosen and other > chosen[-1]), default=None),
        main_event=next(iter(links([host])), None) if host != event or is_whole else None,
        side_events=links([other for other in _side_events(index, host) if other != event]),
        most_cited=_most_cited(index, rows),
        authors=top_authors(index.row_set(rows), _MOST_LISTED),
        rising=editions.phrases(recent, earlier, search),
        fading=editions.phrases(earlier, recent, search) if until else [],
        rising_period=f"in {_span(recent)}, against {_span(earlier)}" if earlier else "",
    )


def _span(years: Sequence[int]) -> str:
    return f"{years[0]}–{years[-1]}" if years[0] != years[-1] else str(years[0])


def _event_named(index: Index, text: str, outlets: Array) -> tuple[int, bool]:
    """The event that a text names, and whether it asks for its side events too."""
    events = index.events
    named = events.named(text).tolist() or np.unique(events.of_outlet[outlets]).tolist()
    sizes = index.event_sizes
    hosts = {events.host(event) for event in named if sizes[event]}
    # The user's own entries, which have no dblp key, may call a venue as dblp does.
    hosts = {host for host in hosts if not events.key(host).startswith(LOCAL)} or hosts
    if len(hosts) > 1:
        values = sorted(events.search_value(event) for event in named if sizes[event])
        raise OffprintError(f"{text}: this names several venues: {', '.join(values[:_MOST_LISTED])}")
    if not hosts:
        raise OffprintError(f"{text}: no such venue in the library")
    own = [event for event in named if events.host(event) in hosts]
    return own[0], any(sizes[event] for event in own[1:])


def _side_events(index: Index, venue: int) -> list[int]:
    """With the workshops that dblp gives a key of their own, such as conf/iccvw."""
    key = index.venues.key(venue)
    may_have_own_key = key.startswith("conf/") and len(key) >= len("conf/") + _SHORTEST_HOST
    workshops = index.venues.number(f"{key}w") if may_have_own_key else None
    return [*index.events.beside(venue).tolist(), *([] if workshops is None else [workshops])]


def _links(index: Index, wanted: Sequence[int], year: int | None, until: int | None) -> list[Link]:
    """Those of some events that have papers in a year, a span of years or any, the largest first."""
    events, sizes = index.events, index.event_sizes
    if year and wanted:
        sizes = events.totals(np.sum([index.outlet_sizes_in(each) for each in range(year, (until or year) + 1)], 0))
    return [
        Link(events.label(event), search_for_venue(events.search_value(event), year, until), int(sizes[event]))
        for event in sorted(wanted, key=lambda event: -sizes[event])
        if sizes[event]
    ]


def _most_cited(index: Index, rows: RowIds) -> list[Publication]:
    citations = np.zeros(len(rows), np.int64)
    for number, places, ids in index.split(rows):
        if (counts := index.importance[number].citations) is not None:
            citations[places] = counts[ids]
    cited = np.flatnonzero(citations > 0)
    best = cited[largest(citations[cited], _MOST_LISTED)]
    return index.records(rows[best[np.argsort(-citations[best], kind="stable")]])


def missing_edition(index: Index, text: str) -> str:
    """A sentence, if a search is for an edition that the library lacks of a venue that it has; else empty."""
    asked = venue_asked(text) or edition_in_words(text)
    if not asked or asked.until or not (year := asked.year) or not len(named := index.events.named(asked.venue)):
        return ""
    years = list(_Editions(index, index.events.outlets(asked.venue)).years)
    if year in years or not years:
        return ""
    nearest = sorted(sorted(years, key=lambda other: abs(other - year))[:2])
    name = index.events.label(int(named[0]))
    return f"The library has no {name} {year}. The nearest that it has: {' and '.join(map(str, nearest))}."
