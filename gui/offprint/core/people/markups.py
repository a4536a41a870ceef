"""HTML, Markdown and LaTeX, each as the few pieces that a publication list is made of."""

import html
import re
from collections.abc import Callable
from urllib.parse import quote

from msgspec import Struct

from offprint.core.formats.latex import writer as latex_writer
from offprint.core.records.identifiers import is_web_url
from offprint.core.records.model import Publication

Section = tuple[str, list[str]]  # A heading and its items, both already written in the markup.

_TITLE_TAG = re.compile(r"(</?(?:i|sub|sup)>)")
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>&|~$#^@{}]")
_MARKDOWN_LIST_MARKER = re.compile(r"^(\(?\w*)([.)](?= |$))|^()([-+:])")  # Would start a list inside the list.


class Markup(Struct, frozen=True):
    """A language to write a list in. `text` makes plain text safe; `bold`, `italic` and `document` take safe text."""

    label: str
    ending: str
    text: Callable[[str], str]
    bold: Callable[[str], str]
    italic: Callable[[str], str]
    title: Callable[[Publication], str]
    document: Callable[[str, list[Section]], str]


def _title_with_tags(record: Publication, text: Callable[[str], str]) -> str:
    """The title, with its italics, subscripts and superscripts as HTML tags."""
    if not record.markup:
        return text(record.title)
    pieces = _TITLE_TAG.split(record.markup)
    pieces[::2] = [text(html.unescape(piece)) for piece in pieces[::2]]
    return "".join(pieces)


def _address(record: Publication) -> str:
    return quote(record.link, safe=":/?#=&%@+,;~") if is_web_url(record.link) else ""


def _html_title(record: Publication) -> str:
    title, address = _title_with_tags(record, html.escape), _address(record)
    return f'<a href="{html.escape(address)}">{title}</a>' if address else title


def _html_document(heading: str, sections: list[Section]) -> str:
    lines = ["<!DOCTYPE html>", '<html lang="en">', "<head>", '<meta charset="utf-8">', f"<title>{heading}</title>"]
    lines += ["</head>", "<body>", f"<h1>{heading}</h1>"]
    for name, items in sections:
        lines += [f"<h2>{name}</h2>", "<ul>", *(f"<li>{item}</li>" for item in items), "</ul>"]
    return "\n".join([*lines, "</body>", "</html>", ""])


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", text)


def _markdown_title(record: Publication) -> str:
    title, address = _title_with_tags(record, _markdown_text), _address(record)
    return f"[{title}]({address})" if address else title


def _markdown_document(heading: str, sections: list[Section]) -> str:
    lines = [f"# {heading}"]
    for name, items in sections:
        lines += ["", f"## {name}", ""]
        lines += ["- " + _MARKDOWN_LIST_MARKER.sub(r"\1\3\\\2\4", item) for item in items]
    return "\n".join([*lines, ""])


def _latex_document(heading: str, sections: list[Section]) -> str:
    lines = [r"\documentclass{article}", latex_writer.STAND_IN_COMMANDS, r"\begin{document}", r"\raggedright"]
    lines.append(rf"\section*{{{heading}}}")
    for name, items in sections:
        lines += ["", rf"\subsection*{{{name}}}", r"\begin{itemize}"]
        for item in items:
            lines.append(rf"\item {{}}{item}" if item.startswith("[") else rf"\item {item}")  # Else it is a label.
        lines.append(r"\end{itemize}")
    return "\n".join([*lines, r"\end{document}", ""])


MARKUPS = {
    "html": Markup("HTML", "html", html.escape, "<b>{}</b>".format, "<i>{}</i>".format, _html_title, _html_document),
    "markdown": Markup(
        "Markdown", "md", _markdown_text, "**{}**".format, "*{}*".format, _markdown_title, _markdown_document
    ),
    "latex": Markup(
        "LaTeX",
        "tex",
        latex_writer.encode,
        r"\textbf{{{}}}".format,
        r"\emph{{{}}}".format,
        lambda record: latex_writer.in_ascii(latex_writer.title(record.title, record.markup)),
        _latex_document,
    ),
}
