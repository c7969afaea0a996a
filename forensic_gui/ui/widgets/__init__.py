"""Small widgets in which users' text stays text."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QGridLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QToolButton,
    QWidget,
)

from forensic_gui.report import colours
from forensic_gui.ui.widgets.theme import icon, tinted


def tooltip(text: str) -> str:
    """Text made safe for a tooltip, which Qt reads as HTML if it looks like HTML."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def label(
    text: str = "", *, bold: bool = False, quiet: bool = False, wrap: bool = True, scale: float = 1
) -> QLabel:
    """A label of plain text. A quiet one is grey, and `scale` enlarges its font."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    _style(made, bold=bold, quiet=quiet, scale=scale)
    return made


def heading(text: str = "") -> QLabel:
    """The chief statement of a stage."""
    return label(text, bold=True, scale=1.25)


def _style(widget: QWidget, *, bold: bool, quiet: bool, scale: float = 1) -> None:
    font = widget.font()
    font.setBold(bold)
    font.setPointSizeF(font.pointSizeF() * scale)
    widget.setFont(font)
    if quiet:
        widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)


_CUT_NUMBER = re.compile(r"\d[\d.,:]*…$")


class Line(QLabel):
    """One line that gives way with an ellipsis, however long a name is."""

    def __init__(self, *, bold: bool = False, quiet: bool = False) -> None:
        """A bold one is a title, and keeps its end, where names differ."""
        super().__init__()
        self.firm_width = 0
        """Up to so many pixels, its neighbours give way first."""
        self._elide = Qt.TextElideMode.ElideMiddle if bold else Qt.TextElideMode.ElideRight
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        _style(self, bold=bold, quiet=quiet)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(
            max(min(self.sizeHint().width(), self.firm_width), 30), self.fontMetrics().height()
        )

    @property
    def shown_text(self) -> str:
        """What fits. A number is shown whole or not at all, since a part reads as another."""
        text = self.fontMetrics().elidedText(self.text(), self._elide, self.width() + 1)
        return text if text == self.text() else _CUT_NUMBER.sub("…", text)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), self.shown_text)


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    """A push button that Enter does not press unless it has the focus."""
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


def toggle() -> QToolButton:
    """A flat button that stays down until it is clicked again."""
    made = QToolButton(autoRaise=True)
    made.setCheckable(True)
    return made


def tool_button(text: str = "", picture: QIcon | None = None) -> QToolButton:
    """A small button, with its text beside any icon."""
    made = QToolButton()
    made.setText(text)
    made.setIcon(picture or QIcon())
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def action_button(action: QAction) -> QToolButton:
    """A button that triggers an action, and takes its text, icon and availability from it."""
    made = tool_button()
    made.setDefaultAction(action)
    return made


def offer(place: QBoxLayout | QGridLayout, *actions: QAction) -> None:
    """Add a button for each action to a row, or to a grid of two columns."""
    for action in actions:
        made = action_button(action)
        if isinstance(place, QGridLayout):
            made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            place.addWidget(made, *divmod(place.count(), 2))
        else:
            place.addWidget(made)


def offer_while_available(row: QBoxLayout, action: QAction) -> None:
    """Add a button that is there only while its action is available."""
    row.addWidget(made := action_button(action))
    made.setVisible(action.isEnabled())
    action.enabledChanged.connect(made.setVisible)


BoxPart = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def _box(direction: QBoxLayout.Direction, parts: tuple[BoxPart, ...], margin: int) -> QBoxLayout:
    """A part may come with a stretch factor. None is empty space that stretches."""
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(6)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def column(*parts: BoxPart, margin: int = 0) -> QBoxLayout:
    """Parts from top to bottom. One may come with a stretch factor, and None is empty space."""
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin)


def row(*parts: BoxPart, margin: int = 0) -> QBoxLayout:
    """As `column`, from left to right."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin)


def holding(layout: QLayout) -> QWidget:
    """A widget that holds only this layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def spacer() -> QWidget:
    """An empty widget that takes any spare width."""
    widget = QWidget()
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """An area that holds this layout, and scrolls when it does not fit."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it follows the focus of what it holds
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(holding(layout))
    return area


def tabs(name: str, *pages: tuple[QWidget, str]) -> QTabWidget:
    """Pages under their titles. A screen reader calls the row of tabs `name`."""
    widget = QTabWidget()
    widget.tabBar().setAccessibleName(name)
    for page, title in pages:
        widget.addTab(page, title)
    return widget


def splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Parts whose borders can be dragged. Each comes with its share of any more room."""
    made = QSplitter(orientation, childrenCollapsible=False, handleWidth=5)
    for index, (widget, stretch) in enumerate(parts):
        made.addWidget(widget)
        made.setStretchFactor(index, stretch)
    if all(stretch for _, stretch in parts):
        made.setSizes([1000 * stretch for _, stretch in parts])
    return made


def clear(layout: QLayout) -> None:
    """Remove and delete a layout's widgets."""
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()


def tell(parent: QWidget, title: str, text: str) -> None:
    """Text of any length, in a dialog of its own."""
    dialog, page = QDialog(parent), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page.setAccessibleName(title)
    page.setPlainText(text)
    dialog.setLayout(column((page, 1), row(None, button("Close", dialog.reject)), margin=12))
    dialog.resize(720, 380)
    dialog.open()


class Banner(QFrame):
    """Cautions that must be seen. It hides when there are none."""

    def __init__(
        self, *, dismissible: bool = False, most: int = 4, informing: bool = False
    ) -> None:
        """It shows `most` lines, and a button for the rest. One that only informs is blue."""
        super().__init__()
        self._colour = colours.SUSPECT if informing else colours.CAUTION
        self._most = most
        self.lines: list[str] = []
        self._text = label()
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        mark = QLabel()
        mark.setPixmap(icon("information" if informing else "alert", self._colour).pixmap(16, 16))
        self._all = button("Show all", lambda: tell(self, "Cautions", "\n\n".join(self.lines)))
        self.box = row(mark, (self._text, 1), self._all)
        self.box.setContentsMargins(6, 2, 2, 2)
        if dismissible:
            self.box.addWidget(button("Dismiss", lambda: self.show_lines([])))
        self.setLayout(self.box)
        self.hide()

    def paintEvent(self, _: QPaintEvent) -> None:
        # A style sheet would stop the children from following the palette.
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tinted(self._colour, 0.17))

    def show_lines(self, lines: list[str]) -> None:
        self.lines = lines
        self._text.setText("\n".join(lines[: self._most]))
        self._all.setText(f"Show all {len(lines)}")
        self._all.setVisible(len(lines) > self._most)
        self.setVisible(bool(lines))
