"""The plan model: an immutable syntax tree of a plan's text.

Every node has a span, so an edit can be a patch to the text. Nodes compare and hash by identity: two
triggers that read alike are still two places in the plan. One model serves both versions of the language.
"""

import operator
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from posh.diagnostics import Diagnostic
from posh.fileio import Encoding, encode, write_atomically
from posh.source import Source, Span
from posh.values import Scalar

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

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass(frozen=True, slots=True, eq=False)
class Comment(Node):
    """A comment, from its `;` or `#` to the end of the line."""

    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Name(Node):
    """A name or a label. As a sense, step or target it may be a `Call`."""

    text: str

    @property
    def arguments(self) -> "tuple[Argument, ...]":
        """The arguments of a call. A bare name has none."""
        return ()

    @property
    def name_span(self) -> Span:
        """The span of the name alone, without any arguments."""
        return self.span


@dataclass(frozen=True, slots=True, eq=False)
class Text(Node):
    """A string. The span includes its quotes, and `text` does not."""

    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Value(Node):
    """A value written in the plan: a number, a word, a string, true, false or nil."""

    value: Scalar


@dataclass(frozen=True, slots=True, eq=False)
class Variable(Node):
    """The `$name` of a constant or a parameter. The span includes the `$`, and `name` does not."""

    name: str


@dataclass(frozen=True, slots=True, eq=False)
class Argument(Node):
    """One argument of a call: `6`, `$n` or `n=6`."""

    keyword: Name | None
    value: Value | Variable


@dataclass(frozen=True, slots=True, eq=False)
class Call(Name):
    """A name with brackets: `make(zergling, 6)` or `b()`. `text` is the name, and `span` covers it all."""

    given: tuple[Argument, ...]
    head: Span = field(repr=False)

    @property
    def arguments(self) -> tuple[Argument, ...]:
        return self.given

    @property
    def name_span(self) -> Span:
        return self.head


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
    """A test of one sense: `hungry`, `(hungry)`, `(colour red)`, `(gas $n >=)` or `(a b() >)`."""

    sense: Name
    value: Value | Variable | Call | None = None
    predicate: Predicate | None = None

    @property
    def symbol(self) -> str:
        """The comparison, which is `==` if none was written."""
        return self.predicate.symbol if self.predicate else "=="

    @property
    def senses(self) -> tuple[Name, ...]:
        """Its sense, and then any sense that it is compared with."""
        return (self.sense, self.value) if isinstance(self.value, Call) else (self.sense,)

    def holds(self, reading: object, other: object = None) -> bool:
        """Whether the test passes when the sense gives `reading`, and a sense or variable gives `other`."""
        if self.value is None:
            return bool(reading)
        try:
            operand = self.value.value if isinstance(self.value, Value) else other
            return bool(COMPARISONS[self.symbol](reading, operand))
        except TypeError:
            return False


@dataclass(frozen=True, slots=True, eq=False)
class Compound(Node):
    """A condition of conditions: `(or C...)`, `(and C...)`, or `(not C)` with exactly one."""

    operator: Literal["or", "and", "not"]
    operands: "tuple[Condition | Compound, ...]"


Expression = Condition | Compound
Step = Name | Expression


@dataclass(frozen=True, slots=True, eq=False)
class Guard(Node):
    """A trigger or a goal: conditions that must all hold."""

    conditions: tuple[Expression, ...]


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
    """One choice of the drive collection: when its trigger holds and its period is over, it fires.

    `once` is that word, if it is written.
    """

    noun: ClassVar[Literal["drive"]] = "drive"
    label: Name
    trigger: Guard | None
    target: Name
    period: Period | None
    note: Text | None
    once: Name | None = None


Member = TypeVar("Member", Element, Drive)


@dataclass(frozen=True, slots=True, eq=False)
class Group(Node, Generic[Member]):
    """A priority group: drives or elements of equal priority."""

    members: tuple[Member, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Var(Node):
    """One parameter of a definition: `$kind` or `$n=12`. A default may name a constant."""

    variable: Variable
    default: Value | Variable | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Vars(Node):
    """A definition's `vars(...)`."""

    members: tuple[Var, ...]


@dataclass(frozen=True, slots=True, eq=False)
class ActionPattern(Node):
    """A fixed sequence of steps. `body` is the span of their list. A bare name may be a sense."""

    noun: ClassVar[Literal["pattern"]] = "pattern"
    name: Name
    timeout: Period | None
    steps: tuple[Step, ...]
    note: Text | None
    body: Span = field(repr=False)
    vars: Vars | None = None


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
    vars: Vars | None = None

    @property
    def elements(self) -> tuple[Element, ...]:
        return tuple(element for group in self.groups for element in group.members)


Definition = ActionPattern | Competence


@dataclass(frozen=True, slots=True, eq=False)
class Constant(Node):
    """A `(const $name VALUE)`."""

    noun: ClassVar[Literal["constant"]] = "constant"
    variable: Variable
    value: Value


@dataclass(frozen=True, slots=True, eq=False)
class Use(Node):
    """A `(use NAME)` of a shipped file, or a `(use "PATH")`."""

    file: Name | Text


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


Owner = Definition | Collection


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


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Plan(Node):
    """A whole plan, as `load_plan` and `parse_plan` return it.

    `text` is the source exactly, and `span` covers its outer brackets. `file` is the name that diagnostics
    use; `path` and `encoding` say where and how it was stored. `world`, `version` and `parameters` come from
    the header, and `warnings` from the reader.

    `definitions`, `constants` and `uses` are those of this file. `used` has the files that it uses, however
    indirectly, and `imported` has the definitions and constants that it gets from them.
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
    constants: tuple[Constant, ...] = field(default=(), repr=False)
    uses: tuple[Use, ...] = field(default=(), repr=False)
    used: tuple[Source, ...] = field(default=(), repr=False)
    imported: tuple[Definition | Constant, ...] = field(default=(), repr=False)

    @property
    def source(self) -> Source:
        """The text and the file's name, as a `Source`, which gives the line and column of an offset."""
        return Source(self.text, self.file, self.span.file, self.used)

    @property
    def used_texts(self) -> dict[str, str]:
        """The text of each used file by its key. As `files`, it lets `parse_plan` do without the disk."""
        return {source.key: source.text for source in self.used}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the text to `path`, in the encoding that it was read in.

        Raises OSError if the file cannot be written, and then the old file is unchanged.
        """
        write_atomically(Path(path), encode(self.text, self.encoding))

    def _repr_svg_(self) -> str | None:
        """Return its diagram for a notebook or, where Qt cannot draw, None, so that its repr is shown."""
        import json
        import subprocess

        command = [sys.executable, "-P", "-m", "abode.app.notebook"]
        given = json.dumps([self.text, self.file, self.used_texts]).encode()
        return subprocess.run(command, input=given, capture_output=True).stdout.decode() or None
