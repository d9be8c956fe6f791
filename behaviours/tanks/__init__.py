"""The primitives of the tanks world, and what is needed to write more."""

from behaviours.tanks.base import TankBehaviour
from behaviours.tanks.squad import Squad

__all__ = ["Squad", "TankBehaviour"]
