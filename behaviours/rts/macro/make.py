"""The running action that makes units, buildings and upgrades, and whatever they need first."""

from __future__ import annotations

from functools import partial
from math import ceil, dist, inf
from typing import NamedTuple

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.budget import Saver
from behaviours.rts.macro.building.builders import Builders, BuildJob
from behaviours.rts.macro.building.clearing import Clearing
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.makers import Makers
from behaviours.rts.macro.tech_tree import TechTree
from behaviours.rts.primitives.factories import in_words
from behaviours.rts.terrain.places import Place
from posh import RUNNING
from posh.library.running import Running
from sim.rts.geometry import Point

_HOME_PLACES = (None, "main", "ramp", "natural", "choke")
_RECALL_SECONDS = 15  # a worker who would wait this long at a site goes back to work
_MAX_SITE_GIVERS = 2  # pylons that are built to give one building a site, at its place and then anywhere
_NO_SITE_SECONDS = 180
_MAX_QUEUE_SECONDS = 3
_SLEEP_SECONDS = 1  # the longest that a waiting order goes without a full look
_SAVING_SLEEP_SECONDS = 4  # the same, while it lacks money, and so could do nothing anyway
_SUPPLY_MARGIN = 1 / 6  # of the supply in use: how much to have free again, after running out


class _Needs(NamedTuple):
    """What is to be ordered next, with the money and the free supply that it needs."""

    name: str
    minerals: int
    gas: int
    supply: float


class _Sleep(NamedTuple):
    """An order's wait. It has the same `answer` `until` a time, or until its `signs` change."""

    needs: _Needs
    signs: tuple[object, ...]
    until: float
    answer: Running


