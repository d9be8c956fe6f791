"""A world's own opponents as contenders, and whether a match with them repeats."""

import os
from pathlib import Path

from posh.diagnostics import did_you_mean
from posh.plan.used_files import shipped_plans
from posh.world import Setup, SetupError, World
from posh_arena.match.model import LoadedContender
from posh_arena.registry import built_in_worlds, find_plan, similar_plan

# The tools show a plan for each side, so this one stands in.
_IDLE_PLAN = """\
; {name} is one of the world's own opponents, so no plan plays this side.
(
  (RDC no-plan
    (drives
      ((wait idle))
    )
  )
)
"""


def is_bare_name(plan: object) -> bool:
    """Return whether a plan is given by a name that is no path, and so may be a world's own opponent."""
    return isinstance(plan, str) and not (os.path.isfile(plan) or os.path.dirname(plan))  # noqa: PTH113, PTH120


def opponent_named(world: type[World], plan: object) -> str | None:
    """Return `plan` if it names one of the world's opponents, or None if it may be a plan.

    Raises SetupError for a name that is neither.
    """
    if not (isinstance(plan, str) and is_bare_name(plan)):
        return None
    if plan in (names := list(world.opponents())):
        return plan
    try:
        find_plan(plan)
    except SetupError as error:
        if home := next((name for name, one in built_in_worlds() if plan in one.opponents()), None):
            problem = f"{plan} is an opponent only in the world '{home}'"
            raise SetupError(problem, hint=f"play it with --world {home}") from error
        hint = did_you_mean(plan, names)
        if not names or (not hint and similar_plan(Path(plan))):
            raise
        hint = hint or did_you_mean(plan, shipped_plans()) or f"its opponents are {', '.join(names)}"
        problem = f"'{plan}' is not a file, a shipped plan or one of the world's opponents"
        raise SetupError(problem, hint=hint) from error
    return None


def contender_for(opponent: str, name: str | None = None) -> LoadedContender:
    """Return one of a world's opponents as a contender, under its own name or another."""
    text = _IDLE_PLAN.format(name=" ".join(opponent.split()))
    return LoadedContender(name or opponent, opponent, text, planless=True, opponent=opponent)


def repeats(world: World | type[World], setup: Setup) -> bool:
    """Return whether the same plans and this set-up always give the same match."""
    offered = (world.opponents().get(name) for name in setup.opponents if name)
    return bool(world.deterministic) and all(one and one.deterministic for one in offered)


def does_not_repeat(world: str, setup: Setup) -> str:
    """Return the clause that tells a user that a match does not repeat."""
    names = " and ".join(dict.fromkeys(filter(None, setup.opponents)))
    return f"the world '{world}' does not repeat a match {names and f'with {names} '}from its seed"
