"""Which function runs a command. Only that command's module is imported, so that it starts sooner."""

from argparse import Namespace
from collections.abc import Mapping

from offprint.cli.terminal import Command, warn
from offprint.session import Session


def _commands_with(name: str) -> Mapping[str, Command]:
    """The commands of the module that has this one."""
    match name:
        case "import" | "sources" | "remove" | "repair" | "fetch" | "get":
            from offprint.cli.commands.sources import COMMANDS
        case "search" | "facets" | "cite":
            from offprint.cli.commands.searching import COMMANDS
        case "find":
            from offprint.cli.commands.finding import COMMANDS
        case "snowball":
            from offprint.cli.commands.snowballing import COMMANDS
        case "author" | "conflicts" | "reviewers":
            from offprint.cli.commands.people import COMMANDS
        case "venue" | "area":
            from offprint.cli.commands.venues import COMMANDS
        case "triples" | "sparql":
            from offprint.cli.commands.triples import COMMANDS
        case "check":
            from offprint.cli.commands.checking import COMMANDS
        case "bib":
            from offprint.cli.commands.manuscripts import COMMANDS
        case "lsp":
            from offprint.cli.commands.language_server import COMMANDS
        case "list" | "note" | "news" | "backup" | "restore":
            from offprint.cli.commands.lists import COMMANDS
        case "survey":
            from offprint.cli.commands.surveys import COMMANDS
        case "mcp":
            from offprint.cli.commands.assistant import COMMANDS
        case _:
            from offprint.cli.commands.window import COMMANDS
    return COMMANDS


def run(options: Namespace) -> int:
    """Carry out the command that the options name, and return its exit status."""
    with Session(options.library) as session:
        try:
            return _commands_with(options.command)[options.command](session, options)
        finally:
            for warning in session.unreported_damage():
                warn(f"warning: {warning}")
