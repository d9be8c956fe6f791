"""Converts an open yaPOSH plan into a new tab, and leaves the original as it is."""

import os
from functools import partial
from itertools import count
from pathlib import Path

from abode import dialogs
from abode.document.file import FileContents
from abode.editing.editor import as_sentence
from abode.page.page import Page
from abode.page.workspace import Workspace
from posh import PlanError
from posh.diagnostics import Diagnostic
from posh.plan import yaposh


def import_yaposh(workspace: Workspace) -> None:
    """Ask for yaPOSH plans, and open each beside its conversion."""
    for path in dialogs.files_to_open(workspace, "Import a yaPOSH plan", workspace.folder, dialogs.PLANS):
        if original := workspace.open(path):
            convert(workspace, original)


def convert(workspace: Workspace, original: Page) -> None:
    """Open the conversion of a page's text, unsaved, with a list of where the two sets of rules differ."""
    title = original.file.title
    try:
        conversion = yaposh.convert(original.document.text, title)
    except PlanError as error:
        first = error.diagnostics[0]
        original.notice.notify(
            f"Could not convert {title}, at line {first.line}. {as_sentence(first.message)}"
        )
        return
    names = (f"{Path(title).stem}-converted{f'-{number}' * (number > 1)}.lap" for number in count(1))
    path = next(one for name in names if not os.path.lexists(one := original.file.folder / name))
    page = workspace.add(FileContents(conversion.text, path.name, path))
    page.file.mark_unsaved()

    def go_to(difference: Diagnostic) -> None:
        if original in workspace.pages:
            workspace.show_page(original)
            original.views.set_perspective("source")
            original.views.source.go_to(difference.line, difference.column)

    listed = [(one, f"{title}, line {one.line}", partial(go_to, one)) for one in conversion.differences]
    advice = " Where it would run differently here is listed below." if listed else ""
    page.notice.notify(f"This is converted from {title}, which is unchanged.{advice}")
    if listed:
        page.problems.show_differences(listed)