class Make(Saver):
    """One call of `make`. At each firing it orders all that it can, and keeps the price of what is next."""

    def __init__(self, owner: RtsBehaviour, item: str, count: int, at: Place | Point | None = None) -> None:
        self._owner, self._player, self._item, self._at = owner, owner.player, item, at
        self._economy, self._budget = owner.peer(Economy), owner.peer(Economy).budget
        self._tech, self._makers = owner.peer(TechTree), owner.peer(Makers)
        self._builders = owner.peer(Builders)
        kind = self._player.rules.units.get(item)
        self._left = ceil(count / (kind.batch if kind else 1))  # orders
        self._race = self._player.rules.race_of(item)
        self._most = int(count == 1 and self._tech.one_is_enough(item))  # that there can be, or else 0
        if upgrade := self._player.rules.upgrades.get(item):
            self._most = len(upgrade.further_levels) + 1
        self._job: BuildJob | None = None  # for the building that it is saving for
        self._lead_seconds = self._next_estimate = 0.0
        self._awaited: list[BuildJob] = []  # ordered, and not yet started
        self._site_givers = 0
        self._no_site_since = inf
        self._ticked = self._player.seconds
        self._interval = 0.0
        self._sleep: _Sleep | None = None

    def start(self) -> None:
        self._budget.savers.append(self)

    def halt(self) -> None:
        self._drop_job()
        self._budget.savers.remove(self)

    def tick(self) -> object:
        now = self._player.seconds
        self._interval, self._ticked = min(now - self._ticked, _MAX_QUEUE_SECONDS), now
        if (sleep := self._sleep) and now < sleep.until and self._signs(sleep.needs) == sleep.signs:
            return sleep.answer
        self.minerals, self.gas, self.maker, self._sleep = 0, 0, None, None
        if self._awaited:
            self._left += sum(job.state == "failed" for job in self._awaited)
            self._awaited = [job for job in self._awaited if job.state == "ordered"]
        result: Running | bool = True
        while result is True and self._orders_left() > 0:
            result = self._order_next()
        if result is True and self._awaited:
            result = RUNNING.waiting_for(f"its worker to start the {in_words(self._item)}")
        if not isinstance(result, Running):
            self.halt()
        return result

    def _orders_left(self) -> int:
        return min(self._left, self._most - self._tech.count(self._item)) if self._most else self._left

    def _order_next(self) -> Running | bool:
        """Order the item or something that it lacks. Return True if it did, and False if it never can."""
        player, tech, item = self._player, self._tech, self._item
        if self._race != tech.race:
            return self._owner.refuse(
                f"{item} is of the {str(self._race).title()}, not the {player.race_name.title()}"
            )
        if not tech.count(player.race.worker) and not tech.count(player.race.depot) and tech.is_built(item):
            return self._owner.refuse("there is no worker, and nothing that could make one")
        missing = tech.missing(item, self._orders_left())
        if item in missing:
            return self._owner.refuse(f"what the {in_words(item)} needs cannot be made without one")
        name = next((one for one in missing if not tech.unfinished(one)), missing[0]) if missing else item
        return self._build(name, self._place_for(name)) if tech.is_built(name) else self._train(name)

    def _train(self, name: str) -> Running | bool:
        """Order what needs no worker: a unit, an upgrade, an add-on or a morph."""
        player, tech, makers = self._player, self._tech, self._makers
        if (needed := makers.supply_needed(name)) > 0:
            used, cap = player.supply_used, player.rules.economy.supply_cap
            if used + needed > cap:
                return self._owner.refuse(f"supply is at its limit of {cap}")
            blocked, supplier = used + needed > player.supply_total, player.race.supplier
            if blocked and self._supply_expected() < min(used + max(needed, used * _SUPPLY_MARGIN), cap):
                return self._build(supplier) if tech.is_built(supplier) else self._train(supplier)
            if blocked:
                return self._wait(name, f"the {in_words(supplier)} that will give it supply")
        place = self._point() if name == self._item else None
        if (first := makers.needed_first(name, self._at if place else None)) is not None:
            return self._build(*first)
        self._drop_job()
        if reason := self._obstacle(name):
            return self._wait(name, reason)
        maker = tech.maker_of(name)
        if not makers.order(name, place, self._interval, self._budget.kept_makers(maker, self)):
            self.maker = maker
            return self._wait(name, makers.describe(name))
        self._left -= name == self._item
        return True

    def _supply_expected(self) -> float:
        """Return the supply that there will be, with suppliers whose builders are changing site."""
        player, supplier = self._player, self._player.race.supplier
        unknown = self._builders.ordered(supplier) - player.counters.walking_to_build.count(supplier)
        return player.supply_expected + unknown * player.rules.units[supplier].supply_provided

    def _build(self, name: str, near: Place | Point | None = None) -> Running | bool:
        """Order a building. Its worker leaves in time to arrive with the money."""
        builders, job = self._builders, self._job
        if not (job and job.kind == name and job.state == "planned"):
            if (job := builders.plan(name, near, early=True)) is None:
                return self._without_site(name, near)
            self._drop_job()
            self._job, self._lead_seconds = job, builders.lead_seconds(builders.centre(job))
            self._no_site_since, self._next_estimate = inf, 0
        unpowered = builders.placement.awaits_power(name, job.tile)
        if reason := self._obstacle(name) or (unpowered and "power"):
            if self._player.seconds >= self._next_estimate:
                early = self._seconds_until_ready(name, unpowered=unpowered) - self._lead_seconds
                if early <= self._interval / 2:
                    builders.send_worker(job)
                elif early > _RECALL_SECONDS:
                    builders.recall_worker(job)
                pause = _SAVING_SLEEP_SECONDS if job.worker else min(early / 3, _SAVING_SLEEP_SECONDS / 2)
                self._next_estimate = self._player.seconds + pause
            return self._wait(name, reason)
        if self._owner.peer(Clearing).is_clearing(job.tile):
            return self._wait(name, "workers to clear its site")
        if not builders.order(job):
            self._drop_job()
            return self._wait(name, "a free worker and a site")
        self._job = None
        if name == self._item:
            self._left, self._site_givers = self._left - 1, 0
            if self._at in _HOME_PLACES or self._player.rules.units[name].depot:
                self._awaited.append(job)
        return True

    def _without_site(self, name: str, near: Place | Point | None) -> Running | bool:
        """Order the pylon or the base that would give a building a site, or else wait for one."""
        player, kind = self._player, self._player.rules.units[name]
        if kind.refinery and self._owner.peer(Clearing).free_geyser_for(name):
            return self._wait(name, "workers to take back the geyser")
        giver = self._tech.pylon if kind.needs_power else player.race.depot if kind.refinery else None
        if giver and self._builders.ordered(giver):
            self._drop_job()
            return self._wait(name, f"the {in_words(giver)} that will give it a site")
        if giver and self._site_givers >= _MAX_SITE_GIVERS and self._at:
            self._at, self._site_givers = None, 0
        elif giver and self._site_givers < _MAX_SITE_GIVERS:
            bases = self._free_bases_with_gas(near) if kind.refinery else []
            if bases or not kind.refinery:
                result = self._build(giver, bases[0] if bases else near)
                self._site_givers += result is True
                return result
        self._no_site_since = min(self._no_site_since, player.seconds)
        if player.seconds > self._no_site_since + _NO_SITE_SECONDS:
            return self._owner.refuse(f"there is no site for the {in_words(name)}")
        return RUNNING.waiting_for(f"a site for the {in_words(name)}")

    def _free_bases_with_gas(self, near: Place | Point | None) -> list[Point]:
        """Return the free bases that have a geyser, nearest first to a place, or else to home."""
        player, placement = self._player, self._builders.placement
        bases: list[Point] = [
            base.centre
            for base in placement.free_bases()
            if any(player.can_place(player.race.refinery, tile) for tile in base.geysers)
        ]
        return sorted(bases, key=partial(dist, placement.point_of(near))) if near else bases

    def _place_for(self, name: str) -> Place | Point | None:
        """Return where a building goes. Of what the item needs, only its maker and its power go with it."""
        item, kind = self._item, self._player.rules.units.get(self._item)
        powers_it = name == self._tech.pylon and kind is not None and kind.needs_power
        return self._at if name in (item, self._tech.maker_of(item)) or powers_it else None

    def _point(self) -> Point | None:
        return None if self._at is None else self._builders.placement.point_of(self._at)

    def _obstacle(self, name: str) -> str | None:
        """Return what an order waits for, of its tech and its money."""
        if unfinished := self._tech.unfinished(name):
            return f"the {in_words(unfinished[0])} to be finished"
        if name in self._player.rules.upgrades and self._player.underway(name):
            return f"the last level of {in_words(name)} to be finished"
        minerals, gas = self._budget.shortage(name, self)
        if gas and not self._economy.gas_target:
            return "gas, but gas_workers is 0"
        if minerals or gas:
            price = self._player.price(name)
            assert price is not None
            amounts = [f"{price.minerals} minerals"] * bool(minerals) + [f"{price.gas} gas"] * bool(gas)
            return " and ".join(amounts)
        return None

    def _seconds_until_ready(self, name: str, *, unpowered: bool) -> float:
        makers, seconds = self._makers, [0.0]
        seconds += map(makers.seconds_until_finished, self._tech.unfinished(name))
        if unpowered and self._tech.pylon:
            seconds.append(makers.seconds_until_finished(self._tech.pylon))
        if any(shortage := self._budget.shortage(name, self)):
            rates = zip(shortage, self._economy.income(), strict=True)
            seconds += (amount / rate if rate else inf for amount, rate in rates if amount)
        return max(seconds)

    def _wait(self, name: str, reason: str) -> Running:
        """Keep the price of as many of the next orders as could be started together."""
        if price := self._player.price(name):
            orders = self._orders_left() if name == self._item else 1
            if orders > 1:
                orders = min(orders, self._makers.capacity(name))
            self.minerals, self.gas = orders * price.minerals, orders * price.gas
        first = "" if name == self._item else f", for the {in_words(name)} first"
        answer = RUNNING.waiting_for(reason + first)
        is_saving = any(self._budget.shortage(name, self))
        if price and (is_saving or 0 < self._interval < _SLEEP_SECONDS / 4):  # or sleep would save no work
            until = self._ticked + (_SAVING_SLEEP_SECONDS if is_saving else _SLEEP_SECONDS)
            until = min(until, self._next_estimate if self._job else inf)
            supply = max(map(self._makers.supply_needed, (name, self._item)))
            needs = _Needs(name, price.minerals, price.gas, supply)
            self._sleep = _Sleep(needs, self._signs(needs), until, answer)
        return answer

    def _signs(self, needs: _Needs) -> tuple[object, ...]:
        """Return what changes when a wait may be over: buildings, money, supply, makers or other orders."""
        counters, maker = self._player.counters, self.maker
        minerals, gas = self._budget.spare(self)
        return (
            counters.layout,
            not needs.minerals or minerals >= needs.minerals,
            not needs.gas or gas >= needs.gas,
            needs.supply and min(counters.supply_total - counters.supply_used, needs.supply),
            maker
            and (
                counters.finished[maker],
                self._free_buildings(maker),
                self._budget.kept_makers(maker, self),
            ),
            self._job and self._job.state,
            self._tech.count(needs.name),
            self._economy.gas_target,
        )

    def _free_buildings(self, maker: str) -> int:
        return self._player.rules.units[maker].role == "building" and self._player.free(maker)

    def _drop_job(self) -> None:
        if self._job:
            self._builders.drop(self._job)
            self._job = None


class WorkersTo(Make):
    """One call of `workers_to`."""

    def __init__(self, owner: RtsBehaviour, supply: int) -> None:
        super().__init__(owner, owner.player.race.worker, 0)
        self._supply = min(supply, owner.player.rules.economy.supply_cap)

    def _orders_left(self) -> int:
        player = self._player
        each = player.rules.units[self._item].supply
        queued = player.underway(self._item) - self._makers.in_production(self._item)
        return int((self._supply - player.supply_used) // each) - queued if each else 0

    def _signs(self, needs: _Needs) -> tuple[object, ...]:
        return super()._signs(needs), self._player.supply_used
