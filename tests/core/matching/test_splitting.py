import textwrap

import pytest

from offprint.core import limits
from offprint.core.errors import OffprintError
from offprint.core.matching.splitting import is_reference_list, references_in, split_references
from tests.places import shared

YEAR_LAST = [
    "Al Oak, Bo Elm, and Cy Ash. Supervised ranking of rivers. In Proceedings of the Water Workshop, pages 1-9, 2017.",
    "D. Fir and E. Pine. Counting lakes: a survey of the methods. Journal of Lakes, 12(3):100-120, 2019.",
    "Flo van Teak. Deep streams and shallow brooks. PhD thesis, University of the Valley, 2021.",
]
YEAR_EARLY = [
    "Oak, A., Elm, B., & Ash, C. (2017). Supervised ranking of rivers. In Proceedings of the Water Workshop (pp. 1-9).",
    "Di Fir and Ed Pine. 2019. Counting Lakes and Ponds. In Proceedings of the 2019 Lake Workshop. Pond Press.",
    "van Teak, F. (2021). Deep streams and shallow brooks. Journal of Lakes, 12(3), 100-120.",
]
TITLE_FIRST = [
    "Supervised Ranking of Rivers and Their Many Tributaries. Al Oak,Bo Elm,Cy Ash. WW 2017.",
    "Counting Lakes: A Survey of the Methods. Di Fir, Ed Pine. Journal of Lakes 2019.",
    "Deep Streams and Shallow Brooks, Revisited Once More. Flo van Teak, Al Oak. arxiv 2021.",
]
LAYOUTS = {
    "lines": lambda texts: "\n".join(texts),
    "paragraphs": lambda texts: "\n\n".join(texts),
    "brackets": lambda texts: "\n".join(f"[{number}] {text}" for number, text in enumerate(texts, 7)),
    "numbers": lambda texts: "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1)),
    "labels": lambda texts: "\n".join(f"[OEA1{number}] {text}" for number, text in enumerate(texts)),
    "bullets": lambda texts: "\n".join(f"- {text}" for text in texts),
    "hanging": lambda texts: "\n".join(text.replace("\n", "\n    ") for text in texts),
}


@pytest.mark.parametrize("references", [YEAR_LAST, YEAR_EARLY, TITLE_FIRST])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_list_is_split_the_same_however_it_is_laid_out_and_wrapped(references, layout):
    for width in (*range(35, 100, 3), 1000):
        text = LAYOUTS[layout]([textwrap.fill(text, width, break_on_hyphens=False) for text in references])
        assert split_references(text) == references, width
        assert split_references(f"\ufeffReferences\n{text}\n\n".replace("\n", "\r\n")) == references, width


LONG = {
    "editors and links": [
        "Oak, A., Elm, B., & Ash, C. (2017). Supervised ranking of rivers. In D. Fir, E. Pine, F. Teak, G. Yew, & H. "
        "Birch (Eds.), Water Workshop, WW 2017, Lakeside, May 30 - June 2, 2017 (pp. 1-9). Pond Press. "
        "https://doi.org/10.1000/978-3-030-00000-0_123456789",
        "Fir, D., & Pine, E. (2019). Counting Lakes, Ponds and Pools. In A. Oak, B. Elm, & C. Ash (Eds.), Lake Days, "
        "LD 2019, Riverside, July 23-27, 2019 (pp. 10-19). Pond Press. https://doi.org/10.1000/2",
        "van Teak, F. (2021). Deep streams and shallow brooks. 2021 Conference on Streams, Brookside, 2021.",
    ],
    "initials first": [
        "A. Oak, B. Elm, and C. Ash, “Supervised Ranking of Rivers,” in Water Workshop, WW 2017, 23-29 July 2017, "
        "Lakeside, D. Fir, E. Pine, F. Teak, and G. Yew, Eds., Pond Press, 2017, pp. 1–9. doi: 10.1000/1.",
        "D. Fir and E. Pine, “Counting Lakes, Ponds and Pools,” in 32nd Lake Days 2019, LD 2019, Riverside, "
        "A. Oak, B. Elm, and C. Ash, Eds., Pond Press, 2019, pp. 10–19.",
        "F. van Teak, “Deep Streams and Shallow Brooks,” Journal of Lakes, vol. 12, no. 3, pp. 100–120, 2021.",
    ],
}


@pytest.mark.parametrize("style", LONG)
def test_long_references_are_split_with_nothing_between_them(style):
    for width in (50, 60, 72, 80, 100, 120, 140):
        wrapped = [textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False) for text in LONG[style]]
        assert split_references("\n".join(wrapped * 2)) == LONG[style] * 2, width


@pytest.mark.parametrize("label", ["[{}]", "\\bibitem{{key{}}}", "\\bibitem[Oak et~al.(2017)]{{key{}}}"])
def test_a_label_may_have_a_line_to_itself(label):
    items = [f"{label.format(number)}\n{textwrap.fill(text, 40)}\n" for number, text in enumerate(YEAR_LAST, 1)]
    text = "\\begin{thebibliography}{9}\n" + "".join(items) + "\\end{thebibliography}"
    assert split_references(text) == YEAR_LAST


