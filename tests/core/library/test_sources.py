import itertools
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offprint import bundled
from offprint.core.catalog.folder import Folder
from offprint.core.catalog.importing import importer
from offprint.core.catalog.manifest import Manifest, Source
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.records.merge import Correction, merge
from offprint.core.records.model import Publication, Signature
from offprint.core.user import lists
from offprint.session import Session
from tests import samples
from tests.places import BASTOUL, CASTRO
from tests.samples import keys, names, record, records, xml

KEY = "conf/x/ZornMM21"
SOURCES = {
    "a.xml": xml(record(KEY, "From XML", "Cy Zorn", "Di Marr 0002", "Bo Moss"), record("conf/x/Only21", "Only")),
    "b.txt": samples.d2r(KEY, "From the D2R page", "Bo Moss", "Cy Zorn", "Di Marr 0002")
    + "swrc:pages 1-9 (xsd:string)",
    "c.bib": "@inproceedings{DBLP:conf/x/ZornMM21, title={From a long BibTeX entry}, pages={2--3}, publisher={ACM}}",
}


@pytest.mark.slow
def test_sources_merge_field_by_field_in_any_order(tmp_path):
    results = []
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    for number, order in enumerate(itertools.permutations(SOURCES)):
        folder = Folder(tmp_path / str(number))
        for name in order:
            changes.add(folder, [tmp_path / name])
        results.append(records(opening.open_library(folder)))
    merged = next(own for own in results[0] if own.key == KEY)
    assert (merged.title, merged.pages, merged.publisher, merged.order) == ("From XML", "1-9", "ACM", "stated")
    assert results == [results[0]] * 6


_SIGNATURES = st.builds(
    Signature,
    st.sampled_from(["Cy Zorn", "Bo Moss", "Di Marr", "Di Marr 0002"]),
    loose=st.booleans(),
    position=st.integers(0, 3),
)
_CLAIMS = st.builds(
    Publication,
    st.just(KEY),
    origin=st.integers(1, 3),
    title=st.sampled_from(["", "A", "B", "Longer"]),
    year=st.sampled_from([None, 2020, 2021]),
    modified=st.sampled_from(["", "2020-01-01", "2024-01-01"]),
    authors=st.lists(_SIGNATURES, max_size=3, unique_by=lambda own: own.name).map(tuple),
    order=st.sampled_from(["stated", "derived", "guessed"]),
    partial=st.booleans(),
)


@given(st.lists(_CLAIMS, min_size=2, max_size=4), st.randoms())
@pytest.mark.slow
def test_the_order_of_claims_never_matters(claims, chance):
    assert merge(claims) == merge(chance.sample(claims, len(claims)))


def test_of_equal_sources_the_later_date_wins_then_the_longer_value():
    old, new, longer = (
        Publication(KEY, title=title, modified=date)
        for title, date in (("Old long title", "2019"), ("New", "2020"), ("Newer", "2020"))
    )
    assert (merge([old, new]).title, merge([old, new, longer]).title) == ("New", "Newer")


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    """Makes every source of two records or more a part of the base segment."""
    if request.param == "large":
        monkeypatch.setattr(importer, "LARGE_RECORDS", 2)


@pytest.mark.slow
def test_adding_again_replaces_and_removing_takes_only_what_it_gave(load, folder, size):
    before = records(load(**{"b.txt": SOURCES["b.txt"]}))
    both = records(load(**{"a.xml": SOURCES["a.xml"]}))
    assert records(load(**{"a.xml": SOURCES["a.xml"]})) == both
    assert sorted(keys(load(**{"a.xml": SOURCES["a.xml"].replace("Only21", "Another21")}))) == ["conf/x/Another21", KEY]
    changes.remove(folder, "a.xml")
    assert records(opening.open_library(folder)) == before


def test_a_new_dump_replaces_the_old_which_stays_usable_meanwhile(load, folder, tmp_path, size):
    old = load(june=SOURCES["a.xml"])
    (tmp_path / "july").write_text(SOURCES["a.xml"].replace("Only", "July"))
    seen = []
    changes.add(folder, [tmp_path / "july"], "june", lambda _: seen.append(keys(opening.open_library(folder), "only")))
    new = opening.open_library(folder)
    assert ([source.name for source in new.manifest.sources], keys(new, "only")) == ([str(tmp_path / "july")], [])
    assert seen == [keys(old, "only")] * len(seen) != []


def test_a_small_change_leaves_the_base_alone(load, folder, session, monkeypatch):
    monkeypatch.setattr(importer, "LARGE_RECORDS", 2)
    base = load(**{"a.xml": SOURCES["a.xml"]}).manifest.base
    load(**{"c.bib": SOURCES["c.bib"]})
    session.correct("conf/x/Only21", Correction({"title": "Mended"}))
    library = opening.open_library(folder)
    assert library.manifest.base == base is not None
    assert sorted((own.title, own.publisher) for own in records(library)) == [("From XML", "ACM"), ("Mended", "")]
    assert keys(library, "title:only") == []


