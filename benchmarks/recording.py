"""Measures what recording adds to a match, how large the file is, and how quickly it answers.

python benchmarks/recording.py
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean

from posh_arena import Why, play, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.recording.writing.recorder import recording_to

PAIRINGS = [
    ("zerg_standard", "terran_standard"),
    ("protoss_standard", "terran_standard"),
    ("terran_standard", "terran_standard"),
    ("passive", "passive"),
]
LIMIT_SECONDS = 15 * 60
TURN_SECONDS = 60
SEEKS = 30


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def by_turns(match: Match, path: Path) -> tuple[float, float]:
    """Time a match without and with a recording, in turns so that a shared core slows both alike."""
    started = time.process_time()
    runner = Runner(match)
    plain = time.process_time() - started
    with runner, Runner(match) as recorded, recording_to(recorded, path):
        for seconds in range(TURN_SECONDS, LIMIT_SECONDS + 1, TURN_SECONDS):
            plain += cpu_seconds(partial(runner.play_until, seconds))
            recorded.play_until(seconds)
    return plain, time.process_time() - started - plain


def measure(plan: str, opponent: str, path: Path, repeats: int) -> str:
    match = build_match(MatchConfig(plan, opponent, limit_seconds=LIMIT_SECONDS))
    plain, recorded = map(mean, zip(*(by_turns(match, path) for _ in range(repeats)), strict=True))
    opening = cpu_seconds(partial(read_recording, path))
    recording, random = read_recording(path), Random(0)
    moments = [random.uniform(0, recording.seconds) for _ in range(SEEKS)]
    seek = max(cpu_seconds(partial(recording.frame_at, moment)) for moment in moments)
    things = max(len(recording.frame_at(moment).entities) for moment in moments)
    index = cpu_seconds(Why(recording).overview)
    return (
        f"{f'{plan} against {opponent}':<42}{recording.seconds / 60:>8.1f}{things:>8}{plain:>9.2f}"
        f"{recorded / plain - 1:>8.0%}{path.stat().st_size / 1e6:>7.2f}"
        f"{opening * 1000:>9.0f}{seek * 1000:>9.0f}{index * 1000:>8.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="their mean is taken")
    repeats = parser.parse_args().repeats
    play(limit_seconds=1)  # loads the simulator
    print(f"{'':<42} minutes  things  plain s   added     MB  open ms  seek ms  why ms")
    with tempfile.TemporaryDirectory() as folder:
        for plan, opponent in PAIRINGS:
            print(measure(plan, opponent, Path(folder, "match.replay"), repeats), flush=True)


if __name__ == "__main__":
    main()
