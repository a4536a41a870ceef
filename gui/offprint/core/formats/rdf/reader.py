"""Gather triples into resources, and map each through its vocabulary."""

from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.formats.batch import NOTE_KEYS, Batch, Problem, local_key
from offprint.core.formats.d2r import vocabulary as d2r_vocabulary
from offprint.core.formats.rdf import dblp_schema
from offprint.core.formats.rdf.graph import (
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
from offprint.core.formats.rdf.terms import Triple, is_literal, value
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
    """Maps the resources of a graph into a batch. The graph is `whole` if it has all that its file says of them."""

    def __init__(self, graph: Graph, file: str, whole: bool, short: bool = False) -> None:
        self._short = short
        self._graph = graph
        self._file = file
        self._whole = whole
        self.batch = Batch()
        self.taken: set[str] = set()  # The subjects whose triples belong to a resource that was dealt with.
        self._budget = _SHARING * sum(map(len, graph.values())) + 100_000

    def take(self, subject: str) -> None:
        """Map a resource with its blank nodes, unless some of it may be elsewhere in the file."""
        try:
            triples, nodes = describe(subject, self._graph)
        except OffprintError as error:
            self.taken.add(subject)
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
        self.taken.update(nodes)
        self.taken.add(subject)
        self.batch.add(claim, 0, triples, self._short and len(triples) <= limits.AUTHORS)

    def _claim(self, subject: str, found: Properties) -> Claim:
        key = key_of(subject)
        is_person = key.startswith(("homepages/", "names/"))
        if is_person or not dblp_schema.PERSON_SIGNS.isdisjoint(found):
            person = dblp_schema.person(subject, found)
            if not self._whole and not (person and person.key == key):
                raise _Elsewhere
            return person or Resource(key)
        if key == value(subject):  # The IRI holds no dblp key.
            if "title" not in found and "dc:identifier" not in found:
                return Resource(key)
            if not self._whole:
                raise _Elsewhere
            key = d2r_vocabulary.stated_key(found) or (local_key(self._file, key) if "title" in found else "")
            if not key:
                return Resource(value(subject))
        if key.startswith(NOTE_KEYS):
            return Resource(key)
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
            self.batch.skip_untitled(key)
        return replace(record, modified=self._modified(subject))

    def _modified(self, subject: str) -> str:
        """A record's date, which dblp states of the document that describes it: the record's IRI plus an ending."""
        dates = []
        for ending in ("ttl", "nt", "rdf"):
            document = self._graph.get(f"{subject[:-1]}.{ending}>", ())
            dates.append(text_of(properties(document), "dcterms:modified")[:10])
        return max(dates)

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
        objects = {term for _, _, term in chain.from_iterable(graph.values())}
        # A blank node comes after whatever it may belong to.
        subjects = sorted(graph, key=lambda subject: (subject[0] == "_", subject in objects))
    for subject in subjects:
        if subject not in mapper.taken:
            mapper.take(subject)
    return mapper.batch


def read_part(triples: list[Triple], file: str, short_lines: bool, paragraphs: bool) -> Batch:
    """Map the resources that look complete in one chunk of a file. All other triples become strays."""
    graph = by_subject(triples)
    strays: list[Triple] = []
    if not paragraphs:  # Unless it was cut at blank lines, the subjects at either end may go on in the chunk beside it.
        for subject, _, _ in triples[:1] + triples[-1:]:
            strays += graph.pop(subject, ())
    mapper = _Mapper(graph, file, whole=False, short=short_lines)
    for subject in graph:
        if subject[0] != "_":
            mapper.take(subject)
    for subject in graph:
        if subject not in mapper.taken:
            strays += graph[subject]
    if len(strays) > len(triples) // 2:  # The file is not grouped by record, so what looks complete hardly is.
        return Batch(strays=triples)
    mapper.batch.strays = strays
    return mapper.batch


def needs(graph: Graph) -> set[str]:
    """The other resources that mapping this graph may look at: people and journals."""
    linked: set[str] = set()
    named: set[str] = set()  # People whose name a signature already gives.
    for subject, triples in graph.items():
        linked.update(term for _, link, term in triples if term[0] == "<" and NAMES[link] in _LINKS)
        if subject[0] == "_" and "signatureDblpName" in (signature := properties(triples)):
            named.update(signature.get("signatureCreator", ()))
    return linked - named
