"""`Workbench`, the sandbox's map and panels for one world. It keeps the preview up to date."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QSplitter, QWidget

from abode.background import BackgroundTask
from abode.editing.editor import as_sentence
from abode.mapview.button_bar import ButtonBar
from abode.mapview.canvas import ZOOM_STEP
from abode.mapview.painting.images import size_of
from abode.mapview.readouts import Scoreboard, readings_of
from abode.mapview.scene import MapScene
from abode.panels.bars import Notice
from abode.sandbox import edits
from abode.sandbox.canvas import SandboxCanvas
from abode.sandbox.contents_panel import ContentsPanel
from abode.sandbox.context import SandboxWorld
from abode.sandbox.document import ScenarioDocument
from abode.sandbox.fields import entry_title
from abode.sandbox.side_panel import SidePanel
from abode.style import widgets
from posh.world.sandbox import Draft
from posh_arena.live.background import Answer, rebuilt
from posh_arena.live.preview import Preview, preview

_PANEL_PX = 264
_NAMES = "Your plan", "The opponent"
_HINT = "Choose a kind or an order on the left. Drag to move, Shift+drag to select several, and Del deletes."


class Workbench(QSplitter):
    """Edits a document. `seed` is the one that the preview scatters units by."""

    refused = Signal(str)

    def __init__(self, document: ScenarioDocument, world: SandboxWorld) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._document, self.world, self.seed = document, world, 1
        self.task = BackgroundTask(self)
        self.side, self.contents = SidePanel(document, world), ContentsPanel(document, world)
        self.canvas, self.scoreboard = SandboxCanvas(document, world.editor), Scoreboard()
        self.canvas.message = "Setting up the map…"
        self.notice, self.bar = Notice(), ButtonBar()
        self._asked: object = None  # the draft and the seed of the last preview that was asked for
        self._spots_of: Draft | None = None  # the draft whose entries the canvas's spots are of
        for name, label, tip, factor in (
            ("out", "\N{MINUS SIGN}", "Zoom out (-)", 1 / ZOOM_STEP),
            ("in", "+", "Zoom in (+)", ZOOM_STEP),
            ("fit", "Fit", "Show the whole map (0)", 0),
        ):
            self.bar.add(name, label, tip, partial(self.canvas.zoom_by, factor), right=True)
        widgets.column(middle := QWidget(), self.scoreboard, self.canvas, self.notice, self.bar).setStretch(
            1, 1
        )
        widgets.fill_splitter(
            self, (self.side, _PANEL_PX, False), (middle, 600, True), (self.contents, _PANEL_PX, False)
        )
        self.setFocusProxy(self.canvas)
        document.changed.connect(self.refresh)
        document.selection_changed.connect(self._show)
        self.task.answered.connect(self._on_previewed)
        self.side.tool_changed.connect(self._on_tool_changed)
        self.side.place_requested.connect(lambda: self._place(self.canvas.camera.centre))
        self.canvas.place_requested.connect(self._place)
        self.canvas.tool_dropped.connect(self.side.drop_tool)
        self.contents.picked.connect(self._look_at_selection)
        for panel in self.side, self.contents:
            panel.refused.connect(self.refused)
        self._on_tool_changed()

    def refresh(self) -> None:
        """Show the draft at once, and ask for its preview."""
        draft, world, canvas = self._document.draft, self.world, self.canvas
        if self._spots_of and draft != self._spots_of:  # an entry that has not changed keeps what it had
            old = dict(edits.entries_of(self._spots_of))
            same = {key for key, entry in edits.entries_of(draft) if old.get(key) == entry}
            canvas.spots = {key: spot for key, spot in canvas.spots.items() if key in same}
            canvas.problems = {key: cause for key, cause in canvas.problems.items() if key in same}
        self._spots_of = draft
        for number in range(len(draft.sides)):
            draft = edits.change_side(draft, number, race=world.race_of_side(draft, number))
        if self._asked != (draft, self.seed):
            self._asked = draft, self.seed
            self.task.call(preview, world.name, world.rules, draft, self.seed)
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Take the keys that the map and the lists pass on."""
        if event.key() == Qt.Key.Key_Escape and self.side.tool:
            self.side.drop_tool()
        elif event.key() == Qt.Key.Key_Escape:
            self._document.select(())
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.contents.delete_selection()
        else:
            super().keyPressEvent(event)

    def _show(self) -> None:
        self.side.refresh()
        self.contents.refresh(self.canvas.problems)
        self.canvas.update()

    def _on_previewed(self, answer: Answer) -> None:
        found: Preview = answer.value or Preview([], {}, (), {None: answer.error})
        canvas, problems = self.canvas, found.problems
        canvas.problems, canvas.message = problems, "The scenario cannot start."
        if found.records:
            recording = rebuilt(found.records)
            scene = MapScene(recording)
            if canvas.scene and canvas.scene.recording.header.map != recording.header.map:
                canvas.camera.zoom = 1.0
            elif canvas.scene:
                scene.keep_ground_of(canvas.scene)
            scene.seek(recording.start_seconds, None)
            assert scene.frame
            canvas.scene, canvas.spots, canvas.locations = scene, found.spots, found.locations
            canvas.camera.ground = QRectF(0, 0, *size_of(scene.frame.before.terrain))
            self.scoreboard.show_lines(
                list(zip(_NAMES, map(readings_of, scene.frame.before.figures), strict=False))
            )
            self.side.location_count = len(found.locations)
        else:  # the map stays, to place things on, but its figures are those of another draft
            self.scoreboard.show_lines([(name, []) for name in _NAMES])
        self.notice.set_message(self._problem_text())
        self._show()

    def _problem_text(self) -> str:
        draft, problems = self._document.draft, self.canvas.problems
        ours, plan = draft.sides[0].race, self.world.plan_race
        for name, side in zip(_NAMES, draft.sides, strict=False):
            if not (side.start or side.groups):
                return f"{name} has no base and no units. Place something for it."
        if None in problems:
            return f"The scenario cannot start. {as_sentence(problems[None])}"
        if key := next(iter(problems), None):
            others = f" {len(problems) - 1} more are marked ⚠." if len(problems) > 1 else ""
            return f"{entry_title(edits.entry_at(draft, key), self.world.editor)}: {problems[key]}.{others}"
        if ours and plan not in (None, ours):
            return f"The first side is {ours}, and this plan plays {plan}."
        other = draft.sides[1]
        if not (other.groups or other.plan) and any(one.kind is None for one in other.orders):
            return (
                f"{_NAMES[1]} has an order for its soldiers, but no soldiers. Place some, or give it a plan."
            )
        return ""

    def _on_tool_changed(self) -> None:
        tool, canvas, document = self.side.tool, self.canvas, self._document
        pieces = self.world.editor.pieces(self.world.race_of_side(document.draft, document.side))
        canvas.tool = tool
        canvas.tool_look = next((one.look for one in pieces if tool and one.kind == tool.kind), None)
        title = tool and entry_title(tool, self.world.editor)
        self.bar.note.setText(
            f"{title}: click its place on the map. Esc or a right click stops." if tool else _HINT
        )
        canvas.update()

    def _place(self, tile: QPointF) -> None:
        document, tool = self._document, self.side.tool
        if tool is None:
            return
        race = self.world.race_of_side(document.draft, document.side)
        draft = document.draft if tool.do else edits.change_side(document.draft, document.side, race=race)
        draft, key = edits.add(
            draft, document.side, replace(tool, at=(round(tile.x(), 1), round(tile.y(), 1)))
        )
        document.apply("order" if tool.do else "placing", draft, select=[key])
        if tool.do:
            self.side.drop_tool()

    def _look_at_selection(self) -> None:
        places, camera = self.canvas.places(), self.canvas.camera
        for key in self._document.selection[-1:]:
            if key in places and not camera.shown.contains(places[key]):
                camera.look_at(places[key])
