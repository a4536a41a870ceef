"""Compile the same papers from an author's own entries and in each house style, and measure the room that they take."""

import re
import subprocess

from offprint.core.checking.check import check
from offprint.core.citations.output import Citing
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.citation import Options
from offprint.core.records.entry_styles import ENTRY_STYLES
from tests.bench.measuring import say
from tests.places import SHARED

BIBLIOGRAPHIES = ("ml-paper.bib", "nlp-paper.bib", "group.bib")
_DOCUMENT = r"""\documentclass{article}\usepackage[T1]{fontenc}\usepackage[numbers]{natbib}\usepackage{url}
\begin{document}\nocite{%s}\bibliographystyle{%s}
\setbox0\vbox{\bibliography{entries}}\typeout{HEIGHT \the\dimexpr\ht0/12\relax}\unvbox0\end{document}"""


def lines_taken(folder, entries, keys, bibtex_style):
    """The height of the compiled bibliography, in lines of 12 pt."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "entries.bib").write_text(entries)
    (folder / "main.tex").write_text(_DOCUMENT % (",".join(keys), bibtex_style))
    latex = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "main"]
    for command in (latex, ["bibtex", "main"], latex, latex):
        subprocess.run(command, cwd=folder, capture_output=True, check=command is latex)
    return float(re.search("HEIGHT ([0-9.]+)", (folder / "main.log").read_text("latin-1"))[1])


def measure(library, path, bibtex_style, scratch):
    """How many of a bibliography's papers the library has, and the lines that they take by who wrote the entries."""
    scratch.mkdir(parents=True, exist_ok=True)
    strings = path.with_stem(f"{path.stem}-strings")
    strings = strings.read_text() if strings.exists() else ""
    (whole := scratch / "whole.bib").write_text(strings + path.read_text())
    found = [finding for finding in check(library, whole).findings if finding.record and not finding.repeats]
    keys, records = [finding.entry.key for finding in found], [finding.record for finding in found]
    texts = {"own": strings + "\n".join(finding.entry.text for finding in found)}
    for style in ENTRY_STYLES:
        citations = Citing(library, records, "bibtex", options=Options(entries=style)).citations()
        keyed = [citation._replace(key=key) for citation, key in zip(citations, keys, strict=True)]
        texts[style] = "".join(bibtex_writer.write(keyed, bibtex_writer.STANDARD, raw_links=True))
    return len(keys), {name: lines_taken(scratch / name, text, keys, bibtex_style) for name, text in texts.items()}


def report(library, scratch):
    for name in BIBLIOGRAPHIES:
        for bibtex_style in ("plainnat", "abbrv"):
            papers, lines = measure(library, SHARED / "own" / name, bibtex_style, scratch / name / bibtex_style)
            for entries, taken in lines.items():
                say(f"{name}, {papers} papers in {bibtex_style}: {entries} entries", taken, "lines")
