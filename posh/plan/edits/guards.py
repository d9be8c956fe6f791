"""Edits of triggers, goals, clauses and steps, which change as few tokens as possible."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from posh.plan.edits.core.addresses import GUARDED, GUARDS, Address, Place
from posh.plan.edits.core.items import Item
from posh.plan.edits.core.scope import accept, validate_call
from posh.plan.edits.core.slots import own_slot
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.parser import parse_guard, parse_step
from posh.plan.edits.infix.writer import Writer, means
from posh.plan.edits.insert import ensure_list_of_clauses, insert, resolve
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.patches import apply, last_first
from posh.plan.model import Compound, Condition, Expression, Plan, Step
from posh.plan.traversal import conditions_of, leaves


def set_guard(plan: Plan, address: Address, text: str) -> Edit:
    """Set a trigger or a goal from infix text, given its address or its owner's. Muted clauses stay."""
    tx = Transaction(plan)
    write_guard(tx, address, parse_guard(text))
    return tx.commit(address)


def write_guard(tx: Transaction, address: Address, typed: Sequence[Step]) -> None:
    """Give a trigger or a goal these clauses."""
    clauses = accept(tx, typed, address)
    owner = tx.find_live(address.parent if address.kind in GUARDS and address.parent else address, *GUARDED)
    old = conditions_of(tx.find_live(address.guard).node) if owner.guard else ()
    if len(old) == len(clauses) and all(map(_is_retouched, old, clauses)):
        writer = Writer(tx.plan)
        tx.apply(patch for pair in zip(old, clauses, strict=True) for patch in writer.changes(*pair))
        return
    ensure_list_of_clauses(tx, address.guard)
    if live := [item for item in tx.find_live(address.guard).children if not item.muted]:
        _rearrange(tx, live, clauses)
    elif clauses:
        insert(tx, resolve(tx, Place(address.guard), "clause"), Fragment(Writer(tx.plan).listed(clauses)))


def _is_retouched(old: Expression, new: Step) -> bool:
    """Whether a typed clause is the old one, at most with another value or comparison."""
    if isinstance(old, Condition) and isinstance(new, Condition) and old.value and new.value:
        return old.sense.text == new.sense.text
    return means(new, old)


def set_clause(plan: Plan, address: Address, text: str) -> Edit:
    """Set one clause, or one step of a pattern, from infix text. What `and` joins takes a place for each."""
    tx = Transaction(plan)
    item = tx.find_live(address, "clause", "step")
    typed = typed_steps(tx, text, address)
    if not typed[1:] and means(typed[0], item.node):
        return Transaction(plan).commit(address)
    if item.kind == "clause" and address.parent:
        ensure_list_of_clauses(tx, address.parent)
    return tx.commit_at(_rearrange(tx, [tx.find_live(address)], typed), item.kind)


def typed_steps(tx: Transaction, text: str, address: Address) -> Sequence[Step]:
    """Read and accept the text of a step, if the address is in a pattern, or else of at least one clause."""
    if address.root.kind == "pattern":
        step = parse_step(text)
        validate_call(tx.plan, step, text, address.root.name)
        return accept(tx, [step], address)
    if not (clauses := parse_guard(text)):
        raise EditError("type a name or a comparison here", 1)
    return accept(tx, clauses, address)


def _rearrange(tx: Transaction, old: Sequence[Item], clauses: Sequence[Step]) -> int:
    """Replace clauses or a step, and return where the first then starts.

    One that is only moved or changed keeps its spelling and comments, and so does one that goes into an `or`.
    """
    nodes = [item.node for item in old]
    writer, origins = Writer(tx.plan, nodes), _origins(nodes, clauses)
    fragments = []
    for clause, origin in zip(clauses, origins, strict=True):
        if origin is None:
            fragments.append(Fragment(writer.text(clause)))
            continue
        slot = own_slot(old[origin])
        body = apply(tx.text[: slot.end], last_first(writer.changes(nodes[origin], clause)))[slot.start :]
        fragments.append(replace(tx.fragment_at(slot), body=body.strip()))
    for index in (index for index in range(len(old)) if index not in origins):
        heirs = (
            at for at, one in enumerate(clauses) if isinstance(one, Compound) and _overlap(one, nodes[index])
        )
        if (heir := next(heirs, None)) is not None:
            fragments[heir] = fragments[heir].with_comments_of(
                tx.fragment_at(own_slot(old[index])), tx.newline
            )
    shares: list[list[Fragment]] = [[] for _ in old]
    matcher = SequenceMatcher[int | None](None, range(len(old)), origins, autojunk=False)
    for tag, first, last, start, end in matcher.get_opcodes():
        for offset, fragment in enumerate(fragments[start:end]):
            shares[max(first - 1, 0) if tag == "insert" else min(first + offset, last - 1)].append(fragment)
    for item, share in reversed(list(zip(old, shares, strict=True))):
        starts = tx.rewrite(own_slot(item), share)
    return starts[0] if starts else old[0].entry.start


def _overlap(new: Step, old: Step) -> bool:
    """Whether two clauses test any of the same senses."""
    return not {one.sense.text for one in leaves([new])}.isdisjoint(one.sense.text for one in leaves([old]))


def _origins(old: Sequence[Step], clauses: Sequence[Step]) -> list[int | None]:
    """For each clause, the index of the old one that it most likely replaces, or None."""
    origins: list[int | None] = [None] * len(clauses)
    tests: list[Callable[[Step, Step], bool]] = [means, _overlap, lambda *_: len(old) == len(clauses)]
    for test in tests:
        for at, clause in enumerate(clauses):
            if origins[at] is None:
                free = (index for index in range(len(old)) if index not in origins)
                origins[at] = next((index for index in free if test(clause, old[index])), None)
    return origins
