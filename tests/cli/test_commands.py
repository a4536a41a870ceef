import json
import os
import re
import subprocess
import sys

import pytest
import rdflib

from offprint import __version__
from offprint.cli import system_libraries
from tests.places import BASTOUL, CASTRO
from tests.samples import ntriples, record, xml
from tests.server import Reply


def test_import_sources_and_remove(offprint, tmp_path):
    (path := tmp_path / "a.xml").write_text(xml(record("conf/x/A", "T"), record("conf/x/B", "")))
    done = offprint("import", path, tmp_path / "absent.xml")
    assert (done.status, "1 record read, 1 skipped" in done.out) == (1, True)
    with pytest.raises(FileNotFoundError) as absence:  # Each system has its own words for it.
        (tmp_path / "absent.xml").stat()
    assert "a.xml, line 3: conf/x/B has no title" in done.err
    assert f"absent.xml: {absence.value.strerror}" in done.err
    (source,) = offprint("sources", "--json").json
    assert (source["name"], source["records"], len(source["problems"])) == (str(path), 1, 1)
    assert [offprint("remove", path).status for _ in range(2)] == [0, 1]
    assert offprint("facets").json == {"total": 0, "venue": {}, "year": {}, "type": {}, "area": {}}


def test_a_jsonl_line_has_the_promised_fields(offprint, sample):
    (line,) = offprint("search", "venue:osdi", "--format", "jsonl").lines
    assert line.items() >= {
        "key": "conf/osdi/WangZGMTZLRCJ21", "type": "inproceedings", "author_order": "stated", "year": 2021,
        "venue": "OSDI", "pages": "37-54", "doi": None,
    }.items()  # fmt: skip
    assert (line["authors"][2], line["title"][-1], line["url"][:8]) == ("Mingyu Gao", "s", "https://")


def test_search_sorts_limits_and_takes_a_negated_word(offprint, sample):
    def venues(*arguments):
        return [line["venue"] for line in offprint("search", "--format", "jsonl", *arguments).lines]

    assert venues("--sort", "venue", "--reverse", "--limit", "2") == ["SC", "PLDI"]
    assert venues("-hoefler", "year:2023") == venues("year:2023", "--sort", "year", "-venue:sc") == ["ICS"]
    assert (offprint("search", "nothing").status, offprint("search", "nothing").out) == (0, "")


def test_facets_cite_author_and_triples(offprint, sample):
    assert offprint("facets").json["year"] == {"2021": 2, "2022": 1, "2023": 2}
    cited = offprint("cite", BASTOUL, "conf/x/Absent")
    assert (cited.status, cited.out.count("@inproceedings"), "guessed" in cited.err, "conf/x/Absent" in cited.err) == (
        1,
        1,
        True,
        True,
    )
    author = offprint("author", "Torsten Hoefler", "--json").json
    assert (author["publications"], author["coauthors"]["Tal Ben-Nun"], len(author["coauthors"])) == ([CASTRO], 1, 5)
    assert len(rdflib.Graph().parse(data=offprint("triples", CASTRO, "--format", "turtle").out)) == 34
    assert [
        offprint(*wrong).status
        for wrong in (("author", "Nobody"), ("triples", "conf/x/Absent"), ("check", "absent.bib"))
    ] == [1] * 3


def test_the_library_flag_stands_before_or_after(offprint, sample, tmp_path):
    for arguments in (
        ("--library", tmp_path / "other", "facets"),
        ("facets", "--library", tmp_path / "other"),
        ("facets", f"--library={tmp_path}/other"),
    ):
        assert offprint(*arguments).json["total"] == 0


@pytest.mark.parametrize(
    "arguments",
    ["serch x", "search --format nope", "search --limit -1", "search --sort size", "search --nope", "cite", "--nope"],
)
def test_wrong_usage_is_exit_2(offprint, arguments):
    assert offprint(*arguments.split()).status == 2


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_check_exits_0_only_if_all_is_ok_or_once_the_fix_is_written(offprint, sample, tmp_path, line_end):
    path = tmp_path / "paper.bib"
    path.write_text(offprint("cite", CASTRO).out.replace("{2023}", "{2022}"), newline=line_end)
    checked = offprint("check", path, "--json")
    finding = {"key": f"DBLP:{CASTRO}", "status": "differs", "match": CASTRO, "withdrawn": False}
    year = {"field": "year", "yours": "2022", "library": "2023", "fix": True, "reason": ""}
    finding |= {"line": 1, "reason": "", "candidates": [], "differences": [year]}
    finding |= {"file": str(path), "text": path.read_text().strip(), "page": None, "unconfirmed": [], "scope": None}
    assert (checked.status, checked.json) == (1, [finding])
    assert offprint("check", path, "--fix", tmp_path / "fixed.bib").status == 0
    assert offprint("check", tmp_path / "fixed.bib").status == 0


def test_fetch_adds_a_source_or_says_why_not(offprint, services):
    services.load(ntriples("conf/x/A", "Some Words"))
    assert (offprint("fetch", "some", "words").status, offprint("facets").json["total"]) == (0, 1)
    services.lasting = Reply(429, headers={"Retry-After": 9_999})
    refused = offprint("fetch", "more")
    assert (refused.status, "dblp is unavailable" in refused.err) == (1, True)


@pytest.mark.slow
def test_commands_load_no_qt_and_write_utf_8_anywhere(sample, folder):
    script = "import sys; from offprint.cli import main; main(); assert 'PySide6' not in sys.modules"
    command = [sys.executable, "-c", script, "--library", folder.path, "search", "cedric", "--format", "jsonl"]
    out = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    ).stdout
    assert json.loads(out)["authors"][0] == "Cédric Bastoul"


@pytest.mark.slow
def test_finding_loads_nothing_that_only_other_work_needs(sample, folder):
    script = "import sys; from offprint.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", script, "--library", folder.path, "find", "castro"]
    loaded = set(subprocess.run(command, capture_output=True, check=True, text=True).stderr.split())
    slow = {"asyncio", "filelock", "multiprocessing", "offprint.core.citations", "offprint.core.catalog.indexing"}
    assert ("offprint.core.search.engine" in loaded, loaded & slow) == (True, set())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks a display or Qt's libraries")
def test_no_display_or_a_missing_library_is_one_line(offprint, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "OFFPRINT_INSTALL_LIBRARIES"):
        monkeypatch.delenv(name, raising=False)
    done = offprint()
    assert (done.status, done.err.count("\n"), "no display" in done.err) == (1, 1, True)
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(system_libraries, "_loads", lambda name: "cursor" not in name)
    done = offprint()
    assert (done.status, bool(re.fullmatch(r".*Run: sudo .*(libxcb-cursor0|xcb-util-cursor)\n", done.err))) == (1, True)
    assert offprint("--version").out == f"Offprint {__version__}\n"
