"""What one player owns, has ordered, remembers and has scored."""

from msgspec import Struct

from sim.rts.geometry import Point, Tile
from sim.rts.maps.model import Base
from sim.rts.rules.model import Kind, Rules
from sim.rts.rules.naming import NameTable
from sim.rts.state.counters import Counters
from sim.rts.state.player_memory import PlayerMemory
from sim.rts.state.records import FieldViews

# For each player, so that neither can crowd the other out. Both, and a map's resources, fit the slots.
MAX_UNITS = 3000
UNIT_LIMIT_MESSAGE = f"a player may have at most {MAX_UNITS:,} units and buildings, those ordered included"


class UnitLimitError(ValueError):
    """Setting up a game would give a player more than MAX_UNITS."""


class PendingBuild(Struct, frozen=True):
    """A building that a worker is on its way to start."""

    kind: str
    tile: Tile


class Scorecard(Struct):
    """What a player has built, destroyed and lost in the match."""

    build: int = 0
    destroy: int = 0
    killed: int = 0
    lost: int = 0
    completed: dict[str, int] = {}  # how many of each kind and upgrade
    first_completed: dict[str, int] = {}  # the frame, for each of them


class PlayerState:
    """One player's part of the game's state. Its methods are the only writers of its `counters`."""

    def __init__(
        self, number: int, race: str, start: Base, rules: Rules, bank: FieldViews, memory: PlayerMemory
    ) -> None:
        self.number = number
        self.race = race
        self.start = start
        self.memory = memory
        self.score = Scorecard()
        own = slice(number, number + 1)
        self.counters = Counters(rules, bank.minerals[own].toreadonly(), bank.gas[own].toreadonly())
        # The slots of each kind. They are dictionaries, not sets, so that their order is always the same.
        self.slots: NameTable[dict[int, None]] = NameTable(rules, ((kind, {}) for kind in rules.units))
        self.pending_builds: dict[int, PendingBuild] = {}  # by the worker's slot
        self.free_makers: dict[str, int] = {}  # a cache of `Player.free`
        self.buildings = 0
        self.baseless = False  # it was given no start, so its units keep it in the game too
        self.awaits_units = False  # a scenario has more to give it
        self.room = MAX_UNITS  # less what it has, and what it has ordered
        self._rules = rules
        self._supplier = rules.races[race].supplier
        self._supply_provided = 0.0  # supply comes in halves, so these sums are exact

    @property
    def is_alive(self) -> bool:
        """Whether it has a building or, if it is `baseless`, any unit now or to come."""
        if self.buildings or not self.baseless:
            return self.buildings > 0
        larvae, kinds = self._rules.races[self.race].larvae, self._rules.units
        return self.awaits_units or any(
            slots
            and kinds[name].role in ("unit", "worker", "interim")
            and not (larvae and name == larvae.kind)
            for name, slots in self.slots.items()
        )

    def validate_room(self) -> None:
        """Raises UnitLimitError at the limit. Orders are refused sooner, so only setting up can raise it."""
        if self.room < 1:
            raise UnitLimitError(UNIT_LIMIT_MESSAGE)

    def count_unit(self, slot: int, name: str, kind: Kind, complete: int, sign: int) -> None:
        """Counts a unit or a building in, with a sign of 1, or out, with -1."""
        counters = self.counters
        self.room -= sign
        if sign > 0:
            self.slots[name][slot] = None
        else:
            del self.slots[name][slot]
            if slot in self.pending_builds:
                self.drop_pending_build(slot)
        if kind.role == "building":
            self.buildings += sign
            counters.layout += 1
            self.free_makers.clear()
        elif kind.role in ("unit", "worker"):
            counters.roster += 1
        if not complete:
            counters.underway[name] += sign
            self._update_supply()
            return
        counters.finished[name] += sign
        counters.supply_used += sign * kind.supply
        if kind.role == "unit":
            counters.army_supply += sign * kind.supply
        if kind.supply_provided:
            self._supply_provided += sign * kind.supply_provided
            self._update_supply()

    def count_job(self, name: str, room: int, sign: int) -> None:
        """Counts in or out a unit, morph or upgrade that is paid for, and the `room` that is kept for it."""
        self.counters.underway[name] += sign
        self.room -= sign * room
        self.free_makers.clear()
        if name == self._supplier:
            self._update_supply()

    def reserve_supply(self, supply: float) -> None:
        """Takes supply for a job that has started, or with a negative amount gives it back."""
        self.counters.supply_used += supply

    def count_upgrade(self, name: str) -> None:
        """Counts one more level of an upgrade."""
        self.counters.finished[name] += 1

    def add_pending_build(self, worker: int, build: PendingBuild) -> None:
        self.pending_builds[worker] = build
        self._update_pending_builds()

    def drop_pending_build(self, worker: int) -> None:
        del self.pending_builds[worker]
        self._update_pending_builds()

    def note_worker_killed(self, place: Point) -> None:
        self.counters.worker_deaths.append(place)

    def set_time(self, seconds: float) -> None:
        self.counters.seconds = seconds

    def set_game_over(self, over: bool) -> None:
        self.counters.game_over = over

    def _update_pending_builds(self) -> None:
        counters, kinds = self.counters, self._rules.units
        counters.walking_to_build = [build.kind for build in self.pending_builds.values()]
        counters.owed_minerals = sum([kinds[name].minerals for name in counters.walking_to_build])
        counters.owed_gas = sum([kinds[name].gas for name in counters.walking_to_build])
        self._update_supply()

    def _update_supply(self) -> None:
        counters, supplier, cap = self.counters, self._supplier, float(self._rules.economy.supply_cap)
        ordered = counters.underway[supplier] + counters.walking_to_build.count(supplier)
        expected = self._supply_provided + ordered * self._rules.units[supplier].supply_provided
        counters.supply_total, counters.supply_expected = min(self._supply_provided, cap), min(expected, cap)
