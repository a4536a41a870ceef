"""The user's work outlives what dblp changes from one release to the next."""

import gzip
import json

import pytest

import offprint as api
from offprint.core.records.merge import Correction


def paper(key, title, people=("Ann Lee", "Wei Wang"), year=2023, pages="", doi="", kind="inproceedings"):
    fields = [f"<author>{name}</author>" for name in people]
    fields += [f"<title>{title}.</title><year>{year}</year>"]
    fields += ["<booktitle>ABC</booktitle>" if kind == "inproceedings" else "<journal>J. ABC</journal>"]
    fields += [f"<pages>{pages}</pages>"] * bool(pages) + [f"<ee>https://doi.org/{doi}</ee>"] * bool(doi)
    return f'<{kind} key="{key}">{"".join(fields)}</{kind}>'


def dump(*records):
    return "<dblp>\n" + "\n".join(records) + "\n</dblp>\n"


OLD, NEW = "conf/abc/Lee23", "conf/abc/LeeW23"
OTHER = paper("conf/abc/Roe23", "A Third Paper", ["Cy Roe", "Ann Lee"])
WIDGETS = {"title": "Sparse Widgets at Scale", "pages": "1-10", "doi": "10.1000/abc.1"}


@pytest.fixture(params=["a small source", "the base"])
def release(request, offprint, tmp_path, monkeypatch):
    """Takes a release of these records in place of the last."""
    if request.param == "the base":
        monkeypatch.setattr("offprint.core.catalog.importing.importer.LARGE_RECORDS", 2)
    names = []

    def take(*records):
        path = tmp_path / f"release{len(names)}.xml"
        path.write_text(dump(*records))
        done = offprint("import", path, *(["--replace", names[-1]] if names else []))
        names.append(path)
        assert done.status == 0, done.err
        return done

    return take


def found(offprint, search):
    return [record["key"] for record in offprint("search", search, "--format", "jsonl").lines]


def mark(offprint, key):
    assert offprint("list", "Starred", "--add", key).status == offprint("note", key, "weak baseline").status == 0


@pytest.mark.parametrize(
    "renamed",
    [
        paper(NEW, people=["Ann Lee 0001", "Wei Wang"], **WIDGETS),
        paper(NEW, "Sparse Widgets at Scale", pages="1-10"),
        paper(NEW, "Sparse Widgets at Scale", ["Wei Wang", "Ann Lee"]),
        paper(NEW, "Widgets That Are Sparse", pages="1-10", doi="10.1000/ABC.1"),
        paper("journals/jabc/LeeW23", kind="article", year=2024, **WIDGETS),
    ],
)
@pytest.mark.slow
def test_stars_notes_and_cited_keys_follow_a_renamed_record(offprint, release, tmp_path, renamed):
    release(paper(OLD, **WIDGETS), OTHER)
    mark(offprint, OLD)
    release(renamed, OTHER)
    new = renamed.split('"')[1]
    assert found(offprint, "list:starred") == found(offprint, "note:baseline") == [new]
    assert offprint("note", new).out == offprint("note", OLD).out == "weak baseline\n"
    assert found(offprint, "is:new") == found(offprint, "is:dropped") == []


def test_a_key_that_is_only_cited_follows_through_two_renamings(offprint, release, tmp_path):
    release(paper(OLD, **WIDGETS), OTHER)
    release(paper(NEW, **WIDGETS), OTHER)
    release(paper("conf/abc/0001W23", **WIDGETS), OTHER)
    (tmp_path / "main.tex").write_text(rf"\cite{{DBLP:{OLD}}}\bibliography{{offprint}}")
    done = offprint("bib", tmp_path / "main.tex", "--json")
    assert (done.status, done.json[0]["match"]) == (0, "conf/abc/0001W23")
    assert f"{{DBLP:{OLD}," in (tmp_path / "offprint.bib").read_text()


