"""Parse XML, or a chunk of it, into the elements that hold records. No DTD is needed or read."""

import re
from collections.abc import Iterator
from html.entities import name2codepoint
from typing import Any

from lxml import etree

from offprint.core.errors import OffprintError
from offprint.core.formats.batch import Batch, Problem

Element = Any  # lxml has no types.

_HTML_ENTITIES = {name.encode(): b"&#%d;" % code for name, code in name2codepoint.items()}
_ENTITY = re.compile(rb"&([A-Za-z][\w.-]*+);")
_COMMENT = re.compile(rb"(?s)<!--.*?(?:-->|\Z)")
_ROOT = re.compile(r"<(dblp|dblpperson|bht|result)(?:\s[^<>]*)?(?<!/)>")
_PARSER_ADVICE = re.compile(r"(?s),? (use XML_PARSE_HUGE.*|line \d+, column \d+.*)")


def start_tags(tags: tuple[str, ...]) -> re.Pattern[bytes]:
    """Matches the start of an element with one of `tags`; group 1 is the tag."""
    return re.compile(rf"<({'|'.join(tags)})[\s>]".encode())


def elements(
    data: bytes, tags: tuple[str, ...], entities: dict[str, str], encoding: str, batch: Batch
) -> Iterator[tuple[Element, int]]:
    """Each element with one of `tags`, and its line. `encoding` is the declared one, or empty for UTF-8.

    If the data is not well formed they are parsed one by one, so that a broken one costs only itself.
    """
    parser = _parser(encoding)
    data = _expand(data, entities)
    try:
        root = etree.fromstring(b"<chunk>%b</chunk>" % data, parser)
    except etree.XMLSyntaxError:
        yield from _one_by_one(data, tags, parser, batch)
    else:
        for element in root.iter(*tags):
            yield element, element.sourceline


def is_well_formed(chunk: bytes) -> bool:
    """Whether a run of elements in ASCII, with no entities but XML's own, is sound."""
    try:
        etree.fromstring(b"<chunk>%b</chunk>" % chunk, _parser(""))
    except etree.XMLSyntaxError:
        return False
    return True


def _parser(encoding: str) -> Any:
    try:
        return etree.XMLParser(
            encoding=encoding or None,
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
        )
    except (LookupError, ValueError):  # The second for a control character in the name.
        raise OffprintError(f"it declares the encoding {encoding[:40]}, which is unknown") from None


def _expand(data: bytes, entities: dict[str, str]) -> bytes:
    """Replace the named entities of dblp's DTD, which are HTML's, and those that the document declares."""
    declared = {name.encode(): text.encode("ascii", "xmlcharrefreplace") for name, text in entities.items()}
    known = _HTML_ENTITIES | declared
    return _ENTITY.sub(lambda found: known.get(found[1], found[0]), data)


def _one_by_one(data: bytes, tags: tuple[str, ...], parser: Any, batch: Batch) -> Iterator[tuple[Element, int]]:
    data = _COMMENT.sub(lambda found: b"\n" * found[0].count(b"\n"), data)
    starts = list(start_tags(tags).finditer(data))
    lines_above = position = 0
    for start, following in zip(starts, [*starts[1:], None], strict=False):
        lines_above += data.count(b"\n", position, start.start())
        position = start.start()
        piece = data[position : following.start() if following else None]
        end = re.search(rb"</%b\s*>|^<[^<>]*/>" % start[1], piece)
        if not end:
            cause = f"<{start[1].decode()}> is never closed" if following else "the file is cut short"
            batch.skip(cause, lines_above + 1, cut_short=not following)
            continue
        try:
            element = etree.fromstring(piece[: end.end()], parser)
        except etree.XMLSyntaxError as error:
            batch.skip(_PARSER_ADVICE.sub("", str(error)), lines_above + (error.lineno or 1))
        else:
            yield element, lines_above + element.sourceline


def cut_short(tail: bytes, head: str) -> Problem | None:
    """The problem, if the root that opens in `head` is not closed in `tail`. A cut between records shows only so."""
    root = _ROOT.search(head)
    if root and f"</{root[1]}".encode() not in tail:
        return Problem(f"the file is cut short: <{root[1]}> is never closed", cut_short=True)
    return None


def inner_text(element: Element) -> str:
    return "".join(element.itertext()) if len(element) else element.text or ""
