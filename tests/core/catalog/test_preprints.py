import pytest

from offprint.core.catalog.indexing.preprints import same_authors
from tests.samples import record, xml


@pytest.mark.parametrize(("published", "linked"), [(2030, True), (2017, True), (2016, False)])
def test_a_paper_may_appear_at_most_three_years_before_its_preprint(load, published, linked):
    library = load(
        a=xml(
            record("journals/corr/abs-1", "Deep Sums", "Al Abel", year=2020),
            record("conf/x/Abel", "Deep Sums", "Al Abel", year=published),
        )
    )
    assert bool(library.versions(library.get("journals/corr/abs-1"))) == linked


@pytest.mark.parametrize(
    ("first", "second", "same"), [("a", "abc", True), ("a", "abcd", False), ("ab", "ac", False), ("abc", "abd", True)]
)
def test_versions_share_most_of_the_shorter_author_list_and_a_third_of_the_longer(first, second, same):
    assert same_authors(set(first), set(second)) == same


def test_a_title_that_very_many_records_share_links_nothing(load):
    editorials = [record(f"journals/x/{number}", "Editorial", "Al Abel") for number in range(50)]
    library = load(a=xml(record("journals/corr/abs-1", "Editorial", "Al Abel"), *editorials))
    assert library.versions(library.get("journals/corr/abs-1")) == []
