"""What LaTeX's commands print."""

from functools import cache

ACCENTS = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
    '"': "\u0308", "h": "\u0309", "r": "\u030a", "H": "\u030b", "v": "\u030c", "d": "\u0323", "c": "\u0327",
    "k": "\u0328", "b": "\u0331", "t": "\u0361", "textcommabelow": "\u0326", "grave": "\u0300", "acute": "\u0301",
    "hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303", "bar": "\u0304", "breve": "\u0306",
    "dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "vec": "\u20d7", "not": "\u0338",
}  # fmt: skip
ALPHABETS = {"mathbb": "doublestruck", "mathcal": "script", "mathscr": "script", "mathfrak": "fraktur"}
OPERATORS = {"log", "ln", "lg", "exp", "max", "min", "sup", "inf", "lim", "sin", "cos", "tan", "det", "gcd", "bmod"}
ITALIC_COMMANDS = {"emph", "textit", "textsl", "mkbibemph", "mkbibitalic"}
ITALIC_SWITCHES = {"em", "it", "sl", "itshape", "slshape"}
TEXT_COMMANDS = {"mbox", "hbox", "text", "textrm", "textup", "textnormal", "textbf", "textsf", "texttt", "textsc"}
UPRIGHT_IN_MATH = {"mathrm", "mathbf", "mathsf", "mathtt", "operatorname"}
VERBATIM_COMMANDS = {"url", "nolinkurl", "path", "doi"}
# Each of these prints nothing of its first argument. What follows it is ordinary text.
HIDING_COMMANDS = {
    "noopsort", "noop", "sortnoop", "SortNoop", "NOOP", "href", "textcolor", "color", "hspace", "vspace", "phantom",
    "hphantom", "vphantom", "index", "label", "foreignlanguage", "selectlanguage",
}  # fmt: skip
_SILENT = """
    bf tt sc sf rm cal relax protect xspace tiny scriptsize footnotesize small normalsize large Large bfseries ttfamily
    scshape upshape rmfamily sffamily normalfont left right big Big allowbreak cyrchar nobreak unskip ignorespaces
    leavevmode mathit boldsymbol bm underline overline displaystyle textstyle
    MakeUppercase MakeLowercase uppercase lowercase NoCaseChange - / @ !
"""
_SPACES = "quad qquad space nobreakspace thinspace enspace newline linebreak par newblock addspace \\ , ; :"
_PRINTED = {
    "textdollar": "$", "textless": "<", "textgreater": ">", "textbar": "|", "textbackslash": "\\", "surd": "√",
    "textunderscore": "_", "textasciicircum": "^", "textasciitilde": "~", "textquotedbl": '"', "hyphen": "-",
    "textquotesingle": "'", "textbraceleft": "{", "textbraceright": "}", "textasciigrave": "`", "slash": "/",
    "addslash": "/", "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "pounds": "£", "&": "&", "%": "%", "#": "#",
    "_": "_", "$": "$", "{": "{", "}": "}", "|": "‖", "i": "ı", "j": "ȷ", "ss": "ß", "o": "ø", "O": "Ø", "l": "ł",
    "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ", "OE": "Œ", "SS": "SS",
    **dict.fromkeys(_SILENT.split(), ""),
    **dict.fromkeys(_SPACES.split(), " "),
}  # fmt: skip


@cache
def _rare_symbols() -> dict[str, str]:
    from pylatexenc import latex2text  # Slow to load, and most files need none of it.

    symbols = {}
    for macro in latex2text.get_default_latex_context_db().iter_macro_specs():
        if isinstance(macro.simplify_repl, str) and len(macro.simplify_repl) == 1:
            symbols[macro.macroname] = macro.simplify_repl
    return symbols


def symbol(name: str) -> str | None:
    """What a command without arguments prints; None if it is not known."""
    return _PRINTED[name] if name in _PRINTED else _rare_symbols().get(name)


def in_alphabet(text: str, command: str) -> str:
    """The letters as one of `ALPHABETS` sets them, such as ℝ for R."""
    from pylatexenc import latex2text

    return str(latex2text.fmt_math_text_style(text, ALPHABETS[command]))


def is_standard(name: str) -> bool:
    """Whether LaTeX or a common package defines the command."""
    tables = (ACCENTS, ALPHABETS, OPERATORS, ITALIC_COMMANDS, TEXT_COMMANDS, UPRIGHT_IN_MATH, VERBATIM_COMMANDS)
    return name in ("href", "sqrt", "frac") or any(name in table for table in tables) or symbol(name) is not None
