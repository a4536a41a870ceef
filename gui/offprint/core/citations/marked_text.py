"""The text that a citation style builds: plain characters, with noncharacters that mark its formatting.

Nothing is escaped until the end, so a record's own `<` can never be taken for markup.
"""

import html
import re

_TAGS = {
    "italic": ("<i>", "</i>"),
    "bold": ("<b>", "</b>"),
    "small-caps": ('<span style="font-variant:small-caps">', "</span>"),
    "underline": ("<u>", "</u>"),
    "sup": ("<sup>", "</sup>"),
    "sub": ("<sub>", "</sub>"),
    "quote": ("", ""),
}
_OPEN = {name: chr(0xFDD0 + number) for number, name in enumerate(_TAGS)}
_CLOSE = {name: chr(0xFDE0 + number) for number, name in enumerate(_TAGS)}
_MARKS = "".join([*_OPEN.values(), *_CLOSE.values()])
_HTML = {ord(marks[name]): _TAGS[name][side] for side, marks in enumerate((_OPEN, _CLOSE)) for name in _TAGS}
_PLAIN = dict.fromkeys(map(ord, _MARKS))
_SWALLOWS = {".": ".", ",": ",", "!": "!.:", "?": "?.:", ":": ":.", ";": ";:.", " ": " "}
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
    return _OPEN[style] + text + _CLOSE[style] if style in _TAGS and text else text


def plain(text: str) -> str:
    return text.translate(_PLAIN)


def as_html(text: str) -> str:
    return html.escape(text, quote=False).translate(_HTML)


def typeset(text: str) -> str:
    """A record's own text, with its quotations marked and its apostrophes curled."""
    return _QUOTATION.sub(lambda found: marked(found[1] or found[2], "quote"), plain(text)).replace("'", "’")


def from_markup(markup: str) -> str:
    """A title that has italics, subscripts or superscripts."""
    text = typeset(html.unescape(re.sub(r"<(/?\w+)>", "\ufdef\\1\ufdef", markup)))
    for tag, style in (("i", "italic"), ("sub", "sub"), ("sup", "sup")):
        text = text.replace(f"\ufdef{tag}\ufdef", _OPEN[style]).replace(f"\ufdef/{tag}\ufdef", _CLOSE[style])
    return re.sub("\ufdef/?\\w+\ufdef", "", text)


def glue(left: str, right: str, into_quotes: bool) -> str:
    """The two joined, with no doubled punctuation; `into_quotes` moves a comma or period inside a closing quote."""
    body = left.rstrip(_MARKS)
    if not body or not right:
        return left + right
    closing = left[len(body) :]
    quoted = _CLOSE["quote"] in closing
    if right[0] in _SWALLOWS.get(body[-1], "") and (into_quotes or not quoted or right[0] == "."):
        return left + right[1:]
    if into_quotes and quoted and right[0] in ".,":
        return body + right[0] + closing + right[1:]
    return left + right


def with_quotes(text: str, quotes: list[str]) -> str:
    """`quotes` are the outer opening and closing marks, then the inner ones."""
    depth = 0

    def mark(found: re.Match[str]) -> str:
        nonlocal depth
        closes = found[0] == _CLOSE["quote"]
        depth += -1 if closes else 1
        return quotes[depth % 2 * 2 + 1] if closes else quotes[(depth - 1) % 2 * 2]

    return re.sub(f"[{_OPEN['quote']}{_CLOSE['quote']}]", mark, text)


def _capital(word: str) -> str:
    return re.sub(r"^(?![dl]’)([^\w$]*)([^\W\d_α-ω])", lambda found: found[1] + found[2].upper(), word)


def cased(text: str, case: str | None) -> str:
    """One of CSL's text cases. A word that has a capital already is never changed, but by `lowercase`."""
    if case in ("lowercase", "uppercase"):
        return text.lower() if case == "lowercase" else text.upper()
    if not case:
        return text
    found = list(_WORD.finditer(text))

    def changed(word: re.Match[str]) -> str:
        first = word.start() == found[0].start()
        if word[0] != word[0].lower() or not (first or case in ("title", "capitalize-all")):
            return word[0]
        before = text[: word.start()].rstrip(" " + _MARKS)[-1:]
        small = word[0].strip(".,;:0123456789") in _LOWER_IN_TITLES or (
            len(word[0]) == 1 and text[word.end() :][:1] != "-"
        )
        last = word.start() == found[-1].start() and len(word[0]) > 1
        keep = case == "title" and small and not (first or last or before in ":?!")
        return word[0] if keep else _capital(word[0])

    return _WORD.sub(changed, text)
