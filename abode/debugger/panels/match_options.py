"""`MatchOptions`, the fields that say what the next match or comparison plays."""

from contextlib import suppress
from itertools import pairwise
from math import inf
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from abode import dialogs
from abode.page.page import Page
from abode.style import widgets
from plans import shipped
from posh.plan.reader import read_plan
from posh.world import InputFile, SetupError, World
from posh_arena.match.config import DEFAULT_SEED, MatchConfig, PlanText
from posh_arena.match.model import Match
from posh_arena.registry import DEFAULT_WORLD, installed_world
from posh_arena.timefmt import format_time, parse_limit

_BROWSE, _DEFAULT = "A file…", "default"
_NARROW_PX = 72
_MAX_ERROR_LINES = 3  # playing the match puts them all in the console


class MatchOptions(QWidget):
    """The opponent, map, seed, rules, race and time limit, each shown only if the world takes it.

    The first of each list is the world's default, or what the match that was opened had.
    """

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._libraries = page, page.view_state.libraries
        self._base: Match | None = None
        self._base_seed: int | None = None  # kept apart, as it may be too large for its box
        self._player, self._players, self._has_maps = 0, 2, True
        self._world: str | None = None
        self.opponent, self.map = _list_box("Opponent"), _list_box("Map", editable=True)
        self.rules, self.race = _list_box("Rules"), _list_box("Race", editable=True)
        self.seed = widgets.set_properties(
            QSpinBox(), accessibleName="Seed", maximum=2**31 - 1, value=DEFAULT_SEED
        )
        tip = "The game time at which it is a draw: 30:00, or in seconds 1800."
        self.limit = widgets.set_properties(QLineEdit(), accessibleName="Time limit", toolTip=tip)
        self.error = widgets.label(name="error", wraps=True)
        fields = self.opponent, self.map, self.seed, self.rules, self.race, self.limit
        names = "against", "map", "seed", "rules", "race", "limit"
        self._labels = {one: widgets.label(name, "hint") for one, name in zip(fields, names, strict=True)}
        self._rows: list[list[QWidget]] = []
        self._grid = QGridLayout(self)
        self._grid.setHorizontalSpacing(6)
        self._grid.setVerticalSpacing(2)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.seed.setFixedWidth(_NARROW_PX)
        self.limit.setFixedWidth(_NARROW_PX)
        self.seed.valueChanged.connect(self._forget_base_seed)
        self.limit.editingFinished.connect(self._show_error)
        self.opponent.activated.connect(lambda: self._browse(self.opponent, "an opponent", dialogs.PLANS))
        self.map.activated.connect(lambda: self._browse(self.map, "a map", "All files (*)"))
        self.rules.activated.connect(self._on_rules_chosen)
        self._libraries.changed.connect(self._on_libraries_changed)
        self._on_libraries_changed()

    @property
    def world(self) -> str:
        """The name or the file of the world in which the plan would be played."""
        return self._libraries.world_file or self._libraries.world_name or DEFAULT_WORLD

    def config(self, text: str) -> MatchConfig | None:
        """Return the config for playing a plan's text. If the limit is not a time, say so and return None."""
        try:
            limit = self._typed_limit()
        except ValueError:
            self._show_error()
            self.limit.setFocus()
            return None
        base, rules = self._base, self.rules.currentData()
        if base and rules is None:  # or the base's rules would be inherited
            base = replace(base, setup=replace(base.setup, rules=None))
        return MatchConfig(
            PlanText(text, self._page.file.title),
            self.opponent.currentData(),
            world=self.world,
            map=_changed_text(self.map),
            seed=self.seed.value() if self._base_seed is None else self._base_seed,
            limit_seconds=limit,
            libraries=self._libraries.files,
            rules=None if isinstance(rules, InputFile) else rules,
            race=_changed_text(self.race),
            base=base,
            player=self._player,
        )

    def start_from(self, match: Match, player: int) -> None:
        """Set every field to what a match had, for one of its players."""
        self._base, self._player, self._world = match, player, self.world
        self.seed.setValue(min(max(match.setup.seed, 0), self.seed.maximum()))
        self._base_seed = match.setup.seed
        self._fill()

    def set_player_count(self, players: int) -> None:
        """Show or hide the opponent. For a world in a file, the count is known only once it is played."""
        self._players = players
        self._lay_out()

    def _on_libraries_changed(self) -> None:
        if self.world != self._world:
            self._world, self._base, self._player = self.world, None, 0
            self._fill()
        first = self.race.itemText(0)
        races = sorted({one.race for one in self._libraries.inventory.entries if one.race} - {first})
        if races != [self.race.itemText(at) for at in range(1, self.race.count())]:
            typed = self.race.currentText()
            self.race.clear()
            self.race.addItems([first, *races])
            self.race.setCurrentText(typed)
        self._show_error()
        self._lay_out()

    def _fill(self) -> None:
        """Reset the fields for a new world, or a new match to start from."""
        world: type[World] | None = None  # a world in a file is run only by the worker
        with suppress(SetupError):
            world = installed_world(self.world)
        base, maps = self._base, world.maps() if world else []
        self._players = len(base.contenders) if base else world.players if world else 2
        self._has_maps = bool(maps) or world is None
        for box in self.opponent, self.map, self.rules, self.race, self.limit:
            box.clear()
        default = (world.default_opponent or "itself") if world else _DEFAULT
        self.opponent.addItem(base.contenders[self._player - 1].name if base else default, None)
        for name, path in _plans_for(self.world).items() if self._players > 1 else ():
            if base or name != default:
                self.opponent.addItem(name, path)
        place = base.setup.map if base else None
        first = place.file if isinstance(place, InputFile) else place or _DEFAULT
        self.map.addItems([first, *(one for one in maps if one != first)])
        rules = base.setup.rules if base else None
        if rules:
            self.rules.addItem(Path(rules.file).name, rules)
        self.rules.addItem(_DEFAULT, None)
        for box in self.opponent, self.map, self.rules:
            box.addItem(_BROWSE)
        race = (*base.setup.races, None, None)[self._player] if base else None
        self.race.addItem(race or "the plan's")
        self.limit.setPlaceholderText(
            format_time(base.limit_seconds) if base and base.limit_seconds < inf else _DEFAULT
        )
        self._libraries.set_rules(rules)
        self._on_libraries_changed()

    def _lay_out(self) -> None:
        """Put the fields that the world takes in one row, or in two if there are several lists."""
        inventory = self._libraries.inventory
        taken = {
            self.opponent: self._players > 1,
            self.map: self._has_maps,
            self.rules: inventory.accepts_rules or self.rules.currentData() is not None,
            self.race: inventory.accepts_races or _changed_text(self.race) is not None,
        }
        lists: list[QWidget] = [box for box, shown in taken.items() if shown]
        half = (len(lists) + 1) // 2
        rows = [[*lists[:half], self.seed], [*lists[half:], self.limit]]
        if len(lists) < 2:
            rows = [[*lists, self.seed, self.limit]]
        if rows == self._rows:
            return
        self._rows, columns = rows, 2 * len(rows[0])
        for field, label in self._labels.items():
            for part in label, field:
                self._grid.removeWidget(part)
                part.hide()
        for number, row in enumerate(rows):
            for at, field in enumerate(row):
                # A short second row stretches its list, so that the limit stays under the seed.
                column = columns - 2 if field is row[-1] else 2 * at
                span = columns - 2 * len(row) + 1 if at == len(row) - 2 else 1
                self._grid.addWidget(self._labels[field], number, column)
                self._grid.addWidget(field, number, column + 1, 1, span)
                self._labels[field].show()
                field.show()
        self._grid.addWidget(self.error, 2, 0, 1, columns)
        # The first row's lists take the spare width. With none, an empty column at the end does.
        stretches = [{6: 1}, {1: 1}, {1: 4, 3: 3}][half]
        for column in range(7):
            self._grid.setColumnStretch(column, stretches.get(column, 0))
        for before, after in pairwise(field for row in rows for field in row):
            self.setTabOrder(before, after)

    def _typed_limit(self) -> int | None:
        return parse_limit(self.limit.text()) if self.limit.text().strip() else None

    def _show_error(self) -> None:
        error = self._libraries.rules_error
        try:
            self._typed_limit()
        except ValueError as wrong:
            error = f"Invalid limit: {wrong}"
        self.error.setText("\n".join(error.splitlines()[:_MAX_ERROR_LINES]))
        self.error.setVisible(bool(error))

    def _forget_base_seed(self) -> None:
        self._base_seed = None

    def _on_rules_chosen(self) -> None:
        self._browse(self.rules, "a rules file", "Rules (*.toml);;All files (*)")
        self._libraries.set_rules(self.rules.currentData())

    def _browse(self, box: QComboBox, what: str, kinds: str) -> None:
        if box.currentText() == _BROWSE:
            paths = dialogs.files_to_open(self, f"Choose {what}", self._page.file.folder, kinds)
            for path in paths[:1]:
                box.insertItem(1, str(path) if box.isEditable() else path.name, str(path))
            box.setCurrentIndex(1 if paths else 0)


def _list_box(name: str, *, editable: bool = False) -> QComboBox:
    box = QComboBox(editable=editable, minimumContentsLength=7, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return widgets.set_properties(box, accessibleName=name)


def _changed_text(box: QComboBox) -> str | None:
    """Return what is typed or chosen in a list, or None if that is its first item or nothing."""
    text = box.currentText().strip()
    return None if text in ("", box.itemText(0)) else text


def _plans_for(world: str) -> dict[str, str]:
    """Return the paths of a world's shipped plans, by name."""
    plans = {name: read_plan(path.read_text("utf-8"), name)[0] for name, path in shipped().items()}
    return {name: str(shipped()[name]) for name, plan in plans.items() if plan and plan.world == world}
