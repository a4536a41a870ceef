"""What `Session.resolve` gives."""

from typing import NamedTuple

from offprint.core.search.resolving.resolver import Resolution

__all__ = ["Resolution", "Resolved"]


class Resolved(NamedTuple):
    """A reference as it was typed, and what it was found to mean."""

    text: str
    resolution: Resolution
