"""Refuse XML entities and nesting that would cost a parser unbounded work."""

import re
from itertools import accumulate

from offprint.core import limits
from offprint.core.errors import OffprintError

_DECLARATION = re.compile(r"""<!ENTITY\s++(%\s++)?(\S++)\s++(?:"([^"]*+)"|'([^']*+)'|(SYSTEM|PUBLIC))""")
_REFERENCE = re.compile(r"&([\w.:-]++);")
_NOT_JSON_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_NOT_SPARQL_BRACKETS = re.compile(
    r"""("{3}|'{3}|"|') (?:\\.|.)*? (?:\1|\Z)  # A string.
    | <[^<>\s()]*+> | <[a-z]++://[^<>\s]*+> | \#[^\n]*+ | \\.  # An IRI, a comment, or an escape in a name.
    | [^"'<\#\\()\[\]{}]++ | [<\\]""",
    re.VERBOSE | re.DOTALL,
)


def declared_entities(head: str) -> dict[str, str]:
    """The entities that a document declares for itself, expanded. External ones are left undefined."""
    if re.search(r"<!DOCTYPE[^\[>]*+\[", head) and not re.search(r"\]\s*>", head):
        raise OffprintError("its DOCTYPE is unfinished, or longer than 1 MB")
    entities: dict[str, str] = {}
    for parameter, name, double, single, external in _DECLARATION.findall(head):
        if parameter or external:
            continue
        text = double or single
        if len(text) <= limits.ENTITY_CHARACTERS:
            text = _REFERENCE.sub(lambda found: entities.get(found[1], found[0]), text)
        if len(text) > limits.ENTITY_CHARACTERS:
            raise OffprintError(f"the entity &{name}; expands to more than {limits.ENTITY_CHARACTERS} characters")
        entities[name] = text
    return entities


def check_json_nesting(text: str) -> None:
    """Raises OffprintError if arrays and objects are nested deeper than the limit."""
    if _is_too_deep(_NOT_JSON_BRACKETS.sub("", text)):
        raise OffprintError(f"it is nested more than {limits.NESTING} levels deep")


def check_sparql_nesting(text: str) -> None:
    """Raises OffprintError if a query's brackets of any kind are nested deeper than the limit."""
    if _is_too_deep(_NOT_SPARQL_BRACKETS.sub("", text)):
        raise OffprintError(f"A local query may nest brackets at most {limits.NESTING} deep.")


def _is_too_deep(brackets: str) -> bool:
    steps = (1 if bracket in "([{" else -1 for bracket in brackets)
    return any(depth > limits.NESTING for depth in accumulate(steps))
