"""Light and dark."""

from functools import cache

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from forensic_gui.engine.preferences import Appearance
from forensic_gui.report import colours

_Role = QPalette.ColorRole
# Light, then dark.
_COLOURS = {
    _Role.Window: ("#F1F2F4", "#2A2D33"),
    _Role.Base: ("#FFFFFF", "#1C1E22"),
    _Role.AlternateBase: ("#F6F7F9", "#23262B"),
    _Role.Button: ("#F4F5F7", "#363A42"),
    _Role.ToolTipBase: ("#FFFFFF", "#363A42"),
    _Role.Highlight: ("#CFE3F5", "#2F4F6B"),
    _Role.Accent: (colours.SUSPECT, colours.SUSPECT),
    _Role.Link: ("#0B66A8", "#6DB9F0"),
    _Role.PlaceholderText: ("#626872", "#A3A9B3"),
}
_CHECK_BOX = ("#FFFFFF", "#565C68")
_TEXT = ("#1B1D21", "#E8EAED")
_TEXT_ROLES = (
    _Role.WindowText,
    _Role.Text,
    _Role.ButtonText,
    _Role.ToolTipText,
    _Role.HighlightedText,
)


def apply_appearance(appearance: Appearance) -> None:
    """Give the whole application the light or the dark palette."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = int(system_is_dark if appearance == "system" else appearance == "dark")
    palette = QPalette(QColor(_COLOURS[_Role.Button][dark]), QColor(_COLOURS[_Role.Window][dark]))
    for role, pair in _COLOURS.items():
        palette.setColor(role, QColor(pair[dark]))
    for role in _TEXT_ROLES:
        palette.setColor(role, QColor(_TEXT[dark]))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours.NEUTRAL))
    QApplication.setPalette(palette)
    # Fusion outlines a check box in a darker shade, which a dark window swallows.
    palette.setColor(_Role.Base, QColor(_CHECK_BOX[dark]))
    QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of Material Design's icons, in the present text colour unless another is given."""
    return _icon(name, colour or QApplication.palette().color(_Role.Text).name())


@cache
def _icon(name: str, colour: str) -> QIcon:
    found: QIcon = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=colours.NEUTRAL)
    return found


def tinted(colour: str, alpha: float) -> QColor:
    """A colour with an opacity from 0 to 1."""
    tint = QColor(colour)
    tint.setAlphaF(alpha)
    return tint
