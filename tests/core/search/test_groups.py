"""Groups and OR, against an evaluator that walks the expression from which the text was written."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.search.language import query
from tests.samples import keys, record, xml

# One paper for each combination of these, so two searches differ only if their matches do.
FACTS = ("gpu", "fpga", "sparse", "author:kipf", "author:welling", "venue:sc", "year:2020")
PAPERS = {}
for number, held in enumerate(itertools.product([False, True], repeat=len(FACTS))):
    facts = set(itertools.compress(FACTS, held))
    PAPERS[f"conf/{'sc' if 'venue:sc' in facts else 'cgo'}/K{number}"] = facts


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("groups")
    texts = []
    for key, facts in PAPERS.items():
        title = " ".join(["On", *(fact for fact in FACTS[:3] if fact in facts)])
        authors = [f"Al {fact[7:]}" for fact in FACTS[3:5] if fact in facts]
        texts.append(record(key, title, *authors, year=2020 if "year:2020" in facts else 1999))
    (scratch / "papers.xml").write_text(xml(*texts))
    folder = Folder(scratch / "library")
    changes.add(folder, [scratch / "papers.xml"])
    return opening.open_library(folder)


EXPRESSIONS = st.recursive(
    st.sampled_from(FACTS),
    lambda inner: (
        st.tuples(st.just("-"), st.tuples(inner))
        | st.tuples(st.sampled_from([" ", "|", " | ", " OR "]), st.lists(inner, min_size=1, max_size=3))
    ),
    max_leaves=8,
)


def written(expression):
    if isinstance(expression, str):
        return expression if ":" in expression else f"title:{expression}"
    operator, operands = expression
    texts = [written(operand) for operand in operands]
    if operator == "-":
        return f"-({texts[0]})" if texts[0].startswith("-") else f"-{texts[0]}"
    if "|" in operator and texts[0].startswith("-"):  # Else the minus would cover all the alternatives.
        texts[0] = f"({texts[0]})"
    return f"({operator.join(texts)})"


def holds(expression, facts):
    if isinstance(expression, str):
        return expression in facts
    operator, operands = expression
    values = [holds(operand, facts) for operand in operands]
    return {"-": not values[0], " ": all(values)}.get(operator, any(values))


def expected(expression):
    return {key for key, facts in PAPERS.items() if holds(expression, facts)}


@settings(max_examples=300)
@given(EXPRESSIONS)
@pytest.mark.slow
def test_a_search_finds_what_its_expression_says_even_before_its_last_brackets_are_typed(library, expression):
    text = written(expression)
    assert set(keys(library, text)) == set(keys(library, text.rstrip(")"))) == expected(expression)


@given(EXPRESSIONS)
@pytest.mark.slow
def test_removing_a_chip_removes_its_clause_and_no_other(expression):
    text = f"{written(expression)} {written(expression)}"
    names = [query.in_words(clause) for clause in query.parse(text)]
    for place, clause in enumerate(query.parse(text)):
        left = query.parse(query.without(text, [clause]))
        assert [query.in_words(other) for other in left] == names[:place] + names[place + 1 :]


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("(gpu sparse)|(fpga kipf)", ("|", [(" ", ["gpu", "sparse"]), (" ", ["fpga", "author:kipf"])])),
        ("(gpu)OR(fpga)", ("|", ["gpu", "fpga"])),
        ("sparse gpu OR fpga", (" ", ["sparse", ("|", ["gpu", "fpga"])])),
        ("gpu|-fpga", ("|", ["gpu", ("-", ["fpga"])])),
        ("-fpga OR gpu", ("|", ["gpu", ("-", ["fpga"])])),
        ("-gpu|fpga", ("-", [("|", ["gpu", "fpga"])])),
        ("-gpu|-fpga", ("-", [(" ", ["gpu", "fpga"])])),
        ("author:(kipf|gpu)", "author:kipf"),
        ("author:(kipf -welling)", (" ", ["author:kipf", ("-", ["author:welling"])])),
        ("author:kipf|(gpu fpga)", ("|", ["author:kipf", (" ", ["gpu", "fpga"])])),
        ("year:2020|-1990", "year:2020"),
        *((f"gpu{unfinished}", "gpu") for unfinished in (" OR", " OR ", "|(", "|-", " -(", " ()", " author:(", ")")),
    ],
)
def test_the_forms_that_people_type(library, text, expression):
    assert set(keys(library, text)) == expected(expression)


@pytest.mark.parametrize(
    "title",
    [
        "Sink or Swim (Extended Abstract)",
        "(Un)supervised Bounds on f(x, y) (2017).",
        "Signed (k, r)-Trusses",
        "The (-1) Case of (-)-Menthol :)",
        "OR Gates and AND/OR Graphs (Part 1",
    ],
)
def test_a_title_with_ordinary_brackets_finds_itself_alone(load, title):
    library = load(a=xml(record("conf/x/A", title), record("conf/x/B", "Sink Gates")))
    assert keys(library, title) == ["conf/x/A"]
    assert all(clause.field == "" and not clause.negated for clause in query.parse(title))


@pytest.mark.parametrize(
    ("text", "value"),
    [("(doi:10.1016/S01(20)3-5(a))", "10.1016/S01(20)3-5(a)"), ("source:(1)", "(1)"), ('(list:"a)")', "a)")],
)
def test_a_value_keeps_its_own_brackets(text, value):
    assert [term.value for term in query.sought_terms(query.parse(text))] == [value]


PIECES = [*'"|-()\\ ', " OR", "OR ", "venue:", "year:", "list:", "20", "gpu"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=15), st.sampled_from(["sc", "-a", "(a", "a)", "OR"]))
@pytest.mark.slow
def test_a_filter_can_be_added_to_any_half_typed_text(library, pieces, value):
    text = "".join(pieces)
    assert query.values_of(query.with_values(text, "venue", ["cgo", value]), "venue") == ["cgo", value]
    assert set(keys(library, query.with_clause(text, "venue:sc"))) <= expected("venue:sc")


def test_filters_in_brackets_tick_their_facet_unless_they_are_one_choice_among_others():
    for text in ("venue:(sc|cgo)", "(gpu venue:sc OR venue:cgo)"):
        assert query.values_of(text, "venue") == ["sc", "cgo"]
    assert query.with_values("(venue:sc gpu)|(fpga", "venue", ["cgo"]) == "(venue:sc gpu)|(fpga) venue:cgo"


def test_chips_and_highlights_of_a_group():
    (clause,) = query.parse("(sparse gpu|fpga)|-(author:kipf -tensor)")
    assert query.in_words(clause) == "(sparse and (gpu or fpga)) or not (author: kipf and not tensor)"
    assert [term.value for term in query.sought_terms([clause])] == ["sparse", "gpu", "fpga", "tensor"]


def test_nesting_past_the_limit_is_refused(library):
    assert keys(library, "(" * limits.QUERY_NESTING + "gpu") == keys(library, "gpu")
    for depth in (limits.QUERY_NESTING + 1, 1_900):
        with pytest.raises(OffprintError, match="at most 20 deep"):
            keys(library, "(" * depth + "gpu")
