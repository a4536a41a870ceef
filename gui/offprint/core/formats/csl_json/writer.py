"""CSL-JSON, which is also what the citation styles are given."""

import html
import json
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from offprint.core.formats import as_typed
from offprint.core.formats.citation import IN_BOOK, Citation, container, publisher
from offprint.core.records.model import CSL_JSON, Publication, Signature
from offprint.core.records.names import split
from offprint.core.records.text import WORD

_TYPES = {
    "article": "article-journal",
    "preprint": "article",
    "inproceedings": "paper-conference",
    "incollection": "chapter",
    "proceedings": "book",
    "book": "book",
    "phdthesis": "thesis",
    "mastersthesis": "thesis",
    "techreport": "report",
    "data": "dataset",
    "misc": "document",
}
_GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master’s thesis"}
_TITLES = ("title", "container-title", "collection-title")
_TAG = re.compile(r"(</?\w+>)")
_KEPT_TAG = re.compile(r"</?(?:i|sub|sup)>")
_WORD = re.compile(r"\w+(?:[.:'’]\w+)*")
_GREEK_SYMBOL = re.compile(r"[α-ωϵϕϑℓ](?![ά-ώ])")
_LOOKS_LIKE_TAG = re.compile(r"<(?=/?(?:i|b|sub|sup|sc|span)\b)")


def _name(signature: Signature) -> dict[str, str]:
    name = split(signature)
    parts = {"family": name.last, "given": name.given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}


def _volume_and_number(record: Publication) -> dict[str, str]:
    """Styles take a paper's `number` for an article number, and print it in place of the pages."""
    volume_variable = "collection-number" if record.series else "volume"
    if record.series and not record.volume and record.type in (*IN_BOOK, "book", "proceedings"):
        return {"collection-number": record.number}
    is_issue = record.type == "article" or (record.type in IN_BOOK and record.pages)
    if article_number := record.extra("eid"):
        return {volume_variable: record.volume, "issue": record.number, "number": article_number}
    return {volume_variable: record.volume, "issue" if is_issue else "number": record.number}


def _issued(record: Publication) -> dict[str, object]:
    """A year, a range of years, or words such as "in press"."""
    years = record.year_label.split("–")
    if all(year.isdecimal() and len(year) <= 4 for year in years):
        return {"date-parts": [[int(year)] for year in years]}
    return {"literal": record.year_label} if record.year_label else {}


def variables(citation: Citation) -> dict[str, Any]:
    """The CSL variables of a citation, without the empty ones. Texts are plain."""
    record = citation.record
    values = {
        "id": citation.key,
        "type": _TYPES[record.type],
        "title": record.title,
        "author": list(map(_name, record.authors)),
        "editor": list(map(_name, record.editors)),
        "issued": _issued(record),
        "container-title": container(record),
        "collection-title": record.series,
        **_volume_and_number(record),
        "page": record.pages,
        "publisher": publisher(record),
        "publisher-place": record.address,
        "genre": record.genre if record.type_label == record.genre else _GENRES.get(record.type),
        "edition": record.extra("edition"),
        "ISBN": record.isbn,
        "DOI": record.doi,
        "URL": record.url,
    }
    if record.eprint:
        values |= {"container-title": "", "volume": "", "publisher": "arXiv", "number": f"arXiv:{record.eprint}"}
    elif record.type == "preprint":
        values["type"] = "article-journal"
    return {variable: value for variable, value in values.items() if value}


def _nocase(text: str) -> str:
    return f'<span class="nocase">{text}</span>'


def _protected(text: str, proper_nouns: Collection[str] = ()) -> str:
    """Plain text as CSL's rich text. Processors spare `GPU` and `iOS`, but would change `3D`, `ε` and names."""

    def protected_word(word: re.Match[str]) -> str:
        is_at_risk = word[0][1:].isupper() and word[0].isupper() and not word[0].isalpha()
        is_name = any(part in proper_nouns for part in WORD.findall(word[0]))
        return _nocase(word[0]) if is_at_risk or is_name or _GREEK_SYMBOL.match(word[0]) else word[0]

    pieces = _LOOKS_LIKE_TAG.split(text)
    return _nocase("<").join(_WORD.sub(protected_word, piece) for piece in pieces)


def _rich_title(markup: str, proper_nouns: Collection[str]) -> str:
    """A title in HTML as CSL's rich text, which has the same tags but no entities."""
    pieces = []
    for piece in _TAG.split(markup):
        if _KEPT_TAG.fullmatch(piece):
            pieces.append(piece)
        elif not _TAG.fullmatch(piece):
            pieces.append(_protected(html.unescape(piece), proper_nouns))
    return re.sub(r"(?<=<i>)[A-Za-z](?=</i>)", lambda variable: _nocase(variable[0]), "".join(pieces))


def item(citation: Citation) -> dict[str, Any]:
    """A citation as CSL-JSON. Its titles keep their markup, and the capitals that a style must not change."""
    values = variables(citation)
    for name in _TITLES:
        if name in values:
            values[name] = _protected(values[name], citation.proper_nouns)
    if citation.record.markup:
        values["title"] = _rich_title(citation.record.markup, citation.proper_nouns)
    return values


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """A JSON array, an item at a time."""
    yield "["
    for number, citation in enumerate(citations):
        separator = ",\n" if number else "\n"
        if typed := as_typed.typed_in(citation.record, CSL_JSON):
            yield separator + as_typed.csl_json(citation, typed, item(citation))
        else:
            yield separator + json.dumps(item(citation), ensure_ascii=False, indent=2)
    yield "\n]\n"
