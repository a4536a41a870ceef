"""The first release, as a baseline. It runs with this environment's Python and libraries."""

import os
import subprocess
import sys

from tests.places import ROOT

COMMIT = "2dee2a6"
NAME = f"Release {COMMIT}"
_OWN_DEPENDENCY = "bibtexparser>=2.1,<3"


def environment(folder):
    """The variables under which `python -m offprint` is the release. Unpacks it from git into `folder`, once."""
    code = folder / COMMIT / "gui"
    if not (code / "bibtexparser").exists():
        code.parent.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "x"], cwd=code.parent, input=archive.stdout, check=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", code, _OWN_DEPENDENCY], check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", code], check=True)
    return os.environ | {"PYTHONPATH": str(code)}
