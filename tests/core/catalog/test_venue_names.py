import pytest

from offprint.core.catalog.importing import importer
from offprint.core.records.model import Publication
from offprint.core.search.requests import Request
from tests.samples import keys, record, records, xml


def entry(key, year, book_title):
    return f"@inproceedings{{DBLP:{key}, title={{T}}, year={{{year}}}, booktitle={{{book_title}}}}}\n"


def facet(library, text=""):
    counts = library.search(Request(text)).count().venues
    return {library.events.label(number): count for number, count in enumerate(counts) if count}


def ticked(library, name):
    return [library.venues.label(number) for number in library.venues.named(name)]


@pytest.mark.parametrize(
    ("venue", "book_title", "name"),
    [
        ("conf/nips", "Advances in Things 36: Annual Conference on Things 2023, NeurIPS 2023, New Orleans", "NeurIPS"),
        ("conf/nips", "Advances in Things 30: Annual Conference on Things 2017, December 4-9, 2017", "NIPS"),
        ("conf/recsys", "RecSys '21: Fifteenth ACM Conference, Amsterdam, 27 September 2021", "RecSys"),
        ("conf/hotos", "Proceedings of the HotOS Workshop, May 2019", "HotOS"),
        ("conf/iaai", "Thirty-Fourth Conference, AAAI 2020, Thirty-Second Conference, IAAI 2020, New York", "IAAI"),
        ("conf/cvpr", "IEEE Conference on Vision Workshops, CVPR Workshops 2021, virtual", "CVPR Workshops"),
        ("conf/pldi", "Proceedings of the 5th Workshop on Arrays, ARRAY@PLDI 2018, Philadelphia", "ARRAY@PLDI"),
        ("conf/asunam", "Advances in Networks 2013, ASONAM '13, Niagara, ON, Canada", "ASONAM"),
        ("conf/bigdataconf", "IEEE Conference on Big Data, Big Data 2018, Seattle", "Big Data"),
        ("conf/models", "Conference on Models of Things, Austin, USA 2017, IEEE 2017", "MODELS"),
        ("journals/corr", "", "CoRR"),
    ],
)
def test_a_short_name_is_taken_from_the_book_title(venue, book_title, name):
    assert Publication(f"{venue}/K", type="inproceedings", book_title=book_title).venue_name == name


def test_an_entry_with_no_short_name_takes_its_neighbours_unless_the_venue_was_renamed(load):
    library = load(
        a=entry("conf/recsys/A", 2016, "Proceedings of the 10th Conference, Boston")
        + entry("conf/recsys/B", 2017, "Proceedings of the 11th Conference, RecSys 2017, Como")
        + entry("conf/nips/C", 2001, "Advances 14, NIPS 2001, Vancouver")
        + entry("conf/nips/D", 2002, "Advances 15, Vancouver")
        + "".join(entry(f"conf/nips/E{number}", 2019, "Advances 32, NeurIPS 2019, Vancouver") for number in range(2))
    )
    assert [paper.venue_name for paper in records(library, order="year")] == [
        *("NIPS", "NIPS", "RecSys", "RecSys", "NeurIPS", "NeurIPS")
    ]


@pytest.mark.parametrize("large", [3, 1_000])
def test_every_name_of_a_venue_finds_all_of_it_and_a_workshop_only_itself(load, monkeypatch, large):
    monkeypatch.setattr(importer, "LARGE_RECORDS", large)
    names = [(2015, "NIPS"), (2016, "Tiny"), (2017, "NIPS"), (2017, "NIPS (2)"), (2017, "NIPS"), (2017, "Other")]
    names += [(2018, "CoCo@NIPS"), (2019, "NeurIPS"), *[(2020, "NeurIPS Workshops")] * 5]
    papers = [
        record(f"conf/nips/{number}", "T", year=year, booktitle=name) for number, (year, name) in enumerate(names)
    ]
    library = load(a=xml(*papers), b=entry("conf/nips/B", 2023, "Advances 36, NeurIPS 2023, New Orleans"))
    for name in ("nips", "neurips"):
        assert ticked(library, name) == ["NIPS"]
        assert len(keys(library, f"venue:{name}")) == facet(library, f"venue:{name}")["NIPS"] == 6
    assert len(keys(library, "venue:conf/nips")) == 14
    for name, rows in (("Tiny", 1), ("Other", 1), ("CoCo@NIPS", 1), ('"NeurIPS Workshops"', 5)):
        assert (ticked(library, name), len(keys(library, f"venue:{name}"))) == ([], rows)
    assert (len(keys(library, "venue:neurips$")), len(keys(library, "venue:nips$"))) == (2, 4)


def test_a_conference_paper_under_a_journals_key_is_filed_under_its_conference(load):
    def paper(name, **fields):
        return record(f"journals/corr/{name}", "T", year=2015, tag="inproceedings", **fields)

    library = load(
        a=xml(
            paper("A", booktitle="ICLR", crossref="conf/iclr/2015", stream="streams/conf/iclr"),
            paper("B", booktitle="ICLR (Poster)"),
            paper("C", booktitle="Guest", crossref="journals/corr/Issue"),
            record("journals/corr/D", "T", year=2014, journal="CoRR"),
        ),
        b=entry("journals/corr/E", 2015, "3rd Conference on Representations, ICLR 2015, San Diego"),
    )
    assert sorted(keys(library, "venue:iclr year:2015")) == [f"journals/corr/{name}" for name in "ABE"]
    assert facet(library) == {"ICLR": 3, "CoRR": 2}
    assert keys(library, "venue:guest") == ["journals/corr/C"]


def test_a_thesis_shows_its_school_and_a_book_its_publisher(load):
    library = load(
        a=xml(
            record("phd/us/A", "A", tag="phdthesis", school="MIT"),
            record("phd/us/B", "B", tag="phdthesis", school="CMU"),
            record("phd/C", "C", tag="phdthesis"),
            record("books/sp/D", "D", tag="book", publisher="Springer"),
        )
    )
    assert [paper.venue_name for paper in records(library, order="title")] == ["MIT", "CMU", "", "Springer"]
    assert facet(library) == {"Springer": 1}
    assert (keys(library, "venue:mit"), len(keys(library, "venue:phd/us"))) == (["phd/us/A"], 2)


def test_names_that_run_side_by_side_stay_apart(load):
    names = [(year, name) for year in (2018, 2019, 2020) for name in ("Toy Spring", "Toy Fall")]
    names += [(2020, "Toy Spring"), (2020, "Toy Spring"), (2021, "Toy Fall"), (2022, "Toy (Industry)"), (2023, "TOYW")]
    library = load(
        a=xml(*(record(f"conf/toy/{n}", "T", year=year, booktitle=name) for n, (year, name) in enumerate(names)))
    )
    for name, rows in (("Toy Fall", 4), ("Toy (Industry)", 1), ("TOYW", 1)):
        assert (ticked(library, name), len(keys(library, f'venue:"{name}"'))) == ([], rows)
