"""What the keyboard needs beyond menus and Tab."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QWidget,
)

from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.tables import TableView


class SpaceKey(QObject):
    """Space plays, except on a control that the keyboard went to, which it must work."""

    def __init__(self, window: QWidget, application: QApplication) -> None:
        super().__init__(window)
        application.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, now: QWidget | None) -> None:
        if isinstance(now, QAbstractButton | QComboBox):
            now.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.gotFocus():
            if event.reason() == Qt.FocusReason.MouseFocusReason:
                watched.removeEventFilter(self)
        elif (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and event.key() == Qt.Key.Key_Space
        ):
            event.accept()
        return False


class LetterKeys(QObject):
    """A number box has no use for Space or a letter, so there they stay the window's commands."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        for box in window.findChildren(QAbstractSpinBox):
            box.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        return plain and (event.key() == Qt.Key.Key_Space or event.text().isalpha())


def next_pane(panes: Sequence[QWidget]) -> None:
    """Move the focus to the next visible pane: to its table, or else its first control."""
    shown, focus = [pane for pane in panes if pane.isVisible()], QApplication.focusWidget()
    holding = (
        n for n, pane in enumerate(shown) if focus and (pane is focus or pane.isAncestorOf(focus))
    )
    if shown:
        pane = shown[(next(holding, -1) + 1) % len(shown)]
        parts = [part for part in (pane, *pane.findChildren(QWidget)) if takes_tab(part)]
        tables = [part for part in parts if isinstance(part, TableView)]
        next(iter(tables or parts), pane).setFocus(Qt.FocusReason.TabFocusReason)


def takes_tab(widget: QWidget) -> bool:
    """Whether the Tab key can reach a widget now."""
    return (
        bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
        and widget.isVisible()
        and widget.isEnabled()
    )


def explain(window: QWidget) -> None:
    """Show what the pointer would be told, for whatever has the focus."""
    focus = QApplication.focusWidget()
    if isinstance(focus, TableView):
        text = focus.explanation()
    else:
        tip = (
            focus.currentIndex().data(Qt.ItemDataRole.ToolTipRole)
            if isinstance(focus, QAbstractItemView)
            else ""
        )
        while focus is not None and not tip:
            tip, focus = focus.toolTip(), focus.parentWidget()
        text = QTextDocumentFragment.fromHtml(tip or "").toPlainText()
    widgets.tell(
        window, "Explanation", text or "There is no more to say here. F1 opens the manual."
    )
