"""What the window offers when nothing is open."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from forensic_gui.ui import widgets


class Welcome(QWidget):
    """The page of first actions and recent cases."""

    def __init__(self, actions: Sequence[QAction], open_case: Callable[[Path], None]) -> None:
        super().__init__()
        self._open_case = open_case
        title = widgets.label("Forensic GUI", bold=True)
        font = title.font()
        font.setPointSizeF(font.pointSizeF() * 2.2)
        title.setFont(font)
        buttons = [widgets.action_button(action) for action in actions]
        for button in buttons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(40, 40))
            button.setMinimumSize(150, 96)
        self._recent = widgets.column()
        hint = "Drop a questioned recording and the suspects' recordings here, or choose:"
        body = widgets.column(
            None,
            title,
            widgets.label(hint, quiet=True),
            widgets.row(*buttons),
            self._recent,
            None,
            None,
        )
        body.setSpacing(14)
        self.setLayout(widgets.row(None, body, None))

    def show_recent(self, cases: Sequence[str]) -> None:
        widgets.clear(self._recent)
        if cases:
            self._recent.addWidget(widgets.label("Recent cases", bold=True))
        for case in cases:
            short = self.fontMetrics().elidedText(case, Qt.TextElideMode.ElideLeft, 580)
            self._recent.addWidget(
                widgets.button(short.replace("&", "&&"), partial(self._open_case, Path(case)))
            )
