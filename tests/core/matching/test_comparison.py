"""What counts as the same people, and as proof of the same publication."""

import pytest

from offprint.core.matching.comparison import Comparison
from offprint.core.records.model import Publication, Signature


def by(*names, key="local/typed", **fields):
    return Publication(key, authors=tuple(map(Signature, names)), **fields)


def test_half_of_the_stated_people_are_not_most():
    known = by("Al Abel", "Bo Moss", "Cy Zorn")
    assert Comparison(by("Al Abel", "Bo Moss", "Di Fir"), known).people
    assert not Comparison(by("Al Abel", "Bo Moss", "Di Fir", "Ed Pine"), known).people


def test_one_known_person_stands_for_only_one_stated_name():
    assert not Comparison(by("W. Wang", "W. Wang"), by("Wei Wang", "Bo Moss")).every_person
    assert Comparison(by("W. Wang", "W. Wang"), by("Wei Wang", "Wen Wang")).every_person


@pytest.mark.parametrize(("pages", "is_proof"), [("770-778", True), ("1-8", False), ("", False)])
def test_the_same_pages_identify_a_publication_unless_many_have_them(pages, is_proof):
    assert Comparison(by(pages=pages), by(key="conf/x/A", pages=pages)).identified is is_proof
