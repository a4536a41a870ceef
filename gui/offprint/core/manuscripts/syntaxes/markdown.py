"""Read a manuscript in pandoc's Markdown, R Markdown or Quarto."""

import re
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from offprint.core.manuscripts.syntaxes import metadata
from offprint.core.manuscripts.syntaxes.manuscript import (
    MARKDOWN_KEY,
    Manuscript,
    OpenCitation,
    Place,
    SourceFile,
    Syntax,
    Unsaved,
    citation_after_at_sign,
)
from offprint.core.system.confinement import refuse_if_outside
from offprint.core.system.paths import path_from

_METADATA = re.compile(r"(?:\A\s*+|\n\n)---[ \t]*+\n(?=[\w\"'#])((?:(?!---|\.\.\.)[^\n]*+\n)*+)(?:---|\.\.\.)")
_NOTE_OR_DEFINITION = re.compile(
    r"^(?:\[\^[^\]\s]{1,100}+\]:|[:~](?=[ \t])|\(?(?:@[\w-]*+|#|[a-z]{1,4})[.)](?= ))", re.M
)
_EXAMPLE_LABEL = re.compile(r"^[ \t]*+\(?@([\w-]++)\)[ \t]", re.MULTILINE)
_SPAN = r"(?:[^\n]|\n(?![ \t]*+\n)){1,2000}?"  # Within a paragraph.
_INLINE = re.compile(
    rf"""
      \{{\{{<\s*+include\s++(?P<include>"[^"\n]++"|[^\s>]++)
    | \\.
    | (?P<comment><!--)
    | (?P<ticks>`++)(?:{_SPAN}(?<!`)(?P=ticks)(?!`))?
    | \$\${_SPAN}\$\$ | \$(?=\S)[^$\n]{{1,2000}}+(?<=\S)\$(?![0-9])
    | \]\([^()\n]{{0,2000}}+\) | <[A-Za-z][^<>\n]{{0,2000}}+> | ^[ ]{{0,3}}\[[^\]^@\n][^\]\n]{{0,999}}+\]:[ ]*+\S++
    | (?<![\w@/])(?<!\w\.)@(?:\{{(?P<braced>[^\s{{}}]++)\}}|(?P<key>{MARKDOWN_KEY}|\*(?![\w*])))
    """,
    re.VERBOSE | re.MULTILINE,
)
_CROSS_REFERENCE = re.compile(  # Of Quarto, then of pandoc-crossref.
    r"(?i)(?:fig|tbl|lst|tip|nte|wrn|imp|cau|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|eq|sec)-|(?:fig|tbl|lst|eq|sec):"
)
# In a chunk of code that is run: the option that is a caption or names child documents, with its value.
_CHUNK_OPTION = re.compile(
    r"""
      ^[ \t]*+(?:\#|//|%%|--)\|[ ](?P<yaml>[\w.-]*cap(?:tion)?|child):
        (?P<lines>[^\n]*+(?:\n[ \t]*+(?:\#|//|%%|--)\|[ ][ -][^\n]*+)*+)
    | (?:(?<![\w.-])(?P<name>[\w.-]{0,20}cap(?:tion)?|child)\s*+=|\bknit_(?P<call>child)\()\s*+
        (?P<strings>(?:c\()?(?:\s*+(?:"(?:[^"\\]|\\.)*+"|'[^'\n]*+'),?)++)
    """,
    re.VERBOSE | re.MULTILINE,
)
_FENCE = re.compile(r"^[ \t]*+(?:```++[^`\n]*+$|~~~)", re.MULTILINE)
_RUN_CHUNK = re.compile(r"\s*+\{[\w#]")
_CHILD_NAME = re.compile(r"""(?<=["'])[^"'\n,]++(?=["'])|[\w./-]+md\b""")
_PROJECT_FILES = ("_quarto.yml", "_quarto.yaml")
_FOLDER_FILES = ("_metadata.yml", "_metadata.yaml")
_LONGEST_LAZY_QUOTE = 100  # Lines.


