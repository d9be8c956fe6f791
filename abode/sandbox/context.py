"""`SandboxWorld`, what the sandbox knows of the world that a page plays in."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from abode.page.page import Page
from abode.shipped_plans import shipped_plans
from posh import PlanError, load_plan
from posh.world import SetupError, World
from posh.world.sandbox import Draft, DraftSide
from posh_arena.registry import DEFAULT_WORLD, find_plan, installed_world


def has_sandbox(page: Page) -> bool:
    """Return whether a page's world has a sandbox. One in a file has none, as it is never run here."""
    libraries = page.view_state.libraries
    return not libraries.world_file and _has_editor(libraries.world_name or DEFAULT_WORLD)


@cache
def _has_editor(name: str) -> bool:
    with suppress(SetupError):
        return installed_world(name).scenario_editor.__code__ is not World.scenario_editor.__code__
    return False


class SandboxWorld:
    """An installed world with a page's rules, and the races of the plans for it. Raises SetupError."""

    def __init__(self, page: Page, name: str) -> None:
        self._page, self.name = page, name
        self.rules = page.view_state.libraries.inventory.rules
        self.kind = installed_world(name)
        if (editor := self.kind.scenario_editor(self.rules)) is None:
            raise SetupError(f"the world '{name}' has no sandbox with these rules")
        self.editor = editor
        self._races: dict[str, str | None] = {}

    @property
    def plan_race(self) -> str | None:
        """The race of the page's plan, if its actions tell."""
        plan = self._page.document.plan
        return self.kind.race_of(plan, self.rules) if plan and not self._page.document.broken else None

    @property
    def plans(self) -> list[str]:
        """The names of the shipped plans for the world."""
        return [one.name for one in shipped_plans() if one.world == self.name]

    def new_draft(self) -> Draft:
        """Return the usual start of a match, against a side that only follows its orders."""
        ours = self.plan_race or next(iter(self.editor.races), None)
        theirs = next((one for one in self.editor.races if one != ours), ours)
        return Draft(sides=(DraftSide(race=ours), DraftSide(race=theirs)))

    def race_of_side(self, draft: Draft, number: int) -> str | None:
        """Return the race that a side plays: its own, or else its plan's."""
        side = draft.sides[number]
        implied = side.race or (self.race_of_plan(side.plan) if number else self.plan_race)
        return implied or next(iter(self.editor.races), None)

    def race_of_plan(self, name: str | None) -> str | None:
        """Return the race of a shipped plan or a file, or None if it can play any or cannot be read."""
        if name and (name not in self._races or Path(name).is_absolute()):
            self._races[name] = None
            with suppress(PlanError, SetupError):
                self._races[name] = self.kind.race_of(load_plan(find_plan(name)), self.rules)
        return self._races.get(name or "")
