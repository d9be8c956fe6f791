"""Edits of one field: a label, a target, a period, `once`, a note, or a setting of the whole plan."""

import re
from dataclasses import replace

from posh.diagnostics import quoted
from posh.plan.edits.add import retries_token, typed_target
from posh.plan.edits.core.addresses import COLLECTION, DEFINITIONS, LISTED, MEMBERS, Address
from posh.plan.edits.core.items import outline
from posh.plan.edits.core.slots import own_slot, rank_slot
from posh.plan.edits.core.transaction import Edit, Transaction
from posh.plan.edits.errors import EditError
from posh.plan.edits.infix.periods import UNITS, parse_period, show_period
from posh.plan.edits.infix.validation import validate_name, validate_prose, validate_string
from posh.plan.edits.infix.writer import Writer
from posh.plan.edits.insert import ensure_collection, nil_spans_after
from posh.plan.edits.references import rename
from posh.plan.edits.text.lines import (
    BLANK,
    BREAK,
    indent_step,
    indentation,
    line_before,
    space_between,
    starts_line,
    tokens,
    with_plain_breaks,
)
from posh.plan.model import Node, Plan
from posh.plan.structure import declared_name

KINDS = ("DC", "RDC", "SDC", "SRDC")
_WORLD = re.compile(r"[;#]+\s*world\s*:\s*([^\s;#]+)\s*([;#].*)?", re.IGNORECASE)


def set_label(plan: Plan, address: Address, label: str) -> Edit:
    """Set the label of a drive, an element or the collection. A definition or a constant is renamed."""
    tx = Transaction(plan)
    item = tx.find(address, "collection", "constant", *MEMBERS, *DEFINITIONS)
    if item.kind in ("constant", *DEFINITIONS):
        return rename(plan, declared_name(item.node), label)
    if label != item.node.label.text:
        tx.replace_node(item.node.label, validate_name(label))
    return tx.commit_at(item.entry.start, item.kind)


def set_target(plan: Plan, address: Address, target: str) -> Edit:
    """Set the target of a drive or an element, from a name or a call such as `make(zergling, 6)`."""
    tx = Transaction(plan)
    tx.find(address, *MEMBERS)
    new = typed_target(tx, target, address)
    old = tx.find(address).node.target
    if "\n" in with_plain_breaks(tx.text[old.span.start : old.span.end]):
        tx.find_live(address)  # the marks of a muted item would be among its arguments
    tx.apply(Writer(tx.plan).changes(old, new))
    return tx.commit(address)


def set_period(plan: Plan, address: Address, text: str) -> Edit:
    """Set a drive's period or a definition's time-out. A blank time-out is 0, as the Java ABODE needs one."""
    tx = Transaction(plan)
    item = tx.find_live(address, "drive", *DEFINITIONS)
    node = item.node
    old, after = (node.period, node.target) if item.group else (node.timeout, node.vars or node.name)
    if text.strip() == show_period(old):
        return tx.commit(address)
    new = parse_period(text)
    if old and new:
        if float(new.amount) != old.amount.value:
            tx.replace_node(old.amount, new.amount)
        if UNITS.get(old.unit.text) != UNITS[new.unit]:
            tx.replace_node(old.unit, new.unit)
    else:
        _set_optional(tx, old, after, new.lap if new else "" if item.group else "(seconds 0)")
    return tx.commit(address)


def set_retries(plan: Plan, address: Address, retries: int | None) -> Edit:
    """Set an element's retry limit. None or 0 is no limit."""
    tx, written = Transaction(plan), retries_token(retries)
    element = tx.find_live(address, "element").node
    if (retries or None) != element.limit:
        _set_optional(tx, element.retries, element.target, written)
    return tx.commit(address)


def set_once(plan: Plan, address: Address, once: bool) -> Edit:
    """Say whether a drive stops for good when its root has finished."""
    tx = Transaction(plan)
    old = tx.find_live(address, "drive").node.once
    if old and not once:
        remove_node(tx, old)
    elif once and not old:
        tx.raise_version()
        drive = tx.find(address).node
        at = (drive.period or drive.target).span.end
        at = max([at, *(end for _, end in nil_spans_after(tx.text, at))])
        tx.replace(at, at, " once" + space_between("once", tx.text[at : at + 1]))
    return tx.commit(address)


def _set_optional(tx: Transaction, old: Node | None, after: Node, new: str) -> None:
    if old and new:
        tx.replace_node(old, new)
    elif old:
        remove_node(tx, old)
    elif nils := nil_spans_after(tx.text, after.span.end):
        tx.replace(*nils[0], new)
    else:
        tx.replace(at := after.span.end, at, f" {new}" + space_between(new, tx.text[at : at + 1]))


