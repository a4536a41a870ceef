"""The text that a citation style builds: plain characters, with noncharacters that mark its formatting.

Nothing is escaped until the end, so a record's own `<` can never be taken for markup.
"""

import html
import re
from collections.abc import Collection

from offprint.core.formats.latex.reader import script_as_text
from offprint.core.formats.latex.writer import words_with_fixed_capitals

_TAGS = {
    "italic": ("<i>", "</i>"),
    "bold": ("<b>", "</b>"),
    "small-caps": ('<span style="font-variant:small-caps">', "</span>"),
    "underline": ("<u>", "</u>"),
    "sup": ("<sup>", "</sup>"),
    "sub": ("<sub>", "</sub>"),
    "quote": ("", ""),
    "nocase": ("", ""),
    "title-sup": ("<sup>", "</sup>"),  # These two are part of a title's meaning, so plain text shows them too.
    "title-sub": ("<sub>", "</sub>"),
}
_OPEN = {name: chr(0xFDD0 + number) for number, name in enumerate(_TAGS)}
_CLOSE = {name: chr(0xFDE0 + number) for number, name in enumerate(_TAGS)}
_MARKS = "".join([*_OPEN.values(), *_CLOSE.values()])
_HTML = {ord(_OPEN[name]): tag for name, (tag, _) in _TAGS.items()}
_HTML |= {ord(_CLOSE[name]): tag for name, (_, tag) in _TAGS.items()}
_PLAIN = dict.fromkeys(map(ord, _MARKS))
_SCRIPT_OPENS, _SCRIPT_CLOSES = (marks["title-sup"] + marks["title-sub"] for marks in (_OPEN, _CLOSE))
_SCRIPT = re.compile(f"([{_SCRIPT_OPENS}])([^{_SCRIPT_OPENS}{_SCRIPT_CLOSES}]*)[{_SCRIPT_CLOSES}]")
_NOCASE = re.compile(f"({_OPEN['nocase']}[^{_CLOSE['nocase']}]*{_CLOSE['nocase']})")
_VARIABLE = re.compile(f"(?<={_OPEN['italic']})[A-Za-z](?={_CLOSE['italic']})")
_TAG_EDGE = "\ufdef"  # Stands for the < and > of a title's tags while its text is unescaped.
# The punctuation that is dropped after each of these.
_SWALLOWS = {".": ".", ",": ",", "!": "!.:", "?": "?.:", ":": ":.,", ";": ";:.,", " ": " "}
_LONE_PUNCTUATION = re.compile(r"[.,;:](?![\w.])")  # Not the start of ".NET".
_QUOTATION = re.compile(r"""(?<![^\s(\[/])(?:["“]([^"“”]+)["”]|['‘](\S(?:[^'‘’]|(?<=\w)['’](?=\w))*)['’](?!\w))""")
_SMALL_WORDS = """
    a about above across after against along amid among an and around as at before behind below beneath beside besides
    between beyond but by circa d' de despite down during et except for from in inside into lest like near next nor of
    off on onto or out over per plus pro qua since so than the through throughout till to toward towards under
    underneath unlike until unto up upon v van versus via von vs with within without yet
"""
_LOWER_IN_TITLES = frozenset(_SMALL_WORDS.split())
_WORD = re.compile(rf"[^\s/–—{_MARKS}-]+")


def marked(text: str, style: str) -> str:
    """The text in one of CSL's styles, such as `italic`. Any other style leaves it as it is."""
    return _OPEN[style] + text + _CLOSE[style] if style in _TAGS and text else text


def unmarked(text: str) -> str:
    """Marked text without any of its formatting."""
    return text.translate(_PLAIN)


def _in_script(found: re.Match[str]) -> str:
    tag = "sup" if found[1] == _OPEN["title-sup"] else "sub"
    return script_as_text(tag, unmarked(found[2]), in_math=True)


def plain(text: str) -> str:
    """Marked text as plain text, which keeps only a title's subscripts and superscripts."""
    return unmarked(_SCRIPT.sub(_in_script, text))


def as_html(text: str) -> str:
    """Marked text as HTML."""
    return html.escape(text, quote=False).translate(_HTML)


def typeset(text: str) -> str:
    """A record's own text, with its quotations marked and its apostrophes curled."""
    return _QUOTATION.sub(lambda found: marked(found[1] or found[2], "quote"), unmarked(text)).replace("'", "’")


