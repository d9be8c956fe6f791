"""Writes typed conditions and calls into a plan's text, changing as few of its tokens as possible."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from posh.plan.edits.infix.printer import show_clause, show_literally, show_operand
from posh.plan.edits.text.lines import comments_between, margin, newline_of
from posh.plan.edits.text.patches import Patch, replacement
from posh.plan.model import Call, Compound, Condition, Name, Plan, Step, Value, Variable
from posh.plan.notation import spell
from posh.plan.traversal import leaves
from posh.source import Span


def means(new: Step, old: Step) -> bool:
    """Whether what was typed makes the same test as what is written, or is just how that is shown."""
    return show_literally(new) in (show_literally(old), show_clause(old))


class Writer:
    """Gives the .lap text of typed nodes for one plan, and the patches that turn its nodes into them.

    A condition that is among those `replaced` keeps the spelling that it has there.
    """

    def __init__(self, plan: Plan, replaced: Iterable[Step] = ()) -> None:
        self._text = plan.text
        self._spellings = {
            show_literally(leaf): written
            for leaf in leaves(replaced)
            if (written := plan.text[leaf.span.start : leaf.span.end])[0] == "(" and written.isprintable()
        }

    def text(self, step: Step) -> str:
        """The .lap text of a step, a condition or a target."""
        if isinstance(step, Name):
            return spell(step)
        if isinstance(step, Compound):
            return f"({step.operator} {self.listed(step.operands)})"
        test = f" {_operand(step.value)} {_sign(step)}" if step.value else ""
        return self._spellings.get(show_literally(step)) or f"({spell(step.sense)}{test})"

    def listed(self, steps: Iterable[Step]) -> str:
        """The .lap text of several, with spaces between them."""
        return " ".join(map(self.text, steps))

    def changes(self, old: Step, new: Step) -> list[Patch]:
        """The patches that turn a node of the plan into a typed one. All have the plan's offsets."""
        if means(new, old):
            return []
        if isinstance(old, Compound) and isinstance(new, Compound) and old.operator == new.operator:
            return self._operand_changes(old.operands, new.operands)
        if isinstance(old, Name) and isinstance(new, Name):
            return self._call_changes(old, new, spell(new))
        if isinstance(old, Condition) and isinstance(new, Condition) and self._has_same_shape(old, new):
            return self._condition_changes(old, new)
        return [self.swap(old.span, self.text(new))]

    def _has_same_shape(self, old: Condition, new: Condition) -> bool:
        if self._text[old.span.start] == "(":
            return (old.value is None) == (new.value is None)
        # With no brackets of its own, only a number cannot be taken for another sense.
        return (
            old.value is not None and isinstance(new.value, Value) and type(new.value.value) in (int, float)
        )

    def _condition_changes(self, old: Condition, new: Condition) -> list[Patch]:
        patches = self._call_changes(old.sense, new.sense, spell(new.sense))
        if old.value and new.value:
            if isinstance(old.value, Call) and isinstance(new.value, Call):
                patches += self._call_changes(old.value, new.value, _operand(new.value))
            elif show_operand(old.value) != show_operand(new.value):
                patches.append(self.swap(old.value.span, _operand(new.value)))
            if new.symbol != old.symbol:
                end = old.value.span.end
                sign = old.predicate and self.swap(old.predicate.span, _sign(new))
                patches.append(sign or Patch(end, end, f" {_sign(new)}"))
        return patches

    def _call_changes(self, old: Name, new: Name, written: str) -> list[Patch]:
        if spell(old) == spell(new):
            return []
        if not old.arguments or len(old.arguments) != len(new.arguments):
            return [self.swap(old.span, written)]
        patches = [] if old.text == new.text else [self.swap(old.name_span, new.text)]
        for was, now in zip(old.arguments, new.arguments, strict=True):
            keyword = f"{now.keyword.text}=" if now.keyword else ""
            if keyword != (f"{was.keyword.text}=" if was.keyword else ""):
                patches.append(Patch(was.span.start, was.value.span.start, keyword))
            if spell(was.value) != spell(now.value):
                patches.append(self.swap(was.value.span, spell(now.value)))
        return patches

    def _operand_changes(self, old: Sequence[Step], new: Sequence[Step]) -> list[Patch]:
        """Keep what two lists of operands end with, pair off the rest, and add or remove what is over."""
        kept = 0
        while kept < min(len(old), len(new)) and means(new[-1 - kept], old[-1 - kept]):
            kept += 1
        paired = min(len(old), len(new)) - kept
        patches = [one for pair in zip(old[:paired], new, strict=False) for one in self.changes(*pair)]
        added, removed = new[paired : len(new) - kept], old[paired : len(old) - kept]
        if added and paired:
            patches.append(Patch(at := old[paired - 1].span.end, at, f" {self.listed(added)}"))
        elif added:
            patches.append(Patch(at := old[0].span.start, at, f"{self.listed(added)} "))
        elif removed and paired:
            patches.append(
                self.swap(replace(old[0].span, start=old[paired - 1].span.end, end=removed[-1].span.end), "")
            )
        elif removed:
            patches.append(self.swap(replace(old[0].span, end=old[len(removed)].span.start), ""))
        return patches

    def swap(self, span: Span, new: str) -> Patch:
        """Put a text in a span's place. Any comments that were there go at its end."""
        line_end = newline_of(self._text) + margin(self._text, span.start)
        comments = "".join(f" {one}{line_end}" for one in comments_between(self._text, span.start, span.end))
        comments = comments if new or not self._text[span.start - 1].isspace() else comments.lstrip()
        body, closer = (new[:-1], ")") if new.endswith(")") else (new, "")
        return replacement(self._text, span, body + comments + closer)


def _operand(operand: Value | Variable | Call) -> str:
    return spell(operand) + "()" * (isinstance(operand, Call) and not operand.arguments)


def _sign(condition: Condition) -> str:
    return "=" if condition.symbol == "==" else condition.symbol  # the old tools have no `==`
