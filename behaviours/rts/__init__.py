"""The primitives of the RTS world, and what is needed to write more. It loads neither numpy nor numba."""

from behaviours.rts.army import Army
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.combat import Combat
from behaviours.rts.construction import Construction
from behaviours.rts.economy import Economy
from behaviours.rts.intelligence import Intelligence
from behaviours.rts.production import Production
from behaviours.rts.research import Research
from behaviours.rts.situation import Situation
from sim.rts.unit import Unit

__all__ = [
    "Army",
    "Combat",
    "Construction",
    "Economy",
    "Intelligence",
    "Production",
    "Research",
    "RtsBehaviour",
    "Situation",
    "Unit",
]
