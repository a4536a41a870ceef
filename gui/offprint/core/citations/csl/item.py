"""The state of one reference while a CSL style renders it."""

from dataclasses import dataclass, field
from typing import Any

from citeproc.source import VariableError


@dataclass
class Item:
    """One reference being rendered, and what groups and substitutions must know of the rendering so far."""

    reference: Any
    partial: bool  # The work has more authors than are listed.
    section: Any  # The `bibliography` or `citation` element that renders it, whose options the names inherit.

    # Set for a reference list.
    is_sort_key: bool = False
    name_options: dict[str, str] = field(default_factory=dict)  # These overrule the style's.
    least_names: int = 0  # Shown before `et al.`, to tell works apart.
    given_name_rule: str = ""  # Whose given names are shown for that end, in CSL's words.
    previous_names: list[str] = field(default_factory=list)  # The `first_names` of the reference above.

    # Set while rendering.
    first_names: list[str] | None = None  # The first list of people that was printed.
    has_year_suffix: bool = False
    has_locator: bool = False
    variables_asked: int = 0
    parts_printed: int = 0  # Variables, and macros and groups that gave text.
    substituting: list[Any] = field(default_factory=list)  # The `names` elements that found no one.
    substituted: set[str] = field(default_factory=set)  # The variables that stood in for names.

    def __contains__(self, _: str) -> bool:
        return False  # citeproc-py asks this of a citation's locator.

    def take(self, variable: str) -> Any:
        """A variable's value for printing. One that stands in for the authors is printed only there."""
        if variable != "year-suffix":
            self.variables_asked += 1
        name = variable.replace("-", "_")
        value = self.reference[name]
        if self.substituting:
            self.substituted.add(name)
        elif name in self.substituted:
            raise VariableError
        self.parts_printed += 1
        return value

    def pieces_of_group(self, element: Any, context: Any) -> list[str]:
        """The texts of a group's or macro's children; none if it asks for variables and all of them are empty."""
        asked, printed = self.variables_asked, self.parts_printed
        pieces: list[str] = element.pieces(self, context=context)
        if not pieces or (self.variables_asked > asked and self.parts_printed == printed):
            return []
        self.parts_printed += 1
        return pieces
