"""The documented API, as a plain script uses it."""

import asyncio
import gzip
import re
import subprocess
import sys

import pytest

import offprint
from offprint import bundled
from tests.places import CASTRO, ROOT

PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")
VENOM = (
    f'<inproceedings key="{CASTRO}"><author>Roberto L. Castro</author><author>Andrei Ivanov</author>'
    "<title>VENOM: A Vectorized N:M Format.</title><year>2023</year><booktitle>SC</booktitle></inproceedings>\n"
)


def dump(count):
    others = [
        f'<article key="journals/x/P{number}"><title>Paper {number}</title></article>\n' for number in range(count)
    ]
    return gzip.compress(f"<dblp>\n{VENOM}{''.join(others)}</dblp>".encode())


@pytest.fixture
def session(tmp_path):
    with offprint.open(tmp_path / "library") as opened:
        opened.add([bundled.DATA])
        yield opened


@pytest.mark.slow
def test_the_examples_run_as_one_script_without_a_guard_or_qt(tmp_path):
    (tmp_path / "dblp.xml.gz").write_bytes(dump(60_000))  # So many are indexed by worker processes.
    (tmp_path / "dblp-next.xml.gz").write_bytes(dump(1))
    examples = re.findall(r"(?s)```python\n(.*?)```", PAGE)
    script = "\n".join(["print('started')", *examples, "import sys", "assert 'PySide6' not in sys.modules"])
    (tmp_path / "script.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    lines = done.stdout.splitlines()
    assert lines.count("started") == 1
    assert lines[1].startswith("Castro, R. L., & Ivanov, A. (2023). VENOM")
    assert (lines[2], lines[-1]) == ("{2023: 1} []", "Stopped")
    with offprint.open(tmp_path / "library") as session:
        assert [source.name for source in session.sources.all()] == [str(tmp_path / "dblp.xml.gz")]


def test_the_rarer_jobs_take_what_a_search_gives(session, tmp_path):
    papers = session.search("castro")
    assert session.searches.facets(papers)["year"] == {2023: 1}
    assert session.people.profile(papers[0].authors[0].name).papers == 1
    session.citations.export(tmp_path / "thesis.ris", papers, "ris")
    assert "TI  - VENOM" in (tmp_path / "thesis.ris").read_text("utf-8")
    assert len(session.triples.query("SELECT (COUNT(*) AS ?triples) { ?s ?p ?o }", papers.request).rows) == 1


def test_every_method_on_the_page_exists(session):
    everyday, rarer = re.search(r"(?s)## Everyday jobs(.*)## Rarer jobs(.*?)```", PAGE).groups()
    missing = [name for name in re.findall(r"`(\w+)\(", everyday) if not hasattr(session, name)]
    for noun, methods in re.findall(r"(?m)^\| `session\.(\w+)` \| (.*)", rarer):
        missing += [name for name in re.findall(r"`(\w+)\(", methods) if not hasattr(getattr(session, noun), name)]
    assert missing == []


def test_a_result_reads_like_a_list(session):
    result = session.search(order="title")
    records = list(result)
    assert len(result) == len(records) == 5
    assert (result[-1], result[1:3], result[::-2], result[4:2]) == (records[-1], records[1:3], records[::-2], [])
    with pytest.raises(IndexError):
        result[5]
    assert not session.search("nothing has this")


def test_a_session_sees_what_another_has_changed(session):
    other = offprint.open(session.path)
    assert len(session.search("list:starred")) == 0
    other.add_to_list("starred", [f"https://dblp.org/rec/{CASTRO}"])
    assert [record.key for record in session.search("list:starred")] == [CASTRO]
    other.sources.remove(other.sources.all()[0].name)
    assert (session.size, session.lists.keys("Starred")) == (0, (CASTRO,))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda session: session.add_to_list("Thesis", [CASTRO, "conf/x/None"]), offprint.OffprintError),
        (lambda session: session.add_to_list("Thesis", CASTRO), TypeError),
        (lambda session: session.remove_from_list("Thesis", [CASTRO]), offprint.OffprintError),
        (lambda session: session.lists.change("Thesis", colour="tartan"), offprint.OffprintError),
        (lambda session: session.lists.change("Thesis", number=12), offprint.OffprintError),
        (lambda session: session.set_note("conf/x/None", "text"), offprint.OffprintError),
        (lambda session: session.cite([CASTRO], format="no-such-style"), offprint.OffprintError),
        (lambda session: session.cite([CASTRO], key_style="long"), offprint.OffprintError),
        (lambda session: session.search("venom", order="height"), offprint.OffprintError),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(session, call, error):
    before = session.work()
    with pytest.raises(error):
        call(session)
    assert session.work() == before


def test_records_stand_for_their_keys(session):
    found = session.search("castro")
    session.add_to_list("Thesis", found)
    session.set_note(found[0], "read")
    assert (session.lists.keys("Thesis"), session.note(CASTRO)) == ((CASTRO,), "read")
    assert (session.cite(found), session.triples.of(found[0])) == (session.cite([CASTRO]), session.triples.of(CASTRO))


def test_what_a_notebook_shows_is_short_and_holds_nothing_private(session, tmp_path):
    (tmp_path / "own.bib").write_text("@misc{eel, title={Eels}, author={Al Abel}, year=2020, annote={secret}}")
    session.add([tmp_path / "own.bib"])
    session.set_note(CASTRO, "secret")
    session.add_to_list("secret", [CASTRO])
    found = session.search("eels")
    assert repr(found) == f"1 record for 'eels'\n<{found[0].key}: Al Abel, “Eels”, 2020>"
    review = session.check(tmp_path / "own.bib")
    assert "secret" not in repr([session.search(), found.request, review, review.findings])


def test_jobs_that_go_online_run_within_a_notebooks_event_loop(session, monkeypatch):
    monkeypatch.setenv("OFFPRINT_SCHOLAR_URL", "nowhere")
    monkeypatch.setenv("OFFPRINT_DOI_URL", "nowhere")

    async def cell():
        return session.online.get_counts().refused, session.online.look_up(["10.1234/eels"])[1]

    assert ["is not a web address" in failures[0] for failures in asyncio.run(cell())] == [True, True]


def test_damage_and_doubtful_citations_give_warnings(session, tmp_path):
    gone = '<article key="journals/x/Gone" publtype="withdrawn"><title>Gone</title><year>2020</year></article>'
    (tmp_path / "gone.xml").write_text(f"<dblp>{gone}</dblp>")
    session.add([tmp_path / "gone.xml"])
    with pytest.warns(UserWarning, match="withdrawn"):
        session.cite(["journals/x/Gone"])
    session.set_note(CASTRO, "read")
    (session.path / "user.sqlite").write_text("garbage")
    with pytest.warns(UserWarning, match="damaged"):
        offprint.open(session.path)
