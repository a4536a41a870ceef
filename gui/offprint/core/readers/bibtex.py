"""Map BibTeX and BibLaTeX entries to records."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bibtexparser.middlewares.names import InvalidNameError, parse_single_name_into_parts, split_multiple_persons_names
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.readers.batch import Batch, Problem, local_key
from offprint.core.readers.bibtex_entries import Entry, entries
from offprint.core.readers.latex import to_text, verbatim
from offprint.core.records.identifiers import bare_doi, dblp_key, sort_links
from offprint.core.records.model import HABILITATION, TYPES, Origin, Publication, Signature
from offprint.core.records.names import SUFFIXES, homonym_number
from offprint.core.records.text import MONTHS, clean_pages, clean_title, month_in, year_in

_TYPES = {
    "conference": "inproceedings",
    "inbook": "incollection",
    "inreference": "incollection",
    "collection": "book",
    "thesis": "phdthesis",
    "report": "techreport",
    "dataset": "data",
}
_INHERITED = (
    "booktitle",
    "editor",
    "year",
    "date",
    "month",
    "publisher",
    "series",
    "volume",
    "number",
    "address",
    "journal",
)
_EXTRAS = ("edition", "organization", "type")
_READ = {
    *_EXTRAS,
    *_INHERITED,
    "title",
    "subtitle",
    "journaltitle",
    "note",
    "school",
    "institution",
    "pages",
    "issue",
    "isbn",
    "chapter",
    "location",
    "howpublished",
}
_ARXIV = re.compile(r"(?i)(?:arxiv[:\s./]*(?:org/(?:abs|pdf)/)?|^abs/)([0-9]{4}\.[0-9]{4,5}|[a-z.-]+/[0-9]{7})")
_FULL_TITLE = re.compile(r"(?i),|\b(?:proc|proceedings|conference|symposium|international|annual|advances)\b|.{45}")


def read(text: str, file: str) -> Batch:
    batch = Batch()
    for entry, record in records(text, file, batch):
        if record.title:
            batch.add(record, entry.line)
        else:
            batch.skip(f"{entry.key} has no title", entry.line)
    return batch


def records(text: str, file: str, batch: Batch) -> Iterator[tuple[Entry, Publication]]:
    """Each sound entry with its record, cross-references filled in. Problems go to `batch`."""
    found = entries(text, batch)
    by_key = {entry.key.lower(): entry for entry in found} | {entry.key: entry for entry in found}
    for entry in found:
        said = {name: field.latex for name, field in entry.fields.items()}
        longest = max((len(latex) for name, latex in said.items() if name in _READ - {"editor"}), default=0)
        if (
            longest > limits.FIELD_CHARACTERS
            or len(said.get("author", "") + said.get("editor", "")) > 100 * limits.AUTHORS
        ):
            batch.skip(f"{entry.key} has a field of more than {limits.FIELD_CHARACTERS:,} characters", entry.line)
            continue
        target = said.get("crossref", "").strip()
        part_of = dblp_key(target)
        if parent := target and (by_key.get(target) or by_key.get(target.lower())):
            inherited = {name: field.latex for name, field in parent.fields.items()}
            part_of = _key(parent, inherited, file)
            if "title" in inherited:
                inherited.setdefault("booktitle", inherited["title"])
            said = {name: inherited[name] for name in _INHERITED if name in inherited} | said
        elif target and not part_of:
            batch.problems.append(
                Problem(f"{entry.key} refers to `{target}`, which is not in the file", entry.line, warning=True)
            )
        yield entry, replace(_record(entry, said, file), part_of=part_of)


def _key(entry: Entry, said: dict[str, str], file: str) -> str:
    return (
        dblp_key(verbatim(said.get("biburl", "")))
        or dblp_key(entry.key)
        or local_key(file, entry.key or f"line-{entry.line}")
    )


def _record(entry: Entry, said: dict[str, str], file: str) -> Publication:
    def text(*names: str) -> str:
        return next((to_text(said[name]) for name in names if name in said), "")

    key = _key(entry, said, file)
    kind = _TYPES.get(entry.type, entry.type if entry.type in TYPES else "misc")
    if entry.type == "thesis" and re.search("(?i)^ma|msc", text("type")):
        kind = "mastersthesis"
    authors, partial = _people(said.get("author", ""))
    urls = [verbatim(said[name]) for name in ("url", "ee") if name in said]
    if said.get("howpublished", "").lstrip().startswith(("\\url{", "http")):
        urls.append(verbatim(said["howpublished"]))
    doi, url, links = sort_links([url for url in urls if url], bare_doi(verbatim(said.get("doi", ""))))
    venue, book_title = text("journal", "journaltitle"), text("booktitle")
    if book_title and not venue and not _FULL_TITLE.search(book_title):
        venue, book_title = book_title, ""
    eprint = ""
    if kind in ("article", "misc") and (not venue or re.match(r"(?i)corr\b|arxiv", venue)):
        stated = f"{text('eprinttype', 'archiveprefix') or 'arXiv'}:{verbatim(said.get('eprint', ''))}"
        numbers = (found[1] for place in (stated, venue, text("volume"), url, doi) if (found := _ARXIV.search(place)))
        if (eprint := next(numbers, "")) or venue:
            kind, venue = "preprint", "CoRR"
    date = text("date")
    extras = [*_EXTRAS, *["howpublished"] * (not urls), *["year"] * (not year_in(text("year")))]
    if entry.type == "inbook" and "booktitle" not in said:  # Then the title is the book's.
        kind = "book"
    return Publication(
        key,
        Origin.BIBTEX.value,
        type=kind,
        title=clean_title(": ".join(filter(None, (text("title"), text("subtitle"))))),
        authors=authors,
        partial=partial,
        editors=_people(said.get("editor", ""))[0],
        year=year_in(text("year") or date),
        month=month_in(text("month") or date[5:7]),
        venue=venue,
        book_title=book_title,
        pages=clean_pages(text("pages")),
        volume=f"abs/{eprint}" if eprint else text("volume"),
        number=text("number", "issue"),
        publisher=text("publisher"),
        series=text("series"),
        isbn=text("isbn"),
        school=text("school", "institution"),
        address=text("address", "location"),
        chapter=text("chapter"),
        note=text("note"),
        doi=doi,
        url=url,
        links=links,
        extras=tuple(f"{name}={text(name)}" for name in extras if text(name)),
        modified=_date(said.get("timestamp", "")),
        cite_key="" if dblp_key(entry.key) == key else entry.key,
        withdrawn=text("note").rstrip(".").lower() == "withdrawn",
        genre=HABILITATION if kind == "phdthesis" and "habil" in text("type").lower() else "",
    )


def _date(timestamp: str) -> str:
    found = re.search(r"([0-9]{2}) ([A-Za-z]{3}) ([0-9]{4})", timestamp)
    return (
        f"{found[3]}-{MONTHS.index(found[2].lower()) + 1:02}-{found[1]}" if found and found[2].lower() in MONTHS else ""
    )


@lru_cache(maxsize=256)  # The papers of one volume all repeat its editors.
def _people(latex: str) -> tuple[tuple[Signature, ...], bool]:
    """The names, and whether they end in "and others"."""
    latex, abridged = re.subn(r"(?i)(?:\band others|\bet\.?[ ~]al\.?)$", "", " ".join(latex.split()))
    names = split_multiple_persons_names(latex.rstrip(", ")) if "{" in latex else re.split(r"(?i) and ", latex)
    people = [person for name in names for person in _persons(name.strip(", ")) if person.name]
    if abridged:
        people = [replace(person, position=place) for place, person in enumerate(people, 1)]
    return tuple(people), bool(abridged)


def _persons(latex: str) -> list[Signature]:
    """One person, or several where commas stand in place of "and"."""
    family = ""
    if "," in latex or latex.endswith("}"):
        pieces = [piece.strip() for piece in latex.split(",")]
        if len(pieces) > 2 and all(" " in piece and piece.count("{") == piece.count("}") for piece in pieces):
            return [person for piece in pieces for person in _persons(piece)]
        if len(pieces) == 2 and pieces[1] in SUFFIXES:
            return _persons(" ".join(pieces))
        if len(pieces) == 3 and pieces[2] in SUFFIXES:
            latex = ", ".join((pieces[0], pieces[2], pieces[1]))
        try:
            parts = parse_single_name_into_parts(latex, strict=False)
        except InvalidNameError:
            return [Signature(to_text(latex), loose=True)]
        if len(pieces) > 1 or " " in "".join(parts.last):
            last = to_text(" ".join(parts.von + parts.last))
            family = " ".join(word for word in last.split() if word not in SUFFIXES)
            latex = " ".join(parts.first + parts.von + parts.last + parts.jr)
    name = to_text(latex)
    return [Signature(name, loose=not homonym_number(name), family=family)]
