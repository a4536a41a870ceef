"""The answer to a SPARQL query, wherever it ran, and its standard JSON form."""

from dataclasses import dataclass
from typing import Any

from offprint.core.rdf.terms import annotation, iri, is_blank, is_literal, literal, value

TRIPLE_COLUMNS = ["subject", "predicate", "object"]


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[tuple[str, ...]]  # Of terms; an unbound variable is empty.
    verdict: bool | None = None  # Of an ASK query.

    @classmethod
    def of_ask(cls, verdict: bool) -> "Answer":
        return cls(["boolean"], [(literal(str(verdict).lower(), "xsd:boolean"),)], verdict)


def tagged_literal(text: str, language: str | None, datatype: str | None) -> str:
    return literal(text) + (f"@{language}" if language else f"^^{iri(datatype)}" if datatype else "")


def _binding(term: str) -> dict[str, str]:
    if not is_literal(term):
        return {"type": "bnode", "value": term[2:]} if is_blank(term) else {"type": "uri", "value": value(term)}
    note = annotation(term)
    extra = {} if not note else {"xml:lang": note[1:]} if note[0] == "@" else {"datatype": value(note)}
    return {"type": "literal", "value": value(term), **extra}


def to_json(answer: Answer) -> dict[str, Any]:
    if answer.verdict is not None:
        return {"head": {}, "boolean": answer.verdict}
    rows = [
        {name: _binding(term) for name, term in zip(answer.columns, row, strict=True) if term} for row in answer.rows
    ]
    return {"head": {"vars": answer.columns}, "results": {"bindings": rows}}


def _term(binding: dict[str, str] | None) -> str:
    if not binding:
        return ""
    if binding["type"] in ("uri", "bnode"):
        return iri(binding["value"]) if binding["type"] == "uri" else f"_:{binding['value']}"
    return tagged_literal(str(binding["value"]), binding.get("xml:lang"), binding.get("datatype"))


def from_json(document: dict[str, Any]) -> Answer:
    if "boolean" in document:
        return Answer.of_ask(bool(document["boolean"]))
    columns = list(map(str, document["head"]["vars"]))
    return Answer(columns, [tuple(_term(row.get(name)) for name in columns) for row in document["results"]["bindings"]])
