"""Which parts of a row's text a search accounts for."""

import re
from collections.abc import Sequence

from offprint.core.records.model import Signature
from offprint.core.records.names import cited
from offprint.core.records.text import words
from offprint.session.search_text import is_pasted_reference, query

Sought = list[tuple[bytes, bool]]  # Each folded word, and whether it must match whole.

_WORD = re.compile(r"[^\W_]+")
_FIELDS_SEARCHED = {"title": ("", "title"), "authors": ("", "author"), "venue": ("",)}


def _pattern(sought: Sought) -> re.Pattern[str]:
    """Finds the sought words in lower-case ASCII text, preferring the longest."""
    longest_first = sorted(set(sought), key=lambda word: -len(word[0]))
    alternatives = [re.escape(word.decode()) + ("(?![a-z0-9])" if whole else "") for word, whole in longest_first]
    return re.compile(f"(?<![a-z0-9])(?:{'|'.join(alternatives)})")


class Highlights:
    """The words of one search, for each column, and the people whom it asks for."""

    def __init__(self, text: str = "", corrected: Sequence[str] = ()) -> None:
        """`corrected` are the words that the finder put in place of typos."""
        terms = list(query.sought_terms(query.parse(text)))
        if is_pasted_reference(text):  # Most of its words would be marked, which tells nothing.
            terms, corrected = [], ()
        self._people = {term.value for term in terms if term.field == "person"}
        self._sought: dict[str, Sought] = {}
        for column, fields in _FIELDS_SEARCHED.items():
            sought = self._sought[column] = [(word, True) for word in words(" ".join(corrected))]
            for term in terms:
                if term.field in fields:
                    sought += term.words
        self._patterns = {column: _pattern(sought) for column, sought in self._sought.items() if sought}

    def stretches(self, text: str, column: str) -> list[tuple[int, int]]:
        """The start and end of each match in a column's text."""
        stretches = []
        if self._people and column == "authors":
            for name in map(cited, self._people):
                stretches += [found.span() for found in re.finditer(rf"(?<![^ ]){re.escape(name)}(?=[,?]| \+|$)", text)]
        sought = self._sought.get(column)
        if not sought:
            return stretches
        if text.isascii():  # Nearly all text is, and one pattern then does the work of the loop below.
            return stretches + [found.span() for found in self._patterns[column].finditer(text.lower())]
        for word in _WORD.finditer(text):
            folded = word[0].lower().encode() if word[0].isascii() else b"".join(words(word[0]))
            longest = 0
            for wanted, whole in sought:
                if folded == wanted or (not whole and folded.startswith(wanted)):
                    longest = max(longest, len(wanted))
            if longest:
                folds_letter_for_letter = len(folded) == len(word[0])
                stretches.append((word.start(), word.start() + longest if folds_letter_for_letter else word.end()))
        return stretches

    def best_named(self, people: Sequence[Signature]) -> list[int]:
        """The places of the people whom the search asks for, or else whose names it matches in most letters."""
        asked = [place for place, person in enumerate(people) if self._people & {person.name, person.pid}]
        if asked or not self._sought["authors"]:
            return asked
        letters = [sum(end - start for start, end in self.stretches(person.name, "authors")) for person in people]
        most = max(letters, default=0)
        return [letters.index(most)] if most > 1 else []
