"""Draws a plan as a tree of text, for `posh show`. Each definition is expanded where it is first used."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from posh.plan.model import (
    ActionPattern,
    Competence,
    Compound,
    Definition,
    Drive,
    Element,
    Guard,
    Name,
    Node,
    Plan,
    Step,
)
from posh.plan.notation import spell, spell_infix
from posh.plan.structure import constants_of, definition_in, definitions_of, reachable
from posh.plan.syntax.periods import is_rate
from posh.plan.traversal import conditions_of, vars_of

Role = Literal["label", "definition", "action", "condition", "aside"]
Piece = tuple[Role, str]

# Anything deeper starts a tree of its own, so that a long chain of competences stays on the screen.
_MAX_DEPTH = 8


@dataclass(slots=True)
class Branch:
    """One row of the tree, as pieces of text with their roles, and the rows under it."""

    pieces: list[Piece]
    children: list["Branch"] = field(default_factory=list)


def trees_of(plan: Plan) -> list[Branch]:
    """The drive collection's tree, then one for each definition that is not in it, then the constants."""
    return list(_TreeBuilder(plan).trees())


def rows_of(branch: Branch, lead: str = "", margin: str = "") -> Iterator[list[Piece]]:
    """A tree's lines, each starting with its guides."""
    yield [("aside", lead), *((role, _printable(text)) for role, text in branch.pieces)]
    for child in branch.children:
        fork, rest = ("└─ ", "   ") if child is branch.children[-1] else ("├─ ", "│  ")
        yield from rows_of(child, margin + fork, margin + rest)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


class _TreeBuilder:
    """Builds a plan's trees, and keeps track of the definitions that are already expanded."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._source = plan, plan.source
        self._definitions = definitions_of(plan)
        self._expanded: set[Definition] = set()

    def trees(self) -> Iterator[Branch]:
        if collection := self._plan.collection:
            kind: Piece = ("aside", f" [{collection.kind.text}]")
            head: list[Piece] = [("definition", collection.label.text), kind]
            ranked = enumerate((group for group in collection.groups if group.members), 1)
            drives = [self._member(rank, drive, 1) for rank, group in ranked for drive in group.members]
            yield Branch([*head, *self._guard("until", collection.goal)], drives)
        in_use = reachable(self._plan)
        imported = (one for one in self._plan.imported if isinstance(one, Definition) and one in in_use)
        for definition in sorted((*self._plan.definitions, *imported), key=lambda each: each not in in_use):
            if definition not in self._expanded:
                tree = self._expand(definition, 0)
                if self._plan.collection and definition not in in_use:
                    tree.pieces.append(("aside", "  (unused)"))
                yield tree
        if constants := constants_of(self._plan).values():
            rows = [
                Branch(
                    [
                        ("label", spell(one.variable)),
                        ("aside", " = "),
                        ("action", spell(one.value)),
                        *self._file(one),
                    ]
                )
                for one in sorted(constants, key=lambda one: (one.span.file, one.span.start))
            ]
            yield Branch([("definition", "constants")], rows)

    def _member(self, rank: int, member: Drive | Element, depth: int) -> Branch:
        pieces: list[Piece] = [("aside", f"{rank} "), ("label", member.label.text)]
        pieces += self._guard("if", member.trigger)
        if isinstance(member, Drive) and (period := member.period) and period.length:
            unit = "clock units" if period.unit.text == "none" else period.unit.text
            unit = unit.removesuffix("s") if period.amount.value == 1 else unit
            pieces.append(
                ("aside", f"  {'at' if is_rate(period) else 'every'} {period.amount.value:g} {unit}")
            )
        elif isinstance(member, Element) and member.limit:
            pieces.append(("aside", f"  {member.limit} {'try' if member.limit == 1 else 'tries'}"))
        if isinstance(member, Drive) and member.once:
            pieces.append(("aside", "  once"))
        if definition := self._definitions.get(member.target.text):
            return Branch(pieces, [self._expand(definition, depth, member.target)])
        return Branch([*pieces, ("aside", "  → "), ("action", spell(member.target))])

    def _expand(self, definition: Definition, depth: int, call: Name | None = None) -> Branch:
        parameters = ", ".join(
            spell(var.variable) + (f"={spell(var.default)}" if var.default else "")
            for var in vars_of(definition)
        )
        kind = f"{definition.noun} with {parameters}" if parameters else definition.noun
        branch = Branch(
            [("definition", spell(call or definition.name)), ("aside", f" [{kind}]"), *self._file(definition)]
        )
        if definition in self._expanded or depth > _MAX_DEPTH:
            branch.pieces.append(
                ("aside", "  (see above)" if definition in self._expanded else "  (see below)")
            )
            return branch
        self._expanded.add(definition)
        if isinstance(definition, Competence):
            branch.pieces += self._guard("until", definition.goal)
            ranked = enumerate(definition.elements, 1)
            branch.children = [self._member(rank, element, depth + 1) for rank, element in ranked]
        else:
            branch.children = [self._step(definition, step, depth + 1) for step in definition.steps]
        return branch

    def _step(self, pattern: ActionPattern, step: Step, depth: int) -> Branch:
        if not isinstance(step, Name):
            return Branch([("aside", "check "), ("condition", spell_infix(step))])
        inner = definition_in(pattern, step, self._definitions)
        return self._expand(inner, depth, step) if inner else Branch([("action", spell(step))])

    def _guard(self, word: str, guard: Guard | None) -> list[Piece]:
        pieces: list[Piece] = []
        conditions = conditions_of(guard)
        for condition in conditions:
            text = spell_infix(condition)
            if len(conditions) > 1 and isinstance(condition, Compound) and condition.operator == "or":
                text = f"({text})"
            pieces += [("aside", " and " if pieces else f"  {word} "), ("condition", text)]
        return pieces

    def _file(self, node: Node) -> list[Piece]:
        """The used file that a node comes from, if it is not the plan's own."""
        return [("aside", f"  from {self._source.of(node.span).file}")] if node.span.file else []
