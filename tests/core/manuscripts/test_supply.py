import pickle
import re
import subprocess
from dataclasses import replace

import pytest

from offprint.core import limits
from offprint.core.catalog.folder import Folder
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError
from offprint.core.library import opening
from offprint.core.manuscripts.cite_keys import CiteKeys
from offprint.core.manuscripts.job import BibJob
from offprint.core.manuscripts.last_run import supply_from
from offprint.core.manuscripts.shared_files import tied_files
from offprint.core.manuscripts.shared_files.managed_part import ManagedPart
from offprint.core.manuscripts.supply import supply
from offprint.core.system.watching import has_changed
from tests.places import need
from tests.samples import record, xml

DEEP, PREPRINT, TREES, FORESTS = "conf/x/HaleM16", "journals/corr/abs-1512-00001", "conf/x/Wang20", "conf/x/WanG20"


@pytest.fixture
def run(library, write):
    """Writes a LaTeX manuscript that cites some keys, and supplies it."""

    def run(keys, library=library, name="main.tex", rest=r"\bibliography{offprint}", **options):
        return supply(library, BibJob(write(name, f"\\cite{{{keys}}}\n{rest}"), **options))

    return run


@pytest.fixture
def output(tmp_path):
    return tmp_path / "paper" / "offprint.bib"


@pytest.fixture
def empty(tmp_path):
    return opening.open_library(Folder(tmp_path / "another machine"))


def outcomes(report):
    return {key.key: (key.status, key.match) for key in report.keys}


def cite_command(library, main, record_keys, key_style="dblp"):
    keys = CiteKeys(library, main, {}, {})
    return keys.command(keys.keys_to_copy(list(map(library.get, record_keys)), key_style, remember=True).values())


def keys_in(path):
    return re.findall(r"(?m)^@\w+\{([^\s,]+),", path.read_text("latin-1"))


def test_each_kind_of_key_is_written_as_typed(library, load, run, output):
    library = load(mine="@misc{myNotes, title={My {N}otes}, author={Al Abel}, year=2001}")
    given = Citing(library, [library.get(TREES)], "keys", "short").copy().text
    meant = {
        f"DBLP:{DEEP}": DEEP,
        TREES: TREES,
        given: TREES,
        "doi:10.1000/DEEP_1": DEEP,
        "arXiv:1512.00001v2": PREPRINT,
        "myNotes": library.named("myNotes")[0].key,
    }
    report = run(",".join([*meant, "hale2016deepsums"]), library)
    assert outcomes(report) == {key: ("added", match) for key, match in meant.items()} | {
        "hale2016deepsums": ("guessed", DEEP)
    }
    assert keys_in(output) == sorted(outcomes(report), key=str.lower)
    assert pickle.loads(pickle.dumps(report)) == report


def test_an_unsure_key_is_left_open_until_a_paper_is_chosen(library, run, output):
    report = run("wang2020learning,nobody,DBLP:conf/x/Absent")
    assert [key.status for key in report.keys] == ["ambiguous", "missing", "missing"]
    assert ({paper.key for paper in report.keys[0].candidates}, keys_in(output)) == ({TREES, f"{TREES}a"}, [])
    supply(library, BibJob(report.main).settling("wang2020learning", TREES).settling("nobody", DEEP))
    assert list(outcomes(run("wang2020learning,nobody")).values()) == [("added", TREES), ("added", DEEP)]
    with pytest.raises(OffprintError, match="no such record"):
        run("nobody", choices={"nobody": "conf/x/Absent"})


def test_a_key_keeps_its_paper_whatever_the_library(load, run, output, empty):
    run("hale2016deepsums")
    written = output.read_bytes()
    rivalled = load(more=xml(record("conf/z/Hale16", "Deep Sums Again", "Jo Hale", year=2016)))
    for library in (rivalled, empty):
        report = run("hale2016deepsums", library)
        assert (outcomes(report), report.changed) == ({"hale2016deepsums": ("guessed", DEEP)}, False)
    assert (outcomes(run("", empty)), output.read_bytes()) == ({"hale2016deepsums": ("unused", DEEP)}, written)
    run("", rivalled)
    assert keys_in(output) == []
    assert outcomes(run("hale2016deepsums", empty)) == {"hale2016deepsums": ("missing", "")}
    run("hale2016deepsums", rivalled)
    assert output.read_bytes() == written


