"""Map RIS entries, as Zotero, EndNote, Mendeley and publishers write them, to records."""

import re
from collections.abc import Iterator

from rispy import RisParser

from offprint.core import limits
from offprint.core.formats import own_entries
from offprint.core.formats.batch import Batch, Problem
from offprint.core.formats.ris import names as ris_names
from offprint.core.formats.text import rich_text
from offprint.core.records.identifiers import bare_doi, is_web_url, sort_links
from offprint.core.records.model import LOCAL, RIS, Origin, OwnEntry, Publication, Signature
from offprint.core.records.names import short_name
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

_DASH = r"[ \t\xa0]++[-–—]"  # A word processor lengthens it.
OPENING = rf"(?i:TY){_DASH}[ \t\xa0]*+[A-Za-z]"
TAG = re.compile(rf"(?m)^[ \t]*+([A-Z][A-Z0-9]){_DASH}(?:[ \t\xa0]++|$|(?<=  -))")

_BOUNDARY = re.compile(rf"(?m)^[ \t\ufeff]*+(?P<tag>TY(?={_DASH})|ER(?={_DASH}|-|[ \t]*+$)).*")
_TAG_IN_OTHER_CASE = re.compile(r"(?m)^(?:[a-z][A-Za-z0-9]|[A-Z][a-z])(?=  -(?: |$))")
_AND_OTHERS = re.compile(r"(?i)(?:^|[,;]? |[,;])(?:et\.? al\.?|(?:and )?others),?$")
_TYPES = {
    **dict.fromkeys(("JOUR", "JFULL", "EJOUR", "MGZN", "NEWS", "INPR", "ABST"), "article"),
    **dict.fromkeys(("CONF", "CPAPER"), "inproceedings"),
    **dict.fromkeys(("CHAP", "ECHAP", "ENCYC"), "incollection"),
    **dict.fromkeys(("BOOK", "EBOOK", "EDBOOK"), "book"),
    **dict.fromkeys(("DATA", "DBASE"), "data"),
    "THES": "phdthesis",
    "RPRT": "techreport",
}
# A further line of one of these is a further value. One of any other tag goes on with its text.
_LISTS = ("AU", "A1", "A2", "A3", "ED", "KW", "UR", "L1", "SN")
_SINGLES = """
    TY UK ID TI T1 CT BT T2 T3 C3 JF JO JA J2 PY Y1 DA VL IS CP M1 M3 SP EP PB CY DO ET AB N2 N1 AN C7
"""
_PARSER = RisParser(
    mapping={tag: tag for tag in (*_LISTS, *_SINGLES.split())},
    list_tags=list(_LISTS),
    delimiter_tags_mapping={},
    skip_unknown_tags=True,
)


def read(text: str) -> Batch:
    """The records of a RIS file."""
    batch = Batch()
    entries = own_entries.FileEntries(batch)
    text = _TAG_IN_OTHER_CASE.sub(lambda tag: tag[0].upper(), text)
    for line, typed in _split(text, batch):
        add_entry(typed, line, entries, batch)
    return batch


def add_entry(typed: str, line: int, entries: own_entries.FileEntries, batch: Batch) -> None:
    """Add the record of one entry, whose text runs from `TY` to `ER`."""
    if typed.count("\n") > limits.AUTHORS * 2 or len(typed) > 20 * limits.FIELD_CHARACTERS:
        batch.skip("the entry is too long", line)
    else:
        entries.add(_record(typed), line)


def _split(text: str, batch: Batch) -> Iterator[tuple[int, str]]:
    """Each entry's first line and its text, from `TY` to `ER`. An `ER` that is missing is supplied."""
    start = None
    line = 1
    counted_to = 0
    for boundary in _BOUNDARY.finditer(text):
        if boundary["tag"] == "ER" and start is not None:
            yield line, text[start : boundary.end()]
            start = None
            continue
        if start is not None:
            batch.problems.append(Problem("the entry has no `ER` line", line, warning=True))
            yield line, text[start : boundary.start()].rstrip() + "\nER  - "
        line += text.count("\n", counted_to, boundary.start())
        counted_to = boundary.start()
        if boundary["tag"] == "TY":
            start = boundary.start("tag")
        else:
            batch.skip("the entry that ends here has no `TY` line", line)
    if start is not None:
        batch.problems.append(Problem("the last entry has no `ER` line, so it may be incomplete", line, warning=True))
        yield line, text[start:].rstrip() + "\nER  - "


