"""Pastes a piece from the clipboard, with the definitions, constants and uses that it needs."""

from dataclasses import replace

from posh.diagnostics import quoted
from posh.plan.edits.core.addresses import COLLECTION, GUARDS, MEMBERS, Address, Kind, Place
from posh.plan.edits.core.imports import offered_by
from posh.plan.edits.core.items import Item, locate, outline
from posh.plan.edits.core.scope import parameters_of, variables_at
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.core.versions import has_new_forms
from posh.plan.edits.errors import EditError
from posh.plan.edits.guards import write_guard
from posh.plan.edits.insert import insert, insert_definitions, resolve, ungrouped_fragment
from posh.plan.edits.references import declarations_in, names_needed, rename_all, unused_name
from posh.plan.edits.sharing.clipboard import Piece, piece_in, read_piece
from posh.plan.edits.sharing.dependencies import (
    counterparts,
    declared_in,
    meaning_of,
    names_reached,
    validate_same_meanings,
)
from posh.plan.edits.sharing.uses import ensure_use, file_of, find_use
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import indent_step
from posh.plan.model import ActionPattern, Constant, Name, Plan
from posh.plan.structure import declared_name


def paste(plan: Plan, text: str, at: Address | Place | None = None) -> Edit:
    """Put a piece at a place, or after or into the selected item; with neither, a drive goes last.

    A definition or a constant that the plan already has, but for layout and comments, is reused. One whose
    name means something else here is renamed, and so is a label that a sibling has.
    A trigger or a goal replaces that of the selected item.
    """
    tx, piece = Transaction(plan), read_piece(text, plan.version)
    kind, source = piece.item.kind, Transaction(piece.plan)
    place = _place_for(kind, at) if piece.item.parent else None
    if has_new_forms(outline(piece.plan)):
        tx.raise_version()
    if tx.plan.version > 1:
        source.raise_version()
    _bring_uses(tx, piece)
    if piece.whole:
        _validate_no_capture(tx.plan, piece)
    parameters = {f"${name}" for name in parameters_of(locate(plan, place.anchor.root) if place else None)}
    names = _bring_declarations(tx, plan, source, piece, parameters)
    if place is None:
        return tx.commit(_address_of(tx.reread(), piece.item, names))
    item = piece_in(source.reread(), kind)
    _validate_variables(item, variables_at(tx.link(), place.anchor))
    if kind in GUARDS:
        write_guard(tx, place.anchor, item.node.conditions)
        return tx.commit(place.anchor)
    point = resolve(tx, place, kind)
    neighbours = point.parent.children if point.parent else ()
    if item.group and any(other.address.name == item.address.name for other in neighbours):
        source.replace_node(item.node.label, unused_name(plan.text, item.address.name))
        item = piece_in(source.reread(), kind)
    return tx.commit_at(insert(tx, point, restyled(source, item, point.kind, tx))[0], point.kind)


def restyled(source: Transaction, item: Item, kind: Kind, tx: Transaction) -> Fragment:
    """The text of an item of `source`, as one of this kind, with the indentation and line ends of `tx`."""
    fragment = ungrouped_fragment(source, item, kind)
    return fragment.restyled(indent_step(source.text), indent_step(tx.text), tx.newline)


def _bring_uses(tx: Transaction, piece: Piece) -> None:
    """Add the piece's uses, unless that would change what the plan means, or the plan what the piece does."""
    before, known = tx.link(), set(map(declared_name, piece.plan.definitions))
    for use in (item for item in piece.forms if item.kind == "use" and not item.muted):
        used = file_of(use.node, before.file)
        ensure_use(tx, used, restyled(Transaction(piece.plan), use, "use", tx))
        if (added := find_use(tx.link(), used)) is None or find_use(before, used):
            continue
        validate_same_meanings(before, tx.plan, "this plan")
        offered, here = offered_by(tx.plan, [added.node]), declared_in(tx.plan)
        theirs = declared_in(offered)
        needed = names_reached(replace(piece.plan, imported=offered.imported), names_needed(piece.item))
        for name in sorted(needed & theirs.keys() - known):
            # A constant is the plan's to set.
            if not isinstance(other := here[name], Constant) and meaning_of(other) != meaning_of(
                theirs[name]
            ):
                problem = f"the piece uses {quoted(name)} of {quoted(added.address.name)}"
                raise EditError(f"{problem}, but here that is another {other.noun}; rename it")


