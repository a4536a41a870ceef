"""BibTeX in dblp's layout and its three flavours, and BibLaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import quote

from offprint.core.formats import as_typed
from offprint.core.formats.bibtex.syntax import read_block
from offprint.core.formats.citation import IN_BOOK, Citation, container, publisher
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.formats.latex.reader import verbatim
from offprint.core.records.identifiers import record_url
from offprint.core.records.model import BIBTEX, OwnEntry, Publication, Signature
from offprint.core.records.names import split

CONDENSED, STANDARD, CROSSREF, BIBLATEX = "condensed", "standard", "crossref", "biblatex"
TRANSLITERATED = "letters that pdflatex cannot set are written in plain Latin ones. BibLaTeX keeps them."

_TYPES = {"preprint": "article", "data": "misc"}
_BIBLATEX_TYPES = {
    "preprint": "online",
    "data": "dataset",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
    "techreport": "report",
}
_BIBLATEX_GENRES = {"phdthesis": "phdthesis", "mastersthesis": "mathesis", "techreport": "techreport"}
_BIBLATEX_FIELDS = {
    "journal": "journaltitle",
    "address": "location",
    "school": "institution",
    "year": "date",
}
_ISSUER_FIELDS = {
    "phdthesis": "school",
    "mastersthesis": "school",
    "techreport": "institution",
    "data": "howpublished",
    "misc": "howpublished",
}
_CONDENSED = {"author", "title", "journal", "booktitle", "series", "volume", "number", "pages", "publisher", "school"}
_CONDENSED |= {"institution", "howpublished", "year"}
_KEPT_FOR_DBLP = {"note", "type"}  # They say that a work was withdrawn, or is a habilitation.
_SOURCE_FIELDS = {"biburl", "bibsource"}
_FROM_CROSSREF = ("editor", "series", "volume", "publisher", "address")
_WORDED_FIELDS = ("venue", "book_title", "publisher", "series", "school")
_NAME_WIDTH = 12
_AND = " and\n" + " " * (_NAME_WIDTH + 6)
_LOWER_CASE_PART = re.compile(r"(?:^|[ ~-])(?![A-Z]|\{\\\W\{[A-Z])")
_NAME_LIST_SYNTAX = re.compile(r"(?i),|(?:^| )and(?: |$)|^others$")
_QUOTED_IN_LINK = re.compile(r"[{}\\^]|[^!-~]")
NEEDS_LINK_PREAMBLE = re.compile(r"(?i)\b(?:url|doi)\s*+=\s*+\{[^\s}]*[_%#&$~]")
_LINK_FIELDS = ("url", "doi")

Fields = dict[str, str]  # Each field's LaTeX, by its name.


def _name_part(text: str) -> str:
    """Part of a name as LaTeX, in braces if BibTeX would take some of it for syntax."""
    encoded = latex_writer.escaped(text)
    return f"{{{encoded}}}" if _NAME_LIST_SYNTAX.search(encoded) else encoded


@lru_cache(maxsize=4096)
def name(signature: Signature) -> str:
    """`Given Family` where BibTeX would split that rightly, else the comma form."""
    parts = split(signature)
    given, family, suffix = map(_name_part, (parts.given, parts.family, parts.suffix))
    if not given:
        return f"{{{family}}}" if " " in family and family[0] != "{" else family
    has_lower_case_part = _LOWER_CASE_PART.search(latex_writer.in_ascii(given)) or parts.family[:1].islower()
    if suffix or has_lower_case_part or " " in family or latex_writer.loses_letters(signature.name):
        return ", ".join(filter(None, (family, suffix, given)))
    return f"{given} {family}"


def _name_list(people: Sequence[Signature], partial: bool = False) -> str:
    names = list(map(name, people))
    if partial and people:
        names.append("others")
    return _AND.join(names)


def _link(text: str) -> str:
    """A URL or DOI, with no escapes: they would be part of the link in biber, pandoc, natbib and most other styles."""
    return _QUOTED_IN_LINK.sub(lambda found: quote(found[0]), text)


def _genre(record: Publication, biblatex: bool) -> str:
    """The `type` field. A user's own entry has its wording among its extras."""
    if record.type_label == record.genre:
        return "" if record.extras else record.genre
    return _BIBLATEX_GENRES.get(record.type, "") if biblatex else ""


