"""The commands of a page that involve files: saving, exporting, and adding to or showing libraries."""

from pathlib import Path

from abode import dialogs
from abode.diagram.export import ExportError, export
from abode.document.file import SaveError
from abode.library import stub_signature
from abode.library.stubs import StubError, write_stub
from abode.page.page import Page
from abode.panels.code_view import CodeView
from posh.library.primitive import Kind


def save(page: Page, *, elsewhere: bool = False) -> bool:
    """Save, asking where if there is no file or `elsewhere` is set. Returns False if it was not saved."""
    file, all_valid = page.file, page.commit()
    path = None if elsewhere else file.path
    if path:
        file.check_disk()
        question = f"{file.title} has changed on disk since it was opened.", "Saving replaces those changes."
        if file.conflict and dialogs.choose(page, *question, ["Replace", "Cancel"]) == "Cancel":
            return False
    suggestion = file.folder / file.title
    while path := path or dialogs.file_to_write(page, "Save the plan", suggestion, dialogs.PLANS):
        try:
            file.save(path)
        except SaveError as error:
            detail = "Your work is still here, and the file is unchanged."
            if dialogs.choose(page, str(error), detail, ["Save elsewhere…", "Cancel"]) == "Cancel":
                return False
            path = None
        else:
            page.store.add_recent(page.store.settings.recent_plans, path)
            page.save_folds()
            page.notice.set_message("")
            if elsewhere and page.document.broken and page.document.plan and page.document.plan.uses:
                page.notice.notify("The plan has errors, so the paths of its used files may need mending.")
            if not all_valid:
                page.notified.emit(f"Saved {path.name}, but without the invalid text that is marked red.")
            return True
    return False


def confirm_close(page: Page) -> bool:
    """Offer to save any unsaved work. Returns False if the page should stay open."""
    invalid = "A field holds text that is not valid.", "It will be lost if you close the plan."
    if not page.commit() and dialogs.choose(page, *invalid, ["Discard", "Cancel"]) == "Cancel":
        return False
    if not page.file.modified:
        return True
    question = f"Save the changes to {page.file.title}?", "They will be lost if you discard them."
    answer = dialogs.choose(page, *question, ["Save", "Discard", "Cancel"])
    return answer == "Discard" or (answer == "Save" and save(page))


def export_diagram(page: Page, ending: str) -> None:
    """Ask for a file, and export the diagram to it as it is folded and focused on screen."""
    suggestion = (page.file.folder / page.file.title).with_suffix(f".{ending}")
    filters = f"{ending.upper()} (*.{ending})"
    if path := dialogs.file_to_write(page, "Export the diagram", suggestion, filters):
        try:
            export(page.canvas.drawing, page.view_state.export_roots(), path, suggestion.stem)
        except ExportError as error:
            page.notice.notify(f"Could not export: {error}.")
        else:
            page.notified.emit(f"Exported {path}.")


def add_library(page: Page, path: Path) -> None:
    """Load a library for the page's plan, and add it to the recent ones."""
    libraries = page.view_state.libraries
    libraries.use([*libraries.files, str(path)], libraries.world_file)
    page.store.add_recent(page.store.settings.recent_libraries, path)


def show_code(page: Page, file: Path, line: int) -> None:
    """Open a viewer on a Python file, at a line."""
    try:
        CodeView(page, file, line, page.canvas.theme)
    except OSError as error:
        page.notice.notify(f"Could not read {file}: {error.strerror}.")
    except UnicodeError as error:
        page.notice.notify(f"Could not read {file}: {error}.")


def show_source_of(page: Page, name: str) -> None:
    """Open a viewer on the source of the primitive called `name`."""
    entry = page.view_state.libraries.by_name.get(name)
    if entry and entry.location:
        show_code(page, Path(entry.location[0]), entry.location[1])
    else:
        page.notified.emit(f"No library has Python source for '{name}'.")


def write_missing_primitive(page: Page, name: str, kind: Kind) -> None:
    """Add a stub for a primitive to the user's only library file, or to one that they choose."""
    libraries, plan = page.view_state.libraries, page.document.plan
    own = [file for file in libraries.own_files() if str(file) != libraries.world_file]
    suggestion = own[0] if own else page.file.folder / "my_library.py"
    file: Path | None = suggestion
    if len(own) != 1:
        file = dialogs.file_to_write(page, f"Library for {name}", suggestion, dialogs.PYTHON, appends=True)
    if file is None or plan is None:
        return
    returns, parameters = stub_signature.return_type(plan, name), stub_signature.parameters(plan, name)
    try:
        line = write_stub(file, name, kind, returns, libraries.inventory.base, parameters)
    except StubError as error:
        page.notice.notify(str(error))
        return
    if file in own:
        libraries.reload()
    else:
        add_library(page, file)
    page.notified.emit(f"Wrote {name} at line {line} of {file}. It is reloaded whenever you save it.")
    show_code(page, file, line)
