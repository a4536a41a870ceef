"""Read text copies of D2R pages: lines of `prefix:property value`, with no subject."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from offprint.core.rdf import d2r_vocabulary
from offprint.core.rdf.graph import by_subject, properties, text_of
from offprint.core.rdf.terms import PREFIXES, Triple, expand, iri, literal
from offprint.core.readers.batch import Batch, Problem
from offprint.core.readers.resources import read_whole
from offprint.core.records.identifiers import dblp_key

_PROPERTY = re.compile(r"(is\s++)?([a-z][a-z0-9]*+):(\w++)(?(1)\s++of)\s++(\S.*)", re.IGNORECASE)
_TYPED = re.compile(r"\(xsd:(\w+)\)$", re.IGNORECASE)
_HEADING = re.compile(r"\[RDF data\]|Home\s*\||Property\s*Value$|Resource URI:", re.IGNORECASE)
_SPELLINGS = {
    name.lower(): name
    for name in (
        *(name for names in d2r_vocabulary.FIELDS.values() for name in names),
        *(
            "dcterms:bibliographicCitation",
            "owl:sameAs",
            "rdfs:seeAlso",
            "foaf:name",
            "dc:type",
            "xsd:gYear",
            "xsd:string",
        ),
    )
}
_ONCE_A_PAGE = ("dcterms:bibliographicCitation", "dc:title", "foaf:name")

Line = tuple[int, bool, str, str]  # Its number, whether it is an inverse line, the property, the value.


def read(text: str, file: str) -> Batch:
    problems: list[Problem] = []
    triples: list[Triple] = []
    nameless = []
    for page in _pages(text, problems):
        said = [(inverse, expand(name), _term(value)) for _, inverse, name, value in page]
        if subject := _subject([("", predicate, term) for inverse, predicate, term in said if not inverse]):
            triples += [(term, link, subject) if inverse else (subject, link, term) for inverse, link, term in said]
        else:
            nameless.append(page[0][0])
        number, _, _, last = page[-1]
        if last.startswith("<") and not last.endswith(">"):
            problems.append(Problem("the page is cut short here", number))
        elif subject and not any(name == "rdf:type" for _, _, name, _ in page):
            problems.append(Problem("the page may be cut short: it has no rdf:type line", number, warning=True))
    batch = read_whole(by_subject(triple for triple in triples if triple[0][0] == "<"), file)
    batch.problems += problems
    for number in nameless:
        batch.skip("this page has no line `dc:identifier DBLP KEY`", number)
    return batch


def _pages(text: str, problems: list[Problem]) -> Iterator[list[Line]]:
    page: list[Line] = []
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
            page.append((number, bool(found[1]), name, found[4]))
            seen.add(name)
        elif page and _TYPED.search(line) and not _TYPED.search(page[-1][3]) and not found:  # A wrapped line.
            page[-1] = (*page[-1][:3], f"{page[-1][3]} {line}")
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
    return _SPELLINGS.get(name.lower(), name)


def _term(text: str) -> str:
    if typed := _TYPED.search(text):
        return literal(text[: typed.start()].rstrip(), _spelled(f"xsd:{typed[1]}"))
    if re.fullmatch(r"<[A-Za-z][\w+.-]*:[^<>]*>", text):
        return iri(text[1:-1])
    prefix, _, local = text.partition(":")
    return (
        expand(f"{prefix.lower()}:{local}")
        if prefix.lower() in PREFIXES and re.fullmatch(r"\S+", local)
        else literal(text)
    )


def _subject(triples: list[Triple]) -> str:
    found = properties(triples)
    if key := d2r_vocabulary.stated_key(found) or dblp_key(text_of(found, "dcterms:bibliographicCitation")):
        return expand(f"publications:{quote(key, safe='/=')}")
    if name := text_of(found, "foaf:name"):
        return expand("authors:" + quote(name.replace(" ", "_")))
    return ""
