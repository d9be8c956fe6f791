"""`NumberList`: a plan's tunables, with a tick for each that is to be tuned, and its range."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from abode.diagram.index import owner_of
from abode.document.view_state import ViewState
from abode.style import widgets
from posh.diagnostics import has_errors
from posh.world import SetupError
from posh_arena.tuning.report import format_value
from posh_arena.tuning.selection import select_tunables
from posh_arena.tuning.tunables import Tunable, find_tunables

_NAME, _VALUE, _LOW, _HIGH = range(4)


class NumberList(QWidget):
    """Lists the plan's numbers. Ticks and typed `bounds` are kept by name, so they outlast edits."""

    changed = Signal()
    refused = Signal(str)  # why a typed bound was not taken, or nothing once one is

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._tunables: list[Tunable] = []
        self._only: set[str] | None = None  # until the user ticks any, it is the default ones
        self._bounds: dict[str, tuple[float, float]] = {}
        self.table = widgets.set_properties(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True)
        self.table.setAccessibleName("Numbers to tune")
        self.table.setHeaderLabels(["Number", "Now", "From", "To"])
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        header, bar = self.table.header(), QWidget()
        header.setStretchLastSection(False)
        header.setDefaultSectionSize(84)
        header.setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        buttons = (
            widgets.button(
                "All", lambda: self._tick(None), flat=True, tip="All that are amounts of something"
            ),
            widgets.button("None", lambda: self._tick(set()), flat=True),
            widgets.button(
                "The selection's", self._tick_selection, flat=True, tip="Those of the diagram's selection"
            ),
        )
        hint = widgets.label("Double-click a bound to change it.", "hint")
        widgets.row(bar, widgets.label("Tick", "hint"), *buttons, None, hint, spacing=2)
        widgets.column(self, bar, self.table, spacing=2)
        self.table.itemChanged.connect(self._on_item_changed)
        self.table.itemClicked.connect(self._reveal)
        self.table.itemDoubleClicked.connect(
            lambda item, column: self.table.editItem(item, max(column, _LOW))
        )

    @property
    def ticked(self) -> list[Tunable]:
        only = self._only
        return [one for one in self._tunables if (one.by_default if only is None else one.name in only)]

    @property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The ranges that the user has typed for the ticked numbers."""
        return {one.name: self._bounds[one.name] for one in self.ticked if one.name in self._bounds}

    def refresh(self) -> None:
        """List the numbers of the plan as it stands. While it has errors, the list stays as it was."""
        document, catalogue = self._state.document, self._state.libraries.catalogue
        if document.plan and catalogue and not has_errors(document.problems):
            found = find_tunables(document.plan, catalogue)
            if found != self._tunables:
                self._tunables = found
                self._fill()

    def tick_only(self, names: Iterable[str]) -> None:
        """Tick the numbers that these names select, as `posh tune --only` takes them, and no others."""
        self.refresh()
        wanted = set(names)
        self._tick({one.name for one in self._tunables if one.name in wanted or one.groups & wanted})
        if ticked := self.ticked:
            first = self.table.model().index(self._tunables.index(ticked[0]), _NAME)
            self.table.scrollTo(first, QAbstractItemView.ScrollHint.PositionAtTop)

    def _tick(self, names: set[str] | None) -> None:
        self._only = names
        self._fill()
        self.changed.emit()

    def _tick_selection(self) -> None:
        rows = [*self._state.also_selected, *filter(None, [self._state.row])]
        called = (row.target.name for row in rows if row.target and row.target.definition)
        self.tick_only([*(row.name for row in rows), *called])

    def _fill(self) -> None:
        table, ticked = self.table, {one.name for one in self.ticked}
        with QSignalBlocker(table):
            while table.topLevelItemCount() > len(self._tunables):
                table.takeTopLevelItem(table.topLevelItemCount() - 1)
            for row, one in enumerate(self._tunables):
                item = table.topLevelItem(row) or QTreeWidgetItem(table)
                ends = (f"{end:.10g}" for end in self._bounds.get(one.name, (one.low, one.high)))
                for column, text in enumerate([one.name, format_value(one.as_value(one.values)), *ends]):
                    item.setText(column, text)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setCheckState(
                    _NAME, Qt.CheckState.Checked if one.name in ticked else Qt.CheckState.Unchecked
                )

    def _on_item_changed(self, item: QTreeWidgetItem, column: int) -> None:
        tunable, ticked = (
            self._tunables[self.table.indexOfTopLevelItem(item)],
            {one.name for one in self.ticked},
        )
        if column == _NAME:
            self._tick(ticked ^ {tunable.name})
            return
        try:
            ends = float(item.text(_LOW)), float(item.text(_HIGH))
            select_tunables([tunable], [tunable.name], {tunable.name: ends})
        except SetupError as error:
            self.refused.emit(f"Not changed: {error}")
        except ValueError:
            self.refused.emit(f"Not changed: '{item.text(column)}' is not a number.")
        else:
            self._bounds[tunable.name] = ends
            ticked.add(tunable.name)
            self.refused.emit("")
        self._tick(ticked)

    def _reveal(self, item: QTreeWidgetItem) -> None:
        tunable, index = self._tunables[self.table.indexOfTopLevelItem(item)], self._state.index
        address = index.address_at(tunable.spans[0].start) if tunable.spans else None
        if address:
            self._state.reveal(address if address.kind == "clause" else owner_of(address))
