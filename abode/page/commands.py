"""Every command that acts on the open plan: its menu, its keys, and when it applies."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtWidgets import QApplication

from abode.diagram.folds import MAX_DEPTH
from abode.diagram.index import owner_of
from abode.diagram.scene import Part
from abode.editing import clipboard, fields
from abode.page import file_actions, sharing
from abode.page.page import Page
from abode.page.used_tabs import file_at_selection
from abode.page.views import Perspective

OnPage = Callable[[Page], object]

_ZOOM_STEP = 1.2


class PageCommand(NamedTuple):
    """A menu item that acts on a page.

    If `on_diagram`, its keys work only on the diagram, so they may be ones that a text field needs.
    """

    text: str
    keys: str
    run: OnPage
    applies: OnPage = lambda page: True
    on_diagram: bool = False
    is_checked: Callable[[Page], bool] | None = None
    in_sandbox: bool = False  # whether it applies in Sandbox mode, which hides the plan


def _editable(page: Page) -> bool:
    return not page.document.broken


def _has_diagram(page: Page) -> bool:
    return page.views.shows_diagram and bool(page.view_state.roots)


def _selection_is(*kinds: str) -> OnPage:
    """A test of whether the selection is the plan's own, and of one of some kinds."""

    def test(page: Page) -> object:
        state = page.view_state
        return _editable(page) and state.address and state.address.kind in kinds and not state.file

    return test


_on_member = _selection_is("drive", "element")
_movable = _selection_is("drive", "element", "step", "clause")
_on_named = _selection_is("drive", "element", "step", "clause", "competence", "pattern")
_on_item = _selection_is("drive", "element", "step", "clause", "competence", "pattern", "constant", "use")


def _field(page: Page, part: Part) -> fields.Field | None:
    address = page.view_state.address
    if address is None or page.view_state.file or not _editable(page):
        return None
    is_clause = (address.kind, part) == ("clause", "name")
    return fields.CLAUSE if is_clause else fields.field_at(owner_of(address).kind, part)


def _field_command(text: str, keys: str, part: Part) -> PageCommand:
    def run(page: Page) -> None:
        if field := _field(page, part):
            page.editor.ask(field)

    return PageCommand(text, keys, run, partial(_field, part=part), on_diagram=True)


def _on_diagram(text: str, keys: str, run: OnPage, applies: OnPage = _on_item) -> PageCommand:
    return PageCommand(text, keys, run, applies, on_diagram=True)


def _can_add_inside(page: Page) -> object:
    return _editable(page) and page.editor.insertion_place()


def _copy(page: Page) -> bool:
    if pieces := page.editor.copy():
        clipboard.put(pieces)
    return bool(pieces)


def _cut(page: Page) -> None:
    if _copy(page):
        page.editor.delete("cut")


def _undo(page: Page) -> None:
    page.views.inline_editor.end()
    page.edited.undo()


def _redo(page: Page) -> None:
    page.views.inline_editor.end()
    page.edited.redo()


def _save(page: Page, *, elsewhere: bool = False) -> None:
    if page.scenario and page.mode == "sandbox":
        page.scenario.save(elsewhere=elsewhere)
    else:
        file_actions.save(page, elsewhere=elsewhere)


def _focus(page: Page) -> None:
    row = page.view_state.row
    while row and not (row.foldable or row.kind in ("competence", "pattern")):
        row = row.parent
    if row:
        page.view_state.set_focus((row.target.definition or row.item if row.target else row.item).address)
    else:
        page.notified.emit("Select a competence or a pattern to focus on.")


def _subject(page: Page) -> str:
    """The name that is highlighted in the library if that has the focus, or else selected in the plan."""
    return page.library.current.text if _in_library(page) and page.library.current else page.editor.subject()


def _in_library(page: Page) -> bool:
    return page.library.isAncestorOf(QApplication.focusWidget() or page)


def _used_file(page: Page) -> str:
    return "" if _in_library(page) else file_at_selection(page)[0]


def _open_origin(page: Page) -> None:
    if _used_file(page):
        page.file_requested.emit()
    else:
        file_actions.show_source_of(page, _subject(page))


