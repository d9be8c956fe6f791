"""From what a user asks for to a match that is known to be playable."""

import os
from collections.abc import Callable
from pathlib import Path

from behaviours.world import Setup, SetupError
from posh import Plan, PlanError, load_plan
from posh.library import catalogue_of
from posh.plan.checks import check_plan
from posh.plan.diagnostics import Diagnostic, has_errors
from posh_arena.finding import DEFAULT_WORLD, find_plan, find_world
from posh_arena.match import Entrant, Match
from posh_arena.result import MatchResult
from posh_arena.runner import Runner

PlanLike = Plan | str | os.PathLike[str]
DEFAULT_SEED = 1


def play(
    plan: PlanLike | None = None,
    vs: PlanLike | None = None,
    *,
    world: str | None = None,
    map: str | None = None,
    seed: int = DEFAULT_SEED,
    limit_seconds: float | None = None,
) -> MatchResult:
    """Play one match.

    A plan is a `Plan`, a path or a shipped plan's name. What is left out is the world's usual choice.
    Raises PlanError for a fault in a plan, and SetupError for an unknown plan, world or map.
    """
    match, _ = arrange(plan, vs, world=world, map=map, seed=seed, limit_seconds=limit_seconds)
    return start(match, say=lambda _: None).finish()


def arrange(
    plan: PlanLike | None,
    vs: PlanLike | None,
    *,
    world: str | None,
    map: str | None,
    seed: int,
    limit_seconds: float | None,
) -> tuple[Match, list[Diagnostic]]:
    """The match, and the warnings about its plans. It loads nothing slow, so mistakes show at once."""
    first = None if plan is None else _loaded(plan)
    world_name = world if world is not None else (first and first.world) or DEFAULT_WORLD
    kind = find_world(world_name)
    plans = [first or _loaded(kind.default_plan)]
    if kind.players > 1:
        plans.append(_loaded((kind.default_opponent or plans[0]) if vs is None else vs))
    elif vs is not None:
        raise SetupError(f"the world '{world_name}' has one player, so there is no opponent to name")
    if limit_seconds is not None and not limit_seconds > 0:
        raise SetupError("the time limit must be above 0")

    catalogue = catalogue_of(kind.library)
    found = list(dict.fromkeys(problem for one in plans for problem in check_plan(one, catalogue)))
    if has_errors(found):
        raise PlanError(found)
    entrants = tuple(Entrant(Path(one.file).stem, one.file, one.text) for one in plans)
    return Match(world_name, Setup(seed, map), limit_seconds or kind.default_limit_seconds, entrants), found


def start(match: Match, say: Callable[[str], None]) -> Runner:
    find_world(match.world).prepare(say)
    return Runner(match)


def _loaded(plan: PlanLike) -> Plan:
    return plan if isinstance(plan, Plan) else load_plan(find_plan(plan))
