"""Hot swapping: carries the state of an agent's drives over from one plan to the next."""

from collections import defaultdict, deque
from collections.abc import Hashable

from posh.engine.drives import DriveState
from posh.engine.program import ROOT
from posh.engine.runtime import Runtime
from posh.plan.model import Drive, Plan
from posh.plan.notation import definition_key, guard_key, step_key
from posh.plan.structure import definitions_of, references


def swap_state(old: Runtime, new: Runtime) -> dict[int, int]:
    """Move the drives' state from `old` to `new`, and return the new number of each unchanged drive.

    A running action goes on if its drive has kept its place. The next tick begins by halting the others.
    """
    pairs = _copy_state(old, new)
    for before, state in pairs:
        if (call := before.running) and state.pointer != ROOT:
            before.running = None
            call.move(new.program.steps[state.pointer].targets[call.element], state.priority)
            new.drives.adopt(state, call)
    new.drives.replaced = [one for one in (*old.drives.replaced, old.drives) if one.running()]
    if new.drives.replaced or new.drives.running():
        new.start_halting()
    return {before.number: state.number for before, state in pairs}


def fork_state(old: Runtime, new: Runtime) -> None:
    """Copy the drives' state from `old` to `new`, which will start each running action afresh."""
    for before, state in _copy_state(old, new):
        if not before.running or state.pointer == ROOT:
            continue
        # Starting again must not cost a retry that carrying on would not.
        owner = new.program.steps[state.pointer].definition
        if owner and (key := (owner.name.text, before.running.element)) in state.tries:
            state.tries[key] -= 1


def _copy_state(old: Runtime, new: Runtime) -> list[tuple[DriveState, DriveState]]:
    """Copy the state of each unchanged drive, and return its old and new states.

    It keeps its timer, and stays done. If its definitions are unchanged too, it keeps its place and retries.
    """
    states: defaultdict[Hashable, deque[DriveState]] = defaultdict(deque)
    for drive, state in zip(old.program.collection.drives, old.drives.states, strict=True):
        states[_drive_key(drive)].append(state)
    changed = _changed(old.program.expanded, new.program.expanded)
    pointers = {
        (step.definition.name.text, step.place): pointer
        for pointer, step in enumerate(new.program.steps)
        if step.definition
    }
    pairs = []
    for drive, state in zip(new.program.collection.drives, new.drives.states, strict=True):
        alike = states[_drive_key(drive)]
        if not alike:
            continue
        before = alike.popleft()
        pairs.append((before, state))
        state.done = before.done
        if old.real_time == new.real_time:  # a time on one clock means nothing on the other
            state.last_fired = before.last_fired
        if drive.target.text in changed:
            continue
        state.tries = dict(before.tries)
        if before.pointer != ROOT:
            step = old.program.steps[before.pointer]
            state.pointer = pointers[step.definition.name.text, step.place] if step.definition else state.root
    return pairs


def _changed(old: Plan, new: Plan) -> set[str]:
    """Return the names of definitions that were added, removed or altered, and of all that lead to one."""
    before, after = definitions_of(old), definitions_of(new)
    old_keys = {(name, definition_key(one)) for name, one in before.items()}
    new_keys = {(name, definition_key(one)) for name, one in after.items()}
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
    return drive.label.text, guard_key(drive.trigger), step_key(drive.target), period, bool(drive.once)
