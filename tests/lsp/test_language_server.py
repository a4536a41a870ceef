"""`offprint lsp`, as an editor meets it."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.editor import editing
from tests.samples import record, xml

RESNET, KEY = "conf/cvpr/HeZ16", "he2016deep"
PAPERS = xml(
    record(
        RESNET, "Deep Residual Learning for Image Recognition", "Kaiming He", "Xi Zhang", year=2016, booktitle="CVPR"
    ),
    record("conf/nips/He16", "Deep Networks of Quiet Owls", "Di He", year=2016, booktitle="NIPS"),
    record("conf/nips/Quill18", "Glowing Flows with Invertible Steps", "Ada Quill", year=2018, booktitle="NIPS"),
    record(
        "journals/corr/abs-1707-03039",
        "Glowing Flows with Invertible Steps",
        "Ada Quill",
        year=2017,
        journal="CoRR",
        volume="abs/1707.03039",
    ),
    record("conf/x/Gone20", "Cold Fusion of Trees", "Bo Gone", year=2020).replace(
        " key=", ' publtype="withdrawn" key='
    ),
)
OWN = """@inproceedings{mine,
  title = {Deep Residual Learning for Image Recognition},
  author = {Kaiming He and Xi Zhang}, booktitle = {CVPR}, year = {2016}
}
"""


def latex(body):
    return (
        f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\bibliography{{refs,offprint}}\n\\end{{document}}\n"
    )


def supplied(folder):
    """The record of each key in offprint.bib."""
    path = folder / "offprint.bib"
    found = re.findall(r"% record ([^,\n]+).*\n@\w+\{(.+),", path.read_text() if path.exists() else "")
    return {key: record_key for record_key, key in found}


@pytest.fixture
def main(load, tmp_path):
    load(**{"papers.xml": PAPERS})
    (tmp_path / "refs.bib").write_text("")
    (tmp_path / "main.tex").write_text(latex(""))
    return tmp_path / "main.tex"


@pytest.fixture
def editor(main, folder):
    with editing(folder.path) as editor:
        yield editor


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_a_chosen_paper_is_supplied_though_the_editor_does_not_report_it(main, folder, tmp_path, encoding):
    text = latex("Page\fbreak\n😀 深度 é \\citep[p.~2]{x, deep resid‸} on").replace("\n", "\r\n")
    with editing(folder.path, encoding) as editor:
        editor.write(main, text)
        item = editor.complete(main)[0]
        assert (item.filter_text, supplied(tmp_path)) == ("deep resid", {})
        editor.edit(main, item.text_edit)
        assert editor.texts[main] == text.replace("deep resid‸", KEY)
        assert editor.hover(main).startswith("Deep Residual Learning for Image Recognition\nKaiming He, Xi Zhang")
        assert supplied(tmp_path) == {KEY: RESNET}
        place = editor.definition(main)
        assert place.uri.lower() == (tmp_path / "offprint.bib").as_uri().lower()  # Windows spells a drive both ways.
        assert KEY in (tmp_path / "offprint.bib").read_text().splitlines()[place.range.start.line]
        assert editor.marks(main) == {"x": "missing"}


def test_each_syntax_completes_inside_citations_only(editor, tmp_path):
    texts = {
        "a.tex": [r"\textcite{residual‸", r"\cites{a}[2]{residual‸}", "\\cite{a,\n  residual‸}"],
        "b.md": ["[see @he residual‸]", "As @residual‸"],
        "c.qmd": ["[@a; @residual‸]"],
        "d.typ": ["As @deep residual‸", "#cite(<residual‸>)"],
    }
    for name, typed in texts.items():
        for text in typed:
            editor.write(tmp_path / name, text)
            assert editor.complete(tmp_path / name)[0].text_edit.new_text == KEY, text
    others = {
        "a.tex": [r"\ref{residual‸}", r"% \cite{residual‸", r"\cite{a} residual‸", r"\cite[residual‸"],
        "b.md": ["me@residual‸", "```\n@residual‸", "[@a] residual‸"],
        "d.typ": ["= A <deep>\n@deep residual‸", "// @residual‸"],
    }
    for name, typed in others.items():
        for text in typed:
            editor.write(tmp_path / name, text)
            assert editor.complete(tmp_path / name) == [], text


def test_an_unsaved_own_entry_comes_first_and_its_paper_gets_no_second_key(editor, main, tmp_path):
    editor.write(tmp_path / "refs.bib", OWN)
    editor.write(main, latex(r"\cite{he deep‸}"))
    own, other = editor.complete(main)
    assert (own.text_edit.new_text, own.command, other.label) == ("mine", None, "Deep Networks of Quiet Owls")


def test_a_cited_paper_that_fits_loosely_does_not_stand_above_the_one_that_is_meant(editor, main, session):
    session.manuscripts.cite(main, session.record(RESNET))
    editor.write(main, latex(rf"\cite{{{KEY}}} \cite{{deep networks quiet owls image recognition‸}}"))
    meant, cited = editor.complete(main)[:2]
    assert (meant.label, cited.detail, cited.command) == ("Deep Networks of Quiet Owls", KEY, None)


def test_two_papers_are_never_offered_under_one_key(editor, main, tmp_path):
    editor.write(main, latex(r"\cite{residual‸}"))
    first = editor.complete(main)[0]
    editor.write(main, latex(r"\cite{owls‸}"))
    second = editor.complete(main)[0]
    editor.edit(main, second.text_edit)
    editor.execute(second.command)
    assert (first.detail, second.detail[:-1]) == (KEY, KEY)
    assert supplied(tmp_path) == {second.detail: "conf/nips/He16"}


def test_a_key_that_another_paper_took_meanwhile_is_refused(editor, main, tmp_path, offprint):
    editor.write(main, latex(r"\cite{residual‸}"))
    item = editor.complete(main)[0]
    main.write_text(latex(rf"\cite{{{KEY}}}"))
    offprint("bib", main, "--use", KEY, "conf/nips/He16")
    editor.execute(item.command)
    editor.wait_until(lambda: editor.messages)
    assert "now means another paper" in editor.messages[0]
    assert supplied(tmp_path) == {KEY: "conf/nips/He16"}


def test_a_key_that_is_typed_out_is_not_guessed_and_an_action_settles_it(editor, main, tmp_path):
    key = "quill2018glowing"
    editor.write(main, latex(r"\cite{glowing‸}"))
    assert key in [item.detail for item in editor.complete(main)]
    for length in range(len(key) + 1):
        editor.write(main, latex(rf"\cite{{{key[:length]}‸}}"))
    editor.save(main)
    assert (supplied(tmp_path), editor.marks(main)) == ({}, {key: "ambiguous"})
    editor.carry_out(main, editor.actions(main)[0])
    assert (supplied(tmp_path), editor.marks(main)) == ({key: "conf/nips/Quill18"}, {})


def test_only_a_save_of_everything_drops_an_entry(editor, main, tmp_path):
    chapter = tmp_path / "parts" / "one.tex"
    chapter.parent.mkdir()
    chapter.write_text("")
    editor.write(main, latex(r"\input{parts/one}\cite{DBLP:conf/nips/He16}"))
    editor.save(main)
    editor.write(main, latex(r"\input{parts/one}"))
    editor.write(chapter, r"\cite{residual‸}")
    editor.edit(chapter, editor.complete(chapter)[0].text_edit)
    editor.save(chapter)
    assert supplied(tmp_path) == {"DBLP:conf/nips/He16": "conf/nips/He16", KEY: RESNET}
    editor.save(main)
    assert supplied(tmp_path) == {KEY: RESNET}


def test_actions_settle_published_withdrawn_and_missing_citations(editor, main, tmp_path):
    preprint, gone = "DBLP:journals/corr/abs-1707-03039", "DBLP:conf/x/Gone20"
    editor.write(main, latex(rf"\cite{{{preprint},{gone},owls}}"))
    assert editor.marks(main) == {preprint: "published", gone: "withdrawn", "owls": "missing"}
    for key in (preprint, gone, "owls"):
        editor.write(main, editor.texts[main].replace(key, f"{key[:2]}‸{key[2:]}"))
        editor.carry_out(main, editor.actions(main)[0])
    assert (editor.texts[main], editor.marks(main)) == (latex(rf"\cite{{quill2018glowing,{KEY}}}"), {})
    assert supplied(tmp_path) == {"quill2018glowing": "conf/nips/Quill18", KEY: "conf/nips/He16"}


def test_an_action_gives_a_paper_with_two_keys_one(editor, main, tmp_path):
    (tmp_path / "refs.bib").write_text(OWN)
    editor.write(main, latex(rf"\cite{{mine}} \cite{{DBLP:‸{RESNET}}}"))
    assert editor.marks(main) == {f"DBLP:{RESNET}": "duplicate"}
    editor.carry_out(main, editor.actions(main)[0])
    assert (editor.texts[main], editor.marks(main)) == (latex(r"\cite{mine} \cite{mine}"), {})


def test_an_action_confirms_a_doubtful_guess(editor, main, tmp_path, session):
    session.manuscripts.cite(main, session.record(RESNET))
    bib = tmp_path / "offprint.bib"
    bib.write_text(bib.read_text().replace(f"{RESNET}, ", f"{RESNET}, guessed, "))
    editor.write(main, latex(rf"\cite{{{KEY}‸}}"))
    assert editor.marks(main) == {KEY: "doubtful"}
    editor.carry_out(main, editor.actions(main)[0])
    assert (supplied(tmp_path), editor.marks(main)) == ({KEY: RESNET}, {})


def test_an_action_merges_two_entries_of_one_paper(editor, tmp_path):
    path = tmp_path / "refs.bib"
    editor.write(path, OWN + OWN.replace("mine", "ag‸ain"))
    (merge,) = [action for action in editor.actions(path) if action.title.startswith("Merge again into mine")]
    editor.carry_out(path, merge)
    assert (editor.texts[path].count("@"), "{mine," in editor.texts[path]) == (1, True)


def test_a_bib_file_is_checked_unsaved_and_fixed_only_in_the_editor(editor, tmp_path):
    path, right = tmp_path / "refs.bib", f"% 😀\n{OWN}".replace("\n", "\r\n")
    editor.write(path, right.replace("2016", "20‸17"))
    assert editor.marks(path) == {"@inproceedings{mine,": "differs"}
    editor.carry_out(path, editor.actions(path)[0])
    assert (editor.texts[path], editor.marks(path), path.read_text()) == (right, {}, "")


def test_a_change_of_the_library_is_picked_up(editor, main, load):
    editor.write(main, latex(r"\cite{DBLP:conf/x/New24} \cite{DBLP:conf/x/New24‸}"))
    assert editor.marks(main) == {"DBLP:conf/x/New24": "missing"}
    load(**{"new.xml": xml(record("conf/x/New24", "Fresh Snow", "Cy New"))})
    while editor.marks(main):
        editor.hover(main)
    editor.write(main, latex(r"\cite{snow‸}"))
    assert editor.complete(main)[0].label == "Fresh Snow"


def test_a_missing_library_is_named_and_own_entries_still_complete(main, tmp_path):
    (tmp_path / "refs.bib").write_text(OWN)
    with editing(tmp_path / "nowhere") as editor:
        editor.wait_until(lambda: editor.messages)
        assert "nowhere is missing or empty" in editor.messages[0]
        editor.write(main, latex(r"\cite{resid‸}"))
        assert [item.detail for item in editor.complete(main)] == ["mine"]


def test_malformed_messages_are_answered_and_only_protocol_is_printed(main, folder):
    def request(number, method, params):
        return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}).encode()

    bodies = [request(1, "initialize", {"capabilities": {}}), b"{not json", b"[1]"]
    bodies += [request(2, "textDocument/hover", {"position": "here"}), request(3, "shutdown", None)]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    command = [sys.executable, "-m", "offprint", "--library", folder.path, "lsp"]
    done = subprocess.run(command, input=sent, capture_output=True, env=os.environ, check=True)
    replies = [json.loads(body) for body in re.split(rb"Content-Length: \d+\r\n.*\r\n\r\n", done.stdout)[1:]]
    codes = {reply["id"]: reply.get("error", {}).get("code") for reply in replies if "id" in reply}
    assert done.stdout.startswith(b"Content-Length")
    assert codes == {1: None, None: -32700, 2: -32602, 3: None}