@pytest.mark.parametrize("reference", YEAR_LAST + YEAR_EARLY + TITLE_FIRST)
def test_one_wrapped_reference_is_no_list(reference):
    for width in range(30, 120):
        assert not is_reference_list(textwrap.fill(reference, width)), width
        assert not is_reference_list(textwrap.fill(f"[12] {reference}", width)), width


@pytest.mark.parametrize(
    "lines",
    [
        ["Supervised Ranking of Rivers", "Counting Lakes", "Deep Streams"],
        ["RIVER: Supervised Ranking", "Lakes, Ponds, and Pools", "word2lake Explained"],
        ["ranking of rivers", "oak 2017 counting", "deep streams"],
        ["1412.6980", "oak2017supervised", "https://doi.org/10.1000/a", "conf/x/Oak17"],
        [YEAR_LAST[0], "Counting Lakes and Ponds", "1412.6980", "oak2017supervised", YEAR_LAST[1]],
        ["Al Oak, Bo Elm, Ranking Rivers, ICLR 2016, ]", "Cy Ash, Counting Lakes, arXiv:1411.2539"],
    ],
)
def test_titles_identifiers_and_keys_may_stand_one_a_line(lines):
    assert split_references("\n".join(lines)) == lines


@pytest.mark.parametrize("title", ["My reading list", "Papers to read:", "Thesis sources, 2024"])
@pytest.mark.parametrize("layout", ["lines", "paragraphs", "numbers"])
def test_a_title_on_top_is_left_out(title, layout):
    assert split_references(f"{title}\n\n{LAYOUTS[layout](YEAR_LAST)}") == YEAR_LAST


def test_a_markdown_reading_list():
    text = textwrap.dedent("""
        # Rivers
        Papers that I like.
        - [Surveys](#surveys)

        ## Surveys
        1. **Ranking Rivers.**
        *Al Oak.* WW 2017.

        1. **Counting Lakes.**

            *Di Fir.* WW 2019.
        * Streams
          * [x] [Deep Streams](https://example.org/a)
            - Flo Teak, 2021
          * [ ] Shallow Brooks

        | Title | Year |
        |---|---|
        | Ponds | 2020 |
        | Pools | 2021 |
    """)
    assert split_references(text) == [
        "**Ranking Rivers.** *Al Oak.* WW 2017.",
        "**Counting Lakes.** *Di Fir.* WW 2019.",
        "[Deep Streams](https://example.org/a); Flo Teak, 2021",
        "Shallow Brooks",
        "Ponds | 2020",
        "Pools | 2021",
    ]


def test_a_volume_that_begins_a_line_is_no_number_and_a_broken_link_is_mended():
    text = (
        "1. Al Oak. Rivers. 2017. Lakes, vol.\n12. Pond Press. https://doi.org/10.1000/\nabc\n2. Di Fir. Lakes. 2019."
    )
    assert split_references(text) == [
        "Al Oak. Rivers. 2017. Lakes, vol. 12. Pond Press. https://doi.org/10.1000/abc",
        "Di Fir. Lakes. 2019.",
    ]


def test_a_list_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RESOLVED_REFERENCES", 2)
    with pytest.raises(OffprintError, match="at most 2"):
        split_references("\n".join(YEAR_LAST))


def wrapped(references, width):
    return "\n".join(textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False) for text in references)


@pytest.mark.parametrize(
    "odd",
    [
        "Gil Yew and Hal Birch. 2020. The Second Workshop On Springs And Wells (SAW) - Finding Water. In Lake Days.",
        "Gil Yew and Hal Birch. Springs and wells of the north. Journal of Lakes, 2020, number 1. Pond Press.",
        "Gil Yew and Hal Birch. Springs and wells of the north. In Lake Days, 2020. RIVER Press, 10-19.",
        "Gil Yew and Hal Birch. Springs and wells of the north. Journal of Lakes, in press.",
        "Gil Yew and Hal Birch. Springs and wells of the north. https://example.org/springs",
    ],
)
def test_a_stray_mark_a_publisher_or_a_missing_year_merges_no_references(odd):
    references = [*YEAR_LAST, odd, *YEAR_LAST]
    for width in range(40, 90):
        assert split_references(wrapped(references, width)) == references, width


def test_a_known_paper_is_parted_from_the_reference_before_it():
    known = "3D Ponds and Their Many Small Pools. Gil Yew, Hal Birch. Lake Days 2020."
    references = [*TITLE_FIRST, known, *TITLE_FIRST]
    for width in range(40, 70):
        assert split_references(wrapped(references, width), lambda text: text == known) == references, width


