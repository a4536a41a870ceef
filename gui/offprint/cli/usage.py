"""The commands and their arguments."""

import os
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

from offprint.core.errors import OffprintError
from offprint.core.records.entry_styles import DBLP_STYLE, ENTRY_STYLES
from offprint.version import __version__

_ORDERS = ("title", "authors", "venue", "year", "type", "key", "doi", "pages")
_TAKING_A_SEARCH = ("search", "find", "facets", "reviewers", "sparql")
_FORMAT_HELP = (
    "table, jsonl, csv, bibtex, bibtex-condensed, bibtex-crossref, biblatex, ris, csl-json, markdown, nt, cite, keys, "
    "apa, ieee, acm, chicago, mla, vancouver, lncs, the name of any CSL style, or a .csl file"
)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text} is not a whole number")
    return int(text)


def _format(name: str) -> str:
    if name.lower() == "table":
        return "table"
    from offprint.session.citations import check_format

    try:
        check_format(name)
    except OffprintError as error:
        raise ArgumentTypeError(str(error)) from error
    return name


def _colour(name: str) -> str:
    from offprint.session.lists import COLOURS

    colour = name.lower().replace("gray", "grey")
    if colour not in (*COLOURS, "none"):
        raise ArgumentTypeError(f"choose from {', '.join(COLOURS)} and none")
    return colour


def _parser(description: str, epilog: str = "") -> ArgumentParser:
    parser = ArgumentParser(prog="offprint", description=description, epilog=epilog)
    parser.add_argument("--version", action="version", version=f"Offprint {__version__}")
    default = os.environ.get("OFFPRINT_LIBRARY")
    parser.add_argument("--library", metavar="DIR", default=default, help="the library to use (or OFFPRINT_LIBRARY)")
    return parser


class _Commands:
    """The parser of `offprint COMMAND`."""

    def __init__(self) -> None:
        self.parser = _parser(
            "Browse and cite dblp's records.", "With no command, `offprint [PATH...]` opens the window."
        )
        self._subparsers = self.parser.add_subparsers(metavar="COMMAND", required=True)
        self.by_name: dict[str, ArgumentParser] = {}

    def add(self, name: str, summary: str) -> ArgumentParser:
        command = self.by_name[name] = self._subparsers.add_parser(name, help=summary, description=summary)
        command.add_argument("--library", metavar="DIR", default=SUPPRESS, help="the library to use")
        command.set_defaults(command=name)
        return command


def _add_citing_options(command: ArgumentParser, default_format: str) -> None:
    command.add_argument("--format", type=_format, default=default_format, metavar="F", help=_FORMAT_HELP)
    command.add_argument("--keys", choices=("dblp", "word", "short"), default="dblp", help="the style of citation keys")
    command.add_argument(
        "--reference-list", action="store_true", help="sort, number and disambiguate as the style says"
    )
    command.add_argument("--entries", choices=ENTRY_STYLES, default=DBLP_STYLE, help="the house style")
    command.add_argument("--short-venues", action="store_true", help="name conferences briefly, with no city or dates")
    command.add_argument(
        "--raw-links", action="store_true", help="in BibTeX, write no @preamble for the _ and %% of links"
    )
    command.add_argument("--private", action="store_true", help="also write your entries' comments and file paths")


def _add_changing_commands(commands: _Commands) -> None:
    command = commands.add("import", "add files or folders")
    command.add_argument("--replace", metavar="SOURCE", default="", help="a source that they take the place of")
    command.add_argument("--list", metavar="NAME", help="put their BibTeX, RIS and CSL-JSON entries in this list")
    command.add_argument("paths", nargs="+", type=Path, metavar="PATH")

    command = commands.add("sources", "list the sources")
    command.add_argument("--json", action="store_true")

    command = commands.add("remove", "remove a source")
    command.add_argument("source", metavar="SOURCE")

    commands.add("repair", "check the whole library, and rebuild a damaged index")

    command = commands.add("fetch", "add a record, person, venue or search from dblp, or a DOI from doi.org")
    command.add_argument(
        "query", nargs="+", metavar="QUERY", help="title words, a name, a key, an address on dblp, a DOI or an arXiv id"
    )

    command = commands.add("get", "download dblp's newest release, or citation counts, in place of the last")
    command.add_argument("dump", nargs="?", type=str.lower, choices=("xml", "rdf", "counts"), default="xml")
    command.add_argument("--check", action="store_true", help="only say what would be downloaded")