@pytest.mark.parametrize(
    "others",
    [
        [],
        [paper(NEW, "Sparse Widgets at Scale", year=2024)],
        [paper(NEW, "Sparse Widgets at Scale", pages="90-91")],
        [paper(NEW, "Sparse Widgets at Scale", doi="10.1000/abc.9")],
        [paper(NEW, "Sparse Widgets at Scale", ["Zoe Park"], pages="1-10")],
        [paper(NEW, "Another Chapter of the Volume", pages="11-20", doi="10.1000/abc.1")],
        [paper("journals/corr/abs-2301-00001", "Sparse Widgets at Scale", kind="article")],
        [paper(NEW, **WIDGETS), paper("conf/abc/LeeW23a", **WIDGETS)],
    ],
)
@pytest.mark.slow
def test_a_dropped_record_stays_as_it_was_and_no_other_takes_its_marks(offprint, release, others):
    release(paper(OLD, **WIDGETS), paper("conf/abc/Kim23", "Nobody Marked This", ["Bo Kim"]), OTHER)
    mark(offprint, OLD)
    citation = offprint("cite", OLD).out
    assert "no longer in dblp" in release(*others, OTHER).err
    assert found(offprint, "list:starred") == found(offprint, "note:baseline") == found(offprint, "is:dropped") == [OLD]
    assert offprint("search", "list:starred").out.startswith("[No longer in dblp] Sparse Widgets")
    assert offprint("cite", OLD).out == citation
    assert "Sparse Widgets" in offprint("triples", OLD).out
    assert found(offprint, "nobody marked") == []


@pytest.mark.slow
def test_a_dropped_record_outlasts_releases_and_backups_until_it_comes_back(offprint, release, tmp_path):
    release(paper(OLD, **WIDGETS), OTHER)
    mark(offprint, OLD)
    release(OTHER)
    release(OTHER, paper("conf/abc/Roe24", "Newer Things"))
    offprint("backup", tmp_path / "backup.json")
    offprint("--library", tmp_path / "elsewhere", "restore", tmp_path / "backup.json")
    assert "Sparse Widgets" in offprint("--library", tmp_path / "elsewhere", "search", "list:starred").out
    release(paper(NEW, **WIDGETS), OTHER)
    assert (found(offprint, "list:starred"), found(offprint, "is:dropped")) == ([NEW], [])


@pytest.mark.parametrize("spelling", ["Cyrus Roe", "Cy Roe 0002", "Cy Röe", "Cy Roe-Smith", "C. Y. Roe"])
@pytest.mark.slow
def test_a_corrected_order_holds_when_a_name_is_respelled(offprint, release, folder, spelling):
    release(paper(OLD, "A Third Paper", ["Ann Lee", "Cy Roe", "Bo Kim"]))
    session = api.open(folder.path)
    session.correct(OLD, Correction(order=("Cy Roe", "Bo Kim", "Ann Lee")))
    release(paper(NEW, "A Third Paper", ["Ann Lee", spelling, "Bo Kim"]))
    assert [author.name for author in session.record(NEW).authors] == [spelling, "Bo Kim", "Ann Lee"]


@pytest.mark.slow
def test_a_followed_person_leads_to_the_one_that_dblp_merged_them_with(offprint, release):
    def page(pid, contents):
        return f'<www key="homepages/{pid}">{contents}</www>'

    release(OTHER, page("1/4", "<author>Cy Roe</author>"))
    merged = page("1/4", "<crossref>homepages/5/5</crossref>"), page("5/5", "<crossref>homepages/7/7</crossref>")
    release(paper(NEW, "Newer Things", ["Cyrus Roe"]), OTHER, *merged, page("7/7", "<author>Cyrus Roe</author>"))
    assert found(offprint, "person:1/4") == [NEW]
    assert offprint("author", "1/4", "--json").json["pid"] == "7/7"


WHOLE = dump(*(paper(f"conf/abc/P{number}", f"Paper {number}") for number in range(2_000))).encode()


