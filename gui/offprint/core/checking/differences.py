"""What an entry must change, field by field, to cite a record rightly."""

import re
from dataclasses import replace
from enum import Enum, auto

from offprint.core.checking import authors, titles
from offprint.core.checking.dialect import Dialect
from offprint.core.checking.findings import TYPE, Candidate, Difference
from offprint.core.checking.habits import VENUE_FIELDS
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.bibtex.names import people
from offprint.core.formats.bibtex.reader import field_values
from offprint.core.formats.citation import container
from offprint.core.formats.latex.reader import to_text, verbatim
from offprint.core.matching import pages
from offprint.core.matching.comparison import Comparison
from offprint.core.records.identifiers import bare_arxiv
from offprint.core.records.model import Publication
from offprint.core.records.text import words

PAPERS = ("article", "inproceedings", "incollection")
_DETAILS = ("volume", "number", "pages", "doi")
_LINK_FIELDS = ("url", "doi", "biburl", "eprint")
_NAMES_ARXIV = re.compile(r"(?i)arxiv|\bcorr\b")
_LAST_YEAR_PRINTED_LATE = 2009  # Until then, the papers of a meeting in December were often printed the next year.


class VenueFit(Enum):
    """How the venue that an entry names compares with a record's."""

    UNSTATED = auto()  # By either of them.
    SAME = auto()
    UNKNOWN = auto()  # The library knows no venue by the entry's name for it.
    OTHER = auto()


def compare(entry: Entry, typed: Publication, record: Publication, venue: VenueFit, dialect: Dialect) -> Candidate:
    """How an entry, which was read as `typed`, differs from a record."""
    comparison = _Differences(entry, typed, record, venue, dialect.of_entry(entry))
    differences = comparison.differences()
    return Candidate(record, differences, comparison.supersedes_preprint, errors=comparison.errors(differences))


def names_venue(typed: Publication) -> bool:
    """Whether an entry says where the work appeared."""
    return bool(typed.venue or typed.book_title)


