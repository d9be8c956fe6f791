"""Warnings about results that a primitive's author cannot have meant."""

from collections.abc import Awaitable, Callable
from enum import Enum, Flag
from functools import partial
from types import AsyncGeneratorType, BuiltinFunctionType, CoroutineType, FunctionType, MethodType

from posh.diagnostics import Diagnostic, Report, quoted
from posh.library.primitive import Kind
from posh.plan.model import Name, Plan
from posh.plan.traversal import conditions_in

RESULT_WARNINGS = "returned-none", "returned-method", "returned-enum", "returned-awaitable"

_FUNCTIONS = frozenset({BuiltinFunctionType, FunctionType, MethodType, partial})
# The results that `check` warns of in a sense.
UNFINISHED = _FUNCTIONS | {CoroutineType, AsyncGeneratorType}


class ResultWarnings:
    """Tells `on_warning` of each kind of wrong result, once for each primitive. `plan` is the running one."""

    def __init__(self, plan: Plan, on_warning: Callable[[Diagnostic], object] | None) -> None:
        self.plan, self.on_warning = plan, on_warning
        self._given: set[tuple[str, str]] = set()
        self._enum_senses: set[str] = set()  # whose uses have been looked at

    def check(self, kind: Kind, call: Name, value: object) -> None:
        """Warn if an action's result, or a sense's Enum or UNFINISHED one, will not count as it seems to."""
        if value is None:
            self._warn(
                kind, call, "returned-none", "None, which counts as failure", "make it return True or False"
            )
        elif type(value) in _FUNCTIONS:
            what = "a method or function, which always counts as true"
            self._warn(kind, call, "returned-method", what, "call it, by adding ()")
        elif isinstance(value, Enum) and kind == "sense":
            self._check_enum_sense(call, value)
        elif isinstance(value, Enum) and not _has_own_truth(value):
            counts = "success" if value else "failure"
            what = f"{type(value).__name__}.{value.name}, which counts as {counts} whatever its name means"
            self._warn(kind, call, "returned-enum", what, "make it return True, False or posh.RUNNING")
        elif isinstance(value, Awaitable | AsyncGeneratorType):
            what = "a coroutine or another awaitable, which is never awaited and always counts as true"
            fix = "return the result itself" + (", or yield until it is ready" if kind == "action" else "")
            self._warn(kind, call, "returned-awaitable", what, fix)
            if isinstance(value, CoroutineType):
                value.close()  # or Python would add a warning of its own, with no place in the plan

    def _check_enum_sense(self, call: Name, member: Enum) -> None:
        """A sense may return an enum to be compared, so warn only where its truth is tested."""
        if call.text in self._enum_senses:
            return
        self._enum_senses.add(call.text)
        if isinstance(member, int | float | Flag) or _has_own_truth(member) or not member:
            return
        for condition in conditions_in(self.plan):
            if condition.value is None and condition.sense.text == call.text:
                what = f"{type(member).__name__}.{member.name}, which counts as true whatever its name means"
                self._warn("sense", condition.sense, "returned-enum", what, "make it return True or False")

    def _warn(self, kind: Kind, call: Name, code: str, what: str, fix: str) -> None:
        if self.on_warning is not None and (code, call.text) not in self._given:
            self._given.add((code, call.text))
            report = Report(self.plan.source)
            report.warning(call.span, code, f"the {kind} {quoted(call.text)} returned {what}", fix)
            self.on_warning(report.diagnostics[0])


def _has_own_truth(member: Enum) -> bool:
    """Return whether the enum's author has said which of its members are true."""
    return isinstance(getattr(type(member), "__bool__", None), FunctionType) and not isinstance(member, Flag)
