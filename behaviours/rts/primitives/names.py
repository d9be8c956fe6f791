"""The sets of names that primitives take as arguments, which depend on the rules."""

from typing import Annotated

from posh.library import Names
from sim.rts.rules.model import Rules

Item = Annotated[str, Names("item")]
"""A unit, building or upgrade that a player can make."""
UnitKind = Annotated[str, Names("kind")]
"""A unit or building that a player can own."""


def items_of(rules: Rules) -> list[str]:
    """Return the names of all that can be made: units and buildings, and then upgrades."""
    return [*(name for name in kinds_of(rules) if rules.units[name].made_by), *rules.upgrades]


def kinds_of(rules: Rules) -> list[str]:
    """Return the names of the units and buildings of every race. A deployed form has no name of its own."""
    return [name for name, kind in rules.units.items() if kind.race and not kind.mode_of]
