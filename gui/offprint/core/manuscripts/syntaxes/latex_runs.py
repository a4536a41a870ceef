"""Read the .aux and .bcf files of a LaTeX run, which list every key, however it was cited."""

import re
from pathlib import Path

from lxml import etree

from offprint.core.errors import OffprintError
from offprint.core.manuscripts.syntaxes import latex
from offprint.core.manuscripts.syntaxes.manuscript import Manuscript, Place, SourceFile, Syntax, Unsaved

_AUX_LINE = re.compile(
    r"^\\(citation|abx@aux@cite(?:\{[0-9]++\}(?=\{))?|bibdata|bibstyle|bibcite|@input)\{([^{}\n]*+)\}", re.MULTILINE
)
_CONTROL_KEY = re.compile(r"biblatex-control|(?:REVTEX|apsrev|aip)[0-9]*Control|achemso-control")
_SIGNS_OF_HYPERREF = ("\\hyper@newdestlabel", "\\HyperFirstAtBeginDocument")


def _folders(manuscript: Manuscript) -> list[Path]:
    """Where a bibliography may be. LaTeX may have been told to write its files in a folder below the manuscript's."""
    return [manuscript.folder, manuscript.folder / "..", Path()]


def _read_aux_file(manuscript: Manuscript, file: SourceFile, within: list[Path]) -> None:
    for found in _AUX_LINE.finditer(file.text):
        command, place = found[1], file.place(found.start())
        for name in filter(None, map(str.strip, found[2].split(","))):
            if command == "@input":
                if part := manuscript.include(name, [manuscript.folder / name], place, within):
                    _read_aux_file(manuscript, part, [*within, part.path])
            elif command == "bibdata":
                if not name.endswith("-blx"):
                    latex.load_bibliography(manuscript, name, _folders(manuscript), place)
            elif command == "bibstyle":
                has_url = any(sign in file.text for sign in _SIGNS_OF_HYPERREF)
                manuscript.reads_links_verbatim = has_url and latex.has_verbatim_links(name)
            elif command == "bibcite":
                manuscript.inline_keys.setdefault(name, place)
            elif not _CONTROL_KEY.fullmatch(name):
                manuscript.cite(name, place)


def read_aux(main: Path, unsaved: Unsaved) -> Manuscript:
    """With biber, the .aux names no bibliography, so the .bcf beside it is read in its place."""
    manuscript = Manuscript(main, Syntax.BIBTEX, unsaved)
    file = manuscript.read(main)
    if "\\abx@aux@" in file.text:
        manuscript.syntax = Syntax.BIBLATEX
        if "\\bibdata" not in file.text and (control_file := manuscript.first_file([main.with_suffix(".bcf")])):
            return read_bcf(control_file, unsaved)
    _read_aux_file(manuscript, file, [main])
    if manuscript.bibliographies:  # Then \bibcite only repeats what BibTeX found the last time.
        manuscript.inline_keys.clear()
    return manuscript


def read_bcf(main: Path, unsaved: Unsaved) -> Manuscript:
    manuscript = Manuscript(main, Syntax.BIBLATEX, unsaved)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        root = etree.fromstring(manuscript.read(main).text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise OffprintError(f"{main} is not whole; did the last run of LaTeX fail? ({error})") from error
    for element in root.iter("{*}citekey", "{*}datasource"):
        text, place = (element.text or "").strip(), Place(main, element.sourceline)
        if text and element.tag.endswith("citekey"):
            manuscript.cite(text, place)
        elif text:
            latex.load_bibliography(manuscript, text, _folders(manuscript), place)
    return manuscript
