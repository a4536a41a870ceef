"""What people type in a .bib file, and what it is read as."""

import pytest

from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.entries import entries
from offprint.core.formats.latex.reader import to_text, to_title, verbatim
from offprint.core.records.names import split
from tests.samples import records


def read(text):
    batch = bibtex_reader.read(text, "file")
    return batch.claims, [(problem.line, problem.warning, problem.cause) for problem in batch.problems]


def only(fields, before=""):
    (record,), _ = read(f"{before}@article{{a, {fields}}}")
    return record


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (r"Doe, J. and \"{O}zsu, M. and \L{}ukasz Kaiser", ["J.|Doe", "M.|Özsu", "Łukasz|Kaiser"]),
        (r"Mu\~{n}oz, Jo\~{a}o and Jo\~ao Mu\~noz", ["João|Muñoz"] * 2),
        (r"Fran\c cois Oak and Stanis\l aw Elm and \v Sarka Ash", ["François|Oak", "Stanisław|Elm", "Šarka|Ash"]),
        ("family=Dam, given=Eli, prefix=van, useprefix=true", ["Eli|van Dam"]),
        (r"Oak, Ya\{n} and Elm, Bo", ["Ya{n|Oak", "Bo|Elm"]),
        ("Eli ben Oak and Hung-yi Lee and Al {De Elm}", ["Eli|ben Oak", "Hung-yi|Lee", "Al|De Elm"]),
        ("Al Oak, Bo Elm, Cy Ash, and Di Fir", ["Al|Oak", "Bo|Elm", "Cy|Ash", "Di|Fir"]),
        ("{Oak and Sons, Ltd.} and Al Oak {III} and Bo Elm, Jr.", ["|Oak and Sons, Ltd.", "Al|Oak", "Bo|Elm"]),
        ("Prado, Luis M and Luis Prado M. and Al B. C.", ["Luis M|Prado", "Luis|Prado M.", "Al B.|C."]),
        ("Al Oak and and Bo Elm and", ["Al|Oak", "Bo|Elm"]),
    ],
)
def test_names(typed, names):
    parts = map(split, only(f"title={{T}}, author={{{typed}}}").authors)
    assert [f"{name.given}|{name.family}" for name in parts] == names


@pytest.mark.parametrize(
    ("latex", "text", "markup"),
    [
        (r"\href{https://x.org/a_b%20}{the site}", "the site", ""),
        (r"\url{http://x.org/~me/a--b} or http://x.org/~me/a--b", "http://x.org/~me/a--b or http://x.org/~me/a--b", ""),
        (r"CO$_2$ \& 10\textsuperscript{3}", "CO₂ & 10³", "CO<sub>2</sub> &amp; 10<sup>3</sup>"),
        (r"$x^{2+k}$ in $L_p$", "x^(2+k) in L_p", "<i>x</i><sup>2+<i>k</i></sup> in <i>L</i><sub><i>p</i></sub>"),
        (r"A$^*$, 90$^\circ$, 4$^{th}$", "A*, 90°, 4th", "A<sup>*</sup>, 90°, 4<sup>th</sup>"),
        (r"H\({}_{\mbox{2}}\)O", "H2O", "H<sub>2</sub>O"),
        (r"\emph{E. coli} and {\it k}-means", "E. coli and k-means", "<i>E. coli</i> and <i>k</i>-means"),
        (r"$O(n\log n)$, $\mathrm{d}$", "O(n log n), d", "<i>O</i>(<i>n</i> log <i>n</i>), d"),
        (r"$\frac{1}{2+1}$, $\sqrt{2} < \mathbb{R}$", "1/(2+1), √2 < ℝ", ""),
        (r"Mart\'\i n, Vi{\d{\^e}}t, \^{} and $5", "Martín, Việt, ^ and $5", ""),
        (r"\projectname: \style{a}--b ``c''", "projectname: a–b “c”", ""),
        (r"a } \emph{b \unicode{9999999} $^", "a b 9999999 $^", "a <i>b 9999999 $^</i>"),
    ],
)
def test_latex(latex, text, markup):
    assert to_title(latex) == (text, markup)
    assert to_text(latex) == text


def test_an_address_loses_only_its_escapes():
    assert verbatim(r"\href{http://x.org/~a\_b--c}{here}") == "http://x.org/~a_b--c"


@pytest.mark.parametrize(
    ("typed", "year", "label"),
    [
        (r"year={{\noopsort{1973b}1981}}", 1981, "1981"),
        ("year={in press}", None, "in press"),
        ("date={1829/1830}", 1829, "1829–1830"),
        ("year={1968--1990}", 1968, "1968–1990"),
        ("date={2020-05-01/2020-05-03}", 2020, "2020"),
    ],
)
def test_years(typed, year, label):
    record = only(f"title={{T}}, {typed}")
    assert (record.year, record.year_label) == (year, label)


@pytest.mark.parametrize(
    "text",
    [
        "@article{a, title={T}, year = 2020, % was 2019\n journal = {J}}",
        "@article{a, title={T}, year = 2020 % was {2019,\n, journal = {J}}",
        "@article\n{a, title={T}, year = 2020, journal = {J}}",
        '@ ARTICLE (a, title="T", year = "20" # 20, journal = {J},)',
        "Ask me@example.org (50% sure)\n@comment none\n@article{a, title={T}, year = 2020, journal = {J}}",
    ],
)
def test_syntax_that_bibtex_or_biber_accepts(text):
    (record,), problems = read(text)
    assert (record.cite_key, record.title, record.year, record.venue, problems) == ("a", "T", 2020, "J", [])


