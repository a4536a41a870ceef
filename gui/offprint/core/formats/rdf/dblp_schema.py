"""Map resources in dblp's own vocabulary, today's and the older ones, to records."""

from collections.abc import Callable
from operator import attrgetter

from msgspec.structs import replace

from offprint.core.formats.rdf.graph import (
    NAMES,
    Graph,
    Properties,
    name_in_iri,
    pid_in_iri,
    properties,
    text_of,
    texts_of,
)
from offprint.core.formats.rdf.terms import value
from offprint.core.records.author_order import arrange
from offprint.core.records.identifiers import bare_doi, bare_orcid, dblp_key, joint_venues, sort_links
from offprint.core.records.model import HABILITATION, STATED, TYPES, Person, Publication, Signature, person_key
from offprint.core.records.names import undo_mac_roman
from offprint.core.records.text import clean, clean_pages, clean_title, month_in, year_in

# The predicates that each field is read from, best first.
FIELDS = {
    "title": ("title",),
    "type": ("bibtexType", "publicationType", "rdf:type"),
    "authors": ("hasSignature", "orderedCreators", "authoredBy"),
    "editors": ("editedBy",),
    "year": ("yearOfEvent", "yearOfPublication"),  # dblp's XML and BibTeX give the year of the event.
    "month": ("monthOfPublication",),
    "venue": ("publishedInJournal", "publishedInBook", "publishedIn"),
    "book_title": ("swrc:booktitle",),
    "part_of": ("publishedAsPartOf",),
    "volume": ("publishedInJournalVolume", "publishedInSeriesVolume"),
    "number": ("publishedInJournalVolumeIssue",),
    "pages": ("pagination", "pageNumbers"),
    "doi": ("doi",),
    "url": ("primaryDocumentPage", "primaryElectronicEdition", "documentPage", "otherElectronicEdition"),
    "publisher": ("publishedBy",),
    "series": ("publishedInSeries",),
    "isbn": ("isbn", "isbn13"),
    "school": ("thesisAcceptedBySchool",),
    "address": ("publishersAddress",),
    "chapter": ("publishedInBookChapter",),
    "note": ("publicationNote",),
    "joint_venues": ("publishedInStream",),
}
SIGNS = frozenset(name for names in FIELDS.values() for name in names if ":" not in name)
_RARE = ("book_title", "publisher", "series", "isbn", "school", "address", "chapter", "note")
_RARE_SIGNS = frozenset(name for field in _RARE for name in FIELDS[field])
_CLASSES = {"Editorship": "proceedings", "Reference": "incollection", "Informal": "preprint"}
_NAME_PROPERTIES = ("primaryCreatorName", "primaryFullCreatorName", "primaryFullPersonName", "foaf:name")
PERSON_SIGNS = frozenset({*_NAME_PROPERTIES, "creatorName", "otherFullPersonName"})

_BY_POSITION = attrgetter("position", "name")

Identify = Callable[[str], Signature]


def publication(key: str, found: Properties, graph: Graph, identify: Identify) -> Publication:
    """The record that a resource's properties describe. `identify` names a person whom it only refers to."""
    authors, editors = _creators(found, graph, identify)
    stated_count = small_number(text_of(found, "numberOfCreators"))
    partial = bool(authors) and len(authors) + len(editors) < stated_count
    ordered, order, gaps = _in_order(key, authors, partial)
    doi = bare_doi(value(max(found["doi"]))) if "doi" in found else ""
    doi, url, links = sort_links(texts_of(found, *FIELDS["url"]), doi)
    part_of = text_of(found, "publishedAsPartOf")
    classes = _classes(found)
    record = Publication(
        key,
        type=type_of(text_of(found, "bibtexType"), classes),
        title=clean_title(text_of(found, "title")),
        authors=ordered,
        order=order,
        partial=partial or gaps,
        editors=_in_order("", editors, False)[0] if editors else (),
        year=year_in(text_of(found, *FIELDS["year"])),
        month=month_in(text_of(found, "monthOfPublication")) if "monthOfPublication" in found else None,
        venue=text_of(found, *FIELDS["venue"]),
        part_of=part_of and dblp_key(part_of),
        volume=text_of(found, *FIELDS["volume"]),
        number=text_of(found, "publishedInJournalVolumeIssue"),
        pages=clean_pages(text_of(found, "pagination", "pageNumbers")),
        doi=doi,
        url=url,
        links=links,
        withdrawn="Withdrawn" in classes,
        joint_venues=joint_venues(key, texts_of(found, "publishedInStream")),
    )
    if _RARE_SIGNS.isdisjoint(found):
        return record
    rare = {field: text_of(found, *FIELDS[field]).removeprefix("urn:isbn:") for field in _RARE}
    if record.venue == rare["series"]:  # `publishedIn` falls back to the series, which is no venue.
        rare["venue"] = ""
    if record.type == "phdthesis" and "habil" in rare["note"].lower():
        rare["genre"] = HABILITATION
    return replace(record, **rare)


def small_number(text: str) -> int:
    """A count or a position; 0 if the text is not one."""
    return int(text) if text.isdecimal() and len(text) < 9 else 0


