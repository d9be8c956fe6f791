"""Orders to move, to fight and to use abilities."""

from math import isqrt

from sim.rts.geometry import Point
from sim.rts.kernel import layout
from sim.rts.kernel.layout import NOBODY
from sim.rts.orders.base import Group, Orders, Who
from sim.rts.systems import abilities


class FightingOrders(Orders):
    def move(self, units: Group, to: Point) -> bool:
        """Go to a place, ignoring enemies."""
        return self._send(units, to, layout.MOVE, 0)

    def attack_move(self, units: Group, to: Point, *, skirmish: bool = False, raid: bool = False) -> bool:
        """Go to a place, fighting whatever is met on the way.

        Units that `skirmish` back away from danger between shots. On a `raid` they prefer workers, and pass
        buildings by.
        """
        return self._send(units, to, layout.ATTACK_MOVE, layout.SKIRMISH * skirmish | layout.RAID * raid)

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
            weapon = kind.air_weapon if state.kind_of(victim).flies else kind.ground_weapon
            if not weapon or not state.unit.complete[slot] or state.unit.unpowered[slot]:
                return self._refuse(f"the {state.name_of(slot)} cannot hit the {state.name_of(victim)}")
        for slot in slots:
            state.set_order(slot, layout.ATTACK, state.unit.id[victim])
        return True

    def stop(self, units: Group) -> bool:
        """Drop the present order, or leave a bunker. Soldiers with no order still fight what comes near."""
        slots = self._own(units)
        for slot in slots:
            self._state.set_order(slot)
        return bool(slots)

    def enter(self, units: Group, bunker: Who) -> bool:
        """Walk into a bunker, as many as there is room for. Any other order brings a unit out."""
        state = self._state
        slots, shelter = self._own(units), self._own_one(bunker)
        if not slots or shelter is None:
            return False
        if not (state.kind_of(shelter).holds and state.unit.complete[shelter]):
            return self._refuse(f"the {state.name_of(shelter)} is not a finished bunker")
        if not all(state.kind_of(slot).infantry for slot in slots):
            return self._refuse("only infantry enter a bunker")
        if len(state.sheltered_by(shelter)) >= state.kind_of(shelter).holds:
            return self._refuse("the bunker is full")
        for slot in slots:
            if state.unit.shelter[slot] != state.unit.id[shelter]:
                state.set_order(slot, layout.ENTER, state.unit.id[shelter])
        return True

    def deploy(self, units: Group) -> bool:
        """Put tanks into siege mode, or burrow lurkers. For a moment they can neither move nor fire."""
        return self._change_mode(units, deploying=True)

    def undeploy(self, units: Group) -> bool:
        """Make deployed units mobile again."""
        return self._change_mode(units, deploying=False)

    def use(self, units: Group, ability: str, at: Point | None = None) -> bool:
        """Use `stim` or `cloak`, or aim a `scan` or a `storm` at a place."""
        slots = self._own(units)
        if not slots:
            return False
        if ability not in abilities.ORDERED:
            return self._refuse(f"the abilities are {', '.join(abilities.ORDERED)}, not '{ability}'")
        if (at is None) == (ability in abilities.AIMED):
            return self._refuse(f"{ability} {'needs a' if at is None else 'takes no'} place")
        if at is not None and (at := self._on_map(at)) is None:
            return False
        for slot in slots:
            if problem := abilities.problem(self._state, self._side, slot, ability, at):
                return self._refuse(problem)
        for slot in slots:
            abilities.use(self._state, self._side, slot, ability, at)
        return True

    def _change_mode(self, units: Group, *, deploying: bool) -> bool:
        state, unit = self._state, self._state.unit
        slots = self._own(units)
        for slot in slots:
            kind = state.kind_of(slot)
            if not kind.deploys_as or deploying == bool(kind.mode_of):
                return self._refuse(f"the {state.name_of(slot)} cannot {'' if deploying else 'un'}deploy")
            if kind.deploy_requires and not self._side.finished[kind.deploy_requires]:
                return self._refuse(f"needs {kind.deploy_requires}")
        for slot in slots:
            kind = state.kind_of(slot)
            state.set_order(slot)
            state.change(slot, kind.mode_of or kind.deploys_as or "")
            unit.windup[slot], unit.rooted[slot] = 0, kind.deploy_frames
            unit.cooldown[slot] = max(unit.cooldown[slot], kind.deploy_frames)
        return bool(slots)

    def _send(self, units: Group, to: Point, order: int, style: int) -> bool:
        state, unit = self._state, self._state.unit
        slots = self._own(units)
        if not slots or (place := self._on_map(to)) is None:
            return False
        kinds = [state.kinds[unit.kind[slot]] for slot in slots]
        if not all(kind.speed for kind in kinds):
            return self._refuse("buildings, larvae, eggs and deployed units cannot move")
        on_foot = state.nearest_open(place, walls_only=True)
        # A crowd cannot stand on one spot: each has arrived once inside a circle that grows with it.
        slack = isqrt(sum([kind.box_px[0] * kind.box_px[1] for kind in kinds[1:] if not kind.flies]) // 5)
        orders, targets = unit.order, unit.target
        for slot, kind in zip(slots, kinds, strict=True):
            fighting = order == layout.ATTACK_MOVE and orders[slot] in (order, layout.IDLE)
            goal = place if kind.flies else on_foot
            state.set_order(slot, order, targets[slot] if fighting else NOBODY, style, goal, slack)
        return True
