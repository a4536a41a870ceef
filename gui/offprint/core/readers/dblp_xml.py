"""Read dblp's XML: dumps, person pages, venue pages and single records. No DTD is needed or read."""

import html
import re
from collections.abc import Callable, Iterator
from html.entities import name2codepoint
from typing import Any

from lxml import etree
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.readers.batch import Batch, Problem
from offprint.core.records.identifiers import bare_orcid, joint_venues, sort_links
from offprint.core.records.model import HABILITATION, Person, Publication, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

Element = Any

_TAGS = (
    "article",
    "inproceedings",
    "proceedings",
    "book",
    "incollection",
    "phdthesis",
    "mastersthesis",
    "data",
    "www",
    "person",
)
_START = rf"<({'|'.join(_TAGS)})[\s>]"
_START_BYTES = re.compile(_START.encode())
_ENTITIES = {name: f"&#{code};" for name, code in name2codepoint.items()}
_ENTITY = re.compile(r"&([A-Za-z][\w.-]*+);")
_RARE = {"publisher", "series", "isbn", "school", "address", "chapter", "note"}
_STILL_THERE = re.compile(r"(?i)^(?:since|from|current)\b(?!.*\b(?:to|until)\b)|[-–]\s*(?:today|present|now)?$")
_STYLES = {"i": "i", "sub": "sub", "sup": "sup", "tt": "tt"}
_PARSER = etree.XMLParser(
    resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
)


def cut(data: bytes) -> int:
    """Before the last record that starts in `data`, outside a comment."""
    for reach in (20_000, len(data)):
        starts = [found.start() for found in _START_BYTES.finditer(data, max(len(data) - reach, 1))]
        if starts:
            comment = data.rfind(b"<!--", 0, starts[-1])
            return comment if comment >= 0 and data.find(b"-->", comment, starts[-1]) < 0 else starts[-1]
    return 0


def elements(text: str, tags: tuple[str, ...], entities: dict[str, str], batch: Batch) -> Iterator[tuple[Element, int]]:
    """Each element with one of `tags`, and the lines above the text that it was parsed from.

    If the text is not well formed they are parsed one by one, so that a broken one costs only itself.
    """
    known = _ENTITIES | entities
    text = _ENTITY.sub(lambda found: known.get(found[1], found[0]), text)
    try:
        root = etree.fromstring(f"<chunk>{text}</chunk>", _PARSER)
    except (etree.XMLSyntaxError, ValueError):
        pass
    else:
        for element in root.iter(*tags):
            yield element, 0
        return
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda found: "\n" * found[0].count("\n"), text)
    starts = list(re.finditer(rf"<({'|'.join(tags)})[\s>]", text))
    above = position = 0
    for index, start in enumerate(starts, 1):
        above += text.count("\n", position, start.start())
        position = start.start()
        piece = text[position : starts[index].start() if index < len(starts) else None]
        end = re.search(rf"</{start[1]}\s*>|^<[^<>]*/>", piece)
        if not end:
            batch.skip(f"<{start[1]}> is never closed" if index < len(starts) else "the file is cut short", above + 1)
            continue
        try:
            yield etree.fromstring(piece[: end.end()], _PARSER), above
        except (etree.XMLSyntaxError, ValueError) as error:
            cause = re.sub(r",? (use XML_PARSE_HUGE.*|line \d+, column \d+.*)", "", str(error), flags=re.DOTALL)
            batch.skip(cause, above + (getattr(error, "lineno", 1) or 1))


def read(text: str, entities: dict[str, str]) -> Batch:
    """The records in a document, or in a chunk of one."""
    batch = Batch(lines=text.count("\n"))
    # Searching the chunk once for an overlong field is cheaper than measuring every field.
    window = limits.FIELD_CHARACTERS // 4
    short = all(_has_record_end(text, start, window) for start in range(0, len(text) - window, window))
    for element, above in elements(text, _TAGS, entities, batch):
        key = element.get("key", "").strip()
        is_person = key.startswith("homepages/")
        claim = _person(key, element) if is_person else _publication(key, element)
        if not key:
            batch.skip(f"<{element.tag}> has no key", above + element.sourceline)
        elif isinstance(claim, Publication) and not claim.title:
            batch.skip(f"{key} has no title", above + element.sourceline)
        elif claim:
            batch.add(claim, above + element.sourceline, short=short)
    return batch


