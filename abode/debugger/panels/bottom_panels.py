"""The panels that share the foot of the window with the timeline: breakpoints, the console and the runs."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QPlainTextEdit, QWidget

from abode.debugger.model.target import DebugTarget
from abode.debugger.model.typed_calls import sentence_of, typed_call, typed_condition
from abode.style import widgets
from posh.timefmt import format_time
from posh.world import SetupError
from posh_arena.explain.names import find_element
from posh_arena.live.breakpoints import Breakpoint
from posh_arena.live.run import Run
from posh_arena.match.model import Call

_KINDS = {
    "holds": ("a condition holds", "such as  count(drone) >= 12 or not has_lair"),
    "fires": ("an element fires", "a drive, or competence/element"),
    "fails": ("an action fails", "an action or one call of it, or nothing for any"),
    "is halted": ("an action is halted", "an action or one call of it, or nothing for any"),
}


class NameField(QLineEdit):
    """A text field that completes from names, which it asks for as the user types."""

    def __init__(self, name: str, hint: str, names: Callable[[], list[str]]) -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._names, self._model = names, QStringListModel(self)
        self.setCompleter(QCompleter(self._model, self, filterMode=Qt.MatchFlag.MatchContains))
        self.textEdited.connect(self._update_names)

    def _update_names(self) -> None:
        if self._model.stringList() != (names := self._names()):
            self._model.setStringList(names)


class BreakpointsPanel(QWidget):
    """Lists the breakpoints, and adds one after checking its names."""

    changed = Signal()

    def __init__(self, target: DebugTarget) -> None:
        super().__init__()
        self._target, self._playback = target, target.playback
        self.kind = widgets.set_properties(QComboBox(), accessibleName="Pause when")
        for kind, (words, _) in _KINDS.items():
            self.kind.addItem(words, kind)
        self.input = NameField("Breakpoint", _KINDS["holds"][1], self._names)
        self.error, self.list = widgets.label(name="error"), widgets.PickList("Breakpoints")
        self._remove = widgets.button("Remove", self._remove_current)
        top, lead = QWidget(), widgets.label("Pause when")
        widgets.row(top, lead, self.kind, self.input, widgets.button("Add", self._add), self._remove)
        widgets.column(self, top, self.error, self.list, margins=(10, 4), spacing=4)
        self.error.hide()
        self.input.returnPressed.connect(self._add)
        hints = [hint for _, hint in _KINDS.values()]
        self.kind.currentIndexChanged.connect(lambda at: self.input.setPlaceholderText(hints[at]))

    def _toggle(self, one: Breakpoint) -> None:
        self._playback.toggle_breakpoint(one)
        self.changed.emit()

    def refresh(self) -> None:
        ours, breakpoints = self._target.player, self._playback.breakpoints
        lines = [f"●  {one}" if one.player == ours else f"●  {one}, for the opponent" for one in breakpoints]
        self._remove.setEnabled(bool(lines))
        _set_lines(self.list, lines, len(lines) - 1)

    def _names(self) -> list[str]:
        kind, outline = self.kind.currentData(), self._target.outline
        if kind == "fires":
            return list(outline.members) if outline else []
        return self._target.primitive_names("sense" if kind == "holds" else "action")

    def _add(self) -> None:
        kind, text = self.kind.currentData(), self.input.text().strip()
        try:
            one = Breakpoint(kind, self._subject(kind, text), self._target.player)
        except SetupError as error:
            self.error.setText(sentence_of(error))
            self.error.show()
            return
        self.error.hide()
        self.input.clear()
        if one not in self._playback.breakpoints:
            self._toggle(one)

    def _subject(self, kind: str, text: str) -> str:
        """Return a breakpoint's subject for what was typed, or raise SetupError."""
        if kind not in ("holds", "fires"):  # a bare name stands for all the action's calls
            return text if not text or text in self._names() else typed_call(self._target, text, "action")
        if not text:
            raise SetupError(f"type {'a condition' if kind == 'holds' else 'a name'} first")
        return (
            typed_condition(self._target, text)
            if kind == "holds"
            else find_element(text, self._names(), "the plan")
        )

    def _remove_current(self) -> None:
        if self.list.currentRow() >= 0:
            self._toggle(self._playback.breakpoints[self.list.currentRow()])


class ConsolePanel(QWidget):
    """The log of what primitives print and what each change did, over a field that calls an action."""

    def __init__(self, target: DebugTarget) -> None:
        super().__init__()
        self._target, self._playback = target, target.playback
        self._lines_shown = 0
        self.log = widgets.as_code(QPlainTextEdit(readOnly=True, maximumBlockCount=2000))
        self.log.setAccessibleName("Log")
        hint = "Type an action, with any arguments, and press Enter to call it now"
        self.input = NameField("Console", hint, lambda: target.primitive_names("action"))
        widgets.column(self, self.log, self.input, margins=(10, 4), spacing=4)
        self.input.returnPressed.connect(self._call)

    def refresh(self) -> None:
        session = self._playback.session
        self.input.setVisible(not self._target.is_own_loop)
        if new_lines := session.logged - self._lines_shown:
            self._lines_shown = session.logged
            self.log.appendPlainText("\n".join(list(session.log)[-new_lines:]))

    def _call(self) -> None:
        playback, player = self._playback, self._target.player
        if not self.input.text().strip():
            return
        try:
            call = typed_call(self._target, self.input.text(), "action")
            if playback.run is None:
                raise SetupError("there is no match yet. Press F5")
            playback.intervene(Call(player=player, agent=playback.run.agent(player), action=call))
            self.input.clear()
        except SetupError as error:
            playback.session.log_lines(sentence_of(error))
        self.refresh()


def outcome_of(run: Run, player: int) -> str:
    """Return a player's outcome, "stopped" if the run ended without one, or else an empty string."""
    if result := run.recording.result:
        return result.players[player].outcome
    if run.recording.header.own_loop and not run.recording.problem:
        return "ended" if run.over else ""
    return "stopped" if run.over else ""


class RunsPanel(widgets.PickList):
    """Lists the session's runs. A click on one shows it."""

    def __init__(self, target: DebugTarget) -> None:
        super().__init__("Runs")
        self._target, self._playback = target, target.playback

    def refresh(self) -> None:
        runs, shown = self._playback.session.runs, self._playback.run
        current = runs.index(shown) if shown in runs else -1
        _set_lines(self, [self._line(run) for run in runs], current)
        self.setCurrentRow(current)

    def _line(self, run: Run) -> str:
        header, result = run.recording.header, run.recording.result
        player = min(run.player ^ self._target.is_opponent, len(header.players) - 1)
        changes = len(run.recording.interventions)
        parts = [
            run.title,
            " against ".join(one.name for one in header.players),
            "" if header.own_loop else f"seed {header.setup.seed}",
            f"{outcome_of(run, player) or 'unfinished'} at {format_time(run.recording.seconds)}",
            f"score {result.players[player].score:,g}" if result else "",
            f"{changes} change{'' if changes == 1 else 's'}" if changes else "",
            f"state {result.state_hash[:8]}" if result else "",
        ]
        return "   ·   ".join(filter(None, parts))


def _set_lines(view: widgets.PickList, lines: list[str], current: int) -> None:
    if lines != [view.item(row).text() for row in range(view.count())]:
        view.clear()
        view.addItems(lines)
        view.setCurrentRow(current)
