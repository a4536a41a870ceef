"""Colours, spacing and fonts."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

NONE, TINY, SMALL, MEDIUM, LARGE, HUGE = 0, 4, 8, 12, 16, 24
ROW_PADDING = 6
DISABLED = "#8c939e"  # Recedes in both schemes.
FIRST_SIZE = QSize(1360, 860)


@dataclass(frozen=True)
class Scheme:
    window: str
    base: str
    stripe: str
    line: str
    text: str
    muted: str
    accent: str
    selection: str
    mark: str  # Behind a match.
    warning: str
    alert: str  # Behind a failure.
    series: tuple[str, ...]


LIGHT = Scheme(
    window="#f3f4f6", base="#ffffff", stripe="#f8f9fb", line="#d5d8de", text="#1c2026", muted="#565e6b",
    accent="#1a5bb8", selection="#d5e4fa", mark="#fbe9a0", warning="#8a4b00", alert="#fdeceb",
    series=("#3b76cc", "#1f8f78", "#c77d18", "#9460c2", "#c7566b", "#7b8494"),
)  # fmt: skip
DARK = Scheme(
    window="#24272d", base="#1a1c21", stripe="#1f2227", line="#3d424b", text="#e6e8ec", muted="#aab2bf",
    accent="#8ab9ff", selection="#28405f", mark="#4d4010", warning="#f2bb68", alert="#47272a",
    series=("#6aa1f0", "#4cc0a5", "#e3a64b", "#b990e3", "#e88798", "#98a1b1"),
)  # fmt: skip


def scheme() -> Scheme:
    return DARK if QGuiApplication.palette().base().color().lightness() < 128 else LIGHT


def apply(mode: str) -> None:
    """`mode` is `light`, `dark` or `system`. Qt's own switch does nothing on some platforms, so we set the palette."""
    system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    own = DARK if mode == "dark" or (mode == "system" and system_dark) else LIGHT
    palette = QPalette(QColor(own.window), QColor(own.window))
    role = QPalette.ColorRole
    texts = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (own.text, texts),
        (own.base, (role.Base, role.ToolTipBase)),
        (own.stripe, (role.AlternateBase,)),
        (own.line, (role.Mid, role.Dark)),
        (own.muted, (role.PlaceholderText,)),
        (own.accent, (role.Link, role.LinkVisited, role.Accent)),
        (own.selection, (role.Highlight,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    faded = QColor(own.muted)
    faded.setAlpha(150)
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded)
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)


def for_ticks(palette: QPalette) -> QPalette:
    """Fusion outlines a check box in a darker shade of the window, which cannot be seen in the dark."""
    palette.setColor(QPalette.ColorRole.Window, QColor(LIGHT.line))
    return palette


def heading_font() -> QFont:
    font = QGuiApplication.font()
    font.setBold(True)
    return font


def mono_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSizeF(QGuiApplication.font().pointSizeF() * 0.95)
    return font
