"""`offprint bib` supplies no wrong paper, and overlooks neither a citation nor an entry of the user's."""

import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.places import ROOT, need
from tests.samples import record, xml

KITES, DEEP, LIU = "conf/x/Ash20", "conf/x/Wang16", "conf/x/Liu20"
OWN = "@article{ash2020kites, author={Mei Ash}, title={Kites of the Pacific}, journal={Oceans}, year={2020}}"
QUARTO = {"main.qmd": "@ash2020kites"}


@pytest.fixture
def bib(load, offprint, tmp_path):
    """Writes these files, and runs the command on the first."""
    load(
        papers=xml(
            record(KITES, "Kites in Storms", "Al Ash", year=2020, booktitle="X"),
            record(DEEP, "Deep Wells", "Li Wang", year=2016, booktitle="X"),
            record(LIU, "Lamps", "Bo Liu", year=2020, booktitle="X"),
        )
    )

    def bib(files, *options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return offprint("bib", tmp_path / next(iter(files)), "--json", *options)

    return bib


def statuses(run):
    return {key["key"]: key["status"] for key in run.json if key["status"] != "unused"}


def test_a_common_key_or_another_year_gives_only_a_candidate(bib):
    run = bib({"main.tex": r"\cite{ash2020kites,ash2019kites,ash2021kites,wang2016deep}"})
    assert [(key["status"], key["candidates"]) for key in run.json] == [
        ("guessed", []),
        ("ambiguous", [KITES]),
        ("ambiguous", [KITES]),
        ("ambiguous", [DEEP]),
    ]
    assert (run.status, f"--use ash2019kites {KITES}" in run.err) == (1, True)


def test_picking_settles_the_keys_that_get_an_answer(bib, monkeypatch):
    files = {"main.tex": r"\cite{ash2019kites,wang2016deep,ash2021kites}"}
    monkeypatch.setattr("sys.stdin", io.StringIO("\n1\n"))
    assert "Deep Wells" in bib(files, "--pick").err
    assert list(statuses(bib(files)).values()) == ["ambiguous", "added", "ambiguous"]


def test_an_earlier_guess_keeps_its_paper_and_is_reported_until_it_is_confirmed(bib, tmp_path):
    files, output = {"main.tex": r"\cite{wang2016deep,ash2020kites}"}, tmp_path / "offprint.bib"
    bib(files, "--use", "wang2016deep", DEEP)
    output.write_text(before := output.read_text().replace(f"{DEEP}, ", f"{DEEP}, guessed, "))
    run = bib(files)
    assert (run.status, run.json[0]["match"], output.read_text()) == (0, DEEP, before)
    assert re.findall(r"(\S+) keeps .* would not be guessed today", run.err) == ["wang2016deep"]
    assert "guessed today" not in bib(files, "--use", "wang2016deep", DEEP).err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.tex", r"\cite{KEYS}\bibliography{gone,offprint}"),
        ("main.tex", r"\cite{KEYS}\bibitem{other}\addbibresource{main.bib}"),
        ("main.md", "---\nbibliography: gone.json\n---\n@KEYS"),
        ("main.typ", '#cite(label("KEYS")) #bibliography("gone.yml")'),
    ],
)
@pytest.mark.slow
def test_nothing_is_guessed_while_a_bibliography_is_missing(bib, name, text):
    for key, status in (("ash2020kites", "ambiguous"), (KITES, "added")):
        run = bib({name: text.replace("KEYS", key)})
        assert (run.status, statuses(run), "was not found" in run.err) == (1, {key: status}, True)


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": r"\cite{ash2020kites}\bibliography{\somewhere/own}"},
        {"main.tex": r"\cite{ash2020kites}\addbibresource[location=remote]{https://example.org/own.bib}"},
        {"main.md": "---\nbibliography: [own.bib\n---\n@ash2020kites"},
        {"main.qmd": "---\nmetadata-files: [gone.yml]\n---\n@ash2020kites"},
    ],
)
def test_nothing_is_guessed_while_a_bibliography_cannot_be_read(bib, files):
    assert statuses(bib(files)) == {"ash2020kites": "ambiguous"}


