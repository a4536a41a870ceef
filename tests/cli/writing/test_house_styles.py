"""Entries in a house style, from `cite`, `bib` and `check`."""

import json
import re

import pytest

from offprint.core.catalog.folder import Folder
from offprint.core.library import opening
from tests.bench import room
from tests.places import need, shared
from tests.samples import record, xml

VISION = "IEEE Conference on Computer Vision and Pattern Recognition"


def edition(key, short, title, year=2020):
    """A paper with this key, and its proceedings."""
    volume = f"{key.rpartition('/')[0]}/{year}-{key[-4:]}"
    fields = {"booktitle": short, "year": year}
    paper = record(key, f"Widgets of {key[-4:]}", "Ann Lee", "Bo Ray", pages="1-9", crossref=volume, **fields)
    details = {"editor": "Ed Itor", "series": "Notes", "volume": "77", "publisher": "Press"}
    return paper + record(volume, title, tag="proceedings", **details, **fields)


OLD = edition("conf/cvpr/Ab16", "CVPR", f"2016 {VISION}, CVPR 2016, Las Vegas, NV, USA, June 27-30, 2016", 2016)
NEW = edition("conf/cvpr/Cd22", "CVPR", f"{VISION.replace('IEEE', 'IEEE/CVF')}, CVPR 2022, Oslo, June 1-4, 2022", 2022)
SIDE = edition("conf/cvpr/Ef22", "CVPR Workshops", f"{VISION}, CVPR Workshops 2022, Oslo, June 1-2, 2022", 2022)


def venues_in(text):
    return [re.sub("[{}]", "", name) for name in re.findall(r"booktitle\s*= (.*),", text)]


@pytest.mark.parametrize(
    ("venue", "short", "title", "tidy", "compact"),
    [
        ("eccv", "ECCV (12)",
         "Computer Vision - ECCV 2020 - 16th European Conference, Glasgow, UK, August 23-28, 2020, Proceedings, Part"
         " XII",
         "European Conference on Computer Vision (ECCV)", "ECCV"),
        ("eccv", "ECCV Workshops (2)",
         "Computer Vision - ECCV 2020 Workshops - Glasgow, UK, August 23-28, 2020, Proceedings, Part II",
         "ECCV Workshops on Computer Vision", "ECCV Workshops"),
        ("acl", "ACL (1)",
         "Proceedings of the 60th Annual Meeting of the Association for Computational Linguistics (Volume 1: Long "
         "Papers), ACL 2022, Dublin, Ireland, May 22-27, 2022",
         "Annual Meeting of the Association for Computational Linguistics (ACL)", "ACL"),
        ("acl", "ACL (Findings)",
         "Findings of the Association for Computational Linguistics: ACL 2022, Dublin, Ireland, May 22-27, 2022",
         "Findings of the Association for Computational Linguistics (ACL Findings)", "ACL (Findings)"),
        ("iclr", "ICLR (Poster)",
         "5th International Conference on Learning Representations, ICLR 2017, Toulon, France, April 24-26, 2017, "
         "Conference Track Proceedings",
         "International Conference on Learning Representations (ICLR)", "ICLR"),
        ("iclr", "ICLR",
         "5th International Conference on Learning Representations, ICLR 2017, Toulon, France, April 24-26, 2017, "
         "Workshop Track Proceedings",
         "International Conference on Learning Representations (ICLR Workshop)", "ICLR (Workshop)"),
        ("www", "WWW (Companion Volume)",
         "Companion of The 2019 World Wide Web Conference, WWW 2019, San Francisco, CA, USA, May 13-17, 2019",
         "Companion of The World Wide Web Conference (WWW Companion Volume)", "WWW (Companion Volume)"),
        ("chi", "CHI Extended Abstracts",
         "CHI '22: CHI Conference on Human Factors in Computing Systems, New Orleans, LA, USA, 29 April 2022 - 5 May"
         " 2022, Extended Abstracts",
         "CHI Conference on Human Factors in Computing Systems (CHI Extended Abstracts)", "CHI Extended Abstracts"),
        ("nips", "NIPS",
         "Advances in Neural Information Processing Systems 25: 26th Annual Conference on Neural Information "
         "Processing Systems 2012. Proceedings of a meeting held December 3-6, 2012, Lake Tahoe, Nevada, United "
         "States",
         "Advances in Neural Information Processing Systems (NIPS)", "NIPS"),
        ("icassp", "ICASSP",
         "Proceedings of the Twenty-First IEEE International Conference on Acoustics, Speech, and Signal Processing,"
         " ICASSP '96, Atlanta, Georgia, USA, May 7-10, 1996",
         "IEEE International Conference on Acoustics, Speech, and Signal Processing (ICASSP)", "ICASSP"),
        ("3dim", "3DV",
         "2016 Fourth International Conference on 3D Vision, 3DV 2016, Stanford, CA, USA, October 25-28, 2016",
         "International Conference on 3D Vision (3DV)", "3DV"),
        ("isca", "HASP@ISCA",
         "HASP 2013, The Second Workshop on Hardware Security, Tel-Aviv, Israel, June 23-24, 2013",
         "Workshop on Hardware Security (HASP@ISCA)", "HASP@ISCA"),
    ],
)  # fmt: skip
def test_a_venue_loses_what_changes_each_year_and_a_side_event_says_so(
    load, offprint, venue, short, title, tidy, compact
):
    load(a=xml(edition(key := f"conf/{venue}/Ab20", short, title)))
    for style, name in (("tidy", tidy), ("compact", compact)):
        assert venues_in(offprint("cite", key, "--entries", style).out) == [name]


