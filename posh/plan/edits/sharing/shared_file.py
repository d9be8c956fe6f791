"""Moves a definition, with all that it needs, into a file that the plan then uses."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import DEFINITIONS, Address
from posh.plan.edits.core.items import Item
from posh.plan.edits.core.slots import own_slot
from posh.plan.edits.core.transaction import Edit, Transaction, full_path
from posh.plan.edits.core.versions import has_new_forms
from posh.plan.edits.errors import EditError
from posh.plan.edits.insert import insert_definitions
from posh.plan.edits.references import declarations_in
from posh.plan.edits.sharing.dependencies import (
    declared_in,
    meaning_of,
    names_reached,
    uses_offering,
    validate_same_meanings,
)
from posh.plan.edits.sharing.paste import restyled
from posh.plan.edits.sharing.uses import ensure_use, file_of, find_use
from posh.plan.model import Plan
from posh.plan.reader import parse_plan
from posh.plan.structure import declared_name


@dataclass(frozen=True, slots=True)
class SharedMove:
    """The `edit` of a plan, the `shared` file as it is to be saved, and the names that `moved` to it."""

    edit: Edit
    shared: Plan
    moved: tuple[str, ...]


def move_to_shared_file(
    plan: Plan, address: Address, path: str | os.PathLike[str], shared: Plan | None = None
) -> SharedMove:
    """Move a pattern or a competence, and the definitions and constants that it needs, to the file at `path`.

    The path counts from the plan's folder. `shared` is what the file holds, or None for a new file. Nothing
    is written. What the file already has is reused, and a constant that it gives another value stays in the
    plan, whose own wins. The move is refused if it would change what either file means.
    """
    tx = Transaction(plan)
    tx.find_live(address, *DEFINITIONS)
    file = tx.files.path(os.fspath(path))
    if file == full_path(plan.file):
        raise EditError("choose another file than the plan's own")
    tx.raise_version()
    before = tx.link()
    names = names_reached(before, [address.name], through_files=False)
    needed = [item for name, item in declarations_in(before).items() if name in names and not item.muted]
    old = _new_file(tx, file) if shared is None else replace(shared, file=str(file))
    new, moved = _with_additions(old, tx, needed, uses_offering(before, names))
    for item in reversed(moved):
        tx.rewrite(own_slot(item), [])
    tx.files.texts = Transaction(new).files.texts | tx.files.texts | {file: new.text}
    ensure_use(tx, file)
    use = find_use(tx.link(), file)
    edit = tx.commit(use.address if use else None)
    validate_same_meanings(before, edit.plan, "this plan")
    return SharedMove(edit, new, tuple(declared_name(item.node) for item in moved))


def _new_file(tx: Transaction, file: Path) -> Plan:
    world = [f"; world: {tx.plan.world}"] if tx.plan.world else []
    return replace(parse_plan(tx.newline.join(["; lap: 2", *world, "(", ")", ""]), str(file)), path=file)


def _with_additions(
    shared: Plan, source: Transaction, needed: list[Item], uses: list[Item]
) -> tuple[Plan, list[Item]]:
    """The shared file with what it lacks of these, and the items that the plan can then do without."""
    tx, there, title = Transaction(shared), declared_in(shared), quoted(Path(shared.file).name)
    tx.files.texts = source.files.texts | tx.files.texts
    added, moved = [], []
    for item in sorted(needed, key=lambda item: item.rank):
        other = there.get(name := declared_name(item.node))
        if other is None:
            added.append(item)
        elif meaning_of(other) != meaning_of(item.node):
            if item.kind == "constant":
                continue
            raise EditError(
                f"{title} already has another {other.noun} called {quoted(name)}; rename one of them first"
            )
        moved.append(item)
    if has_new_forms(added):
        tx.raise_version()
    for use in uses:
        ensure_use(tx, file_of(use.node, source.plan.file))
    tx.link()
    insert_definitions(tx, [(item.kind, restyled(source, item, item.kind, tx)) for item in added])
    validate_same_meanings(shared, tx.reread(), title)
    return tx.commit(None).plan, moved
