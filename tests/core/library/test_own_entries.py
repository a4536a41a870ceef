import pytest

from offprint.core.catalog.importing import importer
from offprint.core.library import opening
from offprint.core.library.changing import changes
from offprint.core.records.merge import Correction
from offprint.core.search.resolving.resolver import Resolver
from offprint.core.user import lists
from offprint.session import Session
from tests.places import WINDOWS, symlink
from tests.samples import bibtex, keys, record, records, xml

KEY = "conf/toy/OakE20"
PAPER = record(
    KEY, "Sparse Rivers and Their Banks", "Al Oak", "Bo Elm", year=2020, booktitle="TOY", pages="1-9",
    ee="https://doi.org/10.5555/toy.1",
)  # fmt: skip
DBLP = xml(PAPER, record("conf/toy/Fir19", "Dense Lakes", "Ida Fir", year=2019))
ENTRY = """@InProceedings{oak20,
  author = {Oak, Al and Elm, Bo}, title = "Sparse rivers and their banks",
  booktitle = {TOY}, year = 2020, doi = {10.5555/toy.1},
  abstract = {Rivers are \\emph{sparse}.}, keywords = {rivers, banks}, file = {:papers/oak.pdf:PDF}
}
"""
NOTES = "@misc{notes, author={Ash, Uma}, title={Notes on garden networks}, year=2013}\n"


@pytest.fixture(params=["small", "large"])
def size(request, monkeypatch):
    """Makes dblp's source a part of the base segment."""
    if request.param == "large":
        monkeypatch.setattr(importer, "LARGE_RECORDS", 2)


def star_and_correct(folder, key):
    Session(folder.path).lists.edit(lambda before: before.added(lists.STARRED, [key]))
    Session(folder.path).correct(key, Correction({"pages": "7-8"}))


def starred(folder):
    library = opening.open_library(folder)
    found = records(library, "list:starred", lists=library.lists().keys)
    assert library.lists().keys[lists.STARRED] == tuple(row.key for row in found) or not found
    return [(row.title, row.pages) for row in found]


@pytest.mark.parametrize("entry", [ENTRY, ENTRY.replace("doi = {10.5555/toy.1},", "")])
@pytest.mark.parametrize("dblp_first", [True, False])
@pytest.mark.slow
def test_an_entry_and_its_record_are_one_row_and_each_key_cites_its_version(load, offprint, size, entry, dblp_first):
    for name, text in [("dblp.xml", DBLP), ("mine.bib", entry)][:: 1 if dblp_first else -1]:
        library = load(**{name: text})
    assert keys(library, "rivers") == keys(library, "source:mine.bib") == [KEY]
    assert offprint("facets").json["venue"] == {"TOY": 2}
    assert (
        offprint("cite", "oak20", "--private").out
        == offprint("search", "source:mine", "--format", "bibtex", "--private").out
        == entry
    )
    for name in (KEY, "10.5555/toy.1"):
        assert offprint("cite", name).out.startswith(f"@inproceedings{{DBLP:{KEY},")
    assert offprint("cite", KEY, "--format", "jsonl").json["abstract"] == "Rivers are sparse."


@pytest.mark.slow
def test_stars_and_corrections_hold_while_dblp_comes_is_replaced_and_goes(load, folder, offprint, tmp_path, size):
    (entry_key,) = keys(load(**{"mine.bib": ENTRY}))
    load(june=DBLP)
    star_and_correct(folder, KEY)
    (tmp_path / "july").write_text(DBLP.replace(KEY, "conf/toy/OakE20a"))
    changes.add(folder, [tmp_path / "july"], "june")
    assert keys(opening.open_library(folder), "rivers") == ["conf/toy/OakE20a"]
    assert starred(folder) == [("Sparse Rivers and Their Banks", "7-8")]
    changes.remove(folder, "july")
    assert starred(folder) == [("Sparse rivers and their banks", "7-8")]
    assert (keys(opening.open_library(folder)), offprint("cite", KEY).status) == ([entry_key], 1)
    load(june=DBLP)
    assert "pages = {7--8}" in offprint("cite", entry_key).out
    changes.remove(folder, "mine.bib")
    assert starred(folder) == [("Sparse Rivers and Their Banks", "7-8")]


@pytest.mark.slow
def test_a_star_and_a_correction_from_before_the_link_can_be_taken_back(load, folder, session):
    star_and_correct(folder, keys(load(**{"mine.bib": ENTRY}))[0])
    load(dblp=DBLP)
    assert starred(folder) == [("Sparse Rivers and Their Banks", "7-8")]
    assert session.correct(KEY, None) == Correction({"pages": "7-8"})
    session.lists.edit(lambda before: before.removed(lists.STARRED, [KEY]))
    changes.remove(folder, "dblp")
    assert (starred(folder), records(opening.open_library(folder))[0].corrected) == ([], ())