def _where_published(record: Publication, flavour: str) -> Fields:
    """The journal or book, with its series and volume."""
    field, title, volume = "journal", container(record), record.volume
    if record.type in IN_BOOK:
        field = "booktitle"
        if flavour == CONDENSED and record.venue:
            title = record.venue
    elif flavour == BIBLATEX and record.type == "preprint":
        field = "howpublished"
        if record.eprint:  # The `eprint` field says it all.
            title = volume = ""
    return {
        field: latex_writer.protected(title),
        "series": latex_writer.protected(record.series),
        "volume": latex_writer.escaped(volume),
    }


def _identifiers(record: Publication, biblatex: bool) -> Fields:
    url = record.url if biblatex and record.doi else record.link
    archive = "arxiv" if biblatex else "arXiv"
    return {
        "url": _link(url),
        "doi": _link(record.doi),
        "isbn": latex_writer.escaped(record.isbn),
        "eprinttype": archive if record.eprint else "",
        "eprint": _link(record.eprint) if biblatex else latex_writer.escaped(record.eprint),
    }


def _remarks(record: Publication) -> Fields:
    if record.is_local:
        return {"note": latex_writer.escaped(record.note)}
    return {
        "note": "Withdrawn." if record.withdrawn else "",
        "biburl": _link(record_url(record.key) + ".bib"),
        "bibsource": "dblp computer science bibliography, https://dblp.org",
    }


def _condensed(entry: Fields, record: Publication) -> Fields:
    """Only what a reader needs to find the work. A work with no author needs its editors and links too."""
    if not record.authors:
        kept = entry.keys() - _SOURCE_FIELDS
    elif record.is_local:
        kept = _CONDENSED
    else:
        kept = _CONDENSED | _KEPT_FOR_DBLP
    return {field: text for field, text in entry.items() if field in kept}


def escaped_fields(record: Publication, flavour: str = STANDARD, proper_nouns: frozenset[str] = frozenset()) -> Fields:
    """Each field's escaped text, in dblp's order, without the empty ones. `proper_nouns` are those of the title."""
    biblatex = flavour == BIBLATEX
    pages = record.pages or ("" if biblatex else record.extra("eid"))  # BibTeX's standard styles do not print `eid`.
    entry = {
        "author": _name_list(record.authors, record.partial),
        "editor": _name_list(record.editors),
        "title": latex_writer.title(record.title, record.markup, proper_nouns),
        **_where_published(record, flavour),
        "number": latex_writer.escaped(record.number),
        "chapter": latex_writer.escaped(record.chapter),
        "pages": latex_writer.escaped(pages).replace("-", "--"),
        _ISSUER_FIELDS.get(record.type, "publisher"): latex_writer.protected(publisher(record)),
        "address": latex_writer.escaped(record.address),
        "type": _genre(record, biblatex),
        "year": str(record.year or ""),
        **_identifiers(record, biblatex),
        **_remarks(record),
    }
    for extra in record.extras:
        field, _, text = extra.partition("=")
        is_no_date = biblatex and field == "year"  # biber refuses a date such as "in press".
        if not entry.get(field) and not is_no_date:
            entry[field] = latex_writer.protected(text)
    if flavour == CONDENSED:
        entry = _condensed(entry, record)
    if biblatex:
        entry = {_BIBLATEX_FIELDS.get(field, field): text for field, text in entry.items()}
    return {field: text for field, text in entry.items() if text}


def fields(record: Publication, flavour: str = STANDARD, proper_nouns: frozenset[str] = frozenset()) -> Fields:
    """Each field's LaTeX as the flavour spells it."""
    return {field: _spelled(text, flavour) for field, text in escaped_fields(record, flavour, proper_nouns).items()}


def _spelled(escaped: str, flavour: str) -> str:
    return latex_writer.for_biber(escaped) if flavour == BIBLATEX else latex_writer.in_ascii(escaped)


def loses_letters(record: Publication) -> bool:
    """Whether BibTeX has some letters of a record's names, title or venue as others, for pdflatex's sake."""
    text = " ".join([*(person.name for person in record.creators), record.title, container(record)])
    return not text.isascii() and latex_writer.loses_letters(text)


def entry_type(record: Publication, flavour: str = STANDARD) -> str:
    """The word after the `@`."""
    if flavour == BIBLATEX and record.type == "book" and record.editors and not record.authors:
        return "collection"
    types = _BIBLATEX_TYPES if flavour == BIBLATEX else _TYPES
    return types.get(record.type, record.type)


