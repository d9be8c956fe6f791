"""Primitives for the units, buildings and upgrades that a user's rules file adds."""

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.construction import ADD_ON, BUILD, MORPH_BUILDING
from behaviours.rts.macro.production import MORPH_UNIT, TRAIN
from behaviours.rts.macro.research import NEXT_LEVEL
from behaviours.rts.primitives.factories import PrimitiveFactory, thing_of
from behaviours.rts.primitives.senses import COMPLETED_COUNT, LEVEL, TOTAL_COUNT, UNIT_COUNT
from posh import Behaviour
from posh.library import catalogue_of
from posh.world import SetupError
from sim.rts.rules import standard_rules
from sim.rts.rules.migration import DISPLACED, VERSION_1_NAMES
from sim.rts.rules.model import Kind, Rules

Library = tuple[type[Behaviour], ...]


def library_with(library: Library, rules: Rules, file: str) -> Library:
    """Return a library with primitives for what a rules file adds. Raises SetupError if a name is taken.

    A version 1 file keeps any name that the library has taken since then for a new unit or upgrade.
    """
    added, ours = _additions(rules), {primitive.name: primitive for primitive in catalogue_of(library)}
    taken = [ours[one.name] for one in catalogue_of(added) if one.owner and one.name in ours]
    for primitive in taken:
        if rules.version > 1 or thing_of(primitive.function) in (None, *VERSION_1_NAMES):
            raise SetupError(f"{file}: what it adds would be called '{primitive.name}', which is taken")
    return *(_without(kind, [one.name for one in taken if one.owner is kind]) for kind in library), added


def _without(behaviour: type[Behaviour], names: list[str]) -> type[Behaviour]:
    hidden = dict.fromkeys(names) | {"__doc__": behaviour.__doc__}
    return type(behaviour.__name__, (behaviour,), hidden) if names else behaviour


def _additions(rules: Rules) -> type[RtsBehaviour]:
    class Additions(RtsBehaviour):
        """What the rules file adds."""

    standard, names = standard_rules(), {*rules.units, *rules.upgrades}
    known = {*standard.units, *standard.upgrades}
    displaced = {name for name in known if DISPLACED.format(name) in names and rules.version == 1}
    known = known - displaced | set(map(DISPLACED.format, displaced))
    for name, kind in rules.units.items():
        if name not in known and kind.made_by and not kind.mode_of:
            for factory in _factories_for(kind, rules.units[kind.made_by]):
                factory.add(Additions, name)
    for name in rules.upgrades:
        if name not in known:
            NEXT_LEVEL.add(Additions, name)
            LEVEL.add(Additions, name)
    return Additions


def _factories_for(kind: Kind, maker: Kind) -> tuple[PrimitiveFactory, ...]:
    if kind.role != "building":
        return MORPH_UNIT if kind.how == "morph" else TRAIN, UNIT_COUNT
    if maker.role == "worker":
        return BUILD, TOTAL_COUNT, COMPLETED_COUNT
    return ADD_ON if kind.how == "addon" else MORPH_BUILDING, TOTAL_COUNT, COMPLETED_COUNT
