"""The primitives of the Wumpus world, and what is needed to write more."""

from behaviours.wumpus.library import WumpusBehaviour

__all__ = ["WumpusBehaviour"]
