"""Manuscripts that Offprint has supplied, as the real programs typeset them."""

import subprocess

import pytest

from tests.places import need

pytestmark = pytest.mark.slow

KEYS = ["hale2016deepsums", "DBLP:journals/y/Diaz21", "10.1000/deep_1", "arXiv:1512.00001", "mine", "kept", "sibling"]
TITLES = ["deep sums of residues", "of λ-terms & 3d", "my own book", "kept as typed", "the kept volume"]
KEPT = """@string{pub = "Kept Press"}
@inproceedings{kept, title={Kept as Typed}, author={Di Marr}, crossref={volume}}
@inproceedings{sibling, title={A Sibling}, author={Ed Itor}, crossref={volume}}
@proceedings{volume, title={The Kept Volume}, booktitle={The Kept Volume}, year=2001, publisher=pub}
"""


@pytest.fixture(autouse=True)
def _paper(library, load, write):
    load(kept=KEPT)
    write("refs.bib", "@book{mine, title={My Own Book}, author={Al Abel}, year=2000, publisher={P}}")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return done


def statuses(keys):
    return {key["key"]: key["status"] for key in keys}


def assert_has_titles(text):
    flat = " ".join(text.lower().split())
    assert [title for title in TITLES if title not in flat] == []


@pytest.mark.parametrize(
    ("tool", "preamble", "ending", "run_file"),
    [
        ("bibtex", "", r"\bibliographystyle{plain}\bibliography{refs,offprint}", "main.aux"),
        ("bibtex", r"\usepackage{natbib,url}", r"\bibliographystyle{plainnat}\bibliography{offprint,refs}", "main.aux"),
        (
            "biber",
            r"\usepackage{biblatex}\addbibresource{refs.bib}\addbibresource{offprint.bib}",
            r"\printbibliography",
            "main.bcf",
        ),
    ],
)
def test_latex_has_no_undefined_citation(offprint, write, tool, preamble, ending, run_file):
    need("pdflatex", tool, "pdftotext")
    write("part.tex", " ".join(rf"\see{{{key}}}" for key in KEYS))
    body = (
        rf"\newcommand{{\see}}[1]{{\cite{{#1}}}}\begin{{document}}\raggedright\include{{part}}{ending}\end{{document}}"
    )
    main = write("main.tex", rf"\documentclass{{article}}{preamble}{body}")
    from_source = offprint("bib", main, "--json")
    assert from_source.status == 0
    latex = ("pdflatex", "-interaction=nonstopmode", "main")
    for command in (latex, (tool, "main"), latex, latex):
        log = run(main.parent, *command).stdout
    assert "undefined" not in log
    text = run(main.parent, "pdftotext", "main.pdf", "-").stdout
    assert_has_titles(text)
    assert "\\" not in text

    for name in {run_file, "main.aux"}:
        from_run = offprint("bib", main.with_name(name), "--json").json
        assert statuses(from_run).items() >= statuses(from_source.json).items()  # The .bbl may cite a volume too.


def test_pandoc_has_no_undefined_citation(offprint, write):
    need("pandoc")
    main = write(
        "main.md", "---\nbibliography: [refs.bib, offprint.bib]\n---\n" + " ".join(f"[@{key}]" for key in KEYS)
    )
    assert offprint("bib", main).status == 0
    page = run(main.parent, "pandoc", "--citeproc", "--fail-if-warnings", "-t", "plain", "main.md").stdout
    assert_has_titles(page)
    assert ("10.1000/deep_1" in page, "Díaz" in page, "Nguyễn" in page) == (True,) * 3
