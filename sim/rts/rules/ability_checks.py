"""Checks that each ability's keys make sense together."""

from collections.abc import Iterator

from sim.config import KeyProblem
from sim.rts.rules.model import Ability, Rules

_MAX_LASTING = 31  # each has a bit in a unit's record
_WORK = ("heal", "repair")
_ON_LANDING = ("absorbs", "gives_energy", "cures", "summons", "recalls")
_NOT_PASSIVE = ("requires", "energy", "hp", "hp_per_energy", "kills", "drains", "gives_shields", *_ON_LANDING)


def ability_problems(rules: Rules) -> Iterator[KeyProblem]:
    """Yields what is wrong with the abilities, all of whose names are known."""
    for name, ability in rules.abilities.items():
        if (ability.aim == "work") != (name in _WORK):
            yield f"abilities.{name}.aim", "heal and repair have the aim 'work', and no others do"
        elif ability.aim != "work":
            yield from ((f"abilities.{name}.{key}", cause) for key, cause in _problems(rules, ability))
    if sum(ability.lasts for ability in rules.abilities.values()) > _MAX_LASTING:
        yield "abilities", f"at most {_MAX_LASTING} can have lasting effects on units"
    for name, kind in rules.units.items():
        if sum(rules.abilities[one].aim == "passive" for one in kind.abilities) > 1:
            yield f"units.{name}.abilities", "at most one can be passive"


def _problems(rules: Rules, ability: Ability) -> Iterator[KeyProblem]:
    if ability.aim == "passive":
        for key in filter(ability.__getattribute__, _NOT_PASSIVE):
            yield key, "a passive ability is free, and changes only status, speed and cooldown"
    elif ability.lasts and ability.ticks and not (ability.frames or ability.endless or ability.strikes):
        yield "frames", "say how long it lasts, or set endless = true"
    if ability.lingers:
        if ability.aim not in ("place", "anywhere"):
            yield "lingers", "only what is aimed at a place can linger there"
        if ability.endless:
            yield "endless", "what lingers on the ground must end"
        for key in filter(ability.__getattribute__, _ON_LANDING):
            yield key, "this happens to those that a cast catches, so it cannot linger"
    elif ability.reveals:
        yield "reveals", "it needs lingers = true"
    if ability.summons and rules.units[ability.summons].role != "unit":
        yield "summons", f"'{ability.summons}' is not a unit"
    if ability.recalls and "building" not in ability.spares and "unit" not in ability.only:
        yield "spares", "buildings cannot be recalled, so this must have 'building'"
