"""Dates that are not one year."""

import json

import pytest

from offprint.core.citations.formats import FORMATS

ENTRIES = "".join(
    f"@article{{{key}, title={{On {key}}}, author={{Al Oak}}, journal={{J}}, {date}}}\n"
    for key, date in {"a": "year={in press}", "b": "year={in press}", "c": "date={1829/1830}", "d": "year=2001"}.items()
)


@pytest.mark.parametrize("style", [name for name, kind in FORMATS.items() if kind.style])
def test_a_style_prints_them_as_they_were_meant(load, offprint, style):
    load(file=ENTRIES)
    printed = offprint("search", "oak", "--format", style).out
    assert printed.lower().count("in press") == 2 * printed.count("1829–1830") == 2 * printed.count("2001") > 0


def test_csl_json_has_a_literal_or_a_range(load, offprint):
    load(file=ENTRIES)
    dates = {
        item["title"]: item["issued"] for item in json.loads(offprint("search", "oak", "--format", "csl-json").out)
    }
    assert (dates["On a"], dates["On c"]) == ({"literal": "in press"}, {"date-parts": [[1829], [1830]]})
