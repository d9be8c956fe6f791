"""The plan model: an immutable syntax tree of a plan's text.

Every node has a span, so an edit can be a patch to the text. Nodes compare and hash by identity: two
triggers that read alike are still two places in the plan.
"""

import operator
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, TypeVar

from posh.diagnostics import Diagnostic
from posh.fileio import Encoding, encode, write_atomically
from posh.source import Source, Span

Constant = bool | int | float | str | None

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A part of a plan, with its place in the text."""

    span: Span = field(repr=False)


@dataclass(frozen=True, slots=True, eq=False)
class Comment(Node):
    """A comment, from its `;` or `#` to the end of the line."""

    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Name(Node):
    """A name or a label."""

    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Text(Node):
    """A string. The span includes its quotes, and `text` does not."""

    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Value(Node):
    """The constant that a condition compares a sense with."""

    value: Constant


@dataclass(frozen=True, slots=True, eq=False)
class Number(Node):
    """A retry count, the amount of a period, or a parameter's value."""

    value: int | float


@dataclass(frozen=True, slots=True, eq=False)
class Predicate(Node):
    """A condition's comparison. `symbol` is a key of COMPARISONS, however it was spelt."""

    symbol: str


@dataclass(frozen=True, slots=True, eq=False)
class Condition(Node):
    """A test of one sense: `hungry`, `(hungry)`, `(colour red)` or `(minerals 50 >=)`."""

    sense: Name
    value: Value | None = None
    predicate: Predicate | None = None

    @property
    def symbol(self) -> str:
        """The comparison, which is `==` if none was written."""
        return self.predicate.symbol if self.predicate else "=="

    def holds(self, reading: object) -> bool:
        """Whether the test passes when the sense gives `reading`."""
        if self.value is None:
            return bool(reading)
        try:
            return bool(COMPARISONS[self.symbol](reading, self.value.value))
        except TypeError:
            return False


@dataclass(frozen=True, slots=True, eq=False)
class Guard(Node):
    """A trigger or a goal: conditions that must all hold."""

    conditions: tuple[Condition, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Period(Node):
    """A drive's period or a definition's time-out. `length` is in clock units, 0 for an unknown unit."""

    unit: Name
    amount: Number
    length: int


@dataclass(frozen=True, slots=True, eq=False)
class Element(Node):
    """One choice of a competence: when its trigger holds, it runs its target."""

    noun: ClassVar[Literal["element"]] = "element"
    label: Name
    trigger: Guard | None
    target: Name
    retries: Number | None
    note: Text | None

    @property
    def limit(self) -> int | None:
        """How many times it may be chosen, or None for no limit."""
        return int(self.retries.value) if self.retries and self.retries.value > 0 else None


@dataclass(frozen=True, slots=True, eq=False)
class Drive(Node):
    """One choice of the drive collection: when its trigger holds and its period is over, it fires."""

    noun: ClassVar[Literal["drive"]] = "drive"
    label: Name
    trigger: Guard | None
    target: Name
    period: Period | None
    note: Text | None


Member = TypeVar("Member", Element, Drive)


@dataclass(frozen=True, slots=True, eq=False)
class Group(Node, Generic[Member]):
    """A priority group: drives or elements of equal priority."""

    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, eq=False)
class ActionPattern(Node):
    """A fixed sequence of steps. `body` is the span of their list. A bare name may be a sense."""

    noun: ClassVar[Literal["pattern"]] = "pattern"
    name: Name
    timeout: Period | None
    steps: tuple[Name | Condition, ...]
    note: Text | None
    body: Span = field(repr=False)


@dataclass(frozen=True, slots=True, eq=False)
class Competence(Node):
    """Prioritised elements that work towards a goal. `body` is the span of any `(elements ...)`."""

    noun: ClassVar[Literal["competence"]] = "competence"
    name: Name
    timeout: Period | None
    goal: Guard | None
    groups: tuple[Group[Element], ...]
    note: Text | None
    body: Span | None = field(repr=False)

    @property
    def elements(self) -> tuple[Element, ...]:
        return tuple(element for group in self.groups for element in group.members)


Definition = ActionPattern | Competence


@dataclass(frozen=True, slots=True, eq=False)
class Collection(Node):
    """The drive collection. `kind.text` is in capitals, and `body` is the span of `(drives ...)`."""

    kind: Name
    label: Name
    goal: Guard | None
    groups: tuple[Group[Drive], ...]
    body: Span = field(repr=False)

    @property
    def drives(self) -> tuple[Drive, ...]:
        return tuple(drive for group in self.groups for drive in group.members)

    @property
    def real_time(self) -> bool:
        """Whether the clock counts milliseconds rather than ticks."""
        return "R" in self.kind.text


@dataclass(frozen=True, slots=True, eq=False)
class Documentation(Node):
    """A plan's `(documentation "title" "author" "notes")`."""

    title: Text | None
    author: Text | None
    notes: Text | None


@dataclass(frozen=True, slots=True, eq=False)
class Setting(Node):
    """A parameter's value in the header, as in `; parameter: Driver.gap = 1.5`."""

    name: Name
    numbers: tuple[Number, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Plan(Node):
    """A whole plan, as `load_plan` and `parse_plan` return it.

    `text` is the source exactly, and `span` covers its outer brackets. `file` is the name that diagnostics
    use; `path` and `encoding` say where and how it was stored. `world`, `version` and `parameters` come from
    the header, and `warnings` from the reader.
    """

    text: str = field(repr=False)
    file: str
    documentation: Documentation | None = field(repr=False)
    definitions: tuple[Definition, ...] = field(repr=False)
    collection: Collection | None = field(repr=False)
    comments: tuple[Comment, ...] = field(default=(), repr=False)
    warnings: tuple[Diagnostic, ...] = field(default=(), repr=False)
    world: str | None = None
    version: int = 1
    path: Path | None = field(default=None, repr=False)
    encoding: Encoding = "utf-8"
    parameters: tuple[Setting, ...] = field(default=(), repr=False)

    @property
    def source(self) -> Source:
        """The text and the file's name, as a `Source`, which gives the line and column of an offset."""
        return Source(self.text, self.file)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the text to `path`, in the encoding that it was read in.

        Raises OSError if the file cannot be written, and then the old file is unchanged.
        """
        write_atomically(Path(path), encode(self.text, self.encoding))


def name_in(step: Condition | Name) -> Name:
    """The name of a condition's sense, or the step itself if it is a bare name."""
    return step.sense if isinstance(step, Condition) else step


def conditions_of(guard: Guard | None) -> tuple[Condition, ...]:
    """A guard's conditions, or none if there is no guard."""
    return guard.conditions if guard else ()


def guards_of(plan: Plan) -> Iterator[tuple[Literal["goal", "trigger"], Guard]]:
    """Every goal and trigger of a plan, each after its keyword."""
    for owner in (*plan.definitions, plan.collection):
        if owner is None or isinstance(owner, ActionPattern):
            continue
        if owner.goal:
            yield "goal", owner.goal
        for group in owner.groups:
            yield from (("trigger", member.trigger) for member in group.members if member.trigger)


def conditions_in(plan: Plan) -> Iterator[Condition]:
    """Every condition of a plan, in its guards and its patterns."""
    for _, guard in guards_of(plan):
        yield from guard.conditions
    for definition in plan.definitions:
        if isinstance(definition, ActionPattern):
            yield from (step for step in definition.steps if isinstance(step, Condition))
