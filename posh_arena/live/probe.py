"""Reads senses that a plan did not ask for.

A sense may change something as it is read, as a latch does. So they are read in a second copy of the match,
and the one that is recorded stays true.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from posh_arena.live.protocol import Samples, Sense
from posh_arena.match.runner import Runner
from posh_arena.recording.values import Described, Reading, to_storable


class Twin:
    """`now` and `before` have each (player, agent)'s readings at the last tick and at the one before it."""

    def __init__(self, runner: Runner, senses: frozenset[Sense]) -> None:
        self.runner = runner
        self.now: defaultdict[tuple[int, int], dict[str, Reading]] = defaultdict(dict)
        self.before = self.now.copy()
        self._samples: Samples = defaultdict(list)
        for player, seat in enumerate(runner.controllers):
            own = sorted(one for one in senses if one[0] == player)
            seat.upkeep = partial(self._sample, seat.upkeep, own)

    def take(self) -> Samples:
        samples, self._samples = dict(self._samples), defaultdict(list)
        return samples

    def _sample(self, upkeep: Callable[[], object], senses: list[Sense]) -> None:
        upkeep()
        for key in {one[:2] for one in senses}:
            self.before[key], self.now[key] = self.now[key], {}
        for player, number, name in senses:
            agent = self.runner.controllers[player].agents.get(number)
            if not (sense := agent and agent.sense(name)):
                continue
            try:
                value = to_storable(sense())
            except Exception:  # the plan may guard it with a test that we know nothing of
                continue
            reading = Described(*value) if isinstance(value, tuple) else value
            self.now[player, number][name] = reading
            self._samples[player, number, name].append((self.runner.world.now_ms / 1000, reading))
