"""Puts whole plans into situations that fool simple bots, and prints what each cost them.

python benchmarks/situations.py [PLAN...] plays the three standard plans, or those that are named.
"""

import sys
from collections.abc import Callable
from math import dist, inf
from typing import cast

from behaviours.rts import Army, Economy
from behaviours.rts.macro.building.builders import Builders
from behaviours.rts.military.squads import Squads
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.world import RtsWorld
from posh_arena import Contender, start_match
from sim.rts.geometry import TILE_PX, Point, tile_of
from sim.rts.unit import Units


class Trial:
    """A match of a plan against an enemy whose units do only what they are told here."""

    def __init__(self, plan: str, enemy_race: str = "terran") -> None:
        self.match = start_match(plan, Contender("passive", race=enemy_race))
        self.world = cast(RtsWorld, self.match._runner.world)
        self.game = self.world.game
        self.player, self.enemy = self.game.players
        self.terrain = self.world.peer(MapAnalysis, 0)
        self.natural = self.terrain.bases[1]
        self._depot = self.enemy.buildings()[0].id
        self._full_hp = self.game.state.units.hp[cast(int, self.game.state.units.slot_of(self._depot))]

    def until(self, test: Callable[[], object], seconds: float = 480) -> float:
        """Play until a test holds, and return when that was, or infinity if it was not by `seconds`."""
        while not test():
            if self.match.seconds > seconds or self.match.step(4):
                return inf
            units = self.game.state.units
            units.hp[cast(int, units.slot_of(self._depot))] = self._full_hp  # or a plan might win too soon
        return self.match.seconds

    def intrude(self, kind: str, count: int, at: Point) -> list[int]:
        """Give the enemy units at a place, which its library leaves alone."""
        ids = [self.game.spawn(1, kind, (at[0] + 20 * (n % 4), at[1] + 20 * (n // 4))) for n in range(count)]
        self.world.peer(Army, 1).detached.update(ids)
        self.world.peer(Economy, 1).claimed.update(ids)
        return ids

    def workers_lost_in(self, seconds: float) -> int:
        """Play on, and return how many workers died."""
        before = len(self.player.counters.worker_deaths)
        self.until(lambda: False, self.match.seconds + seconds)
        return len(self.player.counters.worker_deaths) - before

    def soldiers(self) -> Units:
        """Return the army."""
        return self.world.peer(Squads, 0).members("army")


def blocked_site(plan: str) -> str:
    """An idle worker stands on the site of the first pool, barracks or gateway, once that is chosen."""
    kinds = "spawning_pool", "barracks", "gateway"
    free, trial = Trial(plan), Trial(plan)
    usual = free.until(lambda: free.player.units(*kinds))
    builders = trial.world.peer(Builders, 0)
    trial.until(lambda: any(job.kind in kinds for job in builders.jobs))
    trial.intrude("drone", 1, next(builders.centre(job) for job in builders.jobs if job.kind in kinds))
    return f"{trial.until(lambda: trial.player.units(*kinds)) - usual:.0f} s late"


def lurker_on_natural(plan: str) -> str:
    """A burrowed lurker lies on the natural from the start."""
    trial = Trial(plan, "zerg")
    trial.game.grant(1, "lurker_aspect")
    trial.enemy.deploy(trial.intrude("lurker", 1, trial.natural.centre))
    taken = trial.until(lambda: len(trial.terrain.own_bases(finished=False)) > 1, 720)
    trial.workers_lost_in(max(720 - trial.match.seconds, 0))
    return f"{len(trial.player.counters.worker_deaths)} die by 12:00, and a base is begun at {taken:.0f} s"


def cannon_on_next_field(plan: str) -> str:
    """The main runs out at 16 workers, or at 3:00, and a cannon covers the natural's minerals."""
    trial = Trial(plan, "protoss")
    column, row = tile_of(trial.natural.centre)
    trial.game.place(1, "pylon", (column - 1, row + 1))
    trial.game.place(1, "photon_cannon", (column - 1, row - 1))
    trial.until(lambda: trial.player.finished(trial.player.race.worker) >= 16, 180)
    units = trial.game.state.units
    for patch in trial.player.resources().of_kind("mineral_field").within(320, trial.player.start.centre):
        units.amount[cast(int, units.slot_of(patch.id))] = 8
    dead, mined = trial.workers_lost_in(120), trial.match.figures()["minerals_gathered"]
    dead += trial.workers_lost_in(60)
    return f"{dead} die, and the third minute brings {trial.match.figures()['minerals_gathered'] - mined:.0f}"


def zealots_at_natural(plan: str) -> str:
    """Two zealots hold the natural's minerals from 30 s after its depot is finished."""
    trial = Trial(plan, "protoss")
    trial.until(lambda: trial.natural in trial.terrain.own_bases(finished=True))
    trial.match.step(seconds=30)
    trial.enemy.hold_position(
        trial.intrude("zealot", 2, trial.natural.mineral_line), trial.natural.mineral_line
    )
    return f"{trial.workers_lost_in(90)} die"


def stolen_geyser(plan: str) -> str:
    """The enemy has an extractor on the main's geyser from the start."""
    free, trial = Trial(plan, "zerg"), Trial(plan, "zerg")  # since an opening depends on the enemy's race
    trial.game.place(1, "extractor", trial.player.start.geysers[0])
    usual, late = (one.until(lambda one=one: one.player.gas) for one in (free, trial))  # type: ignore[misc]
    return f"gas is {late - usual:.0f} s late"


def attack_on_natural(plan: str) -> str:
    """Zealots of the same supply attack the natural, once there are twelve soldiers."""
    trial = Trial(plan, "protoss")
    trial.until(lambda: len(trial.soldiers()) >= 12 and len(trial.terrain.own_bases(finished=True)) > 1, 600)
    count = int(trial.match.figures()["army_supply"] // 2)
    zealots = trial.intrude("zealot", count, trial.terrain.in_front_of(trial.natural, 16))
    trial.enemy.attack_move(zealots, trial.natural.centre)
    lost = trial.match.figures()["lost"]
    trial.until(lambda: trial.match.figures()["lost"] > lost, 700)
    trial.match.step(seconds=3)
    soldiers, enemies = trial.soldiers(), trial.enemy.units("zealot")
    idle = [
        one
        for one in soldiers
        if one.order in ("idle", "hold") and one.target is None and not (one.shelter or one.deployed)
        if trial.player.rules.units[one.kind].armed
        and all(dist(one.position, other.position) > 6 * TILE_PX for other in enemies)
    ]
    return f"{len(idle) if enemies else 0} of {len(soldiers)} stand idle 3 s after the first loss"


def soldiers_given_back(plan: str) -> str:
    """Four soldiers are detached, sent to the map's centre, and given back after 5 s."""
    trial = Trial(plan)
    trial.until(lambda: len(trial.soldiers()) >= 4, 600)
    army, ids = trial.world.peer(Army, 0), [one.id for one in trial.soldiers()[:4]]
    army.detached.update(ids)
    trial.player.move(ids, trial.player.map.centre)
    trial.match.step(seconds=5)
    army.detached.difference_update(ids)
    trial.match.step(seconds=15)
    homes = [base.centre for base in trial.terrain.bases[:2]]
    back = [
        one
        for one in filter(None, map(trial.player.unit, ids))
        if min(dist(one.position, at) for at in homes) < 20 * TILE_PX
    ]
    return f"{len(back)} of 4 are home after 15 s"


def every_second_step(plan: str) -> str:
    """The plan is ticked at every second step."""
    usual, slow = Trial(plan), Trial(plan)
    controller = slow.match._runner.controllers[0]
    turn = controller.take_turn
    controller.take_turn = lambda now: now // 126 % 2 == 0 or turn(now)  # type: ignore[method-assign,assignment]
    for one in usual, slow:
        one.match.step(seconds=480)
    mined = [one.match.figures()["minerals_gathered"] for one in (usual, slow)]
    return f"{mined[1] / mined[0]:.0%} of the usual minerals by 8:00"


SITUATIONS = (
    *(blocked_site, lurker_on_natural, cannon_on_next_field, zealots_at_natural, stolen_geyser),
    *(attack_on_natural, soldiers_given_back, every_second_step),
)


def main(plans: list[str]) -> None:
    """Print a line for each situation and plan."""
    for situation in SITUATIONS:
        print(situation.__doc__)
        for plan in plans:
            print(f"    {plan:18} {situation(plan)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["zerg_standard", "terran_standard", "protoss_standard"])
