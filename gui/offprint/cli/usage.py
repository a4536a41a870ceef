"""The commands and their arguments. Each command's module is imported only when it runs."""

import os
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from offprint import __version__

_ORDERS = ("title", "authors", "venue", "year", "type", "key", "doi", "pages")
_FORMAT_HELP = (
    "table, jsonl, csv, bibtex, bibtex-condensed, bibtex-crossref, biblatex, ris, csl-json, markdown, cite, keys, "
    "apa, ieee, acm, chicago, mla, vancouver, lncs, the name of any CSL style, or a .csl file"
)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text} is not a whole number")
    return int(text)


def _format(name: str) -> str:
    from offprint.core.citations.formats import format_named
    from offprint.core.errors import OffprintError

    try:
        if name.lower() != "table":
            format_named(name)
    except OffprintError as error:
        raise ArgumentTypeError(str(error)) from error
    return "table" if name.lower() == "table" else name


def _runner(module: str, function: str) -> Callable[[Namespace], int]:
    return lambda options: getattr(import_module(f"offprint.cli.{module}"), function)(options)


def _parser(description: str, epilog: str = "") -> ArgumentParser:
    parser = ArgumentParser(prog="offprint", description=description, epilog=epilog)
    parser.add_argument("--version", action="version", version=f"Offprint {__version__}")
    default = os.environ.get("OFFPRINT_LIBRARY")
    parser.add_argument("--library", metavar="DIR", default=default, help="the library to use (or OFFPRINT_LIBRARY)")
    return parser


def _commands() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    parser = _parser("Browse and cite dblp's records.", "With no command, `offprint [PATH...]` opens the window.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str) -> ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary)
        own.add_argument("--library", metavar="DIR", default=SUPPRESS, help="the library to use")
        own.set_defaults(run=_runner(module, f"run_{name}"))
        return own

    def citing(own: ArgumentParser, default: str) -> None:
        own.add_argument("--format", type=_format, default=default, metavar="F", help=_FORMAT_HELP)
        own.add_argument("--keys", choices=("dblp", "word", "short"), default="dblp", help="the style of citation keys")

    own = command("import", "changing", "add files or folders")
    own.add_argument("--replace", metavar="SOURCE", default="", help="a source that they take the place of")
    own.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    command("sources", "changing", "list the sources").add_argument("--json", action="store_true")
    command("remove", "changing", "remove a source").add_argument("source", metavar="SOURCE")
    command("repair", "changing", "check the whole library, and rebuild a damaged index")
    own = command("fetch", "changing", "add a record, person, venue or search from dblp")
    own.add_argument("query", nargs="+", metavar="QUERY", help="words of a title, a name, a key, or an address on dblp")
    own = command("get", "changing", "download dblp's newest release, and add it in place of the last")
    own.add_argument("dump", nargs="?", type=str.lower, choices=("xml", "rdf"), default="xml")
    own.add_argument("--check", action="store_true", help="only say whether there is a newer release")

    own = command("search", "reading", "print the matching records")
    own.add_argument("query", nargs="*", metavar="QUERY")
    citing(own, "table")
    own.add_argument("--sort", choices=_ORDERS, default="")
    own.add_argument("--reverse", action="store_true")
    own.add_argument("--limit", type=_count, metavar="N")
    command("facets", "reading", "count matches by venue, year and type").add_argument(
        "query", nargs="*", metavar="QUERY"
    )
    own = command("cite", "reading", "print citations")
    own.add_argument("records", nargs="+", metavar="KEY", help="a dblp key, a DOI, or a URL of either")
    citing(own, "bibtex")
    own = command("author", "reading", "show a person's papers and coauthors")
    own.add_argument("name", nargs="+", metavar="NAME")
    own.add_argument("--json", action="store_true")

    own = command("triples", "triples", "print a record's triples")
    own.add_argument("record", metavar="KEY")
    own.add_argument("--format", choices=("nt", "turtle", "xml", "json-ld"), default="nt")
    own = command("sparql", "triples", "run a SPARQL query")
    own.add_argument("sparql", metavar="QUERY")
    where = own.add_mutually_exclusive_group()
    where.add_argument("--within", metavar="SEARCH", default="", help="query only these records")
    where.add_argument("--endpoint", metavar="URL", help="ask this endpoint instead of the library")
    own.add_argument("--format", choices=("csv", "json"), default="csv")

    own = command("check", "checking", "check a bibliography against the library")
    own.add_argument("file", type=Path, metavar="FILE.bib")
    own.add_argument("--json", action="store_true")
    own.add_argument("--fix", type=Path, metavar="OUT.bib", help="write a fixed copy")
    return parser, dict(commands.choices)


def _as_words(arguments: list[str]) -> list[str]:
    """argparse takes `-survey` for a flag, but not with a space in front, which a search ignores."""
    return [
        f" {text}" if text[:1] == "-" and text[1:2] not in ("", "-") and text != "-h" else text for text in arguments
    ]


def parse(arguments: list[str]) -> Namespace:
    parser, commands = _commands()
    words = [
        text for place, text in enumerate(arguments) if text[:1] != "-" and arguments[:place][-1:] != ["--library"]
    ]
    first = words[0] if words else ""
    if first in ("search", "facets", "sparql"):
        start = arguments.index(first) + 1
        options, rest = parser.parse_known_args(arguments[:start] + _as_words(arguments[start:]))
        if rest and (first == "sparql" or any(text.startswith("--") for text in rest)):
            commands[first].error(f"unrecognized arguments: {' '.join(rest)}")
        options.query = [*getattr(options, "query", ()), *rest]
        return options
    mistyped = first.isalpha() and not Path(first).exists()
    if first in commands or mistyped or {"-h", "--help"} & set(arguments):
        return parser.parse_args(arguments)
    window = _parser("Open the window.")
    window.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    window.set_defaults(run=_runner("window", "run_window"))
    return window.parse_intermixed_args(arguments)
