import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from offprint.core.system import user_folders
from tests.places import ROOT


def places():
    return [user_folders.default_library(), user_folders.cache_folder(), user_folders.default_log_file()]


def test_a_chosen_home_holds_everything(tmp_path, monkeypatch):
    assert [place.parent for place in places()] == [tmp_path / "home"] * 3
    monkeypatch.delenv("OFFPRINT_HOME")
    assert all("offprint" in place.parts and place.parent != tmp_path / "home" for place in places())


def test_no_other_module_finds_the_users_folders():
    """Qt keeps the settings, and TeX the tree that is only read. import-linter keeps platformdirs to the one module."""
    ways = re.compile(r"QSettings\(|QStandardPaths|\.home\(\)|XDG_|APPDATA")
    finding = {path.name for path in (ROOT / "gui").rglob("*.py") if ways.search(path.read_text("utf-8"))}
    assert finding == {"settings.py", "latex.py"}


@pytest.mark.slow
def test_a_test_run_and_its_children_ignore_the_users_choices(tmp_path):
    users = {name: text for name, text in os.environ.items() if name != "OFFPRINT_TESTING"}
    users |= {"OFFPRINT_HOME": str(tmp_path / "mine"), "OFFPRINT_LIBRARY": str(tmp_path / "my library")}
    script = (
        "import os, subprocess, sys, tests; home = os.environ['OFFPRINT_HOME']; print(home);"
        "subprocess.run([sys.executable, '-m', 'offprint', 'list', 'Thesis'], capture_output=True);"
        "print(*os.listdir(home))"
    )
    done = subprocess.run([sys.executable, "-c", script], env=users, cwd=ROOT, capture_output=True, text=True)
    home, contents = done.stdout.splitlines()
    assert (contents, Path(home).exists(), list(tmp_path.iterdir())) == ("library", False, [])


def test_a_child_without_a_home_is_not_started():
    with pytest.raises(pytest.fail.Exception, match="must be given OFFPRINT_HOME"):
        subprocess.run([sys.executable, "-c", "pass"], env={}, check=False)
