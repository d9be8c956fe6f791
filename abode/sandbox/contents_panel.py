"""`ContentsPanel`, the sandbox's panel for the whole scenario: its map and times, and its entries."""

from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from abode import dialogs
from abode.mapview.painting.sprites import name_of
from abode.sandbox import edits, fields
from abode.sandbox.context import SandboxWorld
from abode.sandbox.document import ScenarioDocument
from abode.sandbox.side_panel import SIDE_TITLES
from abode.style import widgets
from abode.style.theme import font
from posh.world.sandbox import Entry, EntryKey

_BROWSE = "\0browse"


class ContentsPanel(QWidget):
    """Lists the groups and the orders of both sides, and edits the selected one."""

    picked = Signal()  # an entry was selected in the list
    refused = Signal(str)

    def __init__(self, document: ScenarioDocument, world: SandboxWorld) -> None:
        super().__init__()
        self._document, self._world = document, world
        self.error_colour = QColor()
        self._rows: list[
            tuple[EntryKey | None, str, str]
        ] = []  # a key, or None for a heading; a title; a problem
        self.map = fields.choice_box("Map", self._set_map)
        self.clock = fields.NumberField("The start", "0:00", is_time=True)
        self.limit = fields.NumberField("The limit", "the usual", is_time=True)
        self.list = QListWidget()
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        widgets.set_properties(self.list, accessibleName="Units and orders", objectName="plans")
        self.list.setIconSize(QSize(fields.ICON_PX - 4, fields.ICON_PX - 4))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.problem = widgets.label(name="error", wraps=True)
        self.who = fields.choice_box("Who", lambda kind: self._change("who", kind=kind))
        self.count = fields.NumberField("The count", "all")
        self.time = fields.NumberField("The time", "the start", is_time=True)
        self.more: dict[str, fields.NumberField | QCheckBox] = {}
        for name, kind in (pair for table in world.editor.fields.values() for pair in table.items()):
            field = self.more[name] = (
                QCheckBox() if kind is bool else fields.NumberField(name_of(name), "the usual")
            )
            field.setAccessibleName(name_of(name))
            (field.clicked if isinstance(field, QCheckBox) else field.entered).connect(
                partial(self._set_more, name)
            )
        self.others = widgets.label(name="hint", wraps=True)
        self.delete = widgets.button("Delete", self.delete_selection, tip="Del")
        settings, self._details = QWidget(), QWidget()
        fields.form(settings, ("map", self.map), ("starts at", self.clock), ("draw at", self.limit))
        rows = ("who", self.who), ("count", self.count), ("time", self.time), *self.more.items()
        self._form = fields.form(self._details, *rows)
        parts = settings, self.list, self.problem, self._details, self.others, self.delete
        widgets.column(widgets.panel(self), *parts, margins=(10, 8), spacing=6)
        for number in self.findChildren(fields.NumberField):
            number.refused.connect(self.refused)
        self.clock.entered.connect(self._set_clock)
        self.limit.entered.connect(
            lambda at: document.apply("change of limit", replace(document.draft, limit=at))
        )
        self.count.entered.connect(lambda count: self._change("count", count=count))
        self.time.entered.connect(lambda time: self._change("time", time=time))
        self.list.itemSelectionChanged.connect(self._on_rows_selected)

    def delete_selection(self) -> None:
        document = self._document
        document.apply("delete", edits.delete(document.draft, document.selection), select=())

    def refresh(self, problems: Mapping[EntryKey | None, str]) -> None:
        """Show the document, with what is wrong with its entries."""
        draft, selection = self._document.draft, self._document.selection
        maps = self._world.kind.maps()
        maps = [draft.map, *maps] if draft.map and draft.map not in maps else maps
        items = ("the usual", None), *((Path(one).name, one) for one in maps), ("A file…", _BROWSE)
        fields.fill_box(self.map, items, draft.map)
        self.clock.show_value(draft.clock or None)
        self.limit.show_value(draft.limit)
        self._fill_list(problems)
        key = selection[0] if len(selection) == 1 else None
        self.problem.setText(cause := problems.get(key, "") if key else "")
        self.problem.setVisible(bool(cause))
        self.delete.setVisible(bool(selection))
        self.delete.setText(f"Delete these {len(selection)}" if len(selection) > 1 else "Delete")
        self._details.setVisible(key is not None)
        self.others.hide()
        if key:
            self._show_entry(key, edits.entry_at(draft, key))

    def _fill_list(self, problems: Mapping[EntryKey | None, str]) -> None:
        draft, editor = self._document.draft, self._world.editor
        entries, rows = dict(edits.entries_of(draft)), list[tuple[EntryKey | None, str, str]]()
        for number, title in enumerate(SIDE_TITLES):
            own = sorted(
                (key for key in entries if key.side == number), key=lambda key: key.table != "orders"
            )
            rows.append((None, title if own else f"{title}: nothing placed", ""))
            rows += [(key, fields.entry_title(entries[key], editor), problems.get(key, "")) for key in own]
        with QSignalBlocker(self.list):
            if rows != self._rows:
                self._rows, place = rows, self.list.verticalScrollBar().value()
                self.list.clear()
                races = (self._world.race_of_side(draft, number) for number in range(len(draft.sides)))
                looks = {one.kind: one.look for race in races for one in editor.pieces(race)}
                for key, title, problem in rows:
                    item = QListWidgetItem(f"⚠ {title}" if problem else title, self.list)
                    if key is None:
                        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                        item.setFont(font("name"))
                    elif key.table == "orders":
                        item.setText(f"➜  {item.text()}")
                    elif look := looks.get(entries[key].kind or ""):
                        item.setIcon(fields.icon_of(look, key.side, self.devicePixelRatioF()))
                    if problem:
                        item.setForeground(self.error_colour)
                        item.setToolTip(f"<p>{escape(problem)}</p>")
                self.list.doItemsLayout()
                self.list.verticalScrollBar().setValue(place)
            for row, (key, _, _) in enumerate(rows):
                item, is_selected = self.list.item(row), key in self._document.selection
                if is_selected and not item.isSelected():
                    self.list.setCurrentItem(item, QItemSelectionModel.SelectionFlag.NoUpdate)
                item.setSelected(is_selected)

    def _show_entry(self, key: EntryKey, entry: Entry) -> None:
        editor = self._world.editor
        editable = editor.fields.get(key.table, {}) if entry.do is None or entry.do in editor.orders else {}
        self._form.setRowVisible(self.who, entry.do in editor.orders)
        pieces = editor.pieces(self._world.race_of_side(self._document.draft, key.side))
        kinds = [
            (name_of(one.kind), one.kind) for one in pieces if one.takes_orders or one.kind == entry.kind
        ]
        fields.fill_box(self.who, [("Every soldier", None), *kinds], entry.kind)
        self.count.setPlaceholderText("all" if entry.do else "1")
        self.count.show_value(entry.count)
        self.time.show_value(entry.time)
        for name, field in self.more.items():
            self._form.setRowVisible(field, name in editable)
            if isinstance(field, QCheckBox):
                field.setChecked(bool(entry.more.get(name)))
            else:
                field.show_value(entry.more.get(name))
        others = {"at": entry.at} if isinstance(entry.at, str) else {}
        others |= {name: value for name, value in entry.more.items() if name not in editable}
        self.others.setText(" · ".join(f"{name}: {value}" for name, value in others.items()))
        self.others.setVisible(bool(others))

    def _on_rows_selected(self) -> None:
        keys = (self._rows[index.row()][0] for index in self.list.selectedIndexes())
        self._document.select(key for key in keys if key)
        self.picked.emit()

    def _change(self, what: str, **changes: Any) -> None:
        document = self._document
        for key in document.selection[:1]:
            document.apply(f"change of {what}", edits.change_entry(document.draft, key, **changes))

    def _set_more(self, name: str, value: int | bool | None = False) -> None:
        document, field = self._document, self.more[name]
        value = field.isChecked() if isinstance(field, QCheckBox) else value
        for key in document.selection[:1]:
            document.apply(f"change of {name}", edits.set_field(document.draft, key, name, value))

    def _set_clock(self, seconds: int | None) -> None:
        self._document.apply("change of clock", edits.set_clock(self._document.draft, seconds or 0))

    def _set_map(self, name: Any) -> None:
        document = self._document
        if name == _BROWSE:
            folder = document.path.parent if document.path else Path.cwd()
            paths = dialogs.files_to_open(self, "Choose a map", folder, "All files (*)")
            name = str(paths[0]) if paths else document.draft.map
        if name == document.draft.map:
            self.map.setCurrentIndex(max(self.map.findData(name), 0))
        else:
            document.apply("change of map", edits.set_map(document.draft, name))
