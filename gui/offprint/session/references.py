"""What `Session.resolve` gives."""

from offprint.core.checking.reference_lists import Resolved
from offprint.core.search.resolving.resolver import Resolution

__all__ = ["Resolution", "Resolved"]
