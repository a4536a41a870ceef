"""The command that serves an editor."""

from argparse import Namespace

from offprint.cli.terminal import Command
from offprint.lsp.server import serve
from offprint.session import Session


def run_lsp(session: Session, _options: Namespace) -> int:
    serve(session)
    return 0


COMMANDS: dict[str, Command] = {"lsp": run_lsp}
