"""The search language: parse any text, and edit it on behalf of the filters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.records.identifiers import bare_doi, dblp_key, person_id, stream_key
from offprint.core.records.model import TYPES
from offprint.core.records.text import words

FACETS = ("venue", "year", "type")
TEXT = ("", "title", "author")
FIELDS = (*FACETS, "title", "author", "person", "source", "list", "is", "key", "doi")

_QUOTED = r'["“”„](?:[^"“”\\]|\\.?)*+["“”]?'
_TOKEN = re.compile(rf'(?:{_QUOTED}|\s*+\|\s*+|[^\s"“”„|]++)++')
_ALTERNATIVE = re.compile(rf'(?:{_QUOTED}|[^"“”„|]++)++')
_FIELD = re.compile(rf"({'|'.join(FIELDS)}):", re.IGNORECASE)
_CLOSED_QUOTE = re.compile(r'.+(?<!\\)["“”]')
_ESCAPED = re.compile(r"\\(.)")
_NEEDS_NO_QUOTES = re.compile(r'[^\s"“”„|]*[^\s"“”„|:$]')
_YEARS = re.compile(r"([0-9]{0,4})(?:(-+|–|\.\.?)([0-9]{0,4}))?")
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


@dataclass(frozen=True)
class Term:
    """One thing to look for. `field` is empty for words that may stand in a title, a name or a venue."""

    field: str
    value: str
    phrase: bool = False
    whole: bool = False  # Whether every word must be complete. In a phrase, all but the last always must.

    @property
    def words(self) -> list[tuple[bytes, bool]]:
        """Each word, and whether it must match whole."""
        typed = words(self.value)
        leading = [(word, self.whole or self.phrase) for word in typed[:-1]]
        return leading + [(word, self.whole) for word in typed[-1:]]


@dataclass(frozen=True)
class Clause:
    """A part of a search, from `start` to `end` in its text. It matches if any term does, or if negated, none."""

    terms: tuple[Term, ...]
    negated: bool
    start: int
    end: int

    @property
    def field(self) -> str | None:
        """The field that all its terms share."""
        return self.terms[0].field if all(term.field == self.terms[0].field for term in self.terms) else None


def parse(text: str) -> list[Clause]:
    """The clauses, all of which must match. Whatever is still too unfinished to mean anything is left out."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise OffprintError(f"A search may have at most {limits.QUERY_CHARACTERS:,} characters.")
    clauses = []
    for token in _TOKEN.finditer(text):
        negated = token[0].startswith("-")
        if terms := _alternatives(token[0].removeprefix("-")):
            clauses.append(Clause(tuple(terms), negated, token.start(), token.end()))
    return clauses


def _alternatives(token: str) -> list[Term]:
    """The terms between the bars of `a|b|c`. A field, once named, holds for those that follow."""
    terms = []
    field = ""
    for alternative in _ALTERNATIVE.findall(token):
        alternative = alternative.strip()
        if named := _FIELD.match(alternative):
            field, alternative = named[1].lower(), alternative[named.end() :]
        for value in alternative.split(",") if field == "year" else [alternative]:
            if term := _term(field, value):
                terms.append(term)
    return terms


def _term(field: str, text: str) -> Term | None:
    """What `text` asks for in `field`; nothing if it is too unfinished to mean anything."""
    if field in ("key", "doi") or (not field and (bare_doi(text) or dblp_key(text))):
        return Term("key", text.strip('"')) if text.strip('"') else None
    if not field and person_id(text):
        return Term("person", text)
    if field in ("", "venue") and stream_key(text):
        return Term("venue", stream_key(text))
    text = text.removesuffix(":")
    phrase = text[:1] in ('"', "“", "”", "„")
    if phrase:
        whole = bool(_CLOSED_QUOTE.fullmatch(text))
        inside = text[1:-1] if whole else text[1:]
        text = _ESCAPED.sub(r"\1", inside)
    else:
        whole = text.endswith("$")
        if field not in ("source", "list"):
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


def _clauses_asking(text: str, field: str) -> list[Clause]:
    return [clause for clause in parse(text) if clause.field == field and not clause.negated]


def values_of(text: str, field: str) -> list[str]:
    """What the text asks for in one field."""
    return [term.value for clause in _clauses_asking(text, field) for term in clause.terms]


def without(text: str, clauses: Iterable[Clause]) -> str:
    """The text with some of its clauses cut out."""
    for clause in sorted(clauses, key=lambda clause: -clause.start):
        text = text[: clause.start] + text[clause.end :].lstrip()
    return text.strip()


def with_clause(text: str, clause: str) -> str:
    """The text with a clause after it, closing a quote or `|` that would swallow it."""
    text = text.rstrip("| \t")
    if _ends_inside_quote(text):
        text += '"'
    return f"{text} {clause}".strip()


def _ends_inside_quote(text: str) -> bool:
    """Whether a word that is typed next would become part of an open quote."""
    return bool(_TOKEN.findall(text + " x")[-1] != "x")


def with_values(text: str, field: str, values: Iterable[str]) -> str:
    """The text asking for any of `values` in this field, in place of what it asked for there."""
    text = without(text, _clauses_asking(text, field))
    joined = "|".join(map(quoted, values))
    return with_clause(text, f"{field}:{joined}") if joined else text
