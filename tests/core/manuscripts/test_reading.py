import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.manuscripts.syntaxes.manuscript import Syntax
from offprint.core.manuscripts.syntaxes.reading import read
from tests.places import WINDOWS, need


def places(manuscript):
    return {key: [f"{place.file.name}:{place.line}" for place in found] for key, found in manuscript.cited.items()}


def names(paths):
    return [path.name for path in paths]


@pytest.mark.parametrize(
    "text",
    [
        r"\cite{a,b}",
        "\\cite {a, % not,this\n  b,}",
        r"\citep*[see][p.~{]}3]{a} and \Citeauthor{b}",
        "\\citet\n  [p. 3]% note\n  {a}\\nocite{b}",
        r"\parencites(see)()[1]{a}[][2]{b} text",
        r"\citep[as in \citealp{a}][]{b}",
        r"\volcite[see]{2}[3]{a} \citefield{b}{title}",
        r"\citeA<e.g.,>[p. 1]{a} \textcquote{b}{words}",
        "50\\% \\cite{a} % \\cite{no}\n\\\\% \\cite{no}\n\\\\cite{no} \\cite{b}",
        r"\verb|\cite{no}| \verb*+%+ \cite{a} \lstinline[x]{\cite{no}} \mintinline{tex}!\cite{no}! \cite{b}",
        r"\url{x.org/%20} \cite{a} \href{x.org/%7E}{see \cite{b}}",
        "\\begin{verbatim}\n\\cite{no}%\\end{verbatim}\\cite{a}\\begin{comment}\\cite{no}\\end{comment}\\cite{b}",
        r"\iffalse \cite{no} \ifx a \iff \fi \ifthenelse{}{}{} \cite{no}\else \cite{a}\fi \if 0 \cite{no}\fi \cite{b}",
        r"\let\ifdraft\iffalse \cite{a} \ifdraft \cite{b} \fi",
        "\\cite{a}\\cite{b}\\end{document}\\cite{no}",
        "\\cite{a,b}\n\\endinput\n\\cite{no}",
        r"\citestyle{no}\setcitestyle{no}\citetext{no \citealp{a}}\cite{b}",
        r"\newcommand{\see}[2][cf.]{(\citep[#1][]{#2})}\see{a}\see[also]{b}",
        r"\newcommand*\net{Net~\cite{a}}\newcommand{\unused}{\cite{no}}\net\ \def\two#1#2{\cite{#2}}\two{no}{b}",
        r"\let\c=\citep \newcommand{\d}{\c}\c[1]{a}\d{b}",
        r"\newcommand{\outer}[1]{\inner{#1}}\newcommand{\inner}[1]{\cite{#1}}\outer{a}\def\key{b}\cite{\key}",
        r"\NewDocumentCommand{\c}{s O{x} m}{\cite[#2]{#3}}\c*{a}\c[y]{b}",
        r"\let\old\cite \renewcommand{\cite}[1]{\old{#1}}\cite{a}\def\loop{\cite{b}\loop}\loop",
        r"\newenvironment{quoted}[1]{\cite{#1}}{}\newcites{web}{Web}\citeweb{a}\cite{b}",
    ],
)
def test_latex_cites_a_and_b(write, text):
    manuscript = read(write("main.tex", text))
    assert (list(manuscript.cited), manuscript.notices) == (["a", "b"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_key_has_its_file_and_line_however_the_file_was_saved(write, encoding, line_end):
    text = "Größe % \\cite{no}\n\\newcommand{\\c}[1]{\n\\cite{#1}}\\cite{a,\n müller}\n\\input{parts/one}\n\\c{c}"
    write("parts/one.tex", "\n\\cite{a}")
    manuscript = read(write("main.tex", text.replace("\n", line_end).encode(encoding)))
    assert places(manuscript) == {"a": ["main.tex:3", "one.tex:2"], "müller": ["main.tex:4"], "c": ["main.tex:6"]}


def test_every_way_to_include_a_file_is_followed(write):
    for name in ("a", "ch/b", "ch/c", "d", "sub/deep/e", "f.1"):
        write(f"{name}.tex", rf"\mine{{{name}}}")
    write("sub/top.tex", r"\subimport{deep/}{e}")
    write("local.sty", r"\newcommand{\mine}[1]{\cite{#1}}\input{of-tex-itself}")
    text = r"""\usepackage{url,local}\input a \def\dir{ch}\include{\dir/b}\newcommand{\chap}[1]{\input{ch/#1.tex}}
        \chap{c}\subfile{"d"}\import{sub/}{top}\input{f.1}\InputIfFileExists{absent}{}{}\input{a}"""
    manuscript = read(write("main.tex", text).with_suffix(""))
    assert (list(manuscript.cited), manuscript.notices) == (["a", "ch/b", "ch/c", "d", "sub/deep/e", "f.1"], [])


@pytest.mark.parametrize(
    ("ending", "include", "cite"),
    [("tex", r"\input{%s}", r"\cite{a}"), ("qmd", "{{< include %s >}}", "@a"), ("typ", '#include "%s"', "@a")],
)
def test_a_missing_or_circular_include_is_a_warning(write, ending, include, cite):
    write(f"part.{ending}", include % f"main.{ending}" + f"\n{cite}")
    main = write(f"main.{ending}", include % f"gone.{ending}" + "\n" + include % f"part.{ending}")
    manuscript = read(main)
    assert (list(manuscript.cited), manuscript.is_whole) == (["a"], False)
    missing, circular = manuscript.notices
    assert ("not found" in missing.text, missing.place) == (True, (main, 1))
    assert "includes itself" in circular.text
    assert main.with_stem("gone") in manuscript.stamps


@pytest.mark.parametrize(
    ("text", "syntax", "verbatim"),
    [
        (r"\bibliographystyle{plainnat}\bibliography{a, b.bib}", Syntax.BIBTEX, False),
        (r"\usepackage{hyperref}\bibliographystyle{plainnat}\bibliography{a,b}", Syntax.BIBTEX, True),
        (r"\usepackage{hyperref}\bibliographystyle{unknown}\bibliography{a,b}", Syntax.BIBTEX, False),
        (r"\usepackage[style=apa]{biblatex}\bibliography{a,b}", Syntax.BIBLATEX, False),
        (r"\addbibresource[label=x]{a.bib}\addbibresource{b.bib}", Syntax.BIBLATEX, False),
    ],
)
def test_latex_says_its_bibliographies_and_dialect(write, text, syntax, verbatim):
    manuscript = read(write("main.tex", text))
    assert (names(manuscript.bibliographies), manuscript.syntax) == (["a.bib", "b.bib"], syntax)
    assert manuscript.reads_links_verbatim == verbatim


def test_entries_in_the_manuscript_itself_are_known(write):
    text = "\\begin{filecontents*}{\\jobname.bib}\n@misc{a, note={\\cite{no}}}\n\\end{filecontents*}\n\\bibitem[B]{b}"
    manuscript = read(write("main.tex", text + r"\bibliography{\jobname}\nocite{*}"))
    assert {key: place.line for key, place in manuscript.inline_keys.items()} == {"a": 2, "b": 4}
    assert (manuscript.cited, manuscript.cites_everything) == ({}, True)
    assert names(manuscript.bibliographies) == ["main.bib"]


@pytest.mark.slow
def test_runaway_input_is_refused(write, monkeypatch):
    doubling = "".join(rf"\def\m{'x' * (n + 1)}{{\m{'x' * n}\m{'x' * n}}}" for n in range(40))
    for text in (rf"\def\m{{\cite{{a}}}}{doubling}\m{'x' * 40}", "\\cite{" * 20_000):
        with pytest.raises(OffprintError, match=r"main.tex:1: macros expand without end"):
            read(write("main.tex", text))
    monkeypatch.setattr(limits, "MANUSCRIPT_BYTES", 1 << 20)
    with pytest.raises(OffprintError, match="at most 1 MB"):
        read(write("main.md", "a" * (2 << 20)))
    with pytest.raises(OffprintError, match="not a manuscript"):
        read(write("refs.bib", ""))


MARKDOWN = """---
title: On @title
bibliography: [a.bib, "b c.json"]
nocite: |
  @listed
references:
- id: inline
---

[see @plain, p. 3; -@DBLP:conf/x/A21.] and @10.1000/a_b-c, @{odd(key)}. Mail me@no.org or \\@no.
`@no` and ``a ` @no`` then $a@no$ for $5 or @priced $6. <!-- @no
@no --> [link](https://x.org/@no) <https://x.org/@no> <span title="@no">@spanned</span>

```python
@no
```

    @no

- item

    continued @nested

  ~~~
  @no
  ~~~

(@example) An example, as (@example) shows.[^1]

[^1]: A note.

    Its second paragraph @noted.

[ref]: https://x.org/@no
"""


def keys_in_pandocs_tree(node):
    if isinstance(node, dict):
        return {node["citationId"]} if "citationId" in node else keys_in_pandocs_tree(list(node.values()))
    return set().union(*map(keys_in_pandocs_tree, node)) if isinstance(node, list) else set()


def test_markdown_cites_what_pandoc_finds(write):
    need("pandoc")
    main = write("main.md", MARKDOWN)
    tree = json.loads(subprocess.run(["pandoc", "-t", "json", main], capture_output=True, check=True).stdout)
    manuscript = read(main)
    assert set(manuscript.cited) == keys_in_pandocs_tree(tree)
    assert (len(manuscript.cited), places(manuscript)["noted"]) == (10, ["main.md:32"])
    assert (names(manuscript.bibliographies), list(manuscript.inline_keys)) == (["a.bib", "b c.json"], ["inline"])


@pytest.mark.slow
def test_thousands_of_quotes_with_no_blank_line_are_read(write):
    assert list(read(write("main.md", "> @a\n> ```\n> @no\n@b\n" * 5_000)).cited) == ["a", "b"]


def test_a_long_quote_keeps_its_citations_and_its_code(write):
    text = "> Words\n" * 300 + "@a\n\n> ```\n" + "> @no\n" * 300 + "> ```\n> @b\n"
    assert list(read(write("main.md", text)).cited) == ["a", "b"]


def test_a_quarto_project_supplies_the_bibliography_and_the_chapters(write):
    project = write(
        "_quarto.yml", "bibliography: refs.bib\nbook:\n  chapters:\n  - part: A\n    chapters: [ch/one.qmd]"
    )
    chapter = write("ch/one.qmd", "See @fig-plot, @sec:intro and @a.\n\n```{r}\nx@no\n@no\n```")
    for main in (project, chapter):
        manuscript = read(main)
        assert (list(manuscript.cited), list(manuscript.bibliographies)) == (["a"], [project.with_name("refs.bib")])


@pytest.mark.parametrize("value", ["[a", r'"\U0011FFFF"', r'"\UFFFFFFFF"'])
def test_broken_metadata_is_a_warning(write, value):
    manuscript = read(write("main.md", f"---\ntitle: x\nbibliography: {value}\n---\n@a"))
    assert (list(manuscript.cited), "YAML" in manuscript.notices[0].text) == (["a"], True)


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ("{a: ", "}")])
def test_metadata_is_read_up_to_the_limit_of_nesting(write, opening, closing):
    def notices(depth):
        manuscript = read(write("main.md", f"---\ntitle: {opening * depth}x{closing * depth}\n---\n@a"))
        return [notice.text for notice in manuscript.notices]

    assert notices(100) == []
    assert notices(101) == ["this YAML cannot be read: it is nested more than 100 levels deep"]


