"""Reads senses that a plan did not ask for.

A sense may change something as it is read, as a latch does. So they are read in a second copy of the match,
and the one that is recorded stays true.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from posh_arena.live.messages import Samples, Sense
from posh_arena.recording.values import Described, Reading, stored
from posh_arena.runner import Runner


class Twin:
    """`now` and `before` have each player's readings at the last tick and at the one before it."""

    def __init__(self, runner: Runner, senses: frozenset[Sense]) -> None:
        self.runner = runner
        self.now: list[dict[str, Reading]] = [{} for _ in runner.seats]
        self.before = self.now.copy()
        self._samples: Samples = defaultdict(list)
        for player, seat in enumerate(runner.seats):
            found = {name: seat.agent.sense(name) for owner, name in senses if owner == player and seat.agent}
            known = {name: sense for name, sense in found.items() if sense}
            seat.upkeep = partial(self._sample, seat.upkeep, player, known)

    def take(self) -> Samples:
        samples, self._samples = dict(self._samples), defaultdict(list)
        return samples

    def _sample(
        self, upkeep: Callable[[], object], player: int, senses: dict[str, Callable[[], object]]
    ) -> None:
        upkeep()
        self.before[player], self.now[player] = self.now[player], {}
        for name, sense in senses.items():
            try:
                value = stored(sense())
            except Exception:  # the plan may guard it with a test that we know nothing of
                continue
            self.now[player][name] = reading = Described(*value) if isinstance(value, tuple) else value
            self._samples[player, name].append((self.runner.world.now_ms / 1000, reading))
