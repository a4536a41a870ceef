"""Failures that the user caused or can fix."""

import errno


class OffprintError(Exception):
    """Its message is written for the user, and is shown as it is."""


class DamagedError(OffprintError):
    """A file of the library is not as it was written."""


class NewerFormatError(OffprintError):
    """A file of the library was written by a later release."""

    def __init__(self, path: object, version: int) -> None:
        super().__init__(path, version)

    def __str__(self) -> str:
        path, version = self.args
        return f"{path} has format {version}, from a newer Offprint. Upgrade Offprint to open it; nothing was changed."


def explain(error: BaseException) -> str:
    """One line for the user about any failure."""
    if isinstance(error, OffprintError):
        return str(error)
    if isinstance(error, OSError):
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return "The disk is full, so nothing was changed. Free some space and try again."
        cause = error.strerror or str(error)
        return f"{error.filename}: {cause}" if error.filename else cause
    return f"Something unexpected went wrong ({type(error).__name__}: {error})."


class Cancelled(Exception):
    """What a progress callback raises to stop the work. What had not been finished is not kept."""


class Interrupted(Exception):
    """A file that is still arriving cannot be read on. The `__cause__` says why; without one, it has begun anew."""


class QuerySyntaxError(OffprintError):
    """A query that cannot be read. Its arguments are the line, the column, and the text there."""

    @property
    def place(self) -> tuple[int, int]:
        return self.args[0], self.args[1]

    def __str__(self) -> str:
        return "Syntax error at line {}, column {}, near {}".format(*self.args)
