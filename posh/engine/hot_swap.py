"""Hot swapping: carries the state of an agent's drives over from one plan to the next."""

from collections import defaultdict, deque
from collections.abc import Hashable

from posh.engine.compiler import ROOT
from posh.engine.runtime import DriveState, Runtime
from posh.plan.model import Competence, Condition, Definition, Drive, Guard, Name, Plan, conditions_of
from posh.plan.structure import definitions_of, references


def transfer_state(old: Runtime, new: Runtime) -> None:
    """Copy the state of each unchanged drive from `old` to `new`.

    It keeps its timer and, if all that it leads to is unchanged too, its place and retries.
    """
    states: defaultdict[Hashable, deque[DriveState]] = defaultdict(deque)
    for drive, state in zip(old.program.collection.drives, old.drives, strict=True):
        states[_drive_key(drive)].append(state)
    changed = _changed(old.program.plan, new.program.plan)
    pointers = {
        (step.definition.name.text, step.place): pointer
        for pointer, step in enumerate(new.program.steps)
        if step.definition
    }
    for drive, state in zip(new.program.collection.drives, new.drives, strict=True):
        alike = states[_drive_key(drive)]
        if not alike:
            continue
        before = alike.popleft()
        if old.real_time == new.real_time:  # a time on one clock means nothing on the other
            state.last_fired = before.last_fired
        if drive.target.text in changed:
            continue
        state.tries = dict(before.tries)
        if before.pointer != ROOT:
            step = old.program.steps[before.pointer]
            state.pointer = pointers[step.definition.name.text, step.place] if step.definition else ROOT


def _changed(old: Plan, new: Plan) -> set[str]:
    """Return the names of definitions that were added, removed or altered, and of all that lead to one."""
    before, after = definitions_of(old), definitions_of(new)
    old_keys = {(name, _definition_key(one)) for name, one in before.items()}
    new_keys = {(name, _definition_key(one)) for name, one in after.items()}
    changed = {name for name, _ in old_keys ^ new_keys}
    users: defaultdict[str, list[str]] = defaultdict(list)
    for definitions in before, after:
        for name, definition in definitions.items():
            for other in references(definition, definitions):
                users[other.name.text].append(name)
    waiting = list(changed)
    while waiting:
        fresh = set(users[waiting.pop()]) - changed
        changed |= fresh
        waiting += fresh
    return changed


def _drive_key(drive: Drive) -> Hashable:
    period = drive.period.length if drive.period else 0
    return drive.label.text, _guard_key(drive.trigger), drive.target.text, period


def _definition_key(definition: Definition) -> Hashable:
    """Return all that bears on how a definition runs, so not its layout, labels, notes or time-out."""
    if isinstance(definition, Competence):
        elements = tuple((_guard_key(e.trigger), e.target.text, e.limit) for e in definition.elements)
        return "competence", _guard_key(definition.goal), elements
    return "pattern", tuple(s.text if isinstance(s, Name) else _condition_key(s) for s in definition.steps)


def _guard_key(guard: Guard | None) -> Hashable:
    return tuple(map(_condition_key, conditions_of(guard)))


def _condition_key(condition: Condition) -> Hashable:
    comparison = (condition.symbol, condition.value.value) if condition.value else ()
    return condition.sense.text, comparison
