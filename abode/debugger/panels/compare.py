"""Compare mode: the edited plan against its saved version, on the same seeds and sides."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QSpinBox, QTreeWidget, QTreeWidgetItem, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.compare_chart import DifferenceChart
from abode.debugger.panels.match_options import MatchOptionsForm
from abode.style import widgets
from posh.timefmt import format_time
from posh_arena.live.comparison import LiveComparison
from posh_arena.live.protocol import Compare
from posh_arena.live.run import PlanTexts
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


def _result_text(row: Row) -> str:
    when = format_time(row.game_seconds)
    if row.blame:
        return (
            f"{row.counted_as} at {when}, by a fault"
            if row.counted_as
            else f"left out, for a fault at {when}"
        )
    return f"{row.outcome} at {when}" + ("" if row.score is None else f", score {row.score:,g}")


class ComparePanel(QWidget):
    """Runs a comparison, and shows its verdict, its chart and a row for each pair of matches."""

    match_chosen = Signal(object, int)  # and the player whose plan is the one compared

    def __init__(self, target: DebugTarget, options: MatchOptionsForm) -> None:
        super().__init__()
        self._target, self._page, self._options = target, target.page, options
        self.live: LiveComparison | None = None
        self.result: Comparison | None = None
        self._shown: LiveComparison | None = None  # whose results are shown, until another has some
        self._history: list[Comparison] = []
        self._pairs: list[Pair] = []
        self._started_plan = self._compared_plan = PlanTexts("")  # the edited plans of `live` and of `_shown`
        self.matches = widgets.set_properties(QSpinBox(), minimum=2, maximum=2000, value=DEFAULT_MATCHES)
        self.matches.setAccessibleName("Matches for each plan")
        self.button = widgets.set_properties(QPushButton("Compare"), objectName="primary")
        self.progress = widgets.set_properties(QProgressBar(), textVisible=False, maximumHeight=6, value=0)
        self.verdict, self.detail = widgets.label(name="verdict", wraps=True), widgets.label(wraps=True)
        self.chart = DifferenceChart()
        self.table = widgets.set_properties(QTreeWidget(), rootIsDecorated=False, accessibleName="Matches")
        self.table.setHeaderLabels(_COLUMNS)
        self._hint = widgets.label("Double-click a result to open its match in the debugger.", "hint")
        top, second = QWidget(), QWidget()
        self.options_slot = widgets.row(top)
        widgets.row(second, self.button, self.matches, widgets.label("matches each", "hint"), None)
        parts = top, second, self.progress, self.verdict, self.detail, self.chart, self.table, self._hint
        layout = widgets.column(widgets.panel(self), *parts, None, margins=(12, 6), spacing=9)
        layout.setStretchFactor(self.table, 1000)
        self._timer = QTimer(self, interval=150)
        self._timer.timeout.connect(self._poll)
        self.button.clicked.connect(self._on_button_clicked)
        self.table.itemActivated.connect(self._on_row_activated)

    def start(self) -> None:
        """Start a comparison, unless there is no edit, or the plan or the options have an error."""
        if (text := self._target.runnable_text()) is None or not (config := self._options.config(text)):
            return
        if self._is_edited():
            self.stop()
            self.live = LiveComparison(Compare(config, self._page.file.saved_text, self.matches.value()))
            self._started_plan = self._target.plan_texts
            self.progress.setRange(0, 2 * self.matches.value())
            self._timer.start()
        self.refresh()

    def stop(self) -> None:
        self._timer.stop()
        if self.live:
            self.live.stop()

    def refresh(self) -> None:
        """Update the button, the progress bar and the verdict."""
        live, result = self.live, self.result
        running, edited = bool(live and live.running), self._is_edited()
        self.button.setText("Cancel" if running else "Compare")
        self.button.setEnabled(running or edited)
        self.progress.setValue(len(live.rows) if live else 0)
        for part in self.chart, self.table, self._hint:
            part.setVisible(result is not None)
        verdict = "Is the edit better?"
        lines = ["This plays the edited plan and its saved version on the same seeds."]
        if result and (shown := self._shown):
            # A verdict tested after every match would often be a false one, so it waits for them all.
            total = shown.command.matches
            progress = f"{'Playing' if shown.running else 'Stopped'}: {result.matches} of {total}"
            verdict = _VERDICTS[result.verdict] if result.matches >= total else progress
            lines = [self._summary(result)]
            if self._target.plan_texts != self._compared_plan:
                lines.append("The plan has been edited since.")
            if self._page.file.saved_text != shown.command.saved:
                lines.append("It has been saved since, so “saved” is the version before.")
        if live and running and live is not self._shown:
            verdict = live.waiting or "Playing…"
        if live and live.problem:
            verdict, lines = "The comparison stopped.", [live.problem]
            if result and live is not self._shown:
                lines.append("Below are the results of the one before.")
        if not (running or edited or result):
            lines.append("There are no unsaved edits yet, so there is nothing to compare.")
        self.verdict.setText(verdict)
        self.detail.setText(" ".join(filter(None, lines)))

    def _is_edited(self) -> bool:
        """Return whether the plan, or the tab of a file that it uses, has unsaved edits."""
        used, (text, texts) = self._page.document.used, self._target.plan_texts
        in_tabs = (used.unsaved(used.path_of(key)) for key, _ in texts)
        return text != self._page.file.saved_text or any(one is not None for one in in_tabs)

    def _format(self, value: float | None, sign: str = "+") -> str:
        style = ",.1f" if self.result and self.result.measure == "score" else ".0%"
        return "unknown" if value is None else format(value, sign + style)

    def _summary(self, result: Comparison) -> str:
        measure = "Mean score" if result.measure == "score" else "Win rate"
        words = f"{measure}: edited {self._format(result.a, '')}, saved {self._format(result.b, '')}."
        words += f" Difference {self._format(result.difference)}"
        if result.interval:
            words += " (95% interval {} to {})".format(*map(self._format, result.interval))
        words += "."
        for name, count in zip(("edited", "saved"), result.forfeits, strict=True):
            words += f" Matches that the {name} plan lost by a fault of its own: {count}." if count else ""
        return words + (
            f" Pairs left out for a fault of the world: {result.left_out}." if result.left_out else ""
        )

    def _on_button_clicked(self) -> None:
        if self.live and self.live.running:
            self.stop()
            self.refresh()
        else:
            self.start()

    def _poll(self) -> None:
        live = self.live
        if not (live and live.update()):
            return
        pairs = pairs_of(live.schedule, live.rows) if live.schedule else []
        if pairs and live is not self._shown:
            self._shown, self._compared_plan, self._history, self._pairs = live, self._started_plan, [], []
            self.table.clear()
        if live.schedule and len(pairs) > len(self._pairs):
            self.result = compare_rows(live.schedule, live.rows)
            self._history.append(self.result)
            self.chart.show_history(self._history, live.schedule.matches, self._format)
            listed, self._pairs = {pair.a.number for pair in self._pairs}, pairs
            for place, pair in enumerate(pairs):
                if pair.a.number not in listed:
                    self.table.insertTopLevelItem(place, self._table_row(pair, pair in self.result.parted))
            self.table.setColumnHidden(1, live.schedule.solo)
            for column in range(len(_COLUMNS)):
                self.table.resizeColumnToContents(column)
        self.refresh()

    def _table_row(self, pair: Pair, differs: bool) -> QTreeWidgetItem:
        note = "≠ results differ" if differs else ""
        cells = pair.a.seed, pair.a.side, _result_text(pair.a), _result_text(pair.b), note
        item = QTreeWidgetItem([f"{cell}  " for cell in cells])
        for column in range(len(_COLUMNS)):
            row = pair.b if column == _SAVED else pair.a
            item.setData(column, Qt.ItemDataRole.UserRole, row.number)
        return item

    def _on_row_activated(self, item: QTreeWidgetItem, column: int) -> None:
        if self._shown and (schedule := self._shown.schedule):
            number = item.data(column, Qt.ItemDataRole.UserRole)
            self.match_chosen.emit(schedule.match(number), schedule.fixture(number).player)
