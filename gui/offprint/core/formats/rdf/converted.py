"""Make triples in dblp's schema for records that were read from XML, search results or BibTeX."""

from urllib.parse import quote

from offprint.core.formats.rdf.terms import PREFIXES, Triple, expand, iri, literal
from offprint.core.records.identifiers import doi_url, is_web_url, record_url
from offprint.core.records.model import LOCAL, Claim, Person, Publication, Signature

LOCAL_RECORDS = "urn:offprint:record:"
NAMED_PEOPLE = "urn:offprint:person:"

_TYPE = expand("rdf:type")
_BIBTEX_TYPES = {"preprint": "article", "data": "misc"}
_CLASSES = {
    "article": "Article",
    "inproceedings": "Inproceedings",
    "incollection": "Incollection",
    "proceedings": "Editorship",
    "data": "Data",
    "book": "Book",
    "phdthesis": "Book",
    "mastersthesis": "Book",
    "preprint": "Informal",
}


def record_iri(key: str) -> str:
    return iri(LOCAL_RECORDS + quote(key) if key.startswith(LOCAL) else record_url(key))


def person_iri(pid: str, name: str) -> str:
    return iri(PREFIXES["pid"] + pid if pid else NAMED_PEOPLE + quote(name))


def convert(claim: Claim) -> list[Triple]:
    """The triples that dblp would give for this record or person."""
    if isinstance(claim, Publication):
        return _publication(claim)
    return _person(claim) if isinstance(claim, Person) else []


def _links(urls: tuple[str, ...]) -> list[str]:
    return [iri(url) if is_web_url(url) else literal(url) for url in urls if url]


def _publication(record: Publication) -> list[Triple]:
    subject = record_iri(record.key)
    in_journal = record.type in ("article", "preprint")
    bibtex_type = _BIBTEX_TYPES.get(record.type, record.type)
    said = [("rdf:type", expand("dblp:Publication")), ("dblp:bibtexType", expand(f"bibtex:{bibtex_type.title()}"))]
    if record.type in _CLASSES:
        said.append(("rdf:type", expand(f"dblp:{_CLASSES[record.type]}")))
    if record.withdrawn:
        said.append(("rdf:type", expand("dblp:Withdrawn")))
    texts = {
        "dblp:title": record.title,
        "dblp:publishedIn": record.venue,
        "dblp:publishedInJournal" if in_journal else "dblp:publishedInBook": record.venue,
        "swrc:booktitle": record.book_title,
        "dblp:publishedInJournalVolume" if in_journal else "dblp:publishedInSeriesVolume": record.volume,
        "dblp:publishedInJournalVolumeIssue": record.number,
        "dblp:pagination": record.pages,
        "dblp:publishedBy": record.publisher,
        "dblp:publishedInSeries": record.series,
        "dblp:isbn": record.isbn,
        "dblp:thesisAcceptedBySchool": record.school,
        "dblp:publishersAddress": record.address,
        "dblp:publishedInBookChapter": record.chapter,
        "dblp:publicationNote": record.note or record.genre,
    }
    said += [(name, literal(text)) for name, text in texts.items() if text]
    if record.year:
        said.append(("dblp:yearOfPublication", literal(str(record.year), "xsd:gYear")))
    if record.month:
        said.append(("dblp:monthOfPublication", literal(f"--{record.month:02}", "xsd:gMonth")))
    if record.doi:
        said.append(("dblp:doi", iri(doi_url(record.doi))))
    said += [("dblp:primaryDocumentPage", term) for term in _links((record.link,))]
    said += [("dblp:documentPage", term) for term in _links((record.link, *record.links))]
    if record.part_of:
        said.append(("dblp:publishedAsPartOf", record_iri(record.part_of)))
    if not record.is_local:
        for venue_key in (record.venue_key, *record.other_venues):
            said.append(("dblp:publishedInStream", expand(f"streams:{venue_key}")))
    triples = [(subject, expand(name), term) for name, term in said]
    for role, link, people in (("Author", "authoredBy", record.authors), ("Editor", "editedBy", record.editors)):
        for ordinal, signature in enumerate(people, 1):
            triples += _signature(subject, role, link, ordinal, signature)
    return triples


def _signature(subject: str, role: str, link: str, ordinal: int, signature: Signature) -> list[Triple]:
    node = f"_:{role.lower()}{ordinal}"
    creator = person_iri(signature.pid, signature.name)
    triples = [
        (subject, expand(f"dblp:{link}"), creator),
        (subject, expand("dblp:hasSignature"), node),
        (node, _TYPE, expand(f"dblp:{role}Signature")),
        (node, expand("dblp:signatureDblpName"), literal(signature.name)),
        (node, expand("dblp:signatureCreator"), creator),
        (node, expand("dblp:signatureOrdinal"), literal(str(ordinal), "xsd:integer")),
    ]
    if signature.orcid:
        triples.append((node, expand("dblp:signatureOrcid"), iri("https://orcid.org/" + signature.orcid)))
    return triples


def _person(person: Person) -> list[Triple]:
    kind = "dblp:AmbiguousCreator" if person.pooled else "dblp:Person"
    said = [("rdf:type", expand(kind)), ("dblp:primaryCreatorName", literal(person.names[0]))]
    said += [("dblp:creatorName", literal(name)) for name in person.names + person.other_names]
    said += [("dblp:primaryAffiliation", literal(text)) for text in person.affiliations[:1]]
    said += [("dblp:affiliation", literal(text)) for text in person.affiliations]
    said += [("dblp:webpage", term) for term in _links(person.links)]
    if person.orcid:
        said.append(("dblp:orcid", iri("https://orcid.org/" + person.orcid)))
    return [(person_iri(person.pid, person.names[0]), expand(name), term) for name, term in said]
