"""A document's pages, one under another."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt
from PySide6.QtGui import QPalette, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListView, QStyledItemDelegate

from forensic_gui.ui.widgets.tables import Index


class Pages(QAbstractListModel):
    """Only the pages in view are decoded."""

    def __init__(self, pictures: list[bytes], scale: float) -> None:
        super().__init__()
        self.pictures, self._scale = pictures, scale
        self._page = lru_cache(8)(self._decode)

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.pictures)

    def data(self, index: Index, role: int = 0) -> Any:
        return self._page(index.row()) if role == Qt.ItemDataRole.DecorationRole else None

    def _decode(self, number: int) -> QPixmap:
        page = QPixmap()
        page.loadFromData(self.pictures[number])
        page.setDevicePixelRatio(self._scale)
        return page


class _Centred(QStyledItemDelegate):
    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        option.decorationPosition = option.Position.Top


class PagesView(QListView):
    """Shows pages, and keeps its place when they are replaced."""

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True, spacing=8)
        self.pages = Pages([], 1)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setItemDelegate(_Centred(self))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Mid)
        self.verticalScrollBar().setSingleStep(40)

    def show_pages(self, pictures: list[bytes], scale: float) -> None:
        """`scale` is the pictures' pixels to each of the screen's logical ones."""
        position, pages = self.verticalScrollBar().value(), Pages(pictures, scale)
        self.setModel(pages)
        self.pages = pages
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)
