"""`Debugger`, which adds the debugging panels to a page and keeps them up to date."""

from collections.abc import Collection, Mapping
from time import monotonic

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.compare import ComparePanel
from abode.debugger.panels.header import TickHeader
from abode.debugger.panels.match_options import MatchOptionsForm
from abode.debugger.panels.match_panel import MatchPanel
from abode.debugger.panels.tick_overlay import BreakpointGutter, TickOverlay
from abode.debugger.review.panel import ReviewPanel
from abode.debugger.timeline.transport import Transport
from abode.page.panes import WATCHING, Mode
from posh_arena.registry import world_names

_TICK_INTERVAL = 0.14  # seconds between updates of text while playing, which leaves the time to the map
_ANALYSIS_INTERVAL = 0.5
_ANALYSIS_SHARE = 15  # analysing the whole match may take one part in this many of the time


class Debugger(QObject):
    """The debugger of one page. It connects the panels, and decides how often each is updated."""

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__(target.page)
        self.target, page = target, target.page
        self.overlay, self.header = TickOverlay(target), TickHeader(target)
        self.options, self.panel = MatchOptionsForm(page), MatchPanel(target, actions)
        self.transport, self.compare = Transport(target, actions), ComparePanel(target, self.options)
        self.review = ReviewPanel(target, actions)
        self._player = target.player
        self._analysed: object = None  # the state of the playback at the last analysis
        self._analysis_due = self._tick_due = 0.0
        sides: dict[QWidget, Collection[Mode]] = {
            self.panel: WATCHING,
            self.review: ["review"],
            self.compare: ["compare"],
        }
        page.panes.add_debug_widgets(self.header.notice, self.header, sides, self.transport)
        gutter = BreakpointGutter(target)
        for signal in self.panel.changed, self.transport.changed, self.header.error_dismissed, gutter.toggled:
            signal.connect(self.refresh)
        page.view_state.selection_changed.connect(self.refresh)
        self.header.unit_chosen.connect(self.panel.show_unit)
        self.header.console_requested.connect(lambda: self.transport.open(self.transport.console))
        self.panel.why.time_chosen.connect(self.transport.timeline.go_to_time)
        self.panel.why.element_chosen.connect(lambda name: target.reveal(name))
        self.transport.timeline.moved.connect(self.follow_playback)
        self.review.reviewed.connect(self.transport.curves.show_review)
        self.review.time_chosen.connect(self.transport.timeline.go_to_time)
        self.review.place_chosen.connect(self.panel.map.look_at)
        self.review.whole_map_chosen.connect(lambda: self.panel.map.canvas.zoom_by(0))
        page.view_state.libraries.changed.connect(self._on_libraries_changed)
        page.document.checked.connect(self._on_plan_checked)
        page.file.changed.connect(self.compare.refresh)
        page.theme_changed.connect(self._apply_theme)
        target.offer_plan()
        self._apply_theme()

    def set_mode(self, mode: Mode) -> None:
        page, world = self.target.page, self.options.world
        (self.compare if mode == "compare" else self.panel).options_slot.insertWidget(0, self.options, 1)
        page.canvas.match_overlay = self.overlay if mode in WATCHING else None
        self.panel.set_reviewing(mode == "review")
        self.transport.set_reviewing(mode == "review")
        page.set_mode(mode)
        self.options.setVisible(not self.target.is_own_loop)
        if mode in WATCHING and not self.target.is_own_loop:
            in_file = (run := self.target.run) and run.recording.header.world_is_file
            self.target.playback.session.warm(world if world in world_names() and not in_file else None)
        self.compare.refresh()
        self.refresh()

    def refresh(self) -> None:
        """Update every panel at once, as is needed after anything that the user does."""
        self._analysed, self._analysis_due, self._tick_due = None, 0.0, 0.0
        self.follow_playback()

    def follow_playback(self, *, moved: bool = True) -> None:
        """Update the panels that are due. Call it at every frame, saying whether the playback has changed."""
        target, playback, run = self.target, self.target.playback, self.target.run
        if target.page.mode not in WATCHING or run is not playback.run:
            return
        recording = run.recording if run else None
        if self._player != target.player:
            self._player = target.player
            self.panel.map.set_player(target.player)
        if recording is not self.panel.map.recording:
            self._analysis_due = 0.0
            self.panel.map.set_recording(recording)
            if recording and recording.header.world == self.options.world:
                self.options.set_player_count(len(recording.header.players))
        self.overlay.reveal_new_fault()
        progress = run and (run.recording.seconds, run.over, run.samples)
        state, now = (run, progress, playback.session.logged, [*playback.plotted]), monotonic()
        if state != self._analysed and (now >= self._analysis_due or not playback.playing):
            self._analysed, moved = state, True
            self.header.refresh()
            self.panel.refresh(heat=self.overlay.heat)
            self.transport.timeline.obstacle = self.panel.why.obstacle
            self.transport.refresh()
            self._analysis_due = now + max(_ANALYSIS_INTERVAL, _ANALYSIS_SHARE * (monotonic() - now))
        if target.page.mode == "review":
            self.review.catch_up()
            self.transport.curves.show_time(playback.seconds, self.review.shaded)
        if moved:
            self.transport.follow_playhead()
            self.panel.follow_playhead()
        if moved and (now >= self._tick_due or not playback.playing):
            self._tick_due = now + _TICK_INTERVAL
            self.overlay.update()
            target.page.canvas.refresh()
            self.panel.why.show_tick(self.overlay.tick, target.selected_element)
            self.header.show_tick(self.overlay.tick)

    def _on_plan_checked(self) -> None:
        if not (self.target.errors or self.target.view_state.libraries.loading):
            self.target.offer_plan()
        self.compare.refresh()
        self.refresh()

    def _on_libraries_changed(self) -> None:
        libraries, playback = self.target.view_state.libraries, self.target.playback
        if libraries.files or libraries.world_file:
            playback.allow_code(libraries.files, libraries.world_file)
        if libraries.failure and playback.run:
            playback.session.report_error(f"The match keeps the old library: {libraries.failure}")
        elif not libraries.loading:
            playback.reload(self.target.player, libraries.files, libraries.world_file)
        self.refresh()

    def _apply_theme(self) -> None:
        theme = self.target.page.canvas.theme
        self.compare.chart.theme = theme
        for part in self.panel.why, self.review, self.transport.timeline, self.transport.curves:
            part.set_theme(theme)
        self.refresh()
