"""The values that a client needs to follow a manuscript while it is typed. Importing this loads the library's code."""

from offprint.core.checking.fixing import fixed
from offprint.core.manuscripts.cite_keys import CitableEntry, CiteKeys

__all__ = ["CitableEntry", "CiteKeys", "fixed"]
