"""A list of people as a CSL `name` element writes it: order, initials, `and`, `et al.`"""

from typing import Any

from offprint.core.citations.csl.item import Item
from offprint.core.citations.csl.values import initials

Person = dict[str, str]  # The parts of a name, as in CSL-JSON.


class NameList:
    """Writes people for one `name` element and one reference."""

    def __init__(self, element: Any, item: Item) -> None:
        self._element = element
        self._item = item

    def _option(self, name: str, default: Any = "") -> Any:
        """An attribute of the element, else of the bibliography, else of the style."""
        if name in self._item.name_options:
            return self._item.name_options[name]
        inherited = f"name-{name}" if name in ("form", "delimiter") else name
        section = self._item.section
        return self._element.get(name, section.get(inherited, section.getparent().get(inherited, default)))

    def text(self, people: list[Person], partial: bool) -> str:
        """The people, cut short as the style says. `partial` says that some are missing already."""
        least_cut = int(self._option("et-al-min", 0))
        kept = max(int(self._option("et-al-use-first", 1)), self._item.least_names)
        is_cut = 0 < least_cut <= len(people) and kept < len(people)
        shown = [self._person(person, place) for place, person in enumerate(people[:kept] if is_cut else people)]
        if self._option("form") == "count":
            return str(len(shown))
        last = ""
        if is_cut and not partial and self._option("et-al-use-last") == "true" and kept <= len(people) - 2:
            last = self._person(people[-1], len(people))
        if self._item.is_sort_key:
            return " ".join([*shown, last])
        if self._item.first_names is None:
            self._item.first_names = [*shown, "et al."] if is_cut or partial else shown
            dash, repeats = self._repeats(self._item.first_names)
            if repeats and self._dash_rule == "complete-all":
                return dash
            shown = [dash if place < repeats else name for place, name in enumerate(shown)]
        delimiter: str = self._option("delimiter", ", ")
        if last:
            return delimiter.join([*shown, f"… {last}"])
        if is_cut or partial:
            return f"{self._leading_up_to('et-al', shown)}{self._element.et_al() or ''}"
        if len(shown) > 1 and self._option("and"):
            word = "&" if self._option("and") == "symbol" else self._element.get_single_term("and")
            return f"{self._leading_up_to('last', shown[:-1])}{word} {shown[-1]}"
        return delimiter.join(shown)

    @property
    def _dash_rule(self) -> str:
        return str(self._item.section.get("subsequent-author-substitute-rule", "complete-all"))

    def _repeats(self, names: list[str]) -> tuple[str, int]:
        """The dash that some styles put for the authors of the reference above, and how many names it replaces."""
        dash, previous = self._item.section.get("subsequent-author-substitute"), self._item.previous_names
        if dash is None or (self._dash_rule.startswith("complete") and names != previous):
            return "", 0
        same = 0
        while same < min(len(names), len(previous)) and names[same] == previous[same]:
            same += 1
        return dash, min(same, 1) if self._dash_rule == "partial-first" else same

    def _leading_up_to(self, ending: str, names: list[str]) -> str:
        """The names that stand before `et-al` or the `last` one, with a delimiter or a space after them."""
        delimiter: str = self._option("delimiter", ", ")
        rules = {"always": True, "contextual": len(names) > 1, "after-inverted-name": self._inverted(len(names) - 1)}
        has_delimiter = rules.get(self._option(f"delimiter-precedes-{ending}", "contextual"))
        return delimiter.join(names) + (delimiter if has_delimiter else " ")

    def _inverted(self, place: int) -> bool:
        """Whether the name at this place in the list has the family name first."""
        which = self._option("name-as-sort-order")
        return bool(self._item.is_sort_key or which == "all" or (which == "first" and place == 0))

    def _given_name(self, given: str, place: int) -> str:
        """Nothing, initials or the whole name: what the style shows, or more if that is to tell works apart."""
        rule = self._item.given_name_rule
        tells_apart = rule and (place == 0 or not rule.startswith("primary-name"))
        mark = self._option("initialize-with", None)
        if tells_apart and not rule.endswith("with-initials"):
            return given
        if self._option("form") == "short" and (not tells_apart or mark is None):
            return ""
        if mark is None:
            return given
        hyphen = self._option("initialize-with-hyphen") != "false"
        return initials(given, mark, hyphen, whole_names=self._option("initialize") == "false")

    def _demotes_particle(self) -> bool:
        """Whether `van` goes after the given name when the family name stands first."""
        when = self._option("demote-non-dropping-particle", "display-and-sort")
        return bool(when == "display-and-sort" or (when == "sort-only" and self._item.is_sort_key))

    def _person(self, person: Person, place: int) -> str:
        given, particle, family, suffix = (
            person.get(part, "").replace("'", "’") for part in ("given", "non-dropping-particle", "family", "suffix")
        )
        given = self._given_name(given, place)
        if not given and self._option("form") == "short":
            suffix = ""
        inverted = self._inverted(place) and given
        if inverted and self._demotes_particle():
            given = f"{given} {particle}"
        else:
            family = f"{particle} {family}"
        given, family = given.strip(), family.strip()
        for part in self._element:
            given, family = part.format_part(given, family)
        separator: str = self._option("sort-separator", ", ") if inverted else " "
        parts = (family, given, suffix) if inverted else (given, family, suffix)
        return separator.join(filter(None, parts))
