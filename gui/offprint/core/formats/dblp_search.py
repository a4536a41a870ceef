"""Read the answers of dblp's publication search, in JSON and XML."""

import json
import re
from collections.abc import Iterator
from typing import Any

from offprint.core.formats.batch import NOTE_KEYS, Batch, Problem
from offprint.core.formats.dblp_xml import xml_elements
from offprint.core.formats.text import guards, rich_text
from offprint.core.records.identifiers import bare_doi, dblp_key, sort_links
from offprint.core.records.model import Publication, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, year_in

_TYPES = {
    "journal": "article",
    "conference": "inproceedings",
    "informal": "preprint",
    "editorship": "proceedings",
    "parts": "incollection",
    "reference": "incollection",
    "books": "book",
    "data": "data",
}
_THESES = {"phd": "phdthesis", "ms": "mastersthesis"}
_TYPES_BY_KEY = {"conf": "inproceedings", "journals": "article"}
_INFO = re.compile(r'"info"\s*:\s*(?=\{)')


def read_json(text: str) -> Batch:
    """The hits in `text`. They are decoded one by one, so a broken or missing part costs only the hits in it."""
    guards.check_json_nesting(text)
    batch = Batch()
    decoder = json.JSONDecoder(strict=False, parse_int=str)
    starts = [found.end() for found in _INFO.finditer(text)]
    line, position = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line += text.count("\n", position, start)
        position = start
        try:
            _add(batch, decoder.raw_decode(text[start:end])[0], line)
        except json.JSONDecodeError as error:
            batch.skip(f"this hit is broken or cut short ({error.msg})", line + error.lineno - 1, cut_short=True)
    if not batch.problems:
        try:
            decoder.raw_decode(text.lstrip())
        except json.JSONDecodeError as error:
            batch.problems.append(
                Problem(f"the file is broken or cut short ({error.msg})", error.lineno, cut_short=True)
            )
    return batch


def read_xml(data: bytes, head: str, encoding: str = "") -> Batch:
    """The hits in `data`, whose text starts with `head`. `encoding` is the declared one, or empty for UTF-8."""
    batch = Batch()
    for element, line in xml_elements.elements(data, ("info",), guards.declared_entities(head), encoding, batch):
        info: dict[str, Any] = {}
        for child in element:
            if child.tag == "authors":
                info["authors"] = {"author": [{"text": name.text, "@pid": name.get("pid")} for name in child]}
            else:
                info.setdefault(child.tag, []).append(xml_elements.inner_text(child))
        _add(batch, info, line)
    if not batch.problems and (problem := xml_elements.cut_short(data[-5000:], head)):
        batch.problems.append(problem)
    return batch


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _texts(value: Any) -> Iterator[str]:
    """dblp writes a value as a string, an object with `text`, or a list of either, and escapes it as HTML."""
    for item in _each(value):
        text = item.get("text") if isinstance(item, dict) else item
        if isinstance(text, str):
            yield clean(rich_text.without_entities(text))


def _people(listed: Any) -> tuple[tuple[Signature, ...], bool]:
    """The people in a hit's `authors`, and whether any was left out for having no name."""
    if isinstance(listed, dict):
        listed = listed.get("author")
    entries = _each(listed or [])
    people: list[Signature] = []
    for entry in entries:
        pid = next(_texts(entry.get("@pid")), "") if isinstance(entry, dict) else ""
        people += [Signature(name, pid) for name in _texts(entry) if name]
    return tuple(people), len(people) < len(entries)


def _add(batch: Batch, info: dict[str, Any], line: int) -> None:
    def text(name: str) -> str:
        return next(_texts(info.get(name)), "")

    key = text("key") or dblp_key(text("url"))
    title = clean_title(text("title"))
    if not key:
        batch.skip("this hit is not a publication: it has no key", line)
        return
    if key.startswith(NOTE_KEYS):
        return
    if not title:
        batch.skip_untitled(key, line)
        return
    people, partial = _people(info.get("authors"))
    kind = _THESES.get(key.partition("/")[0]) or _TYPES.get(text("type").lower().partition(" ")[0], "misc")
    doi, url, links = sort_links(list(_texts(info.get("ee"))), bare_doi(text("doi")))
    withdrawn = "withdrawn" in f"{text('type')} {text('access')}".lower()
    if withdrawn and kind == "misc":  # "Withdrawn Items" hides the type, which the key still tells.
        kind = _TYPES_BY_KEY.get(key.partition("/")[0], kind)
    edited = kind == "proceedings"
    record = Publication(
        key,
        type=kind,
        title=title,
        authors=() if edited else people,
        partial=partial,
        editors=people if edited else (),
        year=year_in(text("year")),
        venue=text("venue"),
        pages=clean_pages(text("pages")),
        volume=text("volume"),
        number=text("number"),
        publisher=text("publisher"),
        doi=doi,
        url=url,
        links=links,
        withdrawn=withdrawn,
        open_url=text("ee") if text("access") == "open" else "",
    )
    batch.add(record, line)
