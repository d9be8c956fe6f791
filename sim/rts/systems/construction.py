"""Construction: starting, finishing, lifting and landing buildings, with their creep, larvae and power."""

from sim.rts.geometry import STEP_FRAMES, TILE_PX, Tile, centre_of, top_left_of
from sim.rts.kernel.layout import BUILD, DISABLED, HP, LAND, REPAIR
from sim.rts.state.game_state import GameState
from sim.rts.state.player_state import PendingBuild, PlayerState
from sim.rts.state.timers import TimerKind
from sim.rts.systems import costs, placement, power
from sim.rts.systems.creep import CreepSystem
from sim.rts.systems.exits import on_home_side
from sim.rts.systems.jobs import JobQueues
from sim.rts.systems.larvae import LarvaSystem

_WORKING_DISTANCE_PX = 4 * TILE_PX  # a worker that stopped further from its site found no way there


class ConstructionSystem:
    """Takes each building from its worker's arrival to its removal, and tracks add-ons and pylons."""

    def __init__(self, state: GameState, jobs: JobQueues, larvae: LarvaSystem, creep: CreepSystem) -> None:
        self._state = state
        self._jobs = jobs
        self._larvae = larvae
        self._creep = creep
        self._addons: dict[int, int] = {}  # the add-on's id, by its parent's id
        self._pylons: set[int] = set()  # the slots of those that give power

    def add_finished(self, player: PlayerState, name: str, tile: Tile) -> int:
        """Adds a finished building with all its creep and larvae, as at the start. Returns its slot."""
        slot = self._place(player, name, tile, complete=True)
        self._activate(slot, self._state.frame, at_once=True)
        return slot

    def start_pending_builds(self, player: PlayerState) -> None:
        """Starts the buildings whose workers have arrived. Without the money or the site, one lapses."""
        state = self._state
        for worker, build in list(player.pending_builds.items()):
            if state.units.order[worker] == BUILD:
                continue
            player.drop_pending_build(worker)
            if not self._can_start(player, worker, build):
                continue
            how = state.rules.units[build.kind].how
            if how == "morph":
                state.remove(worker)
            stood_at = state.units.position_of(worker)
            building = self.start(player, build.kind, build.tile)
            if how != "morph" and (moved_to := state.units.position_of(worker)) != stood_at:
                state.units.set_position(worker, on_home_side(state, building, moved_to, nearest=True))
            if how == "construct":
                state.set_order(worker, REPAIR, state.units.id[building])

    def start(self, player: PlayerState, name: str, tile: Tile) -> int:
        """Pays for a building and puts it down unfinished, with a tenth of its health. Returns its slot."""
        state = self._state
        kind, units = state.rules.units[name], state.units
        costs.pay(state, player, kind)
        slot = self._place(player, name, tile, complete=False)
        frames = max(kind.frames + kind.delay_frames, 1)
        growing = 10 * max(frames - STEP_FRAMES, 1)
        units.hp[slot], units.shields[slot] = kind.hp * HP // 10, kind.shields * HP // 10
        units.growth[slot] = -(-kind.hp * HP * 9 // growing)
        units.shield_growth[slot] = -(-kind.shields * HP * 9 // growing)
        if kind.how == "construct":
            units.work_left[slot] = frames
        else:
            state.finish_frames[slot] = state.frame + frames
            state.timers.add(state.frame + frames, TimerKind.FINISH_BUILDING, units.id[slot], name)
        return slot

    def finish(self, unit_id: int, name: str, frame: int) -> None:
        """Completes a building, or its morph into another, if it still exists."""
        state = self._state
        slot = state.units.slot_of(unit_id)
        if slot is not None:
            state.change_kind(slot, name)
            state.record_completion(state.owner_of(slot), name, frame)
            self._activate(slot, frame, at_once=False)

    def addon_of(self, parent: int) -> int | None:
        """The slot of a building's add-on, if it has one."""
        addon = self._addons.get(self._state.units.id[parent])
        return None if addon is None else self._state.units.slot_of(addon)

    def addon_site(self, parent: int, name: str) -> Tile:
        """The top left tile of the place for a building's add-on."""
        state, units = self._state, self._state.units
        addon = state.rules.units[name]
        return placement.addon_site(state, units.kind_of(parent), units.top_left_of(parent), addon)

    def attach_addon(self, parent: int, addon: int) -> None:
        self._addons[self._state.units.id[parent]] = self._state.units.id[addon]

    def is_adding_on(self, parent: int) -> bool:
        addon = self.addon_of(parent)
        return addon is not None and not self._state.units.complete[addon]

    def lift(self, slot: int) -> None:
        """Lifts a building off. Its add-on stops working until a building lands beside it."""
        state, units = self._state, self._state.units
        if (addon := self.addon_of(slot)) is not None:
            del self._addons[units.id[slot]]
            units.unpowered[addon] = 1
            self._jobs.on_power_changed(addon)
        state.set_order(slot)
        state.leave_ground(slot)
        state.change_kind(slot, units.other_form(slot) or "")
        units.rooted[slot] = state.rules.lifting.frames

    def land(self, slot: int) -> None:
        """Goes on with the landing of a building that is over its site. With the site taken, it lapses."""
        state, units, player = self._state, self._state.units, self._state.owner_of(slot)
        name, centre = units.name_of(slot), units.goal_of(slot)
        kind = state.rules.units[name]
        tile = top_left_of(centre, kind.tiles)
        units.ready_at[slot] = units.ready_at[slot] or state.frame + state.rules.lifting.frames
        if state.frame < units.ready_at[slot]:
            state.send_to_act(slot, LAND, centre)
        elif placement.is_free(state, player, kind, tile):
            units.set_position(slot, centre)
            state.change_kind(slot, name)
            state.take_ground(slot)
            enemy = state.players[1 - player.number]
            if units.seen_by[slot] >> enemy.number & 1:
                enemy.memory.remember(state.views.visible((slot,))[0])
            self._take_over_addon(slot)

    def _take_over_addon(self, parent: int) -> None:
        state, units = self._state, self._state.units
        for name, kind in state.rules.units.items():
            suits = kind.how == "addon" and kind.made_by == units.name_of(parent)
            for addon in state.owner_of(parent).slots[name] if suits else ():
                if units.unpowered[addon] and units.top_left_of(addon) == self.addon_site(parent, name):
                    self.attach_addon(parent, addon)
                    units.unpowered[addon] = 0
                    self._jobs.on_power_changed(addon)

    def deactivate(self, slot: int) -> None:
        """Switches off the creep and the power of a building that is about to be removed."""
        self._creep.remove_source(slot)
        if slot in self._pylons:
            self._pylons.remove(slot)
            power.add_field(self._state, slot, -1)
            self._update_power(self._state.owner_of(slot))

    def _can_start(self, player: PlayerState, worker: int, build: PendingBuild) -> bool:
        state, kind = self._state, self._state.rules.units[build.kind]
        (x, y), (site_x, site_y) = state.units.position_of(worker), centre_of(build.tile, kind.tiles)
        return (
            max(abs(x - site_x), abs(y - site_y)) <= _WORKING_DISTANCE_PX + state.rules.economy.warp_reach_px
            and not state.units.status[worker] & DISABLED
            and not costs.shortfall(state, player, build.kind)
            and placement.is_free(state, player, kind, build.tile)
        )

    def _place(self, player: PlayerState, name: str, tile: Tile, *, complete: bool) -> int:
        state, gas = self._state, 0
        player.validate_room()  # before a geyser is taken away
        if state.rules.units[name].refinery:
            geyser = int(state.tiles.ground[tile[1], tile[0]])
            gas = state.units.amount[geyser]
            state.units.seen_by[geyser] |= 1 << player.number
            state.remove(geyser)
        return state.add_fixed(name, player.number, tile, complete=complete, amount=gas)

    def _activate(self, slot: int, frame: int, *, at_once: bool) -> None:
        state, kind = self._state, self._state.units.kind_of(slot)
        if kind.spreads_creep:
            self._creep.add_source(slot, at_once=at_once)
        if kind.makes_larvae:
            self._larvae.add_hatchery(slot, frame, full=at_once)
        if kind.gives_power and slot not in self._pylons:
            self._pylons.add(slot)
            power.add_field(state, slot, +1)
        if kind.gives_power or kind.needs_power:
            self._update_power(state.owner_of(slot))

    def _update_power(self, player: PlayerState) -> None:
        state, units = self._state, self._state.units
        for name, kind in state.rules.units.items():
            for slot in player.slots[name] if kind.needs_power else ():
                unpowered = not power.is_powered(state, player.number, units.top_left_of(slot), kind.tiles)
                if unpowered != units.unpowered[slot]:
                    units.unpowered[slot] = unpowered
                    self._jobs.on_power_changed(slot)
