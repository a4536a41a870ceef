"""Read an ordinary paper of dblp's N-Triples dump with patterns that check its lines and catch its fields at once.

The paper's lines are a head, its authors' signatures in order, and a tail. It is ordinary if it has no editor, no
missing author and no rare field. `dblp_schema.publication` gives the same record for any lines.
"""

import re
from functools import lru_cache

from offprint.core.formats.batch import NOTE_KEYS
from offprint.core.formats.rdf import dblp_schema
from offprint.core.formats.rdf.graph import NAMES
from offprint.core.formats.rdf.ntriples import ASCII_IRI, BLANK, OBJECT, STRING_TEXT
from offprint.core.formats.rdf.terms import PREFIXES, expand, value
from offprint.core.records.identifiers import bare_doi, bare_orcid, dblp_key, joint_venues, sort_links
from offprint.core.records.model import FROM_DBLP, Publication, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

_END = r" \.\n"
_SCHEMA = "<" + re.escape(PREFIXES["dblp"])
_TYPE = re.escape(expand("rdf:type"))
_IDENTIFIER = re.escape(expand("datacite:hasIdentifier"))
_SAME_AS = re.escape(expand("owl:sameAs"))
_LABEL = re.escape(expand("rdfs:label"))
_RECORDS = "<" + PREFIXES["rec"]
# With no dot or escape, `key_of` would take it as it stands.
_KEY = rf"(?!homepages/|names/|{NOTE_KEYS})[-/0-9=A-Z_a-z]++"
_SUBJECT = f"{re.escape(_RECORDS)}{_KEY}>"
_MAPPED = "|".join(sorted(dblp_schema.SIGNS | dblp_schema.PERSON_SIGNS | {"numberOfCreators"}))
_UNMAPPED = rf"(?!(?:{_MAPPED})>)[A-Za-z0-9]++> {OBJECT}"
_CLEAN_TEXT = r"[!#-\[\]-~]++(?: [!#-\[\]-~]++)*"  # Neither `value` nor `clean` would change it.


def _once(names: str, first_group: int) -> list[str]:
    """For each property, a pattern that catches its object, and fails if its group has caught one before."""
    return [rf"{name}> (?({group})(?!))({OBJECT})" for group, name in enumerate(names.split(), first_group)]


def _run(name: str, group: int) -> str:
    """The same for a property whose lines may follow one another. It catches them from the first object on."""
    return rf"{name}> (?({group})(?!))({ASCII_IRI}(?:{_END}\1 {_SCHEMA}{name}> {ASCII_IRI})*)"


_AUTHOR = rf"authoredBy> {ASCII_IRI}(?:{_END}\1 {_SCHEMA}createdBy> {ASCII_IRI}|)"
_HEAD_LINES = [
    *_once("title doi bibtexType numberOfCreators", first_group=4),
    rf"(?(8)(?!))({_AUTHOR}(?:{_END}\1 {_SCHEMA}{_AUTHOR})*)",
    _UNMAPPED,
]
_HEAD = re.compile(
    rf"({_SUBJECT}) {_TYPE} ({ASCII_IRI}){_END}(?:\1 {_TYPE} ({ASCII_IRI}){_END})?"
    rf"(?:\1 (?:{_SCHEMA}(?:{'|'.join(_HEAD_LINES)}){_END}"
    rf"|{_IDENTIFIER} ({BLANK} )\.\n(?:\9{ASCII_IRI} {OBJECT}{_END})+"
    rf"|(?:{_SAME_AS}|{_LABEL}) {OBJECT}{_END}))*"
)
_SIGNATURE = re.compile(
    rf"({ASCII_IRI}) {_SCHEMA}hasSignature> ({BLANK} )\.\n"
    rf"\2{_TYPE} {_SCHEMA}AuthorSignature>{_END}"
    rf"\2{_TYPE} {_SCHEMA}Signature>{_END}"
    rf'\2{_SCHEMA}signatureDblpName> (?:"({_CLEAN_TEXT})"|("{STRING_TEXT}")){_END}'
    rf"\2{_SCHEMA}signatureCreator> <https://dblp\.org/pid/([-/0-9A-Z_a-z]++)>{_END}"
    rf"(?:\2{_SCHEMA}signatureOrcid> ({OBJECT}){_END}|)"
    rf'\2{_SCHEMA}signatureOrdinal> "([0-9]{{1,8}})"\^\^{ASCII_IRI}{_END}'
    rf"\2{_SCHEMA}signaturePublication> {ASCII_IRI}{_END}"
)
_TAIL_LINES = [
    *_once("primaryDocumentPage pagination yearOfPublication yearOfEvent monthOfPublication", first_group=2),
    *_once("publishedInJournal publishedInBook publishedIn publishedAsPartOf", first_group=7),
    *_once("publishedInJournalVolume publishedInJournalVolumeIssue", first_group=11),
    _run("documentPage", 13),
    _run("publishedInStream", 14),
    _UNMAPPED,
]
_TAIL = re.compile(rf"(?=({ASCII_IRI}) )(?:\1 {_SCHEMA}(?:{'|'.join(_TAIL_LINES)}){_END})+\n")


