"""The duel world's primitives, and the base class for writing more."""

from behaviours.duel.base import DuelBehaviour

__all__ = ["DuelBehaviour"]
