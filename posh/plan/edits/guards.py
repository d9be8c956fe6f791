"""Edits of triggers, goals, clauses and steps, which change as few tokens as possible."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from posh.plan.edits.core.addresses import GUARDED, GUARDS, Address, Place
from posh.plan.edits.core.items import Item
from posh.plan.edits.core.slots import own_slot
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.infix import InfixClause, parse_clause, parse_guard
from posh.plan.edits.insert import ensure_list_of_clauses, insert, resolve
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.patches import Patch, apply
from posh.plan.model import Condition, Name, Node, Plan, conditions_of, name_in


def set_guard(plan: Plan, address: Address, text: str) -> Edit:
    """Set a trigger or a goal from infix text, given its address or its owner's. Muted clauses stay."""
    tx, clauses = Transaction(plan), parse_guard(text)
    owner = tx.find_live(address.parent if address.kind in GUARDS and address.parent else address, *GUARDED)
    old = conditions_of(tx.find_live(address.guard).node) if owner.guard else ()
    if [(c.sense.text, bool(c.value)) for c in old] == [(c.sense, bool(c.symbol)) for c in clauses]:
        for condition, clause in reversed(list(zip(old, clauses, strict=True))):
            _replace_clause(tx, condition, clause)
        return tx.commit(address)
    ensure_list_of_clauses(tx, address.guard)
    if live := [item for item in tx.find_live(address.guard).children if not item.muted]:
        _rearrange(tx, live, clauses)
    elif clauses:
        written = Fragment(" ".join(clause.lap for clause in clauses))
        insert(tx, resolve(tx, Place(address.guard), "clause"), written)
    return tx.commit(address)


def set_clause(plan: Plan, address: Address, text: str) -> Edit:
    """Set one clause, or one step of a pattern, from infix text."""
    tx, clause = Transaction(plan), parse_clause(text)
    item = tx.find_live(address, "clause", "step")
    if item.kind == "clause" and address.parent and not clause.means(item.node):
        ensure_list_of_clauses(tx, address.parent)
        item = tx.find_live(address)
    if item.kind == "step" and not clause.symbol and clause.sense != address.name:
        # Only a bare name can be an action as well as a sense.
        slot = own_slot(item)
        start = tx.rewrite(slot, [replace(tx.fragment_at(slot), body=clause.sense)])[0]
        return tx.commit_at(start, "step")
    _replace_clause(tx, item.node, clause)
    return tx.commit_at(item.entry.start, item.kind)


def _replace_clause(tx: Transaction, old: Condition | Name, clause: InfixClause) -> None:
    for patch in _changes(tx.text, old, clause):
        tx.replace(patch.start, patch.end, patch.text)


def _changes(text: str, old: Condition | Name, new: InfixClause) -> list[Patch]:
    """The patches that turn one clause into another, from the last token to the first."""

    def swap(node: Node, token: str) -> Patch:
        return Patch(node.span.start, node.span.end, token)

    if new.means(old):
        return []
    if isinstance(old, Name) or not old.value or not new.symbol:
        return [swap(old, new.lap)]
    if text[old.span.start] != "(" and not isinstance(new.value, int | float):
        return [swap(old, new.lap)]  # with no brackets, a word would be taken for another sense
    patches = []
    if new.symbol != old.symbol:
        end = old.value.span.end
        patches.append(swap(old.predicate, new.sign) if old.predicate else Patch(end, end, f" {new.sign}"))
    if not new.has_value(old.value.value):
        patches.append(swap(old.value, new.written))
    if new.sense != old.sense.text:
        patches.append(swap(old.sense, new.sense))
    return patches


def _rearrange(tx: Transaction, old: Sequence[Item], clauses: Sequence[InfixClause]) -> None:
    """Replace a guard's clauses. One that is only moved or changed keeps its spelling and comments."""
    origins = _origins([item.node for item in old], clauses)
    fragments = []
    for clause, origin in zip(clauses, origins, strict=True):
        if origin is None:
            fragments.append(Fragment(clause.lap))
            continue
        slot = own_slot(old[origin])
        patches = _changes(tx.text, old[origin].node, clause)
        body = apply(tx.text[: slot.end], patches)[slot.start :]
        fragments.append(replace(tx.fragment_at(slot), body=body))
    shares: list[list[Fragment]] = [[] for _ in old]
    matcher = SequenceMatcher[int | None](None, range(len(old)), origins, autojunk=False)
    for tag, first, last, start, end in matcher.get_opcodes():
        for offset, fragment in enumerate(fragments[start:end]):
            shares[max(first - 1, 0) if tag == "insert" else min(first + offset, last - 1)].append(fragment)
    for item, share in reversed(list(zip(old, shares, strict=True))):
        tx.rewrite(own_slot(item), share)


def _origins(old: Sequence[Condition], clauses: Sequence[InfixClause]) -> list[int | None]:
    """For each clause, the index of the old one that it most likely replaces, or None."""
    origins: list[int | None] = [None] * len(clauses)
    tests: list[Callable[[InfixClause, Condition], bool]] = [
        InfixClause.means,
        lambda clause, condition: clause.sense == name_in(condition).text,
        lambda clause, condition: len(old) == len(clauses),
    ]
    for test in tests:
        for at, clause in enumerate(clauses):
            if origins[at] is None:
                free = (index for index in range(len(old)) if index not in origins)
                origins[at] = next((index for index in free if test(clause, old[index])), None)
    return origins
