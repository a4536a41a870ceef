"""How often `check` flags invented and garbled references, and how often it is sure of real ones.

python -m tests.bench.references.verdicts LIBRARY [--half tuning|report] [--misses]

LIBRARY holds the real corpus.
"""

import argparse
import csv
import io
import json
from functools import cache
from pathlib import Path
from zlib import crc32

from offprint.core.catalog.folder import Folder
from offprint.core.checking.check import check
from offprint.core.library import opening
from offprint.core.library.library import Library
from offprint.core.search.requests import Request
from tests.places import SHARED

FEWEST_PAPERS = 300  # Of an entry's venue and year, for it to be scored.


class LibraryWithout(Library):
    """A library whose finder never gives the records in `hidden`."""

    hidden = ()

    def resolve(self, reference, view=None, among=None):
        def shown(record):
            return None if record.key in self.hidden else view(record) if view else record

        return super().resolve(reference, shown, among)


def is_in(half, text):
    return not half or half == ("tuning", "report")[crc32(text.encode()) % 2]


def finding_on(library, text):
    """Each reference is checked alone, since `duplicate` would give a label away."""
    return check(library, io.BytesIO(text.encode())).findings[0]


def as_bibtex(row):
    values = dict(row["fields"])
    for name, text in values.items():
        if text.count("{") != text.count("}"):
            values[name] = text.replace("{", "").replace("}", "")
    fields = ", ".join(f"{name} = {{{text}}}" for name, text in values.items())
    return f"@{row['bibtex_type']}{{key, {fields}}}"


def as_plain(row):
    fields = row["fields"]
    *others, last = fields.get("author", "").split(" and ")
    names = f"{', '.join(others)}, and {last}" if others else last
    venue = f"In {fields['booktitle']}" if "booktitle" in fields else fields["journal"]
    doi = f" doi:{fields['doi']}" if "doi" in fields else ""
    return f"[1] {names}. {fields['title']}. {venue}, {fields['year']}.{doi}"


def scored_rows(library, half):
    @cache
    def papers(venue, year):
        return len(library.search(Request(f'venue:"{venue}" year:{year}'))) if venue and year.isdecimal() else 0

    for line in (SHARED / "references/hallmark-dev.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        fields = row["fields"]
        is_covered = papers(fields.get("booktitle") or fields.get("journal"), fields.get("year", "")) >= FEWEST_PAPERS
        if is_covered and is_in(half, row["bibtex_key"]):
            yield row


def show(text, finding):
    differences = [(change.field, change.theirs, change.ours) for change in finding.errors or finding.fixes]
    print(f"  {text}\n    {finding.status} {finding.match} {finding.remark} {differences} {finding.unconfirmed}")


def hallmark(library, half, misses):
    rows = list(scored_rows(library, half))
    valid = sum(row["label"] == "VALID" for row in rows)
    for name, written in ((".bib", as_bibtex), ("plain references", as_plain)):
        caught = alarms = 0
        for row in rows:
            finding = finding_on(library, written(row))
            is_flagged, is_valid = finding.status != "ok" or bool(finding.unconfirmed), row["label"] == "VALID"
            caught += is_flagged and not is_valid
            alarms += is_flagged and is_valid
            if misses and is_flagged == is_valid:
                show(f"{row.get('hallucination_type')}: {as_plain(row)}", finding)
        invented = len(rows) - valid
        score = 2 * caught / (caught + alarms + invented)
        print(f"HALLMARK as {name}: F1 {score:.3f}; flagged {caught} of {invented} bad, and {alarms} of {valid} valid")


def reading_lists(library, half, misses):
    with (SHARED / "references/pasted.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["keys"] and is_in(half, row["reference"])]
    found = matched = wrong = wrong_without = 0
    for row in rows:
        keys = row["keys"].replace(",", " ").split()
        library.hidden = ()
        finding = finding_on(library, row["reference"])
        found += finding.agrees and finding.match in keys
        matched += finding.match in keys
        wrong += finding.agrees and finding.match not in keys
        if misses and not (finding.agrees and finding.match in keys):
            show(row["reference"], finding)
        library.hidden = keys
        finding = finding_on(library, row["reference"])
        wrong_without += finding.agrees
    print(f"Of {len(rows)} real references: {found} found, and {matched - found} more matched with a difference")
    print(f"Found as another paper: {wrong}; with the own paper hidden: {wrong_without}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--half", choices=("tuning", "report"))
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    library = LibraryWithout(opening.open_library(Folder(options.library)).folder)
    hallmark(library, options.half, options.misses)
    reading_lists(library, options.half, options.misses)


if __name__ == "__main__":
    main()
