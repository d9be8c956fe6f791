"""`DuelWorld`, which joins the duel simulator to its library of primitives."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any, ClassVar

from behaviours.built_in import BuiltInWorld, as_setup_error
from behaviours.duel import frames
from behaviours.duel.anticipation.accuracy import ForecastAccuracy
from behaviours.duel.anticipation.behaviour import Anticipation
from behaviours.duel.base import DuelBehaviour
from behaviours.duel.combat import Fighting
from behaviours.duel.items import Collecting
from behaviours.duel.manual_orders import ManualOrders
from behaviours.duel.memory import FighterMemory
from behaviours.duel.search import Searching
from behaviours.duel.view import VIEW
from posh import Behaviour
from posh.world import Ending, Event, Frame, InputFile, Setup, SetupError
from posh.world.behaviour import BehaviourSet
from sim.duel.game import DuelGame
from sim.duel.generator import LEAST_SIDE, MOST_SIDE, generate_level
from sim.duel.level import FLOOR, HALLWAY, SPAWN, WALL
from sim.duel.rules import STEP_MS, DuelRules, read_rules

DEFAULT_MAP = "3x3"
_MAP = re.compile(r"([0-9]{1,9})[x×]([0-9]{1,9})(?::([0-9]{1,18}))?", re.IGNORECASE)
_SECONDS_PER_KILL = 180  # several times what one takes
# Stored results are verified by the state hash, so the text that is hashed has fixed names for these classes.
_HASHED_NAMES = {"Fighter": "Body", "Equipment": "Kit", "Pickup": "Item"}


class DuelWorld(BuiltInWorld):
    """Two fighters hunt each other through rooms and hallways, and the first to ten kills wins."""

    players = 2
    library = (Fighting, Collecting, Searching, Anticipation)
    built_in = True
    source_folders = ("behaviours/duel", "sim/duel")
    view = VIEW
    default_plan = "duel_anticipator"
    default_opponent = "duel_reactive"
    colours: ClassVar[dict[str, str]] = {
        WALL: "#17181c",
        FLOOR: "#6b6a66",
        HALLWAY: "#53524f",
        SPAWN: "#857aa3",
        "shotgun": "#e8d9a0",
        "rocket_launcher": "#ff5a5a",
        "railgun": "#d98cff",
        "armour": "#62d6e0",
        "health": "#6fdc6a",
    }

    def __init__(self, setup: Setup) -> None:
        across, down, number = _parse_map(setup.map)
        self.map_name = f"{across}x{down}" + ("" if number is None else f":{number}")
        level = generate_level(across, down, setup.seed if number is None else number)
        self.game = game = DuelGame(level, _rules(setup.rules), setup.seed)
        self.memories = [FighterMemory(game.players[one], f"fighter {setup.seed} {one}") for one in (0, 1)]
        self._behaviours = [BehaviourSet(DuelBehaviour, game.players[n], self.memories[n]) for n in (0, 1)]
        self._orders = [ManualOrders(n, game.bodies[n], game.players[n], self.memories[n]) for n in (0, 1)]
        self._accuracies = [ForecastAccuracy(body) for body in reversed(game.bodies)]
        self._kills_reported = 0

    @classmethod
    def library_for(cls, rules: InputFile | None) -> Sequence[type[Behaviour]]:
        _rules(rules)
        return cls.library

    @classmethod
    def maps(cls) -> list[str]:
        return [DEFAULT_MAP, "3x2", "4x3", "5x3"]

    @classmethod
    def limit_for(cls, setup: Setup) -> float:
        return max(cls.default_limit_seconds, _SECONDS_PER_KILL * _rules(setup.rules).kills)

    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        self.memories[player].kinds[kind] = kind in self.library
        return self._behaviours[player].add(kind)

    def upkeep(self, player: int) -> None:
        self._behaviours[player].update(self.game.now_ms // STEP_MS)
        if self.game.bodies[player].held:
            self._orders[player].follow()

    def step(self) -> Ending | None:
        game = self.game
        game.step()
        for memory, accuracy in zip(self.memories, self._accuracies, strict=True):
            accuracy.note(memory.forecast)
            memory.update()
        if (winner := game.winner) is None:
            return None
        body = game.bodies[winner]
        return Ending(winner, f"the kills stood at {body.kills} to {body.deaths}")

    @property
    def now_ms(self) -> int:
        return self.game.now_ms

    def score(self, player: int) -> float:
        body = self.game.bodies[player]
        return body.kills - body.deaths

    def figures(self, player: int) -> dict[str, float]:
        body, counts, accuracy = self.game.bodies[player], self.game.counts[player], self._accuracies[player]
        return {
            "kills": body.kills,
            "deaths": body.deaths,
            "health": body.kit.health,
            "armour": body.kit.armour,
            **{name: counts[name] for name in ("shots", "hits", "damage", "items")},
            "predictions": accuracy.made,
            "predictions_judged": accuracy.judged,
            "predictions_true": accuracy.true,
        }

    def take_events(self) -> list[Event]:
        kills, events = self.game.kills, []
        for number in range(self._kills_reported, len(kills)):
            ms, killer, weapon = kills[number]
            own = sum(kill.killer == killer for kill in kills[: number + 1])
            text = f"kills with the {weapon.replace('_', ' ')}, {own} to {number + 1 - own}"
            events.append(Event(ms / 1000, killer, text))
        self._kills_reported = len(kills)
        return events

    def state_hash(self) -> str:
        game = self.game
        state = game.level.terrain, game.due_ms, game.bodies, game.rockets, game.kills, game.counts
        text = repr(state)
        for name, hashed in _HASHED_NAMES.items():
            text = text.replace(f"{name}(", f"{hashed}(")
        return sha256(text.encode()).hexdigest()[:16]

    def frame_seconds(self) -> float:
        return 0.2  # a fighter runs a tile in this time, so a viewer that smooths cuts no corner

    def frame(self) -> Frame:
        game = self.game
        return Frame(
            game.now_ms / 1000,
            game.level.terrain,
            tuple(frames.entities(game)),
            (self.figures(0), self.figures(1)),
            tuple(frames.fog(game, body) for body in game.bodies),
            tuple(frames.rays(game, self.memories)),
        )

    def take_reason(self, player: int) -> str:
        view = self.game.players[player]
        reason, view.refusal = view.refusal, ""
        return reason

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        return self._orders[player].give(order)


def _rules(changes: InputFile | None) -> DuelRules:
    with as_setup_error():
        return DuelRules() if changes is None else read_rules(changes.file, changes.data)


def _parse_map(name: str | InputFile | None) -> tuple[int, int, int | None]:
    """Return the rooms across and down, and the level's own number if it is not to follow the seed."""
    advice = "give the rooms across and down, such as 4x3, or with a number for one fixed level, 4x3:7"
    if isinstance(name, InputFile):
        raise SetupError(f"a level is made from a seed, not read from a file such as '{name.file}'; {advice}")
    match = _MAP.fullmatch(DEFAULT_MAP if name is None else name.replace(" ", ""))
    if not match:
        raise SetupError(f"there is no level called '{name}'; {advice}")
    across, down = int(match[1]), int(match[2])
    if not LEAST_SIDE <= min(across, down) <= max(across, down) <= MOST_SIDE:
        raise SetupError(f"a level has from {LEAST_SIDE} to {MOST_SIDE} rooms a side, so not '{name}'")
    return across, down, int(match[3]) if match[3] else None
