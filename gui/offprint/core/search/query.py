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
    field: str
    value: str
    phrase: bool = False
    whole: bool = False  # Whether the last word, or for a phrase every word, must be complete.

    @property
    def words(self) -> list[tuple[bytes, bool]]:
        """Each word, and whether it must match whole."""
        found = words(self.value)
        return [(word, self.whole or (self.phrase and place < len(found))) for place, word in enumerate(found, 1)]


@dataclass(frozen=True)
class Clause:
    """Matches if any term does, or if negated, none. `start` and `end` are its place in the text."""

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
        terms: list[Term] = []
        field = ""
        for alternative in _ALTERNATIVE.findall(token[0][negated:]):
            alternative = alternative.strip()
            if named := _FIELD.match(alternative):
                field, alternative = named[1].lower(), alternative[named.end() :]
            values = alternative.split(",") if field == "year" else [alternative]
            terms += filter(None, (_term(field, value) for value in values))
        if terms:
            clauses.append(Clause(tuple(terms), negated, token.start(), token.end()))
    return clauses


def _term(field: str, text: str) -> Term | None:
    if field in ("key", "doi") or (not field and (bare_doi(text) or dblp_key(text))):
        return Term("key", text.strip('"')) if text.strip('"') else None
    if not field and person_id(text):
        return Term("person", text)
    if field in ("", "venue") and stream_key(text):
        return Term("venue", stream_key(text))
    text = text.removesuffix(":")
    phrase = text[:1] in ('"', "“", "”", "„")
    whole = bool(re.fullmatch(r'.+(?<!\\)["“”]', text)) if phrase else text.endswith("$")
    if phrase:
        text = re.sub(r"\\(.)", r"\1", text[1 : -1 if whole else None])
    elif field not in ("source", "list"):
        text = text.removesuffix("$")
    if not (words(text) if field in (*TEXT, "year") else text):
        return None
    return Term(field, text, phrase, whole)


def year_range(value: str) -> tuple[int, int]:
    """The first and last year. A year that is still being typed stands for all that it could become."""
    if bound := re.fullmatch(r"([<>])(=?)([0-9]{4})", value):
        year = int(bound[3])
        return (1, year - (not bound[2])) if bound[1] == "<" else (year + (not bound[2]), 9999)
    found = _YEARS.fullmatch(value.strip())
    if not found:
        return 1, 0
    first, dash, last = found.groups("")
    return max(int(first.ljust(4, "0")), 1), int((last if dash else first).ljust(4, "9"))


def type_names(value: str) -> set[str]:
    """The types that `type:value` stands for, by name, label, or the beginning of either."""
    wanted = b"".join(words(value)).decode()
    names = (
        {b"".join(words(label)).decode(): kind for kind, label in TYPES.items()}
        | _TYPE_ALIASES
        | {kind: kind for kind in TYPES}
    )
    matches = [wanted] if wanted in names else [name for name in names if name.startswith(wanted)]
    return {kind for name in matches for kind in names[name].split()}


def quoted(value: str) -> str:
    return (
        value if re.fullmatch(r'[^\s"“”„|]*[^\s"“”„|:$]', value) else '"' + re.sub(r'(["“”\\])', r"\\\1", value) + '"'
    )


def values_of(text: str, field: str) -> list[str]:
    """What the text asks for in one field."""
    return [
        term.value for clause in parse(text) if clause.field == field and not clause.negated for term in clause.terms
    ]


def without(text: str, clauses: Iterable[Clause]) -> str:
    for clause in sorted(clauses, key=lambda clause: -clause.start):
        text = text[: clause.start] + text[clause.end :].lstrip()
    return text.strip()


def with_clause(text: str, clause: str) -> str:
    """The text with a clause after it, closing a quote or `|` that would swallow it."""
    text = text.rstrip("| \t")
    last = ["", *_TOKEN.findall(text + " x")][-1]
    return f"{text}{'' if last == 'x' else chr(34)} {clause}".strip()


def with_values(text: str, field: str, values: Iterable[str]) -> str:
    """The text asking for any of `values` in this field, in place of what it asked for there."""
    text = without(text, [clause for clause in parse(text) if clause.field == field and not clause.negated])
    joined = "|".join(map(quoted, values))
    return with_clause(text, f"{field}:{joined}") if joined else text
