"""Map BibTeX and BibLaTeX entries to records."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from offprint.core import limits
from offprint.core.formats.batch import Batch, Problem, local_key
from offprint.core.formats.bibtex.entries import Definitions, Entry, entries
from offprint.core.formats.bibtex.names import people
from offprint.core.formats.bibtex.typed_entries import TypedEntries, with_personal_fields
from offprint.core.formats.latex.macros import expand
from offprint.core.formats.latex.reader import to_text, to_title, verbatim
from offprint.core.formats.own_entries import (
    ARXIV,
    FULL_TITLE,
    PREPRINT_SERVER,
    FileEntries,
    article_number,
    identified,
)
from offprint.core.records.identifiers import bare_doi, dblp_key, sort_links
from offprint.core.records.model import HABILITATION, LOCAL, TYPES, Origin, Publication
from offprint.core.records.text import MONTHS, clean_pages, clean_title, month_in, year_in

_TYPES = {
    "conference": "inproceedings",
    "inbook": "incollection",
    "inreference": "incollection",
    "bookinbook": "incollection",
    "collection": "book",
    "mvbook": "book",
    "mvcollection": "book",
    "reference": "book",
    "mvproceedings": "proceedings",
    "thesis": "phdthesis",
    "report": "techreport",
    "dataset": "data",
}
_PREPRINT_TYPES = ("article", "misc", "online", "unpublished", "electronic", "www", "preprint")
_NO_WORKS = {"xdata": "holds fields for other entries", "set": "is a set of other entries"}
_NAME_LISTS = ("author", "editor")
_INHERITED = frozenset({
    "author", "editor", "booktitle", "year", "date", "month", "publisher", "organization", "series", "volume", "number",
    "edition", "isbn", "address", "location", "journal", "journaltitle", "school", "institution",
})  # fmt: skip
_EXTRAS = ("edition", "organization", "type")
_ARTICLE_NUMBERS = ("eid", "articleno", "article-number", "art_number")  # BibLaTeX, ACM, MDPI and Scopus.
_NOT_INHERITED = frozenset({"title", "subtitle", "type", "note", "pages", "issue", "chapter", "howpublished"})
_READ = (_INHERITED | _NOT_INHERITED).difference(_NAME_LISTS)
_SHARED = (*sorted(_READ - {"title", "subtitle", "pages"}), "editor")  # What the papers of a volume mostly agree in.
_EXPORTED_KEY = re.compile(r"DBLP:(?:conf|journals)/[\w/-]++")
_TIMESTAMP = re.compile(r"([0-9]{2}) ([A-Za-z]{3}) ([0-9]{4})")
_YEAR_RANGE = re.compile(r"([0-9]{4})(?:-[0-9]{2}){0,2}\s*+(?:/|-++|–)\s*+([0-9]{4})(?:-[0-9]{2}){0,2}")

_repeated_text = lru_cache(maxsize=1024)(to_text)  # Publishers and journals recur from volume to volume.


def read(text: str, file: str, neighbours: Definitions | None = None) -> Batch:
    """The records of a .bib file. `neighbours` is what the other files of its source define."""
    batch = Batch()
    found = entries(text, batch, neighbours)
    add_records(found, (lasting_record(entry, file) for entry in found), batch)
    return batch


def lasting_record(entry: Entry, file: str) -> Publication | None:
    """Like `record_of`, under its lasting key and with its personal fields. It needs only the entry and its parents."""
    record = record_of(entry, file)
    return with_personal_fields(identified(record), entry) if record else None


def add_records(found: list[Entry], lasting_records: Iterable[Publication | None], batch: Batch) -> None:
    """Add the `lasting_record` of each entry of a file to `batch`, with what only the whole file can tell."""
    works = list(_works(found, lasting_records, batch))
    typed, added = TypedEntries(works, batch), FileEntries(batch)
    for entry, record in works:
        added.add(typed.attach(entry, record), entry.line, entry.is_short())


def records(
    text: str, file: str, batch: Batch, neighbours: Definitions | None = None
) -> Iterator[tuple[Entry, Publication]]:
    """Each entry that describes a work, with its record. Problems go to `batch`."""
    found = entries(text, batch, neighbours)
    return _works(found, (record_of(entry, file) for entry in found), batch)


def _works(
    found: list[Entry], their_records: Iterable[Publication | None], batch: Batch
) -> Iterator[tuple[Entry, Publication]]:
    """Each entry that has a record, with that record. Why another has none goes to `batch`."""
    for entry, record in zip(found, their_records, strict=True):
        if record:
            yield entry, record
        elif entry.type in _NO_WORKS:
            cause = f"{entry.key} {_NO_WORKS[entry.type]}, so it is no record"
            batch.problems.append(Problem(cause, entry.line, warning=True))
        else:
            batch.skip(f"{entry.key} has a field of more than {limits.FIELD_CHARACTERS:,} characters", entry.line)


def record_of(entry: Entry, file: str) -> Publication | None:
    """The record of one entry; None if it describes no work, or has a field past the limit."""
    if entry.type in _NO_WORKS or _is_too_long(fields := field_values(entry)):
        return None
    return _record(entry, fields, file)


def field_values(entry: Entry) -> dict[str, str]:
    """The LaTeX of each field, with what the entry inherits and the file's own commands filled in."""
    values = dict(entry.values)
    if entry.repeats:
        for name in values.keys() & _NAME_LISTS:  # Some exports give each person a field.
            lists = [values[name], *(repeat.latex for repeat in entry.repeats if repeat.name == name)]
            values[name] = " and ".join(dict.fromkeys(lists))
    if entry.parents:
        for ancestor in entry.ancestors():
            _inherit(values, entry, ancestor)
    if entry.macros:
        for name in values.keys() & _READ.union(_NAME_LISTS):
            values[name] = expand(values[name], entry.macros)
    return values


