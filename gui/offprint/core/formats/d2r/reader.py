"""Read text copies of D2R pages: lines of `prefix:property value`, with no subject."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple
from urllib.parse import quote

from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.d2r import vocabulary as d2r_vocabulary
from offprint.core.formats.rdf.graph import by_subject, properties, text_of
from offprint.core.formats.rdf.reader import read_whole
from offprint.core.formats.rdf.terms import PREFIXES, Triple, expand, iri, literal
from offprint.core.records.identifiers import dblp_key

_PROPERTY = re.compile(r"(is\s++)?([a-z][a-z0-9]*+):(\w++)(?(1)\s++of)\s++(\S.*)", re.IGNORECASE)
_TYPED = re.compile(r"\(xsd:(\w+)\)$", re.IGNORECASE)
_HEADING = re.compile(r"\[RDF data\]|Home\s*\||Property\s*Value$|Resource URI:", re.IGNORECASE)
_OTHER_NAMES = (
    "dcterms:bibliographicCitation",
    "owl:sameAs",
    "rdfs:seeAlso",
    "foaf:name",
    "dc:type",
    "xsd:gYear",
    "xsd:string",
)
_SPELLINGS = {name.lower(): name for name in chain(*d2r_vocabulary.FIELDS.values(), _OTHER_NAMES)}
_ONCE_A_PAGE = ("dcterms:bibliographicCitation", "dc:title", "foaf:name")


class _Line(NamedTuple):
    """One `prefix:property value` line of a page."""

    number: int
    inverse: bool  # Whether it reads `is prefix:property of value`.
    name: str
    value: str


def read(text: str, file: str) -> Batch:
    """The publications and people of one page, or of several in a row."""
    problems: list[Problem] = []
    triples: list[Triple] = []
    nameless = []
    for page in _pages(text, problems):
        subject = _subject([("", expand(line.name), _term(line.value)) for line in page if not line.inverse])
        if subject:
            triples += [_triple(subject, line) for line in page]
        else:
            nameless.append(page[0].number)
        last = page[-1]
        if last.value.startswith("<") and not last.value.endswith(">"):
            problems.append(Problem("the page is cut short here", last.number, cut_short=True))
        elif subject and not any(line.name == "rdf:type" for line in page):
            problems.append(Problem("the page may be cut short: it has no rdf:type line", last.number, warning=True))
    batch = read_whole(by_subject(triple for triple in triples if triple[0][0] == "<"), file)
    batch.problems += problems
    for number in nameless:
        batch.skip("this page has no line `dc:identifier DBLP KEY`", number)
    return batch


def _triple(subject: str, line: _Line) -> Triple:
    predicate, term = expand(line.name), _term(line.value)
    return (term, predicate, subject) if line.inverse else (subject, predicate, term)


def _pages(text: str, problems: list[Problem]) -> Iterator[list[_Line]]:
    """The lines of each page. A page ends at a heading, or where a property that it has only once comes again."""
    page: list[_Line] = []
    seen: set[str] = set()
    unread: list[int] = []
    for number, whole_line in enumerate(text.split("\n"), 1):
        # A page has no final line end, so files that were joined run into the next page's heading.
        line, heading, _ = whole_line.replace("\ufeff", "").strip().partition("[RDF data]")
        found = _PROPERTY.fullmatch(line.strip())
        if found and found[2].lower() in PREFIXES:
            name = _spelled(f"{found[2].lower()}:{found[3]}")
            if name in _ONCE_A_PAGE and name in seen:
                yield page
                page, seen = [], set()
            if page:
                problems += [Problem("this line is not `prefix:property value`; it was skipped", n) for n in unread]
            unread = []
            page.append(_Line(number, bool(found[1]), name, found[4]))
            seen.add(name)
        elif page and _TYPED.search(line) and not _TYPED.search(page[-1].value) and not found:  # A wrapped line.
            page[-1] = page[-1]._replace(value=f"{page[-1].value} {line}")
        elif line and not found:
            unread.append(number)
        elif found:
            problems.append(
                Problem(f"the prefix {found[2]}: is unknown; the line was passed over", number, warning=True)
            )
        if page and (heading or _HEADING.match(line)):
            yield page
            page, seen = [], set()
    if page:
        yield page


def _spelled(name: str) -> str:
    """A prefixed name in its proper case."""
    return _SPELLINGS.get(name.lower(), name)


def _term(text: str) -> str:
    if typed := _TYPED.search(text):
        return literal(text[: typed.start()].rstrip(), _spelled(f"xsd:{typed[1]}"))
    if re.fullmatch(r"<[A-Za-z][\w+.-]*:[^<>]*>", text):
        return iri(text[1:-1])
    prefix, _, local = text.partition(":")
    if prefix.lower() in PREFIXES and re.fullmatch(r"\S+", local):
        return expand(f"{prefix.lower()}:{local}")
    return literal(text)


def _subject(triples: list[Triple]) -> str:
    """The IRI of the publication or person that a page is about, or nothing if it does not say."""
    found = properties(triples)
    if key := d2r_vocabulary.stated_key(found) or dblp_key(text_of(found, "dcterms:bibliographicCitation")):
        return expand(f"publications:{quote(key, safe='/=')}")
    if name := text_of(found, "foaf:name"):
        return expand("authors:" + quote(name.replace(" ", "_")))
    return ""