def remove_node(tx: Transaction, node: Node) -> None:
    """Remove a node with the white space before it, unless that ends a comment."""
    before = tx.text[: node.span.start].rstrip()
    commented = starts_line(tx.text, node.span.start) and re.search("[;#]", line_before(before, len(before)))
    start, end = node.span.start if commented else len(before), node.span.end
    tx.replace(start, end, space_between(tx.text[start - 1], tx.text[end]))


def set_note(plan: Plan, address: Address, text: str) -> Edit:
    """Set an item's note, which is written as `;` lines above it.

    They take the place of a note that was a string in the form, which Java ABODE cannot read.
    """
    tx = Transaction(plan)
    lines = [line.rstrip() for line in validate_prose(text).rstrip().split("\n")] if text.strip() else []
    item = tx.find(address, "collection", *LISTED)
    if item.note in ("\n".join(lines), text):
        return tx.commit(address)
    item = tx.split_muted_group(address, even_alone=item.head is not item.group)
    if string := getattr(item.node, "note", None):
        remove_node(tx, tx.find_live(address).node.note or string)
        item = tx.find(address)
    slot = rank_slot(item) if item.head is item.group else own_slot(item)
    notes = "".join(f"; {line}".rstrip() + tx.newline for line in lines)
    tx.rewrite(slot, [replace(tx.fragment_at(slot), notes=notes)])
    if _count(tx.reread(), address) != _count(plan, address):
        raise EditError("this note would be read back as a muted item; start that line with a word")
    return tx.commit(address)


def _count(plan: Plan, address: Address) -> int:
    return len(Transaction(plan).find(address.parent).children if address.parent else outline(plan))


def documentation_of(plan: Plan) -> tuple[str, str, str]:
    """The title, the author and the notes."""
    old = plan.documentation
    strings = (old.title, old.author, old.notes) if old else (None, None, None)
    title, author, notes = (with_plain_breaks(string.text) if string else "" for string in strings)
    return title, author, notes


def set_documentation(plan: Plan, title: str, author: str, notes: str) -> Edit:
    """Set the title, the author and the notes, adding the form if the plan has none."""
    tx, old, typed = Transaction(plan), plan.documentation, (title, author, notes)
    if typed == documentation_of(plan):
        return tx.commit(None)

    def written(text: str) -> str:
        return '"' + validate_string(text).replace("\n", tx.newline) + '"'

    if old is None:
        at = plan.span.start + 1
        first = next(tokens(plan.text, at, plan.span.end))
        alone = starts_line(plan.text, first.start()) and first[0] == "("
        indent = indentation(plan.text, first.start()) if alone else indent_step(plan.text)
        end = "" if re.match(f"{BLANK}*{BREAK}", plan.text[at:]) else tx.newline + indent
        tx.replace(at, at, f"{tx.newline}{indent}(documentation {' '.join(map(written, typed))}){end}")
        return tx.commit(None)
    last = list(tokens(plan.text, old.span.start, old.span.end))[-2].end()
    fields = zip((old.title, old.author, old.notes), documentation_of(plan), typed, strict=True)
    for string, shown, text in reversed(list(fields)):
        if string is None:
            tx.replace(last, last, f" {written(text)}")
        elif text != shown:
            tx.replace_node(string, written(text))
    return tx.commit(None)


def set_kind(plan: Plan, kind: str) -> Edit:
    """Set the collection's kind to DC, RDC, SDC or SRDC."""
    if kind.upper() not in KINDS:
        raise EditError(f"{quoted(kind)} is not a kind of collection; use DC, RDC, SDC or SRDC")
    tx = Transaction(plan)
    ensure_collection(tx)
    old = tx.find(COLLECTION).node.kind
    if old.text != kind.upper():
        tx.replace_node(old, kind.upper())
    return tx.commit(COLLECTION)


def set_world(plan: Plan, world: str | None) -> Edit:
    """Write, change or take out the `; world:` line."""
    tx, world = Transaction(plan), validate_name(world) if world else None
    if world == plan.world:
        return tx.commit(None)
    header = [comment for comment in plan.comments if comment.span.start < plan.span.start]
    found = [(comment.span, match) for comment in header if (match := _WORLD.fullmatch(comment.text))]
    for span, match in reversed(found):
        if world:
            tx.replace(span.start + match.start(1), span.start + match.end(1), world)
        elif match[2] or not starts_line(plan.text, span.start):
            tx.replace(span.start, span.end, match[2] or "")
        else:
            end = span.end + 1 + plan.text.startswith("\r\n", span.end)
            tx.replace(span.start - len(line_before(plan.text, span.start)), end, "")
    if world and not found:
        if header and re.match(r"[;#]+\s*lap\s*:", header[0].text):
            tx.replace(header[0].span.end, header[0].span.end, f"{tx.newline}; world: {world}")
        else:
            at = int(plan.text.startswith("\ufeff"))
            tx.replace(at, at, f"; world: {world}{tx.newline}")
    return tx.commit(None)
