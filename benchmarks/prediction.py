"""Measures how often a predicted fight goes as a real one does, and how long predicting takes.

python benchmarks/prediction.py [--fights N] [--seeds N]

The real fights are scenarios with random armies, in which both sides use their abilities as the library does.
Each side has upgrades that the other cannot see, and a seed that the prediction does not know.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean, median

from behaviours.rts import Army, FightPredictor, Unit
from behaviours.rts.intel.contact import Contact, contact_of
from behaviours.rts.intel.opponent_model import OpponentModel
from behaviours.rts.intel.strength import StrengthModel
from behaviours.rts.prediction.fight import worth_left
from behaviours.rts.prediction.senses import Predictions
from behaviours.rts.world import RtsWorld
from posh.world import Setup
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.runner import Runner
from sim.rts.rules import standard_rules

KINDS = {
    "zerg": ["zergling", "zergling", "hydralisk", "hydralisk", "mutalisk", "lurker", "ultralisk"],
    "terran": ["marine", "marine", "firebat", "vulture", "siege_tank", "goliath", "wraith"],
    "protoss": ["zealot", "zealot", "dragoon", "dragoon", "archon", "reaver"],
}
UPGRADES = {
    "zerg": ["metabolic_boost", "grooved_spines", "muscular_augments"],
    "terran": ["stim_packs", "u_238_shells", "tank_siege_mode"],
    "protoss": ["singularity_charge", "leg_enhancements"],
}
DETECTORS = {"zerg": "overlord", "terran": "science_vessel", "protoss": "observer"}
TIMED = [
    *(("marine", "zergling"), ("mutalisk", "marine"), ("dragoon", "hydralisk"), ("hydralisk", "marine")),
    *(("zealot", "zealot"), ("dragoon", "dragoon"), ("vulture", "zealot"), ("siege_tank", "dragoon")),
]
STANDARD = "zerg_standard", "terran_standard", "protoss_standard"
RULES = standard_rules()


def random_side(random: Random, worth: float, x: int) -> tuple[str, list[str]]:
    """Return one player's part of a scenario, and its upgrades."""
    race = random.choice(list(KINDS))
    kinds = random.sample(KINDS[race], random.randint(1, 2))
    counts = [max(round(worth / len(kinds) / RULES.units[kind].destroy_score), 1) for kind in kinds]
    groups = [*zip(kinds, counts, strict=True), (DETECTORS[race], 1)]
    units = ", ".join(f'{{ kind = "{kind}", count = {count}, at = [{x}, 64] }}' for kind, count in groups)
    upgrades = [name for name in UPGRADES[race] if random.random() < 0.5]
    orders = ", ".join(
        f'{{ time = 0, do = "attack_move", kind = "{kind}", at = [{128 - x}, 64], skirmish = true }}'
        for kind in dict(groups)
    )
    lines = f'race = "{race}"', "start = false", f"upgrades = {upgrades}", f"units = [{units}]"
    return "\n".join(["[[players]]", *lines, f"orders = [{orders}]"]), upgrades


def fighters(units: list[Unit] | tuple[Unit, ...]) -> list[Unit]:
    return [one for one in units if any(one.kind in kinds for kinds in KINDS.values())]


