"""An earlier release, as a baseline. It runs with this environment's Python and libraries."""

import compileall
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.places import ROOT, SHARED

BASELINE = "3a563a2"
_FORMER_DEPENDENCY = "bibtexparser>=2.1,<3"


class Program(NamedTuple):
    name: str
    environment: dict  # The variables under which `python -m offprint` is this program.
    tree: Path = ROOT

    def library(self, records):
        """Where this release's own benchmark keeps its library of generated XML."""
        return self.tree / "bench" / f"library-{records}-xml"

    def run_benchmark(self, part, records, generated):
        """Run one part of this release's own benchmark, on the XML files in the folder `generated`.

        It gets them all, since a release may be unable to generate any without the real files.
        """
        folder = self.library(records).parent
        folder.mkdir(exist_ok=True)
        for xml_file in generated.glob("*.xml.gz"):
            if not (folder / xml_file.name).exists():
                os.link(xml_file, folder / xml_file.name)
        print(f"{self.name}, its own `{part}`:", flush=True)
        command = [sys.executable, "-m", "tests.bench", "--records", str(records), "--folder", folder, "--parts", part]
        if subprocess.run(command, cwd=self.tree, env=self.environment, check=False).returncode:
            print(f"{self.name} failed in its `{part}`, so the rest of that comparison is skipped.", flush=True)


def present():
    """This checkout, compiled as a release is, since Python may be set to write no bytecode."""
    compileall.compile_dir(ROOT / "gui", quiet=1)
    return Program("Offprint", dict(os.environ))


def unpacked(commit, folder):
    """The release of that commit. Unpacks it from git into `folder`, once."""
    tree = folder / commit
    code, ready = tree / "gui", tree / "ready"
    if not ready.exists():
        tree.mkdir(exist_ok=True)
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True)
        subprocess.run(["tar", "x"], cwd=tree, input=archive.stdout, check=True)
        if any("bibtexparser" in path.read_text("utf-8") for path in code.rglob("*.py")):
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            subprocess.run([*pip, "--target", code, _FORMER_DEPENDENCY], check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", code], check=True)
        ready.touch()
    if SHARED.is_dir() and not (folder / "shared").exists():  # Its benchmark looks for the real files there.
        (folder / "shared").symlink_to(SHARED.parent)
    return Program(f"Release {commit}", os.environ | {"PYTHONPATH": str(code)}, tree)