def _add_reading_commands(commands: _Commands) -> None:
    command = commands.add("search", "print the matching records")
    command.add_argument("query", nargs="*", metavar="QUERY")
    _add_citing_options(command, "table")
    command.add_argument("--sort", choices=(*_ORDERS, "relevance", "citations"), default="")
    command.add_argument("--reverse", action="store_true")
    command.add_argument("--limit", type=_count, metavar="N")

    command = commands.add("find", "find a paper from memory or a reference, or resolve a list of them")
    command.add_argument("query", nargs="*", metavar="TEXT")
    _add_citing_options(command, "table")
    command.add_argument("--limit", type=_count, default=10, metavar="N")
    command.add_argument("--each", metavar="FILE", help="resolve each reference of a list (- is standard input)")
    command.add_argument(
        "--missing-from", type=Path, metavar="MAIN", help="find papers like those that a manuscript cites"
    )
    command.add_argument("--json", action="store_true", help="with --each, print every verdict as JSON")
    command.set_defaults(refuse=command.error)

    command = commands.add("facets", "count matches by venue, year, type and area")
    command.add_argument("query", nargs="*", metavar="QUERY")
    command.add_argument("--authors", type=_count, metavar="N", help="also list the N people with most matches")

    command = commands.add("cite", "print citations")
    command.add_argument("records", nargs="+", metavar="KEY", help="a dblp key, a DOI, or a URL of either")
    _add_citing_options(command, "bibtex")

    command = commands.add("snowball", "print a paper's references, or the papers that cite it")
    command.add_argument("record", metavar="KEY", help="a dblp key, a DOI, or a URL of either")
    command.add_argument("--citing", action="store_true", help="print the papers that cite it")
    command.add_argument("--online", action="store_true", help="first fetch both from dblp, and its abstract too")
    command.add_argument("--add", action="store_true", help="fetch from dblp those that the library lacks")
    _add_citing_options(command, "table")
    command.add_argument("--json", action="store_true")
    command.set_defaults(refuse=command.error)


def _add_conflict_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--years", type=_count, default=4, metavar="N", help="papers of this year and the N before it count (4)"
    )
    output = command.add_mutually_exclusive_group()
    output.add_argument("--csv", action="store_true")
    output.add_argument("--json", action="store_true")


def _add_people_commands(commands: _Commands) -> None:
    command = commands.add("author", "show a person's papers and coauthors")
    command.add_argument("name", nargs="+", metavar="NAME")
    task = command.add_mutually_exclusive_group()
    task.add_argument("--json", action="store_true")
    task.add_argument(
        "--format", type=str.lower, choices=("html", "markdown", "latex"), help="print their publication list"
    )
    task.add_argument("--same-as", metavar="OTHER", help="from now on, count this other person's papers as theirs")
    task.add_argument("--not-same-as", metavar="OTHER", help="take that back")
    command.add_argument("--group", choices=("year", "type"), help="the list's headings; by default, years")
    command.add_argument("--fold-preprints", action="store_true", help="leave published preprints out of the list")
    command.set_defaults(refuse=command.error)

    command = commands.add("conflicts", "list a person's recent coauthors")
    command.add_argument("name", nargs="+", metavar="NAME")
    _add_conflict_options(command)

    command = commands.add("reviewers", "list a topic's authors who have no conflict with some people")
    command.add_argument("query", nargs="*", metavar="QUERY")
    command.add_argument(
        "--against", action="append", default=[], metavar="NAME", help="leave out this person and their coauthors"
    )
    command.add_argument("--limit", type=_count, default=20, metavar="N")
    _add_conflict_options(command)


def _add_venue_commands(commands: _Commands) -> None:
    command = commands.add("venue", "show a venue or some editions: papers, authors and rising phrases")
    command.add_argument("name", nargs="+", metavar="NAME")
    command.add_argument("--year", metavar="Y", help="one edition, or what changed in a span such as 2020-2024")
    command.set_defaults(refuse=command.error)
    command.add_argument("--json", action="store_true")

    command = commands.add("area", "list the areas or an area's venues, or change an area")
    command.add_argument("name", nargs="?", metavar="NAME")
    for flag, summary in (("--add", "put these venues in it"), ("--remove", "take these venues out")):
        command.add_argument(flag, nargs="+", action="extend", default=[], metavar="VENUE", help=summary)
    command.add_argument("--delete", action="store_true", help="take out all the venues that you put in it")
    command.add_argument("--json", action="store_true")
    command.set_defaults(refuse=command.error)


