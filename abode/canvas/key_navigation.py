"""The keys that move the selection about the diagram."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from abode.canvas.view import DiagramCanvas
from abode.diagram.rows import DiagramRow

_PAGE_ROWS = 15
_Key = Qt.Key


class KeyNavigation(QObject):
    """An event filter that selects, expands and collapses a canvas's rows from the keyboard."""

    def __init__(self, canvas: DiagramCanvas) -> None:
        super().__init__(canvas)
        self._state = canvas.view_state
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress or not self._state.rows:
            return False
        if event.modifiers() & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier):
            return False
        state, key = self._state, event.key()
        shift, row = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier), state.row
        far = len(state.rows)
        up: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_PageUp: -_PAGE_ROWS, _Key.Key_Home: -far}
        distances = up | {_Key.Key_Down: 1, _Key.Key_PageDown: _PAGE_ROWS, _Key.Key_End: far}
        if key in distances:
            self._move_by(row, distances[key], extending=shift)
        elif key == _Key.Key_Escape and state.focus:
            state.set_focus(None)
        elif key == _Key.Key_Escape:
            state.select(row if state.also_selected or (row and state.address != row.item.address) else None)
        elif row and key in (_Key.Key_Left, _Key.Key_Right):
            self._move_sideways(row, right=key == _Key.Key_Right, deeply=shift)
        elif row and key == _Key.Key_Space:
            state.set_open(row, not row.children, deeply=shift)
        elif row and row.kind != "step" and event.text() in ("[", "]"):
            stops = [None, *dict.fromkeys(clause.address for clause in row.clauses)]
            here = stops.index(state.address) if state.address in stops else 0
            state.select(row, stops[(here + (1 if event.text() == "]" else -1)) % len(stops)])
        else:
            return False
        return True

    def _move_by(self, row: DiagramRow | None, by: int, *, extending: bool) -> None:
        """Move the selection up or down, passing over steps, since they lie side by side."""
        extending = extending and bool(row and row.parent)
        if row and row.parent and extending:
            rows = row.parent.children
        else:
            rows = [one for one in self._state.rows.values() if one.kind != "step" or one is row]
        here = rows.index(row) if row in rows else -1
        go = self._state.extend_to if extending else self._state.select
        go(rows[min(max(here + by, 0), len(rows) - 1)])

    def _move_sideways(self, row: DiagramRow, *, right: bool, deeply: bool) -> None:
        state = self._state
        if row.foldable and (bool(row.children) != right or deeply):
            state.set_open(row, right, deeply=deeply)
        elif row.kind == "step" and row.parent:
            line = [row.parent, *row.parent.children]
            state.select(line[min(line.index(row) + (1 if right else -1), len(line) - 1)])
        elif following := (row.children[0] if row.children else None) if right else row.parent:
            state.select(following)
