"""A learner's actions as a plan, with a drive for each that fires while that action is the chosen one."""

import re
from collections.abc import Sequence
from pathlib import Path

from posh import Library, Plan
from posh.plan.edits import parse_guard
from posh.plan.edits.errors import EditError
from posh.plan.expansion import expand
from posh.plan.model import Competence, Condition, Expression, Name
from posh.plan.notation import spell
from posh.plan.structure import definitions_of
from posh.plan.traversal import vars_of
from posh.world import SetupError
from posh_arena.match.config import PlanText

NO_CHOICE = -1


class Choice:
    """The `number` of the action that the learner has chosen, and the primitives by which the plan knows."""

    def __init__(self) -> None:
        self.number = NO_CHOICE
        self.library = Library({"chosen_action": self._read}, {"end_choice": self._end})

    def _read(self) -> int:
        return self.number

    def _end(self) -> bool:
        self.number = NO_CHOICE
        return True


def read_conditions(text: str, option: str) -> tuple[Expression, ...]:
    """Return the clauses of a condition that was given for an option. Raises SetupError."""
    if not isinstance(text, str):
        raise SetupError(f"{option}: each must be text, and {text!r} is not")
    try:
        return parse_guard(text)
    except EditError as error:
        raise SetupError(f"{option}: cannot read '{text}': {error}") from None


def bare_call(conditions: Sequence[Expression]) -> Name | None:
    """Return the name or the call that a condition is, if it is no more than that."""
    match conditions:
        case [Condition(value=None) as only]:
            return only.sense
    return None


def read_call(text: str) -> Name:
    """Return the name or the call that an action is given as. Raises SetupError."""
    if call := bare_call(read_conditions(text, "actions")):
        return call
    raise SetupError(f"actions: '{text}' is not a name or a call, such as make(drone)")


def behaviours_of(plan: Plan) -> list[str]:
    """Return what a plan's drives call or, if it has no drives, its definitions that need no argument."""
    if plan.collection is None:
        return [one.name.text for one in plan.definitions if all(var.default for var in vars_of(one))]
    expanded = expand(plan).plan
    assert expanded.collection
    return [spell(drive.target) for drive in expanded.collection.drives]


def learner_plan(calls: Sequence[Name], plan: Plan | None) -> PlanText:
    """Return the plan that makes the chosen call. Unless that is of a competence, it is made once."""
    known = definitions_of(plan) if plan else {}
    header, forms, drives = ["; lap: 2", "; world: rts"], [], []
    for number, call in enumerate(calls):
        target = spell(call)
        label = re.sub(r"\W+", "-", target).strip("-")
        if not isinstance(known.get(call.text), Competence):
            forms.append(f"(AP choice-{number} ({target} end_choice))")
            target = f"choice-{number}"
        drives.append(f"    (({label} (trigger ((chosen_action {number} =))) {target}))")
    file, used = Path("learner.lap"), {}
    if plan:
        source = Path(plan.file)
        file, used = (
            source.with_name(f"{source.stem}-learner.lap"),
            {**plan.used_texts, source.name: plan.text},
        )
        forms.insert(0, f'(use "{source.name}")')
        settings = {one.name.span.line for one in plan.parameters}
        header += [one.text for one in plan.comments if one.span.line in settings]
    lines = [*header, "(", *(f"  {form}" for form in forms), "  (RDC learner (drives", *drives, "  )))", ""]
    return PlanText("\n".join(lines), str(file), used)
