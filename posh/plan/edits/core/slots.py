"""Slots: the places of forms in a list. Reads a form from one, or writes others there with tidy layout."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from posh.plan.edits.core.items import Item, ListEntry
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import (
    BLANK,
    BREAK,
    line_after,
    line_before,
    margin,
    space_between,
    starts_line,
)

Layout = Literal["definition", "group", "member", "inline"]

_JOINT = rf"(?P<gap>{BLANK}*)\\{BLANK}*(?:{BREAK}{BLANK}*+(?![;#](?!~ )))?"
_AFTER_MUTED = re.compile(rf" \\ instead:|{_JOINT}")
_TRAILER = rf"(?P<trailer>{BLANK}*[;#](?!~ )[^\r\n]*)"
_TAIL = re.compile(f"(?P<closer>){_TRAILER}")
_MEMBER_TAIL = re.compile(rf"(?P<closer>(?:{BLANK}*\))?)(?:{_TRAILER}|(?={BLANK}*[\r\n]))")
_BLANK_BELOW = re.compile(f"{BLANK}*{BREAK}{BLANK}*{BREAK}")
_BLANK_ABOVE = re.compile(rf"{BREAK}{BLANK}*{BREAK}{BLANK}*\Z")
_LIST_START = re.compile(r"\((?:drives|elements)?\s*\Z", re.IGNORECASE)
_NEXT_FORM = re.compile(rf"\s*(?P<notes>(?:[;#]++(?!~ |\s*\()[^\r\n]*{BREAK}{BLANK}*)*)(?=[^\s;#]|;~ )")
_NEARBY = 400


@dataclass(frozen=True, slots=True)
class Slot:
    """The place of a form in the text: its notes are `[top:head]`, and the form is `[start:end]`."""

    top: int
    head: int
    start: int
    end: int
    layout: Layout
    mark: str = ""

    def shifted(self, by: int) -> "Slot":
        return Slot(self.top + by, self.head + by, self.start + by, self.end + by, self.layout, self.mark)


def _slot(entry: ListEntry, head: ListEntry, layout: Layout) -> Slot:
    top = above[0].span.start if (above := head.above) else head.start
    return Slot(top, head.start, entry.start, entry.end, layout, entry.block.mark if entry.block else "")


def own_slot(item: Item) -> Slot:
    """The slot of an item alone, without its group's brackets."""
    return _slot(item.entry, item.head, "member" if item.group else "inline" if item.parent else "definition")


def rank_slot(item: Item) -> Slot:
    """The slot of an item's whole priority group, or its own if its kind has no groups."""
    return _slot(item.group, item.group, "group") if item.group else own_slot(item)


def whole_slot(item: Item) -> Slot:
    """The slot of an item, with its group's brackets if it is the only member."""
    return rank_slot(item) if item.group_size == 1 else own_slot(item)


def _tail(text: str, slot: Slot) -> tuple[str, str, str]:
    """The group's bracket if that ends the form's line, the form's trailer, and the rest of the text."""
    rest = text[slot.end :]
    if slot.mark and (joint := _AFTER_MUTED.match(rest)):
        rest = (joint["gap"] or "") + rest[joint.end() :]
    tail = (_MEMBER_TAIL if slot.layout == "member" else _TAIL).match(rest)
    return (tail["closer"], tail["trailer"] or "", rest[tail.end() :]) if tail else ("", "", rest)


def trailer_end(text: str, slot: Slot) -> int:
    """The offset at which the comment after a form ends, or else the form."""
    return len(text) - len(_tail(text, slot)[2])


def fragment_at(text: str, slot: Slot) -> Fragment:
    """The form in a slot, with its comments."""
    body, notes = text[slot.start : slot.end], text[slot.top : slot.head]
    return Fragment(body, margin(text, slot.start), notes, _tail(text, slot)[1], slot.mark)


