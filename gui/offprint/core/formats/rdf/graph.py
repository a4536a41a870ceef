"""A set of triples by subject, as the vocabulary mappings read it."""

import html
import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.terms import Triple, expand, prefixed, value
from offprint.core.records.identifiers import dblp_key, person_id
from offprint.core.records.model import person_key
from offprint.core.records.names import undo_mac_roman
from offprint.core.records.text import clean

Graph = dict[str, list[Triple]]  # By subject.
Properties = dict[str, list[str]]  # One subject's objects, by the short name of their predicate.

_ANY_DBLP_SCHEMA = re.compile(r"<https?://dblp\.(?:org|uni-trier\.de|dagstuhl\.de)/rdf/schema[0-9-]*#(\w+)>")
_NAMED_IN_IRI = re.compile(r"/d2r/(?:resource|page)/authors/([^/]+)$|/pers/(?:hd/)?\w/([^/:.]+)(?::([^/:.]*))?$")
_DOCUMENT = (".ttl", ".nt", ".rdf", ".xml", ".html", ".bib")
_RECORDS = "https://dblp.org/rec/"
_PEOPLE = "https://dblp.org/pid/"
_REST = expand("rdf:rest")


class _Names(dict[str, str]):
    """Predicates and classes by short name: bare for any version of dblp's schema, else prefixed."""

    def __missing__(self, term: str) -> str:
        if len(self) > 10_000:
            self.clear()
        found = _ANY_DBLP_SCHEMA.fullmatch(term)
        name = self[term] = found[1] if found else prefixed(term)
        return name


NAMES = _Names()


def by_subject(triples: Iterable[Triple]) -> Graph:
    graph: Graph = {}
    for subject, run in groupby(triples, itemgetter(0)):
        if subject in graph:
            graph[subject] += run
        else:
            graph[subject] = list(run)
    return graph


def properties(triples: Iterable[Triple]) -> Properties:
    found: Properties = {}
    for _, predicate, term in triples:
        name = NAMES[predicate]
        if name in found:
            found[name].append(term)
        else:
            found[name] = [term]
    return found


def text_of(found: Properties, *names: str) -> str:
    """The value of the first of these properties that is present; of several values, the first in text order."""
    for name in names:
        if name in found:
            terms = found[name]
            return clean(value(terms[0]) if len(terms) == 1 else min(map(value, terms)))
    return ""


def texts_of(found: Properties, *names: str) -> list[str]:
    """Every distinct value, property by property."""
    texts: list[str] = []
    for name in names:
        if name in found:
            texts += sorted(map(value, found[name]))
    return list(dict.fromkeys(texts)) if len(texts) > 1 else texts


def describe(subject: str, graph: Graph) -> tuple[list[Triple], list[str]]:
    """A subject's triples with those of its blank nodes, and these blank nodes."""
    triples = list(graph[subject])
    depths: dict[str, int] = {}
    for owner, predicate, term in triples:  # The list grows while it is walked.
        if term[0] == "_" and term not in depths and term != subject:
            depth = depths[term] = depths.get(owner, 0) + (predicate != _REST)
            triples += graph.get(term, ())
            if depth > limits.NESTING:
                raise OffprintError(f"{subject} nests more than {limits.NESTING} blank nodes")
    if len(triples) > limits.RECORD_TRIPLES:
        raise OffprintError(f"{subject} has more than {limits.RECORD_TRIPLES:,} triples")
    return triples, list(depths)


def name_in_iri(address: str) -> str:
    """The name that D2R's and dblp's older person IRIs spell out; empty for others."""
    found = _NAMED_IN_IRI.search(address)
    if not found:
        return ""
    in_d2r, last, given = found.groups()
    if in_d2r:
        return undo_mac_roman(_unspell(in_d2r))
    number = ""
    if numbered := re.fullmatch(r"(.*)_([0-9]{4})", last, re.DOTALL):
        last, number = numbered.groups()
    return clean(_unspell(f"{given or ''}_{last}") + f" {number}")


def _unspell(text: str) -> str:
    """`J=uuml=rgen_K=_M=eacute=tz=Lee` is Jürgen K. Métz-Lee."""
    text = re.sub(
        r"=([A-Za-z]{1,2}(?:acute|grave|circ|uml|tilde|cedil|ring|slash|lig)|eth|ETH|thorn|THORN)=",
        lambda found: html.unescape(f"&{found[1]};"),
        unquote(text),
    )
    return re.sub(r"=(?=\w)(?!_)", "-", re.sub(r"==", ".-", text)).replace("=", ".").replace("_", " ")


def pid_in_iri(address: str) -> str:
    """The dblp id in a person's IRI; empty for others. Today's form is told without a regular expression, for speed."""
    if address.startswith(_PEOPLE) and "." not in (pid := address.removeprefix(_PEOPLE)):
        return pid
    return person_id(address)


def key_of(subject: str) -> str:
    """The key under which the library files a subject: a record's, a person's, or the IRI itself."""
    address = value(subject)
    if address.endswith(_DOCUMENT):  # dblp's note about a record's file is not the record.
        return address
    if address.startswith(_RECORDS) and "%" not in address:
        return address.removeprefix(_RECORDS)
    if pid := pid_in_iri(address):
        return person_key(pid)
    if name := name_in_iri(address):
        return person_key("", name)
    return dblp_key(address) or address
