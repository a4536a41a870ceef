"""Turn the LaTeX in a BibTeX field into what it prints."""

import html
import re
import sys
import unicodedata
from functools import cache
from typing import NamedTuple

from offprint.core import limits
from offprint.core.formats.latex import symbols
from offprint.core.records.text import clean

_TOKEN = re.compile(
    r"""\\[A-Za-z]++ | \\. | [{}$^_] | \s++
      | https?://[^\s{}\\$]++ | [^\s{}\\$^_]++ | \\""",
    re.VERBOSE | re.DOTALL,
)
_ACCENTED_LETTER = re.compile(r"""\{\\(?:["'`^~=.]|[cvuHkr](?=\{))(?:[A-Za-z]|\{(?:[A-Za-z]|\\i)\})\}""")
_SCRIPT_CHARACTERS = "0123456789+-−=()"
_SCRIPTS = {
    "sup": str.maketrans(_SCRIPT_CHARACTERS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾"),
    "sub": str.maketrans(_SCRIPT_CHARACTERS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"),
}
_RAISED_ALREADY = {"∘": "°", "∗": "*", **{sign: sign for sign in ("*", "′", "†", "®", "™", "st", "nd", "rd", "th")}}
_MATH_ENDS = {"$": "$", "\\(": "\\)", "\\[": "\\]"}
_VARIABLE = re.compile(r"(?<![\w&])[A-Za-z](?![A-Za-z])|(?<=[0-9])[A-Za-z](?![A-Za-z])")
_STRAY_TEX = re.compile(
    r"""\$\$?(?P<formula>[^\s$][^$]*+(?<!\s)|[^$\\]*+\\[^$]*+)\$\$?(?![0-9]) | \\\(.{1,200}?\\\)
      | \{\\(?:["'`^~][A-Za-z]|[LlOo]|ss)\} | \\["'`^~](?:[A-Za-z]|\{[A-Za-z]\})
      | \\(?P<command>[A-Za-z]{2,}+)(?:[_^]?\{[^{}]*+\}|[_^]\w)*+""",
    re.VERBOSE,
)
_PROSE = re.compile(r"(?=[^\\^_]*+$)(?=.*\s).*(?!log)\b[A-Za-z]{3}")


class Printed(NamedTuple):
    """The same words as plain text, and as HTML with italics, subscripts and superscripts."""

    text: str
    html: str


_NOTHING = Printed("", "")


def to_text(latex: str) -> str:
    """What the LaTeX prints, as one line of plain text."""
    if (simple := _without_commands(latex)) is None:
        return clean(_Typesetter(latex).read().text)
    return _simple_text(simple)


def to_title(latex: str, from_dblp: bool = False) -> Printed:
    """Like `to_text`, with the HTML if there is any markup. dblp's plain titles have H2O, where others have H₂O."""
    if (simple := _without_commands(latex)) is not None:
        return Printed(_simple_text(simple), "")
    printed = _Typesetter(latex, from_dblp).read()
    return Printed(clean(printed.text), clean(printed.html) if "<" in printed.html else "")


def with_tex_typeset(title: Printed) -> Printed:
    """A plain title with the TeX typeset that its publisher left in it, as in `$k$-Means`. Prices and paths stay."""

    def typeset(found: re.Match[str], as_html: bool) -> str:
        formula, command = found["formula"], found["command"]
        if (formula and _PROSE.match(formula)) or (command and not symbols.is_standard(command)):
            return found[0]
        latex = f"${formula or found[0]}$" if formula or command else found[0]
        return _Typesetter(html.unescape(latex)).read().html if as_html else _Typesetter(latex).read().text

    text = clean(_STRAY_TEX.sub(lambda found: typeset(found, as_html=False), title.text))
    markup = clean(_STRAY_TEX.sub(lambda found: typeset(found, as_html=True), title.html or _plain(title.text).html))
    return Printed(text, markup if "<" in markup else "") if text else title


def verbatim(latex: str) -> str:
    """A URL or DOI, in which only the escapes are markup."""
    if "\\" in latex:
        latex = re.sub(r"^\s*+\\(?:url|href|doi)\s*+\{((?:[^{}]++|\{[^{}]*+\})*+)\}.*", r"\1", latex, flags=re.DOTALL)
        latex = re.sub(r"\\text(?:less|greater|underscore|asciitilde)", lambda found: to_text(found[0]), latex)
        latex = re.sub(r"(?<!\\)\\++(?=[_&%#~$])", "", latex)
    return "".join(latex.split()).replace("{", "").replace("}", "")


def _without_commands(latex: str) -> str | None:
    """The LaTeX with its accents set, if those in braces are its only commands. None if it must be typeset."""
    if "\\" in latex and latex.isascii():
        latex = _ACCENTED_LETTER.sub(lambda found: _accented_letter(found[0]), latex)
    return None if "\\" in latex or "$" in latex or "://" in latex else latex


@cache
def _accented_letter(group: str) -> str:
    return f"{{{_Typesetter(group).read().text}}}"


def _simple_text(latex: str) -> str:
    """What LaTeX without commands prints."""
    return clean(_with_ligatures(" ".join(latex.split())).replace("{", "").replace("}", ""))


def _with_ligatures(text: str) -> str:
    if "--" in text:
        text = text.replace("---", "—").replace("--", "–")
    return text.replace("``", "“").replace("''", "”").replace("~", " ")


def _plain(text: str) -> Printed:
    return Printed(text, html.escape(text, quote=False))


def _joined(*pieces: Printed) -> Printed:
    return Printed("".join(piece.text for piece in pieces), "".join(piece.html for piece in pieces))


def _tagged(tag: str, content: Printed, text: str) -> Printed:
    return Printed(text, f"<{tag}>{content.html}</{tag}>") if content.text.strip() else content


def _bracketed(content: Printed) -> Printed:
    """In parentheses, unless it is one number or word."""
    return content if content.text.isalnum() else _joined(_plain("("), content, _plain(")"))


def script_as_text(tag: str, text: str, in_math: bool) -> str:
    """A subscript or superscript where there is no markup: ², or else ^(2+k)."""
    if not text.strip(_SCRIPT_CHARACTERS):
        return text.translate(_SCRIPTS[tag])
    if tag == "sup" and text in _RAISED_ALREADY:
        return _RAISED_ALREADY[text]
    if text.isalpha() and not in_math:
        return text
    sign = "^" if tag == "sup" else "_"
    return sign + text if len(text) == 1 else f"{sign}({text})"


class _Typesetter:
    """Reads the tokens of one field from left to right, each once. Whatever is malformed is printed as it stands."""

    def __init__(self, latex: str, from_dblp: bool = False) -> None:
        self._tokens: list[str] = _TOKEN.findall(latex)[::-1]  # The next one is last.
        self._dollars_pair_up = self._tokens.count("$") % 2 == 0
        self._from_dblp = from_dblp
        self._in_math = False
        self._is_upright = False  # Whether the letters of a formula are.
        self._depth = 0

    def read(self) -> Printed:
        pieces = []
        while self._tokens:
            pieces.append(self._read_until("}"))
        return _joined(*pieces)

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[-1 - ahead] if ahead < len(self._tokens) else ""

    def _skip_space(self) -> None:
        if self._peek().isspace():
            self._tokens.pop()

    def _read_up_to(self, end: str) -> Printed:
        """Stops before `end`, or before the brace that closes the present group."""
        pieces: list[Printed] = []
        was_upright = self._is_upright
        while self._tokens and self._tokens[-1] not in (end, "}"):
            is_operator = self._tokens[-1][0] == "\\" and self._tokens[-1][1:] in symbols.OPERATORS
            if is_operator and pieces and pieces[-1].text[-1:].isalnum():
                pieces.append(_plain(" "))
            pieces.append(self._read_token())
        self._is_upright = was_upright
        return _joined(*pieces)

    def _read_until(self, end: str) -> Printed:
        content = self._read_up_to(end)
        if self._peek() == end:
            self._tokens.pop()
        return content

    def _read_token(self) -> Printed:
        token = self._tokens.pop()
        if token[0] not in "\\{$^_":
            if self._in_math and not self._is_upright:
                return Printed(token, _VARIABLE.sub(r"<i>\g<0></i>", _plain(token).html))
            is_literal = self._in_math or "://" in token
            return _plain(token if is_literal else _with_ligatures(token))
        if self._depth > limits.NESTING:
            return _NOTHING
        self._depth += 1
        printed = self._read_markup(token)
        self._depth -= 1
        return printed

    def _read_markup(self, token: str) -> Printed:
        if token == "{":
            return self._read_group()
        if token in _MATH_ENDS and (token != "$" or self._dollars_pair_up):
            was_in_math, self._in_math = self._in_math, True
            formula = self._read_until(_MATH_ENDS[token])
            self._in_math = was_in_math
            return formula
        if token in "^_" and self._in_math:
            return self._read_script("sup" if token == "^" else "sub")
        if len(token) == 1:
            return _plain(token)
        return self._read_command(token[1:])

    def _read_group(self) -> Printed:
        # dblp writes a superscript in text as {}^{\mbox{2}}.
        if self._in_math and self._peek() == "}" and self._peek(1) in ("^", "_") and self._peek(3) == "\\mbox":
            self._tokens.pop()
            return self._read_script("sup" if self._tokens.pop() == "^" else "sub", flat=True)
        return self._read_until("}")

    def _read_argument(self, in_math: bool | None = None) -> Printed:
        """A group, a command or one character."""
        self._skip_space()
        token = self._peek()
        if token in ("", "}"):
            return _NOTHING
        if token[0] != "\\" and len(token) > 1:
            self._tokens[-1:] = [token[1:], token[0]]
        was_in_math = self._in_math
        self._in_math = was_in_math if in_math is None else in_math
        argument = self._read_token()
        self._in_math = was_in_math
        return argument

    def _read_typed_argument(self) -> str:
        """The text between the next braces, as it was typed."""
        self._skip_space()
        if self._peek() != "{":
            return ""
        tokens = []
        depth = 0
        while self._tokens:
            tokens.append(self._tokens.pop())
            depth += {"{": 1, "}": -1}.get(tokens[-1], 0)
            if depth == 0:
                return "".join(tokens[1:-1])
        return "".join(tokens[1:])

    def _read_script(self, tag: str, flat: bool = False) -> Printed:
        content = self._read_argument()
        if content.text == "∘":
            return _plain("°")
        if flat:
            return _tagged(tag, content, content.text)
        text = script_as_text(tag, content.text, self._in_math)
        if self._from_dblp and len(text) == 1:  # This is how dblp writes a character such as ².
            return _plain(text)
        return _tagged(tag, content, text)

    def _read_accented(self, name: str) -> Printed:
        letters = self._read_argument().text
        if not letters:
            return _plain("" if name.isalpha() else name)
        first = {"ı": "i", "ȷ": "j"}.get(letters[0], letters[0])
        return _plain(unicodedata.normalize("NFC", first + symbols.ACCENTS[name]) + letters[1:])

    def _read_command(self, name: str) -> Printed:
        if name in symbols.ACCENTS:
            return self._read_accented(name)
        if name in symbols.ITALIC_COMMANDS or name in symbols.ITALIC_SWITCHES:
            self._skip_space()
            is_switch = name in symbols.ITALIC_SWITCHES
            content = self._read_up_to("$" if self._in_math else "}") if is_switch else self._read_argument(False)
            return _tagged("i", content, content.text)
        if name in symbols.TEXT_COMMANDS:
            return self._read_argument(in_math=False)
        if name in symbols.UPRIGHT_IN_MATH:
            was_upright, self._is_upright = self._is_upright, True
            content = self._read_argument()
            self._is_upright = was_upright
            return content
        if name in ("rm", "bf", "sf", "tt"):
            self._is_upright = self._in_math
        if name in symbols.ALPHABETS:
            return _plain(symbols.in_alphabet(self._read_argument().text, name))
        if name in symbols.VERBATIM_COMMANDS:
            return _plain(re.sub(r"\\(?=[_&%#~$])", "", self._read_typed_argument()))
        if name in symbols.HIDING_COMMANDS:
            self._read_typed_argument()
            return _NOTHING
        return self._read_special_command(name) or self._read_symbol(name)

    def _read_special_command(self, name: str) -> Printed | None:
        match name:
            case "textsuperscript" | "textsubscript":
                return self._read_script(name[4:7], self._from_dblp)
            case "ensuremath":
                return self._read_argument(in_math=True)
            case "frac" | "tfrac" | "dfrac" | "nicefrac":
                return _joined(_bracketed(self._read_argument()), _plain("/"), _bracketed(self._read_argument()))
            case "sqrt":
                return _joined(_plain("√"), _bracketed(self._read_argument()))
            case "enquote" | "mkbibquote":
                return _joined(_plain("“"), self._read_argument(), _plain("”"))
            case "texorpdfstring":
                content = self._read_argument()
                self._read_typed_argument()
                return content
            case "unicode":
                code = self._read_typed_argument()
                is_character = code.isdecimal() and len(code) < 8 and int(code) <= sys.maxunicode
                return _plain(chr(int(code)) if is_character else code)
        return None

    def _read_symbol(self, name: str) -> Printed:
        if name.isspace():
            return _plain(" ")
        if name in symbols.OPERATORS:
            return _plain(f"{name} " if self._peek().startswith("\\") else name)
        printed = symbols.symbol(name)
        if printed is None:
            # An author's command is most often a name, such as \projectname; before an argument, it is a style.
            is_style = name.isalpha() and self._peek() == "{" and self._peek(1) != "}"
            return _NOTHING if is_style else _plain(name)
        if name.isalpha() and not (self._in_math and printed):
            self._skip_space()
        return _plain(printed)