def rewrite(
    text: str, slot: Slot, fragments: Sequence[Fragment], newline: str, spaced: bool = False
) -> tuple[str, list[int]]:
    """The text with these fragments in the slot, and the offset at which each one's form starts."""
    if not fragments:
        return _cut(text, slot), []
    closer, _, rest = _tail(text, slot)
    edge, done, starts = margin(text, slot.start), text[: slot.top], []
    following = line_after(rest, 0).strip()
    alone = not following or (following[0] == ")" and starts_line(text, slot.start))
    inline = slot.layout == "inline" and not alone
    for index, fragment in enumerate(fragments):
        if index == 0:
            if fragment.notes and not starts_line(text, slot.top):
                done = done.rstrip(" \t") + newline + margin(text, slot.head)
            done += fragment.notes_at(margin(text, slot.head)) + text[slot.head : slot.start]
        elif inline and not fragments[index - 1].trailer and not fragment.notes:
            done += f" \\{newline}{edge}" if fragments[index - 1].mark else " "
        else:
            done += (
                fragments[index - 1].trailer + newline * (2 if spaced else 1) + edge + fragment.notes_at(edge)
            )
        body = fragment.at(edge).body
        done += space_between(done, body)
        starts.append(len(done))
        done += body
    last = fragments[-1]
    if last.trailer and following:
        return done + last.trailer + newline + edge + rest.lstrip(" \t"), starts
    rest = closer + last.trailer + rest
    if last.mark and (closer or following):
        live = rest.lstrip(" \t")
        under = edge.removesuffix(" ") if closer else edge
        return f"{done}{rest[: len(rest) - len(live)]}\\{newline}{under}{live}", starts
    return done + space_between(done, rest) + rest, starts


def is_spaced(text: str, slot: Slot, before: bool) -> bool:
    """Whether a new neighbour on that side should have a blank line between it and this form."""
    rest, earlier = _tail(text, slot)[2], text[max(slot.top - _NEARBY, 0) : slot.top]
    above, below = bool(_BLANK_ABOVE.search(earlier)), bool(_BLANK_BELOW.match(rest))
    if slot.layout != "group":
        return slot.layout == "definition" and (above or below)
    if before:
        return below if _LIST_START.search(earlier) else above
    return above if rest.lstrip().startswith(")") else below


def _cut(text: str, slot: Slot) -> str:
    closer, _, rest = _tail(text, slot)
    opener = text[slot.head : slot.start]
    before, after = text[: slot.top] + opener, closer + rest
    lead, following = line_before(before, len(before)), line_after(after, 0).strip()
    if not lead.strip() and not following:
        return _without_line(before, after)
    if not lead.strip():
        above = before.rstrip()
        # A bracket that closed on this line moves up, unless a comment there would swallow it.
        if following[0] == ")" and not re.search("[;#]", line_before(above, len(above))):
            return above + after
        return before + after.lstrip(" \t")
    if not following and lead.rstrip().endswith("(") and (form := _NEXT_FORM.match(after)):
        notes = Fragment("", notes=form["notes"]).notes_at(margin(text, slot.head))
        if opener or not notes:
            return text[: slot.top] + notes + opener + after[form.end() :]
    if not following or following[0] == ")":
        return before.rstrip(" \t") + after
    after = after.lstrip(" \t")
    return before + space_between(before, after) + after


def _without_line(before: str, after: str) -> str:
    """Join two texts over the emptied line between them, and leave no needless blank line."""
    above, below = _BLANK_ABOVE.search(before[-_NEARBY:]), _BLANK_BELOW.match(after)
    first = _LIST_START.search(before[-_NEARBY:])
    before = before[: len(before) - len(line_before(before, len(before)))]
    after = re.sub(f"^{BLANK}*{BREAK}", "", after)
    if below and (above or first):
        return before + re.sub(f"^{BLANK}*{BREAK}", "", after)
    if above and after.lstrip().startswith(")"):
        return before[:-_NEARBY] + re.sub(rf"{BLANK}*{BREAK}\Z", "", before[-_NEARBY:]) + after
    return before + after
