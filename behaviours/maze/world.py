"""`MazeWorld`, which joins the maze simulator to its library of primitives."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import PureWindowsPath
from random import Random
from typing import Any, ClassVar

from behaviours.built_in import BuiltInWorld
from behaviours.maze.library import Controls, MazeBehaviour, Sensors
from behaviours.maze.manual_orders import ManualControl
from behaviours.maze.navigation import Navigation
from behaviours.maze.network import Driver
from behaviours.maze.view import VIEW
from posh import Behaviour
from posh.world import Ending, Entity, Event, Frame, InputFile, Ray, Setup, SetupError
from posh.world.behaviour import BehaviourSet
from sim.maze.game import EXIT_RADIUS, RADIUS, SENSORS, STEP_MS, TOP_SPEED, MazeGame
from sim.maze.layout import FLOOR, WALL, Layout, MazeError, generate_maze

DEFAULT_MAP = "8x8"
MAX_SIDE = 100
_SECONDS_PER_CELL, _TILES_PER_CELL = 10, 12
_SIZE = re.compile(r"([0-9]{1,9})[x×]([0-9]{1,9})", re.IGNORECASE)
_MILESTONES = ((0.25, "a quarter"), (0.5, "half"), (0.75, "three quarters"))
_LONG_SECONDS = 20 * 60  # after which a recording keeps fewer frames


class MazeWorld(BuiltInWorld):
    """One vehicle must find its way out of a maze, by eight range sensors and a radar."""

    library = (Sensors, Controls, Navigation, Driver)
    built_in = True
    source_folders = ("behaviours/maze", "sim/maze")
    view = VIEW
    default_plan = "maze_escaper"
    default_limit_seconds = 2 * 60
    colours: ClassVar[dict[str, str]] = {WALL: "#77839b", FLOOR: "#1b202b", "maze_exit": "#5fe08a"}

    def __init__(self, setup: Setup) -> None:
        if isinstance(setup.map, InputFile):
            layout, self.map_name = _read_maze(setup.map), PureWindowsPath(setup.map.file).stem
        else:
            columns, rows = _parse_size(setup.map)
            layout, self.map_name = generate_maze(columns, rows, setup.seed), f"{columns}x{rows}"
        self.game = MazeGame(layout, Random(f"heading {setup.seed}").randrange(360))
        self._wheel = ManualControl()
        self._behaviours = BehaviourSet(MazeBehaviour, self.game.vehicle, self._wheel)
        self._milestones = list(_MILESTONES)

    @classmethod
    def maps(cls) -> list[str]:
        return [DEFAULT_MAP, "4x4", "16x16"]

    @classmethod
    def limit_for(cls, setup: Setup) -> float:
        if isinstance(setup.map, InputFile):
            cells = _read_maze(setup.map).solid.count(False) // _TILES_PER_CELL
        else:
            columns, rows = _parse_size(setup.map)
            cells = columns * rows
        return max(cls.default_limit_seconds, _SECONDS_PER_CELL * cells)

    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        behaviour = self._behaviours.add(kind)
        if isinstance(behaviour, MazeBehaviour) and type(behaviour).upkeep is not MazeBehaviour.upkeep:
            self._behaviours.schedule(behaviour.upkeep)
        return behaviour

    def upkeep(self, player: int) -> None:
        self._behaviours.update(self.game.steps)

    def step(self) -> Ending | None:
        game = self.game
        if self._wheel.held_steps:
            self._wheel.drive(game)
        game.step()
        if game.is_out:
            return Ending(0, "the vehicle got out of the maze")
        if self._milestones and game.progress >= self._milestones[0][0]:
            _, share = self._milestones.pop(0)
            self._events.append(Event(self.now_ms / 1000, 0, f"is {share} of the way out"))
        return None

    @property
    def now_ms(self) -> int:
        return self.game.steps * STEP_MS

    def score(self, player: int) -> float:
        """Return up to 100 for how far it got and, once it is out, up to 100 more for how soon."""
        game = self.game
        pace = min(game.shortest / TOP_SPEED * 1000 / max(self.now_ms, 1), 1) if game.is_out else 0
        return round(100 * (game.progress + pace), 2)

    def figures(self, player: int) -> dict[str, float]:
        game = self.game
        return {
            "escaped": int(game.is_out),
            "progress": round(game.progress, 2),
            "tiles_driven": round(game.driven),
            "shortest_way": game.shortest,
            "bumps": game.bumps,
        }

    def state_hash(self) -> str:
        game = self.game
        state = game.layout, game.x, game.y, game.heading, game.speed, game.steps, self.figures(0)
        return sha256(repr(state).encode()).hexdigest()[:16]

    def frame(self) -> Frame:
        game, width, gate = self.game, 2 * RADIUS, 2 * EXIT_RADIUS
        state = "driven by hand" if self._wheel.held_steps else "moving" if game.speed else "at rest"
        state = "against a wall" if game.vehicle.readings.bumped else state
        entities = (
            Entity(0, "vehicle", 0, game.x, game.y, width, width, state=state, heading=game.heading),
            Entity(1, "maze_exit", None, *game.layout.exit, gate, gate),
        )
        ends = zip(game.sensor_ends(), SENSORS, strict=True)
        rays = tuple(Ray(0, game.x, game.y, *end, name.replace("_", " ")) for end, name in ends)
        rays += (Ray(0, game.x, game.y, *game.layout.exit, "radar"),)
        return Frame(self.now_ms / 1000, game.layout.rows, entities, (self.figures(0),), rays=rays)

    def frame_seconds(self) -> float:
        return STEP_MS / 1000 if self.now_ms < _LONG_SECONDS * 1000 else 0.5

    def take_reason(self, player: int) -> str:
        reason, self._wheel.reason = self._wheel.reason, ""
        return reason

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        return self._wheel.order(self.game, order)


def _read_maze(picture: InputFile) -> Layout:
    from sim.maze.pictures import read_picture  # loads numpy and pillow

    try:
        return read_picture(picture.data)
    except MazeError as error:
        raise SetupError(f"cannot use '{picture.file}' as a maze: {error}") from None


def _parse_size(name: str | None) -> tuple[int, int]:
    match = _SIZE.fullmatch(DEFAULT_MAP if name is None else name.replace(" ", ""))
    if not match:
        raise SetupError(f"there is no maze called '{name}'; give a size such as 8x8, or a picture's file")
    columns, rows = int(match[1]), int(match[2])
    if min(columns, rows) < 2 or max(columns, rows) > MAX_SIDE:
        raise SetupError(f"a maze has from 2 to {MAX_SIDE} cells a side, so not '{name}'")
    return columns, rows
