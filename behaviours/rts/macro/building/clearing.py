"""The removal of what stands in the way: an enemy on a building site, or a piece of a wall."""

from __future__ import annotations

from dataclasses import dataclass
from math import dist

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.terrain.map_analysis import MapAnalysis
from sim.rts.geometry import TILE_PX, Point, Tile, centre_of
from sim.rts.unit import Unit

_AGAINST_WORKER, _AGAINST_BUILDING = 2, 5  # how many workers go
_WORKER_SECONDS, _BUILDING_SECONDS = 30, 120  # before they give up
_SITE_PX = 4 * TILE_PX  # an enemy worker that has been driven further than this from a site is let go


@dataclass
class _Party:
    """The units that are attacking one thing."""

    target: int
    place: Point
    members: list[int]
    until: float


class Clearing(RtsBehaviour):
    """Sends workers against an enemy worker on a building site, or a refinery on the player's own geyser."""

    update_steps = 4

    def start(self) -> None:
        self._parties: dict[Tile, _Party] = {}

    def is_clearing(self, tile: Tile) -> bool:
        """Return whether workers are at work on the site with this top left tile."""
        return tile in self._parties

    def clear_site(self, kind: str, tile: Tile) -> bool:
        """Attack the enemy on a site, if it is a lone worker. Return whether anyone was sent."""
        kinds = self.player.rules.units
        centre = centre_of(tile, kinds[kind].tiles)
        near = [one for one in self.player.enemies() if dist(one.position, centre) < _SITE_PX]
        near = [one for one in near if not kinds[one.kind].flies]
        return (
            len(near) == 1
            and kinds[near[0].kind].role == "worker"
            and self._send_workers(near[0], tile, centre)
        )

    def free_geyser_for(self, kind: str) -> bool:
        """If `kind` is a refinery, attack one of the enemy's at the player's bases. Return whether any is."""
        player = self.player
        if player.rules.units[kind].refinery:
            own = {tile for base in self.peer(MapAnalysis).own_bases(finished=True) for tile in base.geysers}
            for building in player.enemy_buildings():
                if (tile := player.tile_under(building)) in own:
                    self._send_workers(building, tile, building.position)
                    return True
        return False

    def demolish(self, building: Unit, soldiers: list[Unit]) -> None:
        """Destroy one of the player's own buildings, with these soldiers, or else with workers."""
        tile = self.player.tile_under(building)
        if recruits := [one.id for one in self.peer(Allocator).claim(soldiers, self)]:
            until = self._counters.seconds + _BUILDING_SECONDS
            party = self._parties.setdefault(tile, _Party(building.id, building.position, [], until))
            party.members += [one for one in recruits if one not in party.members]
        self._send_workers(building, tile, building.position)

    def _send_workers(self, target: Unit, tile: Tile, place: Point) -> bool:
        """Send workers against what is on a site, unless some are there. Return whether any are now."""
        if tile not in self._parties:
            player, economy = self.player, self.peer(Economy)
            is_building = player.rules.units[target.kind].role == "building"
            wanted = _AGAINST_BUILDING if is_building else _AGAINST_WORKER
            workers = []
            for _ in range(min(wanted, player.finished(player.race.worker) // 2)):
                if worker := economy.free_worker(place):
                    self.peer(Allocator).claim(worker, self)
                    workers.append(worker.id)
            if workers:
                until = self._counters.seconds + (_BUILDING_SECONDS if is_building else _WORKER_SECONDS)
                self._parties[tile] = _Party(target.id, place, workers, until)
        return tile in self._parties

    def update(self) -> None:
        for tile, party in list(self._parties.items()) if self._parties else ():
            player, target = self.player, self.player.unit(party.target)
            members = list(filter(None, map(player.unit, party.members)))
            gone = dist(target.position, party.place) > _SITE_PX if target else player.sees(party.place)
            if gone or not members or self._counters.seconds > party.until:
                self.peer(Allocator).release(members)
                del self._parties[tile]
                continue
            for unit in members:
                if target is None:
                    player.move(unit, party.place)
                elif unit.order != "attack":
                    (player.demolish if target.owner == player.number else player.attack)(unit, target)
