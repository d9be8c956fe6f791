"""What one player has and remembers, in counters that are kept up to date, so that a sense is a look-up."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sim.rts.geometry import Tile
from sim.rts.maps.model import Base, GameMap
from sim.rts.rules.model import Rules
from sim.rts.rules.naming import NameTable
from sim.rts.state.counters import Counters
from sim.rts.unit import Unit

# For each player, so that neither can crowd the other out. With a map's resources, two lots fit the slots.
MOST_UNITS = 3000
AT_THE_LIMIT = f"a player may have at most {MOST_UNITS:,} units and buildings, those ordered included"


class UnitLimitError(ValueError):
    pass


class PendingBuild(Struct, frozen=True):
    """A building that a worker is on its way to start."""

    kind: str
    tile: Tile


class PlayerState:
    def __init__(self, number: int, race: str, start: Base, rules: Rules, game_map: GameMap) -> None:
        self.number = number
        self.race = race
        self.start = start
        self._rules = rules
        self._supplier = rules.races[race].supplier
        # Dictionaries stand in for sets throughout, because their order is the same in every process.
        self.slots: NameTable[dict[int, None]] = NameTable(rules, ((kind, {}) for kind in rules.units))
        self.counters = Counters(rules)
        self.finished, self.underway = self.counters.finished, self.counters.underway
        self.errands: dict[int, PendingBuild] = {}  # by the worker's slot
        self.buildings = 0
        self.room = MOST_UNITS  # less what it has, and what it has ordered

        # Supply is counted in halves, so that it is a whole number.
        self.supply_used = 0
        self.supply_provided = 0
        self.army_supply = 0

        self.remembered: dict[int, Unit] = {}  # resources and enemy buildings, by id
        self.enemy_buildings: dict[int, Unit] = {}  # those of them that have an owner
        self.gone_unseen: dict[int, tuple[slice, slice]] = {}  # the ground of those that no longer exist
        self.gone_tiles: NDArray[np.intp] | None = None  # all that ground, once it has been needed
        self.known_occupied = np.zeros((game_map.height, game_map.width), bool)

        self.seen_to_die: list[int] = []  # the ids of enemies

        self.build_score = 0
        self.destroy_score = 0
        self.killed = 0
        self.lost = 0
        self.completed: dict[str, int] = {}  # all that it made in the match
        self.first_completed: dict[str, int] = {}  # in frames

    def reckon(self) -> None:
        """Bring the counters up to date, after a change to supply, to what is under way or to the errands."""
        counters, kinds, supplier = self.counters, self._rules.units, self._supplier
        if self.errands or counters.walking_to_build:
            counters.walking_to_build = [errand.kind for errand in self.errands.values()]
            counters.owed_minerals = sum([kinds[name].minerals for name in counters.walking_to_build])
            counters.owed_gas = sum([kinds[name].gas for name in counters.walking_to_build])
        ordered = self.underway[supplier] + counters.walking_to_build.count(supplier)
        total, cap = self.supply_provided / 2, float(self._rules.economy.supply_cap)
        expected = total + ordered * kinds[supplier].supply_provided
        counters.supply_total = total if total < cap else cap
        counters.supply_expected = expected if expected < cap else cap
        counters.supply_used, counters.army_supply = self.supply_used / 2, self.army_supply / 2

    def note_work(self) -> None:
        """One of its buildings has changed, or has started or stopped work."""
        self.counters.free.clear()

    def check_room(self) -> None:
        """Orders are refused before they get this far, but setting a game up can ask for too much."""
        if self.room < 1:
            raise UnitLimitError(AT_THE_LIMIT)

    def remember(self, thing: Unit) -> None:
        self.remembered[thing.id] = thing
        if thing.owner is not None:
            self.enemy_buildings[thing.id] = thing

    def forget(self, thing_id: int) -> None:
        self.remembered.pop(thing_id, None)
        self.enemy_buildings.pop(thing_id, None)
