"""A thesis in LaTeX that cites given papers."""

from offprint.core.citations.keys import usual_key
from tests.damage import damaged

CHAPTERS = 10
_SENTENCE = "As \\emph{others} show (Section~\\ref{sec:x}), $\\sum_i x_i \\le n$ holds for 50\\% of cases. % Check.\n"


def write(folder, papers, chance):
    """Returns the main file. By turns, a paper is cited by dblp's key, its DOI, a guessed key and a typed entry."""
    keys, entries = [], []
    for number, paper in enumerate(papers):
        by_dblp = usual_key(paper, "dblp")
        keys.append((by_dblp, paper.doi or by_dblp, usual_key(paper, "word"), f"mine{number}")[number % 4])
        if number % 4 == 3:
            entries.append(damaged(paper, keys[-1], chance))
    (folder / "refs.bib").write_text("".join(entries), "utf-8")
    for chapter in range(CHAPTERS):
        text = "".join(f"{_SENTENCE * 12}\\citep[p.~3]{{{key}}}\n\n" for key in keys[chapter::CHAPTERS])
        (folder / f"chapter{chapter}.tex").write_text(text, "utf-8")
    includes = "".join(f"\\include{{chapter{chapter}}}\n" for chapter in range(CHAPTERS))
    main = folder / "thesis.tex"
    main.write_text(f"\\begin{{document}}\n{includes}\\bibliography{{refs,offprint}}\n\\end{{document}}\n", "utf-8")
    return main
