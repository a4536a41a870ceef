"""The command that serves a writing assistant."""

from argparse import Namespace
from importlib.util import find_spec

from offprint.cli.terminal import Command
from offprint.core.errors import OffprintError
from offprint.session import Session


def run_mcp(session: Session, options: Namespace) -> int:
    if not find_spec("mcp"):
        raise OffprintError(
            'the MCP server is an extra. Install it with pip install "offprint[mcp]", '
            'or in a checkout with .venv/bin/pip install -e ".[mcp]"'
        )
    from offprint.mcp.server import make_server

    make_server(session, options.folders).run("stdio")
    return 0


COMMANDS: dict[str, Command] = {"mcp": run_mcp}
