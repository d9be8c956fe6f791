"""Workers who fight for their base."""

from itertools import repeat
from math import dist, inf

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import GUARD_PX, DangerMap, groups_of
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.spatial import within
from behaviours.rts.workers.mining import Mining
from posh import action, sense
from sim.rts.geometry import TILE_PX
from sim.rts.unit import Unit

_DEPOT_RADIUS_PX = 9 * TILE_PX  # workers fight soldiers no further than this from a depot
_PROXY_RADIUS_PX = 18 * TILE_PX  # and buildings no further than this
_MOB_RADIUS_PX = 4 * TILE_PX  # a mob of workers is let this near, where all can meet it at once
_CALL_PX = 12 * TILE_PX
_BITE_PX = 3 * TILE_PX
_GRUDGE_SECONDS = 4  # for which a worker that has bitten is chased
_MOB = 3  # so many enemy workers together have not come to scout
_MARGIN, _MARGIN_OVER_PESTS = 1.8, 2.5  # of strength, over the intruders'
_LIGHT = 2  # an enemy of up to so many workers' strength dies before it kills many
_BADLY_HURT = 0.4
_BOLD_SECONDS = 5
_LOOK_SECONDS = 1  # between looks at intruders whom no worker is fighting
_AGAINST_DEFENCE, _AGAINST_BUILDING = 4, 3

_Fight = tuple[list[Unit], list[Unit]]  # the enemies, and the workers against them


