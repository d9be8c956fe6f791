"""Takes the pictures of the editor, the debugger and the sandbox for the manual, by using it.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/screenshots.py

They look best with the fonts Inter and JetBrains Mono installed.
"""

import argparse
import tempfile
from pathlib import Path

from debugger import debug, fiercest, until
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from abode.app.window import Window
from abode.debugger.debugger import Debugger
from abode.settings import SettingsStore
from plans import shipped


def press(window: Window, *keys: str) -> None:
    for key in keys:
        QTest.keySequence(window.windowHandle(), QKeySequence(key))
        QTest.qWait(20)


def shoot(widget: QWidget, file: Path, *, has_map: bool = False) -> None:
    QTest.qWait(400)
    widget.grab().save(str(file))
    method = Image.Quantize.MEDIANCUT if has_map else Image.Quantize.MAXCOVERAGE  # which would blotch terrain
    with Image.open(file) as picture:  # a third of the size, and no eye can tell
        small = picture.convert("RGB").quantize(256, method, kmeans=2 * has_map, dither=Image.Dither.NONE)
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


def take_match(window: Window, folder: Path) -> None:
    """Play a match, and picture its fiercest fight in Debug mode and in Review mode."""
    debugger = debug(window, "zerg_full", "terran_standard")
    playback = debugger.target.playback
    press(window, "F5")
    until(lambda: playback.run)
    playback.speed = 512.0
    until(lambda: playback.run and playback.run.over and not playback.playing)
    playback.speed = 8.0
    press(window, "Ctrl+Alt+4")
    until(lambda: debugger.review.review)
    assert playback.run
    debugger.transport.timeline.seek(seconds := fiercest(playback.run.recording))
    press(window, "Ctrl+F11")
    shoot(window, folder / "review.png", has_map=True)
    press(window, "Ctrl+Alt+2")
    debugger.transport.timeline.toggle_plot("shown_force_size")
    shoot(window, folder / "debugger.png", has_map=True)
    take_sandbox(window, debugger, seconds - 60, folder)


def take_sandbox(window: Window, debugger: Debugger, seconds: float, folder: Path) -> None:
    """Take a moment of the match into the sandbox, and add a raid by the opponent."""
    debugger.transport.timeline.seek(seconds)
    press(window, "Ctrl+Alt+5")
    sandbox = debugger.sandbox
    assert sandbox
    bench = sandbox.bench
    sandbox.take.click()
    home = sandbox.document.draft.sides[0].groups[0].at
    assert isinstance(home, tuple)
    bench.side.tabs.setCurrentIndex(1)
    bench.side.search.setText("wraith")
    bench.side.search.returnPressed.emit()
    bench.side.search.clear()
    bench.side.count.setValue(4)
    bench.canvas.place_requested.emit(QPointF(64, 64))
    bench.side.orders["attack_move"].click()
    bench.canvas.place_requested.emit(QPointF(*home))
    bench.contents.who.activated.emit(bench.contents.who.findData("wraith"))
    until(lambda: not bench.task.busy)
    shoot(window, folder / "sandbox.png", has_map=True)
    for page in window.workspace.pages:
        page.release()


def take(window: Window, folder: Path) -> None:
    window.workspace.open_copy(shipped()["zergling_rush"])
    page = window.workspace.open_copy(shipped()["zerg_defensive"])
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
    for size, act in ((1760, 1030), take), ((1600, 900), take_match):
        with tempfile.TemporaryDirectory() as settings:
            window = Window(SettingsStore(Path(settings)))
            window.set_appearance("light")
            window.resize(*size)
            window.start()
            window.activateWindow()
            assert QTest.qWaitForWindowActive(window)
            act(window, folder)
            window.hide()


if __name__ == "__main__":
    main()
