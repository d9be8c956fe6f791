"""Writes the Python that tests conditions and calls primitives.

Straight-line code runs about as fast as an `if` chain written by hand, which no walk over nodes or closures
does. No text from a plan ever enters it: names, values and nodes are all reached through numbered globals.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from posh.engine.events import EventKind
from posh.library.primitive import Kind
from posh.plan.model import COMPARISONS, Call, Compound, Condition, Expression, Name, Node, Value
from posh.plan.notation import spell

# Every tick copies all the slots, even if its first drive fires.
_MAX_SLOTS = 128
_SLOTTED = "sensed", "compared", "waiting", "spent"


class Line(NamedTuple):
    """A line of generated code. If it is `halting`, it is needed only once an action has run on."""

    code: str
    halting: bool


class CallSite(NamedTuple):
    """A generated line that calls a primitive or, unless `calls`, tests its answer."""

    kind: Kind
    call: Name
    calls: bool


class ActionSite(NamedTuple):
    """A place where a plan calls an action. `started` and `running` are its codes in the observers' log."""

    call: Name
    element: int
    started: int
    running: int


class CodeWriter:
    """Collects the generated lines of one plan, with the constants and primitives that they refer to."""

    def __init__(self, *, observed: bool) -> None:
        self.lines: list[Line] = []
        self.constants: dict[str, object] = {}
        self.primitives: dict[str, tuple[Kind, Name]] = {}
        self.sites: dict[int, CallSite] = {}
        self.slots: list[tuple[EventKind, Node]] = []
        self.codes: list[tuple[EventKind, Node]] = []
        # Set while writing lines that run at most once, in order, before anything else in a tick.
        self.in_order = False
        self.observed = observed
        self._variables: dict[tuple[Kind, str], str] = {}
        self._depth = 0

    def line(self, code: str, site: CallSite | None = None, *, halting: bool = False) -> None:
        """Write a line at the current indentation."""
        self.lines.append(Line("    " * self._depth + code, halting))
        if site:
            self.sites[len(self.lines)] = site

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        """Write a compound statement, whose body is whatever the `with` block writes."""
        self.line(f"{opening}:")
        self._depth += 1
        yield
        self._depth -= 1

    def constant(self, value: object) -> str:
        """Return the name of a new global that holds the value."""
        variable = f"k{len(self.constants)}"
        self.constants[variable] = value
        return variable

    def log_event(self, kind: EventKind, node: Node, value: str = "None") -> None:
        """Write the logging of an event. For an agent with no observers, nothing is written."""
        if not self.observed:
            return
        if self.in_order and kind in _SLOTTED and len(self.slots) < _MAX_SLOTS:
            self.line(f"log[{len(self.slots)}] = {value}")
            self.slots.append((kind, node))
        else:
            self.line(f"log.append({self.code(kind, node)}); log.append({value})")

    def code(self, kind: EventKind, node: Node) -> int:
        """Return a new number to stand for this event in the log."""
        self.codes.append((kind, node))
        return len(self.codes) - 1

    def read(self, sense: Name, node: Node, variable: str = "value", event: EventKind = "sensed") -> None:
        """Write a call of a sense, which leaves its answer in `variable`."""
        self.line(f"{variable} = {self._call('sense', sense)}", CallSite("sense", sense, calls=True))
        self.log_event(event, node, variable)

    def act(self, action: Name, if_running: str, element: int = 0) -> None:
        """Write a firing of an action, which leaves its result in `value` or else runs `if_running`."""
        codes = self.code("started", action), self.code("running", action)
        site, blamed = (
            self.constant(ActionSite(action, element, *codes)),
            CallSite("action", action, calls=True),
        )
        unusual = "is not True and type(value) not in PLAIN"
        self.line(f"if drive.running: value = advance(drive, {site}, log)", blamed)
        call = self._call("action", action)
        self.line(f"elif (value := {call}) {unusual}: value = begin(drive, {site}, value, log)", blamed)
        self.line(f"if value {unusual} and runs_on({site}, value): {if_running}")
        self.log_event("acted", action, "value")

    def require_truth(self, kind: Kind, call: Name, otherwise: str) -> None:
        """Write a test of `value`, which runs the statement `otherwise` if it is false."""
        self.line(f"if not value: {otherwise}", CallSite(kind, call, calls=False))

    def require(self, condition: Expression, otherwise: str) -> None:
        """Write a test of a condition, which runs the statement `otherwise` if it is false."""
        if isinstance(condition, Condition):
            self._test(condition, f"if not {{}}: {otherwise}", otherwise)
        else:
            self._evaluate(condition)
            self.line(f"if not holds: {otherwise}")

    def _evaluate(self, condition: Expression) -> None:
        """Write the reading of a condition, from the left and no further than needed, into `holds`."""
        if not isinstance(condition, Compound):
            self._test(condition, "holds = True if {} else False", "holds = False")
            return
        first, *others = condition.operands
        self._evaluate(first)
        if condition.operator == "not":
            self.line("holds = not holds")
        for operand in others:
            with self.block("if holds" if condition.operator == "and" else "if not holds"):
                self._evaluate(operand)

    def _test(self, condition: Condition, statement: str, if_unordered: str) -> None:
        """Write the reading of a simple condition, and then `statement` with the test in place of `{}`."""
        self.read(condition.sense, condition)
        tests = CallSite("sense", condition.sense, calls=False)
        if condition.value is None:
            self.line(statement.format("value"), tests)
            return
        if isinstance(condition.value, Call):
            self.read(condition.value, condition, other := "other", "compared")
        else:
            assert isinstance(condition.value, Value)  # the expansion leaves no variables
            other = self.constant(condition.value.value)
        symbol = next(known for known in COMPARISONS if known == condition.symbol)
        with self.block("try"):
            self.line(statement.format(f"value {symbol} {other}"), tests)
        # Unlike types have no order. The call is outside the `try`, so its own TypeError is still a fault.
        self.line(f"except TypeError: {if_unordered}")

    def _call(self, kind: Kind, call: Name) -> str:
        variable = self._variables.setdefault((kind, spell(call)), f"p{len(self._variables)}")
        self.primitives.setdefault(variable, (kind, call))
        return f"{variable}({', '.join(_argument_variables(variable, call))})"


def globals_for(variable: str, call: Name, function: Callable[[], object]) -> dict[str, object]:
    """Return the globals with which the generated code makes a call, given a function that makes it."""
    names = _argument_variables(variable, call)
    if not names:
        return {variable: function}
    if type(function) is partial and not function.keywords and len(function.args) == len(names):
        return {variable: function.func, **dict(zip(names, function.args, strict=True))}
    return {variable: lambda *_: function(), **dict.fromkeys(names)}


def _argument_variables(variable: str, call: Name) -> list[str]:
    """Return the globals that hold a call's arguments: passing them is twice as quick as a `partial`.

    A keyword is a plan's text, so a call that has one keeps its `partial`.
    """
    count = 0 if any(argument.keyword for argument in call.arguments) else len(call.arguments)
    return [f"{variable}_{position}" for position in range(count)]
