"""Plays random valid plans against each other, and looks for crashes, hangs and broken invariants.

python benchmarks/random_matches.py --matches 1000 --bounds-checks
python benchmarks/random_matches.py --first 417 --matches 1    # one of them again
"""

import argparse
import faulthandler
import multiprocessing
import os
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from math import dist
from random import Random
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from behaviours.rts.primitives.factories import thing_of
from behaviours.rts.world import RtsWorld
from posh import parse_plan
from posh.library import Primitive, catalogue_of
from posh.world import InputFile
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Match
from posh_arena.match.runner import Runner
from sim.rts.maps import map_names
from sim.rts.rules import standard_rules
from sim.rts.rules.forms import is_derived
from tests.support.random_orders import give_random_order, reinforce

if TYPE_CHECKING:  # numba reads its switch for bounds checks when it is imported
    from sim.rts.game import RtsGame

RULES, CATALOGUE = standard_rules(), catalogue_of(RtsWorld.library)
MADE = {name: thing_of(one.function) or "" for name, one in CATALOGUE.actions.items()}
NAME_SETS = RtsWorld.name_sets(None)
CHECK_SECONDS = 5
REINFORCE_SECONDS, RANDOM_ORDERS = 30, 40  # in the matches with odd seeds; the orders are for each check
FAR_SIGHTED = {"comsat_station", "queen"}  # a scan or a parasite can show any place
HANG_SECONDS = 600  # of the wall clock, for one match and any compiling


def actions_of(race: str) -> list[str]:
    """The actions that make something of a race's, and those that suit any race."""
    known = RULES.units | RULES.upgrades
    return [name for name, thing in MADE.items() if thing not in known or RULES.race_of(thing) == race]


def random_call(random: Random, primitive: Primitive, race: str) -> str:
    """A call of a primitive, with a value of the right sort for each argument, or for some optional ones."""
    arguments = []
    for formal in primitive.signature.parameters:
        names = [name for one in formal.name_sets for name in NAME_SETS[one] if RULES.race_of(name) == race]
        others = [1, 2, 3, 12] if "int" in formal.types else ["army", "raiders"] * ("str" in formal.types)
        values = [*names, *formal.choices, *others]
        if values and (formal.default is None or random.random() < 0.5):
            arguments.append(f"{formal.name}={random.choice(values)}")
    return f"{primitive.name}({', '.join(arguments)})" if arguments else primitive.name


def random_plan(random: Random, race: str) -> str:
    """A plan with an economy, a climb of the tech tree and an attack, among drives that act at random."""
    actions, start = actions_of(race), RULES.races[race]
    maker = {MADE[name]: name for name in actions}
    actions = [random_call(random, CATALOGUE.actions[name], race) for name in (*actions, *["make"] * 8)]
    counts = {
        thing_of(one.function): name
        for name, one in CATALOGUE.senses.items()
        if name.startswith("has_") != name.endswith("_count")
        and "completed" not in name
        and "free" not in name
    }

    def trigger() -> str:
        chosen = random.sample(list(CATALOGUE.senses.values()), random.choice([0, 0, 1, 1, 2]))
        senses = [random_call(random, one, race) for one in chosen]
        tests = "", " 0 =", " 2 <", " 10 <=", " 50 <", " 1 !=", " 3 >="
        return f"(trigger ({' '.join(f'({name}{random.choice(tests)})' for name in senses)}))"

    def drive(target: str, guard: str, seconds: float) -> str:
        return f"((d {guard} {target} (seconds {seconds})))"

    buildings = [one for one in maker if one in counts and getattr(RULES.units.get(one), "tiles", (0,))[0]]
    soldiers = [maker[one] for one, kind in RULES.units.items() if one in maker and kind.role == "unit"]
    research = [maker[one] for one in RULES.upgrades if one in maker]
    drives = [
        drive(maker[start.supplier], "(trigger ((shown_supply_expected 5 <) (shown_supply_total 200 <)))", 2),
        drive(maker[start.worker], f"(trigger ((drone_count {random.randint(8, 24)} <)))", 2),
        drive("build_extractor", "(trigger ((has_extractor 0 =)))", 5),
        drive("start_collecting_gas", "", 10),
        drive("scout_drone", "(trigger ((found_enemy_base 0 =)))", 20),
        drive("attack", f"(trigger ((shown_force_size {random.randint(1, 12)} >=)))", random.randint(2, 9)),
        *(drive(maker[one], f"(trigger (({counts[one]} 1 <)))", random.randint(2, 9)) for one in buildings),
        *(drive(one, "", random.randint(3, 12)) for one in random.sample(soldiers, 6)),
        *(drive(one, "", random.randint(3, 12)) for one in random.sample(research, 8)),
    ]
    definitions, rivals = [], [f"c{number}" for number in range(3)]
    for number, name in enumerate(rivals):
        steps = " ".join([*random.sample(actions, random.randint(1, 3)), random.choice(["", *rivals])])
        targets = random.sample([*actions, *rivals], 5)
        elements = (f"((e {trigger()} {one} {random.randint(0, 3)}))" for one in [*targets, f"p{number}"])
        definitions += [f"(AP p{number} ({steps}))", f"(C {name} (elements {' '.join(elements)}))"]
    for target in [*actions, *rivals]:
        guarded = drive(target, trigger(), random.randint(15, 120))
        drives.insert(random.randint(2, len(drives)), guarded)
    collection = f"({random.choice(['RDC', 'SRDC'])} life (drives\n" + "\n".join(drives) + "))"
    return "; lap: 2\n; world: rts\n(" + "\n".join([*definitions, collection]) + ")\n"


