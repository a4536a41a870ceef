"""Map BibTeX and BibLaTeX entries to records."""

import re
from collections.abc import Iterator
from functools import lru_cache

from offprint.core import limits
from offprint.core.readers.batch import Batch, Problem, local_key
from offprint.core.readers.bibtex_entries import Definitions, Entry, entries
from offprint.core.readers.bibtex_names import people
from offprint.core.readers.bibtex_typed import TypedEntries
from offprint.core.readers.latex import Printed, to_text, to_title, verbatim
from offprint.core.readers.latex_macros import expand
from offprint.core.readers.own_entries import ARXIV, FULL_TITLE, PREPRINT_SERVER, FileEntries, identified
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
_NOT_INHERITED = frozenset({"title", "subtitle", "type", "note", "pages", "issue", "chapter", "howpublished"})
_READ = (_INHERITED | _NOT_INHERITED).difference(_NAME_LISTS)
_TIMESTAMP = re.compile(r"([0-9]{2}) ([A-Za-z]{3}) ([0-9]{4})")
_YEAR_RANGE = re.compile(r"([0-9]{4})(?:-[0-9]{2}){0,2}\s*+(?:/|-++|–)\s*+([0-9]{4})(?:-[0-9]{2}){0,2}")

_repeated_text = lru_cache(maxsize=1024)(to_text)  # Most fields are the same throughout a volume.


def read(text: str, file: str, neighbours: Definitions | None = None) -> Batch:
    """The records of a .bib file. `neighbours` is what the other files of its source define."""
    batch = Batch()
    found = [(entry, identified(record)) for entry, record in records(text, file, batch, neighbours)]
    typed, added = TypedEntries(found, batch), FileEntries(batch)
    for entry, record in found:
        short = len(entry.text) < limits.AUTHORS and not (entry.strings or entry.parents)
        added.add(typed.attach(entry, record), entry.line, short)
    return batch


def records(
    text: str, file: str, batch: Batch, neighbours: Definitions | None = None
) -> Iterator[tuple[Entry, Publication]]:
    """Each entry that describes a work, with its record. Problems go to `batch`."""
    for entry in entries(text, batch, neighbours):
        if entry.type in _NO_WORKS:
            cause = f"{entry.key} {_NO_WORKS[entry.type]}, so it is no record"
            batch.problems.append(Problem(cause, entry.line, warning=True))
        elif _is_too_long(fields := field_values(entry)):
            batch.skip(f"{entry.key} has a field of more than {limits.FIELD_CHARACTERS:,} characters", entry.line)
        else:
            yield entry, _record(entry, fields, file)


def record_of(entry: Entry, file: str) -> Publication | None:
    """The record of one entry; None if it describes no work, or has a field past the limit."""
    if entry.type in _NO_WORKS or _is_too_long(fields := field_values(entry)):
        return None
    return _record(entry, fields, file)


def field_values(entry: Entry) -> dict[str, str]:
    """The LaTeX of each field, with what the entry inherits and the file's own commands filled in."""
    values = {name: field.latex for name, field in entry.fields.items()}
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
    for name, field in ancestor.fields.items():
        if (name in _INHERITED or ancestor.type == "xdata") and not (is_dated and name in ("year", "date")):
            values.setdefault(name, field.latex)
    if ancestor.type == "xdata" or "title" not in ancestor.fields:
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
    if max(map(len, fields.values()), default=0) <= limits.FIELD_CHARACTERS:
        return False
    if any(len(fields.get(name, "")) > 100 * limits.AUTHORS for name in _NAME_LISTS):
        return True
    return any(len(fields.get(name, "")) > limits.FIELD_CHARACTERS for name in _READ)


def _key(entry: Entry, file: str) -> str:
    from_address = dblp_key(verbatim(entry.latex("biburl"))) if "biburl" in entry.fields else ""
    return from_address or dblp_key(entry.key) or local_key(file, entry.key or f"line-{entry.line}")


def _volume_key(entry: Entry, file: str) -> str:
    """The key of the record that `crossref` names."""
    if entry.parents and entry.parents[-1].type != "xdata":
        return _key(entry.parents[-1], file)
    return dblp_key(entry.latex("crossref").strip()) if "crossref" in entry.fields else ""


def _record(entry: Entry, fields: dict[str, str], file: str) -> Publication:
    text = {name: _repeated_text(fields[name]) for name in _READ.intersection(fields) - {"title"}}.get
    key = _key(entry, file)
    from_dblp = not key.startswith(LOCAL)
    kind = _kind(entry.type, text("type", ""), "booktitle" in fields)
    title = _title(fields, from_dblp)
    authors, partial = people(fields.get("author", ""), from_dblp)
    urls = _urls(fields)
    doi, url, links = sort_links(urls, bare_doi(verbatim(fields["doi"])) if "doi" in fields else "")
    venue, book_title = text("journal") or text("journaltitle", ""), text("booktitle", "")
    if book_title and not venue and not FULL_TITLE.search(book_title):
        venue, book_title = book_title, ""
    volume = text("volume", "")
    if _may_be_preprint(entry.type, venue):
        eprint = arxiv_number(fields)
        if eprint or venue:
            kind, venue, volume = "preprint", "CoRR", f"abs/{eprint}" if eprint else volume
    date = text("date", "")
    extras = {name: text(name) for name in _EXTRAS}
    extras["howpublished"] = "" if urls else text("howpublished")
    extras["year"] = _unusual_year(text("year") or date)
    return Publication(
        key,
        Origin.BIBTEX.value,
        type=kind,
        title=title.text,
        markup=title.html,
        authors=authors,
        partial=partial,
        editors=people(fields["editor"], from_dblp)[0] if "editor" in fields else (),
        year=year_in(text("year", "")) or year_in(date),
        month=month_in(text("month") or date[5:7]) if "month" in fields or date[4:5] == "-" else None,
        venue=venue,
        book_title=book_title,
        part_of=_volume_key(entry, file),
        pages=clean_pages(text("pages", "")),
        volume=volume,
        number=text("number") or text("issue", ""),
        publisher=text("publisher", ""),
        series=text("series", ""),
        isbn=text("isbn", ""),
        school=text("school") or text("institution", ""),
        address=text("address") or text("location", ""),
        chapter=text("chapter", ""),
        note=text("note", ""),
        doi=doi,
        url=url,
        links=links,
        extras=tuple(f"{name}={value}" for name, value in extras.items() if value),
        modified=_iso_date(fields.get("timestamp", "")),
        cite_key="" if from_dblp and dblp_key(entry.key) == key else entry.key,
        withdrawn=text("note", "").rstrip(".").lower() == "withdrawn",
        genre=HABILITATION if kind == "phdthesis" and "habil" in text("type", "").lower() else "",
    )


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


def _title(fields: dict[str, str], from_dblp: bool) -> Printed:
    title = fields.get("title", "").strip()
    if subtitle := fields.get("subtitle", "").strip():
        separator = " " if title.rstrip("}").endswith((":", "?", "!")) else ": "
        title = title + separator + subtitle if title else subtitle
    printed = to_title(title, from_dblp)
    return Printed(clean_title(printed.text), printed.html and clean_title(printed.html))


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


def _iso_date(timestamp: str) -> str:
    found = _TIMESTAMP.search(timestamp)
    if not found or found[2].lower() not in MONTHS:
        return ""
    return f"{found[3]}-{MONTHS.index(found[2].lower()) + 1:02}-{found[1]}"