def test_the_users_entries_are_present_or_unused_and_never_touched(run, write, output):
    text = """@inproceedings{Mine, title={Deep Sums of Residues}, author={Hale, Kai and Moss, Bo}, crossref={volume}}
        @proceedings{volume, title={X}, year=2016}
        @misc{spare, title={Spare}}
        %@misc{hale2016deepsums, title={Commented out}}
        @misc{wang2020learning, title={Never closed
    """
    refs = write("refs.bib", text)
    report = run("mine,hale2016deepsums,wang2020learning", rest=r"\bibliography{refs}")
    assert outcomes(report) == {
        "mine": ("present", DEEP),
        "hale2016deepsums": ("guessed", DEEP),
        "wang2020learning": ("present", ""),
        "spare": ("unused", ""),
    }
    assert (report.keys[-1].places, refs.read_text(), keys_in(output)) == (((refs, 3),), text, ["hale2016deepsums"])
    assert [(problem.kind, problem.place.line) for problem in report.problems] == [("unread", 5), ("duplicate", 1)]
    assert report.advice.endswith(r"main.tex:2: \bibliography{refs,offprint}")
    assert "spare" not in outcomes(run("*", rest=r"\bibliography{refs}"))


def test_an_entry_that_the_user_takes_over_leaves_our_part(run, write, output):
    run("hale2016deepsums")
    write("refs.bib", "@misc{hale2016deepsums, title={Mine}}")
    assert run("hale2016deepsums", rest=r"\bibliography{refs,offprint}").keys[0].status == "present"
    assert keys_in(output) == []


def test_only_our_part_of_a_named_output_changes(run, write):
    refs = write("refs.bib", mine := "% Größe\r\n@misc{mine, title={Mine}}".encode("cp1252"))
    report = run(f"mine,{DEEP}", rest=r"\bibliography{refs}", output=refs)
    refs.write_bytes(refs.read_bytes() + b"@misc{later, title={Later}}")
    later = run(f"mine,{TREES}", rest=r"\bibliography{refs}", output=refs)
    assert (report.advice, refs.read_bytes().startswith(mine), keys_in(refs)) == ("", True, ["mine", TREES, "later"])
    assert refs.read_text("cp1252").splitlines()[later.keys[-1].places[0].line - 1].startswith("@misc{later")
    before = refs.read_bytes()
    with pytest.raises(OffprintError, match="Save it as UTF-8"):
        run("journals/y/Diaz21", rest=r"\addbibresource{refs.bib}", output=refs)
    with pytest.raises(OffprintError, match=r"must be a \.bib"):
        run(DEEP, output=report.main)
    assert refs.read_bytes() == before


def test_what_is_typed_between_the_marks_is_kept(run, output):
    run(f"{DEEP},{TREES}")
    edited = output.read_text().replace("Deep Sums", "Deeper Sums").replace("% End", "@misc{new, title={N}}\n\n% End")
    output.write_text(edited.replace("tidy entries\n", "tidy entries\n@misc{top, title={T}}\n"))
    before = output.read_text()
    report = run(f"{DEEP},new,top")
    assert [key.status for key in report.keys] == ["present", "present", "present", "unused"]
    assert output.read_text() == before


def test_our_comments_and_an_entrys_strings_never_pass_for_an_entry(library, load, run, output):
    library = load(mine='@string{p="A,B"}\n@misc{me@home, title={Mine}, publisher=p}')
    run("me@home", library, name="été@v2.tex")
    assert not run("me@home", library, name="été@v2.tex").changed
    comments = "".join(line for line in output.read_text().splitlines() if line.startswith("%"))
    assert (comments.isascii(), "@" in comments, ManagedPart(output).entries[0].key) == (True, False, "me@home")


def test_a_save_during_the_run_is_not_overwritten(output, write):
    part = ManagedPart(write("offprint.bib", "% one"))
    output.write_text("% two")
    with pytest.raises(OffprintError, match="changed just now"):
        part.save(part.text_with([]))
    assert [file.read_text() for file in output.parent.iterdir()] == ["% two"]


def test_a_save_while_the_disk_is_awaited_is_not_overwritten(output, write, monkeypatch):
    part = ManagedPart(write("offprint.bib", "% one"))
    monkeypatch.setattr("os.fsync", lambda _: output.write_text("% two"))
    with pytest.raises(OffprintError, match="changed just now"):
        part.save(part.text_with([]))
    assert output.read_text() == "% two"


def test_a_dry_run_and_a_run_with_nothing_new_write_nothing(run, output):
    assert (run(DEEP, dry_run=True).changed, output.exists()) == (True, False)
    assert (run("nobody", rest="").changed, output.exists()) == (False, False)
    run(f"{DEEP},{TREES}")
    stamp = output.stat().st_mtime_ns
    assert (run(f"{TREES},{DEEP}").changed, output.stat().st_mtime_ns) == (False, stamp)


def test_two_authors_additions_merge(run, output, write):
    need("git")
    versions = []
    for name, more in (("ours", "1512.00001"), ("base", ""), ("theirs", "wan2020growing")):
        output.unlink(missing_ok=True)
        run(f"{DEEP},{more}")
        versions.append(write(name, output.read_bytes()))
    output.write_bytes(subprocess.run(["git", "merge-file", "-p", *versions], capture_output=True, check=True).stdout)
    assert not run(f"{DEEP},1512.00001,wan2020growing").changed


