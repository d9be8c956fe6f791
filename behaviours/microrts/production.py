"""Training and building: the orders that have been paid for, and the `make` that places them."""

from __future__ import annotations

from dataclasses import dataclass

from behaviours.microrts.mining import Mining
from behaviours.microrts.tactics import Tactics
from behaviours.microrts.terrain import Terrain
from posh import RUNNING, RunningAction, refuse
from posh.library.running import Running
from sim.microrts.maps import Square
from sim.microrts.player import MicroRtsPlayer, steps
from sim.microrts.rules import BASE, KINDS, WORKER, Kind
from sim.microrts.state import Doing, Unit

_QUEUE_CYCLES = 10  # a building takes an order this long before it is free, so that it never stands idle
_SITE_STEPS = 6  # from a base
_PATIENCE_CYCLES = 40  # for a site that someone is standing on


@dataclass
class Job:
    """A unit or building whose price is set aside, and which its maker has yet to begin."""

    kind: Kind
    site: Square | None = None
    waited: int = 0


class Production:
    """Carries out `jobs`, which are kept by their makers' ids, and shares resources among the `savers`."""

    def __init__(self, player: MicroRtsPlayer, terrain: Terrain, tactics: Tactics, mining: Mining) -> None:
        self.player, self._terrain, self._tactics, self._mining = player, terrain, tactics, mining
        self.jobs: dict[int, Job] = {}
        self.savers: list[Make] = []

    def update(self) -> None:
        """Drop the jobs of makers who have died."""
        self.jobs = {maker: job for maker, job in self.jobs.items() if maker in self.player.units}

    def count(self, kind: Kind) -> int:
        """Return how many of a kind are finished, under way or ordered."""
        ordered = sum(job.kind is kind for job in self.jobs.values())
        return len(self.player.own(kind)) + self.player.making[kind] + ordered

    def spare(self, priority: int | None, saver: Make | None = None) -> int:
        """Return what a drive may spend. Of two savers with one priority, the first is served first."""
        earlier = self.savers.index(saver) if saver else 0
        kept = sum(
            one.kept
            for at, one in enumerate(self.savers)
            if (one.priority or 0) < (priority or 0) + (at < earlier)
        )
        return self.player.resources - sum(job.kind.cost for job in self.jobs.values()) - kept

    def has_income(self) -> bool:
        """Return whether anyone is mining, or will be once a worker or a base is finished."""
        mining = self._mining
        awaited = self.count(WORKER) > len(self.player.own(WORKER)) or self.count(BASE) > len(mining.bases)
        return bool(mining.miners or (awaited and mining.wanted and self.player.fields))

    def free_makers(self, kind: Kind) -> list[Unit]:
        """Return those who could take an order for a kind now."""
        soon = self.player.cycle + _QUEUE_CYCLES
        return [
            one
            for one in self.player.own(KINDS[str(kind.maker)])
            if one.id not in self.jobs and (one.doing is not Doing.MAKING or one.ready <= soon)
        ]

    def order(self, kind: Kind, makers: list[Unit]) -> bool:
        """Give a job to the best of some makers. Return False if it is a building that has no site."""
        if kind.move_cycles:
            self.jobs[min(makers, key=lambda one: one.ready).id] = Job(kind)
            return True
        choices = [
            (
                badness + steps(maker.next_square, site) + (maker.ready - self.player.cycle) / 10,
                maker.id,
                site,
            )
            for site, badness in self._sites(kind).items()
            for maker in makers
            if self._terrain.can_reach(maker.square, site, 1)
        ]
        if choices:
            _, maker_id, site = min(choices)
            self.jobs[maker_id] = Job(kind, site)
        return bool(choices)

    def command(self, maker: Unit) -> None:
        """Give a free maker the next action of its job."""
        player, job = self.player, self.jobs[maker.id]
        if job.site is None:
            if (exit_ := self._exit(maker, job.kind)) and player.produce(maker, job.kind, exit_):
                del self.jobs[maker.id]
            return
        if steps(maker.square, job.site) == 1 and player.is_open(job.site):
            if player.produce(maker, job.kind, job.site):
                del self.jobs[maker.id]
            return
        aside = player.open_beside(job.site) if maker.square == job.site else []
        step = aside[0] if aside else self._terrain.step_towards(maker, [job.site], 1)
        self._tactics.act(maker, step, eager=False)
        job.waited += player.free(maker)
        if job.waited > _PATIENCE_CYCLES:
            del self.jobs[maker.id]
            self.order(job.kind, [maker])

    def _exit(self, maker: Unit, kind: Kind) -> Square | None:
        """Return a new unit's square: towards the fields for a miner, and otherwise towards the enemy."""
        mining, terrain = self._mining, self._terrain
        exits = self.player.open_beside(maker.square)
        exits = [one for one in exits if terrain.beside(one)] or exits
        if kind is WORKER and len(mining.miners) < min(mining.wanted, 2) and mining.fields:
            return min(
                exits, key=lambda one: min(steps(one, field.square) for field in mining.fields), default=None
            )
        return min(exits, key=lambda one: (one in mining.lanes, steps(one, terrain.enemy_main)), default=None)

    def _sites(self, kind: Kind) -> dict[Square, float]:
        """Return the squares that a building could go on, each with how bad it is, in moves."""
        player, terrain, bases = self.player, self._terrain, self._mining.bases
        buildings = [one.square for one in player.units.values() if not one.kind.move_cycles]
        buildings += [job.site for job in self.jobs.values() if job.site]
        buildings += [one.target for one in player.own(WORKER) if one.product and one.target]
        if kind is BASE:  # beside the nearest field that has none
            fields = [one.square for one in player.fields]
            fields = [one for one in fields if all(steps(one, base.square) > _SITE_STEPS for base in bases)]
            anchors = sorted(fields, key=lambda one: steps(one, terrain.main))[:1] or [terrain.main]
        else:
            anchors = [one.square for one in bases] or [terrain.main]
        sites = {}
        for site, distance in terrain.distances(anchors, _SITE_STEPS).items():
            if player.is_open(site) and site not in buildings:
                crowding = sum(steps(site, one) == 1 for one in buildings) + (kind is BASE and distance < 2)
                exposure = steps(terrain.main, terrain.enemy_main) - steps(site, terrain.enemy_main)
                exits = sum(one not in self._mining.lanes for one in terrain.beside(site))
                sites[site] = (
                    20 * (site in self._mining.lanes) + 4 * crowding + 4 * max(2 - exits, 0) + exposure / 2
                ) + distance * (3 if kind is BASE else 0.5)
        return sites