def _inherit(values: dict[str, str], entry: Entry, ancestor: Entry) -> None:
    is_dated = "year" in values or "date" in values
    for name, latex in ancestor.values.items():
        if (name in _INHERITED or ancestor.type == "xdata") and not (is_dated and name in ("year", "date")):
            values.setdefault(name, latex)
    if ancestor.type == "xdata" or "title" not in ancestor.values:
        return
    # BibTeX hands a title down as it is. biber makes it the title of the book or journal that holds the part.
    is_part = entry.type.startswith("in") or entry.type in ("conference", "bookinbook")
    if ancestor.type == "periodical":
        values.setdefault("journaltitle", ancestor.latex("title"))
    elif "title" not in values:
        values["title"] = ancestor.latex("title")
    elif is_part or ancestor.type == "proceedings":
        values.setdefault("booktitle", ancestor.latex("title"))


def _is_too_long(fields: dict[str, str]) -> bool:
    if sum(map(len, fields.values())) <= limits.FIELD_CHARACTERS:
        return False
    if any(len(fields.get(name, "")) > 100 * limits.AUTHORS for name in _NAME_LISTS):
        return True
    return any(len(fields.get(name, "")) > limits.FIELD_CHARACTERS for name in _READ)


def _key(entry: Entry, file: str) -> str:
    address = entry.latex("biburl")
    if _EXPORTED_KEY.fullmatch(entry.key) and address in ("", f"https://dblp.org/rec/{entry.key[5:]}.bib"):
        return entry.key[5:]
    return dblp_key(verbatim(address)) or dblp_key(entry.key) or local_key(file, entry.key or f"line-{entry.line}")


def _volume_key(entry: Entry, file: str) -> str:
    """The key of the record that `crossref` names."""
    if entry.parents and entry.parents[-1].type != "xdata":
        return _key(entry.parents[-1], file)
    return dblp_key(entry.latex("crossref").strip()) if "crossref" in entry.values else ""


def _record(entry: Entry, fields: dict[str, str], file: str) -> Publication:
    key = _key(entry, file)
    from_dblp = not key.startswith(LOCAL)
    title, markup = _title(fields, from_dblp)
    authors, partial = people(fields.get("author", ""), from_dblp)
    urls = _urls(fields)
    doi, url, links = sort_links(urls, bare_doi(verbatim(fields["doi"])) if "doi" in fields else "")
    record = replace(
        _shared_part(entry.type, from_dblp, bool(urls), tuple(map(fields.get, _SHARED))),
        key=key,
        title=title,
        markup=markup,
        authors=authors,
        partial=partial,
        part_of=_volume_key(entry, file),
        pages=_pages(fields.get("pages", "")),
        doi=doi,
        url=url,
        links=links,
        modified=_iso_date(fields.get("timestamp", "")),
        cite_key="" if from_dblp and (entry.key == f"DBLP:{key}" or dblp_key(entry.key) == key) else entry.key,
    )
    for name in _ARTICLE_NUMBERS:
        if name in fields and (number := article_number(fields[name].strip())):
            record = replace(record, extras=(*record.extras, f"eid={number}"))
            break
    if _may_be_preprint(entry.type, record.venue):
        eprint = arxiv_number(fields)
        if eprint or record.venue:
            return replace(record, type="preprint", venue="CoRR", volume=f"abs/{eprint}" if eprint else record.volume)
    return record


