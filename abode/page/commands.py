"""Every command that acts on the open plan: its menu, its keys, and when it applies."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QApplication

from abode.diagram.folds import MAX_DEPTH
from abode.diagram.index import owner_of
from abode.diagram.scene import Part
from abode.editing import clipboard, fields
from abode.page import file_actions
from abode.page.page import Page
from abode.page.views import Perspective
from posh.plan import edits

_ZOOM_STEP = 1.2


class PageCommand(NamedTuple):
    """A menu item that acts on a page.

    If `on_diagram`, its keys work only on the diagram, so they may be ones that a text field needs.
    """

    text: str
    keys: str
    run: Callable[[Page], object]
    applies: Callable[[Page], object] = lambda page: True
    on_diagram: bool = False
    is_checked: Callable[[Page], bool] | None = None


def _editable(page: Page) -> bool:
    return not page.document.broken


def _has_diagram(page: Page) -> bool:
    return page.views.shows_diagram and bool(page.view_state.roots)


def _selection_is(*kinds: str) -> Callable[[Page], bool]:
    return lambda page: (
        _editable(page) and page.view_state.address is not None and page.view_state.address.kind in kinds
    )


_on_drive_or_element = _selection_is("drive", "element")
_on_ordered_item = _selection_is("drive", "element", "step", "clause")
_on_any_item = _selection_is("drive", "element", "step", "clause", "competence", "pattern")


def _field(page: Page, part: Part) -> fields.Field | None:
    address = page.view_state.address
    if address is None or not _editable(page):
        return None
    return (
        fields.CLAUSE
        if (address.kind, part) == ("clause", "name")
        else fields.field_at(owner_of(address).kind, part)
    )


def _field_command(text: str, keys: str, part: Part) -> PageCommand:
    def run(page: Page) -> None:
        if field := _field(page, part):
            page.editor.ask(field)

    return PageCommand(text, keys, run, partial(_field, part=part), on_diagram=True)


def _diagram_command(
    text: str, keys: str, run: Callable[[Page], object], applies: Callable[[Page], object] = _on_any_item
) -> PageCommand:
    return PageCommand(text, keys, run, applies, on_diagram=True)


def _copy(page: Page) -> bool:
    if pieces := page.editor.copy():
        clipboard.put(pieces)
    return bool(pieces)


def _cut(page: Page) -> None:
    if _copy(page):
        page.editor.on_selection("cut", edits.delete, keep=False)


def _paste(page: Page) -> None:
    page.editor.paste(clipboard.pieces())


def _undo(page: Page) -> None:
    page.views.inline_editor.end()
    page.document.undo()


def _redo(page: Page) -> None:
    page.views.inline_editor.end()
    page.document.redo()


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
    in_library = page.library.isAncestorOf(QApplication.focusWidget() or page) and page.library.current
    return in_library.text if in_library else page.editor.subject()


def _search_library(page: Page) -> None:
    page.library.show()
    page.library.search.selectAll()
    page.library.search.setFocus()


def _inspect(page: Page) -> None:
    page.inspector.show()
    page.inspector.take_focus()


def _write_missing(page: Page) -> None:
    if missing := page.inspector.missing_primitive():
        page.inspector.stub_requested.emit(*missing)


def _can_move_left(page: Page) -> bool:
    return _selection_is("step", "clause")(page) or (
        _on_drive_or_element(page) and bool(page.view_state.row and page.view_state.row.tied)
    )


def _open_to(depth: int) -> Callable[[Page], None]:
    return lambda page: page.view_state.open_to(depth)


def _perspective(name: Perspective, keys: str) -> PageCommand:
    return PageCommand(
        f"&{name.title()}",
        keys,
        lambda page: page.views.set_perspective(name),
        is_checked=lambda page: page.views.perspective == name,
    )


def _toggle_source_beside(page: Page) -> None:
    page.views.set_perspective(page.canvas.drawing, beside=not page.views.source_beside)


UNDO = PageCommand("&Undo", "Ctrl+Z", _undo, lambda page: page.document.history.done)
REDO = PageCommand("&Redo", "Ctrl+Shift+Z, Ctrl+Y", _redo, lambda page: page.document.history.undone)
MUTE = _diagram_command("&Mute", "M, Ctrl+/", lambda page: page.editor.toggle_mute())

Section = tuple[PageCommand, ...]

SAVE: Section = (
    PageCommand("&Save", "Ctrl+S", file_actions.save),
    PageCommand("Save &as…", "Ctrl+Shift+S", partial(file_actions.save, elsewhere=True)),
)
ADD: Section = (
    PageCommand("Add &drive", "Ctrl+D", lambda page: page.editor.add_drive(), _editable),
    PageCommand(
        "Add &element or step",
        "Ctrl+E",
        lambda page: page.editor.add_inside(),
        lambda page: _editable(page) and page.editor.insertion_place(),
    ),
    PageCommand("New &competence", "Ctrl+Shift+C", lambda page: page.editor.add_competence(), _editable),
    PageCommand("New action &pattern", "Ctrl+Shift+P", lambda page: page.editor.add_pattern(), _editable),
)
FIELDS: Section = (
    _field_command("Edit &name", "Return, Enter, F2", "name"),
    _field_command("Edit &trigger or goal", "T", "trigger"),
    _field_command("Edit what it d&oes", "D", "target"),
    _field_command("Edit per&iod or tries", "P", "limit"),
    _field_command("Edit note", "N", "note"),
)
CLIPBOARD: Section = (
    _diagram_command("Cu&t", "Ctrl+X", _cut),
    _diagram_command("&Copy", "Ctrl+C", _copy),
    _diagram_command("&Paste", "Ctrl+V", _paste, _editable),
    _diagram_command(
        "D&uplicate", "Ctrl+Shift+D", lambda page: page.editor.on_selection("duplicate", edits.duplicate)
    ),
    _diagram_command(
        "&Delete", "Del, Backspace", lambda page: page.editor.on_selection("delete", edits.delete, keep=False)
    ),
    MUTE,
    _diagram_command(
        "Mute or unmute its tri&gger or goal",
        "Shift+M",
        lambda page: page.editor.toggle_guard_mute(),
        lambda page: (
            _editable(page)
            and page.view_state.row
            and page.view_state.row.item.guard
            and page.view_state.row.clauses
        ),
    ),
)
MOVE: Section = (
    _diagram_command("Move &up", "Alt+Up", lambda page: page.editor.move(up=True), _on_ordered_item),
    _diagram_command("Move do&wn", "Alt+Down", lambda page: page.editor.move(up=False), _on_ordered_item),
    _diagram_command(
        "&Join the priority above, or move right",
        "Alt+Right",
        lambda page: page.editor.move_sideways(right=True),
        _on_ordered_item,
    ),
    _diagram_command(
        "Join the priority &below",
        "Alt+Shift+Right",
        lambda page: page.editor.on_selection("change of priority", partial(edits.join_group, below=True)),
        _on_drive_or_element,
    ),
    _diagram_command(
        "&Leave its priority group, or move left",
        "Alt+Left",
        lambda page: page.editor.move_sideways(right=False),
        _can_move_left,
    ),
)
REFACTOR: Section = (
    PageCommand(
        "&Rename everywhere…",
        "Shift+F2",
        lambda page: page.editor.rename_everywhere(page.editor.subject()),
        _on_any_item,
    ),
    PageCommand("Find u&ses", "Shift+F12", lambda page: page.problems.show_uses(_subject(page)), _subject),
    PageCommand(
        "E&xtract a competence…", "Ctrl+Shift+X", lambda page: page.editor.extract(), _on_drive_or_element
    ),
    PageCommand(
        "Open the primitive's source",
        "F12",
        lambda page: file_actions.show_source_of(page, _subject(page)),
        lambda page: _subject(page) in page.view_state.libraries.by_name,
    ),
    PageCommand(
        "Write the missing primitive…",
        "Ctrl+Shift+M",
        _write_missing,
        lambda page: page.inspector.missing_primitive(),
    ),
)
FIND: Section = (
    PageCommand("&Find…", "Ctrl+F", lambda page: page.views.find_bar.begin()),
    PageCommand("Search the &library", "Ctrl+K", _search_library),
    PageCommand("Go to the &inspector", "Ctrl+I", _inspect),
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
    *(
        PageCommand(f"Expand to depth &{depth}", f"Alt+{depth}", _open_to(depth), _has_diagram)
        for depth in (1, 2, 3)
    ),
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
    PageCommand(
        "Zoom &in",
        "Ctrl++, Ctrl+=",
        lambda page: page.canvas.set_zoom(page.canvas.zoom * _ZOOM_STEP),
        _has_diagram,
    ),
    PageCommand(
        "Zoom o&ut", "Ctrl+-", lambda page: page.canvas.set_zoom(page.canvas.zoom / _ZOOM_STEP), _has_diagram
    ),
    PageCommand("&Actual size", "Ctrl+0", lambda page: page.canvas.set_zoom(1), _has_diagram),
    PageCommand("Fi&t", "Ctrl+9", lambda page: page.canvas.fit(), _has_diagram),
)
EXPORT: Section = tuple(
    PageCommand(
        f"Export as {ending.upper()}…",
        "",
        partial(file_actions.export_diagram, ending=ending),
        lambda page: page.view_state.roots,
    )
    for ending in ("svg", "pdf", "png")
)
CONTEXT_MENU = (FIELDS, ADD[:2], CLIPBOARD, MOVE, REFACTOR, FOCUS)