def _add_triples_commands(commands: _Commands) -> None:
    command = commands.add("triples", "print a record's triples")
    command.add_argument("record", metavar="KEY")
    command.add_argument("--format", choices=("nt", "turtle", "xml", "json-ld"), default="nt")

    command = commands.add("sparql", "run a SPARQL query")
    command.add_argument("sparql", metavar="QUERY")
    where = command.add_mutually_exclusive_group()
    where.add_argument("--within", metavar="SEARCH", default="", help="query only these records")
    where.add_argument("--endpoint", metavar="URL", help="ask this endpoint instead of the library")
    command.add_argument("--format", choices=("csv", "json"), default="csv")


def _add_checking_commands(commands: _Commands) -> None:
    command = commands.add("check", "check the references of a paper or bibliography against the library")
    command.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a PDF, .bbl, list, .bib, RIS or CSL-JSON file, a manuscript, a folder, or - for standard input",
    )
    output = command.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true")
    output.add_argument("--report", action="store_true", help="print a short report for a review or a coauthor")
    output.add_argument("--all", action="store_true", help="list every reference, and not only the problems")
    command.add_argument("--online", action="store_true", help="ask doi.org about the identifiers that are left")
    command.add_argument(
        "--fix", type=Path, metavar="OUT.bib", help="write a fixed copy of a .bib file, or a .bib file for other input"
    )
    command.add_argument("--entries", choices=ENTRY_STYLES, help="the house style of fixes; by default the file's own")
    command.set_defaults(refuse=command.error)


def _add_writing_commands(commands: _Commands) -> None:
    command = commands.add("bib", "supply the entries that a manuscript cites")
    command.add_argument("main", type=Path, metavar="MAIN", help="a .tex, .aux, .bcf, .md, .qmd or .typ file")
    command.add_argument("--output", type=Path, metavar="FILE", help="by default offprint.bib beside MAIN")
    command.add_argument("--dry-run", action="store_true", help="only report; write no .bib")
    command.add_argument("--watch", action="store_true", help="run again after each save")
    command.add_argument("--online", action="store_true", help="fetch unknown DOIs and arXiv numbers from doi.org")
    command.add_argument(
        "--use", nargs=2, action="append", default=[], metavar=("KEY", "RECORD"), help="make a cited key mean a record"
    )
    command.add_argument("--pick", action="store_true", help="ask which paper each ambiguous key means")
    command.add_argument("--entries", choices=ENTRY_STYLES, help="the house style; the .bib remembers it")
    command.add_argument(
        "--short-venues", action=BooleanOptionalAction, help="name conferences briefly; the .bib remembers it"
    )
    command.add_argument("--json", action="store_true")

    command = commands.add("lsp", "serve an editor: complete citations, and mark what is wrong with them")
    command.add_argument("--stdio", action="store_true", help="speak over standard input and output, as it always does")


def _add_citing_clients(commands: _Commands) -> None:
    command = commands.add("pick", "choose papers in a small window, and print and copy their cite command")
    command.add_argument(
        "main", nargs="?", type=Path, metavar="MANUSCRIPT", help="use its syntax and keys, and supply the entries"
    )
    command.add_argument(
        "--format", type=_format, default="cite", metavar="F", help=_FORMAT_HELP.removeprefix("table, ")
    )
    command.set_defaults(refuse=command.error)

    command = commands.add("mcp", "serve a writing assistant over standard input and output")
    command.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="it opens files only within these")


