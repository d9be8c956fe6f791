"""The tanks world's primitives, and the classes for writing more."""

from behaviours.tanks.base import TankBehaviour
from behaviours.tanks.squad import Squad

__all__ = ["Squad", "TankBehaviour"]
