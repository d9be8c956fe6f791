"""The shipped plans of gather and tanks against their baselines, and with a part taken out.

python benchmarks/minigames.py [gather] [tanks] [--seeds N]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import mean

from plans import shipped
from posh import Plan, parse_plan
from posh_arena import play

FIRST_SEED = 1000  # the plans were written on seeds below 100


def plan_of(name: str, old: str = "", new: str = "") -> Plan:
    text = shipped()[name].read_text(encoding="utf-8")
    if old not in text:
        raise SystemExit(f"{name} no longer has '{old}'")
    return parse_plan(text.replace(old, new))


def radio(folder: Path, tiles: int) -> Path:
    file = folder / f"radio{tiles}.toml"
    file.write_text(f"[scenario]\nradio_range_tiles = {tiles}\n", encoding="utf-8")
    return file


def gather(seeds: range, folder: Path) -> None:
    baseline: list[float] = []
    for label, plan, rules, some in (
        ("gather_random", "gather_random", None, seeds),
        ("gather_claims", "gather_claims", None, seeds),
        ("radio of 8 tiles", "gather_claims", radio(folder, 8), seeds[:10]),
        ("no radio", "gather_claims", radio(folder, 0), seeds[:10]),
    ):
        results = [play(plan, seed=seed, rules=rules) for seed in some]
        scores = [one.players[0].score for one in results]
        baseline = baseline or scores
        gains = [ours / theirs - 1 for ours, theirs in zip(scores, baseline, strict=False)]
        print(
            f"{label:20} {len(some)} seeds, mean {mean(scores):,.0f},"
            f" gain {mean(scores) / mean(baseline[: len(some)]) - 1:+.0%}"
            f" ({min(gains):+.0%} to {max(gains):+.0%}),"
            f" {mean(one.cpu_seconds for one in results):.1f} s a match",
            flush=True,
        )


def tanks(seeds: range, folder: Path) -> None:
    baseline, whole, few = plan_of("tanks_attack_move"), plan_of("tanks_squads"), seeds[:10]
    for label, plan, rules, some in (
        ("tanks_squads", whole, None, seeds),
        ("no calls", plan_of("tanks_squads", " call_shot"), None, few),
        ("no regrouping", plan_of("tanks_squads", "odds_percent 150", "odds_percent 0"), None, few),
        ("no radio", whole, radio(folder, 0), few),
        ("tanks_attack_move", baseline, None, seeds),
    ):
        # A plan against itself is the same match from either side, and shows whether the field is fair.
        games = [
            (play(*((plan, baseline), (baseline, plan))[side], seed=seed, rules=rules), side)
            for seed in some
            for side in ((0,) if plan is baseline else (0, 1))
        ]
        figures = [result.players[side].figures for result, side in games]
        print(
            f"{label:20} won {sum(result.winner == side for result, side in games)} of {len(games)},"
            f" drew {sum(result.winner is None for result, _ in games)},"
            f" {mean(one['tanks'] for one in figures):.1f} tanks left,"
            f" {mean(one['wasted_shots'] for one in figures):.1f} shots wasted,"
            f" {mean(result.cpu_seconds for result, _ in games):.1f} s a match",
            flush=True,
        )


def main() -> None:
    parts = {"gather": gather, "tanks": tanks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", help="gather or tanks; by default, both")
    parser.add_argument("--seeds", type=int, default=30)
    options = parser.parse_args()
    if not parts.keys() >= set(options.worlds) or options.seeds < 1:
        parser.error("the worlds are gather and tanks, and there must be at least one seed")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.worlds or parts:
            parts[name](range(FIRST_SEED, FIRST_SEED + options.seeds), Path(folder))


if __name__ == "__main__":
    main()