class WorkerDefence(RtsBehaviour):
    """Workers who defend their base. They take on what they can beat cheaply, even with no order."""

    update_steps = 4

    def start(self) -> None:
        self._opponent, self._danger = self.peer(OpponentModel), self.peer(DangerMap)
        self._fighting: set[int] = set()
        self._health: dict[int, int] = {}  # of each worker and building, while an enemy worker is about
        self._bit_at: dict[int, float] = {}
        self._bold_until = self._next_look = 0.0
        self._called_up = False

    @sense
    def workers_defending(self) -> int:
        """The workers who have left their jobs to fight."""
        return len(self._fighting)

    @action
    def defend_with_workers(self) -> bool:
        """Have workers also join costly fights at a depot, if they can tip them. Fails if no more are needed.

        They go back to work by themselves when badly hurt, or when the enemies have gone.
        """
        was_bold = self._counters.seconds < self._bold_until
        self._bold_until = self._counters.seconds + _BOLD_SECONDS
        if not was_bold:
            self._defend()
        called_up, self._called_up = self._called_up and bool(self._fighting), False
        return called_up or self.refuse("no more workers are needed, or could win")

    def update(self) -> None:
        if self._fighting or self._counters.seconds >= self._next_look:
            self._defend()

    def _defend(self) -> None:
        if not (self._fighting or self._has_intruders()):
            if self._health:
                self._health, self._bit_at = {}, {}
            return
        self._next_look = self._counters.seconds + _LOOK_SECONDS
        allocator, fights = self.peer(Allocator), self._fights()
        self._danger.note_fight(enemy for enemies, _ in fights for enemy in enemies)
        before, self._fighting = self._fighting, {one.id for _, workers in fights for one in workers}
        self._called_up |= not self._fighting <= before
        if before:
            allocator.release([one for one in allocator.claimed_by(self) if one.id not in self._fighting])
        for enemies, workers in fights:
            for worker in allocator.claim(workers, self):
                self._attack(worker, enemies)

    def _has_intruders(self) -> bool:
        """Return whether anything is by the player's buildings that workers could ever fight."""
        kinds = self.player.rules.units
        return any(not kinds[one.kind].flies for one in self._opponent.intruders)

    def _attack(self, worker: Unit, enemies: list[Unit]) -> None:
        player = self.player
        enemy = min(enemies, key=lambda one: dist(one.position, worker.position))
        if len(enemies) > 1:
            player.attack_move(worker, enemy.position, skirmish=True)
        elif not player.unit(enemy.id):
            player.move(worker, enemy.position)
        elif (worker.order, worker.target) != ("attack", enemy.id):
            player.attack(worker, enemy)

    def _fights(self) -> list[_Fight]:
        """Return who is to fight what. Soldiers and workers come before buildings."""
        player, kinds = self.player, self.player.rules.units
        depots = [base.centre for base in self.peer(MapAnalysis).own_bases(finished=True)]
        near = [
            (one, distance)
            for one in (player.enemies() if depots else ())
            if (distance := min(map(dist, depots, repeat((one.x, one.y))))) < _PROXY_RADIUS_PX
            and kinds[one.kind].role in ("unit", "worker", "building")
        ]
        proxies = [
            one
            for one in self._opponent.buildings
            if depots
            and min(map(dist, depots, repeat((one.x, one.y)))) < _PROXY_RADIUS_PX
            and self._workers_against(one)
        ]
        armed = [one for one, _ in near if self._opponent.strengths.hits_ground[one.kind]]
        at_depot = [
            one
            for one, distance in near
            if (distance < _DEPOT_RADIUS_PX or (one.deployed and self._has_blind_spot(one)))
            and self._opponent.strengths.hits_ground[one.kind]
        ]
        intruders = [one for one in at_depot if kinds[one.kind].role == "unit" and not kinds[one.kind].flies]
        if not (intruders or proxies or any(kinds[one.kind].role == "worker" for one in armed)):
            return []
        workers, claimed = player.units(player.race.worker), self.peer(Allocator).claimed_workers
        free = [
            one
            for one in workers
            if one.id in self._fighting or (one.id not in claimed and one.order in ("gather", "idle", "move"))
        ]
        free = [one for one in free if not one.deployed and one.shelter is None]
        close = [one for one, distance in near if distance < _MOB_RADIUS_PX]
        intruders += self._hostile_workers(armed, close, workers, proxies)
        fights = []
        for group in groups_of(intruders):
            if chosen := self._against_units(group, within(armed, group, GUARD_PX), free):
                fights.append((group, chosen))
                free = [one for one in free if one not in chosen]
        spare = len(workers) * 2 // 3 - sum(len(chosen) for _, chosen in fights)
        for building in sorted(proxies, key=lambda one: -self._workers_against(one)):
            wanted = self._workers_against(building)
            if wanted <= spare and not (self._danger.at(building.position) or self._is_guarded(building)):
                chosen = self._in_order(
                    list(filter(self._is_fit, free)), building, _PROXY_RADIUS_PX + _CALL_PX
                )
                fights += [([building], chosen[:wanted])] if chosen else []
                free, spare = [one for one in free if one not in chosen[:wanted]], spare - wanted
        return fights

    def _hostile_workers(
        self, enemies: list[Unit], close: list[Unit], own: list[Unit], proxies: list[Unit]
    ) -> list[Unit]:
        """Return the enemy workers that bite, build, or come in force. A scout is left alone."""
        kinds, now = self.player.rules.units, self._counters.seconds
        theirs = [one for one in enemies if kinds[one.kind].role == "worker"]
        own = [*own, *self.player.buildings()] if theirs else []
        before, self._health = self._health, {one.id: one.hp + one.shields for one in own}
        bitten = [one for one in own if one.hp + one.shields < before.get(one.id, 0)]
        self._bit_at.update((one.id, now) for one in within(theirs, bitten, _BITE_PX + TILE_PX))
        sites = [one for one in proxies if not one.completed]
        builders = within(theirs, sites, _BITE_PX)
        is_mob = len(theirs) >= _MOB or len(theirs) < len(enemies)
        return [
            one
            for one in theirs
            if (is_mob and one in close)
            or now - self._bit_at.get(one.id, -inf) < _GRUDGE_SECONDS
            or one in builders
        ]

    def _against_units(self, group: list[Unit], backers: list[Unit], free: list[Unit]) -> list[Unit]:
        """Return the workers who are to fight a group, which is none if they had better flee."""
        strengths, kinds = self._opponent.strengths, self.player.rules.units
        first = group[0]
        if any(self._is_out_of_reach(one) for one in backers if kinds[one.kind].role == "unit"):
            return []
        enemies = [one for one in backers if one in group or kinds[one.kind].role != "worker"]
        theirs = sum(map(strengths.of, enemies))
        guards = within(self._danger.guards(), group, GUARD_PX)
        guarding = sum(strengths.of(one) for one in guards if strengths.hits_ground[one.kind])
        only_workers = all(kinds[one.kind].role == "worker" for one in enemies)
        near = self._in_order(free, first, _CALL_PX * (2 if only_workers or first.deployed else 1))
        fit = list(filter(self._is_fit, near))
        is_cornered = not self.peer(Mining).has_other_base(first.position)
        if is_cornered and guarding + sum(map(strengths.of, fit)) < theirs:
            fit = near
        odds = (guarding + sum(map(strengths.of, fit))) / max(theirs, 1)
        light = _LIGHT * strengths.of_kind[self.player.race.worker]
        is_light = all(strengths.of_kind[one.kind] <= light for one in enemies)
        is_bold = self._counters.seconds < self._bold_until
        if is_cornered:
            needed = 0 if only_workers else 0.6 if is_light else 1.2 if is_bold else 1.5
        elif all(map(self._has_blind_spot, enemies)):
            needed = 1.5
        elif is_light:
            needed = 1 if is_bold or only_workers else 1.3
        else:
            needed = 1.2 if is_bold and guarding > theirs / 2 else 4
        if odds < needed * (0.8 if first.id in self._danger.fought else 1):
            return []
        short = (_MARGIN_OVER_PESTS if only_workers else _MARGIN) * theirs - guarding
        chosen = []
        for one in fit if guarding < 1.2 * theirs else ():
            if short > 0:
                chosen.append(one)
                short -= strengths.of(one)
        return chosen

    def _is_out_of_reach(self, enemy: Unit) -> bool:
        """Return whether an enemy flies, is dug in, or can shoot a worker and outrun it."""
        kinds = self.player.rules.units
        kind, is_ranged = kinds[enemy.kind], self._opponent.strengths.range_px[enemy.kind] > 2 * TILE_PX
        return (
            kind.flies
            or (enemy.deployed and not self._has_blind_spot(enemy))
            or (is_ranged and not enemy.deployed and kind.speed > 1.1 * kinds[self.player.race.worker].speed)
        )

    def _has_blind_spot(self, enemy: Unit) -> bool:
        """Return whether an enemy is dug in with a weapon that cannot hit what stands next to it."""
        rules = self.player.rules
        weapon = rules.units[rules.units[enemy.kind].deploys_as or enemy.kind].ground_weapon
        return bool(enemy.deployed and weapon and rules.weapons[weapon].least_range_px)

    def _workers_against(self, building: Unit) -> int:
        """Return how many workers it is worth sending against one of the enemy's buildings."""
        kind = self.player.rules.units[building.kind]
        if kind.refinery or building.lifted or (building.completed and not kind.gives_power):
            return 0
        if kind.ground_weapon or kind.holds or building.kind == "creep_colony":
            return _AGAINST_DEFENCE
        return 0 if kind.needs_power else _AGAINST_BUILDING  # it is quicker to take its pylon

    def _is_guarded(self, building: Unit) -> bool:
        return len(within(self._danger.guards(), [building], GUARD_PX)) >= _AGAINST_BUILDING

    def _in_order(self, workers: list[Unit], enemy: Unit, pixels: int) -> list[Unit]:
        """Return the workers near an enemy: first those who are fighting already, and then the nearest."""

        def rank(one: Unit) -> float:
            is_on_it = one.id in self._fighting
            return dist(one.position, enemy.position) - is_on_it * (
                _BITE_PX + (one.target == enemy.id) * pixels
            )

        return sorted(within(workers, [enemy], pixels), key=rank)

    def _is_fit(self, worker: Unit) -> bool:
        kind = self.player.rules.units[worker.kind]
        return worker.hp + worker.shields > _BADLY_HURT * (kind.hp + kind.shields)