def test_typst_tells_citations_from_labels_strings_and_comments(write):
    write("part.typ", "= Part <sec:part>\n@c[p. 3]")
    text = """#import "@preview/x:0.1.0": y
        #let mail = "me@no.org"
        #show: paper.with(authors: ("you@no.org"), abstract: [A 5" disk @a.])
        "Quoted @b:" // @no
        /* @no /* nested */ @no */ `@no` \\@no https://x.org/@no @sec:part
        #include "part.typ"
        #cite(<d>, form: "prose") #cite(form: none, label("DBLP:conf/x/E"))
        #bibliography(title: "Works", ("a.bib", "b.yml"), style: "ieee")"""
    manuscript = read(write("main.typ", text))
    assert list(manuscript.cited) == ["a", "b", "c", "d", "DBLP:conf/x/E"]
    assert (names(manuscript.bibliographies), places(manuscript)["d"]) == (["a.bib", "b.yml"], ["main.typ:7"])


def test_an_accent_that_is_a_character_of_its_own_is_part_of_a_typst_key(write):
    manuscript = read(write("main.typ", "@mu\u0308ller. #cite(<rene\u0301>) <re\u0301sume> @re\u0301sume"))
    assert list(manuscript.cited) == ["mu\u0308ller", "rene\u0301"]


