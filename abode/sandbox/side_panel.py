"""`SidePanel`, the sandbox's panel for one side: its race, plan, money and upgrades, and what to place."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QSpinBox, QTabBar, QToolButton, QWidget

from abode import dialogs
from abode.mapview.painting.sprites import name_of
from abode.sandbox import edits, fields
from abode.sandbox.context import SandboxWorld
from abode.sandbox.document import ScenarioDocument
from abode.style import widgets
from abode.style.keys import FocusedShortcuts
from posh.world.sandbox import DraftSide, Entry

SIDE_TITLES = "1  Your plan", "2  The opponent"
_BROWSE = "\0browse"
_MAX_COUNT = 200
_KIND = Qt.ItemDataRole.UserRole + 1


class SidePanel(QWidget):
    """Edits the document's current side. `tool` is what a click on the map would add, with no place yet."""

    tool_changed = Signal()
    place_requested = Signal()  # by Enter in the list, for the middle of the view
    refused = Signal(str)

    def __init__(self, document: ScenarioDocument, world: SandboxWorld) -> None:
        super().__init__()
        self._document, self._world = document, world
        self.location_count = 0
        self._listed: object = None  # the side and the race whose kinds are in the list
        self._buildings: set[str] = set()  # which are usually wanted one at a time
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        widgets.set_properties(self.tabs, objectName="panel_tabs", accessibleName="Side")
        for title in SIDE_TITLES:
            self.tabs.addTab(title)
        self.race, self.plan = (
            fields.choice_box("Race", self._set_race),
            fields.choice_box("Plan", self._set_plan),
        )
        self.location = fields.choice_box("Start location", self._set_location)
        self.start = QCheckBox("Has its usual base and workers")
        self.resources = {
            name: fields.NumberField(name_of(name), "the usual") for name in world.editor.resources
        }
        self.upgrades = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.upgrades.setMenu(menu := QMenu(self))
        self.upgrades.setSizePolicy(self.race.sizePolicy())
        self.search = QLineEdit(placeholderText="Find a kind", clearButtonEnabled=True)
        widgets.set_properties(self.search, accessibleName="Find a kind", objectName="compact")
        self.count = QSpinBox(minimum=1, maximum=_MAX_COUNT, prefix="× ")
        widgets.set_properties(self.count, accessibleName="How many", toolTip="How many each click places")
        self.pieces = widgets.PickList("What to place")
        self.pieces.setIconSize(QSize(fields.ICON_PX, fields.ICON_PX))
        self._no_match = widgets.label("This side's race has no such kind.", "hint", wraps=True)
        self._no_match.hide()
        self.orders = {
            do: widgets.button(title, partial(self._choose_order, do), tip="Then click its place on the map")
            for do, title in world.editor.orders.items()
        }
        self._lay_out()
        self.tabs.currentChanged.connect(document.set_side)
        self.start.clicked.connect(lambda on: self._change("change of start", start=on))
        for name, field in self.resources.items():
            field.entered.connect(partial(self._set_resource, name))
            field.refused.connect(self.refused)
        menu.aboutToShow.connect(partial(self._fill_upgrades, menu))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose_first)
        self.pieces.itemSelectionChanged.connect(self._on_piece_chosen)
        self.count.valueChanged.connect(self.tool_changed)
        FocusedShortcuts(self.pieces).add("Return, Enter", self.place_requested.emit)

    @property
    def tool(self) -> Entry | None:
        if chosen := self.pieces.selectedItems():
            return Entry(kind=chosen[0].data(_KIND), count=self.count.value())
        return next((Entry(do=do) for do, button in self.orders.items() if button.isChecked()), None)

    def drop_tool(self) -> None:
        """Go back to selecting and moving."""
        self.pieces.clearSelection()
        self._choose_order(None)

    def refresh(self) -> None:
        document, world, side = self._document, self._world, self._side
        race = world.race_of_side(document.draft, document.side)
        self.tabs.setCurrentIndex(document.side)
        fields.fill_box(self.race, [(name_of(one), one) for one in world.editor.races], race)
        self._form.setRowVisible(self.race, bool(world.editor.races))
        self._form.setRowVisible(self.plan, document.side > 0)
        if document.side:
            names = [one for one in world.plans if world.race_of_plan(one) in (race, None)]
            names = [side.plan, *names] if side.plan and side.plan not in names else names
            items = [("None: only its orders", None), *((Path(one).name, one) for one in names)]
            fields.fill_box(self.plan, [*items, ("A file…", _BROWSE)], side.plan)
        starts = range(1, max(self.location_count, side.location or 0) + 1)
        fields.fill_box(
            self.location, [("default", None), *((f"Start {at}", at) for at in starts)], side.location
        )
        self.start.setChecked(side.start)
        for name, field in self.resources.items():
            field.setPlaceholderText("the usual" if side.start else "0")
            field.show_value(side.resources.get(name))
        self.upgrades.setText(f"{len(side.upgrades) or 'None'}  ▾")
        self.upgrades.setToolTip(", ".join(map(name_of, dict.fromkeys(side.upgrades))))
        if self._listed != (document.side, race):
            self._listed = document.side, race
            self.pieces.clear()
            pieces = world.editor.pieces(race)
            self._buildings = {one.kind for one in pieces if one.look.shape == "box"}
            for piece in pieces:
                item = self.pieces.add(name_of(piece.kind))
                item.setData(_KIND, piece.kind)
                item.setIcon(fields.icon_of(piece.look, document.side, self.devicePixelRatioF()))
            self.search.clear()

    @property
    def _side(self) -> DraftSide:
        return self._document.draft.sides[self._document.side]

    def _lay_out(self) -> None:
        settings, orders, finder = QWidget(), QWidget(), QWidget()
        rows = [("race", self.race), ("plan", self.plan), ("home", self.location), *self.resources.items()]
        self._form = fields.form(settings, *rows, ("upgrades", self.upgrades))
        for button in self.orders.values():
            button.setCheckable(True)
        widgets.row(orders, *self.orders.values(), None, spacing=4)
        widgets.row(finder, self.search, self.count, spacing=4)
        script, place = widgets.label("SCRIPT AN ORDER", "heading"), widgets.label("PLACE", "heading")
        parts = self.tabs, settings, self.start, script, orders, place, finder, self._no_match, self.pieces
        widgets.column(widgets.panel(self), *parts, margins=(10, 6), spacing=5)

    def _change(self, label: str, **changes: Any) -> None:
        self._document.apply(label, edits.change_side(self._document.draft, self._document.side, **changes))

    def _set_race(self, race: Any) -> None:
        document = self._document
        if race != self._world.race_of_side(document.draft, document.side):
            document.apply("change of race", edits.set_race(document.draft, document.side, race))

    def _set_plan(self, plan: Any) -> None:
        document, draft = self._document, self._document.draft
        if plan == _BROWSE:
            folder = document.path.parent if document.path else Path.cwd()
            paths = dialogs.files_to_open(self, "Choose the opponent's plan", folder, dialogs.PLANS)
            plan = str(paths[0]) if paths else self._side.plan
        race, own = self._world.race_of_plan(plan), self._world.race_of_side(draft, document.side)
        if race not in (None, own):
            draft = edits.set_race(draft, document.side, race)
        document.apply("change of plan", edits.change_side(draft, document.side, plan=plan, race=race or own))
        self.refresh()

    def _set_location(self, location: Any) -> None:
        document = self._document
        document.apply("change of home", edits.set_location(document.draft, document.side, location))

    def _set_resource(self, name: str, amount: int | None) -> None:
        amounts = {**self._side.resources, name: amount}
        self._change(f"change of {name}", resources={k: v for k, v in amounts.items() if v is not None})

    def _fill_upgrades(self, menu: QMenu) -> None:
        menu.clear()
        race, had = (
            self._world.race_of_side(self._document.draft, self._document.side),
            Counter(self._side.upgrades),
        )
        for name, levels in self._world.editor.upgrades(race).items():
            holder = menu if levels == 1 else menu.addMenu(f"{name_of(name)} {had[name] or ''}".strip())
            for level in range(1, levels + 1):
                title, is_on = name_of(name) if levels == 1 else f"Level {level}", had[name] == level
                choose = partial(self._set_upgrade, name, 0 if is_on else level, race)
                widgets.add_action(holder, title, choose, checked=is_on)

    def _set_upgrade(self, name: str, level: int, race: str | None) -> None:
        others = [one for one in self._side.upgrades if one != name]
        self._change("change of upgrades", upgrades=(*others, *[name] * level), race=race)

    def _filter(self, text: str) -> None:
        items = list(map(self.pieces.item, range(self.pieces.count())))
        for item in items:
            item.setHidden(text.strip().replace("_", " ").lower() not in item.text().lower())
        self._no_match.setVisible(all(item.isHidden() for item in items))

    def _choose_first(self) -> None:
        items = map(self.pieces.item, range(self.pieces.count()))
        if item := next((one for one in items if not one.isHidden()), None):
            self.pieces.setCurrentItem(item)
            item.setSelected(True)
            self.pieces.setFocus()

    def _on_piece_chosen(self) -> None:
        if (tool := self.tool) and tool.kind in self._buildings:
            self.count.setValue(1)
        for button in self.orders.values() if self.pieces.selectedItems() else ():
            button.setChecked(False)
        self.tool_changed.emit()

    def _choose_order(self, do: str | None) -> None:
        self.pieces.clearSelection()
        for name, button in self.orders.items():
            button.setChecked(name == do and button.isChecked())
        self.tool_changed.emit()
