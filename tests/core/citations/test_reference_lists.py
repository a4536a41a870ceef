import random
import re
from collections import defaultdict

import pytest
from msgspec.structs import replace

from offprint.core import limits
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError
from offprint.core.formats.citation import Options
from offprint.core.records.event_titles import without_place_and_date
from offprint.core.records.model import Publication, Signature
from offprint.core.search.requests import Request
from tests.core.citations import citeproc_js
from tests.places import CASTRO
from tests.samples import record, records, xml

AS_LIST = Options(reference_list=True)


def paper(title, *names, year=2021):
    authors = tuple(map(Signature, names))
    return Publication(f"journals/x/{title}", type="article", title=title, authors=authors, year=year, venue="J")


@pytest.fixture
def listed(sample):
    return lambda name, *papers: Citing(sample, papers, name, options=AS_LIST).copy().text.splitlines()


def test_works_of_one_author_and_year_get_letters_in_the_order_of_the_list(listed):
    papers = paper("Trees", "Bo Moss"), paper("Old", "Bo Moss", year=2009), paper("Sums", "Bo Moss")
    assert listed("apa", *papers, paper("Zeal", "Al Ábel")) == [
        "Ábel, A. (2021). Zeal. J.",
        "Moss, B. (2009). Old. J.",
        "Moss, B. (2021a). Sums. J.",
        "Moss, B. (2021b). Trees. J.",
    ]


def test_works_that_more_names_tell_apart_get_no_letters(listed):
    papers = paper("Sums", "Bo Moss", "Al Abel", "Cy Zorn"), paper("Trees", "Bo Moss", "Di Marr", "Cy Zorn")
    assert all("(2021)" in line for line in listed("apa", *papers))


def test_letters_go_on_after_z_and_follow_the_year_where_a_style_does_not_place_them(listed):
    lines = listed("elsevier-harvard", *(paper(f"Part {number}", "Bo Moss") for number in range(28)))
    assert [re.search("2021([a-z]+)", line)[1] for line in lines[24:]] == ["y", "z", "aa", "ab"]


def test_numbers_follow_the_styles_order_or_else_the_order_given(listed):
    papers = paper("Trees", "Bo Moss"), paper("Sums", "Al Abel")
    assert [line[:11] for line in listed("acm", *papers)] == ["[1] Al Abel", "[2] Bo Moss"]
    assert [line[:11] for line in listed("ieee", *papers)] == ["[1] B. Moss", "[2] A. Abel"]


def test_a_repeated_author_becomes_a_dash_where_the_style_says_so(listed):
    lines = listed("mla", paper("Trees", "Bo Moss"), paper("Sums", "Bo Moss"), paper("Pairs", "Bo Moss", "Al Abel"))
    assert [line.partition(". “")[0] for line in lines] == ["Moss, Bo", "———", "Moss, Bo, and Al Abel"]


def test_a_list_past_the_limit_is_refused(listed, monkeypatch):
    monkeypatch.setattr(limits, "LISTED_REFERENCES", 1)
    with pytest.raises(OffprintError, match="at most 1 "):
        listed("apa", paper("A", "Bo Moss"), paper("B", "Bo Moss"))


@pytest.mark.slow
def test_the_command_and_the_session_make_a_list_only_when_asked(sample, offprint, session):
    chosen = [record.key for record in records(sample)]
    as_given = offprint("cite", *chosen, "--format", "apa").out.splitlines()
    as_list = offprint("cite", *chosen, "--format", "apa", "--reference-list").out.splitlines()
    assert as_list == sorted(as_given) != as_given
    rows = session.citations.rows_of(Request(), [(0, 5)])
    assert session.citations.copy(rows, "apa", "dblp", AS_LIST).text.splitlines() == as_list


@pytest.mark.parametrize("name", ["apa", "acm", "chicago", "mla"])
def test_lists_of_namesakes_match_citeproc_js(pages, name):
    """Each list has six groups of papers that share a year and the first author's family name.

    In such crowds citeproc-js now and then gives letters to works of different first authors, or shows a name more.
    """
    groups = defaultdict(list)
    for found in records(pages):
        if found.authors:
            groups[found.authors[0].name.split()[-1], found.year].append(replace(found, markup=""))
    chance = random.Random(name)
    crowded = chance.sample([group for group in groups.values() if 2 < len(group) < 9], 18)
    lists = [[found for group in crowded[start::3] for found in group] for start in range(3)]
    different, total = [], 0
    for chosen, expected in zip(lists, citeproc_js.reference_lists(pages, lists, name), strict=True):
        written = Citing(pages, chosen, name, options=AS_LIST).copy().text.splitlines()
        for ours, theirs in zip(*(map(citeproc_js.comparable, texts) for texts in (written, expected)), strict=True):
            assert ours[-30:] == theirs[-30:], "the order differs"
            total += 1
            if ours != theirs:
                different.append((ours, theirs))
    print(name, len(different), "of", total, "differ")
    assert len(different) <= total / 10, different


def test_short_venues_in_bibtex_and_formatted_references(load, offprint):
    title = "Computer Vision - ECCV 2020 - 16th European Conference, Glasgow, UK, August 23-28, 2020, Part XII"
    load(
        a=xml(
            record("conf/eccv/Abel20", "Sums", "Al Abel", booktitle="ECCV (12)", crossref="conf/eccv/2020-12"),
            record("conf/eccv/2020-12", title, tag="proceedings", address="Cham"),
        )
    )
    for name in ("bibtex", "biblatex", "bibtex-condensed", "ieee"):
        text = offprint("cite", "conf/eccv/Abel20", "--format", name, "--short-venues").out
        assert re.search(r"\{\{ECCV\}\}|in ECCV, ", text)
        assert not re.search("Glasgow|August|Cham", text)
    assert "Glasgow" in offprint("cite", "conf/eccv/Abel20").out


def test_a_record_with_only_a_key_for_its_venue_is_shortened_too(sample):
    text = Citing(sample, [sample.get(CASTRO)], "bibtex", options=Options(short_venues=True)).copy().text
    assert "booktitle    = {{SC}}" in text


@pytest.mark.parametrize(
    ("kept", "rest"),
    [
        ("Design, Automation and Test in Europe, DATE 2008", ", Munich, Germany, March 10-14, 2008"),
        ("8th Symposium on Systems, OSDI '08", ", December 8-10, 2008, San Diego, USA, Proceedings"),
        ("19th Security Workshop", ", 5-7 July 2006, Venice, Italy"),
        ("Logic, Language and Computation", ""),
        ("The May 1968 Meeting", ""),
    ],
)
def test_a_title_of_proceedings_loses_its_place_and_date(kept, rest):
    assert without_place_and_date(kept + rest) == kept
