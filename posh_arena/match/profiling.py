"""The profiler, which times each of a match's primitives, whatever their arguments."""

from dataclasses import dataclass
from functools import partial
from time import perf_counter
from types import GeneratorType
from typing import Literal

from posh import RunningAction
from posh.engine.binding import Function
from posh_arena.match.instrumentation import InstrumentedAgent
from posh_arena.match.runner import Runner

Part = Literal["sense", "action", "upkeep"]


@dataclass(slots=True)
class Cost:
    """The calls of one primitive, timed by the wall clock: reading CPU time costs more than most senses."""

    player: int
    kind: Part
    name: str
    calls: int = 0
    seconds: float = 0.0
    longest_seconds: float = 0.0


class Profile:
    """Times the primitives of a runner that has not yet played. A player's units are counted together."""

    def __init__(self, runner: Runner) -> None:
        self._costs: dict[tuple[int, Part, str], Cost] = {}
        for player, controller in enumerate(runner.controllers):
            controller.wrap_upkeep(partial(self._timed, player, "upkeep", "upkeep"))
            controller.for_each_agent(partial(self._on_agent, player))

    @property
    def costs(self) -> list[Cost]:
        """The cost of everything that was called, the highest first."""
        return sorted((one for one in self._costs.values() if one.calls), key=lambda one: -one.seconds)

    def _on_agent(self, player: int, number: int, agent: InstrumentedAgent) -> None:
        agent.wrap(partial(self._timed, player))

    def _timed(self, player: int, kind: Part, name: str, function: Function) -> Function:
        cost = self._costs.setdefault((player, kind, name), Cost(player, kind, name))

        def call() -> object:
            started, result = perf_counter(), None
            try:
                result = function()
                return result
            finally:
                took = perf_counter() - started
                # Making a running action and its first tick are one firing.
                cost.calls += kind != "action" or not isinstance(result, GeneratorType | RunningAction)
                cost.seconds += took
                cost.longest_seconds = max(cost.longest_seconds, took)

        return call
