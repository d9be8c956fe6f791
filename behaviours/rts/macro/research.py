"""Upgrades."""

from collections.abc import Callable

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.macro.economy import Economy
from behaviours.rts.primitives.factories import actions, senses


class Research(RtsBehaviour):
    """Upgrades of all races. Levels go from 0 to 3."""

    def research(self, upgrade: str) -> bool:
        """Start an upgrade, with money that is not promised elsewhere."""
        return self.peer(Economy).can_spend(upgrade) and self.player.research(upgrade)


@actions("Research {}, at a finished building that is free.")
def start(upgrade: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self.peer(Research).research(upgrade)

    return method


next_level = start._replace(description="Research the next level of {}, at a finished building that is free.")


@senses("Research of {} has begun, or is finished.")
def ordered(upgrade: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.finished[upgrade] + self._counters.underway[upgrade] > 0

    return method


@senses("Research of {} is finished.")
def done(upgrade: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.finished[upgrade] > 0

    return method


@senses("A level of {} is being researched.")
def under_way(upgrade: str) -> Callable[[RtsBehaviour], bool]:
    def method(self: RtsBehaviour) -> bool:
        return self._counters.underway[upgrade] > 0

    return method


@senses("The finished level of {}, from 0.")
def level(upgrade: str) -> Callable[[RtsBehaviour], int]:
    def method(self: RtsBehaviour) -> int:
        return self._counters.finished[upgrade]

    return method
