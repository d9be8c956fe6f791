"""`Debugger`, which adds the debugging panels to a page and keeps them up to date."""

from collections.abc import Collection, Mapping, Sequence
from time import monotonic

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from abode.debugger.experiments.panel import ExperimentPanel
from abode.debugger.model.target import DebugTarget
from abode.debugger.panels.header import TickHeader
from abode.debugger.panels.match_options import MatchOptionsForm
from abode.debugger.panels.tick_overlay import BreakpointGutter, TickOverlay
from abode.debugger.panels.why import WhyPanel
from abode.debugger.review.panel import ReviewPanel
from abode.debugger.stage.match_panel import MapPlace, MatchPanel
from abode.debugger.timeline.markers import EventMarker
from abode.debugger.timeline.transport import Transport
from abode.page.panes import WATCHING, Mode
from abode.sandbox.context import SandboxWorld, has_sandbox
from abode.sandbox.sandbox import Sandbox
from posh.world import SetupError
from posh_arena.live.playback import SPEEDS
from posh_arena.registry import world_names

_TICK_INTERVAL = 0.14  # seconds between updates of text while playing, which leaves the time to the map
_ANALYSIS_INTERVAL = 0.5
_ANALYSIS_SHARE = 15  # analysing the whole match may take one part in this many of the time


