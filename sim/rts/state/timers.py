"""The queue of things that are due in a later frame."""

import heapq
from enum import IntEnum, auto
from typing import Any


class TimerKind(IntEnum):
    """What a timer does. Beside each kind are its arguments."""

    FINISH_BUILDING = auto()  # the building's id, and its kind
    START_JOB = auto()  # the maker's slot, and the job's number
    FINISH_JOB = auto()  # the maker's slot, and the job's number
    SPAWN_LARVA = auto()  # the hatchery's id
    SPREAD_CREEP = auto()  # the source's id, and the cells still to cover
    RECEDE_CREEP = auto()  # the cells still to clear
    CAST = auto()  # the ability, the player, the caster's id, the place, and the target's id
    EXPIRE = auto()  # the id of a summoned unit


Timer = tuple[int, int, TimerKind, tuple[Any, ...]]  # the frame, a number that breaks ties, kind, arguments


class Timers:
    """A heap of timers. They are plain data, which refers to no part of the game; the game runs them."""

    def __init__(self) -> None:
        self._heap: list[Timer] = []
        self._added = 0

    def add(self, frame: int, kind: TimerKind, *arguments: object) -> None:
        """Sets a timer. Its handler is told `frame`, which may be inside a step, to carry the remainder."""
        self._added += 1
        heapq.heappush(self._heap, (frame, self._added, kind, arguments))

    def pop_due(self, frame: int) -> Timer | None:
        """Removes and returns the earliest timer that is due by `frame`. Ties go to the one set first."""
        return heapq.heappop(self._heap) if self._heap and self._heap[0][0] <= frame else None