def test_a_bibliography_that_latex_will_write_is_not_missing(bib):
    made = "\\begin{filecontents*}{own.bib}\n@misc{a, title={A}}\n\\end{filecontents*}"
    assert bib({"main.tex": made + r"\cite{a,ash2020kites}\bibliography{IEEEabrv,own,offprint}"}).status == 0


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": r"\begin{refsection}[x/own.bib]\cite{ash2020kites}\end{refsection}"},
        {"main.tex": r"\newrefsection[offprint.bib, x/own]\cite{ash2020kites}"},
        {"main.tex": r"\begin{bibunit}[plain]\cite{ash2020kites}\putbib[x/own]\end{bibunit}"},
        {"main.tex": r"\defaultbibliography{x/own}\cite{ash2020kites}\putbib"},
        {"main.tex": r"\cite{ash2020kites}\begin{btSect}[plain]{x/own}\end{btSect}"},
        {"main.tex": r"\cite{ash2020kites}\addbibresource[glob]{x/*.bib}"},
        {"main.tex": r"\cite{ash2020kites}\bibliography{shared}", "texmf/bibtex/bib/me/shared.bib": OWN},
        {"main.tex": r"\subfile{x/a}", "x/a.tex": r"\cite{ash2020kites}\bibliography{\subfix{own}}", "own.bib": ""},
        {
            "x/a.tex": r"\documentclass[../main.tex]{subfiles}\cite{ash2020kites}",
            "main.tex": r"\documentclass{book}\cite{elsewhere}\subfile{x/a}\bibliography{x/own}",
        },
        QUARTO | {"_quarto.yml": "metadata-files: [m.yml]", "m.yml": "bibliography: x/own.bib\nmetadata-file: m.yml"},
        QUARTO | {"_quarto.yml": "format:\n  pdf:\n    bibliography: x/own.bib"},
        QUARTO | {"_quarto.yml": "", "_quarto-print.yml": "bibliography: x/own.bib"},
        {"x/y/a.qmd": "@ash2020kites", "_quarto.yml": "", "x/_metadata.yml": "bibliography: own.bib"},
        {"main.qmd": "---\nmetadata-files: [m.yml]\n---\n@ash2020kites", "m.yml": "bibliography: x/own.bib"},
    ],
)
def test_the_users_bibliography_is_found(bib, files, tmp_path, monkeypatch):
    monkeypatch.setenv("TEXMFHOME", str(tmp_path / "texmf"))
    run = bib(files | {"x/own.bib": OWN})
    assert (run.status, statuses(run)) == (0, {"ash2020kites": "present"})


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("main.tex", r"\begin{displaycquote}[3]{KEY}Text.\end{displaycquote}", 1),
        ("main.tex", r"\begin{foreigndisplaycquote}{german}[3]{KEY}Text.\end{foreigndisplaycquote}", 1),
        ("main.tex", r"\hyphenblockcquote{german}[3]{KEY}{Text.}", 1),
        ("main.tex", r"\volcites(see)()[a]{1}[2]{KEY}{3}{KEY}", 1),
        ("main.tex", "\\newenvironment{said}[1]{\\begin{displaycquote}{#1}}{}\n\\begin{said}{KEY}\\end{said}", 2),
        ("main.tex", r"\DeclareCiteCommand{\mine}[\mkbibparens]{}{}{}{}\mine[3]{KEY}", 1),
        ("main.tex", "\\begin{lstlisting}[caption={After \\cite{KEY}}]\n\\cite{no}\\end{lstlisting}", 1),
        ("main.qmd", '```{python}\n#| label: fig-a\n#| fig-cap: "After @KEY"\n@no\ndef f(): ...\n```', 3),
        ("main.qmd", "```{r}\n#| fig-subcap:\n#|   - One\n#|   - After [@KEY]\n#| echo: '@no'\n```", 4),
        ("main.qmd", "```{dot}\n//| fig-cap: |\n//|   After @KEY\n```\n```python\n#| fig-cap: '@no'\n```", 3),
        ("main.Rmd", '```{r a, fig.cap="After @KEY"}\nx @no\n```', 1),
        ("main.Rmd", "```{r}\nx\nkable(x,\n caption = 'After @KEY')\n```", 4),
        ("main.Rmd", '```{r child="part.Rmd"}\n```', 2),
        ("main.Rmd", "```{r, child = c('empty.Rmd', 'part.Rmd'), echo=FALSE}\n```", 2),
        ("main.Rmd", "```{r}\n#| child: part.Rmd\n```", 2),
        ("main.Rmd", '```{r}\ncat(knitr::knit_child("part.Rmd"))\n```', 2),
    ],
)
def test_a_citation_is_found(bib, name, text, line):
    run = bib({name: text.replace("KEY", KITES), "part.Rmd": f"\nSee @{KITES}.", "empty.Rmd": ""})
    assert (statuses(run), run.json[0]["places"][0]["line"], "warning" in run.err) == ({KITES: "added"}, line, False)


def test_the_members_of_a_set_are_supplied_and_stay_for_another_manuscript(bib, tmp_path):
    loads = r"\addbibresource{own.bib}\addbibresource{offprint.bib}"
    own = f"@set{{both, entryset={{{KITES}, mine}}}} @misc{{mine, title={{M}}}} @set{{spare, entryset={{{LIU}}}}}"
    run = bib({"main.tex": loads + rf"\defbibentryset{{made}}{{{DEEP}}}\cite{{both,made}}", "own.bib": own})
    assert statuses(run) == {DEEP: "added", "both": "present", "made": "present", KITES: "added", "mine": "present"}
    bib({"letter.tex": loads})
    assert "Kites in Storms" in (tmp_path / "offprint.bib").read_text()


@pytest.mark.parametrize(
    ("own", "loads", "status"),
    [
        ("DBLP:conf/x/LiU20", r"\bibliography{own}", "missing"),
        ("DBLP:conf/x/LiU20", r"\addbibresource{own.bib}", "added"),
        ("dblp:conf/x/liu20", r"\bibliography{own}", "present"),
    ],
)
def test_dblp_keys_that_differ_in_case_are_two_papers(bib, own, loads, status):
    run = bib({"main.tex": rf"\cite{{DBLP:{LIU}}}{loads}", "own.bib": f"@misc{{{own}, title={{Other}}}}"})
    assert (run.json[0]["status"], run.status) == (status, int(status == "missing"))


@pytest.mark.slow
def test_the_manuals_latexmk_recipe_builds_a_paper_in_one_go(bib, tmp_path):
    need("latexmk", "pdflatex", "bibtex", "pdftotext")
    (recipe,) = re.findall(r"(?s)```perl\n(.*?)```", (ROOT / "docs" / "writing.md").read_text("utf-8"))
    program = f"'{Path(sys.executable).as_posix()}', '-m', 'offprint'"
    (tmp_path / ".latexmkrc").write_text(recipe.replace("'offprint'", program))
    for keys, title in ((KITES, "kites in storms"), (f"{KITES},{LIU},nobody", "lamps")):
        body = rf"\cite{{{keys}}}\bibliographystyle{{plain}}\bibliography{{offprint}}"
        (tmp_path / "my paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
        subprocess.run(["latexmk", "my paper.tex"], cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
        text = subprocess.check_output(["pdftotext", tmp_path / "my paper.pdf", "-"], text=True)
        assert title in text.lower()
