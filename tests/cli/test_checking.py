"""`check` on every kind of input, and `find --each`, which gives the same verdicts."""

import json

import pytest

from tests.places import SHARED
from tests.samples import record, xml

CASES = SHARED.parent / "cases"
ICML = "Proceedings of the 34th International Conference on Machine Learning, ICML 2017, Sydney"
IN_FULL = "International Conference on Machine Learning"
TITLE, PEOPLE = "Counting Sheep on Sparse Meadows", ("Chelsea Finn", "Xiangyu Zhang", "Laurens van der Maaten")
NAMES, SHEEP = "Chelsea Finn, Xiangyu Zhang, and Laurens van der Maaten", "conf/icml/Sheep"


@pytest.fixture(autouse=True)
def _papers(load):
    icml = {"year": 2017, "booktitle": "ICML", "crossref": "conf/icml/2017"}
    others = [
        record(
            f"conf/icml/{n}", f"Goats {n}", "Al Oak", pages=f"{n}1-{n + 1}0", ee=f"https://doi.org/10.1000/{n}", **icml
        )
        for n in range(1, 13)
    ]
    withdrawn = record("conf/x/Gone", "Gone with the Wind Tunnel", "Al Oak", booktitle="XCONF")
    load(
        a=xml(
            record("conf/icml/2017", ICML, tag="proceedings", year=2017, booktitle="ICML"),
            record(SHEEP, TITLE, *PEOPLE, pages="131-140", ee="https://openreview.net/forum?id=rJX1", **icml),
            record("conf/nips/Old", "Fish in Nets", "Jason Weston", "Al Oak", year=2009, booktitle="NIPS"),
            record("conf/nips/New", "Hooks and Lines (Awarded Best Paper!)", "Al Oak", booktitle="NeurIPS"),
            withdrawn.replace(" key=", ' publtype="withdrawn" key='),
            *others,
        )
    )


@pytest.fixture
def check(offprint, tmp_path):
    def check(text, *options, name="in.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return offprint("check", tmp_path / name, *options)

    return check


def verdict(item):
    return item["status"], [change["field"] for change in item["differences"]], item["unconfirmed"], item["scope"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ("ok", [], [], None)),
        ({"venue": IN_FULL}, ("ok", [], [], None)),
        ({"doi": "10.1000/99"}, ("ok", [], [], None)),
        ({"doi": "10.9999/made.up"}, ("ok", [], ["doi"], None)),
        ({"doi": "10.1000/3"}, ("differs", ["doi"], [], None)),
        ({"year": 2018}, ("differs", ["year"], [], None)),
        ({"year": 2031}, ("differs", ["year"], [], None)),
        ({"pages": "500-530"}, ("differs", ["pages"], [], None)),
        ({"people": [*PEOPLE, "Tom Sample"]}, ("differs", ["author"], [], None)),
        ({"people": ["Ann Elm", "Bo Ash"]}, ("differs", ["author"], [], None)),
        ({"people": [PEOPLE[0], "Xiaoming Zhang", PEOPLE[2]]}, ("differs", ["author"], [], None)),
        ({"venue": f"{IN_FULL} and Applications"}, ("differs", ["booktitle"], [], None)),
        ({"venue": "ICML Workshop on Sheep"}, ("differs", ["booktitle"], [], None)),
        ({"title": "Wolves Everywhere"}, ("not-found", [], [], "held")),
        ({"title": "Wolves Everywhere", "venue": IN_FULL}, ("not-found", [], [], "held")),
        ({"title": "Wolves Everywhere", "venue": "NIPS", "year": 2009}, ("not-found", [], [], "not-held")),
    ],
)  # fmt: skip
def test_every_route_gives_the_same_verdict(check, offprint, tmp_path, changes, expected):
    stated = {"people": PEOPLE, "title": TITLE, "venue": "ICML", "year": 2017, "pages": "131-140", "doi": ""} | changes
    people, title, venue, year, pages, doi = stated.values()
    names = [name.split(" ", 1) for name in people]
    plain = f"{', '.join(people)}. {title}. In {venue}, pages {pages}, {year}." + f" doi:{doi}" * bool(doi)
    item = {"type": "paper-conference", "id": "k", "title": title, "container-title": venue, "page": pages, "DOI": doi}
    item |= {
        "author": [{"given": given, "family": family} for given, family in names],
        "issued": {"date-parts": [[year]]},
    }
    routes = {
        "in.txt": plain,
        "in.bbl": f"\\begin{{thebibliography}}{{1}}\n\\bibitem{{k}} {plain}\n\\end{{thebibliography}}",
        "in.bib": f"@inproceedings{{k, author={{{' and '.join(people)}}}, title={{{title}}}, booktitle={{{venue}}},"
        f" year={year}, pages={{{pages}}}, doi={{{doi}}}}}",
        "in.tex": "\\cite{k}\\bibliography{in}",
        "in.ris": "TY  - CONF\n" + "".join(f"AU  - {family}, {given}\n" for given, family in names)
        + f"TI  - {title}\nT2  - {venue}\nPY  - {year}\nSP  - {pages}\nDO  - {doi}\nER  - \n",
        "in.json": json.dumps([item]),
    }  # fmt: skip
    verdicts = {name: verdict(*check(text, "--json", name=name).json) for name, text in routes.items()}
    assert verdicts == dict.fromkeys(routes, expected)
    (found,) = offprint("find", "--each", tmp_path / "in.txt", "--json").json
    assert (verdict(found), found["key"]) == (expected, SHEEP if expected[0] == "ok" else None)


