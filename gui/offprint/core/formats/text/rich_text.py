"""Read the HTML and JATS tags and the entities that publishers leave in RIS and CSL-JSON. Any other `<` is text."""

import html
import re

from offprint.core.records.text import clean_title

_NAMES = r"i|b|u|em|strong|italic|bold|sub|inf|sup|sc|scp|span|p|br|(?:jats|mml):[\w-]++"
_ATTRIBUTES = r"(?:\s++[\w:-]++=[^<>]{0,500}+|\s*+/)?"
_TAG = re.compile(rf"(?i)(?:<|&lt;)(?P<closes>/?)(?P<name>{_NAMES}){_ATTRIBUTES}(?:>|&gt;)")
_SHOWN_AS = {"i": "i", "em": "i", "italic": "i", "sub": "sub", "inf": "sub", "sup": "sup"}
_BREAKS = ("p", "br", "title")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,9}|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")


def plain(text: str) -> str:
    """The text as it is printed, without tags."""
    return without_entities(_TAG.sub(lambda tag: " " if _name(tag) in _BREAKS else "", text))


def without_entities(text: str) -> str:
    """The text with a character in place of each HTML entity, such as `&apos;`."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def markup(title: str) -> str:
    """The title as HTML with its italics, subscripts and superscripts; empty if it has none, or they do not nest."""
    pieces = []
    open_tags: list[str] = []
    position = 0
    for tag in _TAG.finditer(title):
        name = _SHOWN_AS.get(_name(tag))
        if not name:
            continue
        if not tag["closes"]:
            open_tags.append(name)
        elif not open_tags or open_tags.pop() != name:
            return ""
        pieces.append(html.escape(plain(title[position : tag.start()]), quote=False))
        pieces.append(f"<{tag['closes']}{name}>")
        position = tag.end()
    if not pieces or open_tags:
        return ""
    return clean_title("".join(pieces) + html.escape(plain(title[position:]), quote=False))


def _name(tag: re.Match[str]) -> str:
    return tag["name"].lower().removeprefix("jats:")


def _character(entity: re.Match[str]) -> str:
    """An unknown entity stays, though HTML would read the `&not` of `&notes;`."""
    text = html.unescape(entity[0])
    return entity[0] if len(text) > 2 else text
