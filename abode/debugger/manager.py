"""`DebuggerManager`, which gives pages their debuggers, opens matches in them and runs their clock."""

from functools import partial
from os.path import isfile
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction

from abode.debugger.debugger import Debugger
from abode.debugger.model.target import DebugTarget
from abode.document.file import FileContents
from abode.page.page import Page
from abode.page.panes import WATCHING, Mode
from abode.page.workspace import Workspace
from plans import shipped
from posh import PlanError, parse_plan
from posh_arena.live.playback import Playback
from posh_arena.live.run import Run
from posh_arena.match.model import LoadedContender, Match
from posh_arena.recording import Recording, RecordingError, read_recording

_FRAME_MS = 25
_MAX_FRAME_SECONDS = 0.25  # so that the match does not leap after a stall


class DebuggerManager(QObject):
    """The debuggers of a workspace's pages. A page gets one when it first leaves Design mode."""

    changed = Signal()  # anything that the Match menu or the window's buttons show

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.actions: dict[str, QAction] = {}  # by name, for the buttons in the debuggers' panels
        self._debuggers: dict[Page, Debugger] = {}
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._on_frame)
        self._last_frame = monotonic()
        workspace.changed.connect(self._show_map_windows)

    @property
    def current(self) -> Debugger | None:
        """The debugger of the current page, if it has one."""
        return self._debuggers.get(self.workspace.page) if self.workspace.page else None

    def set_mode(self, mode: Mode) -> None:
        """Put the current page in a mode."""
        page = self.workspace.page
        if page and page.mode != mode:
            (self.current or self._attach(page, Playback())).set_mode(mode)
        self.changed.emit()

    def watch(self, match: Match, player: int = 0, origin: Page | None = None, until: float = 0) -> Debugger:
        """Play a match as one of its players. `origin` is the page to use, if it has that player's plan."""
        if match.setup.opponent(player):  # which has no plan to show
            player = 1 - player
        contender = match.contenders[player]
        page = origin if origin and _has_plan(origin, contender) else self._page_for(contender)
        _use_code_of(page, match, player)
        debugger = self._show_match(
            self._debuggers.get(page) or self._attach(page, Playback()), match, player
        )
        debugger.target.play(match, player, until)
        return debugger

    def open_recording(self, path: Path) -> None:
        """Play a recording in a new page, or report why it cannot be read."""
        playback = Playback()
        try:
            if (recording := read_recording(path)).header.own_loop:
                self._follow(path, recording)
                return
            playback.open(recording, self.workspace.libraries, self.workspace.world)
            assert playback.run
            for player in playback.run.players:
                playback.run.tally(player)  # so that damage shows now, and not while painting
                with playback.run.recording.reading():  # or the page would seek a missing used file on disk
                    text, used = playback.run.last_plan(player)
                    parse_plan(text, files=dict(used))
        except RecordingError as error:
            self.workspace.notice.notify(f"Could not open the recording: {error}.")
            return
        self._open_player(playback, playback.run, min(playback.run.planned, default=0), path.parent)
        playback.go()

    def show_opponent(self) -> None:
        """Show the other player's plan in a page of its own, on the same playback."""
        if not ((ours := self.current) and (run := ours.target.playback.run) and len(run.planned) > 1):
            return
        others = [one for one in self._sharing(ours.target.playback) if one is not ours]
        other = others[0] if others else self._open_player(ours.target.playback, run, 1 - ours.target.player)
        self.workspace.show_page(other.target.page)
        self.set_mode("review" if ours.target.page.mode == "review" else "debug")
        if run.has_units(other.target.player):
            other.panel.map.copy_camera(ours.panel.map)
            other.panel.show_unit(run.agent(other.target.player))

    def _follow(self, path: Path, recording: Recording) -> None:
        """Follow a program's own loop, in the page of its plan's file if that can be found."""
        first, run = recording.header.players[0], Run(recording, None, "", None, 0, {})
        run.tally(0)  # so that damage shows now, and not while painting
        text, used = run.last_plan(0)
        with recording.reading():
            parse_plan(text, files=dict(used))
        # The name counts from the program's working folder. A file of that name may have been edited since.
        files = [folder / first.file for folder in (*path.absolute().parents, Path.cwd())]
        plans = (LoadedContender(first.name, str(file), text, used=dict(used)) for file in files)
        file = next((Path(one.file) for one in plans if _is_stored(Path(one.file), one)), None)
        if file is None and not recording.ended:
            file = next((one for one in (files[0], files[-1]) if one.suffix == ".lap" and isfile(one)), None)  # noqa: PTH113
        page = self.workspace.open(file) if file else None
        if page is None or (page in self._debuggers and self._debuggers[page].target.is_opponent):
            page = self.workspace.add(FileContents(text, f"{Path(first.name).name}.lap", used=dict(used)))
        debugger = self._debuggers.get(page) or self._attach(page, Playback())
        debugger.target.playback.follow(path, recording)
        debugger.target.playback.go()
        page.document.check()
        debugger.set_mode("debug")
        self.changed.emit()

    def _show_map_windows(self) -> None:
        """Show only the current page's map window, as the others are not kept up to date."""
        for page, debugger in self._debuggers.items():
            debugger.panel.show_window(page is self.workspace.page and page.mode in WATCHING)

    def _sharing(self, playback: Playback) -> list[Debugger]:
        return [one for one in self._debuggers.values() if one.target.playback is playback]

    def _attach(self, page: Page, playback: Playback, *, is_opponent: bool = False) -> Debugger:
        self._debuggers[page] = debugger = Debugger(DebugTarget(page, playback, is_opponent), self.actions)
        debugger.experiments.match_chosen.connect(partial(self._watch_compared, debugger))
        debugger.panel.opponent_requested.connect(self.show_opponent, Qt.ConnectionType.QueuedConnection)
        debugger.transport.changed.connect(self.changed)
        debugger.transport.timeline.moved.connect(self.changed)
        page.released.connect(partial(self._detach, page))
        self._last_frame = monotonic()
        self._timer.start()
        return debugger

    def _detach(self, page: Page) -> None:
        if (debugger := self._debuggers.pop(page, None)) is None:
            return
        debugger.panel.show_window(False)
        playback = debugger.target.playback
        playback.withdraw(debugger.target.player)
        if not self._sharing(playback):
            playback.close()
        if not self._debuggers:
            self._timer.stop()

    def _watch_compared(self, debugger: Debugger, match: Match, player: int, until: float) -> None:
        """Play one of an experiment's matches: at once to `until`, to review it, unless that is 0.

        The page's options stay, for the next experiment.
        """
        if _has_plan(debugger.target.page, match.contenders[player]):
            debugger.target.play(match, player, until)
        else:
            self.watch(match, player, until=until)
        self.set_mode("review" if until else "debug")

    def _open_player(self, playback: Playback, run: Run, player: int, folder: Path = Path()) -> Debugger:
        """Open a page for one player of a run that is in a playback. Its file may be in `folder`."""
        header, recorded = run.recording.header, run.recording.header.players[player]
        file = run.match.contenders[player].file if run.match else str(folder / recorded.file)
        text, used = run.last_plan(player)
        page = self._page_for(LoadedContender(recorded.name, file, text, used=dict(used)))
        if match := run.match:
            _use_code_of(page, match, player)
        else:
            # A recording names its code, but only what the user has named is ever run.
            libraries = page.view_state.libraries
            libraries.insisted = None if header.world_is_file else header.world
            if libraries.files and not recorded.libraries:
                libraries.use((), libraries.world_file)
            contenders = tuple(
                LoadedContender(one.name, one.file, one.text, used=one.used) for one in header.players
            )
            match = Match(header.world, header.setup, header.limit_seconds, contenders)
        return self._show_match(self._attach(page, playback, is_opponent=player != run.player), match, player)

    def _show_match(self, debugger: Debugger, match: Match, player: int) -> Debugger:
        debugger.target.page.document.check()
        debugger.options.start_from(match, player)
        debugger.set_mode("debug")
        self.changed.emit()
        return debugger

    def _page_for(self, contender: LoadedContender) -> Page:
        """Open the contender's own file if that and those it uses are unchanged, or else a copy."""
        workspace, path = self.workspace, Path(contender.file)
        usable = _is_stored(path, contender) and not any(one.file.is_at(path) for one in workspace.pages)
        page = workspace.open(path) if usable else None
        title = f"{Path(contender.name).name}.lap"
        return page or workspace.add(FileContents(contender.text, title, used=contender.used))

    def _on_frame(self) -> None:
        now = monotonic()
        elapsed, self._last_frame = min(now - self._last_frame, _MAX_FRAME_SECONDS), now
        playbacks = {one.target.playback for one in self._debuggers.values()}
        moved = {one for one in playbacks if one.update(elapsed)}
        if debugger := self.current:
            debugger.follow_playback(moved=debugger.target.playback in moved)
            if moved:
                self.changed.emit()


def _use_code_of(page: Page, match: Match, player: int) -> None:
    """Give a page the world of a match, and one player's libraries."""
    libraries = page.view_state.libraries
    files = tuple(code.name for code in match.contenders[player].libraries)
    world_file = match.world_code.name if match.world_code else None
    libraries.insisted = None if world_file else match.world
    if (files, world_file) != (libraries.files, libraries.world_file):
        libraries.use(files, world_file)


def _has_plan(page: Page, contender: LoadedContender) -> bool:
    plan = page.document.plan
    return page.document.text == contender.text and (plan.used_texts if plan else {}) == contender.used


def _is_stored(path: Path, contender: LoadedContender) -> bool:
    try:
        if not path.is_file() or path in shipped().values() or FileContents.read(path).text != contender.text:
            return False
        return not contender.used or parse_plan(contender.text, str(path)).used_texts == contender.used
    except (PlanError, OSError, ValueError):
        return False
