"""Primitives for taking new bases."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.macro.construction import Construction
from behaviours.rts.macro.economy import WORKERS_PER_REFINERY, Economy
from behaviours.rts.primitives.factories import ANY_DEPOT, makes
from behaviours.rts.terrain.map_analysis import MapAnalysis
from posh import action, sense
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

if TYPE_CHECKING:
    from sim.rts.maps.model import Base

_AT_SITE_PX = 3 * TILE_PX
_ENEMY_BASE_PX = 12 * TILE_PX
_MAX_TRIES = 6  # at one site, before the worker gives it up as blocked


class Expansion(RtsBehaviour):
    """New bases. One worker at a time goes to one, with its price set aside, and builds on arrival."""

    update_steps = 4

    def start(self) -> None:
        self._builder: int | None = None
        self._site = self.player.start
        self._ordered = False  # the builder has been told to build
        self._tries = 0
        self._given_up: dict[Base, float] = {}
        self._held = 0

    def update(self) -> None:
        held = self.peer(MapAnalysis).own_bases(finished=False)
        self._held = len(held) - (self.player.start in held)
        if self._builder is None:
            return
        builder = self.player.unit(self._builder)
        if builder is None or self._site in held:
            self._finish()
        elif not self.player.can_place(self.player.race.depot, self._site.site) or self._tries > _MAX_TRIES:
            self._given_up[self._site] = self._counters.seconds
            self.player.stop(builder)
            self._finish()
        elif self._cannot_ever_pay():
            self.player.stop(builder)
            self._finish()
        elif builder.order == "idle":
            self._reserve_minerals(ordered=False)
            if dist(builder.position, self._site.centre) > _AT_SITE_PX:
                self._tries += 1
                self.player.move(builder, self._site.centre)
            else:
                self.build_expansion_hatchery()

    @action
    @makes(ANY_DEPOT)
    def send_drone_expansion(self) -> bool:
        """Send a worker to the nearest free base and set the price of a depot aside.

        It builds by itself once it is there and can pay. Until then, this succeeds without sending another.
        """
        if self._living_builder():
            return True
        self.update()
        if self._cannot_ever_pay():
            return self.refuse("nobody would be left to mine its price")
        site = self._next_site()
        if site is None:
            return self.refuse("there is no free base")
        worker = self.peer(Economy).free_worker(site.centre)
        if worker is None:
            return self.refuse("there is no free worker")
        if not self.player.move(worker, site.centre):
            return False
        self._builder, self._site, self._tries = worker.id, site, 0
        self.peer(Economy).claimed.add(worker.id)
        self._reserve_minerals(ordered=False)
        return True

    @action
    def build_expansion_hatchery(self) -> bool:
        """Have the worker from `send_drone_expansion` build now, with the minerals set aside for it."""
        player, builder = self.player, self._living_builder()
        if builder is None:
            return self.refuse("no worker has been sent to a new base")
        if builder.order == "build":
            return self.refuse("the worker has already been told to build")
        if (spare := player.minerals - self._counters.owed_minerals) < self._price:
            return self.refuse(f"needs {self._price} minerals, has {spare}")
        if not player.build(builder, player.race.depot, self._site.site):
            return False
        self._tries += 1
        self._reserve_minerals(ordered=True)
        return True

    @sense
    def check_drone_ready_expand(self) -> bool:
        """The worker from `send_drone_expansion` is waiting at the new base."""
        builder = self._living_builder()
        return bool(
            builder and builder.order == "idle" and dist(builder.position, self._site.centre) <= _AT_SITE_PX
        )

    @sense
    def expansion_count(self) -> int:
        """Bases held besides the main, counted from the order to build. Macro hatcheries do not count."""
        return self._held + self._ordered

    @sense
    def gas_saturated(self) -> bool:
        """There are three workers on gas for each base, however many extractors there are."""
        return self.peer(Economy).gas_worker_count() >= WORKERS_PER_REFINERY * (self.expansion_count() + 1)

    @sense
    def has_extractor_saturation(self) -> bool:
        """There is an extractor, finished or not, for each base."""
        return self.peer(Construction).count(self.player.race.refinery) > self.expansion_count()

    @property
    def _price(self) -> int:
        return self.player.rules.units[self.player.race.depot].minerals

    def _cannot_ever_pay(self) -> bool:
        return self._counters.finished[self.player.race.worker] < 2 and self.player.minerals < self._price

    def _living_builder(self) -> Unit | None:
        return None if self._builder is None else self.player.unit(self._builder)

    def _reserve_minerals(self, *, ordered: bool) -> None:
        """Set the price aside until the building is ordered. From then it is owed, like any other's."""
        self._ordered = ordered
        self.peer(Economy).set_aside = 0 if ordered else self._price

    def _finish(self) -> None:
        economy = self.peer(Economy)
        economy.claimed -= {self._builder}
        economy.set_aside, self._builder, self._ordered = 0, None, False

    def _next_site(self) -> Base | None:
        """Return the nearest free base. One that was found blocked comes up only after the others."""
        player = self.player
        hostile = [building.position for building in player.enemy_buildings()]
        if enemy_start := self.peer(EnemyStart).base:
            hostile.append(enemy_start.centre)
        free = [
            base
            for base in self.peer(MapAnalysis).bases_on_foot
            if player.can_place(player.race.depot, base.site)
            and all(dist(base.centre, place) > _ENEMY_BASE_PX for place in hostile)
        ]
        return min(free, key=lambda base: self._given_up.get(base, -1), default=None)
