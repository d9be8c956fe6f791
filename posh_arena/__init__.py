"""Matches between plans, and what is needed to write a world for them."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported when it is first used, so that checking a plan does not load them all.
_HOMES = {
    "posh.world": (
        "Area",
        "Ending",
        "Entity",
        "Event",
        "Frame",
        "Look",
        "Ray",
        "Setup",
        "SetupError",
        "Snapshot",
        "World",
    ),
    "posh_arena.explain.why": ("Why",),
    "posh_arena.recording": ("Recording", "RecordingError", "read_recording"),
    "posh_arena.result": ("MatchResult",),
    "posh_arena.api": ("play",),
    "posh_arena.tournament.comparison": ("Comparison",),
    "posh_arena.match.config": ("Contender",),
    "posh_arena.tournament.api": ("compare_plans", "run_tournament"),
    "posh_arena.tournament.standings": ("TournamentResult",),
    "posh_arena.tuning.result": ("TuningResult",),
    "posh_arena.tuning.api": ("tune_plan",),
}

if TYPE_CHECKING:
    from posh.world import Area, Ending, Entity, Event, Frame, Look, Ray, Setup, SetupError, Snapshot, World
    from posh_arena.api import play
    from posh_arena.explain.why import Why
    from posh_arena.match.config import Contender
    from posh_arena.recording import Recording, RecordingError, read_recording
    from posh_arena.result import MatchResult
    from posh_arena.tournament.api import compare_plans, run_tournament
    from posh_arena.tournament.comparison import Comparison
    from posh_arena.tournament.standings import TournamentResult
    from posh_arena.tuning.api import tune_plan
    from posh_arena.tuning.result import TuningResult
else:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


__all__ = [
    "Area",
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
