"""`offprint mcp`, through the `mcp` package's own client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from offprint import bundled
from offprint.mcp.server import make_server
from tests.places import CASTRO, symlink
from tests.samples import record, xml

TENSORS, GRAPHS = "conf/sc/Abel21", "conf/sc/Bell21"
REFERENCE = "Al Abel. Sparse Tensors on Many Cores. SC 2021."
SECRET = "@misc{hushed, title = {Hushed}} \\cite{hushed} [@hushed]\n"


@pytest.fixture
def paper(load, tmp_path):
    """The allowed folder. Beside it stand a folder whose name begins alike, and its files."""
    first = record(TENSORS, "Sparse Tensors on Many Cores", "Al Abel", booktitle="SC")
    load(
        **{"dblp.xml": xml(first, record(GRAPHS, "Sparse Graphs on Many Cores", "Bo Bell", "Al Abel", booktitle="SC"))}
    )
    (tmp_path / "paper-private").mkdir()
    for name in ("secret.tex", "secret.bib", "secret.md", "secret.typ"):
        (tmp_path / "paper-private" / name).write_text(SECRET)
    (tmp_path / "paper").mkdir()
    return tmp_path / "paper"


@pytest.fixture
def ask(session, tmp_path):
    """Calls a tool, and gives its structured reply or the text of its error. Neither may hold a path."""

    def ask(tool, folders=("paper",), **arguments):
        async def call():
            async with Client(make_server(session, [tmp_path / name for name in folders])) as client:
                return await client.call_tool(tool, arguments)

        result = asyncio.run(call())
        assert tmp_path.name not in result.model_dump_json()
        return result.content[0].text if result.is_error else result.structured_content

    return ask


def test_the_command_serves_its_six_tools_and_says_that_it_has_only_samples(load, folder):
    load(bundled.DATA)
    arguments = ["-m", "offprint", "mcp", "--library", str(folder.path)]

    async def talk():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:
            return (await client.list_tools()).tools, await client.call_tool("find_papers", {"query": "castro venom"})

    tools, found = asyncio.run(talk())
    names = "find_papers resolve_references cite check_bibliography update_bibliography author"
    assert {tool.name for tool in tools} == set(names.split())
    assert found.structured_content["papers"][0]["key"] == CASTRO
    assert "only five sample" in found.structured_content["caution"]


def test_the_command_says_what_it_lacks(offprint, monkeypatch, tmp_path):
    assert "is not a folder" in offprint("mcp", tmp_path / "absent").err
    monkeypatch.setitem(sys.modules, "mcp", None)
    done = offprint("mcp")
    assert (done.status, done.out) == (1, "")
    assert 'pip install "offprint[mcp]"' in done.err


def test_replies_say_when_offprint_is_unsure(paper, ask):
    assert ask("find_papers", query="abel tensors")["papers"][0] == {
        "key": TENSORS, "title": "Sparse Tensors on Many Cores", "authors": "Al Abel", "venue": "SC", "year": 2021
    }  # fmt: skip
    assert "unsure" in ask("find_papers", query="zebra migration")
    assert "unsure" in ask("find_papers", query="sparse tensors many cores zebra")
    texts = [REFERENCE, REFERENCE.replace("2021", "2015"), "Zed Zoo. Zebra Migration. Nature 1999."]
    right, wrong, absent = ask("resolve_references", references=texts)["references"]
    assert (right["verdict"], right["paper"]["key"]) == ("found", TENSORS)
    assert (wrong["verdict"], wrong["candidates"][0]["key"], "paper" in wrong) == ("unsure", TENSORS, False)
    assert (absent["verdict"], "candidates" in absent) == ("none", False)
    assert ask("author", name="Al Abel")["coauthors"] == {"Bo Bell": 1}
    assert "bibsource" not in ask("cite", keys=[TENSORS])["text"]
    assert "bibsource" in ask("cite", keys=[TENSORS], entries="dblp")["text"]
    assert "no such record" in ask("cite", keys=["conf/sc/Invented21"])


def test_a_manuscript_gets_the_papers_that_were_named_and_no_guess(paper, ask):
    (paper / "refs.bib").write_text(
        "@inproceedings{mine, author={Al Abel}, title={Sparse Tensors on Many Cores}, booktitle={SC}, year=2021}"
    )
    (paper / "main.tex").write_text(r"\citep{mine} \citep{bell2021sparse} \bibliography{refs,offprint}")
    report = ask("update_bibliography", manuscript="main.tex")
    assert [(key["key"], key["status"], key["place"]) for key in report["unsettled"]] == [
        ("bell2021sparse", "ambiguous", "main.tex:1")
    ]
    report = ask("update_bibliography", manuscript=str(paper / "main.tex"), use={"bell2021sparse": GRAPHS})
    assert report == {"counts": {"present": 1, "added": 1}, "written": True, "unsettled": []}
    assert "Sparse Graphs" in (paper / "offprint.bib").read_text()
    assert ask("cite", keys=[GRAPHS, TENSORS], manuscript="main.tex")["command"] == r"\citep{bell2021sparse,mine}"


def test_a_file_outside_is_not_changed_through_a_hard_link(paper, ask, tmp_path):
    (outside := tmp_path / "outside.bib").write_text("% Mine\n")
    (paper / "offprint.bib").hardlink_to(outside)
    (paper / "main.tex").write_text(r"\bibliography{offprint}")
    ask("cite", keys=[GRAPHS], manuscript="main.tex")
    assert ("Sparse Graphs" in (paper / "offprint.bib").read_text(), outside.read_text()) == (True, "% Mine\n")


def test_a_check_gives_the_librarys_value_and_no_private_field(paper, ask):
    entry = """@inproceedings{mine, author={Al Abel}, title={Sparse Tensors on Many Cores}, booktitle={SC}, year=2015,
        annote={hushed}, file={/home/al/hushed.pdf}, url={file:///home/al/hushed.pdf}}"""
    (paper / "refs.bib").write_text(entry)
    for reply in (ask("check_bibliography", path="refs.bib"), ask("check_bibliography", text=entry)):
        assert {"field": "year", "stated": "2015", "library": "2021"} in reply["findings"][0]["differences"]
        assert "hushed" not in json.dumps(reply)


def test_the_users_work_changes_no_answer(paper, ask, session, load):
    load(**{"own.bib": "@misc{own, title={A Thesis}, author={Cy Cole}, annote={hushed}, file={/home/cy/hushed.pdf}}"})
    queries = ["sparse", "sparse cores", "hushed", "sparse hushed", "Abel21", f"like:{TENSORS}"]
    before = [ask("find_papers", query=query) for query in queries]
    for key in (TENSORS, GRAPHS):
        session.set_note(key, "hushed sparse")
        session.add_to_list("Hushed", [key])
        session.cite([key], key_style="short")
        assert [ask("find_papers", query=query) for query in queries] == before
    for query in (
        "note:hushed",
        "-note:*",
        "a|(b -(c NOTE:x))",
        "list:hushed",
        "like:list:hushed",
        "source:own",
        "is:dr",
    ):
        assert "are private" in ask("find_papers", query=query)
    own = ask("find_papers", query="cole thesis")["papers"][0]["key"]
    for format in ("bibtex", "biblatex", "ris", "csl-json", "apa"):
        assert "hushed" not in ask("cite", keys=[own, TENSORS], format=format)["text"].lower()


@pytest.mark.parametrize(
    ("name", "text", "link"),
    [
        ("main.tex", r"\input{../paper-private/secret}", ""),
        ("main.tex", r"\input{../paper-private/absent}", ""),
        ("main.tex", r"\bibliography{../paper-private/secret}", ""),
        ("main.tex", r"\addbibresource[glob]{../paper-private/*.bib}", ""),
        ("main.tex", r"\input{chapter}", "chapter.tex"),
        ("main.tex", r"\usepackage{own}", "own.sty"),
        ("main.tex", r"\bibliography{refs}", "refs.bib"),
        ("main.tex", r"\bibliography{offprint}", "offprint.bib"),
        ("main.tex", "", "main.tex"),
        ("main.md", "---\nbibliography: ../paper-private/secret.bib\n---\n[@a]", ""),
        ("main.qmd", "{{< include ../paper-private/secret.md >}}", ""),
        ("main.qmd", "[@a]", "_quarto.yml"),
        ("main.qmd", "[@a]", "../_quarto.yml"),
        ("main.typ", '#include "../paper-private/secret.typ"', ""),
        ("main.aux", "\\@input{../paper-private/secret.tex}", ""),
    ],
)
def test_no_file_that_a_manuscript_leads_to_is_opened_outside_the_folders(paper, ask, name, text, link):
    secret = paper.parent / "paper-private" / "secret.bib"
    if link:
        symlink(paper / link, secret)
    if link != name:
        (paper / name).write_text(text)
    for reply in (
        ask("update_bibliography", manuscript=name),
        ask("cite", keys=[TENSORS], manuscript=name),
        ask("check_bibliography", path=name),
    ):
        assert "outside the folders" in reply
        assert "hushed" not in reply.lower()
    assert secret.read_text() == SECRET
    assert not (paper / "offprint.bib").exists() or link == "offprint.bib"


def test_only_files_in_the_named_folders_can_be_named(paper, ask):
    private = paper.parent / "paper-private"
    symlink(paper / "door", private)
    for path in ("../paper-private/secret.bib", str(private / "secret.bib"), "door/secret.bib", "../absent.bib", "a\0"):
        assert "outside the folders" in ask("check_bibliography", path=path)
    assert "offprint mcp FOLDER" in ask("check_bibliography", folders=(), path=str(private / "secret.bib"))
    (paper / "nosy.tex").write_text(r"\input{../library/library.json}")
    for path in ("library/library.json", "paper/nosy.tex"):
        assert "outside the folders" in ask("check_bibliography", folders=(".",), path=path)
    assert ask("check_bibliography", folders=("paper", "paper-private"), path="secret.bib")["counts"] == {
        "not-found": 1
    }
    (paper / "main.tex").write_text(rf"\cite{{DBLP:{TENSORS}}}")
    symlink(paper / "offprint.bib", private / "new.bib")
    assert "outside the folders" in ask("update_bibliography", manuscript="main.tex")
    assert not (private / "new.bib").exists()


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("find_papers", {}, "query"),
        ("find_papers", {"query": " "}, "query"),
        ("find_papers", {"query": "a" * 2_001}, "at most 2000"),
        ("find_papers", {"query": "a", "limit": 0}, "limit"),
        ("resolve_references", {"references": ["a"] * 101}, "at most 100"),
        ("cite", {"keys": [TENSORS], "format": "jsonl"}, "bibtex"),
        ("cite", {"keys": [TENSORS], "format": "../own.csl"}, "bibtex"),
        ("check_bibliography", {}, "either"),
        ("check_bibliography", {"text": "a" * 2_000_000}, "at most"),
        ("author", {"name": "Nobody"}, "no such person"),
    ],
)
def test_a_bad_argument_gets_a_short_error(paper, ask, tool, arguments, told):
    error = ask(tool, **arguments)
    assert told in error
    assert len(error) < 600
