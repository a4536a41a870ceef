import gzip
import os
import re
import shutil
import subprocess
import sys

import pytest

from offprint.core.library.changing import changes
from tests.bench import baselines, release
from tests.bench.generate import generate
from tests.places import ROOT, shared
from tests.samples import names, records


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "figure"),
    [
        (
            ["xml", "download", "commands", "nt", "engines", "tasks", "finding", "editor", "manuscript"],
            "matched to their record",
        ),
        (["window", "sources", "screening"], "Keys with 200 small sources"),
        (["changes"], "correction to painted row, 1,000 in 15 sources"),
    ],
)
def test_the_benchmark_runs_at_a_small_size(tmp_path, parts, figure):
    shared()
    command = [sys.executable, "-m", "tests.bench", "--records", "1000", "--folder", tmp_path, "--parts", *parts]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, figure in done.stdout) == (0, True), done.stderr


@pytest.mark.slow
def test_without_the_real_files_it_runs_and_names_what_it_skips(tmp_path):
    shutil.copytree(ROOT / "tests", tmp_path / "clone" / "tests")
    parts = ["bib", "tasks", "quality"]
    command = [sys.executable, "-m", "tests.bench", "--records", "500", "--folder", tmp_path, "--parts", *parts]
    done = subprocess.run(command, cwd=tmp_path / "clone", capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert ("need those files: bib, quality" in done.stdout, "matched to their record" in done.stdout) == (True, True)


@pytest.mark.parametrize("status", [0, 1])
def test_a_release_gets_every_generated_file_and_its_failure_is_named(tmp_path, capfd, status):
    tree, files = tmp_path / "release", ["dblp-250-1.xml.gz", "dblp-500-1.xml.gz"]
    (tree / "tests").mkdir(parents=True)
    (tree / "tests" / "__init__.py").touch()
    (tree / "tests" / "bench.py").write_text(f"import os, sys; print(*sorted(os.listdir('bench'))); sys.exit({status})")
    for name in files:
        (tmp_path / name).touch()
    release.Program("Release", dict(os.environ), tree).run_benchmark("window", 500, tmp_path)
    printed = capfd.readouterr().out
    assert " ".join(files) in printed
    assert ("Release failed in its `window`" in printed) == bool(status)


@pytest.mark.slow
def test_both_generated_formats_hold_the_same_records(load, folder, tmp_path):
    found = []
    for kind in ("nt", "xml"):
        path = generate(shared(), tmp_path, 2_000, kind, 1)
        fields = {}
        for record in records(load(path)):
            fields[record.key] = (record.title, names(record), record.year, record.type, record.doi, record.part_of)
        found.append(fields)
        changes.remove(folder, path.name)
    assert (len(found[0]), found[0]) == (2_000, found[1])


@pytest.mark.parametrize("kind", ["nt", "xml", "bib"])
@pytest.mark.slow
def test_every_conference_paper_is_part_of_generated_proceedings(load, tmp_path, kind):
    library = load(generate(shared(), tmp_path, 2_000, kind, 1))
    volumes = {volume.key: volume for volume in records(library, "type:proceedings")}
    papers = records(library, "type:inproceedings")
    assert len(papers) > 500
    for paper in papers:
        volume = volumes[paper.part_of]
        assert (paper.venue_key, paper.year) == (volume.venue_key, volume.year)


@pytest.mark.slow
def test_a_few_generated_titles_have_markup(load, tmp_path):
    library = load(generate(shared(), tmp_path, 10_000, "xml", 1))
    marked = [record.markup for record in records(library) if record.markup]
    assert 10 < len(marked) < 100
    assert set(re.findall(r"<(\w+)>", "".join(marked))) == {"i", "sub", "sup"}

    xml, bibtex = (
        gzip.decompress(generate(shared(), tmp_path, 10_000, kind, 1).read_bytes()) for kind in ("xml", "bib")
    )
    assert len(re.findall(rb"\\emph|\\mbox", bibtex)) == len(re.findall(rb"<(i|sub|sup)>", xml)) > 10


def test_the_bare_parse_reads_every_record_and_person(tmp_path):
    assert baselines.lxml_parse(generate(shared(), tmp_path, 2_000, "xml", 1)) == 2_000 + 1_000
