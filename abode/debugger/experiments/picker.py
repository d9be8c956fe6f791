"""`PlanPicker`, a drop-down list in which several plans can be ticked."""

from collections.abc import Callable, Sequence
from html import escape
from os.path import isfile
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QComboBox, QListWidgetItem, QWidget

from abode import dialogs
from abode.style import widgets
from abode.style.keys import FocusedShortcuts
from posh.plan.used_files import GAUNTLET, gauntlet_plans

_KEY = Qt.ItemDataRole.UserRole + 1
_POPUP_WIDTH, _POPUP_HEIGHT = 270, 440


class PlanPicker(QComboBox):
    """Chooses plans by their names or files. `offered` gives the names, and `nothing` what no choice reads.

    If they include the gauntlet's plans, one more item stands for all of those.
    """

    changed = Signal()  # by the user

    def __init__(
        self,
        name: str,
        offered: Callable[[], Sequence[str]],
        nothing: Callable[[], str],
        folder: Callable[[], Path],
    ) -> None:
        super().__init__(minimumContentsLength=7)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(name)
        self.chosen: list[str] = []
        self._offered, self._nothing, self._folder = offered, nothing, folder
        self.popup = widgets.panel(QWidget(self, Qt.WindowType.Popup), "completions")
        self.list, bar = widgets.PickList(name), QWidget()
        buttons = {"A file…": self._browse, "Clear": lambda: self._change([]), "Done": self.popup.hide}
        *left, done = (widgets.button(text, act, flat=True) for text, act in buttons.items())
        widgets.row(bar, *left, None, done, spacing=0)
        widgets.column(self.popup, self.list, bar, margins=(4, 4), spacing=2)
        # The picker keeps the ticks itself, so that a click anywhere on a row, Enter and Space all toggle it.
        self.list.picked.connect(lambda row: self.toggle(self.list.item(row).data(_KEY)))
        FocusedShortcuts(self.list).add("Space", self.list.pick)
        self.addItem("")

    def choose(self, plans: Sequence[str]) -> None:
        """Tick these plans alone. One that is neither offered nor a file is left out."""
        offered = self._offered()
        self.chosen = [one for one in dict.fromkeys(plans) if one in offered or isfile(one)]  # noqa: PTH113
        self.refresh()

    def toggle(self, key: str) -> None:
        """Tick or untick a plan, or all of the gauntlet."""
        plans = list(gauntlet_plans()) if key == GAUNTLET else [key]
        others = [one for one in self.chosen if one not in plans]
        self._change(others if set(plans) <= set(self.chosen) else others + plans)

    def refresh(self) -> None:
        """Update the summary of the choice, and the ticks."""
        names, gauntlet = [Path(one).stem for one in self.chosen], gauntlet_plans()
        self.setToolTip(f"<p>{escape(', '.join(names))}</p>" if names else "")
        if has_gauntlet := gauntlet.keys() <= set(self.chosen):
            names = ["the gauntlet", *(Path(one).stem for one in self.chosen if one not in gauntlet)]
        first, more = names[0] if names else self._nothing(), len(names) - 1
        self.setItemText(0, f"{first} + {more}" if more > 0 else first)
        for item in map(self.list.item, range(self.list.count())):
            ticked = has_gauntlet if item.data(_KEY) == GAUNTLET else item.data(_KEY) in self.chosen
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def showPopup(self) -> None:
        offered, gauntlet = self._offered(), gauntlet_plans()
        texts = {one: Path(one).name for one in self.chosen if one not in offered}
        texts |= {one: one for one in offered if one not in gauntlet}
        if gauntlet.keys() <= set(offered):
            texts = {GAUNTLET: f"The gauntlet ({len(gauntlet)} plans)", **texts}
        self.list.clear()
        for key, text in (texts | {one: f"{one}  (gauntlet)" for one in offered if one in gauntlet}).items():
            item = QListWidgetItem(text, self.list)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setData(_KEY, key)
        self.refresh()
        height = min(self.list.count() * max(self.list.sizeHintForRow(0), 0) + 50, _POPUP_HEIGHT)
        self.popup.resize(max(self.width(), _POPUP_WIDTH), height)
        self.popup.move(self.mapToGlobal(QPoint(0, self.height())))
        self.popup.show()
        self.list.setFocus()

    def _change(self, plans: list[str]) -> None:
        self.choose(plans)
        self.changed.emit()

    def _browse(self) -> None:
        self.popup.hide()
        paths = dialogs.files_to_open(self, "Choose plans", self._folder(), dialogs.PLANS)
        self._change([*self.chosen, *map(str, paths)])
