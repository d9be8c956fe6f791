"""The primitives of the duel, and what is needed to write more."""

from behaviours.duel.base import DuelBehaviour

__all__ = ["DuelBehaviour"]
