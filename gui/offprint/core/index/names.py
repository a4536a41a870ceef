"""The forms in which an index holds titles and venue names. Writing and reading it must agree on them."""

import re

from xxhash import xxh3_64_intdigest

from offprint.core.index.segment import Segment
from offprint.core.records.text import fold

_VOLUME_NUMBER = re.compile(r" \([0-9]+\)$")


def venue_alias(text: str) -> str:
    """The form in which `venue:` compares names and keys."""
    return fold(text).decode()


def outlet_name(segment: Segment, number: int) -> tuple[str, list[str]]:
    """The short name, less any volume number, and the keys of its venues: its own, then those of a joint event."""
    name, *keys = segment.outlets[number].decode().split("\n")
    return _VOLUME_NUMBER.sub("", name), keys


def title_hash(title_words: list[bytes]) -> int:
    """Equal for titles that differ only in case, accents, spacing and punctuation."""
    return xxh3_64_intdigest(b"".join(title_words))
