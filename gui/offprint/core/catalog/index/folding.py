"""Fold the texts of a whole batch of records at once."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii

from offprint.core.records.text import FOLD_TABLE, fold

_FOLD_LINES = FOLD_TABLE[: ord("\n")] + b"\n" + FOLD_TABLE[ord("\n") + 1 :]
_FEW = 8  # So few texts are folded sooner one by one.


def fold_each(texts: Sequence[str]) -> list[bytes]:
    """The `fold` of many texts, made in one piece and without an object for each word."""
    if len(texts) <= _FEW:
        return [fold(text) for text in texts]
    joined = "\n".join([text if text.isascii() else anyascii(text) for text in texts])
    if joined.count("\n") >= len(texts):  # A text has lines of its own.
        return [fold(text) for text in texts]
    codes = np.frombuffer(f" {joined}".encode().translate(_FOLD_LINES), np.uint8)
    is_space = codes == ord(" ")
    single_spaced = codes[1:][~(is_space[1:] & is_space[:-1])].tobytes()
    return list(map(bytes.strip, single_spaced.split(b"\n")))
