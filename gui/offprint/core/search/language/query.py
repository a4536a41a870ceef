"""The search language: parse any text, and edit it on behalf of the filters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from msgspec import Struct

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.records.identifiers import bare_arxiv, bare_doi, dblp_key, person_id, stream_key
from offprint.core.records.model import TYPES
from offprint.core.records.text import words
from offprint.core.records.venues import SERIALS, WITH_SIDE_EVENTS
from offprint.core.search.language.syntax import TOO_DEEP, Alternative, Part, parts_of, values_in

FACETS = ("venue", "year", "type", "area")
TEXT = ("", "title", "author")

_QUOTES = ('"', "“", "”", "„")
_CLOSED_QUOTE = re.compile(r'.+(?<!\\)["“”]')
_ESCAPED = re.compile(r"\\(.)")
_ESCAPED_IN_A_PATH = re.compile(r'\\(["“”\\])')  # Any other backslash is a separator, as on Windows.
_NEEDS_NO_QUOTES = re.compile(r'(?!-)[^\s"“”„|()]*[^\s"“”„|():$]')
_YEARS = re.compile(r"([0-9]{0,4})(?:(-+|–|\.\.?)([0-9]{0,4}))?")
_LIKE_LIST = "list:"  # After `like:`, in place of a key.
_COUNTLESS = 2**31 - 1
_TYPE_ALIASES = {
    "journal": "article",
    "journalarticles": "article",
    "conferenceandworkshoppapers": "inproceedings",
    "informalandotherpublications": "preprint",
    "editorship": "proceedings",
    "thesis": "phdthesis mastersthesis",
    "booksandtheses": "book phdthesis mastersthesis",
    "partsinbooksorcollections": "incollection",
}


class Term(Struct, frozen=True):
    """One thing to look for. `field` is empty for words that may stand in a title, a name or a venue."""

    field: str
    value: str
    phrase: bool = False
    whole: bool = False  # Whether every word must be complete. In a phrase, all but the last always must.

    @property
    def list_name(self) -> str:
        """The list that it names, as `list:NAME` and `like:list:NAME` do; else empty."""
        if self.field == "like" and self.value.startswith(_LIKE_LIST):
            return self.value.removeprefix(_LIKE_LIST)
        return self.value if self.field == "list" else ""

    @property
    def words(self) -> list[tuple[bytes, bool]]:
        """Each word, and whether it must match whole."""
        typed = words(self.value)
        leading = [(word, self.whole or self.phrase) for word in typed[:-1]]
        return leading + [(word, self.whole) for word in typed[-1:]]


@dataclass(frozen=True)
class Clause:
    """A part of a search, from `start` to `end` in its text.

    It matches if any of its terms or groups does, or if negated, none. A group matches if all of its clauses do.
    """

    terms: tuple[Term, ...]
    negated: bool
    start: int
    end: int
    groups: tuple[tuple["Clause", ...], ...] = ()

    @cached_property
    def field(self) -> str | None:
        """The field that all its terms share; None if they differ, or if it has groups."""
        fields = {term.field for term in self.terms}
        return fields.pop() if len(fields) == 1 and not self.groups else None


def parse(text: str) -> list[Clause]:
    """The clauses, all of which must match. Whatever is still too unfinished to mean anything is left out.

    Brackets that change nothing leave no group: `(a b)` is two clauses, and `venue:(a|b)` one with two terms.
    """
    if len(text) > limits.QUERY_CHARACTERS:
        raise OffprintError(f"A search may have at most {limits.QUERY_CHARACTERS:,} characters.")
    return list(_parsed(text))


@lru_cache(maxsize=64)
def _parsed(text: str) -> tuple[Clause, ...]:
    """Remembered, because on each key the engine and several panes read the same text."""
    return tuple(_clauses(text, parts_of(text)))


def _clauses(text: str, parts: Sequence[Part]) -> list[Clause]:
    clauses: list[Clause] = []
    for part in parts:
        clause = _clause(text, part)
        sole_group = clause.groups[0] if len(clause.groups) == 1 and not clause.terms else ()
        if len(sole_group) == 1:
            (inner,) = sole_group
            clauses.append(replace(inner, negated=inner.negated != part.negated, start=part.start, end=part.end))
        elif sole_group and _is_bare_group(part):
            clauses += sole_group
        elif clause.terms or clause.groups:
            clauses.append(clause)
    return clauses


def _is_bare_group(part: Part) -> bool:
    """Whether a part is only brackets around others, each of which means the same when it is cut out of the text."""
    first, *others = part.alternatives
    return not (others or part.negated or first.negated or first.field)


def _clause(text: str, part: Part) -> Clause:
    terms: list[Term] = []
    groups: list[tuple[Clause, ...]] = []
    for alternative in part.alternatives:
        required = _required_by(text, alternative)
        if len(required) == 1 and not required[0].negated:
            terms += required[0].terms
            groups += required[0].groups
        elif required:
            groups.append(tuple(required))
    return Clause(tuple(terms), part.negated, part.start, part.end, tuple(groups))


def _required_by(text: str, alternative: Alternative) -> list[Clause]:
    """The clauses that must all match for one alternative to."""
    field, start, end = alternative.field, alternative.start, alternative.end
    if alternative.group is None:
        typed = text[start:end].rstrip()
        values = typed.split(",") if field == "year" else [typed]
        terms = tuple(term for value in values if (term := _term(field, value)))
        return [Clause(terms, alternative.negated, start, end)] if terms else []
    clauses = _clauses(text, alternative.group)
    if not alternative.negated or not clauses:
        return clauses
    if len(clauses) == 1:
        return [replace(clauses[0], negated=not clauses[0].negated)]
    return [Clause((), True, start, end, (tuple(clauses),))]


def sought_terms(clauses: Sequence[Clause], negated: bool = False) -> Iterator[Term]:
    """The terms that a match may hold, at any depth: all but those that a minus rules out."""
    for clause in clauses:
        ruled_out = clause.negated != negated
        if not ruled_out:
            yield from clause.terms
        for group in clause.groups:
            yield from sought_terms(group, ruled_out)


def in_words(clause: Clause) -> str:
    """A clause as a chip names it, such as `not (sparse and tensor)` or `author: kipf or welling`."""
    shared_field = clause.field
    names = [term.value if shared_field else _field_label(term.field) + term.value for term in clause.terms]
    for group in clause.groups:
        members = [f"({in_words(member)})" if _is_choice(member) else in_words(member) for member in group]
        names.append(f"({' and '.join(members)})" if len(members) > 1 else members[0])
    text = _field_label(shared_field or "") + " or ".join(names)
    if not clause.negated:
        return text
    return f"not ({text})" if len(names) > 1 else f"not {text}"


def _is_choice(clause: Clause) -> bool:
    return not clause.negated and len(clause.terms) + len(clause.groups) > 1


def _field_label(field: str) -> str:
    """Nothing for a field whose values speak for themselves."""
    return "" if field in ("", "person", "venue", "year", "type") else f"{field}: "


def _term(field: str, text: str) -> Term | None:
    """What `text` asks for in `field`; nothing if it is too unfinished to mean anything."""
    if field == "like":
        is_list = text.lower().startswith(_LIKE_LIST)
        name = unquoted(text[len(_LIKE_LIST) :] if is_list else text, field)
        return Term(field, _LIKE_LIST + name if is_list else name) if name else None
    if field in ("key", "doi") or (not field and (bare_doi(text) or dblp_key(text) or bare_arxiv(text))):
        return Term("key", text.strip('"')) if text.strip('"') else None
    if not field and person_id(text):
        return Term("person", text)
    if field in ("", "venue") and stream_key(text):
        return Term("venue", stream_key(text))
    text = text.removesuffix(":")
    phrase = text.startswith(_QUOTES)
    if phrase:
        whole = not is_open_quote(text)
        text = unquoted(text, field)
    else:
        whole = text.endswith("$")
        if field not in ("source", "list", "area"):
            text = text.removesuffix("$")
    needs_words = field in (*TEXT, "year")
    if not text or (needs_words and not words(text)):
        return None
    return Term(field, text, phrase, whole)


def year_range(value: str) -> tuple[int, int]:
    """The first and last year. A year that is still being typed stands for all that it could become."""
    if bound := re.fullmatch(r"([<>])(=?)([0-9]{4})", value):
        sign, inclusive, year = bound[1], bound[2], int(bound[3])
        if sign == "<":
            return 1, year if inclusive else year - 1
        return year if inclusive else year + 1, 9999
    found = _YEARS.fullmatch(value.strip())
    if not found:
        return 1, 0
    first, dash, last = found.groups("")
    if not dash:
        last = first
    return max(int(first.ljust(4, "0")), 1), int(last.ljust(4, "9"))


def count_range(value: str) -> tuple[int, int]:
    """The least and the most citations in `100-`, `-10`, `10-100`, `>100` or `0`."""
    found = re.fullmatch(r"([<>]=?)?([0-9]{0,9})(?:(-+|–|\.\.|\+)([0-9]{0,9}))?", value.replace(",", ""))
    if not found:
        return 1, 0
    sign, first, dash, last = found.groups("")
    least, most = int(first or 0), int(last or _COUNTLESS)
    if sign:
        return (least + (sign == ">"), _COUNTLESS) if sign[0] == ">" else (0, least - (sign == "<"))
    return least, most if dash else least


def type_names(value: str) -> set[str]:
    """The types that `type:value` stands for, by name, label, or the beginning of either."""
    types_by_name = {_squeezed(label): kind for kind, label in TYPES.items()}
    types_by_name |= _TYPE_ALIASES
    types_by_name |= {kind: kind for kind in TYPES}
    wanted = _squeezed(value)
    names = [wanted] if wanted in types_by_name else [name for name in types_by_name if name.startswith(wanted)]
    return {kind for name in names for kind in types_by_name[name].split()}


def _squeezed(text: str) -> str:
    """The letters and digits alone, in lower case."""
    return b"".join(words(text)).decode()


def quoted(value: str) -> str:
    """The value as it must be written after `field:`, with quotes only if it needs them."""
    if _NEEDS_NO_QUOTES.fullmatch(value):
        return value
    escaped = re.sub(r'(["“”\\])', r"\\\1", value)
    return f'"{escaped}"'


def unquoted(typed: str, field: str) -> str:
    """A field's value without the quotes that it was typed in, which need not be closed yet."""
    if not typed.startswith(_QUOTES):
        return typed
    escaped = _ESCAPED_IN_A_PATH if field == "source" else _ESCAPED
    return escaped.sub(r"\1", typed[1:] if is_open_quote(typed) else typed[1:-1])