def test_nothing_is_dropped_that_an_unread_part_or_another_manuscript_may_cite(library, run, output):
    run(DEEP)
    run("", rest=r"\input{gone}")
    other = run(TREES, name="letter.tex").main
    run(DEEP)
    assert keys_in(output) == [DEEP, TREES]
    with pytest.raises(OffprintError, match="Tie the list to another file"):
        tied_files.update(library, [DEEP], output)
    other.unlink()
    run(DEEP)
    assert keys_in(output) == [DEEP]


def test_nothing_is_dropped_while_a_books_list_of_chapters_cannot_be_read(library, write, output):
    write("one.qmd", f"@{DEEP}")
    for indent in (" ", "\t"):
        supply(library, BibJob(write("_quarto.yml", f"book:\n{indent}chapters: [one.qmd]")))
        assert keys_in(output) == [DEEP]


def test_a_bibliography_in_yaml_past_the_limit_is_refused(library, write, monkeypatch):
    monkeypatch.setattr(limits, "YAML_BIBLIOGRAPHY_BYTES", limits.MEGABYTE)
    write("refs.yaml", "references:\n- id: a".ljust(limits.MEGABYTE + 1))
    with pytest.raises(OffprintError, match="in YAML may hold at most 1 MB"):
        supply(library, BibJob(write("main.md", "---\nbibliography: refs.yaml\n---\n@a")))


def test_keys_that_would_break_the_file_are_not_written(library, run, output):
    run(f"DBLP:{TREES}")
    report = run(f"DBLP:{FORESTS},DBLP:{TREES}")
    assert ("ignores case" in report.keys[0].reason, keys_in(output)) == (True, [f"DBLP:{TREES}"])
    both = Citing(library, [library.get(TREES), library.get(FORESTS)], "keys").copy().text
    output.unlink()
    assert [key.match for key in run(both).keys] == [TREES, FORESTS]
    assert run("a(1)", rest=r"\addbibresource{offprint.bib}", choices={"a(1)": DEEP}).keys[0].status == "missing"


def test_published_preprints_and_withdrawn_papers_are_reported(run):
    problems = run(f"1512.00001,\n{DEEP},\nconf/x/Zorn19").problems
    assert [(problem.kind, problem.place.line) for problem in problems] == [
        ("published", 1),
        ("duplicate", 2),
        ("withdrawn", 3),
    ]
    assert problems[0].better.key == DEEP


@pytest.mark.parametrize(
    ("name", "entry"),
    [("refs.json", '[{"id": "a", "type": "book", "title": "A"}]'), ("refs.yaml", "references:\n- id: a"),
     ("refs.yml", "a:\n  type: book"), ("refs.ris", "TY  - BOOK\nID  - a\nTI  - A\nER  - "),
     ("refs.bib", "@book{a, title={A}}")],
)  # fmt: skip
def test_bibliographies_in_other_formats_count(library, write, name, entry):
    write(name, entry)
    report = supply(library, BibJob(write("main.md", f"---\nbibliography: {name}\n---\n@a @A @{DEEP}")))
    assert [key.status for key in report.keys] == ["present", "missing", "added"]
    assert report.advice.endswith(f'bibliography: ["{name}", "offprint.bib"]')


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("main.tex", r"\citep{hale2016deepsums}\citet{x}\citet{x}", rf"\citep{{hale2016deepsums,DBLP:{TREES}}}"),
        ("main.md", "@hale2016deepsums", f"[@hale2016deepsums; @DBLP:{TREES}]"),
        ("main.typ", "@hale2016deepsums", f'@hale2016deepsums #cite(label("DBLP:{TREES}"))'),
    ],
)
def test_the_cite_command_has_the_manuscripts_syntax_and_keys(library, write, name, text, command):
    job = BibJob(write(name, text))
    assert cite_command(library, supply(library, job).main, [DEEP, TREES]) == command
    write(name, command)
    assert [key.match for key in supply(library, job).keys] == [DEEP, TREES]


def test_a_new_key_is_never_one_that_the_manuscript_has_for_another_paper(library, run, write):
    forests = "@inproceedings{woods, title={Growing Forests}, author={Al Wan and Bo Gold}, year=2020}"
    write("refs.bib", "@misc{Hale16, title={Other}}\n" + forests)
    main = run("Hale16", rest=r"\bibliography{refs}").main
    assert cite_command(library, main, [DEEP, FORESTS], "short") == rf"\cite{{DBLP:{DEEP},woods}}"


def test_a_new_key_is_never_one_that_the_manuscript_once_had_for_another_paper(library, run):
    run("Hale16", choices={"Hale16": TREES})
    assert cite_command(library, run("").main, [DEEP], "short") == rf"\cite{{DBLP:{DEEP}}}"


