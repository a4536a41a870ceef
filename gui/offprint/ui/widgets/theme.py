"""Colours, spacing and fonts."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from offprint import bundled
from offprint.session.lists import COLOURS

NONE, TINY, SMALL, MEDIUM, LARGE, HUGE = 0, 4, 8, 12, 16, 24
ROW_PADDING = 6
RADIUS = 6
DISABLED = "#8c939e"  # Recedes in both schemes.
FIRST_SIZE = QSize(1360, 860)


@dataclass(frozen=True)
class Scheme:
    """The colours of the light or the dark theme. Elsewhere, a *tone* is the name of one of them."""

    window: str  # Behind the bars and the sidebar.
    base: str  # Behind what is read.
    stripe: str  # Behind cards and every other row.
    hover: str
    line: str  # Between panes and rows.
    edge: str  # Around fields and buttons.
    text: str
    muted: str
    accent: str  # Links and focus.
    solid: str  # Behind white: the main button, a tick.
    selection: str
    mark: str  # Behind a match.
    warning: str
    good: str
    star: str
    alert: str  # Behind a failure.
    series: tuple[str, ...]  # For charts, and in the order of `COLOURS` for lists.

    def colour(self, tone: str) -> QColor:
        return QColor(getattr(self, tone))

    def list_colour(self, name: str) -> QColor:
        """The shade for a list's colour, or for a list without one."""
        return QColor(self.series[COLOURS.index(name)] if name in COLOURS else self.muted)


LIGHT = Scheme(
    window="#f4f5f7", base="#ffffff", stripe="#f7f8fa", hover="#e9ecf1", line="#e0e3e8", edge="#c3c8d1",
    text="#1c2026", muted="#565e6b", accent="#1a5bb8", solid="#2563c9", selection="#dce8fb", mark="#fcefb4",
    warning="#8a4b00", good="#14663f", star="#d9930d", alert="#fdeceb",
    series=("#4a82d4", "#1f8f78", "#d69a3c", "#9460c2", "#c7566b", "#7b8494"),
)  # fmt: skip
DARK = Scheme(
    window="#22252b", base="#191b20", stripe="#1f2227", hover="#2e323a", line="#32363e", edge="#4b515c",
    text="#e6e8ec", muted="#aab2bf", accent="#8ab9ff", solid="#2f6bd0", selection="#263c59", mark="#4a3f14",
    warning="#f2bb68", good="#7ad3a5", star="#f0b93f", alert="#47272a",
    series=("#5b90dd", "#4cc0a5", "#d9a04a", "#b990e3", "#e88798", "#98a1b1"),
)  # fmt: skip


_applied = LIGHT


def scheme() -> Scheme:
    """The scheme in use."""
    return _applied


def _palette(colours: Scheme) -> QPalette:
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    role = QPalette.ColorRole
    text_roles = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)
    roles_by_colour = {
        colours.text: text_roles,
        colours.base: (role.Base, role.ToolTipBase),
        colours.stripe: (role.AlternateBase,),
        colours.line: (role.Mid, role.Dark),
        colours.muted: (role.PlaceholderText,),
        colours.accent: (role.Link, role.LinkVisited, role.Accent),
        colours.selection: (role.Highlight,),
    }
    for colour, roles in roles_by_colour.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    return palette


@cache
def _style_sheet(colours: Scheme) -> str:
    template = Template((bundled.RESOURCES / "window.qss").read_text("utf-8"))
    sizes = {"tiny": TINY, "small": SMALL, "medium": MEDIUM, "huge": HUGE}
    marks = (bundled.RESOURCES / "marks").as_posix()
    return template.substitute(asdict(colours), marks=marks, disabled=DISABLED, **sizes)


def apply_colours(mode: str) -> None:
    """`mode` is `light`, `dark` or `system`. Qt's own switch does nothing on some platforms, so we set the palette."""
    global _applied
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _applied = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
    if not _application().styleSheet():
        QApplication.setStyle("Fusion")
    if _application().styleSheet() != _style_sheet(_applied):
        QApplication.setPalette(_palette(_applied))


def apply_style_sheet() -> None:
    """Best done after a window's widgets are in place: under a style sheet, each move of one styles it anew."""
    if _application().styleSheet() != _style_sheet(_applied):
        _application().setStyleSheet(_style_sheet(_applied))


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def heading_font() -> QFont:
    font = QGuiApplication.font()
    font.setBold(True)
    return font


def title_font() -> QFont:
    font = heading_font()
    font.setPointSizeF(font.pointSizeF() * 1.3)
    return font


def small_font() -> QFont:
    """For marks and captions."""
    font = QGuiApplication.font()
    font.setPointSizeF(font.pointSizeF() * 0.9)
    return font


def mono_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(small_font().pointSizeF())
    return font
