"""Matches between plans, and what is needed to write a world for them."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported when it is first used, so that checking a plan does not load them all.
_HOMES = {
    "behaviours.world": (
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
    "posh_arena.explaining.history": ("Why",),
    "posh_arena.recording": ("Recording", "RecordingError", "read_recording"),
    "posh_arena.result": ("MatchResult",),
    "posh_arena.setup": ("play",),
    "posh_arena.tournament.comparison": ("Comparison",),
    "posh_arena.contender": ("Contender",),
    "posh_arena.tournament.scripting": ("compare_plans", "run_tournament"),
    "posh_arena.tournament.standings": ("TournamentResult",),
    "posh_arena.tuning.result": ("TuningResult",),
    "posh_arena.tuning.scripting": ("tune_plan",),
}

if TYPE_CHECKING:
    from behaviours.world import (
        Area,
        Ending,
        Entity,
        Event,
        Frame,
        Look,
        Ray,
        Setup,
        SetupError,
        Snapshot,
        World,
    )
    from posh_arena.contender import Contender
    from posh_arena.explaining.history import Why
    from posh_arena.recording import Recording, RecordingError, read_recording
    from posh_arena.result import MatchResult
    from posh_arena.setup import play
    from posh_arena.tournament.comparison import Comparison
    from posh_arena.tournament.scripting import compare_plans, run_tournament
    from posh_arena.tournament.standings import TournamentResult
    from posh_arena.tuning.result import TuningResult
    from posh_arena.tuning.scripting import tune_plan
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
