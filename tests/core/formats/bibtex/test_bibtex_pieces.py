"""A large .bib file is read in pieces, and plain entries by short cuts. Neither may change what is read."""

import gzip
import random
import re
from contextlib import closing

import pytest

from offprint.core import limits
from offprint.core.catalog.importing import file_reading
from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import entries as bibtex_entries
from offprint.core.formats.bibtex import names as bibtex_names
from offprint.core.formats.bibtex import syntax as bibtex_syntax
from offprint.core.formats.bibtex.entries import definitions, entries
from offprint.core.formats.latex import reader as latex_reader
from offprint.core.formats.text.decoding import text_of
from offprint.core.library.changing import changes
from offprint.core.library.library import Library
from offprint.core.system.workers import Workers
from tests.core.formats.bibtex.bibtex_in_pieces import in_pieces, whole
from tests.core.formats.bibtex.bibtex_programs import generated
from tests.places import shared
from tests.samples import records

pytestmark = pytest.mark.slow

NEVER = re.compile("(?!)")
EXPORTED_KEYS = [f"DBLP:{venue}/P{number}" for venue in ("conf/nips", "conf/sc", "journals/corr") for number in "123"]
OWN_KEYS = ["oak", "Oak", "elm", "ash", ""]
FIELDS = [
    "title = {Oaks}",
    r"title = {{\textdollar}k{\textdollar}-Oaks}",  # As dblp escapes the TeX in a title.
    "title = {Elms of {\\project}}",
    'TITLE = "Ash, {"}x = {y}"',
    "title = {One\n@misc{inner, title = {Two}}\n}",
    "title = {{{{{{Deep}}}}}}",
    "author = {Al Oak and Bo{-}Yi {Elm and Sons}}",
    "author = {Ren{\\'{e}} M{\\\"u}ller AND Fran{\\c{c}}ois {\\v{S}}ir and others}",
    "year = 2020",
    "year = {2021}",
    "month = jan",
    "publisher = acme # { Press}",
    "booktitle = {Advances in Systems, NeurIPS 2020, Paris}",
    "booktitle = {Advances in Systems, Neurips 2021, Rome}",
    "booktitle = {Advances in Systems 12}",
    "booktitle = {Advances in Systems 13}",
    "abstract = {}",
    "abstract = {About trees.}",
    "file = {:oak.pdf:PDF}",
    "% a remark\n pages = {1--2}",
]
RARE_FIELDS = [f"note = {{{'n' * limits.AUTHORS}}}", f"note = {{{'n' * limits.FIELD_CHARACTERS}!}}", "note = {open"]
BETWEEN = [
    "@string{acme = {Acme}}",
    "@string{acme = acme # { and Sons}}",
    '@preamble{"\\newcommand{\\project}{Birch}"}',
    "@comment{\n@misc{hidden, title = {Hidden}}\n}",
    "% @misc{remarked, title = {Remarked}}",
    "@stray",
]


def tangled_file(chance):
    """Entries that depend on one another in every way, before and after. Half of the files have only dblp's."""
    keys, kinds = EXPORTED_KEYS, ["inproceedings", "inproceedings", "Article", "proceedings"]
    if chance.random() < 0.5:
        keys, kinds = keys + OWN_KEYS, [*kinds, "xdata"]
    blocks = []
    for _ in range(chance.randint(0, 14)):
        fields = chance.sample(FIELDS, chance.randint(0, 5))
        if chance.random() < 0.2:
            fields.append(f"{chance.choice(['crossref', 'CrossRef', 'xdata'])} = {{{chance.choice(keys)}}}")
        if chance.random() < 0.03:
            fields.append(chance.choice(RARE_FIELDS))
        chance.shuffle(fields)
        body = ",\n  ".join([chance.choice(keys), *fields])
        blocks.append(f"@{chance.choice(kinds)}{{{body}{chance.choice(['', ','])}\n}}")
        if chance.random() < 0.15:
            blocks.append(chance.choice(BETWEEN))
    return chance.choice(["\n", "\n\n", " "]).join(blocks)


def test_tangled_files_are_read_in_pieces_as_they_are_whole():
    chance = random.Random(1)
    nearby = definitions([BETWEEN[0] + BETWEEN[2]])
    spelled = 0
    for _ in range(600):
        text, neighbours = tangled_file(chance), chance.choice([None, None, nearby])
        expected = whole(text, neighbours)
        assert in_pieces(text, chance.randint(1, 4), neighbours) == expected, text
        spelled += any(record.venue_spelling for record in expected[0])
    assert spelled > 20


def test_real_files_are_read_by_workers_as_they_are_whole():
    texts = [text_of(path.read_bytes()) for path in sorted(shared("bibtex").glob("[dh]*/*.bib"))]
    for name in ("mm", "cidr"):
        texts.append(text_of(gzip.decompress(shared(f"bibtex/venues/{name}.bib.gz").read_bytes())))
    with closing(Workers()) as workers:
        for text in texts:
            assert in_pieces(text, 40, workers=workers) == whole(text)


def test_short_cuts_change_nothing(monkeypatch):
    chance = random.Random(2)
    texts = [generated(2, 100), *(tangled_file(chance) for _ in range(200))]
    texts.append(text_of(shared("bibtex/dblp-export/tophat.bib").read_bytes()))

    def read_all():
        bibtex_names._signatures.cache_clear()
        found = [entry for text in texts for entry in entries(text, Batch())]
        return list(map(whole, texts)), [(entry, entry.values, entry.fields, entry.repeats) for entry in found]

    with_short_cuts = read_all()
    monkeypatch.setattr(bibtex_entries, "PLAIN_ENTRY", NEVER)
    monkeypatch.setattr(bibtex_syntax, "_PLAIN_FIELD", NEVER)
    monkeypatch.setattr(bibtex_names, "_PLAIN_WORDS", NEVER)
    monkeypatch.setattr(latex_reader, "_ACCENTED_LETTER", NEVER)
    assert read_all() == with_short_cuts


@pytest.mark.parametrize("key", ["DBLP:conf/sc/P", "own"])
def test_an_import_in_pieces_counts_records_and_names_the_broken_line(folder, tmp_path, monkeypatch, key):
    monkeypatch.setattr(file_reading, "_PARALLEL_ENTRIES", 0)
    lines = [f"@article{{{key}{number}, title = {{Paper {number}}}}}" for number in range(600)]
    lines[400] = "@article{broken, title = {Paper} year = 2020}"
    path = tmp_path / "large.bib"
    path.write_text("\n".join(lines))
    reports = []
    (source,) = changes.add(folder, [path], report=reports.append).added
    assert (source.records, source.skipped, [problem.line for problem in source.problems]) == (599, 1, [401])
    assert len(records(Library(folder))) == 599
    fractions = [report.fraction for report in reports if report.stage == "Reading"]
    assert len(fractions) == 3
    assert fractions == sorted(fractions)
