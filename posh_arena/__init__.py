"""Matches between plans, and what is needed to write a world for them."""

from behaviours.world import Ending, Entity, Event, Frame, Look, Ray, Setup, SetupError, Snapshot, World
from posh_arena.explaining.history import Why
from posh_arena.recording import Recording, RecordingError, read_recording
from posh_arena.result import MatchResult
from posh_arena.setup import play
from posh_arena.tournament.comparison import Comparison
from posh_arena.tournament.schedule import Contender
from posh_arena.tournament.scripting import compare_plans, run_tournament
from posh_arena.tournament.standings import TournamentResult
from posh_arena.tuning.result import TuningResult
from posh_arena.tuning.scripting import tune_plan

__all__ = [
    "Comparison",
    "Contender",
    "Ending",
    "Entity",
    "Event",
    "Frame",
    "Look",
    "MatchResult",
    "Ray",
    "Recording",
    "RecordingError",
    "Setup",
    "SetupError",
    "Snapshot",
    "TournamentResult",
    "TuningResult",
    "Why",
    "World",
    "compare_plans",
    "play",
    "read_recording",
    "run_tournament",
    "tune_plan",
]
