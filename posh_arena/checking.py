"""Everything that can be said against a plan: by the language, by a library and by its world."""

from behaviours.world import Document, World
from posh import Plan
from posh.library import Catalogue
from posh.plan.checks import check_plan
from posh.plan.diagnostics import Diagnostic, in_order


def diagnose(
    plan: Plan,
    world: type[World] | None,
    catalogue: Catalogue | None,
    rules: Document | None = None,
    race: str | None = None,
) -> list[Diagnostic]:
    """All of a plan's diagnostics, in file order. Names are checked only if there is a catalogue."""
    own = world.check(plan, rules, race) if world else []
    # A world that knows why a name is missing explains it better than "unknown" does.
    explained = {(found.line, found.column) for found in own}
    general = [
        found
        for found in check_plan(plan, catalogue)
        if found.code != "unknown-name" or (found.line, found.column) not in explained
    ]
    return in_order([*general, *own])
