"""The opponent, the map and the seed of the next match."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from abode.app import dialogs, file_actions
from abode.app.page import Page
from abode.style import widgets
from plans import shipped
from posh.plan.reader import read_plan
from posh.world import InputFile, SetupError, World
from posh_arena.live.protocol import Request
from posh_arena.match.model import Match
from posh_arena.registry import DEFAULT_WORLD, installed_world

_BROWSE = "A file…"


def _plans_for(world: str) -> dict[str, str]:
    plans = {name: read_plan(path.read_text("utf-8"), name)[0] for name, path in shipped().items()}
    return {name: str(shipped()[name]) for name, plan in plans.items() if plan and plan.world == world}


class Choices(QWidget):
    """The first of each list is the world's usual one, or that of the match that was opened."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._like: Match | None = None
        self._player = 0
        self._world: str | None = None
        self.opponent = widgets.set_properties(
            QComboBox(), accessibleName="Opponent", minimumContentsLength=12
        )
        self.map = widgets.set_properties(
            QComboBox(), accessibleName="Map", minimumContentsLength=9, editable=True
        )
        self.seed = widgets.set_properties(QSpinBox(), accessibleName="Seed", maximum=2**31 - 1, value=1)
        self._like_seed: int | None = None  # which may be too large for its box
        self._against, self._on = widgets.label("against", "hint"), widgets.label("map", "hint")
        parts = self._against, self.opponent, self._on, self.map, widgets.label("seed", "hint"), self.seed
        layout = widgets.row(self, *parts)
        self.seed.setFixedWidth(72)
        self.seed.valueChanged.connect(self._forget_seed)
        for box in self.opponent, self.map:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            layout.setStretchFactor(box, 1)
        self.opponent.activated.connect(lambda: self._browse(self.opponent, "an opponent", dialogs.PLANS))
        self.map.activated.connect(lambda: self._browse(self.map, "a map", "All files (*)"))
        page.session.libraries.changed.connect(self._follow_world)
        self._follow_world()

    @property
    def world(self) -> str:
        libraries = self._page.session.libraries
        return libraries.world_file or libraries.world_name or DEFAULT_WORLD

    @property
    def has_own_rules(self) -> bool:
        return bool(self._like and self._like.setup.rules)

    def request(self, text: str) -> Request:
        place = self.map.currentText().strip()
        return Request(
            text,
            self._page.keeper.title,
            vs=self.opponent.currentData(),
            world=self.world,
            map=None if place in ("", self.map.itemText(0)) else place,
            seed=self.seed.value() if self._like_seed is None else self._like_seed,
            libraries=self._page.session.libraries.files,
            like=self._like,
            player=self._player,
        )

    def start_from(self, match: Match, player: int) -> None:
        """Keep whatever else it has, such as its rules and its limit."""
        self._like, self._player, self._world = match, player, self.world
        self.seed.setValue(min(max(match.setup.seed, 0), self.seed.maximum()))
        self._like_seed = match.setup.seed
        self._fill()

    def seat(self, players: int) -> None:
        """How many a world in a file has is known only once it has been played."""
        for part in self._against, self.opponent:
            part.setVisible(players > 1)

    def _forget_seed(self) -> None:
        self._like_seed = None

    def _follow_world(self) -> None:
        if self.world != self._world:
            self._world, self._like, self._player = self.world, None, 0
            self._fill()

    def _fill(self) -> None:
        kind: type[World] | None = None  # a world in a file is run only by the worker
        with suppress(SetupError):
            kind = installed_world(self.world)
        like, maps = self._like, kind.maps() if kind else []
        players = len(like.contenders) if like else kind.players if kind else 2
        usual = (kind.default_opponent or "itself") if kind else "the usual"
        place = like.setup.map if like else None
        for box in self.opponent, self.map:
            box.clear()
        self.opponent.addItem(like.contenders[self._player - 1].name if like else usual, None)
        for name, path in _plans_for(self.world).items() if players > 1 else ():
            if like or name != usual:
                self.opponent.addItem(name, path)
        self.opponent.addItem(_BROWSE)
        first = place.file if isinstance(place, InputFile) else place or "the usual"
        self.map.addItems([first, *(one for one in maps if one != first), _BROWSE])
        self.seat(players)
        for part in self._on, self.map:
            part.setVisible(bool(maps) or kind is None)

    def _browse(self, box: QComboBox, what: str, kinds: str) -> None:
        if box.currentText() == _BROWSE:
            paths: list[Path] = dialogs.files_to_open(
                self, f"Choose {what}", file_actions.folder_of(self._page), kinds
            )
            for path in paths[:1]:
                box.insertItem(1, path.name if box is self.opponent else str(path), str(path))
            box.setCurrentIndex(1 if paths else 0)
