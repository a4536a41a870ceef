"""Whether two descriptions are of the same work, and where they differ. Each caller says how much it needs."""

from functools import cached_property

from offprint.core.matching import pages
from offprint.core.matching.people import NameWords, people_agree, same_person, shared_people
from offprint.core.matching.titles import TitleFit, title_fit
from offprint.core.records.model import Publication
from offprint.core.records.text import words
from offprint.core.records.venues import ARXIV_KEY


class Comparison:
    """One description beside another. An aspect is True if they agree, False if not, and None if either is silent."""

    def __init__(self, stated: Publication, known: Publication) -> None:
        self._stated = stated
        self._known = known
        self.type = stated.type == known.type
        self.year = _agree(stated.year, known.year)
        self.doi = _agree(stated.doi.lower(), known.doi.lower())
        self.cite_key = _agree(stated.cite_key, known.cite_key)
        self.volume = _agree(words(stated.volume), words(known.volume))
        self.number = _agree(words(stated.number), words(known.number))
        self.pages = pages.agree(stated.pages, known.pages) if stated.pages and known.pages else None
        self.chapter = _agree(stated.chapter, known.chapter)

    @cached_property
    def title(self) -> TitleFit:
        return title_fit(self._stated.title, self._known.title)

    @cached_property
    def venue(self) -> bool | None:
        return _agree(self._stated.venue_key, self._known.venue_key)

    @cached_property
    def people(self) -> bool | None:
        """Whether most of the stated people are the known ones."""
        return people_agree(self._stated.creators, self._known) if self._both_have_people else None

    @cached_property
    def first_person(self) -> bool | None:
        if not self._both_have_people:
            return None
        return same_person(NameWords.of(self._stated.creators[0]), NameWords.of(self._known.creators[0]))

    @cached_property
    def any_person(self) -> bool | None:
        return self._shared_people > 0 if self._both_have_people else None

    @cached_property
    def every_person(self) -> bool:
        """Whether they name just the same people, in any order, or both name nobody."""
        return len(self._stated.creators) == len(self._known.creators) == self._shared_people

    @property
    def same_work(self) -> bool:
        """Whether they have the same title and people, though one may be a preprint or another edition."""
        return self.title >= TitleFit.RELABELLED and bool(self.people)

    @property
    def same_publication(self) -> bool:
        """Whether they have the same title, and nothing tells that they appeared at different times or places."""
        aspects = (self.type, self.year, self.doi, self.volume, self.number, self.pages, self.chapter)
        return False not in aspects and self.title is TitleFit.SAME and self.people is not False

    @property
    def identified(self) -> bool:
        """Whether a key, a DOI or the very pages show that they are one publication of the work."""
        stated, known = self._stated, self._known
        same_pages = bool(stated.pages) and stated.pages == known.pages and not stated.pages.startswith("1-")
        return stated.key == known.key or bool(self.doi) or same_pages

    @property
    def same_standing(self) -> bool:
        """Whether both are preprints or neither is, as far as the stated one tells. A DOI settles it."""
        stated, known = self._stated, self._known
        if self.doi:
            return True
        if known.type == "preprint":
            return stated.type == "preprint" or not stated.venue_name
        is_published_on_arxiv = known.key.startswith(f"{ARXIV_KEY}/") and stated.eprint == known.arxiv_number
        return stated.type != "preprint" or is_published_on_arxiv

    @property
    def _both_have_people(self) -> bool:
        return bool(self._stated.creators and self._known.creators)

    @cached_property
    def _shared_people(self) -> int:
        return len(shared_people(self._stated.creators, self._known.creators))


def _agree(stated: object, known: object) -> bool | None:
    return stated == known if stated and known else None
