"""The calibration's openings as a player would type them, played through `posh import`'s plans.

`python -m tests.behaviours.rts.openings.typed_openings` prints how each compares with its target.
"""

from behaviours.rts.openings.reader import read_opening
from behaviours.rts.openings.writer import plan_of
from posh import parse_plan
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from sim.rts.rules import standard_rules
from tests.sim.rts.calibration import SEEDS, Reading, about, at_frame, by, frames

TWELVE_HATCH = "9 overlord, 12 hatch, 11 pool"
THREE_HATCH = f"{TWELVE_HATCH}, 13 hatch, 12 gas"
POOL, LINGS = "spawning_pool", "zergling"
# Each opening, with an item, which one of them, and when it is to be finished.
OPENINGS = {
    "4 pool, 3 drone, 2 lings": [(POOL, 1, about("1:32", 7)), (LINGS, 1, about("1:51", 7))],
    "5 pool, 6 - lings": [
        (POOL, 1, (frames("1:25"), frames("1:49"), "1:32 to 1:42, ± 7 s")),
        (LINGS, 1, about("1:55", 7)),
    ],
    "9 pool, 9 overlord, 6 lings": [(POOL, 1, about("1:58", 7)), (LINGS, 1, about("2:17", 7))],
    "9 overlord, 9 pool": [(POOL, 1, about("2:07", 7))],
    "9 overlord, 12 pool": [(POOL, 1, about("2:22", 7))],
    TWELVE_HATCH: [("hatchery", 1, about("2:54", 8)), (POOL, 1, about("2:49", 8))],
    THREE_HATCH: [("hatchery", 2, about("3:50", 10)), ("extractor", 1, about("3:10", 10))],
    f"{THREE_HATCH}, den, hydra": [("hydralisk_den", 1, by("5:00")), ("hydralisk", 1, by("5:18"))],
    f"{TWELVE_HATCH}, gas, lair, spire, mutas": [("mutalisk", 1, about("5:47", 20))],
    f"{THREE_HATCH}, lair, 2nd gas, spire, mutas": [("mutalisk", 1, about("6:28", 25))],
    "8 pylon": [("pylon", 1, at_frame(1625, 75))],
    "8 pylon, 9/9 gate, 11 zealot, 13 pylon, 2 zealots": [
        ("gateway", 2, by("2:18", 20)),
        ("zealot", 2, by("2:45", 20)),
        ("zealot", 3, by("2:50", 20)),
    ],
    "8 pylon, 10/12 gate, 13 zealot, 15 pylon, 2 zealots": [
        ("gateway", 2, by("2:35", 30)),
        ("zealot", 3, by("3:10", 30)),
    ],
    "9 depot, 11 rax, marine": [("barracks", 1, about("2:13", 7)), ("marine", 1, about("2:28", 7))],
}


def start(plan, seed=1, opponent="passive", game_map=None):
    return Runner(build_match(MatchConfig(parse_plan(plan), opponent, map=game_map, seed=seed)))


def imported(text, name=None):
    return plan_of(read_opening(text, "opening.txt", standard_rules(), name), standard_rules())


def readings(text, seeds=SEEDS):
    logs = []
    for seed in seeds:
        runner = start(imported(text), seed)
        runner.play_until(max(high for _, _, (_, high, _) in OPENINGS[text]) * 0.042 + 20)
        logs.append([one for one in runner.world.game.state.log if one.player == 0])
    found = []
    for item, number, target in OPENINGS[text]:
        times = [[one.frame for one in log if one.name == item][number - 1] for log in logs]
        found.append(Reading(0, f"{item} {number}", sum(times) / len(times), *target, is_time=True))
    return found


if __name__ == "__main__":
    for opening in OPENINGS:
        for one in readings(opening):
            print(f"{opening}: {one.what} at {one.shown}, for {one.target}{'' if one.within else ' (miss)'}")
