"""What can be passed on after a check: a short report for a review or a coauthor, and a .bib file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from offprint.core.checking.findings import HELD, NOT_FOUND, OK, PUBLISHED, Difference, Finding, Review
from offprint.core.citations.output import Citing
from offprint.core.citations.privacy import public_bibtex, without_private_text
from offprint.core.errors import OffprintError
from offprint.core.formats.bibtex import writer as bibtex_writer
from offprint.core.formats.bibtex.entries import Entry
from offprint.core.formats.citation import Options
from offprint.core.formats.latex import writer as latex_writer
from offprint.core.library.library import Library
from offprint.core.progress import counted
from offprint.core.records.entry_styles import DBLP_STYLE
from offprint.core.records.model import Publication
from offprint.core.system.files import replacing

_QUOTED_CHARACTERS = 400


def report(review: Review) -> str:
    """Plain text that says what was compared and what did not agree, and draws no conclusion about anyone."""
    findings = review.findings
    agreeing = sum(finding.agrees for finding in findings)
    lines = [f"References of {Path(review.name).name}: {len(findings):,} looked up in dblp, {agreeing:,} confirmed."]
    queried = [finding for finding in review.problems_first if finding.is_problem and not _is_only_form(finding)]
    if queried:
        lines += ["", "These may be worth a second look:"]
    for finding in queried:
        text = finding.quoted
        lines += ["", f"[{finding.entry.key}] {text[:_QUOTED_CHARACTERS]}{'…' * (len(text) > _QUOTED_CHARACTERS)}"]
        lines += [f"    {sentence}" for sentence in _sentences(finding)]
    notes = []
    if newer := [finding for finding in findings if finding.status == PUBLISHED and not finding.errors]:
        notes.append(f"Cited as a preprint, and since published: {_keys(newer)}.")
    if unconfirmed := [finding for finding in findings if "doi" in finding.unconfirmed]:
        notes.append(f"The paper was found, but dblp cannot confirm its DOI: {_keys(unconfirmed)}.")
    for cause, unchecked in review.unchecked.items():
        notes.append(f"Not checked, {cause}: {_keys(unchecked)}.")
    if unread := sum(not problem.warning for problem in review.problems):
        notes.append(f"{counted(unread, 'part')} of the file could not be read.")
    notes.append("The comparison was automatic. dblp has gaps and errors too, so a reference named here may be right.")
    return "\n".join([*lines, "", *notes, ""])


def _is_only_form(finding: Finding) -> bool:
    return finding.agrees and not finding.repeats


def _keys(findings: Sequence[Finding]) -> str:
    return ", ".join(f"[{finding.entry.key}]" for finding in findings)


def _sentences(finding: Finding) -> Iterator[str]:
    yield from map(_sentence, finding.errors)
    if finding.remark and not any(finding.remark == error.caution for error in finding.errors if not error.ours):
        yield finding.remark
    for record in [candidate.record for candidate in finding.candidates[:1] if not finding.record]:
        yield f"The nearest record is “{record.title}” ({record.venue_name} {record.year or ''})."
    if finding.status == NOT_FOUND and finding.scope == HELD:
        yield "It may have appeared elsewhere, or under another title."


def _sentence(error: Difference) -> str:
    if not error.ours:
        return error.caution
    return f"{error.heading}: the reference has “{error.theirs}”, and the record “{error.ours}”."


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
            why = " ".join([finding.status if finding.status != OK else "", *_sentences(finding)]).replace("@", " at ")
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
