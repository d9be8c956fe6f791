"""Measures recording and explaining an agent for each unit, and the delivery of messages.

python benchmarks/agents.py [WORLD]...
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from random import Random

from posh.messages import Network
from posh_arena import Why, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from posh_arena.recording import Recording, record_match
from posh_arena.recording.verify import verify

REPEATS = 3  # of playing, and the best is taken
RADIOS, STEPS, FIELD = 50, 500, 64


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def play_plain(match: Match) -> None:
    with Runner(match) as runner:
        runner.finish()


def explain_all(recording: Recording, unit: int | None) -> None:
    """Explain every element that never fired, as `posh why` does."""
    why = Why(recording, 0, unit)
    for one in why.overview().elements:
        if not one.fired:
            why.explain(one.name)


def measure(world: str, path: Path) -> str:
    match = build_match(MatchConfig(world=world))
    pairs = [
        (cpu_seconds(lambda: play_plain(match)), cpu_seconds(lambda: record_match(match, path)))
        for _ in range(REPEATS)
    ]
    plain, recorded = map(min, zip(*pairs, strict=True))
    opening = cpu_seconds(lambda: read_recording(path))
    recording = read_recording(path)
    ticks = sum(len(recording.tick_times(*key)) for key in recording.agents)
    longest = max(recording.units(), key=lambda unit: len(recording.tick_times(0, unit)))
    everyone = cpu_seconds(lambda: explain_all(recording, None))
    one = cpu_seconds(lambda: explain_all(recording, longest))
    again = cpu_seconds(lambda: verify(recording, match, (), print))
    return (
        f"{world:<10}{len(recording.agents):>7}{ticks:>9,}{plain:>9.2f}{recorded:>12.2f}"
        f"{path.stat().st_size / 1e6:>6.2f}{opening:>8.2f}{everyone:>7.2f}{one:>12.3f}{again:>10.2f}"
    )


def messages(reach: float) -> float:
    """Return the CPU seconds of a step in which every radio sends once."""
    network, random = Network(reach), Random(0)
    places = {address: (random.uniform(0, FIELD), random.uniform(0, FIELD)) for address in range(RADIOS)}
    radios = [network.join(address, partial(places.__getitem__, address)) for address in places]

    def talk() -> None:
        for _ in range(STEPS):
            for radio in radios:
                radio.send("here")
            network.deliver()

    return cpu_seconds(talk) / STEPS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=["gather", "tanks"])
    worlds = parser.parse_args().worlds
    print(f"{'':<10} agents    ticks  plain s  recorded s    MB  open s  why s  one unit s  verify s")
    with tempfile.TemporaryDirectory() as folder:
        for world in worlds:
            print(measure(world, Path(folder, "match.replay")), flush=True)
    for reach in inf, FIELD / 4:
        print(f"{RADIOS} radios all sending, range {reach:g}: {messages(reach) * 1000:.2f} ms a step")


if __name__ == "__main__":
    main()
