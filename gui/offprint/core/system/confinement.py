"""Keep the manuscripts and bibliographies that are opened for another program within some folders."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from offprint.core.errors import OffprintError
from offprint.core.system.paths import is_on_another_share

_folders: ContextVar[tuple[Sequence[Path], Path] | None] = ContextVar("folders", default=None)


@contextmanager
def confined_to(folders: Sequence[Path], but: Path) -> Iterator[None]:
    """In this block and thread, all else is outside, and so is the folder `but`. The paths must be resolved."""
    token = _folders.set((folders, but))
    try:
        yield
    finally:
        _folders.reset(token)


def is_confined() -> bool:
    return _folders.get() is not None


def is_outside(path: Path) -> bool:
    """Whether a file, which need not exist, is outside the folders once links and `..` are followed."""
    if (confinement := _folders.get()) is None:
        return False
    folders, but = confinement
    if "\0" in str(path) or is_on_another_share(path, folders):
        return True
    target = Path(os.path.realpath(path))
    return target.is_relative_to(but) or not any(map(target.is_relative_to, folders))


def refuse_if_outside(path: Path) -> None:
    """The error is the same whether or not there is such a file, and does not say where the path leads."""
    if is_outside(path):
        raise OffprintError(f"“{path.name}” is outside the folders that Offprint may use, so it was not opened.")
