"""Read dblp's XML: dumps, person pages, venue pages and single records. No DTD is needed or read."""

import html
import re
from collections.abc import Callable

from msgspec.structs import replace

from offprint.core import limits
from offprint.core.formats.batch import NOTE_KEYS, PREPRINT_KEYS, Batch
from offprint.core.formats.dblp_xml.xml_elements import Element, elements, inner_text, start_tags
from offprint.core.records.identifiers import bare_orcid, joint_venues, sort_links
from offprint.core.records.model import HABILITATION, Person, Publication, Resource, Signature
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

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
_RECORD_START = start_tags(_TAGS)
_COMMON_ENDS = (b"</article>", b"</inproceedings>", b"</www>", b"</proceedings>", b"</phdthesis>", b"</incollection>")
_PERSON_KEYS = "homepages/"
_RARE = {"publisher", "series", "isbn", "school", "address", "chapter", "note"}
_STILL_THERE = re.compile(r"(?i)^(?:since|from|current)\b(?!.*\b(?:to|until)\b)|[-–]\s*(?:today|present|now)?$")
_STYLES = {"i", "sub", "sup", "tt"}


def cut(data: bytes) -> int:
    """Where a chunk may end: before the last record that starts in `data`, outside a comment. 0 if there is none."""
    for reach in (20_000, len(data)):
        starts = [found.start() for found in _RECORD_START.finditer(data, max(len(data) - reach, 1))]
        if starts:
            comment = data.rfind(b"<!--", 0, starts[-1])
            in_comment = comment >= 0 and data.find(b"-->", comment, starts[-1]) < 0
            return comment if in_comment else starts[-1]
    return 0


def read(data: bytes, entities: dict[str, str], encoding: str = "") -> Batch:
    """The records in a document, or in a chunk of one. `encoding` is the declared one, or empty for UTF-8."""
    batch = Batch(lines=data.count(b"\n"))
    short = _has_only_short_records(data)
    for element, line in elements(data, _TAGS, entities, encoding, batch):
        key = element.get("key", "").strip()
        if key.startswith(NOTE_KEYS):
            continue
        claim = _person(key, element) if key.startswith(_PERSON_KEYS) else _publication(key, element)
        if not key:
            batch.skip(f"<{element.tag}> has no key", line)
        elif isinstance(claim, Publication) and not claim.title:
            batch.skip_untitled(key, line)
        elif claim:
            batch.add(claim, line, short=short)
    return batch


def _has_only_short_records(data: bytes) -> bool:
    """Whether no field can be past the limit, which is quicker to see here than field by field."""
    window = limits.FIELD_CHARACTERS // 4
    for start in range(0, len(data) - window, window):
        if all(data.find(end_tag, start, start + window) < 0 for end_tag in _COMMON_ENDS):
            return False
    return True


def type_of(tag: str, marks: str, key: str) -> str:
    """A record's type, from its element's tag, its `publtype` in lower case, and its key."""
    if tag == "article" and ("informal" in marks or key.startswith(PREPRINT_KEYS)):
        return "preprint"
    return "misc" if tag in ("www", "person") else tag


def _markup(element: Element) -> str:
    """A title as HTML, with only the tags of `_STYLES`."""
    inner = html.escape(element.text or "", quote=False)
    inner += "".join(_markup(child) + html.escape(child.tail or "", quote=False) for child in element)
    return f"<{element.tag}>{inner}</{element.tag}>" if element.tag in _STYLES else inner


def _publication(key: str, element: Element) -> Publication:
    authors: list[Signature] = []
    editors: list[Signature] = []
    urls = []
    streams = []
    open_url = ""
    fields: dict[str, str] = {}
    markup = ""
    for child in element:
        tag = child.tag
        text = child.text or ""
        if len(child):
            text = inner_text(child)
            if tag == "title":
                markup = clean_title(_markup(child))
        if tag == "author" or tag == "editor":
            if name := clean(text):
                people = authors if tag == "author" else editors
                if child.keys():
                    people.append(Signature(name, child.get("pid", ""), child.get("orcid", "")))
                else:
                    people.append(Signature(name))
        elif tag == "ee":
            urls.append(text.strip())
            if not open_url and "oa" in child.get("type", "").split():
                open_url = urls[-1]
        elif tag == "stream":
            streams.append(text.strip())
        elif tag not in fields and not (tag == "note" and child.get("type")):
            fields[tag] = text
    get: Callable[[str, str], str] = fields.get
    if get("url", "").startswith("http"):
        urls.append(fields["url"].strip())
    doi, url, links = sort_links(urls)
    marks = element.get("publtype", "").lower()
    kind = type_of(element.tag, marks, key)
    record = Publication(
        key,
        type=kind,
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
        volume=clean(fields["volume"]) if "volume" in fields else "",
        number=clean(fields["number"]) if "number" in fields else "",
        month=month_in(fields["month"]) if "month" in fields else None,
        editors=tuple(editors),
        markup=markup,
        withdrawn="withdrawn" in marks,
        open_url=open_url,
        joint_venues=joint_venues(key, streams) if streams else (),
        genre=HABILITATION if kind == "phdthesis" and "habil" in marks + get("note", "").lower() else "",
    )
    if _RARE.isdisjoint(fields):
        return record
    return replace(record, **{tag: clean(fields[tag]) for tag in _RARE & fields.keys()})


def _person(key: str, element: Element) -> Person | Resource | None:
    """The person that a home page record describes, or where it leads if dblp has merged them with another."""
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
            if period and not _STILL_THERE.search(period):
                former.append(text)
            else:
                current.append(text)
        elif tag == "note" and child.get("type") == "uname":
            other_names.append(text)
    if not names:
        merged_into = element.findtext("crossref", "").strip()
        return Resource(key, merged_into) if merged_into else None
    return Person(
        key,
        tuple(names),
        key.removeprefix(_PERSON_KEYS),
        element.get("mdate", ""),
        (*current, *former),
        tuple(links),
        orcid,
        tuple(other_names),
        pooled="disambiguation" in element.get("publtype", "").lower(),
    )
