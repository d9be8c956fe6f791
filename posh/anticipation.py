"""Anticipation, after Laird's Quakebot: run a copy of an agent against imagined behaviours."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

from posh.engine import Agent, Observer, Outcome
from posh.engine.agent import Behaviours
from posh.engine.binding import AgentReference
from posh.library import LibraryError
from posh.library.behaviour import refusal_listener

__all__ = ["Imagination", "Projection"]

End = Literal["stopped", "ran out", "won", "lost", "too deep"]

# The copies that are running, outermost first. Counting here, and not in the copies, also ends the nesting
# of an imagined primitive that goes back to the real agent's imagination.
_copies: ContextVar[tuple[Agent, ...]] = ContextVar("copies", default=())


@dataclass(frozen=True, slots=True)
class Projection:
    """The result of `Imagination.project`: how many ticks the copy ran, and why it stopped."""

    ticks: int
    end: End


class Imagination(AgentReference):
    """Runs copies of an agent against imagined behaviours, to predict what it or another would do.

    Keep one as an attribute of a behaviour, where its agent will find it, or else give it the `agent`.
    `depth` is how many projections may run one inside another: at 1, the copy does not anticipate.
    Raises TypeError or ValueError for a wrong `agent` or `depth`.
    """

    def __init__(self, agent: Agent | None = None, *, depth: int = 1) -> None:
        if agent is not None and not isinstance(agent, Agent):
            raise TypeError(f"expected an Agent, not {type(agent).__name__}")
        if not (isinstance(depth, int) and depth >= 1):
            raise ValueError(f"depth must be a whole number from 1, not {depth!r}")
        self.agent: Agent | None = agent
        self._depth = depth

    @property
    def available(self) -> bool:
        """False inside a projection that is already `depth` deep, where `project` does nothing."""
        return len(_copies.get()) < self._depth

    def project(
        self,
        behaviours: Behaviours,
        step: Callable[[], object] = bool,
        *,
        ticks: int,
        step_ms: float = 100,
        resume: bool = False,
        strict: bool = True,
        observers: Iterable[Observer] = (),
    ) -> Projection:
        """Run the agent's plan against imagined `behaviours`, for at most `ticks` ticks, `step_ms` apart.

        After each tick `step` moves the imagined world on, and returns true to stop. `resume`, `strict` and
        `observers` are as for `Agent.fork`. An imagined action that is still running at the end is halted.
        Returns how many ticks ran and why they ended. Raises ValueError for a wrong number, LibraryError if
        there is no agent, and whatever `fork` and `tick` raise.
        """
        if not (isinstance(ticks, int) and ticks >= 0):
            raise ValueError(f"ticks must be a whole number from 0, not {ticks!r}")
        if not step_ms > 0:
            raise ValueError(f"step_ms must be above 0, not {step_ms!r}")
        if not self.available:
            return Projection(0, "too deep")
        copies = _copies.get()
        original = self.agent or (copies[-1] if copies else None)
        if original is None:
            raise LibraryError(
                "this Imagination has no agent; keep it as an attribute of one of the agent's behaviours"
                " from before the agent is made, or write Imagination(agent)"
            )
        copy = original.fork(behaviours, resume=resume, strict=strict, observers=observers)
        token = _copies.set((*copies, copy))
        listener = refusal_listener.set(None)  # an imagined refusal is no reason for the real action
        try:
            with copy:
                return _run(copy, step, ticks, original.last_tick_ms, step_ms)
        finally:
            refusal_listener.reset(listener)
            _copies.reset(token)


def _run(copy: Agent, step: Callable[[], object], ticks: int, from_ms: float, step_ms: float) -> Projection:
    followed = Outcome.FOLLOWED
    for done in range(1, ticks + 1):
        outcome = copy.tick(from_ms + done * step_ms)
        if outcome is not followed:
            return Projection(done, "won" if outcome is Outcome.WON else "lost")
        if step():
            return Projection(done, "stopped")
    return Projection(ticks, "ran out")
