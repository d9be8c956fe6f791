"""Transactions, which collect the patches of one edit, and the result of an edit."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from posh.diagnostics import quoted
from posh.fileio import encode
from posh.plan.edits.core.addresses import Address, Kind
from posh.plan.edits.core.items import Item, items_at, locate
from posh.plan.edits.core.rereading import reread_syntax
from posh.plan.edits.core.slots import Slot, fragment_at, own_slot, rank_slot, rewrite
from posh.plan.edits.core.versions import first_difference, upgrade_patches
from posh.plan.edits.errors import EditError, first_error
from posh.plan.edits.text.fragments import Fragment
from posh.plan.edits.text.lines import common_prefix_length, newline_of
from posh.plan.edits.text.patches import Patch, apply, last_first, replacement
from posh.plan.model import Node, Plan
from posh.plan.reader import Folder, link_plan
from posh.plan.used_files import path_of


@dataclass(frozen=True, slots=True)
class Edit:
    """The result of an edit. `plan` is the new plan, with the old one's file, path and encoding.

    Each patch applies to the text that the one before it left. There are none if nothing changed.
    `selected` is where the affected item now is; after a deletion, its neighbour or else its parent.
    """

    patches: tuple[Patch, ...]
    plan: Plan
    selected: Address | None


class KnownFiles:
    """The files that a plan in `file` may use: the known `texts`, by full path, or else the disk's."""

    def __init__(self, file: str, texts: dict[Path, str]) -> None:
        self.file, self.texts = file, texts

    def path(self, key: str) -> Path:
        """The full path of the file that has this key."""
        return full_path(path_of(key, self.file))

    def __getitem__(self, key: str) -> str:
        known = self.texts.get(self.path(key))
        return Folder(self.file)[key] if known is None else known


def full_path(path: str | os.PathLike[str]) -> Path:
    """A path made absolute without following links, since the path of a `use` does not follow them."""
    return Path(os.path.normpath(Path(path).absolute()))


class Transaction:
    """Collects the patches of one edit. Its methods raise EditError if the edit cannot be made.

    `plan` has the spans of the last `reread`, so change the text from its end backwards, or call that again.
    Until `link` or `commit`, only the syntax has to be right.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.text = plan.text
        self.newline = newline_of(plan.text)
        self.files = KnownFiles(
            plan.file, {full_path(path_of(one.key, plan.file)): one.text for one in plan.used}
        )
        self._original = self._linked = plan
        self._patches: list[Patch] = []

    def replace(self, start: int, end: int, text: str) -> None:
        """Put `text` in the place of `[start:end]`."""
        if self.text[start:end] != text:
            self._validate_encoding(text)
            self._patches.append(Patch(start, end, text))
            self.text = apply(self.text, self._patches[-1:])

    def replace_node(self, node: Node, text: str) -> None:
        """Put `text` in a node's place."""
        self.apply([replacement(self.text, node.span, text)])

    def apply(self, patches: Iterable[Patch]) -> None:
        """Make patches that do not overlap, and that all have the offsets of the text as it now is."""
        for patch in last_first(patches):
            self.replace(patch.start, patch.end, patch.text)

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
            old = self.plan
            plan, diagnostics = reread_syntax(old, self.text, old.file)
            if (error := first_error(diagnostics)) or plan is None:
                raise EditError(f"that would break the plan: {error}")
            self.plan = replace(
                plan, path=old.path, encoding=old.encoding, used=old.used, imported=old.imported
            )
        return self.plan

    def link(self) -> Plan:
        """The same as `reread`, but it also follows the plan's uses, and checks that its parts fit."""
        if self.reread() is not self._linked:
            plan, diagnostics = link_plan(self.plan, self.files)
            if error := first_error(diagnostics):
                raise EditError(f"that would break the plan: {error}")
            self.plan = self._linked = plan
        return self.plan

    def move_to(self, file: str) -> None:
        """Make this the plan of another file, from whose folder its uses then count."""
        self.plan, self.files.file = replace(self.plan, file=file, path=Path(file)), file

    def raise_version(self) -> None:
        """Put the plan into version 2 of the language, unless it is. All that it says keeps its meaning."""
        old = self.reread()
        if old.version > 1:
            return
        self.apply(upgrade_patches(old, self.newline))
        if line := first_difference(old, self.text):
            cause = f"line {line} would not mean what it does"
            raise EditError(f"that needs version 2, in which {cause}; change that line first")
        self.reread()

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
        if (self.text, self.plan.file) == (self._original.text, self._original.file):
            return Edit((), self._original, selected)
        plan = self.link()
        return Edit(tuple(self._patches), plan, selected)

    def commit_at(self, offset: int, *kinds: Kind) -> Edit:
        """Finish the edit, and select the item of one of these kinds that is at `offset`."""
        return self.commit(self.address_at(offset, *kinds))

    def address_at(self, offset: int, *kinds: Kind) -> Address | None:
        """The address of the item of one of these kinds that is at `offset`."""
        return next((item.address for item in items_at(self.reread(), offset) if item.kind in kinds), None)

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
    name = f"${address.name}" if address.kind == "constant" else address.name
    return f"{address.kind} {quoted(name)}" if name else address.kind
