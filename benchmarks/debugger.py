"""How quick the debugger is, in its whole window: from F5 to a picture, frames a second, and a seek.

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/debugger.py
"""

import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mapview import busiest, units_at
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

from abode.app.launch import tune_garbage_collector
from abode.app.window import Window
from abode.debugger.debugger import Debugger
from abode.settings import SettingsStore
from plans import shipped
from posh_arena.recording import Recording

PLAY_SECONDS = 5


@contextmanager
def opened(width: int, height: int) -> Iterator[Window]:
    """Show an editor window that has settings of its own."""
    application = QApplication([])
    application.setStyle("Fusion")
    with tempfile.TemporaryDirectory() as settings:
        window = Window(SettingsStore(Path(settings)))
        window.set_appearance("light")
        window.resize(width, height)
        window.start()
        window.activateWindow()
        tune_garbage_collector()
        try:
            yield window
        finally:
            for page in window.workspace.pages:
                page.release()


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def until(condition: Callable[[], object]) -> None:
    while not condition():
        wait(0.005)


class PaintCounter(QObject):
    """An event filter that counts paint events."""

    count = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def first_frame(window: Window, debugger: Debugger) -> float:
    started, before = time.perf_counter(), debugger.panel.map.recording
    window.debugging.actions["play"].trigger()
    until(lambda: debugger.panel.map.recording is not before)
    window.repaint()
    return time.perf_counter() - started


def frame_rate(debugger: Debugger, speed: float) -> str:
    paints, playback = PaintCounter(), debugger.target.playback
    debugger.panel.map.canvas.installEventFilter(paints)
    playback.speed = speed
    playback.go()
    started = time.thread_time()
    wait(PLAY_SECONDS)
    cost = 1000 * (time.thread_time() - started) / paints.count
    playback.pause()
    return f"{paints.count / PLAY_SECONDS:.0f} frames a second, {cost:.0f} ms of processor time each"


def seeks(debugger: Debugger, length: float) -> str:
    spent, rng = [], random.Random(1)
    for _ in range(50):
        started = time.perf_counter()
        debugger.transport.timeline.axis.scrubbed.emit(rng.uniform(0, length))
        QApplication.processEvents()
        spent.append(1000 * (time.perf_counter() - started))
    return f"median {statistics.median(spent):.0f} ms, worst {max(spent):.0f} ms"


def fiercest(recording: Recording) -> float:
    """Return the time at which most units are firing."""
    return max(
        recording.frame_times[::10],
        key=lambda seconds: sum(one.target is not None for one in recording.frame_at(seconds).entities),
    )


def debug(window: Window, plan: str, opponent: str) -> Debugger:
    """Open a copy of a shipped plan in Debug mode, ready to play an opponent."""
    window.workspace.open_copy(shipped()[plan])
    window.debugging.set_mode("debug")
    debugger = window.debugging.current
    assert debugger
    debugger.options.opponent.setCurrentText(opponent)
    return debugger


def measure(window: Window) -> None:
    debugger = debug(window, "zerg_standard", "zerg_standard")
    playback = debugger.target.playback
    print(f"F5 to the first frame, cold: {first_frame(window, debugger):.2f} s")
    print(f"F5 to the first frame, warm, worst: {max(first_frame(window, debugger) for _ in range(5)):.2f} s")
    playback.speed = 512.0
    until(lambda: playback.run and playback.run.over)
    assert playback.run
    recording = playback.run.recording
    peak = busiest(recording)
    debugger.target.reveal("supply")
    print(f"Seek, in a match of {recording.seconds / 60:.0f} minutes: {seeks(debugger, recording.seconds)}")
    print(f"With {len(units_at(recording, peak))} units:")
    for speed in 1.0, 8.0:
        start = peak - speed * PLAY_SECONDS / 2
        playback.seek(start)
        print(f"  recorded, at {speed:g}×: {frame_rate(debugger, speed)}")
    for place, name in ("beside", "following the fighting"), ("filling", "the same, filling the window"):
        debugger.place_map("filling" if place == "filling" else "beside")
        if not debugger.panel.map.canvas.fight_camera:
            debugger.panel.map.toggle_fight_camera()
        playback.seek(fiercest(recording) - 8 * PLAY_SECONDS / 2)
        print(f"  recorded, at 8×, {name}: {frame_rate(debugger, 8.0)}")
    debugger.place_map("beside")
    debugger.panel.map.canvas.zoom_by(0)
    playback.seek(start)
    started = time.perf_counter()
    playback.resume()
    until(lambda: playback.is_live)
    print(f"  resuming from {start / 60:.0f} minutes: {time.perf_counter() - started:.1f} s")
    playback.pause()
    print(f"  live, at 8×: {frame_rate(debugger, 8.0)}")
    print(f"  live, at 1×: {frame_rate(debugger, 1.0)}")


if __name__ == "__main__":
    with opened(1920, 1080) as shown:
        measure(shown)