class _Differences:
    """One entry beside one record."""

    def __init__(
        self, entry: Entry, typed: Publication, record: Publication, venue: VenueFit, dialect: Dialect
    ) -> None:
        self._entry = entry
        self._typed = typed
        self._record = record
        self._venue = venue
        self._same_venue = venue is VenueFit.SAME
        self._dialect = dialect
        self._values = dialect.values(record)
        self._unwanted = dialect.habits.unwanted(record) if dialect.habits else set()
        self._found: dict[str, Difference] = {}
        self._has_parent_elsewhere = not entry.parents and ("crossref" in entry.fields or "xdata" in entry.fields)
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

    def errors(self, differences: list[Difference]) -> list[Difference]:
        """Those differences in which the entry states something wrong. A wrong venue is one, whatever its fields."""
        typed, record = self._typed, self._record
        stated = [change for change in differences if change.theirs and change.ours]
        errors = [change for change in stated if not (change.optional or change.of_form or change.kind == "Venue")]
        errors = [self._with_plain_names(error) if error.field == "author" else error for error in errors]
        if self.supersedes_preprint:  # People are often added or moved before a preprint is published.
            has_stranger = None in authors.pair_up(typed.authors, record.authors)
            return [error for error in errors if error.kind == "Title" or (error.kind == "Authors" and has_stranger)]
        if not names_venue(typed) and record.year and typed.year == record.year - 1:  # That of its preprint.
            errors = [error for error in errors if error.kind != "Year"]
        errors = [replace(error, caution="") if error.caution == self._caution_of_kind() else error for error in errors]
        is_moved = any(change.field in VENUE_FIELDS and not change.optional for change in differences)
        if self._venue in (VenueFit.UNKNOWN, VenueFit.OTHER) and is_moved:
            field, name = "journal" if record.type == "article" else "booktitle", typed.venue or typed.book_title
            caution = "The work may have appeared there too."
            of_venue = self._caution_of_venue()  # It says nothing about the other fields.
            errors = [replace(error, caution="") if error.caution == of_venue else error for error in errors]
            errors.insert(0, Difference(field, self._values.get(field, ""), name, record.venue_name, caution=caution))
        return errors

    def _with_plain_names(self, error: Difference) -> Difference:
        theirs = [person.name for person in self._typed.authors] + ["et al."] * self._typed.partial
        mended, abridged = people(error.latex)  # A right name stays as it was typed, so that only errors stand out.
        ours = [person.name for person in mended] + ["et al."] * abridged
        return replace(error, theirs=", ".join(theirs), ours=", ".join(ours))

    def _mark_as_form(self, field: str) -> None:
        self._found[field] = replace(self._found[field], of_form=True)

    def _set_field(self, field: str, latex: str, optional: bool = False, caution: str = "") -> None:
        printed = verbatim if field in _LINK_FIELDS else to_text
        holder = next((entry for entry in (self._entry, *self._entry.ancestors()) if field in entry.fields), None)
        old = printed(holder.latex(field)) if holder else ""
        new = printed(latex)
        self._found[field] = Difference(field, latex, old, new, optional, caution or self._dialect.caution(old, new))

    def _propose(self, name: str, optional: bool = False, caution: str = "") -> None:
        """The record's value, if it has one, in whichever field the entry uses for it."""
        may_be_added = not self._has_parent_elsewhere and name not in self._unwanted
        if not self._values.get(name) or not (may_be_added or name in self._entry.fields):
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
            if mended.of_form:
                self._mark_as_form("author")

    def _compare_title(self) -> None:
        entry, typed, record = self._entry, self._typed, self._record
        if "title" in entry.undefined:
            return
        is_right = titles.same_words(typed.title, record.title)
        is_right = is_right or titles.same_words(to_text(entry.latex("title")), record.title)  # But for a subtitle.
        lost_its_case = typed.title.isupper() or typed.title.islower()
        if is_right and (not lost_its_case or typed.title == record.title or record.title.isupper()):
            for field in ("title", "subtitle"):
                mended = titles.with_capitals(entry.latex(field), record.title, self._dialect)
                if to_text(mended) != to_text(entry.latex(field)):
                    self._set_field(field, mended)
                    self._mark_as_form(field)
                elif mended != entry.latex(field):
                    old, new = titles.as_lowered(entry.latex(field)), titles.as_lowered(mended)
                    self._found[field] = Difference(field, mended, old, new, True, "Only some styles lower a title.")
            return
        title = titles.rewritten(f"{entry.latex('title')} {entry.latex('subtitle')}", record, self._dialect)
        has_math = "$" in entry.latex("title") or "\\(" in entry.latex("title")
        caution = "Your title has math, which dblp's may lack." if has_math else ""
        if "subtitle" in entry.fields:
            title, subtitle = titles.split_off_subtitle(title)
            self._set_field("subtitle", subtitle, caution=caution)
        self._set_field("title", title, caution=caution)
        if is_right:
            self._mark_as_form("title")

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
        elif self._venue in (VenueFit.UNKNOWN, VenueFit.OTHER):
            self._move(self._caution_of_venue())
        elif not self._has_field_for(venue):
            self._move()
        else:
            self._compare_details()

    def _compare_other_kind(self) -> None:
        """An entry's type is changed unasked only where it keeps the entry from printing where the work appeared."""
        typed, record, caution = self._typed, self._record, self._caution_of_kind()
        venue = "journal" if typed.type == "article" else "booktitle"
        prints_venue = typed.type in PAPERS and self._has_field_for(venue)
        is_paper = typed.type in PAPERS or self._entry.type in ("misc", "unpublished")
        is_confirmed = self._same_venue or Comparison(typed, record).identified
        states_no_kind = self._entry.type == "misc" and not names_venue(typed)
        if prints_venue and self._same_venue:
            self._propose_venue(optional=True, caution=caution)
            self._compare_details()
        elif is_paper and record.type in (*PAPERS, "preprint") and (is_confirmed or states_no_kind):
            self._move(caution if prints_venue else self._caution_of_venue())
        else:
            self._move(caution)
            self._found = {field: replace(change, caution=caution) for field, change in self._found.items()}

    def _caution_of_kind(self) -> str:
        return f"Yours is @{self._entry.type}, and dblp's is @{bibtex_writer.entry_type(self._record)}."

    def _caution_of_venue(self) -> str:
        return "Yours may be another name for the same venue." if self._venue is VenueFit.UNKNOWN else ""

    def _has_field_for(self, venue: str) -> bool:
        names = ("journal", "journaltitle") if venue == "journal" else ("booktitle", "crossref", "xdata")
        return any(entry.latex(name) for entry in (self._entry, *self._entry.ancestors()) for name in names)

    def _propose_venue(self, optional: bool = False, caution: str = "") -> None:
        """The record's type and venue, in place of the entry's. A right name of the venue stays as it was typed."""
        entry_type = bibtex_writer.entry_type(self._record)
        is_synonym = self._typed.type == self._record.type
        if entry_type != self._entry.type and not is_synonym:
            self._found[TYPE] = Difference(TYPE, entry_type, self._entry.type, entry_type, optional, caution)
        right_name = self._right_venue_name()
        needed = []
        for name in ("journal", "booktitle", "school", "institution"):
            if name not in self._values:
                continue
            for field in self._dialect.fields_for(self._entry, name):
                needed.append(field)
                if not right_name or field not in VENUE_FIELDS:
                    self._set_field(field, self._values[name], optional, caution)
                elif not _is_venue_name(field_values(self._entry).get(field, "")):
                    self._set_field(field, right_name, optional, caution)
        self._remove([field for field in VENUE_FIELDS if field not in needed], optional, caution)

    def _right_venue_name(self) -> str:
        """The LaTeX by which the entry names the record's venue, in whichever field; empty if it does not."""
        values = field_values(self._entry)
        names = [values[field] for field in VENUE_FIELDS if _is_venue_name(values.get(field, ""))]
        return names[0] if names and self._same_venue else ""

    def _move(self, caution: str = "") -> None:
        """Cite the record's venue, and leave nothing that belonged to the other."""
        self._propose_venue(caution=caution)
        self._compare_details(caution)
        if self.supersedes_preprint or not (self._same_venue or Comparison(self._typed, self._record).identified):
            self._remove([name for name in ("volume", "number") if name not in self._values], caution=caution)
        if not self._typed.publisher and not self._same_venue:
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
            self._propose("year", caution=caution or self._caution_of_detail("year"))
        for name in _DETAILS:
            value, right = getattr(typed, name), getattr(record, name)
            agree = pages.agree(value, right) if name == "pages" else words(value) == words(right)
            if value and right and not agree:
                self._propose(name, caution=caution or self._caution_of_detail(name))
        for name in _DETAILS:
            is_of_series = name == "volume" and record.series  # That means nothing without the series.
            is_typed = getattr(typed, name) or self._entry.latex(name).strip()
            if not is_typed and not is_of_series:
                self._propose(name, optional=True, caution=caution)

    def _caution_of_detail(self, name: str) -> str:
        """Why a year, volume, number, page range or DOI that is not the record's may yet be right."""
        typed, record = self._typed, self._record
        if self.supersedes_preprint:
            return ""
        if name == "pages":
            return pages.caution(typed.pages, record.pages)
        if name == "doi":
            return "dblp's DOI is that of the preprint." if bare_arxiv(record.doi) else ""
        if name == "year":
            is_dated_in_volume = record.type == "article" and typed.month and typed.volume == record.volume != ""
            if is_dated_in_volume and record.year and typed.year == record.year - 1:
                return "Yours may be the date on which it appeared, ahead of its issue."
            is_next_year = record.year and typed.year == record.year + 1 and record.year <= _LAST_YEAR_PRINTED_LATE
            return "Yours may be the year of printing." if is_next_year and "December" in container(record) else ""
        if record.type == "article" and (getattr(typed, name) + getattr(record, name)).isdecimal():
            return ""
        return f"The publisher may give the {name} as you do."


def _is_venue_name(latex: str) -> bool:
    return bool(latex.strip()) and not _NAMES_ARXIV.search(latex)
