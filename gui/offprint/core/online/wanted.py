"""What a text that is given to `fetch` asks dblp for."""

import re
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from offprint.core.errors import OffprintError
from offprint.core.records.identifiers import bare_doi, dblp_key, is_web_url, person_id, stream_key


class Kind(Enum):
    """What can be fetched."""

    RECORD = auto()
    PERSON = auto()
    VENUE = auto()
    CONTENTS = auto()  # One volume's table of contents.
    SEARCH = auto()


class Wanted(NamedTuple):
    """One thing to fetch."""

    kind: Kind
    value: str  # A record's key, a person's id, a venue's key, the path of a table of contents, or a search.

    @property
    def as_search(self) -> str:
        """A venue, a table of contents or a search, in the syntax of dblp.org's search. Names the file."""
        if self.kind is Kind.VENUE:
            return f"stream:streams/{self.value}:"
        return f"toc:{self.value}.bht:" if self.kind is Kind.CONTENTS else self.value


def wanted_by(text: str) -> Wanted:
    """What a search, a record's key, or an address on dblp asks for."""
    text = text.strip()
    if not text:
        raise OffprintError("Give words to search for, or an address on dblp.")
    for kind, value in ((Kind.RECORD, dblp_key(text)), (Kind.PERSON, person_id(text)), (Kind.VENUE, stream_key(text))):
        if value:
            return Wanted(kind, value)
    if is_web_url(text):
        return _wanted_by_address(text)
    if venue := re.fullmatch(r"stream:streams/(\S+):", text):
        return Wanted(Kind.VENUE, venue[1])
    if contents := re.fullmatch(r"toc:(\S+)\.bht:", text):
        return Wanted(Kind.CONTENTS, contents[1])
    return Wanted(Kind.SEARCH, text)


def _wanted_by_address(url: str) -> Wanted:
    if doi := bare_doi(url):
        return Wanted(Kind.SEARCH, doi)
    try:
        address = urlsplit(url)
    except ValueError as error:
        raise OffprintError(f"{url} is not a valid address") from error
    if "dblp" in address.netloc:
        if searches := parse_qs(address.query).get("q"):
            return Wanted(Kind.SEARCH, searches[0])
        if venue := re.fullmatch(r"/db/(\w+/[^/]+)(?:/(?:index(?:\.\w+)?)?)?", address.path):
            return Wanted(Kind.VENUE, venue[1])
        if contents := re.fullmatch(r"/(db/[^.]+)(?:\.\w+)?", address.path):
            return Wanted(Kind.CONTENTS, contents[1])
    raise OffprintError(f"{url} is not the address of a record, person, venue or search on dblp")
