"""A venue means its main conference; areas; the pages of venues and editions."""

import json

import pytest

from tests.places import shared
from tests.samples import record, xml


def papers(key, *editions):
    """One paper for each year and short name."""
    return [
        record(f"{key}/P{number}", f"Paper {number}", "Al Abel", year=year, booktitle=name)
        for number, (year, name) in enumerate(editions)
    ]


def total(offprint, search):
    return offprint("facets", search).json["total"]


TOY = papers("conf/toy", (2019, "TOY"), (2021, "TOY (1)"), (2021, "TOY (2)"), (2021, "TOY Workshops"), (2022, "A@TOY"))
CVPR = papers("conf/cvpr", (2021, "CVPR"), (2021, "CVPR Workshops"))


@pytest.mark.parametrize(
    ("key", "main", "side"),
    [
        ("conf/eccv", ["ECCV (3)", "ECCV (12)"], ["ECCV Workshops (2)", "ECCV Workshop BioAW"]),
        ("conf/acl", ["ACL (1)", "ACL (2)", "ACL/IJCNLP (1)", "ACL (Short Papers)"], ["ACL (Findings)", "ACL (demo)"]),
        ("conf/acl", ["ACL"], ["ACL (Student Research Workshop)", "ACL (Tutorial Abstracts)", "ACL/IJCNLP (Findings)"]),
        ("conf/iclr", ["ICLR", "ICLR (Poster)"], ["ICLR (Workshop)", "Tiny Papers @ ICLR", "DGS@ICLR"]),
        ("conf/nips", ["NeurIPS"] * 9, ["NeurIPS Datasets and Benchmarks", "NeurIPS (Competition and Demos)"]),
        ("conf/icse", ["ICSE (1)"] * 9, ["ICSE (SEIP)", "ICSE Companion", "ICSE-NIER", "Unrelated Letters"]),
        ("conf/chi", ["CHI"], ["CHI Extended Abstracts"]),
        ("conf/icpp", ["ICPP, Vol. 1", "ICPP, Vol. 2"], ["ICPP Workshop"]),
        ("conf/vtc", ["VTC Spring", "VTC Fall"], []),
        ("conf/semeval", ["SemEval@ACL", "SemEval@NAACL-HLT"], []),
        ("conf/iccvw", ["ICCV Workshops", "ICCVW"], []),
        ("conf/hotos", ["Workshop on Hot Topics in Operating Systems"], []),
        ("conf/siggraph", ["SIGGRAPH (Conference Paper Track)"], ["SIGGRAPH Posters", "SIGGRAPH Talks"]),
        ("conf/grades", ["GRADES/NDA@SIGMOD/PODS"], []),
        ("conf/aclnews", ["NEWS@ACL"], []),
        ("conf/lats", ["L@S"], []),
        ("conf/gis", ["GIS", "GIS", "ACM-GIS"], []),
        ("conf/its", ["ITS", "ITS", "Intelligent Tutoring Systems"], []),
        ("conf/aaaiss", ["AAAI Spring Symposium: Games", "AAAI Spring Symposium: Help"], []),
        ("conf/mm", [], ["ASM@ACM Multimedia"]),
        ("conf/mm", ["ACM Multimedia"], ["ASM@ACM Multimedia"]),
    ],
)
def test_side_events_stand_apart_from_the_conference(offprint, load, key, main, side):
    load(a=xml(*papers(key, *((2020, name) for name in main + side))))
    found = offprint("search", f"venue:{key.removeprefix('conf/')}", "--format", "jsonl").lines
    assert sorted(paper["venue"] for paper in found) == sorted(main)
    assert total(offprint, f"venue:{key}") == len(main + side)
    counts = offprint("facets").json["venue"]
    assert sum(counts.values()) == len(main + side)
    for name in side:
        assert counts[name.removesuffix(" (2)")] == total(offprint, f'venue:"{name.removesuffix(" (2)")}"') == 1


@pytest.mark.parametrize(
    ("key", "title", "name"),
    [
        ("iclr", "5th Conference, ICLR 2017, Toulon, Workshop Track Proceedings", "ICLR (Workshop)"),
        ("iclr", "5th Conference, ICLR 2017, Toulon, Conference Track Proceedings", "ICLR"),
        ("emnlp", "Findings of the Association for Computational Linguistics: EMNLP 2020", "EMNLP (Findings)"),
        ("eccv", "Computer Vision - ECCV 2020 Workshops - Glasgow, Proceedings, Part I", "ECCV (Workshops)"),
        ("www", "Companion of The Web Conference 2018, WWW 2018, Lyon", "WWW (Companion)"),
        ("nips", "Proceedings of the Track on Datasets and Benchmarks 1", "NIPS (Datasets and Benchmarks)"),
        ("kdd", "Proceedings of the Workshop on Fairness, co-located with KDD 2020", "KDD (Workshops)"),
        ("dolap", "Proceedings of the Workshop on Design, DOLAP 2020, co-located with EDBT 2020", "DOLAP"),
        ("alenex", "Proceedings of the Twelfth Workshop on Algorithm Engineering, ALENEX 2010", "ALENEX"),
    ],
)
def test_a_long_book_title_tells_a_side_event(offprint, load, key, title, name):
    load(a=f"@inproceedings{{DBLP:conf/{key}/A, title={{T}}, year=2020, booktitle={{{title}}}}}")
    assert offprint("facets").json["venue"] == {name: 1}
    assert total(offprint, f"venue:{key}") == ("(" not in name)


