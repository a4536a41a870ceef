import pytest

from offprint.core.catalog.importing import importer
from offprint.core.library import opening
from offprint.core.records.merge import Correction
from tests.samples import record, xml

PREPRINT = record("journals/corr/abs-1", "Deep Sums", "Al Abel", year=2020)


@pytest.fixture
def first_is_base(monkeypatch):
    """A source of two records or more goes into the base segment."""
    monkeypatch.setattr(importer, "LARGE_RECORDS", 2)


def version_keys(library):
    return [version.key for version in library.versions(library.get("journals/corr/abs-1"))]


def test_a_doi_is_found_in_any_case(load):
    library = load(a=xml(record("conf/x/A", "T", ee="https://doi.org/10.1000/aBc")))
    assert [found.key for found in library.named("10.1000/AbC")] == ["conf/x/A"]


def test_the_published_version_nearest_in_time_is_first(load):
    late, near = (
        record(key, "Deep Sums", "Al Abel", year=year) for key, year in [("conf/a/A", 2024), ("conf/b/B", 2021)]
    )
    assert version_keys(load(a=xml(PREPRINT, late, near))) == ["conf/b/B", "conf/a/A"]


def test_a_version_that_the_overlay_replaces_is_listed_once(load, folder, session, first_is_base):
    load(a=xml(PREPRINT, record("conf/x/A", "Deep Sums", "Al Abel")))
    session.correct("conf/x/A", Correction({"pages": "1-2"}))
    assert version_keys(opening.open_library(folder)) == ["conf/x/A"]


def test_namesakes_with_different_ids_stay_apart_across_segments(load, first_is_base):
    def signed(key, pid):
        return record(key, "T", "Al Abel").replace("<author>", f'<author pid="{pid}">')

    load(a=xml(signed("conf/x/A", "1/1"), signed("conf/x/B", "1/1")))
    people = load(b=xml(signed("conf/x/C", "2/2"))).people
    assert [len(people.papers(people.find(pid))) for pid in ("1/1", "2/2")] == [2, 1]


def test_an_edited_volume_is_not_among_the_papers_that_a_person_wrote(load):
    volume = record("conf/x/2021", "Proceedings", tag="proceedings", editor="Al Abel")
    people = load(a=xml(volume, record("conf/x/A", "T", "Al Abel"))).people
    abel = people.find("Al Abel")
    assert (len(people.papers(abel)), len(people.papers(abel, authored=True))) == (2, 1)
