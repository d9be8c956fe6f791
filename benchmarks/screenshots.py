"""Takes the pictures of the editor for the README and its guide, by using it.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/screenshots.py

They look best with the fonts Inter and JetBrains Mono installed.
"""

import argparse
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from abode.app.window import Window
from abode.settings import SettingsStore
from plans import shipped


def press(window: Window, *keys: str) -> None:
    for key in keys:
        QTest.keySequence(window.windowHandle(), QKeySequence(key))
        QTest.qWait(20)


def shoot(widget: QWidget, file: Path) -> None:
    QTest.qWait(400)
    widget.grab().save(str(file))
    with Image.open(file) as picture:  # a third of the size, and no eye can tell
        small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(file, optimize=True)
    print(f"{file}: {file.stat().st_size // 1024} kB")


def take_arguments(window: Window, folder: Path) -> None:
    page = window.workspace.open_copy(shipped()["tanks_squads"])
    press(window, "Ctrl+J")
    for name in "command", "finish", "rally":
        page.view_state.select(
            row := next(one for one in page.view_state.roots[0].walk() if one.name == name)
        )
        page.view_state.set_open(row, name != "rally")
    page.canvas.setFocus()
    press(window, "D")
    assert page.views.inline_editor.box
    QTest.keyClicks(page.views.inline_editor.box.input, "advance(column, ")
    shoot(window, folder / "editor-arguments.png")
    press(window, "Esc", "Esc", "Ctrl+W")


def take(window: Window, folder: Path) -> None:
    window.workspace.open_copy(shipped()["zergling_rush"])
    page = window.workspace.open_copy(shipped()["zerg_standard"])
    drives = page.view_state.roots[0].children
    page.view_state.set_open(next(row for row in drives if row.foldable), True)
    page.view_state.reveal(next(row for row in reversed(drives[:13]) if row.clauses).item.address)
    press(window, "T")
    assert page.views.inline_editor.box
    QTest.keyClicks(page.views.inline_editor.box.input, " and not is_ret")
    shoot(window, folder / "editor.png")

    press(window, "Esc", "Esc")
    take_arguments(window, folder)
    window.workspace.show_page(page)

    window.set_appearance("dark")
    press(window, "Ctrl+Tab", "Ctrl+2", "Down", "Down")
    assert window.workspace.page
    for panel in "library", "inspector", "problems":
        window.workspace.toggle_panel(panel, window.workspace.page)
    window.resize(1520, 540)
    QTest.qWait(200)
    press(window, "Ctrl+]")
    shoot(window, folder / "overview.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    folder = parser.parse_args().out
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as settings:
        window = Window(SettingsStore(Path(settings)))
        window.set_appearance("light")
        window.resize(1760, 1030)
        window.start()
        window.activateWindow()
        assert QTest.qWaitForWindowActive(window)
        take(window, folder)


if __name__ == "__main__":
    main()
