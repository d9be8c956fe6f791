"""The History tab: a plan's earlier comparisons and tournaments."""

import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from abode.debugger.model.target import DebugTarget
from abode.style import widgets
from abode.style.keys import FocusedShortcuts
from posh_arena.experiments.history import Entry, History

_EMPTY = "Each comparison and tournament that is played to its end is listed here, with the plan as it was."


class HistoryTab(QWidget):
    """Lists a history, the latest first. An entry can be opened, compared with, or restored as an edit."""

    opened = Signal(object)  # an `Entry`
    baseline_chosen = Signal(object)

    def __init__(self, target: DebugTarget, history: History) -> None:
        super().__init__()
        self._target, self._history = target, history
        self._listed: list[Entry] = []
        self.table = widgets.set_properties(
            QTreeWidget(), rootIsDecorated=False, wordWrap=True, accessibleName="History"
        )
        self.table.setHeaderLabels(["When", "Plan", "Result"])
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hint, self._bar = widgets.label(_EMPTY, "hint", wraps=True), QWidget()
        buttons = (
            widgets.button("Show the results", self._open),
            widgets.button("Compare with it", lambda: self.baseline_chosen.emit(self._entry)),
            widgets.button(
                "Restore it", self._restore, tip="Replace the plan's text, as an edit that can be undone"
            ),
        )
        widgets.row(self._bar, *buttons, None)
        widgets.column(self, self._hint, self._bar, self.table, spacing=8)
        self.table.itemDoubleClicked.connect(self._open)
        FocusedShortcuts(self.table).add("Return, Enter", self._open)

    def refresh(self) -> None:
        """List the entries, and say which have the plan as it is now."""
        entries, (text, used) = self._history.entries[::-1], self._target.plan_texts
        row = max(self.table.currentIndex().row(), 0) if entries == self._listed else 0
        self._listed = entries
        self.table.clear()
        for entry in entries:
            plan = f"version {entry.revision}" + "\n(as it is now)" * (
                (entry.text, entry.used) == (text, dict(used))
            )
            result = entry.figure + (f", against {entry.opponents}" if entry.opponents else "")
            cells = when(entry), plan, f"{result}\n{entry.outcome or 'Measured alone.'}"
            item = QTreeWidgetItem(self.table, cells)
            for column in range(len(cells)):
                item.setTextAlignment(column, Qt.AlignmentFlag.AlignTop)
        for column in 0, 1:
            self.table.resizeColumnToContents(column)
        self.table.setCurrentIndex(self.table.model().index(row, 0))
        self._hint.setVisible(not entries)
        self._bar.setEnabled(bool(entries))

    @property
    def _entry(self) -> Entry:
        return self._listed[self.table.currentIndex().row()]

    def _open(self) -> None:
        if self._listed:
            self.opened.emit(self._entry)

    def _restore(self) -> None:
        page, entry = self._target.page, self._entry
        page.commit()
        if (before := page.document.text) != entry.text:
            page.document.replace_text(f"return to version {entry.revision}", entry.text)
            page.change_notice.announce(f"This is version {entry.revision} again.", before)
        if dict(self._target.plan_texts.used) != entry.used:
            page.notice.notify(
                "The files that it uses have changed since that version, and stay as they are."
            )


def when(entry: Entry) -> str:
    """Return the day and the time at which an entry was played."""
    return time.strftime("%d %b %H:%M", time.localtime(entry.time)).lstrip("0")
