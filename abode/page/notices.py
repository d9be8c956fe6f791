"""The notices that keep themselves up to date: on the state of a page's file, and of its diagram."""

from collections.abc import Callable

from abode.diagram.index import file_title
from abode.document.document import Document
from abode.document.file import DocumentFile
from abode.document.view_state import ViewState
from abode.page.views import PlanViews
from abode.panels.bars import Notice
from posh.plan.edits import new_plan
from posh.plan.yaposh import is_yaposh
from posh_arena.registry import DEFAULT_WORLD


class DiskNotice(Notice):
    """Says that the file has changed on disk while there are unsaved edits, or that it has gone."""

    def __init__(self, file: DocumentFile) -> None:
        super().__init__()
        self._file = file
        file.changed.connect(self._refresh)

    def _refresh(self) -> None:
        file = self._file
        if file.conflict:
            message = f"{file.title} has changed on disk, and you have unsaved edits here."
            self.set_message(message, ("Load &theirs", file.reload), ("Keep &mine", file.keep_edits))
        elif file.missing:
            self.set_message(f"{file.title} can no longer be read from disk. Save to write it again.")
        else:
            self.set_message("")


class VersionNotice(Notice):
    """Says that an edit has made the plan one of version 2, until that is undone or acknowledged."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        document.version_raised.connect(self._announce)
        document.plan_changed.connect(self._withdraw)

    def _announce(self) -> None:
        self.notify(
            "That needs version 2 of the plan language, so the header now says “lap: 2”. Older tools, such as"
            " jyPOSH and the Java ABODE, will no longer read this file. Undo takes the header back too."
        )

    def _withdraw(self) -> None:
        if self._document.plan and self._document.plan.version == 1:
            self.set_message("")


class ViewNotice(Notice):
    """Says that the plan is empty or yaPOSH's, or that the diagram is stale or shows only one definition."""

    def __init__(
        self,
        state: ViewState,
        views: PlanViews,
        go_to_error: Callable[[], object],
        convert: Callable[[], object],
    ) -> None:
        super().__init__()
        self._convert = convert
        self._state, self._views, self._go_to_error = state, views, go_to_error
        state.rows_changed.connect(self._refresh)
        views.switched.connect(self._refresh)

    def _refresh(self) -> None:
        document, focus = self._state.document, self._state.focus
        if not document.text.strip():
            self.set_message("There is nothing here yet.", ("&Start a plan", self._start_plan))
        elif document.plan is None and self._is_yaposh():
            message = "This looks like a yaPOSH plan, whose language differs from ours."
            self.set_message(message, ("&Convert a copy", self._convert))
        elif document.broken and document.plan and self._views.shows_diagram:
            where = file_title(next(one.used for one in document.problems if one.severity == "error"))
            message = f"{where or 'The source'} has errors. This is the last diagram that could be read."
            self.set_message(message, ("Go to the e&rror", self._go_to_error))
        elif focus and self._views.shows_diagram:
            back = ("Show the whole plan (Esc)", lambda: self._state.set_focus(None))
            self.set_message(f"Showing only the {focus.kind} {focus.name}.", back)
        else:
            self.set_message("")

    def _is_yaposh(self) -> bool:
        document = self._state.document
        foreign = any(one.code in ("unsupported-format", "bad-name") for one in document.problems)
        return foreign and is_yaposh(document.text)

    def _start_plan(self) -> None:
        self._state.document.replace_text("new plan", new_plan(DEFAULT_WORLD).text)
        self._views.set_perspective("logic")
