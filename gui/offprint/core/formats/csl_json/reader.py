"""Map CSL-JSON items, as Zotero, pandoc and Crossref write them, to records."""

import json
import re
from collections.abc import Iterator
from typing import Any

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats import own_entries
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.text import rich_text
from offprint.core.records.identifiers import bare_doi, sort_links
from offprint.core.records.model import CSL_JSON, LOCAL, Origin, OwnEntry, Publication, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

Item = dict[str, Any]

_SIGNS = re.compile(r'"(?:date-parts|container-title|citation-key|family|literal|issued)"\s*+:')
_TYPE = re.compile(r'"type"\s*+:\s*+"([a-z_-]++)"')
_WRAPPER = re.compile(r'\{[^{\[]*?"(?:items|references)"\s*+:\s*+(?=\[)')
_BETWEEN_ITEMS = re.compile(r"[\s,\[\]]*+")
_TYPES = {
    **dict.fromkeys(("article-journal", "article-magazine", "article-newspaper", "journal-article"), "article"),
    **dict.fromkeys(("paper-conference", "proceedings-article"), "inproceedings"),
    **dict.fromkeys(("chapter", "entry-encyclopedia", "entry-dictionary", "book-chapter"), "incollection"),
    **dict.fromkeys(("book", "monograph", "edited-book", "reference-book"), "book"),
    **dict.fromkeys(("thesis", "dissertation"), "phdthesis"),
    **dict.fromkeys(("article", "document", "manuscript", "software", "webpage", "post-weblog"), "misc"),
    "proceedings": "proceedings",
    "report": "techreport",
    "dataset": "data",
}


def confirms(head: str, start: int) -> bool:
    """Whether JSON that begins so is a list of CSL items, or one."""
    has_known_type = any(found[1] in _TYPES for found in _TYPE.finditer(head, start))
    return bool(_SIGNS.search(head, start)) or (has_known_type and '"title"' in head)


def read(text: str) -> Batch:
    """The records of a list of items, of one item, or of one a line."""
    batch = Batch()
    entries = own_entries.FileEntries(batch)
    for line, item, typed in _items(text, batch):
        if isinstance(item, dict) and isinstance(item.get("message"), dict):  # Crossref's envelope.
            item = item["message"]
            typed = json.dumps(item, ensure_ascii=False)
        if not isinstance(item, dict) or not item.keys() & {"title", "author", "type"}:
            batch.skip("this is no CSL item", line)
        elif len(typed) > limits.RECORD_BYTES:
            batch.skip(f"the item is longer than {limits.RECORD_BYTES >> 20} MB", line)
        else:
            entries.add(_record(item, typed), line)
    return batch


def _items(text: str, batch: Batch) -> Iterator[tuple[int, object, str]]:
    """Each item's first line, value and text, up to the first syntax error."""
    decoder = json.JSONDecoder(strict=False)
    wrapper = _WRAPPER.match(text, len(text) - len(text.lstrip()))
    end = wrapper.end() if wrapper else 0
    line, start = 1, 0
    while gap := _BETWEEN_ITEMS.match(text, end):
        rest = text[gap.end() : gap.end() + 3]
        is_after_list = "]" in gap[0] and (wrapper or not rest.startswith("{"))  # Two lists may be joined.
        if is_after_list or rest in ("", "```"):
            return
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            item, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            batch.skipped += 1
            batch.problems.append(
                Problem(f"the JSON is cut short or broken ({error.msg})", error.lineno, cut_short=True)
            )
            return
        except (RecursionError, ValueError) as error:
            raise OffprintError(f"line {line}: the item is nested too deeply, or holds too long a number") from error
        yield line, item, text[start:end].encode(errors="replace").decode()


def _raw(item: Item, *names: str) -> str:
    """The first of these variables that has a value. Crossref puts some in a list."""
    for name in names:
        value = item.get(name)
        if isinstance(value, list) and value:
            value = value[0]
        if isinstance(value, str | int) and (text := clean(str(value))):
            return text
    return ""


def _person(name: object) -> Signature:
    if not isinstance(name, dict):
        return own_entries.person(name if isinstance(name, str) else "", "")
    if whole := _raw(name, "literal", "name"):
        return own_entries.person("", whole)
    family = " ".join(_raw(name, part) for part in ("dropping-particle", "non-dropping-particle", "family"))
    return own_entries.person(_raw(name, "given"), re.sub("(?<=['’]) ", "", clean(family)), _raw(name, "suffix"))


def _people(names: object) -> tuple[Signature, ...]:
    people = map(_person, names if isinstance(names, list) else [names])
    return tuple(person for person in people if person.name)


def _date(item: Item) -> str:
    """The date of issue, as `2021-3` or in the item's own words."""
    date = item.get("issued")
    if not isinstance(date, dict):
        return _raw(item, "issued")
    parts = date.get("date-parts")
    if isinstance(parts, list) and parts and isinstance(parts[0], list) and any(parts[0]):
        return clean("-".join(map(str, parts[0][:2])))
    return _raw(date, "raw", "literal")


def _title(item: Item) -> str:
    """The title with its markup. Crossref sets the subtitle apart."""
    title, subtitle = _raw(item, "title"), _raw(item, "subtitle")
    return title if subtitle.lower() in title.lower() else f"{title.rstrip(':')}: {subtitle}".removeprefix(": ")


def _record(item: Item, typed: str) -> Publication:
    def text(*names: str) -> str:
        return clean(rich_text.plain(_raw(item, *names)))

    kind = _TYPES.get(_raw(item, "type"), "misc")
    date = _date(item)
    month = re.match(r"[0-9]{4}-([0-9]{1,2})\b", date)
    doi, url, links = sort_links([_raw(item, "URL")] if _raw(item, "URL") else [], bare_doi(_raw(item, "DOI")))
    container = text("container-title")
    if kind == "inproceedings":
        container = container or text("event-title", "event")
    is_article = kind == "article"  # Its `number` is not that of its issue.
    article_number = own_entries.article_number(text("article-number") or (text("number") if is_article else ""))
    extras = {"edition": text("edition"), "year": "" if year_in(date) else date, "eid": article_number}
    record = Publication(
        LOCAL,
        Origin.BIBTEX.value,
        type=kind,
        title=clean_title(rich_text.plain(_title(item))),
        markup=rich_text.markup(_title(item)),
        authors=_people(item.get("author")),
        editors=_people(item.get("editor")),
        year=year_in(date),
        month=month_in(month[1]) if month else None,
        volume=text("volume", "collection-number"),
        number=text("issue") if is_article and article_number else text("issue", "number"),
        pages=clean_pages(text("page")),
        publisher=text("publisher"),
        series=text("collection-title"),
        address=text("publisher-place"),
        isbn=own_entries.isbn_in(text("ISBN")),
        doi=doi,
        url=url,
        links=links,
        extras=tuple(f"{name}={value}" for name, value in extras.items() if value),
        entry=OwnEntry(
            CSL_JSON,
            typed,
            abstract=own_entries.abstract_in(text("abstract")),
            keywords=own_entries.keywords_in([text("keyword")]),
        ),
    )
    record = own_entries.placed(record, container, text("genre"), text("number"))
    return own_entries.keyed(record, _raw(item, "citation-key", "id"))
