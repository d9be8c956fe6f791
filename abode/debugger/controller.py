"""`DebugController`, the window's controls for debugging: the Match menu, the modes, Play and Resume."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from abode import dialogs
from abode.debugger.commands import NOT_IN_OWN_LOOP, SECTIONS, WITHOUT_A_MATCH, MatchCommand
from abode.debugger.experiments.panel import TabName
from abode.debugger.manager import DebuggerManager
from abode.page.panes import WATCHING, Mode
from abode.page.workspace import Workspace
from abode.sandbox.context import has_sandbox
from abode.style import widgets
from abode.style.widgets import add_action
from posh.timefmt import format_time

# With their keys' numbers.
_MODES: dict[Mode, int] = {"design": 1, "debug": 2, "review": 4, "compare": 3, "sandbox": 5}
_EXPERIMENTS: dict[TabName, str] = {"Tournament": "Run a tourna&ment…", "Tune": "Tune the plan…"}
_NO_FOCUS = Qt.FocusPolicy.NoFocus


class DebugController(DebuggerManager):
    """A manager with a Match menu and buttons. The window places `modes`, `buttons` and `context_actions`."""

    def __init__(self, workspace: Workspace, menu: QMenu) -> None:
        super().__init__(workspace)
        for mode, number in _MODES.items():
            show = partial(self.set_mode, mode)
            self.actions[mode] = add_action(menu, mode.title(), show, f"Ctrl+Alt+{number}", checked=False)
        for section in SECTIONS:
            menu.addSeparator()
            for name, command in section.items():
                self.actions[name] = add_action(menu, command.text, partial(self._run, command), command.keys)
        self.actions["opponent"] = add_action(menu, "The &opponent's plan", self.show_opponent, "Ctrl+U")
        menu.addSeparator()
        for tab, text in _EXPERIMENTS.items():
            self.actions[tab] = add_action(menu, text, partial(self._show_experiment, tab))
        menu.addSeparator()
        add_action(menu, "Op&en a recording…", self._ask_for_recording)
        self.context_actions = [self.actions["breakpoint"], self.actions["later"]]
        self._mode_buttons = {mode: self._mode_button(mode) for mode in _MODES}
        self.resume = widgets.set_properties(QPushButton(), toolTip="F7", minimumWidth=160)
        self.play = widgets.set_properties(QPushButton("▶  Play"), toolTip="F5")
        self.modes, self.buttons = QWidget(), QWidget()
        widgets.row(self.modes, *self._mode_buttons.values(), spacing=2)
        widgets.row(self.buttons, self.resume, self.play)
        for name, button in ("resume", self.resume), ("play", self.play):
            widgets.set_properties(button, objectName="primary", focusPolicy=_NO_FOCUS, small=True)
            button.clicked.connect(self.actions[name].trigger)
        self.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Enable and tick the menu's items and the buttons to suit the current page."""
        page, debugger = self.workspace.page, self.current
        playback = debugger.target.playback if debugger else None
        run = playback.run if playback else None
        for mode, button in self._mode_buttons.items():
            self.actions[mode].setEnabled(page is not None)
            button.setEnabled(page is not None)
            for control in button, self.actions[mode]:
                control.setChecked(bool(page and page.mode == mode))
        for name in (name for section in SECTIONS for name in section if name != "resume"):
            self.actions[name].setEnabled(bool(page if name in WITHOUT_A_MATCH else run))
        self.actions["opponent"].setEnabled(bool(run and len(run.planned) > 1))
        self.actions["fights"].setEnabled(bool(debugger and debugger.panel.map.has_fights))
        repeats = bool(run and run.recording.header.deterministic)  # or it cannot be played again
        in_past = bool(playback and repeats and not (playback.is_live or playback.session.starting))
        when = format_time(playback.tick_seconds) if playback and in_past else "here"
        own_loop = bool(debugger and debugger.target.is_own_loop)
        if playback and own_loop:
            in_past = playback.is_growing and not playback.is_following
        for name in NOT_IN_OWN_LOOP:
            self.actions[name].setVisible(not own_loop)
        for tab in _EXPERIMENTS:
            self.actions[tab].setEnabled(bool(page) and not own_loop)
        self.play.setVisible(page is not None and not own_loop)
        self._mode_buttons["compare"].setVisible(not own_loop)
        for control in self._mode_buttons["sandbox"], self.actions["sandbox"]:
            control.setVisible(bool(page and has_sandbox(page) and not own_loop))
        self.resume.setText("Follow the program" if own_loop else f"Resume from {when}")
        self.resume.setVisible(
            bool(page and page.mode in WATCHING and (in_past or (not own_loop and (repeats or not run))))
        )
        self.resume.setEnabled(in_past)
        self.actions["resume"].setText("&Follow the program" if own_loop else "&Resume from here")
        self.actions["resume"].setEnabled(in_past)

    def _mode_button(self, mode: Mode) -> QToolButton:
        button = widgets.button(mode.title(), partial(self.set_mode, mode), flat=True)
        return widgets.set_properties(button, checkable=True, focusPolicy=_NO_FOCUS, objectName="mode")

    def _show_experiment(self, tab: TabName) -> None:
        self.set_mode("compare")
        if debugger := self.current:
            debugger.experiments.show_tab(tab)

    def _ask_for_recording(self) -> None:
        folder = self.workspace.folder
        for path in dialogs.files_to_open(self.workspace, "Open a recording", folder, dialogs.RECORDINGS):
            self.open_recording(path)

    def _run(self, command: MatchCommand) -> None:
        page, current = self.workspace.page, self.current
        if page and page.mode == "sandbox" and current and current.sandbox and command is SECTIONS[0]["play"]:
            if not current.sandbox.is_playable():
                return
            current.options.offer_scenario(current.sandbox.source(), choose=True)
        self.set_mode(page.mode if page and page.mode in WATCHING else "debug")
        if debugger := self.current:
            command.run(debugger)
            debugger.refresh()
        self.refresh()
