"""Tests a plan tick by tick, with no world: you script its senses, and it records its actions."""

import os
from collections.abc import Mapping
from functools import partial

from posh.diagnostics import did_you_mean
from posh.engine import Agent, Outcome, PrimitiveError, Tick
from posh.engine.agent import Behaviours, Pace
from posh.library import Library
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.library import callables_of
from posh.plan.model import ActionPattern, Drive, Name, Plan, conditions_in
from posh.plan.reader import load_plan
from posh.plan.structure import definition_in, definitions_of

__all__ = ["Rehearsal"]


class Rehearsal:
    """A test harness that runs a plan with stubs for all primitives except those of `behaviours`.

    `senses` and `results` (of actions) map a name to a value, which stands until it is changed; to a list,
    which has a value for each tick and then stays at its last; or to a function. An action succeeds unless
    `results` says otherwise. A sense has no default: reading one that has no value is an error.
    Raises PlanError if the plan cannot run, and ValueError as `set` does.
    """

    def __init__(
        self,
        plan: Plan | str | os.PathLike[str],
        senses: Mapping[str, object] | None = None,
        results: Mapping[str, object] | None = None,
        *,
        behaviours: Behaviours = (),
        step_ms: float = 100,
        seed: int = 0,
        pace: Pace | None = None,
    ) -> None:
        plan = plan if isinstance(plan, Plan) else load_plan(plan)
        self.now_ms = 0.0
        """The time of the next tick."""
        self.actions: list[str] = []
        """Every action so far."""
        self.drive: str | None = None
        """The label of the drive that fired in the last tick."""
        self.outcome: Outcome | None = None
        self._step_ms, self._ticks = step_ms, 0
        self._scripts: dict[tuple[str, str], tuple[object, int]] = {}

        real = callables_of(behaviours)
        tested, called, bare = _names_in(plan)
        # A bare name in a pattern could be either, and is an action unless something shows it to be a sense.
        sensed = tested | (bare & {*(senses or {}), *real["sense"], *BUILT_IN_SENSES})
        self._names = {"sense": sensed, "action": called | (bare - sensed)}
        self._real = {"sense": BUILT_IN_SENSES | real["sense"], "action": BUILT_IN_ACTIONS | real["action"]}
        self.set(senses, results)
        stubs = {
            kind: {name: partial(self._answer, kind, name) for name in names}
            for kind, names in self._names.items()
        }
        # The real primitives go along too, so that the agent finds their behaviours' latches.
        spare = {f" {name}": call for name, call in (real["sense"] | real["action"]).items()}
        library = Library(stubs["sense"] | spare, stubs["action"])
        self._agent = Agent(plan, library, seed=seed, pace=pace, observers=[self._on_tick])

    def set(
        self, senses: Mapping[str, object] | None = None, results: Mapping[str, object] | None = None
    ) -> None:
        """Change senses or actions' results, from the next tick.

        Raises ValueError for a name that the plan does not use, or for an empty list.
        """
        for kind, scripts in (("sense", senses), ("action", results)):
            for name, script in (scripts or {}).items():
                if name not in self._names[kind]:
                    hint = did_you_mean(name, self._names[kind])
                    raise ValueError(f"the plan has no {kind} '{name}'" + (f"; {hint}" if hint else ""))
                if isinstance(script, list) and not script:
                    raise ValueError(f"the list of values for '{name}' is empty")
                self._scripts[kind, name] = script, self._ticks

    def tick(self, /, **senses: object) -> list[str]:
        """Change these senses, tick once, and return the actions of that tick.

        Raises AssertionError if the plan reads a sense that has no value.
        """
        __tracebackhide__ = True
        self.set(senses)
        before = len(self.actions)
        try:
            self.outcome = self._agent.tick(self.now_ms)
        except PrimitiveError as error:
            if not isinstance(error.__cause__, _UnscriptedError):
                raise
            place = f"{error.file}:{error.line}:{error.column}"
            raise AssertionError(f"{place}: the plan read '{error.name}', which has no value yet") from None
        finally:
            self._ticks += 1
            self.now_ms += self._step_ms
        return self.actions[before:]

    def run(self, ticks: int) -> list[list[str]]:
        """Tick `ticks` times, and return the actions of each tick."""
        __tracebackhide__ = True
        return [self.tick() for _ in range(ticks)]

    def wait(self, seconds: float) -> None:
        """Move the clock on, with no tick."""
        self.now_ms += seconds * 1000

    def _answer(self, kind: str, name: str) -> object:
        if (kind, name) in self._scripts:
            script, since = self._scripts[kind, name]
            if isinstance(script, list):
                return script[min(self._ticks - since, len(script) - 1)]
            return script() if callable(script) else script
        if name in self._real[kind]:
            return self._real[kind][name]()
        if kind == "sense":
            raise _UnscriptedError
        return True

    def _on_tick(self, tick: Tick) -> None:
        self.drive = None
        for kind, node, _ in tick.events:
            if kind == "fired" and isinstance(node, Drive):
                self.drive = node.label.text
            elif kind == "acted" and isinstance(node, Name):
                self.actions.append(node.text)


class _UnscriptedError(Exception):
    """The error raised by a stub sense that has no value."""


def _names_in(plan: Plan) -> tuple[set[str], set[str], set[str]]:
    """Return the names that must be senses, those that must be actions, and those that could be either."""
    definitions = definitions_of(plan)
    tested = {condition.sense.text for condition in conditions_in(plan)}
    called = {drive.target.text for drive in plan.collection.drives} if plan.collection else set()
    bare = set()
    for definition in plan.definitions:
        if isinstance(definition, ActionPattern):
            steps = [step for step in definition.steps if isinstance(step, Name)]
            bare |= {step.text for step in steps if not definition_in(definition, step, definitions)}
        else:
            called |= {element.target.text for element in definition.elements}
    return tested, called - definitions.keys(), bare
