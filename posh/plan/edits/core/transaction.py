"""Transactions, which collect the patches of one edit, and the result and the error of an edit."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from posh.diagnostics import quoted
from posh.fileio import encode
from posh.plan.edits.core.addresses import Address, Kind
from posh.plan.edits.core.incremental_parse import reparse
from posh.plan.edits.core.items import Item, items_at, locate
from posh.plan.edits.core.slots import Slot, fragment_at, own_slot, rank_slot, rewrite
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import common_prefix_length, newline_of
from posh.plan.edits.text.patches import Patch, apply
from posh.plan.model import Node, Plan


class EditError(Exception):
    """An edit cannot be made. `str(error)` tells the user why, and `column`, from 1, is in the typed text."""

    def __init__(self, message: str, column: int | None = None) -> None:
        super().__init__(message)
        self.column = column


@dataclass(frozen=True, slots=True)
class Edit:
    """The result of an edit. `plan` is the new plan, with the old one's file, path and encoding.

    Each patch applies to the text that the one before it left. There are none if nothing changed.
    `selected` is where the affected item now is; after a deletion, its neighbour or else its parent.
    """

    patches: tuple[Patch, ...]
    plan: Plan
    selected: Address | None


class Transaction:
    """Collects the patches of one edit. Its methods raise EditError if the edit cannot be made.

    `plan` has the spans of the last `reread`, so change the text from its end backwards, or call that again.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.text = plan.text
        self.newline = newline_of(plan.text)
        self._original = plan
        self._patches: list[Patch] = []
        self._read = 0

    def replace(self, start: int, end: int, text: str) -> None:
        """Put `text` in the place of `[start:end]`."""
        if self.text[start:end] != text:
            self._validate_encoding(text)
            self._patches.append(Patch(start, end, text))
            self.text = apply(self.text, self._patches[-1:])

    def replace_node(self, node: Node, text: str) -> None:
        self.replace(node.span.start, node.span.end, text)

    def rewrite(self, slot: Slot, fragments: Sequence[Fragment], spaced: bool = False) -> list[int]:
        """Put these fragments in the slot, and return the offset at which each one's form starts."""
        text, starts = rewrite(self.text, slot, fragments, self.newline, spaced)
        same = common_prefix_length(self.text, text)
        kept = common_prefix_length(self.text[same:][::-1], text[same:][::-1])
        # A text widget takes CR LF as one character, so a patch must not split them.
        same -= text[same - 1 : same] == "\r"
        kept -= bool(kept) and text[-kept] == "\n"
        self.replace(same, len(self.text) - kept, text[same : len(text) - kept])
        return starts

    def fragment_at(self, slot: Slot) -> Fragment:
        return fragment_at(self.text, slot)

    def reread(self) -> Plan:
        """Parse the text as it now is, and return its plan."""
        if self.text != self.plan.text:
            plan, diagnostics = reparse(self.plan, self._patches[self._read :], self.text)
            errors = [found.message for found in diagnostics if found.severity == "error"]
            if plan is None or errors:
                raise EditError(f"that would break the plan: {errors[0]}")
            self.plan = replace(plan, path=self.plan.path, encoding=self.plan.encoding)
        self._read = len(self._patches)
        return self.plan

    def find(self, address: Address, *kinds: Kind) -> Item:
        """The item at an address. It must not be inside a muted one, and must be of any `kinds` given."""
        item = locate(self.reread(), address)
        if item is None:
            raise EditError(f"the plan has no {describe(address)}")
        if kinds and item.kind not in kinds:
            raise EditError(f"that cannot be done to the {describe(address)}")
        if item.parent and item.parent.muted:
            raise EditError(f"the {describe(address)} is part of something muted; unmute that first")
        return item

    def find_live(self, address: Address, *kinds: Kind) -> Item:
        """The same as `find`, but the item itself must not be muted either."""
        item = self.find(address, *kinds)
        if item.muted:
            raise EditError(f"the {describe(address)} is muted; unmute it first")
        return item

    def split_muted_group(self, address: Address, even_alone: bool = False) -> Item:
        """Find an item. If its group is muted as a whole, first mute each member separately instead."""
        item = self.find(address)
        if not item.group or not item.group.block or (item.group_size == 1 and not even_alone):
            return item
        self.rewrite(rank_slot(item), [self.fragment_at(rank_slot(item)).unmuted()])
        for member in reversed(siblings(self.find(address))):
            if member.rank == item.rank and not member.muted:
                self.rewrite(own_slot(member), [self.fragment_at(own_slot(member)).muted()])
        return self.find(address)

    def commit(self, selected: Address | None) -> Edit:
        """Finish the edit, and select this address."""
        if self.text == self._original.text:
            return Edit((), self._original, selected)
        return Edit(tuple(self._patches), self.reread(), selected)

    def commit_at(self, offset: int, *kinds: Kind) -> Edit:
        """Finish the edit, and select the item of one of these kinds that is at `offset`."""
        found = (item.address for item in items_at(self.reread(), offset) if item.kind in kinds)
        return self.commit(next(found, None))

    def _validate_encoding(self, text: str) -> None:
        try:
            encode(text, self.plan.encoding)
        except UnicodeEncodeError as error:
            char = error.object[error.start]
            name = unicodedata.name(char, f"U+{ord(char):04X}").lower()
            raise EditError(
                f"this file is in {self.plan.encoding.title()}, which has no {quoted(char)} ({name})"
            ) from None


def siblings(item: Item) -> tuple[Item, ...]:
    """The children of an item's parent, itself included. A top-level item has none."""
    return item.parent.children if item.parent else ()


def describe(address: Address) -> str:
    """An address as a message names it, such as "drive 'rest'"."""
    return f"{address.kind} {quoted(address.name)}" if address.name else address.kind
