"""The references, citing papers and abstracts that the user has fetched, kept by each paper's key for offline use."""

from datetime import date

from msgspec import Struct


class Works(Struct, frozen=True):
    """The works that a paper cites, or those that cite it."""

    keys: tuple[str, ...] = ()  # Of those that dblp has.
    outside: int = 0  # How many dblp does not have.
    cut_short: bool = False  # Whether there are more than were fetched.

    @property
    def total(self) -> int:
        return len(self.keys) + self.outside


class Links(Struct, frozen=True):
    """What dblp's endpoint said of a paper's citations, and when."""

    fetched: date
    covered: bool = True  # Whether dblp links the paper to OpenCitations at all.
    references: Works = Works()
    citing: Works = Works()


class Abstract(Struct, frozen=True):
    """A paper's abstract from doi.org. It is no part of the record, so no citation changes with it."""

    fetched: date
    text: str  # Empty if doi.org has none.
    doi: str = ""  # That gave it.
    of_preprint: bool = False  # Whether it is that of the paper's preprint.


def list_name(key: str, citing: bool) -> str:
    """What finds the references of the paper with this key, or the papers that cite it, after `list:`."""
    return f"Citing {key}" if citing else f"References of {key}"
