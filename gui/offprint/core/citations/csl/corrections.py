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

from offprint.core.citations.csl import marked_text
from offprint.core.citations.csl.item import Item
from offprint.core.citations.csl.names import NameList, Person
from offprint.core.citations.csl.values import is_numeric, page_range

_STYLES = ("font-style", "font-variant", "font-weight", "text-decoration", "vertical-align")
_FALLBACK_FORMS = {"verb-short": "verb", "symbol": "short", "verb": None, "short": None}


@dataclass
class Lookups:
    """What the elements of a style ask of it again and again. citeproc-py would search with XPath each time."""

    macros: dict[str, Any]
    plain_name: Any  # For a `names` element that has no `name`.
    punctuation_in_quote: bool
    places_year_suffix: bool  # If not, the suffix follows the first year that is printed.
    terms: dict[tuple[object, ...], Any] = field(default_factory=dict)


class _Corrected:
    """What all elements share: quick lookups, and joining and formatting as marked text."""

    get: Any
    get_root: Any
    iterchildren: Any

    def _style(self) -> Any:
        root = self.get_root()
        return root.style if isinstance(root, model.Locale) else root

    @property
    def _lookups(self) -> Lookups:
        lookups: Lookups = self._style().lookups
        return lookups

    def get_macro(self, name: str) -> Any:
        return self._lookups.macros[name]

    def get_term(self, name: str, form: str | None = None, **options: bool) -> Any:
        terms, asked = self._lookups.terms, (name, form, *options.items())
        if asked not in terms:
            term = self._style().get_term(name, form, **options)
            if term is None and form:
                term = self.get_term(name, _FALLBACK_FORMS.get(form), **options)
            terms[asked] = term
        return terms[asked]

    def preformat(self, text: str) -> str:
        return text

    def glue(self, *texts: object) -> str:
        inside = self._lookups.punctuation_in_quote
        return reduce(lambda left, right: marked_text.glue(left, right, inside), map(str, texts), "")

    def join(self, texts: Iterable[object], default_delimiter: str = "") -> str:
        delimiter = self.get("delimiter", default_delimiter)
        pieces: list[object] = []
        for text in filter(None, texts):
            pieces += [delimiter, text] if pieces else [text]
        return self.glue(*pieces)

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
        """The text of each child that has any."""
        pieces: list[str] = []
        for child in self.iterchildren():
            try:
                text = child.render(item, **options)
            except VariableError:
                continue
            if isinstance(text, list):
                pieces += text
            elif text:
                pieces.append(f" {text} " if child.get("display") else text)
        return pieces

    def render_children(self, item: Item, delimiter: str = "", **options: Any) -> Any:
        return self.pieces(item, **options)  # A branch of `choose` hands its pieces to the delimiter around it.


class Macro(_Corrected, model.Macro):
    def render(self, item: Item, context: Any = None, sort_options: None = None) -> str | None:
        return self.glue(*item.pieces_of_group(self, context))


class Group(_Corrected, model.Group):
    def process(self, item: Item, context: Any = None, **_: Any) -> str | None:
        return self.join(item.pieces_of_group(self, context)) or None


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
            shows_year = self.get("form") or any(part.get("name") == "year" for part in self)
            if not shows_year and "year" not in item.reference[self.get("variable").replace("-", "_")]:
                return ""  # Words such as "in press" stand for the year, not for the month too.
        text = str(self.process(item, *arguments, **options) or "")
        suffix = item.reference.get("year_suffix")
        if suffix and self.get("variable") == "issued" and not self._lookups.places_year_suffix:
            issued = item.reference["issued"]
            year = str(issued["year"]) if "year" in issued else issued.text
            if year in text and not item.has_year_suffix:
                item.has_year_suffix = True
                return text.replace(year, year + suffix, 1)
        return text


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
        lists = []
        for role in self.get("variable").split():
            try:
                people = item.take(role)
            except VariableError:
                continue
            lists.append(self._people_and_label(item, role, people))
        if lists or self.substitute() is None:
            return self.join(lists, item.section.get_option("names-delimiter"))
        item.substituting.append(self)
        try:
            for child in self.substitute():
                if text := self._substituted(child, item, context):
                    return text
            return None
        finally:
            item.substituting.pop()

    def _people_and_label(self, item: Item, role: str, people: list[Person]) -> str:
        inherits = item.substituting and len(self) == 0  # An empty substitute looks like what it stands in for.
        names = item.substituting[-1] if inherits else self
        children = list(names)
        if names.name is None:
            children.insert(0, self._lookups.plain_name)
        pieces = []
        for child in children:
            if isinstance(child, Name):
                pieces.append(child.markup(child.names(people, item, item.partial and role == "author")))
            elif isinstance(child, Label) and not item.is_sort_key:
                pieces.append(child.render(item, role, len(people) > 1))
        return self.glue(*filter(None, pieces))

    def _substituted(self, child: Any, item: Item, context: Any) -> str | None:
        try:
            text = child.render(item, context=context)
        except VariableError:
            return None
        return self.glue(*text) if isinstance(text, list) else text


class Name(_Corrected, model.Name):
    def names(self, people: list[Person], item: Item, partial: bool) -> str:
        return NameList(self, item).text(people, partial)


def _element_classes() -> dict[str | None, type]:
    """The class of each CSL element, by its tag: ours where we correct it, else citeproc-py's."""
    classes: dict[str | None, type] = {None: model.CitationStylesElement}  # None stands for any other tag.
    for kind in (*model.CitationStylesElement.__subclasses__(), Macro, Group, Text, Number, Date, Label, Names, Name):
        classes[kind.__name__.replace("_", "-").lower()] = kind
    for tag in ("layout", "if", "else-if", "else", "date-part", "name-part", "et-al", "term"):
        corrections = _Condition if tag in ("if", "else-if") else _Corrected
        classes[tag] = type(classes[tag].__name__, (corrections, classes[tag]), {})
    return classes


ELEMENTS = _element_classes()
