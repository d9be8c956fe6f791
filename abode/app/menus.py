"""The menu bar, the tool bar's buttons, the diagram's context menu and the list of keys."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QTextBrowser, QToolButton, QWidget

from abode.app.world_menu import fill_world_menu, world_title
from abode.page import commands, conversion, sharing
from abode.page.commands import PageCommand, Section
from abode.page.page import Page
from abode.page.panes import WATCHING
from abode.page.workspace import Workspace
from abode.settings import Appearance
from abode.style import keys, widgets
from abode.style.widgets import add_action, escape_mnemonics
from plans import shipped
from posh.plan.used_files import shipped_files

_DESIGN_ONLY = "print", "beside"  # of the perspectives' buttons, since the debugger's need their room
_KEYS_WITHOUT_A_MENU = {
    "Up, Down, Home, End": "Select a row; with Shift, a range of rows",
    "Right, Left, Space": "Expand or collapse; with Shift, everything beneath",
    "], [": "Select the next or the previous test of a trigger",
    "Tab, Shift+Tab": "While typing, go to the next or the previous field",
    "Space, Left, Right, Page Up, Page Down": "On the timeline, pause, step, or move ten seconds",
    "Esc": "Cancel typing or dragging, leave a focused definition, or clear the selection",
}


class Menus(QObject):
    """Builds a window's menus, runs their commands on the current page, and enables those that apply."""

    appearance_chosen = Signal(str)

    def __init__(self, window: QMainWindow, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.actions: dict[PageCommand, QAction] = {}
        self.context_actions: list[QAction] = []  # added to a row's menu while debugging
        bar = window.menuBar()
        file = bar.addMenu("&File")
        add_action(file, "&New plan", workspace.new_plan, "Ctrl+N")
        add_action(file, "New plan from an openin&g…", workspace.show_welcome)
        add_action(file, "&Open…", workspace.ask_to_open, "Ctrl+O")
        _fill_when_shown(file.addMenu("Open &recent"), self._fill_recent)
        _fill_when_shown(file.addMenu("Open a s&hipped plan"), self._fill_shipped)
        add_action(file, "&Import from yaPOSH…", partial(conversion.import_yaposh, workspace))
        close = PageCommand("&Close", "Ctrl+W", workspace.close_page, in_sandbox=True)
        self._fill(file, [commands.SAVE, commands.EXPORT, (close,)])
        add_action(file, "&Quit", window.close, "Ctrl+Q")
        self._fill(bar.addMenu("&Edit"), [(commands.UNDO, commands.REDO), commands.CLIPBOARD, commands.FIND])
        plan = bar.addMenu("&Plan")
        self._fill(plan, [(*commands.ADD, commands.USE_FILE)])
        _fill_when_shown(plan.addMenu("Use a s&hipped file"), self._fill_shipped_files)
        self._fill(plan, [commands.FIELDS, commands.MOVE, commands.REFACTOR])
        self.match_menu = bar.addMenu("&Match")
        self.world_menu = _fill_when_shown(bar.addMenu("&World"), self._fill_worlds)
        self._fill_view(bar.addMenu("&View"))
        self.help_menu = bar.addMenu("&Help")
        add_action(self.help_menu, "&Keys", self._show_keys, "F1")
        self.tools = self._build_tools()
        for menu in bar.findChildren(QMenu):
            menu.aboutToShow.connect(self.refresh)
        workspace.page_added.connect(self._attach)

    def refresh(self) -> None:
        """Enable, tick and word each action to suit the current page."""
        page = self._workspace.page
        self.tools.setVisible(page is not None)
        self.world_menu.menuAction().setEnabled(page is not None)
        for command, action in self.actions.items():
            action.setEnabled(bool(page and _applies(command, page)))
            if command.is_checked:
                action.setChecked(bool(page and command.is_checked(page)))
        if page:
            for name, button in self._perspectives.items():
                is_kept = page.mode != "sandbox" and name not in _DESIGN_ONLY
                button.setVisible(page.mode == "design" or is_kept)
            history, item = page.edited.history, page.view_state.item
            for command, steps in (commands.UNDO, history.done), (commands.REDO, history.undone):
                label = f" {escape_mnemonics(steps[-1].label)}" if steps else ""
                self._set_text(command, command.text + label)
            self._set_text(commands.MUTE, "Un&mute" if item and item.muted else "&Mute")
            self.world_button.setText(world_title(page))

    def _fill_view(self, view: QMenu) -> None:
        workspace = self._workspace
        for command in commands.PERSPECTIVES.values():
            self._add(view, command).setToolTip(keys.shown(command.keys))
        self._fill(view, [commands.FOLD, commands.FOCUS, commands.ZOOM])
        view.addSeparator()
        panels = view.addMenu("Pa&nels")
        for number, name in enumerate(("library", "inspector", "problems"), 6):
            toggle, shows = partial(workspace.toggle_panel, name), partial(_shows_panel, name)
            self._add(panels, PageCommand(f"&{name.title()}", f"Ctrl+{number}", toggle, is_checked=shows))
        _fill_when_shown(view.addMenu("Appea&rance"), self._fill_appearances)
        add_action(view, "Next tab", partial(workspace.cycle_tabs, 1), "Ctrl+Tab, Ctrl+PgDown")
        add_action(view, "Previous tab", partial(workspace.cycle_tabs, -1), "Ctrl+Shift+Backtab, Ctrl+PgUp")

    def _build_tools(self) -> QWidget:
        buttons = {}
        for name, command in commands.PERSPECTIVES.items():
            button = widgets.set_properties(QToolButton(), focusPolicy=Qt.FocusPolicy.NoFocus, flat=True)
            button.setDefaultAction(self.actions[command])
            buttons[name] = button
        self._perspectives = buttons
        self.world_button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.world_button.setMenu(self.world_menu)
        self.world_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tools = QWidget()
        layout = widgets.row(tools, *buttons.values(), spacing=2)
        layout.addSpacing(14)
        layout.addWidget(self.world_button)
        return tools

    def _fill(self, menu: QMenu, sections: Iterable[Section]) -> None:
        for section in sections:
            menu.addSeparator()
            for command in section:
                self._add(menu, command)

    def _add(self, menu: QMenu, command: PageCommand) -> QAction:
        action = add_action(menu, "", partial(self._run, command), "" if command.on_diagram else command.keys)
        action.setCheckable(command.is_checked is not None)
        self.actions[command] = action
        self._set_text(command, command.text)
        return action

    def _set_text(self, command: PageCommand, text: str) -> None:
        """Word a command. The diagram has the shortcuts of its own commands, so the menu only shows them."""
        action = self.actions[command]
        action.setIconText("")
        action.setText(text)
        if command.on_diagram:
            action.setIconText(action.iconText())
            action.setText(f"{text}\t{keys.shown(command.keys).partition(', ')[0]}")

    def _attach(self, page: Page) -> None:
        shortcuts = keys.FocusedShortcuts(page.canvas)
        for command in self.actions:
            if command.on_diagram:
                shortcuts.add(command.keys, partial(self._run, command))
        page.conversion_requested.connect(partial(conversion.convert, self._workspace, page))
        page.views.mouse.menu_requested.connect(self._show_context_menu)

    def _run(self, command: PageCommand) -> None:
        page = self._workspace.page
        if page and command not in (commands.UNDO, commands.REDO):
            page.commit()
        if page and _applies(command, page):
            command.run(page)
        elif page and command.on_diagram:
            page.editor.refuses(page.view_state.address)
        self.refresh()

    def _show_context_menu(self, point: QPoint) -> None:
        self.refresh()
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for section in commands.CONTEXT_MENU:
            menu.addSeparator()
            menu.addActions([self.actions[one] for one in section if self.actions[one].isEnabled()])
        if self._workspace.page and self._workspace.page.mode in WATCHING:
            menu.addSeparator()
            menu.addActions(self.context_actions)
        menu.popup(point)

    def _show_keys(self) -> None:
        actions = [action for action in self._window.findChildren(QAction) if action.shortcuts()]
        native = QKeySequence.SequenceFormat.NativeText
        listed = _KEYS_WITHOUT_A_MENU | {keys.shown(keys.COMPLETE): "While typing, list every name"}
        listed |= {
            keys.shown(one.keys): self.actions[one].iconText() for one in self.actions if one.on_diagram
        }
        listed |= {
            ", ".join(key.toString(native) for key in one.shortcuts()): one.iconText() for one in actions
        }
        rows = "".join(
            f"<tr><td><b>{escape(key)}</b></td><td>{escape(effect)}</td></tr>"
            for key, effect in listed.items()
        )
        dialog, text = QDialog(self._window), QTextBrowser()
        dialog.setWindowTitle("Keys")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text.setHtml(f"<table cellpadding=4>{rows}</table>")
        widgets.column(dialog, text, margins=(10, 10))
        dialog.resize(620, 640)
        dialog.show()

    def _fill_recent(self, menu: QMenu) -> None:
        for name in self._workspace.store.settings.recent_plans:
            add_action(menu, escape_mnemonics(name), partial(self._workspace.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _fill_shipped(self, menu: QMenu) -> None:
        for name, path in shipped().items():
            add_action(menu, name, partial(self._workspace.open_copy, path))

    def _fill_shipped_files(self, menu: QMenu) -> None:
        if page := self._workspace.page:
            for name in shipped_files():
                add_action(menu, name, partial(sharing.use, page, name))

    def _fill_appearances(self, menu: QMenu) -> None:
        for name in get_args(Appearance):
            chosen = name == self._workspace.store.settings.appearance
            add_action(menu, f"&{name.title()}", partial(self.appearance_chosen.emit, name), checked=chosen)

    def _fill_worlds(self, menu: QMenu) -> None:
        if self._workspace.page:
            fill_world_menu(menu, self._workspace.page)


def _fill_when_shown(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def _applies(command: PageCommand, page: Page) -> object:
    return (page.mode != "sandbox" or command.in_sandbox) and command.applies(page)


def _shows_panel(name: str, page: Page) -> bool:
    return not page.panes.panels[name].isHidden()
