"""The search syntax, the shortcut list, and About."""

from functools import partial
from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from offprint import bundled
from offprint.ui.state.commands import Command, Section
from offprint.ui.state.state import State
from offprint.ui.widgets.dialogs import Dialog
from offprint.ui.widgets.document import Document, Page, paragraphs, toned
from offprint.version import __version__

_SCHOLAR_SITE = "https://www.semanticscholar.org"
_OTHER_KEYS = {
    "From the search box to the table": "Down",
    "Put the paper in the list with that number key, 1 to 9": "1",
    "Take it out of the numbered lists": "0",
    "Tick a filter; choose a year": "Space",
    "Widen the span of years": "Shift+Right",
    "Follow a link or a triple": "Return",
    "Run the SPARQL query": "Ctrl+Return",
}


def _show(parent: QWidget, title: str, characters: int, lines: int) -> Document:
    dialog, document = Dialog(parent, title), Document(title)
    dialog.arrange((document, 1), characters=characters, lines=lines)
    dialog.show()
    return document


def show_search_help(parent: QWidget, state: State) -> None:
    async def show() -> None:
        text = await state.tasks.read(bundled.SEARCH_HELP.read_text, "utf-8")
        document = _show(parent, "Search Syntax", 105, 38)
        document.setMarkdown(text.replace("\\|", "¦"))  # Qt would print the backslash that a table's cell needs.
        document.setHtml(document.toHtml().replace("¦", "|"))

    state.tasks.start(show)


def show_shortcuts(parent: QWidget, state: State) -> None:
    shortcuts = {}
    for section in Section:
        for command in state.commands.declared:
            if isinstance(command, Command) and command.section is section and command.keys:
                shortcuts[command.label.replace("&", "").removesuffix("…")] = command.keys_here
    rows = []
    for text, keys in (shortcuts | _OTHER_KEYS).items():
        shown = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
        rows.append(f"<tr><td>{escape(text)}</td><td>{toned(shown, 'muted')}</td></tr>")
    _show(parent, "Keyboard Shortcuts", 55, 38).show_page(f"<table>{''.join(rows)}</table>")


def show_about(parent: QWidget) -> None:
    page = Page()
    text = paragraphs(
        toned(f"Offprint {__version__}", "title"),
        "A desktop browser for dblp publication records.",
        f"The data is the work of the {page.web_link('dblp computer science bibliography', 'https://dblp.org')} "
        "team at Schloss Dagstuhl, who publish it under CC0. Offprint is not affiliated with them.",
        f"Fetched citation counts and their abstracts are from {page.web_link('Semantic Scholar', _SCHOLAR_SITE)}.",
        f"Citation styles come from the {page.web_link('Citation Style Language', 'https://citationstyles.org')} "
        "project (CC BY-SA 3.0), and icons from Phosphor (MIT). Built with Qt for Python (LGPL) and rdflib.",
    )
    _show(parent, "About Offprint", 60, 20).show_page(text, page)


def declare_commands(state: State, window: QWidget) -> None:
    state.commands.declare(
        Command("search_help", "&Search Syntax", Section.HELP, partial(show_search_help, window, state), "F1"),
        Command("shortcuts", "&Keyboard Shortcuts", Section.HELP, partial(show_shortcuts, window, state), "Ctrl+/"),
        Command(
            "about", "&About Offprint", Section.ABOUT, partial(show_about, window), role=QAction.MenuRole.AboutRole
        ),
    )
