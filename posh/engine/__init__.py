"""Action selection: agents, and what their observers are told."""

from posh.engine.agent import Agent
from posh.engine.errors import PrimitiveError
from posh.engine.observers import Event, Observer, Tick
from posh.engine.outcome import Outcome

__all__ = ["Agent", "Event", "Observer", "Outcome", "PrimitiveError", "Tick"]