def _has_record_end(text: str, start: int, length: int) -> bool:
    return any(text.find(f"</{tag}>", start, start + length) >= 0 for tag in ("article", "inproceedings", "www"))


def cut_short(tail: str, head: str) -> Problem | None:
    """A cut between two records breaks neither, and shows only in the root that is never closed."""
    root = re.search(r"<(dblp|dblpperson|bht|result)(?:\s[^<>]*)?(?<!/)>", head)
    return (
        Problem(f"the file is cut short: <{root[1]}> is never closed") if root and f"</{root[1]}" not in tail else None
    )


def inner_text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""


def _markup(element: Element) -> str:
    inner = html.escape(element.text or "", quote=False)
    inner += "".join(_markup(child) + html.escape(child.tail or "", quote=False) for child in element)
    style = _STYLES.get(element.tag)
    return f"<{style}>{inner}</{style}>" if style else inner


def _publication(key: str, element: Element) -> Publication:
    authors: list[Signature] = []
    editors: list[Signature] = []
    urls = []
    streams = []
    open_url = ""
    said: dict[str, str] = {}
    markup = ""
    for child in element:
        tag = child.tag
        text = child.text or ""
        if len(child):
            text = inner_text(child)
            markup = clean_title(_markup(child)) if tag == "title" else markup
        if tag == "author" or tag == "editor":
            if name := clean(text):
                signature = (
                    Signature(name, child.get("pid", ""), child.get("orcid", "")) if child.keys() else Signature(name)
                )
                (authors if tag == "author" else editors).append(signature)
        elif tag == "ee":
            urls.append(text.strip())
            if not open_url and "oa" in child.get("type", "").split():
                open_url = urls[-1]
        elif tag == "stream":
            streams.append(text.strip())
        elif tag not in said and not (tag == "note" and child.get("type")):
            said[tag] = text
    get: Callable[[str, str], str] = said.get
    if get("url", "").startswith("http"):
        urls.append(said["url"].strip())
    doi, url, links = sort_links(urls)
    kind = element.tag
    marks = element.get("publtype", "").lower()
    if kind == "article" and "informal" in marks:
        kind = "preprint"
    record = Publication(
        key,
        type="misc" if kind in ("www", "person") else kind,
        title=clean_title(get("title", "")),
        authors=tuple(authors),
        year=year_in(get("year", "")),
        venue=clean(get("journal", "") or get("booktitle", "")),
        pages=clean_pages(get("pages", "")),
        doi=doi,
        url=url,
        links=links,
        part_of=get("crossref", "").strip(),
        modified=element.get("mdate", ""),
        volume=clean(said["volume"]) if "volume" in said else "",
        number=clean(said["number"]) if "number" in said else "",
        month=month_in(said["month"]) if "month" in said else None,
        editors=tuple(editors),
        markup=markup,
        withdrawn="withdrawn" in marks,
        open_url=open_url,
        joint_venues=joint_venues(key, streams) if streams else (),
        genre=HABILITATION if kind == "phdthesis" and "habil" in marks + get("note", "").lower() else "",
    )
    return (
        record if _RARE.isdisjoint(said) else replace(record, **{tag: clean(said[tag]) for tag in _RARE & said.keys()})
    )


def _person(key: str, element: Element) -> Person | None:
    """None for a mere redirect to another person."""
    names, links, other_names = [], [], []
    current: list[str] = []
    former: list[str] = []
    orcid = ""
    for child in element:
        tag, text = child.tag, clean(child.text or "")
        if not text:
            continue
        if tag == "author":
            names.append(text)
        elif tag == "url" and "orcid.org/" in text:
            orcid = orcid or bare_orcid(text)
        elif tag == "url":
            links.append(text)
        elif tag == "note" and child.get("type") == "affiliation":
            period = child.get("label", "").strip()
            (former if period and not _STILL_THERE.search(period) else current).append(text)
        elif tag == "note" and child.get("type") == "uname":
            other_names.append(text)
    if not names:
        return None
    return Person(
        key,
        tuple(names),
        key[10:],
        element.get("mdate", ""),
        (*current, *former),
        tuple(links),
        orcid,
        tuple(other_names),
        pooled="disambiguation" in element.get("publtype", "").lower(),
    )
