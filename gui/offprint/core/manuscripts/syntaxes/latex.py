"""Read a LaTeX manuscript: its cite commands, the files that it includes, and the bibliographies that it loads."""

import os
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from offprint.core.formats.bibtex.bib_keys import BibKeys
from offprint.core.manuscripts.syntaxes import tex_macros
from offprint.core.manuscripts.syntaxes.manuscript import Manuscript, OpenCitation, Place, Syntax, Unsaved, search_path
from offprint.core.manuscripts.syntaxes.tex_input import Argument, TexInput, without_comments
from offprint.core.manuscripts.syntaxes.tex_macros import Macro, Macros
from offprint.core.system.paths import path_from, with_wildcards_filled

# The commands of LaTeX, natbib, BibLaTeX, apacite and their kin. Each may also begin with a capital.
_CITE = """
    cite nocite citep citet citealp citealt citeauthor citefullauthor citeyear citeyearpar citenum citetalias citepalias
    parencite footcite footcitetext textcite smartcite supercite autocite fullcite footfullcite citetitle citedate
    citeurl citename citelist citefield notecite pnotecite fnotecite citeA citeN citeNP citeANP citeauthorNP citeyearNP
    shortcite shortciteA shortciteNP fullciteA newcite citeposs citeasnoun possessivecite onlinecite citen citeonline
    bibentry textcquote blockcquote bstctlcite entrydata headlesscite headlessfullcite nptextcite fullciteauthor
    fullciteNP shortciteN shortciteANP shortciteauthor shortciteauthorNP citeauthorp citeauthort citeaffixed
    maskcite maskciteA maskciteNP maskcitep maskcitet maskciteauthor maskciteyear inlinecite citeauthoronline
    mcite mparencite mfootcite mtextcite msupercite mautocite
"""
_MULTI_CITE = "cites parencites footcites footcitetexts textcites smartcites supercites autocites"
_VOLUME_CITE = "volcite pvolcite fvolcite ftvolcite svolcite tvolcite avolcite"
_FOREIGN_QUOTE = "foreigntextcquote hyphentextcquote foreignblockcquote hyphenblockcquote hybridblockcquote"
_SUBFIX = re.compile(r"\\subfix\s*+\{([^{}]*+)\}")
_VERBATIM = re.compile(r"(?:[BL]?[Vv]erbatim|lstlisting|minted|comment|filecontents|CCSXML)\*?")
_INLINE_VERBATIM = re.compile(
    r"\*?(?:\[[^\]\n]{0,200}+\])?(?:\{(?:[^{}\n]|\{[^{}\n]*+\})*+\}|([^\s{])[^\n]*?(?:\1|$))", re.M
)
_BEFORE_OPTIONS = re.compile(r"[ \t]*+(?=\[)")
_BIB_NAME = re.compile(r"[{/]([^{}/]{1,255}\.bib)\}")
_URL = re.compile(r"\s*+\{[^{}\n]*+\}")
_BARE_FILE_NAME = re.compile(r'"[^"\n]++"|[^\s{}%\\]++')
_CONDITIONAL = re.compile(r"%[^\n]*+|\\newif\s*+\\\w++|\\(if[A-Za-z@]*+(?!\s*+\{)|(?:fi|else)(?![A-Za-z@]))|\\.")
_ALWAYS_FALSE = re.compile(r"\s*+0\s")  # After \if.
_NOTES = r"(?:\s*+(?:\[[^\[\]]*+\]|\([^()]*+\)|<[^<>]*+>))*+"
_OPEN_KEYS = re.compile(
    rf"\\(?P<name>[A-Za-z]++)\*?{_NOTES}\s*+(?P<earlier>(?:\{{[^{{}}]*+\}}{_NOTES})*+)"
    r"\{(?P<keys>(?:[^{}\\\n]|\n(?![ \t\r]*+\n))*+)\Z"
)
_OWN_CITE = re.compile(r"(?!newcites|.*(?:style|font|color|format))\w*[cC]ite\w*")  # As writers name their macros.
_REST_OF_KEY = re.compile(r"[^\s,{}\\]*+(?=[,}])")
_LONGEST_CITATION = 2_000

