"""BibTeX in dblp's layout and its three flavours, and BibLaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from urllib.parse import quote

from offprint.core.citations import latex
from offprint.core.citations.citation import IN_BOOK, Citation, container, publisher
from offprint.core.records.identifiers import record_url
from offprint.core.records.model import Publication, Signature
from offprint.core.records.names import split

CONDENSED, STANDARD, CROSSREF, BIBLATEX = "condensed", "standard", "crossref", "biblatex"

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
_ISSUERS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
_CONDENSED = {"author", "title", "journal", "booktitle", "series", "volume", "number", "pages", "publisher", "school"}
_CONDENSED |= {"institution", "howpublished", "year"}
_KEPT_FOR_DBLP = {"note", "type"}  # They say that a work was withdrawn, or is a habilitation.
_WIDTH = 12
_AND = " and\n" + " " * (_WIDTH + 6)
_LOWER_CASE_PART = re.compile(r"(?:^|[ ~-])(?![A-Z]|\{\\\W\{[A-Z])")


@lru_cache(maxsize=4096)
def name(signature: Signature) -> str:
    """`Given Family` where BibTeX would split that rightly, else the comma form."""
    parts = split(signature)
    given, family, suffix = (
        f"{{{text}}}" if re.search(r"(?i),|(?:^| )and(?: |$)|^others$", text) else text
        for text in map(latex.encode, (parts.given, parts.family, parts.suffix))
    )
    if not given:
        return f"{{{family}}}" if " " in family and family[0] != "{" else family
    if suffix or " " in family or _LOWER_CASE_PART.search(given) or parts.family[:1].islower():
        return ", ".join(filter(None, (family, suffix, given)))
    return f"{given} {family}"


def _names(people: Sequence[Signature], partial: bool = False) -> str:
    return _AND.join([*map(name, people), *(["others"] if partial and people else [])])


def _address(text: str, raw: bool) -> str:
    """A URL or DOI. BibLaTeX reads these verbatim; BibTeX styles set them as text."""
    text = re.sub(r"[{}\\^\s]|[^!-~]", lambda found: quote(found[0]), text)
    return text if raw else re.sub(r"[_%#&$]", r"\\\g<0>", text)


def _genre(record: Publication, biblatex: bool) -> str:
    """The `type` field. A user's own entry has its wording among its extras."""
    if record.type_label == record.genre:
        return "" if record.extras else record.genre
    return _BIBLATEX_GENRES.get(record.type, "") if biblatex else ""


def fields(record: Publication, flavour: str = STANDARD) -> dict[str, str]:
    """Each field's LaTeX, in dblp's order, without the empty ones."""
    raw = flavour == BIBLATEX
    in_book = record.type in IN_BOOK
    online = raw and record.type == "preprint"
    short = flavour == CONDENSED and in_book and record.venue
    issuer = _ISSUERS.get(record.type, "howpublished" if record.type in ("data", "misc") else "publisher")
    said = {
        "author": _names(record.authors, record.partial),
        "editor": _names(record.editors),
        "title": latex.title(record.title, record.markup),
        "booktitle" if in_book else "howpublished" if online else "journal": latex.protected(
            "" if online and record.eprint else record.venue if short else container(record)
        ),
        "series": latex.protected(record.series),
        "volume": "" if online and record.eprint else latex.encode(record.volume),
        "number": latex.encode(record.number),
        "chapter": latex.encode(record.chapter),
        "pages": latex.encode(record.pages).replace("-", "--"),
        issuer: latex.protected(publisher(record)),
        "address": latex.encode(record.address),
        "type": _genre(record, raw),
        "year": str(record.year or ""),
        "url": _address(record.url if raw and record.doi else record.link, raw),
        "doi": _address(record.doi, raw),
        "isbn": latex.encode(record.isbn),
        "eprinttype": ("arxiv" if raw else "arXiv") if record.eprint else "",
        "eprint": _address(record.eprint, raw),
        "note": latex.encode(record.note) if record.is_local else "Withdrawn." if record.withdrawn else "",
        "biburl": "" if record.is_local else _address(record_url(record.key) + ".bib", True),
        "bibsource": "" if record.is_local else "dblp computer science bibliography, https://dblp.org",
    }
    for field, _, text in (extra.partition("=") for extra in record.extras):
        if not said.get(field) and not (raw and field == "year"):
            said[field] = latex.protected(text)
    if flavour == CONDENSED:
        kept = _CONDENSED if record.is_local else _CONDENSED | _KEPT_FOR_DBLP
        said = {field: text for field, text in said.items() if field in kept or not record.authors}
        said.pop("bibsource", None)
        said.pop("biburl", None)
    if raw:
        said = {_BIBLATEX_FIELDS.get(field, field): latex.for_biber(text) for field, text in said.items()}
    return {field: text for field, text in said.items() if text}


def entry_type(record: Publication, flavour: str = STANDARD) -> str:
    return (_BIBLATEX_TYPES if flavour == BIBLATEX else _TYPES).get(record.type, record.type)


def _entry(citation: Citation, flavour: str) -> str:
    said = fields(citation.record, flavour)
    if flavour == CROSSREF and citation.parent:
        inherited = fields(citation.parent.record)
        for field in ("editor", "series", "volume", "publisher", "address"):
            if said.get(field) == inherited.get(field):
                said.pop(field, None)
        said["crossref"] = citation.parent.key
    lines = [f"  {field:<{_WIDTH}} = {{{text}}}" for field, text in said.items()]
    return f"@{entry_type(citation.record, flavour)}{{{citation.key},\n" + ",\n".join(lines) + "\n}\n"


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


def write(citations: Iterable[Citation], flavour: str) -> Iterator[str]:
    prepared = False
    declared: set[str] = set()
    for number, citation in enumerate(_with_parents(citations) if flavour == CROSSREF else citations):
        text = _entry(citation, flavour)
        if flavour == BIBLATEX and (letters := set(latex.NEEDS_DECLARATION.findall(text)) - declared):
            declared |= letters
            text = f"{latex.declarations(sorted(letters))}\n{text}"
        if not prepared and latex.NEEDS_PREAMBLE.search(text):
            prepared, text = True, f"{latex.PREAMBLE}\n{text}"
        yield f"\n{text}" if number else text
