"""Stream Turtle, RDF/XML and JSON-LD through pyoxigraph into chunks of N-Triples."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import pyoxigraph
from pyoxigraph import RdfFormat

from offprint.core import limits
from offprint.core.formats.batch import Problem
from offprint.core.formats.rdf.ntriples import syntax_cause
from offprint.core.formats.text import guards
from offprint.core.formats.text.contents import Contents, too_long

TRIPLES_A_CHUNK = 15_000
_MOST_ERRORS = 1_000
_XML_DECLARATION = re.compile(r"^<\?xml[^>]*>")
_UNEXPECTED_END = re.compile(r"(?i)unexpected end|end of (file|input)|not found before")


class _Feed(io.RawIOBase):
    """The parser's input: `first`, then the rest of `stream`. It ends where too much has gone in for one triple."""

    def __init__(self, first: bytes, stream: Contents | None) -> None:
        self._buffer = io.BytesIO(first)
        self._stream = stream
        self.bytes_since_triple = 0
        self.tail = b""  # From the last end tag on.

    @property
    def overfed(self) -> bool:
        return self.bytes_since_triple > limits.RECORD_BYTES

    def read(self, size: int = -1) -> bytes:
        data = self._buffer.read(size)
        if self._stream:
            if not data and not self.overfed:
                self._buffer = io.BytesIO(self._stream.read(1 << 18))
                data = self._buffer.read(size)
            self.bytes_since_triple += len(data)
        if data:
            recent = self.tail[-100:] + data
            self.tail = recent[max(recent.rfind(b"</"), 0) :]
        return data


def as_ntriples(contents: Contents, syntax: RdfFormat, start: int, problems: list[Problem]) -> Iterator[bytes]:
    """The data from `start` on, in chunks of N-Triples. Syntax errors go to `problems`."""
    if syntax == RdfFormat.RDF_XML:
        guards.declared_entities(contents.head)
    if contents.is_small or syntax == RdfFormat.JSON_LD:
        text = contents.text()[start:]
        if syntax == RdfFormat.JSON_LD:
            guards.check_json_nesting(text)
        # pyoxigraph reads only UTF-8, which the text is by now, whatever it declares.
        feed = _Feed(_XML_DECLARATION.sub("", text).encode(), None)
        lines_above = contents.head.count("\n", 0, start)
    else:
        feed, lines_above = _Feed(b"", contents), 0
    triples = _triples(feed, syntax, lines_above, problems)
    while chunk := pyoxigraph.serialize(islice(triples, TRIPLES_A_CHUNK), format=RdfFormat.N_TRIPLES):
        yield chunk
    if feed.overfed:
        raise too_long()
    if syntax == RdfFormat.RDF_XML and not problems and "RDF" in contents.head and b"RDF" not in feed.tail:
        problems.append(Problem("the file is cut short: its root element is never closed", cut_short=True))


def _triples(feed: _Feed, syntax: RdfFormat, lines_above: int, problems: list[Problem]) -> Iterator[pyoxigraph.Triple]:
    """What the parser makes of `feed`. Turtle goes on after a syntax error; the other two cannot."""
    parser = pyoxigraph.parse(feed, syntax, base_iri="https://dblp.org/rdf/schema")  # type: ignore[arg-type]
    last_line = -1
    for _ in range(_MOST_ERRORS):
        try:
            for quad in parser:
                feed.bytes_since_triple = 0
                yield quad.triple
            return
        except (SyntaxError, MemoryError) as error:
            line = getattr(error, "lineno", None) or 0
            if line != last_line:
                problems.append(_problem(error, line + lines_above if line else 0))
            last_line = line
            if syntax != RdfFormat.TRIG or isinstance(error, MemoryError):
                return
    problems.append(Problem(f"reading stopped after {_MOST_ERRORS:,} syntax errors"))


def _problem(error: BaseException, line: int) -> Problem:
    """pyoxigraph tells its errors apart only by their text."""
    cause = syntax_cause(error)
    if "buffer maximal size" in cause:
        return Problem("a text or name is longer than 16 MB, so reading stopped there; is a quote never closed?", line)
    if "LoadDocumentCallback" in cause:
        return Problem("its JSON-LD context is in another document, which Offprint never loads; embed it", line)
    if _UNEXPECTED_END.search(cause):
        return Problem(f"the file is cut short ({cause})", line, cut_short=True)
    return Problem(cause, line)