def _add_screening_commands(commands: _Commands) -> None:
    command = commands.add("list", "list the lists or a list's keys, or change a list")
    command.add_argument("name", nargs="?", metavar="NAME")
    for flag, summary in (("--add", "put these records in it"), ("--remove", "take these records out")):
        command.add_argument(flag, nargs="+", action="extend", default=[], metavar="KEY", help=summary)
    command.add_argument("--colour", "--color", type=_colour, metavar="COLOUR", help="such as green or red, or none")
    command.add_argument(
        "--number", type=int, choices=range(10), metavar="N", help="the key that files a paper in it; 0 for none"
    )
    command.set_defaults(refuse=command.error)

    command = commands.add("survey", "list the surveys, report on one, or make or change one")
    command.add_argument("name", nargs="?", metavar="NAME")
    for flag, summary in (
        ("--search", "add what it finds today; this makes a survey"),
        ("--remove-search", "undo that"),
    ):
        command.add_argument(flag, action="append", default=[], metavar="QUERY", help=summary)
    command.add_argument("--adopt", action="store_true", help="make it of the lists Include, Exclude and Maybe")
    for decision in ("include", "exclude", "maybe", "undecided"):
        summary = f"set these records to {decision}"
        command.add_argument(f"--{decision}", nargs="+", action="extend", default=[], metavar="KEY", help=summary)
    task = command.add_mutually_exclusive_group()
    task.add_argument("--json", action="store_true")
    task.add_argument("--csv", action="store_true", help="print every paper with its decision")
    task.add_argument("--export", type=Path, metavar="FILE", help="save that as .csv, or the summary as .txt")
    task.add_argument("--rename", metavar="NEW")
    task.add_argument("--delete", action="store_true", help="forget its searches; its lists stay")
    command.add_argument("--notes", action="store_true", help="put your notes in the CSV")
    command.set_defaults(refuse=command.error)

    command = commands.add("note", "print or set a record's note")
    command.add_argument("record", metavar="KEY")
    command.add_argument("text", nargs="?", metavar="TEXT", help="an empty text deletes the note")

    command = commands.add("news", "show what is unread in saved searches, and changes to listed papers")
    command.add_argument("--mark-read", action="store_true", help="then count all of it as read")
    command.add_argument("--json", action="store_true")

    command = commands.add("backup", "save lists, searches, notes, corrections and keys as one file")
    command.add_argument("file", type=Path, metavar="FILE")

    command = commands.add("restore", "add what a backup holds, taking nothing away")
    command.add_argument("file", type=Path, metavar="FILE")


def _commands() -> _Commands:
    commands = _Commands()
    _add_changing_commands(commands)
    _add_reading_commands(commands)
    _add_people_commands(commands)
    _add_venue_commands(commands)
    _add_triples_commands(commands)
    _add_checking_commands(commands)
    _add_writing_commands(commands)
    _add_citing_clients(commands)
    _add_screening_commands(commands)
    return commands


def _first_word(arguments: list[str]) -> str:
    """The first argument that is neither a flag nor the value of `--library`: a command or a path."""
    previous = ""
    for argument in arguments:
        if not argument.startswith("-") and previous != "--library":
            return argument
        previous = argument
    return ""


def _shielded(argument: str) -> str:
    """argparse takes `-survey` for a flag, but not with a space in front, which a search ignores."""
    is_negated_word = argument.startswith("-") and not argument.startswith("--") and argument not in ("-", "-h")
    return f" {argument}" if is_negated_word else argument


def _parse_search(commands: _Commands, name: str, arguments: list[str]) -> Namespace:
    """The options of a command that takes a search, whose words may begin with `-` and stand among the flags."""
    start = arguments.index(name) + 1
    options, rest = commands.parser.parse_known_args([*arguments[:start], *map(_shielded, arguments[start:])])
    if rest and (name == "sparql" or any(argument.startswith("--") for argument in rest)):
        commands.by_name[name].error(f"unrecognized arguments: {' '.join(rest)}")
    options.query = [*getattr(options, "query", ()), *rest]
    return options


def parse(arguments: list[str]) -> Namespace:
    """The options that the arguments give. Their `command` is its name, or `window`."""
    first, wants_help = _first_word(arguments), "-h" in arguments or "--help" in arguments
    if not first and not wants_help:
        return parse_window(arguments)
    commands = _commands()
    if first in _TAKING_A_SEARCH:
        return _parse_search(commands, first, arguments)
    is_mistyped_command = first.isalpha() and not Path(first).exists()
    if first in commands.by_name or is_mistyped_command or wants_help:
        return commands.parser.parse_args(arguments)
    return parse_window(arguments)


def parse_window(arguments: list[str]) -> Namespace:
    """The options of opening the window on the files that the arguments name."""
    window = _parser("Open the window.")
    window.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    window.set_defaults(command="window")
    return window.parse_intermixed_args(arguments)
