"""Panels whose content is costly, and so is made only while they are on show."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class LazyPanel(QWidget):
    def invalidate(self) -> None:
        if self.isVisible():
            self.fill()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.fill()

    def fill(self) -> None:
        """Bring the panel up to date. This must be cheap when nothing has changed."""
        raise NotImplementedError
