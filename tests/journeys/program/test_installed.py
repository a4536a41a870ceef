"""The program as users install it, on a real X server with a window manager."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.places import CASTRO, ROOT, need, shared

pytestmark = pytest.mark.slow


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def desktop():
    need("Xvfb", "openbox", "xdotool", "xclip")
    with ExitStack() as stack:
        server = stack.enter_context(running("Xvfb", "-displayfd", "1", "-noreset", stdout=subprocess.PIPE, text=True))
        unwanted = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "PYTHONPATH")
        environment = {name: text for name, text in os.environ.items() if name not in unwanted}
        environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        stack.enter_context(running("openbox", env=environment, stderr=subprocess.DEVNULL))
        yield environment


def install(tmp_path, how):
    """Into a new environment that borrows our dependencies, but cannot see the checkout."""
    need("git")
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__"))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if how == "git":
        for step in (
            ["init", "-q"],
            ["add", "."],
            ["-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "All"],
        ):
            subprocess.run(["git", *step], cwd=source, check=True)
        package = f"git+{source.as_uri()}"
    else:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source], check=True)
        (package,) = tmp_path.glob("*.whl")
        assert package.stat().st_size < 1_000_000
    subprocess.run([*pip, "--python", tmp_path / "env/bin/python", "install", "--no-deps", package], check=True)
    (next((tmp_path / "env").glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(source)
    return tmp_path / "env/bin/offprint"


@pytest.mark.parametrize("how", ["wheel", "git"])
def test_launch_filter_and_copy(desktop, tmp_path, how):
    program = install(tmp_path, how)

    def run(*command):
        return subprocess.run(
            command, env=desktop, cwd=tmp_path, capture_output=True, text=True, timeout=120, check=False
        ).stdout

    def until(text, *command):
        for _ in range(600):
            if text in (found := run(*command)):
                return found
            time.sleep(0.1)
        return pytest.fail(f"{command} never gave {text}")

    paths = [shared("rdf")] if how == "git" else []
    with running(program, *paths, env=desktop, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as window:
        until("Offprint", "xdotool", "getactivewindow", "getwindowname")
        if paths:
            until('"total": 362', program, "facets")
        run("xdotool", "type", "venue:sc year:2023")
        run("xdotool", "key", "Down", "ctrl+c")
        copied = until("@", "xclip", "-o", "-selection", "clipboard", "-t", "UTF8_STRING")
        assert copied.startswith(f"@inproceedings{{DBLP:{CASTRO},\n  author       = {{Roberto L. Castro and")
        run("xdotool", "key", "ctrl+shift+c")
        assert "Castro, R. L." in until("<i>", "xclip", "-o", "-selection", "clipboard", "-t", "text/html")
        run("xdotool", "key", "F1")
        until("Search Syntax", "xdotool", "getactivewindow", "getwindowname")
        window.terminate()
        assert (window.wait(60), window.stderr.read()) == (0, "")
