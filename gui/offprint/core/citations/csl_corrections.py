"""Corrections to citeproc-py 0.11.1, as subclasses of its elements. Tests hold the result to citeproc-js.

As it comes, it prints wrong page ranges, mangles initials, repeats substituted editors, keeps groups
whose variables are all empty, and ignores punctuation-in-quote.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from citeproc import model
from citeproc.source import VariableError

from offprint.core.citations import marked_text
from offprint.core.citations.csl_values import initials, is_numeric, page_range

_STYLES = ("font-style", "font-variant", "font-weight", "text-decoration", "vertical-align")
_SHORTER_FORMS = {"verb-short": "verb", "symbol": "short", "verb": None, "short": None}


@dataclass
class Item:
    """One reference being rendered, and what groups and substitutions must know of the rendering so far."""

    reference: Any
    partial: bool
    has_locator: bool = False
    asked: int = 0
    printed: list[str] = field(default_factory=list)
    substituting: list[Any] = field(default_factory=list)  # The `names` elements that found no one.
    spent: set[str] = field(default_factory=set)

    def __contains__(self, _: str) -> bool:
        return False  # citeproc-py asks this of a citation's locator.

    def take(self, variable: str) -> Any:
        """A variable's value for printing. One that stands in for the authors is printed only there."""
        self.asked += variable != "year-suffix"
        name = variable.replace("-", "_")
        value = self.reference[name]
        if self.substituting:
            self.spent.add(name)
        elif name in self.spent:
            raise VariableError
        self.printed.append(name)
        return value


class _Corrected:
    """What all elements share. `memo` on the style spares citeproc-py's XPath searches."""

    get: Any
    get_root: Any
    iterchildren: Any

    def _style(self) -> Any:
        root = self.get_root()
        return root.style if isinstance(root, model.Locale) else root

    def get_macro(self, name: str) -> Any:
        return self._style().memo["macro", name]

    def get_term(self, name: str, form: str | None = None, **options: bool) -> Any:
        style = self._style()
        asked = (name, form, *options.items())
        if asked not in style.memo:
            term = style.get_term(name, form, **options)
            style.memo[asked] = (
                self.get_term(name, _SHORTER_FORMS.get(form), **options) if term is None and form else term
            )
        return style.memo[asked]

    def preformat(self, text: str) -> str:
        return text

    def glue(self, *texts: object) -> str:
        inside = self._style().memo["punctuation-in-quote"]
        return reduce(lambda left, right: marked_text.glue(left, right, inside), map(str, texts), "")

    def join(self, texts: Iterable[object], default_delimiter: str = "") -> str:
        delimiter = self.get("delimiter", default_delimiter)
        return self.glue(*[piece for text in texts if text for piece in (delimiter, text)][1:])

    def wrap(self, text: str | None) -> str | None:
        if not text or not (self.get("prefix") or self.get("suffix")):
            return text or None
        return self.glue(self.get("prefix", ""), text, self.get("suffix", ""))

    def format(self, text: object) -> str:
        return reduce(marked_text.marked, map(self.get, _STYLES), str(text or ""))

    def quote(self, text: str) -> str:
        return marked_text.marked(text, "quote") if self.get("quotes") == "true" else text

    def case(self, text: object, language: str = "en") -> str:
        case = self.get("text-case")
        return marked_text.cased(str(text), None if case == "title" and language != "en" else case)

    def pieces(self, item: Item, **options: Any) -> list[str]:
        found: list[str] = []
        for child in self.iterchildren():
            try:
                text = child.render(item, **options)
            except VariableError:
                continue
            found += text if isinstance(text, list) else [f" {text} " if text and child.get("display") else text]
        return [text for text in found if text]

    def render_children(self, item: Item, delimiter: str = "", **options: Any) -> Any:
        return self.pieces(item, **options)  # A branch of `choose` hands its pieces to the delimiter around it.


class Macro(_Corrected, model.Macro):
    def render(self, item: Item, context: Any = None, sort_options: None = None) -> str | None:
        asked, printed = item.asked, len(item.printed)
        text = self.glue(*self.pieces(item, context=context))
        if item.asked > asked and len(item.printed) == printed:
            return None
        item.printed += ["a term"] * bool(text)
        return text


class Group(_Corrected, model.Group):
    def process(self, item: Item, context: Any = None, **_: Any) -> str | None:
        asked, printed = item.asked, len(item.printed)
        pieces = self.pieces(item, context=context)
        if not pieces or (item.asked > asked and len(item.printed) == printed):
            return None
        item.printed.append("a group")
        return self.join(pieces)


class Text(_Corrected, model.Text):
    def _variable(self, item: Item, context: Any) -> str:
        variable = self.get("variable")
        text = str(item.take(variable))
        if variable == "page":
            dash = self.get_single_term("page-range-delimiter") or "–"
            return page_range(text, self._style().get("page-range-format"), str(dash))
        return text.replace("-", "–") if variable in ("issue", "volume") and is_numeric(text) else text


class Number(_Corrected, model.Number):
    def process(self, item: Item, **_: Any) -> str:
        text = Text._variable(self, item, None)
        return str(self.format_number(text)) if self.get("form") else text


class Date(_Corrected, model.Date):
    def render(self, item: Item, *arguments: Any, **options: Any) -> str | None:
        if self.get("variable"):
            item.take(self.get("variable"))
        return str(self.process(item, *arguments, **options) or "")


