"""Factories for the senses that count units, buildings and upgrades."""

from collections.abc import Callable
from functools import partial

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.primitives.factories import PrimitiveFactory
from posh import sense


def _finished(name: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self._counters.finished[name]

    return method


def _total(name: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self._counters.finished[name] + self._counters.underway[name]

    return method


def _free(name: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self.player.free(name)

    return method


def _any_finished(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.finished[name] > 0

    return method


def _any_underway(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.underway[name] > 0

    return method


def _any(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.finished[name] + self._counters.underway[name] > 0

    return method


def _any_free(name: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.player.free(name) > 0

    return method


_sense = partial(PrimitiveFactory, sense)
UNIT_COUNT = _sense(_finished, "{}_count", "The {} count. Those still in production are left out.")
TOTAL_COUNT = _sense(_total, "{}_count", "The {} count, finished or not.")
COMPLETED_COUNT = _sense(_finished, "completed_{}_count", "The {} count, of finished ones only.")
FREE_COUNT = _sense(_free, "free_{}_count", "The {} count, of those that could start something at once.")
HAS = _sense(_any, "has_{}", "There is {a}, finished or not.")
HAS_COMPLETED = _sense(_any_finished, "has_completed_{}", "There is a finished {}.")
HAS_FREE = _sense(_any_free, "have_free_{}", "There is a finished {} that is not researching.")
RESEARCH_BEGUN = _sense(_any, "has_{}", "Research of {} has begun, or is finished.")
RESEARCH_DONE = _sense(_any_finished, "has_{}", "Research of {} is finished.")
UPGRADING = _sense(_any_underway, "currently_upgrading_{}", "A level of {} is being researched.")
LEVEL = _sense(_finished, "{}_level", "The finished level of {}, from 0.")
