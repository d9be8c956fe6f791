"""`MicroRtsGame`, one game of MicroRTS, which runs in Java inside this process."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from sim.microrts.bots import BOTS
from sim.microrts.installation import MicroRtsError, java_class
from sim.microrts.maps import GameMap, to_xml
from sim.microrts.rules import CANCEL_BOTH, TABLE_VERSION
from sim.microrts.state import DIRECTIONS, Command, Doing, State, read_state

Commands = tuple[tuple[Command, ...], ...]  # for each player

_UNIT_IDS = Lock()  # the game numbers all the units of a process from one counter


class BotError(MicroRtsError):
    """A bot has thrown an exception, or given orders that the game rejects."""

    def __init__(self, player: int, message: str) -> None:
        super().__init__(message)
        self.player = player


class MicroRtsGame:
    """A game between two players, each a bot by its name or None for one that is given commands.

    A bot cannot be copied with its state, so a deep copy plays the same commands again from the start.
    """

    def __init__(self, home: Path, game_map: GameMap, bots: Sequence[str | None]) -> None:
        """Start the game. Raises MicroRtsError."""
        self.map, self.bots, self._home = game_map, tuple(bots), home
        self.over = False
        self._history: list[Commands] = []
        self._next_id = len(game_map.units)
        self._Unit, self._UnitAction = self._java("rts.units.Unit"), self._java("rts.UnitAction")
        self._PlayerAction, self._Writer = self._java("rts.PlayerAction"), self._java("java.io.StringWriter")
        self._table = self._java("rts.units.UnitTypeTable")(TABLE_VERSION, CANCEL_BOTH)
        with _UNIT_IDS:
            self._game = self._java("rts.GameState")(self._board(), self._table)
        self._bots = [self._bot(name) if name else None for name in bots]
        self.state = self._read()

    @property
    def winner(self) -> int | None:
        """The only player with any units left, or None."""
        return None if (player := int(self._game.winner())) < 0 else player

    def step(self, commands: Commands) -> None:
        """Play one cycle, and replace `state`. Raises BotError."""
        self._cycle(commands)
        self.state = self._read()

    def __deepcopy__(self, memo: dict[int, Any]) -> "MicroRtsGame":
        other = MicroRtsGame(self._home, self.map, self.bots)
        for commands in self._history:
            other._cycle(commands)
        other.state = other._read()
        return other

    def _cycle(self, commands: Commands) -> None:
        from jpype import JException

        game = self._game
        with _UNIT_IDS:
            # Bots keep units in hash tables, so a game repeats only if its units' ids do.
            self._Unit.next_ID = self._next_id
            actions = []
            try:
                for player, bot in enumerate(self._bots):  # both decide before either acts
                    actions.append(bot.getAction(player, game) if bot else self._actions(commands[player]))
                for player, action in enumerate(actions):  # noqa: B007
                    if action is not None:
                        game.issueSafe(action)
            except JException as error:
                if self.bots[player] is None:
                    raise
                raise BotError(player, f"{self.bots[player]} crashed with {error}") from None
            self._Unit.next_ID = self._next_id  # a bot that searches makes units in its copies of the game
            self.over = bool(game.cycle())
            self._next_id = int(self._Unit.next_ID)
        self._history.append(commands)

    def _actions(self, commands: Sequence[Command]) -> Any:
        if not commands:
            return None
        actions = self._PlayerAction()
        for number, doing, (x, y), product in commands:
            unit = self._game.getUnit(number)
            if doing is Doing.ATTACKING:
                action = self._UnitAction(int(doing), x, y)
            else:
                direction = DIRECTIONS.index((x - unit.getX(), y - unit.getY()))
                made = [self._table.getUnitType(product.java_name)] if product else []
                action = self._UnitAction(int(doing), direction, *made)
            actions.addUnitAction(unit, action)
        return actions

    def _board(self) -> Any:
        text = self._java("java.io.StringReader")(to_xml(self.map))
        root = self._java("org.jdom.input.SAXBuilder")().build(text).getRootElement()
        return self._java("rts.PhysicalGameState").fromXML(root, self._table)

    def _bot(self, name: str) -> Any:
        if name not in BOTS:
            raise MicroRtsError(f"there is no bot called '{name}'; the bots are {', '.join(BOTS)}")
        bot, folder = BOTS[name], self._home / "lib" / "bots"
        try:
            return self._java(bot.java_class)(self._table)
        except MicroRtsError:
            if bot.jar and not (folder / bot.jar).is_file():
                raise MicroRtsError(f"to play {name}, put {bot.jar} in '{folder}'") from None
            raise

    def _java(self, name: str) -> Any:
        return java_class(name, self._home)

    def _read(self) -> State:
        # One call for everything is far quicker than a call for each unit.
        self._game.toJSON(writer := self._Writer())
        return read_state(str(writer.toString()))