def test_the_command_reports_with_file_and_line(library, offprint, write):
    main = write("main.tex", "\\cite{hale2016deepsums}\n\\cite{wang2020learning}")
    run = offprint("bib", main)
    assert run.status == 1
    assert f"{main}:1: guessed hale2016deepsums: {DEEP}  “Deep Sums of Residues”" in run.out
    assert re.search(r"main.tex:2: ambiguous wang2020learning.*\n.*“Learning.*\n.*“Learning", run.out)
    assert r"\bibliography{offprint}" in run.err
    run = offprint("bib", main, "--use", "wang2020learning", TREES, "--json")
    assert run.status == 0
    assert [(key["key"], key["status"], key["match"]) for key in run.json] == [
        ("hale2016deepsums", "guessed", DEEP),
        ("wang2020learning", "added", TREES),
    ]
    assert "No such file" in offprint("bib", main.with_stem("absent")).err


def test_a_run_with_nothing_changed_does_no_work_and_any_change_is_noticed(library, load, write, output, monkeypatch):
    write("refs.bib", "@misc{mine, title={Mine}}")
    job = BibJob(write("main.tex", r"\cite{mine,1512.00001,wang2020learning,later}\input{part}\bibliography{refs}"))
    first = supply_from(library.folder, job)
    with monkeypatch.context() as patch:
        patch.delattr(opening, "open_library")
        assert supply_from(library.folder, job) == replace(first, changed=False)

    def statuses():
        return [key.status for key in supply_from(library.folder, job).keys]

    write("refs.bib", "@misc{MINF, title={Mine}}")
    assert statuses() == ["missing", "added", "ambiguous", "missing", "unused"]
    load(more="@misc{later, title={Later}}")
    assert statuses()[3] == "added"
    write("part.tex", rf"\cite{{{DEEP}}}")
    assert statuses()[4] == "added"
    output.unlink()
    assert (supply_from(library.folder, job).changed, len(keys_in(output))) == (True, 3)


def test_after_an_edit_only_an_entry_that_changed_is_sought_again(library, write, monkeypatch):
    deep = "@misc{deep, title={Deep Sums of Residues}, author={Kai Hale and Bo Moss}, year=2016}"
    write("refs.bib", deep + "@misc{mine, title={Mine}}")
    job = BibJob(write("main.tex", r"\cite{deep,mine}\bibliography{refs}"))
    assert [key.match for key in supply_from(library.folder, job).keys] == [DEEP, ""]

    sought, resolve = [], type(library).resolve
    monkeypatch.setattr(type(library), "resolve", lambda *given: sought.append(given[1].title) or resolve(*given))
    write("refs.bib", deep + "@misc{mine, title={Learning Trees}, author={Li Wang}}")
    assert [key.match for key in supply_from(library.folder, job).keys] == [DEEP, TREES]
    assert sought == ["Learning Trees"]


def test_a_csl_item_may_have_a_number_for_its_key(library, write):
    write("refs.json", '[{"id": 7, "type": "book", "title": "Mine"}]')
    report = supply(library, BibJob(write("main.md", "---\nbibliography: refs.json\n---\nSee [@7].")))
    assert [(key.key, key.status) for key in report.keys] == [("7", "present")]


def test_an_entry_that_is_linked_to_dblp_is_still_written_as_typed(library, load, run, output):
    typed = "@inproceedings{sums,\n title={Deep Sums of Residues}, author={Kai Hale and Bo Moss}, year=2016, note={1}}"
    library = load(mine=typed)
    for _ in range(2):
        report = run(f"sums,DBLP:{DEEP}", library)
        assert ([key.match for key in report.keys], report.problems[0].kind) == ([DEEP, DEEP], "duplicate")
        assert (typed in output.read_text(), output.read_text().count("note={1}")) == (True, 1)


def test_watching_follows_saves_and_outlasts_a_failure(library, offprint, write, output, monkeypatch):
    main = write("main.tex", r"\input{part}")
    steps = [lambda: None, lambda: write("part.tex", rf"\cite{{{DEEP}}}"), lambda: None, main.unlink]
    steps.append(lambda: write("main.tex", rf"\input{{part}}\cite{{{TREES}}}"))

    def wait(_):
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    def wait_for_change(stamps):
        while not has_changed(stamps):
            wait(None)

    monkeypatch.setattr("offprint.cli.commands.manuscripts.sleep", wait)
    monkeypatch.setattr("offprint.cli.commands.manuscripts.wait_for_change", wait_for_change)
    run = offprint("bib", main, "--watch")
    assert re.findall("needs no change|was written|No such file", run.err) == [
        "needs no change",
        "was written",
        "No such file",
        "was written",
    ]
    assert keys_in(output) == [DEEP, TREES]
