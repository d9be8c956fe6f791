"""Buildings, from a worker's arrival at the site to the day that they work."""

from collections.abc import Callable
from functools import partial

from sim.rts.geometry import STEP_FRAMES, TILE_PX, Tile, centre_of
from sim.rts.kernel.layout import BUILD, HP, REPAIR
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PendingBuild, PlayerState
from sim.rts.systems import costs, placement, power
from sim.rts.systems.creep import Creep
from sim.rts.systems.larvae import Broods

_WORKING_DISTANCE_PX = 4 * TILE_PX  # a worker that stopped further from its site found no way there


class Construction:
    def __init__(self, state: GameState, broods: Broods, on_power: Callable[[int], None]) -> None:
        """`on_power` is told the slot of each building that gains or loses power."""
        self._state = state
        self._broods = broods
        self._on_power = on_power
        self._creep = Creep(state)
        self._addons: dict[int, int] = {}  # by the parent's id
        self._pylons: set[int] = set()

    def found(self, side: PlayerState, name: str, tile: Tile) -> int:
        """Put down a finished building, with all its creep and larvae, as at the start of a match."""
        slot = self._place(side, name, tile, complete=True)
        self._open(slot, self._state.frame, at_once=True)
        return slot

    def run_errands(self, side: PlayerState) -> None:
        """Start the buildings whose workers have arrived. Without the money or the site, the order lapses."""
        state = self._state
        for worker, errand in list(side.errands.items()):
            if state.unit.order[worker] == BUILD:
                continue
            del side.errands[worker]
            side.reckon()
            if not self._can_start(side, worker, errand):
                continue
            how = state.rules.units[errand.kind].how
            if how == "morph":
                state.remove(worker)
            building = self.begin(side, errand.kind, errand.tile)
            if how == "construct":
                state.set_order(worker, REPAIR, state.unit.id[building])

    def begin(self, side: PlayerState, name: str, tile: Tile) -> int:
        state = self._state
        kind, unit = state.rules.units[name], state.unit
        costs.pay(state, side, kind)
        slot = self._place(side, name, tile, complete=False)
        frames = max(kind.frames + kind.delay_frames, 1)
        growing = 10 * max(frames - STEP_FRAMES, 1)
        unit.hp[slot], unit.growth[slot] = kind.hp * HP // 10, -(-kind.hp * HP * 9 // growing)
        unit.shields[slot], unit.shield_growth[slot] = (
            kind.shields * HP // 10,
            -(-kind.shields * HP * 9 // growing),
        )
        if kind.how == "construct":
            unit.work_left[slot] = frames
        else:
            state.due[slot] = state.frame + frames
            state.at(state.frame + frames, partial(self.finish, unit.id[slot], name))
        return slot

    def finish(self, unit_id: int, name: str, frame: int) -> None:
        """Complete a building, or its morph into another."""
        state = self._state
        slot = state.slot_of(unit_id)
        if slot is not None:
            state.change(slot, name)
            state.credit(state.sides[state.unit.owner[slot]], name, frame)
            self._open(slot, frame, at_once=False)

    def addon_of(self, parent: int) -> int | None:
        addon = self._addons.get(self._state.unit.id[parent])
        return None if addon is None else self._state.slot_of(addon)

    def addon_site(self, parent: int, name: str) -> Tile:
        state = self._state
        kind = state.kind_of(parent)
        return placement.addon_site(
            state, kind, state.tile_under(kind, state.position_of(parent)), state.rules.units[name]
        )

    def attach(self, parent: int, addon: int) -> None:
        self._addons[self._state.unit.id[parent]] = self._state.unit.id[addon]

    def close(self, slot: int) -> None:
        """A building is about to be removed."""
        self._creep.stop(slot)
        if slot in self._pylons:
            self._pylons.remove(slot)
            power.feed(self._state, slot, -1)
            self._check_power(self._state.sides[self._state.unit.owner[slot]])

    def _can_start(self, side: PlayerState, worker: int, errand: PendingBuild) -> bool:
        state, kind = self._state, self._state.rules.units[errand.kind]
        (x, y), (site_x, site_y) = state.position_of(worker), centre_of(errand.tile, kind.tiles)
        return (
            max(abs(x - site_x), abs(y - site_y)) <= _WORKING_DISTANCE_PX + state.rules.economy.warp_reach_px
            and not costs.shortfall(state, side, errand.kind)
            and placement.is_free(state, side, kind, errand.tile)
        )

    def _place(self, side: PlayerState, name: str, tile: Tile, *, complete: bool) -> int:
        state, gas = self._state, 0
        side.check_room()  # before a geyser is taken away
        if state.rules.units[name].refinery:
            geyser = int(state.ground[tile[1], tile[0]])
            gas = state.unit.amount[geyser]
            state.unit.seen_by[geyser] |= 1 << side.number
            state.remove(geyser)
        return state.add_fixed(name, side.number, tile, complete=complete, amount=gas)

    def _open(self, slot: int, frame: int, *, at_once: bool) -> None:
        state, kind = self._state, self._state.kind_of(slot)
        if kind.spreads_creep:
            self._creep.start(slot, at_once=at_once)
        if kind.makes_larvae:
            self._broods.start(slot, frame, full=at_once)
        if kind.gives_power and slot not in self._pylons:
            self._pylons.add(slot)
            power.feed(state, slot, +1)
        if kind.gives_power or kind.needs_power:
            self._check_power(state.sides[state.unit.owner[slot]])

    def _check_power(self, side: PlayerState) -> None:
        state = self._state
        for name, kind in state.rules.units.items():
            for slot in side.slots[name] if kind.needs_power else ():
                tile = state.tile_under(kind, state.position_of(slot))
                unpowered = not power.is_powered(state, side.number, tile, kind.tiles)
                if unpowered != state.unit.unpowered[slot]:
                    state.unit.unpowered[slot] = unpowered
                    self._on_power(slot)
