"""Selectable text with links that call back."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextOption
from PySide6.QtWidgets import QFrame, QTextBrowser

from offprint.core.records.identifiers import is_web_url
from offprint.ui.widgets import theme
from offprint.ui.widgets.controls import browse
from offprint.ui.widgets.labels import tooltip


class Page:
    """Collects the links of one page. Its methods take plain text and return HTML."""

    def __init__(self) -> None:
        self.targets: list[Callable[[], object]] = []

    def link(self, text: str, target: Callable[[], object], tip: str = "", tone: str = "") -> str:
        self.targets.append(target)
        number = len(self.targets) - 1
        return f'<a href="link:{number}" class="{tone}" title="{escape(tooltip(tip))}">{escape(text)}</a>'

    def web_link(self, text: str, url: str) -> str:
        return self.link(text, lambda: browse(url), url) if is_web_url(url) else escape(text)


def toned(text: str, tone: str) -> str:
    """Plain text as HTML. `tone` is a class of the style sheet below, such as `muted` or `title`."""
    return f'<span class="{tone}">{escape(text)}</span>'


def paragraphs(*parts: str) -> str:
    """Each piece of HTML that is not empty, as a paragraph."""
    return "".join(f"<p>{part}</p>" for part in parts if part)


def _style_sheet() -> str:
    colours, mono = theme.scheme(), theme.mono_font()
    return f"""
        a {{ color: {colours.accent}; text-decoration: none }}
        p {{ margin-top: {theme.NONE}px; margin-bottom: {theme.SMALL}px; line-height: 110% }}
        td {{ padding-right: {theme.MEDIUM}px; padding-bottom: {theme.TINY}px }}
        hr {{ background-color: {colours.line} }}
        .code {{ font-family: "{mono.family()}"; font-size: {mono.pointSizeF()}pt; white-space: pre-wrap }}
        .hanging {{ margin-left: {theme.HUGE}px; text-indent: -{theme.HUGE}px }}
        .title {{ font-size: {theme.title_font().pointSizeF()}pt; font-weight: bold }}
        .heading {{ font-weight: bold }}
        .caption {{ font-size: {theme.small_font().pointSizeF()}pt; font-weight: bold; color: {colours.muted} }}
        .muted, a.muted {{ color: {colours.muted} }}
        .warning {{ color: {colours.warning} }}
        .good {{ color: {colours.good} }}
        .marked {{ background-color: {colours.mark} }}
        .removed {{ background-color: {colours.alert}; text-decoration: line-through }}
        .added {{ background-color: {colours.mark} }}
        .text, a.text {{ color: {colours.text} }}
    """


class Document(QTextBrowser):
    """`grows` makes it as high as its text, for use in a column that scrolls."""

    _html = ""
    _is_writing = False

    def __init__(self, name: str, grows: bool = False) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.document().setDocumentMargin(theme.NONE if grows else theme.MEDIUM)
        self.page = Page()
        self._grows = grows
        self.anchorClicked.connect(self._follow)
        if grows:
            self.viewport().setAutoFillBackground(False)
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.document().documentLayout().documentSizeChanged.connect(self._grow)

    def _grow(self) -> None:
        if not self._is_writing:  # The document is empty for a moment then, and its column would jump.
            self.setFixedHeight(int(self.document().size().height()) + 1)

    def show_page(self, html: str, page: Page | None = None) -> None:
        """Show HTML whose links were made by `page`."""
        self._html, self.page = html, page or Page()
        self.document().setDefaultStyleSheet(_style_sheet())
        self._is_writing = True
        self.setHtml(html)
        self._is_writing = False
        if self._grows:
            self._grow()

    def _follow(self, url: QUrl) -> None:
        if url.scheme() == "link":
            self.page.targets[int(url.path())]()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange and self._html:
            self.show_page(self._html, self.page)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # Ctrl+C copies selected text; with none, it is the window's.
            event.setAccepted(event.matches(QKeySequence.StandardKey.Copy) and self.textCursor().hasSelection())
            return event.isAccepted()
        return super().event(event)
