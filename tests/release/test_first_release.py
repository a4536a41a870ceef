"""Scripts written against the first release, commit 2dee2a6, still get the same output, exit codes and files.

JSON may gain fields, CSV may gain last columns, and RDF/XML and JSON-LD, whose order varies, are compared as graphs.
Everything else is compared exactly. record.py tells how expected.json is made.
"""

import csv
import io
import json

import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, parse

from tests.places import ROOT
from tests.release.scenarios import EXPECTED, SCENARIOS, option, play

RDF_SYNTAXES = {"xml": RdfFormat.RDF_XML, "json-ld": RdfFormat.JSON_LD}


def assert_json_kept(recorded, printed, where):
    """All that was recorded is still there with the same value, and lists keep their length and order."""
    assert type(printed) is type(recorded), where
    if isinstance(recorded, dict):
        for name, value in recorded.items():
            assert name in printed, where
            assert_json_kept(value, printed[name], f"{where} > {name}")
    elif isinstance(recorded, list):
        assert len(printed) == len(recorded), where
        for place, value in enumerate(recorded):
            assert_json_kept(value, printed[place], f"{where} > {place}")
    else:
        assert printed == recorded, where


def assert_csv_kept(recorded, printed, command):
    """The rows are the same, but for new last columns."""
    recorded_rows = list(csv.reader(io.StringIO(recorded)))
    printed_rows = list(csv.reader(io.StringIO(printed)))
    assert len(printed_rows) == len(recorded_rows), command
    for recorded_row, printed_row in zip(recorded_rows, printed_rows, strict=True):
        assert len(printed_row) == len(printed_rows[0]), command
        assert printed_row[: len(recorded_row)] == recorded_row, command


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def canonical_triples(text, syntax):
    """A graph's triples, in a form that is equal for isomorphic graphs."""
    graph = Dataset(parse(text, RDF_SYNTAXES[syntax]))
    graph.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return sorted(map(str, graph))


def assert_output_kept(recorded, printed, command):
    """Compare standard output as strictly as the command's format calls for."""
    name, *words = command.split()
    form = option(command, "--format") or ("csv" if name == "sparql" else "")
    if not recorded:
        assert printed == "", command
    elif name == "facets" or "--json" in words or form in ("json", "csl-json"):
        assert_json_kept(json.loads(recorded), json.loads(printed), command)
    elif form == "jsonl":
        assert_json_kept(json_lines(recorded), json_lines(printed), command)
    elif form == "csv":
        assert_csv_kept(recorded, printed, command)
    elif form in RDF_SYNTAXES:
        assert canonical_triples(printed, form) == canonical_triples(recorded, form), command
    else:
        assert printed == recorded, command


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_commands_do_what_the_first_release_did(scenario, offprint, folder, dblp, tmp_path):
    expected = json.loads(EXPECTED.read_bytes())[scenario]
    commands = SCENARIOS[scenario]
    assert [result["command"] for result in expected] == commands, "record the first release again"

    def run(arguments):
        finished = offprint(*arguments)
        return finished.status, finished.out

    results = play(commands, run, ROOT, tmp_path / "work", folder.path, dblp)
    for command, recorded, result in zip(commands, expected, results, strict=True):
        assert result["status"] == recorded["status"], command
        assert_output_kept("\n".join(recorded["output"]), "\n".join(result["output"]), command)
        assert result.get("written") == recorded.get("written"), command
