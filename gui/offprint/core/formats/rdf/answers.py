"""The answer to a SPARQL query, wherever it ran, and its standard forms as text."""

import json
from typing import Any

from msgspec import Struct

from offprint.core.errors import OffprintError
from offprint.core.formats.rdf.terms import annotation, iri, is_blank, is_literal, literal, value
from offprint.core.formats.tabular import csv_line

TRIPLE_COLUMNS = ["subject", "predicate", "object"]


class TooManyRecords(OffprintError):
    """The search has more records than a local query covers. An endpoint could answer instead."""


class Answer(Struct, frozen=True):
    """A table of terms. An ASK query gives one cell, and a verdict."""

    columns: list[str]
    rows: list[tuple[str, ...]]  # Of terms; an unbound variable is empty.
    verdict: bool | None = None  # Of an ASK query.

    @classmethod
    def of_ask(cls, verdict: bool) -> "Answer":
        return cls(["boolean"], [(literal(str(verdict).lower(), "xsd:boolean"),)], verdict)


def tagged_literal(text: str, language: str | None, datatype: str | None) -> str:
    """A literal's term, with its language if it has one, else with its datatype's IRI."""
    if language:
        return f"{literal(text)}@{language}"
    return f"{literal(text)}^^{iri(datatype)}" if datatype else literal(text)


def _binding(term: str) -> dict[str, str]:
    if is_blank(term):
        return {"type": "bnode", "value": term.removeprefix("_:")}
    if not is_literal(term):
        return {"type": "uri", "value": value(term)}
    binding = {"type": "literal", "value": value(term)}
    note = annotation(term)
    if note.startswith("@"):
        binding["xml:lang"] = note[1:]
    elif note:
        binding["datatype"] = value(note)
    return binding


def to_json(answer: Answer) -> dict[str, Any]:
    """The answer in SPARQL's JSON format for results."""
    if answer.verdict is not None:
        return {"head": {}, "boolean": answer.verdict}
    rows = []
    for row in answer.rows:
        rows.append({name: _binding(term) for name, term in zip(answer.columns, row, strict=True) if term})
    return {"head": {"vars": answer.columns}, "results": {"bindings": rows}}


def _term(binding: dict[str, str] | None) -> str:
    if not binding:
        return ""
    if binding["type"] == "uri":
        return iri(binding["value"])
    if binding["type"] == "bnode":
        return f"_:{binding['value']}"
    return tagged_literal(str(binding["value"]), binding.get("xml:lang"), binding.get("datatype"))


def _writable(text: str) -> str:
    """JSON can spell half a surrogate pair, which no file or terminal takes."""
    return text.encode(errors="replace").decode()


def from_json(document: dict[str, Any]) -> Answer:
    """The answer that a document in SPARQL's JSON format for results holds."""
    if "boolean" in document:
        return Answer.of_ask(bool(document["boolean"]))
    columns = list(map(str, document["head"]["vars"]))
    rows = []
    for bindings in document["results"]["bindings"]:
        rows.append(tuple(_writable(_term(bindings.get(name))) for name in columns))
    return Answer(list(map(_writable, columns)), rows)


def answer_as_text(answer: Answer, form: str) -> str:
    """The answer as text. `form` is `csv` or `json`, both as SPARQL 1.1 defines them."""
    if form == "json":
        return json.dumps(to_json(answer), ensure_ascii=False, indent=1) + "\n"
    lines = [csv_line(answer.columns)]
    for row in answer.rows:
        lines.append(csv_line([value(term) if term else "" for term in row]))
    return "".join(lines)
