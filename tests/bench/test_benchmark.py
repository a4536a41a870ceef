import subprocess
import sys

from offprint.core.library import changes
from tests.bench.generate import generate
from tests.places import ROOT, shared
from tests.samples import names, records


def test_the_benchmark_runs_at_a_small_size(tmp_path):
    shared()
    parts = ["xml", "nt", "engines", "window", "changes", "tasks"]
    command = [sys.executable, "-m", "tests.bench", "--records", "1000", "--folder", tmp_path, "--parts", *parts]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, "matched to their record" in done.stdout) == (0, True), done.stderr


def test_both_generated_formats_hold_the_same_records(load, folder, tmp_path):
    found = []
    for kind in ("nt", "xml"):
        path = generate(shared(), tmp_path, 2_000, kind, 1)
        found.append({own.key: (own.title, names(own), own.year, own.type, own.doi) for own in records(load(path))})
        changes.remove(folder, path.name)
    assert (len(found[0]), found[0]) == (2_000, found[1])
