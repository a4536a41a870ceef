"""The forms in which an index holds titles and venue names. Writing and reading it must agree on them."""

import re

from xxhash import xxh3_64_intdigest

from offprint.core.catalog.index.segment import Segment
from offprint.core.catalog.storage.tables import hash_of
from offprint.core.records.model import LOCAL
from offprint.core.records.text import fold

SIGN_TAGS = ("sign ++", "sign +", "sign #", "sign *")
_SIGNED = re.compile(r"(?<![A-Za-z0-9])([A-Za-z0-9]++)(\+\+|[+#*](?![\w*]))")
_VOLUME_NUMBER = re.compile(r" \([0-9]+\)$")


def venue_alias(text: str) -> str:
    """The form in which `venue:` compares names and keys."""
    return fold(text).decode()


def label_with_key(name: str, key: str) -> str:
    """What a venue is shown by if another has the same name."""
    return f"{name} ({'no dblp key' if key.startswith(LOCAL) else key})" if name else ""


def outlet_name(segment: Segment, outlet: int) -> tuple[str, list[str]]:
    """An outlet's short name, less any volume number, and its venues' keys: the main one, then a joint event's."""
    name, *keys = segment.outlets[outlet].decode().split("\n")
    return _VOLUME_NUMBER.sub("", name), keys


def arxiv_hash(number: str) -> int:
    """What an arXiv number is filed under, in the table of DOIs."""
    return hash_of(f"arxiv:{number}")


def signed_words(text: str) -> list[tuple[bytes, str]]:
    """Each word of a title or a search that ends in a sign, as C++, C#, DeepLabv3+ and A* do, and that sign's tag."""
    if "+" not in text and "#" not in text and "*" not in text:
        return []
    return [(word.lower().encode(), f"sign {sign}") for word, sign in _SIGNED.findall(text)]


def title_hash(folded_title: bytes) -> int:
    """A hash that is equal for titles that differ only in case, accents, spacing and punctuation."""
    return xxh3_64_intdigest(folded_title.translate(None, b" "))
