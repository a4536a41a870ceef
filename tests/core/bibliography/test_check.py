import random

import pytest

from offprint.core.bibliography.check import check
from offprint.core.bibliography.fixing import fixed, save_fixed
from offprint.core.bibliography.matching import Matcher
from offprint.core.citations.output import Citing
from offprint.core.errors import OffprintError
from tests.damage import damaged
from tests.places import BASTOUL
from tests.samples import names, record, records, xml

TITLE = "Learning Sparse Sums on GPUs"
LIBRARY = xml(
    record(
        "conf/x/AbelM21", TITLE, "Al Abel", "Bo Möss", booktitle="XCONF", pages="1-9", ee="https://doi.org/10.1000/x"
    ),
    record(
        "journals/corr/abs-2001-00001", TITLE, "Al Abel", "Bo Möss", year=2020, journal="CoRR", volume="abs/2001.00001"
    ),
    record("conf/x/Zorn19", "Sums of Squares, Part I", "Cy Zorn", year=2019),
    record("conf/x/Marr18", "Twice Told Tales", "Di Marr", year=2018),
    record("conf/y/Marr18", "Twice Told Tales", "Di Marr", year=2018),
)
RIGHT = f"title={{{TITLE}}}, author={{Abel, Al and Bo Möss}}, booktitle={{Proc. XCONF}}, year=2021"
PREPRINT = f"@article{{a, title={{{TITLE}}}, author={{Al Abel and Bo Möss}}, "
PREPRINT += "journal={arXiv preprint arXiv:2001.00001}, year=2020}"


@pytest.fixture
def review(load, tmp_path):
    def review(text, library=None):
        (tmp_path / "mine.bib").write_bytes(text if isinstance(text, bytes) else text.encode())
        return check(library or load(a=LIBRARY), tmp_path / "mine.bib")

    return review


def all_fixed(found):
    return fixed(found.file, [(own.entry, own.differences) for own in found.findings])


@pytest.mark.parametrize(
    ("text", "status", "match"),
    [
        (f"@inproceedings{{a, {RIGHT}}}", "ok", "conf/x/AbelM21"),
        (f"@inproceedings{{a, {RIGHT.replace('Sparse', 'Sprase')}}}", "differs", "conf/x/AbelM21"),
        (f"@article{{a, {RIGHT}}}", "differs", "conf/x/AbelM21"),
        ("@misc{a, doi={10.1000/X}}", "differs", "conf/x/AbelM21"),
        ("@misc{DBLP:conf/x/Zorn19, title={Sums of squares}}", "differs", "conf/x/Zorn19"),
        (PREPRINT, "published", "conf/x/AbelM21"),
        ("@inproceedings{a, title={Twice told tales}, author={Marr}, year=2018}", "ambiguous", None),
        ("@inproceedings{a, title={Sums of Squares, Part II}, author={Cy Zorn}, year=2019}", "not-found", None),
        (f"@inproceedings{{a, title={{{TITLE}}}, author={{Ed Else}}, year=2021}}", "not-found", None),
        ("@inproceedings{a, title={Something Else}, author={Ed Else}, doi={10.1000/x}}", "not-found", None),
    ],
)
def test_each_status_and_that_a_fixed_entry_is_ok(review, text, status, match):
    found = review(text)
    assert [(own.status, own.match) for own in found.findings] == [(status, match)]
    assert [own.status for own in review(all_fixed(found)).findings] == ["ok" if match else status]


def test_a_second_entry_for_one_paper_or_key_is_a_duplicate(review):
    found = review(f"@inproceedings{{a, {RIGHT}}}\n@misc{{b, doi={{10.1000/x}}}}\n@misc{{A, title={{Other}}}}")
    assert [own.status for own in found.findings] == ["ok", "duplicate", "duplicate"]