def test_a_person_and_reviewers_count_as_the_search_does(offprint, session, load):
    load(a=xml(*TOY))
    venues = session.people.profile("Al Abel").venues
    assert {venue.label: venue.papers for venue in venues} == {"TOY": 3, "TOY Workshops": 1, "A@TOY": 1}
    assert [total(offprint, f'venue:"{venue.value}"') for venue in venues] == [3, 1, 1]
    assert offprint("reviewers", "venue:toy", "--json").json["reviewers"][0]["papers"] == 3
    assert len(session.find("toy 2022 paper")) >= 1


def test_side_events_of_one_name_stay_apart(offprint, load):
    load(a=xml(*papers("conf/a", (2020, "A"), (2020, "Demos")), *papers("conf/b", (2020, "B"), (2020, "Demos"))))
    assert len(offprint("facets").json["venue"]) == 4
    (side,) = offprint("venue", "b", "--json").json["side_events"]
    assert [paper["key"] for paper in offprint("search", side["search"], "--format", "jsonl").lines] == ["conf/b/P1"]


@pytest.mark.parametrize(
    ("search", "found"),
    [("venue:toy", 5), ('-venue:"toy" abel', 2), ("venue:(TOY: OR cvpr) year:2021", 5), ("venue:toy$", 3), ("toy", 5)],
)
def test_a_search_from_an_old_backup_keeps_its_papers(offprint, session, load, tmp_path, search, found):
    load(a=xml(*TOY, *CVPR))
    (tmp_path / "old.json").write_text(json.dumps({"kind": "Offprint backup", "format": 2, "searches": {"S": search}}))
    for _ in range(2):
        assert offprint("restore", tmp_path / "old.json").status == 0
    assert [total(offprint, text) for text in session.work().searches.values()] == [found]


def test_a_search_in_an_old_library_keeps_its_papers(offprint, session, folder, tmp_path):
    (folder / "user").mkdir(parents=True)
    (folder / "user/lists.json").write_text(json.dumps({"searches": {"S": "venue:toy", "Key": "venue:conf/toy"}}))
    (tmp_path / "a.xml").write_text(xml(*TOY))
    session.prepare()
    session.add([tmp_path / "a.xml"])
    assert session.work().searches == {"S": "venue:toy+", "Key": "venue:conf/toy"}
    assert total(offprint, "venue:toy+") == 5


def test_an_area_is_its_main_venues_and_a_facet(offprint, session, load):
    load(a=xml(*TOY, *CVPR, *papers("conf/soda", (2020, "SODA"))))
    facets = offprint("facets", "area:Vision").json
    assert (facets["total"], facets["venue"], facets["area"]) == (1, {"CVPR": 1}, {"vision": 1, "theory": 1})
    assert (total(offprint, "area:vision|theory"), total(offprint, "-area:vision")) == (2, 7)
    assert offprint("facets", "venue:soda").json["area"] == {"theory": 1}
    assert [(each.text, each.records) for each in session.searches.suggest("area:algo", 9, 8)] == [("area:theory ", 1)]
    refused = offprint("search", "area:vison")
    assert refused.status == 1
    assert "“vison”" in refused.err
    assert "systems, theory, vision" in refused.err


def test_the_users_areas_are_searched_changed_and_backed_up(offprint, load, tmp_path):
    load(a=xml(*TOY, *CVPR))
    assert offprint("area", "My Survey", "--add", "toy", "CVPR Workshops").status == 0
    assert offprint("area", "my survey", "--add", "nowhere").status == 1
    offprint("area", "VISION", "--add", "conf/toy")
    assert offprint("facets").json["area"] == {"vision": 6, "My Survey": 4}
    offprint("backup", tmp_path / "work.json")
    offprint("area", "my survey", "--remove", "TOY")
    assert total(offprint, 'area:"my survey"') == 1
    assert offprint("area", "vision", "--remove", "conf/cvpr").status == 1
    for name in ("my survey", "vision"):
        offprint("area", name, "--delete")
    assert offprint("facets").json["area"] == {"vision": 1}
    assert "2 areas" in offprint("restore", tmp_path / "work.json").out
    assert offprint("area", "my survey").out == "toy\nCVPR Workshops\n"


