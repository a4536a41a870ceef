import ntpath
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from offprint.core.system import paths


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Thèse 2.bib", "Thèse 2.bib"),
        ('To read: "a/b"?.bib', "To read- -a-b--.bib"),
        ("aux.bib", "_aux.bib"),
        ("COM1", "_COM1"),
        ("console.bib", "console.bib"),
        ("et al. ", "et al"),
    ],
)
def test_a_portable_name(text, name):
    assert paths.portable_name(text) == name


def test_the_way_to_another_drive_is_the_whole_path(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(paths, "Path", PureWindowsPath)
    assert paths.path_from(r"C:\papers\one", r"c:\papers\refs.bib") == "../refs.bib"
    assert paths.path_from(r"C:\papers\one", r"D:\group\refs.bib") == "D:/group/refs.bib"


def test_wildcards_are_filled_and_brackets_are_not_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b[1].bib", "a.bib", "b1.bib", "c.ris"):
        (tmp_path / name).touch()
    filled = paths.with_wildcards_filled(map(Path, ["b[1].*", "?.bib", "*.xml", "c.ris"]))
    assert list(map(str, filled)) == ["b[1].bib", "a.bib", "*.xml", "c.ris"]


@pytest.mark.parametrize(
    ("name", "is_other"),
    [("intro.tex", False), ("D:/a.bib", False), ("//LAB/Papers/a.bib", False), ("//lab/old/a.bib", True)],
)
def test_a_share_is_known_by_its_server_and_name(name, is_other):
    main = PureWindowsPath(r"\\lab\papers\one\main.tex")
    assert paths.is_on_another_share(main.parent / name, [main]) == is_other
