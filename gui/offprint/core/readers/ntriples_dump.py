"""Read the ordinary paragraphs of dblp's N-Triples dump without making an object of each triple.

A paragraph is ordinary if one pattern proves it sound and complete: it has one subject, and each blank node is
described where it is named. Its lines are stored as they came, and only those that make the claim are taken apart.
What is left goes to `resources`, which gives the same claims for any paragraph.
"""

import re

from offprint.core import limits
from offprint.core.rdf import d2r_vocabulary, dblp_schema
from offprint.core.rdf.graph import NAMES, Properties, key_of
from offprint.core.rdf.terms import PREFIXES, value
from offprint.core.readers import ntriples, resources
from offprint.core.readers.batch import Batch, typed
from offprint.core.readers.ntriples import HASTY_BLANK, HASTY_IRI, STRING
from offprint.core.records.identifiers import bare_orcid
from offprint.core.records.model import Claim, Signature
from offprint.core.records.text import clean

_END = " .\n"
_OBJECT = rf"(?:{HASTY_IRI}|{STRING}(?:\^\^{HASTY_IRI}|@[a-z]++|)) \.\n"
_BLANK_NODE = rf"({HASTY_BLANK} )\.\n(?:\2{HASTY_IRI} {_OBJECT})+"
_PARAGRAPH = re.compile(rf"(?=({HASTY_IRI}) )(?:\1 {HASTY_IRI} (?:{_OBJECT}|{_BLANK_NODE}))+\n")
_SCHEMA = re.escape(PREFIXES["dblp"])
_TYPE = re.escape(f"<{PREFIXES['rdf']}type>")
# The object of `hasSignature`, and the lines of that blank node.
_SIGNATURE = re.compile(
    rf"([^ ]++) \.\n[^ ]++ {_TYPE} <{_SCHEMA}(Author|Editor)Signature> \.\n"
    rf"[^ ]++ {_TYPE} <{_SCHEMA}Signature> \.\n"
    rf"[^ ]++ <{_SCHEMA}signatureDblpName> (.*) \.\n"
    rf"[^ ]++ <{_SCHEMA}signatureCreator> (<https://dblp\.org/pid/([^.>]++)>) \.\n"
    rf"(?:[^ ]++ <{_SCHEMA}signatureOrcid> (.*) \.\n|)"
    rf'[^ ]++ <{_SCHEMA}signatureOrdinal> "([0-9]{{1,8}})".* \.\n'
    rf"[^ ]++ <{_SCHEMA}signaturePublication> <[^>]++(?<!rSignature)>"
)
# Of these a record is not made by `signed_publication` alone.
_UNUSUAL_IN_A_RECORD = dblp_schema.PERSON_SIGNS | d2r_vocabulary.SIGNS | {"orderedCreators"}


def read(text: str, file: str) -> Batch:
    """The resources that look complete in one chunk of a file, and the strays."""
    shapes = ntriples.line_shapes(text)
    is_cut_at_blank_line = text.endswith("\n\n")
    claims, lines, rest = _take(text) if is_cut_at_blank_line and ntriples.has_sound_terms(shapes) else ([], [], text)
    batch = _read_in_full(rest, file)
    # Only the whole chunk can give a problem its line, and a stray the blank nodes that it shares.
    if claims and (batch.problems or any(term[0] == "_" for _, _, term in batch.strays)):
        batch = _read_in_full(text, file)
    else:
        batch.add_all(claims, lines)
    batch.lines = len(shapes) - 1
    return batch


def _take(text: str) -> tuple[list[Claim], list[str], str]:
    """The claims of the ordinary paragraphs, the lines of each, and the other paragraphs."""
    claims, lines, rest = [], [], []
    start = 0
    while start < len(text):
        sound = _PARAGRAPH.match(text, start, start + limits.FIELD_CHARACTERS)
        end = sound.end() if sound else text.index("\n\n", max(start - 1, 0)) + 2
        paragraph = text[start : end - 1]
        if sound and (claim := _claim(paragraph, sound[1])):
            claims.append(claim)
            lines.append(paragraph)
        else:
            rest.append(paragraph + "\n")
        start = end
    return claims, lines, "".join(rest)


def _read_in_full(text: str, file: str) -> Batch:
    triples, problems = ntriples.parse(text) if text else ([], [])
    batch = resources.read_part(triples, file, ntriples.has_only_short_lines(text), text.endswith("\n\n"))
    batch.problems += problems
    return batch


def _claim(paragraph: str, subject: str) -> Claim | None:
    """The record or person that a sound paragraph describes; None unless it is ordinary."""
    found = _properties(paragraph, subject)
    key = key_of(subject)
    if key.startswith("homepages/"):
        person = dblp_schema.person(subject, found)
        return person if person and person.key == key else None
    is_record = "title" in found and key != value(subject) and not key.startswith("names/")
    creators = is_record and _UNUSUAL_IN_A_RECORD.isdisjoint(found) and _creators(found)
    if not creators:
        return None
    record = dblp_schema.signed_publication(key, found, *creators)
    return typed(record) if record.title else None


def _properties(paragraph: str, subject: str) -> Properties:
    """The subject's objects. A blank node is followed by its own lines."""
    found: Properties = {}
    for statement in paragraph[len(subject) + 1 : -len(_END)].split(f"{_END}{subject} "):
        predicate, _, term = statement.partition(" ")
        name = NAMES[predicate]
        if name in found:
            found[name].append(term)
        else:
            found[name] = [term]
    return found


def _creators(found: Properties) -> tuple[list[Signature], list[Signature]] | None:
    """The authors and the editors; None unless each has one ordinary signature."""
    authors: list[Signature] = []
    editors: list[Signature] = []
    authored, nodes = set(found.get("authoredBy", ())), set()
    for lines in found.get("hasSignature", ()):
        said = _SIGNATURE.fullmatch(lines)
        if not said:
            return None
        node, role, name, creator, pid, orcid, position = said.groups()
        name = clean(value(name))
        if not name or node in nodes or (role == "Editor" and creator in authored):
            return None
        nodes.add(node)
        signature = Signature(name, pid, bare_orcid(orcid) if orcid else "", position=int(position))
        (editors if role == "Editor" else authors).append(signature)
    if len(authors) < len(authored) or ("editedBy" in found and not editors):
        return None
    return authors, editors