def test_a_style_holds_in_every_format_and_cite_is_dblps_without_it(load, offprint):
    load(a=xml(OLD, NEW, SIDE))
    keys = ("conf/cvpr/Ab16", "conf/cvpr/Cd22", "conf/cvpr/Ef22")
    tidy = offprint("cite", *keys, "--entries", "tidy").out
    assert venues_in(tidy) == [f"{VISION} (CVPR)"] * 2 + [f"{VISION} (CVPR Workshops)"]
    for name in ("bibtex", "bibtex-crossref", "biblatex", "csl-json", "ris", "apa"):
        assert re.search("Vegas", offprint("cite", keys[0], "--format", name).out)
        for style in ("tidy", "compact"):
            text = offprint("cite", keys[0], "--format", name, "--entries", style).out
            assert not re.search("Vegas|Itor|Notes|77|dblp", text)
            assert ("Ray" in text, bool(re.search(r"1\W+(EP\W+)?9", text))) == (True, style == "tidy")


def test_compact_keeps_what_identifies_an_article_a_preprint_and_a_withdrawn_paper(load, offprint):
    details = {"tag": "article", "journal": "J. Sums", "volume": "4", "number": "2", "pages": "5-8"}
    article = record("journals/js/Lee20", "Sums", "Ann Lee", ee="https://doi.org/10.1/a", **details)
    preprint = record(
        "journals/corr/abs-2001-00001", "Lists", "Ann Lee", tag="article", journal="CoRR", volume="abs/2001.00001"
    )
    load(a=xml(article.replace(">", ' publtype="withdrawn">', 1), preprint))
    text = offprint("cite", "journals/js/Lee20", "--entries", "compact").out
    assert re.findall(r"(\w+) += ", text) == ["author", "title", "journal", "volume", "number", "pages", "year", "note"]
    for name in ("bibtex", "biblatex", "ieee"):
        assert "2001.00001" in offprint("cite", "2001.00001", "--entries", "compact", "--format", name).out


def test_an_entry_of_the_users_is_not_restyled(load, offprint):
    load(a="@inproceedings{mine, author={A. Lee}, title={T}, booktitle={3rd Meeting, Oslo}, editor={E. Itor}, pages=4}")
    for name in ("bibtex", "csl-json"):
        assert (
            offprint("cite", "mine", "--format", name, "--entries", "compact").out
            == offprint("cite", "mine", "--format", name).out
        )
    assert json.loads(offprint("cite", "mine", "--format", "csl-json", "--entries", "compact").out)[0]["page"] == "4"


@pytest.mark.slow
def test_compiled_compact_entries_take_no_more_room_than_an_authors_own(tmp_path, offprint):
    need("pdflatex", "bibtex")
    offprint("import", shared("corpus/iclr.bib.gz"), "--library", tmp_path / "iclr")
    library = opening.open_library(Folder(tmp_path / "iclr"))
    papers, lines = room.measure(library, shared("own/nlp-paper.bib"), "plainnat", tmp_path / "room")
    assert papers > 5
    assert lines["compact"] <= lines["own"] < lines["dblp"]
    assert lines["compact"] < lines["tidy"] < lines["dblp"]


@pytest.fixture
def bib(offprint, tmp_path):
    """Someone imports records into their own library, and runs the command twice. Returns the file that all share."""

    def bib(who, source, keys, *options):
        library, output = ("--library", tmp_path / who), tmp_path / "offprint.bib"
        if source:
            (path := tmp_path / f"{who}.xml").write_text(xml(source))
            assert offprint("import", path, *library).status == 0
        cited = ",".join(f"DBLP:conf/cvpr/{key}" for key in keys.split())
        (main := tmp_path / "main.tex").write_text(rf"\cite{{{cited}}}\bibliography{{offprint}}")
        bib.run, text = offprint("bib", main, *options, *library), output.read_text()
        assert (offprint("bib", main, *library).status, output.read_text()) == (0, text)
        return text

    return bib


