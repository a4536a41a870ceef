"""Find the format that a name means, and write citations in it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from offprint.core import limits
from offprint.core.citations import triples as ntriples
from offprint.core.citations.csl import marked_text, styles
from offprint.core.citations.formats import FORMATS, Format
from offprint.core.errors import OffprintError
from offprint.core.formats import tabular
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.citation import Citation, Options
from offprint.core.formats.csl_json import writer as csl_json_writer
from offprint.core.formats.ris import writer as ris_writer


def style_file(name: str) -> Path:
    """The .csl file of an installed style, or the one whose path is `name`."""
    if path := styles.find(name):
        return path
    raise OffprintError(f"{name}: no such format or CSL style. Formats: {', '.join(FORMATS)}")


def format_named(name: str) -> Format:
    """One of `FORMATS`, an installed CSL style, or the path of a .csl file."""
    return FORMATS.get(name.lower()) or Format(name, style_file(name).stem, "txt", style=name)


def references(citations: Iterable[Citation], style: str, options: Options) -> Iterator[str]:
    """Formatted references in the style of this name, as marked text."""
    if not options.reference_list:
        return styles.references(citations, style_file(style))
    from offprint.core.citations.csl import reference_list

    listed = list(islice(citations, limits.LISTED_REFERENCES + 1))
    if len(listed) > limits.LISTED_REFERENCES:
        raise OffprintError(f"A reference list may hold at most {limits.LISTED_REFERENCES:,} works.")
    return reference_list.references(listed, styles.load(style_file(style)))


def _keys(citations: Iterable[Citation], before: str = "", after: str = "") -> Iterator[str]:
    yield before
    for number, citation in enumerate(citations):
        yield f",{citation.key}" if number else citation.key
    yield after


_BIBTEX_FLAVOURS = {
    "bibtex": bibtex_writer.STANDARD,
    "bibtex-condensed": bibtex_writer.CONDENSED,
    "bibtex-crossref": bibtex_writer.CROSSREF,
    "biblatex": bibtex_writer.BIBLATEX,
}
_OTHER_WRITERS: dict[str, Callable[[Iterable[Citation]], Iterator[str]]] = {
    "ris": ris_writer.write,
    "csl-json": csl_json_writer.write,
    "csv": tabular.write_csv,
    "jsonl": tabular.write_jsonl,
    "markdown": tabular.write_markdown,
    "nt": ntriples.write,
    "cite": partial(_keys, before="\\cite{", after="}"),
    "keys": _keys,
}


def write(citations: Iterable[Citation], format: Format, options: Options) -> Iterator[str]:
    """The citations as pieces of text."""
    if format.style:
        return (marked_text.plain(text) + "\n" for text in references(citations, format.style, options))
    if flavour := _BIBTEX_FLAVOURS.get(format.name):
        return bibtex_writer.write(citations, flavour, options.raw_links)
    return _OTHER_WRITERS[format.name](citations)
