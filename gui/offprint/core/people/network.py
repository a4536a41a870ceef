"""The coauthor graph: a person's communities, and the shortest way between two people."""

from dataclasses import dataclass

import numpy as np

from offprint.core.library.library import Library
from offprint.core.people.profile import Coauthor
from offprint.core.records.model import Publication
from offprint.core.storage.arrays import Array
from offprint.core.storage.tables import distinct

CLOSEST = 28
_TITLES = 2


@dataclass(frozen=True)
class Node:
    coauthor: Coauthor
    community: int  # The largest is 0.
    titles: list[str]  # Of the latest shared papers.


@dataclass(frozen=True)
class CoauthorMap:
    nodes: list[Node]  # Community by community.
    edges: list[tuple[int, int, int]]  # Two places in `nodes`, and how many of the person's papers both signed.


@dataclass(frozen=True)
class Step:
    paper: Publication
    person: int
    name: str


def communities(weights: Array) -> list[list[int]]:
    """Joins the two groups that gain most modularity, for as long as any do."""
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


def coauthor_map(library: Library, person: int, coauthors: list[Coauthor]) -> CoauthorMap:
    closest = coauthors[:CLOSEST]
    rows = library.people.papers(person, authored=True)
    rows = rows[np.argsort(-library.columns(rows)[0], kind="stable")]
    places, people = library.people.signers(rows)
    signed = np.zeros((len(closest), len(rows)), np.float32)
    for node, coauthor in enumerate(closest):
        signed[node, places[people == coauthor.number]] = 1
    weights = signed @ signed.T
    np.fill_diagonal(weights, 0)
    members = [(node, number) for number, group in enumerate(communities(weights)) for node in group]
    order = [node for node, _ in members]
    nodes = [
        Node(
            closest[node],
            number,
            [paper.marked_title for paper in library.records(rows[signed[node] > 0][:_TITLES])],
        )
        for node, number in members
    ]
    weights = np.triu(weights[order][:, order])
    return CoauthorMap(nodes, [(a, b, int(weights[a, b])) for a, b in np.argwhere(weights).tolist()])


def shortest_path(library: Library, start: int, goal: int) -> list[Step] | None:
    """The steps after `start`, or None if no chain of shared papers joins the two. Searches from both ends."""
    persons = library.people
    depths = [np.zeros(persons.size, np.uint16), np.zeros(persons.size, np.uint16)]  # Counted from 1; 0 is unseen.
    depths[0][start] = depths[1][goal] = 1
    edges = [np.array([start]), np.array([goal])]
    met = edges[0][edges[0] == goal]
    while not len(met):
        side = int(len(edges[1]) < len(edges[0]))
        if not len(edges[side]):
            return None
        reached = persons.signers(persons.papers(edges[side], authored=True))[1]
        depth = depths[side][edges[side][0]] + 1
        edges[side] = distinct(reached[depths[side][reached] == 0])
        depths[side][edges[side]] = depth
        met = edges[side][depths[1 - side][edges[side]] > 0]

    def way_back(side: int) -> tuple[list[int], list[int]]:
        chain, rows = [int(met[0])], []
        while depths[side][chain[-1]] > 1:
            papers = persons.papers(chain[-1], authored=True)
            places, people = persons.signers(papers)
            nearer = int(np.argmax(depths[side][people] == depths[side][chain[-1]] - 1))
            chain.append(int(people[nearer]))
            rows.append(int(papers[places[nearer]]))
        return chain, rows

    (before, rows_before), (after, rows_after) = way_back(0), way_back(1)
    papers = library.records(np.array(rows_before[::-1] + rows_after, np.int64))
    return [Step(paper, own, persons.name(own)) for paper, own in zip(papers, before[-2::-1] + after[1:], strict=True)]
