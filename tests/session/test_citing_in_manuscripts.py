"""The key under which a manuscript cites a chosen paper."""

import pytest

from tests.places import CASTRO

KEY = "castro2023venom"
OWN = "@misc{mine, title = {VENOM}, doi = {10.1145/3581784.3607087}}\n"


@pytest.fixture
def main(sample, tmp_path):
    (tmp_path / "refs.bib").write_text("")
    (tmp_path / "main.tex").write_text(r"\documentclass{article}\bibliography{refs,offprint}")
    return tmp_path / "main.tex"


def test_a_cited_paper_is_pinned_before_the_text_has_its_key(session, main, offprint):
    assert session.manuscripts.cite(main, session.record(CASTRO)) == KEY
    assert f"{{{KEY}," in main.with_name("offprint.bib").read_text()
    offprint("bib", main)
    assert session.manuscripts.key_for(main, session.record(CASTRO)) == KEY
    main.write_text(rf"\cite{{{KEY}}}\bibliography{{refs,offprint}}")
    [report] = offprint("bib", main, "--json").json
    assert (report["status"], report["match"]) == ("added", CASTRO)


def test_an_own_entry_keeps_its_key_and_nothing_is_written(session, main):
    main.with_name("refs.bib").write_text(OWN)
    assert session.manuscripts.cite(main, session.record(CASTRO)) == "mine"
    assert not main.with_name("offprint.bib").exists()


def test_a_key_that_another_work_has_gets_a_letter(session, main):
    main.with_name("refs.bib").write_text("@misc{Castro2023Venom, title = {Snakes}, author = {A. Castro}}")
    key = session.manuscripts.cite(main, session.record(CASTRO))
    assert key[:-1] == KEY
    assert session.manuscripts.cite(main, session.record(CASTRO)) == key