# These styles set a DOI with \url if a package provides that, so an escaped `_` would show its backslash.
_STYLES_WITH_VERBATIM_LINKS = re.compile(
    r"(?:plain|abbrv|unsrt)(?:nat|url)|alphaurl|ACM-Reference-Format|IEEEtranN?S?N?|splncs04|acl_natbib|elsarticle-.*"
    r"|(?:iclr|icml|colm)[0-9]{4}(?:_conference)?|tmlr"
)
_PROVIDES_URL = {"url", "xurl", "hyperref", "doi", "acmart", "beamer", "lipics-v2021"}


def has_verbatim_links(style: str) -> bool:
    """Whether this BibTeX style sets DOIs and URLs verbatim, given a package with \\url."""
    return _STYLES_WITH_VERBATIM_LINKS.fullmatch(style.rpartition("/")[2].removesuffix(".bst")) is not None


def load_bibliography(manuscript: Manuscript, name: str, folders: Iterable[Path], place: Place) -> None:
    """Note a bibliography that LaTeX names, with or without its ending, or those that fit a pattern of BibLaTeX's."""
    file_name = name if name.lower().endswith((".bib", ".ris")) else f"{name}.bib"
    candidates = [folder / file_name for folder in (*folders, *search_path("BIBINPUTS"))]
    if "\0" not in name and not manuscript.first_file(candidates):
        if (fitting := with_wildcards_filled(candidates[:1])) != candidates[:1]:
            for path in fitting:
                manuscript.load_bibliography(path_from(manuscript.folder, path), [path], place)
            return
        candidates += [folder / file_name for folder in _personal_bib_folders()]
    manuscript.load_bibliography(name, candidates, place)


def _personal_bib_folders() -> list[Path]:
    """Where TeX looks for a .bib file that all of a user's documents share."""
    trees = search_path("TEXMFHOME") or [Path.home() / "texmf", Path.home() / "Library" / "texmf"]
    return [Path(folder) for tree in trees for folder, _, _ in os.walk(tree / "bibtex" / "bib")]


def _with_capitals(names: str) -> list[str]:
    return [spelling for name in names.split() for spelling in (name, name[0].upper() + name[1:])]


