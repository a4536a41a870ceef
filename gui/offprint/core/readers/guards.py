"""Refuse XML entities and JSON nesting that would cost a parser unbounded work."""

import re
from itertools import accumulate

from offprint.core import limits
from offprint.core.errors import OffprintError

_DECLARATION = re.compile(r"""<!ENTITY\s++(%\s++)?(\S++)\s++(?:"([^"]*+)"|'([^']*+)'|(SYSTEM|PUBLIC))""")
_REFERENCE = re.compile(r"&([\w.:-]++);")
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)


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
    steps = (1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", text))
    if any(depth > limits.NESTING for depth in accumulate(steps)):
        raise OffprintError(f"it is nested more than {limits.NESTING} levels deep")