@pytest.mark.parametrize("name", ["dump.xml", "next.xml"])
@pytest.mark.parametrize(
    "cut", [WHOLE[:100_000], WHOLE[: WHOLE.index(b"<inproceedings", 100_000)], gzip.compress(WHOLE)[:6_000]], ids=len
)
@pytest.mark.slow
def test_a_dump_that_is_cut_short_does_not_replace_a_whole_one(offprint, tmp_path, name, cut):
    (tmp_path / "dump.xml").write_bytes(WHOLE)
    offprint("import", tmp_path / "dump.xml")
    (tmp_path / name).write_bytes(cut)
    refused = offprint("import", tmp_path / name, "--replace", "dump.xml")
    assert refused.status == 1 and "cut short" in refused.err
    assert offprint("facets").json["total"] == 2_000


@pytest.mark.slow
def test_a_source_is_not_replaced_unless_every_new_path_could_be_read(offprint, tmp_path):
    (tmp_path / "dump.xml").write_bytes(WHOLE)
    (tmp_path / "part1.xml").write_text(dump(OTHER))
    offprint("import", tmp_path / "dump.xml")
    assert offprint("import", tmp_path / "part1.xml", tmp_path / "part2.xml", "--replace", "dump.xml").status == 1
    assert offprint("facets").json["total"] == 2_001


TEAPOTS = f"""@inproceedings{{mine24, author={{Zoe Park}}, title={{Quantum Teapots}}, booktitle={{QT}}, year={{2024}},
  biburl={{https://dblp.org/rec/{OLD}.bib}}}}"""


@pytest.mark.parametrize("entry_first", [False, True])
@pytest.mark.slow
def test_an_entry_with_a_leftover_biburl_stays_its_own_paper(offprint, release, tmp_path, entry_first):
    (tmp_path / "mine.bib").write_text(TEAPOTS)
    steps = [
        lambda: release(paper(OLD, **WIDGETS), OTHER),
        lambda: offprint("import", tmp_path / "mine.bib", "--list", "Mine"),
    ]
    said = "".join(step().err for step in (steps[::-1] if entry_first else steps))
    assert "warning" in said and "Quantum Teapots" in said
    titles = {name: offprint("cite", name, "--format", "jsonl").lines[0]["title"] for name in ("mine24", OLD)}
    assert titles == {"mine24": "Quantum Teapots", OLD: "Sparse Widgets at Scale"}
    assert offprint("search", "list:mine").out.startswith("Quantum Teapots")


def test_an_entry_that_was_written_over_a_copy_in_the_same_file_is_parted_from_it(offprint, tmp_path):
    original = TEAPOTS.replace("mine24", "lee23").replace("Zoe Park", "Ann Lee").replace("Quantum Teapots", "Widgets")
    (tmp_path / "mine.bib").write_text(f"{TEAPOTS}\n{original}")
    offprint("import", tmp_path / "mine.bib")
    assert found(offprint, "widgets") == [OLD]
    assert found(offprint, "teapots")[0].startswith("local/")


@pytest.mark.slow
def test_restoring_keeps_both_notes_whole(offprint, release, tmp_path):
    release(paper(OLD, **WIDGETS))
    offprint("note", OLD, "Sound?\nyes\nNew?\nyes")
    offprint("backup", tmp_path / "backup.json")
    offprint("note", OLD, "Cite it?\nyes")
    for _ in range(2):
        assert offprint("restore", tmp_path / "backup.json").status == 0
        assert offprint("note", OLD).out == "Cite it?\nyes\nSound?\nyes\nNew?\nyes\n"
    assert json.loads((tmp_path / "backup.json").read_text())["notes"] == {OLD: "Sound?\nyes\nNew?\nyes"}


@pytest.mark.parametrize("search", ["-list:typo", "widgets -(list:starred | list:typo)", "list:typo"])
@pytest.mark.parametrize("command", ["search", "find"])
def test_a_search_says_that_there_is_no_such_list(offprint, release, command, search):
    release(paper(OLD, **WIDGETS))
    done = offprint(command, search)
    assert done.out == "" and "no list named “typo”" in done.err
    assert OLD in offprint(command, "widgets -list:starred").out
