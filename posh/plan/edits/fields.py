"""Edits of one field: a label, a target, a period, a note, or a setting of the whole plan."""

import re
from dataclasses import replace

from posh.diagnostics import quoted
from posh.plan.edits.add import written_retries
from posh.plan.edits.core.addresses import COLLECTION, Address
from posh.plan.edits.core.items import outline
from posh.plan.edits.core.slots import own_slot, rank_slot
from posh.plan.edits.core.transaction import Edit, EditError, Transaction
from posh.plan.edits.infix import UNITS, parse_period, show_period
from posh.plan.edits.insert import DEFINITIONS, LISTED, MEMBERS, ensure_collection, nils_after
from posh.plan.edits.references import rename
from posh.plan.edits.text.lines import (
    BLANK,
    BREAK,
    indent_step,
    indentation,
    line_before,
    starts_line,
    tokens,
    with_plain_breaks,
)
from posh.plan.edits.validation import checked_name, checked_prose, checked_string
from posh.plan.model import Node, Plan

KINDS = ("DC", "RDC", "SDC", "SRDC")
_WORLD = re.compile(r"[;#]+\s*world\s*:\s*([^\s;#]+)\s*([;#].*)?", re.IGNORECASE)


def set_label(plan: Plan, address: Address, label: str) -> Edit:
    """Of a drive, an element or the collection. A definition is renamed everywhere."""
    draft = Transaction(plan)
    item = draft.find(address, "collection", *MEMBERS, *DEFINITIONS)
    if item.kind in DEFINITIONS:
        return rename(plan, address.name, label)
    if label != item.node.label.text:
        draft.retype(item.node.label, checked_name(label))
    return draft.done_at(item.entry.start, item.kind)


def set_target(plan: Plan, address: Address, target: str) -> Edit:
    draft, target = Transaction(plan), checked_name(target)
    old = draft.find(address, *MEMBERS).node.target
    if target != old.text:
        draft.retype(old, target)
    return draft.done(address)


def set_period(plan: Plan, address: Address, text: str) -> Edit:
    """A drive's period, or a definition's time-out. Java ABODE needs a time-out, so a blank one is 0."""
    draft = Transaction(plan)
    item = draft.live(address, "drive", *DEFINITIONS)
    old, after = (item.node.period, item.node.target) if item.group else (item.node.timeout, item.node.name)
    if text.strip() == show_period(old):
        return draft.done(address)
    new = parse_period(text)
    if old and new:
        if float(new.amount) != old.amount.value:
            draft.retype(old.amount, new.amount)
        if UNITS.get(old.unit.text) != UNITS[new.unit]:
            draft.retype(old.unit, new.unit)
    else:
        _set_optional(draft, old, after, new.lap if new else "" if item.group else "(seconds 0)")
    return draft.done(address)


def set_retries(plan: Plan, address: Address, retries: int | None) -> Edit:
    """None or 0 is no limit."""
    draft, written = Transaction(plan), written_retries(retries)
    element = draft.live(address, "element").node
    if (retries or None) != element.limit:
        _set_optional(draft, element.retries, element.target, written)
    return draft.done(address)


def _set_optional(draft: Transaction, old: Node | None, after: Node, new: str) -> None:
    if old and new:
        draft.retype(old, new)
    elif old:
        _remove(draft, old)
    elif nils := nils_after(draft.text, after.span.end):
        draft.replace(*nils[0], new)
    else:
        draft.replace(after.span.end, after.span.end, f" {new}")


def _remove(draft: Transaction, node: Node) -> None:
    """With the white space before it, unless that ends a comment."""
    before = draft.text[: node.span.start].rstrip()
    commented = starts_line(draft.text, node.span.start) and re.search(
        "[;#]", line_before(before, len(before))
    )
    draft.replace(node.span.start if commented else len(before), node.span.end, "")


