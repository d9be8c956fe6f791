"""The Wumpus world's primitives, and the base class for writing more."""

from behaviours.wumpus.library import WumpusBehaviour

__all__ = ["WumpusBehaviour"]
