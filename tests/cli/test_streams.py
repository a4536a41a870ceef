"""Commands in processes of their own, with real pipes."""

import subprocess
import sys

import pytest

from offprint import cli
from tests.samples import record, xml

PROGRAM = [sys.executable, "-m", "offprint"]


@pytest.mark.slow
def test_lines_end_alike_on_every_system(sample, offprint):
    printed = subprocess.run([*PROGRAM, "search", "--format", "bibtex"], capture_output=True, check=True).stdout
    assert printed == offprint("search", "--format", "bibtex").out.encode()


@pytest.mark.slow
def test_a_reader_that_stops_early_is_no_failure(load, folder):
    load(many=xml(*(record(f"conf/new/K{number}", "Title " * 50, "Al Abel") for number in range(1_000))))
    command = [*PROGRAM, "--library", folder.path, "search", "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"{"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_command_needs_no_streams(sample, folder, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert cli.main(["--library", str(folder.path), "search", "tensor"]) == 0
