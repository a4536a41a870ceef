"""Failures that the user caused or can fix."""

import errno


class OffprintError(Exception):
    """Its message is written for the user, and is shown as it is."""


class DamagedError(OffprintError):
    """A file of the library is not as it was written."""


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
