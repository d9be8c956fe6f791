"""Builds a `Match` from a `MatchConfig`: finds its world and files, and checks its plans."""

import inspect
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from pathlib import Path

from msgspec import structs

from posh import Plan, PlanError
from posh.diagnostics import Diagnostic, has_errors
from posh.engine.result_warnings import RESULT_WARNINGS
from posh.fileio import storable_text
from posh.plan.used_files import shipped_plans
from posh.timefmt import format_time
from posh.world import InputFile, Setup, SetupError
from posh_arena.checking import diagnose
from posh_arena.faults import user_errors
from posh_arena.libraries import PathLike, libraries_of, load_libraries, read_libraries
from posh_arena.match.config import (
    DEFAULT_SEED,
    ContenderLike,
    MatchConfig,
    PlanLike,
    PlanText,
    as_contender,
)
from posh_arena.match.model import LoadedContender, Match, setup_for
from posh_arena.match.opponents import contender_for, is_bare_name, opponent_named
from posh_arena.match.plan_cache import load_cached, parse_cached
from posh_arena.match.scenarios import FoundScenario, find_scenario
from posh_arena.registry import (
    DEFAULT_WORLD,
    find_map,
    find_plan,
    find_rules,
    installed_world,
    load_world,
    validate_race,
    world_code,
)

WarningHandler = Callable[[list[Diagnostic]], None]
_PLANLESS = "scripted"  # the name of a side with no plan
_LIBRARY_WARNINGS = "replaces-primitive", "replaces-nothing", *RESULT_WARNINGS


def build_match(config: MatchConfig, report: WarningHandler | None = None) -> Match:
    """Return the match that `config` asks for, and pass the warnings about it to `report`.

    Raises PlanError for an error in a plan, and SetupError for one in anything else. It runs the user's
    libraries but loads nothing slow, so mistakes show at once.
    """
    builder = MatchBuilder(config, config.plan)
    builder.validate_opponent(config.vs is not None)
    if config.base:
        contenders = _rematch_contenders(builder, config, config.base)
    else:
        contenders = [builder.load_contender(builder.first)]
        if config.vs is not None:
            contenders.append(builder.load_opponent(config.vs))
        elif builder.world.players > 1:
            contenders.append(builder.default_opponent() or builder.mirror(contenders[0]))
    builder.report_diagnostics(report)
    return builder.match(contenders, config.map)


