"""Presents the diagram to screen readers, as a tree with a named item for each row."""

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtGui import QAccessible, QAccessibleEvent, QAccessibleInterface, QWindow
from PySide6.QtWidgets import QAccessibleWidget

from abode.canvas.view import DiagramCanvas
from abode.diagram.index import file_title
from abode.diagram.rows import DiagramRow
from abode.document.view_state import ViewState
from abode.editing.editor import describe_problem


def spoken_name(state: ViewState, row: DiagramRow) -> str:
    """A row in words, such as "drive strike, priority 1, when force_size >= 70, does attack"."""
    guard = state.index.guard_text(row.item)
    if row.kind == "step":
        words = [f"step {state.index.clause_text(row.item.node)}"]
    else:
        words = [f"{row.kind} {row.name}", row.detail, row.rank and f"priority {row.rank}"]
        words.append(guard and f"{'when' if row.target else 'until'} {guard}")
        words += [f"does {row.target.text}" if row.target else "", row.limit, "once" * row.once]
    words += [
        row.file and f"from {file_title(row.file)}",
        "muted" if row.muted else "",
        state.marks.severity_of(row) or "",
    ]
    return ", ".join(filter(None, words))


class AccessibleDiagram(QAccessibleWidget):
    """A canvas's accessible interface. Its children are the rows that are showing, in reading order.

    Qt holds only pointers to the interfaces that are registered with it, so they are kept here until the
    canvas is destroyed, and then Qt deletes them.
    """

    def __init__(self, canvas: DiagramCanvas) -> None:
        super().__init__(canvas, QAccessible.Role.Tree)
        self.canvas = canvas
        self.rows = list(canvas.view_state.rows.values())
        self._children: dict[int, _AccessibleRow] = {}  # by position, so that they outlive each layout
        QAccessible.registerAccessibleInterface(self)
        canvas.setAccessibleName("Diagram")  # any sooner, and Qt would make an interface of its own
        canvas.destroyed.connect(lambda: self._release())
        canvas.view_state.rows_changed.connect(self._on_rows_changed)
        canvas.view_state.selection_changed.connect(self._announce_selection)

    def childCount(self) -> int:
        return len(self.rows)

    def child(self, index: int) -> QAccessibleInterface | None:  # type: ignore[override]
        if not 0 <= index < len(self.rows):
            return None
        if index not in self._children:
            self._children[index] = _AccessibleRow(self, index)
        return self._children[index]

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return child.position if isinstance(child, _AccessibleRow) and child.isValid() else -1

    def childAt(self, x: int, y: int) -> QAccessibleInterface | None:  # type: ignore[override]
        point = self.canvas.viewport().mapFromGlobal(QPoint(x, y))
        card = self.canvas.scene.card_at(self.canvas.to_scene(point))
        return self.child(self.rows.index(card.row)) if card else None

    def focusChild(self) -> QAccessibleInterface | None:  # type: ignore[override]
        row = self.canvas.view_state.row
        return self.child(self.rows.index(row)) if row in self.rows and self.canvas.hasFocus() else None

    def _release(self) -> None:
        while self._children:
            _, child = self._children.popitem()
            QAccessible.deleteAccessibleInterface(child.identifier)

    def _on_rows_changed(self) -> None:
        self.rows = list(self.canvas.view_state.rows.values())
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleEvent(self.canvas, QAccessible.Event.ObjectReorder))

    def _announce_selection(self) -> None:
        if QAccessible.isActive() and (selected := self.focusChild()):
            for kind in QAccessible.Event.NameChanged, QAccessible.Event.Focus:
                QAccessible.updateAccessibility(QAccessibleEvent(selected, kind))


class _AccessibleRow(QAccessibleInterface):
    """Whichever row is at a position in the diagram."""

    def __init__(self, diagram: AccessibleDiagram, position: int) -> None:
        super().__init__()
        self.position = position
        self._diagram = diagram
        self.identifier = QAccessible.registerAccessibleInterface(self)

    @property
    def _row(self) -> DiagramRow | None:
        rows = self._diagram.rows
        return rows[self.position] if self.position < len(rows) else None

    def isValid(self) -> bool:
        return self._row is not None

    def role(self) -> QAccessible.Role:
        return QAccessible.Role.TreeItem

    def text(self, kind: QAccessible.Text) -> str:
        state, row = self._diagram.canvas.view_state, self._row
        if row and kind == QAccessible.Text.Description:
            return " ".join([row.note, *map(describe_problem, state.marks.about(row.item.address))]).strip()
        return spoken_name(state, row) if row and kind == QAccessible.Text.Name else ""

    def state(self) -> QAccessible.State:
        canvas, row, state = self._diagram.canvas, self._row, QAccessible.State()
        if row:
            state.focusable = state.selectable = True
            state.selected = row is canvas.view_state.row or row in canvas.view_state.also_selected
            state.focused = row is canvas.view_state.row and canvas.hasFocus()
            state.expandable = row.foldable
            state.expanded = row.foldable and bool(row.children)
            state.collapsed = row.foldable and not row.children
        return state

    def rect(self) -> QRect:
        canvas, row = self._diagram.canvas, self._row
        if row is None:
            return QRect()
        shown = canvas.transform.mapRect(canvas.scene.cards[row.path].rect).toRect()
        return QRect(canvas.viewport().mapToGlobal(shown.topLeft()), shown.size())

    def parent(self) -> QAccessibleInterface:
        return self._diagram

    def window(self) -> QWindow:
        return self._diagram.window()

    def object(self) -> QObject | None:  # type: ignore[override]
        return None

    def childCount(self) -> int:
        return 0

    def child(self, index: int) -> None:  # type: ignore[override]
        return None

    def childAt(self, x: int, y: int) -> None:  # type: ignore[override]
        return None

    def indexOfChild(self, child: QAccessibleInterface) -> int:
        return -1

    def setText(self, kind: QAccessible.Text, text: str) -> None:
        """A row is edited through its fields."""
