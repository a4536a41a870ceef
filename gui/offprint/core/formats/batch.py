"""What a reader hands on: claims, their triples, and what went wrong."""

from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import astuple, replace
from xxhash import xxh3_64_hexdigest

from offprint.core import limits
from offprint.core.formats.rdf.terms import Triple, as_lines
from offprint.core.records.model import BIBTEX, LOCAL, Claim, Publication

PREPRINT_KEYS = "journals/corr/"  # What dblp files here as an article is a preprint.
NOTE_KEYS = "dblpnote/"  # Fillers for dblp's tables of contents, such as "(error)". They are no papers.


class Problem(Struct, frozen=True, omit_defaults=True):
    """Something wrong in a file. An error means that something of use was left out; a warning, that nothing was."""

    cause: str
    line: int = 0
    file: str = ""
    warning: bool = False
    cut_short: bool = False  # Whether the file seems to end before its end.

    def __str__(self) -> str:
        place = self.file + (f", line {self.line}" if self.line else "")
        return f"{place}: {self.cause}" if place else self.cause


@dataclass
class Batch:
    """What was read of a file or a chunk. `triples` has each claim's N-Triples, if it was read from RDF."""

    claims: list[Claim] = field(default_factory=list)
    triples: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    skipped: int = 0
    strays: list[Triple] = field(default_factory=list)  # Of resources that may go on in another part of the file.
    lines: int = 0

    def add(self, claim: Claim, line: int = 0, triples: list[Triple] | None = None, short: bool = False) -> None:
        """Keep a claim that is within the limits. `short` says that its whole text is known to be."""
        if not short and (excess := _excess(claim)):
            self.skip(f"{claim.key[:200]} has {excess}", line)
            return
        self.claims.append(mark_corr_as_preprint(claim))
        self.triples.append(as_lines(triples) if triples else "")

    def add_all(self, claims: list[Claim], triples: list[str] | None = None) -> None:
        """Keep claims that are known to be within the limits, and to have gone through `mark_corr_as_preprint`."""
        self.claims += claims
        self.triples += triples or [""] * len(claims)

    def skip(self, cause: str, line: int = 0, cut_short: bool = False) -> None:
        self.skipped += 1
        self.problems.append(Problem(f"{cause}; the record was skipped", line, cut_short=cut_short))

    def skip_untitled(self, key: str, line: int = 0) -> None:
        """dblp has a few records with no title. They cannot be cited, and a file that holds them is still sound."""
        self.skipped += 1
        self.problems.append(Problem(f"{key} has no title; the record was skipped", line, warning=True))


def mark_corr_as_preprint(claim: Claim) -> Claim:
    """The claim, as a preprint if it is an article under a preprint's key, and with its title's TeX typeset."""
    if isinstance(claim, Publication):
        claim = with_title_typeset(claim)
    if isinstance(claim, Publication) and claim.type == "article" and claim.key.startswith(PREPRINT_KEYS):
        return replace(claim, type="preprint")
    return claim


def with_title_typeset(record: Publication) -> Publication:
    """The record with no TeX left in its title. In the user's own BibTeX, what is left was escaped on purpose."""
    if ("$" not in record.title and "\\" not in record.title) or (record.entry and record.entry.format == BIBTEX):
        return record
    from offprint.core.formats.latex.reader import Printed, with_tex_typeset

    title = with_tex_typeset(Printed(record.title, record.markup))
    return replace(record, title=title.text, markup=title.html)


def _excess(claim: Claim) -> str:
    """What the claim has that is past a limit, or nothing."""
    for value in astuple(claim):
        if not value or value.__class__ is int:
            continue
        if isinstance(value, tuple):
            if len(value) > limits.AUTHORS:
                return f"more than {limits.AUTHORS:,} authors or links"
            value = max([item if isinstance(item, str) else item.name for item in value], key=len)
        if isinstance(value, str) and len(value) > limits.FIELD_CHARACTERS:
            return f"a field of more than {limits.FIELD_CHARACTERS:,} characters"
    return ""


def local_key(file: str, name: str) -> str:
    """The identity of an entry that has no dblp key."""
    return f"{LOCAL}{xxh3_64_hexdigest(file.encode(errors='replace'))[:10]}/{name}"
