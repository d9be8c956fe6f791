"""Measures how long a match takes to copy, and checks that each copy ends as its match does.

python benchmarks/copies.py
"""

import time
from statistics import median

from posh_arena import play, start_match

MATCHES = [
    ("zerg_standard", "terran_standard", 480),
    ("protoss_standard", "zerg_standard", 480),
    ("terran_standard", "protoss_standard", 480),
    ("gather_claims", None, 480),
    ("tanks_squads", None, 5),
    ("duel_anticipator", None, 120),
    ("maze_escaper", None, 20),
    ("wumpus_explorer", None, 10),
]
COPIES = 21


def measure(plan: str, opponent: str | None, seconds: float) -> str:
    match, times = start_match(plan, opponent), []
    match.step(seconds=seconds)
    for _ in range(COPIES):
        started = time.process_time()
        other = match.copy()
        times.append((time.process_time() - started) * 1000)
        other.close()
    hashes = {one.state_hash for one in (match.copy().finish(), match.finish(), play(plan, opponent))}
    name, verdict = f"{plan} {opponent or ''}", "the same" if len(hashes) == 1 else "DIFFERENT"
    return f"{name:<36}{seconds:>8}{median(times):>11.1f}{max(times):>10.1f}  {verdict}"


if __name__ == "__main__":
    print(f"{'':<36} seconds  median ms  worst ms  ends")
    for row in MATCHES:
        print(measure(*row), flush=True)
