"""The reader against the real BibTeX and biber. OFFPRINT_WHOLE_FILES=1 gives them all of each large file."""

import gzip
import os
import re

import pytest

from offprint.core.formats.batch import Batch
from offprint.core.formats.bibtex import reader as bibtex_reader
from offprint.core.formats.bibtex.entries import definitions, entries
from offprint.core.formats.bibtex.names import name_parts, people, split_names
from offprint.core.formats.latex.reader import to_text
from offprint.core.records.names import SUFFIXES, split
from tests.core.formats.bibtex.bibtex_programs import generated, read_by_biber, read_by_bibtex
from tests.places import shared

pytestmark = pytest.mark.slow

STRINGS = {"group.bib": "group-strings.bib", "plume-program-analysis.bib": "plume-bibstring-unabbrev.bib"}


def real_files():
    for path in sorted(shared().rglob("*.bib*")):
        text = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
        if len(text) > 250_000 and not os.environ.get("OFFPRINT_WHOLE_FILES"):
            text = text[: text.index("\n@", 50_000)]
        yield path, text


def letters(parts):
    """BibTeX rewrites the spaces, ties and hyphens between the words of a name."""
    return [re.sub(r"[\s-]", "", part) for part in parts]


def bibtex_is_misled(name, parts):
    """Whether this is one of the names which we split as their writers meant, and BibTeX does not."""
    words = re.findall(r"[^\s,{}-]+", name)
    takes_given_name_for_particle = re.search(r"\w-[a-z]", name) or any(not word[0].isascii() for word in words)
    takes_suffix_for_name = not SUFFIXES.isdisjoint(words) and parts[3] not in SUFFIXES
    misses_accent = re.search(r"(?<!\{)\\[~'\"]", name)
    return takes_given_name_for_particle or takes_suffix_for_name or misses_accent


def compare_with_bibtex(folder, texts):
    """Returns how many names were compared, and the names that are split differently."""
    found = entries(texts[-1], batch := Batch(), definitions(texts[:-1]))
    fields = {"author"} | {name for entry in found for name in entry.fields if name.isalpha()} - {"crossref"}
    theirs, error_lines = read_by_bibtex(folder, texts, sorted(fields))
    ours = {entry.key: entry for entry in reversed(found)}
    reported = " ".join(problem.cause for problem in batch.problems if not problem.warning)
    assert {key.lower() for key in ours} == {key.lower() for key in theirs if key in ours or key not in reported}
    assert bool(error_lines) >= bool(batch.skipped)
    compared, different = 0, {}
    for key in ours.keys() & theirs.keys():
        entry = ours[key]
        values = {name: " ".join(entry.latex(name).split()) for name in fields.difference(entry.undefined)}
        values = {name: value for name, value in values.items() if value}
        assert values == {name: theirs[key].get(name) for name in values}
        assert entry.parents or theirs[key].keys() - {"names", *entry.undefined} == values.keys()
        names = split_names(entry.latex("author"))
        if "author" in values:
            for name, parts in zip(names, filter(any, theirs[key]["names"]), strict=True):
                compared += 1
                if letters(name_parts(name)) != letters(map(to_text, parts)):
                    different[name] = parts
    return compared, different


def test_real_files_give_bibtexs_keys_fields_and_name_parts(tmp_path):
    total, different = 0, {}
    for path, text in real_files():
        strings = [path.with_name(STRINGS[path.name]).read_text("utf-8")] if path.name in STRINGS else []
        compared, found = compare_with_bibtex(tmp_path, [*strings, text])
        total += compared
        different |= found
    print(total, "names;", len(different), "distinct ones differ")
    assert total > 10_000
    assert {name: parts for name, parts in different.items() if not bibtex_is_misled(name, parts)} == {}


@pytest.mark.parametrize("seed", range(3))
def test_generated_entries_give_bibtexs_keys_fields_and_name_parts(tmp_path, seed):
    compared, different = compare_with_bibtex(tmp_path, [generated(seed, 300)])
    assert compared > 600
    assert different == {}


def compare_with_biber(folder, text):
    theirs = read_by_biber(folder, text)
    ours = {entry.key: entry for entry, _ in reversed(list(bibtex_reader.records(text, "file", Batch())))}
    assert ours.keys() == theirs.keys()
    different = {}
    for key, entry in ours.items():
        if "\\" not in theirs[key]["title"] and "$" not in theirs[key]["title"] and theirs[key]["title"]:
            assert to_text(entry.latex("title")) == to_text(theirs[key]["title"])
        names = [name for name in split_names(entry.latex("author")) if name != "others"]
        for name, parts in zip(names, theirs[key]["names"], strict=True):
            if letters(name_parts(name)) != letters(map(to_text, parts)):
                different[name] = parts
    return different


def test_generated_and_real_entries_give_bibers_keys_titles_and_name_parts(tmp_path):
    text = generated(1, 100, for_biber=True) + shared("own/ml-paper.bib").read_text("utf-8")
    assert compare_with_biber(tmp_path, text) == {}


def test_a_record_keeps_the_family_name_that_was_read():
    for entry in entries(generated(2, 200, for_biber=True), Batch()):
        names = split_names(entry.latex("author"))
        for name, person in zip(names, people(entry.latex("author"))[0], strict=True):
            parts = name_parts(name)
            assert split(person).family == f"{parts.particle} {parts.last}".strip()
