"""Chooses whose copy of the plan is shown, in a world where each unit runs its own."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from posh_arena.live.run import Run


class UnitBox(QComboBox):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName("Unit")
        self.setToolTip("Each unit runs its own copy of the plan. Choose one here, or click it on the map.")
        self._units: list[int] = []
        self.activated.connect(lambda at: self.chosen.emit(self._units[at]))
        self.hide()

    def refill(self, run: Run | None, player: int) -> None:
        units = sorted({*run.agents[player], run.agent(player)}) if run and run.has_units(player) else []
        if units != self._units:
            self._units = units
            self.clear()
            self.addItems([f"Unit {one}" for one in units])
        if run and units and not self.view().isVisible():
            self.setCurrentIndex(units.index(run.agent(player)))
        self.setVisible(bool(units))
