"""One page's view of a playback, as one of the players. The page of the other player's plan shares it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from time import monotonic
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from abode.app.page import Mode, Page
from abode.debugger.panels.compare import ComparePanel
from abode.debugger.panels.header import UnitBox
from abode.debugger.panels.match_options import Choices
from abode.debugger.panels.tick_overlay import Lighting, element_name
from abode.debugger.panels.why import WhyPanel
from abode.debugger.timeline.transport import Transport, tool
from abode.diagram.index import owner_of
from abode.diagram.problems import offset_of
from abode.mapview import MapView
from abode.panels.bars import Notice
from abode.style import widgets
from posh import parse_plan
from posh.diagnostics import Diagnostic
from posh.plan.edits import Address, address_at, find_uses
from posh.world import Entity
from posh_arena.live.breakpoints import Breakpoint, outline_of
from posh_arena.live.playback import Playback
from posh_arena.live.run import Run
from posh_arena.match.faults import Fault
from posh_arena.match.model import Order
from posh_arena.registry import world_names

_READING_SECONDS = 0.14  # while playing, words change no oftener, which leaves the time to the map
_STUDY_SECONDS = 0.5
_STUDY_SHARE = 15  # going over the whole match may take one part in this many of the time
_GUTTER = 30


class Debugger(QObject):
    other_wanted = Signal()  # one of the opponent's units was clicked

    def __init__(self, page: Page, playback: Playback, player: int, actions: Mapping[str, QAction]) -> None:
        super().__init__(page)
        self.page, self.playback, self.player = page, playback, player
        session = page.session
        self.lighting = Lighting(session, playback, player)
        self.choices, self.map, self.why = Choices(page), MapView(), WhyPanel()
        self.transport = Transport(session, playback, player, actions)
        self.compare = ComparePanel(page, self.choices)
        self.notice, self.unit = Notice(), UnitBox()
        self.trail, self.edited = widgets.label(), widgets.label("Edited: resume (F7) to play it", "pending")
        self.trail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.switches = {
            name: widgets.set_properties(tool(actions[name], text), checkable=name != "other")
            for name, text in (
                ("heat", "Shade by firings"),
                ("take_over", "Take over"),
                ("other", "Opponent's plan"),
            )
        }
        self._run: Run | None = None
        self._fault: Fault | None = None
        self._studied: object = None
        self._study_at = self._read_at = 0.0
        self._arrange()
        self.map.set_player(player)
        self.map.ordered.connect(self._order)
        self.map.selected.connect(self._note_picked)
        self.unit.chosen.connect(self.show_unit)
        self.map.sight_changed.connect(self.refresh)
        self.why.time_chosen.connect(self._seek)
        self.why.element_chosen.connect(self.reveal)
        self.transport.changed.connect(self.refresh)
        self.transport.timeline.moved.connect(self._moved)
        self.transport.said.connect(page.said)
        session.selection_changed.connect(self.refresh)
        session.libraries.changed.connect(self._libraries_changed)
        page.document.checked.connect(self._offer)
        page.themed.connect(self._dress)
        page.canvas.viewport().installEventFilter(self)
        playback.offer(player, page.document.text, page.keeper.title)
        self._dress()

    @property
    def element(self) -> str | None:
        """The selected drive or element, or else the one that the selection hangs from."""
        row = self.page.session.row
        while row and not element_name(self.page.session, row):
            row = row.parent
        return element_name(self.page.session, row)

    def _arrange(self) -> None:
        self._side, self._top, tools, below = widgets.panel(QWidget()), QWidget(), QWidget(), QWidget()
        self._seat = widgets.row(self._top, margins=(10, 6))
        widgets.row(tools, *self.switches.values(), None, spacing=2)
        widgets.column(below, tools, self.why, margins=(8, 4), spacing=2)
        split = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        split.addWidget(self.map)
        split.addWidget(below)
        split.setStretchFactor(0, 1)
        split.setSizes([500, 165])
        self.map.setMinimumSize(240, 160)
        widgets.column(self._side, self._top).addWidget(split, 1)
        head = widgets.panel(QWidget(), "bar")
        widgets.row(head, self.unit, self.trail, self.edited, margins=(18, 6)).setStretchFactor(self.trail, 1)
        self.page.house(self.notice, head, {"debug": self._side, "compare": self.compare}, self.transport)

    def set_mode(self, mode: Mode) -> None:
        page = self.page
        (self.compare.seat if mode == "compare" else self._seat).insertWidget(0, self.choices, 1)
        page.canvas.light = self.lighting if mode == "debug" else None
        page.set_mode(mode)
        if mode == "debug":
            self.playback.session.warm(self.choices.world if self.choices.world in world_names() else None)
        self.compare.refresh()
        self.refresh()

    def set_player(self, player: int) -> None:
        parts = self.transport, self.transport.timeline, self.transport.breakpoints, self.transport.console
        for part in self, self.lighting, self.transport.runs, *parts:
            part.player = player
        self.map.set_player(player)

    def runnable_text(self) -> str | None:
        """The plan as it stands. If it has errors, they are pointed out instead."""
        page = self.page
        page.commit()
        page.document.settle()
        page.document.check()
        if self._errors():
            page.said.emit("The plan has an error, so it cannot be played yet.")
            page.findings.show()
            page.findings.go_to_next_problem()
            return None
        return page.document.text

    def play(self) -> None:
        if (text := self.runnable_text()) is not None:
            self.playback.offer(self.player, text, self.page.keeper.title)
            self.playback.play(self.choices.request(text))

    def resume(self) -> None:
        if self.runnable_text() is not None:
            self.playback.resume()

    def jump(self, by: int) -> None:
        """To the selection's next firing, or its last."""
        playback, name = self.playback, self.element
        if not (playback.run and name):
            self.page.said.emit("Select a drive or an element first.")
            return
        times, now = playback.run.tally(self.player).fired.get(name, []), playback.tick_seconds
        at = bisect_right(times, now) if by > 0 else bisect_left(times, now) - 1
        if 0 <= at < len(times):
            playback.seek(times[at])
        else:
            hint = " A breakpoint (F9) will catch it." * (by > 0 and not playback.run.over)
            self.page.said.emit(f"{name} has not fired {'after' if by > 0 else 'before'} this.{hint}")

    def toggle_breakpoint(self) -> None:
        if name := self.element:
            self.transport.breakpoints.toggle(Breakpoint("fires", name, self.player))

    def reveal(self, name: str) -> None:
        plan = self.page.document.plan
        member = outline_of(plan).members.get(name) if plan and plan.collection else None
        if plan and member and (address := address_at(plan, member.label.span.start)):
            self.page.session.reveal(owner_of(address))

    def show_unit(self, unit: int) -> None:
        """Its copy of the plan, and itself on the map."""
        self.playback.session.chosen[self.player] = unit
        self.refresh()
        self.map.select_entity(unit)

    def _note_picked(self, entity: Entity | None) -> None:
        run, owner = self.playback.run, entity.owner if entity else None
        if run and entity and owner is not None and run.has_units(owner) and entity.id in run.agents[owner]:
            self.playback.session.chosen[owner] = entity.id
            self.refresh()
            if owner != self.player and not self.map.taking_over:
                self.other_wanted.emit()

    def refresh(self) -> None:
        """After anything that the user did."""
        self._studied, self._study_at, self._read_at = None, 0.0, 0.0
        self.follow(moved=True)

    def follow(self, *, moved: bool) -> None:
        """At every frame."""
        playback, run = self.playback, self.playback.run
        if self.page.mode != "debug" or (run and self.player not in run.players):
            return
        if run is not self._run:
            self._run, self._study_at = run, 0.0
            self.map.set_recording(run.recording if run else None)
            if run and run.recording.header.world == self.choices.world:
                self.choices.seat(len(run.players))
        if run and run.fault(self.player) is not self._fault:
            self._show_fault(run)
        known = (
            run,
            run and (run.recording.seconds, run.over, run.samples),
            playback.session.logged,
            [*playback.plotted],
        )
        started = monotonic()
        if known != self._studied and (started >= self._study_at or not playback.playing):
            self._studied, moved = known, True
            self._study()
            self._study_at = started + max(_STUDY_SECONDS, _STUDY_SHARE * (monotonic() - started))
        if moved:
            self.transport.follow()
            self._show_map()
            if run and run.has_units(self.player) and self.player not in playback.session.chosen:
                self.show_unit(run.agent(self.player))
        if moved and (started >= self._read_at or not playback.playing):
            self._read_at = started + _READING_SECONDS
            self.lighting.update()
            self.page.canvas.refresh()
            self.why.tell(self.lighting.moment, self.element)
            self._show_notice()

    def _moved(self) -> None:
        self.follow(moved=True)

    def _study(self) -> None:
        session, run = self.page.session, self.playback.run
        self.unit.refill(run, self.player)
        self.why.study(run, self.player, self.element)
        clauses = session.row.clauses if session.row else ()
        chosen = [one.sense for one in clauses if session.address == one.address]
        numbers = [one.sense for one in clauses if one.test]
        self.transport.timeline.focus = next(filter(None, [*chosen, self.why.obstacle, *numbers]), None)
        self.transport.refill()
        self.switches["heat"].setChecked(self.lighting.heat)
        self.switches["take_over"].setChecked(self.map.taking_over)
        self.switches["other"].setVisible(bool(run and len(run.players) > 1))

    def _show_map(self) -> None:
        run, seconds = self.playback.run, self.playback.seconds
        if run and self.map.sight == "blind" and self.map.player in run.players:
            read = sorted(run.tally(self.map.player).read.items())
            self.map.set_senses({name: last[1] for name, series in read if (last := series.at(seconds))})
        self.map.show_time(seconds)

    def _show_notice(self) -> None:
        playback, document, run = self.playback, self.page.document, self.playback.run
        moment, errors = self.lighting.moment, self._errors()
        absent = "is not in the match at this time" if run and run.has_units(self.player) else "No match yet"
        self.trail.setText(f"This tick:  {moment.trail() or 'no drive was ready'}" if moment else absent)
        behind = run and not (errors or playback.is_live or playback.session.starting)
        self.edited.setVisible(bool(run and behind and run.last_text(self.player) != document.text))
        if (trouble := playback.session.trouble) and not (run and errors):
            console = ("Console", lambda: self.transport.open(self.transport.console))
            self.notice.say(trouble.partition("\n")[0], console, ("OK", self._forget_trouble))
        elif run and errors:
            self.notice.say(
                f"The match keeps the last good plan. Line {errors[0].line}: {errors[0].message}."
            )
        else:
            self.notice.say("")

    def _errors(self) -> list[Diagnostic]:
        """A user's rules add names that the editor does not know, so then the worker is the judge."""
        document = self.page.document
        unsure = self.choices.has_own_rules and not document.broken
        return [] if unsure else [one for one in document.problems if one.severity == "error"]

    def _forget_trouble(self) -> None:
        self.playback.session.trouble = ""
        self.refresh()

    def _show_fault(self, run: Run) -> None:
        self._fault = fault = run.fault(self.player)
        if fault and (unit := run.culprit(self.player)) is not None:
            self.playback.session.chosen[self.player] = unit
        found: list[Address | None] = []
        if fault and fault.primitive:
            plan = parse_plan(run.last_text(self.player))
            if fault.line and fault.column:
                found = [address_at(plan, offset_of(plan, fault.line, fault.column))]
            else:  # a worker that hung could only say which primitive it was in
                found = [use.address for use in find_uses(plan, fault.primitive) if not use.muted]
        self.lighting.culprits = [owner_of(one) for one in found if one]
        for address in self.lighting.culprits[:1]:
            self.page.session.reveal(address)

    def _offer(self) -> None:
        document = self.page.document
        if not (self._errors() or self.page.session.libraries.loading):
            self.playback.offer(self.player, document.text, self.page.keeper.title)
        self.compare.refresh()
        self.refresh()

    def _libraries_changed(self) -> None:
        libraries = self.page.session.libraries
        if libraries.files or libraries.world_file:
            self.playback.code = libraries.files, libraries.world_file
        if libraries.failure and self.playback.run:
            self.playback.session.complain(f"The match keeps the old library: {libraries.failure}")
        elif not libraries.loading:
            self.playback.reload(self.player, libraries.files, libraries.world_file)
        self.refresh()

    def _order(self, player: int, order: dict[str, Any]) -> None:
        self.playback.intervene(Order(player=player, order=order))

    def _seek(self, seconds: float) -> None:
        self.playback.seek(seconds)
        self.transport.timeline.moved.emit()

    def _dress(self) -> None:
        theme = self.page.canvas.theme
        self.why.theme = self.compare.chart.theme = theme
        self.transport.timeline.set_theme(theme)
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click on a row's number sets a breakpoint, as in any debugger."""
        pressed = event.type() == QEvent.Type.MouseButtonPress and self.page.mode == "debug"
        if pressed and isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            point = self.page.canvas.to_scene(event.position())
            card = self.page.canvas.scene.card_at(point)
            if card and card.row.rank and not card.spot_at(point) and point.x() < card.rect.left() + _GUTTER:
                self.page.session.select(card.row)
                self.toggle_breakpoint()
                return True
        return False
