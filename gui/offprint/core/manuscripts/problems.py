"""What is wrong with the papers that a manuscript cites."""

from collections.abc import Iterator, Sequence

from offprint.core.library.library import Library
from offprint.core.manuscripts.report import KeyReport, Problem, ProblemKind, Status
from offprint.core.records.model import GUESSED, Publication


def _published_version(library: Library, record: Publication) -> Publication | None:
    versions = library.versions(record) if record.type == "preprint" else []
    return next((version for version in versions if not version.withdrawn), None)


def _doubt_of_guess(library: Library, key: str, record: Publication) -> str:
    """Why the key would not be taken for this paper today; empty if it would."""
    resolution = library.resolve_key(key)
    if not resolution.record:
        return resolution.reason
    versions = [library.get(record.key) or record, *library.versions(record)]
    is_same = any(version.key == resolution.record.key for version in versions)
    return "" if is_same else f"It fits {resolution.record.key} better."


def problems_of(library: Library, cited: Sequence[KeyReport]) -> Iterator[Problem]:
    """Doubtful guesses, two keys for one paper, published preprints, withdrawn papers and guessed author orders."""
    first_keys: dict[str, KeyReport] = {}  # By the record of the paper, which for a preprint is its published version.
    for report in cited:
        if not report.match:
            continue
        key, record, place = report.key, report.record, report.places[0]
        published = _published_version(library, record) if record else None
        first = first_keys.setdefault(published.key if published else report.match, report)
        if first is not report:
            how = "are the same paper" if first.match == report.match else "are versions of one paper"
            yield Problem(ProblemKind.DUPLICATE, f"{key} and {first.key} ({first.places[0]}) {how}", place, key)
        if record and report.status is Status.GUESSED and (doubt := _doubt_of_guess(library, key, record)):
            text = f"{key} keeps “{record.title}”, but would not be guessed today. {doubt}"
            yield Problem(ProblemKind.DOUBTFUL, text, place, key)
        if published:
            text = f"{key} is a preprint; it was published as {published.key}"
            yield Problem(ProblemKind.PUBLISHED, text, place, key, published)
        if record and record.withdrawn:
            yield Problem(ProblemKind.WITHDRAWN, f"{key} has been withdrawn", place, key)
        if record and record.order == GUESSED and report.status is not Status.PRESENT:
            text = f"the author order of {key} is guessed; check it against the paper"
            yield Problem(ProblemKind.GUESSED_ORDER, text, place, key)