def test_the_library_opens_when_the_source_file_has_gone(load, folder, tmp_path):
    load(gone=SOURCES["b.txt"])
    (tmp_path / "gone").unlink()
    assert len(opening.open_library(folder).statements(KEY)[0].triples) > 5


def test_a_bibtex_name_is_never_taken_for_a_numbered_person(load, size):
    library = load(a=SOURCES["a.xml"], b=samples.bibtex("conf/y/Marr20", "Other", "Di Marr", "Cy Zorn"))
    assert keys(library, 'person:"Di Marr 0002"') == [KEY]
    assert keys(library, 'person:"Di Marr"') == ["conf/y/Marr20"]
    assert len(keys(library, 'person:"Cy Zorn"')) == 2


def test_keys_that_differ_in_case_are_two_records_and_repeats_are_one(load):
    library = load(a=xml(*(record(key, "T") for key in ("conf/x/Yang21", "conf/x/YanG21", "conf/x/Yang21"))))
    assert (len(keys(library)), load.outcome.failed, "repeated" in load.problems[0]) == (2, False, True)


@pytest.mark.slow
def test_corrections_are_marked_searchable_survive_an_import_and_can_be_withdrawn(sample, load, folder, session):
    order = names(sample.get(BASTOUL))[::-1]
    session.correct(BASTOUL, Correction({"title": "Mended", "year": "1999"}, tuple(order), {"Zhen Zhang": "Zhen"}))
    (found,) = records(load(bundled.DATA), "mended year:1999 is:corrected")
    assert (names(found), found.order, found.corrected) == (order, "stated", ("authors", "title", "year"))
    session.correct(BASTOUL, None)
    assert records(opening.open_library(folder)) == records(sample)
    with pytest.raises(OffprintError, match="four digits"):
        session.correct(BASTOUL, Correction({"year": "99"}))


def test_undoing_a_list_change_keeps_what_another_window_did_since(session):
    before, after = session.lists.edit(lambda shelf: shelf.added("thesis", [CASTRO]))
    session.lists.edit(lambda shelf: shelf.added("thesis", [BASTOUL]))
    assert session.lists.all().reverted(before.current_lists, after.current_lists).keys == {"thesis": (BASTOUL,)}


def test_only_the_default_library_starts_with_the_bundled_records(folder):
    default = Folder(Session().path)
    assert (opening.open_library(folder).size, opening.open_library(default).size) == (0, 5)
    changes.remove(default, "Bundled records")
    shutil.rmtree(default / "index")
    assert opening.open_library(default).size == 0


def test_the_kind_of_source_counts_before_the_date_and_a_stated_order_before_both():
    people = (Signature("Cy Zorn"), Signature("Di Marr"), Signature("Bo Moss"))
    page = Publication(KEY, 2, title="Page", authors=people[::-1], order="guessed", modified="2001")
    merged = merge([page, Publication(KEY, 1, title="Entry", authors=people, modified="2024")])
    assert (merged.title, merged.authors, merged.order) == ("Page", people, "stated")


def test_an_alias_without_the_number_does_not_hand_a_bibtex_name_to_that_person(load):
    person = '<www key="homepages/1/2"><author>Di Marr 0002</author><author>Di Marr</author></www>'
    library = load(a=xml(person, record(KEY, "T", "Di Marr 0002")), b=samples.bibtex("conf/y/M", "Other", "Di Marr"))
    assert keys(library, "person:1/2") == [KEY]


def test_a_correction_that_was_saved_but_not_yet_indexed_shows_on_opening(sample, folder):
    folder.user.change(lambda work: work.with_correction(CASTRO, Correction({"title": "New"})))
    assert keys(opening.open_library(folder), "title:new") == [CASTRO]


def test_a_cancelled_correction_is_not_applied(sample, folder, session):
    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        session.correct(CASTRO, Correction({"title": "New"}), cancel)
    assert records(opening.open_library(folder)) == records(sample)


def test_a_file_name_that_two_sources_have_names_neither():
    manifest = Manifest(sources=(Source("/june/dblp.xml", ""), Source("/july/dblp.xml", "")))
    assert changes.find_source(manifest, "/july/dblp.xml") == "/july/dblp.xml"
    with pytest.raises(OffprintError, match="several sources"):
        changes.find_source(manifest, "dblp.xml")


@pytest.mark.parametrize("name", ["THESIS", "starred"])
def test_the_names_of_lists_differ_in_more_than_case(name):
    with pytest.raises(OffprintError, match="already a list"):
        lists.UserLists().added("Thesis", []).new_name(name)
