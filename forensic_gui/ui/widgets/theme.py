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
    _Role.Window: ("#F1F3F6", "#272A30"),
    _Role.Base: ("#FFFFFF", "#1C1E22"),
    _Role.AlternateBase: ("#F7F8FA", "#212429"),
    _Role.Button: ("#FBFCFD", "#363A42"),
    _Role.Mid: ("#CDD2DA", "#474C56"),
    _Role.ToolTipBase: ("#FFFFFF", "#363A42"),
    _Role.Highlight: ("#D6E7F7", "#2F4F6B"),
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
_STYLE_SHEET = """
QToolBar {{ border: none; border-bottom: 1px solid {Mid}; padding: 2px 4px; spacing: 1px; }}
QToolBar::separator {{ background: {Mid}; width: 1px; margin: 5px 6px; }}
QStatusBar {{ border-top: 1px solid {Mid}; }}
QStatusBar::item {{ border: none; }}
QSplitter::handle {{ background: {Window}; }}
QSplitter::handle:hover {{ background: {Mid}; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {Mid}; top: -1px; }}
QTabBar::tab {{
    padding: 6px 9px 5px; color: {PlaceholderText};
    border: none; border-bottom: 2px solid transparent;
}}
QTabBar::tab:hover, QTabBar::tab:selected {{ color: {Text}; }}
QTabBar::tab:selected {{ border-bottom-color: {Accent}; }}
QTabBar::tab:selected:focus {{ background: {Highlight}; }}
QHeaderView {{ background: {Base}; }}
QHeaderView::section {{
    padding: 3px 4px; border: none; border-bottom: 1px solid {Mid};
    background: {Base}; color: {PlaceholderText};
}}
QPushButton, QToolButton {{
    border: 1px solid {Mid}; border-radius: 4px; background: {Button}; padding: 3px 10px;
}}
QToolButton {{ padding: 1px 4px; }}
QToolBar QToolButton {{ padding: 2px 4px; }}
QToolButton[autoRaise="true"] {{ border-color: transparent; background: transparent; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QDialogButtonBox QPushButton {{ min-width: 60px; }}
QPushButton:hover, QPushButton:focus, QPushButton:default, QToolButton:hover, QToolButton:focus {{
    border-color: {Accent};
}}
QPushButton:pressed, QPushButton:default, QToolButton:pressed, QToolButton:checked {{
    background: {Highlight};
}}
QToolButton:checked:disabled {{ background: transparent; }}
QPushButton:disabled {{ border-color: {Mid}; background: transparent; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 12px; }}
QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{
    background: {Mid}; border-radius: 4px; margin: 2px; min-width: 28px; min-height: 28px;
}}
QScrollBar::handle:vertical {{ min-width: 0; }}
QScrollBar::handle:horizontal {{ min-height: 0; }}
QScrollBar::handle:hover {{ background: {PlaceholderText}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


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
    if QApplication.palette().color(_Role.Window) != palette.color(_Role.Window):
        QApplication.setPalette(palette)
        # Fusion outlines a check box in a darker shade, which a dark window swallows.
        palette.setColor(_Role.Base, QColor(_CHECK_BOX[dark]))
        QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]


def style_sheet() -> str:
    """Flat buttons, tabs and bars, in the present palette.

    Give it to a window once that is built: under a style sheet, assembling widgets is slow.
    """
    palette = QApplication.palette()
    named = (*_COLOURS, _Role.Text)
    return _STYLE_SHEET.format_map({role.name: palette.color(role).name() for role in named})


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