def _creators(found: Properties, graph: Graph, identify: Identify) -> tuple[list[Signature], list[Signature]]:
    """The authors and the editors: from their signatures, or else from the plain links to them."""
    authors, editors = _signatures(found, graph, identify)
    if "editedBy" in found and not editors:
        editors = _listed(found, graph, identify, "editedBy")
    if "authoredBy" in found:
        if len(authors) < len(set(found["authoredBy"])):
            signed = {author.pid or author.name for author in authors}
            listed = _listed(found, graph, identify, "authoredBy")
            authors += [author for author in listed if (author.pid or author.name) not in signed]
    elif "orderedCreators" in found and not authors and not editors:
        authors = _listed(found, graph, identify, "")
    return authors, editors


def _classes(found: Properties) -> list[str]:
    return [NAMES[term] for term in found.get("rdf:type", []) + found.get("publicationType", [])]


def type_of(bibtex_type: str, classes: list[str]) -> str:
    """A record's type, from the IRI of its BibTeX type and the short names of its classes."""
    stated = bibtex_type.rpartition("#")[2].lower()
    if stated == "article" and "Informal" in classes:
        return "preprint"
    if stated in TYPES and stated != "misc":
        return stated
    types = [_CLASSES.get(name, name.lower()) for name in classes]
    return min(TYPES.keys() & types, default="misc")


def _signatures(found: Properties, graph: Graph, identify: Identify) -> tuple[list[Signature], list[Signature]]:
    authors: list[Signature] = []
    editors: list[Signature] = []
    edited, authored = set(found.get("editedBy", ())), set(found.get("authoredBy", ()))
    for node in set(found.get("hasSignature", ())):
        said = {NAMES[predicate]: term for _, predicate, term in graph.get(node, ())}
        creator = said.get("signatureCreator", "")
        if "signatureDblpName" in said:
            name, pid = clean(value(said["signatureDblpName"])), creator and pid_in_iri(creator[1:-1])
        elif creator:
            known = identify(creator)
            name, pid = known.name, known.pid
        else:
            continue
        signature = Signature(
            name,
            pid,
            bare_orcid(said["signatureOrcid"]) if "signatureOrcid" in said else "",
            position=small_number(value(said.get("signatureOrdinal", '""'))),
        )
        is_editor = False
        if edited or creator not in authored:
            kinds = [term for _, _, term in graph[node] if term.endswith("rSignature>")]
            is_editor = kinds[0].endswith("EditorSignature>") if kinds else creator in edited
        if name:
            (editors if is_editor else authors).append(signature)
    return _without_repeats(authors), _without_repeats(editors)


def _without_repeats(signatures: list[Signature]) -> list[Signature]:
    """A person signs once at a position. A file that describes a record twice has two blank nodes that say so."""
    kept = [signature for signature in signatures if not signature.position]
    by_place = {}
    for signature in sorted(signatures, key=attrgetter("orcid", "name")):  # The last stays, so an ORCID is kept.
        if signature.position:
            by_place[signature.position, signature.pid or signature.name] = signature
    return [*kept, *by_place.values()]


def _list_members(cell: str, graph: Graph) -> list[str]:
    """The members of the rdf:List that begins at `cell`, each once. A list that loops ends there."""
    members: list[str] = []
    seen = set()
    while cell in graph and cell not in seen:
        seen.add(cell)
        said = properties(graph[cell])
        members += said.get("rdf:first", ())
        cell = min(said.get("rdf:rest", [""]))
    return list(dict.fromkeys(members))


def _listed(found: Properties, graph: Graph, identify: Identify, role: str) -> list[Signature]:
    """The people in a role, or all if it is empty, with their positions in the older dumps' rdf:List."""
    members = _list_members(min(found.get("orderedCreators", [""])), graph)
    people = set(found[role] if role else members)
    in_role = [term for term in members if term in people]
    positions = {term: position for position, term in enumerate(in_role, 1)}
    return [replace(identify(term), position=positions.get(term, 0)) for term in sorted(people)]


def _in_order(key: str, people: list[Signature], partial: bool) -> tuple[tuple[Signature, ...], str, bool]:
    """The list in order, how sure that is, and whether stated positions show that someone is missing."""
    people.sort(key=_BY_POSITION)
    positions = [person.position for person in people]
    if positions == list(range(1, len(people) + 1)) and not partial:
        return tuple([Signature(person.name, person.pid, person.orcid) for person in people]), STATED, False
    if positions and positions[0] and len(set(positions)) == len(positions):
        return tuple(people), STATED, True
    return *arrange(key, people), False


def person(subject: str, found: Properties) -> Person | None:
    """A person in any of the vocabularies, if the triples or the IRI give a name."""
    address = value(subject)
    pid = pid_in_iri(address)
    spelled = "" if pid else name_in_iri(address)
    main = text_of(found, *_NAME_PROPERTIES) or spelled or text_of(found, "creatorName", "rdfs:label")
    if "foaf:name" in found:
        main = undo_mac_roman(main)
    if not main:
        return None
    aliases = [clean(name) for name in texts_of(found, "creatorName", "otherFullCreatorName", "otherFullPersonName")]
    same = [link for link in texts_of(found, "orcid", "owl:sameAs") if "orcid.org" in link]
    return Person(
        person_key(pid, spelled or main),
        tuple(dict.fromkeys([main, *(name for name in aliases if name and "," not in name)])),
        pid,
        affiliations=tuple(map(clean, texts_of(found, "primaryAffiliation", "affiliation", "otherAffiliation"))),
        links=tuple(texts_of(found, "primaryHomepage", "homepage", "foaf:homepage", "webpage")),
        orcid=bare_orcid(same[0]) if same else "",
        pooled="AmbiguousCreator" in _classes(found),
    )
