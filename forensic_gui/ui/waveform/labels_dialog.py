"""Which tier of a label file to import, and what its labels mean."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from forensic_gui.base.words import count
from forensic_gui.case.contents import RegionKind
from forensic_gui.case.edits import Mark
from forensic_gui.case.labels.speakers import tier_for_each_speaker
from forensic_gui.case.labels.tier import Tier
from forensic_gui.engine.regions import REGION_KINDS, chosen_marks, evident_meaning, marks_from
from forensic_gui.ui import widgets
from forensic_gui.ui.widgets.asking import Dialog

_MEANINGS: tuple[RegionKind | None, ...] = (None, *REGION_KINDS)
_MOST_LISTED = 100


def _meaning_box(name: str) -> QComboBox:
    box = QComboBox()
    box.addItems([meaning or "ignore" for meaning in _MEANINGS])
    box.setAccessibleName(name)
    return box


class LabelsDialog(Dialog):
    """Asks which tier to import, and what kind of region each of its labels means."""

    def __init__(
        self, parent: QWidget, tiers: Sequence[Tier], given: Callable[[list[Mark]], object]
    ) -> None:
        super().__init__(parent, "Import regions")
        named_for_kinds = all(map(evident_meaning, tiers))
        if not named_for_kinds and (speakers := tier_for_each_speaker(tiers)):
            tiers = [replace(speakers, name="Every tier, as a speaker"), *tiers]
        self._tiers = tiers
        self.tier = QComboBox()
        self.tier.setAccessibleName("Tier")
        for tier in tiers:
            size = count(len(tier.intervals), "point" if tier.points else "interval")
            self.tier.addItem(f"{tier.name} ({size})")
        if named_for_kinds:
            self.tier.addItem("Every tier, as its name says")
            self.tier.setCurrentIndex(len(tiers))
        self.rest = _meaning_box("Meaning of every label")
        self.meanings: dict[str, QComboBox] = {}
        self._table = QTableWidget(0, 3)
        self._table.setHorizontalHeaderLabels(["Label", "Count", "Meaning"])
        self._table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._table.verticalHeader().hide()
        self._table.setAccessibleName("Labels")
        self._table.setTabKeyNavigation(False)
        self._table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._summary = widgets.label(quiet=True)
        self.tier.currentIndexChanged.connect(self._list_labels)
        self.rest.currentIndexChanged.connect(self._set_all)
        top = widgets.row(
            widgets.label("Tier"),
            (self.tier, 1),
            widgets.label("Set all to", wrap=False),
            self.rest,
        )
        self._list_labels()
        self.ask(widgets.column(top, (self._table, 1), self._summary), lambda: given(self.marks()))

    def marks(self) -> list[Mark]:
        """The regions that the present choices give."""
        if self.tier.currentIndex() == len(self._tiers):
            return chosen_marks(self._tiers, None, {})
        tier = self._tiers[self.tier.currentIndex()]
        labels = {interval.label for interval in tier.intervals}
        return marks_from(
            tier, {t: _MEANINGS[self.meanings.get(t, self.rest).currentIndex()] for t in labels}
        )

    def _list_labels(self) -> None:
        tiers = self._tiers[self.tier.currentIndex() :][:1]
        counted = Counter(i.label for tier in tiers for i in tier.intervals).most_common(
            _MOST_LISTED
        )
        self.meanings = {}
        self._table.setRowCount(len(counted))
        for index, (text, number) in enumerate(counted):
            self._table.setItem(index, 0, QTableWidgetItem(text or "(no text)"))
            self._table.setItem(index, 1, QTableWidgetItem(str(number)))
            self.meanings[text] = _meaning_box(f"Meaning of {text}")
            self.meanings[text].currentIndexChanged.connect(self._summarise)
            self._table.setCellWidget(index, 2, self.meanings[text])
        self.rest.setEnabled(bool(tiers))
        self.rest.setCurrentIndex(_MEANINGS.index(evident_meaning(tiers[0]) if tiers else None))
        self._set_all()

    def _set_all(self) -> None:
        for box in self.meanings.values():
            box.blockSignals(True)
            box.setCurrentIndex(self.rest.currentIndex())
            box.blockSignals(False)
        self._summarise()

    def _summarise(self) -> None:
        kinds = Counter(mark.kind for mark in self.marks())
        self.ok.setEnabled(bool(kinds))
        text = ", ".join(f"{number} to {kind}" for kind, number in kinds.items())
        self._summary.setText(
            f"Regions: {text}." if kinds else "Give at least one label a meaning."
        )