def _entry(citation: Citation, flavour: str) -> str:
    entry = fields(citation.record, flavour, citation.proper_nouns)
    if citation.is_restyled:
        needless = _SOURCE_FIELDS | {"url"} if citation.record.doi else _SOURCE_FIELDS
        entry = {field: text for field, text in entry.items() if field not in needless}
    if flavour == CROSSREF and citation.parent:
        inherited = fields(citation.parent.record)
        for field in _FROM_CROSSREF:
            if entry.get(field) == inherited.get(field):
                entry.pop(field, None)
        entry["crossref"] = citation.parent.key
    lines = [f"  {field:<{_NAME_WIDTH}} = {{{text}}}" for field, text in entry.items()]
    return f"@{entry_type(citation.record, flavour)}{{{citation.key},\n" + ",\n".join(lines) + "\n}\n"


def _typed_entry(citation: Citation, typed: OwnEntry, flavour: str) -> str:
    record = citation.record
    corrected = {}
    if record.corrected:
        corrected = {field: latex_writer.protected(getattr(record, field)) for field in _WORDED_FIELDS}
        corrected |= {
            "authors": " and ".join(_name_list(record.authors, record.partial).split(_AND)),
            "title": latex_writer.title(record.title, record.markup, citation.proper_nouns),
            "year": str(record.year or ""),
            "volume": latex_writer.escaped(record.volume),
            "number": latex_writer.escaped(record.number),
            "pages": latex_writer.escaped(record.pages).replace("-", "--"),
            "doi": _link(record.doi),
            "url": _link(record.url),
            "type": entry_type(record, flavour),
        }
    changes = {field: _spelled(corrected[field], flavour) for field in record.corrected}
    return as_typed.bibtex(citation, typed, _unescaped_links(typed.text) | changes)


def _links_in(entry: str) -> Fields:
    """The URL and DOI of one entry's text, as they stand there."""
    head = as_typed.BLOCK_HEAD.match(entry)
    read = read_block(entry, head["type"].lower(), head.start("opening")).fields if head else ()
    return {field.name: field.latex for field in read if field.name in _LINK_FIELDS}


def _unescaped_links(entry: str) -> Fields:
    """Those links of a typed entry that have escapes, without them."""
    links = _links_in(entry) if "\\" in entry else {}
    return {field: _link(verbatim(link)) for field, link in links.items() if re.search(r"\\[_%#&]", link)}


def _with_parents(citations: Iterable[Citation]) -> Iterator[Citation]:
    """BibTeX wants a cross-referenced entry after all that refer to it, so volumes go last."""
    volumes: dict[str, Citation] = {}
    for citation in citations:
        if citation.record.type in ("proceedings", "book"):
            volumes[citation.record.key] = citation
        else:
            yield citation
            if citation.parent:
                volumes.setdefault(citation.parent.record.key, citation.parent)
    yield from volumes.values()


def write(citations: Iterable[Citation], flavour: str, raw_links: bool = False) -> Iterator[str]:
    """The entries. Each `@preamble` comes once, before the first entry that needs it.

    With `raw_links`, there is none for DOIs and URLs, which suits a document that reads them verbatim.
    """
    if flavour == CROSSREF:
        citations = _with_parents(citations)
    definitions = as_typed.Definitions()
    has_preamble = False
    has_link_preamble = raw_links or flavour == BIBLATEX
    declared: set[str] = set()
    for number, citation in enumerate(as_typed.with_ancestors_last(citations)):
        typed = as_typed.typed_in(citation.record, BIBTEX) if flavour != CONDENSED else None
        text = _typed_entry(citation, typed, flavour) if typed else _entry(citation, flavour)
        written_by_us = text if not typed or citation.record.corrected else ""
        if typed:
            text = definitions.lacking(typed) + text
        has_our_links = not typed or citation.record.corrected or _unescaped_links(typed.text)
        if not has_link_preamble and has_our_links and NEEDS_LINK_PREAMBLE.search(text):
            has_link_preamble = True
            text = f"{latex_writer.LINK_PREAMBLE}\n{text}"
        if flavour == BIBLATEX and (letters := set(latex_writer.NEEDS_DECLARATION.findall(written_by_us)) - declared):
            declared |= letters
            text = f"{latex_writer.declarations(sorted(letters))}\n{text}"
        if not has_preamble and latex_writer.NEEDS_PREAMBLE.search(written_by_us):
            has_preamble = True
            text = f"{latex_writer.PREAMBLE}\n{text}"
        yield f"\n{text}" if number else text
