"""The forms in which an index holds titles and venue names. Writing and reading it must agree on them."""

import re

from xxhash import xxh3_64_intdigest

from offprint.core.index.segment import Segment
from offprint.core.records.text import fold

_VOLUME_NUMBER = re.compile(r" \([0-9]+\)$")


def venue_alias(text: str) -> str:
    """The form in which `venue:` compares names and keys."""
    return fold(text).decode()


def outlet_name(segment: Segment, outlet: int) -> tuple[str, list[str]]:
    """An outlet's short name, less any volume number, and its venues' keys: the main one, then a joint event's."""
    name, *keys = segment.outlets[outlet].decode().split("\n")
    return _VOLUME_NUMBER.sub("", name), keys


def title_hash(title_words: list[bytes]) -> int:
    """A hash that is equal for titles that differ only in case, accents, spacing and punctuation."""
    return xxh3_64_intdigest(b"".join(title_words))
