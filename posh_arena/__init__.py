"""Matches between plans."""

from behaviours.world import SetupError
from posh_arena.result import MatchResult
from posh_arena.setup import play

__all__ = ["MatchResult", "SetupError", "play"]
