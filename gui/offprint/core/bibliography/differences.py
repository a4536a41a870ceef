"""What an entry must change, field by field, to cite a record rightly."""

import re
from dataclasses import replace

from offprint.core.bibliography import authors, titles
from offprint.core.bibliography.dialect import Dialect
from offprint.core.bibliography.findings import TYPE, Candidate, Difference
from offprint.core.citations import bibtex
from offprint.core.readers.bibtex import field_values
from offprint.core.readers.bibtex_entries import Entry
from offprint.core.readers.latex import to_text, verbatim
from offprint.core.records.model import Publication
from offprint.core.records.text import words

PAPERS = ("article", "inproceedings", "incollection")
VENUE_FIELDS = ("journal", "journaltitle", "booktitle")
_DETAILS = ("volume", "number", "pages", "doi")
_LINK_FIELDS = ("url", "doi", "biburl", "eprint")
_NAMES_ARXIV = re.compile(r"(?i)arxiv|\bcorr\b")
_PAGES = re.compile(r"(?:\w+:)?(\w+)(?:-(?:\w+:)?(\w+))?")


def compare(
    entry: Entry, typed: Publication, record: Publication, same_venue: bool | None, dialect: Dialect
) -> Candidate:
    """How an entry, which was read as `typed`, differs from a record. `same_venue` is None if either names none."""
    comparison = _Comparison(entry, typed, record, same_venue, dialect.of_entry(entry))
    return Candidate(record, comparison.differences(), comparison.supersedes_preprint)


def names_venue(typed: Publication) -> bool:
    """Whether an entry says where the work appeared."""
    return bool(typed.venue or typed.book_title)


def is_same_edition(typed: Publication, record: Publication) -> bool:
    """Whether a key, a DOI or the pages show that the entry cites this very publication of the work."""
    same_doi = bool(typed.doi) and typed.doi.lower() == record.doi.lower()
    same_pages = bool(typed.pages) and typed.pages == record.pages and not typed.pages.startswith("1-")
    return typed.key == record.key or same_doi or same_pages


def pages_agree(typed: str, right: str) -> bool:
    """`48`, `48:1-48:27` and `1-27` all agree, as do `123-45` and `123-145`. dblp often has only a first page."""
    one, other = _PAGES.fullmatch(typed.lower()), _PAGES.fullmatch(right.lower())
    if not one or not other:
        return words(typed) == words(right)
    if typed.startswith(f"{right}:") or right.startswith(f"{typed}:"):
        return True
    return one[1] == other[1] and (not one[2] or not other[2] or other[2].endswith(one[2]))


