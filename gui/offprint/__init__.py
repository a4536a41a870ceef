"""Offprint: dblp's publication records, offline. `offprint.open()` is the way in for a program."""

import warnings
from os import PathLike
from typing import TYPE_CHECKING

from offprint.core.errors import Cancelled, OffprintError
from offprint.core.progress import Progress, Report, ignore
from offprint.version import __version__

if TYPE_CHECKING:
    from offprint.session import Session

__all__ = ["Cancelled", "OffprintError", "Progress", "__version__", "open"]


def open(library: str | PathLike[str] | None = None, progress: Report = ignore) -> "Session":
    """A session on the library in this folder, or on the default one. An older library is migrated first.

    Damage that has to be worked around gives a warning.
    """
    from offprint.session import Session

    session = Session(library)
    for damage in session.load(progress):
        warnings.warn(damage, stacklevel=2)
    return session
