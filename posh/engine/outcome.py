"""How a tick ends."""

from enum import StrEnum


class Outcome(StrEnum):
    FOLLOWED = "followed"
    """A drive was ready, and took its turn."""
    WON = "won"
    """The drive collection's goal holds."""
    LOST = "lost"
    """No drive was ready."""