def is_open_quote(typed: str) -> bool:
    """Whether a value begins with a quote and does not end with one."""
    return typed.startswith(_QUOTES) and not _CLOSED_QUOTE.fullmatch(typed)


def _clauses_asking(text: str, field: str) -> list[Clause]:
    return [clause for clause in parse(text) if clause.field == field and not clause.negated]


def lists_asked(text: str) -> list[str]:
    """The names of the lists that the text searches within, case-folded."""
    return [name.casefold() for name in values_of(text, "list")]


def like_list(name: str) -> str:
    """The search for papers that are like those of a list, and not in it."""
    return f"like:{_LIKE_LIST}{quoted(name)}"


def values_of(text: str, field: str) -> list[str]:
    """What the text asks for in one field."""
    return [term.value for clause in _clauses_asking(text, field) for term in clause.terms]


def sole_value(text: str, field: str) -> str:
    """The first value of a field that every match must have; empty if there is none."""
    return next((clause.terms[0].value for clause in _clauses_asking(text, field) if len(clause.terms) == 1), "")


def without(text: str, clauses: Iterable[Clause]) -> str:
    """The text with some of its clauses cut out."""
    for clause in sorted(clauses, key=lambda clause: -clause.start):
        text = text[: clause.start] + text[clause.end :].lstrip()
    return text.strip()


