"""Improve guessed author orders by how the same people stand on other papers. The answers stay guesses."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from offprint.core.records.author_order import arrange
from offprint.core.records.model import GUESSED, Publication, Signature
from offprint.core.records.text import fold

_MOST_AUTHORS = 30  # Beyond this, lists are usually alphabetical and say nothing of a person's habits.
_MOST_PAPERS = 200  # Of one person; bounds the work for the prolific.
_OTHER_VERSION = 100  # The weight of another version of the same work, which outweighs any habit.
_HABIT = 0.2  # The weight of how far down their lists two people usually stand, against the papers that they share.


def improve_guesses(records: Sequence[Publication]) -> list[Publication]:
    """The same records, with each guessed order guessed again in the light of the others."""
    wanted = {author.name for record in records if record.order == GUESSED for author in record.authors}
    if not wanted:
        return list(records)
    papers: defaultdict[str, list[Publication]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.key):
        if 1 < len(record.authors) <= _MOST_AUTHORS:
            for author in record.authors:
                if author.name in wanted and not author.uncertain and len(papers[author.name]) < _MOST_PAPERS:
                    papers[author.name].append(record)
    return [
        _guess_again(record, papers) if record.order == GUESSED and len(record.authors) <= _MOST_AUTHORS else record
        for record in records
    ]


def _guess_again(record: Publication, papers: dict[str, list[Publication]]) -> Publication:
    names = {author.name for author in record.authors}
    title = fold(record.title)
    others = {other.key: other for name in names for other in papers.get(name, ()) if other.key != record.key}
    before: defaultdict[tuple[str, str], float] = defaultdict(float)  # The evidence that one precedes another.
    depths: defaultdict[str, list[float]] = defaultdict(lambda: [0.5])  # From 0 for first author to 1 for last.
    for _, other in sorted(others.items()):
        shared = [(place, author) for place, author in enumerate(other.authors) if author.name in names]
        weight = (len(shared) / len(other.authors)) ** 2
        if len(shared) > 1 and fold(other.title) == title:
            weight *= _OTHER_VERSION
        for index, (place, author) in enumerate(shared):
            if not author.uncertain:
                depths[author.name].append(place / (len(other.authors) - 1))
            for _, later in shared[index + 1 :]:
                if not (author.uncertain and later.uncertain):
                    before[author.name, later.name] += weight
    usual_depth = {name: sum(depths[name]) / len(depths[name]) for name in names}

    def lateness(author: Signature) -> float:
        """The sum, over the coauthors, of a vote from -1 (stands before them) to 1 (stands after them)."""
        total = 0.0
        for name in sorted(names):
            behind, ahead = before[name, author.name], before[author.name, name]
            deeper = usual_depth[author.name] - usual_depth[name]
            total += (behind - ahead + _HABIT * deeper) / (behind + ahead + _HABIT)
        return total

    ordered, _ = arrange(record.key, record.authors, lateness)
    return replace(record, authors=ordered)
