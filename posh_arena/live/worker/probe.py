"""Reads senses that a plan did not ask for.

A sense may change something as it is read, as a latch does. So they are read in a second copy of the match,
and the one that is recorded is not disturbed.
"""

from collections import defaultdict
from functools import partial
from math import inf

from posh.engine.binding import Function
from posh_arena.live.firing_index import Series
from posh_arena.live.protocol import Samples, SenseKey
from posh_arena.match.instrumentation import InstrumentedAgent
from posh_arena.match.runner import Runner
from posh_arena.recording.decisions import next_moment
from posh_arena.recording.values import Described, to_storable


class SenseProbe:
    """A second copy of a match, in which some senses are read at every tick. `series` has their readings."""

    def __init__(self, runner: Runner, senses: frozenset[SenseKey]) -> None:
        self.runner = runner
        self.series: defaultdict[SenseKey, Series] = defaultdict(Series)
        self._moment = -inf
        self._senses: dict[tuple[InstrumentedAgent, str], Function | None] = {}
        runner.turn_hooks.append(self._before_turn)
        self._samples: Samples = defaultdict(list)
        for player, controller in enumerate(runner.controllers):
            own = sorted(one for one in senses if one[0] == player)
            controller.wrap_upkeep(partial(self._with_sampling, own))

    def take(self) -> Samples:
        """Return the readings since the last call."""
        samples, self._samples = dict(self._samples), defaultdict(list)
        return samples

    def _before_turn(self, player: int, now_ms: float) -> None:
        if player == 0:
            self._moment = next_moment(now_ms / 1000, self._moment)

    def _with_sampling(self, senses: list[SenseKey], upkeep: Function) -> Function:
        return partial(self._sample, upkeep, senses)

    def _sample(self, upkeep: Function, senses: list[SenseKey]) -> None:
        upkeep()
        for player, number, name in senses:
            agent = self.runner.controllers[player].agents.get(number)
            if agent is None:
                continue
            try:
                if (key := (agent, name)) not in self._senses:
                    self._senses[key] = None  # which stays, if its arguments are wrong
                    self._senses[key] = agent.sense(name)
                if (sense := self._senses[key]) is None:
                    continue
                value = to_storable(sense())
            except Exception:  # the plan may guard it with a test that we know nothing of
                continue
            reading = Described(*value) if isinstance(value, tuple) else value
            self.series[player, number, name].add(self._moment, reading)
            self._samples[player, number, name].append((self._moment, reading))
