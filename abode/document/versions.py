"""`Versions`: a plan's earlier texts, and the one whose differences the diagram marks."""

import time
from collections import ChainMap
from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from abode.diagram.changes import ChangeMarks, Wording
from abode.diagram.index import ItemIndex
from abode.document.file import DocumentFile
from abode.document.view_state import ViewState
from posh import Plan, PlanError, parse_plan
from posh.plan.reader import Folder

_MAX_EARLIER = 20


class Version(NamedTuple):
    """A text of a plan, and what to call it. Without `used`, it uses the files as they are on disk."""

    name: str
    text: str
    used: Mapping[str, str] | None = None


class Versions(QObject):
    """Keeps the texts that a save or a reload has replaced, and marks the changes from a baseline.

    Several parts of the editor may each ask for a baseline. That of the last to begin asking is shown.
    """

    added = Signal()  # to `earlier`
    marks_changed = Signal()

    def __init__(self, state: ViewState, file: DocumentFile) -> None:
        super().__init__(state)
        self.earlier: list[Version] = []  # the latest first
        self._state, self._file, self._saved = state, file, file.saved_text
        self._baselines: dict[QObject, tuple[ItemIndex, Wording]] = {}
        self._marks: dict[QObject, ChangeMarks] = {}
        self._marked: ItemIndex | None = None
        file.synced.connect(self._on_synced)

    @property
    def marks(self) -> ChangeMarks | None:
        """The changes from the baseline to the plan as it is drawn, if there is a baseline."""
        return self.marks_of(next(reversed(self._baselines))) if self._baselines else None

    def marks_of(self, asker: QObject) -> ChangeMarks | None:
        """The changes from one asker's baseline, whether or not they are the ones shown."""
        if (index := self._state.index) is not self._marked:
            self._marked, self._marks = index, {}
        if asker in self._baselines and asker not in self._marks and index.plan:
            old, wording = self._baselines[asker]
            self._marks[asker] = ChangeMarks(old, index, wording)
        return self._marks.get(asker)

    def keep(self, text: str, event: str) -> None:
        """Add a text to `earlier`, as the plan before an event such as "the save"."""
        if text.strip():
            others = [one for one in self.earlier if one.text != text]
            name = f"the plan before {event} at {time.strftime('%H:%M:%S')}"
            self.earlier = [Version(name, text), *others][:_MAX_EARLIER]
            self.added.emit()

    def read(self, version: Version) -> Plan:
        """Parse a version as if it were in the plan's file. Raises PlanError."""
        used = self._state.document.used
        files = ChainMap[str, str](used.stand_ins, Folder(used.plan_file))  # type: ignore[arg-type]
        return parse_plan(version.text, str(used.plan_file), files if version.used is None else version.used)

    def mark_from(self, asker: QObject, baseline: Plan | str, wording: Wording | None = None) -> int:
        """Mark the changes from a plan or a text, and return their number. A text with errors has none."""
        try:
            plan = self.read(Version("", baseline)) if isinstance(baseline, str) else baseline
        except PlanError:
            self.unmark(asker)
            return 0
        self._baselines[asker] = ItemIndex(plan), wording or Wording()
        self._invalidate()
        return len(marks.changes) if (marks := self.marks_of(asker)) else 0

    def unmark(self, asker: QObject) -> None:
        """Withdraw a baseline, if there is one."""
        if self._baselines.pop(asker, None):
            self._invalidate()

    def reveal_next(self) -> None:
        """Select the row of the change after the selected one, or else that of the first."""
        if places := list(dict.fromkeys(self.marks.places if self.marks else ())):
            here = self._state.address
            self._state.reveal(places[(places.index(here) + 1) % len(places) if here in places else 0])

    def _invalidate(self) -> None:
        self._marked = None
        self.marks_changed.emit()

    def _on_synced(self) -> None:
        before, self._saved = self._saved, self._file.saved_text
        if before != self._saved:
            self.keep(before, "the save")
