"""Estimate how much each paper is cited, from the index alone."""

import numpy as np

from offprint.core.catalog.index.importance import MOST_RANKED
from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.arrays import Array, ArrayWriter
from offprint.core.catalog.storage.tables import largest


def write_importance(writer: ArrayWriter, importance: Array) -> None:
    """Write each row's importance, and the most important rows in their order."""
    ranked = np.sort(largest(importance, MOST_RANKED))
    writer.add("importance", importance)
    writer.add("by_importance", ranked[np.argsort(~importance[ranked], kind="stable")].astype(np.uint32))


def estimated_importance(segment: Segment) -> Array:
    return np.zeros(segment.size, np.uint8)
