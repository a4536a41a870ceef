"""What BibTeX, RIS and CSL-JSON share: an entry's identity, where it appeared, and the link to its file."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

from offprint.core import limits
from offprint.core.formats.batch import Batch, Problem
from offprint.core.records.identifiers import dblp_key
from offprint.core.records.model import HABILITATION, LOCAL, Publication, Signature
from offprint.core.records.names import homonym_number, short_name
from offprint.core.records.text import clean, fold

ARXIV = re.compile(r"(?i)(?:arxiv[:\s./]*+(?:org/(?:abs|pdf)/)?|^abs/)([0-9]{4}\.[0-9]{4,5}|[a-z.-]{1,30}/[0-9]{7})")
PREPRINT_SERVER = re.compile(r"(?i)corr\b|arxiv")
FULL_TITLE = re.compile(r"(?i),|\b(?:proc|proceedings|conference|symposium|international|annual|advances)\b|.{45}")
_UNFIT_FOR_BIBTEX = re.compile(r"""[\s,{}%#"\\~^$&]""")
_ARTICLE_NUMBER = re.compile(r"[A-Za-z]{0,8}[0-9][\w.]{0,20}")
_ISBN = re.compile(r"(?<![0-9-])(?:97[89]-?)?(?:[0-9]-?){9}[0-9X](?![0-9-])")


def identified(record: Publication) -> Publication:
    """An entry's record under its lasting key, and with a stand-in for a missing title.

    The key is made of what the entry says, so it is the same wherever its file is, and two works never share it.
    """
    if not record.is_local:
        return record
    title = record.title or _stand_in_title(record)
    work = b"%s\n%s\n%d" % (fold(title), _first_name(record), record.year or 0)
    if not record.cite_key:  # Nothing else tells apart one editor's editorials of one year.
        work += fold(record.doi or f"{record.venue} {record.volume} {record.number} {record.pages} {record.url}")
    return replace(record, key=f"{LOCAL}{xxh3_64_hexdigest(work)[:10]}/{record.cite_key or 'entry'}", title=title)


def _stand_in_title(record: Publication) -> str:
    how_published = record.extra("howpublished")
    return record.book_title or how_published or record.note or record.venue or record.link or "Untitled"


class FileEntries:
    """Adds the identified entries of one file to a batch, and watches for a key that is used twice."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._first_lines: dict[str, int] = {}  # By the key as typed.
        self._works: dict[tuple[str, bytes], Publication] = {}  # The first of each key as typed and title.

    def add(self, record: Publication, line: int, short: bool = False) -> None:
        self._batch.add(self._told_apart(record, line) if record.is_local else record, line, short=short)

    def _told_apart(self, record: Publication, line: int) -> Publication:
        first = self._works.setdefault((record.cite_key or record.key, fold(record.title)), record)
        if first is not record and not _differ(first, record):
            return replace(record, key=first.key, entry=None)  # It adds to the record, but the first text is cited.
        if record.cite_key not in self._first_lines:
            if record.cite_key:
                self._first_lines[record.cite_key] = line
            return record
        lines = f"on lines {self._first_lines[record.cite_key]} and {line}"
        cause = f"the key {record.cite_key[:200]} is used for different works, {lines}; both were kept"
        self._batch.problems.append(Problem(cause, line, warning=True))
        return replace(record, entry=replace(record.entry, repeats_key=True) if record.entry else None)


def _differ(one: Publication, other: Publication) -> bool:
    """Whether two entries with one title state different years or first authors."""
    if one.year and other.year and one.year != other.year:
        return True
    return bool(one.creators and other.creators) and _first_name(one) != _first_name(other)


def _first_name(record: Publication) -> bytes:
    return short_name(record.creators[0].name) if record.creators else b""


def keyed(record: Publication, typed_key: str) -> Publication:
    """A RIS or CSL-JSON entry under the key that it bears. With `DBLP:KEY`, it is that record and no entry to keep."""
    key = dblp_key(typed_key)
    if key and not key.startswith(LOCAL):
        return replace(record, key=key, entry=record.entry.without_text() if record.entry else None)
    return identified(replace(record, cite_key="" if _UNFIT_FOR_BIBTEX.search(typed_key) else typed_key))


def placed(record: Publication, container: str, genre: str, number: str) -> Publication:
    """A RIS or CSL-JSON entry with its journal or book filled in, as a preprint or thesis where that is what it is."""
    if record.type in ("inproceedings", "incollection") and FULL_TITLE.search(container):
        return replace(record, book_title=container)
    if record.type in ("phdthesis", "techreport"):
        record = replace(record, school=record.publisher, publisher="")
    if record.type == "phdthesis" and re.search(r"(?i)^ma|\bm\.?\s?sc?\b|\bmaster", genre):
        return replace(record, type="mastersthesis")
    if record.type == "phdthesis" and "habil" in genre.lower():
        return replace(record, genre=HABILITATION)
    if record.type in ("article", "misc") and (not container or PREPRINT_SERVER.match(container)):
        for place in (number, record.volume, container, record.url, record.doi, record.note):
            if found := ARXIV.search(place):
                return replace(record, type="preprint", venue="CoRR", volume=f"abs/{found[1]}", number="", publisher="")
    return replace(record, venue=container)


def person(given: str, family: str, suffix: str = "") -> Signature:
    """A person whose family name is stated. An organisation has only that."""
    name = clean(f"{given} {family} {suffix}")
    return Signature(name, loose=not homonym_number(name), family=clean(family))


def article_number(text: str) -> str:
    """The text if it is like `10234` or `e77`. Some exports put their own id of the record in the same field."""
    return text if _ARTICLE_NUMBER.fullmatch(text) else ""


def isbn_in(text: str) -> str:
    """The first ISBN in a field that may hold ISSNs too."""
    found = _ISBN.search(text)
    return found[0] if found else ""


def abstract_in(text: str) -> str:
    return clean(text[: limits.FIELD_CHARACTERS])


def keywords_in(texts: Iterable[str]) -> tuple[str, ...]:
    """Each keyword once. A text may hold several, between semicolons or else between commas."""
    keywords: list[str] = []
    for text in texts:
        keywords += map(clean, text[: limits.FIELD_CHARACTERS].split(";" if ";" in text else ","))
    return tuple(dict.fromkeys(filter(None, keywords)))


def linked_file(links: Iterable[str]) -> str:
    """The path of the first PDF among an entry's links to files, else of the first file. It may be relative."""
    paths = []
    for link in map(str.strip, links):
        if link.lower().startswith("file:"):
            paths.append(re.sub(r"(?i)^file:(?://(?:localhost)?(?=/))?(?:/(?=[a-z]:))?", "", unquote(link)))
        elif link and "://" not in link:
            paths.append(link)
    return min(paths, key=lambda path: not path.lower().endswith(".pdf"), default="")[: limits.FIELD_CHARACTERS]
