"""jyPOSH's behaviours, latch and agent, so that its libraries port by changing their imports."""

from posh.compat.agent import Agent
from posh.compat.behaviour import Behaviour
from posh.compat.latch import Latch

__all__ = ["Agent", "Behaviour", "Latch"]