def _ends_long_quote(state: StateBlock, line: int, _end_line: int, _silent: bool) -> bool:
    """Whether a line without `>` is too far down to carry on a quote.

    Without this rule, markdown-it looks ahead from every quote to the next blank line, which takes quadratic time.
    """
    return line - state.line > _LONGEST_LAZY_QUOTE


def _prose_of_chunk(chunk: str) -> list[str]:
    """Each line of a chunk of code, with only its captions left, and an include for each of its child documents."""
    pieces, position = [], 0
    for option in _CHUNK_OPTION.finditer(chunk):
        value = option["lines"] or option["strings"] or ""
        if (option["yaml"] or option["name"] or option["call"]) == "child":
            value = "".join(f'{{{{< include "{name}" >}}}}' for name in _CHILD_NAME.findall(value))
        line_ends = chunk.count("\n", position, option.end()) - value.count("\n")
        pieces += ["\n" * line_ends, f" {value}"]
        position = option.end()
    return ("".join(pieces) + "\n" * chunk.count("\n", position)).split("\n")


def _without_code_blocks(text: str) -> str:
    """The text with the lines of its code blocks emptied, but for the prose of those that are run."""
    # What is indented under a footnote or a definition is prose, as it is under an item of a list.
    as_commonmark = _NOTE_OR_DEFINITION.sub("- ", text)
    lines = text.split("\n")
    parser = MarkdownIt("commonmark", {"html": False}).disable("inline")
    parser.block.ruler.push("long_quote", _ends_long_quote, {"alt": ["blockquote"]})
    for token in parser.parse(as_commonmark):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            is_run = _RUN_CHUNK.match(token.info)
            lines[start:end] = _prose_of_chunk("\n".join(lines[start:end])) if is_run else [""] * (end - start)
    return "\n".join(lines)


class _Reader:
    """Reads the files of one manuscript. `root` is the folder of its Quarto project, or else its own."""

    def __init__(self, manuscript: Manuscript, root: Path) -> None:
        self._manuscript = manuscript
        self._root = root
        self.example_labels: set[str] = set()

    def read_file(self, file: SourceFile, within: list[Path]) -> None:
        prose = _without_code_blocks(file.text)
        self.example_labels.update(_EXAMPLE_LABEL.findall(prose))
        for block in _METADATA.finditer(file.text):
            start = file.place(block.start(1))
            document = metadata.parse(block[1], self._manuscript, start)
            self.read_metadata(document, start, self._manuscript.folder)
        self._read_prose(SourceFile(file.path, prose), [*within, file.path])

    def read_metadata(self, document: yaml.Node | None, start: Place, folder: Path) -> None:
        manuscript = self._manuscript
        formats = metadata.child(document, "format")
        of_formats = [options for _, options in formats.value] if isinstance(formats, yaml.MappingNode) else []
        for options in (document, *of_formats):
            for name, place in metadata.texts(metadata.child(options, "bibliography"), start).items():
                candidates = [folder / name, start.file.parent / name]
                if name.startswith("/"):
                    candidates.append(self._root / name.lstrip("/"))
                manuscript.load_bibliography(name, candidates, place)
        manuscript.inline_keys |= metadata.reference_keys(metadata.child(document, "references"), start)
        for option in ("metadata-files", "metadata-file"):
            for name, place in metadata.texts(metadata.child(document, option), start).items():
                if path := manuscript.first_file([folder / name, start.file.parent / name]):
                    self.read_metadata_file(path, folder)
                else:
                    manuscript.warn_of_unread_bibliography(f"{name} was not found; it may name a bibliography", place)

    def read_metadata_file(self, path: Path, folder: Path) -> None:
        """Read a YAML file of options, once. The files that it names are sought in `folder` first."""
        start = Place(path, 1)
        if file := self._manuscript.include(path.name, [path], start, []):
            document = metadata.parse(file.text, self._manuscript, start)
            self.read_metadata(document, start, folder)
            if self._manuscript.main.name in _PROJECT_FILES:
                self._read_chapters(document, start)

    def read_folder_metadata(self, file: Path) -> None:
        """Read what Quarto's _metadata.yml files say of all that is in their folder, from the file's up to the root."""
        for folder in Path(path_from(self._root, file)).parents:
            if path := self._manuscript.first_file(self._root / folder / name for name in _FOLDER_FILES):
                self.read_metadata_file(path, path.parent)

    def _read_prose(self, file: SourceFile, within: list[Path]) -> None:
        position, last_comment_end = 0, file.text.rfind("-->")
        while found := _INLINE.search(file.text, position):
            position = found.end()
            if found["comment"] and position <= last_comment_end:
                position = file.text.index("-->", position)
            elif found["include"]:
                self.include(found["include"].strip('"'), file.place(found.start()), within)
            elif (key := found["braced"] or found["key"]) and not _CROSS_REFERENCE.match(key):
                self._manuscript.cite(key, file.place(found.start()))

    def include(self, name: str, place: Place, within: list[Path]) -> None:
        candidates = [self._manuscript.folder / name, place.file.parent / name]
        if name.startswith("/"):
            candidates.insert(0, self._root / name.lstrip("/"))
        if file := self._manuscript.include(name, candidates, place, within):
            self.read_file(file, within)

    def _read_chapters(self, project: yaml.Node | None, start: Place) -> None:
        """Read the files that a Quarto book lists."""
        book = metadata.child(project, "book")
        for name in ("chapters", "appendices"):
            for listed in metadata.members(metadata.child(book, name)):
                for files in (listed, metadata.child(listed, "part"), metadata.child(listed, "chapters")):
                    for file_name, place in metadata.texts(files, start).items():
                        if file_name.endswith("md"):
                            self.read_folder_metadata(self._root / file_name)
                            self.include(file_name, place, [start.file])


