"""The notices that keep themselves up to date: on the state of a page's file, and of its diagram."""

from collections.abc import Callable

from abode.diagram.changes import Wording
from abode.diagram.index import file_title
from abode.document.document import Document
from abode.document.file import DocumentFile
from abode.document.versions import Versions
from abode.document.view_state import ViewState
from abode.page.views import PlanViews
from abode.panels.bars import Notice
from posh.plan.edits import new_plan
from posh.plan.yaposh import is_yaposh
from posh_arena.registry import DEFAULT_WORLD

_AGAINST_DISK = Wording("only here", "only on disk", "on disk:")


class DiskNotice(Notice):
    """Says that the file has gone, or has changed on disk while there are unsaved edits, and marks how."""

    def __init__(self, file: DocumentFile, versions: Versions) -> None:
        super().__init__()
        self._file, self._versions = file, versions
        self._theirs: str | None = None
        self._has_marks = False
        file.changed.connect(self._refresh)

    def _refresh(self) -> None:
        file, versions = self._file, self._versions
        if (theirs := file.disk_text if file.conflict else None) != self._theirs:
            self._theirs = theirs
            versions.unmark(self)
            self._has_marks = theirs is not None and versions.mark_from(self, theirs, _AGAINST_DISK) > 0
        if file.conflict:
            message = f"{file.title} has changed on disk, and you have unsaved edits here."
            choices = [("Load &theirs", file.reload), ("Keep &mine", file.keep_edits)]
            if self._has_marks:
                message += " The differences are marked."
                choices.insert(0, ("&Next difference", versions.reveal_next))
            self.set_message(message, *choices)
        elif file.missing:
            self.set_message(f"{file.title} can no longer be read from disk. Save to write it again.")
        else:
            self.set_message("")


class ChangeNotice(Notice):
    """Marks what a reload or a tuning has changed, until the user dismisses it or the text changes again."""

    def __init__(self, document: Document, file: DocumentFile, versions: Versions) -> None:
        super().__init__()
        self._document, self._versions = document, versions
        document.text_changed.connect(self.dismiss)
        file.reloaded.connect(lambda before: self.announce(f"{file.title} changed on disk.", before))

    def announce(self, message: str, before: str) -> None:
        """Show a message about the last undo step, whose old text was `before`, if any element differs."""
        if not self._document.broken and (count := self._versions.mark_from(self, before)):
            marked = "The change is marked." if count == 1 else f"The {count:,} changes are marked."
            choices = ("&Next change", self._versions.reveal_next), ("&Undo", self._document.undo)
            self.set_message(f"{message} {marked}", *choices, ("&OK", self.dismiss))
        else:
            self.dismiss()

    def dismiss(self) -> None:
        self._versions.unmark(self)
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
