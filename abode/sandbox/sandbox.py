"""`Sandbox`, all that a page shows in Sandbox mode, with the commands that involve a whole scenario."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from abode import dialogs
from abode.document.autosave import RECOVERED
from abode.document.history import History
from abode.editing.editor import as_sentence
from abode.page.page import Page
from abode.panels.bars import Notice
from abode.sandbox import sources
from abode.sandbox.context import SandboxWorld
from abode.sandbox.document import ScenarioDocument
from abode.sandbox.fields import NumberField
from abode.sandbox.workbench import Workbench
from abode.settings import ScenarioRecord
from abode.style import widgets
from posh.timefmt import format_time
from posh.world import InputFile, SetupError
from posh_arena.live.run import Run
from posh_arena.recording import RecordingError


class Sandbox(QWidget):
    """A page's scenario, under a bar of commands. The page's Undo and Save act on it in Sandbox mode."""

    changed = Signal()

    def __init__(self, page: Page, world: SandboxWorld) -> None:
        super().__init__()
        self._page = page
        self._moment: tuple[Run, float, int] | None = None
        self.document, self.notice = ScenarioDocument(self), Notice()
        self.title = widgets.ElidedLabel("clock")
        self.take = widgets.button("", self.take_moment, tip="Start from the moment under the playhead")
        shipped = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        shipped.setText("Shipped  ▾")
        shipped.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._fill_shipped, menu))
        self._undo, self._redo = widgets.button("Undo", self.undo), widgets.button("Redo", self.redo)
        files = widgets.button("New", self.new), widgets.button("Open…", self.ask_to_open), shipped, self.take
        saves = (
            widgets.button("Save", self.save),
            widgets.button("Save as…", partial(self.save, elsewhere=True)),
        )
        bar = widgets.panel(QWidget(), "bar")
        row = widgets.row(bar, *files, self.title, self._undo, self._redo, *saves, margins=(10, 4), spacing=4)
        row.insertSpacing(len(files), 12)
        row.setStretchFactor(self.title, 1)
        self._layout = widgets.column(self, bar, self.notice)
        self.document.start(world.new_draft(), "sandbox")
        if recovered := page.autosave.scenario:
            self._recover(recovered, world)
        self.bench = self._add_bench(world)
        self.document.changed.connect(self._on_changed)
        page.released.connect(lambda: self.bench.task.close())
        page.theme_changed.connect(self._apply_theme)

    @property
    def history(self) -> History:
        return self.document.history

    def enter(self, world: SandboxWorld, seed: int, moment: tuple[Run, float, int] | None) -> None:
        """Show the sandbox for a world. `moment` is the playhead's run and time, and the page's player."""
        old, document = self.bench.world, self.document
        if (world.name, world.rules) != (old.name, old.rules):
            self.bench.task.close()
            self.bench.deleteLater()
            self.bench = self._add_bench(world)
        if (
            not (document.history.done or document.history.undone or document.path)
            and document.title == "sandbox"
        ):
            document.start(world.new_draft(), "sandbox")  # the plan may now be for another race
        self.bench.seed, self._moment = seed, moment
        self.take.setEnabled(moment is not None)
        self.take.setText(f"Take the match at {format_time(moment[1])}" if moment else "Take from the match")
        self._apply_theme()
        self._on_changed()

    def source(self) -> InputFile:
        """Return the scenario as it stands, for a match."""
        editor = self.bench.world.editor
        return InputFile(f"{self.document.title}{editor.suffix}", editor.write(self.document.draft).encode())

    def is_playable(self) -> bool:
        """Take in what is half typed, and return whether nothing is known to be wrong, or else say so."""
        self._commit()
        if problem := not self.bench.task.busy and self.bench.canvas.problems:
            self.document.select(key for key in list(problem)[:1] if key)
            self._page.notified.emit("The scenario has a problem, so it cannot be played yet.")
        return not problem

    def undo(self) -> None:
        self.document.undo()

    def redo(self) -> None:
        self.document.redo()

    def new(self) -> None:
        if self.confirm_close():
            self.document.start(self.bench.world.new_draft(), "sandbox")

    def ask_to_open(self) -> None:
        for path in dialogs.files_to_open(self, "Open a scenario", self._folder, self._filters)[:1]:
            self.open(path)

    def open(self, path: Path, *, as_copy: bool = False) -> None:
        """Open a scenario's file, or report why it cannot be read."""
        try:
            draft = sources.read_draft(self.bench.world.editor, path)
        except SetupError as error:
            self.notice.notify(f"Could not open the scenario: {error}")
            return
        if self.confirm_close():
            self.document.start(draft, path.stem, None if as_copy else path.absolute())

    def take_moment(self) -> None:
        """Replace the draft with the moment under the playhead, as a step that can be undone."""
        assert self._moment
        try:
            draft = sources.capture_draft(self.bench.world.editor, *self._moment)
        except (SetupError, RecordingError) as error:
            self.notice.notify(f"Could not take that moment. {as_sentence(str(error))}")
            return
        if not all(side.groups for side in draft.sides):
            when = format_time(self._moment[1])
            self.notice.notify(
                f"One side has nothing left at {when}. In Debug mode, go back to an earlier moment."
            )
            return
        self.document.apply("taking from the match", draft, select=())

    def save(self, *, elsewhere: bool = False) -> bool:
        """Save, asking where if there is no file or `elsewhere` is set. Returns False if it was not saved."""
        self._commit()
        document, editor = self.document, self.bench.world.editor
        if not (path := self._choose_file(elsewhere=elsewhere)):
            return False
        try:
            sources.write_draft(editor, document.draft, path)
        except SetupError as error:
            self.notice.notify(f"Not saved: {error}")
            return False
        document.mark_saved(path)
        self._page.notified.emit(f"Saved {path}. Play it with: posh play PLAN --scenario {path.name}")
        return True

    def confirm_close(self) -> bool:
        """Offer to save an unsaved scenario. Returns False if it should stay."""
        self._commit()
        if not self.document.modified:
            return True
        question = (
            f"Save the scenario '{self.document.title}'?",
            "Its changes will be lost if you discard them.",
        )
        answer = dialogs.choose(self._page, *question, ["Save", "Discard", "Cancel"])
        return answer == "Discard" or (answer == "Save" and self.save())

    @property
    def _folder(self) -> Path:
        return self.document.path.parent if self.document.path else self._page.file.folder

    @property
    def _filters(self) -> str:
        return f"Scenarios (*{self.bench.world.editor.suffix});;All files (*)"

    def _recover(self, record: ScenarioRecord, world: SandboxWorld) -> None:
        """Apply a scenario that a crash left as an edit, so that undo leads back to its file."""
        path, saved = Path(record.path) if record.path else None, world.new_draft()
        with suppress(SetupError):
            saved = sources.read_draft(world.editor, path) if path else saved
        self.document.start(saved, record.title, path)
        self.document.apply("recovery", record.draft)
        self._page.notified.emit(RECOVERED)

    def _choose_file(self, *, elsewhere: bool) -> Path | None:
        """Return the file to save in, or None if the user cancels. They are told what saving would lose."""
        document, editor = self.document, self.bench.world.editor
        if (path := document.path) and not elsewhere:
            if not (loss := sources.loss_on_saving(editor, path, document.saved)):
                return path
            answer = dialogs.choose(self, f"Replace {path.name}?", loss, ["Replace", "Save as…", "Cancel"])
            if answer != "Save as…":
                return path if answer == "Replace" else None
        suggestion = self._folder / f"{document.title}{editor.suffix}"
        return dialogs.file_to_write(self, "Save the scenario", suggestion, self._filters)

    def _commit(self) -> None:
        if isinstance(field := QApplication.focusWidget(), NumberField):
            field.editingFinished.emit()

    def _add_bench(self, world: SandboxWorld) -> Workbench:
        bench = Workbench(self.document, world)
        bench.refused.connect(self.notice.notify)
        self._layout.addWidget(bench, 1)
        return bench

    def _fill_shipped(self, menu: QMenu) -> None:
        menu.clear()
        for name, path in self.bench.world.kind.scenarios().items():
            widgets.add_action(menu, name, partial(self.open, path, as_copy=True))

    def _apply_theme(self) -> None:
        self.bench.contents.error_colour = self._page.canvas.theme["error"]
        self.bench.refresh()

    def _on_changed(self) -> None:
        document = self.document
        self.notice.set_message("")
        self.title.setText(document.title + (" •" if document.modified else ""))
        record = ScenarioRecord(document.draft, document.title, str(document.path) if document.path else None)
        self._page.autosave.keep_scenario(record if document.modified else None)
        self._undo.setEnabled(bool(document.history.done))
        self._redo.setEnabled(bool(document.history.undone))
        self.changed.emit()
