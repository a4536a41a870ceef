"""What to type in a manuscript: the line that loads our file, and the command that cites some papers."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from offprint.core.citations.keys import keys_for, usual_key, with_letters
from offprint.core.library.library import Library
from offprint.core.manuscripts.report import ManuscriptReport, Status
from offprint.core.manuscripts.syntaxes.manuscript import MARKDOWN_KEY, TYPST_KEY, Manuscript, Syntax
from offprint.core.records.model import Publication
from offprint.core.system.paths import path_from

_PLAIN_COMMANDS = ("cite", "citep", "autocite", "parencite", "footcite")  # They need no sentence around them.


def usual_command(manuscript: Manuscript) -> str:
    return max(_PLAIN_COMMANDS, key=lambda command: manuscript.commands[command])


def how_to_load(manuscript: Manuscript, output: Path) -> str:
    """A sentence with the line that makes the manuscript load `output` beside its other bibliographies."""
    name = path_from(manuscript.folder, output)
    names = [*manuscript.bibliography_names, name]
    quoted = ", ".join(json.dumps(text, ensure_ascii=False) for text in names)
    lacking = f"{manuscript.main.name} does not load {name}."
    if manuscript.syntax is Syntax.BIBLATEX:
        return f"{lacking} Add this to the preamble: \\addbibresource{{{name}}}"
    if manuscript.syntax is Syntax.BIBTEX:
        line = f"\\bibliography{{{','.join(names).removesuffix('.bib')}}}"
    elif manuscript.syntax is Syntax.PANDOC:
        line = f"bibliography: [{quoted}]"
    else:
        line = f"#bibliography(({quoted}))" if len(names) > 1 else f"#bibliography({quoted})"
    if manuscript.bibliographies:
        return f"{lacking} Name it too at {next(iter(manuscript.bibliographies.values()))}: {line}"
    where = "to the metadata" if manuscript.syntax is Syntax.PANDOC else "where the references go"
    return f"{lacking} Add this {where}: {line}"


def cite_keys(
    library: Library, report: ManuscriptReport, records: Sequence[Publication], key_style: str, remember: bool = True
) -> dict[str, str]:
    """The key that the manuscript has for each record, or else a new one that it does not use for another."""
    known: dict[str, str] = {}
    for entry in sorted(report.keys, key=lambda entry: entry.status is Status.UNUSED):
        known.setdefault(entry.match, entry.key)
    taken = {report.syntax.folded(entry.key) for entry in report.keys if not entry.is_open}
    new_key = keys_for(library.folder, [record for record in records if record.key not in known], key_style, remember)
    for record in records:
        if record.key not in known:
            key = new_key(record)
            if report.syntax.folded(key) in taken or not report.syntax.allows(key):
                key = record.key if record.is_local else usual_key(record, "dblp")
            known[record.key] = with_letters(key, record.key, lambda rival: report.syntax.folded(rival) in taken)
            taken.add(report.syntax.folded(known[record.key]))
    return {record.key: known[record.key] for record in records}


def as_cited(syntax: Syntax, key: str) -> str:
    """A key as it stands in the text: with an `@` where the syntax has one, and quoted if need be."""
    if syntax is Syntax.PANDOC:
        return f"@{key}" if re.fullmatch(MARKDOWN_KEY, key) else f"@{{{key}}}"
    if syntax is Syntax.TYPST:
        return f"@{key}" if re.fullmatch(TYPST_KEY, key) else f'#cite(label("{key}"))'
    return key


def cite_command(
    library: Library, report: ManuscriptReport, records: Sequence[Publication], key_style: str = "dblp"
) -> str:
    """The command that cites these records in the manuscript's syntax, with the keys that it already has for them."""
    return command_for(cite_keys(library, report, records, key_style).values(), report.syntax, report.usual_command)


def command_for(cited: Iterable[str], syntax: Syntax, latex_command: str) -> str:
    """The command that cites these keys, each once."""
    keys = dict.fromkeys(cited)
    if syntax is Syntax.PANDOC:
        return "[" + "; ".join(as_cited(syntax, key) for key in keys) + "]"
    if syntax is Syntax.TYPST:
        return " ".join(as_cited(syntax, key) for key in keys)
    return f"\\{latex_command}{{{','.join(keys)}}}"
