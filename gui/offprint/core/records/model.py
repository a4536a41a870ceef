"""Publications and people as frozen values.

The classes are stored as arrays of their fields: add new fields at the end, with a default.
"""

from enum import IntEnum

from msgspec import Struct

from offprint.core.records import venues
from offprint.core.records.identifiers import bare_arxiv, doi_url

STATED, DERIVED, GUESSED = "stated", "derived", "guessed"

TYPES = {
    "article": "Article",
    "book": "Book",
    "data": "Data",
    "incollection": "Chapter",
    "inproceedings": "Conference",
    "mastersthesis": "Master's thesis",
    "misc": "Other",
    "phdthesis": "PhD thesis",
    "preprint": "Preprint",
    "proceedings": "Proceedings",
    "techreport": "Report",
}
TYPE_NAMES = sorted(TYPES, key=TYPES.__getitem__)  # By label. An index holds a type as its place here.
HABILITATION = "Habilitation thesis"
LOCAL = "local/"  # Begins the key of a record that has no dblp key.
BIBTEX, RIS, CSL_JSON = "bibtex", "ris", "csl-json"  # The formats in which the user's own entries are typed.


class Origin(IntEnum):
    """The kind of source; the greater one wins where two disagree."""

    BIBTEX = 1  # RIS and CSL-JSON too.
    D2R = 2
    DBLP = 3


FROM_DBLP = Origin.DBLP.value  # A plain number, for readers that make millions of records.