def set_note(plan: Plan, address: Address, text: str) -> Edit:
    """Written as `;` lines above the item, less any white space at their ends.

    They take the place of a note that was a string in the form, which Java ABODE cannot read.
    """
    draft = Transaction(plan)
    lines = [line.rstrip() for line in checked_prose(text).rstrip().split("\n")] if text.strip() else []
    item = draft.find(address, "collection", *LISTED)
    if item.note in ("\n".join(lines), text):
        return draft.done(address)
    item = draft.separate(address, even_alone=item.head is not item.group)
    if string := getattr(item.node, "note", None):
        _remove(draft, draft.live(address).node.note or string)
        item = draft.find(address)
    slot = rank_slot(item) if item.head is item.group else own_slot(item)
    notes = "".join(f"; {line}".rstrip() + draft.newline for line in lines)
    draft.rewrite(slot, [replace(draft.lift(slot), notes=notes)])
    if _count(draft.reread(), address) != _count(plan, address):
        raise EditError("this note would be read back as a muted item; start that line with a word")
    return draft.done(address)


def _count(plan: Plan, address: Address) -> int:
    return len(Transaction(plan).find(address.parent).children if address.parent else outline(plan))


def documentation_of(plan: Plan) -> tuple[str, str, str]:
    """The title, the author and the notes."""
    old = plan.documentation
    strings = (old.title, old.author, old.notes) if old else (None, None, None)
    title, author, notes = (with_plain_breaks(string.text) if string else "" for string in strings)
    return title, author, notes


def set_documentation(plan: Plan, title: str, author: str, notes: str) -> Edit:
    draft, old, typed = Transaction(plan), plan.documentation, (title, author, notes)
    if typed == documentation_of(plan):
        return draft.done(None)

    def written(text: str) -> str:
        return '"' + checked_string(text).replace("\n", draft.newline) + '"'

    if old is None:
        at = plan.span.start + 1
        first = next(tokens(plan.text, at, plan.span.end))
        alone = starts_line(plan.text, first.start()) and first[0] == "("
        indent = indentation(plan.text, first.start()) if alone else indent_step(plan.text)
        end = "" if re.match(f"{BLANK}*{BREAK}", plan.text[at:]) else draft.newline + indent
        draft.replace(at, at, f"{draft.newline}{indent}(documentation {' '.join(map(written, typed))}){end}")
        return draft.done(None)
    last = list(tokens(plan.text, old.span.start, old.span.end))[-2].end()
    fields = zip((old.title, old.author, old.notes), documentation_of(plan), typed, strict=True)
    for string, shown, text in reversed(list(fields)):
        if string is None:
            draft.replace(last, last, f" {written(text)}")
        elif text != shown:
            draft.retype(string, written(text))
    return draft.done(None)


def set_kind(plan: Plan, kind: str) -> Edit:
    """DC, RDC, SDC or SRDC."""
    if kind.upper() not in KINDS:
        raise EditError(f"{quoted(kind)} is not a kind of collection; use DC, RDC, SDC or SRDC")
    draft = Transaction(plan)
    ensure_collection(draft)
    old = draft.find(COLLECTION).node.kind
    if old.text != kind.upper():
        draft.retype(old, kind.upper())
    return draft.done(COLLECTION)


def set_world(plan: Plan, world: str | None) -> Edit:
    """Write, change or take out the `; world:` line."""
    draft, world = Transaction(plan), checked_name(world) if world else None
    if world == plan.world:
        return draft.done(None)
    header = [comment for comment in plan.comments if comment.span.start < plan.span.start]
    found = [(comment.span, match) for comment in header if (match := _WORLD.fullmatch(comment.text))]
    for span, match in reversed(found):
        if world:
            draft.replace(span.start + match.start(1), span.start + match.end(1), world)
        elif match[2] or not starts_line(plan.text, span.start):
            draft.replace(span.start, span.end, match[2] or "")
        else:
            end = span.end + 1 + plan.text.startswith("\r\n", span.end)
            draft.replace(span.start - len(line_before(plan.text, span.start)), end, "")
    if world and not found:
        if header and re.match(r"[;#]+\s*lap\s*:", header[0].text):
            draft.replace(header[0].span.end, header[0].span.end, f"{draft.newline}; world: {world}")
        else:
            at = int(plan.text.startswith("\ufeff"))
            draft.replace(at, at, f"; world: {world}{draft.newline}")
    return draft.done(None)
