"""Find the filter's value that the cursor is in, and put another in its place."""

from collections.abc import Sequence
from pathlib import PurePath

from msgspec import Struct

from offprint.core import limits
from offprint.core.search.language import query, syntax
from offprint.core.search.matches import IS_TAGS

_MOST_COUNTED = 12  # Each listed value costs a search.
_CITED_RANGES = ("10-", "100-", "1000-", "10000-")


class Choice(Struct, frozen=True):
    """A value that a filter could have."""

    value: str
    label: str
    records: int  # How many in the whole library it finds.
    detail: str = ""  # What tells it from others of that label.


class Suggestion(Struct, frozen=True):
    """One way to complete a filter, and the search box's text and cursor once it is accepted."""

    label: str
    records: int
    detail: str
    text: str
    cursor: int


class Slot(Struct, frozen=True):
    """The value from `start` to `end` in a search text."""

    text: str
    start: int
    end: int
    field: str
    typed: str  # The value up to the cursor, without quotes.

    @classmethod
    def at(cls, text: str, cursor: int) -> "Slot | None":
        """The slot that the cursor is in or touches, if any."""
        if len(text) > limits.QUERY_CHARACTERS:
            return None
        for value in syntax.values_in(syntax.parts_of(text)):
            if value.start <= cursor <= value.end:
                # An open quote runs on to the end of the text, over whatever stood there before it was typed.
                end = cursor if query.is_open_quote(text[value.start : value.end]) else value.end
                return cls(text, value.start, end, value.field, query.unquoted(text[value.start : cursor], value.field))
        return None

    def filled(self, choice: Choice) -> Suggestion:
        """The search with this value. Choosing a person turns a lone `author:` into `person:`, to omit namesakes."""
        before, after, value = self.text[: self.start], self.text[self.end :], choice.value
        if self.field == "author":
            if before.lower().endswith("author:") and not after.lstrip().startswith(("|", "OR")):
                before = before[: -len("author:")] + "person:"
            else:
                value = choice.label
        before += query.quoted(value)
        if not after.startswith((" ", "|", ")")):
            before += " "
        return Suggestion(choice.label, choice.records, choice.detail, before + after, len(before))


def listed_values(field: str, typed: str, lists: Sequence[str], sources: Sequence[str]) -> list[tuple[str, str]]:
    """The values, with their labels, that fit what is typed after `is:`, `cited:`, `list:` or `source:`."""
    wanted = typed.casefold()
    match field:
        case "is":
            fitting = [(tag, tag) for tag in IS_TAGS if tag.startswith(wanted)]
        case "cited":
            fitting = [(value, value) for value in _CITED_RANGES if value.startswith(wanted)]
        case "list":
            fitting = [(name, name) for name in sorted(lists) if wanted in name.casefold()]
        case "source":
            fitting = [(name, PurePath(name).name) for name in sources if wanted in name.casefold()]
        case _:
            fitting = []
    return fitting[:_MOST_COUNTED]
