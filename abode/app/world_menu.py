"""The World menu, which chooses the world and the libraries that a plan is checked against."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from abode import dialogs
from abode.page import file_actions
from abode.page.page import Page
from abode.style.widgets import add_action, escape_mnemonics
from posh_arena.registry import world_names


def fill_world_menu(menu: QMenu, page: Page) -> None:
    """Add the worlds, the commands that add a library, and the libraries that are in use or recent."""
    libraries, folder = page.view_state.libraries, page.file.folder
    named = None if libraries.guessed else libraries.world_name
    for name in (*world_names(), None):
        text, chosen = name or "&Guess from the plan's names", name == named and not libraries.world_file
        add_action(menu, text, partial(page.editor.set_world, name), checked=chosen)

    def pick_world() -> None:
        for path in dialogs.files_to_open(page, "Choose a world's file", folder, dialogs.PYTHON)[:1]:
            libraries.use(libraries.files, str(path))

    def pick_files() -> None:
        for path in dialogs.files_to_open(page, "Add a library", folder, dialogs.PYTHON):
            file_actions.add_library(page, path)

    def pick_folder() -> None:
        if path := dialogs.folder_to_open(page, "Add a library", folder):
            file_actions.add_library(page, path)

    add_action(menu, "A &world in a file…", pick_world, checked=bool(libraries.world_file))
    menu.addSeparator()
    add_action(menu, "Add a &library…", pick_files)
    add_action(menu, "Add a library &folder…", pick_folder)
    reload = add_action(menu, "&Reload libraries", libraries.reload)
    reload.setEnabled(bool(libraries.files or libraries.world_file))
    menu.addSeparator()
    for file in dict.fromkeys([*libraries.files, *page.store.settings.recent_libraries]):
        in_use, others = file in libraries.files, [one for one in libraries.files if one != file]
        toggle = partial(libraries.use, others if in_use else [*others, file], libraries.world_file)
        add_action(menu, escape_mnemonics(file), toggle, checked=in_use)


def world_title(page: Page) -> str:
    """The text of the World button, such as "World: rts + mine.py, loading…"."""
    libraries = page.view_state.libraries
    world = Path(libraries.world_file).name if libraries.world_file else libraries.world_name or "none"
    guessed = " (guessed)" if libraries.guessed and not libraries.world_file else ""
    own = "".join(f" + {Path(file).name}" for file in libraries.files[:2])
    more = " + …" if len(libraries.files) > 2 else ""
    state = ", loading…" if libraries.loading else ", failed" if libraries.failure else ""
    return escape_mnemonics(f"World: {world}{guessed}{own}{more}{state}  ▾")
