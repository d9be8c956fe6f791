"""Matches, tournaments and tuning for plans, and what is needed to write a world for them."""

import lazy_loader

# Each name in __init__.pyi is imported when it is first used, so that checking a plan does not load them all.
__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)

__all__ = [
    "Area",
    "Comparison",
    "Contender",
    "CopyError",
    "Ending",
    "Entity",
    "Event",
    "Finding",
    "Frame",
    "Look",
    "LoopRecorder",
    "MatchResult",
    "Opponent",
    "Ray",
    "Recording",
    "RecordingError",
    "Review",
    "RunningMatch",
    "Setup",
    "SetupError",
    "Snapshot",
    "Symptom",
    "TournamentResult",
    "TuningResult",
    "View",
    "Why",
    "World",
    "compare_plans",
    "play",
    "read_recording",
    "record",
    "review_match",
    "run_tournament",
    "start_match",
    "tune_plan",
]
