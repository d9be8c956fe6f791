"""The editor's former names, until their callers have moved."""
# mypy: ignore-errors

from operator import attrgetter

from abode.canvas.view import DiagramCanvas
from abode.document.document import Document
from abode.document.file import DocumentFile
from abode.page.page import Page
from abode.panels.bars import Notice
from abode.settings import SettingsStore

for kind, names in {
    Page: "session=view_state keeper=file said=notified themed=theme_changed findings=problems "
    "house=panes.add_debug_widgets in_place=views.inline_editor focus_view=views.take_focus "
    "is_at=file.is_at source=views.source",
    Notice: "say=set_message tell=notify words=label",
    Document: "settle=current_plan",
    DocumentFile: "saved=saved_text",
    SettingsStore: "recovery_files=autosave_files",
}.items():
    for pair in names.split():
        old, new = pair.split("=")
        setattr(kind, old, property(attrgetter(new)))
DiagramCanvas.light = property(None, lambda self, value: setattr(self, "match_overlay", value))


def forward(window: type) -> None:
    for name in "pages page add open_copy open notice welcome world libraries tabs folder".split():  # noqa: SIM905
        setattr(
            window,
            name,
            property(attrgetter(f"workspace.{name}"), lambda w, v, n=name: setattr(w.workspace, n, v)),
        )
