"""What a fix writes, and what it leaves."""

import subprocess
from itertools import combinations

import pytest

from offprint.core.checking.outputs.duplicates import merges
from offprint.core.checking.outputs.fixing import fixed, save_fixed
from offprint.core.errors import OffprintError
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex.entries import entries
from tests.core.checking.papers import PREPRINT, RIGHT, TITLE, all_fixed
from tests.places import BASTOUL, need
from tests.samples import names

AT_XCONF = "booktitle={XCONF}, year=2021"
TIDES = "author={Diaz, Martin}, title={{B}ayesian tides}, subtitle={A long stroy}, issue=1"
FOR_BIBLATEX = f"@article{{a, {TIDES}, journaltitle={{J. Tides}}, date={{2020-03}}}}"
FOR_EITHER = (
    "@article{a, author={Diaz, Martin and others}, title={Bayesian tides: A long story}, journal={J. Tides}, year=2020}"
)


@pytest.fixture
def fields_after_fix(review):
    def fields_after_fix(text):
        once = all_fixed(review(text))
        assert all_fixed(review(once)) == once
        (entry,) = entries(once.decode(), batch := Batch())
        assert batch.problems == []
        assert not entry.repeats
        return {"@": entry.type} | {name: field.latex for name, field in entry.fields.items()}

    return fields_after_fix


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_fix_keeps_every_other_byte(review, encoding, line_end):
    text = f"""% Größe
@String{{x = "XCONF"}}
@Unknown{{odd, title = "Whatever"}}
@InProceedings{{mine,
\tTitle = "{TITLE}", author={{Al Abel and Bo Möss}},
\tbooktitle = x, pages={{1--9}},   YEAR = 2020,  % checked
\tmine = {{keep}}
}}"""
    wanted = text.replace("2020", "{2021}")
    written = all_fixed(review(text.replace("\n", line_end).encode(encoding)))
    assert written == wanted.replace("\n", line_end).encode(encoding)


def test_only_what_is_accepted_changes_and_never_the_original(review, tmp_path):
    found = review(PREPRINT)
    (finding,) = found.findings
    year = [change for change in finding.differences if change.field == "year"]
    assert fixed(found.file, [(finding.entry, year)]).decode() == PREPRINT.replace("2020}", "{2021}}")
    companions = finding.with_companions(finding.differences[:1])
    assert {change.field for change in companions} == {"entry type", "booktitle", "journal"}
    with pytest.raises(OffprintError, match="original"):
        save_fixed(found.file, [], tmp_path / "mine.bib")


@pytest.mark.parametrize(
    "text", [PREPRINT, "@article(a,journal={arXiv:2001.00001})", PREPRINT.replace("journal", "% note\njournal")]
)
def test_every_subset_of_the_differences_gives_a_sound_entry(review, text):
    found = review(text)
    (finding,) = found.findings
    assert len(finding.differences) > 4
    for size in range(len(finding.differences) + 1):
        for chosen in combinations(finding.differences, size):
            (entry,) = entries(fixed(found.file, [(finding.entry, chosen)]).decode(), batch := Batch())
            wanted = {name: field.latex for name, field in finding.entry.fields.items()}
            wanted |= {change.field: change.latex for change in chosen if change.field != "entry type"}
            assert batch.problems == []
            assert {name: field.latex for name, field in entry.fields.items()} == {
                name: latex for name, latex in wanted.items() if latex
            }


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("Smola, A. and Abel, Al", r"Smola, A. and Abel, Al and M{\"{o}}ss, Bo"),
        ("Alex Smola and Al Abel and B. Moss", r"Alex Smola and Al Abel and B. M{\"{o}}ss"),
        ("Smola and Abel and others", "Alexander J. Smola and Al Abel and others"),
        ("Alexnader Smola and others", "Alexander Smola and others"),
        ("A. Smola and Zed New and A. Abel", "A. Smola and Zed New and A. Abel"),
        ("A. Smola}, author={A. Abel", r"A. Smola and A. Abel and Bo M{\"{o}}ss"),
    ],
)
def test_authors_are_mended_but_never_dropped(fields_after_fix, typed, wanted):
    text = f"@inproceedings{{a, title={{Kernels Galore}}, author={{{typed}}}, {AT_XCONF}}}"
    assert fields_after_fix(text)["author"] == wanted


@pytest.mark.parametrize(
    ("typed", "wanted"), [("48", "48"), ("1--27", "1--27"), ("48:1-48:27", "48:1-48:27"), ("1--28", "48:1--48:27")]
)
def test_other_ways_to_write_the_same_pages_are_no_error(fields_after_fix, typed, wanted):
    assert fields_after_fix(FOR_EITHER.replace("year", f"pages={{{typed}}}, year"))["pages"] == wanted