class Signature(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A person as named on one publication."""

    name: str  # dblp's form, with its homonym number.
    pid: str = ""
    orcid: str = ""
    loose: bool = False  # From a format that drops homonym numbers.
    family: str = ""  # The family name with its particles, where a source or the user states it.
    position: int = 0  # Counted from 1, where a source states it and the whole order is not stated.
    uncertain: bool = False


class OwnEntry(Struct, frozen=True, array_like=True, gc=False):
    """An entry of the user's as it was typed, and what it holds that dblp has no place for."""

    format: str = ""  # `BIBTEX`, `RIS` or `CSL_JSON`; empty, like `text`, for an entry that dblp exported.
    text: str = ""
    definitions: tuple[str, ...] = ()  # The `@string` and `@preamble` blocks that it needs, in their order.
    parents: tuple["Publication", ...] = ()  # What it inherits from, with only `key`, `cite_key` and `entry` set.
    repeats_key: bool = False  # An earlier entry of its file has the same key.
    abstract: str = ""
    keywords: tuple[str, ...] = ()
    file: str = ""  # The path of the work's own file, as the entry gives it.

    def without_text(self) -> "OwnEntry | None":
        """Only the abstract, keywords and file; None if it has none of them."""
        if self.abstract or self.keywords or self.file:
            return OwnEntry(abstract=self.abstract, keywords=self.keywords, file=self.file)
        return None


class Publication(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, tag=1, tag_field="kind"):
    """What one source says of a work, or all of them merged. An absent value is empty."""

    key: str
    origin: int = FROM_DBLP
    type: str = "misc"
    title: str = ""
    authors: tuple[Signature, ...] = ()
    year: int | None = None
    venue: str = ""  # The short name, as the source gives it.
    pages: str = ""
    doi: str = ""
    url: str = ""  # Empty where it would only repeat the DOI.
    part_of: str = ""
    modified: str = ""
    volume: str = ""
    number: str = ""
    links: tuple[str, ...] = ()
    month: int | None = None
    order: str = STATED
    editors: tuple[Signature, ...] = ()
    book_title: str = ""
    publisher: str = ""
    series: str = ""
    isbn: str = ""
    school: str = ""
    address: str = ""
    chapter: str = ""
    note: str = ""
    markup: str = ""  # The title as HTML, if it has italics, subscripts or superscripts.
    cite_key: str = ""  # The user's own BibTeX key.
    partial: bool = False  # The work has more authors than are listed.
    corrected: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()  # `name=text` for the BibTeX fields of a user's own entry that dblp has no place for.
    withdrawn: bool = False
    open_url: str = ""  # Where the work can be read for free.
    joint_venues: tuple[str, ...] = ()  # The keys of the other venues of a joint event, sorted.
    genre: str = ""  # What a thesis is, where that is not what its type says: `HABILITATION`.
    entry: OwnEntry | None = None
    linked: tuple["Publication", ...] = ()  # The user's own entries that are this dblp record. No source sets this.
    venue_spelling: str = ""  # What the other entries of its file call its venue, where it has no name for it.
    dropped: bool = False  # dblp has it no more, and it is kept for the user's stars and notes. No source sets this.
    citations: int | None = None  # How often the work has been cited, if that is known. It is set as a row is read.

    def __repr__(self) -> str:
        """One line, and nothing private of the user's entries: a notebook keeps what it has shown."""
        people = [self.creators[0].name + (" et al." if self.creators[1:] else "")] if self.creators else []
        facts = (*people, f"“{self.marked_title}”", f"{self.venue_name} {self.year or ''}".strip())
        return f"<{self.key}: {', '.join(filter(None, facts))}>"

    @property
    def abstract(self) -> str:
        """The abstract that one of the user's entries gives."""
        entries = [record.entry for record in (self, *self.linked) if record.entry]
        return next((entry.abstract for entry in entries if entry.abstract), "")

    @property
    def creators(self) -> tuple[Signature, ...]:
        """The authors, or the editors of an edited volume."""
        return self.authors or (self.editors if self.type in ("proceedings", "book") else ())

    @property
    def type_label(self) -> str:
        """What kind of work this is, in words."""
        return self.genre if self.genre and self.type == "phdthesis" else TYPES[self.type]

    @property
    def marked_title(self) -> str:
        """The title as lists show it: with a mark in front if the work was withdrawn, or dblp has dropped it."""
        if self.dropped:
            return f"[No longer in dblp] {self.title}"
        return f"[Withdrawn] {self.title}" if self.withdrawn else self.title

    def extra(self, name: str) -> str:
        """The text of one of `extras`; empty if it is absent."""
        return next((extra.partition("=")[2] for extra in self.extras if extra.startswith(f"{name}=")), "")

    @property
    def year_label(self) -> str:
        """The year as it is printed, which in a user's own entry may be `in press` or `1829–1830`."""
        return (self.extra("year") if "year" not in self.corrected else "") or str(self.year or "")

    @property
    def is_local(self) -> bool:
        return self.key.startswith(LOCAL)

    @property
    def venue_key(self) -> str:
        """The first two parts of the key; without a dblp key, the venue's name stands in.

        A conference paper that is keyed under a journal, as ICLR's first were under CoRR, has its conference's key.
        """
        if self.key.startswith(LOCAL):
            name = self.venue or self.book_title
            return LOCAL + name.casefold() if name else ""
        if self.type == "inproceedings" and self.key.startswith("journals/"):
            conference = venues.conference_key(self.part_of, self.joint_venues, self.venue, self.book_title)
            if conference:
                return conference
        parts = self.key.split("/", 2)
        return f"{parts[0]}/{parts[1]}" if len(parts) == 3 else parts[0]

    @property
    def venue_name(self) -> str:
        """The venue as people write it: its short name, or for a thesis or book, the school or publisher."""
        if self.venue or self.key.startswith(LOCAL):
            return self.venue or self.book_title
        if self.key.startswith(venues.SHELVES):
            return self.book_title if self.type in ("incollection", "inproceedings") else self.school or self.publisher
        return self.given_venue_name or self.venue_spelling or venues.stand_in_name(self.venue_key)

    @property
    def given_venue_name(self) -> str:
        """The short name that the record states, or that stands in the title of its proceedings; else empty."""
        title = self.title if self.type == "proceedings" else self.book_title
        return self.venue or venues.event_in_title(title, self.venue_key)

    @property
    def other_venues(self) -> tuple[str, ...]:
        """The keys of the venues of a joint event, apart from `venue_key`."""
        return tuple(key for key in self.joint_venues if key != self.venue_key) if self.joint_venues else ()

    @property
    def eprint(self) -> str:
        """The arXiv number."""
        return self.volume[4:] if self.type == "preprint" and self.volume.startswith("abs/") else ""

    @property
    def arxiv_number(self) -> str:
        """The number of this preprint on arXiv, or of the copy there that a published paper links to."""
        if self.eprint:
            return bare_arxiv(self.eprint) or self.eprint
        for address in (self.doi, self.url, *self.links):
            if "arxiv" in address.lower() and (number := bare_arxiv(address)):
                return number
        return ""

    @property
    def link(self) -> str:
        """Where the paper itself is."""
        return self.url or (doi_url(self.doi) if self.doi else "")


class Person(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, tag=2, tag_field="kind"):
    """What a source says of a person. The first name is the main one."""

    key: str
    names: tuple[str, ...]
    pid: str = ""
    modified: str = ""
    affiliations: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    orcid: str = ""
    other_names: tuple[str, ...] = ()  # In other scripts; no paper is signed with these.
    pooled: bool = False  # This is dblp's page for the namesakes whom it has not yet told apart.


class Resource(Struct, frozen=True, array_like=True, gc=False, tag=3, tag_field="kind"):
    """Any other subject of triples, such as a venue. The key is its IRI, or that of a person who was merged."""

    key: str
    merged_into: str = ""  # The key of the person whom dblp's page now leads to.


Claim = Publication | Person | Resource


def person_key(pid: str, name: str = "") -> str:
    """A person is a dblp id or else a full dblp name."""
    return f"homepages/{pid}" if pid else f"names/{name}"