def test_the_checked_file_is_no_evidence_for_itself(review, load, tmp_path):
    text = "@misc{own, title={Only Here}, author={Al Abel}}\n"
    text += "@inproceedings{DBLP:conf/x/Zorn19, title={Sums of Squares, Part I}, booktitle={Wrong Place}}"
    review(text)
    found = review(text, load(tmp_path / "mine.bib")).findings
    assert (found[0].status, "booktitle" in {own.field for own in found[1].differences}) == ("not-found", True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fix_keeps_every_other_byte(review, encoding, line_end):
    text = f"""% Größe
@String{{x = "XCONF"}}
@Unknown{{odd, title = "Whatever"}}
@InProceedings{{mine,
\tTitle = "{TITLE}", author={{Al Abel and Bo Möss}},
\tbooktitle = x, pages={{1--9}},   YEAR = 2020,  % checked
\tmine = {{keep}}
}}"""
    wanted = text.replace("2020", "{2021}").replace("{keep}", "{keep},\n\tdoi = {10.1000/x}")
    assert all_fixed(review(text.replace("\n", line_end).encode(encoding))) == wanted.replace("\n", line_end).encode(
        encoding
    )


def test_only_what_is_accepted_changes_and_never_the_original(review, tmp_path):
    found = review(PREPRINT)
    (finding,) = found.findings
    year = [own for own in finding.differences if own.field == "year"]
    assert fixed(found.file, [(finding.entry, year)]).decode() == PREPRINT.replace("2020}", "{2021}}")
    with pytest.raises(OffprintError, match="original"):
        save_fixed(found.file, [], tmp_path / "mine.bib")


def test_a_guessed_order_never_replaces_the_users(review, sample):
    paper = sample.get(BASTOUL)
    theirs = names(paper)[::-1]
    text = f"@inproceedings{{a, title={{{paper.title}}}, author={{{' and '.join(theirs).replace('Zhen', 'Z.')}}}}}"
    (finding,) = review(text, sample).findings
    assert [
        own.ours.replace("de Juan, Javier", "Javier de Juan") for own in finding.differences if own.field == "author"
    ] == [" and ".join(theirs)]


def test_our_own_bibtex_is_ok(real, review):
    chosen = random.Random(1).sample(records(real, "-type:preprint"), 600)
    found = review("".join(Citing(real, chosen, "bibtex")), real).findings
    assert [
        (own.match, own.differences)
        for own, paper in zip(found, chosen, strict=True)
        if (own.status, own.match) != ("ok", paper.key)
    ] == []


@pytest.mark.parametrize("absent", [False, True])
def test_damaged_real_entries_find_their_paper_and_no_other(real, review, monkeypatch, absent):
    chance = random.Random(2)
    chosen = chance.sample(
        [own for own in records(real, "type:article|inproceedings") if own.authors and not own.is_local], 4_000
    )
    if absent:
        hidden, apart = {own.key for own in chosen}, Matcher._apart
        monkeypatch.setattr(
            Matcher, "_apart", lambda self, own: None if own and own.key in hidden else apart(self, own)
        )
    entries = [damaged(own, f"k{number}", chance) for number, own in enumerate(chosen)]
    found = review("".join(entries), real).findings
    pairs = [(own.match, paper.key, text) for own, paper, text in zip(found, chosen, entries, strict=True)]
    wrong = [pair for pair in pairs if pair[0] not in (None, pair[1])]
    missed = [pair for pair in pairs if not pair[0] and not absent]
    print(
        f"absent={absent}: {len(wrong)} wrong, {len(missed)} missed of {len(pairs)}",
        *wrong[:12],
        *missed[:25],
        sep="\n",
    )
    assert len(wrong) < 0.001 * len(pairs)
    assert len(missed) + len(wrong) <= 0.02 * len(pairs)


def test_a_fix_never_makes_an_entry_poorer_or_a_hybrid(review, load):
    library = load(
        b=xml(record("conf/p/C95", "PLUTO+: fuzzy flow", "Jean-Francois Collard", booktitle="PPOPP", pages="48"))
    )
    text = """@article{a, title={Pluto+: Fuzzy Flow}, author={Jean-François Collard}, journal={SIGPLAN Notices},
        volume=30, number=8, pages={48:1--48:27}, year=2021}"""
    assert " ".join(all_fixed(review(text, library)).decode().split()) == (
        "@inproceedings{a, title={{PLUTO+:} Fuzzy Flow}, author={Jean-François Collard}, pages={48:1--48:27}, "
        "year=2021, booktitle = {{PPOPP}}}"
    )
