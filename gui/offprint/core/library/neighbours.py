"""A paper's references or citing papers set against the library, and the words in which the user is told of them."""

from datetime import date

from msgspec import Struct

from offprint.core.library.library import Library
from offprint.core.progress import counted
from offprint.core.user.fetched import Abstract, Links, Works

NOT_COVERED = "dblp has no citation data for this paper. Papers without a DOI mostly have none."


class Neighbours(Struct, frozen=True):
    """The works on one side of a paper: those that it cites or, if `citing`, those that cite it."""

    citing: bool
    works: Works
    lacking: tuple[str, ...]  # The keys of those that dblp has and the library does not.

    @property
    def held(self) -> int:
        """How many of them the library has."""
        return len(self.works.keys) - len(self.lacking)

    @property
    def title(self) -> str:
        """Such as `31 references`."""
        count = counted(self.works.total, "citing paper" if self.citing else "reference")
        return f"Over {count}" if self.works.cut_short else count

    @property
    def whereabouts(self) -> str:
        """Such as `24 in your library, 3 more in dblp, 4 outside dblp`."""
        parts = [f"{self.held:,} in your library"]
        if self.lacking:
            parts.append(f"{len(self.lacking):,} more in dblp")
        if self.works.outside:
            parts.append(f"{self.works.outside:,} outside dblp")
        if self.works.cut_short:
            parts.append("the rest too many to fetch")
        return ", ".join(parts)

    @property
    def summary(self) -> str:
        return f"{self.title}: {self.whereabouts}." if self.works.total else f"{self.title}."


def neighbours(library: Library, links: Links, citing: bool) -> Neighbours:
    works = links.citing if citing else links.references
    return Neighbours(citing, works, tuple(library.lacking(works.keys)))


def _day(fetched: date) -> str:
    return f"{fetched.day} {fetched:%B %Y}"


def origin_of_links(links: Links) -> str:
    """Where the figures come from, and that they are incomplete."""
    if not links.covered:
        return f"{NOT_COVERED} Asked on {_day(links.fetched)}."
    return (
        f"From OpenCitations through dblp, fetched on {_day(links.fetched)}. "
        "The figures are incomplete: papers without a DOI are mostly missing."
    )


def origin_of_abstract(abstract: Abstract) -> str:
    """Where the abstract comes from, or that there was none."""
    if not abstract.text:
        return f"doi.org had no abstract for this paper on {_day(abstract.fetched)}."
    whose = "The abstract of its preprint, from" if abstract.of_preprint else "From"
    return f"{whose} doi.org, fetched on {_day(abstract.fetched)}."
