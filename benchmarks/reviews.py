"""Plants faults in sound plans, and counts how often the review puts them in its first three findings.

python benchmarks/reviews.py FOLDER [SEED] [WORD] keeps its recordings in FOLDER, and plays those that are
missing. With a WORD, it prints the findings of the cases whose names have it.
"""

import sys
from pathlib import Path
from time import process_time
from typing import NamedTuple

from posh_arena import play, read_recording, review_match

PLANS = Path(__file__).parents[1] / "tests/posh_arena/review/plans"


class Case(NamedTuple):
    """A plan with each `old` text replaced by the `new` after it. A sound one has no `code`."""

    plan: str
    vs: str
    code: str = ""
    element: str = ""
    edits: tuple[str, ...] = ()


def _hog(target: str, trigger: str = "", above: str = "((supply") -> tuple[str, str]:
    return above, f"((hog (trigger ({trigger})) {target}))\n      {above}"


_NEVER, _SUPPLY = "(game_minutes 99 >=)", "(needs_supply)"
_H, _M, _G = ("hydras", "mass_zealot"), ("marines", "mass_zergling"), ("gateways", "mass_vulture")
CASES = [
    *(Case(*one) for one in (_H, _M, _G, ("hydras", "cloaked_wraiths"), ("marines", "dark_templar_rush"))),
    Case(*_H, "supply-blocked", "supply", (_SUPPLY, "(shown_supply_expected 0 <=)")),
    Case(
        *_M, "supply-blocked", "supply", ("make(supply_depot) (seconds 1)", "make(supply_depot) (seconds 90)")
    ),
    Case(*_M, "supply-blocked", "supply", (_SUPPLY, _NEVER)),
    Case(*_G, "supply-blocked", "supply", (_SUPPLY, "(supply_available 0 <=)", "expected 12", "expected 2")),
    Case(
        *_G,
        "supply-blocked",
        "pylons/pylon",
        ("(mineral_count 100 >=))) build_p", "(mineral_count 600 >=))) build_p"),
    ),
    Case(*_G, "supply-blocked", "supply", (_SUPPLY, f"{_SUPPLY} (pylon_count 3 <)")),
    Case(*_H, "few-workers", "workers", ("$drones 30", "$drones 12")),
    Case(*_M, "few-workers", "workers", ("keep(scv, 36)", "keep(scv, 14)")),
    Case(*_G, "few-workers", "workers", ("train_probe (seconds 1)", "train_probe (seconds 45)")),
    Case(*_G, "few-workers", "workers", ("(drone_count 36 <)", "(drone_count 9 <)")),
    Case(*_H, "idle-production", "army", ("(game_minutes 3 >=)", "(count(hydralisk) 4 <)")),
    Case(*_M, "idle-production", "army", ("army make(marine)", "army make(marine) (seconds 20)")),
    Case(*_G, "idle-production", "army", ("(free_gateway_count 0 >)", "(free_gateway_count 3 >)")),
    Case(*_H, "unspent-minerals", "hatcheries", ("(hatchery) 7", "(hatchery) 2", "room -3", "room -30")),
    Case("marines", "mass_zealot", "unspent-minerals", "barracks", ("(barracks) 10", "(barracks) 2")),
    Case(*_M, "unspent-minerals", "army", ("army make", "army (trigger ((mineral_count 1500 >=))) make")),
    Case(*_G, "unspent-minerals", "buildings/gateway", ("(gateway_count 9 <)", "(gateway_count 1 <)")),
    Case(*_M, "unspent-gas", "research", (" gas_workers(0)", "", "(marine) 12", "(marine) 1")),
    Case(*_H, "unspent-gas", "open", ("make(hydralisk)", "make(zergling)")),
    Case(*_G, "unspent-gas", "soldiers/dragoon", ("(gas_count 50 >=)", "(gas_count 5000 >=)")),
    Case(*_H, "lost-fight", "strike", ("size 36", "size 3", "(losing_fight)", _NEVER)),
    Case(
        "marines",
        "mass_dragoon",
        "lost-fight",
        "strike",
        ("size 40", "size 6", "(losing_fight)", "(force_size 2 <)"),
    ),
    Case(
        "gateways",
        "tank_push",
        "lost-fight",
        "strike",
        ("size 36", "size 8", "(losing_fight)", "(force_size 2 <)"),
    ),
    Case("marines", "dark_templar_rush", "no-detection", "scanner", ("(game_minutes 4 >=)", _NEVER)),
    Case("gateways", "lurker_rush", "no-detection", "", ("size 36", "size 99")),
    Case(
        "hydras",
        "cloaked_wraiths",
        "no-anti-air",
        "spores",
        ("make(hydralisk)", "make(zergling)", "size 36", "size 99", "colony, 3", "colony, 0"),
    ),
    Case(
        "gateways",
        "nine_pool_mutalisks",
        "no-anti-air",
        "soldiers/dragoon",
        ("(gas_count 50 >=)", _NEVER, "size 36", "size 99"),
    ),
    Case("hydras", "marine_drop", "workers-raided", "army", ("(game_minutes 3 >=)", "(game_minutes 7 >=)")),
    Case("marines", "four_pool", "workers-raided", "open", ("workers_to(11)", "workers_to(18)")),
    Case(*_H, "starved-drive", "hog", _hog("defend", "(game_minutes 3 >=)")),
    Case(*_M, "starved-drive", "hog", _hog("rally", above="((army")),
    Case(*_G, "starved-drive", "hog", _hog("train_carrier", "(drone_count 14 >=)", "((build ")),
    Case(*_M, "starved-drive", "open", ("make(marine)))\n\n", "make(marine) make(battlecruiser, 2)))\n\n")),
    Case(
        *_G,
        "starved-drive",
        "tech",
        (
            "((army",
            "((tech (trigger ((mineral_count 290 >=) (robotics_facility_count 0 =)))"
            " build_robotics_facility (seconds 2)))\n((army",
            "(mineral_count 250 >=)",
            "(mineral_count 200 >=)",
        ),
    ),
]


def main(folder: Path, seed: int = 1, word: str = "") -> None:
    """Print a line for each case, and the totals."""
    folder.mkdir(exist_ok=True)
    found, seconds = 0, 0.0
    for number, case in enumerate(CASES):
        name = f"{number}-{case.plan}-{case.code or 'sound'}-{seed}"
        if word not in name:
            continue
        if not (replay := folder / f"{name}.replay").exists():
            text = (PLANS / f"{case.plan}.lap").read_text()
            for old, new in zip(case.edits[::2], case.edits[1::2], strict=True):
                assert old in text, old
                text = text.replace(old, new)
            (plan := folder / f"{name}.lap").write_text(text)
            play(plan, vs=case.vs, seed=seed, limit_seconds=12 * 60, replay=replay)
        recording, started = read_recording(replay), process_time()
        review = review_match(recording)
        seconds += process_time() - started
        hits = [one for one in review.findings[:3] if one.code == case.code]
        found += (is_found := any(not case.element or case.element in one.elements for one in hits))
        verdict = "found" if is_found else "MISSED" if case.code else ""
        costs = ", ".join(f"{one.code} {one.cost:.0f}" for one in review.findings)
        print(f"{name:32} {verdict:6} {review.players[0].outcome:4} {recording.seconds:3.0f} s  {costs}")
        for one in review.findings if word else ():
            print(f"    {one.message}\n      {one.advice} {one.elements} {one.numbers}")
    print(f"{found} of {sum(bool(one.code) for one in CASES)} found; {seconds / len(CASES):.2f} s a review")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 1, "".join(sys.argv[3:]))
