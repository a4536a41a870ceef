"""Read the ordinary paragraphs of dblp's N-Triples dump without making an object of each triple.

A paragraph is ordinary if patterns prove it sound and complete: it has one subject, and each blank node is described
where it is named. Its lines are stored as they came. What is left goes to `resources`, which gives the same claims
for any paragraph.
"""

import re

import numpy as np

from offprint.core import limits
from offprint.core.formats.batch import Batch, mark_corr_as_preprint
from offprint.core.formats.rdf import dblp_schema, ntriples
from offprint.core.formats.rdf import reader as rdf_reader
from offprint.core.formats.rdf.graph import key_of, properties
from offprint.core.formats.rdf.ntriples import ASCII_IRI, BLANK, IRI_CHARACTER, OBJECT
from offprint.core.formats.rdf.ntriples_papers import read_paper
from offprint.core.formats.rdf.terms import Triple, expand
from offprint.core.records.model import Claim, Person

_END = " .\n"
_IDENTIFIER = rf"{re.escape(expand('datacite:hasIdentifier'))} ({BLANK} )\.\n(?:\2{ASCII_IRI} {OBJECT} \.\n)+"
_PERSON = re.compile(
    rf"(?=(<https://dblp\.org/pid/{IRI_CHARACTER}*+>) )(?:\1 (?:{ASCII_IRI} {OBJECT} \.\n|{_IDENTIFIER}))+\n"
)


def read(text: str, file: str) -> Batch:
    """The resources that look complete in one chunk of a file, and the strays."""
    claims, lines, rest = _take(text) if text.endswith("\n\n") else ([], [], text)
    batch = _read_in_full(rest, file)
    # Only the whole chunk can give a problem its line, and a stray the blank nodes that it shares.
    if claims and (batch.problems or any(term[0] == "_" for _, _, term in batch.strays)):
        batch = _read_in_full(text, file)
    else:
        batch.add_all(claims, lines)
    batch.lines = _line_feeds(text)
    return batch


def _line_feeds(text: str) -> int:
    """How many the text has. `str.count` takes four times as long."""
    return int(np.count_nonzero(np.frombuffer(text.encode(errors="replace"), np.uint8) == ord("\n")))


def _take(text: str) -> tuple[list[Claim], list[str], str]:
    """The claims of the ordinary paragraphs, the lines of each, and the other paragraphs."""
    claims, lines, rest = [], [], []
    start = 0
    while start < len(text):
        limit = start + limits.FIELD_CHARACTERS
        if ordinary := read_paper(text, start, limit) or _read_person(text, start, limit):
            claim, end = ordinary
            claims.append(mark_corr_as_preprint(claim))
            lines.append(text[start : end - 1])
        else:
            end = text.index("\n\n", max(start - 1, 0)) + 2
            rest.append(text[start:end])
        start = end
    return claims, lines, "".join(rest)


def _read_in_full(text: str, file: str) -> Batch:
    triples, problems = ntriples.parse(text) if text else ([], [])
    batch = rdf_reader.read_part(triples, file, ntriples.has_only_short_lines(text), text.endswith("\n\n"))
    batch.problems += problems
    return batch


def _read_person(text: str, start: int, limit: int) -> tuple[Person, int] | None:
    """As `read_paper`, for a person."""
    sound = _PERSON.match(text, start, limit)
    if not sound:
        return None
    subject = sound[1]
    person = dblp_schema.person(subject, properties(_statements(sound[0][:-1], subject)))
    return (person, sound.end()) if person and person.key == key_of(subject) else None


def _statements(paragraph: str, subject: str) -> list[Triple]:
    """The subject's own triples. An identifier's node has its lines left on it, since nothing reads them."""
    triples = []
    for statement in paragraph[len(subject) + 1 : -len(_END)].split(f"{_END}{subject} "):
        predicate, _, term = statement.partition(" ")
        triples.append((subject, predicate, term))
    return triples
