"""Comments, annotations and paths of files leave the user's own files only on request."""

import json

import pytest
from PySide6.QtWidgets import QCheckBox

from offprint.core.citations.formats import FORMATS

BIB = r"""@string{remark = "SECRET string"}
@string{path = "/home/SECRET/a.pdf"}
@string{press = "Toy" % SECRET comment in a string
  # " Press"}
@preamble{"\newcommand{\rant}{SECRET macro}"}
@inproceedings{lee, % SECRET after the key
  annote = {SECRET \rant},
  author = {Ann Lee},
  % SECRET on a line of its own, with a comma and a { brace
  title = {Widgets, 50\% Off},
  x-unforeseen = remark,
  keywords = {SECRET}, abstract = {Published},
  year = % SECRET before a value
    2022,
  note = {To appear},
  url = path,
  crossref = {abc},
  file = {:/home/SECRET/lee.pdf:PDF} % SECRET at the end
}
@proceedings{abc, title = {ABC}, booktitle = {ABC}, publisher = press, review = {SECRET}, url = {file:///SECRET.pdf}}
@misc{kim, title = {Gadgets}, howpublished = {\url{C:\Users\SECRET\b.pdf}}, note = {My copy: ~/SECRET/b.pdf}}
@misc{elm, title = {Cams}, note = {Cited by: 3; SECRET}}
@misc{yew, title = {Rods}, note = {Publisher: ACM
SECRET}}
@misc{roe, title = {Gizmos}, url = {SECRET.pdf}, comment = {SECRET}, comment = {SECRET again}}
@misc{un%titled, author = {Bo Elm}, url = {file:///SECRET/c.pdf}}
@article{DBLP:journals/x/Fox20, author = {Di Fox}, title = {Cogs}, note = {SECRET}, url = {file:///SECRET/d.pdf}}
"""
RIS = """TY  - JOUR
AU  - Ash, Cy
TI  - Sprockets
N1  - SECRET note
  SECRET second line
L1  - file:///SECRET/x.pdf
UR  - https://example.org/sprockets
UR  - /home/SECRET/x.pdf
C3  - SECRET
ZZ  - SECRET
PY  - 2021
ID  - ash
ER  - 
"""  # noqa: W291
ITEM = {"id": "oak", "type": "book", "title": "Levers", "note": "SECRET", "custom": {"a": "SECRET"}, "URL": "/SECRET/y"}


@pytest.fixture
def mine(load):
    return load(**{"a.bib": BIB, "b.ris": RIS, "c.json": json.dumps([ITEM])})


@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.slow
def test_no_format_has_private_text(mine, offprint, format_name):
    written = offprint("search", "--format", format_name)
    assert (written.status, "SECRET" in written.out) == (0, False), written.out


def test_what_a_citation_needs_stays_as_typed(mine, offprint):
    assert offprint("cite", "lee").out == (
        "@inproceedings{lee,\n  author = {Ann Lee},\n  title = {Widgets, 50\\% Off},\n  year =\n    2022,\n"
        "  note = {To appear},\n  crossref = {abc}\n}\n\n"
        '@string{press = "Toy" \n  # " Press"}\n\n'
        "@proceedings{abc, title = {ABC}, booktitle = {ABC}, publisher = press}\n"
    )
    assert offprint("cite", "ash", "--format", "ris").out == (
        "TY  - JOUR\nAU  - Ash, Cy\nTI  - Sprockets\nUR  - https://example.org/sprockets\n"
        "PY  - 2021\nID  - ash\nER  - \n"
    )


@pytest.mark.parametrize(
    ("kind", "note", "is_public"),
    [
        ("article", "Accepted for publication", True),
        ("article", "In Polish", True),
        ("inproceedings", "Spotlight", True),
        ("misc", "Private communication", True),
        ("misc", "Acme Labs", True),
        ("article", r"Reprinted in \cite{lee}", True),
        ("article", "cite in chapter 2", False),
        ("article", "same trick as Kim", False),
        ("article", "To appear; I was reviewer 2", False),
        ("misc", "ask Bob, weak eval", False),
        ("misc", "does this scale?", False),
    ],
)
def test_a_note_goes_out_only_if_it_is_for_the_reference(load, offprint, tmp_path, kind, note, is_public):
    load(**{"a.bib": f"@{kind}{{lee, author={{Ann Lee}}, title={{Widgets}}, year=2020, note={{{note}}}}}"})
    (tmp_path / "main.tex").write_text(r"\cite{lee}\bibliography{offprint}")
    cited, supplied = offprint("cite", "lee"), offprint("bib", tmp_path / "main.tex")
    texts = cited.out, (tmp_path / "offprint.bib").read_text()
    assert [note in text for text in texts] == [is_public] * 2
    assert ["note of lee may be private" in run.err for run in (cited, supplied)] == [not is_public] * 2


def test_private_text_is_written_on_request(mine, offprint):
    assert BIB[BIB.index("@inproc") : BIB.index("@proc")] in offprint("cite", "lee", "--private").out
    assert offprint("cite", "ash", "--format", "ris", "--private").out == RIS
    assert offprint("cite", "oak", "--format", "csl-json", "--private").json == [ITEM]


def test_a_manuscripts_bibliography_has_no_private_text(mine, offprint, tmp_path):
    (paper := tmp_path / "paper").mkdir()
    (paper / "main.tex").write_text(r"\documentclass{article}\cite{lee,kim,roe,ash,oak}\bibliography{offprint}")
    offprint("bib", paper / "main.tex")
    written = (paper / "offprint.bib").read_text()
    assert ("Widgets" in written, "Levers" in written, "SECRET" in written) == (True, True, False)


@pytest.mark.parametrize("ticked", [False, True])
@pytest.mark.slow
def test_the_window_exports_private_text_only_if_that_is_ticked(mine, launch, tmp_path, ticked):
    app = launch()
    app.press("Ctrl+Shift+E")
    (private,) = [box for box in app.dialog().findChildren(QCheckBox) if "private" in box.text()]
    if ticked:
        private.click()
    app.answer()
    app.answer(tmp_path / "out.bib")
    assert ("SECRET" in (tmp_path / "out.bib").read_text()) == ticked
