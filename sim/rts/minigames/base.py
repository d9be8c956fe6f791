"""The base classes of the minigames' games and of their units' views. Places are in tiles."""

from collections.abc import Iterable
from functools import lru_cache, partial
from math import isfinite

from msgspec import Struct

from sim.rts.game import RtsGame
from sim.rts.geometry import FRAME_MS, TILE_PX, Point, Tile, tile_of
from sim.rts.kernel.layout import FREE, HP, IDLE, NOBODY, SLOT_MASK, TILE
from sim.rts.maps.distances import tiles_to
from sim.rts.maps.model import GameMap
from sim.rts.rules.model import Rules
from sim.rts.state.unit_views import ORDER_NAMES

Place = tuple[float, float]

_SEEN_BY_ALL = 0b11
_ROUTES_KEPT = 64
_DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class SeenUnit(Struct, frozen=True, gc=False):
    """A unit or a base, as it is in this step."""

    id: int
    x: float
    y: float
    hp: float

    @property
    def place(self) -> Place:
        return self.x, self.y


class Minigame(RtsGame):
    """A game with no fog, in which units are given their orders one by one."""

    def __init__(self, game_map: GameMap, seed: int, rules: Rules) -> None:
        super().__init__(game_map, seed, ("terran", "terran"), rules, bare=True)
        self.commandeered: set[int] = set()
        """The ids of the units that are carrying out a person's order, and so take no other."""
        self.walks = lru_cache(_ROUTES_KEPT)(partial(tiles_to, game_map))
        """The walking distance of each tile from a goal."""
        self._sightings: dict[tuple[int, str], tuple[SeenUnit, ...]] = {}

    def step(self) -> None:
        super().step()
        self._sightings.clear()
        self._release_idle()

    def commandeer(self, units: Iterable[int]) -> None:
        """Keeps units to the order that they have now, until it is done."""
        self.commandeered.update(units)
        self._release_idle()

    def _release_idle(self) -> None:
        state = self.state
        for one in list(self.commandeered):
            if (slot := state.units.slot_of(one)) is None or state.units.order[slot] == IDLE:
                self.commandeered.remove(one)

    def refresh_vision(self) -> None:
        """Puts everything in both players' sight."""
        self.state.units.records["seen_by"][: self.state.game.top[0]] = _SEEN_BY_ALL

    def ids(self, player: int, kind: str) -> list[int]:
        """The ids of a player's units of a kind."""
        return [self.state.units.id[slot] for slot in self.state.players[player].slots[kind]]

    def sightings(self, player: int, kind: str) -> tuple[SeenUnit, ...]:
        """A player's units of a kind. The tuple is made once a step at most, however many units ask."""
        found = self._sightings.get((player, kind))
        if found is None:
            units = self.state.units
            ids, xs, ys, hps = units.id, units.x, units.y, units.hp
            found = self._sightings[player, kind] = tuple(
                [
                    SeenUnit(ids[slot], xs[slot] / TILE, ys[slot] / TILE, hps[slot] / HP)
                    for slot in self.state.players[player].slots[kind]
                ]
            )
        return found

    def _update_vision(self, *, full: bool) -> None:
        """Does nothing, since everything stays in sight."""


class UnitView:
    """One unit's view and orders. An order returns whether it was accepted."""

    def __init__(self, game: Minigame, unit_id: int) -> None:
        self.id = unit_id
        self._game, self._state, self._units = game, game.state, game.state.units
        self._slot = unit_id & SLOT_MASK
        self._owner: int = self._units.owner[self._slot]
        self._player = game.players[self._owner]
        self.map = game.state.map
        self.rules = game.state.rules
        self.random = self._player.random
        """The only source of chance that keeps a match the same for its seed."""

    @property
    def seconds(self) -> float:
        """The game time."""
        return self._state.frame * FRAME_MS / 1000

    @property
    def place(self) -> Place:
        return self._units.x[self._slot] / TILE, self._units.y[self._slot] / TILE

    @property
    def order(self) -> str:
        """Its order: idle, move, attack_move, attack or gather."""
        return ORDER_NAMES[self._units.order[self._slot]]

    @property
    def target(self) -> int | None:
        """The id of what it is mining or fighting."""
        target = self._units.target[self._slot]
        return None if target == NOBODY else target

    def exists(self, thing_id: int) -> bool:
        """Whether a unit, a base or a patch is still there."""
        return self._units.slot_of(thing_id) is not None

    def walk_tiles(self, start: Place, goal: Place) -> float:
        """The length of the shortest walk round the rocks. It is quickest for many goals from one start."""
        x, y = self._open_tile(goal)
        return float(self._game.walks(self._open_tile(start))[y, x])

    def way(self, start: Place, goal: Place, tiles: int) -> Place:
        """The place reached after `tiles` of the shortest walk from `start` to `goal`.

        The walk avoids only rocks, but does not end under a base or a patch short of the goal: a unit that
        was sent there would stop at the near side, and get no further.
        """
        (x, y), end = self._open_tile(start), self._open_tile(goal)
        walk = self._game.walks(end).item
        while (x, y) != end and (tiles > 0 or self._state.tiles.ground[y, x] != FREE):
            tiles -= 1
            here = walk(y, x)
            # Of equally short ways, the one that points at the goal favours neither side.
            *_, x, y = min(
                (
                    round(further + (1.4 if dx and dy else 1), 1),
                    (x + dx - end[0]) ** 2 + (y + dy - end[1]) ** 2,
                    x + dx,
                    y + dy,
                )
                for dx, dy in _DIRECTIONS
                if (further := walk(y + dy, x + dx)) < here
            )
        return x + 0.5, y + 0.5

    def move(self, to: Place) -> bool:
        """Goes to a place, or as near as it can, without fighting. Raises ValueError if it is not finite."""
        return self._is_free() and self._player.move(self.id, self._point(to))

    def stop(self) -> bool:
        """Cancels its order."""
        return self._is_free() and self._player.stop(self.id)

    def refuse(self, reason: str) -> bool:
        """Records why an order was refused, and returns False."""
        self._player.refusal = reason
        return False

    def _is_free(self) -> bool:
        return self.id not in self._game.commandeered or self.refuse("it is carrying out a manual order")

    def _point(self, place: Place) -> Point:
        if not (isfinite(place[0]) and isfinite(place[1])):
            raise ValueError(f"a place is two finite numbers, not {place}")
        x, y = min(max(place[0], 1.5), self.map.width - 1.5), min(max(place[1], 1.5), self.map.height - 1.5)
        return round(x * TILE_PX), round(y * TILE_PX)

    def _open_tile(self, place: Place) -> Tile:
        return tile_of(self._state.tiles.nearest_open(self._point(place), walls_only=True))
