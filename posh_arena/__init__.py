"""Matches between plans, and what is needed to write a world for them."""

from behaviours.world import Ending, Entity, Event, Frame, Setup, SetupError, World
from posh_arena.result import MatchResult
from posh_arena.setup import play

__all__ = ["Ending", "Entity", "Event", "Frame", "MatchResult", "Setup", "SetupError", "World", "play"]
