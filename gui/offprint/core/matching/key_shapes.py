"""The shapes that citation keys have, and what each says about its paper."""

import re
from typing import NamedTuple

_LONGEST_KEY = 120
_NAME = r"[^\W\d_][^\W\d]*(?:-[^\W\d]+)*?"
_YEAR = r"(?P<year>19[3-9][0-9]|20[0-9]{2})"
_SHAPES = [
    re.compile(rf"(?P<name>{_NAME})[:-]?{_YEAR}[_:-]?(?P<title>[0-9]?[^\W\d][\w-]*)?"),  # he2016deep, He2016
    re.compile(rf"(?P<name>[^\W\d_A-Z](?:[^\W\d_A-Z]|-)*)(?P<title>[A-Z0-9][^\W_]*){_YEAR}[a-z]?"),  # heDeep2016
    re.compile(rf"(?P<name>{_NAME})_(?P<title>[^\W_][\w-]*)_{_YEAR}(?:[a-z]|-[0-9])?"),  # he_deep_2016
    re.compile(rf"(?=[A-Z])(?P<name>{_NAME})(?<![A-Z])(?P<year>[0-9]{{2}})[a-z]?"),  # He16
]
_SHORT_DBLP_KEY = re.compile(r"(?:[A-Z][A-Za-z-]|0[0-9]{3})[A-Za-z0-9-]*(?<!19|20)[0-9]{2}[a-z]?")
_FIRST_SHORT_YEAR = 1936  # That of dblp's oldest records.


class KeyParts(NamedTuple):
    """One way to read a key."""

    name: str  # The first author's family name.
    year: int
    title: str  # The first words of the title, run together; empty if the key has none.


def key_readings(key: str) -> list[KeyParts]:
    """Each way to read a key, the plainest first: `deSa2015` may be by De Sa, or by De on something called SA."""
    readings = []
    for shape in _SHAPES if len(key) <= _LONGEST_KEY else ():
        if found := shape.fullmatch(key):
            year, title = int(found["year"]), found.groupdict().get("title") or ""
            if year < 100:
                year = _FIRST_SHORT_YEAR + (year - _FIRST_SHORT_YEAR) % 100
            # A single letter, as in `he2016a`, only tells two keys apart.
            readings.append(KeyParts(found["name"].removesuffix("-etal"), year, title if len(title) > 1 else ""))
    return readings


def is_short_dblp_key(text: str) -> bool:
    """Whether the text may be the last part of a dblp key, as `HeZRS16` is."""
    return len(text) <= _LONGEST_KEY and bool(_SHORT_DBLP_KEY.fullmatch(text))


def is_citation_key(text: str) -> bool:
    """Whether the text has the shape of a key that tells something about its paper."""
    return bool(key_readings(text)) or is_short_dblp_key(text)
