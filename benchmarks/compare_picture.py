"""Takes the picture of Compare mode for the manual, by playing a comparison in it.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/compare_picture.py
"""

import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from abode.app.window import Window
from abode.settings import SettingsStore
from plans import shipped

SPEED = "((speed (trigger ((count(zergling) 12 >=))) make(metabolic_boost) once))"
EDITS = {
    "workers_to(8)": "workers_to(13)",
    "$drones 10": "$drones 22",
    "size 20": "size 45",
    "((zerglings make": f"{SPEED} ((zerglings make",
}
OPPONENTS = "four_pool", "protoss_rush", "zerg_defensive", "zergling_rush"


def take(window: Window, plan: Path, picture: Path) -> None:
    plan.write_text(text := shipped()["zerg_defensive"].read_text("utf-8"), "utf-8")
    page = window.workspace.open(plan)
    for old, new in EDITS.items():
        assert old in text
        text = text.replace(old, new)
    window.debugging.set_mode("compare")
    assert page and window.debugging.current
    page.document.replace_text("edit", text)
    panel = window.debugging.current.experiments
    panel.setup.opponents.choose(OPPONENTS)
    panel.compare.matches.setValue(16)
    panel.compare.start()
    while panel.compare.bar.running:
        QTest.qWait(200)
    window.grab().save(str(picture))  # in full colour, as a palette of 256 loses the marks' tints
    print(panel.compare.summary.toPlainText().partition("By opponent")[0])
    page.release()


def main() -> None:
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as folder:
        window = Window(SettingsStore(Path(folder)))
        window.set_appearance("light")
        window.resize(1600, 760)
        window.start()
        take(window, Path(folder, "mine.lap"), Path(__file__).parents[1] / "docs" / "images" / "compare.png")


if __name__ == "__main__":
    main()