def from_markup(markup: str) -> str:
    """The marked text of a title in HTML, which has italics, subscripts or superscripts."""
    text = typeset(html.unescape(re.sub(r"<(/?\w+)>", rf"{_TAG_EDGE}\1{_TAG_EDGE}", markup)))
    marks = {}
    for tag, style in (("i", "italic"), ("sub", "title-sub"), ("sup", "title-sup")):
        marks[tag], marks[f"/{tag}"] = _OPEN[style], _CLOSE[style]
    return re.sub(rf"{_TAG_EDGE}(/?\w+){_TAG_EDGE}", lambda tag: marks.get(tag[1], ""), text)


def with_case_fixed(title: str, proper_nouns: Collection[str]) -> str:
    """A marked title in which no style changes the case of names, acronyms and variables."""
    for word in reversed(list(words_with_fixed_capitals(title, True, proper_nouns))):
        if word[0] == unmarked(word[0]):
            title = title[: word.start()] + marked(word[0], "nocase") + title[word.end() :]
    return _VARIABLE.sub(lambda variable: marked(variable[0], "nocase"), title)


def glue(left: str, right: str, into_quotes: bool) -> str:
    """Two texts joined, with no doubled punctuation; `into_quotes` moves a comma or period inside a closing quote."""
    body = left.rstrip(_MARKS)
    if not body or not right:
        return left + right
    closing_marks = left[len(body) :]
    ends_quotation = _CLOSE["quote"] in closing_marks
    if _LONE_PUNCTUATION.match(right):  # What should stand between two signs may be absent.
        last_sign = body.rstrip(" " + _MARKS)[-1:] if body.endswith(" ") else ""
        if last_sign == "." and right[1:2] == " ":
            return left + right[2:]
        if last_sign in (".", ",", ";", ":"):
            return glue(body.rstrip(" ") + closing_marks, right, into_quotes)
        if body.endswith(",") and right[0] != ",":
            return glue(body[:-1] + closing_marks, right, into_quotes)
    punctuation, rest = right[0], right[1:]
    if punctuation in _SWALLOWS.get(body[-1], "") and (into_quotes or not ends_quotation or punctuation == "."):
        return left + rest
    if into_quotes and ends_quotation and punctuation in ".,":
        end = max(len(body), *(left.rfind(mark) + 1 for mark in _SCRIPT_CLOSES))  # It is no part of a subscript.
        return left[:end] + punctuation + left[end:] + rest
    return left + right


def with_quotes(text: str, outer: tuple[str, str], inner: tuple[str, str]) -> str:
    """The text with each marked quotation between quotation marks: the `outer` pair and the `inner` by turns."""
    depth = 0

    def quotation_mark(found: re.Match[str]) -> str:
        nonlocal depth
        if found[0] == _CLOSE["quote"]:
            depth -= 1
            return inner[1] if depth % 2 else outer[1]
        depth += 1
        return outer[0] if depth % 2 else inner[0]

    return re.sub(f"[{_OPEN['quote']}{_CLOSE['quote']}]", quotation_mark, text)


def _capitalised(word: str) -> str:
    """The word with a capital first letter, unless that is Greek, in math, or the `d’` or `l’` of French."""
    return re.sub(r"^(?![dl]’)([^\w$]*)([^\W\d_α-ω])", lambda found: found[1] + found[2].upper(), word)


def _stays_lower_in_title(word: re.Match[str], is_last: bool) -> bool:
    """Whether title case leaves alone this word, which is not the title's first."""
    text, is_letter = word.string, len(word[0]) == 1
    starts_subtitle = text[: word.start()].rstrip(" " + _MARKS).endswith((":", "?", "!"))
    if starts_subtitle or (is_last and not is_letter):
        return False
    return word[0].strip(".,;:0123456789") in _LOWER_IN_TITLES or (is_letter and not text.startswith("-", word.end()))


def cased(text: str, case: str | None) -> str:
    """The text in one of CSL's text cases. A word that has a capital already is never changed, but by `lowercase`."""
    if not case:
        return text
    if case == "lowercase":
        return "".join(part if _NOCASE.match(part) else part.lower() for part in _NOCASE.split(text))
    if case == "uppercase":
        return text.upper()
    starts = [word.start() for word in _WORD.finditer(text)]

    def changed(word: re.Match[str]) -> str:
        if word[0] != word[0].lower() or text.endswith(_OPEN["nocase"], 0, word.start()):
            return word[0]
        if word.start() == starts[0] or case == "capitalize-all":
            return _capitalised(word[0])
        if case == "title" and not _stays_lower_in_title(word, is_last=word.start() == starts[-1]):
            return _capitalised(word[0])
        return word[0]

    return _WORD.sub(changed, text)
