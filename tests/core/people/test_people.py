import itertools
import random
from collections import Counter

import numpy as np
import pytest
from bs4 import BeautifulSoup

from offprint.core.errors import OffprintError
from offprint.core.people import conflicts
from offprint.core.people.identity import find_person, identify
from offprint.core.people.network import CLOSEST, coauthor_map, communities, shortest_path
from offprint.core.people.profile import profile
from tests.places import shared
from tests.samples import d2r, record, xml

TEAM = xml(
    record("conf/a/1", "One", "Al Abel", "Bo Moss 0002", year=2015),
    record("conf/a/2", "Two", "Bo Moss 0002", "Cy Zorn", "Al Abel", year=2021),
    record("journals/b/3", "Three", "Al Abel", year=2021),
    record("conf/c/4", "Four", "Bo Moss 0001", year=1990),
    '<proceedings key="conf/a/0"><editor>Al Abel</editor><editor>Ed Itor</editor>'
    "<title>A</title><year>2021</year></proceedings>",
    '<www key="homepages/1/2"><author>Bo Moss 0002</author><author>Bob Moss</author><title>Home Page</title>'
    '<note type="affiliation">=MIT</note><url>https://orcid.org/0000-0002-7442-7416</url></www>',
)


def test_a_profile_counts_papers_places_and_coauthors_but_not_coeditors(load):
    library = load(a=TEAM, b=d2r("journals/corr/abs-1", "Guessed", "Al Abel", "Cy Zorn", year=2020))
    shown = profile(library, find_person(library, "al abel"))
    assert (shown.papers, shown.ordered, shown.first, shown.last) == (5, 2, 1, 1)
    assert [(other.name, other.papers, other.last_year) for other in shown.coauthors] == [
        ("Bo Moss 0002", 2, 2021),
        ("Cy Zorn", 2, 2021),
    ]
    assert shown.years[2021] == {"article": 1, "inproceedings": 1, "proceedings": 1}
    assert (shown.venues[0].label, shown.venues[0].papers) == ("A", 3)


def test_namesakes_are_told_apart_and_an_alias_finds_its_person(load):
    library = load(a=TEAM)
    shown = profile(library, find_person(library, "Bob Moss"))
    who = shown.identity
    assert (who.name, who.pid, who.orcid, who.other_names) == (
        "Bo Moss 0002",
        "1/2",
        "0000-0002-7442-7416",
        ("Bob Moss",),
    )
    assert [(other.name, other.years, other.venues) for other in shown.namesakes] == [
        ("Bo Moss 0001", (1990, 1990), ["C"])
    ]
    with pytest.raises(OffprintError, match="Bo Moss 0001, Bo Moss 0002"):
        find_person(library, "Bo Moss")


def test_conflicts_are_the_recent_coauthors(load):
    library = load(a=TEAM)
    person = find_person(library, "Al Abel")
    found = conflicts.conflicts(library, person, 2021)
    assert conflicts.conflicts_as_lines(found) == "Bo Moss (=MIT)\nCy Zorn\n"
    assert conflicts.conflicts_as_csv(found).splitlines()[1] == "Bo Moss,Bo Moss 0002,'=MIT,2021,conf/a/2"
    assert conflicts.conflicts(library, person, 2022) == []


def test_two_cliques_with_a_bridge_are_two_communities():
    weights = np.zeros((7, 7))
    for one, other in [*itertools.combinations([0, 2, 4, 6], 2), *itertools.combinations([1, 3, 5], 2), (0, 1)]:
        weights[one, other] = weights[other, one] = 1
    assert communities(weights) == [[0, 2, 4, 6], [1, 3, 5]]


@pytest.mark.slow
def test_paths_are_as_short_as_a_plain_search_finds(load):
    chance, people = random.Random(1), [f"Al N{number}x" for number in range(120)]
    teams = [chance.sample(people, chance.choice([2, 2, 3])) for _ in range(70)]
    library = load(a=xml(*(record(f"conf/x/{number}", "T", *team) for number, team in enumerate(teams))))
    start = teams[0][0]
    steps, edge = {start: 0}, {start}
    while edge := {name for team in teams if edge & set(team) for name in team} - steps.keys():
        steps |= dict.fromkeys(edge, max(steps.values()) + 1)
    for goal in {name for team in teams for name in team}:
        path = shortest_path(library, find_person(library, start), find_person(library, goal))
        assert (path if path is None else len(path)) == steps.get(goal)
        chain = [start, *(step.name for step in path or ())]
        for before, step in zip(chain, path or (), strict=False):
            assert {before, step.name} <= {author.name for author in step.paper.authors}
        assert path is None or chain[-1] == goal
    assert max(steps.values()) > 4


@pytest.mark.filterwarnings("ignore::bs4.XMLParsedAsHTMLWarning")
def test_real_people_agree_with_an_independent_reading_of_their_pages(pages):
    soups = [BeautifulSoup(path.read_bytes(), "html.parser") for path in shared("xml/person").iterdir()]
    papers = {tag["key"]: tag for soup in soups for wrapper in soup.find_all("r") if (tag := wrapper.find(key=True))}
    signed = {
        key: [{tag["pid"] for tag in paper.find_all(role)} for role in ("author", "editor")]
        for key, paper in papers.items()
    }
    for soup in soups:
        pid = soup.dblpperson["pid"]
        person = find_person(pages, pid)
        shown = profile(pages, person)
        coauthors = Counter(other for authors, _ in signed.values() if pid in authors for other in authors - {pid})
        assert shown.papers == sum(pid in (authors or editors) for authors, editors in signed.values()), pid
        assert sorted(other.papers for other in shown.coauthors) == sorted(coauthors.values()), pid
        for other in shown.coauthors[:3]:
            assert coauthors[identify(pages, other.number).pid] == other.papers
        assert len(coauthor_map(pages, person, shown.coauthors).nodes) == min(len(coauthors), CLOSEST)


def test_signatures_that_disagree_on_an_orcid_give_none(load):
    papers = [
        record(f"conf/a/{digit}", "T", "Al Abel").replace("<author>", f'<author orcid="0000-0002-0000-000{digit}">')
        for digit in "12"
    ]
    for count, orcid in ((1, "0000-0002-0000-0001"), (2, "")):
        library = load(a=xml(*papers[:count]))
        assert identify(library, find_person(library, "Al Abel")).orcid == orcid
