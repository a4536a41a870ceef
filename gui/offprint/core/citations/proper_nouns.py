"""Tell which words of a title are proper nouns, whose capitals a style must keep.

A title in sentence case shows that itself. For one in title case, the library's other titles show it.
"""

import re
from functools import cache, lru_cache

from offprint import bundled
from offprint.core.library.library import Library
from offprint.core.records.letter_case import FEWEST_IN_LOWER_CASE, LOWER_IN_TITLES, SHORTEST_TELLING
from offprint.core.records.model import Signature
from offprint.core.records.names import split
from offprint.core.records.text import WORD

_CLAUSE_END = re.compile(r"[:.?!;(\[\"“‘–—]| - | '")
_NAMESAKES_READ = 8
_CLEAR_LEAD = 3
_REMEMBERED_WORDS = 100_000
_NAMED_AFTER = re.compile(r"(?<=ian)|['’]s\b")  # At the end of a word, as in Gramian and Zipf's.


@cache
def _well_known() -> frozenset[str]:
    return frozenset((bundled.RESOURCES / "proper-nouns.txt").read_text("utf-8").split())


def _is_capitalised(word: str) -> bool:
    return word[:1].isupper() and word[1:2].islower()


def _capitals_in_sentence_case(title: str) -> dict[str, bool]:
    """The capitalised inner words of a title in sentence case; none, if it is in another case.

    With each, whether it stands alone: a run of them is often just a term, such as "Support Vector Machine".
    """
    clauses = [clause.split() for clause in _CLAUSE_END.split(title)]
    inner = [word for clause in clauses for word in clause[1:] if word.lower() not in LOWER_IN_TITLES]
    lower = sum(len(word) >= SHORTEST_TELLING and word[0].islower() and word.islower() for word in inner)
    if lower < FEWEST_IN_LOWER_CASE or lower < sum(map(_is_capitalised, inner)):
        return {}
    found = {}
    for clause in clauses:
        for place, word in enumerate(clause):
            neighbours = clause[max(1, place - 1) : place] + clause[place + 1 : place + 2]
            for part in WORD.findall(word)[0 if place else 1 :]:
                if part.istitle():
                    found[part] = not any(map(_is_capitalised, neighbours)) and part == word.rstrip(",)")
    return found


class ProperNouns:
    """Finds the proper nouns of titles. Each word is looked up in the library once."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._lead = lru_cache(_REMEMBERED_WORDS)(self._count_lead)

    def in_title(self, title: str, only_sure: bool = False) -> frozenset[str]:
        """The words of a title that keep their first capital in any style. The first word needs no help.

        A lost capital is worse than a needless one, so a likely name counts too, unless `only_sure`.
        """
        shown = _capitals_in_sentence_case(title)
        names = set()
        for match in WORD.finditer(title):
            word = match[0]
            if not match.start() or not word.istitle():
                continue
            lead = _CLEAR_LEAD if word in _well_known() else self._lead(word)
            looks_like_name = word in shown or _NAMED_AFTER.match(title, match.end())
            is_likely = lead > 0 or shown.get(word) or (lead == 0 and looks_like_name)
            if lead >= _CLEAR_LEAD or (is_likely and not only_sure):
                names.add(word)
        return frozenset(names)

    def _count_lead(self, word: str) -> int:
        """How many titles have the word as a name, less two for each that has it in lower case.

        A word that no title tells of counts as a name if somebody has it for a family name.
        """
        as_name, as_common_word = self._library.letter_cases(word)
        if as_name or as_common_word:
            return as_name - 2 * as_common_word or -1
        return int(any(split(Signature(name)).last == word for name in self._library.names_with(word, _NAMESAKES_READ)))
