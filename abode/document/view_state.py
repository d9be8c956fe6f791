"""The state that all the views of one document share: rows, selection, folds and focus."""

from itertools import takewhile
from operator import eq

from PySide6.QtCore import QObject, Signal

from abode.diagram.folds import MAX_DEPTH, Folds, RowPath, key_of
from abode.diagram.index import DEFINITIONS, ItemIndex, call_of, file_of, name_of, owner_of
from abode.diagram.layouts.debug_room import reserve_debug_room
from abode.diagram.problems import ProblemMarks
from abode.diagram.rows import DiagramRow, unfold
from abode.document.document import Document
from abode.language.vocabulary import Vocabulary
from abode.library.loader import LibraryLoader
from posh.diagnostics import Diagnostic
from posh.plan.edits import Address, Item
from posh.plan.model import Plan


class ViewState(QObject):
    """A document's diagram rows, selection, folds, focused definition, libraries and problem marks.

    `address` is the selected item, and `row` is the row that shows it. A clause's row is that of its owner.
    """

    rows_changed = Signal()
    selection_changed = Signal()
    marks_changed = Signal()
    folds_changed = Signal()

    def __init__(self, document: Document, folds: Folds) -> None:
        super().__init__(document)
        self.document = document
        self.libraries = LibraryLoader(self)
        self.folds = folds
        self.index = ItemIndex(document.plan)
        self.marks = ProblemMarks()
        self.focus: Address | None = None
        self.roots: list[DiagramRow] = []
        self.rows: dict[RowPath, DiagramRow] = {}
        self.address: Address | None = None
        self.row: DiagramRow | None = None
        self.also_selected: list[DiagramRow] = []  # the other rows of a selected range
        self._checking = self._debugging = False
        self._numbers: frozenset[str] = frozenset()
        document.checker = self._diagnose
        document.plan_changed.connect(self._on_plan_changed)
        document.checked.connect(self._on_checked)
        self.libraries.changed.connect(self._on_libraries_changed)
        self._unfold()

    @property
    def item(self) -> Item | None:
        """The selected item, if there is one."""
        return self.locate(self.address)

    @property
    def file(self) -> str:
        """The key of the used file that the selection is in, or nothing if it is in the plan itself."""
        return file_of(self.address)

    @property
    def selection(self) -> list[Address]:
        """Everything selected, in the plan's order."""
        if not (self.also_selected and self.row and self.row.parent):
            return [self.address] if self.address else []
        rows = [self.row, *self.also_selected]
        return [row.item.address for row in self.row.parent.children if row in rows]

    @property
    def vocabulary(self) -> Vocabulary:
        """The names that the plan can use just now."""
        return Vocabulary(self.index, self.libraries)

    def locate(self, address: Address | None) -> Item | None:
        """The item at an address in the plan or a file that it uses, if there is one."""
        return self.index.locate(address) if address else None

    def select(self, row: DiagramRow | None, clause: Address | None = None) -> None:
        """Select a row, or one clause in it, or with None nothing."""
        self.row, self.address, self.also_selected = row, clause or (row.item.address if row else None), []
        self.selection_changed.emit()

    def extend_to(self, row: DiagramRow) -> None:
        """Select the range of siblings from where the selection began to this row."""
        start = self.also_selected[0] if self.also_selected else self.row
        can_range = row.kind in ("drive", "element", "step")
        if not (can_range and start and row.parent and start.parent is row.parent):
            self.select(row)
            return
        siblings = row.parent.children
        first, last = siblings.index(start), siblings.index(row)
        self.row, self.address = row, row.item.address
        self.also_selected = siblings[first : last : 1 if first < last else -1]
        self.selection_changed.emit()

    def reveal(self, address: Address) -> None:
        """Select an item at its row nearest to the selection, expanding whatever hides it."""
        item = self.locate(owner_of(address))
        if item is None:
            return
        row = self._nearest(item.address)
        caller = self.rows.get(self.row.path) if self.row else None
        if row is None:
            path = self._expand_to(item, caller)
            self._unfold()
            self.folds_changed.emit()
            row = self.rows.get(path)
        self.select(row, address if address.kind == "clause" and self.locate(address) else None)

    def set_open(self, row: DiagramRow, is_open: bool, *, deeply: bool = False) -> None:
        """Expand or collapse a row and, if `deeply`, everything beneath it."""
        if row.unreachable:
            self.folds.overrides[row.path] = is_open
            self._refold()
        if not (row.target and row.target.definition):
            return
        if is_open and len(row.path) > 2 * MAX_DEPTH - 1:
            self.set_focus(row.target.definition.address)
            return
        self.folds.overrides[row.path] = is_open
        if deeply and is_open:
            opened = unfold(self.index, Folds(MAX_DEPTH), row.target.definition)[0]
            expanded = (one for one in opened.walk() if one.foldable and one.children)
            self.folds.overrides |= {row.path + one.path: True for one in expanded}
        elif deeply:
            self.folds.overrides |= {one.path: False for one in row.walk() if one.foldable}
        self._refold()

    def open_to(self, depth: int) -> None:
        """Forget all folds, and expand every row to a depth."""
        unused = (root for root in self.index.roots if root.kind in DEFINITIONS)
        self.folds = Folds(depth, {(key_of(root.address),): False for root in unused if depth == 0})
        self._refold()

    def set_focus(self, address: Address | None) -> None:
        """Show only one definition, or with None the whole plan."""
        self.focus, was = address, self.address
        self._unfold()
        if wanted := address or was:
            self.reveal(wanted)

    def export_roots(self) -> list[DiagramRow]:
        """New rows, folded and focused as on screen, with no room reserved for the debugger."""
        return unfold(self.index, self.folds, self.locate(self.focus))

    def set_debugging(self, debugging: bool) -> None:
        """Set whether the rows reserve room for the debugger's overlay."""
        self._debugging = debugging
        self._unfold()
        self._keep_selection()

    def search(self, text: str) -> list[Address]:
        """The items that mention some text, whether they are folded away or not."""

        def words(item: Item) -> str:
            does = self.index.clause_text(call) if (call := call_of(item)) else ""
            return f"{name_of(item)}\n{does}\n{self.index.guard_text(item)}\n{item.note}".lower()

        return [item.address for item in self.index.everything() if text and text.lower() in words(item)]

    def _expand_to(self, item: Item, caller: DiagramRow | None) -> RowPath:
        """Open the folds on a route to an item, through `caller` if possible. Returns its row's path."""
        called = caller.target.definition if caller and caller.target else None
        below = self.index.route(item, called) if called else None
        if caller and below:
            path, route = caller.path, below
            self.folds.overrides[path] = True
        else:
            within = self.index.route(item, focus) if (focus := self.locate(self.focus)) else None
            self.focus = self.focus if within else None
            path, route = (), within or self.index.route(item) or []
        if not route or len(path) + len(route) > 2 * MAX_DEPTH - 2:
            path, route = (), [item.parent, item] if item.parent else [item]
            self.focus = route[0].address
        for step in route:
            path = (*path, key_of(step.address))
            if (step.parent or path in self.folds.overrides) and step is not route[-1]:
                self.folds.overrides[path] = True
        return path

    def _nearest(self, address: Address) -> DiagramRow | None:
        last = self.row.path if self.row else ()

        def closeness(row: DiagramRow) -> tuple[int, int]:
            shared = sum(takewhile(bool, map(eq, last, row.path)))
            return shared, -abs(len(row.path) - len(last))

        key = key_of(address)
        showing = (row for path, row in self.rows.items() if path[-1] == key and row.item.address == address)
        return max(showing, key=closeness, default=None)

    def _unfold(self) -> None:
        focus = self.locate(self.focus)
        self.focus = focus.address if focus else None
        self.roots = self.export_roots()
        if self._debugging:
            reserve_debug_room(self.roots)
        self.rows = {row.path: row for root in self.roots for row in root.walk()}
        self.rows_changed.emit()

    def _refold(self) -> None:
        self._unfold()
        self._keep_selection()
        self.folds_changed.emit()

    def _keep_selection(self) -> None:
        """Select the same row after a rebuild, or else its nearest ancestor that is still there."""
        path = self.row.path if self.row else ()
        row = next((self.rows[path[:n]] for n in range(len(path), 0, -1) if path[:n] in self.rows), None)
        is_clause = self.address and self.address.kind == "clause" and self.item and row and row.path == path
        self.select(row, self.address if is_clause else None)

    def _on_plan_changed(self, selected: Address | None) -> None:
        self.index = ItemIndex(self.document.plan, self._numbers)
        self._unfold()
        if selected and self.locate(owner_of(selected)):
            self.reveal(selected)
        else:
            self._keep_selection()

    def _diagnose(self, plan: Plan) -> list[Diagnostic]:
        self._checking = True
        try:
            self.libraries.follow(plan, self.index.name_counts.keys() - self.index.definitions.keys())
        finally:
            self._checking = False
        return self.libraries.diagnose(plan)

    def _on_libraries_changed(self) -> None:
        numbers = frozenset(entry.name for entry in self.libraries.inventory.entries if entry.is_number)
        if numbers != self._numbers:
            self._numbers = numbers
            self._on_plan_changed(None)
        if not self._checking:
            self.document.check()

    def _on_checked(self) -> None:
        if self.document.plan and not self.document.broken:
            self.marks = ProblemMarks.of(self.index, self.document.problems)
        self.marks_changed.emit()