@pytest.mark.parametrize(
    "text",
    [
        f"Finn, C., Zhang, X., & van der Maaten, L. (2017). {TITLE}. In ICML (pp. 131–140). PMLR.",
        f"Finn C, Zhang X, et al (2017) {TITLE}. In: ICML",
        f"C. Finn, X. Zhang, and L. van der Maaten, “{TITLE},” in Proc. Int. Conf. Mach. Learn., Jun. 2017, p. 131.",
        f"Finn, Chelsea, Xiangyu Zhang, and Laurens van der Maaten. 2017. {TITLE}. In {ICML}, August 6-11, 2017.",
        f"{NAMES}. {TITLE}. In Doina Precup and Yee Teh, editors, {ICML}, pages 131–140, 2017.",
        f"{NAMES}. 2017. {TITLE}. In {IN_FULL}, Doina Precup and Yee Teh (Eds.). Pond House, 131–140.",
        f"{NAMES}. {TITLE}. In International IC-ML Conference, 2017.",
        f"{TITLE}. {NAMES}. ICML 2017.",
        f"{TITLE}. ICML 2017.",
        "Fish in nets (2009), J. Weston et al.",
        "J. Weston and A. Oak. Fish in nets. Advances in NeurIPS, 2009.",
        "A. Oak. Hooks and lines. In NeurIPS, 2021.",
    ],
)
def test_a_right_reference_is_ok_in_any_style(check, text):
    run = check(text, "--json")
    assert (run.status, [verdict(item) for item in run.json]) == (0, [("ok", [], [], None)])


@pytest.mark.parametrize(
    ("author", "more", "field"),
    [
        ("Finn C. and Zhang X. and van der Maaten L.", "", "author"),
        (", ".join(PEOPLE), "", "author"),
        ("Chelsea Finn and others", "url={https://openreview.net/forum?id=SJU4}", "url"),
    ],
)
def test_names_that_bibtex_would_misread_and_another_papers_link_differ(check, author, more, field):
    text = f"@inproceedings{{k, author={{{author}}}, title={{{TITLE}}}, booktitle={{ICML}}, year=2017, {more}}}"
    (item,) = check(text, "--json", name="in.bib").json
    assert (item["match"], verdict(item)) == (SHEEP, ("differs", [field], [], None))


def test_two_volumes_are_two_works(offprint):
    run = offprint("check", CASES / "false-duplicates/in.bib", "--json")
    assert [item["status"] for item in run.json] == ["not-found", "not-found"]


MIXED = f"""[1] Example Org. A tool for sums. https://example.org/tool, 2020.
[2] A. Oak. Hooks and lines. In NeurIPS, 2021.
[3] Ann Elm and Bo Ash. {TITLE}. In ICML, 2017.
[4] A. Oak. Gone with the wind tunnel. In XCONF, 2021.
"""


def test_problems_come_first_and_the_rest_is_counted(check):
    run = check(MIXED)
    lines = [line for line in run.out.splitlines() if not line.startswith(" ")]
    assert (run.status, [line.split()[:2] for line in lines[:2]]) == (1, [["withdrawn", "4"], ["differs", "3"]])
    assert lines[2:] == ["1 not-found, outside dblp: 1", "1 ok"]


def test_the_report_says_what_was_compared_and_its_counts_add_up(check):
    text = check(MIXED, "--report").out
    assert "compared 4 references with a library of 17 records, which does not hold all of dblp" in text
    assert [line.rpartition(" ")[2] for line in text.splitlines()[3:6]] == ["1", "2", "1"]
    assert "[3] Ann Elm" in text
    assert "only the reference has Ann Elm, Bo Ash; only the record has Chelsea Finn, Xiangyu Zhang" in text
    assert f"ICML 2017. https://dblp.org/rec/{SHEEP}" in text


@pytest.mark.parametrize(
    ("where", "said", "unsaid"),
    [
        ("Journal of Meadows, 12:500-530, 2018", "may have appeared in both", "the reference has"),
        ("In ICML, pages 141-150, 2017", "Another edition may number the pages as you do", "both"),
    ],
)
def test_the_report_gives_the_reason_why_a_reference_may_be_right(check, where, said, unsaid):
    text = check(f"{NAMES}. {TITLE}. {where}.", "--report").out
    assert (said in text, unsaid in text) == (True, False)


