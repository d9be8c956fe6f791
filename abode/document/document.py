"""The model of one open plan: its text, its parsed plan, its diagnostics and its undo history."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from abode.document.history import Companion, History
from abode.document.text_offsets import difference
from abode.document.used_files import UsedFiles
from abode.style.widgets import single_shot
from posh.diagnostics import Diagnostic, has_errors
from posh.plan.edits import Address, Edit, EditError, reread_plan
from posh.plan.model import Plan

Draft = Callable[[Plan], Plan]  # puts a field's half-typed text into a plan

_PARSE_DELAY_MS = 150  # after the last keystroke
_CHECK_DELAY_MS = 120  # so that an edit is on screen first
_TYPING_PAUSE_SECONDS = 1.5


class Document(QObject):
    """A plan's text as it is edited.

    `plan` is the last parse that had no errors, and `broken` says that the text, or a file that it uses, has
    some now. Parsing and checking follow an edit after a short delay.
    """

    text_changed = Signal()
    plan_changed = Signal(object)  # with the address to select, if there is one
    checked = Signal()
    drafts_changed = Signal()
    version_raised = Signal()  # an edit has needed a newer version of the language

    def __init__(
        self,
        text: str,
        parent: QObject | None = None,
        file: Path = Path("plan"),
        used: Mapping[str, str] | None = None,
    ) -> None:
        """The paths of used files count from `file`. `used` has texts that stand in for those files."""
        super().__init__(parent)
        self.used = UsedFiles(self, file, used or {})
        self.used.changed.connect(self._parse)
        self.text = text
        self.plan: Plan | None = None
        self.broken = False
        self.problems: list[Diagnostic] = []
        self.history = History()
        self.drafts: dict[QObject, Draft] = {}  # by the field that is being typed in
        self.checker: Callable[[Plan], list[Diagnostic]] = lambda plan: list(plan.warnings)
        self._typing = (object(), 0.0, 0)  # its undo group, and its last keystroke's time and offset
        self._parse_soon = single_shot(self, _PARSE_DELAY_MS, self._parse)
        self._check_soon = single_shot(self, _CHECK_DELAY_MS, self._check_unless_held)
        self._checks_held = False
        self._parse()

    @property
    def is_current(self) -> bool:
        """Whether the plan's spans are those of the text."""
        return self.plan is not None and self.plan.text == self.text and not self.broken

    def current_plan(self) -> Plan | None:
        """Parse any typing that is waiting, and return the plan, or None if the text has errors."""
        if self._parse_soon.isActive():
            self._parse()
        return None if self.broken else self.plan

    def set_draft(self, field: QObject, draft: Draft | None) -> None:
        """Record what is half typed in a field, for autosave, or with None forget it."""
        if draft:
            self.drafts[field] = draft
        elif not self.drafts.pop(field, None):
            return
        self.drafts_changed.emit()

    def text_with_drafts(self) -> str:
        """The text as it would be with the drafts in it. The document is not changed."""
        if self.plan is None or not self.is_current:
            return self.text
        plan = self.plan
        for draft in self.drafts.values():
            with suppress(EditError):
                plan = draft(plan)
        return plan.text

    def apply(self, label: str, edit: Edit, before: Address | None, undo_group: object = None) -> None:
        """Apply an edit as an undo step called `label`. `before` is the selection that undo restores."""
        old, new = self.plan, edit.plan
        if new.text != self.text:
            self.history.record(label, self.text, new.text, (before, edit.selected), undo_group)
            self.text, self.plan = new.text, new
            self.text_changed.emit()
        if old and old.used_texts != new.used_texts:
            self._parse(edit.selected)  # the edit read the disk, and a tab may have a newer text
        else:
            self.plan_changed.emit(edit.selected)
            self._check_soon.start()
        if old and new.version > old.version:
            self.version_raised.emit()

    def type_text(self, text: str) -> None:
        """Take the text after a keystroke. Keystrokes in one place, with no pause, are one undo step."""
        (undo_group, last_time, last_offset), now = self._typing, time.monotonic()
        start, end, new = difference(self.text, text)
        if now - last_time > _TYPING_PAUSE_SECONDS or not start - 4 <= last_offset <= end + 4:
            undo_group = object()
        self._typing = (undo_group, now, start + len(new))
        self.history.record("typing", self.text, text, undo_group=undo_group)
        self.text = text
        self._check_soon.stop()
        self._parse_soon.start()
        self.text_changed.emit()

    def replace_text(self, label: str, text: str) -> None:
        """Replace the whole text, as an undo step called `label`."""
        self.history.record(label, self.text, text)
        self._set_text(text, None)

    def undo(self) -> None:
        if self.history.done:
            group = self.history.done[-1].undo_group
            self._set_text(*self.history.undo(self.text))
            if isinstance(group, Companion):
                group.undo()

    def redo(self) -> None:
        if self.history.undone:
            if isinstance(group := self.history.undone[-1].undo_group, Companion):
                group.redo()
            self._set_text(*self.history.redo(self.text))

    def check(self) -> None:
        """Update `problems` now, if the plan is that of the text."""
        self._check_soon.stop()
        if self.plan and self.is_current:
            self.problems = self.checker(self.plan)
            self.checked.emit()

    def hold_checks(self, held: bool) -> None:
        """Suspend or resume the checks that follow each edit."""
        if self._checks_held and not held:
            self._check_soon.start()
        self._checks_held = held

    def _check_unless_held(self) -> None:
        if not self._checks_held:
            self.check()

    def _set_text(self, text: str, selected: Address | None) -> None:
        self.text = text
        self.text_changed.emit()
        self._parse(selected)

    def _parse(self, selected: Address | None = None) -> None:
        self._parse_soon.stop()
        self.used.forget()
        plan, found = reread_plan(self.plan, self.text, str(self.used.plan_file), self.used)
        self.broken = plan is None or has_errors(found)
        if self.broken:
            self.problems = found
        else:
            self.plan = plan
        self.plan_changed.emit(selected)
        if self.broken:
            self.checked.emit()
        else:
            self._check_soon.start()
