"""The panel beside the plan in Compare mode."""

import time
from collections.abc import Iterable
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from abode.debugger.experiments.compare_tab import CompareTab
from abode.debugger.experiments.history_tab import HistoryTab, when
from abode.debugger.experiments.series_tab import TournamentTab
from abode.debugger.experiments.setup import ExperimentSetup
from abode.debugger.experiments.tune_tab import TuneTab
from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.match_options import MatchOptionsForm
from abode.style import widgets
from abode.style.tabs import Tabs
from abode.style.theme import Theme
from posh_arena.experiments.history import Entry, History, Series
from posh_arena.match.model import LoadedContender
from posh_arena.recording.format import RecordedContender

TabName = Literal["Compare", "Tournament", "Tune", "History"]


class ExperimentPanel(QWidget):
    """The tabs of Compare mode, above which go the match options. Only the tab in view is kept up to date."""

    match_chosen = Signal(object, int, float)  # as that of `SeriesTab`

    def __init__(self, target: DebugTarget, options: MatchOptionsForm) -> None:
        super().__init__()
        self._page = page = target.page
        self.history = History(page.store.history_folder)
        self.setup = setup = ExperimentSetup(target, options)
        self.compare, self.tournament = CompareTab(setup, self.history), TournamentTab(setup)
        self.tune, self.history_tab = TuneTab(setup), HistoryTab(target, self.history)
        self._tabs: dict[str, CompareTab | TournamentTab | TuneTab | HistoryTab] = {
            "Compare": self.compare,
            "Tournament": self.tournament,
            "Tune": self.tune,
            "History": self.history_tab,
        }
        self.tabs, self._options = Tabs("Kinds of experiment", self._tabs), QWidget()
        self.tabs.bar.setObjectName("mode_tabs")
        self.tabs.insert_between(self._options)
        self.options_slot = widgets.row(self._options)
        widgets.column(widgets.panel(self), self.tabs, margins=(12, 8))
        for tab in self.compare, self.tournament:
            tab.match_chosen.connect(self.match_chosen)
            tab.completed.connect(self._record)
        for signal in self.tabs.switched, setup.changed, page.document.checked, page.file.synced:
            signal.connect(self.refresh)
        self.history_tab.opened.connect(self._open_entry)
        self.history_tab.baseline_chosen.connect(self._compare_with)
        page.released.connect(self.stop)
        setup.follow_world()

    def show_tab(self, name: TabName) -> None:
        self.tabs.show_page(self._tabs[name])

    def tune_numbers(
        self, names: Iterable[str], opponent: LoadedContender | RecordedContender | None
    ) -> None:
        """Start a tuning of only some numbers, against an opponent if that can be found."""
        if opponent and not self.tune.bar.running:
            self.setup.meet(opponent.name, opponent.file)
        self.show_tab("Tune")
        self.tune.start_with(names)

    def refresh(self) -> None:
        """Update the tab in view."""
        if self.isVisible():
            self.history.follow(self._page.file.path)
            self._options.setVisible(self.tabs.page is not self.history_tab)
            next(tab for tab in self._tabs.values() if tab is self.tabs.page).refresh()

    def stop(self) -> None:
        """Cancel every experiment, and end its workers."""
        for tab in self.compare, self.tournament, self.tune:
            tab.bar.stop()

    def set_theme(self, theme: Theme) -> None:
        for tab in self._tabs.values():
            tab.set_theme(theme)
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.setup.follow_world()
        self.refresh()

    def _record(self, series: Series) -> None:
        self.history.follow(self._page.file.path)
        try:
            self.history.add(series, time.time())
        except OSError as error:
            self._page.notified.emit(f"The history could not be saved: {error.strerror}.")
        else:
            if not self.isVisible():
                self._page.notified.emit(f"The {series.kind} of {self._page.file.title} has finished.")
        self.refresh()

    def _open_entry(self, entry: Entry) -> None:
        tab = self.compare if entry.kind == "comparison" else self.tournament
        if tab.bar.running:
            self._page.notified.emit(f"Cancel the {entry.kind} that is playing, to show an earlier one.")
            return
        try:
            tab.show_series(
                entry.series(), f"This is version {entry.revision}, as it played on {when(entry)}."
            )
        except ValueError:
            self._page.notice.notify("The results of that entry of the history are damaged.")
        else:
            self.tabs.show_page(tab)

    def _compare_with(self, entry: Entry) -> None:
        self.show_tab("Compare")
        self.compare.compare_with(entry)
