"""The coauthor graph: a person's communities, and the shortest way between two people."""

import numpy as np
from msgspec import Struct

from offprint.core.catalog.storage.arrays import Array, PersonIds
from offprint.core.catalog.storage.tables import distinct
from offprint.core.library.library import Library
from offprint.core.people.profile import Coauthor
from offprint.core.records.model import Publication

CLOSEST = 28
_TITLES = 2


class Node(Struct, frozen=True):
    """One coauthor on the map."""

    coauthor: Coauthor
    community: int  # The largest is 0.
    titles: list[str]  # Of the latest shared papers.


class CoauthorMap(Struct, frozen=True):
    """A person's closest coauthors, and who of them wrote with whom."""

    nodes: list[Node]  # Community by community.
    edges: list[tuple[int, int, int]]  # Two places in `nodes`, and how many of the person's papers both signed.


class Step(Struct, frozen=True):
    """One link in a chain of coauthors: the paper that leads on, and the person whom it leads to."""

    paper: Publication
    handle: str
    name: str


def communities(weights: Array) -> list[list[int]]:
    """The nodes of a weighted graph in groups, the largest first.

    The two groups whose joining gains most modularity are joined, for as long as any gain.
    """
    groups = [[node] for node in range(len(weights))]
    shares = weights / max(weights.sum(), 1)
    while len(groups) > 1:
        gains = np.triu(shares - np.outer(shares.sum(0), shares.sum(0)), 1)
        kept, joined = divmod(int(gains.argmax()), len(groups))
        if gains[kept, joined] <= 0:
            break
        shares[kept] += shares[joined]
        shares[:, kept] += shares[:, joined]
        shares = np.delete(np.delete(shares, joined, 0), joined, 1)
        groups[kept] += groups.pop(joined)
    return sorted(map(sorted, groups), key=lambda group: (-len(group), group))


def coauthor_map(library: Library, person: int, coauthors: list[Coauthor], most: int = CLOSEST) -> CoauthorMap:
    """The map of the first `most` of a person's coauthors, who are grouped as they are among the first `CLOSEST`."""
    closest = coauthors[:CLOSEST]
    rows = library.people.papers(person, authored=True)
    rows = rows[np.argsort(-library.columns(rows)[0], kind="stable")]
    places, people = library.people.signers(rows)
    signed = np.zeros((len(closest), len(rows)), np.float32)
    for node, coauthor in enumerate(closest):
        signed[node, places[people == coauthor.number]] = 1
    weights = signed @ signed.T
    np.fill_diagonal(weights, 0)
    nodes, order = [], []
    for community, members in enumerate(communities(weights)):
        for node in members:
            if node >= most:
                break
            latest = library.records(rows[signed[node] > 0][:_TITLES])
            nodes.append(Node(closest[node], community, [paper.marked_title for paper in latest]))
            order.append(node)
    weights = np.triu(weights[order][:, order])
    edges = [(one, other, int(weights[one, other])) for one, other in np.argwhere(weights).tolist()]
    return CoauthorMap(nodes, edges)


class _Wave:
    """A breadth-first search that spreads from one person through shared papers."""

    def __init__(self, library: Library, origin: int) -> None:
        self._people = library.people
        self._depths = np.zeros(library.people.size, np.uint16)  # The origin's is 1; 0 is unseen.
        self._depths[origin] = 1
        self.front = np.array([origin])

    def advance(self) -> None:
        _, reached = self._people.signers(self._people.papers(self.front, authored=True))
        depth = self._depths[self.front[0]] + 1
        self.front = distinct(reached[self._depths[reached] == 0])
        self._depths[self.front] = depth

    def seen(self, people: PersonIds) -> PersonIds:
        """Those of `people` whom the search has reached."""
        return people[self._depths[people] > 0]

    def way_back(self, person: int) -> tuple[list[int], list[int]]:
        """The people from `person` to the origin, and the row of a paper between each two."""
        chain, rows = [person], []
        while (depth := self._depths[chain[-1]]) > 1:
            papers = self._people.papers(chain[-1], authored=True)
            places, signers = self._people.signers(papers)
            nearer = int(np.argmax(self._depths[signers] == depth - 1))
            chain.append(int(signers[nearer]))
            rows.append(int(papers[places[nearer]]))
        return chain, rows


def shortest_path(library: Library, start: int, goal: int) -> list[Step] | None:
    """The steps after `start`, or None if no chain of shared papers joins the two. Searches from both ends."""
    forward, backward = _Wave(library, start), _Wave(library, goal)
    met = backward.seen(forward.front)
    while not len(met):
        smaller, other = (backward, forward) if len(backward.front) < len(forward.front) else (forward, backward)
        if not len(smaller.front):
            return None
        smaller.advance()
        met = other.seen(smaller.front)
    to_start, rows_to_start = forward.way_back(int(met[0]))
    to_goal, rows_to_goal = backward.way_back(int(met[0]))
    people = [*reversed(to_start), *to_goal[1:]]
    papers = library.records(np.array([*reversed(rows_to_start), *rows_to_goal], np.int64))
    steps = zip(papers, people[1:], strict=True)
    return [Step(paper, library.handle(person), library.people.name(person)) for paper, person in steps]
