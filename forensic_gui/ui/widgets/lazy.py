"""Panels whose content is costly, and so is made only while they are on show."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class LazyPanel(QWidget):
    """A panel that is brought up to date only while it is on show."""

    def invalidate(self) -> None:
        """Fill the panel now if it is on show. Otherwise that happens when it is shown."""
        if self.isVisible():
            self.fill()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.fill()

    def fill(self) -> None:
        """Bring the panel up to date. This must be cheap when nothing has changed."""
        raise NotImplementedError