def with_clause(text: str, clause: str) -> str:
    """The text with a clause after it, ending first any quote, bracket, `|` or `OR` that would swallow it."""
    text = text.rstrip()
    for _ in range(len(text) + 2):  # Each round ends one thing.
        *_, last_part = parts = parts_of(f"{text} x")
        *_, last_value = values_in(parts)
        if last_part.start > len(text) or last_value.field == TOO_DEEP:  # What is past the limit cannot be ended.
            break
        if last_value.start < len(text):
            text += '"'
        elif last_part.alternatives[-1] is last_value or text.endswith(("|", " OR")):
            text = (text.rstrip("| ") if text.endswith("|") else text.removesuffix("OR")).rstrip()
        else:
            text += ")"
    return f"{text} {clause}".strip()


def with_values(text: str, field: str, values: Iterable[str]) -> str:
    """The text asking for any of `values` in this field, in place of what it asked for there."""
    text = without(text, _clauses_asking(text, field))
    joined = "|".join(map(quoted, values))
    return with_clause(text, f"{field}:{joined}") if joined else text


def with_side_events(text: str) -> str:
    """A search that was stored when a venue's name took in its side events, made to find the same."""
    for value in reversed(list(values_in(parts_of(text)))):
        typed = text[value.start : value.end].rstrip()
        name = unquoted(typed.removesuffix(":"), value.field)
        is_exact = typed.removesuffix(":").endswith("$") or name.startswith(SERIALS) or stream_key(name)
        if value.field == "venue" and name and not is_exact and not name.endswith(WITH_SIDE_EVENTS):
            text = text[: value.start] + quoted(name + WITH_SIDE_EVENTS) + text[value.start + len(typed) :]
    return text
