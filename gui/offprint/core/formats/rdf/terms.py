"""An RDF term is its N-Triples text, so a triple is three strings, kept exactly as read."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

Triple = tuple[str, str, str]

PREFIXES = {
    "dblp": "https://dblp.org/rdf/schema#",
    "dblp2017": "https://dblp.org/rdf/schema-2017-04-18#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "dcmitype": "http://purl.org/dc/dcmitype/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "swrc": "http://swrc.ontoware.org/ontology#",
    "bibtex": "http://purl.org/net/nknouf/ns/bibtex#",
    "datacite": "http://purl.org/spar/datacite/",
    "litre": "http://purl.org/spar/literal/",
    "rec": "https://dblp.org/rec/",
    "pid": "https://dblp.org/pid/",
    "streams": "https://dblp.org/streams/",
    "publications": "https://dblp.l3s.de/d2r/resource/publications/",
    "authors": "https://dblp.l3s.de/d2r/resource/authors/",
    "conferences": "https://dblp.l3s.de/d2r/resource/conferences/",
    "journals": "https://dblp.l3s.de/d2r/resource/journals/",
}

_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)")
_LAID_OUT = re.compile(r"([^ ]++) ([^ ]++) (.*) \.\n?")
_ESCAPED = {"t": "\t", "b": "\b", "n": "\n", "r": "\r", "f": "\f"}
_TO_ESCAPE = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


def iri(text: str) -> str:
    """The term for an address, with the characters that N-Triples forbids percent-encoded."""
    return "<" + _NOT_IN_IRI.sub(lambda found: quote(found[0]), text) + ">"


@lru_cache(maxsize=1024)
def expand(name: str) -> str:
    """The term for `prefix:local`."""
    prefix, _, local = name.partition(":")
    return iri(PREFIXES[prefix] + local)


def literal(text: str, datatype: str = "") -> str:
    """The term for a text. `datatype` is a prefixed name, such as `xsd:gYear`."""
    return f'"{text.translate(_TO_ESCAPE)}"' + (f"^^{expand(datatype)}" if datatype else "")


def as_lines(triples: Iterable[Triple]) -> str:
    """The triples as N-Triples, with one space between terms."""
    return "".join([f"{subject} {predicate} {term} .\n" for subject, predicate, term in triples])


def from_lines(text: str) -> list[Triple]:
    """The triples of sound N-Triples in the layout of `as_lines`. The last line feed may be missing."""
    return _LAID_OUT.findall(text)


def is_blank(term: str) -> bool:
    return term[0] == "_"


def is_literal(term: str) -> bool:
    return term[0] == '"'


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)


def value(term: str) -> str:
    """The IRI, the literal's text, or the blank node's label."""
    if term[0] != '"':
        return term[1:-1] if term[0] == "<" else term
    text = term[1 : term.rindex('"')]
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(_unescaped, text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Some writers escape surrogate pairs.


def annotation(term: str) -> str:
    """A literal's `@language` or datatype term; empty for anything else."""
    return term[term.rindex('"') + 1 :].removeprefix("^^") if is_literal(term) else ""


def prefixed(term: str) -> str:
    """An IRI as `prefix:local` where a prefix is known; any other term's value."""
    text = value(term)
    if term[0] == "<":
        for prefix, namespace in PREFIXES.items():
            if text.startswith(namespace):
                return f"{prefix}:{text[len(namespace) :]}"
    return text


def with_blank_prefix(triples: Iterable[Triple], prefix: str) -> list[Triple]:
    """The triples with `prefix` before the label of each blank node, which keeps them apart from others' nodes."""
    start = f"_:{prefix}"
    renamed = []
    for subject, predicate, term in triples:
        if subject[0] == "_":
            subject = start + subject[2:]
        if term[0] == "_":
            term = start + term[2:]
        renamed.append((subject, predicate, term))
    return renamed


def as_text(triples: Iterable[Triple]) -> str:
    """One line for each distinct triple."""
    return as_lines(dict.fromkeys(triples))