def test_acronyms_are_mended_whole_and_a_stated_family_name_stays(fields_after_fix):
    text = f"@inproceedings{{a, title={{Quick r-cnn on rgb-d data}}, author={{Prado, Luis M}}, {AT_XCONF}}}"
    fields = fields_after_fix(text)
    assert (fields["title"], fields["author"]) == ("Quick {R-CNN} on {RGB-D} data", r"Prado, Luis M and M{\"{o}}ss, Bo")


def test_a_guessed_order_never_replaces_the_users(review, sample):
    paper = sample.get(BASTOUL)
    authors = " and ".join(names(paper)[::-1])
    (finding,) = review(f"@inproceedings{{a, title={{{paper.title}}}, author={{{authors}}}}}", sample).findings
    assert finding.match == BASTOUL
    assert "author" not in {change.field for change in finding.differences}


def test_only_a_preprint_becomes_another_kind_unasked(review, fields_after_fix):
    preprint = PREPRINT.replace("year", "month=jan, url={https://arxiv.org/abs/2001.00001}, year")
    assert fields_after_fix(preprint).keys() - {"url"} == {"@", "title", "author", "booktitle", "year", "pages", "doi"}
    assert fields_after_fix(preprint)["url"] == "https://doi.org/10.1000/x"
    as_article = "@article{a, title={Deep Counting}, author={Ed Fir}, journal={KDD}, year=2017}"
    fields = fields_after_fix(as_article)
    assert (fields["@"], fields["journal"], fields["year"]) == ("article", "KDD", "2018")
    offered = review(as_article).findings[0].differences[0]
    assert (offered.ours, offered.optional, bool(offered.caution)) == ("inproceedings", True, True)
    nowhere = "@article{a, title={Deep Counting}, author={Ed Fir}, year=2019}"
    assert all_fixed(review(nowhere)).decode() == nowhere


def test_a_biblatex_entry_is_fixed_as_biblatex(review, fields_after_fix):
    assert fields_after_fix(FOR_BIBLATEX) == {
        "@": "article",
        "author": r"Díaz, Martín and Wałęsa, Việt",
        "title": "{Bayesian} Tides",
        "subtitle": "{A} Long Story",
        "issue": "2",
        "journaltitle": "J. Tides",
        "date": "2021",
    }
    additions = {change.field: change.latex for change in review(FOR_BIBLATEX).findings[0].safe if change.optional}
    assert additions == {"volume": "3", "pages": "48:1--48:27", "doi": "10.1000/a_b"}


def test_letters_that_the_files_encoding_lacks_are_written_as_latex(review):
    found = review(f"% Größe\n{FOR_BIBLATEX}".encode("cp1252"))
    (finding,) = found.findings
    assert "biber cannot" in finding.differences[0].caution
    written = fixed(found.file, [(finding.entry, finding.differences)])
    assert b"?" not in written
    assert [finding.status for finding in review(written).findings] == ["ok"]


@pytest.mark.parametrize(("text", "program"), [(FOR_BIBLATEX, "biber"), (FOR_EITHER, "biber"), (FOR_EITHER, "bibtex")])
@pytest.mark.slow
def test_a_fixed_file_compiles(review, tmp_path, text, program):
    need("pdflatex", program, "pdftotext")
    found = review(text)
    (tmp_path / "fixed.bib").write_bytes(
        fixed(found.file, [(finding.entry, finding.safe) for finding in found.findings])
    )
    setup, listing = r"\usepackage{biblatex}\addbibresource{fixed.bib}", r"\printbibliography"
    if program == "bibtex":
        setup, listing = "", r"\bibliographystyle{plain}\bibliography{fixed}"
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}{setup}\begin{{document}}\nocite{{*}}{listing}\end{{document}}"
    )
    pdflatex = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "a"]
    for command in (pdflatex, [program, "a"], pdflatex, ["pdftotext", "a.pdf"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "48:27" in (tmp_path / "a.txt").read_text("utf-8")


def test_an_entry_that_others_inherit_from_is_left_to_the_user(review):
    text = f"@misc{{b, title={{Other}}, crossref={{a}}}}\n@inproceedings{{a, {RIGHT.replace('2021', '2020')}}}"
    found = review(text)
    assert (found.findings[1].status, all_fixed(found).decode()) == ("differs", text)


def test_merging_duplicates_names_the_keys_that_go_and_keeps_their_fields(review):
    first, other = f"@inproceedings{{a, {RIGHT}}}\n\n", "@misc{A, title={Other}}\n"
    found = review(f"{first}{PREPRINT.replace('{a,', '{b, file={x.pdf}, volume=1,')}\n\n{other}")
    assert [finding.status for finding in found.findings] == ["ok", "duplicate", "duplicate"]
    (merge,) = merges(found)
    assert (merge.lost_keys, merge.keeping(merge.removed[0]).lost_keys) == (["b"], ["a"])
    assert fixed(found.file, [], [merge]).decode() == first.replace("2021}", "2021, file={x.pdf}}") + other