@cache
def hasty_rules() -> InputFile:
    """Rules with which a few minutes reach the top of the tech tree, and a dry geyser gives no gas."""
    lines = ["[economy]", "start_minerals = 4000", "load = 40", "depleted_gas_load = 0"]
    written = {name: kind for name, kind in RULES.units.items() if not is_derived(kind)}
    for section, things in ("units", written), ("upgrades", RULES.upgrades):
        for name, price in things.items():
            lines += [f"[{section}.{name}]", f"frames = {-(-price.frames // 8)}", f"gas = {price.gas // 5}"]
    return InputFile("hasty.toml", "\n".join(lines).encode())


def random_match(seed: int) -> Match:
    """A match of two random plans, on a random map."""
    random = Random(seed)
    races = [list(RULES.races)[seed % 3], list(RULES.races)[seed // 3 % 3]]
    plans = [parse_plan(random_plan(random, race), f"random_{race}.lap") for race in races]
    hasty = random.random() < 0.7
    minutes = random.choice([1, 2, 2, 2, 3] if hasty else [2, 3, 4, 5]) * (3 if random.random() < 0.03 else 1)
    place = random.choice(map_names())
    match = build_match(MatchConfig(plans[0], plans[1], map=place, seed=seed, limit_seconds=60 * minutes))
    return replace(match, setup=replace(match.setup, rules=hasty_rules() if hasty else None))


def play_and_check_fog(runner: Runner, game: "RtsGame", seconds: float) -> None:
    """Plays on, and asserts that each enemy shown is near where the player's own units have lately been."""
    eyes: list[set[tuple[tuple[int, int], int]]] = [set(), set()]
    for before in 2.5, 1, 0.5, 0:
        runner.play_until(seconds - before)
        for player in game.players:
            eyes[player.number] |= {(one.position, RULES.units[one.kind].sight_px) for one in player.units()}
    if runner.ending and runner.ending.winner is not None:
        return  # the loser's last eyes may have gone before they were noted
    for player, enemy in (game.players, game.players[::-1]):
        shown = {one.id for one in player.enemies()}
        completed = game.state.players[player.number].score.completed
        armed = [one.position for one in enemy.units() if one.deployed or RULES.units[one.kind].armed]
        for one in enemy.units():
            assert (player.unit(one.id) is not None) == (one.id in shown), f"views of {one.kind} disagree"
            if one.id in shown and not FAR_SIGHTED.intersection(completed):
                # Half a hatchery, a tile, an upgrade, and the range of an attacker, who gives its tile away.
                slack = 80 + 48 + 64 + 192 * any(dist(one.position, place) < 46 for place in armed)
                near = (dist(one.position, place) <= sight + slack for place, sight in eyes[player.number])
                assert any(near), f"{one.kind} is shown in the fog"


def play_checked(match: Match, *, meddle: bool = False) -> Counter[str]:
    """Plays a match, asserting the invariants. Returns what was made, and `killed` and `game seconds`.

    To `meddle` is to give both sides random units and orders, beyond what their plans would.
    """
    from tests.support.invariants import CHECKS, ledger, wealth

    runner, random = Runner(match), Random(match.setup.seed)
    game = cast(RtsWorld, runner.world).game
    total, seconds = wealth(game), 0
    with ledger() as gone:
        while runner.ending is None:
            seconds += CHECK_SECONDS
            for player in game.players if meddle else ():
                if seconds % REINFORCE_SECONDS == CHECK_SECONDS:
                    reinforce(random, game, player)
                for _ in range(RANDOM_ORDERS):
                    give_random_order(random, player)
            play_and_check_fog(runner, game, seconds)
            assert wealth(game) + sum(gone) == total, "resources are not conserved"
            for check in CHECKS:
                check(game)
    result = runner.finish()
    done = Counter({"game seconds": round(result.game_seconds), "won": int(result.winner is not None)})
    for side in result.players:
        assert side.fault is None, f"{side.fault.message}\n{side.fault.trace}"
        done.update(side.details["completed"], killed=int(side.figures["killed"]))
    return done


@cache
def prove_bounds_checks() -> None:
    """Has a kernel read past the last unit, and exits if that is not caught."""
    game = cast(RtsWorld, Runner(random_match(0)).world).game
    game.state.game.top[0] = len(game.state.units.records) + 1
    try:
        game.step()
    except IndexError:
        return
    raise SystemExit("The kernels that ran have no bounds checks.")


def attempt(seed: int, bounds_checks: bool) -> tuple[Counter[str], str]:
    """Plays a seed, and returns its counts and any traceback. The worker ends itself if it hangs."""
    faulthandler.enable()
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    if bounds_checks:
        prove_bounds_checks()
    started = time.process_time()
    try:
        done, problem = play_checked(random_match(seed), meddle=seed % 2 == 1), ""
    except Exception:
        done, problem = Counter(), traceback.format_exc()
    done["processor ms"] = round(1000 * (time.process_time() - started))
    faulthandler.cancel_dump_traceback_later()
    return done, problem


def attempts(seeds: range, bounds_checks: bool) -> Iterator[tuple[int, Counter[str], str]]:
    """Plays each seed in a worker process, which is replaced if it dies."""
    waiting = list(reversed(seeds))
    while waiting:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
            try:
                while waiting:
                    seed = waiting.pop()
                    yield seed, *worker.submit(attempt, seed, bounds_checks).result()
            except BrokenProcessPool:
                yield seed, Counter(), "It crashed or hung; its stack is above."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--matches", type=int, default=40)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--bounds-checks", action="store_true", help="have numba check every index")
    asked = parser.parse_args()
    os.environ["NUMBA_BOUNDSCHECK"] = str(int(asked.bounds_checks))

    total, failed = Counter[str](), []
    seeds = range(asked.first, asked.first + asked.matches)
    for count, (seed, done, problem) in enumerate(attempts(seeds, asked.bounds_checks), 1):
        total.update(done, fought=int(done["killed"] > 0))
        if problem:
            failed.append(seed)
            print(f"Seed {seed}: {problem}", flush=True)
        if count % 100 == 0 or count == len(seeds):
            print(f"{count:,} matches, {total['processor ms'] / 1000:,.0f} s of processor time", flush=True)
    things = {thing for thing in MADE.values() if thing in RULES.units or thing in RULES.upgrades}
    unmade = sorted(thing for thing in things if not total[thing])
    print(
        f"{total['game seconds'] / 3600:,.1f} game hours. {total['killed']:,} kills, in {total['fought']:,}"
    )
    print(
        f"matches, and {total['won']:,} wins. {len(things) - len(unmade)} of {len(things)} things were made."
    )
    print(f"Never made: {', '.join(unmade) or 'none'}\nFailed: {', '.join(map(str, failed)) or 'none'}")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
