"""Loads a tournament in a worker, since a user's library or world may hang or crash as it is imported."""

import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from posh.diagnostics import Diagnostic
from posh.world import InputFile, Setup, SetupError
from posh_arena.faults import user_errors
from posh_arena.libraries import Libraries, PathLike, paths_of
from posh_arena.match.build import WarningHandler, resolve_plan
from posh_arena.match.config import Contender
from posh_arena.match.model import Match, world_of
from posh_arena.match.opponents import is_bare_name
from posh_arena.registry import read_input_file
from posh_arena.tournament.config import TournamentConfig
from posh_arena.tournament.schedule import Schedule, build_schedule
from posh_arena.workers.base import Pool

_STREAM_FOLDERS = "/dev", "/proc"


def load_schedule(
    config: TournamentConfig, pool: Pool, report: WarningHandler, *, round_robin: bool = True
) -> Schedule:
    """Return what `build_schedule` does, and raise as it does, but run none of the user's code here."""
    schedule, warnings = pool.call(_build, for_worker(config), round_robin)
    report(warnings)
    return schedule


def for_worker(config: TournamentConfig) -> TournamentConfig:
    """Return a config that another process can load: with its plans read, and any file that is our pipe."""

    def contender(one: Contender) -> Contender:
        # Only the worker loads the world, which knows its own opponents.
        plan = one.plan if is_bare_name(one.plan) else resolve_plan(one.plan)
        return replace(one, plan=plan, libraries=_names(one.libraries))

    match = config.match
    return replace(
        config,
        plans=tuple(map(contender, config.plans)),
        opponents=tuple(map(contender, config.opponents)),
        match=replace(
            match,
            world=match.world and os.fspath(match.world),
            libraries=_names(match.libraries),
            vs_libraries=_names(match.vs_libraries),
            rules=match.rules and _read_if_stream(match.rules, "rules"),
            scenario=match.scenario and _read_if_stream(match.scenario, "scenario"),
        ),
        maps=tuple(_read_if_stream(one, "map") for one in config.maps),
        out=None,
    )


def validate_maps(schedule: Schedule, pool: Pool) -> list[str]:
    """Start the world on each map, and return their names. Raises SetupError for one that it cannot play.

    Only a world can judge a map, and a wrong one must show before any result is kept. A world that fails
    on some seeds alone has a fault in those matches, so a few are tried.
    """
    first, last = schedule.match(1), schedule.fixture(schedule.total).seed
    pool.prepare(first)
    seeds = dict.fromkeys([schedule.seed, schedule.seed + 1, (schedule.seed + last) // 2, last])

    def name_of(setup: Setup) -> str:
        errors = []
        for seed in seeds:
            try:
                return pool.call(_map_name, first, structs.replace(setup, seed=seed))
            except SetupError as error:
                errors.append(error)
        raise errors[0]

    return [name_of(structs.replace(first.setup, map=one.map)) for one in schedule.maps]


def _build(config: TournamentConfig, round_robin: bool) -> tuple[Schedule, list[Diagnostic]]:
    warnings: list[Diagnostic] = []
    return build_schedule(config, warnings.extend, round_robin=round_robin), warnings


def _map_name(match: Match, setup: Setup) -> str:
    kind = world_of(match)
    with user_errors(kind), closing(kind(setup)) as world:
        return str(world.map_name)


def _names(paths: Libraries) -> tuple[str, ...]:
    return tuple(os.fspath(path) for path in paths_of(paths))


def _read_if_stream(name: PathLike | InputFile, what: str) -> Any:
    if isinstance(name, InputFile):
        return name
    is_stream = any(map(Path(name).is_relative_to, _STREAM_FOLDERS))
    return read_input_file(name, what) if is_stream else os.fspath(name)
