"""`WumpusWorld`, which joins the cave simulator to its library of primitives."""

import re
from collections.abc import Mapping
from hashlib import sha256
from typing import Any, ClassVar, get_args

from behaviours.built_in import BuiltInWorld
from behaviours.wumpus.knowledge import CaveChart
from behaviours.wumpus.library import FAILURE_REASONS, Exploration, PerceptsAndMoves, WumpusBehaviour
from behaviours.wumpus.view import VIEW
from posh import Behaviour
from posh.world import Ending, Entity, Event, Frame, InputFile, Setup, SetupError
from posh.world.behaviour import BehaviourSet
from sim.wumpus.cave import ENTRANCE, HEADINGS, PIT_CHANCE, Square, generate_cave
from sim.wumpus.game import Move, WumpusGame

DEFAULT_MAP = "4x4"
MAX_SIDE = 1000
_SECONDS_PER_SQUARE = 20  # several times what a full search takes
_MAP = re.compile(r"([0-9]{1,9})[x×]([0-9]{1,9})(?::([0-9]{1,3}(?:\.[0-9]{1,9})?)%)?", re.IGNORECASE)
_DARK, _SEEN, _PIT, _EXIT = ".", ",", "O", "E"
_FACING = dict(zip(HEADINGS, ("east", "north", "west", "south"), strict=True))


