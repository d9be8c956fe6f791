"""Finds all of a plan's diagnostics: the language's, its libraries' and its world's."""

from collections.abc import Sequence
from functools import cached_property

from posh import Plan
from posh.diagnostics import Diagnostic, Report, has_errors, in_order
from posh.library import Catalogue
from posh.plan.checks import check_draft, check_plan, read_draft
from posh.plan.syntax.header import world_span
from posh.world import InputFile, SetupError, World
from posh_arena.faults import user_errors
from posh_arena.libraries import catalogue_for
from posh_arena.registry import (
    DEFAULT_WORLD,
    find_plan,
    find_rules,
    find_world,
    installed_world,
    validate_race,
)

# What a world's plans are checked against: its primitives with the user's, and the user's rules.
_CheckContext = tuple[Catalogue, InputFile | None]


def diagnose(
    plan: Plan,
    world: type[World] | None,
    catalogue: Catalogue | None,
    rules: InputFile | None = None,
    race: str | None = None,
) -> list[Diagnostic]:
    """Return all of a plan's diagnostics, in file order. Names are checked only if there is a catalogue."""
    general = check_plan(plan, catalogue)
    unknown = {found.place for found in general if found.code == "unknown-name"}
    # A world that knows why a name is missing explains it better than "unknown" does, but a user's library
    # may have supplied it.
    own = [
        found
        for found in (world.check(plan, rules, race) if world else [])
        if found.code != "not-simulated" or found.place in unknown
    ]
    explained = {found.place for found in own}
    general = [found for found in general if found.code != "unknown-name" or found.place not in explained]
    return in_order([*general, *own])


class PlanChecker:
    """Checks files as `posh check` does, loading each world and library once.

    It raises SetupError if the world, rules, race or a library that it was given is at fault.
    """

    def __init__(
        self,
        world: str | None = None,
        libraries: Sequence[str] = (),
        rules: str | None = None,
        race: str | None = None,
    ) -> None:
        self._world = None if world is None else find_world(world)
        self._libraries = libraries
        self._rules = rules
        self._race = race
        self._contexts: dict[type[World] | None, _CheckContext] = {}
        self._unreported: dict[type[World] | None, list[Diagnostic]] = {}  # libraries' warnings, given once

    def check(self, name: str) -> tuple[list[Diagnostic], bool]:
        """Return the diagnostics of a path or a shipped plan, and whether its names were checked."""
        try:
            path = find_plan(name)
        except SetupError as error:
            return [Diagnostic(name, 1, 1, "error", "unreadable-file", error.problem, error.hint)], False
        return self.check_reading(*read_draft(path))

    def check_reading(self, plan: Plan | None, found: list[Diagnostic]) -> tuple[list[Diagnostic], bool]:
        """The same as `check`, for what `read_plan` has made of a text."""
        if plan is None:
            return found, False
        try:
            world = self._world or (installed_world(plan.world) if plan.world else None)
        except SetupError as error:
            return in_order([_unknown_world(plan, error), *self._diagnose(plan, found, None, None)]), False
        world = world or self._implied_world
        context = self._context(world)
        return [
            *self._unreported.pop(world, []),
            *self._diagnose(plan, found, world, context),
        ], context is not None

    def _diagnose(
        self, plan: Plan, found: list[Diagnostic], world: type[World] | None, context: _CheckContext | None
    ) -> list[Diagnostic]:
        catalogue, rules = context or (None, None)
        if has_errors(found):
            return check_draft(plan, found, catalogue)
        with user_errors(world):
            return diagnose(plan, world, catalogue, rules, self._race)

    @cached_property
    def _implied_world(self) -> type[World] | None:
        """The default world if there are rules, a race or a library that builds on it, and otherwise None."""
        implied = self._rules is not None or self._race is not None
        if not implied and (alone := self._context(None)):
            implied = any(getattr(one.owner, "world_name", None) == DEFAULT_WORLD for one in alone[0])
        return find_world(DEFAULT_WORLD) if implied else None

    def _context(self, world: type[World] | None) -> _CheckContext | None:
        if world not in self._contexts and (world or self._libraries):
            rules = None
            if world:
                validate_race(world, self._race)
                rules = find_rules(world, self._rules)
            catalogue, self._unreported[world] = catalogue_for(world, self._libraries, rules)
            self._contexts[world] = catalogue, rules
        return self._contexts.get(world)


def _unknown_world(plan: Plan, error: SetupError) -> Diagnostic:
    report = Report(plan.source)
    fix = error.hint or "fix it, or choose another with --world"
    report.error(world_span(plan), "unknown-world", error.problem, fix)
    return report.diagnostics[0]
