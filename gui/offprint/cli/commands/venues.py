"""The commands for venues and areas."""

from argparse import Namespace
from textwrap import fill, indent

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.core.progress import counted
from offprint.session import Session
from offprint.session.venues import Link, VenuePage

_WIDTH = 100


def _as_json(page: VenuePage) -> dict[str, object]:
    return {
        "name": page.name,
        "key": page.key,
        "year": page.year,
        "search": page.search(page.year),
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
    }


def _with_counts(links: list[Link]) -> list[str]:
    return [f"{link.name} ({link.papers:,})" for link in links]


def _print_page(page: VenuePage, counts_credit: str) -> None:
    print(f"{page.title} ({page.key}): {counted(page.papers, 'paper')}")
    years = (page.previous, page.next) if page.year else page.years
    parts = {
        "Before and after" if page.year else "Years": [f"{year} ({page.years[year]:,})" for year in years if year],
        "Main event": _with_counts([page.main_event] if page.main_event else []),
        "Side events": _with_counts(page.side_events),
        f"Rising {page.rising_period}": [phrase.name for phrase in page.rising],
        "Authors": [f"{author.name} ({author.papers:,})" for author in page.authors],
    }
    for heading, items in parts.items():
        if items:
            lines = fill(", ".join(item.replace(" ", "\xa0") for item in items), _WIDTH, break_on_hyphens=False)
            print(f"\n{heading}\n{indent(lines, '  ')}".replace("\xa0", " "))
    if page.most_cited:
        print(f"\nMost cited ({counts_credit})")
    for paper in page.most_cited:
        print(f"  {paper.citations:>7,}  {paper.title}  {paper.key}")


def run_venue(session: Session, options: Namespace) -> int:
    terminal.load(session)
    name, year = " ".join(options.name), options.year
    *words, last = name.split() or [""]
    if words and not year and len(last) == 4 and last.isdecimal():  # As in `offprint venue ICLR 2024`.
        name, year = " ".join(words), int(last)
    page = session.venues.page(name, year)
    if not page.papers:
        terminal.warn(session.searches.why_nothing(session.searches.request(page.search(year))))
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
