"""What to type in a manuscript: the line that loads our file, and the command that cites some papers."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from offprint.core.manuscripts.syntaxes.manuscript import MARKDOWN_KEY, TYPST_KEY, Manuscript, Syntax
from offprint.core.system.paths import path_from

_PLAIN_COMMANDS = ("cite", "citep", "autocite", "parencite", "footcite")  # They need no sentence around them.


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


def as_cited(syntax: Syntax, key: str) -> str:
    """A key as it stands in the text: with an `@` where the syntax has one, and quoted if need be."""
    if syntax is Syntax.PANDOC:
        return f"@{key}" if re.fullmatch(MARKDOWN_KEY, key) else f"@{{{key}}}"
    if syntax is Syntax.TYPST:
        return f"@{key}" if re.fullmatch(TYPST_KEY, key) else f'#cite(label("{key}"))'
    return key


def command_for(manuscript: Manuscript, cited: Iterable[str]) -> str:
    """The command that cites these keys, each once, as the manuscript usually does."""
    keys, syntax = dict.fromkeys(cited), manuscript.syntax
    if syntax is Syntax.PANDOC:
        return "[" + "; ".join(as_cited(syntax, key) for key in keys) + "]"
    if syntax is Syntax.TYPST:
        return " ".join(as_cited(syntax, key) for key in keys)
    command = max(_PLAIN_COMMANDS, key=lambda command: manuscript.commands[command])
    return f"\\{command}{{{','.join(keys)}}}"
