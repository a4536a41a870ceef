r"""How many references are read whole from PDFs.

python -m tests.bench.references.pdfs FOLDER [--half tuning|report] [--misses]

Each layout is compiled with each bibliography in FOLDER, once. That needs pdflatex, BibTeX, biber, pdftotext and TeX
Live's publishers' classes. The ACL and NeurIPS layouts are imitations. A paper has running heads, floats and a footnote
among its references, and by chance hyperref, line numbers, back-references, a table of contents and an appendix.

The truth is the same .bbl, set one reference a page and read by pdftotext. A reference is whole if it has the same
letters and digits in the same order.
"""

import argparse
import random
import re
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

from offprint.core.errors import OffprintError
from offprint.core.formats.pdf.reader import read
from tests.bench.measuring import say
from tests.places import SHARED

HALVES = ("tuning", "report")
CITED = 60
BIBLIOGRAPHIES = [
    "own/nlp-paper.bib", "own/ml-paper.bib", "bibtex/hand-kept/mlsys.bib", "bibtex/hand-kept/polyhedral.bib",
    "bibtex/dblp-export/carlostome.bib", "bibtex/dblp-export/tophat.bib", "bibtex/hand-kept/jie-zhao.bib",
    "bibtex/dblp-export/rnbguy.bib",
]  # fmt: skip


class Layout(NamedTuple):
    preamble: str
    style: str  # BibTeX's, or biblatex's options.
    line_numbers: str = r"\usepackage{lineno}\linenumbers"


HEADS = r"\usepackage{fancyhdr}\pagestyle{fancy}\fancyhf{}\lhead{Under review at Lake Days 2026}\cfoot{\thepage}"
BOTH_MARGINS = r"\usepackage[switch]{lineno}\linenumbers"
ACL = r"\documentclass[11pt,twocolumn]{article}\usepackage[a4paper,margin=2.5cm,columnsep=0.6cm]{geometry}"
NEURIPS = r"\documentclass{article}\usepackage[textwidth=5.5in,textheight=9in]{geometry}\usepackage{times}" + HEADS
ACM_RULER = r"\PassOptionsToClass{review}{acmart}"
LAYOUTS = {
    "acm": Layout(r"\documentclass[sigconf]{acmart}", "ACM-Reference-Format", ACM_RULER),
    "acm-journal": Layout(
        r"\documentclass[acmsmall]{acmart}\citestyle{acmauthoryear}", "ACM-Reference-Format", ACM_RULER
    ),
    "ieee": Layout(
        r"\documentclass[journal]{IEEEtran}\markboth{Lake Letters, 2026}{Oak: Rivers}", "IEEEtran", BOTH_MARGINS
    ),
    "lncs": Layout(r"\documentclass[runningheads]{llncs}", "splncs04"),
    "acl": Layout(
        ACL + r"\usepackage{times,natbib,microtype}\renewcommand\bibfont{\small}\flushbottom\sloppy",
        "apalike",
        BOTH_MARGINS,
    ),
    "neurips": Layout(NEURIPS + r"\usepackage[T1]{fontenc}\usepackage{natbib}", "plainnat"),
    "neurips-numbered": Layout(NEURIPS + r"\usepackage[numbers]{natbib}\renewcommand\bibfont{\small}", "unsrtnat"),
    "alpha": Layout(
        r"\documentclass[11pt,twoside]{article}\pagestyle{headings}",
        "alpha",
        r"\usepackage[right,modulo]{lineno}\linenumbers",
    ),
    "gaps-only": Layout(ACL + r"\usepackage{natbib}\setlength\bibhang{0pt}\sloppy" + HEADS, "abbrvnat", BOTH_MARGINS),
    "biblatex": Layout(r"\documentclass[twoside]{article}\usepackage{lmodern}\pagestyle{headings}", "style=authoryear"),
}
PROSE = (
    "Rivers rank higher than lakes, as Oak and Elm (2019) found. We count the brooks that feed each of them, and "
    "compare the counts with those of earlier surveys, which cover fewer springs and no wells at all. "
)
FLOATS = r"""
\begin{figure}[t]\centering\fbox{\parbox[c][3cm]{5cm}{\centering\large Depth of rivers\\[1em]\tiny 0 10 20}}
\caption{The depth of rivers in 2019, by the number of brooks that feed them and the wells nearby.}\end{figure}
\begin{table*}[t]\centering\caption{Lakes and ponds.}\begin{tabular}{l@{\qquad}r@{\qquad}r}
Method & Lakes & Ponds\\ Counting (Oak, 2019) & 91.2 & 17.0\\ Guessing & 45.1 & 3.3\end{tabular}\end{table*}
"""
ONE_A_PAGE = r"""\documentclass{article}\usepackage[paperwidth=500cm,paperheight=20cm,margin=1cm]{geometry}
\usepackage[T1]{fontenc}\usepackage{lmodern,amssymb,url}\pagestyle{empty}\raggedright\hyphenpenalty=10000"""
BARE_ITEMS = r"""\usepackage{natbib,hyperref}\renewenvironment{thebibliography}[1]{}{}\providecommand\newblock{ }
\begin{document}\renewcommand\bibitem[2][]{\newpage}\providecommand\bibcommenthead{}"""


