"""The commands that print triples and query them."""

import sys
from argparse import Namespace
from contextlib import closing

from offprint.cli import terminal
from offprint.cli.terminal import Command
from offprint.session import Session
from offprint.session.system import Child
from offprint.session.triples import answer_as_text, serialise


def run_triples(session: Session, options: Namespace) -> int:
    terminal.load(session)
    sys.stdout.write(serialise(session.triples.of(options.record), options.format))
    return 0


def run_sparql(session: Session, options: Namespace) -> int:
    query = options.sparql.removeprefix("\ufeff")  # A shell passes on the byte order mark of a query's file.
    if options.endpoint:
        import asyncio

        with terminal.progress() as report:
            answer = asyncio.run(session.online.query(options.endpoint, query, report))
    else:
        terminal.load(session)
        with closing(Child(session.triples.query)) as child, terminal.progress() as report:
            answer = child.call(report, query, session.searches.request(options.within))
    sys.stdout.write(answer_as_text(answer, options.format))
    return 0


COMMANDS: dict[str, Command] = {"triples": run_triples, "sparql": run_sparql}
