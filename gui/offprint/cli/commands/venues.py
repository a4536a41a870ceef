"""The commands for venues and areas."""

from argparse import Namespace
from textwrap import fill, indent

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.errors import OffprintError
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.venues import Link, VenuePage, years_asked

_WIDTH = 100


def _as_json(page: VenuePage) -> dict[str, object]:
    return {
        "name": page.name,
        "key": page.key,
        "year": page.year,
        "until": page.until,
        "search": page.search(page.year, page.until),
        "papers": page.papers,
        "years": page.years,
        "previous": page.previous,
        "next": page.next,
        "main_event": page.main_event and page.main_event._asdict(),
        "side_events": [event._asdict() for event in page.side_events],
        "most_cited": [
            {"key": paper.key, "title": paper.title, "year": paper.year, "citations": paper.citations}
            for paper in page.most_cited
        ],
        "authors": [author._asdict() for author in page.authors],
        "rising": [phrase.name for phrase in page.rising],
        "fading": [phrase.name for phrase in page.fading],
    }


def _with_counts(links: list[Link]) -> list[str]:
    return [f"{link.name} ({link.papers:,})" for link in links]


def _print_page(page: VenuePage, counts_credit: str) -> None:
    print(f"{page.title} ({page.key}): {counted(page.papers, 'paper')}")
    years_heading, years = "Years", list(page.years)
    if page.year and page.until:
        years = [year for year in years if page.year <= year <= page.until]
    elif page.year:
        years_heading, years = "Before and after", [year for year in (page.previous, page.next) if year]
    parts = {
        years_heading: [f"{year} ({page.years[year]:,})" for year in years],
        "Main event": _with_counts([page.main_event] if page.main_event else []),
        "Side events": _with_counts(page.side_events),
        f"Rising {page.rising_period}": [phrase.name for phrase in page.rising],
        f"Fading {page.rising_period}": [phrase.name for phrase in page.fading],
        "Authors": [f"{author.name} ({author.papers:,})" for author in page.authors],
    }
    for heading, items in parts.items():
        if items:
            lines = fill(", ".join(item.replace(" ", "\xa0") for item in items), _WIDTH, break_on_hyphens=False)
            print(f"\n{heading}\n{indent(lines, '  ')}".replace("\xa0", " "))
    if page.most_cited:
        print(f"\nMost cited. {counts_credit}")
    for paper in page.most_cited:
        print(f"  {paper.citations:>7,}  {paper.title}  {paper.key}")


def run_venue(session: Session, options: Namespace) -> int:
    name, years = " ".join(options.name), years_asked(options.year or "")
    if options.year and not years:
        options.refuse(f"--year: {options.year} is neither a year nor a span such as 2020-2024")
    *words, last = name.split() or [""]
    if words and not years and (years := years_asked(last)):  # As in `offprint venue ICLR 2024`.
        name = " ".join(words)
    terminal.load(session)
    page = session.venues.page(name, *(years or ()))
    if not page.papers:
        terminal.warn(session.searches.why_nothing(session.searches.request(page.search(page.year))))
        return 1
    if options.json:
        terminal.print_json(_as_json(page))
    else:
        _print_page(page, session.sources.counts_credit)
    return 0


def run_area(session: Session, options: Namespace) -> int:
    if options.add or options.remove or options.delete:
        if not options.name:
            options.refuse("name the area to change")
        terminal.load(session)
        removed = session.venues.area(options.name).own if options.delete else options.remove
        if options.delete and not removed:
            raise OffprintError(f"{options.name}: this area ships with Offprint, and has no venue of yours to delete")
        session.venues.change_area(options.name, options.add, removed)
        return 0
    areas = [session.venues.area(options.name)] if options.name else session.venues.areas()
    if options.json:
        terminal.print_json([area._asdict() for area in areas])
    elif options.name:
        print(*areas[0].keys, *areas[0].own, sep="\n")
    else:
        for area in areas:
            print(f"{area.name:<15} {area.label:<32} {counted(len(area.keys) + len(area.own), 'venue')}")
    return 0


COMMANDS: dict[str, Command] = {"venue": run_venue, "area": run_area}
