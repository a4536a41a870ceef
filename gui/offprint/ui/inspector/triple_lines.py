"""Triples as table rows, with blank nodes nested under what points to them."""

from pathlib import PurePath
from typing import NamedTuple

from offprint.session.triples import Fact, annotation, is_blank, is_literal, prefixed, value
from offprint.ui.widgets.views.rows_model import Column

_DEEPEST_INDENT = 8


class Line(NamedTuple):
    """A fact, and how many blank nodes deep it stands."""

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
    """A term on one line: an IRI in full or by its prefix, a literal without its quotes."""
    return term and (value(term) if full_iris else prefixed(term)).replace("\n", " ")


def tone(term: str) -> str:
    """The colour of a term: that of a link, if it can be followed."""
    return "accent" if term and not is_literal(term) else "text"


def _file_name(line: Line) -> str:
    return PurePath(line.fact.file).name


def _file_tip(line: Line) -> str:
    if line.fact.converted:
        return f"{line.fact.file}\nThis file is not RDF; its triples are converted."
    return line.fact.file


def columns(full_iris: bool, incoming: bool, names: dict[str, str]) -> list[Column]:
    """The columns for a resource's own triples, or for the `incoming` links to it. `names` stand beside their IRIs."""

    def term_column(heading: str, place: int) -> Column:
        def text(line: Line) -> str:
            term = line.fact.triple[place]
            return f"{names[term]}  ({shown(term, full_iris)})" if term in names else shown(term, full_iris)

        return Column(
            heading,
            text,
            tone=lambda line: tone(line.fact.triple[place]),
            tip=lambda line: value(line.fact.triple[place]),
        )

    def indented_predicate(line: Line) -> str:
        return "  " * min(line.depth, _DEEPEST_INDENT) + shown(line.fact.triple[1], full_iris)

    def datatype(line: Line) -> str:
        note = annotation(line.fact.triple[2])
        return shown(note, full_iris) if note.startswith("<") else note

    predicate = Column(
        "Predicate", indented_predicate, 46 if full_iris else 26, mono=True, tip=lambda line: value(line.fact.triple[1])
    )
    source = Column("Source", _file_name, 16, tone=lambda _: "muted", tip=_file_tip)
    if incoming:
        return [term_column("Subject", 0), predicate, source]
    return [predicate, term_column("Object", 2), Column("Datatype", datatype, 11, tone=lambda _: "muted"), source]