def test_a_new_file_is_tidy_and_each_change_of_style_can_be_taken_back(bib):
    texts = {"tidy": bib("ann", OLD, "Ab16")}
    assert venues_in(texts["tidy"]) == [f"{VISION} (CVPR)"]
    for style in ("dblp", "compact", "tidy", "compact", "dblp", "tidy"):
        text = bib("ann", "", "Ab16", "--entries", style)
        assert texts.setdefault(style, text) == text
    assert (venues_in(texts["compact"]), "Vegas" in texts["dblp"], "% with" in texts["dblp"]) == (["CVPR"], True, False)
    short = bib("ann", "", "Ab16", "--short-venues")
    assert (venues_in(short), "1--9" in short) == (["CVPR"], True)
    assert bib("ann", "", "Ab16", "--no-short-venues") == texts["tidy"]


def test_coauthors_with_other_years_of_a_venue_use_the_files_name_for_it(bib):
    bib("ann", OLD, "Ab16")
    both = bib("bo", NEW + SIDE, "Ab16 Cd22 Ef22")
    assert venues_in(both) == [f"{VISION} (CVPR)"] * 2 + [f"{VISION} (CVPR Workshops)"]
    assert bib("ann", "", "Ab16 Cd22 Ef22") == both


@pytest.mark.parametrize("bos", ["", OLD.replace("<author>Bo Ray</author>", "")])
def test_an_entry_that_one_library_cannot_restyle_waits_for_one_that_can(bib, bos):
    bib("ann", OLD + NEW, "Ab16 Cd22", "--entries", "dblp")
    half = bib("bo", bos + NEW, "Ab16 Cd22", "--entries", "compact")
    assert ("Vegas" in half, venues_in(half)[1]) == (True, "CVPR")
    assert re.search("kept as written.*Ab16", bib.run.err)
    whole = bib("ann", "", "Ab16 Cd22")
    assert (venues_in(whole), whole.count("Bo Ray"), bib("bo", "", "Ab16 Cd22")) == (["CVPR"] * 2, 2, whole)


PREPRINT = "@article{ab, author={Ann Lee and Bo Ray}, title={Widgets of Ab16}, journal={arXiv preprint}, year=2015}"
OTHER = "@inproceedings{other, author={Cy Zorn}, title={Rivers}, booktitle=%s, year=2001}"


@pytest.mark.parametrize(
    ("above", "options", "written"),
    [
        (OTHER % "{ICML}", (), "{{CVPR}}"),
        (OTHER % "{International Conference on Machine Learning}", (), "{{IEEE} Conference on Computer Vision and"),
        (OTHER % "{3rd Conference on Rivers, Oslo, May 2-3, 2001}", (), "{2016 {IEEE} Conference"),
        (OTHER % "{Proc. of Computer Vision and Pattern Recognition (CVPR)}", (), "{Proc. of Computer Vision"),
        (OTHER % "{CVPR Workshops}", (), "{{CVPR}}"),
        (OTHER % "{CVPR 2001}", (), "{{CVPR}}"),
        (OTHER % "{Cattle, Veal and Pork Research (CVPR)}", (), "{{IEEE} Conference on Computer Vision and"),
        (OTHER % "cvpr", (), "cvpr,"),
        ("@article{other, author={Cy Zorn}, title={Rivers}, journal=cvpr, year=2001}", (), "cvpr,"),
        (f'@string{{vision = "Proceedings of the {VISION}"}}' + OTHER % "{ICML}", (), "vision,"),
        (OTHER % "{ICML}", ("--entries", "dblp"), "{2016 {IEEE} Conference"),
        ("", ("--entries", "compact"), "{{CVPR}}"),
    ],
)
def test_a_fix_names_a_venue_as_the_file_does_or_as_is_asked(load, offprint, tmp_path, above, options, written):
    load(a=xml(OLD))
    own, fixed, again = (tmp_path / f"{name}.bib" for name in ("own", "fixed", "again"))
    own.write_text(f"{above}\n{PREPRINT}\n")
    offprint("check", own, "--fix", fixed, *options)
    offprint("check", fixed, "--fix", again, *options)
    assert fixed.read_text().startswith(above)
    assert f"booktitle={written}" in fixed.read_text().removeprefix(above)
    assert ("1--9" in fixed.read_text(), again.read_text()) == ("compact" not in options, fixed.read_text())
