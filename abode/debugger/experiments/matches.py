"""`MatchList`: the matches of a comparison or a tournament, any of which can be opened."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTreeView, QWidget

from abode.debugger.experiments.chart import DifferenceChart
from abode.style import widgets
from abode.style.keys import FocusedShortcuts
from abode.style.theme import LIGHT
from posh.timefmt import format_time
from posh_arena.experiments.history import Series
from posh_arena.tournament.comparison import pairs_of
from posh_arena.tournament.report.tables import number
from posh_arena.tournament.rows import Row

_ALL, _NOT_WON, _DIFFERENT = "All matches", "Matches not won", "Results that differ"
_Line = tuple[Row, ...]  # a match, or in a comparison a pair
_FIXTURE = ("Plan", "Opponent", "Seed", "Player")  # the columns before the results
_INKS = {"won": "good", "lost": "error"}
_Role = Qt.ItemDataRole


class _MatchModel(QAbstractTableModel):
    """Formats only the cells that are in view, since a series may have tens of thousands."""

    def __init__(self) -> None:
        super().__init__()
        self.theme = LIGHT
        self.lines: list[_Line] = []
        self.headings: tuple[str, ...] = ()

    def rowCount(self, parent: widgets.ModelIndex = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: widgets.ModelIndex = QModelIndex()) -> int:  # noqa: B008
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        return self.headings[section] if role == _Role.DisplayRole else None

    def data(self, index: widgets.ModelIndex, role: int = _Role.DisplayRole) -> object:
        if role not in (_Role.DisplayRole, _Role.ForegroundRole):
            return None
        row, column = self.row_at(index), index.column()
        if role == _Role.ForegroundRole:
            return self.theme[_INKS.get(row.counted_as or "", "ink") if column >= len(_FIXTURE) else "ink"]
        cells = row.plan, row.opponent, row.seed, row.side + 1, _result_text(row)
        return f"{cells[min(column, len(_FIXTURE))]} "

    def row_at(self, index: widgets.ModelIndex) -> Row:
        return self.lines[index.row()][max(index.column() - len(_FIXTURE), 0)]


class MatchList(QWidget):
    """A table of matches with a filter, beneath the chart of a comparison."""

    match_chosen = Signal(int, bool)  # its number, and whether to review it and not to watch it

    def __init__(self) -> None:
        super().__init__()
        self._series: Series | None = None
        self.chart, self.model = DifferenceChart(), _MatchModel()
        self.filter = widgets.set_properties(QComboBox(), accessibleName="Matches to list")
        self.filter.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.table = widgets.set_properties(
            QTreeView(), rootIsDecorated=False, uniformRowHeights=True, accessibleName="Matches"
        )
        self.table.setModel(self.model)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.table.header().setResizeContentsPrecision(40)
        self._buttons = (
            widgets.button("Watch", lambda: self._open(False), tip="Play the selected match in Debug mode"),
            widgets.button("Review", lambda: self._open(True), tip="See why the selected match was lost"),
        )
        bar = QWidget()
        widgets.row(bar, self.filter, None, *self._buttons)
        widgets.column(self, self.chart, bar, self.table, spacing=6)
        self.filter.activated.connect(self._fill)
        self.table.doubleClicked.connect(lambda: self._open(False))
        FocusedShortcuts(self.table).add("Return, Enter", lambda: self._open(False))

    def show_series(self, series: Series) -> None:
        schedule, is_comparison = series.schedule, series.kind == "comparison"
        if not (self._series and self._series.schedule is schedule):
            opponents = dict.fromkeys(schedule.name(one) for _, one in schedule.pairings if one is not None)
            self.filter.clear()
            self.filter.addItems([_ALL, _NOT_WON, *[_DIFFERENT] * is_comparison])
            for name in opponents if len(opponents) > 1 else ():
                self.filter.addItem(f"Against {name}", name)
        self._series = series
        self.chart.setVisible(is_comparison)
        if is_comparison:
            self.chart.show_series(schedule, series.rows)
        self._fill()

    def show_opponent(self, name: str) -> None:
        """List only the matches against one opponent."""
        self.filter.setCurrentIndex(max(self.filter.findData(name), 0))
        self._fill()

    def _fill(self) -> None:
        if (series := self._series) is None:
            return
        schedule, model, table = series.schedule, self.model, self.table
        lines: list[_Line] = [(row,) for row in sorted(series.rows, key=lambda row: row.number)]
        results: tuple[str, ...] = ("Result",)
        if series.kind == "comparison":
            lines = [(pair.a, pair.b) for pair in pairs_of(schedule, series.rows)]
            results = schedule.name(0), schedule.name(1)
        current, place = table.currentIndex(), table.verticalScrollBar().value()
        selected = model.lines[current.row()] if current.isValid() else None
        model.beginResetModel()
        model.lines, model.headings = list(filter(self._is_listed, lines)), (*_FIXTURE, *results)
        model.endResetModel()
        hidden = (
            len(results) > 1 or schedule.tested == 1,
            schedule.solo,
            False,
            not schedule.swaps_sides,
        )
        for column in range(len(model.headings)):
            table.setColumnHidden(column, column < len(hidden) and hidden[column])
            table.resizeColumnToContents(column)
        row = model.lines.index(selected) if selected and selected in model.lines else 0
        table.setCurrentIndex(model.index(row, current.column() if row or selected else len(_FIXTURE)))
        table.verticalScrollBar().setValue(place)
        for button in self._buttons:
            button.setEnabled(bool(model.lines))

    def _is_listed(self, line: _Line) -> bool:
        if (opponent := self.filter.currentData()) is not None:
            return bool(line[0].opponent == opponent)
        if self.filter.currentText() == _DIFFERENT:
            return len({(row.outcome, row.score if row.opponent is None else 0) for row in line}) > 1
        return self.filter.currentText() == _ALL or line[0].counted_as != "won"

    def _open(self, to_review: bool) -> None:
        if (index := self.table.currentIndex()).isValid():
            self.match_chosen.emit(self.model.row_at(index).number, to_review)


def _result_text(row: Row) -> str:
    when = format_time(row.game_seconds)
    if row.blame:
        return f"{row.counted_as or 'left out'} at {when}, by a fault"
    return f"{row.outcome} {when}, score {number(row.score)}"
