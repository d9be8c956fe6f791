"""A player's orders. Each is checked in full before any of it is carried out."""

from collections.abc import Iterable
from math import isqrt

from sim.rts import prices, sites
from sim.rts.kernel import layout
from sim.rts.kernel.layout import NOBODY, PX
from sim.rts.measures import TILE_PX, Point, Tile, centre_of
from sim.rts.production import Production
from sim.rts.side import Errand, Side
from sim.rts.state import State
from sim.rts.unit import Unit

Who = Unit | int  # a unit, or its id
Group = Who | Iterable[Who]

_BUILDING_SLACK_PX = 12


class Orders:
    """Every order returns whether it was accepted. If not, nothing changes, and `refusal` says why."""

    def __init__(self, state: State, production: Production, side: Side) -> None:
        self._state = state
        self._production = production
        self._side = side
        self.refusal = ""

    def move(self, units: Group, to: Point) -> bool:
        """Go to a place, ignoring enemies."""
        return self._send(units, to, layout.MOVE)

    def attack_move(self, units: Group, to: Point) -> bool:
        """Go to a place, fighting whatever is met on the way."""
        return self._send(units, to, layout.ATTACK_MOVE)

    def attack(self, units: Group, target: Who) -> bool:
        """Fight one enemy until it is dead or out of sight."""
        state = self._state
        slots, victim = self._own(units), self._in_sight(target)
        if not slots:
            return False
        if victim is None or state.unit.owner[victim] != 1 - self._side.number:
            return self._refuse("the target is not an enemy in sight")
        for slot in slots:
            kind = state.kind_of(slot)
            if not state.unit.complete[slot] or not (
                kind.air_weapon if state.kind_of(victim).flies else kind.ground_weapon
            ):
                return self._refuse(f"the {state.name_of(slot)} cannot hit the {state.name_of(victim)}")
        for slot in slots:
            self._give(slot, layout.ATTACK, state.unit.id[victim])
        return True

    def stop(self, units: Group) -> bool:
        """Drop the present order. Soldiers with no order still fight what comes near."""
        slots = self._own(units)
        for slot in slots:
            self._give(slot, layout.IDLE)
        return bool(slots)

    def gather(self, workers: Group, source: Who) -> bool:
        """Mine a patch in sight, or one of the player's finished refineries, until told otherwise."""
        state, unit = self._state, self._state.unit
        slots, found = self._own(workers), self._in_sight(source)
        if not slots:
            return False
        if any(state.kind_of(slot).role != "worker" for slot in slots):
            return self._refuse("only workers gather")
        if found is None:
            return self._refuse("there is no such resource in sight")
        refinery = state.kind_of(found).refinery and unit.owner[found] == self._side.number
        if not (unit.complete[found] if refinery else state.kind_of(found).role == "minerals"):
            return self._refuse("only minerals and the player's own finished refineries can be gathered")
        for slot in slots:
            if unit.order[slot] != layout.GATHER or unit.target[slot] != unit.id[found]:
                self._give(slot, layout.GATHER, unit.id[found])
                unit.phase[slot] = layout.RETURNING if unit.cargo[slot] else layout.GOING
                unit.ready_at[slot], unit.depot[slot] = 0, NOBODY
        return True

    def build(self, worker: Who, kind: str, tile: Tile) -> bool:
        """Send a worker to start a building with its top left on `tile`. It is paid for on arrival."""
        state, side = self._state, self._side
        slots, building = self._own(worker), state.rules.units.get(kind)
        if not slots:
            return False
        if building is None or building.role != "building" or building.made_by != state.name_of(slots[0]):
            return self._refuse(f"the {state.name_of(slots[0])} cannot build '{kind}'")
        tile = int(tile[0]), int(tile[1])
        problem = prices.shortfall(state, side, building) or sites.known_problem(state, side, building, tile)
        if problem:
            return self._refuse(problem)
        self._give(slots[0], layout.BUILD)
        self._aim(slots[0], centre_of(tile, building.tiles), _BUILDING_SLACK_PX)
        side.errands[slots[0]] = Errand(kind, tile)
        return True

    def train(self, kind: str, maker: Who | None = None) -> bool:
        """Make a unit, or morph a building into another. By default the best free maker is used."""
        thing = self._state.rules.units.get(kind)
        if thing is None or thing.made_by is None or self._state.rules.units[thing.made_by].role == "worker":
            return self._refuse(f"'{kind}' is not something that can be trained")
        problem = prices.shortfall(self._state, self._side, thing)
        return self._refuse(problem) if problem else self._begin(kind, [thing.made_by], maker)

    def research(self, upgrade: str, building: Who | None = None) -> bool:
        """Start an upgrade, by default at any building that can research it and is free."""
        thing = self._state.rules.upgrades.get(upgrade)
        if thing is None:
            return self._refuse(f"there is no upgrade called '{upgrade}'")
        if self._side.finished[upgrade] or self._side.underway[upgrade]:
            return self._refuse(f"{upgrade} has already been ordered")
        if problem := prices.shortfall(self._state, self._side, thing):
            return self._refuse(problem)
        return self._begin(upgrade, prices.substitutes(self._state, thing.researched_at), building)

    def _begin(self, name: str, maker_kinds: list[str], chosen: Who | None) -> bool:
        state = self._state
        makers = [
            slot
            for kind in maker_kinds
            for slot in self._side.slots[kind]
            if state.unit.complete[slot] and slot not in state.making
        ]
        if chosen is not None:
            makers = [slot for slot in makers if state.unit.id[slot] == _id_of(chosen)]
        if not makers:
            return self._refuse(f"needs a free {maker_kinds[0]}")
        # A full hatchery has stopped making larvae, so its own are taken first.
        self._production.begin(self._side, max(makers, key=self._production.brood_size), name)
        return True

    def _send(self, units: Group, to: Point, order: int) -> bool:
        state = self._state
        slots = self._own(units)
        if not slots:
            return False
        if not (0 <= to[0] < state.map.width * TILE_PX and 0 <= to[1] < state.map.height * TILE_PX):
            return self._refuse("the place is off the map")
        to = int(to[0]), int(to[1])
        kinds = [state.kind_of(slot) for slot in slots]
        if not all(kind.speed for kind in kinds):
            return self._refuse("buildings, larvae and eggs cannot move")
        on_foot = state.nearest_open(to, walls_only=True)
        # A crowd cannot stand on one spot: each has arrived once inside a circle that grows with it.
        crowd = sum(kind.box_px[0] * kind.box_px[1] for kind in kinds[1:] if not kind.flies)
        slack = isqrt(crowd // 5)
        for slot, kind in zip(slots, kinds, strict=True):
            fighting = order == layout.ATTACK_MOVE and state.unit.order[slot] in (order, layout.IDLE)
            self._give(slot, order, state.unit.target[slot] if fighting else NOBODY)
            self._aim(slot, to if kind.flies else on_foot, slack)
        return True

    def _give(self, slot: int, order: int, target: int = NOBODY) -> None:
        unit = self._state.unit
        unit.order[slot], unit.target[slot] = order, target
        unit.inside[slot] = unit.way_steps[slot] = unit.lingering[slot] = unit.engaged[slot] = 0
        self._side.errands.pop(slot, None)

    def _aim(self, slot: int, point: Point, slack_px: int) -> None:
        unit = self._state.unit
        unit.goal_x[slot], unit.goal_y[slot], unit.slack[slot] = point[0] * PX, point[1] * PX, slack_px * PX

    def _own(self, units: Group) -> list[int]:
        """The slots of a group, or none, with a refusal, unless all are the player's own and alive."""
        state, slots = self._state, []
        for who in units if isinstance(units, Iterable) else (units,):
            slot = state.slot_of(_id_of(who))
            if slot is None or state.unit.owner[slot] != self._side.number:
                self._refuse(f"unit {_id_of(who)} is not one of the player's living units")
                return []
            slots.append(slot)
        if not slots:
            self._refuse("there are no units to order")
        return slots

    def _in_sight(self, who: Who) -> int | None:
        slot = self._state.slot_of(_id_of(who))
        return slot if slot is not None and self._state.unit.seen_by[slot] >> self._side.number & 1 else None

    def _refuse(self, reason: str) -> bool:
        self.refusal = reason
        return False


def _id_of(who: Who) -> int:
    return who.id if isinstance(who, Unit) else who
