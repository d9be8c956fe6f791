"""The whole state of a game, and the changes that must keep its parts in step."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from sim.rts.geometry import FRAME_MS, STEP_FRAMES, TILE_PX, Point, Tile, area_of, centre_of
from sim.rts.kernel.layout import BANK, FREE, IDLE, NEUTRAL, NOBODY, PLAYERS, PX, RIDE, SHOT, SHOTS
from sim.rts.maps.model import Base, GameMap
from sim.rts.rules.model import Rules
from sim.rts.rules.naming import NameTable
from sim.rts.state import rule_tables
from sim.rts.state.effect_table import EffectTable
from sim.rts.state.player_memory import PlayerMemory
from sim.rts.state.player_state import PlayerState
from sim.rts.state.records import FieldViews
from sim.rts.state.tile_layers import TileLayers
from sim.rts.state.timers import Timers
from sim.rts.state.unit_table import UnitTable
from sim.rts.state.unit_views import UnitViews


class GameEvent(Struct, frozen=True):
    """An entry in the game's log: a player has completed or lost something."""

    frame: int
    player: int
    what: str  # completed or lost
    name: str
    at: Point | None = None  # of a loss


class GameState:
    """The units, tiles, players and timers of a game. Units are added, changed and removed only here."""

    def __init__(
        self, rules: Rules, game_map: GameMap, races: Sequence[str], starts: Sequence[Base], seed: int
    ) -> None:
        """`seed` is for the kernels' random numbers."""
        self.rules = rules
        self.map = game_map
        self.frame = 0
        self.substitutes = NameTable(rules, ((name, [name]) for name in (*rules.units, *rules.upgrades)))
        """For each kind, itself and the kinds that stand in for it."""
        for name, kind in rules.units.items():
            for other in dict.fromkeys(kind.stands_in_for):
                self.substitutes[other].append(name)

        self.stats = rule_tables.stats_table(rules)
        self.weapons = rule_tables.weapons_table(rules)
        self.game = FieldViews(rule_tables.game_record(rules, self.stats, seed))
        self.bank = FieldViews(np.zeros(PLAYERS, BANK))
        self.units = UnitTable(rules, self.game.top)
        self.shots = np.zeros(SHOTS, SHOT)
        """The first `game.shots` of these are in flight."""
        self.kernel_arrays = self.game.records, self.units.records, self.stats
        """The first three arguments of most kernels."""
        self.effects = EffectTable(rules, self.kernel_arrays)
        self.tiles = TileLayers(game_map, self.game)
        self.timers = Timers()
        self.players = [
            PlayerState(
                n, races[n], starts[n], rules, self.bank, PlayerMemory(n, rules, self.units, self.tiles)
            )
            for n in range(PLAYERS)
        ]

        self.making: dict[int, str] = {}  # by slot, the kind or upgrade that it is working on
        self.finish_frames: dict[int, int] = {}  # by slot, for buildings that need no worker to finish
        self.arrivals: dict[int, int] = {}  # by slot, the order that it carries out at its goal
        self.views = UnitViews(self.units, self.making, self.effects.bits)
        self.log: list[GameEvent] = []

    def advance_clock(self) -> None:
        """Moves the clock on by a step."""
        self.frame = self.game.frame[0] = self.frame + STEP_FRAMES
        seconds = self.frame * FRAME_MS / 1000
        for player in self.players:
            player.set_time(seconds)

    def owner_of(self, slot: int) -> PlayerState:
        return self.players[self.units.owner[slot]]

    def add_unit(self, name: str, owner: int, near: Point) -> int:
        """Adds something that takes up no tiles, on open ground unless it flies, and returns its slot."""
        point = near if self.rules.units[name].flies else self.tiles.nearest_open(near)
        return self._add(name, owner, point, complete=True)

    def add_fixed(self, name: str, owner: int, tile: Tile, *, complete: bool = True, amount: int = 0) -> int:
        """Adds a building or a resource, moving aside whatever stands there, and returns its slot."""
        slot = self._add(name, owner, centre_of(tile, self.rules.units[name].tiles), complete=complete)
        self.units.amount[slot] = amount
        self.take_ground(slot)
        return slot

    def take_ground(self, slot: int) -> None:
        """Has a building or a resource take up its tiles, moving aside whatever stands there."""
        units = self.units
        tile, size, owner = units.top_left_of(slot), units.kind_of(slot).tiles, units.owner[slot]
        self.tiles.occupy(area_of(tile, size), slot)
        if owner != NEUTRAL:
            self.players[owner].memory.known_occupied[area_of(tile, size)] = True
        for other in units.standing_on(tile, size):
            units.set_position(other, self.tiles.nearest_open(units.position_of(other)))

    def leave_ground(self, slot: int) -> None:
        """Frees the tiles of a building or a resource."""
        footprint = self.units.footprint_of(slot)
        self.tiles.occupy(footprint, FREE)
        for player in self.players:
            player.memory.on_removed(slot, footprint)

    def change_kind(self, slot: int, name: str) -> None:
        """Turns a unit or a building into a finished one of another kind, or of the same."""
        self._count(slot, -1)
        self.units.set_kind(slot, name)
        self._count(slot, +1)

    def remove(self, slot: int) -> None:
        """Takes a thing out of the game, with none of the consequences of a death."""
        self._count(slot, -1)
        self.arrivals.pop(slot, None)
        if any(self.units.kind_of(slot).tiles):
            self.leave_ground(slot)
        self.units.release(slot)

    def set_order(
        self,
        slot: int,
        order: int = IDLE,
        target: int = NOBODY,
        style: int = 0,
        goal: Point | None = None,
        slack_px: int = 0,
    ) -> None:
        """Replaces whatever a unit is doing. One in a bunker comes out; a rider only notes the goal."""
        units = self.units
        if units.order[slot] == RIDE:
            if goal:
                units.goal_x[slot], units.goal_y[slot] = goal[0] * PX, goal[1] * PX
            return
        self.arrivals.pop(slot, None)
        units.write_order(slot, order, target, style, goal, slack_px)
        player = self.players[units.owner[slot]]
        if order == IDLE:
            self.game.maybe_idle[0] |= 1 << player.number
        if slot in player.pending_builds:
            player.drop_pending_build(slot)
        if units.shelter[slot] != NOBODY:
            units.shelter[slot] = NOBODY
            units.set_position(slot, self.tiles.nearest_open(units.position_of(slot)))

    def send_to_act(self, slot: int, order: int, goal: Point) -> None:
        """Gives an order to go somewhere and then UNLOAD, LAY or LAND."""
        self.set_order(slot, order, goal=goal)
        self.arrivals[slot] = order

    def record_completion(self, player: PlayerState, name: str, frame: int) -> None:
        """Scores and logs a unit, a building or an upgrade that has been completed."""
        score = player.score
        score.completed[name] = score.completed.get(name, 0) + 1
        score.first_completed.setdefault(name, frame)
        if kind := self.rules.units.get(name):
            score.build += kind.build_score
        if kind is None or kind.role != "munition":
            self.log.append(GameEvent(frame, player.number, "completed", name))

    def exit_point(self, building: int, across_px: int = 0) -> Point:
        """A place just outside a building, on the side that faces the map's centre."""
        x, y = self.units.position_of(building)
        right, down = self.tiles.towards_centre((x, y))
        x, y = x + right * across_px, y + down * (self.units.kind_of(building).tiles[1] + 1) * TILE_PX // 2
        return min(max(x, 0), self.map.width * TILE_PX - 1), min(max(y, 0), self.map.height * TILE_PX - 1)

    def _add(self, name: str, owner: int, point: Point, *, complete: bool) -> int:
        if owner != NEUTRAL:
            self.players[owner].validate_room()
        slot = self.units.allocate(name, owner, point, complete=complete)
        self._count(slot, +1)
        return slot

    def _count(self, slot: int, sign: int) -> None:
        units = self.units
        owner, number = units.owner[slot], units.kind[slot]
        if owner == NEUTRAL:
            return
        kind = units.kinds[number]
        self.players[owner].count_unit(slot, units.kind_names[number], kind, units.complete[slot], sign)
        if kind.role == "building" or self.players[owner].baseless:
            first, second = self.players
            for player in self.players:
                player.set_game_over(not (first.is_alive and second.is_alive))
        if kind.role == "worker":
            self.game.maybe_idle[0] |= 1 << owner