PIECES = [
    r"\cite",
    r"\def",
    r"\let",
    r"\newcommand",
    r"\m",
    r"\input",
    r"\begin",
    r"\verb",
    r"\iffalse",
    r"\fi",
    r"\cites",
    r"\NewDocumentCommand",
    r"\citation",
    r"{",
    r"}",
    r"[",
    r"]",
    r"(",
    r")",
    r"<",
    r">",
    r"#",
    r"#1",
    r"%",
    r"*",
    r"=",
    r",",
    r"a",
    r"@",
    r"@a",
    r"`",
    r"```",
    r"$",
    r'"',
    r"/*",
    r"*/",
    r"<!--",
    r"-->",
    r"---",
    r":",
    r"-",
    r"&",
    r"include",
    r"bibliography",
    r"\\",
    r"main",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PIECES, "\n", " ", "\0"]), max_size=40).map("".join))
@pytest.mark.slow
def test_any_text_is_read_without_a_crash(write, text):
    for ending in ("tex", "md", "typ", "aux"):
        assert all(key and key in text for key in read(write(f"main.{ending}", text)).cited if "\\" not in text)


@pytest.mark.parametrize("command", ["input", "addbibresource"])
def test_windows_follows_no_path_in_the_form_of_a_share(write, monkeypatch, command):
    other = write("other.bib", "")
    name = f"//./{other.as_posix()}"  # The server called "." is this computer.
    main = write("main.tex", rf"\cite{{a}}\{command}{{{name}}}")
    if WINDOWS:
        with pytest.raises(OffprintError, match="on another computer"):
            read(main)
        monkeypatch.setenv("BIBINPUTS", name)
    assert list(read(main).cited) == ["a"]
