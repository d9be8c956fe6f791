"""The lives of things: larvae, eggs, construction, morphs, research and death. Rare, so plain Python."""

from functools import partial

from msgspec import Struct

from sim.rts import prices, sites, tables
from sim.rts.creep import Creep
from sim.rts.kernel.layout import BUILD, HP, NEUTRAL
from sim.rts.measures import STEP_FRAMES, TILE_PX, Point, Tile, centre_of
from sim.rts.rules.model import Larvae
from sim.rts.side import Side
from sim.rts.state import State

_WORKING_DISTANCE_PX = 4 * TILE_PX  # a worker that stopped further from its site found no way there
_LARVA_SPACING_PX = 26


class Happening(Struct, frozen=True):
    frame: int
    player: int
    what: str  # completed or lost
    name: str


class _Brood:
    """One hatchery's larvae. Its timer stands still while it has all that it can hold."""

    def __init__(self, most: int) -> None:
        self.places: list[int | None] = [None] * most  # the slot of the larva at each
        self.timer_running = False


class Production:
    def __init__(self, state: State) -> None:
        self._state = state
        self._creep = Creep(state)
        self._broods: dict[int, _Brood] = {}  # by the hatchery's id
        self._mothers: dict[int, int] = {}  # the hatchery's id, by the larva's slot
        self.log: list[Happening] = []

    def found(self, side: Side, name: str, tile: Tile) -> int:
        """Put down a finished building, with its creep and larvae, as at the start of a match."""
        state = self._state
        slot = self._place(side, name, tile, complete=True)
        if state.kind_of(slot).spreads_creep:
            self._creep.start(slot, at_once=True)
        if state.kind_of(slot).makes_larvae:
            self._broods[state.unit.id[slot]] = _Brood(self._larvae(side).most)
            for _ in range(self._larvae(side).most):
                self._add_larva(side, slot)
        return slot

    def brood_size(self, larva: int) -> int:
        mother = self._mothers.get(larva)
        return 0 if mother is None else sum(place is not None for place in self._broods[mother].places)

    def begin(self, side: Side, maker: int, name: str) -> None:
        """Start a unit, a morph or research, for which the player is known to have all that is needed."""
        state = self._state
        thing = state.rules.units.get(name) or state.rules.upgrades[name]
        prices.pay(state, side, thing)
        frames = thing.frames
        if state.kind_of(maker).role == "interim":
            self._leave_brood(side, maker)
            state.change(maker, self._larvae(side).egg)
            side.supply_used += prices.supply_needed(state.rules.units[name])
            frames += self._larvae(side).hatch_delay_frames
        elif name in state.rules.units:
            frames += state.rules.races[side.race].building_delay_frames
        state.making[maker] = name
        side.underway[name] += 1
        state.at(state.frame + frames, partial(self._finish_making, side, state.unit.id[maker]))

    def run_errands(self, side: Side) -> None:
        """Start the buildings whose workers have arrived. Without the money or the site, the order lapses."""
        state = self._state
        for worker, errand in list(side.errands.items()):
            if state.unit.order[worker] == BUILD:
                continue
            del side.errands[worker]
            kind = state.rules.units[errand.kind]
            (x, y), (site_x, site_y) = state.position_of(worker), centre_of(errand.tile, kind.tiles)
            arrived = max(abs(x - site_x), abs(y - site_y)) <= _WORKING_DISTANCE_PX
            if (
                arrived
                and not prices.shortfall(state, side, kind)
                and sites.is_free(state, side, kind, errand.tile)
            ):
                prices.pay(state, side, kind)
                state.remove(worker)
                self._begin_building(side, errand.kind, errand.tile)

    def destroy(self, slot: int) -> None:
        state = self._state
        name, kind, side = state.name_of(slot), state.kind_of(slot), state.sides[state.unit.owner[slot]]
        if kind.role != "interim" or slot in state.making:
            self.log.append(Happening(state.frame, side.number, "lost", name))
            side.lost += 1
            state.sides[1 - side.number].killed += 1
        state.sides[1 - side.number].destroy_score += kind.destroy_score
        if slot in state.making:
            job = self._end_job(side, slot)
            if job in state.rules.upgrades:
                refund = state.rules.economy.lost_research_refund_percent
                prices.pay(state, side, state.rules.upgrades[job], -refund)
        self._leave_brood(side, slot)
        self._creep.stop(slot)
        if brood := self._broods.pop(state.unit.id[slot], None):
            for larva in brood.places:
                if larva is not None:
                    del self._mothers[larva]
                    state.remove(larva)
        tile, gas = state.tile_under(kind, state.position_of(slot)), state.unit.amount[slot]
        state.remove(slot)
        if kind.refinery:
            state.add_fixed("vespene_geyser", NEUTRAL, tile, amount=gas)

    def grant(self, side: Side, upgrade: str) -> None:
        state = self._state
        side.finished[upgrade] += 1
        tables.apply_upgrade(
            state.rules.upgrades[upgrade], state.rules, state.stats[side.number], state.weapons[side.number]
        )

    def _place(self, side: Side, name: str, tile: Tile, *, complete: bool) -> int:
        state, gas = self._state, 0
        if state.rules.units[name].refinery:
            geyser = int(state.ground[tile[1], tile[0]])
            gas = state.unit.amount[geyser]
            state.unit.seen_by[geyser] |= 1 << side.number
            state.remove(geyser)
        return state.add_fixed(name, side.number, tile, complete=complete, amount=gas)

    def _begin_building(self, side: Side, name: str, tile: Tile) -> None:
        state = self._state
        kind = state.rules.units[name]
        slot = self._place(side, name, tile, complete=False)
        frames = kind.frames + state.rules.races[side.race].building_delay_frames
        state.unit.hp[slot] = kind.hp * HP // 10
        state.unit.growth[slot] = -(-kind.hp * HP * 9 // (10 * max(frames - STEP_FRAMES, 1)))
        state.at(state.frame + frames, partial(self._finish_building, side, state.unit.id[slot], name))

    def _finish_building(self, side: Side, unit_id: int, name: str, frame: int) -> None:
        state = self._state
        slot = state.slot_of(unit_id)
        if slot is None:
            return
        state.change(slot, name)
        self._credit(side, name, frame)
        if state.kind_of(slot).spreads_creep:
            self._creep.start(slot)
        if state.kind_of(slot).makes_larvae and unit_id not in self._broods:
            self._broods[unit_id] = _Brood(self._larvae(side).most)
            self._larva_due(side, unit_id, frame)

    def _end_job(self, side: Side, slot: int) -> str:
        name = self._state.making.pop(slot)
        side.underway[name] -= 1
        if self._state.kind_of(slot).role == "interim":
            side.supply_used -= prices.supply_needed(self._state.rules.units[name])
        return name

    def _finish_making(self, side: Side, maker_id: int, frame: int) -> None:
        state = self._state
        slot = state.slot_of(maker_id)
        if slot is None:
            return
        name = self._end_job(side, slot)
        if name in state.rules.upgrades:
            self.grant(side, name)
            self._credit(side, name, frame)
        elif state.kind_of(slot).role == "building":
            self._finish_building(side, maker_id, name, frame)
        else:
            place = state.position_of(slot)
            state.remove(slot)
            for _ in range(state.rules.units[name].batch):
                state.add_unit(name, side.number, place)
                self._credit(side, name, frame)

    def _credit(self, side: Side, name: str, frame: int) -> None:
        side.completed[name] = side.completed.get(name, 0) + 1
        side.first_completed.setdefault(name, frame)
        if name in self._state.rules.units:
            side.build_score += self._state.rules.units[name].build_score
        self.log.append(Happening(frame, side.number, "completed", name))

    def _larvae(self, side: Side) -> Larvae:
        larvae = self._state.rules.races[side.race].larvae
        assert larvae is not None, "only a race with larvae has hatcheries and eggs"
        return larvae

    def _larva_due(self, side: Side, mother: int, frame: int) -> None:
        slot = self._state.slot_of(mother)
        if slot is not None:
            self._broods[mother].timer_running = False
            self._add_larva(side, slot)
            self._keep_breeding(side, mother, frame)

    def _keep_breeding(self, side: Side, mother: int, frame: int) -> None:
        brood = self._broods[mother]
        if not brood.timer_running and None in brood.places:
            brood.timer_running = True
            self._state.at(frame + self._larvae(side).frames, partial(self._larva_due, side, mother))

    def _add_larva(self, side: Side, hatchery: int) -> None:
        mother = self._state.unit.id[hatchery]
        places = self._broods[mother].places
        place = places.index(None)
        larva = self._state.add_unit(self._larvae(side).larva, side.number, self._larva_spot(hatchery, place))
        places[place], self._mothers[larva] = larva, mother

    def _larva_spot(self, hatchery: int, place: int) -> Point:
        """In a row on the side that faces the map's middle, which is the same at every start."""
        state = self._state
        (x, y), (middle_x, middle_y) = state.position_of(hatchery), state.map.centre
        across = (place % 5 - 1) * _LARVA_SPACING_PX * (1 if x < middle_x else -1)
        out = (state.kind_of(hatchery).tiles[1] + 1) * TILE_PX // 2
        return x + across, y + (out if y < middle_y else -out)

    def _leave_brood(self, side: Side, larva: int) -> None:
        mother = self._mothers.pop(larva, None)
        if mother is not None:
            places = self._broods[mother].places
            places[places.index(larva)] = None
            self._keep_breeding(side, mother, self._state.frame)
