"""The problems met in reading one source."""

from collections.abc import Iterable

from msgspec.structs import replace

from offprint.core.formats.batch import Problem

_MOST_LISTED = 200  # Errors, and as many warnings.


class ProblemLog:
    """Gives each problem its file, and only counts them once there are too many to read."""

    def __init__(self) -> None:
        self.listed: list[Problem] = []
        self.unlisted = 0
        self.file = ""  # The one being read.

    @property
    def errors(self) -> int:
        return sum(not problem.warning for problem in self.listed) + self.unlisted

    @property
    def file_is_cut_short(self) -> bool:
        return any(problem.file == self.file and problem.cut_short for problem in self.listed)

    def error(self, cause: str, cut_short: bool = False) -> None:
        self.extend([Problem(cause, cut_short=cut_short)])

    def warn(self, cause: str) -> None:
        """Each warning is given once a file."""
        if Problem(cause, file=self.file, warning=True) not in self.listed:
            self.extend([Problem(cause, warning=True)])

    def extend(self, problems: Iterable[Problem], lines_above: int = 0) -> None:
        """Add the problems of a chunk that has `lines_above` it in its file."""
        for problem in problems:
            is_first_cut = problem.cut_short and not any(listed.cut_short for listed in self.listed)
            if not is_first_cut and sum(listed.warning == problem.warning for listed in self.listed) >= _MOST_LISTED:
                self.unlisted += 1
            else:
                line = problem.line + lines_above if problem.line else 0
                self.listed.append(replace(problem, file=self.file, line=line))
