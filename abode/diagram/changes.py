"""Marks on the diagram what differs from another version of the plan."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QRectF

from abode.diagram.index import DECLARATIONS, DEFINITIONS, ItemIndex, name_of, owner_of
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Label, Line, Shape
from abode.style.theme import Face, elided, width_of
from posh.plan.diff import Change, diff_plans
from posh.plan.edits import COLLECTION, Address, Item, show_clause
from posh.plan.traversal import leaves
from posh.source import Span

INKS = {"added": "good", "removed": "error", "moved": "running", "changed": "running"}
SIGNS = {"added": "+", "removed": "\N{MINUS SIGN}", "moved": "↕", "changed": "~"}
_MIN_NOTE_WIDTH = 56
_LINE_HEIGHT = 28


class Wording(NamedTuple):
    """What the marks call an item that is only here, one that is only in the other version, and its value."""

    added: str = "new"
    removed: str = "removed"
    other: str = "was"


class ChangeMarks:
    """The changes from an old plan to the one in `index`, by the addresses of the rows that show them.

    `places` has an address for each of `changes`. That of a removed item is its neighbour's or its owner's.
    """

    def __init__(self, old: ItemIndex, index: ItemIndex, wording: Wording) -> None:
        assert old.plan and index.plan
        self.changes = diff_plans(old.plan, index.plan)
        self.places: list[Address] = []
        self._old, self._index, self._wording = old, index, wording
        self._kinds: dict[Address, str] = {}
        self._notes: dict[Address, list[str]] = {}
        self._new_tests: dict[Address, list[str]] = {}
        self._gaps: dict[tuple[Address, bool], list[str]] = {}  # by a row, and whether they were above it
        self._beneath: Counter[Address] = Counter()
        self._about: dict[Address, list[Change]] = {}
        for change in self.changes:
            place = self._add_removal(change) if change.kind == "removed" else self._add(change)
            self.places.append(place)
            self._about.setdefault(place, []).append(change)
            self._beneath.update(self._definitions_above(place))

    def about(self, address: Address) -> list[Change]:
        """The changes that the row at an address shows."""
        return self._about.get(address, [])

    def shapes(self, card: Card) -> Iterator[Shape]:
        """The shapes to paint over a card."""
        address, rect = card.row.item.address, card.rect
        kind, notes = self._kinds.get(address), self._notes.get(address, [])
        if hidden := self._hidden_by(card.row):
            notes = [*notes, f"{hidden} change{'s' * (hidden > 1)} inside"]
        if kind:
            yield Box(rect, INKS[kind], None, 5, alpha=0.11)
        if (kind or hidden) and card.row.kind not in ("step", *DECLARATIONS):
            yield from _sign(rect, kind or "changed", solid=kind is not None)
        for chip, place in card.tests if address in self._new_tests else ():
            if show_clause(chip.node) in self._new_tests[address]:
                yield Box(place, None, "running", place.height() / 2)
        if notes:
            yield from _note(card, "; ".join(notes), INKS[kind or "changed"])

    def gaps(self, card: Card) -> Iterator[Shape]:
        """The shapes that say what was removed from just above or below a card. They overlap the next."""
        rect = card.rect
        for is_above, y in (True, rect.top() - 1), (False, rect.bottom() + 1):
            if names := self._gaps.get((card.row.item.address, is_above)):
                yield Line(((rect.left(), y), (rect.right(), y)), "error", 1.5)
                words = f"{self._wording.removed}: {', '.join(names)}"
                yield from _pill(rect.left() + 26, y, words, rect.width() - 38, "error")

    def _add(self, change: Change) -> Address:
        item = _item_at(self._index, change.new_span)
        address, other = item.address if item else COLLECTION, self._wording.other
        self._kinds.setdefault(address, change.kind)
        if change.kind == "added":
            note = self._wording.added
        elif change.kind == "moved":
            note = f"{other} in place {change.old}"
        elif change.address is None:
            note = f"{change.field} {other} {change.old or 'not set'}"
        else:
            note = f"{other} {change.old}" if change.old else f"{self._wording.added}: {change.field}"
            was = _item_at(self._old, change.old_span)
            if item and was and change.field in ("trigger", "goal"):
                before, after = _tests(self._old, was), _tests(self._index, item)
                self._new_tests[address] = new = [one for one in after if one not in before]
                if gone := [one for one in before if one not in after]:
                    note = f"{other if new else self._wording.removed + ':'} {', '.join(gone)}"
                elif new:
                    note = f"{self._wording.added}: {', '.join(new)}"
        notes = self._notes.setdefault(address, [])
        notes += [note] * (note not in notes)
        return address

    def _add_removal(self, change: Change) -> Address:
        was = _item_at(self._old, change.old_span)
        owner = self._counterpart(was.parent) if was and was.parent else None
        if was and was.parent and owner and was.kind != "step":
            # It is shown beside the nearest of its old neighbours that is still there.
            rows, siblings = {name_of(one): one.address for one in owner.children}, was.parent.children
            at = [one.address for one in siblings].index(was.address)
            for neighbours, is_above in (siblings[at + 1 :], True), (siblings[:at][::-1], False):
                if address := next(filter(None, (rows.get(name_of(one)) for one in neighbours)), None):
                    self._gaps.setdefault((address, is_above), []).append(name_of(was))
                    return address
        address = owner.address if owner else COLLECTION
        self._kinds.setdefault(address, "changed")
        name = change.old if was and was.kind == "step" else name_of(was) if was else change.element
        self._gaps.setdefault((address, False), []).append(name)
        return address

    def _counterpart(self, owner: Item) -> Item | None:
        if owner.kind not in DEFINITIONS:
            return self._index.locate(COLLECTION)
        renamed = {one.old: one.new for one in self.changes if one.field == "name"}
        return self._index.definitions.get(renamed.get(name_of(owner), name_of(owner)))

    def _definitions_above(self, address: Address) -> set[Address]:
        while address.parent and address.parent.kind != "use":
            address = address.parent
        found, waiting = set(), [address]
        while waiting:
            if (top := waiting.pop()) not in found:
                found.add(top)
                waiting += self._index.callers.get(top, [])
        return found

    def _hidden_by(self, row: DiagramRow) -> int:
        if row.children or row.silenced or not row.foldable:
            return 0
        hidden = row.target.definition if row.target else row.item
        return self._beneath[hidden.address] if hidden else 0


def _item_at(index: ItemIndex, span: Span | None) -> Item | None:
    address = index.address_at(span.start, span.file) if span else None
    return index.locate(owner_of(address)) if address else None


def _tests(index: ItemIndex, item: Item) -> list[str]:
    return [show_clause(one) for one in leaves(test for test, muted in index.tests_of(item) if not muted)]


def _sign(rect: QRectF, kind: str, *, solid: bool) -> Iterator[Shape]:
    """A disc in the margin, which tells the kinds apart with no help from colour."""
    x, y, ink = rect.left() - 8, rect.top() + min(rect.height(), _LINE_HEIGHT) / 2, INKS[kind]
    yield Box(QRectF(x - 6.5, y - 6.5, 13, 13), ink if solid else "card", ink, 6.5)
    face: Face = "badge" if kind == "moved" else "code_bold"
    yield Label(
        x - width_of(SIGNS[kind], face) / 2, y - 0.5, SIGNS[kind], face, "on_accent" if solid else ink
    )


def _note(card: Card, words: str, ink: str) -> Iterator[Shape]:
    """Words in the widest empty stretch of a card or, if there is no room, on its top edge."""
    rect, stretches = card.rect, []
    boxes = [one.rect for one in card.shapes if isinstance(one, Box) and one.rect.height() < _LINE_HEIGHT - 2]
    labels = [one for one in card.shapes if isinstance(one, Label) and one.text]
    boxes += [QRectF(one.x, one.y - 6, width_of(one.text, one.face), 12) for one in labels]
    boxes += [one.rect for one in card.spots if one.part in ("fold", "note")]
    boxes.append(QRectF(card.marker[0] - 1, card.marker[1] - 6, 2, 12))
    for y in dict.fromkeys(round(one.y) for one in labels if rect.top() < one.y < rect.bottom()):
        taken = sorted(
            (one.left(), one.right()) for one in boxes if one.top() < y + 5 and one.bottom() > y - 5
        )
        edge = rect.left()
        for (_, right), (left, _) in pairwise([*taken, (rect.right(), rect.right())]):
            edge = max(edge, right)
            stretches.append((left - edge - 22, edge + 14, y))
    room, x, y = max(stretches, default=(0, 0, 0))
    has_steps = card.row.kind == "pattern" and card.row.children  # which are cards of their own, over this
    if room >= min(_MIN_NOTE_WIDTH, width_of(words, "small")) and not has_steps:
        yield Label(x, y, elided(words, "small", room), "small", ink)
    else:
        yield from _pill(rect.left() + 6, rect.top() - 1, words, rect.width() - 12, ink)


def _pill(x: float, y: float, words: str, room: float, ink: str) -> Iterator[Shape]:
    words = elided(words, "badge", room - 10)
    yield Box(QRectF(x, y - 6, width_of(words, "badge") + 10, 12), ink, None, 6)
    yield Label(x + 5, y, words, "badge", "on_accent")
