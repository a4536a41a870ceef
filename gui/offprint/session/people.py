"""Authors and their coauthors, conflicts of interest, and reviewers."""

from collections.abc import Sequence

from offprint.core.people import conflicts, gaps, identity, merging, network, profile, publication_list, reviewers
from offprint.core.people.conflicts import Conflict, Conflicts, conflicts_as_csv, conflicts_as_lines, first_year
from offprint.core.people.identity import POOLED, Identity, Suggested, search_for
from offprint.core.people.markups import MARKUPS
from offprint.core.people.network import CoauthorMap, Step
from offprint.core.people.profile import Coauthor, Namesake, Profile, Years
from offprint.core.people.publication_list import BY_TYPE, BY_YEAR, Layout, PublicationList
from offprint.core.people.reviewers import Reviewer, Reviewers, reviewers_as_csv
from offprint.core.people.topics import Period, topics
from offprint.core.progress import Report, ignore
from offprint.core.records.model import Publication, Signature
from offprint.core.search.requests import Request
from offprint.core.user.same_people import Pair
from offprint.session.part import SessionPart

__all__ = [
    "BY_TYPE", "BY_YEAR", "MARKUPS", "POOLED", "Coauthor", "CoauthorMap", "Conflict", "Identity", "Layout", "Namesake",
    "Pair", "People", "Period", "Profile", "Reviewer", "Reviewers", "Suggested", "Years",
    "conflicts_as_csv", "conflicts_as_lines", "first_year", "reviewers_as_csv", "search_for",
]  # fmt: skip


class People(SessionPart):
    """`session.people`. A `name` is a person's dblp name, their dblp id, or the address of their page there."""

    def _number(self, name: str) -> int:
        return identity.find_person(self._library, name)

    def identity(self, name: str) -> Identity:
        """Who a person is. Raises OffprintError if the name means nobody, or several people."""
        return identity.identify(self._library, self._number(name))

    def profile(self, name: str, brief: bool = False) -> Profile:
        """A person's years, venues, coauthors and namesakes. A `brief` one is sooner made."""
        return profile.profile(self._library, self._number(name), brief)

    def topics(self, name: str) -> list[Period]:
        """The phrases that mark a person's titles in each of a few spans of years, the latest first."""
        return topics(self._library, self._number(name))

    def authors_of(self, record: Publication, most: int) -> list[tuple[Namesake, str]]:
        """The first people of a record, each with their output and their affiliation."""
        people = [self._library.people.of_signature(record.key, signature) for signature in record.creators[:most]]
        return [profile.glance(self._library, person) for person in people if person is not None]

    def papers(self, name: str) -> list[Publication]:
        """A person's papers, the newest first."""
        library = self._library
        papers = library.records(library.people.papers(self._number(name)))
        return sorted(papers, key=lambda paper: (-(paper.year or 0), paper.key))

    def publication_list(self, name: str, layout: Layout, progress: Report = ignore) -> PublicationList:
        """A person's papers as a document."""
        return publication_list.publication_list(self._access.library(progress), self._number(name), layout)

    # Telling who is meant

    def suggest(self, text: str, most: int) -> list[Suggested]:
        """The people whom a half-typed name may mean."""
        return identity.suggestions(self._library, text, most)

    def named_in(self, search: str, most: int) -> list[Suggested]:
        """The people whom the words of a search may mean."""
        return identity.people_named(self._library, search, most)

    def handle(self, number: int) -> str:
        """The name that finds the person who has this number in a profile of the same snapshot."""
        return self._library.handle(number)

    def signer(self, key: str, signature: Signature) -> str:
        """The name that finds the person who signed a record so."""
        person = self._library.people.of_signature(key, signature)
        return signature.name if person is None else self.handle(person)

    def lasting_search(self, name: str) -> str:
        """A search for a person's papers by their dblp id, if they have one. That outlasts a change of their name."""
        library, person = self._library, self._number(name)
        pid = library.described(person).pid
        return identity.search_for(pid if pid and library.people.find(pid).tolist() == [person] else name)

    # Coauthors

    def coauthor_map(self, name: str, most: int = network.CLOSEST) -> CoauthorMap:
        """Who writes with whom among a person's closest coauthors."""
        return network.coauthor_map(self._library, self._number(name), self.profile(name).coauthors, most)

    def path(self, name: str, other: str) -> list[Step] | None:
        """The shortest chain of shared papers from one person to another; None if there is none."""
        return network.shortest_path(self._library, self._number(name), self._number(other))

    def conflicts(self, name: str, years: int = 4) -> Conflicts:
        """A person's coauthors of this year and the `years` before it, and why there may be more."""
        library, person, since = self._library, self._number(name), conflicts.first_year(years)
        doubts = gaps.gaps(library, person, since)
        warnings = gaps.missing_years(library, since) + doubts.warnings
        found = conflicts.conflicts(library, person, since)
        return Conflicts(since, found, doubts.namesakes, warnings, library.merges.pairs_within(person))

    def reviewers(self, topic: Request, against: Sequence[str] = (), years: int = 4, limit: int = 20) -> Reviewers:
        """The authors of what a search finds, without some people and their recent coauthors."""
        people = list(map(self._number, against))
        return reviewers.reviewers(self._library, topic, people, conflicts.first_year(years), limit)

    # People who are one

    def pair(self, name: str, other: str) -> Pair:
        """What to store so that two people are one, who goes by the first name."""
        return merging.pair_of(self._library, name, other)

    def pairs_naming(self, name: str, other: str) -> list[Pair]:
        """The stored pairs by which `other` is part of this person."""
        return merging.pairs_naming(self._library, self._number(name), other)

    def change_pairs(self, added: Sequence[Pair] = (), removed: Sequence[Pair] = ()) -> None:
        self._folder.user.change(lambda work: work.with_same_people(added, removed))