def _project_file(manuscript: Manuscript) -> Path | None:
    """The _quarto.yml of the project that the manuscript is in, or is."""
    if manuscript.main.name in _PROJECT_FILES:
        return manuscript.main
    if manuscript.main.suffix.lower() != ".qmd":
        return None
    depth = len(manuscript.main.absolute().parents)
    folders = [manuscript.folder.joinpath(*[".."] * level) for level in range(depth)]
    candidates = [folder / name for folder in folders for name in _PROJECT_FILES]
    if not (found := manuscript.first_file(candidates)):
        for path in filter(Path.is_file, candidates):  # Without it, the entries of other chapters would seem uncited.
            refuse_if_outside(path)
    return found


def read(main: Path, unsaved: Unsaved) -> Manuscript:
    """`main` is a Markdown file, or the _quarto.yml of a book."""
    manuscript = Manuscript(main, Syntax.PANDOC, unsaved)
    project_file = _project_file(manuscript)
    reader = _Reader(manuscript, project_file.parent if project_file else main.parent)
    if project_file:
        project_file.stat()  # A main file that is missing is an error, not a warning.
        for path in (project_file, *sorted(project_file.parent.glob("_quarto-*.yml"))):  # Any profile may be chosen.
            reader.read_metadata_file(path, project_file.parent)
        reader.read_folder_metadata(main)
    if project_file != main:
        reader.read_file(manuscript.read(main), [])
    for label in reader.example_labels:
        manuscript.cited.pop(label, None)
    return manuscript


def citation_at(text: str, cursor: int) -> OpenCitation | None:
    """The key or words between an `@` and the cursor, unless they are code or a cross-reference."""
    found = citation_after_at_sign(text, cursor)
    if not found or _CROSS_REFERENCE.match(found.words):
        return None
    fences = len(_FENCE.findall(text, 0, cursor))
    ticks = text.count("`", text.rfind("\n", 0, cursor) + 1, cursor)
    return None if fences % 2 or ticks % 2 else found
