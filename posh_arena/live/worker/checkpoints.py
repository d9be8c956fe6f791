"""`Checkpoints`: copies of the debugger's matches, from which a run can resume."""

from collections.abc import Callable
from itertools import pairwise
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from posh_arena.match.model import Match
from posh_arena.match.runner import Runner

_Saved = TypeVar("_Saved")

MAX_CHECKPOINTS = 16  # one of the RTS takes about 9 MB
LEAST_WORK_SECONDS = 0.1  # of playing, between two checkpoints
_WORK_PER_COPY = 10  # playing takes at least this many times as long as copying
_SLOW_COPY_SECONDS = 0.5  # a match that takes longer to copy may well not fit in memory many times over


class _Checkpoint(NamedTuple, Generic[_Saved]):
    seconds: float
    runner: Runner
    saved: _Saved


class Checkpoints(Generic[_Saved]):
    """The copies that a worker keeps of its runs. They are spaced by work, so any world pays alike."""

    def __init__(self) -> None:
        self._kept: list[_Checkpoint[_Saved]] = []
        self._work = self._copy_seconds = 0.0

    def latest(self, match: Match, until: float) -> _Saved | None:
        """Begin a run, and return the latest checkpoint that is a moment of it up to `until`, or None."""
        self._work = self._copy_seconds = 0.0
        usable = [one for one in self._kept if one.seconds <= until and one.runner.can_continue_as(match)]
        return max(usable, key=lambda one: one.seconds).saved if usable else None

    def note_work(self, seconds: float) -> bool:
        """Count real time that was spent on playing, and return whether a checkpoint is due."""
        self._work += seconds
        wanted = max(LEAST_WORK_SECONDS, _WORK_PER_COPY * self._copy_seconds)
        return self._work >= wanted and self._copy_seconds < _SLOW_COPY_SECONDS

    def add(self, copy: Callable[[], tuple[Runner, _Saved]]) -> None:
        """Keep what `copy` makes. A match that cannot be copied now is passed over, and tried again later."""
        started = monotonic()
        try:
            runner, saved = copy()
        except Exception:  # a user's own `__setstate__` may raise anything
            return
        finally:
            self._work, self._copy_seconds = 0.0, monotonic() - started
        self._kept.append(_Checkpoint(runner.now_ms / 1000, runner, saved))
        if len(self._kept) > MAX_CHECKPOINTS:
            self._kept.remove(self._least_useful(runner.match))

    def _least_useful(self, match: Match) -> _Checkpoint[_Saved]:
        """Return the oldest checkpoint of another run, or else the one nearest to that before it."""
        if other := next((one for one in self._kept if not one.runner.can_continue_as(match)), None):
            return other
        in_order = sorted(self._kept[:-1], key=lambda one: one.seconds)
        return min(pairwise(in_order), key=lambda pair: pair[1].seconds - pair[0].seconds)[1]