class Debugger(QObject):
    """The debugger of one page. It connects the panels, and decides how often each is updated."""

    def __init__(self, target: DebugTarget, actions: Mapping[str, QAction]) -> None:
        super().__init__(target.page)
        self.target, page = target, target.page
        self.overlay, self.header = TickOverlay(target), TickHeader(target, actions)
        self.options, self.panel = MatchOptionsForm(page), MatchPanel(target, actions)
        self.transport, self.experiments = Transport(target), ExperimentPanel(target, self.options)
        self.review, self.why = ReviewPanel(target, actions), WhyPanel()
        self._error = ""
        self.sandbox: Sandbox | None = None  # until it is first shown
        self._player = target.player
        self._analysed: object = None  # the state of the playback at the last analysis
        self._analysis_due = self._tick_due = 0.0
        sides: dict[QWidget, Collection[Mode]] = {
            self.review: ["review"],
            self.experiments: ["compare"],
        }
        page.panes.add_debug_widgets(self.header.notice, self.header, sides, self.why, self.transport)
        page.panes.add_stage(self.panel)
        gutter = BreakpointGutter(target)
        for signal in self.panel.changed, self.transport.changed, self.header.error_dismissed, gutter.toggled:
            signal.connect(self.refresh)
        page.view_state.selection_changed.connect(self.refresh)
        self.header.unit_chosen.connect(self.panel.show_unit)
        self.header.console_requested.connect(lambda: self.transport.open(self.transport.console))
        self.why.time_chosen.connect(self.transport.timeline.go_to_time)
        self.why.element_chosen.connect(lambda name: target.reveal(name))
        self.transport.timeline.moved.connect(self.follow_playback)
        self.transport.timeline.room_wanted.connect(page.panes.grow_footer)
        self.transport.events.chosen.connect(self._go_to_event)
        self.panel.bar.scrubber.scrubbed.connect(self.transport.timeline.seek)
        self.panel.window_closed.connect(lambda: self.place_map("beside"))
        self.panel.bar.speed_chosen.connect(self.set_speed)
        self.review.reviewed.connect(self.transport.curves.show_review)
        self.review.time_chosen.connect(self.transport.timeline.go_to_time)
        self.review.place_chosen.connect(self.panel.map.look_at)
        self.review.tuning_requested.connect(self._tune_numbers)
        self.review.whole_map_chosen.connect(lambda: self.panel.map.canvas.zoom_by(0))
        page.view_state.libraries.changed.connect(self._on_libraries_changed)
        page.document.checked.connect(self._on_plan_checked)
        page.theme_changed.connect(self._apply_theme)
        target.offer_plan()
        self._recall_speed()
        self._apply_theme()

    def set_mode(self, mode: Mode) -> None:
        page, world = self.target.page, self.options.world
        if mode == "sandbox" and not self._prepare_sandbox():
            return
        page.canvas.match_overlay = self.overlay if mode in WATCHING else None
        self.transport.set_reviewing(mode == "review")
        page.set_mode(mode)
        self.place_map("beside" if self.panel.place == "filling" else self.panel.place)
        if self.sandbox and mode == "sandbox":
            self.sandbox.bench.setFocus()
        self.options.setVisible(not self.target.is_own_loop)
        if mode in WATCHING and not self.target.is_own_loop:
            in_file = (run := self.target.run) and run.recording.header.world_is_file
            self.target.playback.session.warm(world if world in world_names() and not in_file else None)
        self.refresh()

    def place_map(self, place: MapPlace) -> None:
        """Put the map beside the plan, over the whole page or in a window of its own."""
        page, mode, is_apart = self.target.page, self.target.page.mode, place == "window"
        has_options = mode == "debug" and not self.target.is_own_loop
        holder = self.experiments if mode == "compare" else self.header if is_apart else self.panel
        holder.options_slot.insertWidget(0, self.options, 1)
        self.options.replace_opponent(self.experiments.setup.opponents, mode == "compare")
        self.header.options_row.setVisible(has_options and is_apart)
        self.header.tools.setVisible(mode == "debug")
        self.panel.set_place(place, has_options=has_options and place == "beside")
        stage = self.panel if mode in WATCHING and not is_apart else None
        if mode == "sandbox":
            page.panes.show_stage(self.sandbox, mode, alone=True)
        else:
            page.panes.show_stage(stage, mode, alone=place == "filling")
        self.panel.show_window(mode in WATCHING)
        if place != "beside" and mode in WATCHING:
            self.panel.map.canvas.setFocus()

    def set_speed(self, speed: float) -> None:
        """Play at a speed, now and in this world's later matches."""
        self.target.playback.speed = speed
        self.target.page.store.remember(self._world, speed=speed)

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
            if self.panel.map.recording is None:
                self._recall_speed()
            self.panel.map.set_recording(recording)
            if recording and recording.header.world == self.options.world:
                self.options.set_player_count(len(recording.header.players))
        self.overlay.reveal_new_fault()
        if self._error != playback.session.error:
            self._error = playback.session.error
            if self._error and self.panel.place == "filling":  # which hides the notice
                self.place_map("beside")
        progress = run and (run.recording.seconds, run.over, run.samples)
        state, now = (run, progress, playback.session.logged, [*playback.plotted]), monotonic()
        if state != self._analysed and (now >= self._analysis_due or not playback.playing):
            self._analysed, moved = state, True
            self.header.refresh(heat=self.overlay.heat, taking_over=self.panel.map.taking_over)
            self.why.analyse(run, target.player, target.selected_element)
            timeline = self.transport.timeline
            timeline.obstacle = self.why.obstacle
            self.transport.refresh()
            self.panel.bar.refresh(timeline.axis.markers, timeline.origin, timeline.full_span)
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
            self.why.show_tick(self.overlay.tick, target.selected_element)
            self.header.show_tick(self.overlay.tick)

    @property
    def _world(self) -> str:
        return run.recording.header.world if (run := self.target.run) else self.options.world

    def _prepare_sandbox(self) -> bool:
        """Give the sandbox the page's world and the playhead's moment. Returns False if there can be none."""
        target, page = self.target, self.target.page
        try:
            world = SandboxWorld(page, self.options.world)
        except SetupError as error:
            page.notice.notify(f"There is no sandbox: {error}.")
            return False
        if self.sandbox is None:
            self.sandbox = page.scenario = sandbox = Sandbox(page, world)
            page.panes.add_stage(sandbox)
            sandbox.changed.connect(page.changed)
            sandbox.changed.connect(lambda: self.options.offer_scenario(sandbox.source(), choose=False))
        target.playback.pause()
        run = target.run
        moment = None
        if run and run.recording.frame_times and run.recording.header.world == world.name:
            moment = run, target.playback.seconds, target.player
        self.sandbox.enter(world, self.options.seed.value(), moment)
        return True

    def _recall_speed(self) -> None:
        speed = self.target.page.store.choices_for(self._world).speed
        if speed is not None and speed in SPEEDS:
            self.target.playback.speed = speed

    def _go_to_event(self, event: EventMarker) -> None:
        self.transport.timeline.seek(event.seconds)
        if event.at:
            self.panel.map.look_at(*event.at)
        elif not self.panel.map.canvas.fight_camera:
            self.panel.map.canvas.zoom_by(0)

    def _tune_numbers(self, names: Sequence[str]) -> None:
        """Tune a finding's numbers against the opponent of the match that was reviewed."""
        run, other = self.target.run, 1 - self.target.player
        players = run.match.contenders if run and run.match else run.recording.header.players if run else ()
        self.set_mode("compare")
        self.experiments.tune_numbers(names, players[other] if len(players) > 1 else None)

    def _on_plan_checked(self) -> None:
        if not (self.target.errors or self.target.view_state.libraries.loading):
            self.target.offer_plan()
        self.refresh()

    def _on_libraries_changed(self) -> None:
        libraries, playback = self.target.view_state.libraries, self.target.playback
        if self.target.page.mode == "sandbox" and not has_sandbox(self.target.page):
            self.set_mode("design")
        if libraries.files or libraries.world_file:
            playback.allow_code(libraries.files, libraries.world_file)
        if libraries.failure and playback.run:
            playback.session.report_error(f"The match keeps the old library: {libraries.failure}")
        elif not libraries.loading:
            playback.reload(self.target.player, libraries.files, libraries.world_file)
        self.refresh()

    def _apply_theme(self) -> None:
        theme = self.target.page.canvas.theme
        self.experiments.set_theme(theme)
        self.panel.bar.scrubber.theme = theme
        transport = self.transport
        for part in self.why, self.review, transport.timeline, transport.events, transport.curves:
            part.set_theme(theme)
        self.refresh()