def test_the_page_of_an_edition(offprint, load):
    load(a=xml(*TOY), **{"counts.tsv": "key\tcitations\nconf/toy/P1\t3\nconf/toy/P2\t8\nconf/toy/P3\t99\n"})
    page = offprint("venue", "toy", "--year", 2021, "--json").json
    assert (page["name"], page["key"], page["papers"]) == ("TOY", "conf/toy", 2)
    assert (page["years"], page["previous"], page["next"]) == ({"2019": 1, "2021": 2}, 2019, None)
    assert page["side_events"] == [{"name": "TOY Workshops", "search": 'venue:"TOY Workshops" year:2021', "papers": 1}]
    assert [paper["key"] for paper in page["most_cited"]] == ["conf/toy/P2", "conf/toy/P1"]
    assert ([author["papers"] for author in page["authors"]], page["rising"]) == ([2], [])
    assert offprint("venue", "TOY Workshops", "--json").json["main_event"]["papers"] == 3
    assert offprint("venue", "conf/toy", "--json").json["papers"] == 5
    assert "TOY 2021 (conf/toy): 2 papers" in offprint("venue", "toy", "2021").out


def test_an_edition_or_a_venue_that_the_library_lacks_is_named(offprint, load):
    load(a=xml(*TOY, record("conf/x/Other", "Things of 2016", year=2016)))
    for arguments in (("venue", "toy", "--year", 2016), ("find", "TOY 2016"), ("search", "year:2016 venue:toy")):
        done = offprint(*arguments)
        assert (done.out, "The library has no TOY 2016" in done.err) == ("", True)
    load(b=xml(record("conf/x/Toys", "Toy Stories", year=2016)))
    done = offprint("find", "TOY 2016")
    assert ("Toy Stories" in done.out, "The library has no TOY 2016" in done.err) == (True, True)
    assert offprint("venue", "nowhere").status == 1


def test_a_phrase_rises_once_and_not_by_small_counts(offprint, session, load):
    old = [f"On the Analysis of Sorting {number}" for number in range(60)]
    new = [*old[:30], *(f"Towards Large Language Model{'s' * (n % 3 > 0)} for x{n}" for n in range(12))]
    new += [*(f"LLMs with y{n}" for n in range(8)), *["Quantum Pottery"] * 3]
    titles = [(2020, title) for title in old] + [(2021, title) for title in new]
    load(
        a=xml(*(record(f"conf/toy/P{n}", title, year=year, booktitle="TOY") for n, (year, title) in enumerate(titles)))
    )
    assert offprint("venue", "toy", "--year", 2021, "--json").json["rising"] == ["large language models"]
    assert total(offprint, session.venues.page("toy", 2021).rising[0].search) == 12


def test_a_span_of_years_shows_what_rose_and_what_faded(offprint, session, load):
    topics = {2018: "Quantum Pottery", 2019: "Sorting Networks", 2020: "Quantum Pottery", 2022: "Language Models"}
    titles = [(year, f"{topic} for x{year}{n}") for year, topic in topics.items() for n in range(9)]
    papers = [record(f"conf/toy/P{n}", title, year=year, booktitle="TOY") for n, (year, title) in enumerate(titles)]
    load(a=xml(*papers, record("conf/toy/W", "Aside", year=2020, booktitle="TOY Workshops")))
    page = offprint("venue", "toy", "2019-", "--json").json
    assert (page["year"], page["until"], page["papers"], page["previous"]) == (2019, 2022, 27, 2018)
    assert (page["rising"], page["fading"]) == (["language models"], ["sorting networks"])
    assert [total(offprint, link["search"]) for link in (page, *page["side_events"])] == [27, 1]
    assert total(offprint, session.venues.page("toy", 2019, 2024).fading[0].search) == 9
    assert "Fading in 2022, against 2019\n  sorting networks" in offprint("venue", "toy", "--year", "2019-2022").out
    assert offprint("venue", "toy", "2021-2024").out == offprint("venue", "toy", "2022").out
    assert [offprint("venue", "toy", "--year", years).status for years in ("2001-2005", "2022-2019", "x")] == [1, 2, 2]


@pytest.mark.slow
def test_what_was_new_at_real_conferences(session):
    session.add([shared("corpus/iclr.bib.gz"), shared("corpus/cvpr.bib.gz")])
    rising = [phrase.name for phrase in session.venues.page("iclr", 2024).rising]
    assert rising[:2] == ["large language models", "diffusion models"]
    assert "in-context learning" in rising
    assert "convolutional neural networks" in [phrase.name for phrase in session.venues.page("cvpr", 2016).rising[:3]]