def test_the_report_gives_no_numbers_that_the_list_lacks(check):
    first = f"{NAMES}. {TITLE}. In ICML, 2017."
    text = check(f"{first}\n\nC. Finn et al. {TITLE}. In ICML, 2017.", "--report").out
    assert (f"the same work as: {first}" in text, "[" in text) == (True, False)


def test_a_near_title_is_offered_where_the_second_name_begins_with_an_initial(check):
    text = "Chelsea Finn, X. Zhang, and Laurens Maaten. Counting Sheep on Sparse Meadow. In ICML, 2017."
    assert check(text.replace("Sparse Meadow", "Sparse Green Meadows"), "--json").json[0]["candidates"] == [SHEEP]


def test_colour_codes_join_no_references(check):
    items = check(MIXED.replace("[2]", "\x1b[32m[2]\x1b[0m"), "--json").json
    assert [item["key"] for item in items] == ["1", "2", "3", "4"]


def test_an_entity_in_a_title_is_mended(check, load):
    load(b=xml(record("conf/x/Dont", "Don't Count Sheep", "Al Oak", booktitle="XCONF")))
    text = "@inproceedings{k, author={Al Oak}, title={Don&apos;t Count Sheep}, booktitle={XCONF}, year=2021}"
    (item,) = check(text, "--json", name="in.bib").json
    assert [(change["library"], change["fix"]) for change in item["differences"]] == [("Don't Count Sheep", True)]


@pytest.mark.parametrize("where", ["IEEE International Conference on Big Data", "Big-Data, pp. 9993–10 002"])
def test_a_name_in_two_parts_and_pages_with_a_space_are_right(check, load, where):
    load(b=xml(record("conf/bigdataconf/Oak", "Vast Herds", "Al Oak", booktitle="BigData", pages="9993-10002")))
    assert verdict(*check(f"A. Oak, “Vast herds,” in {where}, 2021.", "--json").json) == ("ok", [], [], None)


def test_a_new_bib_has_only_sure_records_and_keeps_the_rest(check, tmp_path):
    check(MIXED, "--fix", tmp_path / "out.bib")
    written = (tmp_path / "out.bib").read_text("utf-8")
    assert (written.count("\n@misc"), written.count("% Not confirmed"), written.count("@inproceedings")) == (3, 3, 1)
    assert ("Ann Elm and Bo Ash" in written, "Award" in written) == (True, False)
    assert (check(MIXED, "--fix", tmp_path / "in.txt").status, (tmp_path / "in.txt").read_text()) == (1, MIXED)


def test_a_manuscript_gives_just_what_it_cites(check, tmp_path):
    (tmp_path / "own.bib").write_text("@misc{a, title={One}}\n@misc{b, title={Two}}")
    item = (
        "\\begin{thebibliography}{1}\n\\bibitem{d} A. Oak. Hooks and lines. In NeurIPS, 2021.\n\\end{thebibliography}"
    )
    items = check("\\cite{b,c,d}\\bibliography{own}\n" + item, "--json", name="main.tex").json
    assert [(item["key"], item["match"]) for item in items] == [("b", None), ("c", None), ("d", "conf/nips/New")]
    assert "no bibliography has an entry" in items[1]["reason"]


def test_a_folder_gives_a_summary_for_each_file_and_goes_on_after_a_damaged_one(offprint, tmp_path):
    (papers := tmp_path / "papers").mkdir()
    (papers / "a.pdf").write_text("%PDF-1.4 nothing")
    (papers / "b.txt").write_text(f"{TITLE}. ICML 2017.")
    run = offprint("check", papers)
    assert (run.status, "a.pdf" in run.err, f"{papers / 'b.txt'}: 1 ok" in run.out) == (1, True, True)


@pytest.mark.parametrize("name", ["main.tex", "mine.ris"])
def test_an_unconfirmed_entry_is_exported_without_private_text(offprint, tmp_path, name):
    (tmp_path / "mine.bib").write_text(
        '@string{owls = "Owl Studies"} @string{where = "/home/al/secret.pdf"}\n'
        "@inproceedings{x, title={Quiet Owls}, author={Al Abel}, crossref={v}, annote={secret}, file=where}\n"
        "@proceedings{v, title={Owls}, booktitle=owls, year=2020, comment={secret}}"
    )
    (tmp_path / "main.tex").write_text(r"\documentclass{article}\begin{document}\cite{x}\bibliography{mine}")
    (tmp_path / "mine.ris").write_text(
        "TY  - JOUR\nTI  - Quiet Owls\nJO  - Owl Studies\nN1  - secret\nUR  - file:///home/al/secret.pdf\nER  - \n"
    )
    offprint("check", tmp_path / name, "--fix", tmp_path / "out.bib")
    written = (tmp_path / "out.bib").read_text("utf-8")
    assert ("Quiet Owls" in written, "Owl Studies" in written, "secret" in written) == (True, True, False)
