import errno
import os
import stat
import threading
from contextlib import suppress

import pytest

from offprint.core.errors import explain
from offprint.core.system.files import write_text
from offprint.core.system.watching import wait_for_change
from tests.places import WINDOWS, not_on_windows


@not_on_windows("Windows has no permission bits")
def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "private.bib").write_text("old")
    path.chmod(0o600)
    write_text(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_read_only_file_leaves_no_draft(tmp_path):
    (path := tmp_path / "refs.bib").write_text("old")
    path.chmod(stat.S_IREAD)
    with suppress(PermissionError):  # Windows refuses; Linux and Wine do not.
        write_text(path, "new")
    assert list(tmp_path.iterdir()) == [path]


def test_a_file_that_stays_open_is_named_and_left_whole(tmp_path, monkeypatch):
    def refuse(draft, path):
        raise PermissionError(errno.EACCES, "Access is denied", draft, None, path)

    (path := tmp_path / "refs.bib").write_text("old")
    monkeypatch.setattr("offprint.core.system.files._PAUSES", [0])
    if not WINDOWS:
        monkeypatch.setattr(os, "replace", refuse)
    with path.open(), pytest.raises(PermissionError) as refusal:
        write_text(path, "new")
    assert explain(refusal.value).startswith(f"{path}: ")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path):
    (path := tmp_path / "refs.bib").write_text("old")
    closing = threading.Timer(0.05, path.open().close)
    closing.start()
    write_text(path, "new")
    closing.join()
    assert path.read_text() == "new"


@pytest.mark.parametrize("name", ["NUL", "con.bib", "notes: draft.bib", "why?.bib"])
def test_what_cannot_be_a_file_is_refused(tmp_path, name):
    if not WINDOWS:
        os.mkfifo(tmp_path / name)
    before = list(tmp_path.iterdir())
    with pytest.raises(OSError, match="no file of this name" if WINDOWS else "not a file"):
        write_text(tmp_path / name, "text")
    assert list(tmp_path.iterdir()) == before


@pytest.mark.parametrize("refusal", [OSError("OS file watch limit reached"), RuntimeError("Too many open files")])
def test_a_change_is_noticed_when_the_system_has_no_watch_left(tmp_path, monkeypatch, refusal):
    def watch(*folders, **options):
        yield set()
        threading.Timer(0.01, (tmp_path / "a").touch).start()
        raise refusal

    monkeypatch.setattr("watchfiles.watch", watch)
    wait_for_change({tmp_path / "a": None})
    assert (tmp_path / "a").exists()
