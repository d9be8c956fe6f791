"""A match's agent, whose calls of primitives can be watched."""

from collections.abc import Callable

from posh import Agent, Library, Plan
from posh.diagnostics import Diagnostic, did_you_mean
from posh.library.primitive import Kind
from posh.world import SetupError

Function = Callable[[], object]
Wrapper = Callable[[Kind, str, Function], Function]


class InstrumentedAgent(Agent):
    """`reason` is what the world had to say of the last action, and of that one alone."""

    def __init__(
        self,
        plan: Plan,
        library: Library,
        take_reason: Callable[[], str],
        seed: int,
        on_warning: Callable[[Diagnostic], object],
    ) -> None:
        self.reason = ""
        self._take_reason = take_reason
        self._wrappers: list[Wrapper] = []
        super().__init__(plan, library, seed=seed, on_warning=on_warning)

    def wrap(self, wrapper: Wrapper) -> None:
        """From the next tick, call what `wrapper` makes of each primitive, in this plan and in later ones."""
        self._wrappers.append(wrapper)
        self.swap(self.plan)

    def action(self, name: str) -> Function:
        """An action to call outside the plan. Raises SetupError if there is none of that name."""
        if name not in self._callables["action"]:
            hint = did_you_mean(name, self._callables["action"])
            raise SetupError(f"there is no action called '{name}'" + (f"; {hint}" if hint else ""))
        return self._with_reason(super()._primitive("action", name))

    def sense(self, name: str) -> Function | None:
        """A sense to read outside the plan, if there is one of that name."""
        return self._callables["sense"].get(name)

    def _primitive(self, kind: Kind, name: str) -> Function:
        function = super()._primitive(kind, name)
        for wrapper in self._wrappers:
            function = wrapper(kind, name, function)
        return self._with_reason(function) if kind == "action" else function

    def _with_reason(self, action: Function) -> Function:
        # This is done even when nobody records, since a behaviour could tell that its reason had been taken.
        take = self._take_reason

        def act() -> object:
            take()
            result = action()
            self.reason = take()
            return result

        return act
