"""Gather triples into resources, and map each through its vocabulary."""

from collections.abc import Iterable

from msgspec.structs import replace

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.rdf import d2r_vocabulary, dblp_schema
from offprint.core.rdf.graph import (
    NAMES,
    Graph,
    Properties,
    by_subject,
    describe,
    key_of,
    name_in_iri,
    pid_in_iri,
    properties,
    text_of,
)
from offprint.core.rdf.terms import Triple, is_literal, value
from offprint.core.readers.batch import Batch, Problem, local_key
from offprint.core.records.merge import merge
from offprint.core.records.model import Claim, Publication, Resource, Signature
from offprint.core.records.names import undo_mac_roman

_SHARING = 10  # How many times over resources may repeat the blank nodes that they share.
_LINKS = {
    "authoredBy",
    "editedBy",
    "signatureCreator",
    "rdf:first",
    "dc:creator",
    "foaf:maker",
    "swrc:editor",
    "swrc:journal",
}


class _Elsewhere(Exception):
    """The resource cannot be mapped until the whole file has been seen."""


class _Mapper:
    def __init__(self, graph: Graph, file: str, whole: bool, short: bool = False) -> None:
        self._short = short
        self._graph = graph
        self._file = file
        self._whole = whole
        self.batch = Batch()
        self.owned: set[str] = set()
        self._budget = _SHARING * sum(map(len, graph.values())) + 100_000

    def take(self, subject: str) -> None:
        try:
            triples, nodes = describe(subject, self._graph)
        except OffprintError as error:
            self.owned.add(subject)
            self.batch.skip(str(error))
            return
        self._budget -= len(triples)
        if self._budget < 0:
            raise OffprintError("its resources share blank nodes too many times over")
        try:
            if not self._whole and not all(map(self._graph.__contains__, nodes)):
                raise _Elsewhere
            claim = self._claim(subject, properties(self._graph[subject]))
        except _Elsewhere:
            return
        self.owned.update(nodes)
        self.owned.add(subject)
        self.batch.add(claim, 0, triples, self._short and len(triples) <= limits.AUTHORS)

    def _claim(self, subject: str, found: Properties) -> Claim:
        key = key_of(subject)
        is_person = key.startswith(("homepages/", "names/"))
        if is_person or not dblp_schema.PERSON_SIGNS.isdisjoint(found):
            person = dblp_schema.person(subject, found)
            if not self._whole and not (person and person.key == key):
                raise _Elsewhere
            return person or Resource(key)
        if key == value(subject):
            if "title" not in found and "dc:identifier" not in found:
                return Resource(key)
            if not self._whole:
                raise _Elsewhere
            key = d2r_vocabulary.stated_key(found) or (local_key(self._file, key) if "title" in found else "")
            if not key:
                return Resource(value(subject))
        claims = []
        if not dblp_schema.SIGNS.isdisjoint(found):
            claims.append(dblp_schema.publication(key, found, self._graph, self._identify))
        if not d2r_vocabulary.SIGNS.isdisjoint(found):
            claims.append(d2r_vocabulary.publication(key, found, self._identify, self._label))
        record = merge(claims) if claims else Publication(key)
        if not self._whole:
            if not record.title:
                raise _Elsewhere
            return record
        if not record.title and record.type != "misc" and (record.authors or record.year):
            self.batch.skip(f"{key} has no title")
        notes = (self._graph.get(f"{subject[:-1]}.{ending}>", ()) for ending in ("ttl", "nt", "rdf"))
        return replace(record, modified=max(text_of(properties(note), "dcterms:modified")[:10] for note in notes))

    def _about(self, term: str) -> Properties:
        if not self._whole:
            raise _Elsewhere
        return properties(self._graph.get(term, ()))

    def _identify(self, term: str) -> Signature:
        if is_literal(term):
            return Signature(undo_mac_roman(value(term)))
        person = dblp_schema.person(term, self._about(term))
        if person:
            return Signature(person.names[0], person.pid)
        self.batch.problems.append(Problem(f"the author {term} has no name in this file"))
        pid = pid_in_iri(value(term))
        return Signature(name_in_iri(value(term)) or f"[{pid or value(term)}]", pid)

    def _label(self, term: str) -> str:
        return text_of(self._about(term), "rdfs:label", "dc:title")


def read_whole(graph: Graph, file: str, subjects: Iterable[str] | None = None) -> Batch:
    """Map `subjects`, or all, of a graph that holds everything that the file says of them."""
    mapper = _Mapper(graph, file, whole=True)
    if subjects is None:
        objects = {triple[2] for triples in graph.values() for triple in triples}
        subjects = sorted(graph, key=lambda subject: (subject[0] == "_", subject in objects))
    for subject in subjects:
        if subject not in mapper.owned:
            mapper.take(subject)
    return mapper.batch


def read_part(triples: list[Triple], file: str, short_lines: bool, paragraphs: bool) -> Batch:
    """Map the resources that look complete in one chunk of a file. All other triples become strays."""
    graph = by_subject(triples)
    # Unless it was cut at blank lines, the subjects at either end may go on in the chunk beside it.
    strays = [] if paragraphs else [triple for end in triples[:1] + triples[-1:] for triple in graph.pop(end[0], ())]
    mapper = _Mapper(graph, file, whole=False, short=short_lines)
    for subject in graph:
        if subject[0] != "_":
            mapper.take(subject)
    strays += [triple for subject in graph if subject not in mapper.owned for triple in graph[subject]]
    if len(strays) > len(triples) // 2:  # The file is not grouped by record, so what looks complete hardly is.
        return Batch(strays=triples)
    mapper.batch.strays = strays
    return mapper.batch


def needs(graph: Graph) -> set[str]:
    """The other resources that mapping this graph may look at: people and journals."""
    linked = {
        term for triples in graph.values() for _, link, term in triples if term[0] == "<" and NAMES[link] in _LINKS
    }
    signatures = (properties(triples) for subject, triples in graph.items() if subject[0] == "_")
    named = {term for said in signatures if "signatureDblpName" in said for term in said.get("signatureCreator", ())}
    return linked - named
