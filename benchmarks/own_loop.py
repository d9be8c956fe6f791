"""Measures `record`: the cost of a note and of a tick, memory over a long run, and how far ABODE is behind.

QT_QPA_PLATFORM=offscreen python benchmarks/own_loop.py
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from posh import Agent, Behaviour, action, draw_circle, note, parse_plan, sense
from posh_arena import record
from posh_arena.recording.format import is_recording

PLAN = """((RDC life (drives
  ((flee (trigger ((danger))) walk)) ((eat (trigger ((hunger 50 >=))) eat)) ((wander walk)))))"""
HZ = 60


class Pet(Behaviour):
    level = 0

    @sense
    def danger(self) -> bool:
        return False

    @sense
    def hunger(self) -> int:
        return self.level

    @action
    def eat(self) -> bool:
        note("ate at", self.level)
        self.level = 0
        return True

    @action
    def walk(self) -> bool:
        self.level += 1
        return True


def time_marks() -> None:
    for call in 'note("hunger", 3)', "draw_circle((1, 2), 3)":
        names = {"note": note, "draw_circle": draw_circle}
        best = min(timeit.repeat(call, timer=time.process_time, number=200_000, repeat=9, globals=names))
        print(f"{call}, unrecorded: {best / 200_000 * 1e9:.0f} ns")


def run(agent: Agent, ticks: range) -> float:
    """Tick, and return the microseconds that each took, in all threads."""
    started = time.process_time()
    for number in ticks:
        agent.tick(number * 1000 / HZ)
    return (time.process_time() - started) / len(ticks) * 1e6


def time_long_run(file: Path, keep_seconds: float | None) -> None:
    agent = Agent(parse_plan(PLAN), Pet())
    plain, costs, peaks = run(agent, range(100_000)), [], []
    with record(agent, file, keep_seconds=keep_seconds):
        for start in range(0, 1_000_000, 100_000):
            costs.append(run(agent, range(start, start + 100_000)))
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    print(
        f"keep_seconds={keep_seconds}: a tick takes {statistics.median(costs):.1f} µs, against {plain:.1f};"
        f" peak memory {peaks[0]:.1f} MB after 100,000 and {peaks[-1]:.1f} MB after a million;"
        f" the file has {file.stat().st_size / 1e6:.2f} MB"
    )


def be_the_program(file: str, epoch: float, seconds: float) -> None:
    agent = Agent(parse_plan(PLAN), Pet())
    with record(agent, file):
        while (now := time.time() - epoch) < seconds:
            agent.tick(now * 1000)
            time.sleep(1 / HZ)


def time_lag(folder: Path, seconds: float) -> None:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from abode.app.window import Window
    from abode.settings import SettingsStore

    application, file = QApplication([]), folder / "live.replay"
    window = Window(SettingsStore(folder / "settings"), None, [])
    window.show()
    epoch, lags = time.time(), []
    with subprocess.Popen([sys.executable, __file__, "--program", file, str(epoch), str(seconds + 3)]):
        while not is_recording(file):
            time.sleep(0.05)
        window.workspace.open(file)
        QTest.qWait(500)
        debugger = window.debugging.current
        assert debugger
        while time.time() - epoch < seconds:
            QTest.qWait(7)
            if tick := debugger.overlay.tick:  # which is the one that the plan's diagram shows
                lags.append(time.time() - epoch - tick.trace.seconds)
    print(f"the diagram is {statistics.median(lags):.2f} s behind, and at most {max(lags):.2f} s")
    window.close()
    application.quit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="for which the lag is measured")
    parser.add_argument("--program", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.program:
        file, epoch, seconds = options.program
        be_the_program(file, float(epoch), float(seconds))
        return
    with tempfile.TemporaryDirectory() as folder:
        time_marks()
        for keep_seconds in None, 300:
            time_long_run(Path(folder, "long.replay"), keep_seconds)
        time_lag(Path(folder), options.seconds)


if __name__ == "__main__":
    main()
