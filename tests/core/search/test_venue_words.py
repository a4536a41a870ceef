"""A bare word finds the papers of the venues whose names have it, be they few or many."""

import pytest

from tests.samples import keys, record, xml

SMALL = {"conf/quill/A": ("Quill", 2019), "conf/quill/B": ("Quill", 2021), "conf/quilt/C": ("Quilt Quilling", 2020)}


@pytest.mark.parametrize(
    ("text", "small_venues", "large_venue"),
    [("quilt", ["conf/quilt/C"], 0), ("quill", list(SMALL), 0), ("qu", list(SMALL), 1_100), ("quartz", [], 1_100)],
)
def test_a_word_of_a_venues_name_finds_its_papers_of_every_year(load, text, small_venues, large_venue):
    few = [record(key, "Notes", "Al Abel", year=year, booktitle=name) for key, (name, year) in SMALL.items()]
    many = [record(f"conf/quartz/K{number}", "Notes", "Al Abel", booktitle="Quartz") for number in range(1_100)]
    found = keys(load(a=xml(*few, *many)), text)
    assert sorted(set(found) & set(SMALL)) == small_venues
    assert len(found) == len(small_venues) + large_venue
