"""The agent of a match, which gives a failed action its reason and lets tools wrap primitives."""

from collections.abc import Callable
from functools import partial
from types import BuiltinFunctionType, FunctionType, MethodType

from msgspec import Struct

from posh import Agent, Plan
from posh.diagnostics import Diagnostic, did_you_mean, quoted
from posh.library.behaviour import refusal_listener
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.library import MergedLibrary
from posh.library.primitive import Kind
from posh.world import SetupError

Function = Callable[[], object]
Wrapper = Callable[[Kind, str, Function], Function]

_METHOD_TYPES = frozenset({BuiltinFunctionType, FunctionType, MethodType, partial})


class FailedAction(Struct):
    """The result of an action that failed for a known `reason`. `value` is the false value that it returned.

    It is itself false. A failure ends its tick, so it is always the last item of the tick's log.
    """

    value: object
    reason: str

    def __bool__(self) -> bool:
        return False


class InstrumentedAgent(Agent):
    """An agent whose actions return a FailedAction if they fail with a reason.

    `take_reason` gives the simulator's last refusal. `built_in_world` is false if a user wrote the world.
    """

    def __init__(
        self,
        plan: Plan,
        library: MergedLibrary,
        take_reason: Callable[[], str],
        built_in_world: bool,
        seed: int,
        on_warning: Callable[[Diagnostic], object],
    ) -> None:
        self._library, self._take_reason, self._built_in_world = library, take_reason, built_in_world
        self._wrappers: list[tuple[Wrapper, bool]] = []
        super().__init__(plan, library, seed=seed, on_warning=on_warning)

    def wrap(self, wrapper: Wrapper, *, users_only: bool = False) -> None:
        """From the next tick, call what `wrapper` makes of each primitive, or of each that a user wrote."""
        self._wrappers.append((wrapper, users_only))
        self.swap(self.plan)

    def action(self, name: str) -> Function:
        """Return an action to call outside the plan. Raises SetupError if there is none of that name."""
        if name not in (known := BUILT_IN_ACTIONS.keys() | self._library.actions.keys()):
            hint = did_you_mean(name, known)
            raise SetupError(f"there is no action called '{name}'" + (f"; {hint}" if hint else ""))
        return _with_reason(super()._primitive("action", name), self._take_reason, on_none=bool)

    def sense(self, name: str) -> Function | None:
        """Return a sense to read outside the plan, or None if there is none of that name."""
        known = name in self._library.senses or name in BUILT_IN_SENSES
        return super()._primitive("sense", name) if known else None

    def close(self) -> None:
        """Break its reference cycles, so that they do not keep the world alive. It cannot tick again."""
        self._wrappers.clear()
        self._close_runtimes()

    def _primitive(self, kind: Kind, name: str) -> Function:
        function, origin = super()._primitive(kind, name), self._library.origin(kind, name)
        is_users = origin == "library" or (origin == "world" and not self._built_in_world)
        for wrapper, users_only in self._wrappers:
            if is_users or not users_only:
                function = wrapper(kind, name, function)
        if origin == "library":  # the check costs a call, so a world's primitives are spared it
            function = _checked_for_methods(function, partial(self._warn_of_method, kind, name))
        if kind == "sense":
            return function
        take_reason = self._take_reason
        if origin == "built-in":  # `idle` cannot fail, and is three quarters of a tank's actions

            def call() -> object:
                take_reason()
                return function()

            return call
        return _with_reason(function, take_reason, lambda: self._returned_none(self._first_use(kind, name)))

    def _warn_of_method(self, kind: Kind, name: str) -> None:
        message = f"the {kind} {quoted(name)} returned a method or function, which always counts as true"
        self._warn_once(self._first_use(kind, name), "returned-method", message, "call it, by adding ()")


def _checked_for_methods(primitive: Function, on_method: Function) -> Function:
    def call() -> object:
        value = primitive()
        if type(value) in _METHOD_TYPES:
            on_method()
        return value

    return call


def _with_reason(action: Function, take_reason: Callable[[], str], on_none: Function) -> Function:
    """Wrap an action, so that a failure carries the later of the simulator's refusal and `refuse`'s reason.

    It is done even when nobody records, since a behaviour could tell that a refusal had been taken.
    """
    refused, listen, stop_listening = "", refusal_listener.set, refusal_listener.reset

    def on_refusal(reason: str) -> None:
        nonlocal refused
        take_reason()  # an earlier refusal by the simulator is superseded
        refused = reason

    def call() -> object:
        nonlocal refused
        refused = ""
        take_reason()  # what was refused before this action is no reason for it
        token = listen(on_refusal)
        try:
            value = action()
        finally:
            stop_listening(token)
        reason = take_reason() or refused
        if not reason or not (value is False or _is_false(value)):
            return value
        if value is None:  # the engine warns of None, but will not see this one
            on_none()
        return FailedAction(value, reason)

    return call


def _is_false(value: object) -> bool:
    try:
        return not value
    except Exception:  # an array has no truth value, which is a fault only where the plan tests it
        return False
