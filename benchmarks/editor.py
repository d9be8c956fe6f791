"""How long an edit takes to reach the screen, in a 1920×1080 window with every definition expanded.

python benchmarks/editor.py [PLAN]...
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from abode.app.launch import tune_garbage_collector
from abode.app.window import Window
from abode.diagram.folds import MAX_DEPTH
from abode.diagram.rows import DiagramRow
from abode.page.page import Page
from abode.settings import SettingsStore

SENSES = ("mineral_count", "gas_count", "drone_count", "larvae_count", "force_size")
Key, Modifier = Qt.Key, Qt.KeyboardModifier


def generated(drives: int, elements_each: int, version: int = 1) -> str:
    """Each drive leads to a competence of its own, and each trigger has three tests.

    In version 2, the tests are joined by `or`, and one of them uses a constant.
    """

    def trigger(n: int) -> str:
        tests = " ".join(f"({SENSES[(n + k) % len(SENSES)]} {2000 - n} >=)" for k in range(3))
        if version > 1:
            tests = f"(or {tests.replace(str(2000 - n), '$enough', 1)})"
        return f"(trigger ({tests}))"

    lines = [f"; lap: {version}", "; world: rts", "(", *["  (const $enough 2000)"] * (version > 1)]
    for d in range(drives):
        lines.append(f"  (C job-{d} (goal ((game_over)))\n    (elements")
        lines += [f"      ((step-{d}-{e} {trigger(e)} spawn_drone))" for e in range(elements_each)]
        lines.append("    ))")
    lines.append("  (RDC life (goal ((game_over)))\n    (drives")
    lines += [f"      ((drive-{d} {trigger(d)} job-{d} (seconds 9)))" for d in range(drives)]
    return "\n".join([*lines, "    )))", ""])


def milliseconds(act: Callable[[], object], page: Page) -> float:
    """Processor time from the key to the end of the painting that follows it."""
    before = page.document.text
    started = time.process_time()
    act()
    QApplication.processEvents()
    spent = time.process_time() - started
    assert page.document.text != before, "the key changed nothing"
    return 1000 * spent


def measure(window: Window, path: Path, repeats: int) -> dict[str, list[float]]:
    page = window.workspace.open(path)
    assert page
    page.view_state.open_to(MAX_DEPTH)
    times: dict[str, list[float]] = {"trigger": [], "move": [], "undo": [], "element": [], "checks": []}

    def press(key: Qt.Key, modifier: Qt.KeyboardModifier = Modifier.NoModifier) -> Callable[[], None]:
        return lambda: QTest.keyClick(window.windowHandle(), key, modifier)

    def check() -> None:
        started = time.process_time()
        page.document.check()
        QApplication.processEvents()
        times["checks"].append(1000 * (time.process_time() - started))

    def type_trigger(row: DiagramRow, repeat: int) -> None:
        page.view_state.select(row)
        press(Key.Key_T)()
        assert page.views.inline_editor.box
        page.views.inline_editor.box.input.setPlainText(
            f"mineral_count >= {8 ** (repeat % 2 + 1)} and not is_attacking"
        )
        QApplication.processEvents()

    for repeat in range(repeats):
        type_trigger(page.view_state.roots[0].children[0], repeat)
        keys = (
            press(Key.Key_Return),
            press(Key.Key_Down, Modifier.AltModifier),
            press(Key.Key_Z, Modifier.ControlModifier),
        )
        for name, key in zip(times, keys, strict=False):
            times[name].append(milliseconds(key, page))
            check()
        # An edit of the text's first element moves all the others.
        elements = (row for row in page.view_state.rows.values() if row.kind == "element" and not row.file)
        type_trigger(min(elements, key=lambda row: row.item.node.span.start), repeat)
        times["element"].append(milliseconds(press(Key.Key_Return), page))
        check()
    page.release()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plans", nargs="*", type=Path, metavar="PLAN", help="further plans to measure")
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        made = {
            folder / "21 drives and 42 elements.lap": (21, 2),
            folder / "50 drives and 1,000 elements.lap": (50, 20),
            folder / "the same in version 2.lap": (50, 20, 2),
        }
        for path, size in made.items():
            path.write_text(generated(*size))
        window = Window(SettingsStore(folder))
        window.resize(1920, 1080)
        tune_garbage_collector()
        window.start()
        assert QTest.qWaitForWindowActive(window)
        headings = "trigger", "move", "undo", "element", "then checks"
        print(f"{'median (worst) ms':<34}" + "".join(f"{one:>12}" for one in headings))
        for path in (*options.plans, *made):  # the largest come last, as their tabs would slow the others
            times = measure(window, path, options.repeats).values()
            cells = (f"{statistics.median(each):.0f} ({max(each):.0f})" for each in times)
            print(f"{path.stem[:33]:<34}" + "".join(f"{cell:>12}" for cell in cells))


if __name__ == "__main__":
    main()
