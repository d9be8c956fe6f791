"""What a search finds, and what it reports."""

import re
from pathlib import Path

import numpy as np
import pytest

from plans import shipped
from posh import load_plan, parse_plan
from posh_arena import SetupError, compare_plans
from posh_arena.tuning.api import tune_plan
from posh_arena.tuning.fitness import MatchFitness, candidate_fitnesses
from posh_arena.tuning.search import CmaSearch

SMALL = {"world": "archery.py", "matches": 1, "test_matches": 6}


def found(result):
    return {change.name: change.after for change in result.changes}


def edited(old, new):
    return parse_plan(load_plan("archer.lap").text.replace(old, new), "edited.lap")


def without_numbers(text):
    return re.sub(r"-?[0-9.]+", "#", text)


def test_it_finds_thresholds_and_parameters_and_changes_only_numbers(pool):
    counts = []
    result = tune_plan(
        "archer.lap",
        only=["shoot", "parameters"],
        generations=35,
        progress=lambda *both: counts.append(both),
        **SMALL,
    )
    assert repr([found(result)[name] for name in ("shoot.draw", "Archer.arrows")]) == "[12, 4]"
    assert found(result)["Archer.aim"] == pytest.approx([1, -2, 3], abs=0.6)
    assert without_numbers(result.plan.text) == without_numbers(load_plan("archer.lap").text)
    assert counts[-1][0] == counts[-1][1]

    seeds = [match.setup.seed for match in pool.played]
    assert sorted(seeds[-12:]) == sorted([*range(1, 7)] * 2)
    assert min(seeds[:-12]) > 1_000_000
    again = compare_plans(result.plan, "archer.lap", world="archery.py", matches=6)
    assert (result.after, result.before, result.verdict) == (again.a, again.b, "better")
    assert result.interval == pytest.approx(again.interval)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_random_samples_leave_a_plateau_whose_slope_leads_away(pool, seed):
    options = SMALL | {"world": "contest.py", "spread": 0.02, "generations": 3, "seed": seed}
    result = tune_plan("archer.lap", only="shoot", **options)
    assert (result.measure, result.before, result.after) == ("win_rate", 0, 1)
    assert found(result)["shoot.draw"] in (2, 3, 4)


def test_no_gain_is_reported_as_none(pool):
    best = edited("draw 70", "draw 12")
    result = tune_plan(best, only=["shoot", "rest"], generations=2, **SMALL)
    assert (result.changes, result.gain, result.interval, result.plan.text) == ((), 0, (0, 0), best.text)


def test_a_fitness_function_decides_and_its_own_faults_cost_only_the_candidate(pool, caplog):
    def fitness(result, player):
        drawn = result.players[player].figures["drawn"]
        return np.float32(-abs(drawn - 7)) if drawn < 100 else [][0] if drawn < 200 else float("nan")

    result = tune_plan("archer.lap", only="shoot", fitness=fitness, generations=8, **SMALL)
    assert (result.measure, result.before, result.after, found(result)) == (
        "fitness",
        -63,
        0,
        {"shoot.draw": 7},
    )
    assert "the fitness function raised IndexError" in caplog.text


def test_a_search_with_nothing_but_faults_stops_and_leaves_no_record(pool):
    with pytest.raises(SetupError, match=r"every match so far ended in a fault.*gave None"):
        tune_plan("archer.lap", fitness=lambda result, player: None, out="kept", **SMALL)
    assert not list(Path("kept").iterdir())


def test_an_opponent_that_always_faults_gives_nothing_to_go_by(pool):
    clumsy = edited("; lap: 1", "; parameter: Archer.grip = 0")
    with pytest.raises(SetupError, match=r"the opponent edited: .*the bow slipped"):
        tune_plan("archer.lap", clumsy, only="shoot", **SMALL | {"world": "contest.py"})


@pytest.mark.parametrize(("of_rates", "loss"), [(True, 0), (False, -1)])
def test_only_a_candidates_own_fault_is_its_loss(of_rates, loss):
    won, own, worlds = MatchFitness(1), MatchFitness(fault="own"), MatchFitness(fault="world", excused=True)
    theirs = MatchFitness(1, fault="opponent", excused=True, awarded=True)
    quitter, honest = candidate_fitnesses(
        [[won, own, worlds], [theirs, MatchFitness(0), worlds]], of_rates=of_rates
    )
    assert (quitter.value, honest.value, honest.reliability) == ((1 + loss) / 2, 0.5, 0)
    assert honest > quitter


def test_the_last_test_counts_a_fault_as_a_loss(pool):
    def fitness(result, player):
        assert result.seed > 100 or result.players[player].figures["drawn"] != 70 or result.seed == 1
        return result.players[player].score

    result = tune_plan(
        "archer.lap", only="shoot", fitness=fitness, generations=2, **SMALL | {"test_matches": 12}
    )
    assert (result.faults_before, result.faults_after, result.verdict) == (11, 0, "better")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_keeps_its_encoding_and_line_ends_when_a_parameter_is_added(pool, encoding):
    text = load_plan("archer.lap").text.replace("\n", "\r\n")
    Path("saved.lap").write_bytes(text.encode(encoding))
    result = tune_plan(
        "saved.lap", only="Archer.grip", bounds={"Archer.grip": (0.3, 0.4)}, generations=1, **SMALL
    )
    result.plan.save("tuned.lap")
    grip = found(result)["Archer.grip"]
    assert 0.3 <= grip <= 0.4
    expected = text.replace("\r\n(\r\n", f"\r\n; parameter: Archer.grip = {grip}\r\n(\r\n")
    assert Path("tuned.lap").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("size", [1, 5, 320])
def test_the_search_climbs_in_any_dimension_and_has_chance_of_its_own(size):
    def climbed(shared_seed):
        np.random.seed(shared_seed)
        search = CmaSearch((0.9,) * size, [0] * size, 12, 0.1, seed=1)
        for _ in range(25):
            search.tell([(-sum((x - 0.3) ** 2 for x in point),) for point in search.ask()])
        return search.centre

    assert climbed(1) == climbed(2)
    assert np.mean(climbed(1)) < (0.35 if size < 10 else 0.75)


def test_tuning_repairs_a_rush_that_waits_too_long(pool):
    late = parse_plan(
        load_plan(shipped()["zergling_rush"]).text.replace("force_size 5 >=", "force_size 70 >=")
    )
    sizes = {"generations": 1, "population": 4, "matches": 1, "test_matches": 2, "limit_seconds": 360}
    result = tune_plan(late, "zerg_greedy", only="attack-enemy", **sizes)
    assert (result.before, result.after >= 0.5) == (0, True)
    assert found(result)["attack-enemy.shown_force_size"] < 15