class MatchBuilder:
    """Loads a config's world and rules once, and then any number of contenders and matches for them.

    Diagnostics are collected until `report_diagnostics`, so that the errors of all plans show together.
    Any other mistake raises SetupError at once.
    """

    def __init__(self, config: MatchConfig, first: ContenderLike | None) -> None:
        """If the config names no world, it is the one that the plan `first` is for."""
        limit, base = config.limit_seconds, config.base
        if limit is not None and not (isinstance(limit, Real) and limit > 0):
            raise SetupError(f"the time limit must be above 0, in seconds, and not {limit!r}")
        if config.seed is not None and not isinstance(config.seed, Integral):
            raise SetupError(f"the seed must be a whole number, not {config.seed!r}")
        self._config = config
        self._libraries = libraries_of(config.libraries)
        self._vs_libraries = libraries_of(config.vs_libraries)
        self._has_libraries = False
        self._diagnostics: list[Diagnostic] = []
        self._inherited = base.setup if base else Setup(DEFAULT_SEED)

        self.first = None if first is None else as_contender(first)
        named = None
        # A name may be one of the given world's opponents. A file may be a pipe, so it is read only once.
        if self.first and not (config.world is not None and is_bare_name(self.first.plan)):
            plan = resolve_plan(self.first.plan)
            self.first, named = replace(self.first, plan=plan), plan.world
        self._code = None if config.world is None else world_code(config.world)
        if base:
            self._name, self._code = base.world, self._code or base.world_code
        else:
            self._name = (named or DEFAULT_WORLD) if config.world is None else os.fspath(config.world)
        self.world = load_world(self._code) if self._code else installed_world(self._name)
        self._rules = find_rules(self.world, config.rules) or self._inherited.rules
        named_scenario = self._inherited.scenario if config.scenario is None else config.scenario
        self.scenario: FoundScenario | None = None
        if named_scenario is not None:
            self.scenario = find_scenario(self.world, named_scenario, self._rules)

    def validate_opponent(self, is_named: bool) -> None:
        """Raise SetupError if an opponent is named in a world with one player."""
        if (is_named or self._vs_libraries) and self.world.players == 1:
            raise SetupError(f"the world '{self._name}' has one player, so there is no opponent to name")

    def load_contender(self, given: ContenderLike | None, race: str | None = None) -> LoadedContender:
        """Load a plan, or else the scenario's or the world's, with the config's libraries and race.

        `race` applies if neither the contender nor the config gives one.
        """
        player = self._config.player
        if given is None:
            given = self._scenario_plan(player) or self._default_plan(self.world.default_plan)
        own = as_contender(given)
        libraries = [*self._libraries, *libraries_of(own.libraries)]
        self._has_libraries |= bool(libraries)
        race = next((one for one in (own.race, self._config.race) if one is not None), race)
        return self._load(replace(own, libraries=libraries, race=race), player)

    def load_opponent(self, given: ContenderLike) -> LoadedContender:
        """Load a plan with its own libraries and race, and the config's `vs_libraries`."""
        own = as_contender(given)
        libraries = [*self._vs_libraries, *libraries_of(own.libraries)]
        return self._load(replace(own, libraries=libraries), 1 - self._config.player)

    def default_opponent(self) -> LoadedContender | None:
        """Load the scenario's second side or the world's default opponent, or return None with neither."""
        if side := self._scenario_plan(1):
            return self.load_opponent(side)
        name = self.world.default_opponent
        return self.load_opponent(self._default_plan(name)) if name else None

    def report_diagnostics(self, report: WarningHandler | None) -> None:
        """Raise PlanError if any plan so far has an error, or else pass their warnings to `report`."""
        found = list(dict.fromkeys(self._diagnostics))
        if has_errors(found):
            raise PlanError(found)
        if report:
            report(found)

    def match(self, contenders: Sequence[LoadedContender], map: PathLike | None) -> Match:
        """Return the match between these contenders, in order, on `map` or else the default one."""
        config, scenario = self._config, self.scenario
        seed = self._inherited.seed if config.seed is None else int(config.seed)
        with user_errors(self.world):
            place = self._default_map() if map is None else find_map(self.world, map)
            setup = setup_for(contenders, seed, place, self._rules, scenario.source if scenario else None)
            usual = config.base or (scenario.outline if scenario else None)
            limit = config.limit_seconds or (usual and usual.limit_seconds) or self.world.limit_for(setup)
        if scenario and limit <= (start := scenario.outline.start_seconds):
            raise SetupError(f"the time limit must be after the scenario's start, at {format_time(start)}")
        return Match(storable_text(self._name), setup, limit, tuple(contenders), self._code)

    def mirror(self, loaded: LoadedContender) -> LoadedContender:
        """Return a contender as its own opponent: with its libraries, but not its given name or race."""
        if loaded.opponent:
            return self.load_opponent(loaded.opponent)
        if self._vs_libraries:
            return self.load_opponent(PlanText(loaded.text, loaded.file, loaded.used))
        with user_errors(self.world):
            race = self.world.race_of(loaded.plan(), self._rules)
        return structs.replace(loaded, name=Path(loaded.file).stem, race=race)

    def _load(self, given: ContenderLike, player: int) -> LoadedContender:
        contender, world, is_opponent = as_contender(given), self.world, player != self._config.player
        with user_errors(world):
            opponent = opponent_named(world, contender.plan)
        if opponent:
            # --library is for all the plans of a tournament, so one of those may be an opponent.
            if is_opponent and contender.libraries:
                problem = f"{opponent} is one of the world's own opponents, and runs no library"
                raise SetupError(problem, hint="leave out --vs-library")
            validate_race(world, contender.race)
            return structs.replace(contender_for(opponent, contender.name), race=contender.race)
        plan, scenario = resolve_plan(contender.plan), self.scenario
        needed = scenario.outline.sides[player].race if scenario else None
        race = needed if contender.race is None else contender.race
        with user_errors(world):
            sources = read_libraries(contender.libraries)
            loaded = load_libraries(world, sources, self._rules)
            validate_race(world, race)
            found = diagnose(plan, world, loaded.catalogue, self._rules, race)
            if has_errors(found) and not self._code and plan.world not in (None, self._name):
                problem = f"'{plan.file}' is a plan for the world '{plan.world}', not for '{self._name}'"
                raise SetupError(problem)
            if scenario and needed:
                own = contender.race
                if own is None and any(one.code == "mixed-races" for one in found):
                    own = world.race_of(plan, self._rules)
                if own and own.lower() != needed:
                    problem = f"this side is {needed}, and '{Path(plan.file).name}' plays {own}"
                    raise SetupError(f"{scenario.source.file}: players[{player}].race: {problem}")
            if race is None and not has_errors(found):
                race = world.race_of(plan, self._rules)
        if is_opponent and plan.path in shipped_plans().values():
            found = [one for one in found if one.severity == "error"]
        if scenario:
            found = [one for one in found if one.code not in scenario.outline.sides[player].ignored_warnings]
        if not sources:
            flag = "--vs-library" if is_opponent else "--library"
            advise = (
                _with_opponent_advice
                if is_opponent and self._has_libraries
                else partial(_with_library_advice, flag)
            )
            found = [advise(one) if one.code == "unknown-name" else one for one in found]
        self._diagnostics += loaded.warnings + found
        file = storable_text(plan.file)
        name = storable_text(contender.name or Path(file).stem)
        planless = scenario is not None and plan.text == scenario.outline.idle_plan
        return LoadedContender(name, file, plan.text, sources, race, plan.used_texts, planless)

    def _scenario_plan(self, player: int) -> Plan | None:
        """Return the plan that the scenario gives a player, which may be one that does nothing."""
        if (scenario := self.scenario) is None:
            return None
        if (name := scenario.outline.sides[player].plan) is None:
            return resolve_plan(PlanText(scenario.outline.idle_plan, f"{_PLANLESS}.lap"))
        with scenario.blaming(f"players[{player}].plan"):
            path = find_plan(scenario.beside(name, ".lap"))
            if not os.path.isfile(path):  # noqa: PTH113
                raise SetupError(f"there is no file '{path}'")
            return resolve_plan(path)

    def _default_map(self) -> str | InputFile | None:
        scenario = self.scenario
        if self._config.base or scenario is None or scenario.outline.map is None:
            return self._inherited.map
        with scenario.blaming("map"):
            return find_map(self.world, scenario.beside(scenario.outline.map, ".toml"))

    def _default_plan(self, name: str | None) -> PathLike:
        if name is None:
            raise SetupError(f"the world '{self._name}' has no default plan, so name one")
        beside = Path(inspect.getfile(self.world)).parent / name
        return beside if beside.is_file() else name