def run(folder, *command):
    subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=300)


def typeset(folder, name, source=None):
    if source:
        (folder / f"{name}.tex").write_text(source, "utf-8")
    run(folder, "pdflatex", "-interaction=batchmode", name)


def paper_source(layout, keys, chance):
    is_biblatex, is_acm = "=" in layout.style, "acmart" in layout.preamble
    has_links, has_line_numbers, has_contents, cites_back = (chance.random() < odds for odds in (0.5, 0.5, 0.3, 0.4))
    preamble = layout.preamble
    if has_line_numbers:
        preamble = layout.line_numbers + preamble if is_acm else preamble + layout.line_numbers
    if is_biblatex:
        preamble += (
            rf"\usepackage[{layout.style},backref={str(cites_back).lower()}]{{biblatex}}\addbibresource{{all.bib}}"
        )
    if is_acm:
        preamble += r"\microtypesetup{expansion=false}"  # It fails where ACM's own fonts are not installed.
    else:
        options = "pagebackref" if cites_back and not is_biblatex else ""
        preamble += r"\usepackage{amssymb,url}" + (rf"\usepackage[{options}]{{hyperref}}" if has_links else "")
    title = r"\title{Ranking Rivers}\author{Al Oak}" + (r"\affiliation{\country{Lakeland}}" if is_acm else "")
    appendix = r"\appendix\section{More Rivers}" + "\n\n".join([PROSE * 3] * 8)
    return "\n".join(
        [
            preamble + r"\begin{document}" + title + r"\maketitle" + r"\tableofcontents" * has_contents,
            r"\section{Rivers}" + "\n\n".join([PROSE * 4] * chance.randint(8, 16)),
            *(rf"\cite{{{key}}}" for key in keys),
            "\n" + PROSE + r"\footnote{The counts of 2020 are at \url{https://example.org/rivers}.}" + FLOATS,
            r"\printbibliography" if is_biblatex else rf"\bibliographystyle{{{layout.style}}}\bibliography{{all}}",
            chance.choice(["", appendix, r"\clearpage" + appendix]) + r"\end{document}",
        ]
    )


def write_truth(folder, layout=None):
    if layout and "=" in layout.style:
        body = rf"""\usepackage[{layout.style}]{{biblatex}}\addbibresource{{all.bib}}
        \defbibenvironment{{bibliography}}{{}}{{}}{{\newpage}}\begin{{document}}\printbibliography[heading=none]"""
        shutil.copy(folder / "paper.bbl", folder / "truth.bbl")
    else:
        doi = r"\def\doi{https://doi.org/\nolinkurl}" if layout == LAYOUTS["lncs"] else ""  # As its class has it.
        body = BARE_ITEMS + doi + r"\input{paper.bbl}"
    typeset(folder, "truth", ONE_A_PAGE + body + r"\end{document}")
    run(folder, "pdftotext", "-raw", "truth.pdf")


