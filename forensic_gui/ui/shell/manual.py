"""The manual, beside the window. It needs no network and no browser."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from forensic_gui.base import manual
from forensic_gui.base.words import folded
from forensic_gui.ui import widgets

_PICTURE_WIDTH = 760


class Page(QTextBrowser):
    """Shows one page of the manual, from its Markdown."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Page")
        self.setSearchPaths([str(manual.folder())])
        self.document().setDocumentMargin(16)

    def show_page(self, name: str, anchor: str) -> None:
        # Qt misreads a table that directly follows code.
        self.setMarkdown(manual.text(name).replace("```\n\n|", "```\n\n&nbsp;\n\n|"))
        document, heading = self.document(), None
        block = document.begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and manual.anchor(block.text()) == anchor:
                heading = block
            self._dress(block)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                self._rule(frame)
        top = document.documentLayout().blockBoundingRect(heading).top() if heading else 0
        self.verticalScrollBar().setValue(int(top))

    def _dress(self, block: QTextBlock) -> None:
        """Qt sets Markdown with no room above headings, and pictures at their full size."""
        cursor, spaced = QTextCursor(block), block.blockFormat()
        if spaced.headingLevel() > 1:
            spaced.setTopMargin(18)
        if spaced.hasProperty(QTextFormat.Property.BlockCodeFence):
            spaced.setBackground(self.palette().window())
            spaced.setNonBreakableLines(False)
        cursor.setBlockFormat(spaced)
        cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
        if (picture := cursor.charFormat().toImageFormat()).isValid():
            image, scale = QImage(str(manual.folder() / picture.name())), self.devicePixelRatioF()
            picture.setWidth(width := min(image.width(), _PICTURE_WIDTH))
            image = image.scaledToWidth(
                round(width * scale), Qt.TransformationMode.SmoothTransformation
            )
            self.document().addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(picture.name()), image
            )
            cursor.setCharFormat(picture)

    def _rule(self, table: QTextTable) -> None:
        ruled = table.format()
        ruled.setBorderCollapse(True)
        ruled.setBorder(1)
        ruled.setBorderBrush(self.palette().mid())
        ruled.setCellPadding(4)
        ruled.setTopMargin(6)
        ruled.setBottomMargin(6)
        table.setFormat(ruled)


class Manual(QDialog):
    """The manual's window: a list of its pages, a search box and the page on show."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        titles = manual.pages()
        self._names = list(titles)
        self.search = QLineEdit(placeholderText="Search; Enter finds the next")
        self.search.setAccessibleName("Search")
        self.contents, self.page = QListWidget(), Page()
        self._nothing = widgets.label("No page has that.")
        self._nothing.hide()
        self.contents.setAccessibleName("Pages")
        self.contents.addItems(list(titles.values()))
        for part in (self.search, self.contents):
            part.setFixedWidth(30 * self.fontMetrics().horizontalAdvance("0"))
        self.contents.currentRowChanged.connect(lambda row: self.read(self._names[row]))
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find)
        self.setLayout(
            widgets.row(
                widgets.column(self.search, self._nothing, self.contents), (self.page, 1), margin=8
            )
        )
        self.resize(QSize(1100, 900).boundedTo(self.screen().availableSize() * 0.92))

    def read(self, name: str, anchor: str = "") -> None:
        """Come to the front and show a page, at one of its headings or at the top."""
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._names.index(name))
        self.show()
        self.raise_()
        self.page.show_page(name, anchor)

    def _follow(self, link: QUrl) -> None:
        name = link.path().removesuffix(".md") or self._names[self.contents.currentRow()]
        if name in self._names:
            self.read(name, link.fragment())
        else:  # the sample report
            QDesktopServices.openUrl(QUrl.fromLocalFile(manual.folder() / link.path()))

    def _filter(self, wanted: str) -> None:
        for row, name in enumerate(self._names):
            self.contents.setRowHidden(row, folded(wanted) not in folded(manual.text(name)))
        self._nothing.setVisible(all(map(self.contents.isRowHidden, range(len(self._names)))))

    def _find(self) -> None:
        """The next place on this page, or else the first on the next page that has one."""
        count, now = len(self._names), self.contents.currentRow()
        rows = ((now + step) % count for step in range(1, count + 1))
        for row in (row for row in rows if not self.contents.isRowHidden(row)):
            if self.page.find(self.search.text()):
                return
            self.read(self._names[row])
        self.page.find(self.search.text())
