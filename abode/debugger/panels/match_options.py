"""`MatchOptionsForm`, the fields that say what the next match or comparison plays."""

from collections.abc import Iterable
from contextlib import suppress
from math import inf
from os.path import isfile
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QSpinBox, QWidget

from abode import dialogs
from abode.page.page import Page
from abode.shipped_plans import shipped_plans
from abode.style import widgets
from plans import shipped
from posh.timefmt import format_time, parse_limit
from posh.world import InputFile, SetupError, World
from posh_arena.match.config import MatchConfig, PlanText
from posh_arena.match.model import Match
from posh_arena.registry import DEFAULT_WORLD, installed_world

_BROWSE, _DEFAULT, _SANDBOX = "A file…", "default", "the sandbox's"
_NARROW_PX = 72
_STRETCHES = 4, 3, 0  # of the three columns
_MAX_ERROR_LINES = 3  # playing the match puts them all in the console


class MatchOptionsForm(QWidget):
    """The opponent, map, seed, rules, race, time limit and scenario, each shown if the world takes it.

    The first of each list is the world's default, or what the match that was opened had.
    """

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._libraries = page, page.view_state.libraries
        self._base: Match | None = None
        self._player, self._players, self._has_maps = 0, 2, True
        self._has_scenarios, self._usual_opponent = False, ""
        self._world: str | None = None
        self.opponent, self.map = _list_box("Opponent"), _list_box("Map", editable=True)
        self.rules, self.race = _list_box("Rules"), _list_box("Race", editable=True)
        self.scenario = _list_box("Scenario")
        self.seed = widgets.set_properties(QSpinBox(maximum=2**31 - 1, value=1), accessibleName="Seed")
        tip = "The game time at which it is a draw: 30:00, or in seconds 1800."
        self.limit = widgets.set_properties(QLineEdit(), accessibleName="Time limit", toolTip=tip)
        self.error = widgets.label(name="error", wraps=True)
        fields = self.opponent, self.map, self.seed, self.rules, self.race, self.limit, self.scenario
        names = "against", "map", "seed", "rules", "race", "limit", "scenario"
        self.more = widgets.button("More", self._lay_out, flat=True, tip="Show or hide the other options")
        self.more.setCheckable(True)
        self._more_in_use = False
        self._cells = [_labelled(field, name) for field, name in zip(fields, names, strict=True)]
        self._rows = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        column = widgets.column(self, self.error, spacing=2)
        for number, row in enumerate(self._rows):
            row.setSpacing(6)
            column.insertLayout(number, row)
        self.seed.setFixedWidth(_NARROW_PX)
        self.limit.setFixedWidth(_NARROW_PX)
        self.limit.editingFinished.connect(self._show_error)
        self.opponent.activated.connect(lambda: self._browse(self.opponent, "an opponent", dialogs.PLANS))
        self.map.activated.connect(lambda: self._browse(self.map, "a map", "All files (*)"))
        for signal in self.opponent.activated, self.map.activated, self.map.lineEdit().editingFinished:  # type: ignore[union-attr]
            signal.connect(self._remember)
        self.rules.activated.connect(self._on_rules_chosen)
        self.scenario.activated.connect(self._on_scenario_chosen)
        self._libraries.changed.connect(self._on_libraries_changed)
        self._on_libraries_changed()

    @property
    def world(self) -> str:
        """The name or the file of the world in which the plan would be played."""
        return self._libraries.world_file or self._libraries.world_name or DEFAULT_WORLD

    @property
    def has_own_opponent(self) -> bool:
        """Whether a scenario, or the match that was opened, supplies the opponent."""
        return bool(self._base or self.scenario.currentData())

    @property
    def can_play_each_other(self) -> bool:
        """Whether two plans could meet: the world has two players, and no scenario fixes their sides."""
        return self._players > 1 and not (
            self.scenario.currentData() or (self._base and self._base.setup.scenario)
        )

    def plan_names(self) -> list[str]:
        """Return the names of the world's shipped plans."""
        return list(_plans_for(self.world))

    def opponent_names(self) -> list[str]:
        """Return the names of the world's shipped plans and of its own opponents, if it has two players."""
        own: Iterable[str] = ()
        with suppress(SetupError):
            own = installed_world(self.world).opponents()
        return [*own, *self.plan_names()] if self._players > 1 else []

    def replace_opponent(self, field: QWidget, is_shown: bool) -> None:
        """Show another field in the place of the list of opponents, or that list again."""
        if isinstance(layout := self._cells[0].layout(), QHBoxLayout):
            layout.addWidget(field, 1)
        field.setVisible(is_shown)
        self.opponent.setVisible(not is_shown)

    def config(self, text: str) -> MatchConfig | None:
        """Return the config for playing a plan's text. If the limit is not a time, say so and return None."""
        try:
            limit = self._typed_limit()
        except ValueError:
            self._show_error()
            self.more.setChecked(True)
            self._lay_out()
            self.limit.setFocus()
            return None
        base, rules, document = self._base, self.rules.currentData(), self._page.document
        if base and rules is None:  # or the base's rules would be inherited
            base = replace(base, setup=replace(base.setup, rules=None))
        return MatchConfig(
            PlanText(text, str(document.used.plan_file), document.plan.used_texts if document.plan else {}),
            self.opponent.currentData(),
            world=self.world,
            map=_changed_text(self.map),
            seed=None if base and self.seed.value() == self._fitted(base.setup.seed) else self.seed.value(),
            limit_seconds=limit,
            libraries=self._libraries.files,
            rules=None if base and isinstance(rules, InputFile) else rules,
            race=_changed_text(self.race),
            base=base,
            player=self._player,
            scenario=self.scenario.currentData(),
        )

    def start_from(self, match: Match, player: int) -> None:
        """Set every field to what a match had, for one of its players."""
        self._base, self._player, self._world = match, player, self.world
        self.seed.setValue(self._fitted(match.setup.seed))
        self._fill()

    def offer_scenario(self, source: InputFile, *, choose: bool) -> None:
        """Update the sandbox's scenario if it is in the list. With `choose`, the next match plays it."""
        if choose and self._base:
            rules = self.rules.currentText(), self.rules.currentData()
            self._base, self._player = None, 0
            self._fill()
            if rules[1]:
                self.rules.insertItem(1, *rules)
                self.rules.setCurrentIndex(1)
                self._libraries.set_rules(rules[1])
        if choose and self.scenario.findText(_SANDBOX) < 0:
            self.scenario.insertItem(1, _SANDBOX)
        if (row := self.scenario.findText(_SANDBOX)) >= 0:
            self.scenario.setItemData(row, source)
        if choose:
            self.scenario.setCurrentIndex(row)
            self.scenario.activated.emit(row)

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
        for box in self.opponent, self.map, self.rules, self.race, self.limit, self.scenario:
            box.clear()
        default = (world.default_opponent or "itself") if world else _DEFAULT
        self._usual_opponent = base.contenders[self._player - 1].name if base else default
        self.opponent.addItem(self._usual_opponent, None)
        for name, path in _plans_for(self.world).items() if self._players > 1 else ():
            if base or name != default:
                self.opponent.addItem(name, path)
        for name, one in world.opponents().items() if world else ():
            if base or name != default:
                self.opponent.addItem(name, name)
                self.opponent.setItemData(
                    self.opponent.count() - 1, one.description, Qt.ItemDataRole.ToolTipRole
                )
        place = base.setup.map if base else None
        first = place.file if isinstance(place, InputFile) else place or _DEFAULT
        self.map.addItems([first, *(one for one in maps if one != first)])
        rules = base.setup.rules if base else None
        if rules:
            self.rules.addItem(Path(rules.file).name, rules)
        self.rules.addItem(_DEFAULT, None)
        played, scenarios = base.setup.scenario if base else None, world.scenarios() if world else {}
        self.scenario.addItem(Path(played.file).stem if played else "none", None)
        for name in scenarios:
            self.scenario.addItem(name, name)
        self._has_scenarios = bool(played or (scenarios and not base))
        self.scenario.setEnabled(not base)  # the sides of a match that was opened are for its own scenario
        for box in self.opponent, self.map, self.rules, self.scenario:
            box.addItem(_BROWSE)
        race = (*base.setup.races, None, None)[self._player] if base else None
        self.race.addItem(race or "the plan's")
        limit = base.limit_seconds if base else inf
        self.limit.setPlaceholderText(format_time(limit) if limit < inf else _DEFAULT)
        if not base:
            self._recall()
        self._libraries.set_rules(rules)
        self._on_libraries_changed()

    def _remember(self) -> None:
        """Store the opponent and the map, unless they are those of an opened match or of a scenario."""
        if not self.has_own_opponent:
            opponent = self.opponent.currentData()
            names = {str(path): name for name, path in shipped().items()}  # which outlast an upgrade
            self._page.store.remember(
                self.world, opponent=names.get(opponent, opponent), map=_changed_text(self.map)
            )

    def _recall(self) -> None:
        """Choose the stored opponent and map, if they still exist."""
        choices = self._page.store.choices_for(self.world)
        opponent, place = choices.opponent or "", choices.map or ""
        is_file = Path(opponent).is_absolute() and isfile(opponent)  # noqa: PTH113 (it never raises)
        if self._players > 1 and is_file and self.opponent.findData(opponent) < 0:
            self.opponent.insertItem(1, Path(opponent).name, opponent)
        rows = self.opponent.findData(opponent), self.opponent.findText(opponent)
        self.opponent.setCurrentIndex(max(*rows, 0) if opponent else 0)
        if self._has_maps and place and (isfile(place) or not Path(place).is_absolute()):  # noqa: PTH113
            self.map.setCurrentIndex(max(self.map.findText(place), 0))
            self.map.setCurrentText(place)

    def _lay_out(self) -> None:
        """Show the fields that the world takes. Those past the first row show on request."""
        inventory = self._libraries.inventory
        has_rules = inventory.accepts_rules or self.rules.currentData() is not None
        has_race = inventory.accepts_races or _changed_text(self.race) is not None
        shown = self._players > 1, self._has_maps, True, has_rules, has_race, True, self._has_scenarios
        two_rows = any(shown[:2]) and (has_rules or has_race)
        in_use = (
            self.rules.currentData(),
            _changed_text(self.race),
            self.limit.text(),
            self.scenario.currentData(),
        )
        was_in_use, self._more_in_use = (
            self._more_in_use,
            bool(any(in_use) or (self._base and self._base.setup.scenario)),
        )
        self.more.setChecked(self.more.isChecked() or (self._more_in_use and not was_in_use))
        self.more.setText("More •" if self._more_in_use else "More")
        for number, (cell, visible) in enumerate(zip(self._cells, shown, strict=True)):
            row = number // 3 if two_rows else 0
            self._rows[row].addWidget(cell, _STRETCHES[number % 3])
            cell.setVisible(visible and (not row or self.more.isChecked()))
        self._rows[0].addWidget(self.more)
        self.more.setVisible(two_rows)

    def _fitted(self, seed: int) -> int:
        """Return a seed as its box shows it. While that is unchanged, the real one is inherited."""
        return min(max(seed, 0), self.seed.maximum())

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

    def _on_scenario_chosen(self) -> None:
        """Leave the opponent and the map to a scenario, or with none go back to the stored ones."""
        self._browse(self.scenario, "a scenario", "Scenarios (*.toml);;All files (*)")
        has_one = self.scenario.currentData() is not None
        self.opponent.setItemText(0, "the scenario's" if has_one else self._usual_opponent)
        self.opponent.setCurrentIndex(0)
        self.map.setCurrentIndex(0)
        if not has_one:
            self._recall()
        self._lay_out()

    def _on_rules_chosen(self) -> None:
        self._browse(self.rules, "a rules file", "Rules (*.toml);;All files (*)")
        self._libraries.set_rules(self.rules.currentData())

    def _browse(self, box: QComboBox, what: str, kinds: str) -> None:
        if box.currentText() == _BROWSE:
            paths = dialogs.files_to_open(self, f"Choose {what}", self._page.file.folder, kinds)
            for path in paths[:1]:
                box.insertItem(1, str(path) if box.isEditable() else path.name, str(path))
            box.setCurrentIndex(1 if paths else 0)


def _labelled(field: QWidget, name: str) -> QWidget:
    cell, label = QWidget(), widgets.label(name, "hint")
    # The labels of a column are equally wide, so that the two rows line up.
    label.setMinimumWidth(52 if name in ("against", "rules", "scenario") else 30)
    widgets.row(cell, label).addWidget(field, 1)
    return cell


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
    return {one.name: str(one.path) for one in shipped_plans() if one.world == world}
