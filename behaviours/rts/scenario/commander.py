"""`Commander`, which carries out one player's scripted orders."""

from __future__ import annotations

from collections import Counter, defaultdict
from math import dist, sqrt

from msgspec import Struct

from behaviours.rts.abilities.loans import Loans
from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.military.army import Army
from behaviours.rts.scenario.format import PRODUCTION, Order
from behaviours.rts.scenario.stage import Stage
from sim.rts.geometry import TILE_PX, Point, centre_of
from sim.rts.unit import Unit

_STANDING = "attack_move", "move", "hold", "attack"
_ARRIVED_PX = 3 * TILE_PX


class _Duty(Struct):
    """A unit's standing order, and how far it has got with it."""

    order: Order
    goal: Point
    sent: bool = False  # it has been told to go to `goal`, which a deployed unit cannot be


class _Script(RtsBehaviour):
    """The owner, for the allocator, of the units that are under a script's orders."""


class Commander:
    """Gives a player's units their orders, and keeps them to those that last. It sees through the fog."""

    def __init__(self, stage: Stage, *, has_plan: bool) -> None:
        self._stage, self._player, self._has_plan = stage, stage.player, has_plan
        self._duties: dict[int, _Duty] = {}  # by the unit's id
        self._queue: list[Order] = []  # an entry for each thing that is still to be made

    def give(self, order: Order) -> str | None:
        """Give an order, and return why it could not be carried out, if so. Production waits its turn."""
        if order.do in PRODUCTION:
            batch = self._player.rules.units[order.kind].batch if order.kind else 1
            self._queue += [order] * -(-(order.count or 1) // batch)
            return None
        if order.do == "cancel":
            cancelled = [
                self._player.cancel(order.kind or order.upgrade or "") for _ in range(order.count or 1)
            ]
            refusal = self._take_refusal()
            return None if any(cancelled) else refusal
        units = self._select(order)
        if not units:
            return f"it has no {order.kind or 'units'} to order"
        if order.do == "use":
            return self._use(order, units)
        self._take(units, order)
        if order.do in _STANDING:
            goal = None if order.at is None else self._stage.point(order.at)
            self._duties |= {unit.id: _Duty(order, goal or unit.position) for unit in units}
            for unit in units if order.do != "hold" else ():
                if unit.deployed and not self._player.rules.units[unit.kind].deploys_as:
                    self._player.undeploy(unit)  # it is only hiding, so the library would leave it there
            self._keep_duties()
            return None
        accepted = [self._give_once(order, unit) for unit in units]
        refusal = self._take_refusal()
        return None if any(accepted) else refusal

    def update(self) -> str | None:
        """Carry on the standing orders and the production. Return what production waits for, if anything."""
        if not (self._duties or self._queue):
            return None
        if self._duties:
            self._keep_duties()
        while self._queue and self._produce(self._queue[0]):
            del self._queue[0]
        reason = self._take_refusal()  # which a plan's next action must not be blamed for
        return f"{self._queue[0].kind or self._queue[0].upgrade}: {reason}" if self._queue else None

    def _select(self, order: Order) -> list[Unit]:
        """Return who an order is for. With a `count`, units that have no standing order go first."""
        player, kinds = self._player, self._player.rules.units
        units: list[Unit]
        if order.kind:
            units = player.units(kinds[order.kind].mode_of or order.kind)
        elif order.do == "use":
            units = player.units()
        elif order.do == "unload":
            units = [one for one in player.units() if kinds[one.kind].holds or player.passengers(one)]
        elif order.do == "gather":
            units = player.units(player.race.worker)
        else:
            units = [one for one in player.units() if kinds[one.kind].role in ("unit", "worker")]
            if order.do != "release":
                has_depot = any(kinds[one.kind].depot for one in player.buildings())
                supplier = player.race.supplier
                soldiers = [one for one in units if kinds[one.kind].role == "unit" and one.kind != supplier]
                units = soldiers if soldiers or has_depot else units
        if order.do == "unload":
            units = [one for one in (units if order.kind else player.units()) if player.passengers(one)]
        elif order.do == "lay_mine":
            units = [one for one in units if one.ammo and not kinds[kinds[one.kind].munition or ""].made_by]
        elif order.do in ("lift", "land"):
            units = [one for one in units if one.lifted == (order.do == "land")]
        if order.do == "use":  # whose `count` is of those that are able
            return [one for one in units if order.ability in kinds[one.kind].abilities]
        units.sort(
            key=lambda one: (one.id in self._duties or one.shelter is not None) != (order.do == "release")
        )
        return units[: order.count]

    def _take(self, units: list[Unit], order: Order) -> None:
        """Take units from the library's command, or give them back."""
        get, ids = self._stage.behaviours.get, {unit.id for unit in units}
        army = get(Army)
        for unit_id in ids:
            self._duties.pop(unit_id, None)
            army.posts.pop(unit_id, None)
        army.auto_deploy = army.auto_deploy | ids if order.do in _STANDING else army.auto_deploy - ids
        if order.do in ("deploy", "undeploy") or (self._has_plan and order.do not in ("release", "gather")):
            get(Allocator).claim(units, get(_Script), force=True)
        else:
            get(Allocator).release(units)

    def _give_once(self, order: Order, unit: Unit) -> bool:
        player = self._player
        match order.do:
            case "deploy":
                return unit.deployed or player.deploy(unit)
            case "undeploy":
                return not unit.deployed or player.undeploy(unit)
            case "unload" | "lay_mine":
                give_at = player.unload if order.do == "unload" else player.lay_mine
                return give_at(unit, None if order.at is None else self._stage.point(order.at))
            case "lift":
                return player.lift(unit)
            case "land":
                player.refusal = "there is no room"
                site = self._stage.site_near(unit.kind, order.at or "main")
                return site is not None and player.land(unit, site)
            case "enter" | "gather":
                patches = (one for one in player.resources() if one.kind == "mineral_field")
                targets = player.units(order.target) if order.target else patches
                busy = Counter(one.shelter or one.target for one in player.units() if one.id != unit.id)
                ranked = sorted(targets, key=lambda one: (busy[one.id], dist(one.position, unit.position)))
                player.refusal = f"it has no {order.target or 'minerals'}"
                give = player.enter if order.do == "enter" else player.gather
                return any(give(unit, target) for target in ranked)
        return player.stop(unit)

    def _use(self, order: Order, units: list[Unit]) -> str | None:
        """Have the units use an ability. One that is aimed is used once, unless there is a `count`."""
        point = None if order.at is None else self._stage.point(order.at)
        player, ability = self._player, order.ability or ""
        left = wanted = order.count or (1 if point or order.target else len(units))
        targets = [one for one in (*player.enemies(), *player.units()) if one.kind == order.target]
        player.refusal = f"no {order.target} is in sight"
        for unit in units:
            if left and order.target:
                targets.sort(key=lambda one, here=unit.position: dist(one.position, here))  # type: ignore[misc]
                if hit := next((one for one in targets if player.use(unit, ability, target=one)), None):
                    targets.remove(hit)
                    left -= 1
            elif left:
                left -= player.use(unit, ability, point)
        refusal = self._take_refusal()
        return refusal if left == wanted else None

    def _keep_duties(self) -> None:
        player, posts = self._player, self._stage.behaviours.get(Army).posts
        groups: dict[tuple[Order, Point], list[Unit]] = defaultdict(list)
        spread = _ARRIVED_PX + 16 * sqrt(len(self._duties))
        kinds, lent = player.rules.units, self._stage.behaviours.get(Loans).borrowers
        enemies = [
            one
            for one in self._stage.game.players[1 - player.number].units()
            if one.order != "ride" and kinds[one.kind].role != "munition"
        ]
        for unit_id, duty in list(self._duties.items()):
            if (unit := player.unit(unit_id)) is None:
                del self._duties[unit_id]
                continue
            if unit_id in lent:
                duty.sent = False
                continue
            do, idle = duty.order.do, unit.order == "idle"
            duty.sent &= not unit.deployed
            arrived = (duty.sent and idle) or (unit.deployed and dist(unit.position, duty.goal) < spread)
            if do == "attack":
                self._pursue(unit, duty, [one for one in enemies if one.kind == duty.order.target])
            elif do == "attack_move" and arrived and (enemy := self._nearest(unit, enemies)):
                duty.goal, duty.sent = enemy.position, False
            elif do == "hold" and idle and unit.target is None and dist(unit.position, duty.goal) > spread:
                duty.sent = False
            elif do == "move" and arrived:
                del self._duties[unit_id]
                posts.pop(unit_id, None)
                continue
            posts[unit_id] = duty.goal if do == "hold" else None  # or a tank would dig in by what it hunts
            if not (duty.sent or unit.deployed):
                duty.sent = True
                groups[duty.order, duty.goal].append(unit)
        for (order, goal), group in groups.items():
            if order.do in ("move", "attack"):
                player.move(group, goal)
            else:
                player.attack_move(group, goal, skirmish=order.skirmish)

    def _pursue(self, unit: Unit, duty: _Duty, targets: list[Unit]) -> None:
        """Have a unit attack the nearest target, or walk towards one that is out of sight."""
        target, duty.sent = self._nearest(unit, targets), True
        if target and unit.order != "attack" and not self._player.attack(unit, target):
            duty.sent = unit.order == "move" and dist(duty.goal, target.position) < _ARRIVED_PX
            duty.goal = duty.goal if duty.sent else target.position
        elif target:
            duty.goal = target.position

    def _nearest(self, unit: Unit, enemies: list[Unit]) -> Unit | None:
        """Return the nearest enemy that a unit can hit, in either mode. For an unarmed unit, any will do."""
        kinds = self._player.rules.units
        modes = kinds[unit.kind], kinds[kinds[unit.kind].deploys_as or unit.kind]
        hits = any(kind.ground_weapon for kind in modes), any(kind.air_weapon for kind in modes)
        return min(
            (one for one in enemies if hits[kinds[one.kind].flies or one.lifted] or not any(hits)),
            key=lambda one: (kinds[one.kind].priority is None, dist(one.position, unit.position)),
            default=None,
        )

    def _produce(self, order: Order) -> bool:
        player, name = self._player, order.kind or ""
        if order.upgrade:
            return player.price(order.upgrade) is None or (
                self._can_spend(order.upgrade) and player.research(order.upgrade)
            )
        kind = player.rules.units[name]
        if not self._can_spend(name):
            return False
        if kind.role != "building" or player.rules.units[kind.made_by or ""].role != "worker":
            return player.train(name)
        economy, at = self._stage.behaviours.get(Economy), order.at or "main"
        if (tile := self._stage.site_near(name, at)) is None:
            return economy.refuse("there is no room")
        if (worker := economy.free_worker(centre_of(tile))) is None:
            return economy.refuse("needs a free worker")
        return player.build(worker, name, tile)

    def _can_spend(self, name: str) -> bool:
        return self._stage.behaviours.get(Economy).can_spend(name)

    def _take_refusal(self) -> str:
        reason, self._player.refusal = self._player.refusal, ""
        return reason
