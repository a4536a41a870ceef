"""The commands that print triples and query them."""

import sys
from argparse import Namespace
from contextlib import closing

from offprint.cli import terminal
from offprint.cli.reading import one_record, open_library, request
from offprint.core.inspection import sparql
from offprint.core.inspection.resources import facts_of
from offprint.core.inspection.serialise import serialise
from offprint.core.system.child import Child


def run_triples(options: Namespace) -> int:
    library = open_library(options)
    statements = library.statements(options.record) or library.statements(one_record(library, options.record).key)
    sys.stdout.write(serialise([fact.triple for fact in facts_of(statements)], options.format))
    return 0


def run_sparql(options: Namespace) -> int:
    query = options.sparql.removeprefix("\ufeff")  # A shell passes on the byte order mark of a query's file.
    if options.endpoint:
        import asyncio

        from offprint.core.online.endpoints import ask

        with terminal.progress() as report:
            answer = asyncio.run(ask(options.endpoint, query, report))
    else:
        library = open_library(options)
        with closing(Child(sparql.LocalEndpoint(library.folder).answer)) as child, terminal.progress() as report:
            answer = child.call(report, query, request(library, options.within))
    sys.stdout.write(sparql.export(answer, options.format))
    return 0