def _can_move_left(page: Page) -> object:
    row = page.view_state.row
    return _selection_is("step", "clause")(page) or (_on_member(page) and row and row.tied)


def _has_guard(page: Page) -> object:
    row = page.view_state.row
    return _editable(page) and row and row.item.guard and row.clauses and not row.file


def _add_definition(kind: Literal["competence", "pattern"]) -> OnPage:
    return lambda page: page.editor.add_definition(kind)


def _zoom_by(factor: float) -> OnPage:
    return lambda page: page.canvas.set_zoom(page.canvas.zoom * factor)


def _open_to(depth: int) -> OnPage:
    return lambda page: page.view_state.open_to(depth)


def _perspective(name: Perspective, keys: str) -> PageCommand:
    command = PageCommand(f"&{name.title()}", keys, lambda page: page.views.set_perspective(name))
    return command._replace(is_checked=lambda page: page.views.perspective == name)


def _export(ending: str) -> PageCommand:
    run = partial(file_actions.export_diagram, ending=ending)
    return PageCommand(f"Export as {ending.upper()}…", "", run, lambda page: page.view_state.roots)


def _toggle_source_beside(page: Page) -> None:
    page.views.set_perspective(page.canvas.drawing, beside=not page.views.source_beside)


UNDO = PageCommand("&Undo", "Ctrl+Z", _undo, lambda page: page.edited.history.done, in_sandbox=True)
REDO = PageCommand(
    "&Redo", "Ctrl+Shift+Z, Ctrl+Y", _redo, lambda page: page.edited.history.undone, in_sandbox=True
)
MUTE = _on_diagram("&Mute", "M, Ctrl+/", lambda page: page.editor.toggle_mute())
USE_FILE = PageCommand("Use a &file…", "Ctrl+Shift+O", sharing.use_file, _editable)

Section = tuple[PageCommand, ...]

