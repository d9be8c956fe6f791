"""From what a user asks for to a match that is known to be playable."""

import inspect
import logging
import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path

from behaviours.world import Setup, SetupError, World
from plans import shipped
from posh import Plan, PlanError
from posh.plan.diagnostics import Diagnostic, has_errors
from posh_arena.checking import diagnose
from posh_arena.faults import users_code
from posh_arena.finding import (
    DEFAULT_WORLD,
    find_map,
    find_plan,
    find_rules,
    installed_world,
    load_world,
    refuse_race,
    storable_name,
    world_code,
)
from posh_arena.libraries import PathLike, layers_for, read_libraries
from posh_arena.match import Entrant, Match
from posh_arena.parsing import loaded
from posh_arena.recording import recording_to
from posh_arena.result import MatchResult
from posh_arena.runner import Runner

PlanLike = Plan | PathLike
DEFAULT_SEED = 1
_LOGGED = "replaces-primitive", "returned-none"


def play(
    plan: PlanLike | None = None,
    vs: PlanLike | None = None,
    *,
    world: PathLike | None = None,
    map: PathLike | None = None,
    seed: int = DEFAULT_SEED,
    limit_seconds: float | None = None,
    libraries: PathLike | Iterable[PathLike] = (),
    rules: PathLike | None = None,
    race: str | None = None,
    replay: PathLike | None = None,
) -> MatchResult:
    """Play one match.

    A plan is a `Plan`, a path or a shipped plan's name. `libraries` and `race` are for the first plan. What
    is left out is the world's usual choice. Raises PlanError for an error in a plan, and SetupError for one
    in anything else. A primitive that raises does not raise here: see `fault` in the player's result.
    `replay` is a file to record the match in.
    """
    match, warnings = arrange(
        plan,
        vs,
        world=world,
        map=map,
        seed=seed,
        limit_seconds=limit_seconds,
        libraries=libraries,
        rules=rules,
        race=race,
    )
    runner = Runner(match)
    with nullcontext() if replay is None else recording_to(runner, replay):
        result = runner.finish()
    for warning in warnings + runner.warnings:
        if warning.code in _LOGGED:
            logging.getLogger("posh").warning(warning)
    return result


def arrange(
    plan: PlanLike | None,
    vs: PlanLike | None,
    *,
    world: PathLike | None = None,
    map: PathLike | None = None,
    seed: int = DEFAULT_SEED,
    limit_seconds: float | None = None,
    libraries: PathLike | Iterable[PathLike] = (),
    rules: PathLike | None = None,
    race: str | None = None,
) -> tuple[Match, list[Diagnostic]]:
    """The match, and the warnings about it. It loads nothing slow, so mistakes show at once."""
    if limit_seconds is not None and not limit_seconds > 0:
        raise SetupError("the time limit must be above 0")
    first = None if plan is None else _loaded(plan)
    code = None if world is None else world_code(world)
    name = os.fspath(world) if world is not None else (first and first.world) or DEFAULT_WORLD
    kind = load_world(code) if code else installed_world(name)

    with users_code(kind):
        plans = [first or _usual(kind, kind.default_plan, name)]
        if kind.players == 1 and vs is not None:
            raise SetupError(f"the world '{name}' has one player, so there is no opponent to name")
        if vs is not None:
            plans.append(_loaded(vs))
        elif kind.players > 1:
            plans.append(_usual(kind, kind.default_opponent, name) if kind.default_opponent else plans[0])
        refuse_race(kind, race)
        document, place = find_rules(kind, rules), find_map(kind, map)
        codes = [read_libraries(libraries), ()]
        if vs is None and not kind.default_opponent:
            codes[1] = codes[0]  # a plan that plays itself needs its primitives on both sides

        found: list[Diagnostic] = []
        for player, one in enumerate(plans):
            layers = layers_for(kind, codes[player], document)
            problems = diagnose(one, kind, layers.catalogue, document, None if player else race)
            if has_errors(problems) and not code and one.world not in (None, name):
                raise SetupError(f"'{one.file}' is a plan for the world '{one.world}', not for '{name}'")
            if player and one.path in shipped().values():
                problems = [problem for problem in problems if problem.severity == "error"]
            found += layers.warnings + problems
        found = list(dict.fromkeys(found))
        if has_errors(found):
            raise PlanError(found)

        races = [kind.race_of(one, document) for one in plans]
        setup = Setup(seed, place, document, (races[0] if race is None else race, *races[1:]))
        limit = limit_seconds or kind.limit_for(setup)
    files = [storable_name(one.file) for one in plans]
    entrants = (Entrant(Path(files[at]).stem, files[at], one.text, codes[at]) for at, one in enumerate(plans))
    return Match(name, setup, limit, tuple(entrants), code), found


def start(match: Match, say: Callable[[str], None]) -> Runner:
    """`say` is told what any long wait is for."""
    return Runner(match, say)


def _loaded(plan: PlanLike) -> Plan:
    return plan if isinstance(plan, Plan) else loaded(find_plan(plan))


def _usual(world: type[World], plan: str | None, name: str) -> Plan:
    if plan is None:
        raise SetupError(f"the world '{name}' has no default plan, so name one")
    beside = Path(inspect.getfile(world)).parent / plan
    return _loaded(beside if beside.is_file() else plan)
