"""Tell a file's format from its first lines, whatever its name and whatever stands on top."""

import re
from enum import Enum

from offprint.core.errors import OffprintError


class Format(Enum):
    """The value is the name that the user sees."""

    N_TRIPLES = "N-Triples"  # N-Quads too.
    TURTLE = "Turtle"
    RDF_XML = "RDF/XML"
    JSON_LD = "JSON-LD"
    D2R = "D2R page"
    XML = "dblp XML"
    SEARCH_XML = "dblp search result (XML)"
    SEARCH_JSON = "dblp search result (JSON)"
    BIBTEX = "BibTeX"

    @property
    def is_rdf(self) -> bool:
        return self in (Format.N_TRIPLES, Format.TURTLE, Format.RDF_XML, Format.JSON_LD, Format.D2R)


class NotData(OffprintError):
    """The file is in none of our formats; the message says what it is."""


_OPENING = re.compile(
    r"""^[ \t]*+(?:
        (?P<turtle>@prefix\s|@base\s|prefix\s++[\w.-]*+:\s*+<|base\s++<)
      | (?P<triples>(?:<[a-z][\w+.-]*+:[^\s<>]*+>|_:\S++)\s*+(?:<[a-z][\w+.-]*+:[^\s<>=]*+[=>]|a\s))
      | (?P<markup><[?!a-z])
      | (?P<json>\{\s*+"|\[\s*+\{)
      | (?P<bibtex>@[ \t]*+(?:(?:string|preamble|comment)\s*+[{(]|[a-z]++\s*+[{(]\s*+[^\s,{}()]*+\s*+,))
      | (?P<d2r>(?:is\s)?(?:dc|dcterms|foaf|rdfs?|owl|swrc):\w++[ \t\xa0]++\S)
    )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_MARKUP = re.compile(
    r"""<(?:(?P<xml>dblp(?:person)?[\s>/]|bht[\s>]|(?:article|inproceedings|proceedings|book|incollection|phdthesis
        |mastersthesis|data|www)\s[^<>]*?\bkey\s*=)
      | (?P<search>hits[\s>/])
      | (?P<rdf>(?:[\w.-]++:)?(?:RDF|Description)\s))""",
    re.VERBOSE,
)


def recognise(head: str) -> tuple[Format, int]:
    """The format, and where in `head` the data starts."""
    if not head.strip():
        raise NotData("this file is empty")
    markup_seen = False
    for found in _OPENING.finditer(head):
        start = found.start(found.lastgroup or 0)
        match found.lastgroup:
            case "turtle":
                return Format.TURTLE, start
            case "triples":
                abbreviated = re.search(
                    r"(?m)^[^#\n]*+(?:#[^\s<>]*+>[^#\n]*+)*+(?<=[;,\[])$|> a <",
                    head[start : start + 20_000].rpartition("\n")[0],
                )
                return Format.TURTLE if abbreviated else Format.N_TRIPLES, start
            case "bibtex":
                return Format.BIBTEX, start
            case "d2r":
                return Format.D2R, start
            case "json" if re.search(r'"hits"\s*:|"info"\s*:\s*\{', head):
                return Format.SEARCH_JSON, start
            case "json" if re.search(r'"@(?:context|graph|id)"\s*:', head):
                return Format.JSON_LD, start
            case "markup" if not markup_seen:
                markup_seen = True
                if kind := _MARKUP.search(head, start):
                    by_group = {"xml": Format.XML, "search": Format.SEARCH_XML, "rdf": Format.RDF_XML}
                    return by_group[kind.lastgroup or ""], start
                if re.search(r"(?i)<!doctype html|<(?:html|head|body)[\s>]", head):
                    raise NotData("this is a web page, not dblp data")
    if head.startswith("PK\x03\x04"):
        raise NotData("this is a zip archive; unpack it and add the folder")
    if "\x00" in head:
        raise NotData("this is not UTF-8 text, and not dblp data in a form that Offprint reads")
    raise NotData("this is not dblp data: Offprint reads RDF, D2R pages, dblp XML, search results and BibTeX")
