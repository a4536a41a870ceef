import gzip
import subprocess
import sys

import pytest
import rdflib

from offprint.core.catalog.importing import importer
from offprint.core.formats.text import contents
from offprint.core.library import opening
from tests import samples
from tests.samples import keys, names, record, records, xml

KEY = "conf/x/K21"


def documents(name):
    """One paper in each XML format, with no declaration."""
    graph = rdflib.Graph().parse(data=samples.ntriples(KEY, "Title", name), format="nt")
    hit = f"<info><authors><author>{name}</author></authors><title>Title</title><key>{KEY}</key></info>"
    return {
        "dblp": xml(record(KEY, "Title", name)),
        "search": f"<result><hits><hit>{hit}</hit></hits></result>",
        "rdf": graph.serialize(format="xml").partition("\n")[2],
    }


def declaring(encoding, text):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{text}'


@pytest.mark.parametrize("kind", ["dblp", "search", "rdf"])
@pytest.mark.parametrize(
    ("name", "declared", "saved", "told"),
    [
        ("Łucja Dvořák", "ISO-8859-2", "iso-8859-2", "ISO-8859-2"),
        ("Иван Петров", "KOI8-R", "koi8-r", "KOI8-R"),
        ("Jörg Maß", "ISO-8859-1", "latin-1", "ISO-8859-1"),
        ("Al Abel", "ISO-8859-1", "ascii", None),
        ("Łucja Dvořák", "UTF-16", "utf-16", "UTF-16LE"),
        # An editor saved these again, and left the declaration as it was.
        ("Jörg Šmid", "UTF-8", "cp1252", "WINDOWS-1252"),
        ("Łucja Dvořák", "US-ASCII", "utf-8", None),
        ("Łucja Dvořák", "ISO-8859-1", "utf-8-sig", None),
    ],
)
def test_xml_gives_the_right_letters_and_says_what_it_was_read_as(load, kind, name, declared, saved, told):
    (found,) = records(load(file=declaring(declared, documents(name)[kind]).encode(saved)))
    assert names(found) == [name]
    assert [problem.partition("it was read as ")[2] for problem in load.problems] == ([told] if told else [])


@pytest.mark.parametrize(
    ("declared", "saved", "name"), [("ISO-8859-2", "iso-8859-2", "Łucja Dvořák"), ("UTF-8", "windows-1252", "Jörg Maß")]
)
def test_a_large_file_names_its_encoding_once_however_late_that_shows(load, monkeypatch, declared, saved, name):
    monkeypatch.setattr(contents, "SMALL_BYTES", 1_000)
    monkeypatch.setattr(contents, "CHUNK_BYTES", 1_000)
    text = xml(*(record(f"conf/x/K{number}", "T", name if number >= 30 else "Al Abel") for number in range(60)))
    library = load(file=declaring(declared, text).encode(saved))
    assert sum(names(found) == [name] for found in records(library)) == 30
    assert [problem.partition("it was read as ")[2] for problem in load.problems] == [saved.upper()]


@pytest.mark.parametrize("kind", ["dblp", "search", "rdf"])
def test_utf_8_under_a_declaration_of_latin_1_is_repaired(load, kind):
    (found,) = records(load(file=declaring("ISO-8859-1", documents("Łucja Dvořák")[kind])))
    assert names(found) == ["Łucja Dvořák"]


@pytest.mark.parametrize("encoding", ["klingon", "klingon\f"])
def test_an_unknown_encoding_is_named(load, encoding):
    assert keys(load(file=declaring(encoding, documents("Al Abel")["dblp"]))) == []
    assert "the encoding klingon" in load.problems[0]


@pytest.mark.parametrize(("name", "told"), [("Jörg Maß", "read as WINDOWS-1252"), ("Łucja Oak", "has stray bytes")])
def test_a_stray_byte_in_utf_8_is_reported(load, name, told):
    assert keys(load(file=b"% caf\xe9\n" + samples.bibtex(KEY, "T", name).encode())) == [KEY]
    assert told in load.problems[0]
    assert not load.outcome.failed


if sys.platform != "win32":

    @pytest.mark.parametrize("pack", [bytes, gzip.compress])
    def test_a_pipe_is_read(folder, pack):
        command = [sys.executable, "-m", "offprint", "--library", str(folder.path), "import", "/dev/stdin"]
        subprocess.run(command, input=pack(samples.bibtex(KEY, "T", "Al Abel").encode()), check=True)
        assert KEY in keys(opening.open_library(folder))

    def test_a_pipe_is_never_taken_for_the_one_before(tmp_path):
        subprocess.run(["mkfifo", tmp_path / "pipe"], check=True)
        assert importer.fingerprint([tmp_path / "pipe"]) != importer.fingerprint([tmp_path / "pipe"])
