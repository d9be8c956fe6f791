"""Primitives for the units, buildings and upgrades that a user's rules file adds."""

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.construction import ADD_ON, BUILD, MORPH_BUILDING
from behaviours.rts.macro.production import MORPH_UNIT, TRAIN
from behaviours.rts.macro.research import NEXT_LEVEL
from behaviours.rts.primitives.factories import PrimitiveFactory
from behaviours.rts.primitives.senses import COMPLETED_COUNT, LEVEL, TOTAL_COUNT, UNIT_COUNT
from sim.rts.rules.model import Kind, Rules


def additions(rules: Rules, standard: Rules) -> type[RtsBehaviour]:
    """Return a new behaviour class with primitives for whatever `rules` has and `standard` lacks."""

    class Additions(RtsBehaviour):
        """What the rules file adds."""

    for name, kind in rules.units.items():
        if name not in standard.units and kind.made_by and not kind.mode_of:
            for factory in _factories_for(kind, rules.units[kind.made_by]):
                factory.add(Additions, name)
    for name in rules.upgrades:
        if name not in standard.upgrades:
            NEXT_LEVEL.add(Additions, name)
            LEVEL.add(Additions, name)
    return Additions


def _factories_for(kind: Kind, maker: Kind) -> tuple[PrimitiveFactory, ...]:
    if kind.role != "building":
        return MORPH_UNIT if kind.how == "morph" else TRAIN, UNIT_COUNT
    if maker.role == "worker":
        return BUILD, TOTAL_COUNT, COMPLETED_COUNT
    return ADD_ON if kind.how == "addon" else MORPH_BUILDING, TOTAL_COUNT, COMPLETED_COUNT