class _Reader:
    """Goes once through a manuscript, in the order in which TeX would."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._source = TexInput()
        self._packages: set[str] = set()
        self._style = ""
        self._names_style = False  # In its own text, not in a class or package.
        self._uses_biblatex = False
        self._wanted: dict[str, Callable[[], object]] = {
            **{name: partial(self._cite, name) for name in _with_capitals(_CITE)},
            **dict.fromkeys(_with_capitals(_MULTI_CITE), self._multi_cite),
            **dict.fromkeys(_with_capitals(_VOLUME_CITE), self._cite_after_argument),
            **{f"{name}s": self._multi_volume_cite for name in _with_capitals(_VOLUME_CITE)},
            **dict.fromkeys(_FOREIGN_QUOTE.split(), self._cite_after_argument),
            "defbibentryset": self._entry_set,
            **dict.fromkeys(("input", "include", "subfile", "subfileinclude", "includestandalone"), self._input),
            "InputIfFileExists": partial(self._input, is_optional=True),
            **dict.fromkeys(("import", "inputfrom", "includefrom"), partial(self._import, is_relative=False)),
            **dict.fromkeys(("subimport", "subinputfrom", "subincludefrom"), partial(self._import, is_relative=True)),
            **dict.fromkeys(("bibliography", "nobibliography", "defaultbibliography"), self._bibliography),
            **dict.fromkeys(("putbib", "newrefsection"), partial(self._bibliography, "[")),
            **dict.fromkeys(("addbibresource", "addglobalbib", "addsectionbib"), self._bib_resource),
            "bibliographystyle": self._bibliography_style,
            "bibitem": self._bibitem,
        }
        self._environments: dict[str, Callable[[], object]] = {
            "displaycquote": partial(self._cite, "displaycquote"),
            **dict.fromkeys(("foreigndisplaycquote", "hyphendisplaycquote"), self._cite_after_argument),
            "refsection": partial(self._bibliography, "["),
            "btSect": self._bibliography,
        }
        self._macros = Macros(self._source, {*self._wanted, *self._environments}.__contains__)
        self._others: dict[str, Callable[[], object]] = {
            **{name: partial(self._macros.read_definition, name) for name in tex_macros.DEFINING},
            **dict.fromkeys(("usepackage", "RequirePackage"), partial(self._load_packages, ".sty")),
            **dict.fromkeys(("documentclass", "LoadClass"), partial(self._load_packages, ".cls")),
            **dict.fromkeys(("verb", "Verb", "lstinline"), partial(self._source.take, _INLINE_VERBATIM)),
            **dict.fromkeys(("url", "href", "nolinkurl", "path"), partial(self._source.take, _URL)),
            **dict.fromkeys(("string", "noexpand", "ifdefined", "meaning"), self._source.argument),
            "mintinline": self._mintinline,
            "newcites": self._newcites,
            "printbibliography": self._print_bibliography,
            "begin": self._begin,
            "end": self._end,
            "endinput": self._endinput,
            "iffalse": self._skip_false_branch,
            "if": self._if,
        }

    def read(self) -> None:
        manuscript = self._manuscript
        self._source.push_file(manuscript.read(manuscript.main), manuscript.folder)
        while name := self._source.next_command():
            if handle := self._wanted.get(name) or self._others.get(name):
                handle()
            else:
                self._macros.expand(name)
        if self._uses_biblatex or ("biblatex" in self._packages and not self._names_style):
            manuscript.syntax = Syntax.BIBLATEX
        manuscript.reads_links_verbatim = has_verbatim_links(self._style) and bool(self._packages & _PROVIDES_URL)

    @property
    def _in_package(self) -> bool:
        return self._source.frame.is_package

    def _name(self, opener: str = "{") -> str:
        """The next argument as a name, or as several between commas. Empty if there is none."""
        group = self._source.group(opener)
        name = self._macros.spelled_out(without_comments(group.text)).replace('"', "").strip() if group else ""
        here = self._source.frame.file.path.parent
        return _SUBFIX.sub(lambda found: path_from(self._manuscript.folder, here / found[1]), name)

    def _names(self, opener: str = "{") -> list[str]:
        return [name.strip() for name in self._name(opener).split(",") if name.strip()]

    # Citations

    def _cite(self, command: str) -> None:
        self._source.takes("*")
        self._options("<[")
        if keys := self._source.group():
            self._manuscript.commands[command] += 1
            self._note_keys(keys)

    def _multi_cite(self) -> None:
        self._options("([")
        while keys := self._source.group():
            self._note_keys(keys)
            self._options("[")

    def _cite_after_argument(self) -> None:
        """The keys follow a volume or a language."""
        self._source.takes("*")
        self._options("[")
        self._source.group()
        self._cite("volcite")

    def _multi_volume_cite(self) -> None:
        self._options("([")
        while self._source.group():
            self._cite("volcite")
            self._options("[")

    def _entry_set(self) -> None:
        self._bibitem()
        self._cite("defbibentryset")

    def _options(self, openers: str) -> None:
        """Pass over a command's notes, in which another work may be cited."""
        while (opener := self._source.peek()) and opener in openers and (note := self._source.group(opener)):
            for inner in re.finditer(r"\\(\w*[cC]ite\w*+)\*?(?:\[[^\[\]]*+\]){0,2}\{([^{}]*+)\}", note.text[:2000]):
                if inner[1] in self._wanted:
                    self._note_keys(Argument(inner[2], note.place))

    def _note_keys(self, keys: Argument) -> None:
        if self._in_package:
            return
        is_expansion = bool(self._source.frame.macro)
        for offset, line in enumerate(keys.text.split("\n")):
            place = keys.place if is_expansion else Place(keys.place.file, keys.place.line + offset)
            for typed in self._macros.spelled_out(without_comments(line)).split(","):
                key = typed.strip()
                if "#" in key:  # A parameter, in the definition of an environment.
                    continue
                if "\\" in key:
                    self._manuscript.warn(f"the key {key[:100]} holds a command, so it was passed over", place)
                elif key:
                    self._manuscript.cite(key.removeprefix("*") or "*", place)

    def _bibitem(self) -> None:
        self._source.skip_options()
        if key := self._name():
            self._manuscript.inline_keys.setdefault(key, self._source.place)

    def _newcites(self) -> None:
        """multibib's \\newcites{web} defines \\citeweb and its like."""
        for suffix in self._names():
            for command in ("cite", "citep", "citet", "nocite", "bibliography"):
                self._macros.define(command + suffix, Macro(f"\\{command}"))

    # Other files

    def _input(self, is_optional: bool = False) -> None:
        self._source.skip_options()
        name = self._name()
        if not name and (bare := self._source.take(_BARE_FILE_NAME)):
            name = bare[0].strip('"')
        frame = self._source.frame
        folders = [frame.folder, self._manuscript.folder, frame.file.path.parent, *search_path("TEXINPUTS")]
        self._include(name, folders, frame.folder, is_optional)

    def _import(self, is_relative: bool) -> None:
        self._source.takes("*")
        base = self._source.frame.folder if is_relative else self._manuscript.folder
        folder = base / self._name()
        self._include(self._name(), [folder], folder)

    def _include(self, name: str, folders: list[Path], import_folder: Path, is_optional: bool = False) -> None:
        if not name or "#" in name:
            return
        name = name.replace("\\jobname", self._manuscript.main.stem)
        file_names = [name] if name.endswith(".tex") else [f"{name}.tex", name]
        candidates = [folder / file_name for folder in dict.fromkeys(folders) for file_name in file_names]
        is_from_tex_itself = self._in_package or name in ("glyphtounicode", "epsf", "xy")
        if (is_optional or is_from_tex_itself) and not self._manuscript.first_file(candidates):
            return
        if self._in_package and self._manuscript.first_file(candidates) == Path(
            os.path.normpath(self._manuscript.main)
        ):
            return
        if file := self._manuscript.include(name, candidates, self._source.place, self._source.files):
            self._source.push_file(file, import_folder, self._in_package)

    def _load_packages(self, ending: str) -> None:
        """A class or package that lies with the manuscript is read for its macros and its bibliography.

        So is the document that a subfile is part of.
        """
        options, folder = self._name("["), self._manuscript.folder
        place, within = self._source.place, self._source.files
        for name in self._names():
            if name == "subfiles" and ending == ".cls" and len(within) == 1:
                if whole := self._manuscript.include(
                    options, [folder / f"{options}.tex", folder / options], place, within
                ):
                    self._source.push_file(whole, whole.path.parent, is_package=True)
                continue
            if name in self._packages:
                continue
            self._packages.add(name)
            path = self._manuscript.first_file([self._manuscript.folder / f"{name}{ending}"])
            if path and (file := self._manuscript.include(name, [path], place, within)):
                self._source.push_file(file, self._manuscript.folder, is_package=True)

    def _bibliography(self, opener: str = "{") -> None:
        folders = [self._manuscript.folder, self._source.frame.file.path.parent]
        self._source.takes("*")
        if opener == "{":
            self._source.skip_options()
        for name in self._names(opener):
            name = re.sub(r"\\jobname\s*", lambda _: self._manuscript.main.stem, name)
            if not re.search(r"[#\\]", name):
                load_bibliography(self._manuscript, name, folders, self._source.place)
            elif not self._in_package and "#" not in name:
                self._manuscript.warn_of_unread_bibliography(
                    f"the bibliography {name} holds a command, so it was not read", self._source.place
                )

    def _bib_resource(self) -> None:
        self._print_bibliography()
        self._bibliography()

    def _print_bibliography(self) -> None:
        self._uses_biblatex = self._uses_biblatex or not self._in_package

    def _bibliography_style(self) -> None:
        if (style := self._name()) and not (self._in_package and self._names_style):
            self._style = style
            self._names_style = not self._in_package

    # Text that TeX does not read as commands

    def _mintinline(self) -> None:
        self._source.skip_options()
        self._source.group()
        self._source.take(_INLINE_VERBATIM)

    def _begin(self) -> None:
        environment = self._name()
        if not _VERBATIM.fullmatch(environment):
            self._environments.get(environment, partial(self._macros.expand, environment))()
            return
        if self._in_package:
            return
        place = self._source.place
        if environment == "lstlisting" and self._source.take(_BEFORE_OPTIONS):  # Its caption may cite.
            self._options("[")
        text = self._source.skip_past(f"\\end{{{environment}}}")
        if environment.startswith("filecontents") and (made := _BIB_NAME.search(text.partition("\n")[0])):
            self._manuscript.made_files.add(made[1].replace("\\jobname", self._manuscript.main.stem))
            for key, line in BibKeys(text).lines.items():
                self._manuscript.inline_keys.setdefault(key, Place(place.file, place.line + line - 1))

    def _end(self) -> None:
        if self._name() == "document" and not self._in_package:
            self._source.frame.position = len(self._source.frame.text)

    def _endinput(self) -> None:
        """Only at the start of a line: elsewhere it is most likely under a condition."""
        frame = self._source.frame
        if frame.text.endswith("\n\\endinput", 0, frame.position):
            frame.position = len(frame.text)

    def _if(self) -> None:
        if self._source.take(_ALWAYS_FALSE):
            self._skip_false_branch()

    def _skip_false_branch(self) -> None:
        """Go on after the matching \\else or \\fi. If there is none, nothing is skipped."""
        frame, depth = self._source.frame, 0
        for found in _CONDITIONAL.finditer(frame.text, frame.position):
            if found[1] in ("fi", "else") and depth == 0:
                frame.position = found.end()
                return
            if found[1] == "fi":
                depth -= 1
            elif found[1] not in (None, "else", "iff"):
                depth += 1
        self._source.charge(len(frame.text) - frame.position)


