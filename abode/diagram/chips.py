"""Turns a row's tests into chips: one for each simple test, with any `or`, `and` and `not` between them."""

from collections.abc import Iterator
from typing import NamedTuple

from abode.diagram.index import ItemIndex, needs_brackets
from posh.plan.edits import Address, Item, show_clause, show_operand
from posh.plan.model import Compound, Condition, Expression

_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠", "==": "="}


class ClauseChip(NamedTuple):
    """A simple test within the clause at `position` of the trigger or goal of `owner`, or within a step.

    If `negated` it reads "not ...". If it is `inverted` too, that word is a `not` around its `node`.
    """

    node: Condition
    owner: Item
    position: int
    muted: bool
    sense: str
    test: str = ""
    negated: bool = False
    inverted: bool = False
    before: tuple[str, ...] = ()  # the words and brackets on either side
    after: tuple[str, ...] = ()
    depth: int = 0  # how many brackets are open before it
    room: float = 0  # for the debugger to show its value

    @property
    def address(self) -> Address:
        return (self.owner.guard.children[self.position] if self.owner.guard else self.owner).address


def one_line(text: str) -> str:
    """Text from a plan as a diagram can draw it."""
    return text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.splitlines())))


def chips_of(index: ItemIndex, item: Item) -> tuple[ClauseChip, ...]:
    """The chips of an item's trigger or goal, or of the step that it is."""
    tests = index.tests_of(item)
    # Chips side by side must all hold. That goes without saying until there are other words among them.
    says_and = any(isinstance(test, Compound) and not _fits_a_chip(index, test) for test, _ in tests)
    chips: list[ClauseChip] = []
    depth = 0
    for position, (test, muted) in enumerate(tests):
        words = ["and"] if position and says_and else []
        for piece in _pieces(index, test, among_others=len(tests) > 1):
            if piece == ")":
                chips[-1] = chips[-1]._replace(after=(*chips[-1].after, ")"))
                depth -= 1
            elif isinstance(piece, str):
                words.append(piece)
            else:
                chip = _chip(index, *piece, item, position, muted=muted)
                chips.append(chip._replace(before=tuple(words), depth=depth) if words else chip)
                words, depth = [], depth + words.count("(")
    return tuple(chips)


def _chip(
    index: ItemIndex, node: Condition, inverted: bool, owner: Item, position: int, *, muted: bool
) -> ClauseChip:
    negated, sense = index.is_negation(node), one_line(show_clause(node.sense))
    sign = _SIGNS.get(node.symbol, node.symbol)
    test = one_line(f"{sign} {show_operand(node.value)}") if node.value and not negated else ""
    return ClauseChip(node, owner, position, muted, sense, test, negated or inverted, inverted)


def _fits_a_chip(index: ItemIndex, test: Compound) -> bool:
    inner = test.operands[0]
    return test.operator == "not" and isinstance(inner, Condition) and not index.is_negation(inner)


def _pieces(
    index: ItemIndex, test: Expression, *, among_others: bool
) -> Iterator[str | tuple[Condition, bool]]:
    """A test's words, brackets and simple tests in reading order, each test with whether it is inverted."""
    if isinstance(test, Condition):
        yield test, False
    elif isinstance(inner := test.operands[0], Condition) and _fits_a_chip(index, test):
        yield inner, True
    else:
        bracketed = among_others and needs_brackets(test)
        yield from "(" * bracketed
        for number, operand in enumerate(test.operands):
            if number or test.operator == "not":
                yield test.operator
            yield from _pieces(index, operand, among_others=True)
        yield from ")" * bracketed
