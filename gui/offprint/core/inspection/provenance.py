"""Trace one field of a record to the triples and files that it came from."""

from itertools import islice
from urllib.parse import unquote

from msgspec import Struct

from offprint.core.formats.d2r import vocabulary as d2r_vocabulary
from offprint.core.formats.rdf import dblp_schema
from offprint.core.formats.rdf.graph import NAMES, by_subject, describe, name_in_iri
from offprint.core.formats.rdf.terms import Triple, is_blank, is_literal, value
from offprint.core.inspection.resources import facts_of
from offprint.core.library.library import Library, Statement
from offprint.core.records.identifiers import bare_doi
from offprint.core.records.model import STATED, Publication
from offprint.core.records.names import cited
from offprint.core.records.text import clean, clean_pages, clean_title

_CLEANERS = {"title": clean_title, "pages": clean_pages, "doi": bare_doi}


class Witness(Struct, frozen=True):
    """What one file says of the field."""

    file: str
    value: str
    repairs: list[str]
    agrees: bool


class Trace(Struct, frozen=True):
    """Where one field of a record came from."""

    field: str
    triples: set[Triple]
    witnesses: list[Witness]
    corrected: bool


def shown(record: Publication, field: str) -> str:
    """A field's value as the user reads it."""
    if field in ("authors", "editors"):
        return ", ".join(cited(person.name) for person in getattr(record, field))
    if field == "type":
        return record.type_label
    return str(getattr(record, "link" if field == "url" else field) or "")


def _sources(triples: list[Triple], field: str) -> list[Triple]:
    """The record's triples for a field, with those of the blank nodes that they lead to."""
    names = {*dblp_schema.FIELDS.get(field, ()), *d2r_vocabulary.FIELDS.get(field, ())}
    graph = by_subject(triples)
    direct = [triple for triple in triples if triple[0] == triples[0][0] and NAMES[triple[1]] in names]
    if field == "doi":
        direct = [triple for triple in direct if bare_doi(value(triple[2]))]
    if field == "title":
        direct = [triple for triple in direct if NAMES[triple[1]] != "rdfs:label"] or direct
    nested = []
    for _, _, term in direct:
        if is_blank(term) and term in graph:
            nested += describe(term, graph)[0]
    return direct + nested


def _before_and_after(field: str, term: str) -> tuple[str, str]:
    """A term's text as the file has it, and as the record has it. Both are empty if the record takes no text of it."""
    text = value(term)
    if is_literal(term):
        return text, _CLEANERS.get(field, clean)(text)
    if "/authors/" in text and (name := name_in_iri(text)):
        return unquote(text.rpartition("/")[2]).replace("_", " "), name
    return "", ""


def _explain_repair(field: str, before: str, after: str) -> str:
    if before == f"{after}.":
        return "dblp's final period is no part of the title"
    if field == "doi":
        cause = "it was escaped or wrapped"
    elif len(before) > len(after) and not before.isascii() and not after.isascii():
        cause = "UTF-8 was read in another encoding"
    else:
        cause = "tidied"
    return f"{before[:120]} → {after[:120]} ({cause})"


def _agrees(claim: Publication, record: Publication, field: str) -> bool:
    if field == "authors" and (claim.partial or claim.order != STATED):
        return {cited(author.name) for author in claim.authors} <= {cited(author.name) for author in record.authors}
    claimed, merged = shown(claim, field), shown(record, field)
    if field == "doi":
        claimed, merged = claimed.lower(), merged.lower()
    return not claimed or claimed == merged


def _witness(statement: Statement, record: Publication, field: str) -> Witness | None:
    claim, triples = statement.claim, _sources(statement.triples, field)
    if not isinstance(claim, Publication) or not triples:
        return None
    repairs = dict.fromkeys(_before_and_after(field, term) for _, _, term in triples)
    changed = [_explain_repair(field, before, after) for before, after in repairs if before != after]
    return Witness(statement.file, shown(claim, field), changed, _agrees(claim, record, field))


def trace(library: Library, record: Publication, field: str) -> Trace:
    """The triples and files behind a field. Blank nodes are labelled as `resources.look_up` labels them."""
    statements = library.statements(record.key)
    facts = iter(facts_of(statements))
    triples: set[Triple] = set()
    for statement in statements:
        labelled = [fact.triple for fact in islice(facts, len(statement.triples))]
        triples.update(_sources(labelled, field))
    witnesses = [witness for statement in statements if (witness := _witness(statement, record, field))]
    return Trace(field, triples, witnesses, field in record.corrected)
