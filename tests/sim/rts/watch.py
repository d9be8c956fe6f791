"""Watches a whole match for what its totals would hide: stuck units, idle workers, blocked ways."""

from math import dist

from behaviours.rts.macro.building.builders import Builders
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from sim.rts.kernel.layout import WAITING, WORKING
from sim.rts.maps.masks import grown

STUCK_SECONDS = 5
WANDER_SECONDS = 10  # a miner may try two busy patches side by side
QUEUE_FRAMES = 20 * 24  # at a crowded base, it may then have a turn booked behind several others


def begin(plan, opponent, game_map=None, seed=1, limit_seconds=None):
    config = MatchConfig(plan, opponent, map=game_map, seed=seed, limit_seconds=limit_seconds)
    return Runner(build_match(config))


def watch(runner):
    """Play to the end. Returns the result, and a line for each thing that looked wrong."""
    game, problems, since = runner.world.game, [], {}
    seconds = 0
    while runner.ending is None:
        seconds += 1
        runner.play_until(seconds)
        since = {
            unit.id: _still_since(since.get(unit.id), unit, seconds)
            for player in game.players
            for unit in player.units()
            if _should_be_moving(game, player, unit) and not _awaits_money(runner.world, player, unit)
        }
        for unit_id, (started, unit) in since.items():
            if seconds - started == (WANDER_SECONDS if unit.order == "gather" else STUCK_SECONDS):
                problems.append(f"at {seconds} s, {unit_id} has not moved: {unit}")
        if seconds % 30 == 0:
            problems += _blockages(game)
    return runner.finish(), problems


def _still_since(before, unit, seconds):
    same = before and dist(before[1].position, unit.position) < 24
    same = same and (before[1].carrying, before[1].order) == (unit.carrying, unit.order)
    return before if same else (seconds, unit)


def _should_be_moving(game, player, unit):
    state, slot = game.state, game.state.units.slot_of(unit.id)
    if unit.order == "gather" and state.units.phase[slot] in (WAITING, WORKING):
        return not -24 < state.units.ready_at[slot] - state.frame < QUEUE_FRAMES
    if unit.kind == player.race.worker and unit.order in ("idle", "gather"):
        has_depot = any(player.rules.units[one.kind].depot and one.completed for one in player.buildings())
        settling = any(dist(unit.position, base.centre) < 96 for base in player.map.bases)
        return has_depot and not (unit.order == "idle" and (settling or _is_raided(game, player)))
    healing = state.units.patient[slot] != -1
    return unit.order != "idle" and unit.target is None and not healing


def _is_raided(game, player):
    """Whether enemy soldiers are at a base, from which workers may have fled to wait."""
    kinds = player.rules.units
    soldiers = [one for other in game.players if other is not player for one in other.units()]
    armed = [one for one in soldiers if kinds[kinds[one.kind].deploys_as or one.kind].armed]
    return any(
        kinds[one.kind].role == "unit" and dist(one.position, home.position) < 400
        for home in player.buildings()
        for one in armed
    )


def _awaits_money(world, player, unit):
    """Whether a worker has come early to a building's site."""
    jobs = world.peer(Builders, player.number).jobs
    return unit.order == "idle" and any((job.state, job.worker) == ("planned", unit.id) for job in jobs)


def _blockages(game):
    state = game.state
    keep_clear = grown(state.map.ramps, 2)
    for base in state.map.bases:
        for x, y in base.minerals:
            left, right = (x + 2, base.site[0]) if x < base.site[0] else (base.site[0] + 4, x)
            keep_clear[y, left:right] = True
    return [
        f"{unit} blocks a ramp or a mineral line"
        for player in game.players
        for unit in player.units()
        if any(state.rules.units[unit.kind].tiles)
        and keep_clear[state.units.footprint_of(state.units.slot_of(unit.id))].any()
    ]
