"""What came of adding sources."""

from dataclasses import dataclass, field

from offprint.core.catalog.manifest import Source
from offprint.core.formats.batch import Problem


@dataclass
class Outcome:
    """The sources that were added, and the causes of those that were not."""

    added: list[Source] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # Why something that was asked for was not added.
    warnings: list[Problem] = field(default_factory=list)  # On what the sources say beside one another.

    @property
    def failed(self) -> bool:
        return bool(self.refused) or any(source.failed for source in self.added)
