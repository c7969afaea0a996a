"""Finds controls that overlap, or that are too small for what they hold."""

from itertools import combinations

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSplitterHandle,
    QTabBar,
    QTabWidget,
    QToolBar,
    QToolButton,
    QWidget,
)

from forensic_gui.ui.widgets import Line

# Qt draws each of these from parts that lie on one another.
WHOLE = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTabBar)


def describe(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
    return f"{type(widget).__name__} {(text or widget.accessibleName())[:40]!r}"


def parts(widget):
    if isinstance(widget, QScrollArea):
        return [widget.widget()]
    if isinstance(widget, (*WHOLE, QAbstractScrollArea)):
        return []
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return [
        child
        for child in children
        if child.isVisible() and not child.isWindow() and not isinstance(child, QSplitterHandle)
    ]


def is_clipped(widget):
    """A `Line` ends in an ellipsis by design, and has its text in a tooltip."""
    if isinstance(widget, QLabel) and not isinstance(widget, Line):
        if widget.wordWrap():
            return bool(widget.text()) and widget.height() < widget.heightForWidth(widget.width())
        return widget.width() < widget.sizeHint().width()
    if isinstance(widget, QPlainTextEdit):
        return widget.viewport().height() < 3 * widget.fontMetrics().lineSpacing()
    if isinstance(widget, QAbstractButton):
        lower = widget.height() < widget.fontMetrics().height()
        return bool(widget.text()) and (lower or widget.width() < widget.sizeHint().width())
    if isinstance(widget, QLineEdit | QComboBox | QAbstractSpinBox):
        return widget.height() < widget.minimumSizeHint().height()
    if isinstance(widget, QTabBar | QToolBar):  # which then show arrows, to reach the rest
        arrows = [b for b in widget.findChildren(QToolButton) if not b.defaultAction()]
        return any(arrow.isVisible() for arrow in arrows)
    if isinstance(widget, QScrollArea):
        return widget.horizontalScrollBar().isVisible()
    return False


def layout_faults(widget):
    # A text that has just been set gets its room only when Qt next lays out.
    QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    if is_clipped(widget):
        yield f"{describe(widget)} is clipped"
    own = parts(widget)
    for part in own:
        if not isinstance(widget, QScrollArea) and not widget.rect().contains(part.geometry()):
            yield f"{describe(part)} sticks out of {describe(widget)}"
        yield from layout_faults(part)
    for one, other in combinations(own, 2):
        if one.geometry().intersects(other.geometry()) and not isinstance(widget, QTabWidget):
            yield f"{describe(one)} overlaps {describe(other)}"