class _Comparison:
    """One entry beside one record."""

    def __init__(
        self, entry: Entry, typed: Publication, record: Publication, same_venue: bool | None, dialect: Dialect
    ) -> None:
        self._entry = entry
        self._typed = typed
        self._record = record
        self._same_venue = same_venue
        self._dialect = dialect
        self._values = dialect.values(record)
        self._found: dict[str, Difference] = {}
        self.supersedes_preprint = typed.type == "preprint" and record.type != "preprint"

    def differences(self) -> list[Difference]:
        self._compare_authors()
        self._compare_title()
        if self._record.type == "preprint" == self._typed.type:
            self._compare_preprint()
        elif self.supersedes_preprint:
            self._move(caution="" if self._record.type in PAPERS else self._caution_of_kind())
        elif self._record.type in (self._typed.type, "misc"):
            self._compare_same_kind()
        else:
            self._compare_other_kind()
        return sorted(self._found.values(), key=lambda difference: difference.field != TYPE)

    def _set_field(self, field: str, latex: str, optional: bool = False, caution: str = "") -> None:
        printed = verbatim if field in _LINK_FIELDS else to_text
        holder = next((entry for entry in (self._entry, *self._entry.ancestors()) if field in entry.fields), None)
        old = printed(holder.latex(field)) if holder else ""
        new = printed(latex)
        self._found[field] = Difference(field, latex, old, new, optional, caution or self._dialect.caution(old, new))

    def _propose(self, name: str, optional: bool = False, caution: str = "") -> None:
        """The record's value, if it has one, in whichever field the entry uses for it."""
        if not self._values.get(name):
            return
        for field in self._dialect.fields_for(self._entry, name):
            if field not in self._entry.undefined or self.supersedes_preprint:
                self._set_field(field, self._values[name], optional, caution)

    def _compare_authors(self) -> None:
        cites_editors = self._typed.editors and not self._typed.authors and self._typed.creators
        if not self._record.authors or cites_editors or "author" in self._entry.undefined:
            return
        typed_latex = field_values(self._entry).get("author", "")
        if mended := authors.mended(typed_latex, self._record, self._dialect):
            self._set_field("author", mended.latex, caution=mended.caution)

    def _compare_title(self) -> None:
        entry, typed, record = self._entry, self._typed, self._record
        if "title" in entry.undefined:
            return
        is_right = titles.same_words(typed.title, record.title)
        is_right = is_right or titles.same_words(to_text(entry.latex("title")), record.title)  # But for a subtitle.
        lost_its_case = typed.title.isupper() or typed.title.islower()
        if is_right and (not lost_its_case or typed.title == record.title or record.title.isupper()):
            for field in ("title", "subtitle"):
                mended = titles.with_acronyms(entry.latex(field), record.title)
                if to_text(mended) != to_text(entry.latex(field)):
                    self._set_field(field, mended)
            return
        title = titles.rewritten(f"{entry.latex('title')} {entry.latex('subtitle')}", record, self._dialect)
        has_math = "$" in entry.latex("title") or "\\(" in entry.latex("title")
        caution = "Your title has math, which dblp's may lack." if has_math else ""
        if "subtitle" in entry.fields:
            title, subtitle = titles.split_off_subtitle(title)
            self._set_field("subtitle", subtitle, caution=caution)
        self._set_field("title", title, caution=caution)

    def _compare_preprint(self) -> None:
        """Both are preprints, so only the arXiv number and the year can be wrong."""
        typed, record = self._typed, self._record
        if typed.eprint and record.eprint and typed.eprint != record.eprint:
            for name, field in self._entry.fields.items():
                if typed.eprint in field.latex and name not in ("file", "abstract"):
                    self._set_field(name, field.latex.replace(typed.eprint, record.eprint))
        if not typed.year or not record.year or typed.year < record.year:  # A later year may be a later version's.
            self._propose("year")

    def _compare_same_kind(self) -> None:
        venue = "journal" if self._record.type == "article" else "booktitle"
        if self._record.type not in PAPERS or any(field in self._entry.undefined for field in VENUE_FIELDS):
            self._compare_details()
        elif not names_venue(self._typed):
            self._propose(venue)
            self._compare_details()
        elif self._same_venue is False or not self._has_field_for(venue):
            self._move()
        else:
            self._compare_details()

    def _compare_other_kind(self) -> None:
        """An entry's type is changed unasked only where it keeps the entry from printing where the work appeared."""
        typed, record, caution = self._typed, self._record, self._caution_of_kind()
        venue = "journal" if typed.type == "article" else "booktitle"
        prints_venue = typed.type in PAPERS and self._has_field_for(venue)
        is_paper = typed.type in PAPERS or self._entry.type in ("misc", "unpublished")
        is_confirmed = self._same_venue or is_same_edition(typed, record)
        states_no_kind = self._entry.type == "misc" and not names_venue(typed)
        if prints_venue and self._same_venue:
            self._propose_venue(optional=True, caution=caution)
            self._remove([field for field in VENUE_FIELDS if field not in self._found], True, caution)
            self._compare_details()
        elif is_paper and record.type in (*PAPERS, "preprint") and (is_confirmed or states_no_kind):
            self._move(caution if prints_venue else "")
        else:
            self._move(caution)
            self._found = {field: replace(change, caution=caution) for field, change in self._found.items()}

    def _caution_of_kind(self) -> str:
        return f"Yours is @{self._entry.type}, and dblp's is @{bibtex.entry_type(self._record)}."

    def _has_field_for(self, venue: str) -> bool:
        names = ("journal", "journaltitle") if venue == "journal" else ("booktitle", "crossref", "xdata")
        return any(entry.latex(name) for entry in (self._entry, *self._entry.ancestors()) for name in names)

    def _propose_venue(self, optional: bool = False, caution: str = "") -> None:
        """The record's type and venue, in place of the entry's."""
        entry_type = bibtex.entry_type(self._record)
        is_synonym = self._typed.type == self._record.type
        if entry_type != self._entry.type and not is_synonym:
            self._found[TYPE] = Difference(TYPE, entry_type, self._entry.type, entry_type, optional, caution)
        for name in ("journal", "booktitle", "school", "institution"):
            if name in self._values:
                for field in self._dialect.fields_for(self._entry, name):
                    self._set_field(field, self._values[name], optional, caution)

    def _move(self, caution: str = "") -> None:
        """Cite the record's venue, and leave nothing that belonged to the other."""
        self._propose_venue(caution=caution)
        self._compare_details(caution)
        stale = [field for field in VENUE_FIELDS if field not in self._found]
        if self.supersedes_preprint or not is_same_edition(self._typed, self._record):
            stale += [name for name in ("volume", "number") if name not in self._values]
        self._remove(stale, caution=caution)
        if not self._typed.publisher:
            self._propose("publisher", optional=True, caution=caution)
        if self.supersedes_preprint:
            self._leave_arxiv(caution)

    def _leave_arxiv(self, caution: str) -> None:
        """Replace what points to the preprint. `eprint` stays, since it says where the paper is free to read."""
        self._remove(["month"], caution=caution)
        for field in ("url", "doi", "biburl", "publisher", "howpublished", "pages"):
            if _NAMES_ARXIV.search(self._entry.latex(field)):
                self._set_field(field, self._values.get(field, ""), caution=caution)

    def _remove(self, fields: list[str], optional: bool = False, caution: str = "") -> None:
        for field in fields:
            if field in self._entry.fields:
                self._set_field(field, "", optional, caution)

    def _compare_details(self, caution: str = "") -> None:
        typed, record = self._typed, self._record
        # A conference may be cited by the year in which it was held, and have appeared in the next.
        is_year_held = typed.year and str(typed.year) in record.book_title and not self.supersedes_preprint
        if typed.year != record.year and not is_year_held:
            self._propose("year", caution=caution)
        for name in _DETAILS:
            value, right = getattr(typed, name), getattr(record, name)
            agree = pages_agree(value, right) if name == "pages" else words(value) == words(right)
            if value and right and not agree:
                self._propose(name, caution=caution)
        for name in _DETAILS:
            is_of_series = name == "volume" and record.series  # That means nothing without the series.
            is_typed = getattr(typed, name) or self._entry.latex(name).strip()
            if not is_typed and not is_of_series:
                self._propose(name, optional=True, caution=caution)
