"""jyPOSH's behaviours and agent, so that its libraries port by changing their imports."""

from posh.compat.agent import Agent
from posh.compat.behaviour import Behaviour

__all__ = ["Agent", "Behaviour"]
