"""`RtsWorld`, which joins the RTS simulator to its library of primitives.

The simulator, its maps and numpy are imported only to play, so that checking a plan is quick.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import to_builtins

from behaviours.built_in import BuiltInWorld, as_setup_error
from behaviours.colours import RTS_COLOURS
from behaviours.rts.abilities.burrowing import Burrowing
from behaviours.rts.abilities.casting import AbilityUse
from behaviours.rts.abilities.deploying import Deployment
from behaviours.rts.abilities.dodging import Dodging, Quarantine
from behaviours.rts.abilities.ferrying import Ferrying
from behaviours.rts.abilities.munitions import Munitions
from behaviours.rts.abilities.salvage import Salvage
from behaviours.rts.adapter import checks, warmup
from behaviours.rts.adapter.custom_rules import Library, library_with
from behaviours.rts.adapter.events import EventReporter
from behaviours.rts.adapter.manual_orders import give_order
from behaviours.rts.adapter.view import rts_view
from behaviours.rts.adapter.warmup import DEFAULT_MAP
from behaviours.rts.allocator import Allocator
from behaviours.rts.base import Peer, RtsBehaviour
from behaviours.rts.intel.ambushes import Ambushes
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.intel.enemy_strategy import EnemyStrategy
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.macro.build_order import BuildOrder
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.macro.building.clearing import Clearing
from behaviours.rts.macro.building.gate import Gate
from behaviours.rts.macro.construction import Construction
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.expansion import Expansion
from behaviours.rts.macro.production import Production
from behaviours.rts.macro.repairs import Repairs
from behaviours.rts.macro.research import Research
from behaviours.rts.macro.tech_tree import TechTree
from behaviours.rts.military.combat import Combat
from behaviours.rts.military.scouting import Intelligence
from behaviours.rts.military.squads import Squads
from behaviours.rts.prediction.senses import Predictions
from behaviours.rts.primitives.factories import race_of_method
from behaviours.rts.primitives.names import items_of, kinds_of
from behaviours.rts.review import items
from behaviours.rts.scenario.format import Scenario
from behaviours.rts.scenario.outline import outline_of, shipped_scenarios
from behaviours.rts.scenario.reader import read_scenario
from behaviours.rts.scenario.script import Script
from behaviours.rts.workers.defence import WorkerDefence
from behaviours.rts.workers.mining import Mining
from posh import Behaviour, Plan
from posh.diagnostics import Diagnostic
from posh.library import Catalogue, Primitive, catalogue_of
from posh.world import Ending, Event, Frame, InputFile, Setup, SetupError, Snapshot, View
from posh.world.behaviour import BehaviourSet
from posh.world.sandbox import ScenarioEditor
from posh.world.scenario import ScenarioOutline
from sim.config import FileError, suggest
from sim.rts.geometry import FRAME_MS, STEP_FRAMES
from sim.rts.rules import changed_rules, standard_rules
from sim.rts.rules.model import Rules

if TYPE_CHECKING:
    from sim.rts.player import Player

_ABILITIES = Deployment, AbilityUse, Munitions, Burrowing, Salvage, Ferrying
_WITHOUT_PLAN = OpponentModel, *_ABILITIES  # all of the library that is updated for a side with no plan


class RtsWorld(BuiltInWorld):
    """A two-player real-time strategy game with Brood War's figures."""

    players = 2
    # In the order that they are updated: what is seen comes before what is done about it.
    library = (
        *(Allocator, OpponentModel, EnemyStrategy, Ambushes, DangerMap, Intelligence),
        *(WorkerDefence, Builders, Gate, Clearing, Mining, Economy),
        *(BuildOrder, TechTree, Production, Construction, Expansion, Research, Predictions),
        *(Squads, Combat, *_ABILITIES, Dodging, Quarantine, Repairs),
    )
    built_in = True
    source_folders = ("behaviours/rts", "sim/rts")
    default_plan = "zerg_standard"
    default_opponent = "zergling_rush"
    colours: ClassVar[dict[str, str]] = RTS_COLOURS

    def __init__(self, setup: Setup) -> None:
        from behaviours.rts.adapter.frames import FrameBuilder
        from sim.rts.game import RtsGame
        from sim.rts.maps import UnknownMapError, find_map, read_map
        from sim.rts.maps.validation import problems_of
        from sim.rts.state.player_state import UnitLimitError

        rules = _rules(setup.rules)
        scenario = _scenario(setup.scenario, setup.rules) if setup.scenario else None
        try:
            if isinstance(setup.map, InputFile):
                game_map = read_map(setup.map.file, setup.map.data, rules.economy.depot_gap_tiles)
            else:
                game_map = find_map(DEFAULT_MAP if setup.map is None else setup.map, setup.seed)
                if setup.rules and problems_of(game_map, rules.economy.depot_gap_tiles):
                    cause = f"the bases of {game_map.name} have no room for so wide a gap"
                    raise FileError(setup.rules.file, ("economy.depot_gap_tiles", cause))
        except (UnknownMapError, FileError) as error:
            if (
                isinstance(error, UnknownMapError)
                and setup.scenario
                and scenario
                and scenario.map == setup.map
            ):
                raise SetupError(f"{setup.scenario.file}: map: {error}") from None
            raise SetupError(str(error)) from None
        races = [_known_race(race, rules) or checks.DEFAULT_RACE for race in (*setup.races, None, None)[:2]]
        self.map_name = game_map.name
        with as_setup_error():
            fixed = (
                scenario
                and setup.scenario
                and scenario.start_indexes(setup.scenario.file, len(game_map.starts))
            )
        starts = [game_map.starts[index] for index in fixed or ()]
        baseless = [
            number for number, side in enumerate(scenario.players if scenario else ()) if not side.start
        ]
        try:
            self.game = RtsGame(game_map, setup.seed, races, rules, starts=starts, baseless=baseless)
        except UnitLimitError as error:
            raise SetupError(f"the rules give too many start_units: {error}") from None
        self._reporter = EventReporter(self.game)
        self._frame_builder = FrameBuilder(self.game.state)
        self._behaviours = [_behaviours_of(player) for player in self.game.players]
        self._planless = setup.planless
        self.script: Script | None = None
        if setup.scenario and scenario:
            with as_setup_error():
                self.begin_script(setup.seed).load(setup.scenario.file, scenario)

    @classmethod
    def view_for(cls, rules: InputFile | None) -> View:
        return rts_view(_rules(rules))

    @classmethod
    def review_data(cls, rules: InputFile | None) -> dict[str, Any]:
        return _review_data(rules)

    @classmethod
    def library_for(cls, rules: InputFile | None) -> Sequence[type[Behaviour]]:
        return cls.library if rules is None else _library_with(tuple(cls.library), rules)

    @classmethod
    def name_sets(cls, rules: InputFile | None) -> Mapping[str, Sequence[str]]:
        return {"item": items_of(_rules(rules)), "kind": kinds_of(_rules(rules))}

    @classmethod
    def check(cls, plan: Plan, rules: InputFile | None = None, race: str | None = None) -> list[Diagnostic]:
        return checks.check(plan, _catalogue(rules), _rules(rules), _known_race(race, _rules(rules)))

    @classmethod
    def race_of(cls, plan: Plan, rules: InputFile | None = None) -> str | None:
        return checks.race_of(plan, _catalogue(rules), _rules(rules))

    @classmethod
    def race_of_primitive(cls, primitive: Primitive, rules: InputFile | None = None) -> str | None:
        return race_of_method(primitive.function, _rules(rules))

    @classmethod
    def pattern_from(cls, text: str, rules: InputFile | None = None) -> tuple[str, list[Diagnostic]] | None:
        from behaviours.rts.openings.pasting import pattern_from  # only the editor needs it

        return pattern_from(text, _rules(rules))

    @classmethod
    def prepare(cls, say: Callable[[str], None]) -> None:
        warmup.load(DEFAULT_MAP, say)

    @classmethod
    def maps(cls) -> list[str]:
        from sim.rts.maps import map_names

        return map_names()

    @classmethod
    def scenarios(cls) -> Mapping[str, Path]:
        return shipped_scenarios()

    @classmethod
    def outline(cls, scenario: InputFile, rules: InputFile | None) -> ScenarioOutline:
        return outline_of(_scenario(scenario, rules), cls.default_limit_seconds)

    @classmethod
    def scenario_editor(cls, rules: InputFile | None) -> ScenarioEditor:
        from behaviours.rts.scenario.editor import RtsScenarioEditor  # only the editor needs it

        return RtsScenarioEditor(_rules(rules))

    def begin_script(self, seed: int) -> Script:
        """Give the match a script, through which units are added and ordered, and return it."""
        self.script = Script(self.game, self._behaviours, seed, self._planless)
        return self.script

    def behaviour(self, kind: type[Behaviour], player: int) -> Behaviour:
        if player in self._planless and kind in self.library and kind not in _WITHOUT_PLAN:
            return self._behaviours[player].get(kind)
        return self._behaviours[player].add(kind)

    def peer(self, kind: type[Peer], player: int) -> Peer:
        """Return a player's one instance of a behaviour, which is made if need be."""
        return self._behaviours[player].get(kind)

    def upkeep(self, player: int) -> None:
        self._behaviours[player].update(self.game.state.frame // STEP_FRAMES)

    def step(self) -> Ending | None:
        self.game.step()
        if self.script and not self.game.players[0].game_over:
            self.script.update()
        if not self.game.players[0].counters.game_over:
            return None
        survivors = self.game.survivors
        baseless = any(one.baseless for one in self.game.state.players if one.number not in survivors)
        if not survivors:
            return Ending(None, f"both players lost {'everything' if baseless else 'their last building'}")
        return Ending(survivors[0], f"the loser has {'nothing' if baseless else 'no buildings'} left")

    @property
    def now_ms(self) -> int:
        return self.game.state.frame * FRAME_MS

    def score(self, player: int) -> float:
        score = self.game.state.players[player].score
        return score.build + score.destroy

    def figures(self, player: int) -> dict[str, float]:
        view, state, bank = self.game.players[player], self.game.state.players[player], self.game.state.bank
        return {
            "minerals": view.minerals,
            "gas": view.gas,
            "supply_used": view.supply_used,
            "supply_total": view.supply_total,
            "workers": view.finished(view.race.worker),
            "army_supply": view.army_supply,
            "buildings": state.buildings,
            "minerals_gathered": bank.minerals_gathered[player],
            "gas_gathered": bank.gas_gathered[player],
            "killed": state.score.killed,
            "lost": state.score.lost,
            "build_score": state.score.build,
            "destroy_score": state.score.destroy,
        }

    def details(self, player: int) -> dict[str, Any]:
        state = self.game.state.players[player]
        completed, first_frames = state.score.completed, state.score.first_completed
        first = {name: round(frame * FRAME_MS / 1000, 1) for name, frame in first_frames.items()}
        return {"race": state.race, "completed": dict(completed), "first_completed": first}

    def take_events(self) -> list[Event]:
        events = self._reporter.take()
        return (
            sorted(events + self.script.take_events(), key=lambda one: one.seconds) if self.script else events
        )

    def state_hash(self) -> str:
        return self.game.state_hash()

    def frame(self) -> Frame:
        return self.snapshot().frame(self.now_ms / 1000)

    def frame_seconds(self) -> float:
        """Return a longer gap while there are only workers, when frames would cost as much as the steps."""
        first, second = self.game.state.players
        return 0.5 if first.counters.army_supply or second.counters.army_supply else 1.5

    def snapshot(self) -> Snapshot:
        return self._frame_builder.take((self.figures(0), self.figures(1)))

    def take_reason(self, player: int) -> str:
        view = self.game.players[player]
        reason, view.refusal = view.refusal, ""
        return reason

    def order(self, player: int, order: Mapping[str, Any]) -> bool:
        return give_order(self.game.players[player], order)

    def close(self) -> None:
        """Break the cycles between the behaviours, which would keep the game's arrays in memory."""
        for behaviours in self._behaviours:
            behaviours.clear()


def _behaviours_of(player: Player) -> BehaviourSet:
    peers: dict[type[RtsBehaviour], RtsBehaviour] = {}
    return BehaviourSet(RtsBehaviour, player, peers, instances=peers)


def _rules(changes: InputFile | None) -> Rules:
    with as_setup_error():
        return standard_rules() if changes is None else changed_rules(changes.file, changes.data)


@lru_cache(maxsize=8)
def _scenario(source: InputFile, changes: InputFile | None) -> Scenario:
    with as_setup_error():
        return read_scenario(source.file, source.data, _rules(changes))


def _known_race(race: str | None, rules: Rules) -> str | None:
    if race is not None and race.lower() not in rules.races:
        hint = suggest(race, rules.races) or f"; the races are {', '.join(rules.races)}"
        raise SetupError(f"there is no race called '{race}'{hint}")
    return race and race.lower()


@lru_cache(maxsize=8)
def _library_with(library: Library, changes: InputFile) -> Library:
    return library_with(library, _rules(changes), changes.file)


@lru_cache(maxsize=8)
def _catalogue(changes: InputFile | None) -> Catalogue:
    return catalogue_of(RtsWorld.library_for(changes))


@lru_cache(maxsize=8)
def _review_data(changes: InputFile | None) -> dict[str, Any]:
    return dict(to_builtins(items.items_of(_rules(changes), _catalogue(changes))))
