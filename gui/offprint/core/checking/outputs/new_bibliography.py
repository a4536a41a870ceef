"""Write a .bib file for checked references that did not come from one."""

import re
from pathlib import Path

from msgspec.structs import replace

from offprint.core.checking.findings import OK, Finding, Review
from offprint.core.checking.outputs.report import sentences_on
from offprint.core.citations.output import Citing
from offprint.core.citations.privacy import public_bibtex, without_private_text
from offprint.core.errors import OffprintError
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.citation import Options
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.library.library import Library
from offprint.core.records.entry_styles import DBLP_STYLE
from offprint.core.records.model import Publication
from offprint.core.system.files import replacing


def save_bibliography(library: Library, review: Review, path: Path, style: str = DBLP_STYLE) -> tuple[int, int]:
    """Write each sure reference from its record, and keep each other as it was stated, less private text.

    Returns how many there are of each.
    """
    if path.exists() and any(file.exists() and path.samefile(file) for file in review.files):
        raise OffprintError(f"{path} is the original, which is never changed. Choose another name.")
    sure: dict[str, Publication] = {}
    needed: list[str] = []
    kept, taken = [], set()
    for finding in review.findings:
        has_key = finding.is_bibtex or finding.typed.cite_key or review.is_manuscript
        key = finding.entry.key if has_key else f"ref{re.sub(r'[^A-Za-z0-9]', '', finding.entry.key)}"
        while key.lower() in taken and not has_key:
            key += "a"
        if (record := finding.sure_record) and key.lower() not in taken:
            sure.setdefault(key if has_key else record.key, replace(record, linked=(), cite_key=key if has_key else ""))
        else:
            why = " ".join([f"{finding.status}." * (finding.status != OK), *sentences_on(finding)]).replace("@", " at ")
            kept.append(f"% Not confirmed, and kept as it was: {' '.join(why.split())}\n{_as_stated(finding, key)}\n\n")
            needed += _public(finding.entry)[1] if finding.is_bibtex else ()
        taken.add(key.lower())
    parents = {
        parent.key: _public(parent)
        for finding in review.findings
        for parent in finding.entry.ancestors()
        if not finding.sure_record and parent.key.lower() not in taken
    }
    pieces = [*Citing(library, list(sure.values()), "bibtex", options=Options(entries=style)), "\n"] if sure else []
    needed += [block for _, blocks in parents.values() for block in blocks]
    pieces += [f"{block}\n\n" for block in dict.fromkeys(needed)] + kept
    pieces += [f"{text}\n\n" for text, _ in parents.values()]
    with replacing(path) as stream:
        stream.write("".join(pieces).encode())
    return len(sure), len(kept)


def _public(entry: Entry) -> tuple[str, tuple[str, ...]]:
    return public_bibtex(entry.text, (*entry.strings, *entry.preambles))


def _as_stated(finding: Finding, key: str) -> str:
    if finding.is_bibtex:
        return _public(finding.entry)[0]
    if not finding.typed.entry and finding.text == finding.entry.key:  # A cited key that has no entry.
        return f"% {finding.text.replace('@', ' at ')}"
    kind, fields = "misc", {"note": latex_writer.in_ascii(latex_writer.escaped(finding.text))}
    if finding.typed.entry:
        kind, fields = (
            bibtex_writer.entry_type(finding.typed),
            bibtex_writer.fields(without_private_text(finding.typed)),
        )
    return f"@{kind}{{{key},\n" + ",\n".join(f"  {name} = {{{latex}}}" for name, latex in fields.items()) + "\n}"
