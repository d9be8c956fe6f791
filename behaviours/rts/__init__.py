"""The RTS world's primitives, and the classes for writing more. It loads neither numpy nor numba."""

from behaviours.rts.allocator import Allocator
from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.construction import Construction
from behaviours.rts.macro.economy import Economy
from behaviours.rts.macro.production import Production
from behaviours.rts.macro.research import Research
from behaviours.rts.military.army import Army
from behaviours.rts.military.combat import Combat
from behaviours.rts.military.scouting import Intelligence
from behaviours.rts.prediction.model import FightPrediction
from behaviours.rts.prediction.predictor import FightPredictor
from behaviours.rts.testing import Situation
from sim.rts.geometry import Position, TilePosition
from sim.rts.unit import Unit, Units

__all__ = [
    "Allocator",
    "Army",
    "Combat",
    "Construction",
    "Economy",
    "FightPrediction",
    "FightPredictor",
    "Intelligence",
    "Position",
    "Production",
    "Research",
    "RtsBehaviour",
    "Situation",
    "TilePosition",
    "Unit",
    "Units",
]
