"""Stream Turtle, RDF/XML and JSON-LD through pyoxigraph into chunks of N-Triples."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import pyoxigraph

from offprint.core import limits
from offprint.core.readers import guards
from offprint.core.readers.batch import Problem
from offprint.core.readers.contents import Contents, too_long
from offprint.core.readers.formats import Format
from offprint.core.readers.ntriples import syntax_cause

TRIPLES_A_CHUNK = 15_000
_MOST_ERRORS = 1_000
_SYNTAXES = {
    Format.TURTLE: pyoxigraph.RdfFormat.TRIG,
    Format.RDF_XML: pyoxigraph.RdfFormat.RDF_XML,
    Format.JSON_LD: pyoxigraph.RdfFormat.JSON_LD,
}


class _Feed(io.RawIOBase):
    """The parser's input. It ends where too much has gone in since a triple came out."""

    def __init__(self, first: bytes, contents: Contents | None) -> None:
        self._first = io.BytesIO(first)
        self._contents = contents
        self.hunger = 0
        self.tail = b""  # From the last end tag on.

    def read(self, size: int = -1) -> bytes:
        data = self._first.read(size)
        if not data and self._contents and self.hunger <= limits.RECORD_BYTES:
            self._first = io.BytesIO(self._contents.read(1 << 18))
            data = self._first.read(size)
        self.hunger += len(data) if self._contents else 0
        if data:
            recent = self.tail[-100:] + data
            self.tail = recent[max(recent.rfind(b"</"), 0) :]
        return data


def as_ntriples(contents: Contents, kind: Format, start: int, problems: list[Problem]) -> Iterator[bytes]:
    """Syntax errors go to `problems`. Turtle goes on after one; the other two cannot."""
    whole = contents.is_small or kind is Format.JSON_LD
    text = contents.text()[start:] if whole else ""
    skipped_lines = contents.head.count("\n", 0, start) if whole else 0
    if kind is Format.JSON_LD:
        guards.check_json_nesting(text)
    elif kind is Format.RDF_XML:
        guards.declared_entities(contents.head)
        text = re.sub(r"^<\?xml[^>]*>", "", text)  # Whatever it declares, the text is UTF-8 by now.
    feed = _Feed(text.encode(), None if whole else contents)
    parser = pyoxigraph.parse(feed, _SYNTAXES[kind], base_iri="https://dblp.org/rdf/schema")  # type: ignore[arg-type]

    def triples() -> Iterator[pyoxigraph.Triple]:
        last_line = -1
        for _ in range(_MOST_ERRORS):
            try:
                for quad in parser:
                    feed.hunger = 0
                    yield quad.triple
                return
            except (SyntaxError, MemoryError) as error:
                line = getattr(error, "lineno", None) or 0
                cause = syntax_cause(error)
                if "LoadDocumentCallback" in cause:
                    cause = "its JSON-LD context is in another document, which Offprint never loads; embed it"
                elif re.search(r"(?i)unexpected end|end of (file|input)|not found before", cause):
                    cause = f"the file is cut short ({cause})"
                if line != last_line:
                    problems.append(Problem(cause, line and line + skipped_lines))
                last_line = line
                if kind is not Format.TURTLE or isinstance(error, MemoryError):
                    return
        problems.append(Problem(f"reading stopped after {_MOST_ERRORS:,} syntax errors"))

    stream = triples()
    while chunk := pyoxigraph.serialize(islice(stream, TRIPLES_A_CHUNK), format=pyoxigraph.RdfFormat.N_TRIPLES):
        yield chunk
    if feed.hunger > limits.RECORD_BYTES:
        raise too_long()
    if kind is Format.RDF_XML and not problems and "RDF" in contents.head and b"RDF" not in feed.tail:
        problems.append(Problem("the file is cut short: its root element is never closed"))
