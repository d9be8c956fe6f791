"""From what a user asks for to a match that is known to be playable."""

import inspect
import logging
import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path

from plans import shipped
from posh import Plan, PlanError
from posh.diagnostics import Diagnostic, has_errors
from posh.world import Setup, SetupError, World
from posh_arena.checking import diagnose
from posh_arena.libraries import PathLike, load_libraries, paths_of, read_libraries
from posh_arena.match.config import ContenderLike, PlanLike, contender_of
from posh_arena.match.faults import user_errors
from posh_arena.match.model import LoadedContender, Match
from posh_arena.match.plan_cache import load_cached
from posh_arena.match.runner import Runner
from posh_arena.recording import recording_to
from posh_arena.registry import (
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
from posh_arena.result import MatchResult

DEFAULT_SEED = 1
_LOGGED = "replaces-primitive", "replaces-nothing", "returned-none", "returned-method"


def play(
    plan: ContenderLike | None = None,
    vs: ContenderLike | None = None,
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

    A plan is a `Plan`, a path, a shipped plan's name or a `Contender`. `libraries` and `race` are for the
    first plan. What is left out is the world's usual choice. Raises PlanError for an error in a plan, and
    SetupError for one in anything else. A primitive that raises does not raise here: see `fault` in the
    player's result. `replay` is a file to record the match in.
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
    log_warnings(warnings + runner.warnings)
    return result


def log_warnings(warnings: Iterable[Diagnostic]) -> None:
    """A script is told only of those about its libraries."""
    for warning in warnings:
        if warning.code in _LOGGED:
            logging.getLogger("posh").warning(warning)


def arrange(
    plan: ContenderLike | None,
    vs: ContenderLike | None,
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
    if limit_seconds is not None and not (isinstance(limit_seconds, Real) and limit_seconds > 0):
        raise SetupError(f"the time limit must be above 0, in seconds, and not {limit_seconds!r}")
    if not isinstance(seed, Integral):
        raise SetupError(f"the seed must be a whole number, not {seed!r}")
    ours, theirs = (contender_of("" if one is None else one) for one in (plan, vs))
    asked = [race if ours.race is None else ours.race, theirs.race]
    first = None if plan is None else _loaded(ours.plan)
    code = None if world is None else world_code(world)
    name = os.fspath(world) if world is not None else (first and first.world) or DEFAULT_WORLD
    kind = load_world(code) if code else installed_world(name)

    with user_errors(kind):
        plans = [first or _usual(kind, kind.default_plan, name)]
        if kind.players == 1 and vs is not None:
            raise SetupError(f"the world '{name}' has one player, so there is no opponent to name")
        if vs is not None:
            plans.append(_loaded(theirs.plan))
        elif kind.players > 1:
            plans.append(_usual(kind, kind.default_opponent, name) if kind.default_opponent else plans[0])
        for wanted in asked:
            refuse_race(kind, wanted)
        document, place = find_rules(kind, rules), find_map(kind, map)
        codes = [read_libraries([*paths_of(libraries), *paths_of(ours.libraries)])]
        codes.append(read_libraries(theirs.libraries))
        if vs is None and not kind.default_opponent:
            codes[1] = codes[0]  # a plan that plays itself needs its primitives on both sides

        found: list[Diagnostic] = []
        for player, one in enumerate(plans):
            layers = load_libraries(kind, codes[player], document)
            problems = diagnose(one, kind, layers.catalogue, document, asked[player])
            if has_errors(problems) and not code and one.world not in (None, name):
                raise SetupError(f"'{one.file}' is a plan for the world '{one.world}', not for '{name}'")
            if player and one.path in shipped().values():
                problems = [problem for problem in problems if problem.severity == "error"]
            if not codes[player]:
                advised = as_opponent if player and codes[0] else _without_library
                problems = [advised(problem) for problem in problems]
            found += layers.warnings + problems
        found = list(dict.fromkeys(found))
        if has_errors(found):
            raise PlanError(found)

        races = (
            kind.race_of(one, document) if asked[at] is None else asked[at] for at, one in enumerate(plans)
        )
        setup = Setup(int(seed), place, document, tuple(races))
        limit = limit_seconds or kind.limit_for(setup)
    files = [storable_name(one.file) for one in plans]
    names = [one.name or Path(file).stem for one, file in zip((ours, theirs), files, strict=False)]
    contenders = (LoadedContender(names[at], files[at], one.text, codes[at]) for at, one in enumerate(plans))
    return Match(name, setup, limit, tuple(contenders), code), found


def start(match: Match, say: Callable[[str], None]) -> Runner:
    """`say` is told what any long wait is for."""
    return Runner(match, say)


def as_opponent(found: Diagnostic) -> Diagnostic:
    """For an opponent that may count on the other plan's libraries."""
    if found.code != "unknown-name":
        return found
    advice = "--library does not serve an opponent, but a tournament's file of settings can give it its own"
    return replace(found, fix=f"{found.fix} {advice}" if _has_near_name(found) else advice)


def _without_library(found: Diagnostic) -> Diagnostic:
    if found.code != "unknown-name" or _has_near_name(found):
        return found
    return replace(found, fix=f"{found.fix}, and --library FILE adds your own")


def _has_near_name(found: Diagnostic) -> bool:
    return (found.fix or "").endswith("?")


def _loaded(plan: PlanLike) -> Plan:
    if not isinstance(plan, Plan | str | os.PathLike):
        raise SetupError(f"a plan must be a Plan, a path or a shipped plan's name, not {plan!r}")
    return plan if isinstance(plan, Plan) else load_cached(find_plan(plan))


def _usual(world: type[World], plan: str | None, name: str) -> Plan:
    if plan is None:
        raise SetupError(f"the world '{name}' has no default plan, so name one")
    beside = Path(inspect.getfile(world)).parent / plan
    return _loaded(beside if beside.is_file() else plan)
