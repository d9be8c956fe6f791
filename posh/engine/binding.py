"""Binds the calls in a plan to an agent's primitives."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from posh.engine.result_warnings import ResultWarnings
from posh.library.behaviour import ActionOptions, has_on_halt, options_of
from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.latch import LatchedBehaviour
from posh.library.library import Provider, behaviours_in, callables_of, held_by
from posh.library.primitive import Kind
from posh.plan.arguments import NameSets
from posh.plan.model import Name
from posh.plan.resolver import Vocabulary, arguments_for, vocabulary_of

Function = Callable[[], object]
Wrapper = Callable[[Kind, str, Function], Function]


class AgentReference:
    """An attribute through which a behaviour can reach its agent. The agent finds it, and sets `agent`."""

    agent: Any = None


class Binder:
    """Gives the function for each call of a primitive. A subclass may replace or wrap those functions.

    `wrappers` are those of tools, each with whether it is only for the primitives that a user wrote.
    Raises LibraryError if two providers offer the same name.
    """

    # The types of result that need no second look: they neither run on nor call for a warning.
    plain_results: frozenset[type] = frozenset({bool, int, float, str})

    def __init__(
        self, providers: Sequence[Provider], warnings: ResultWarnings, name_sets: NameSets | None = None
    ) -> None:
        offered = callables_of(providers)
        self.warnings = warnings
        self.wrappers: list[tuple[Wrapper, bool]] = []
        self.behaviours = behaviours_in(providers)
        self.vocabulary = vocabulary_of(offered["sense"], offered["action"], name_sets)
        self.callables: dict[Kind, dict[str, Callable[..., object]]] = {
            "sense": BUILT_IN_SENSES | offered["sense"],
            "action": BUILT_IN_ACTIONS | offered["action"],
        }
        calls = *offered["sense"].values(), *offered["action"].values()
        owners = *self.behaviours, *(getattr(call, "__self__", None) for call in calls)
        self._owners = list({id(owner): owner for owner in owners if owner is not None}.values())
        self.latched_senses: frozenset[str] = frozenset()
        if any(isinstance(owner, LatchedBehaviour) for owner in self._owners):
            latched = (
                name for name in offered["sense"] if isinstance(self.owner("sense", name), LatchedBehaviour)
            )
            self.latched_senses = frozenset(latched)
        self._options: dict[str, ActionOptions] = {}
        self._agent: object = None
        self._references: list[tuple[object, list[AgentReference]]] = []

    def introduce(self, agent: object) -> None:
        """Give the agent to each AgentReference that a behaviour holds."""
        for behaviour in self.behaviours:
            if references := held_by(behaviour, AgentReference):
                self._agent = agent
                self._references.append((behaviour, references))
                for reference in references:
                    reference.agent = agent

    def held(self, kinds: tuple[type[object], ...]) -> list[object]:
        """Return the instances of these classes that the primitives' owners hold, each once."""
        found: Iterable[object] = (
            one for owner in self._owners for one in held_by(owner, kinds, in_containers=True)
        )
        return list({id(one): one for one in found}.values())

    def function(self, kind: Kind, call: Name) -> Function:
        """Return the function that makes a call, with its arguments bound."""
        return self.wrap(kind, call, self.bind(kind, call))

    def bind(self, kind: Kind, call: Name) -> Function:
        """Return a call's primitive with its arguments, and no wrappers."""
        primitive = self.callables[kind][call.text]
        if kind == "action" and has_on_halt(primitive):
            self.options(call.text)  # a wrong `on_halt` is refused before there is anything to halt
        if not call.arguments:
            return primitive
        positional, keywords = arguments_for(primitive, call)
        return partial(primitive, *positional, **keywords)

    def wrap(self, kind: Kind, call: Name, function: Function) -> Function:
        """Return what to call in place of a bound primitive, or of the `tick` of its running action."""
        function = self._with_agent(kind, call, function)
        for wrapper, users_only in self.wrappers:
            if not users_only or self.is_users(kind, call.text):
                function = wrapper(kind, call.text, function)
        return function

    def is_users(self, kind: Kind, name: str) -> bool:
        """Return whether a user wrote a primitive."""
        return True

    def _with_agent(self, kind: Kind, call: Name, function: Function) -> Function:
        if not self._references:
            return function
        owner, agent = self.owner(kind, call.text), self._agent
        if not (references := next((held for one, held in self._references if one is owner), None)):
            return function

        def with_agent() -> object:
            for reference in references:  # another agent may share the behaviour
                reference.agent = agent
            return function()

        return with_agent

    def owner(self, kind: Kind, name: str) -> object:
        """Return the object whose method a primitive is, or None."""
        return getattr(self.callables[kind].get(name), "__self__", None)

    def options(self, action: str) -> ActionOptions:
        """Return how an action runs beside others, and what is to be called when it is halted."""
        if action not in self._options:
            self._options[action] = options_of(action, self.callables["action"])
        return self._options[action]


class LenientBinder(Binder):
    """A binder with another's `vocabulary`. A primitive that its own providers lack is false, or fails."""

    def __init__(
        self, providers: Sequence[Provider], warnings: ResultWarnings, vocabulary: Vocabulary
    ) -> None:
        super().__init__(providers, warnings)
        self.vocabulary = vocabulary  # with which it also shares the other's compiled program

    def bind(self, kind: Kind, call: Name) -> Function:
        return super().bind(kind, call) if call.text in self.callables[kind] else bool
