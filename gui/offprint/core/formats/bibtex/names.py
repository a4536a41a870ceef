"""Split the `author` or `editor` of a BibTeX entry into people, and each name into its parts."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from offprint.core.formats.latex.reader import to_text
from offprint.core.records.model import Signature
from offprint.core.records.names import SUFFIXES, homonym_number, split

_AND = re.compile(r" [Aa][Nn][Dd](?= )")
_AND_OR_BRACE = re.compile(rf"[{{}}]|{_AND.pattern}")
_COMMA = re.compile(r"[{}]|(?<!\\),")
# The space in `Fran\c cois` and `Stanis\l aw` ends a command, not a word, and `\~` is an accent.
_SPACE = re.compile(r"[{}]|(?<!\\[cvuHkrdb])(?:(?<!\\[lLoOi]) | (?![a-z]))|(?<!\\)~")
_AND_OTHERS = re.compile(r"(?i)(?:\band\s++others|\bet\.?[\s~]++al\.?|\{et al\.?\})$")
_PLAIN_WORDS = re.compile(r"[A-Za-z.]++(?:(?: |-|\{-\})[A-Za-z.]++)*+")
_NAMED_PART = re.compile(r'"?\s*+([a-z-]++)\s*+=(.*?)"?', re.IGNORECASE)


class NameParts(NamedTuple):
    """A name's four parts as plain text, which BibTeX calls First, von, Last and Jr."""

    given: str
    particle: str
    last: str
    suffix: str


def people(latex: str, from_dblp: bool = False) -> tuple[tuple[Signature, ...], bool]:
    """The people in a list of names, and whether it ends in "and others"."""
    latex = latex.rstrip()
    may_be_cut = latex.rstrip(".}")[-2:].lower() in ("rs", "al")
    others = _AND_OTHERS.search(latex, max(len(latex) - 80, 0)) if may_be_cut else None
    if others:
        latex = latex[: others.start()]
    signatures: list[Signature] = []
    for name in split_names(latex):
        signatures += _signatures(name, from_dblp)
    if others:
        signatures = [replace(person, position=place) for place, person in enumerate(signatures, 1)]
    return tuple(signatures), bool(others)


def split_names(latex: str) -> list[str]:
    """The LaTeX of each name in a list that is joined by "and"."""
    spaced = f" {' '.join(latex.split())} "
    names = _AND.split(spaced)
    if "{" in latex and any(name.count("{") != name.count("}") for name in names):
        names = _split(spaced, _AND_OR_BRACE)
    return [name.strip(", ") for name in names if name.strip()]


def name_parts(latex: str) -> NameParts:
    """The parts of `First von Last`, `von Last, First`, `von Last, Jr, First` or biber's `family=Last, given=First`."""
    sections = _split(latex.replace("--", "-"), _COMMA)
    if named := _named_parts(sections):
        return NameParts(*(named.get(part, "") for part in ("given", "prefix", "family", "suffix")))
    if len(sections) == 2 and sections[1] in SUFFIXES:
        return name_parts(sections[0])._replace(suffix=sections[1])
    if len(sections) == 3 and sections[2] in SUFFIXES:
        sections = [sections[0], sections[2], sections[1]]
    words = _split(sections[0], _SPACE) or [""]
    suffix = sections[1] if len(sections) > 2 else ""
    if not suffix and words[-1].strip("{}") in SUFFIXES and len(words) > (1 if len(sections) > 1 else 2):
        suffix = words.pop()
    particles = [place for place, word in enumerate(words[:-1]) if _is_lower_case(word)]
    if len(sections) > 1:
        given, family_start = " ".join(sections[2:] or sections[1:]), 0
    else:
        family_start = particles[0] if particles else len(words) - 1
        given = " ".join(words[:family_start])
    last_start = particles[-1] + 1 if particles else family_start
    particle, last = " ".join(words[family_start:last_start]), " ".join(words[last_start:])
    return NameParts(*map(to_text, (given, particle, last, suffix)))


def _split(latex: str, separators: re.Pattern[str]) -> list[str]:
    """The pieces between the separators that stand outside all braces. The pattern must also find the braces."""
    pieces = []
    depth = start = 0
    for found in separators.finditer(latex):
        if found[0] == "{":
            depth += 1
        elif found[0] == "}":
            depth -= 1
        elif depth <= 0:
            pieces.append(latex[start : found.start()].strip())
            start = found.end()
    pieces.append(latex[start:].strip())
    return [piece for piece in pieces if piece]


def _named_parts(sections: list[str]) -> dict[str, str]:
    named = {}
    for section in sections:
        if found := _NAMED_PART.fullmatch(section):
            named[found[1].lower()] = to_text(found[2])
    return named if "family" in named or "given" in named else {}


def _is_lower_case(word: str) -> bool:
    """A word in plain braces has no case to BibTeX; one that begins with an accent has the case of its letter."""
    if word.startswith("{") and not word.startswith(("{\\", "{}")):
        return False
    return next((letter.islower() for letter in to_text(word) if letter.isalpha()), False)


@lru_cache(maxsize=1 << 16)
def _signatures(latex: str, from_dblp: bool) -> tuple[Signature, ...]:
    """No one for an empty name, and several where commas stand in place of "and"."""
    if from_dblp and _PLAIN_WORDS.fullmatch(latex):
        return (Signature(latex.replace("{-}", "-"), loose=True),)
    sections = _split(latex, _COMMA) if "," in latex else [latex]
    if len(sections) > 2 and "=" not in latex and all(" " in section for section in sections):
        return tuple(person for section in sections for person in _signatures(section, from_dblp))
    if from_dblp and len(sections) == 1 and not latex.endswith("}"):
        # dblp does not say where a family name starts, and its lower-case words are often given names.
        name, family = to_text(latex), ""
    else:
        name, family = _name_and_family(latex, family_is_marked=len(sections) > 1 and sections[-1] not in SUFFIXES)
    return (Signature(name, loose=not homonym_number(name), family=family),) if name else ()


def _name_and_family(latex: str, family_is_marked: bool) -> tuple[str, str]:
    """The family name is left empty where it was not marked and would be guessed rightly."""
    if not latex:
        return "", ""
    parts = name_parts(latex)
    name = " ".join(filter(None, parts))
    family = f"{parts.particle} {parts.last}".strip()
    misleads_bibtex = homonym_number(name) or name.islower() or parts.last[1:] == "."
    if not family_is_marked and (misleads_bibtex or split(Signature(name)).family == family):
        return name, ""
    return name, family
