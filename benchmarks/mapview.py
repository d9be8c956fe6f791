"""How long the debugger's map takes over a picture, with 300 units or more.

python benchmarks/mapview.py [REPLAY]
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from abode.app.launch import tune_garbage_collector
from abode.mapview import MapView
from posh_arena import play, read_recording
from posh_arena.recording import Recording

UNITS = 300
PICTURES = 120
SIZES = ((660, 700), (1920, 1080))


def units_at(recording: Recording, seconds: float) -> list[tuple[float, float, bool]]:
    """Return the place of each unit, and whether it is firing."""
    entities = recording.frame_at(seconds).entities
    return [(one.x, one.y, one.target is not None) for one in entities if one.shape != "box"]


def busiest(recording: Recording) -> float:
    """The time with the most shots, of those with enough units, or else the time with the most units."""

    def rank(seconds: float) -> tuple[int, int]:
        units = units_at(recording, seconds)
        return min(len(units), UNITS), sum(firing for _, _, firing in units)

    return max(recording.frame_times[::4], key=rank)


def timed(step: Callable[[int], object]) -> str:
    """Return the mean and 95th percentile of the processor time for a step and its painting, in ms."""
    spent = []
    for number in range(PICTURES):
        started = time.process_time()
        step(number)
        QApplication.processEvents()
        spent.append(1000 * (time.process_time() - started))
    return f"{statistics.mean(spent):5.1f} ({statistics.quantiles(spent, n=20)[-1]:.0f})"


def measure(recording: Recording, peak: float, size: tuple[int, int]) -> dict[str, str]:
    view = MapView()
    view.resize(*size)
    view.show()
    view.set_recording(recording)
    canvas, start = view.canvas, peak - PICTURES / 30
    x, y, _ = max(units_at(recording, peak), key=lambda unit: unit[2])

    def playing(number: int) -> None:
        view.show_time(start + number / 30)

    def panning(number: int) -> None:
        canvas.camera.pan(QPointF(3 if number % 40 < 20 else -3, 0))
        playing(number)

    def zooming(number: int) -> None:
        canvas.zoom_by(1.03 if number < PICTURES / 2 else 1 / 1.03)
        playing(number)

    times = {"whole map": timed(playing)}
    times["at 16×"] = timed(lambda number: view.show_time(peak - (PICTURES - number) * 16 / 30))
    times["seek"] = timed(lambda number: view.show_time(number * 0.382 % 1 * recording.seconds))
    canvas.zoom_by(3)
    canvas.camera.look_at(QPointF(x, y))
    times |= {"battle": timed(playing), "panning": timed(panning), "zooming": timed(zooming)}
    view.set_sight("fog")
    times["fog, catching up"] = timed(playing)
    times["fog"] = timed(playing)
    view.close()
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replay", nargs="?", type=Path)
    replay = parser.parse_args().replay
    with tempfile.TemporaryDirectory() as folder:
        if replay is None:
            replay = Path(folder) / "match.replay"
            play("zerg_standard", "zerg_standard", seed=2, replay=replay)
        recording = read_recording(replay)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    tune_garbage_collector()
    peak = busiest(recording)
    units = units_at(recording, peak)
    others = len(recording.frame_at(peak).entities) - len(units)
    print(f"{len(units)} units, {sum(unit[2] for unit in units)} firing; {others} buildings and resources")
    print("milliseconds a picture: the mean, and the 95th percentile; 33 is 30 frames a second")
    for size in SIZES:
        print(f"{size[0]}×{size[1]}")
        for name, figure in measure(recording, peak, size).items():
            print(f"  {name:18}{figure}")
    application.quit()


if __name__ == "__main__":
    main()
