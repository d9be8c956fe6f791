"""Anticipation, after Laird's Quakebot: run a copy of an agent against imagined behaviours."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, cast

from posh.engine import Agent, Observer, Outcome
from posh.engine.hot_swap import hand_over
from posh.engine.links import Link
from posh.library import Behaviour, Library, LibraryError
from posh.library.behaviour import refusal_listener
from posh.library.library import providers_in
from posh.library.primitive import Kind
from posh.plan.resolver import Vocabulary

__all__ = ["Imagination", "Projection"]

End = Literal["stopped", "ran out", "won", "lost", "too deep"]
_Providers = Behaviour | Library | Iterable[Behaviour | Library]

# The copies that are running, outermost first. Counting here, and not in the copies, also ends the nesting
# of an imagined primitive that goes back to the real agent's imagination.
_copies: ContextVar[tuple[Agent, ...]] = ContextVar("copies", default=())


@dataclass(frozen=True, slots=True)
class Projection:
    """How many ticks the copy ran, and why it ran no more."""

    ticks: int
    end: End


class Imagination(Link):
    """Keep one as an attribute of a behaviour, where its agent will find it, or else give it the `agent`.

    `depth` is how many projections may run one inside another: at 1, the copy does not anticipate.
    """

    def __init__(self, agent: Agent | None = None, *, depth: int = 1) -> None:
        if agent is not None and not isinstance(agent, Agent):
            raise TypeError(f"expected an Agent, not {type(agent).__name__}")
        if not (isinstance(depth, int) and depth >= 1):
            raise ValueError(f"depth must be a whole number from 1, not {depth!r}")
        self._agent, self._depth = agent, depth

    @property
    def available(self) -> bool:
        """False inside a projection that is already `depth` deep, where `project` does nothing."""
        return len(_copies.get()) < self._depth

    def project(
        self,
        behaviours: _Providers,
        step: Callable[[], object] = bool,
        *,
        ticks: int,
        step_ms: float = 100,
        resume: bool = False,
        strict: bool = True,
        observers: Iterable[Observer] = (),
    ) -> Projection:
        """Run the agent's plan against imagined `behaviours`, for at most `ticks` ticks, `step_ms` apart.

        After each tick `step` moves the imagined world on, and returns true to stop. With `resume`, the
        copy starts with the agent's places, retry counts, timers and random order. Unless `strict`, a
        primitive that the agent has and `behaviours` lack is false or fails, and is no PlanError.
        """
        if not (isinstance(ticks, int) and ticks >= 0):
            raise ValueError(f"ticks must be a whole number from 0, not {ticks!r}")
        if not step_ms > 0:
            raise ValueError(f"step_ms must be above 0, not {step_ms!r}")
        if not self.available:
            return Projection(0, "too deep")
        copies = _copies.get()
        original = self._agent or (copies[-1] if copies else None)
        if not isinstance(original, Agent):
            raise LibraryError(
                "this Imagination has no agent; keep it as an attribute of one of the agent's behaviours"
                " from before the agent is made, or write Imagination(agent)"
            )
        copy = _Copy(original, behaviours, strict, observers)
        if resume:
            copy.take_over(original)
        token = _copies.set((*copies, copy))
        listener = refusal_listener.set(None)  # an imagined refusal is no reason for the real action
        try:
            return _run(copy, step, ticks, original._last_ms, step_ms)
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


class _Copy(Agent):
    _imagined = True

    def __init__(
        self, original: Agent, behaviours: _Providers, strict: bool, observers: Iterable[Observer]
    ) -> None:
        providers = cast(list[Behaviour | Library], providers_in(behaviours))
        for provider in providers:
            if any(provider is real for real in original._behaviours):
                name = type(provider).__qualname__
                raise LibraryError(f"this {name} is the agent's own, which a copy would change; make another")
        self._lent = None if strict else original._vocabulary
        plan, pace = original.plan, original.pace
        # The real agent tells of an action that returns None, if it ever calls it.
        super().__init__(plan, providers, pace=pace, observers=observers, on_warning=bool)

    def take_over(self, original: Agent) -> None:
        hand_over(original._current[0], self._current[0])
        self._random.setstate(original._random.getstate())
        self._ticks = original._ticks

    def _names(self, offered: Vocabulary) -> Vocabulary:
        # With the original's names, the copy shares its compiled program.
        return self._lent or offered

    def _primitive(self, kind: Kind, name: str) -> Callable[[], object]:
        return self._callables[kind].get(name, bool)  # which gives False