@pytest.mark.parametrize(
    ("case", "count", "last"),
    [
        ("bbl-label-wrapped/in.txt", 2, "Jonathan Ho, Ajay Jain, and Pieter Abbeel. 2020. Denoising"),
        ("dash-for-authors/in.txt", 2, "Loshchilov, Ilya, and Frank Hutter. 2019. “Decoupled"),
        ("no-final-stop/nostop.txt", 2, "Kingma, D. P., & Ba, J. (2015). Adam"),
        ("line-numbers/in.txt", 2, "probabilistic models. In NeurIPS"),
        ("page-break-in-reference/in.txt", 2, "Jonathan Ho"),
        ("wrapped-list-shredded/in.txt", 3, "convolutional networks. In International"),
        ("doi-wrapped/in.txt", 1, "doi: 10.1109/CVPR.2016.90."),
    ],
)
def test_lists_as_people_paste_them_are_split_whole(case, count, last):
    references = split_references((shared().parent / "cases" / case).read_text("utf-8"))
    assert len(references) == count
    assert last in references[-1]


@pytest.mark.parametrize("layout", ["lines", "paragraphs", "brackets", "numbers"])
@pytest.mark.parametrize("numbered", ["{number} {line}", "{line} {number}", "{number}\t{line}", "{number}\n{line}"])
def test_the_line_numbers_of_a_review_copy_are_left_out(layout, numbered):
    lines = LAYOUTS[layout]([textwrap.fill(text, 60) for text in YEAR_LAST]).splitlines()
    text = "\n".join(numbered.format(number=number, line=line) for number, line in enumerate(lines, 98))
    assert split_references(text) == YEAR_LAST


@pytest.mark.parametrize("layout", ["lines", "paragraphs", "brackets", "numbers", "hanging"])
@pytest.mark.parametrize("furniture", ["11", "\n11\n", "\nPage 3 of 9\n\n\fUnder review at Lake Days 2026\n"])
def test_a_page_may_end_after_any_line(layout, furniture):
    lines = LAYOUTS[layout]([textwrap.fill(text, 45, break_on_hyphens=False) for text in YEAR_LAST]).splitlines()
    for place in range(1, len(lines)):
        assert split_references("\n".join([*lines[:place], furniture, *lines[place:]])) == YEAR_LAST, place


@pytest.mark.parametrize("width", [50, 70, 1000])
@pytest.mark.parametrize(
    "opening", ["{}, A., & Elm, B. (2017).", "Al {} and Bo Elm. 2017.", "{} A, Elm B (2017)"], ids=str
)
def test_references_need_no_final_stop(opening, width):
    title = "Supervised ranking of rivers and of the brooks that feed them. In Water Workshop"
    references = [f"{opening.format(name)} {title}" for name in ("Oak", "Fir", "Yew")]
    assert split_references(wrapped(references, width)) == references


@pytest.mark.parametrize("dash", ["———", "---", "______", "—"])
@pytest.mark.parametrize(
    ("authors", "rest"),
    [("Oak, Al, and Bo Elm", ". Ranking Rivers. Pond Press, 2017."), ("A. Oak", ", “Lakes,” 2019.")],
)
def test_a_dash_stands_for_the_authors_before(dash, authors, rest):
    assert split_references(f"{authors}{rest}\n{dash}{rest}\n{dash}{rest}") == [authors + rest] * 3


def test_one_overlong_line_does_not_shred_a_wrapped_list():
    names = "Al Oak, Bo Elm, Cy Ash, Di Fir, Ed Gum, Flo Teak, Gil Yew, Hal Birch, Ida Pine, Jo Larch, and Kay Alder."
    wrapped = f"{names} Ranking\nrivers and brooks. In Water Workshop, 2017.\n"
    overlong = f"{names} Sounding lakes. In Pond Days, 2019.\n"
    assert len(split_references(wrapped * 4 + overlong + wrapped * 4)) == 9


def test_a_reference_has_its_label_and_line():
    text = "References\n\n[7] Al Oak. Rank-\ning rivers. 2017.\n[OE19] Al Oak. Self-\nMade Lakes. 2019."
    assert [(found.label, found.line, found.text) for found in references_in(text)] == [
        ("7", 3, "Al Oak. Ranking rivers. 2017."),
        ("OE19", 5, "Al Oak. Self-Made Lakes. 2019."),
    ]


def test_a_bbl_is_read_as_plain_text_whichever_program_wrote_it():
    acm = r"""\bibitem[Oak et~al\mbox{.}(2017)]%
        {oak}
    \bibfield{author}{\bibinfo{person}{Al {\"O}ak}.} \bibinfo{year}{2017}\natexlab{}.
    \newblock \showarticletitle{Rivers}. \urldef\tempurl%
    \url{https://doi.org/10.1000/a_b}
    \showDOI{\tempurl}"""
    biber = r"""\entry{oak}{article}{}
      \name{author}{1}{}{%
        {{hash=1}{%
           family={Teak}, familyi={T\bibinitperiod}, given={Flo\bibnamedelima B.}, prefix={van}}}%
      }
      \field{title}{Deep {S}treams}
      \field{year}{2021}
      \verb{doi}
      \verb 10.1000/a
      \verb _b
      \endverb
    \endentry"""
    assert split_references(acm) == ["Al Öak. 2017. Rivers. https://doi.org/10.1000/a_b"]
    assert split_references(biber) == ["Flo B. van Teak. Deep Streams. 2021. doi:10.1000/a_b."]