SAVE: Section = (
    PageCommand("&Save", "Ctrl+S", _save, in_sandbox=True),
    PageCommand("Save &as…", "Ctrl+Shift+S", partial(_save, elsewhere=True), in_sandbox=True),
)
ADD: Section = (
    PageCommand("Add &drive", "Ctrl+D", lambda page: page.editor.add_drive(), _editable),
    PageCommand("Add &element or step", "Ctrl+E", lambda page: page.editor.add_inside(), _can_add_inside),
    PageCommand("New &competence", "Ctrl+Shift+C", _add_definition("competence"), _editable),
    PageCommand("New action &pattern", "Ctrl+Shift+P", _add_definition("pattern"), _editable),
)
FIELDS: Section = (
    _field_command("Edit &name", "Return, Enter, F2", "name"),
    _field_command("Edit &trigger or goal", "T", "trigger"),
    _field_command("Edit what it d&oes", "D", "target"),
    _field_command("Edit per&iod or tries", "P", "limit"),
    _field_command("Edit par&ameters or value", "V", "detail"),
    _field_command("Edit note", "N", "note"),
    _on_diagram("Only once", "O", lambda page: page.editor.toggle_once(), _selection_is("drive"))._replace(
        is_checked=lambda page: bool(page.view_state.row and page.view_state.row.once)
    ),
)
CLIPBOARD: Section = (
    _on_diagram("Cu&t", "Ctrl+X", _cut),
    _on_diagram("&Copy", "Ctrl+C", _copy, lambda page: _on_item(page) or page.view_state.file),
    _on_diagram("&Paste", "Ctrl+V", lambda page: page.editor.paste(clipboard.pieces()), _editable),
    _on_diagram("D&uplicate", "Ctrl+Shift+D", lambda page: page.editor.duplicate(), _on_named),
    _on_diagram("&Delete", "Del, Backspace", lambda page: page.editor.delete()),
    MUTE,
    _on_diagram(
        "Mute or unmute its tri&gger or goal",
        "Shift+M",
        lambda page: page.editor.toggle_guard_mute(),
        _has_guard,
    ),
)
MOVE: Section = (
    _on_diagram("Move &up", "Alt+Up", lambda page: page.editor.move(up=True), _movable),
    _on_diagram("Move do&wn", "Alt+Down", lambda page: page.editor.move(up=False), _movable),
    _on_diagram(
        "&Join the priority above, or move right",
        "Alt+Right",
        lambda page: page.editor.move_sideways(right=True),
        _movable,
    ),
    _on_diagram(
        "Join the priority &below", "Alt+Shift+Right", lambda page: page.editor.join_below(), _on_member
    ),
    _on_diagram(
        "&Leave its priority group, or move left",
        "Alt+Left",
        lambda page: page.editor.move_sideways(right=False),
        _can_move_left,
    ),
)
REFACTOR: Section = (
    PageCommand("&Rename everywhere…", "Shift+F2", lambda page: page.editor.rename_everywhere(), _on_named),
    PageCommand("Find u&ses", "Shift+F12", lambda page: page.problems.show_uses(_subject(page)), _subject),
    PageCommand("E&xtract a competence…", "Ctrl+Shift+X", lambda page: page.editor.extract(), _on_member),
    PageCommand(
        "&Make this number a constant…",
        "Ctrl+Shift+K",
        sharing.make_constant,
        lambda page: _editable(page) and sharing.literals_at_selection(page),
    ),
    PageCommand(
        "Mo&ve to a shared file…",
        "Ctrl+Shift+E",
        sharing.move_to_shared_file,
        lambda page: _editable(page) and sharing.definition_at_selection(page),
    ),
    PageCommand(
        "Open its file or source",
        "F12",
        _open_origin,
        lambda page: _used_file(page) or _subject(page) in page.view_state.libraries.by_name,
    ),
    PageCommand(
        "Write the missing primitive…",
        "Ctrl+Shift+M",
        lambda page: page.inspector.request_stub(),
        lambda page: page.inspector.missing_primitive(),
    ),
)
FIND: Section = (
    PageCommand("&Find…", "Ctrl+F", lambda page: page.views.find_bar.begin()),
    PageCommand("Search the &library", "Ctrl+K", lambda page: page.library.take_focus()),
    PageCommand("Go to the &inspector", "Ctrl+I", lambda page: page.inspector.take_focus()),
    PageCommand("Go to the co&nstants", "Ctrl+J", lambda page: page.problems.show_constants()),
    PageCommand("Go to the next pr&oblem", "F8", lambda page: page.problems.go_to_next_problem()),
    PageCommand("Go to the diagram", "F6", lambda page: page.views.take_focus()),
)
PERSPECTIVES = {
    "logic": _perspective("logic", "Ctrl+1"),
    "overview": _perspective("overview", "Ctrl+2"),
    "print": _perspective("print", "Ctrl+3"),
    "source": _perspective("source", "Ctrl+4"),
    "beside": PageCommand(
        "Source &beside", "Ctrl+5", _toggle_source_beside, is_checked=lambda page: page.views.source_beside
    ),
}
FOLD: Section = (
    PageCommand("&Expand all", "Ctrl+]", _open_to(MAX_DEPTH), _has_diagram),
    PageCommand("&Collapse all", "Ctrl+[", _open_to(0), _has_diagram),
    *(PageCommand(f"Expand to depth &{n}", f"Alt+{n}", _open_to(n), _has_diagram) for n in (1, 2, 3)),
)
FOCUS: Section = (
    PageCommand(
        "Focus on this de&finition",
        "Ctrl+Return",
        _focus,
        lambda page: _has_diagram(page) and page.view_state.row,
    ),
    PageCommand(
        "Show the &whole plan",
        "",
        lambda page: page.view_state.set_focus(None),
        lambda page: page.view_state.focus,
    ),
)
ZOOM: Section = (
    PageCommand("Zoom &in", "Ctrl++, Ctrl+=", _zoom_by(_ZOOM_STEP), _has_diagram),
    PageCommand("Zoom o&ut", "Ctrl+-", _zoom_by(1 / _ZOOM_STEP), _has_diagram),
    PageCommand("&Actual size", "Ctrl+0", lambda page: page.canvas.set_zoom(1), _has_diagram),
    PageCommand("Fi&t", "Ctrl+9", lambda page: page.canvas.fit(), _has_diagram),
)
EXPORT: Section = (_export("svg"), _export("pdf"), _export("png"))
CONTEXT_MENU = (FIELDS, ADD[:2], CLIPBOARD, MOVE, REFACTOR, FOCUS)