class Make(RunningAction):
    """One call of `make`. At each firing it orders all that it can, and keeps the price of what is next."""

    def __init__(self, production: Production, kind: Kind, count: int) -> None:
        self._production, self._kind, self._left = production, kind, count
        self.kept = 0

    def start(self) -> None:
        self._production.savers.append(self)

    def halt(self) -> None:
        self._production.savers.remove(self)

    def tick(self) -> object:
        result: Running | bool = True
        while result is True and self._left > 0:
            result = self._order_next()
        if not isinstance(result, Running):
            self.halt()
        return result

    def _order_next(self) -> Running | bool:
        """Order the item or the maker that it lacks. Return True if it did, and False if it never can."""
        production, kind, self.kept = self._production, self._kind, 0
        for _ in KINDS:
            if production.count(KINDS[str(kind.maker)]):
                break
            kind = KINDS[str(kind.maker)]
        else:
            return refuse("there is no worker, and no base to make one")
        lacking = kind.cost - production.spare(self.priority, self)
        if lacking > 0 and not production.has_income():
            return refuse(f"a {kind.name} costs {kind.cost}, and nobody is mining")
        self.kept = kind.cost
        if not (makers := production.free_makers(kind)):
            return RUNNING.waiting_for(f"a free {kind.maker}")
        if lacking > 0:
            return RUNNING.waiting_for(f"resources for the {kind.name}")
        if not production.order(kind, makers):
            return refuse(f"there is no site for a {kind.name}")
        self._left -= kind is self._kind
        return True
