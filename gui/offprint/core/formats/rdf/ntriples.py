"""Split N-Triples and N-Quads into terms. Ordinary lines take one pattern; any other goes to pyoxigraph."""

import re

import pyoxigraph

from offprint.core import limits
from offprint.core.formats.batch import Problem
from offprint.core.formats.rdf.terms import Triple

# A set that names its characters is scanned three times as fast as one that names the others, so ASCII is tried first.
IRI_CHARACTER = r"[!#-;=?-\[\]_a-z~]"
_PLAIN_TEXT = r"[ !#-\[\]-~]*+"
_ESCAPE = r'\\(?:[tbnrf"\\]|u[0-9A-Fa-f]{4}|U000[0-9A-Fa-f]{5})'
ASCII_IRI = rf"<[a-z]++:{IRI_CHARACTER}*+>"
BLANK = r"_:[A-Za-z0-9_]++"
STRING_TEXT = rf'{_PLAIN_TEXT}(?:(?:{_ESCAPE}|[^"\\\n]){_PLAIN_TEXT})*+'
OBJECT = rf'(?:{ASCII_IRI}|"{STRING_TEXT}"(?:\^\^{ASCII_IRI}|@[a-z]++|))'  # Not a blank node.

_IRI = rf'<[a-z]++:{IRI_CHARACTER}*+[^\x00- <>"{{}}|^`\\\x7f-\x9f]*+>'
_LITERAL = rf'"{STRING_TEXT}"(?:\^\^{_IRI}|@[a-z]++)?'
# Matches any line. The three groups are its terms if it is an ordinary triple, and are empty if not.
_LINE = re.compile(rf"({_IRI}|{BLANK}) ({_IRI}) ({_IRI}|{_LITERAL}|{BLANK}) (?:{_IRI} )?\.\n++|[^\n]*+\n++")
_UNUSUAL_LINE = ("", "", "")


def cut(data: bytes) -> int:
    """Where a chunk may end: at a blank line, which dumps put between records, or else after the last whole line."""
    blank = data.rfind(b"\n\n", len(data) // 2)
    return blank + 2 if blank >= 0 else data.rfind(b"\n") + 1


def parse(text: str) -> tuple[list[Triple], list[Problem]]:
    """The triples of every sound line. Graph names are dropped."""
    if not text.endswith("\n"):
        text += "\n"
    triples: list[Triple] = _LINE.findall(text)
    if _UNUSUAL_LINE not in triples:
        return triples, []
    triples, problems = [], []
    line = 1
    for found in _LINE.finditer(text):
        if found[1]:
            triples.append((found[1], found[2], found[3]))
        else:
            try:
                triples += _parse_unusual(found[0])
            except (SyntaxError, MemoryError) as error:
                unfinished = found.end() == len(text) and not found[0].rstrip().endswith(".")
                cause = "the file is cut short here" if unfinished else syntax_cause(error)
                cause += f"; the line was skipped: {found[0].strip()[:80]}"
                problems.append(Problem(cause, line, cut_short=unfinished))
        line += found[0].count("\n")
    return triples, problems


def _parse_unusual(line: str) -> list[Triple]:
    quads = list(pyoxigraph.parse(line, pyoxigraph.RdfFormat.N_QUADS))
    if any(isinstance(quad.object, pyoxigraph.Triple) for quad in quads):
        raise SyntaxError("a triple used as a term is not supported")
    return [(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads]


def has_only_short_lines(text: str) -> bool:
    """Whether no field can be past the limit, which is quicker to see here than field by field."""
    window = limits.FIELD_CHARACTERS // 2
    return all(text.find("\n", start, start + window) >= 0 for start in range(0, len(text) - window, window))


def syntax_cause(error: BaseException) -> str:
    """pyoxigraph's message without its own idea of the position."""
    return re.sub(r"^Parser error (?:at|between) [^:]*: ", "", str(getattr(error, "msg", None) or error))[:300]
