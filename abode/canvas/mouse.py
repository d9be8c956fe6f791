"""The mouse on the diagram: selecting, folding, dragging, panning and tool tips."""

from html import escape

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from abode.canvas.view import DiagramCanvas
from abode.diagram.index import call_of, file_title, name_of, target_of
from abode.diagram.rows import DiagramRow
from abode.diagram.scene import Box, Card, Hotspot, Label
from abode.editing import fields
from abode.editing.drops import Dragged, Drop, LibraryName, drop_at
from abode.editing.editor import Editor, describe_problem
from abode.language.vocabulary import describe, describe_item
from abode.style.theme import width_of
from posh.plan.edits import Address, Place
from posh.plan.model import Step, Variable
from posh.plan.traversal import operands_in

_SCROLL_ZONE = 24
_BUTTONS = ("fold", "add", "uses", "file")


class MouseHandler(QObject):
    """An event filter that handles a canvas's clicks, drags, tool tips and context menu requests."""

    menu_requested = Signal(QPoint)
    uses_requested = Signal(str)
    file_requested = Signal()  # the used file of the selection should open

    def __init__(self, canvas: DiagramCanvas, editor: Editor) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._editor = editor
        self._state = editor.view_state
        self._pressed_at: QPoint | None = None
        self._held: Address | None = None  # the item under a pressed button; with none, a drag pans
        self._dragged: tuple[Dragged, QPoint] | None = None
        self._drop: Drop | None = None
        self._scroll = QTimer(self, interval=30)
        self._scroll.timeout.connect(self._scroll_at_edge)
        canvas.viewport().installEventFilter(self)
        canvas.installEventFilter(self)

    def drag(self, dragged: Dragged, point: QPoint) -> None:
        """Show what a drop at this point of the viewport would do."""
        canvas, where = self._canvas, self._canvas.to_scene(point)
        is_over = canvas.isVisible() and canvas.viewport().rect().contains(point)
        inside = is_over and not self._state.document.broken
        self._dragged = (dragged, point)
        self._drop = drop_at(self._editor, canvas.scene, where, dragged) if inside else None
        name = dragged.text if isinstance(dragged, LibraryName) else dragged.name
        text = f"{name}: {self._drop.text}" if self._drop else name
        width = width_of(text, "small") + 16
        right = canvas.to_scene(canvas.viewport().rect().topRight()).x()
        tag = QRectF(min(where.x() + 14, right - width - 4), where.y() + 14, width, 22)
        ghost = Box(tag, "accent", None, 5), Label(tag.x() + 8, tag.center().y(), text, "small", "on_accent")
        canvas.extras = [*([self._drop.shape] if self._drop else []), *ghost] if inside else []
        canvas.refresh()
        if not self._scroll.isActive():
            self._scroll.start()

    def drag_from_library(self, name: LibraryName, on_screen: QPoint) -> None:
        self.drag(name, self._canvas.viewport().mapFromGlobal(on_screen))

    def end_drag(self, cancelled: bool = False) -> None:
        """Perform the drop that is showing, unless the drag was `cancelled`."""
        drop, self._drop = self._drop, None
        self._dragged = self._pressed_at = self._held = None
        self._scroll.stop()
        self._canvas.extras = []
        self._canvas.refresh()
        if drop and not cancelled:
            self._canvas.setFocus()
            drop.perform()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QContextMenuEvent):
            self._request_menu(event)
        elif isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self._dragged:
            self.end_drag(cancelled=True)
        elif watched is self._canvas:
            return False
        elif isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), self.tip_at(event.pos()), self._canvas)
        elif not isinstance(event, QMouseEvent):
            return False
        elif kind == QEvent.Type.MouseButtonPress:
            self._press(event)
        elif kind == QEvent.Type.MouseButtonDblClick:
            self._double_click(event)
        elif kind == QEvent.Type.MouseMove:
            self._move(event)
        else:
            self.end_drag()
        return True

    def tip_at(self, point: QPoint) -> str:
        """The tool tip for a point of the viewport, as HTML."""
        card, spot = self._under(point)
        if card is None:
            return ""
        row, paragraphs = card.row, [card.row.note]
        paragraphs += map(describe_problem, self._state.marks.about(row.item.address))
        changes = marks.about(row.item.address) if (marks := self._canvas.versions.marks) else ()
        paragraphs += (f"{one.kind.capitalize()} {one.subject}: {one.detail}" for one in changes)
        if spot and spot.part == "file":
            return f"<p>Open {escape(file_title(row.file or (row.target.file if row.target else '')))}</p>"
        chip = next((one for one, rect in card.tests if rect.contains(self._canvas.to_scene(point))), None)
        about = chip.node.sense.text if chip else ""
        steps: list[Step] = [chip.node] if chip else []
        if row.target and (row.kind == "step" or (spot and spot.part == "target")):
            about, steps = target_of(row.item), list(filter(None, [call_of(row.item)]))
        for name in (f"${one.name}" for one in operands_in(steps) if isinstance(one, Variable)):
            if constant := self._state.index.constants.get(name):
                paragraphs.append(f"{name}: {describe_item(constant)}")
        if about and row.target and row.target.definition and not (spot and spot.clause):
            paragraphs.insert(0, ", ".join(map(name_of, row.target.definition.children[:12])))
        elif entry := self._state.libraries.by_name.get(about):
            paragraphs.insert(0, f"{about}{entry.signature}: {describe(entry)}")
        if self._state.marks.severity_beneath(row):
            paragraphs.append("There is a problem in the rows that are collapsed here.")
        return "".join(f"<p>{'<br>'.join(escape(text).splitlines())}</p>" for text in paragraphs if text)

    def _under(self, point: QPoint | QPointF) -> tuple[Card | None, Hotspot | None]:
        where = self._canvas.to_scene(point)
        card = self._canvas.scene.card_at(where)
        return card, card.spot_at(where) if card else None

    def _press(self, event: QMouseEvent) -> None:
        card, spot = self._under(event.position())
        self._canvas.setFocus()
        self._pressed_at, self._held = event.position().toPoint(), None
        if card is None or event.button() != Qt.MouseButton.LeftButton:
            return
        row, shift = card.row, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if spot and spot.part in _BUTTONS:
            self._pressed_at = None
            self._press_button(row, spot, shift)
        elif shift:
            self._state.extend_to(row)
        else:
            self._state.select(row, spot.clause if spot else None)
            movable = (spot and spot.clause) or row.kind in ("drive", "element", "step")
            self._held = self._state.address if movable and not row.file else None

    def _press_button(self, row: DiagramRow, spot: Hotspot, shift: bool) -> None:
        if spot.part == "fold":
            folding = row if row.foldable else row.parent or row
            self._state.select(folding)
            self._state.set_open(folding, not folding.children, deeply=shift)
            return
        self._state.select(row)
        if spot.part == "uses":
            self.uses_requested.emit(self._editor.subject())
        elif spot.part == "file":
            self.file_requested.emit()
        elif row.kind == "collection":
            self._editor.add_drive(Place(row.item.address))
        else:
            self._editor.add_inside(Place(row.item.address))

    def _double_click(self, event: QMouseEvent) -> None:
        card, spot = self._under(event.position())
        if spot and spot.part == "fold":
            self._press(event)
        if card is None or event.button() != Qt.MouseButton.LeftButton or (spot and spot.part in _BUTTONS):
            return
        self._state.select(card.row)
        if card.row.file or card.row.kind == "use":
            self.file_requested.emit()
            return
        part = "name" if spot is None else "trigger" if spot.part == "clause" else spot.part
        self._editor.ask(
            fields.field_at(card.row.kind, "limit" if part == "once" else part)
            or fields.FIELDS[card.row.kind][0]
        )

    def _move(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed_at is None or event.buttons() == Qt.MouseButton.NoButton:
            _, spot = self._under(point)
            on_button, cursor = spot and spot.part in _BUTTONS, Qt.CursorShape
            self._canvas.viewport().setCursor(cursor.PointingHandCursor if on_button else cursor.ArrowCursor)
        elif self._held is None:
            self._canvas.pan(self._pressed_at - point)
            self._pressed_at = point
        elif (
            self._dragged or (point - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        ):
            self.drag(self._held, point)

    def _scroll_at_edge(self) -> None:
        if self._dragged:
            (dragged, point), view = self._dragged, self._canvas.viewport().rect()
            over = max(point.y() - view.bottom() + _SCROLL_ZONE, 0) + min(point.y() - _SCROLL_ZONE, 0)
            if over and view.left() <= point.x() <= view.right():
                self._canvas.pan(QPoint(0, over))
                self.drag(dragged, point)

    def _request_menu(self, event: QContextMenuEvent) -> None:
        view, where = self._canvas.viewport(), event.globalPos()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            card, spot = self._under(view.mapFromGlobal(where))
            if not (card and self._state.also_selected and card.row.item.address in self._state.selection):
                self._state.select(card.row if card else None, spot.clause if spot else None)
        elif rect := self._canvas.rect_of("name"):
            where = view.mapToGlobal(rect.bottomLeft())
        self._pressed_at = None
        self.menu_requested.emit(where)
