"""Every format that is read, and how to tell it from a file's first lines, whatever stands on top."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pyoxigraph import RdfFormat

from offprint.core.errors import OffprintError
from offprint.core.formats import citation_counts, dblp_search
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.entries import Definitions
from offprint.core.formats.csl_json import reader as csl_json_reader
from offprint.core.formats.d2r import reader as d2r_reader
from offprint.core.formats.ris import reader as ris_reader
from offprint.core.formats.ris import web_of_science
from offprint.core.formats.text.contents import Contents


@dataclass(frozen=True)
class Document:
    """A file whose format is known."""

    file: str
    contents: Contents
    start: int  # Where in the text the data starts.
    bibtex_definitions: Definitions | None = None  # The strings and preambles of all the files of its source.

    def text(self) -> str:
        return self.contents.text()

    def data(self) -> str:
        """The text without what stands above the data, such as a title or HTTP headers, but with its line numbers."""
        text = self.text()
        return "\n" * text.count("\n", 0, self.start) + text[self.start :]


@dataclass(frozen=True)
class Format:
    """A kind of file. One that has no `read` is streamed: as RDF if it has an `rdf_syntax`, else as dblp XML."""

    label: str  # The user sees it, and stores keep it.
    opening: str  # A pattern for the start of the first line of data, in any case.
    read: Callable[[Document], Batch] | None = None
    # Given a file's head and the place of its opening, tells formats with the same opening apart.
    confirms: Callable[[str, int], bool] = lambda head, start: True
    rdf_syntax: RdfFormat | None = None
    disk_factor: float = 1  # The disk that an import needs at its peak, for each unpacked byte.

    @property
    def is_rdf(self) -> bool:
        return self.rdf_syntax is not None or self is D2R


class NotData(OffprintError):
    """The file is in none of our formats; the message says what it is."""


_PREFIX = r"@prefix\s|@base\s|prefix\s++[\w.-]*+:\s*+<|base\s++<"
_TRIPLE = r"(?:<[a-z][\w+.-]*+:[^\s<>]*+>|_:\S++)\s*+(?:<[a-z][\w+.-]*+:[^\s<>=]*+[=>]|a\s)"
_TAG = r"<[?!a-z]"
_JSON = r'\{\s*+"|\[\s*+\{'
_ENTRY = r"@\s*+(?:(?:string|preamble|comment)\s*+[{(]|[a-z]++\s*+[{(]\s*+[^\r\n,{}=%]*+\s*+[,=%])"
_PROPERTY = r"(?:is\s)?(?:dc|dcterms|foaf|rdfs?|owl|swrc):\w++[ \t\xa0]++\S"

_TELLING_TAG = re.compile(
    r"""<(?:(?P<dblp>dblp(?:person)?[\s>/]|bht[\s>]|(?:article|inproceedings|proceedings|book|incollection|phdthesis
        |mastersthesis|data|www)\s[^<>]*?\bkey\s*=)
      | (?P<hits>hits[\s>/])
      | (?P<rdf>(?:[\w.-]++:)?(?:RDF|Description)\s))""",
    re.VERBOSE,
)
# A line that ends in `;`, `,` or `[` outside a comment, or `a` for rdf:type.
_TURTLE_SHORTHAND = re.compile(r"(?m)^[^#\n]*+(?:#[^\s<>]*+>[^#\n]*+)*+(?<=[;,\[])$|> a <")
_WEB_PAGE = re.compile(r"(?i)<!doctype html|<(?:html|head|body)[\s>]")


def holding(pattern: str) -> Callable[[str, int], bool]:
    """Confirms a file whose head matches `pattern` anywhere."""
    return lambda head, start: bool(re.search(pattern, head))


def _first_tag_is(kind: str) -> Callable[[str, int], bool]:
    """Confirms XML whose first telling tag is in the group `kind` of `_TELLING_TAG`."""

    def confirms(head: str, start: int) -> bool:
        found = _TELLING_TAG.search(head, start)
        return found is not None and found.lastgroup == kind

    return confirms


def _is_turtle(head: str, start: int) -> bool:
    whole_lines = head[start : start + 20_000].rpartition("\n")[0]
    return not head.startswith(("<", "_"), start) or bool(_TURTLE_SHORTHAND.search(whole_lines))


def _read_search_xml(document: Document) -> Batch:
    contents = document.contents
    return dblp_search.read_xml(contents.xml(), contents.head[document.start :], contents.xml_encoding)


def _unread(label: str, opening: str, advice: str, sign: str = "") -> Format:
    """A format of references that is only recognised, to say what to do instead. `sign` is a pattern in its head."""

    def refuse(document: Document) -> Batch:
        raise OffprintError(f"this is {label}, which Offprint does not read; {advice}")

    return Format(label, opening, refuse, holding(sign))


_EXPORT_AGAIN = "export the references as RIS or BibTeX instead"
_CONVERT = "import it into Zotero or JabRef, and export it as RIS or BibTeX"

D2R = Format("D2R page", _PROPERTY, lambda document: d2r_reader.read(document.text(), document.file))
BIBTEX = Format(
    "BibTeX", _ENTRY, lambda document: bibtex_reader.read(document.text(), document.file, document.bibtex_definitions)
)

COUNTS = Format("citation counts", citation_counts.OPENING)
# The first line that opens any format decides. If it opens several, the first that confirms wins.
FORMATS = (
    Format("Turtle", f"{_PREFIX}|{_TRIPLE}", confirms=_is_turtle, rdf_syntax=RdfFormat.TRIG, disk_factor=0.4),
    Format("N-Triples", _TRIPLE, rdf_syntax=RdfFormat.N_QUADS, disk_factor=0.16),
    Format("RDF/XML", _TAG, confirms=_first_tag_is("rdf"), rdf_syntax=RdfFormat.RDF_XML, disk_factor=0.2),
    Format("dblp XML", _TAG, confirms=_first_tag_is("dblp"), disk_factor=1.6),
    Format("dblp search result (XML)", _TAG, _read_search_xml, _first_tag_is("hits")),
    Format(
        "dblp search result (JSON)",
        _JSON,
        lambda document: dblp_search.read_json(document.data()),
        holding(r'"hits"\s*:|"info"\s*:\s*\{'),
    ),
    Format("JSON-LD", _JSON, confirms=holding(r'"@(?:context|graph|id)"\s*:'), rdf_syntax=RdfFormat.JSON_LD),
    Format("CSL-JSON", _JSON, lambda document: csl_json_reader.read(document.data()), csl_json_reader.confirms),
    Format("RIS", ris_reader.OPENING, lambda document: ris_reader.read(document.text())),
    Format("Web of Science", web_of_science.OPENING, lambda document: web_of_science.read(document.text())),
    BIBTEX,
    D2R,
    COUNTS,
    _unread("PubMed's format (MEDLINE, .nbib)", r"PMID *+- *+[0-9]", _CONVERT),
    _unread("EndNote's tagged format (.enw)", r"%0 ++[a-z]", _EXPORT_AGAIN, r"(?m)^[ \t]*+%[AT] "),
    _unread("RefWorks' tagged format", r"(?-i:RT [A-Z])", _EXPORT_AGAIN, r"(?m)^[ \t]*+T1 "),
    _unread("Web of Science's table", r"PT\tAU\t", _EXPORT_AGAIN),
    _unread("EndNote's XML", _TAG, _EXPORT_AGAIN, r"<xml>\s*+<records>"),
    _unread("PubMed's XML", _TAG, _CONVERT, r"<PubmedArticle[\s>]"),
    _unread("MODS", _TAG, _CONVERT, r"<(?:mods:)?mods(?:Collection)?[\s>]"),
    _unread("Word's list of sources", _TAG, "import it into JabRef, and save it as BibTeX", r"<b:Sources[\s>]"),
)

_OPENINGS = {kind.opening: re.compile(kind.opening, re.MULTILINE | re.IGNORECASE) for kind in FORMATS}
_ANY_OPENING = re.compile(rf"^[ \t]*+({'|'.join(_OPENINGS)})", re.MULTILINE | re.IGNORECASE)


def recognise(head: str) -> tuple[Format, int]:
    """The format of a file that starts with `head`, and where in it the data starts. Raises NotData."""
    if not head.strip():
        raise NotData("this file is empty")
    untried = list(FORMATS)  # Confirming may read the whole head, so each format is asked once.
    for found in _ANY_OPENING.finditer(head):
        start = found.start(1)
        opened = [kind for kind in untried if _OPENINGS[kind.opening].match(head, start)]
        for kind in opened:
            if kind.confirms(head, start):
                return kind, start
            untried.remove(kind)
        if any(kind.opening == _TAG for kind in opened) and _WEB_PAGE.search(head):
            raise NotData("this is a web page, not dblp data")
    if head.startswith("PK\x03\x04"):
        raise NotData("this is a zip archive; unpack it and add the folder")
    if "\x00" in head:
        raise NotData("this is not UTF-8 text, and not dblp data in a form that Offprint reads")
    raise NotData(
        "this is not dblp data: Offprint reads RDF, D2R pages, dblp XML, search results, BibTeX, RIS, CSL-JSON "
        "and tables of citation counts"
    )