def _bring_declarations(
    tx: Transaction, plan: Plan, source: Transaction, piece: Piece, parameters: set[str]
) -> dict[str, str]:
    """Add the piece's definitions and constants that `plan` lacks, and return what each is called here.

    They are renamed in `source` too. A constant must not be called after any of the `parameters`.
    """
    theirs = {declared_name(item.node): item for item in piece.forms if item.kind != "use" and not item.muted}
    ours = {name: node for name, node in declared_in(plan).items() if name not in parameters}
    names = counterparts({name: item.node for name, item in theirs.items()}, ours)
    taken = {*ours, *parameters, *declarations_in(plan)}
    taken.update(name for item in outline(plan) for name in names_needed(item))
    direct = names_reached(piece.plan, names_needed(piece.item))
    fresh = []
    for name, item in theirs.items():
        # What only sets something of a used file would set nothing under another name.
        is_idle = piece.whole and name in taken and name not in direct and item is not piece.item
        if name not in names and not is_idle:
            everything = " ".join([tx.text, *tx.plan.used_texts.values(), source.text, *names.values()])
            names[name] = unused_name(everything, name) if name in taken else name
            fresh.append(item.rank)
    rename_all(source, names)
    items = [outline(source.reread())[rank] for rank in fresh]
    insert_definitions(tx, [(item.kind, restyled(source, item, item.kind, tx)) for item in items])
    return names


def _address_of(plan: Plan, form: Item, names: dict[str, str]) -> Address | None:
    """Where a pasted use, constant or definition is in the plan, or None if a used file has it."""
    if form.kind == "use":
        item = find_use(plan, file_of(form.node, plan.file))
    else:
        item = declarations_in(plan).get(names[declared_name(form.node)])
    return item.address if item else None


def _validate_variables(item: Item, known: tuple[str, ...]) -> None:
    for name in sorted(names_needed(item).difference(known)):
        if name.startswith("$"):
            raise EditError(f"the piece uses {quoted(name)}, and here no parameter or constant has that name")


def _validate_no_capture(plan: Plan, piece: Piece) -> None:
    """Raise EditError if a name that is an action in the piece would mean a definition in this plan."""
    uses = [find_use(plan, file_of(use, plan.file)) for use in piece.plan.uses]
    offered = declared_in(offered_by(plan, [use.node for use in uses if use]) if all(uses) else plan)
    called = {name for item in outline(piece.plan) for name in names_needed(item)}
    here = {name: item.node for name, item in declarations_in(plan).items()} | declared_in(plan)
    for name in sorted(called & here.keys() - declarations_in(piece.plan).keys() - offered.keys()):
        other = here[name]
        steps = other.steps if isinstance(other, ActionPattern) else ()
        if name[0] != "$" and not any(isinstance(step, Name) and step.text == name for step in steps):
            raise EditError(
                f"the piece uses the action {quoted(name)}, but here that is a {other.noun}; rename it"
            )


def _place_for(kind: Kind, at: Address | Place | None) -> Place:
    if kind in GUARDS:
        if at is None:
            raise EditError(f"select what is to have this {kind}")
        owner = at.anchor if isinstance(at, Place) else at
        return Place(owner.parent or owner if owner.kind == "clause" else owner)
    if isinstance(at, Place):
        return at
    holders = {"step": ("pattern",), "clause": (*GUARDS, *MEMBERS, "competence", "collection")}
    address = at
    while address:
        if address.kind == kind or (kind in MEMBERS and address.kind in MEMBERS):
            return Place(address, "after")
        if address.kind in holders.get(kind, ("collection", "competence")):
            return Place(address)
        address = address.parent
    if kind not in MEMBERS:
        raise EditError(f"select where this {kind} is to go")
    return Place(COLLECTION)
