"""CSL-JSON, which is also what the citation styles are given."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from offprint.core.citations.citation import Citation, container, publisher
from offprint.core.records.model import Publication, Signature
from offprint.core.records.names import split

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


def _name(signature: Signature) -> dict[str, str]:
    name = split(signature)
    parts = {"family": name.last, "given": name.given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}


def _edition(record: Publication) -> str:
    editions = (extra.removeprefix("edition=") for extra in record.extras if extra.startswith("edition="))
    return next(editions, "")


def item(citation: Citation) -> dict[str, Any]:
    """The CSL variables of a citation, without the empty ones."""
    record = citation.record
    variables = {
        "id": citation.key,
        "type": _TYPES[record.type],
        "title": record.title,
        "author": list(map(_name, record.authors)),
        "editor": list(map(_name, record.editors)),
        "issued": record.year and {"date-parts": [[record.year]]},
        "container-title": container(record),
        "collection-title": record.series,
        "collection-number" if record.series else "volume": record.volume,
        "issue" if record.type == "article" else "number": record.number,
        "page": record.pages,
        "publisher": publisher(record),
        "publisher-place": record.address,
        "genre": record.genre if record.type_label == record.genre else _GENRES.get(record.type),
        "edition": _edition(record),
        "ISBN": record.isbn,
        "DOI": record.doi,
        "URL": record.url,
    }
    if record.eprint:
        variables |= {"container-title": "", "volume": "", "publisher": "arXiv", "number": f"arXiv:{record.eprint}"}
    elif record.type == "preprint":
        variables["type"] = "article-journal"
    return {variable: value for variable, value in variables.items() if value}


def write(citations: Iterable[Citation]) -> Iterator[str]:
    """A JSON array, an item at a time."""
    yield "["
    for number, citation in enumerate(citations):
        separator = ",\n" if number else "\n"
        yield separator + json.dumps(item(citation), ensure_ascii=False, indent=2)
    yield "\n]\n"
