"""The assignment of workers to mineral patches, and their flight from danger."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import repeat
from math import dist

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.workers.routes import Routes
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit

_FIELD_PX = 10 * TILE_PX  # a patch this near to a base belongs to it
_WALK_PER_MINER_PX = 24 * TILE_PX  # how much further a worker will go for a patch with one miner fewer
_BALANCE_SECONDS = 5
_CALM_SECONDS = 4  # for which a patch must have been safe before workers go back to it
_WAIT_SECONDS, _WAIT_IN_DANGER_SECONDS = 4, 1  # between searches for a worker with nowhere to go
_LOOK_AHEAD_PX = 10 * TILE_PX
_DOOR_PX = 2 * TILE_PX  # from a depot's centre to where a worker unloads

_Fields = dict[Point, list[Unit]]  # patches, by the centre of their base


class Mining(RtsBehaviour):
    """Spreads workers over the patches that are safe, and takes them away from those that are not."""

    def start(self) -> None:
        player = self.player
        self._danger, self._routes = self.peer(DangerMap), self.peer(Routes)
        self._worker = player.race.worker
        patches = [thing for thing in player.resources() if thing.kind == "mineral_field"]
        self._patch = {patch.id: patch for patch in patches}  # only for their places, which never change
        self._ids: dict[Point, list[int]] = {
            base.centre: [patch.id for patch in patches if dist(patch.position, base.centre) < _FIELD_PX]
            for base in player.map.bases
        }
        self.patch_count = len(player.start.minerals)
        """The patches that are left at the player's bases, finished or not."""
        self._known_refineries: tuple[int, list[Unit]] = -1, []
        self._own: _Fields = {}  # at finished bases
        self._safe: _Fields = {}
        self._distant: _Fields | None = None  # found when it is needed
        self._unsafe_until: dict[int, float] = {}  # for patches and refineries
        self._judged: dict[int, bool] = {}  # whether each is safe, since the last update
        self._bound_for: dict[int, Point] = {}  # the base of each worker who is walking there by stages
        self._waiting: dict[int, float] = {}  # until when each worker with nowhere to go is left alone
        self._travelling: set[int] = set()  # the workers who were sent to gather far away
        self._next_balance = 0.0

    @property
    def working_patches(self) -> int:
        """How many patches at finished bases are safe to mine."""
        return sum(map(len, self._safe.values()))

    @property
    def refineries(self) -> list[Unit]:
        """The finished refineries. Only their ids and places are up to date."""
        if self._known_refineries[0] != self._counters.layout:
            found = self.player.units(self.player.race.refinery)
            self._known_refineries = self._counters.layout, [one for one in found if one.completed]
        return self._known_refineries[1]

    def update(self) -> None:
        now, was_troubled = self._counters.seconds, bool(self._unsafe_until)
        if self._waiting:
            self._waiting = {key: until for key, until in self._waiting.items() if until > now}
        if is_due := now >= self._next_balance:
            self._next_balance = now + _BALANCE_SECONDS
            self._count_patches()
        if is_due or was_troubled or self._danger.threats:
            self._find_safe_patches(now)
        if self._danger.threats:
            self._rescue()
        if is_due:
            self._balance()

    def is_safe(self, source: Unit) -> bool:
        """Return whether a patch or a refinery is out of danger, as is the way from it to its depot."""
        if source.id not in self._judged:
            self._judged[source.id] = self._judge(source)
        return self._judged[source.id]

    def _judge(self, source: Unit) -> bool:
        danger, now = self._danger, self._counters.seconds
        if threats := danger.threats and danger.near(place := source.position, _FIELD_PX):
            (x, y), depot = place, self._depot_near(place) or place
            share = max(1 - _DOOR_PX / max(dist(place, depot), 1), 0)
            door = round(x + (depot[0] - x) * share), round(y + (depot[1] - y) * share)
            stops = place, door, ((x + door[0]) // 2, (y + door[1]) // 2)
            is_covered = any(min(map(dist, stops, repeat(one.place))) < one.reach for one in threats)
            if is_covered or (dist(place, door) > _FIELD_PX and not self._routes.is_clear(place, door)):
                self._unsafe_until[source.id] = now + _CALM_SECONDS
        return self._unsafe_until.get(source.id, now) <= now

    def has_other_base(self, place: Point) -> bool:
        """Return whether there is a safe field at a finished base, other than the one at a place."""
        return any(dist(centre, place) > 1.5 * _FIELD_PX for centre in self._safe)

    def send(self, workers: list[Unit], to: Point | None = None) -> None:
        """Send workers to the best safe patches, or to those of one base. With none, they take refuge."""
        workers = [one for one in workers if one.id not in self._waiting]
        if not workers:
            return
        if not self._next_balance:
            self.update()
        miners = Counter(self.player.targets(self._worker))
        for worker in workers:
            centre = to or self._bound_for.pop(worker.id, None)
            chosen = {centre: self._safe[centre]} if centre in self._safe else {}
            if not (
                self._send_to(worker, chosen, miners)
                or (to is None and self._send_to(worker, self._safe or self._distant_field(), miners))
                or to
            ):
                self._take_refuge(worker, miners)

    def gather(self, worker: Unit, source: Unit) -> bool:
        """Send a worker to a patch or a refinery, and watch over it if the way is long."""
        if dist((worker.x, worker.y), (source.x, source.y)) > _FIELD_PX:
            self._travelling.add(worker.id)
        return self.player.gather(worker, source)

    def _send_to(self, worker: Unit, fields: _Fields, miners: Counter[int]) -> bool:
        """Send a worker to the least busy patch of the best field that it can safely reach."""
        player, here = self.player, worker.position

        def cost(patch: Unit) -> float:
            return miners.get(patch.id, 0) * _WALK_PER_MINER_PX + dist((patch.x, patch.y), here)

        best = [(min(patches, key=cost), centre) for centre, patches in fields.items()]
        for patch, centre in sorted(best, key=lambda pair: cost(pair[0])):
            if stop := self._routes.next_stop(here, patch.position):
                miners[patch.id] += 1
                if stop == patch.position and player.unit(patch.id) and self._can_unload(worker, centre):
                    return self.gather(worker, patch)
                self._bound_for[worker.id] = centre
                return player.move(worker, stop)
        return False

    def _can_unload(self, worker: Unit, centre: Point) -> bool:
        """Return whether a worker may take any load to the nearest depot, as it does before it mines."""
        if not (worker.carrying and self._danger.threats):
            return True
        depot = self._depot_near(worker.position)
        return depot in (centre, None) or not self._danger.near(depot or centre, 2 * _DOOR_PX)

    def _take_refuge(self, worker: Unit, miners: Counter[int]) -> None:
        """Have a worker with no safe patch run to the guards, or out of reach, and wait there."""
        player, danger, here = self.player, self._danger, worker.position
        threats = danger.at(here)
        now = self._counters.seconds
        together = now + _WAIT_SECONDS - now % _WAIT_SECONDS  # so that one search serves them all
        self._waiting[worker.id] = now + _WAIT_IN_DANGER_SECONDS if threats else together
        if chasers := [one for one in threats if one.mobile]:
            guards = [one.position for one in danger.guards() if not danger.near(one.position, TILE_PX)]
            if (
                not guards
                and len(chasers) == len(threats)
                and all(self._outruns(one.unit) for one in chasers)
            ):
                return self._mine_regardless(worker, miners)
            bases = [base.centre for base in self.peer(MapAnalysis).bases_on_foot[:4]]
            refuges: list[Point] = [*sorted(guards, key=lambda at: dist(at, here))[:1], *bases]
            if not any(one.unit for one in chasers):  # what is unseen would follow a crowd, so they scatter
                turn = worker.id % len(bases)
                refuges = danger.detector_posts() + bases[turn:] + bases[:turn]
            for refuge in (at for at in refuges if not danger.near(at, TILE_PX)):
                if stop := self._routes.next_stop(here, refuge):
                    player.move(worker, stop)
                    return None
        if threats and (way_out := self._routes.way_out(here)):
            player.move(worker, way_out)
        elif not threats and worker.order != "idle":
            player.stop(worker)
        return None

    def _outruns(self, enemy: Unit | None) -> bool:
        kinds = self.player.rules.units
        return enemy is not None and kinds[enemy.kind].speed > kinds[self._worker].speed

    def _mine_regardless(self, worker: Unit, miners: Counter[int]) -> None:
        """Keep a worker mining, when to run would not save it."""
        patches = [patch for field in self._own.values() for patch in field]
        if patches and worker.order != "gather":
            patch = min(patches, key=lambda one: (miners[one.id], dist(one.position, worker.position)))
            miners[patch.id] += self.gather(worker, patch)

    def _depot_near(self, place: Point) -> Point | None:
        bases = self.peer(MapAnalysis).own_bases(finished=True)
        return min([base.centre for base in bases], key=partial(dist, place), default=None)

    def _count_patches(self) -> None:
        own_bases, in_sight = self.peer(MapAnalysis).own_bases, self.player.in_sight
        left = {base.centre: in_sight(self._ids[base.centre]) for base in own_bases(finished=False)}
        self.patch_count = sum(map(len, left.values()))
        working = [base.centre for base in own_bases(finished=True) if left[base.centre]]
        self._own = {centre: [self._patch[one] for one in left[centre]] for centre in working}

    def _find_safe_patches(self, now: float) -> None:
        self._unsafe_until = {key: until for key, until in self._unsafe_until.items() if until > now}
        self._safe, self._distant, self._judged = {}, None, {}
        for centre, patches in self._own.items():
            was_calm = self._unsafe_until.keys().isdisjoint(self._ids[centre])
            is_calm = was_calm and not self._danger.near(centre, _FIELD_PX)
            if safe := patches if is_calm else list(filter(self.is_safe, patches)):
                self._safe[centre] = safe
        for refinery in self.refineries:
            self.is_safe(refinery)

    def _distant_field(self) -> _Fields:
        """Return the nearest field that is left, and is safe all the way to a depot."""
        if self._distant is None:
            self._distant = {}
            left = {thing.id for thing in self.player.resources()}
            for base in self.peer(MapAnalysis).bases_on_foot:
                patches = [self._patch[one] for one in self._ids[base.centre] if one in left]
                depot = self._depot_near(base.centre) or base.centre
                # Miners stray from patch to patch, so nothing but a wholly safe field is worth the walk.
                if (
                    patches
                    and all(self.is_safe(patch) for patch in patches)
                    and not self._danger.near(depot, _DOOR_PX)
                    and self._routes.is_clear(depot, patches[0].position)
                ):
                    self._distant = {base.centre: patches}
                    break
        return self._distant

    def _free(self, workers: Iterable[Unit]) -> list[Unit]:
        claimed = self.peer(Allocator).claimed_workers
        return [one for one in workers if one.id not in claimed and not one.deployed and one.shelter is None]

    def _rescue(self) -> None:
        """Find other work for those who are in danger, or are heading into it."""
        player, danger = self.player, self._danger
        workers = list(filter(None, map(player.unit, sorted(self._travelling | self._bound_for.keys()))))
        self._travelling = {one.id for one in workers if self._is_travelling(one)}
        if self._unsafe_until and not self._unsafe_until.keys().isdisjoint(player.targets(self._worker)):
            workers += [one for one in player.units(self._worker) if one.target in self._unsafe_until]
        workers = [one for one in self._free(dict.fromkeys(workers)) if one.id not in self._waiting]
        squares = {(one.x >> 8, one.y >> 8): (one.x, one.y) for one in workers}
        troubled = {square for square, place in squares.items() if danger.near(place, 1.5 * _LOOK_AHEAD_PX)}
        self.send([one for one in workers if (one.x >> 8, one.y >> 8) in troubled and self._must_turn(one)])

    def _is_travelling(self, worker: Unit) -> bool:
        """Return whether a worker is far from what it gathers, or that is far from any depot."""
        if worker.order != "gather" or worker.target is None:
            return False
        source = self._patch.get(worker.target) or self.player.unit(worker.target)
        return source is not None and any(
            dist(place or worker.position, source.position) > _FIELD_PX
            for place in (worker.position, self._depot_near(source.position))
        )

    def _must_turn(self, worker: Unit) -> bool:
        here = worker.position
        if worker.order == "move":
            return worker.id in self._bound_for and bool(self._danger.near(here, _LOOK_AHEAD_PX))
        if worker.order != "gather" or worker.target is None:
            return False
        source = self._patch.get(worker.target) or self.player.unit(worker.target)
        if source is None or not self.is_safe(source):
            return source is not None
        goal = (self._depot_near(here) if worker.carrying else None) or source.position
        is_far = dist(here, source.position) > _FIELD_PX
        return is_far and not self._routes.is_clear(here, goal)

    def _balance(self) -> None:
        """Move miners from the most crowded field to the least, while that makes them more even."""
        centres, fields = list(self._safe), list(self._safe.values())
        if not fields or self._is_balanced(fields):
            return
        workers = self._free(self.player.units(self._worker))
        self._bound_for = {one.id: self._bound_for[one.id] for one in workers if one.id in self._bound_for}
        groups = []
        for centre, field in self._safe.items():
            ids = {patch.id for patch in field}
            groups.append([one for one in workers if one.target in ids or self._is_walking_to(one, centre)])
        if move := _uneven([len(group) / len(field) for group, field in zip(groups, fields, strict=True)]):
            fullest, emptiest = move
            room = len(fields[fullest]) + len(fields[emptiest])
            fair = (len(groups[fullest]) + len(groups[emptiest])) * len(fields[fullest]) // room
            spare = sorted(groups[fullest], key=lambda one: one.carrying is not None)
            self.send(spare[: max(len(spare) - max(fair, len(fields[fullest])), 0)], centres[emptiest])
        # Workers who have been walking to another's field come back when there is a patch at home.
        at_home = {worker.id for group in groups for worker in group}
        self.send([one for one in workers if one.target in self._patch and one.id not in at_home])

    def _is_walking_to(self, worker: Unit, centre: Point) -> bool:
        return worker.order == "move" and self._bound_for.get(worker.id) == centre

    def _is_balanced(self, fields: list[list[Unit]]) -> bool:
        """Return whether no miner need move. That is usual, and is found without describing each worker."""
        player, claimed = self.player, self.peer(Allocator).claimed_workers
        if any(one.order == "gather" for one in filter(None, map(player.unit, claimed))):
            return False
        miners = Counter(player.targets(self._worker, "gather"))
        groups = [sum([miners.pop(patch.id, 0) for patch in field]) for field in fields]
        crowding = [group / len(field) for group, field in zip(groups, fields, strict=True)]
        return self._patch.keys().isdisjoint(miners) and not _uneven(crowding)


def _uneven(crowding: list[float]) -> tuple[int, int] | None:
    """Return the fullest field and the emptiest, if miners should go from one to the other."""
    most, least = max(crowding), min(crowding)
    # Up to one worker a patch mines at the full rate, so a walk would gain nothing.
    return (crowding.index(most), crowding.index(least)) if most > 1.3 and most - least > 0.7 else None