@pytest.mark.parametrize(
    "body", ["a, title={Tü},, year=2020", 'a, title="T\\"u", year=2020', "a b, title={Tü}", "title={Tü}, year=2020"]
)
def test_a_slip_whose_meaning_is_clear_is_read_with_a_warning(body):
    (record,), ((line, warning, _),) = read(f"\n@article{{{body}}}")
    assert (record.title, line, warning) == ("Tü", 2, True)


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("@article b, title={T}}", "not followed by a brace"),
        ("@article{b title={T}}", "a comma is missing before `title"),
        ("@article{b,\n title={T}\n year=1}", "a comma is missing before `year=1}` (line 4)"),
        ("@article{b, title={T}", "a closing brace is missing"),
        ('@article{b, title="T}', "a quote is never closed"),
        ("@string{b}", "the `=` after `b` is missing"),
        ("% @article{b, title={T}}", "b is commented out"),
        ("@comment{@article{b, title={T}}}", "b is commented out"),
        ("@set{b, entryset={a,c}}", "is a set"),
    ],
)
def test_each_block_that_is_not_read_is_reported_with_its_line(block, cause):
    found, ((line, _, reported),) = read(f"@misc{{a, title={{A}}}}\n{block}\n@misc{{c, title={{C}}}}")
    assert ([record.title for record in found], line) == (["A", "C"], 2)
    assert cause in reported


def test_an_entry_without_a_title_is_listed(load):
    (record,) = records(load(file="@misc{a, author={Al Oak}, note={Personal communication}}"))
    assert (record.title, load.problems) == ("Personal communication", [])


def test_two_works_with_one_key_stay_two(load):
    found = records(load(file="@misc{He, title={One}, year=1999}\n@misc{He, title={Two}}\n@misc{He, title={one}}"))
    assert sorted((record.title.lower(), record.year) for record in found) == [("one", 1999), ("two", None)]
    assert any("He is used for different works, on lines 1 and 2" in problem for problem in load.problems)


def test_strings_may_be_defined_in_another_file_of_the_source(load, tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (folder / "a.bib").write_text("@string{near = {Here}} @article{a, title=near, journal=jacm}")
    (folder / "z.bib").write_text("@string{near = {There}} @string{jacm = {J. ACM}}")
    assert [(record.title, record.venue) for record in records(load(folder))] == [("Here", "J. ACM")]
    assert not any("not defined" in problem for problem in load.problems)


def test_an_entry_knows_its_text_its_spans_and_what_it_needs():
    blocks = [
        "@string{acm = {ACM}}",
        "@string{unused = {U}}",
        '@string{jacm = "J. " # acm}',
        r'@preamble{"\newcommand{\swap}[2]{#2#1}"}',
        r'@preamble{"\def\other{x}"}',
        r'@preamble{"\makeatletter"}',
        '@Article{a,\r\n  Title = "\\swap{b}{a}",\r\n  journal = jacm # {!} }',
    ]
    text = "\r\n".join(blocks)
    (entry,) = entries(text, Batch())
    assert (entry.text, text[entry.start : entry.end], entry.line) == (blocks[6], blocks[6], 7)
    assert (entry.strings, entry.preambles) == ((blocks[0], blocks[2]), (blocks[3], blocks[5]))
    journal = entry.fields["journal"]
    assert (text[journal.name_start : journal.start], text[journal.start : journal.end]) == ("journal = ", "jacm # {!}")
    assert [(record.title, record.venue) for record in read(text)[0]] == [("ab", "J. ACM!")]


def test_fields_are_inherited_through_crossref_and_xdata():
    text = """@xdata{press, publisher={P}} @inbook{a, title={Part}, crossref={B}, date={2001}}
    @book{b, title={Whole}, author={Al Oak}, year=1999, xdata={press}, crossref={a}}"""
    part = read(text)[0][0]
    assert (part.book_title or part.venue, part.publisher, part.year, len(part.authors)) == ("Whole", "P", 2001, 1)


@pytest.mark.parametrize(
    "piece", ["@a{k,t={", '@a(k,t="', "@comment(", "@comment{\n", "@a{k,\n", "@ ", "@a{%", "@a{k,% "]
)
def test_a_file_of_broken_blocks_is_read_to_its_end(piece):
    found, _ = read(f"{piece * 3_000}\n\n@misc{{last, title={{End}}}}")
    assert found[-1].title == "End"


def test_a_chain_of_strings_past_the_limit_is_refused():
    chain = "".join(f"@string{{s{number + 1} = s{number}}}\n" for number in range(150))
    _, problems = read("@string{s0 = {x}}" + chain)
    assert "more than 100 other strings" in problems[0][2]


@pytest.mark.parametrize("piece", ['\\"', "$^", "\\emph", "\\it ", "\\(", "\\loop "])
def test_latex_without_end_is_survived(piece):
    assert only(f"title={{T {piece * 10_000}}}", r'@preamble{"\def\loop{\loop\loop}"}').title.startswith("T")