def read_paper(text: str, start: int, limit: int) -> tuple[Publication, int] | None:
    """The paper whose paragraph begins at `start` and ends by `limit`, and where it ends; None if not ordinary."""
    head = _HEAD.match(text, start, limit)
    if not head:
        return None
    subject, first_class, second_class, title, doi, bibtex_type, stated_count, author_lines, _ = head.groups()
    authors, place = _authors(text, subject, head.end(), limit)
    tail = _TAIL.match(text, place, limit)
    title = title and clean_title(value(title))
    if not (tail and title and tail[1] == subject):
        return None
    key = subject[len(_RECORDS) : -1]
    linked_count = author_lines.count("authoredBy> ") if author_lines else 0
    if max(_count(stated_count), linked_count) > len(authors):
        return None
    _, link, pages, year, event_year, month, journal, book, venue, part_of, volume, number, all_links, streams = (
        tail.groups()
    )
    urls = [value(link)] if link else []
    if all_links and all_links != link:
        urls = list(dict.fromkeys(urls + sorted(_addresses(all_links))))
    doi, url, links = sort_links(urls, bare_doi(value(doi)) if doi else "")
    kind, withdrawn = _kind(bibtex_type, first_class, second_class)
    paper = Publication(
        key,
        FROM_DBLP,
        kind,
        title,
        tuple(authors),
        _year(event_year or year),
        _common_text(journal or book or venue),
        clean_pages(clean(value(pages))) if pages else "",
        doi,
        url,
        part_of=_parent_key(part_of),
        volume=_common_text(volume),
        number=_common_text(number),
        links=links,
        month=month_in(_common_text(month)) if month else None,
        withdrawn=withdrawn,
        joint_venues=joint_venues(key, _addresses(streams)) if streams else (),
    )
    return paper, tail.end()


def _authors(text: str, subject: str, place: int, limit: int) -> tuple[list[Signature], int]:
    """The authors whose signatures stand in order from `place` on, and where those end."""
    authors: list[Signature] = []
    nodes = set()
    while signature := _SIGNATURE.match(text, place, limit):
        signed, node, clean_name, name_term, pid, orcid, position = signature.groups()
        name = clean_name or clean(value(name_term))
        if signed != subject or not name or node in nodes or int(position) != len(authors) + 1:
            break
        nodes.add(node)
        authors.append(Signature(name, pid, bare_orcid(orcid) if orcid else ""))
        place = signature.end()
    return authors, place


def _addresses(run: str) -> list[str]:
    """The objects of the lines that a pattern of `_run` has caught."""
    return [line.rpartition(" ")[2][1:-1] for line in run.split(" .\n")]


@lru_cache(maxsize=1 << 15)
def _common_text(term: str | None) -> str:
    """The text of a field that has few distinct values."""
    return clean(value(term)) if term else ""


@lru_cache(maxsize=1 << 10)
def _count(term: str | None) -> int:
    return dblp_schema.small_number(_common_text(term))


@lru_cache(maxsize=1 << 10)
def _year(term: str | None) -> int | None:
    return year_in(_common_text(term))


@lru_cache(maxsize=1 << 10)
def _parent_key(term: str | None) -> str:
    return dblp_key(_common_text(term))


@lru_cache(maxsize=1 << 10)
def _kind(bibtex_type: str | None, *class_terms: str | None) -> tuple[str, bool]:
    """The paper's type, and whether it is withdrawn."""
    classes = [NAMES[term] for term in class_terms if term]
    return dblp_schema.type_of(_common_text(bibtex_type), classes), "Withdrawn" in classes
