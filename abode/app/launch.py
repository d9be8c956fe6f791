"""The entry points that start Qt: one runs the editor, and one draws a plan into a file."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from abode.app.qt_check import require_display, require_fonts, require_qt

if TYPE_CHECKING:
    from abode.diagram.perspectives import Drawing
    from posh import Plan
    from posh_arena.match.model import Match

_PREPARE_AFTER_MS = 300  # so that the window is painted first


def run_editor(
    files: Sequence[str],
    world: str | None = None,
    libraries: Sequence[str] = (),
    watch: "tuple[Match, int] | None" = None,
) -> int:
    """Open the editor on some files, and return its exit status when it closes.

    `watch` is a match to play in the debugger, and the player whose plan is shown. Raises QtUnavailableError
    if no window can be opened.
    """
    require_display()
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from abode.app.termination import on_termination
    from abode.app.window import Window
    from abode.settings import SettingsStore
    from plans import shipped
    from posh_arena.workers.preparing import prepare_in_background

    application = QApplication(["abode"])
    application.setApplicationName("ABODE")
    application.setStyle("Fusion")
    require_fonts()
    # A library that is not a path may be a module's name.
    paths = {name: Path(name).absolute() for name in filter(os.path.exists, libraries)}
    window = Window(SettingsStore(), world, [str(paths.get(name, name)) for name in libraries])

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        message = f"ABODE had an internal error ({kind.__name__}: {error}). Your text is intact; save it."
        window.workspace.notice.notify(message)

    sys.excepthook = report
    on_termination(application, window.workspace.autosave_now)
    for path in paths.values():
        window.store.add_recent(window.store.settings.recent_libraries, path)
    tune_garbage_collector()
    window.start()
    for name in files:
        if name in shipped() and not os.path.isfile(name):  # noqa: PTH113 (it takes any string without raising)
            window.workspace.open_copy(shipped()[name])
        else:
            window.workspace.open(Path(name), or_create=True)
    if watch:
        window.debugging.watch(*watch)
    window.workspace.show_current()
    QTimer.singleShot(_PREPARE_AFTER_MS, prepare_in_background)  # compiles the simulator, the first time
    return application.exec()


def tune_garbage_collector() -> None:
    """Collect less often, since an edit makes many small objects. For entry points only.

    A pause lasts as long as it takes to free what has piled up, so waiting longer would make an edit stutter.
    """
    gc.freeze()
    gc.set_threshold(25_000, 1, 2)


def draw(plan: "Plan", output: Path, drawing: "Drawing", depth: int | None, focus: str | None) -> None:
    """Draw a plan into a file, expanded to `depth`, or only the definition named by `focus`.

    Raises DrawingError if that cannot be drawn, and QtUnavailableError if Qt cannot start.
    """
    require_qt()
    from PySide6.QtGui import QGuiApplication

    from abode.diagram.export import ExportError, export
    from abode.diagram.folds import MAX_DEPTH, Folds
    from abode.diagram.index import ItemIndex
    from abode.diagram.rows import unfold
    from posh.diagnostics import did_you_mean

    if QGuiApplication.instance() is None:
        QGuiApplication(["posh", "-platform", "offscreen"] if sys.platform == "linux" else ["posh"])
    require_fonts()
    index = ItemIndex(plan)
    if focus is not None and focus not in index.definitions:
        problem = f"the plan has no competence or pattern called '{focus}'"
        raise DrawingError("; ".join(filter(None, [problem, did_you_mean(focus, index.definitions)])))
    roots = unfold(index, Folds(MAX_DEPTH if depth is None else depth), index.definitions.get(focus or ""))
    if not roots:
        raise DrawingError("the plan is empty, so there is nothing to draw")
    try:
        export(drawing, roots, output, Path(plan.file).stem)
    except ExportError as error:
        raise DrawingError(str(error)) from None


class DrawingError(Exception):
    """A plan could not be drawn as asked. The message says why."""
