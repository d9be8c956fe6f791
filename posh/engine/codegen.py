"""Writes the Python that tests conditions and calls primitives.

Straight-line code runs about as fast as an `if` chain written by hand, which no walk over nodes or closures
does. No text from a plan ever enters it: names, values and nodes are all reached through numbered globals.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from posh.engine.events import EventKind
from posh.library.primitive import Kind
from posh.plan.model import COMPARISONS, Condition, Name, Node

# Every tick copies all the slots, even if its first drive fires.
_MAX_SLOTS = 128


class CallSite(NamedTuple):
    """A generated line that calls a primitive or, unless `calls`, tests its answer."""

    kind: Kind
    name: Name
    calls: bool


class CodeWriter:
    """Collects the generated lines of one plan, with the constants and primitives that they refer to."""

    def __init__(self, *, observed: bool) -> None:
        self.lines: list[str] = []
        self.constants: dict[str, object] = {}
        self.primitives: dict[tuple[Kind, str], str] = {}
        self.sites: dict[int, CallSite] = {}
        self.slots: list[tuple[EventKind, Node]] = []
        self.codes: list[tuple[EventKind, Node]] = []
        # Set while writing lines that run at most once, in order, before anything else in a tick.
        self.in_order = False
        self._observed = observed
        self._depth = 0

    def line(self, code: str, site: CallSite | None = None) -> None:
        """Write a line at the current indentation."""
        self.lines.append("    " * self._depth + code)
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
        if not self._observed:
            return
        if self.in_order and kind in ("sensed", "waiting") and len(self.slots) < _MAX_SLOTS:
            self.line(f"log[{len(self.slots)}] = {value}")
            self.slots.append((kind, node))
        else:
            self.line(f"log.append({self.code(kind, node)}); log.append({value})")

    def code(self, kind: EventKind, node: Node) -> int:
        """Return a new number to stand for this event in the log."""
        self.codes.append((kind, node))
        return len(self.codes) - 1

    def call(self, kind: Kind, name: Name, node: Node) -> None:
        """Write a call of a primitive, which leaves its answer in `value`."""
        function = self.primitives.setdefault((kind, name.text), f"p{len(self.primitives)}")
        self.line(f"value = {function}()", CallSite(kind, name, calls=True))
        if kind == "action":
            self.line(f"if value is None: returned_none({self.constant(name)})")
        self.log_event("sensed" if kind == "sense" else "acted", node, "value")

    def require_truth(self, kind: Kind, name: Name, otherwise: str) -> None:
        """Write a test of `value`, which runs the statement `otherwise` if it is false."""
        self.line(f"if not value: {otherwise}", CallSite(kind, name, calls=False))

    def require(self, condition: Condition, otherwise: str) -> None:
        """Write a test of a condition, which runs the statement `otherwise` if it is false."""
        self.call("sense", condition.sense, condition)
        if condition.value is None:
            self.require_truth("sense", condition.sense, otherwise)
            return
        symbol = next(known for known in COMPARISONS if known == condition.symbol)
        with self.block("try"):
            test = f"if not value {symbol} {self.constant(condition.value.value)}: {otherwise}"
            self.line(test, CallSite("sense", condition.sense, calls=False))
        # Unlike types have no order. The call is outside the `try`, so its own TypeError is still a fault.
        self.line(f"except TypeError: {otherwise}")