class Label(_Corrected, model.Label):
    def process(self, item: Item, variable: str | None = None, plural: bool | None = None, **options: Any) -> Any:
        if not variable and self.get("variable", "").replace("-", "_") not in item.reference:
            return None
        return super().process(item, variable, plural, **options)

    def _is_plural(self, item: Item) -> bool:
        return bool(re.search(r"\w ?[-–,&] ?\w", str(item.reference.get(self.get("variable").replace("-", "_")))))


class _Condition(_Corrected):
    def _is_numeric(self, item: Item) -> list[bool]:
        names = self.get("is-numeric").replace("-", "_").split()
        return [is_numeric(str(item.reference.get(name, ""))) for name in names]

    def _position(self, item: Item, context: Any) -> list[bool]:
        return [position == "first" for position in self.get("position").split()]

    def render(self, item: Item, **options: Any) -> Any:
        if self.get("disambiguate"):
            raise model.ConditionFailed
        return super().render(item, **options)  # type: ignore[misc]


class Names(_Corrected, model.Names):
    def process(self, item: Item, context: Any = None, **_: Any) -> str | None:
        parts = self if len(self) or not item.substituting else item.substituting[-1]
        children = list(parts) if parts.name is not None else [self._style().memo["name"], *parts]
        lists = []
        for role in self.get("variable").split():
            try:
                people = item.take(role)
            except VariableError:
                continue
            pieces = []
            for child in children:
                if isinstance(child, Name):
                    pieces.append(child.markup(child.names(people, item.partial and role == "author")))
                elif isinstance(child, Label):
                    pieces.append(child.render(item, role, len(people) > 1))
            lists.append(self.glue(*filter(None, pieces)))
        if lists or self.substitute() is None:
            return self.join(lists, self._style().memo["layout"].getparent().get_option("names-delimiter"))
        item.substituting.append(self)
        try:
            return next(filter(None, (self._substituted(child, item, context) for child in self.substitute())), None)
        finally:
            item.substituting.pop()

    def _substituted(self, child: Any, item: Item, context: Any) -> str | None:
        try:
            text = child.render(item, context=context)
        except VariableError:
            return None
        return self.glue(*text) if isinstance(text, list) else text


class Name(_Corrected, model.Name):
    def option(self, name: str, default: str = "") -> str:
        inherited = f"name-{name}" if name in ("form", "delimiter") else name
        style = self._style()
        return str(self.get(name, style.memo["layout"].getparent().get(inherited, style.get(inherited, default))))

    def names(self, people: list[dict[str, str]], partial: bool) -> str:
        least, first = int(self.option("et-al-min", "0")), int(self.option("et-al-use-first", "1"))
        cut = bool(least) and len(people) >= least and first < len(people)
        shown = [self._person(person, place) for place, person in enumerate(people[:first] if cut else people)]
        if self.option("form") == "count":
            return str(len(shown))
        delimiter = self.option("delimiter", ", ")

        def before(rule: str, contextual: bool, place: int) -> str:
            cases = {"always": True, "contextual": contextual, "after-inverted-name": self._inverted(place)}
            return delimiter if cases.get(self.option(f"delimiter-precedes-{rule}", "contextual")) else " "

        if cut and not partial and self.option("et-al-use-last") == "true" and first <= len(people) - 2:
            return delimiter.join([*shown, f"… {self._person(people[-1], len(people))}"])
        if cut or partial:
            return f"{delimiter.join(shown)}{before('et-al', len(shown) > 1, len(shown) - 1)}{self.et_al() or ''}"
        if len(shown) > 1 and self.option("and"):
            word = "&" if self.option("and") == "symbol" else self.get_single_term("and")
            return f"{delimiter.join(shown[:-1])}{before('last', len(shown) > 2, len(shown) - 2)}{word} {shown[-1]}"
        return delimiter.join(shown)

    def _inverted(self, place: int) -> bool:
        return self.option("name-as-sort-order") in (("all", "first") if place == 0 else ("all",))

    def _person(self, person: dict[str, str], place: int) -> str:
        given, particle, family, suffix = (
            person.get(part, "").replace("'", "’") for part in ("given", "non-dropping-particle", "family", "suffix")
        )
        if (mark := self.option("initialize-with", "\0")) != "\0":
            hyphen = self.option("initialize-with-hyphen") != "false"
            given = initials(given, mark, hyphen, whole_names=self.option("initialize") == "false")
        inverted = self._inverted(place) and given and self.option("form") != "short"
        if inverted and self.option("demote-non-dropping-particle", "display-and-sort") == "display-and-sort":
            given = f"{given} {particle}".strip()
        else:
            family = f"{particle} {family}".strip()
        for part in self:
            given, family = part.format_part(given, family)
        if self.option("form") == "short":
            return family
        if inverted:
            return self.option("sort-separator", ", ").join(filter(None, (family, given, suffix)))
        return " ".join(filter(None, (given, family, suffix)))


ELEMENTS = {kind.__name__.replace("_", "-").lower(): kind for kind in model.CitationStylesElement.__subclasses__()}
ELEMENTS |= {kind.__name__.lower(): kind for kind in (Macro, Group, Text, Number, Date, Label, Names, Name)}
ELEMENTS |= {
    tag: type(ELEMENTS[tag].__name__, (_Condition if "if" in tag else _Corrected, ELEMENTS[tag]), {})
    for tag in ("layout", "if", "else-if", "else", "date-part", "name-part", "et-al", "term")
}
