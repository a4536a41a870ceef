"""Every format that records can be cited in, by name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from offprint.core import limits
from offprint.core.citations import triples as ntriples
from offprint.core.citations.csl import marked_text, styles
from offprint.core.errors import OffprintError
from offprint.core.formats import tabular
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.citation import Citation, Options
from offprint.core.formats.csl_json import writer as csl_json_writer
from offprint.core.formats.ris import writer as ris_writer
from offprint.core.records.model import BIBTEX, CSL_JSON, RIS


@dataclass(frozen=True)
class Format:
    """A way to write citations: its name in menus, the ending of its files, and its writer."""

    label: str
    ending: str
    write: Callable[[Iterable[Citation], Options], Iterator[str]]
    keyed: bool = False  # Whether it shows citation keys.
    style: str = ""  # The CSL style of a formatted reference.
    typed_as: str = ""  # The user's entries of this format are written as they were typed.
    annotated: bool = False  # Whether it shows the user's lists and notes.
    is_ascii: bool = False  # Whether it has other scripts in Latin letters.

    @property
    def may_be_lowered(self) -> bool:
        """Whether a style decides the case of its titles."""
        return bool(self.style) or self.ending in ("bib", "json")


def style_file(name: str) -> Path:
    """The .csl file of an installed style, or the one whose path is `name`."""
    if path := styles.find(name):
        return path
    raise OffprintError(f"{name}: no such format or CSL style. Formats: {', '.join(FORMATS)}")


def references(citations: Iterable[Citation], style: str, options: Options) -> Iterator[str]:
    """Formatted references in the style of this name, as marked text."""
    if not options.reference_list:
        return styles.references(citations, style_file(style))
    from offprint.core.citations.csl import reference_list

    listed = list(islice(citations, limits.LISTED_REFERENCES + 1))
    if len(listed) > limits.LISTED_REFERENCES:
        raise OffprintError(f"A reference list may hold at most {limits.LISTED_REFERENCES:,} works.")
    return reference_list.references(listed, styles.load(style_file(style)))


def _styled(label: str, style: str) -> Format:
    def write(citations: Iterable[Citation], options: Options) -> Iterator[str]:
        return (marked_text.plain(text) + "\n" for text in references(citations, style, options))

    return Format(label, "txt", write, style=style)


def _bibtex(label: str, flavour: str) -> Format:
    def write(citations: Iterable[Citation], options: Options) -> Iterator[str]:
        return bibtex_writer.write(citations, flavour, options.raw_links)

    typed_as = "" if flavour == bibtex_writer.CONDENSED else BIBTEX
    return Format(label, "bib", write, keyed=True, typed_as=typed_as, is_ascii=flavour != bibtex_writer.BIBLATEX)


def _data(
    label: str,
    ending: str,
    write: Callable[[Iterable[Citation]], Iterator[str]],
    keyed: bool = False,
    typed_as: str = "",
    annotated: bool = False,
) -> Format:
    """A format whose writer takes no options."""
    return Format(label, ending, lambda citations, _: write(citations), keyed, typed_as=typed_as, annotated=annotated)


def _keys(citations: Iterable[Citation], before: str, after: str) -> Iterator[str]:
    yield before
    for number, citation in enumerate(citations):
        yield f",{citation.key}" if number else citation.key
    yield after


FORMATS = {
    "bibtex": _bibtex("BibTeX", bibtex_writer.STANDARD),
    "bibtex-condensed": _bibtex("BibTeX, condensed", bibtex_writer.CONDENSED),
    "bibtex-crossref": _bibtex("BibTeX with crossref", bibtex_writer.CROSSREF),
    "biblatex": _bibtex("BibLaTeX", bibtex_writer.BIBLATEX),
    "ris": _data("RIS", "ris", ris_writer.write, keyed=True, typed_as=RIS),
    "csl-json": _data("CSL-JSON", "json", csl_json_writer.write, keyed=True, typed_as=CSL_JSON),
    "csv": _data("CSV", "csv", tabular.write_csv, annotated=True),
    "jsonl": _data("JSON Lines", "jsonl", tabular.write_jsonl, annotated=True),
    "markdown": _data("Markdown", "md", tabular.write_markdown),
    "nt": _data("N-Triples", "nt", ntriples.write),
    "apa": _styled("APA", "apa"),
    "ieee": _styled("IEEE", "ieee"),
    "acm": _styled("ACM", "association-for-computing-machinery"),
    "chicago": _styled("Chicago", "chicago-author-date"),
    "mla": _styled("MLA", "modern-language-association"),
    "vancouver": _styled("Vancouver", "nlm-citation-sequence"),
    "lncs": _styled("LNCS", "springer-lecture-notes-in-computer-science"),
    "cite": _data("\\cite{…}", "tex", partial(_keys, before="\\cite{", after="}"), keyed=True),
    "keys": _data("Keys", "txt", partial(_keys, before="", after=""), keyed=True),
}


def format_named(name: str) -> Format:
    """One of `FORMATS`, an installed CSL style, or the path of a .csl file."""
    return FORMATS.get(name.lower()) or _styled(style_file(name).stem, name)


def label_of(name: str) -> str:
    """A format's name for menus and messages. Unlike `format_named`, this reads no file."""
    return FORMATS[name].label if name in FORMATS else Path(name).stem