@pytest.mark.parametrize(
    "entry",
    [
        ENTRY.replace("Sparse rivers and their banks", "Dense lakes"),
        ENTRY.replace("Oak, Al and Elm, Bo", "Pine, Uma").replace("doi", "x"),
        "@article{a, author={Oak, Al and Elm, Bo}, title={Sparse rivers and their banks}, journal={arXiv}, year=2020}",
    ],
)
def test_another_paper_or_version_is_not_linked(load, entry):
    assert load(dblp=DBLP, mine=entry).size == 3


def test_the_finder_is_asked_again_only_where_its_answer_may_differ(load, session, monkeypatch):
    asked, resolve = [], Resolver.resolve
    monkeypatch.setattr(Resolver, "resolve", lambda *arguments: asked.append(arguments[1].title) or resolve(*arguments))
    load(dblp=DBLP, mine=ENTRY + NOTES)
    session.correct(KEY, Correction({"pages": "7-8"}))
    load(other=xml(record("conf/x/Yew21", "Hills", "Cy Yew")), mine=NOTES + ENTRY)
    assert asked == ["Sparse rivers and their banks"]
    library = load(more=xml(record("conf/x/Ash13", "Notes on Garden Networks", "Uma Ash", year=2013)))
    assert (asked[1:], keys(library, "garden")) == (["Notes on garden networks"], ["conf/x/Ash13"])


def test_lists_can_be_changed_while_many_entries_are_linked(load, folder, session, tmp_path):
    titles = {f"conf/x/Oak{year}": (f"Rivers and Banks of {year}", year) for year in range(2000, 2012)}
    papers = [record(key, title, "Al Oak", year=year) for key, (title, year) in titles.items()]
    load(kept=xml(*papers[:-1]))
    mine = tmp_path / "mine.bib"
    typed = "".join(bibtex(f"oak{year}", title, "Al Oak", year=year) for title, year in titles.values())
    mine.write_text(typed.replace("DBLP:", ""))
    written = []

    def write_meanwhile(progress):
        if progress.stage == "Linking entries to dblp" and not written:
            written.append(True)
            session.lists.edit(lambda before: before.added(lists.STARRED, ["conf/x/Oak2000"]))

    changes.add(folder, [mine], report=write_meanwhile)
    rows = records(opening.open_library(folder))
    assert [title for title, _ in starred(folder)] == ["Rivers and Banks of 2000"]
    assert sorted(row.key for row in rows if row.linked) == list(titles)[:-1]
    assert [row.cite_key for row in rows if row.is_local] == ["oak2011"]


def test_two_entries_of_one_record_both_come_back(load, offprint):
    other = ENTRY.replace("oak20", "10.5555/toy.1")
    exported = f"@inproceedings{{DBLP:{KEY}, title={{Sparse Rivers and Their Banks}}}}"
    assert load(dblp=DBLP, mine=ENTRY + other + exported).size == 2
    assert (offprint("cite", "oak20", "--private").out, offprint("cite", "10.5555/toy.1", "--private").out) == (
        ENTRY,
        other,
    )
    text = offprint("search", "source:mine", "--format", "bibtex", "--private").out
    assert (ENTRY in text, other in text, f"{{DBLP:{KEY}," in text) == (True, True, True)


