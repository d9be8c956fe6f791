"""The menu bar and the tool bar, kept true to the page that is showing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from abode import dialogs
from abode.page import commands, file_actions
from abode.page.commands import Command, Section
from abode.page.page import Page, Perspective
from abode.settings import Appearance
from abode.style import widgets
from plans import shipped
from posh_arena.registry import world_names

if TYPE_CHECKING:
    from abode.app.window import Window

_PERSPECTIVES: tuple[Perspective, ...] = ("logic", "overview", "print", "source")


def add_action(
    menu: QMenu, text: str, act: Callable[[], object], keys: str = "", checked: bool | None = None
) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys.split(", ") if key])
    action.setCheckable(checked is not None)
    action.setChecked(bool(checked))
    action.triggered.connect(lambda: act())
    return action


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.actions: dict[Command, QAction] = {}
        self.context_actions: list[QAction] = []  # what a row's menu gains while debugging
        self._ticks: dict[QAction, Callable[[Page], bool]] = {}
        bar, store = window.menuBar(), window.store
        file = bar.addMenu("&File")
        add_action(file, "&New plan", window.new_plan, "Ctrl+N")
        add_action(file, "&Open…", window.ask_to_open, "Ctrl+O")
        self._on_demand(file.addMenu("Open &recent"), self._fill_recent)
        self._on_demand(file.addMenu("Open a s&hipped plan"), self._fill_shipped)
        saving = (
            Command("&Save", "Ctrl+S", lambda page: file_actions.save(page, store)),
            Command("Save &as…", "Ctrl+Shift+S", lambda page: file_actions.save(page, store, elsewhere=True)),
        )
        self._fill(file, [saving, commands.EXPORT, (Command("&Close", "Ctrl+W", window.close_page),)])
        add_action(file, "&Quit", window.close, "Ctrl+Q")
        self._fill(bar.addMenu("&Edit"), [(commands.UNDO, commands.REDO), commands.CLIPBOARD, commands.FIND])
        self._fill(bar.addMenu("&Plan"), [commands.ADD, commands.TYPE, commands.MOVE, commands.REFACTOR])
        self.match_menu = bar.addMenu("&Match")
        self.world_menu = self._on_demand(bar.addMenu("&World"), self._fill_worlds)
        self.tools = self._build_view(bar.addMenu("&View"))
        add_action(bar.addMenu("&Help"), "&Keys", window.show_keys, "F1")
        for menu in bar.findChildren(QMenu):
            menu.aboutToShow.connect(self.refresh)

    def _build_view(self, view: QMenu) -> QWidget:
        window, buttons = self._window, list[QWidget]()
        for number, name in enumerate(_PERSPECTIVES, 1):
            show = Command(
                f"&{name.title()}", f"Ctrl+{number}", partial(Page.set_perspective, perspective=name)
            )
            buttons.append(
                self._switch(view, show, partial(lambda name, page: page.perspective == name, name))
            )
        beside = Command("Source &beside", "Ctrl+5", _toggle_beside)
        buttons.append(self._switch(view, beside, lambda page: page.source_beside))
        self._fill(view, [commands.FOLD, commands.FOCUS, commands.ZOOM])
        view.addSeparator()
        panels = view.addMenu("Pa&nels")
        for number, panel in enumerate(("library", "inspector", "problems"), 6):
            toggle = Command(f"&{panel.title()}", f"Ctrl+{number}", partial(window.toggle_panel, panel))
            self._tick(panels, toggle, partial(lambda name, page: not page.panels[name].isHidden(), panel))
        self._on_demand(view.addMenu("Appea&rance"), self._fill_appearances)
        add_action(view, "Next tab", partial(window.turn_page, 1), "Ctrl+Tab, Ctrl+PgDown")
        add_action(view, "Previous tab", partial(window.turn_page, -1), "Ctrl+Shift+Backtab, Ctrl+PgUp")
        self.world_button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.world_button.setMenu(self.world_menu)
        self.world_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._design_only = buttons[_PERSPECTIVES.index("print")], buttons[-1]  # a match needs their room
        tools = QWidget()
        layout = widgets.row(tools, *buttons, spacing=2)
        layout.addSpacing(14)
        layout.addWidget(self.world_button)
        return tools

    def attach(self, page: Page) -> None:
        page.canvas.addActions([action for command, action in self.actions.items() if command.on_diagram])
        page.pointer.menu_wanted.connect(self._show_context)

    def refresh(self) -> None:
        page = self._window.page
        self.tools.setVisible(page is not None)
        self.world_menu.menuAction().setEnabled(page is not None)
        for command, action in self.actions.items():
            action.setEnabled(bool(page and command.applies(page)))
        for action, is_on in self._ticks.items():
            action.setChecked(bool(page and is_on(page)))
        if page:
            for button in self._design_only:
                button.setVisible(page.mode == "design")
            history, item = page.document.history, page.session.item
            for command, steps in (commands.UNDO, history.done), (commands.REDO, history.undone):
                self.actions[command].setText(
                    f"{command.text} {widgets.unmarked(steps[-1].label)}" if steps else command.text
                )
            self.actions[commands.MUTE].setText("Un&mute" if item and item.muted else "&Mute")
            self.world_button.setText(widgets.unmarked(_world_title(page)))

    def _fill(self, menu: QMenu, sections: Iterable[Section]) -> None:
        for section in sections:
            menu.addSeparator()
            for command in section:
                self.actions[command] = action = add_action(
                    menu, command.text, partial(self._run, command), command.keys
                )
                if command.on_diagram:
                    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def _tick(self, menu: QMenu, command: Command, is_on: Callable[[Page], bool]) -> QAction:
        self.actions[command] = action = add_action(
            menu, command.text, partial(self._run, command), command.keys, False
        )
        self._ticks[action] = is_on
        return action

    def _switch(self, menu: QMenu, command: Command, is_on: Callable[[Page], bool]) -> QToolButton:
        action = self._tick(menu, command, is_on)
        action.setToolTip(command.keys)
        button = widgets.set_properties(QToolButton(), focusPolicy=Qt.FocusPolicy.NoFocus, flat=True)
        button.setDefaultAction(action)
        return button

    def _run(self, command: Command) -> None:
        page = self._window.page
        if page and command not in (commands.UNDO, commands.REDO):
            page.commit()
        if page and command.applies(page):
            command.run(page)
        self.refresh()

    def _show_context(self, point: QPoint) -> None:
        self.refresh()
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for section in commands.CONTEXT:
            menu.addSeparator()
            menu.addActions(
                [self.actions[command] for command in section if self.actions[command].isEnabled()]
            )
        if self._window.page and self._window.page.mode == "debug":
            menu.addSeparator()
            menu.addActions(self.context_actions)
        menu.popup(point)

    def _on_demand(self, menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
        def refill() -> None:
            menu.clear()
            fill(menu)

        menu.aboutToShow.connect(refill)
        return menu

    def _fill_recent(self, menu: QMenu) -> None:
        for name in self._window.store.settings.recent_plans:
            add_action(menu, widgets.unmarked(name), partial(self._window.open, Path(name)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _fill_shipped(self, menu: QMenu) -> None:
        for name, path in shipped().items():
            add_action(menu, name, partial(self._window.open_copy, path))

    def _fill_appearances(self, menu: QMenu) -> None:
        for name in get_args(Appearance):
            chosen = name == self._window.store.settings.appearance
            add_action(menu, f"&{name.title()}", partial(self._window.set_appearance, name), checked=chosen)

    def _fill_worlds(self, menu: QMenu) -> None:
        page, store = self._window.page, self._window.store
        if page is None:
            return
        libraries, folder = page.session.libraries, file_actions.folder_of(page)
        named = None if libraries.guessed else libraries.world_name
        for name in (*world_names(), None):
            chosen = name == named and not libraries.world_file
            add_action(
                menu,
                name or "&Guess from the plan's names",
                partial(page.editor.set_world, name),
                checked=chosen,
            )

        def pick_world() -> None:
            for path in dialogs.files_to_open(page, "Choose a world's file", folder, dialogs.PYTHON)[:1]:
                libraries.use(libraries.files, str(path))

        def pick_files() -> None:
            for path in dialogs.files_to_open(page, "Add a library", folder, dialogs.PYTHON):
                file_actions.add_library(page, store, path)

        add_action(menu, "A &world in a file…", pick_world, checked=bool(libraries.world_file))
        menu.addSeparator()
        add_action(menu, "Add a &library…", pick_files)
        pick_folder = partial(dialogs.folder_to_open, page, "Add a library", folder)
        add_action(
            menu, "Add a library &folder…", lambda: file_actions.add_library(page, store, pick_folder())
        )
        add_action(menu, "&Reload libraries", libraries.reload).setEnabled(
            bool(libraries.files or libraries.world_file)
        )
        menu.addSeparator()
        for file in dict.fromkeys([*libraries.files, *store.settings.recent_libraries]):
            toggled = [one for one in libraries.files if one != file] + [file] * (file not in libraries.files)
            use = partial(libraries.use, toggled, libraries.world_file)
            add_action(menu, widgets.unmarked(file), use, checked=file in libraries.files)


def _toggle_beside(page: Page) -> None:
    page.set_perspective(page.canvas.drawing, beside=not page.source_beside)


def _world_title(page: Page) -> str:
    libraries = page.session.libraries
    world = Path(libraries.world_file).name if libraries.world_file else libraries.world_name or "none"
    guessed = " (guessed)" if libraries.guessed and not libraries.world_file else ""
    own = "".join(f" + {Path(file).name}" for file in libraries.files[:2]) + " + …" * (
        len(libraries.files) > 2
    )
    state = ", loading…" if libraries.loading else ", failed" if libraries.failure else ""
    return f"World: {world}{guessed}{own}{state}  ▾"
