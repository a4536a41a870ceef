"""Triples as table rows, with blank nodes nested under what points to them."""

from pathlib import PurePath
from typing import NamedTuple

from offprint.core.inspection.resources import Fact
from offprint.core.rdf.terms import annotation, is_blank, is_literal, prefixed, value
from offprint.ui.widgets.rows_model import Column


class Line(NamedTuple):
    fact: Fact
    depth: int = 0


def nested(facts: list[Fact]) -> list[Line]:
    """Each fact once, those of a blank node right after the first link to it."""
    by_subject: dict[str, list[Fact]] = {}
    for fact in facts:
        by_subject.setdefault(fact.triple[0], []).append(fact)
    lines = []
    while by_subject:
        waiting = [Line(fact) for fact in reversed(by_subject.pop(next(iter(by_subject))))]
        while waiting:
            lines.append(line := waiting.pop())
            if is_blank(term := line.fact.triple[2]):
                waiting += [Line(fact, line.depth + 1) for fact in reversed(by_subject.pop(term, ()))]
    return lines


def shown(term: str, full_iris: bool) -> str:
    return term and (value(term) if full_iris else prefixed(term)).replace("\n", " ")


def tone(term: str) -> str:
    return "accent" if term and not is_literal(term) else "text"


def columns(full_iris: bool, incoming: bool) -> list[Column]:
    def term(heading: str, place: int, width: int) -> Column:
        return Column(
            heading,
            lambda line: "  " * min(line.depth, 8) * (place == 1) + shown(line.fact.triple[place], full_iris),
            width,
            mono=place == 1,
            tone=None if place == 1 else lambda line: tone(line.fact.triple[place]),
            tip=lambda line: value(line.fact.triple[place]),
        )

    def datatype(line: Line) -> str:
        note = annotation(line.fact.triple[2])
        return shown(note, full_iris) if note[:1] == "<" else note

    source = Column(
        "Source",
        lambda line: "converted: " * line.fact.converted + PurePath(line.fact.file).name,
        22,
        tone=lambda _: "muted",
        tip=lambda line: line.fact.file + "\nThis file is not RDF; its triples are converted." * line.fact.converted,
    )
    predicate = term("Predicate", 1, 46 if full_iris else 28)
    if incoming:
        return [term("Subject", 0, 0), predicate, source]
    return [predicate, term("Object", 2, 0), Column("Datatype", datatype, 12, tone=lambda _: "muted"), source]