class WumpusWorld(BuiltInWorld):
    """One adventurer looks for gold in a dark cave, among pits and a monster."""

    library = (PerceptsAndMoves, Exploration)
    built_in = True
    source_folders = ("behaviours/wumpus", "sim/wumpus")
    view = VIEW
    default_plan = "wumpus_explorer"
    colours: ClassVar[dict[str, str]] = {
        _DARK: "#3b3733",
        _SEEN: "#9a8f7a",
        _PIT: "#060608",
        _EXIT: "#5fa36a",
        "gold": "#ffd83a",
        "wumpus": "#e0384a",
        "dead_wumpus": "#6e4a50",
    }

    def __init__(self, setup: Setup) -> None:
        width, height, chance = _parse_map(setup.map)
        self.map_name = f"{width}x{height}" + (f":{chance * 100:g}%" if chance != PIT_CHANCE else "")
        self.game = WumpusGame(generate_cave(width, height, setup.seed, chance))
        self._behaviours = BehaviourSet(WumpusBehaviour, self.game.adventurer, CaveChart())
        self._reason = ""  # why the last manual order failed
        self._steps = self._seconds = self._moves = 0
        self._reported: set[str] = set()
        self._rows: list[str] = []
        self._drawn: set[Square] = set()

    @classmethod
    def maps(cls) -> list[str]:
        return [DEFAULT_MAP, "10x10:10%", "100x100:2%"]

    @classmethod
    def limit_for(cls, setup: Setup) -> float:
        width, height, _ = _parse_map(setup.map)
        return max(cls.default_limit_seconds, _SECONDS_PER_SQUARE * width * height)

    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        return self._behaviours.add(kind)

    def upkeep(self, player: int) -> None:
        self._behaviours.update(self._steps)

    def step(self) -> Ending | None:
        """Move time on by a second for each move, or by one second if there was none."""
        game = self.game
        self._seconds += max(1, game.moves - self._moves)
        self._steps, self._moves = self._steps + 1, game.moves
        self._note_events()
        if game.fate is None:
            return None
        if game.died:
            how = "fell into a pit" if game.fate == "fell" else "was eaten by the Wumpus"
            return Ending(None, f"the adventurer {how} at {game.square}", lost=True)
        if game.won:
            return Ending(0, "the adventurer climbed out with the gold")
        return Ending(None, "the adventurer climbed out alive, without the gold")

    @property
    def now_ms(self) -> int:
        return self._seconds * 1000

    def score(self, player: int) -> float:
        return self.game.score

    def figures(self, player: int) -> dict[str, float]:
        game = self.game
        return {
            "gold": int(game.won),
            "died": int(game.died),
            "moves": game.moves,
            "squares_visited": len(game.visited),
            "arrows_shot": int(not game.has_arrow),
            "wumpus_killed": int(not game.wumpus_alive),
        }

    def state_hash(self) -> str:
        game, cave = self.game, self.game.cave
        layout = cave.width, cave.height, sorted(cave.pits), cave.wumpus, cave.gold
        visit = game.square, game.heading, game.has_gold, game.fate, sorted(game.visited), self.figures(0)
        return sha256(repr((layout, visit, self._seconds)).encode()).hexdigest()[:16]

    def frame(self) -> Frame:
        game, cave = self.game, self.game.cave
        wumpus = "wumpus" if game.wumpus_alive else "dead_wumpus"
        gold = game.square if game.has_gold else cave.gold
        state = game.fate or f"facing {_FACING[game.heading]}"
        entities = (
            Entity(1, wumpus, None, *self._centre(cave.wumpus), 0.8, 0.8),
            Entity(0, "adventurer", 0, *self._centre(game.square), 0.6, 0.6, state=state),
            Entity(2, "gold", None, *self._centre(gold), 0.9, 0.9, "diamond"),
        )
        return Frame(self._seconds, self._terrain(), entities, (self.figures(0),))

    def take_reason(self, player: int) -> str:
        reason, self._reason = self._reason, ""
        return reason

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        if order.keys() != {"do"} or order["do"] not in get_args(Move):
            raise SetupError(f"an order is {{'do': MOVE}}, and the moves are {', '.join(get_args(Move))}")
        self._reason = FAILURE_REASONS.get(order["do"], "")
        return self.game.do(order["do"])

    def _terrain(self) -> tuple[str, ...]:
        """Return the rows of the cave. Only new squares are redrawn, since it may have a million."""
        game, cave = self.game, self.game.cave
        if not self._rows:
            rows = [[_DARK] * cave.width for _ in range(cave.height)]
            for letter, squares in ((_PIT, cave.pits), (_EXIT, {ENTRANCE})):
                for x, y in squares:
                    rows[cave.height - y][x - 1] = letter
            self._rows = list(map("".join, rows))
        if len(game.visited) > len(self._drawn):
            one_more = len(game.visited) == len(self._drawn) + 1 and game.square not in self._drawn
            for x, y in {game.square} if one_more else game.visited - self._drawn:
                self._drawn.add((x, y))
                if (row := self._rows[cave.height - y])[x - 1] == _DARK:
                    self._rows[cave.height - y] = row[: x - 1] + _SEEN + row[x:]
        return tuple(self._rows)

    def _centre(self, square: Square) -> tuple[float, float]:
        """Return a square's centre in a frame. North is up, and a frame's rows count from the top."""
        return square[0] - 0.5, self.game.cave.height - square[1] + 0.5

    def _note_events(self) -> None:
        game, percept = self.game, self.game.adventurer.percept
        firsts = {
            "first feels a breeze": percept.breeze,
            "first smells the Wumpus": percept.stench,
            "shoots and kills the Wumpus": not game.wumpus_alive,
            "shoots and misses": game.wumpus_alive and not game.has_arrow,
            "picks up the gold": game.has_gold,
        }
        for text, happened in firsts.items():
            if happened and text not in self._reported and not game.died:
                self._reported.add(text)
                self._events.append(Event(self._seconds, 0, f"{text}, at {game.square}"))


def _parse_map(name: str | InputFile | None) -> tuple[int, int, float]:
    """Return a cave's width and height, and the chance of a pit in each square."""
    advice = "give a size such as 4x4, or with the share of pits, 100x100:2%"
    if isinstance(name, InputFile):
        raise SetupError(
            f"a cave is made from the seed, not read from a file such as '{name.file}'; {advice}"
        )
    match = _MAP.fullmatch(DEFAULT_MAP if name is None else name.replace(" ", ""))
    if not match:
        raise SetupError(f"there is no cave called '{name}'; {advice}")
    width, height, chance = int(match[1]), int(match[2]), float(match[3]) / 100 if match[3] else PIT_CHANCE
    if width * height < 2 or max(width, height) > MAX_SIDE:
        raise SetupError(f"a cave needs 2 squares or more, and no side over {MAX_SIDE}, so not '{name}'")
    if chance > 1:
        raise SetupError(f"the share of pits cannot be over 100%, as it is in '{name}'")
    return width, height, chance
