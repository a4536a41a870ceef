"""The `run` script's decisions. The commands that it gives are noted, and none is carried out."""

import ast
import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.places import ROOT


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Gives the modules that a task runs, and the last command's arguments. Commands with a `failing` word fail."""
    (tmp_path / "run").write_bytes((ROOT / "run").read_bytes())
    (tmp_path / "pyproject.toml").write_text("[project]\n")
    script = runpy.run_path(str(tmp_path / "run"))["main"].__globals__
    python = Path(script["PYTHON"])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OFFPRINT_INSTALL_LIBRARIES", "")

    def run(*arguments, failing=()):
        commands = []

        def call(command, **_):
            commands.append(command)
            if "venv" in command:
                python.parent.mkdir(parents=True)
                python.touch()
            elif command[0] == str(python) and not python.exists():
                raise FileNotFoundError
            return int(any(word in command for word in failing))

        script["subprocess"] = SimpleNamespace(call=call, DEVNULL=None)
        script["become"] = lambda *command: commands.append(command)
        script["main"](list(arguments))
        return [command[2] for command in commands if command[1] == "-m"], commands[-1][3:]

    return run


def test_it_installs_once_and_again_after_a_change(run, tmp_path):
    assert run("find", "a b") == (["pip", "venv", "pip", "compileall", "offprint"], ("find", "a b"))
    assert os.environ["OFFPRINT_INSTALL_LIBRARIES"] == "1"
    assert run() == (["offprint"], ())
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'other'\n")
    assert run() == (["pip", "pip", "compileall", "offprint"], ())


def test_a_failed_installation_is_tried_again(run):
    with pytest.raises(SystemExit, match="1"):
        run(failing=["--editable"])
    assert "compileall" in run()[0]


def test_tests_run_with_or_without_qt(run):
    modules, arguments = run("test", "-k", "soak")
    assert (modules[-1], arguments) == ("pytest", ("--numprocesses=2", "--dist=loadfile", "-k", "soak"))
    assert "no:pytest-qt" in run("test", failing=["offprint.cli.system_libraries", "import PySide6.QtWidgets"])[1]
    assert run("bench", "100") == (["offprint.cli.system_libraries", "tests.bench"], ("100",))


def test_an_old_python_looks_for_a_newer_one(run):
    ast.parse((ROOT / "run").read_text(), feature_version=(3, 6))
    with pytest.raises(SystemExit, match="needs Python"):
        run(failing=["-c"])
    assert run(failing=[sys.executable])[0][-1] == "offprint"