EDITS = {
    "nothing": ("", ""),
    "its title": ("Notes on garden networks", "More notes on garden networks"),
    "its key": ("{notes,", "{ash2013,"),
    "its year": ("2013", "2014"),
    "its author": ("Ash, Uma", "Asch, Uma"),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("way", ["in place", "replacing", "removed first"])
@pytest.mark.slow
def test_stars_and_corrections_follow_an_entry_that_moves_and_is_edited(load, folder, tmp_path, edit, way):
    old_key = keys(load(**{"old.bib": NOTES + ENTRY}), "garden")[0]
    star_and_correct(folder, old_key)
    path = tmp_path / ("old.bib" if way == "in place" else "new.bib")
    path.write_text(ENTRY + NOTES.replace(*EDITS[edit]))
    if way == "removed first":
        changes.remove(folder, "old.bib")
    changes.add(folder, [path], "old.bib" if way == "replacing" else "")
    library = opening.open_library(folder)
    (entry,) = records(library, "garden")
    assert starred(folder) == [(entry.title, "7-8")]
    assert library.named(old_key) == records(library, old_key) == [entry]


def test_a_wholly_new_title_is_followed_under_the_same_key_and_authors(load, folder):
    star_and_correct(folder, keys(load(mine=NOTES))[0])
    load(mine=NOTES.replace("Notes on garden networks", "Hedges"))
    assert starred(folder) == [("Hedges", "7-8")]


def test_an_entry_that_gains_dblps_address_is_followed(load, folder):
    star_and_correct(folder, keys(load(mine=NOTES))[0])
    library = load(mine=NOTES.replace("year", "biburl={https://dblp.org/rec/conf/x/Ash13.bib}, year"))
    assert (keys(library), starred(folder)) == (["conf/x/Ash13"], [("Notes on garden networks", "7-8")])


def test_citing_an_entry_warns_if_its_record_was_withdrawn(load, offprint):
    load(dblp=DBLP.replace(f'key="{KEY}"', f'key="{KEY}" publtype="withdrawn"'), mine=ENTRY)
    cited = offprint("cite", "oak20", "--private")
    assert (cited.out, "has been withdrawn" in cited.err) == (ENTRY, True)


@pytest.mark.slow
def test_an_edit_that_is_taken_back_is_followed_too(load, folder):
    load(mine=NOTES)
    star_and_correct(folder, keys(load(mine=NOTES.replace("2013", "2014")))[0])
    for year in ("2015", "2013", "2014"):
        load(mine=NOTES.replace("2013", year))
        assert starred(folder) == [("Notes on garden networks", "7-8")]


@pytest.mark.parametrize("other_file", ["mine", "theirs"])
@pytest.mark.slow
def test_a_star_never_goes_to_another_paper_with_the_same_key(load, folder, other_file):
    star_and_correct(folder, keys(load(mine=NOTES))[0])
    if other_file == "mine":
        load(mine="@misc{notes, author={Yew, Cy}, title={Hills}, year=2013}")
    else:
        load(theirs=NOTES.replace("garden networks", "garden networks II"))
        changes.remove(folder, "mine")
    assert starred(folder) == []
    load(mine=NOTES)
    assert starred(folder) == [("Notes on garden networks", "7-8")]


def test_a_made_up_key_stays_with_an_edited_entry(load, offprint):
    entry = "TY  - JOUR\nAU  - Ash, Uma\nTI  - Notes\nPY  - {}\nER  - \n"
    for year in (2013, 2014):
        load(mine=entry.format(year))
        assert offprint("search", "--format", "keys", "--keys", "short").out == "Ash13\n"


def test_an_import_says_how_many_entries_were_linked_and_can_list_them(load, offprint, tmp_path):
    load(dblp=DBLP)
    (tmp_path / "mine.bib").write_text(NOTES + ENTRY)
    lines = offprint("import", tmp_path / "mine.bib", "--list", "Mine").out.splitlines()
    assert lines[1:] == ["1 of 2 entries linked to dblp's records", "Put 2 records in the list Mine"]
    assert offprint("search", "list:mine", "--format", "keys").out == "oak20,notes\n"
    assert offprint("import", tmp_path / "dblp", "--list", "mine").status == 1


def test_the_entries_behind_a_row_tell_their_source_abstract_keywords_and_file(load, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/oak.pdf").touch()
    library = load(dblp=DBLP, mine=ENTRY)
    (entry,) = library.own_entries(library.get(KEY))
    assert (entry.key, entry.source, entry.document()) == ("oak20", str(tmp_path / "mine"), tmp_path / "papers/oak.pdf")
    assert (entry.typed.abstract, entry.typed.keywords) == ("Rivers are sparse.", ("rivers", "banks"))
    assert library.own_entries(library.get("conf/toy/Fir19")) == []


@pytest.mark.parametrize("link", ["run.sh", "disguised.pdf", "folder.pdf", "missing.pdf", "{}/real.pdf", "a\0.pdf"])
def test_only_a_document_on_this_computer_is_offered(load, tmp_path, link):
    for name in ("run.sh", "real.pdf"):
        (tmp_path / name).touch()
    if link == "disguised.pdf":
        symlink(tmp_path / link, "run.sh")
    (tmp_path / "folder.pdf").mkdir()
    like_a_share = f"//?/{tmp_path.as_posix()}" if WINDOWS else f"/{tmp_path}"
    library = load(mine=f"@misc{{a, title={{T}}, file={{{link.format(like_a_share)}}}}}")
    assert [entry.document() for entry in library.own_entries(records(library)[0])] == [None]
