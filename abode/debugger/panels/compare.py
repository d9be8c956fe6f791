"""Compare mode: the edited plan against its saved version, on the same seeds and sides."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QSpinBox, QTreeWidget, QTreeWidgetItem, QWidget

from abode.app.page import Page
from abode.debugger.panels.compare_chart import Chart
from abode.debugger.panels.match_options import Choices
from abode.style import widgets
from posh_arena.live.comparison import LiveComparison
from posh_arena.live.protocol import Compare
from posh_arena.timefmt import format_time
from posh_arena.tournament.comparison import Comparison, Pair, compare_rows, pairs_of
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import DEFAULT_MATCHES

_COLUMNS = ("Seed", "Side", "Edited", "Saved", "")
_SAVED = _COLUMNS.index("Saved")
_VERDICTS = {
    "better": "▲ The edit is better.",
    "worse": "▼ The edit is worse.",
    "not yet known": "It is not yet known which is better.",
}


def _told(row: Row) -> str:
    score = "" if row.score is None else f", score {row.score:,g}"
    return f"{row.outcome} at {format_time(row.game_seconds)}{score}"


class ComparePanel(QWidget):
    wanted = Signal()  # the user asks for a comparison
    match_chosen = Signal(object, int)  # and the player whose plan is the one compared

    def __init__(self, page: Page, choices: Choices) -> None:
        super().__init__()
        self._page, self._choices = page, choices
        self.trial: LiveComparison | None = None
        self.found: Comparison | None = None
        self._history: list[Comparison] = []
        self._pairs: list[Pair] = []
        self._judged = ""
        self.matches = widgets.set_properties(QSpinBox(), minimum=2, maximum=2000, value=DEFAULT_MATCHES)
        self.matches.setAccessibleName("Matches for each plan")
        self.button = widgets.set_properties(QPushButton("Compare"), objectName="primary")
        self.progress = widgets.set_properties(QProgressBar(), textVisible=False, maximumHeight=6, value=0)
        self.verdict, self.detail = widgets.label(name="verdict", wraps=True), widgets.label(wraps=True)
        self.chart = Chart()
        self.table = widgets.set_properties(QTreeWidget(), rootIsDecorated=False, accessibleName="Matches")
        self.table.setHeaderLabels(_COLUMNS)
        self._hint = widgets.label("Double-click a result to open its match in the debugger.", "hint")
        top, second = QWidget(), QWidget()
        self.seat = widgets.row(top)
        widgets.row(second, self.button, self.matches, widgets.label("matches each", "hint"), None)
        parts = top, second, self.progress, self.verdict, self.detail, self.chart, self.table, self._hint
        layout = widgets.column(widgets.panel(self), *parts, None, margins=(12, 6), spacing=9)
        layout.setStretchFactor(self.table, 1000)
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._update)
        self.button.clicked.connect(self._press)
        self.table.itemActivated.connect(self._open)

    def start(self, text: str) -> None:
        self.stop()
        self._judged, self._history, self._pairs, self.found = text, [], [], None
        self.table.clear()
        self.trial = LiveComparison(
            Compare(self._choices.request(text), self._page.keeper.saved, self.matches.value())
        )
        self.progress.setRange(0, 2 * self.matches.value())
        self._timer.start()
        self.refresh()

    def stop(self) -> None:
        self._timer.stop()
        if self.trial:
            self.trial.stop()

    def refresh(self) -> None:
        trial, found, text = self.trial, self.found, self._page.document.text
        running, edited = bool(trial and trial.running), text != self._page.keeper.saved
        self.button.setText("Cancel" if running else "Compare")
        self.button.setEnabled(running or edited)
        self.progress.setValue(len(trial.rows) if trial else 0)
        for part in self.chart, self.table, self._hint:
            part.setVisible(found is not None)
        verdict, lines = (
            "Is the edit better?",
            ["This plays the edited plan and its saved version on the same seeds."],
        )
        if found and trial:
            # Looking at every step for a verdict would find false ones.
            whole = len(trial.rows) == self.progress.maximum()
            count = f"{found.matches} of {self.progress.maximum() // 2}"
            verdict = _VERDICTS[found.verdict] if whole else f"{'Playing' if running else 'Stopped'}: {count}"
            lines = [self._figures(found), "The plan has been edited since." * (text != self._judged)]
        elif trial and running:
            verdict = trial.waiting or "Playing…"
        if trial and trial.problem:
            verdict, lines = "The comparison stopped.", [trial.problem]
        if not (running or edited or found):
            lines.append("There are no unsaved edits yet, so there is nothing to compare.")
        self.verdict.setText(verdict)
        self.detail.setText(" ".join(filter(None, lines)))

    def _written(self, value: float | None, sign: str = "+") -> str:
        style = ",.1f" if self.found and self.found.measure == "score" else ".0%"
        return "unknown" if value is None else format(value, sign + style)

    def _figures(self, found: Comparison) -> str:
        measure = "Mean score" if found.measure == "score" else "Win rate"
        words = f"{measure}: edited {self._written(found.a, '')}, saved {self._written(found.b, '')}."
        words += f" Difference {self._written(found.difference)}"
        if found.interval:
            words += " (95% interval {} to {})".format(*map(self._written, found.interval))
        return f"{words}." + f" Pairs left out for a fault: {found.faults}." * bool(found.faults)

    def _press(self) -> None:
        if self.trial and self.trial.running:
            self.stop()
            self.refresh()
        else:
            self.wanted.emit()

    def _update(self) -> None:
        trial = self.trial
        if not (trial and trial.update()):
            return
        if trial.schedule and len(pairs := pairs_of(trial.schedule, trial.rows)) > len(self._pairs):
            self.found = compare_rows(trial.schedule, trial.rows)
            self._history.append(self.found)
            self.chart.show_history(self._history, trial.schedule.matches, self._written)
            listed, self._pairs = {pair.a.number for pair in self._pairs}, pairs
            for place, pair in enumerate(pairs):
                if pair.a.number not in listed:
                    self.table.insertTopLevelItem(place, self._line(pair, pair in self.found.parted))
            self.table.setColumnHidden(1, trial.schedule.solo)
            for column in range(len(_COLUMNS)):
                self.table.resizeColumnToContents(column)
        self.refresh()

    def _line(self, pair: Pair, parted: bool) -> QTreeWidgetItem:
        cells = str(pair.a.seed), str(pair.a.side), _told(pair.a), _told(pair.b), "≠ they part" * parted
        item = QTreeWidgetItem([f"{cell}  " for cell in cells])
        for column in range(len(_COLUMNS)):
            row = pair.b if column == _SAVED else pair.a
            item.setData(column, Qt.ItemDataRole.UserRole, row.number)
        return item

    def _open(self, item: QTreeWidgetItem, column: int) -> None:
        if self.trial and (schedule := self.trial.schedule):
            number = item.data(column, Qt.ItemDataRole.UserRole)
            self.match_chosen.emit(schedule.match(number), schedule.slot(number).side)
