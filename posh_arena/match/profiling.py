"""Where a match's time goes, primitive by primitive."""

from dataclasses import dataclass
from functools import partial, wraps
from time import perf_counter
from typing import Literal

from posh_arena.match.instrumentation import Function, InstrumentedAgent
from posh_arena.match.runner import Runner

Part = Literal["sense", "action", "upkeep"]


@dataclass(slots=True)
class Cost:
    """Times are by the wall clock, since reading the processor's costs more than most senses do."""

    player: int
    kind: Part
    name: str
    calls: int = 0
    seconds: float = 0.0
    longest_seconds: float = 0.0


class Profile:
    """Attach it to a runner that has not yet played. A player's units are counted together."""

    def __init__(self, runner: Runner) -> None:
        self._costs: dict[tuple[int, Part, str], Cost] = {}
        for player, seat in enumerate(runner.controllers):
            seat.wrap_upkeep(partial(self._timed, player, "upkeep", "upkeep"))
            seat.for_each_agent(partial(self._watch, player))

    @property
    def costs(self) -> list[Cost]:
        """Of all that was called, the dearest first."""
        return sorted((one for one in self._costs.values() if one.calls), key=lambda one: -one.seconds)

    def _watch(self, player: int, number: int, agent: InstrumentedAgent) -> None:
        agent.wrap(partial(self._timed, player))

    def _timed(self, player: int, kind: Part, name: str, function: Function) -> Function:
        cost = self._costs.setdefault((player, kind, name), Cost(player, kind, name))

        @wraps(function, updated=())
        def call() -> object:
            started = perf_counter()
            try:
                return function()
            finally:
                took = perf_counter() - started
                cost.calls += 1
                cost.seconds += took
                cost.longest_seconds = max(cost.longest_seconds, took)

        return call