@lru_cache(maxsize=1024)
def _shared_part(entry_type: str, from_dblp: bool, has_url: bool, values: tuple[str | None, ...]) -> Publication:
    """A record of only the `_SHARED` fields, whose LaTeX is in `values`. One serves all the papers of a volume."""
    fields = {name: latex for name, latex in zip(_SHARED, values, strict=True) if latex is not None}
    text = {name: _repeated_text(latex) for name, latex in fields.items() if name != "editor"}.get
    kind = _kind(entry_type, text("type", ""), "booktitle" in fields)
    venue, book_title = text("journal") or text("journaltitle", ""), text("booktitle", "")
    if book_title and not venue and not FULL_TITLE.search(book_title):
        venue, book_title = book_title, ""
    date = text("date", "")
    extras = {name: text(name) for name in _EXTRAS}
    extras["howpublished"] = "" if has_url else text("howpublished")
    extras["year"] = _unusual_year(text("year") or date)
    return Publication(
        "",
        Origin.BIBTEX.value,
        type=kind,
        editors=people(fields["editor"], from_dblp)[0] if "editor" in fields else (),
        year=year_in(text("year", "")) or year_in(date),
        month=month_in(text("month") or date[5:7]) if "month" in fields or date[4:5] == "-" else None,
        venue=venue,
        book_title=book_title,
        volume=text("volume", ""),
        number=text("number") or text("issue", ""),
        publisher=text("publisher", ""),
        series=text("series", ""),
        isbn=text("isbn", ""),
        school=text("school") or text("institution", ""),
        address=text("address") or text("location", ""),
        chapter=text("chapter", ""),
        note=text("note", ""),
        extras=tuple(f"{name}={value}" for name, value in extras.items() if value),
        withdrawn=text("note", "").rstrip(".").lower() == "withdrawn",
        genre=HABILITATION if kind == "phdthesis" and "habil" in text("type", "").lower() else "",
    )


def _pages(latex: str) -> str:
    first, _, last = latex.partition("--")
    if latex.isascii() and first.isdigit() and last.isdigit():
        return f"{first}-{last}"
    return clean_pages(to_text(latex))


def _may_be_preprint(entry_type: str, venue: str) -> bool:
    """Software or a thesis that mentions arXiv is no preprint."""
    if venue:
        return entry_type in (*_PREPRINT_TYPES, "inproceedings") and bool(PREPRINT_SERVER.match(venue))
    return entry_type in _PREPRINT_TYPES


def _kind(entry_type: str, type_field: str, has_book_title: bool) -> str:
    if entry_type == "thesis" and re.search("(?i)^ma|msc", type_field):
        return "mastersthesis"
    if entry_type == "inbook" and not has_book_title:  # Then the title is the book's.
        return "book"
    return _TYPES.get(entry_type, entry_type if entry_type in TYPES else "misc")


def _title(fields: dict[str, str], from_dblp: bool) -> tuple[str, str]:
    """The title as plain text, and as HTML if it has markup."""
    title = fields.get("title", "").strip()
    if subtitle := fields.get("subtitle", "").strip():
        separator = " " if title.rstrip("}").endswith((":", "?", "!")) else ": "
        title = title + separator + subtitle if title else subtitle
    printed = to_title(title, from_dblp)
    return clean_title(printed.text), printed.html and clean_title(printed.html)


def _urls(fields: dict[str, str]) -> list[str]:
    typed = [fields[name] for name in ("url", "ee") if name in fields]
    if fields.get("howpublished", "").lstrip().startswith(("\\url", "\\href", "http")):
        typed.append(fields["howpublished"])
    return [url for url in map(verbatim, typed) if url]


def arxiv_number(fields: dict[str, str]) -> str:
    """The arXiv number that an entry's fields give, in any of the usual places; empty if there is none."""
    archive = to_text(fields.get("eprinttype") or fields.get("archiveprefix") or "arXiv")
    places = [f"{archive}:{verbatim(fields.get('eprint', ''))}"]
    for name in ("journal", "journaltitle", "booktitle", "volume", "url", "ee", "howpublished", "doi", "note"):
        if name in fields and len(fields[name]) <= limits.FIELD_CHARACTERS:
            places += [fields[name], to_text(fields[name])]  # The address in \href is not printed.
    for place in places:
        if found := ARXIV.search(place):
            return found[1]
    return ""


def _unusual_year(date: str) -> str:
    """How to print a date that is no single year: `in press`, or `1829–1830`. Empty for all others."""
    if years := _YEAR_RANGE.fullmatch(date):
        return f"{years[1]}–{years[2]}" if years[1] != years[2] else ""
    return "" if year_in(date) else date


@lru_cache(maxsize=1024)
def _iso_date(timestamp: str) -> str:
    found = _TIMESTAMP.search(timestamp)
    if not found or found[2].lower() not in MONTHS:
        return ""
    return f"{found[3]}-{MONTHS.index(found[2].lower()) + 1:02}-{found[1]}"
