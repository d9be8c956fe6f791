"""What shares the foot of the window with the timeline: breakpoints, the console and the runs."""

from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QPlainTextEdit, QWidget

from abode.document.view_state import ViewState
from abode.style import widgets
from posh.diagnostics import did_you_mean
from posh.library.primitive import Kind
from posh.plan.edits import EditError
from posh_arena.live.breakpoints import Breakpoint, outline_of
from posh_arena.live.playback import Playback
from posh_arena.live.run import Run
from posh_arena.match.model import Call
from posh_arena.timefmt import format_time

_KINDS = {
    "holds": ("a condition holds", "such as  drone_count >= 12 and not has_lair"),
    "fires": ("an element fires", "a drive, or competence/element"),
    "fails": ("an action fails", "an action, or nothing for any"),
}


def names_of(session: ViewState, kind: Kind) -> list[str]:
    return sorted(one.name for one in session.libraries.inventory.entries if one.kind == kind)


def unknown(name: str, what: str, known: list[str]) -> str:
    """A refusal, unless the name is known."""
    hint = did_you_mean(name, known)
    return "" if name in known else f"There is no {what} called '{name}'" + (f"; {hint}" if hint else ".")


class NameField(QLineEdit):
    """Completes from names that are looked up as it is typed in."""

    def __init__(self, name: str, hint: str, names: Callable[[], list[str]]) -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._names, self._model = names, QStringListModel(self)
        self.setCompleter(QCompleter(self._model, self, filterMode=Qt.MatchFlag.MatchContains))
        self.textEdited.connect(self._look_up)

    def _look_up(self) -> None:
        if self._model.stringList() != (names := self._names()):
            self._model.setStringList(names)


class Breakpoints(QWidget):
    changed = Signal()

    def __init__(self, session: ViewState, playback: Playback, player: int) -> None:
        super().__init__()
        self._session, self._playback, self.player = session, playback, player
        self.kind = widgets.set_properties(QComboBox(), accessibleName="Pause when")
        for kind, (words, _) in _KINDS.items():
            self.kind.addItem(words, kind)
        self.input = NameField("Breakpoint", _KINDS["holds"][1], self._names)
        self.refusal, self.list = widgets.label(name="refusal"), widgets.PickList("Breakpoints")
        self._remove = widgets.button("Remove", self._remove_current)
        top, lead = QWidget(), widgets.label("Pause when")
        widgets.row(top, lead, self.kind, self.input, widgets.button("Add", self._add), self._remove)
        widgets.column(self, top, self.refusal, self.list, margins=(10, 4), spacing=4)
        self.refusal.hide()
        self.input.returnPressed.connect(self._add)
        self.kind.currentIndexChanged.connect(
            lambda: self.input.setPlaceholderText(_KINDS[self.kind.currentData()][1])
        )

    def toggle(self, one: Breakpoint) -> None:
        breakpoints = self._playback.breakpoints
        (breakpoints.remove if one in breakpoints else breakpoints.append)(one)
        self.changed.emit()

    def refill(self) -> None:
        theirs = ", for the opponent"
        lines = [f"●  {one}{theirs * (one.player != self.player)}" for one in self._playback.breakpoints]
        self._remove.setEnabled(bool(lines))
        _relist(self.list, lines, len(lines) - 1)

    def _names(self) -> list[str]:
        kind, plan = self.kind.currentData(), self._session.index.plan
        if kind == "fires":
            return list(outline_of(plan).members) if plan and plan.collection else []
        return names_of(self._session, "sense" if kind == "holds" else "action")

    def _add(self) -> None:
        one = Breakpoint(self.kind.currentData(), self.input.text().strip(), self.player)
        what = {"holds": "sense", "fires": "drive or element", "fails": "action"}[one.kind]
        try:
            names = [test.sense for test in one.clauses] if one.kind == "holds" else [one.subject]
            refusal = next(filter(None, (unknown(name, what, self._names()) for name in names if name)), "")
        except EditError as error:
            refusal = str(error)
        if not one.subject and one.kind != "fails":
            refusal = f"Type {'a condition' if one.kind == 'holds' else 'a name'} first."
        self.refusal.setText(refusal)
        self.refusal.setVisible(bool(refusal))
        if not refusal:
            self.input.clear()
            if one not in self._playback.breakpoints:
                self.toggle(one)

    def _remove_current(self) -> None:
        if self.list.currentRow() >= 0:
            self.toggle(self._playback.breakpoints[self.list.currentRow()])


class Console(QWidget):
    """What primitives print, what came of each change, and a line from which to call an action."""

    def __init__(self, session: ViewState, playback: Playback, player: int) -> None:
        super().__init__()
        self._session, self._playback, self.player = session, playback, player
        self._seen = 0
        self.log = widgets.as_code(QPlainTextEdit(readOnly=True, maximumBlockCount=2000))
        self.log.setAccessibleName("Log")
        hint = "Type an action's name, and press Enter to call it now"
        self.input = NameField("Console", hint, lambda: names_of(session, "action"))
        widgets.column(self, self.log, self.input, margins=(10, 4), spacing=4)
        self.input.returnPressed.connect(self._call)

    def refill(self) -> None:
        director = self._playback.session
        if fresh := director.logged - self._seen:
            self._seen = director.logged
            self.log.appendPlainText("\n".join(list(director.log)[-fresh:]))

    def _call(self) -> None:
        name, playback = self.input.text().strip(), self._playback
        refusal = unknown(name, "action", names_of(self._session, "action"))
        if name and (refusal or playback.run is None):
            playback.session.say(refusal or "There is no match yet. Press F5.")
        elif name and playback.run:
            playback.intervene(Call(player=self.player, agent=playback.run.agent(self.player), action=name))
            self.input.clear()
        self.refill()


def outcome_of(run: Run, player: int) -> str:
    if result := run.recording.result:
        return result.players[player].outcome
    return "stopped" if run.over else ""


class Runs(widgets.PickList):
    """A click shows a run."""

    def __init__(self, playback: Playback, player: int) -> None:
        super().__init__("Runs")
        self._playback, self.player = playback, player

    def refill(self) -> None:
        runs, shown = self._playback.session.runs, self._playback.run
        current = runs.index(shown) if shown in runs else -1
        _relist(self, [self._line(run) for run in runs], current)
        self.setCurrentRow(current)

    def _line(self, run: Run) -> str:
        header, result = run.recording.header, run.recording.result
        player, changes = min(self.player, len(header.players) - 1), len(run.recording.interventions)
        parts = [
            run.title,
            " against ".join(one.name for one in header.players),
            f"seed {header.setup.seed}",
            f"{outcome_of(run, player) or 'unfinished'} at {format_time(run.recording.seconds)}",
            f"score {result.players[player].score:,g}" if result else "",
            f"{changes} change{'s' * (changes != 1)}" if changes else "",
            f"state {result.state_hash[:8]}" if result else "",
        ]
        return "   ·   ".join(filter(None, parts))


def _relist(view: widgets.PickList, lines: list[str], current: int) -> None:
    if lines != [view.item(row).text() for row in range(view.count())]:
        view.clear()
        view.addItems(lines)
        view.setCurrentRow(current)
