"""Write expected.json from what a checkout of Offprint prints.

    python -m tests.release.record CHECKOUT

Run it from the project's root, with a checkout of the first release, commit 2dee2a6, after adding a command or an
input. Recording from a later checkout would hide the very changes that the test is there to find. The lines that
were changed by hand for corrected faults are overwritten, so restore them from the diff.
"""

import argparse
import io
import json
import os
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from pathlib import Path

from tests.release.scenarios import EXPECTED, SCENARIOS, play
from tests.server import serving


def record(checkout):
    """The results of every scenario, each played in a new library by the package in `checkout`."""
    sys.path.insert(0, str(checkout / "gui"))
    cli = import_module("offprint.cli")
    if not Path(cli.__file__).is_relative_to(checkout / "gui"):
        sys.exit(f"{checkout} is not a checkout of Offprint")

    def run(arguments):
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()):
            try:
                status = cli.main(arguments)
            except SystemExit as stop:
                status = stop.code
        return status, output.getvalue()

    recorded = {}
    for name, commands in SCENARIOS.items():
        with tempfile.TemporaryDirectory() as temporary, serving() as mirror:
            base = Path(temporary).resolve()
            for kind in ("DATA", "CONFIG", "STATE", "CACHE"):
                os.environ[f"XDG_{kind}_HOME"] = str(base / "home" / kind.lower())
            os.environ["OFFPRINT_LIBRARY"] = str(base / "library")
            os.environ["OFFPRINT_DBLP_URL"] = mirror.url
            os.environ["no_proxy"] = "127.0.0.1"
            recorded[name] = play(commands, run, checkout, base / "work", base / "library", mirror)
    return recorded


def main():
    parser = argparse.ArgumentParser(description="Record what a checkout of Offprint prints.")
    parser.add_argument("checkout", type=Path)
    recorded = record(parser.parse_args().checkout.resolve())
    EXPECTED.write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
