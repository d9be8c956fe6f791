"""The choice of the larva, unit or building that is to make something."""

from __future__ import annotations

from math import dist, inf

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.macro.building.gate import Gate
from behaviours.rts.macro.tech_tree import TechTree
from behaviours.rts.primitives.factories import in_words
from behaviours.rts.terrain.places import Place
from sim.rts.geometry import TILE_PX, Point, centre_of
from sim.rts.unit import Unit

_AT_PLACE_PX = 14 * TILE_PX
_AS_NEAR_PX = 6 * TILE_PX  # a colony that is no more than this further off is as good as the nearest
_USED_UP = {"morph": 1, "merge": 2}  # how many makers each way of making uses up


class Makers(RtsBehaviour):
    """Gives orders to makers that are free, so that no money lies in a queue."""

    def start(self) -> None:
        self._tech, kinds = self.peer(TechTree), self.player.rules.units
        fitted_to = {name: kind.made_by for name, kind in kinds.items() if kind.how == "addon"}
        self._buildings = {name for name, kind in kinds.items() if kind.role == "building"}
        self._addons_needed = {  # of the kinds for which it matters what add-on their maker has
            name: addons
            for name, kind in kinds.items()
            if (addons := {one for one in kind.requires if fitted_to.get(one, "") == kind.made_by})
            or name in fitted_to
        }

    def order(self, name: str, near: Point | None = None, within: float = 0, kept: int = 0) -> bool:
        """Order an item that needs no worker, at the maker nearest to a place. Return whether it did.

        A building will do if it is free `within` so many seconds. The first `kept` makers are left to others.
        """
        player, tech = self.player, self._tech
        maker, kind = tech.maker_of(name), player.rules.units.get(name)
        if maker not in self._buildings:
            if player.finished(maker) <= kept:
                return False
            if near is None:
                return player.train(name)
        able = self._able(name, near)
        queues = within if kind and kind.how == "train" else 0
        free = [one for one in able if not one.making or player.seconds_left(one) < queues]
        if len(free) <= kept:
            return False
        if len(free) > 1:  # a building with an add-on is left for what only it can make
            free.sort(key=lambda one: player.addon_of(one) is not None)
            free.sort(key=lambda one: (one.making is not None, dist(one.position, near) if near else 0))
        return any(player.train(name, one) if kind else player.research(name, one) for one in free)

    def has_free(self, name: str) -> bool:
        """Return whether a larva, a unit or a building with the right add-on is free to start an item."""
        player, maker = self.player, self._tech.maker_of(name)
        if not (player.free(maker) if maker in self._buildings else self._counters.finished[maker]):
            return False
        if (addons := self._addons_needed.get(name)) is None:
            return True
        if addons and not any(map(player.finished, addons)):
            return False
        fitted = [player.addon_of(one) for one in self._able(name, None) if not one.making]
        return any(one.kind in addons and one.completed if one else not addons for one in fitted)

    def needed_first(self, name: str, at: Place | Point | None) -> tuple[str, Place | Point | None] | None:
        """Return a building that an item's makers lack, and where: power, or one to morph at the place."""
        player, tech, builders = self.player, self._tech, self.peer(Builders)
        maker, near = tech.maker_of(name), at and builders.placement.point_of(at)
        if near and self._morphs_in_place(name) and tech.is_built(maker):
            if (nearest := self._nearest_to_morph(maker, near)) > _AT_PLACE_PX:
                site = builders.placement.site_for(maker, at)  # creep may not reach so far, or not yet
                if site is None or dist(centre_of(site), near) + _AS_NEAR_PX < nearest:
                    return maker, at
        elif player.rules.units[maker].needs_power and tech.pylon and not player.free(maker):
            buildings = player.units(maker)
            dark = buildings and all(one.completed and not one.powered for one in buildings)
            if dark and tech.count(tech.pylon) == tech.finished(tech.pylon):
                return tech.pylon, buildings[0].position
        return None

    def describe(self, name: str) -> str:
        """Return what an item waits for when no maker is free."""
        tech, kind = self._tech, self.player.rules.units.get(name)
        maker = tech.maker_of(name)
        if kind and kind.how == "merge":
            return f"two of the {in_words(maker)} side by side"
        return "a larva" if tech.is_larva(maker) else f"a free {in_words(maker)}"

    def capacity(self, name: str) -> int:
        """Return how many orders for an item could be started together, at best."""
        tech, race = self._tech, self.player.race
        if race.larvae and tech.is_larva(tech.maker_of(name)):
            return max(race.larvae.most * tech.finished(race.depot), 1)
        return 1 if tech.is_built(name) else max(tech.finished(tech.maker_of(name)), 1)

    def supply_needed(self, name: str) -> float:
        """Return the free supply that one order of an item takes."""
        kinds = self.player.rules.units
        if not ((kind := kinds.get(name)) and kind.made_by):
            return 0
        return kind.supply * kind.batch - _USED_UP.get(kind.how, 0) * kinds[kind.made_by].supply

    def in_production(self, name: str) -> int:
        """Return how many orders for a kind have begun, and so take supply."""
        player, tech = self.player, self._tech
        if player.rules.units[name].how != "train" or not player.underway(name):
            return player.underway(name)
        return sum(one.making == name for one in player.units(*tech.with_stand_ins(tech.maker_of(name))))

    def seconds_until_finished(self, name: str) -> float:
        """Return how long until the first building of a kind is finished, or infinity if none is begun."""
        player = self.player
        if name not in player.rules.units or not player.underway(name):
            return inf
        sites = player.units(name, self._tech.maker_of(name))
        begun = (one for one in sites if (one.making == name if one.completed else one.kind == name))
        return min(map(player.seconds_left, begun), default=inf)

    def _able(self, name: str, near: Point | None) -> list[Unit]:
        """Return the finished makers of an item. A colony that is wanted at a place must be at that place."""
        player, tech = self.player, self._tech
        makers: list[Unit] = player.units(*tech.with_stand_ins(tech.maker_of(name)))
        leaving = self.peer(Gate).about_to_lift
        if near and self._morphs_in_place(name):
            limit = self._nearest_to_morph(tech.maker_of(name), near) + _AS_NEAR_PX
            makers = [one for one in makers if dist(one.position, near) <= limit]
        return [one for one in makers if one.completed and one.powered and one.id != leaving]

    def _nearest_to_morph(self, kind: str, place: Point) -> float:
        """Return the distance from a place to the nearest building of a kind that is free, or ordered."""
        builders = self.peer(Builders)
        places: list[Point] = [one.position for one in self.player.units(kind) if not one.making]
        places += [
            builders.centre(job) for job in builders.jobs if (job.kind, job.state) == (kind, "ordered")
        ]
        return min((dist(one, place) for one in places), default=inf)

    def _morphs_in_place(self, name: str) -> bool:
        kind = self.player.rules.units.get(name)
        return bool(kind and kind.role == "building" and kind.how == "morph" and not kind.depot)
