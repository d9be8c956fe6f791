"""The intervals against published tables, and by simulation."""

from random import Random

import pytest

from posh_arena.tournament.comparison import compare_rows
from posh_arena.tournament.config import make_config
from posh_arena.tournament.rows import Row
from posh_arena.tournament.schedule import build_schedule
from posh_arena.tournament.statistics import mean_interval, rate_interval, student_t

TRIALS = 1500


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (24, 2.064), (10**6, 1.960)])
def test_students_t(freedom, t):
    assert student_t(freedom) == pytest.approx(t, abs=0.002)


def test_wilsons_interval():
    assert rate_interval([[1]] * 32 + [[0]] * 18) == pytest.approx((0.5014, 0.7586), abs=1e-4)
    assert rate_interval([[1, 1]] * 5) == pytest.approx((0.7225, 1), abs=1e-4)
    assert rate_interval([]) is None


def test_a_match_that_only_repeats_another_on_its_seed_narrows_nothing():
    once = [[1]] * 16 + [[0]] * 9
    twice = [group * 2 for group in once]
    assert rate_interval(twice) == pytest.approx(rate_interval(once))
    assert mean_interval(twice) == pytest.approx(mean_interval(once))


@pytest.mark.parametrize("shared", [0, 0.5, 1])
def test_intervals_hold_the_truth_95_times_in_100(shared):
    chance, held = Random(1), [0, 0]
    for _ in range(TRIALS):
        luck = [(chance.random(), chance.random()) for _ in range(25)]
        luck = [(first, first if chance.random() < shared else second) for first, second in luck]
        low, high = rate_interval([[one < 0.64 for one in seed] for seed in luck])
        held[0] += low <= 0.64 <= high
        low, high = mean_interval(luck)
        held[1] += low <= 0.5 <= high
    assert all(0.93 < count / TRIALS < 0.975 for count in held), held


def verdicts(solo, matches, seed_luck, edge=0.0, trials=TRIALS):
    """Each plan does as well as its luck: the seed's, which both share, and its own."""
    plans, world = (["wumpus_explorer"] * 2, None) if solo else (["runner.lap"] * 2, "race.py")
    schedule = build_schedule(make_config(plans, (), {"world": world, "matches": matches}), round_robin=False)
    fixtures = [(number, schedule.fixture(number)) for number in range(1, schedule.total + 1)]
    chance, found = Random(2), []
    for _ in range(trials):
        luck = [chance.gauss(0, seed_luck) for _ in range(matches + 1)]
        suits = [(chance.gauss(edge, 0.7), chance.gauss(0, 0.7)) for _ in range(matches + 1)]
        rows = []
        for number, fixture in fixtures:
            form = luck[fixture.seed] + suits[fixture.seed][fixture.plan] + chance.gauss(0, 0.7)
            outcome, score = ("won", 1000 + form) if form > 0 else ("lost", form)
            rows.append(
                Row(
                    number,
                    "",
                    None,
                    "",
                    fixture.seed,
                    fixture.player,
                    outcome,
                    None,
                    score,
                    0,
                    0,
                    "",
                    "",
                    None,
                    "",
                )
            )
        found.append(compare_rows(schedule, rows).verdict)
    return found


@pytest.mark.parametrize(("solo", "seed_luck"), [(False, 0), (False, 1), (True, 1)])
def test_equally_good_plans_are_called_different_about_5_times_in_100(solo, seed_luck):
    different = 1 - verdicts(solo, 50, seed_luck).count("not yet known") / TRIALS
    print(different)
    assert 0.03 < different < 0.065


@pytest.mark.parametrize("matches", [2, 4, 8, 16])
def test_few_matches_give_no_more_false_verdicts(matches):
    assert verdicts(False, matches, 0).count("not yet known") / TRIALS > 0.94


def test_a_real_difference_is_found():
    assert verdicts(False, 50, 1, edge=1.5, trials=100).count("better") > 90
    assert verdicts(True, 50, 1, edge=-1.5, trials=100).count("worse") > 90
