"""The window as it starts from a shortcut, with no console."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from offprint import __version__
from offprint.cli import launcher
from offprint.session import Session
from tests.places import ROOT, WINDOWS
from tests.samples import record, xml


@pytest.mark.slow
def test_it_imports_a_file_and_keeps_everything_in_its_home(tmp_path):
    (path := tmp_path / "Müller 论文.xml").write_text(xml(record("conf/new/Abel20", "Sums", "Al Abel")))
    python = Path(sys.executable).with_name("pythonw.exe") if WINDOWS else sys.executable
    subprocess.run([python, "-m", "tests.ui.brief_window", path], cwd=ROOT, check=True, timeout=300)
    home = Path(os.environ["OFFPRINT_HOME"])
    assert str(path) in [source.name for source in Session(home / "library").sources.as_listed()]
    assert "layout" in (home / "offprint.ini").read_text()
    assert (home / "offprint.log").read_text().endswith(f"Offprint {__version__} started\n")


@pytest.fixture
def told(monkeypatch):
    """Starts the launcher with some arguments. Gives its exit code, and each message with whether it is a failure."""

    def start(*arguments):
        messages = []
        monkeypatch.setattr(launcher, "_tell", lambda text, failed: messages.append((text, failed)))
        monkeypatch.setattr(sys, "argv", ["offprint-window", *arguments])
        return launcher.main(), messages

    return start


def test_wrong_arguments_and_the_version_are_told(told):
    assert told("--version") == (0, [(f"Offprint {__version__}", False)])
    status, [(text, failed)] = told("--colour")
    assert (status, "unrecognized arguments: --colour" in text, failed) == (2, True, True)


@pytest.mark.parametrize("module", ["offprint.ui.shell.application", "offprint.core.errors"])
def test_a_failure_to_start_is_told(told, monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    status, [(text, failed)] = told()
    assert (status, f"import of {module} halted" in text, failed) == (1, True, True)
