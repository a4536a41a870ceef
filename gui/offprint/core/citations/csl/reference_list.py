"""Several references as one list: sorted, numbered and told apart (2021a, 2021b), as their style says."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from anyascii import anyascii

from offprint.core.citations.csl import marked_text
from offprint.core.citations.csl.item import Item
from offprint.core.citations.csl.styles import Element, Style, item_of
from offprint.core.citations.csl.values import initials
from offprint.core.formats.citation import Citation
from offprint.core.records.names import split

_SORT_KEY_OPTIONS = {"names-min": "et-al-min", "names-use-first": "et-al-use-first", "names-use-last": "et-al-use-last"}


@dataclass
class _Work:
    """A work in the list, and what it takes to tell it from the others."""

    citation: Citation
    number: int
    year_suffix: str = ""
    least_names: int = 0
    spells_out_first_author: bool = False

    def item(self, section: Element) -> Item:
        item = item_of(self.citation, self.number, section)
        item.least_names = self.least_names
        if self.spells_out_first_author:
            item.given_name_rule = "primary-name"
        if self.year_suffix:
            item.reference["year_suffix"] = self.year_suffix
        return item


def _collated(text: str) -> list[str]:
    """Compares word by word, ignoring case, accents and punctuation, with 9 before 10."""
    letters_and_digits = re.sub(r"[^a-z0-9 ]", "", anyascii(marked_text.unmarked(text)).lower())
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), letters_and_digits).split()


def _sort_text(style: Style, key: Element, work: _Work) -> str:
    """What one of the style's sort keys makes of a work."""
    item = work.item(style.section)
    item.is_sort_key = True
    if macro := key.get("macro"):
        item.name_options = {option: key.get(name) for name, option in _SORT_KEY_OPTIONS.items() if key.get(name)}
        return style.render_macro(macro, item)
    value: Any = item.reference.get(key.get("variable", "").replace("-", "_"), "")
    if isinstance(value, list):
        return style.sortable_names(value, item)
    return str(value["year"] if isinstance(value, dict) else value)


def _sorted(style: Style, works: list[_Work]) -> list[_Work]:
    """By the style's keys. A work with no value for a key comes last, in either direction."""
    for key in reversed(style.section.findall("{*}sort/{*}key")):
        values = [(_collated(_sort_text(style, key, work)), work) for work in works]
        filled = [pair for pair in values if pair[0]]
        filled.sort(key=lambda pair: pair[0], reverse=key.get("sort") == "descending")
        works = [work for _, work in filled] + [work for value, work in values if not value]
    return works


def _given_name_rule(style: Style) -> str:
    return str(style.citation_section.get("givenname-disambiguation-rule", "by-cite"))


def _cited_alike(style: Style, works: list[_Work], given_names: bool) -> list[list[_Work]]:
    """The groups of works whose citations in a text would look the same."""
    section = style.citation_section
    groups = defaultdict(list)
    for work in works:
        item = work.item(section)
        if given_names and section.get("disambiguate-add-givenname") == "true":
            item.given_name_rule = _given_name_rule(style)
        groups[style.render(item)].append(work)
    return [group for group in groups.values() if len(group) > 1]


def _add_names(style: Style, group: list[_Work]) -> list[list[_Work]]:
    """Show as many names as help to tell these works apart. Returns the groups that still look the same."""
    most_names = max(len(work.citation.record.creators) for work in group)
    alike = [group]
    for count in range(2, most_names + 1):
        still_alike = []
        for works in alike:
            helpful_count = works[0].least_names
            for work in works:
                work.least_names = count
            groups = _cited_alike(style, works, given_names=True)
            if groups == [works]:
                for work in works:
                    work.least_names = helpful_count
            still_alike += groups
        alike = still_alike
    return alike


def _spell_out_namesakes(works: list[_Work]) -> None:
    """Give whole given names to first authors whose initials and family name are the same, but who are not."""
    by_initials = defaultdict(list)
    for work in works:
        if creators := work.citation.record.creators:
            name = split(creators[0])
            by_initials[name.family, initials(name.given, ".", hyphen=True, whole_names=False)].append((name, work))
    for namesakes in by_initials.values():
        if len({name for name, _ in namesakes}) > 1:
            for _, work in namesakes:
                work.spells_out_first_author = True


def _letters(place: int) -> str:
    """`a` for 0, `z` for 25, then `aa`, `ab`."""
    higher, last = divmod(place, 26)
    return (_letters(higher - 1) if higher else "") + ascii_lowercase[last]


def _tell_apart(style: Style, works: list[_Work]) -> None:
    """CSL tries given names, then more names, and only then letters after the year."""
    section = style.citation_section
    adds_names = section.get("disambiguate-add-names") == "true"
    adds_letters = section.get("disambiguate-add-year-suffix") == "true"
    if not (adds_names or adds_letters):
        return
    if section.get("disambiguate-add-givenname") == "true" and _given_name_rule(style) == "by-cite":
        for group in _cited_alike(style, works, given_names=False):
            _spell_out_namesakes(group)
    alike = _cited_alike(style, works, given_names=True)
    if adds_names:
        alike = [rest for group in alike for rest in _add_names(style, group)]
    if adds_letters:
        for group in alike:
            for place, work in enumerate(group):
                work.year_suffix = _letters(place)


def references(citations: Sequence[Citation], style: Style) -> Iterator[str]:
    """The marked text of each reference. A style that does not sort keeps the order given."""
    works = _sorted(style, [_Work(citation, number) for number, citation in enumerate(citations, 1)])
    if style.section.find("{*}sort/{*}key[@variable='citation-number']") is None:
        for number, work in enumerate(works, 1):
            work.number = number
    _tell_apart(style, works)
    previous_names: list[str] = []
    for work in works:
        item = work.item(style.section)
        item.previous_names = previous_names
        yield style.render(item)
        previous_names = item.first_names or []
