"""Turn the LaTeX in a BibTeX field into plain text, dropping nothing that would be printed."""

import re
from functools import cache, lru_cache
from typing import Any

from offprint.core.records.text import clean

_NEEDS_PARSER = re.compile(r"[\\$]")
# Stand-ins, from the private use area, for characters that the parser would take for syntax.
_HIDDEN = {character: chr(0xF8F0 + index) for index, character in enumerate("&%#_$")}
_SHOWN = str.maketrans({stand_in: character for character, stand_in in _HIDDEN.items()})
_ACCENTED_LETTER = re.compile(
    r"""\{\\(?:['"`^~=.]|[cvuHkr](?=\{))\{?(?:[A-Za-z]|\\i)\}?\}|\{\\(?:ss|o|O|l|L|aa|AA|ae|AE)\}"""
)
_SYMBOLS = {
    "textdollar": "$", "textless": "<", "textgreater": ">", "textbar": "|", "textbackslash": "\\", "surd": "√",
    "textunderscore": "_", "textasciicircum": "^", "textasciitilde": "~", "textquotedbl": '"', "hyphen": "-",
    "textquotesingle": "'", "textbraceleft": "{", "textbraceright": "}", "textasciigrave": "`", "-": "", "/": "",
    "LaTeX": "LaTeX", "TeX": "TeX", "slash": "/", "@": "", "log": "log ", "ln": "ln ",
    "pounds": "£",
}  # fmt: skip
_SILENT = (
    "em it bf tt sc sf rm sl relax protect xspace small large itshape bfseries ttfamily scshape left right"
    " allowbreak cyrchar"
)
_TRANSPARENT = "mbox texttt textsf textsuperscript textsubscript ensuremath operatorname url hbox text textup"


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text, latexwalker, macrospec

    parsing = latexwalker.get_default_latex_context_db()
    parsing.add_context_category(
        "ours", [macrospec.MacroSpec(name, "{") for name in _TRANSPARENT.split()], prepend=True
    )
    printing = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, lambda node, text=text: text) for name, text in _SYMBOLS.items()]
    macros += [latex2text.MacroTextSpec(name, "") for name in _SILENT.split()]
    macros += [latex2text.MacroTextSpec(name, "%s") for name in _TRANSPARENT.split()]
    printing.add_context_category("ours", macros, prepend=True)
    # An author's own macro is most often a name, such as \projectname; before an argument, it is a style.
    printing.set_unknown_macro_spec(latex2text.MacroTextSpec("", _unknown))
    return latex2text.LatexNodes2Text(printing, strict_latex_spaces=True), parsing


def _unknown(node: Any) -> str:
    following = node.parsing_state.s[node.pos + node.len :][:2]
    return "" if following[:1] == "{" and following != "{}" else str(node.macroname)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> str:
    converter, parsing = _converter()
    try:
        return str(converter.latex_to_text(text, latex_context=parsing))
    except Exception:  # pylatexenc raises many kinds of error on malformed input; the source is the best text left.
        return text.replace("{", "").replace("}", "")


def to_text(source: str) -> str:
    text = source
    if _NEEDS_PARSER.search(text):
        text = re.sub(r"\\unicode\{([0-9]{1,6})\}", lambda found: chr(int(found[1])), text)
        text = re.sub(r"\\([&%#_$])", lambda found: _HIDDEN[found[1]], text)
        text = _ACCENTED_LETTER.sub(  # The braces stay, since they may hold the argument of a macro before them.
            lambda found: f"{{{_parsed(found[0])}}}" if found[0].count("{") == found[0].count("}") else found[0], text
        )
        if text.count("$") % 2:
            text = text.replace("$", _HIDDEN["$"])
    if _NEEDS_PARSER.search(text):
        text = re.sub(r"\{\}[_^](?=\{)", "", text)  # dblp's way to write a superscript or subscript in text.
        text = _parsed(re.sub(r"[&%#]", lambda found: _HIDDEN[found[0]], text))
    else:
        for written, printed in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("~", " "), ("{", ""), ("}", "")):
            text = text.replace(written, printed)
    return clean(text if text.isascii() else text.translate(_SHOWN))


def verbatim(source: str) -> str:
    """A URL or DOI, in which only the escapes are markup."""
    text = re.sub(r"^\\url\{(.*)\}$", r"\1", source.strip())
    text = re.sub(r"\{?\\text(less|greater)\}?(?:\{\})?", lambda found: "<" if found[1] == "less" else ">", text)
    return re.sub(r"\\+(?=[_&%#~$])|[{}\s]", "", text)
