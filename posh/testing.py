"""Tests a plan tick by tick, with no world: you script its senses, and it records its actions."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from posh.diagnostics import did_you_mean
from posh.engine import Agent, Outcome, PrimitiveError, Tick
from posh.engine.agent import Behaviours, Pace
from posh.engine.binding import Binder, Function
from posh.engine.events import Halt
from posh.engine.result_warnings import ResultWarnings
from posh.library import Library
from posh.library.behaviour import ActionOptions
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.library import Provider, behaviours_in, callables_of, providers_in
from posh.library.primitive import Kind
from posh.library.signature import python_signature
from posh.library.validation import accepts
from posh.plan.expansion import expand
from posh.plan.model import ActionPattern, Drive, Name, Plan
from posh.plan.notation import spell
from posh.plan.reader import load_plan
from posh.plan.resolver import arguments_for
from posh.plan.structure import definition_in, definitions_of
from posh.plan.traversal import calls_in, owners_in, steps_in

__all__ = ["Rehearsal"]


class Rehearsal:
    """A test harness that runs a plan with stubs for all primitives except those of `behaviours`.

    `senses` and `results` (of actions) map a name to a value, which stands until it is changed; to a list,
    which has a value for each tick and then stays at its last; or to a function. An action succeeds unless
    `results` says otherwise, as it may with RUNNING. A sense has no default: reading one that has no value is
    an error. A name covers all its calls, and its function may take their arguments; a key such as
    "count(drone)" is for that call alone. `concurrent` names the stubs that run on while other drives fire.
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
        concurrent: Collection[str] = (),
    ) -> None:
        plan = plan if isinstance(plan, Plan) else load_plan(plan)
        self.now_ms = 0.0
        """The time of the next tick."""
        self.actions: list[str] = []
        """Every firing of an action so far, with its arguments."""
        self.running: list[str] = []
        """The actions that are running now, from the top drive down."""
        self.halted: list[str] = []
        """Every running action that has been halted so far."""
        self.drive: str | None = None
        """The label of the drive that fired in the last tick."""
        self.outcome: Outcome | None = None
        self._step_ms, self._ticks = step_ms, 0
        self._scripts: dict[tuple[str, str], tuple[object, int]] = {}

        providers = providers_in(behaviours)
        real = callables_of(providers)
        known = {"sense": BUILT_IN_SENSES | real["sense"], "action": BUILT_IN_ACTIONS | real["action"]}
        scripted = (key.partition("(")[0] for key in senses or {})
        calls = _calls_in(expand(plan).plan, {*scripted, *known["sense"]})
        self._keys = {kind: {key for one in calls[kind] for key in (one.text, spell(one))} for kind in calls}
        self.set(senses, results)
        concurrent = {self._key("action", name).partition("(")[0] for name in concurrent}
        stubs = {
            kind: {one.text: _STUBS[kind] for one in calls[kind] if one.text not in known[kind]}
            for kind in calls
        }
        library = Library(stubs["sense"] | real["sense"], stubs["action"] | real["action"])
        # A parameter of a behaviour that is only stubbed has nothing to be set in.
        classes = {type(one).__name__ for one in behaviours_in([library])}
        settings = tuple(one for one in plan.parameters if one.name.text.rpartition(".")[0] in classes)
        if settings != plan.parameters:
            plan = replace(plan, parameters=settings)
        binder = partial(_ScriptedBinder, answer=self._answer, concurrent=concurrent)
        self._agent = _ScriptedAgent(
            binder,
            plan,
            library,
            seed=seed,
            pace=pace,
            observers=[self._on_tick],
        )

    def set(
        self, senses: Mapping[str, object] | None = None, results: Mapping[str, object] | None = None
    ) -> None:
        """Change senses or actions' results, from the next tick.

        Raises ValueError for a name that the plan does not use, or for an empty list.
        """
        tables: dict[Kind, Mapping[str, object] | None] = {"sense": senses, "action": results}
        for kind, scripts in tables.items():
            for name, script in (scripts or {}).items():
                if isinstance(script, list) and not script:
                    raise ValueError(f"the list of values for '{name}' is empty")
                self._scripts[kind, self._key(kind, name)] = script, self._ticks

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
            raise AssertionError(
                f"{place}: the plan read '{error.__cause__}', which has no value yet"
            ) from None
        finally:
            self.running = self._agent.running_actions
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

    def close(self) -> None:
        """Halt every running action, as the end of a match does."""
        self.halted, self.running = self.halted + self.running, []
        self._agent.close()

    def _key(self, kind: Kind, name: str) -> str:
        """Return a name or a call as the plan spells it. Raises ValueError if the plan has no such thing."""
        keys = self._keys[kind]
        if (
            found := name
            if name in keys
            else {one.replace(" ", ""): one for one in keys}.get(name.replace(" ", ""))
        ):
            return found
        hint = did_you_mean(name, keys)
        raise ValueError(f"the plan has no {kind} '{name}'" + (f"; {hint}" if hint else ""))

    def _answer(self, kind: Kind, call: Name, unscripted: Function) -> object:
        entry = self._scripts.get((kind, spell(call))) or self._scripts.get((kind, call.text))
        if entry is None:
            if getattr(unscripted, "func", unscripted) is _no_value:
                raise _UnscriptedError(spell(call))
            return unscripted()
        script, since = entry
        if isinstance(script, list):
            return script[min(self._ticks - since, len(script) - 1)]
        if not callable(script):
            return script
        if not call.arguments:
            return script()
        positional, keywords = arguments_for(script, call)
        takes_them = accepts(partial(python_signature(script).bind, **keywords), *positional)
        return script(*positional, **keywords) if takes_them else script()

    def _on_tick(self, tick: Tick) -> None:
        self.drive = None
        for kind, node, value in tick.events:
            if kind == "fired" and isinstance(node, Drive):
                self.drive = node.label.text
            elif kind in ("started", "running", "acted") and isinstance(node, Name):
                self.actions.append(spell(node))
            elif kind == "halted" and isinstance(value, Halt):
                self.halted.append(value.action)


