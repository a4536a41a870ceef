import gc
import io
import json
import os
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, configuration, settings

from offprint import bundled, cli
from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.online import counts
from offprint.core.online.connection import Patience
from offprint.session import Session
from tests.places import ROOT, shared
from tests.server import serving
from tests.services import running_services

os.environ["QT_QPA_PLATFORM"] = "offscreen"
configuration.set_hypothesis_home_dir(ROOT / ".venv" / "hypothesis")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def _no_skips(report):
    if report.skipped and os.environ.get("OFFPRINT_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may skip here: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips((yield))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whichever test comes first pays for building a library of the real files."""
    for item in items:
        if "built" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def _no_child_without_a_home():
    """Refuses to start a process with an environment that would lead it to the user's own folders."""
    start = subprocess.Popen.__init__

    def checked_start(process, *arguments, env=None, **options):
        if not (os.environ if env is None else env).get("OFFPRINT_HOME"):
            pytest.fail("A child process must be given OFFPRINT_HOME: build its environment from os.environ.")
        start(process, *arguments, env=env, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess.Popen, "__init__", checked_start)
        yield


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test sees what another has kept, or can reach dblp."""
    monkeypatch.setenv("OFFPRINT_HOME", str(tmp_path / "home"))
    for kind in ("DATA", "CONFIG", "STATE", "CACHE"):  # For Qt, and the other programs that tests run.
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))
    for service in ("DUMPS", "SPARQL", "DOI", "SCHOLAR"):
        monkeypatch.setenv(f"OFFPRINT_{service}_URL", "unset")
    monkeypatch.delenv("OFFPRINT_SCHOLAR_KEY", raising=False)
    monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "library")


@pytest.fixture
def session(folder):
    """A session on the library that `load` and `offprint` use."""
    return Session(folder.path)


@pytest.fixture
def load(folder, tmp_path):
    """Adds paths, and files given as name=text, and returns the library. `load.outcome` tells how it went."""

    def load(*paths, **texts):
        for name, text in texts.items():
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        load.outcome = changes.add(folder, [*paths, *(tmp_path / name for name in texts)])
        load.problems = [*load.outcome.refused, *(str(own) for source in load.outcome.added for own in source.problems)]
        return opening.open_library(folder)

    return load


@pytest.fixture
def sample(load):
    return load(bundled.DATA)


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """A library of parts of the real files, built once for all workers. Tests only read it."""
    base = tmp_path_factory.getbasetemp()

    def build(*names):
        folder = Folder((base if worker_id == "master" else base.parent) / "-".join(names).replace("/", "_"))
        with FileLock(f"{folder.path}.lock"):
            if not folder.manifest().sources:
                changes.add(folder, list(map(shared, names)))
        return opening.open_library(folder)

    return build


@pytest.fixture(scope="session")
def real(built):
    return built("api", "bibtex/dblp-export", "bibtex/systems", "bibtex/venues", "rdf", "xml")


@pytest.fixture(scope="session")
def pages(built):
    return built("xml/person")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def offprint(folder, monkeypatch):
    monkeypatch.setenv("OFFPRINT_LIBRARY", str(folder.path))

    def run(*arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            try:
                status = cli.main(list(map(str, arguments)))
            except SystemExit as stop:
                status = stop.code
        return Run(status, out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def web_server():
    """A server on loopback that is none of the services."""
    with serving() as server:
        yield server


@pytest.fixture
def services(monkeypatch):
    """The archive, the endpoint, doi.org and Semantic Scholar. No request waits."""
    hasty = Patience(pause=0, between_answers=0)
    for name in ("archive.releases.PATIENCE", "archive.dumps.PATIENCE", "endpoints.DBLP_PATIENCE", "dois.PATIENCE"):
        monkeypatch.setattr(f"offprint.core.online.{name}", hasty)
    monkeypatch.setattr("offprint.core.online.counts.PATIENCE", replace(counts.PATIENCE, pause=0, between_answers=0))
    monkeypatch.setattr("offprint.core.online.endpoints.PACE_SECONDS", 0)
    with running_services() as server:
        for service, path in (("DUMPS", "/archive"), ("SPARQL", "/sparql"), ("DOI", "/doi"), ("SCHOLAR", "/graph/v1")):
            monkeypatch.setenv(f"OFFPRINT_{service}_URL", server.url + path)
        yield server


@pytest.fixture
def browsed(monkeypatch):
    """The addresses that were given to the browser."""
    urls = []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", lambda url: urls.append(url.toString()))
    return urls


@pytest.fixture
def launch(qapp, folder, tmp_path, browsed):
    """Opens windows. Any error that no task expected fails the test."""
    from tests.ui.driver import Driver, event_loop

    drivers = []
    with event_loop() as runner:

        def launch():
            drivers.append(Driver(runner, folder.path, tmp_path))
            return drivers[-1]

        yield launch
        for driver in drivers:
            driver.close()
    assert [fault for driver in drivers for fault in driver.faults] == []


@pytest.fixture
def app(sample, launch):
    return launch()


class _WithoutQt(pytest.Module):
    def collect(self):
        pytest.skip("Qt's system libraries are not installed")


def pytest_runtest_logfinish(nodeid):
    """qasync's timers must not be left for the garbage collector of some later test's thread."""
    if nodeid.startswith(("tests/ui", "tests/journeys")):
        gc.collect()


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.parent.name in ("ui", "journeys", "bench") and not parent.config.pluginmanager.hasplugin(
        "pytest-qt"
    ):
        return _WithoutQt.from_parent(parent, path=module_path)
    return None
