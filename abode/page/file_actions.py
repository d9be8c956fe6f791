"""The commands of a page that read or write files other than by opening it."""

from pathlib import Path

from abode import dialogs
from abode.diagram.export import ExportError, export
from abode.diagram.perspectives import colours, lay_out
from abode.document.autosave import SaveError
from abode.library.stubs import StubError, write_stub
from abode.page.page import Page
from abode.panels.code_view import CodeView
from abode.settings import SettingsStore
from abode.style.theme import LIGHT
from posh.library.primitive import Kind
from posh.plan.checks.value_ranges import conditions_in


def folder_of(page: Page | None) -> Path:
    return page.keeper.path.parent if page and page.keeper.path else Path.cwd()


def save(page: Page, store: SettingsStore, *, elsewhere: bool = False) -> bool:
    """False if the work is still unsaved."""
    keeper, whole = page.keeper, page.commit()
    path = None if elsewhere else keeper.path
    if path:
        keeper.look_at_disk()
        question = f"{keeper.title} has changed on disk since it was opened."
        if (
            keeper.conflict
            and dialogs.choose(page, question, "Saving replaces those changes.", ["Replace", "Cancel"])
            == "Cancel"
        ):
            return False
    while path := path or dialogs.file_to_write(
        page, "Save the plan", folder_of(page) / keeper.title, dialogs.PLANS
    ):
        try:
            keeper.save(path)
        except SaveError as error:
            detail = "Your work is still here, and the file is as it was."
            if dialogs.choose(page, str(error), detail, ["Save elsewhere…", "Cancel"]) == "Cancel":
                return False
            path = None
        else:
            store.note_recent(store.settings.recent_plans, path)
            page.remember_folds()
            page.notice.say("")
            if not whole:
                page.said.emit(f"Saved {path.name}, but without the text in the field that is marked red.")
            return True
    return False


def may_close(page: Page, store: SettingsStore) -> bool:
    refused = "A field holds text that was refused.", "Closing loses it."
    if not page.commit() and dialogs.choose(page, *refused, ["Discard", "Cancel"]) == "Cancel":
        return False
    if not page.keeper.modified:
        return True
    question = f"Save the changes to {page.keeper.title}?"
    answer = dialogs.choose(
        page, question, "If you discard them, they are gone.", ["Save", "Discard", "Cancel"]
    )
    return answer == "Discard" or (answer == "Save" and save(page, store))


def export_diagram(page: Page, ending: str) -> None:
    """As it is folded and focused on screen."""
    suggestion = (folder_of(page) / page.keeper.title).with_suffix(f".{ending}")
    if path := dialogs.file_to_write(
        page, "Export the diagram", suggestion, f"{ending.upper()} (*.{ending})"
    ):
        drawing = page.canvas.drawing
        try:
            export(
                lay_out(drawing, page.session.plain_roots()), colours(drawing, LIGHT), path, suggestion.stem
            )
        except ExportError as error:
            page.notice.tell(f"Could not export: {error}.")
        else:
            page.said.emit(f"Exported {path}.")


def add_library(page: Page, store: SettingsStore, path: Path | None) -> None:
    if path:
        libraries = page.session.libraries
        libraries.use([*libraries.files, str(path)], libraries.world_file)
        store.note_recent(store.settings.recent_libraries, path)


def show_code(page: Page, file: Path, line: int) -> None:
    try:
        CodeView(page, file, line, page.canvas.theme)
    except OSError as error:
        page.notice.tell(f"Could not read {file}: {error.strerror}.")


def show_source_of(page: Page, name: str) -> None:
    entry = page.session.libraries.by_name.get(name)
    if entry and entry.location:
        show_code(page, Path(entry.location[0]), entry.location[1])
    else:
        page.said.emit(f"No library has Python source for '{name}'.")


def write_missing(page: Page, store: SettingsStore, name: str, kind: Kind) -> None:
    """Into the user's one library file, or else into one that they pick."""
    libraries, plan = page.session.libraries, page.document.plan
    own = [file for file in libraries.own_files() if str(file) != libraries.world_file]
    suggestion = own[0] if own else folder_of(page) / "my_library.py"
    title = f"The library for {name}"
    file = (
        own[0] if len(own) == 1 else dialogs.file_to_write(page, title, suggestion, dialogs.PYTHON, adds=True)
    )
    if file is None or plan is None:
        return
    tests = [one.value.value for one in conditions_in(plan) if one.sense.text == name and one.value]
    # A test against 0 alone is how the language says "not".
    ordered = any(one.sense.text == name and one.symbol not in ("==", "!=") for one in conditions_in(plan))
    number = ordered or any(isinstance(value, (int, float)) and value != 0 for value in tests)
    returns = "str" if any(isinstance(value, str) for value in tests) else "float" if number else "bool"
    try:
        line = write_stub(file, name, kind, returns, libraries.inventory.base)
    except StubError as error:
        page.notice.tell(str(error))
        return
    if file in own:
        libraries.reload()
    else:
        add_library(page, store, file)
    page.said.emit(f"Wrote {name} at line {line} of {file}. It is reloaded whenever you save it.")
    show_code(page, file, line)