def compiled(root, name, bibliography):
    """The folder with paper.pdf and truth.txt."""
    folder, layout = root / f"{name}-{Path(bibliography).stem}", LAYOUTS[name]
    if not (folder / "truth.txt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        entries = (SHARED / bibliography).read_text("utf-8", "replace")
        (folder / "all.bib").write_text(entries, "utf-8")
        keys = sorted(set(re.findall(r"(?im)^@(?!string|comment|proceedings)\w+\s*\{\s*([\w:/.+-]+)\s*,", entries)))
        chance = random.Random(folder.name)
        typeset(folder, "paper", paper_source(layout, chance.sample(keys, min(CITED, len(keys))), chance))
        run(folder, *(["biber"] if "=" in layout.style else ["bibtex", "-min-crossrefs=999"]), "paper")
        typeset(folder, "paper")
        typeset(folder, "paper")
        write_truth(folder, layout)
    return folder


def published(root, bbl):
    folder = root / bbl.stem
    if not (folder / "truth.txt").exists():
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(bbl, folder / "paper.bbl")
        shutil.copyfile(bbl.with_suffix(".pdf"), folder / "paper.pdf")
        write_truth(folder)
    return folder


def letters(text):
    """The letters and digits of a text, but not the letter after a year, which only some layouts print."""
    return re.sub(r"(?<=\b[0-9]{4})[a-z]\b|[^a-z0-9]", "", anyascii(text).lower())


def score(folder, show_misses):
    """Counts of a paper's references, of those read whole, and of the other pieces."""
    pages = (folder / "truth.txt").read_text("utf-8", "replace").split("\f")
    truths = [" ".join(page.split()) for page in pages if letters(page)]
    try:
        pieces = [reference.text for reference in read((folder / "paper.pdf").read_bytes(), "paper.pdf")]
    except OffprintError as error:
        print(error)
        pieces = []
    unread = []
    left = list(pieces)
    for truth in truths:
        is_same = str.endswith if truth.startswith(("—", "–")) else str.__eq__  # A dash stands for the authors.
        if same := [piece for piece in left if is_same(letters(piece), letters(truth))]:
            left.remove(same[0])
        else:
            unread.append(truth)
    if show_misses:
        for kind, texts in (("wanted", unread), ("got", left)):
            for text in texts:
                print(f"{folder.name} {kind}: {text}")
    return Counter(references=len(truths), whole=len(truths) - len(unread), wrong=len(left))


def report(name, folders, show_misses):
    total = Counter()
    for folder in folders:
        if (folder / "truth.txt").exists():
            total += score(folder, show_misses)
        else:
            print(f"{folder.name} is left out, since it does not compile")
    say(f"{name}: whole, of {total['references']:,} references", 100 * total["whole"] / total["references"], "%")
    say("  pieces that are not a whole reference", 100 * total["wrong"] / total["references"], "%")
    return total


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES, default="report")
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=list(LAYOUTS))
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    total = Counter()
    for row, name in enumerate(LAYOUTS):
        if name in options.layouts:
            chosen = [bib for column, bib in enumerate(BIBLIOGRAPHIES) if HALVES[(row + column) % 2] == options.half]
            with ThreadPoolExecutor(2) as pool:
                folders = list(pool.map(compiled, [options.folder] * len(chosen), [name] * len(chosen), chosen))
            total += report(name, folders, options.misses)
    say(f"All layouts: whole, of {total['references']:,} references", 100 * total["whole"] / total["references"], "%")
    say("  pieces that are not a whole reference", 100 * total["wrong"] / total["references"], "%")
    report(
        "Published papers",
        [published(options.folder, bbl) for bbl in sorted(SHARED.glob("papers/*.bbl"))],
        options.misses,
    )


if __name__ == "__main__":
    main()