def resolve_plan(plan: PlanLike) -> Plan:
    """Return a plan, however it was given. Raises SetupError if there is none, and PlanError if it is bad."""
    if isinstance(plan, Plan):
        return plan
    if isinstance(plan, PlanText):
        return parse_cached(plan.text, plan.file, plan.used)
    if not isinstance(plan, str | os.PathLike):
        raise SetupError(f"a plan must be a Plan, a path or a shipped plan's name, not {plan!r}")
    return load_cached(find_plan(plan))


def log_warnings(warnings: Iterable[Diagnostic]) -> None:
    """Log the warnings about libraries, which are the only ones that a script is shown."""
    for warning in warnings:
        if warning.code in _LIBRARY_WARNINGS:
            logging.getLogger("posh").warning(warning)


def _rematch_contenders(builder: MatchBuilder, config: MatchConfig, base: Match) -> list[LoadedContender]:
    """Return `base`'s contenders, with those that the config names in their places."""
    races = (*base.setup.races, None, None)
    contenders = [
        structs.replace(
            one, race=races[at], planless=at in base.setup.planless, opponent=base.setup.opponent(at)
        )
        for at, one in enumerate(base.contenders)
    ]
    if config.plan is not None:
        old = contenders[config.player]
        new = builder.load_contender(builder.first, old.race)
        if not (old.opponent and new.text == old.text):  # which only stands in for that opponent
            contenders[config.player] = structs.replace(new, name=old.name, file=old.file)
    if config.vs is not None:
        contenders[1 - config.player] = builder.load_opponent(config.vs)
    return contenders


def _with_opponent_advice(found: Diagnostic) -> Diagnostic:
    advice = "--library does not apply to an opponent, so name its own with --vs-library"
    return replace(found, fix=f"{found.fix} {advice}" if found.suggestion else advice)


def _with_library_advice(flag: str, found: Diagnostic) -> Diagnostic:
    return found if found.suggestion else replace(found, fix=f"{found.fix}, and {flag} FILE adds your own")
