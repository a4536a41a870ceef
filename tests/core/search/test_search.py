"""The index against a brute-force filter, over a base, an overlay, and keys that they share."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.catalog.index.orders import ORDERS, sort_key
from offprint.core.catalog.indexing import build
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.records.merge import Correction
from offprint.core.search import rows
from offprint.core.search.language import query
from offprint.core.search.requests import Request
from offprint.session import Session
from tests.places import CASTRO
from tests.samples import keys, record, records, xml

WORDS = ["graph", "graphs", "gpu", "tensor", "tense", "sparse", "a", "survey", "scam", "code"]
PEOPLE = ["Al Abel", "Bo Graph", "Cy Zorn", "Cy Zorn 0002", "Di Tensen", "Al Zorn"]
VENUES = {"conf/sc": "SC", "conf/scam": "SCAM", "journals/code": "Code", "conf/gpu": "GPU"}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """The library, and what it should hold, worked out from the generated values alone."""
    chance, scratch, truth = random.Random(1), tmp_path_factory.mktemp("world"), {}
    folder = Folder(scratch / "library")

    def source(name, numbers, date):
        texts = []
        for number in numbers:
            venue = list(VENUES)[number % 4]
            key, year = (
                f"{venue}/K{number}",
                chance.choice([None, 1999, 2019, 2020, 2021]) or truth.get(f"{venue}/K{number}", {}).get("year"),
            )
            title, people = (
                " ".join(chance.choices(WORDS, k=chance.randint(1, 5))),
                chance.sample(PEOPLE, chance.randint(1, 3)),
            )
            kind = "article" if venue.startswith("journals") else "inproceedings"
            truth[key] = {"title": title, "author": people, "venue": VENUES[venue], "year": year, "type": kind}
            texts.append(
                record(key, title, *people, year=year, booktitle=VENUES[venue]).replace(
                    " key=", f' mdate="{date}" key='
                )
            )
        (scratch / name).write_text(xml(*texts))
        changes.add(folder, [scratch / name])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(importer, "LARGE_RECORDS", 200)
        patch.setattr(build, "_LEAST_COMMON", 100)
        patch.setattr(rows, "_HEAD", 20)
        source("one", range(500), "2020-01-01")
        source("two", range(400, 700), "2021-01-01")
        source("three", range(0, 800, 9), "2022-01-01")
        source("four", range(0, 900, 31), "2023-01-01")
        Session(folder.path).correct("conf/sc/K4", Correction({"title": "sparse code"}))
        truth["conf/sc/K4"]["title"] = "sparse code"
        yield opening.open_library(folder), truth


def texts_of(facts, field):
    texts = {"title": [facts["title"]], "author": facts["author"], "venue": [facts["venue"]]}
    return [f" {text.lower()} " for name, values in texts.items() if field in ("", name) for text in values]


def word_term(field, words, form):
    text = {"prefix": words[0], "whole": words[0] + "$", "phrase": f'"{" ".join(words)}"'}[form]
    sought = {"prefix": f" {words[0]}", "whole": f" {words[0]} ", "phrase": f" {' '.join(words)} "}[form]
    return field, text, lambda facts: any(sought in text for text in texts_of(facts, field))


TYPED = st.sampled_from([*WORDS, "g", "ten", "s", "zorn", "cy", "al", "0002", "sc", "absent"])
TERMS = st.one_of(
    st.builds(
        word_term,
        st.sampled_from(["", "", "title", "author"]),
        st.lists(TYPED, min_size=1, max_size=2),
        st.sampled_from(["prefix", "whole", "phrase"]),
    ),
    st.sampled_from(list(VENUES)).map(lambda key: ("venue", VENUES[key], lambda facts: facts["venue"] == VENUES[key])),
    st.sampled_from([(2020, 2020), (1999, 2019), (2020, 2030)]).map(
        lambda span: ("year", f"{span[0]}-{span[1]}", lambda facts: span[0] <= (facts["year"] or 0) <= span[1])
    ),
    st.sampled_from(["article", "inproceedings"]).map(lambda kind: ("type", kind, lambda facts: facts["type"] == kind)),
    st.sampled_from(PEOPLE).map(lambda name: ("person", f'"{name}"', lambda facts: name in facts["author"])),
)
# A bare word after `field:x|` would take that field, so bare words go first.
CLAUSES = st.lists(
    st.tuples(
        st.booleans(),
        st.lists(TERMS, min_size=1, max_size=2).map(lambda terms: sorted(terms, key=lambda term: term[0])),
    ),
    max_size=3,
)


def written(clauses):
    return " ".join(
        "-" * negated + "|".join(f"{field}:" * bool(field) + text for field, text, _ in terms)
        for negated, terms in clauses
    )


def matching(truth, clauses, but=None):
    kept = [(negated, terms) for negated, terms in clauses if {term[0] for term in terms} != {but}]
    return {
        key: facts
        for key, facts in truth.items()
        if all(any(test(facts) for *_, test in terms) != negated for negated, terms in kept)
    }


@settings(max_examples=400)
@given(CLAUSES)
@pytest.mark.slow
def test_matches_and_counts_equal_a_brute_force_filter(world, clauses):
    library, truth = world
    result = library.search(Request(written(clauses)))
    counted = result.count()
    venues = {library.venues.label(number): int(count) for number, count in enumerate(counted.venues) if count}
    assert sorted(paper.key for paper in result.rows) == sorted(matching(truth, clauses))
    for facet, counts in (("year", counted.years), ("type", counted.types), ("venue", venues)):
        assert counts == Counter(facts[facet] for facts in matching(truth, clauses, facet).values() if facts[facet])


@settings(max_examples=150)
@given(CLAUSES, st.sampled_from(["", *ORDERS]), st.booleans(), st.randoms(use_true_random=False))
@pytest.mark.slow
def test_any_page_in_any_order_and_the_places_of_chosen_keys(world, clauses, order, reverse, chance):
    request = Request(written(clauses), order, reverse)
    found = list(world[0].search(request).rows)
    if order or not clauses:
        assert found == sorted(found, key=lambda paper: sort_key(order, paper), reverse=reverse)
    start, chosen = chance.randint(0, len(found)), chance.sample(sorted(world[1]), 5)
    assert world[0].search(request).rows.page(start, start + 7) == found[start : start + 7]
    assert world[0].search(request).rows.page(len(found) - 7, len(found)) == found[-7:]
    assert world[0].search(request).rows.places(chosen) == [
        place for place, paper in enumerate(found) if paper.key in chosen
    ]


@given(
    st.lists(
        st.sampled_from(
            [*'"|-$:\\ \té(*', "venue:", "year:", "type:", "person:", "list:", "key:", "20", "gr", "10.1145/"]
        )
    )
)
@pytest.mark.slow
def test_half_typed_text_never_fails_and_a_filter_can_always_be_added(world, pieces):
    text = "".join(pieces)
    assert len(world[0].search(Request(text)).rows) <= len(world[1])
    assert query.values_of(query.with_values(text, "venue", ['a "b"']), "venue") == ['a "b"']


def test_newest_first_with_titles_that_begin_with_the_words_on_top(load):
    library = load(
        a=xml(
            record("conf/b/1", "On tensors", year=2022),
            record("conf/a/2", "On tensors", year=2022),
            record("conf/a/3", "Tensors", year=1990),
        )
    )
    assert keys(library) == ["conf/a/2", "conf/b/1", "conf/a/3"]
    assert keys(library, "tens") == ["conf/a/3", "conf/a/2", "conf/b/1"]
    assert keys(library, order="title")[-1] == keys(library, order="year")[0] == "conf/a/3"


@pytest.mark.parametrize(
    "text",
    [
        "moller",
        "MÖLLER",
        "lukasz",
        "venue:TOY:",
        "venue:conf/toy",
        "TİTLE:t",
        "tıtle:t",
        "year:2021-",
        "year:>2020",
        "year:<=2021",
        "year:1999,2021",
    ],
)
def test_case_accents_and_dblp_habits_do_not_matter(load, text):
    assert len(keys(load(a=xml(record("conf/toy/M", "T", "Łukasz Möller"))), text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        CASTRO,
        f"DBLP:{CASTRO}",
        f"https://dblp.org/rec/{CASTRO}.html",
        "https://doi.org/10.1145/3581784.3607087",
        "10.1145/3581784.3607087",
    ],
)
def test_an_identifier_finds_its_record(sample, text):
    assert keys(sample, text) == [CASTRO]


def test_a_venue_is_the_first_two_parts_of_a_key(load):
    library = load(
        a=xml(
            *(
                record(f"conf/toy/{n}", "T", booktitle=name)
                for n, name in enumerate(["TOY (1)", "TOY (2)", "TOY Workshops"])
            ),
            record("conf/www/1", "T", booktitle="WWW"),
            record("journals/www/1", "T", journal="WWW"),
        )
    )
    counts = library.search(Request()).count().venues
    assert {library.events.label(n): count for n, count in enumerate(counts)} == {
        "TOY": 2,
        "TOY Workshops": 1,
        "WWW (conf/www)": 1,
        "WWW (journals/www)": 1,
    }
    assert len(keys(library, "venue:toy -workshop")) == len(keys(library, "venue:toy$")) == 2


def test_a_clause_is_added_to_text_that_cannot_be_ended_or_ends_in_many_bars():
    assert query.with_clause("(a " * 30, "b") == "(a " * 30 + "b"
    assert query.with_clause("a" + " |" * 900, "b") == "a b"


def test_a_search_past_the_limit_is_refused(sample):
    with pytest.raises(OffprintError, match="at most"):
        keys(sample, "a " * 2_000)


def test_a_preprint_is_linked_by_title_and_authors_together(load):
    library = load(
        a=xml(
            record("journals/corr/abs-1", "Deep Sums", "Al Abel", "Bo Moss"),
            record("conf/x/AbelM21", "Deep sums", "Al Abel", "Bo Moss", "Cy Zorn"),
            record("journals/corr/abs-2", "Deep Sums", "Di Marr"),
        )
    )
    assert [[paper.key for paper in library.versions(library.get(f"journals/corr/abs-{n}"))] for n in (1, 2)] == [
        ["conf/x/AbelM21"],
        [],
    ]
    assert sorted(keys(library, fold_preprints=True)) == ["conf/x/AbelM21", "journals/corr/abs-2"]
    assert len(keys(library, "type:preprint", fold_preprints=True)) == 2


def test_real_preprint_links_share_a_dblp_person_id(pages):
    links = [(draft, paper) for draft in records(pages, "type:preprint") for paper in pages.versions(draft)]
    same_first = [draft.authors[0].pid in {author.pid for author in paper.authors} for draft, paper in links]
    print(len(links), "links;", sum(same_first), "have the preprint's first author")
    assert len(links) > 400
    assert sum(same_first) / len(links) > 0.99


def test_a_search_with_no_match_names_the_part_to_blame(sample):
    assert sample.why_nothing(Request("tensor autor:hoefler")) == "No record has “autor:hoefler”."
    assert "no record fits them all" in sample.why_nothing(Request("venom year:2021"))