class _ScriptedBinder(Binder):
    """Sends each call through `answer`, which is also given the primitive that the call would reach."""

    def __init__(
        self,
        providers: Sequence[Provider],
        warnings: ResultWarnings,
        answer: Callable[[Kind, Name, Function], object],
        concurrent: Collection[str],
    ) -> None:
        super().__init__(providers, warnings)
        self._answer, self._concurrent = answer, concurrent

    def bind(self, kind: Kind, call: Name) -> Function:
        return partial(self._answer, kind, call, super().bind(kind, call))

    def options(self, action: str) -> ActionOptions:
        options = super().options(action)
        return options._replace(concurrent=True) if action in self._concurrent else options


class _ScriptedAgent(Agent):
    """An agent whose binder is made by `binder(providers, warnings)`."""

    def __init__(self, binder: Callable[..., Binder], plan: Plan, library: Library, **options: Any) -> None:
        self._binder_factory = binder
        super().__init__(plan, library, **options)

    def _make_binder(self, providers: Sequence[Provider], warnings: ResultWarnings) -> Binder:
        return self._binder_factory(providers, warnings)


class _UnscriptedError(Exception):
    """The error raised for a sense that has no value. Its text is the call."""


def _no_value(*_arguments: object, **_keywords: object) -> None:
    """The stub of a sense, which is never called."""


def _succeed(*_arguments: object, **_keywords: object) -> bool:
    """The stub of an action."""
    return True


_STUBS: dict[Kind, Callable[..., object]] = {"sense": _no_value, "action": _succeed}


def _calls_in(plan: Plan, senses: set[str]) -> dict[Kind, list[Name]]:
    """Return an expanded plan's calls of primitives. `senses` has names that are known to be senses."""
    definitions = definitions_of(plan)
    calls: dict[Kind, list[Name]] = {"sense": [], "action": []}
    either = []
    for owner in owners_in(plan):
        for step in steps_in(owner):
            if not isinstance(step, Name):
                calls["sense"] += calls_in([step])
            elif isinstance(owner, ActionPattern):
                either += [] if definition_in(owner, step, definitions) else [step]
            elif step.text not in definitions:
                calls["action"].append(step)
    # A name in a pattern could be either, and is an action unless something shows it to be a sense.
    senses = senses | {call.text for call in calls["sense"]}
    for step in either:
        calls["sense" if step.text in senses else "action"].append(step)
    return calls
