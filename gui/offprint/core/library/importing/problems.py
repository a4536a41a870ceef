"""The problems met in reading one source."""

from collections.abc import Iterable

from msgspec.structs import replace

from offprint.core.readers.batch import Problem

_MOST_LISTED = 200  # Errors, and as many warnings.


class ProblemLog:
    """Gives each problem its file, and only counts them once there are too many to read."""

    def __init__(self) -> None:
        self.listed: list[Problem] = []
        self.unlisted = 0
        self.cut_short = False  # Whether any file was.
        self.file = ""  # The one being read.

    @property
    def errors(self) -> int:
        return sum(not problem.warning for problem in self.listed) + self.unlisted

    @property
    def file_is_cut_short(self) -> bool:
        return any(problem.file == self.file and _tells_of_a_cut(problem) for problem in self.listed)

    def error(self, cause: str) -> None:
        self.extend([Problem(cause)])

    def warn(self, cause: str) -> None:
        """Each warning is given once a file."""
        if Problem(cause, file=self.file, warning=True) not in self.listed:
            self.extend([Problem(cause, warning=True)])

    def extend(self, problems: Iterable[Problem], lines_above: int = 0) -> None:
        """Add the problems of a chunk that has `lines_above` it in its file."""
        for problem in problems:
            self.cut_short |= _tells_of_a_cut(problem)
            if sum(listed.warning == problem.warning for listed in self.listed) >= _MOST_LISTED:
                self.unlisted += 1
            else:
                line = problem.line + lines_above if problem.line else 0
                self.listed.append(replace(problem, file=self.file, line=line))


def _tells_of_a_cut(problem: Problem) -> bool:
    return "cut short" in problem.cause
