"""Trace one field of a record to the triples and files that it came from."""

from dataclasses import dataclass
from urllib.parse import unquote

from offprint.core.inspection.resources import facts_of
from offprint.core.library.library import Library, Statement
from offprint.core.rdf import d2r_vocabulary, dblp_schema
from offprint.core.rdf.graph import NAMES, by_subject, describe, name_in_iri
from offprint.core.rdf.terms import Triple, is_blank, is_literal, value
from offprint.core.records.identifiers import bare_doi
from offprint.core.records.model import STATED, Publication
from offprint.core.records.names import cited
from offprint.core.records.text import clean, clean_pages, clean_title


@dataclass(frozen=True)
class Witness:
    """What one file says of the field."""

    file: str
    value: str
    repairs: list[str]
    agrees: bool


@dataclass(frozen=True)
class Trace:
    field: str
    triples: set[Triple]
    witnesses: list[Witness]
    corrected: bool


def shown(record: Publication, field: str) -> str:
    if field in ("authors", "editors"):
        return ", ".join(cited(person.name) for person in getattr(record, field))
    return record.type_label if field == "type" else str(getattr(record, "link" if field == "url" else field) or "")


def _sources(triples: list[Triple], field: str) -> list[Triple]:
    """The record's triples for a field, with those of the blank nodes that they lead to."""
    names = {*dblp_schema.FIELDS.get(field, ()), *d2r_vocabulary.FIELDS.get(field, ())}
    graph = by_subject(triples)
    own = [triple for triple in triples if triple[0] == triples[0][0] and NAMES[triple[1]] in names]
    if field == "doi":
        own = [triple for triple in own if bare_doi(value(triple[2]))]
    if field == "title":
        own = [triple for triple in own if NAMES[triple[1]] != "rdfs:label"] or own
    nested = [triple for _, _, term in own if is_blank(term) and term in graph for triple in describe(term, graph)[0]]
    return own + nested


def _repair(field: str, term: str) -> tuple[str, str]:
    text = value(term)
    if not is_literal(term):
        spelled = "/authors/" in text and name_in_iri(text)
        return (unquote(text.rpartition("/")[2]).replace("_", " "), spelled) if spelled else ("", "")
    return text, {"title": clean_title, "pages": clean_pages, "doi": bare_doi}.get(field, clean)(text)


def _told(field: str, before: str, after: str) -> str:
    if before == f"{after}.":
        return "dblp's final period is no part of the title"
    garbled = len(before) > len(after) and not before.isascii() and not after.isascii()
    cause = (
        "it was escaped or wrapped" if field == "doi" else "UTF-8 was read in another encoding" if garbled else "tidied"
    )
    return f"{before[:120]} → {after[:120]} ({cause})"


def _agrees(claim: Publication, record: Publication, field: str) -> bool:
    if field == "authors" and (claim.partial or claim.order != STATED):
        return {cited(author.name) for author in claim.authors} <= {cited(author.name) for author in record.authors}
    own, merged = shown(claim, field), shown(record, field)
    return not own or (own.lower() == merged.lower() if field == "doi" else own == merged)


def _witness(statement: Statement, record: Publication, field: str) -> Witness | None:
    claim, triples = statement.claim, _sources(statement.triples, field)
    if not isinstance(claim, Publication) or not triples:
        return None
    repairs = dict.fromkeys(_repair(field, term) for _, _, term in triples)
    changed = [_told(field, before, after) for before, after in repairs if before != after]
    return Witness(statement.file, shown(claim, field), changed, _agrees(claim, record, field))


def trace(library: Library, record: Publication, field: str) -> Trace:
    """The triples are labelled as `resources.look_up` labels them."""
    statements = library.statements(record.key)
    labelled = iter(facts_of(statements))
    triples = {
        triple
        for statement in statements
        for triple in _sources([next(labelled).triple for _ in statement.triples], field)
    }
    witnesses = [witness for statement in statements if (witness := _witness(statement, record, field))]
    return Trace(field, triples, witnesses, field in record.corrected)
