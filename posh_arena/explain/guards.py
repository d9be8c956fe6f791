"""Triggers, goals and the tests of patterns, as the branches that the engine reads one by one."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from posh.plan.model import Call, Compound, Condition, Name, Step, Value
from posh.plan.notation import spell, spell_infix
from posh_arena.explain.results import ClauseValue
from posh_arena.explain.values import constant_text
from posh_arena.recording.values import Reading


@dataclass(slots=True, eq=False)
class Branch:
    """One simple condition of a clause. It *passes* if it is true or, under a `not`, false.

    `if_passed` and `if_failed` are the branch that is read next, or else whether the whole guard holds.
    """

    node: Condition | Name
    value: ClauseValue
    clause: "Clause"
    if_passed: "Branch | bool"
    if_failed: "Branch | bool"

    def passes(self, reading: Reading, other: Reading = None) -> bool:
        """Return whether it passes when its sense gives `reading`, and any sense on its right `other`."""
        node = self.node
        return (
            node.holds(reading, other) if isinstance(node, Condition) else bool(reading)
        ) != self.value.negated


@dataclass(slots=True, eq=False)
class Clause:
    """One of the conditions that a guard needs, with its branches in the order of the text."""

    text: str
    branches: list[Branch] = field(default_factory=list)

    @property
    def value(self) -> ClauseValue:
        """The clause as plain data. With several branches, its `sense` is the first one's."""
        first = self.branches[0].value
        return first if len(self.branches) == 1 else ClauseValue(self.text, first.sense, None, None)


class Guard:
    """The clauses of a trigger, a goal or a pattern's step, and their branches by node."""

    def __init__(self, conditions: Iterable[Step]) -> None:
        self.clauses: list[Clause] = []
        following: Branch | bool = True
        for condition in reversed([*conditions]):
            self.clauses.append(clause := Clause(clause_text(condition)))
            following = _link(condition, clause, following, False, negated=False)
            clause.branches.reverse()
        self.clauses.reverse()
        self.branches = {one.node: one for clause in self.clauses for one in clause.branches}


def clause_text(node: Step) -> str:
    """Return a condition in infix form, such as `count(drone) < 24 or not rushed`."""
    if isinstance(node, Name):
        return spell(node)
    if isinstance(node, Condition):
        if isinstance(node.value, Value):
            return f"{spell(node.sense)} {node.symbol} {constant_text(node.value.value)}"
        return spell_infix(node)
    parts = [
        f"({clause_text(one)})" if isinstance(one, Compound) and one.operator != "not" else clause_text(one)
        for one in node.operands
    ]
    return f"not {parts[0]}" if node.operator == "not" else f" {node.operator} ".join(parts)


def branch_value(node: Condition | Name, *, negated: bool = False) -> ClauseValue:
    """Return a simple condition, or a sense that is a pattern's step, as plain data."""
    text = ("not " if negated else "") + clause_text(node)
    if isinstance(node, Name) or node.value is None:
        return ClauseValue(text, clause_text(node), None, None, negated=negated)
    needs = node.value.value if isinstance(node.value, Value) else None
    other = spell(node.value) if isinstance(node.value, Call) else None
    return ClauseValue(text, spell(node.sense), node.symbol, needs, other, negated)


def _link(
    node: Step, clause: Clause, passed: Branch | bool, failed: Branch | bool, *, negated: bool
) -> Branch | bool:
    """Add a condition's branches to a clause, from the last to the first, and return the first."""
    if not isinstance(node, Compound):
        clause.branches.append(Branch(node, branch_value(node, negated=negated), clause, passed, failed))
        return clause.branches[-1]
    needs_all = node.operator == "not" or (node.operator == "and") != negated
    negated ^= node.operator == "not"
    for operand in reversed(node.operands):
        first = _link(operand, clause, passed, failed, negated=negated)
        passed, failed = (first, failed) if needs_all else (passed, first)
    return passed if needs_all else failed
