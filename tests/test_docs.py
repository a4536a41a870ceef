"""The README and the manual, held to the product."""

import io
import re
import shlex

import pytest

from offprint import bundled
from tests.citation_graph import citation_triples
from tests.places import BASTOUL, CASTRO, ROOT
from tests.samples import ntriples, record, xml

PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
EVERYTHING = "\n".join(PAGES.values())
_COMMAND_LINE = re.compile(r"(?m)^(?:\$ )?(?:offprint|\./run) (?!test|bench|wine)([\w-].*)")


@pytest.fixture
def desk(offprint, sample, services, tmp_path, monkeypatch):
    """A current folder with the files that the examples name, and services that know their papers."""
    monkeypatch.chdir(tmp_path)
    entry = offprint("cite", CASTRO).out
    files = {
        "dblp.xml.gz": xml(record("conf/x/A", "T")),
        "dblp-next.xml.gz": xml(record("conf/x/B", "T")),
        "paper.bib": entry,
        "thesis.bib": "@misc{castro2023venom, title = {VENOM}, doi = {10.1145/3581784.3607087}}",
        "main.tex": rf"\cite{{DBLP:{CASTRO}}}\bibliography{{offprint}}",
        "references.txt": offprint("cite", CASTRO, "--format", "apa").out,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    services.counts = {CASTRO: 120}
    services.publish(xml(record("conf/x/C", "T")))
    services.load(ntriples("conf/x/Cores", "Sparse Tensor Cores", "Al Abel"))
    services.load(citation_triples(CASTRO, ["conf/x/Cores"], [BASTOUL]))
    return tmp_path


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # rdflib calls pyparsing by its old names.
@pytest.mark.parametrize(
    "page", [page for page in PAGES if _COMMAND_LINE.search(PAGES[page])], ids=lambda page: page.name
)
def test_a_pages_commands_work_in_their_order(page, offprint, desk, monkeypatch):
    for line in _COMMAND_LINE.findall(PAGES[page]):
        if line.startswith(("pick", "mcp")):  # They wait for a person or a client, so they have tests of their own.
            continue
        command, _, _ = line.replace("$(mktemp -d)", "empty").partition(" > ")
        command, _, standard_input = command.partition(" < ")
        if standard_input:
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((desk / standard_input).read_bytes())))
        done = offprint(*shlex.split(command, comments=True))
        assert done.status == 0, (line, done.err)
        may_print_nothing = re.search(r"\bbib main|^note|^(?:list|area) \w+ --|^backup", command)
        assert may_print_nothing or done.out.strip(), line


def test_every_command_has_an_example_and_every_option_named_exists(offprint):
    names = re.findall(r"(?m)^    (\w+)", offprint("--help").out)
    assert set(names) == {line.split()[0] for line in _COMMAND_LINE.findall(EVERYTHING)} - {"--library"}
    options = {name: set(re.findall(r"--[\w-]+", offprint(name, "--help").out)) for name in names}
    for name, rest in re.findall(r"`offprint ([a-z]+)([^`]*)`", EVERYTHING):
        assert set(re.findall(r"--[\w-]+", rest)) <= options[name], (name, rest)
    for page, text in PAGES.items():
        if page.stem not in ("performance", "testing"):  # Those name the options of the developers' tools.
            assert set(re.findall(r"`(--[\w-]+)", text)) <= set().union(*options.values()), page


def test_the_json_lines_fields_are_all_listed(offprint, sample):
    listed = re.search(r"\| `--format jsonl` \| (.*)", EVERYTHING)[1]
    assert re.findall(r"`(\w+)`", listed) == list(offprint("cite", CASTRO, "--format", "jsonl").lines[0])


def test_links_lead_to_a_page_and_its_heading():
    for page, text in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / name).resolve() if name else page
            assert target.exists(), (page, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], page


def test_the_searches_in_the_syntax_table_work(offprint, sample):
    examples = "".join(re.findall(r"(?m)^\| (`.*?) \| ", bundled.SEARCH_HELP.read_text("utf-8")))
    searches = re.findall(r"`([^`]+)`", examples)
    totals = {text: offprint("facets", text.replace("\\|", "|")).json["total"] for text in searches}
    assert totals.items() >= {'"sparse tensor"': 1, "venue:pldi\\|cgo": 2, "is:guessed": 1, "year:2020-": 5}.items()
