"""Action selection: agents, and the records of their ticks."""

from posh.engine.agent import Agent
from posh.engine.errors import PrimitiveError
from posh.engine.events import Event, Observer, Outcome, Tick

__all__ = ["Agent", "Event", "Observer", "Outcome", "PrimitiveError", "Tick"]