def read(main: Path, unsaved: Unsaved) -> Manuscript:
    manuscript = Manuscript(main, Syntax.BIBTEX, unsaved)
    _Reader(manuscript).read()
    return manuscript


def citation_at(text: str, cursor: int) -> OpenCitation | None:
    """The key or words at the cursor, if it is in the keys of a cite command. The braces need not be closed."""
    line = text[text.rfind("\n", 0, cursor) + 1 : cursor]
    found = _OPEN_KEYS.search(text, max(cursor - _LONGEST_CITATION, 0), cursor)
    if not found or without_comments(line) != line:
        return None
    name = found["name"][0].lower() + found["name"][1:]
    after_argument = f"{_MULTI_CITE} {_VOLUME_CITE} {_FOREIGN_QUOTE}".split()
    if found["earlier"]:
        is_citing = name in after_argument
    else:
        is_citing = name in (*_CITE.split(), *_MULTI_CITE.split()) or _OWN_CITE.fullmatch(name) is not None
    if not is_citing or (name in _VOLUME_CITE.split() + _FOREIGN_QUOTE.split() and not found["earlier"]):
        return None
    words = re.split("[,\n]", found["keys"])[-1].lstrip()
    rest = _REST_OF_KEY.match(text, cursor)
    return OpenCitation(cursor - len(words), rest.end() if rest else cursor, words)
