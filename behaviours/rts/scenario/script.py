"""`Script`, which plays out a scenario: its set-up, and then its units and orders as they fall due."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.primitives.factories import in_words
from behaviours.rts.scenario.commander import Commander
from behaviours.rts.scenario.format import Group, Order, Scenario
from behaviours.rts.scenario.stage import Stage
from behaviours.rts.terrain.map_analysis import MapAnalysis
from posh.world import Event
from posh.world.behaviour import BehaviourSet
from sim.config import FileError
from sim.rts.geometry import STEP_FRAMES, STEP_MS, top_left_of
from sim.rts.rules.model import Kind

if TYPE_CHECKING:
    from sim.rts.game import RtsGame

_UPDATE_STEPS = 4


class _Cue(NamedTuple):
    """A group or an order, with its time and its key in the file."""

    seconds: int
    player: int
    key: str
    entry: Group | Order


class Script:
    """What is done to a game from outside its plans. Its progress is plain data, so a match can be copied."""

    def __init__(
        self, game: RtsGame, behaviours: Sequence[BehaviourSet], seed: int, planless: Collection[int]
    ) -> None:
        self._game = game
        self.stages = [Stage(game, number, own, seed) for number, own in enumerate(behaviours)]
        self.commanders = [Commander(stage, has_plan=stage.number not in planless) for stage in self.stages]
        self.placed: dict[str, list[int]] = {}  # the ids of each group that is there at the start, by its key
        self._events: list[Event] = []
        self._cues: list[_Cue] = []  # those still to come, soonest last
        self._waits: list[str | None] = [None] * len(behaviours)

    def load(self, file: str, scenario: Scenario) -> None:
        """Set a scenario up. Raises FileError if it does not fit the map."""
        kinds, start, cues = self._game.state.rules.units, scenario.seconds(None), list[_Cue]()
        self._set_clock(start)
        for stage, side in zip(self.stages, scenario.players, strict=True):
            stage.set_money(side.minerals, side.gas)
            for upgrade in side.upgrades:
                self._game.grant(stage.number, upgrade)
            tables: dict[str, Sequence[Group | Order]] = {"units": side.units, "orders": side.orders}
            for table, entries in tables.items():
                for index, entry in enumerate(entries):
                    key = f"players[{stage.number}].{table}[{index}]"
                    cues.append(_Cue(scenario.seconds(entry.time), stage.number, key, entry))

        def rank(cue: _Cue) -> tuple[int, tuple[bool, ...]]:
            is_group = isinstance(cue.entry, Group)
            return cue.seconds, (not is_group, *(_rank(kinds[cue.entry.kind or ""]) if is_group else ()))

        for cue in sorted(cues, key=rank):
            stage, entry = self.stages[cue.player], cue.entry
            try:
                if entry.at is not None:
                    stage.point(entry.at)
                if isinstance(entry, Group) and cue.seconds == start:
                    self.placed[cue.key] = stage.add_group(entry)
                else:
                    self._cues.insert(0, cue)
            except ValueError as error:
                raise FileError(file, (f"{cue.key}.at", str(error))) from None
        self._brief(scenario)
        self._after_arrivals()
        self.update()

    def update(self) -> None:
        """Do what is due before the next step."""
        state = self._game.state
        now = state.players[0].counters.seconds
        while self._cues and self._cues[-1].seconds <= now:
            cue = self._cues.pop()
            if text := self._perform(cue):
                self._events.append(Event(now, cue.player, text))
        if state.frame // STEP_FRAMES % _UPDATE_STEPS == 0:
            for number, commander in enumerate(self.commanders):
                wait = commander.update()
                if wait and wait != self._waits[number]:
                    self._events.append(Event(now, number, f"waits to make {wait}"))
                self._waits[number] = wait

    def take_events(self) -> list[Event]:
        """Return what has arrived, or could not be done, since the last call."""
        events, self._events = self._events, []
        return events

    def _set_clock(self, seconds: int) -> None:
        """Move a game that has not begun, and so has no timers, on to the first step at or after a time."""
        if seconds:
            self._game.state.frame = (-(-seconds * 1000 // STEP_MS) - 1) * STEP_FRAMES
            self._game.state.advance_clock()
            self._game.refresh_vision()

    def _brief(self, scenario: Scenario) -> None:
        """Tell the libraries what scouting cannot: where a side with no base is, or what was seen earlier."""
        homes = [stage.player.start for stage in self.stages]
        for stage, side in zip(self.stages, scenario.players, strict=True):
            terrain = stage.behaviours.get(MapAnalysis)
            if not (side.start or stage.player.start in terrain.own_bases(finished=False)):
                camp = stage.point(next(group.at for group in side.units if group.count))
                terrain.camp = camp
                depot = stage.player.rules.units[stage.player.race.depot]
                site = top_left_of(camp, depot.tiles)
                homes[stage.number] = replace(homes[stage.number], site=site, minerals=(), geysers=())
        if scenario.seconds(None) or not all(side.start for side in scenario.players):
            for stage in self.stages:
                stage.behaviours.get(EnemyStart).candidates = [homes[1 - stage.number]]

    def _perform(self, cue: _Cue) -> str | None:
        """Carry out a cue, and return what there is to report."""
        if isinstance(cue.entry, Order):
            problem = self.commanders[cue.player].give(cue.entry)
            return problem and f"cannot {cue.entry.do} ({cue.key}): {problem}"
        try:
            self.stages[cue.player].add_group(cue.entry)
        except ValueError as error:
            return f"cannot be given {cue.key}: {error}"
        finally:
            self._after_arrivals()
        return f"is given {in_words(cue.entry.kind)} (x{cue.entry.count})"

    def _after_arrivals(self) -> None:
        awaiting = {cue.player for cue in self._cues if isinstance(cue.entry, Group)}
        players = self._game.state.players
        for player in players:
            player.awaits_units = player.number in awaiting
        for player in players:
            player.set_game_over(not all(one.is_alive for one in players))
        self._game.refresh_vision()


def _rank(kind: Kind) -> tuple[bool, ...]:
    """Order kinds so that each finds what it needs: depots, power, other buildings, add-ons, units."""
    return kind.role != "building", not kind.depot, not kind.gives_power, kind.how == "addon"
