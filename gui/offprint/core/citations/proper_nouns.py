"""Tell which words of a title are proper nouns, whose capitals a style must keep.

A title in sentence case shows that itself. For one in title case, the library's other titles show it.
"""

import re
from functools import cache
from weakref import WeakKeyDictionary

from offprint import bundled
from offprint.core.library.library import Library
from offprint.core.records.names import split
from offprint.core.records.text import WORD

_CLAUSE_END = re.compile(r"[:.?!;(\[\"“‘–—]| - | '")
_LOWER_IN_TITLES = """
    about above across after against along among around based before behind below between beyond during from into over
    like near onto than that their through toward towards under upon using versus when where with within without your
"""
_SMALL_WORDS = frozenset(_LOWER_IN_TITLES.split())
_SHORTEST_TELLING = 4  # Title case leaves many shorter words in lower case.
_SAMPLE_SIZE = 96  # At most so many titles with a word are read, a few at a time, until they leave no doubt.
_READ_AT_ONCE = 6
_NAMESAKES_READ = 8
_CLEAR_LEAD = 3
_MOST_TITLES_LOOKED_UP = 2_000
_LEADS: WeakKeyDictionary[Library, dict[str, int]] = WeakKeyDictionary()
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
    inner = [word for clause in clauses for word in clause[1:] if word.lower() not in _SMALL_WORDS]
    lower = sum(len(word) >= _SHORTEST_TELLING and word[0].islower() and word.islower() for word in inner)
    if lower < 2 or lower < sum(map(_is_capitalised, inner)):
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

    def __init__(self, library: Library, titles: int = 1) -> None:
        """`titles` is how many will be asked about. For a great many, looking up their words would take minutes."""
        self._library = library
        self._leads = _LEADS.setdefault(library, {})
        self._looks_up = titles <= _MOST_TITLES_LOOKED_UP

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

    def _lead(self, word: str) -> int:
        if not self._looks_up:
            return 0
        if word not in self._leads:
            self._leads[word] = self._count_lead(word)
        return self._leads[word]

    def _count_lead(self, word: str) -> int:
        """How many of a sample of titles have the word as a name, less two for each that has it in lower case.

        A word that no title tells of counts as a name if somebody has it for a family name.
        """
        sample = self._library.titled_with(word, _SAMPLE_SIZE)
        rounds = len(sample) // _READ_AT_ONCE + 1
        lower_case = word.lower()
        as_name = as_common_word = 0
        for start in range(rounds):
            for record in self._library.records(sample[start::rounds]):
                if lower_case in record.title and not record.title.islower():
                    as_common_word += lower_case in WORD.findall(record.title)
                elif word in record.title:
                    as_name += word in _capitals_in_sentence_case(record.title)
            if abs(as_name - 2 * as_common_word) >= _CLEAR_LEAD:
                break
        if as_name or as_common_word:
            return as_name - 2 * as_common_word or -1
        return int(self._is_family_name(word))

    def _is_family_name(self, word: str) -> bool:
        rows = self._library.rows_matching(f'author:"{word}"')[:_NAMESAKES_READ]
        people = (person for record in self._library.records(rows) for person in record.creators)
        return any(split(person).last == word for person in people)
