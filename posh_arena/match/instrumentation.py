"""The agent of a match, which gives a failed action its reason and lets primitives be called by hand."""

from collections.abc import Callable, Sequence
from copy import copy
from enum import Enum
from functools import cached_property, partial

from msgspec import Struct

from posh import Agent, Plan
from posh.diagnostics import Diagnostic
from posh.engine.action_call import ONGOING, ActionCall
from posh.engine.binding import Binder, Function
from posh.engine.drives import call_all
from posh.engine.result_warnings import UNFINISHED, ResultWarnings
from posh.library.behaviour import refusal_listener
from posh.library.library import MergedLibrary, Provider
from posh.library.primitive import Kind
from posh.library.running import Running
from posh.plan.arguments import NameSets
from posh.plan.model import Name
from posh.plan.notation import spell
from posh_arena.match.calls import read_call


class FailedAction(Struct):
    """The result of an action that failed for a known `reason`. `value` is the false value that it returned.

    It is itself false. A failure ends its tick, so it is always the last item of the tick's log.
    """

    value: object
    reason: str

    def __bool__(self) -> bool:
        return False


class InstrumentedAgent(Agent):
    """An agent whose actions say why they fail or wait, and whose primitives can be called by hand.

    `take_reason` gives the simulator's last refusal. `built_in_world` is false if a user wrote the world.
    `name_sets` are the world's, which arguments are checked against.
    """

    _binder: "_InstrumentedBinder"

    def __init__(
        self,
        plan: Plan,
        library: MergedLibrary,
        take_reason: Callable[[], str],
        built_in_world: bool,
        seed: int,
        on_warning: Callable[[Diagnostic], object],
        name_sets: NameSets | None = None,
    ) -> None:
        self._name_sets = name_sets
        self._take_reason, self._built_in_world = take_reason, built_in_world
        self._calls: dict[str, ActionCall] = {}  # those made by hand that are still running
        self._just_called: set[str] = set()  # those that have had their firing for this turn
        super().__init__(plan, library, seed=seed, on_warning=on_warning)

    def sense(self, text: str) -> Function | None:
        """Return a sense, such as `count(drone)`, to read outside the plan, or None if there is none.

        Raises SetupError if the arguments are wrong.
        """
        if text.partition("(")[0].strip() not in self._by_hand.callables["sense"]:
            return None
        return self._by_hand.function("sense", read_call(text, "sense", self._binder.vocabulary))

    def action(self, text: str) -> Function:
        """Return an action, such as `make(drone, 2)`, to call outside the plan. Raises SetupError.

        If it runs on, `carry_on` fires it again until it ends. The same call made again halts the first.
        """
        return partial(self._call_by_hand, read_call(text, "action", self._binder.vocabulary))

    def skip_openings(self) -> None:
        """Before the first tick, mark as done each drive that runs once and has no trigger."""
        runtime = self._current[0]
        for drive, state in zip(runtime.program.collection.drives, runtime.drives.states, strict=True):
            state.done = state.once and not (drive.trigger and drive.trigger.conditions)

    def carry_on(self) -> None:
        """Fire each action that was called outside the plan and is still running, once in each turn."""
        called, self._just_called = self._just_called, set()
        for text, call in list(self._calls.items()):
            if text not in called and not isinstance(call.advance(), Running):
                del self._calls[text]

    def close(self) -> None:
        """Halt every running action, including those that were called outside the plan."""
        calls, self._calls = self._calls.values(), {}
        call_all([super().close, *(call.halt for call in calls)])

    def release(self) -> None:
        """Break its reference cycles, so that they do not keep the world alive. It cannot tick again."""
        self._binder.wrappers.clear()
        for runtime, _ in self._current, self._next:
            runtime.close()

    def _make_binder(self, providers: Sequence[Provider], warnings: ResultWarnings) -> Binder:
        (library,) = providers
        assert isinstance(library, MergedLibrary)
        return _InstrumentedBinder(
            library, warnings, self._take_reason, self._built_in_world, self._name_sets
        )

    @cached_property
    def _by_hand(self) -> Binder:
        """The binder for calls from outside the plan, which tools do not see and which get no warnings."""
        binder = copy(self._binder)
        binder.wrappers, binder.warnings = [], ResultWarnings(self.plan, None)
        return binder

    def _call_by_hand(self, name: Name) -> object:
        if earlier := self._calls.pop(spell(name), None):
            earlier.halt()
        if not isinstance(result := self._by_hand.function("action", name)(), ONGOING):
            return result
        self._just_called.add(spell(name))
        call = self._calls[spell(name)] = ActionCall(name, self._by_hand)
        if not isinstance(result := call.begin(result), Running):
            del self._calls[spell(name)]
        return result


class _InstrumentedBinder(Binder):
    """Wraps each action so that it gives its reasons."""

    plain_results = Binder.plain_results | {FailedAction}

    def __init__(
        self,
        library: MergedLibrary,
        warnings: ResultWarnings,
        take_reason: Callable[[], str],
        built_in_world: bool,
        name_sets: NameSets | None,
    ) -> None:
        super().__init__([library], warnings, name_sets)
        self._library, self._take_reason, self._built_in_world = library, take_reason, built_in_world

    def is_users(self, kind: Kind, name: str) -> bool:
        origin = self._library.origin(kind, name)
        return origin == "library" or (origin == "world" and not self._built_in_world)

    def wrap(self, kind: Kind, call: Name, function: Function) -> Function:
        function, origin = super().wrap(kind, call, function), self._library.origin(kind, call.text)
        warn = partial(self.warnings.check, kind, call)
        if kind == "sense":  # the check costs a call, so a world's senses are spared it
            return _checked(function, warn) if origin == "library" else function
        take_reason = self._take_reason
        if origin != "built-in":
            return _with_reason(function, take_reason, warn)

        def idle() -> object:  # it cannot fail, and is three quarters of a tank's actions
            take_reason()
            return function()

        return idle


def _checked(sense: Function, warn: Callable[[object], object]) -> Function:
    def call() -> object:
        value = sense()
        if type(value) in UNFINISHED or isinstance(value, Enum):
            warn(value)
        return value

    return call


def _with_reason(
    action: Function, take_reason: Callable[[], str], warn: Callable[[object], object]
) -> Function:
    """Wrap an action, so a failure or a wait carries the later of the simulator's and `refuse`'s reasons.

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
        if not reason:
            return value
        if value is not False:
            if isinstance(value, Running):
                return value if value.reason else value.waiting_for(reason)
            if not _is_false(value):
                return value
            warn(value)  # the engine warns of None, but will not see this one
        return FailedAction(value, reason)

    return call


def _is_false(value: object) -> bool:
    try:
        return not value
    except Exception:  # an array has no truth value, which is a fault only where the plan tests it
        return False