class _Tags:
    """The values of one entry."""

    def __init__(self, typed: str) -> None:
        body = TAG.sub(r"\1  - ", typed.rpartition("\n")[0])  # The parser wants exactly two spaces.
        self._values = _PARSER.parse(f"{body}\nER  - ")[0]
        self._author_tags = re.findall(r"(?m)^(A[U1])  - ", body)

    def marked(self, *tags: str) -> str:
        """The value of the first of these tags that has one, with any markup."""
        return next(filter(None, (clean(self._values.get(tag, "")) for tag in tags)), "")

    def text(self, *tags: str) -> str:
        return clean(rich_text.plain(self.marked(*tags)))

    def each(self, *tags: str) -> list[str]:
        """The values of the first of these repeatable tags that has any."""
        for tag in tags:
            if values := [clean(rich_text.plain(value)) for value in self._values.get(tag, ()) if value]:
                return values
        return []

    def author_lines(self) -> list[str]:
        """The values of `AU` and of its synonym `A1`, in their order. No one is taken from both."""
        usual, synonyms = self.each("AU"), self.each("A1")
        if not usual or not synonyms:
            return usual or synonyms
        known = {short_name(author.name) for author in _people(usual)}
        remaining = {"AU": iter(usual), "A1": iter(synonyms)}
        lines = []
        for tag in self._author_tags + ["AU"] * len(usual) + ["A1"] * len(synonyms):  # A tag may have further lines.
            line = next(remaining[tag], "")
            if tag == "AU" or not known.issuperset(short_name(author.name) for author in _people([line])):
                lines.append(line)
        return list(filter(None, lines))


def _people(lines: list[str]) -> tuple[Signature, ...]:
    return tuple(ris_names.people(_AND_OTHERS.sub("", line) for line in lines))


def _authors_and_editors(tags: _Tags, kind: str) -> tuple[list[str], list[str]]:
    """The lines that name each. A book's `A2` is the editor of its series if it has an `A3`."""
    authors = tags.author_lines()
    if tags.text("TY").upper() == "EDBOOK" and authors:
        return [], authors
    return authors, tags.each("ED", "A3", "A2") if kind == "book" else tags.each("ED", "A2")


def _record(typed: str) -> Publication:
    tags = _Tags(typed)
    text = tags.text
    kind = _TYPES.get(text("TY").upper(), "misc")
    authors, editors = _authors_and_editors(tags, kind)
    if text("TY").upper() == "CONF" and not authors and not text("SP"):
        kind = "proceedings"
    title, series = tags.marked("TI", "T1", "CT"), text("T3")
    container = text("C3", "T2", "BT", "JF", "JO") if kind == "inproceedings" else text("T2", "JF", "JO", "BT")
    if kind in ("book", "proceedings"):
        title, series, container = title or tags.marked("BT"), series or text("T2"), ""
    urls = [url for value in tags.each("UR") for url in re.split(r";?\s+|;(?=http)", value) if is_web_url(url)]
    doi, url, links = sort_links(urls, bare_doi(text("DO")) or bare_doi(text("M3")))
    dates = [date for date in map(text, ("PY", "Y1", "DA")) if year_in(date)]
    months = [found[1] for date in dates if (found := re.match(r"[0-9]{4}[/-]([0-9]{1,2})\b", date))]
    first_page, last_page = text("SP"), text("EP")
    extras = {
        "edition": text("ET") if kind in ("book", "incollection") else "",
        "eid": own_entries.article_number(text("C7")) if kind in ("article", "inproceedings") else "",
    }
    record = Publication(
        LOCAL,
        Origin.BIBTEX.value,
        type=kind,
        title=clean_title(rich_text.plain(title)),
        markup=rich_text.markup(title),
        authors=_people(authors),
        partial=any(map(_AND_OTHERS.search, authors)),
        editors=_people(editors),
        year=year_in(dates[0]) if dates else None,
        month=month_in(months[0]) if months else None,
        volume=text("VL"),
        number=text("IS", "CP"),
        pages=clean_pages(f"{first_page}-{last_page}" if first_page and last_page else first_page),
        publisher=text("PB"),
        series=series,
        address=text("CY"),
        isbn=own_entries.isbn_in(" ".join(tags.each("SN"))),
        doi=doi,
        url=url,
        links=links,
        extras=tuple(f"{name}={value}" for name, value in extras.items() if value),
        entry=OwnEntry(
            RIS,
            typed,
            abstract=own_entries.abstract_in(text("AB", "N2")),
            keywords=own_entries.keywords_in(f"{keyword};" for keyword in tags.each("KW")),  # A comma is part of one.
            file=own_entries.linked_file(tags.each("L1")),
        ),
    )
    record = own_entries.placed(record, container or text("JA", "J2"), text("M3"), text("M1", "IS", "AN"))
    return own_entries.keyed(record, text("ID"))
