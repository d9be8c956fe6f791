"""The window's side of debugging: the modes, the Match menu, the clock, and the ways to open a match."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from abode.app import dialogs, file_actions
from abode.app.menus import add_action
from abode.app.page import Mode, Page
from abode.debugger.commands import SECTIONS, Command
from abode.debugger.debugger import Debugger
from abode.document.autosave import Origin
from abode.style import widgets
from plans import shipped
from posh import PlanError
from posh_arena.live.playback import Playback
from posh_arena.match.model import LoadedContender, Match
from posh_arena.recording import RecordingError, read_recording
from posh_arena.timefmt import format_time

if TYPE_CHECKING:
    from abode.app.window import Window

_FRAME_MS = 25
_LONGEST_FRAME = 0.25  # after a stall, the match does not leap
_MODES: tuple[Mode, ...] = get_args(Mode)


class DebugController(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.debuggers: dict[Page, Debugger] = {}
        self.actions: dict[str, QAction] = {}
        menu = window.menus.match_menu
        for number, mode in enumerate(_MODES, 1):
            show = partial(self.set_mode, mode)
            self.actions[mode] = add_action(menu, mode.title(), show, f"Ctrl+Alt+{number}", checked=False)
        for section in SECTIONS:
            menu.addSeparator()
            for name, command in section.items():
                self.actions[name] = add_action(menu, command.text, partial(self._run, command), command.keys)
        self.actions["other"] = add_action(menu, "The &opponent's plan", self._show_other, "Ctrl+U")
        add_action(menu, "Op&en a recording…", self._ask_for_recording)
        window.menus.context_actions += [self.actions["breakpoint"], self.actions["later"]]
        self._modes = {mode: self._button(mode) for mode in _MODES}
        self.resume = widgets.set_properties(
            QPushButton(), objectName="primary", toolTip="F7", minimumWidth=160
        )
        self.play = widgets.set_properties(QPushButton("▶  Play"), objectName="primary", toolTip="F5")
        self.modes, self.buttons = QWidget(), QWidget()
        widgets.row(self.modes, *self._modes.values(), spacing=2)
        widgets.row(self.buttons, self.resume, self.play)
        for name, button in ("resume", self.resume), ("play", self.play):
            widgets.set_properties(button, focusPolicy=Qt.FocusPolicy.NoFocus, small=True)
            button.clicked.connect(self.actions[name].trigger)
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self._last = monotonic()

    @property
    def current(self) -> Debugger | None:
        return self.debuggers.get(self._window.page) if self._window.page else None

    def set_mode(self, mode: Mode) -> None:
        page = self._window.page
        if page and page.mode != mode:
            (self.debuggers.get(page) or self._attach(page, Playback(), 0)).set_mode(mode)
        self.refresh()

    def watch(self, match: Match, player: int = 0, origin: Page | None = None) -> Debugger:
        """Play a match, as one of its players. `origin` is the page to use, if it has that player's plan."""
        entrant = match.contenders[player]
        page = origin if origin and origin.document.text == entrant.text else self._page_for(entrant)
        debugger = self._seat(page, match, player, None)
        debugger.playback.play(match)
        return debugger

    def open_recording(self, path: Path) -> None:
        try:
            recording = read_recording(path)
            playback = Playback()
            playback.open(recording, self._window.libraries, self._window.world)
            assert playback.run
            for player in playback.run.players:
                playback.run.tally(player)  # damage shows now, and not while painting
        except RecordingError as error:
            self._window.notice.tell(f"Could not open the recording: {error}.")
            return
        self._open_player(playback, 0).playback.go()

    def refresh(self) -> None:
        page, debugger = self._window.page, self.current
        playback = debugger.playback if debugger else None
        run = playback.run if playback else None
        for mode, button in self._modes.items():
            self.actions[mode].setEnabled(page is not None)
            for tick in button, self.actions[mode]:
                tick.setChecked(bool(page and page.mode == mode))
        for section in SECTIONS:
            for name, command in section.items():
                if name != "resume":
                    self.actions[name].setEnabled(bool(run if command.needs_run else page))
        self.actions["other"].setEnabled(bool(run and len(run.players) > 1))
        behind = bool(playback and run and not (playback.is_live or playback.session.starting))
        when = format_time(playback.tick_seconds) if playback and behind else "here"
        self.resume.setText(f"Resume from {when}")
        self.resume.setVisible(bool(page and page.mode == "debug"))
        for way in self.resume, self.actions["resume"]:
            way.setEnabled(behind)

    def _button(self, mode: Mode) -> QToolButton:
        button = widgets.button(mode.title(), partial(self.set_mode, mode), flat=True)
        return widgets.set_properties(
            button, checkable=True, focusPolicy=Qt.FocusPolicy.NoFocus, objectName="mode"
        )

    def _attach(self, page: Page, playback: Playback, player: int) -> Debugger:
        self.debuggers[page] = debugger = Debugger(page, playback, player, self.actions)
        debugger.compare.wanted.connect(partial(self._compare, debugger))
        debugger.compare.match_chosen.connect(partial(self.watch, origin=page))
        debugger.other_wanted.connect(self._show_other, Qt.ConnectionType.QueuedConnection)
        debugger.transport.changed.connect(self.refresh)
        debugger.transport.timeline.moved.connect(self.refresh)
        page.released.connect(partial(self._detach, page))
        self._last = monotonic()
        self._timer.start()
        return debugger

    def _detach(self, page: Page) -> None:
        if (debugger := self.debuggers.pop(page, None)) is None:
            return
        debugger.compare.stop()
        debugger.playback.withdraw(debugger.player)
        if all(one.playback is not debugger.playback for one in self.debuggers.values()):
            debugger.playback.close()
        if not self.debuggers:
            self._timer.stop()

    def _seat(self, page: Page, match: Match, player: int, playback: Playback | None) -> Debugger:
        """Make a page that of a player, with the world and the libraries that the player has."""
        libraries = page.session.libraries
        files = tuple(code.name for code in match.contenders[player].libraries)
        world_file = match.world_code.name if match.world_code else None
        libraries.insisted = None if world_file else match.world
        if (files, world_file) != (libraries.files, libraries.world_file):
            libraries.use(files, world_file)
        debugger = self.debuggers.get(page) or self._attach(page, playback or Playback(), player)
        if debugger.player != player:
            self._change_sides(debugger.playback)
        debugger.playback.offer(player, page.document.text, page.keeper.title)
        page.document.check()
        debugger.choices.start_from(match, player)
        debugger.set_mode("debug")
        self.refresh()
        return debugger

    def _change_sides(self, playback: Playback) -> None:
        playback.change_sides()
        for one in self.debuggers.values():
            if one.playback is playback:
                one.set_player(1 - one.player)

    def _page_for(self, entrant: LoadedContender) -> Page:
        """The user's own file if it still has this text, or else a copy."""
        window, path = self._window, Path(entrant.file)
        theirs = _has_text(path, entrant.text) and not any(page.is_at(path) for page in window.pages)
        return (window.open(path) if theirs else None) or window.add(
            Origin(entrant.text, f"{Path(entrant.name).name}.lap")
        )

    def _open_player(self, playback: Playback, player: int) -> Debugger:
        run = playback.run
        assert run
        header, named = run.recording.header, run.recording.header.players[player]
        page = self._page_for(LoadedContender(named.name, named.file, run.last_text(player)))
        if run.match:
            return self._seat(page, run.match, player, playback)
        # A recording names its code, but only what the user has named is ever run.
        libraries = page.session.libraries
        libraries.insisted = None if header.world_is_file else header.world
        if libraries.files and not named.libraries:
            libraries.use((), libraries.world_file)
        bare = tuple(LoadedContender(one.name, one.file, one.text) for one in header.players)
        debugger = self._attach(page, playback, player)
        page.document.check()
        debugger.choices.start_from(Match(header.world, header.setup, header.limit_seconds, bare), player)
        debugger.set_mode("debug")
        self.refresh()
        return debugger

    def _show_other(self) -> None:
        if not ((ours := self.current) and ours.playback.run):
            return
        others = [one for one in self.debuggers.values() if one.playback is ours.playback and one is not ours]
        other = others[0] if others else self._open_player(ours.playback, 1 - ours.player)
        self._window.tabs.setCurrentIndex(self._window.pages.index(other.page))
        self.set_mode("debug")
        if ours.playback.run.has_units(other.player):
            other.map.copy_camera(ours.map)
            other.show_unit(ours.playback.run.agent(other.player))

    def _ask_for_recording(self) -> None:
        folder = file_actions.folder_of(self._window.page)
        for path in dialogs.files_to_open(self._window, "Open a recording", folder, dialogs.RECORDINGS):
            self.open_recording(path)

    def _compare(self, debugger: Debugger) -> None:
        if (text := debugger.runnable_text()) is not None:
            debugger.compare.start(text)

    def _run(self, command: Command) -> None:
        self.set_mode("debug")
        if debugger := self.current:
            command.run(debugger)
            debugger.refresh()
        self.refresh()

    def _frame(self) -> None:
        now = monotonic()
        elapsed, self._last = min(now - self._last, _LONGEST_FRAME), now
        playbacks = {one.playback for one in self.debuggers.values()}
        moved = {one for one in playbacks if one.update(elapsed)}
        if debugger := self.current:
            debugger.follow(moved=debugger.playback in moved)
            if moved:
                self.refresh()


def _has_text(path: Path, text: str) -> bool:
    try:
        return path not in shipped().values() and Origin.read(path).text == text
    except (PlanError, OSError, ValueError):
        return False
