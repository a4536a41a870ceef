"""The quick readers of dblp's dumps give what the general ones give, for sound and for damaged input."""

import gzip
import random
import re

import pytest

from offprint.core.formats.dblp_xml import reader as dblp_xml_reader
from offprint.core.formats.dblp_xml import xml_dump
from offprint.core.formats.rdf import ntriples_dump
from offprint.core.formats.rdf import reader as rdf_reader
from tests.bench.generate import generate
from tests.core.formats.dumps import assert_ntriples_readers_agree, assert_xml_readers_agree
from tests.places import shared

INSERTS = [
    *"<>&\"'\\/ \t\n\r\0\x85\xa0é\ufffe.#_:@^",
    "&amp;",
    "&uuml;",
    "&#228;",
    "&#0;",
    "&nbsp;",
    "<i>",
    "\\u00E9",
    "\n\n",
]
INSERTS += ["<!--", "-->", "]]>", "<![CDATA[", "<?x", "?>"]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")

    def text(kind):
        return gzip.decompress(generate(shared(), folder, 300, kind).read_bytes()).decode()

    return {"xml": text("xml"), "nt": text("nt")}


def xml_records(text):
    return re.findall(r'(?s)<(?:\w+) mdate="[^>]*>.*?(?=<\w+ mdate="|</dblp>)', text)


def real_xml():
    return shared("xml/dump/xcurator-2013.xml").read_text("latin-1")


def real_ntriples():
    return shared("rdf/dump-head.nt").read_text("utf-8")


def damaged(text, chance):
    """The text with one or two lines dropped, repeated, moved or added to."""
    lines = text.splitlines(keepends=True)
    for _ in range(chance.choice([1, 1, 2])):
        place = chance.randrange(len(lines))
        line = lines.pop(place)
        way = chance.choice(["drop", "repeat", "move", "add", "add", "add"])
        if way == "repeat":
            lines[place:place] = [line, line]
        elif way == "move":
            lines.insert(chance.randrange(len(lines)), line)
        elif way == "add":
            column = chance.randrange(len(line))
            lines.insert(place, line[:column] + chance.choice(INSERTS) + line[column + chance.choice([0, 0, 1]) :])
    return "".join(lines)


@pytest.mark.slow
def test_xml_dumps_are_read_alike(generated):
    for text in (generated["xml"], real_xml(), shared("xml/dump/alltags.xml").read_text("latin-1")):
        assert_xml_readers_agree("".join(xml_records(text)).encode("latin-1"), "ISO-8859-1")


def test_most_records_of_a_real_xml_dump_never_reach_the_general_reader(monkeypatch):
    left, general = [], dblp_xml_reader.read
    monkeypatch.setattr(dblp_xml_reader, "read", lambda data, *others: left.append(data) or general(data, *others))
    records = xml_records(real_xml())
    xml_dump.read("".join(records).encode("latin-1"), {}, "ISO-8859-1")
    assert b"".join(left).count(b" mdate=") < len(records) / 4


@pytest.mark.slow
def test_damaged_xml_is_read_alike(generated):
    chance, records = random.Random(1), xml_records(generated["xml"]) + xml_records(real_xml())[::4]
    for _ in range(1_500):
        assert_xml_readers_agree(damaged("".join(chance.sample(records, 3)), chance).encode())


@pytest.mark.slow
def test_ntriples_dumps_are_read_alike(generated):
    for text in (generated["nt"], real_ntriples()):
        assert assert_ntriples_readers_agree(text.rstrip("\n") + "\n\n").claims


def test_most_paragraphs_of_a_real_ntriples_dump_never_reach_the_general_reader(monkeypatch):
    left, general = [], rdf_reader.read_part
    monkeypatch.setattr(
        rdf_reader, "read_part", lambda triples, *others: left.extend(triples) or general(triples, *others)
    )
    text = real_ntriples().rstrip("\n") + "\n\n"
    ntriples_dump.read(text, "dump.nt")
    assert len(left) < text.count(" .\n") / 4


@pytest.mark.slow
def test_damaged_ntriples_are_read_alike(generated):
    chance = random.Random(1)
    paragraphs = [text + "\n\n" for text in (generated["nt"] + real_ntriples()).strip().split("\n\n")]
    for _ in range(500):
        assert_ntriples_readers_agree(damaged("".join(chance.sample(paragraphs, 3)), chance))


@pytest.mark.parametrize("character", [*' <>"{}|^`\\', "\t", "\x7f", "\x85", "é"])
@pytest.mark.slow
def test_an_unusual_character_in_any_term_is_read_alike(generated, character):
    paragraphs = generated["nt"].strip().split("\n\n")
    paper = min((text for text in paragraphs if "#hasSignature>" in text), key=len)
    person = next(text for text in paragraphs if text.startswith("<https://dblp.org/pid/"))
    for paragraph in (paper, person):
        for term in re.finditer(r'<[^>]*>|_:\w+|"[^"]*"', paragraph):
            place = term.end() - 1
            assert_ntriples_readers_agree(f"{paragraph[:place]}{character}{paragraph[place:]}\n\n")


def test_a_blank_node_in_place_of_a_name_is_read_alike():
    assert_ntriples_readers_agree(
        '<https://dblp.org/pid/1/2> <https://dblp.org/rdf/schema#primaryCreatorName> _:a .\n_:a <urn:p> "Al" .\n\n'
    )


RARER_STATEMENTS = [
    "publishedInStream> <https://dblp.org/streams/conf/a>",
    "publishedInStream> <https://dblp.org/streams/conf/b>",
    "documentPage> <https://example.org/z>",
    "documentPage> <https://example.org/a>",
    "primaryDocumentPage> <https://example.org/z>",
    'yearOfEvent> "1999"',
    'monthOfPublication> "--04"',
    'publishedInJournalVolumeIssue> "3"',
    'publishedInJournal> ""',
    'publishedInSeries> "LNCS"',
    'numberOfCreators> "9"',
    'title> "Another \\"title\\"."@en',
    "omid> <https://w3id.org/oc/meta/br/1>",
    "authoredBy> <https://dblp.org/pid/1/1>",
    "editedBy> <https://dblp.org/pid/1/1>",
]


@pytest.mark.slow
def test_papers_with_rarer_fields_are_read_alike(generated):
    chance = random.Random(1)
    papers = [text for text in generated["nt"].strip().split("\n\n") if text.startswith("<https://dblp.org/rec/")]
    for _ in range(600):
        lines = chance.choice(papers).split("\n")
        subject = lines[0].split()[0]
        place = chance.choice([2, len(lines) - 1, len(lines)])
        added = chance.sample(RARER_STATEMENTS, chance.choice([1, 2, 3]))
        lines[place:place] = [f"{subject} <https://dblp.org/rdf/schema#{statement} ." for statement in added]
        if chance.random() < 0.5:
            del lines[chance.randrange(-10, 10)]
        assert_ntriples_readers_agree("\n".join(lines) + "\n\n")