def agreement(fights: int, file: Path) -> None:
    random, right, errors = Random(0), defaultdict(list), defaultdict(list)
    for seed in range(fights):
        worth = random.uniform(1000, 5000)
        (ours, _), (theirs, hidden) = (
            random_side(random, worth * random.uniform(0.75, 1.25), x) for x in (59, 69)
        )
        file.write_text(f'version = 1\nmap = "flat"\nlimit = "2:00"\n{ours}\n{theirs}\n', encoding="utf-8")
        with Runner(build_match(MatchConfig(scenario=file, seed=seed))) as runner:
            world = runner.world
            assert isinstance(world, RtsWorld)
            us, them = world.game.players
            before, predictor = (us.units(), them.units()), world.peer(FightPredictor, 0)
            seen = world.game.state.views.visible(
                world.game.state.units.slot_of(one.id) or 0 for one in before[1]
            )
            predictions = {
                "predicted": predictor.predict(before[0], seen),
                "told their upgrades": predictor.predict(before[0], seen, their_upgrades=hidden),
                "and given 60 s": predictor.predict(before[0], seen, their_upgrades=hidden, seconds=60),
            }
            while runner.ending is None and fighters(us.units()) and fighters(them.units()):
                runner.play_until(world.now_ms / 1000 + 1)
            left = len(fighters(us.units())), len(fighters(them.units()))
        if all(left) or not any(left):
            continue
        winner = 0 if left[0] else 1
        right["the strength estimate"].append((StrengthModel(RULES).odds(before[0], seen) < 100) == winner)
        for name, one in predictions.items():
            right[name].append(one.winner == winner)
            survivors = len(fighters((one.ours, one.theirs)[winner]))
            errors[name].append(abs(survivors - left[winner]) / len(fighters(before[winner])))
    print(f"{len(right['predicted'])} of {fights} fights had a winner.")
    print(f"{'':<24}same winner   error in the winner's survivors, as a share of its army")
    for name, verdicts in right.items():
        print(f"{name:<24}{mean(verdicts):>11.0%}" + (f"{mean(errors[name]):>8.0%}" if errors[name] else ""))


def in_matches(seeds: int) -> None:
    """Compare a prediction and the estimate with what armies that meet in real matches go on to lose."""
    rows = []
    for seed, plan, opponent in product(range(1, seeds + 1), STANDARD, STANDARD):
        with Runner(build_match(MatchConfig(plan, opponent, seed=seed, limit_seconds=960))) as runner:
            world = runner.world
            assert isinstance(world, RtsWorld)
            watched: dict[int, tuple[float, Contact, bool, bool]] = {}  # by player
            while runner.ending is None:
                runner.play_until(world.now_ms / 1000 + 1)
                for number, player in enumerate(world.game.players):
                    if number in watched and player.seconds >= watched[number][0]:
                        _, fight, *verdicts = watched.pop(number)
                        lead = share_left(world, fight.soldiers + fight.defences) - share_left(
                            world, fight.theirs
                        )
                        rows += [[verdict == (lead > 0) for verdict in verdicts]] * (abs(lead) > 0.05)
                    model = world.peer(OpponentModel, number)
                    met = (
                        None if number in watched else contact_of(world.peer(Army, number).soldiers(), model)
                    )
                    if met and len(met.soldiers) >= 4:
                        odds = model.strengths.odds(met.soldiers + met.defences, met.theirs)
                        if 25 < odds < 400:
                            margin = world.peer(Predictions, number).predicted_fight_margin()
                            watched[number] = player.seconds + 20, met, odds > 100, margin > 0
    estimate, predicted = map(mean, zip(*rows, strict=True))
    print(f"In {len(rows)} meetings in matches, the side that lost less in the next 20 s was picked")
    print(f"by the strength estimate in {estimate:.0%}, and by the prediction in {predicted:.0%}.")


def share_left(world: RtsWorld, units: list[Unit]) -> float:
    now = (world.game.players[one.owner or 0].unit(one.id) for one in units)
    return worth_left(RULES, units, [one for one in now if one])


def timings() -> None:
    predictor = RtsWorld(Setup(1)).peer(FightPredictor, 0)
    print("20 against 20, in the median of 21")
    for ours, theirs in TIMED:
        times = []
        for _ in range(21):
            started = time.process_time()
            prediction = predictor.predict({ours: 20}, {theirs: 20})
            times.append((time.process_time() - started) * 1000)
        print(f"{ours:>12} {theirs:<12}{median(times):>6.1f} ms for {prediction.seconds:.0f} game seconds")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=400)
    parser.add_argument("--seeds", type=int, default=2, help="for each pairing of the standard plans")
    arguments = parser.parse_args()
    timings()
    with tempfile.TemporaryDirectory() as folder:
        agreement(arguments.fights, Path(folder, "fight.toml"))
    in_matches(arguments.seeds)
