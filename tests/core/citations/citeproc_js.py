"""citeproc-js, which Zotero uses, as the oracle for formatted references."""

import json
import os
import re
import subprocess
from pathlib import Path

import citeproc
import pytest

from offprint.core.citations.output import Citing
from offprint.core.citations.writers import format_named, style_file
from offprint.core.formats.csl_json import writer as csl_json_writer
from tests.places import ROOT, need


def reference_lists(library, lists, name):
    """The references of each list of records, as citeproc-js writes them in the style of this name."""
    modules = ROOT / ".venv" / "node_modules"
    need("node")
    if not (modules / "citeproc").is_dir():
        pytest.skip("citeproc-js is not installed")
    job = {
        "style": str(style_file(format_named(name).style)),
        "locale": f"{citeproc.LOCALES_PATH}/locales-en-US.xml",
        "lists": [
            list(map(csl_json_writer.variables, Citing(library, records, name).citations())) for records in lists
        ],
    }
    answer = subprocess.run(
        ["node", Path(__file__).with_name("citeproc.js")],
        input=json.dumps(job).encode(),
        capture_output=True,
        env=os.environ | {"NODE_PATH": str(modules)},
        check=True,
    )
    return json.loads(answer.stdout)


def comparable(text):
    """Without a difference that we mean: we write an article number as pp. 72:1–72:14, and it as p. 72:1-72:14."""
    return re.sub(r"\bpp\. ", "p. ", text).replace("–", "-") if re.search(r"[0-9]:[0-9]+[-–]\w+:", text) else text
