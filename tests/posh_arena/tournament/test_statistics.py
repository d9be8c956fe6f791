"""The intervals against published tables, and their coverage by exact sums and by simulation."""

from random import Random

import pytest

from benchmarks.intervals import SCORES, difference_coverage, rate_coverage, score_coverage
from posh_arena.tournament.comparison import verdict_of
from posh_arena.tournament.statistics import (
    MIN_SEEDS_FOR_VERDICT,
    difference_interval,
    mean_interval,
    rate_interval,
    student_t,
)


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (5, 2.571), (24, 2.064), (10**6, 1.960)])
def test_students_t(freedom, t):
    assert student_t(freedom) == pytest.approx(t, abs=0.002)


def test_wilsons_interval():
    assert rate_interval([[1]] * 32 + [[0]] * 18) == pytest.approx((0.5014, 0.7586), abs=1e-4)
    assert rate_interval([]) is None


@pytest.mark.parametrize("matches_a_seed", [1, 2, 20])
def test_a_sweep_counts_each_seed_once(matches_a_seed):
    won, lost = ([[value] * matches_a_seed] * 25 for value in (1, 0))
    assert rate_interval(won) == pytest.approx((0.8668, 1), abs=1e-4)
    assert rate_interval(lost) == pytest.approx((0, 0.1332), abs=1e-4)
    assert rate_interval([*won[1:], [0, *won[0][1:]]])[0] < 0.8668


def test_a_match_that_only_repeats_another_on_its_seed_narrows_nothing():
    once = [[1]] * 16 + [[0]] * 9
    twice = [group * 2 for group in once]
    assert rate_interval(twice) == pytest.approx(rate_interval(once))
    assert mean_interval(twice) == pytest.approx(mean_interval(once))


@pytest.mark.parametrize("seeds", [1, 3, 6, 9, 25])
def test_a_win_rate_is_covered_at_every_true_rate_whether_or_not_sides_agree(seeds):
    assert 0.9 <= rate_coverage(seeds, step=4) < 0.96


@pytest.mark.parametrize("seeds", [2, 4, 6, 9])
def test_a_difference_is_covered_and_equal_plans_seldom_get_a_verdict(seeds):
    held, verdicts = difference_coverage(seeds, steps=6)
    assert held >= 0.95
    assert verdicts <= 0.05


def test_seeds_that_do_not_differ_prove_little():
    same = [[(1, 1), (0, 0)]] * 25
    assert difference_interval(same, of_rates=True) == pytest.approx((-0.1372, 0.1372), abs=1e-4)
    scores = [[(100, 100)]] * 24 + [[(300, 300)]]
    assert difference_interval(scores, of_rates=False) == pytest.approx((-27.4, 27.4), abs=0.1)
    assert mean_interval([[100]] * 25) == pytest.approx((86.3, 113.7), abs=0.1)


@pytest.mark.parametrize("of_rates", [True, False])
@pytest.mark.parametrize("alike", [0, 20, 2000])
def test_a_verdict_needs_six_seeds_that_differ(of_rates, alike):
    def verdict(seeds):
        return verdict_of(
            difference_interval([[(1, 0)] * 2] * seeds + [[(0, 0)] * 2] * alike, of_rates=of_rates)
        )

    assert {verdict(seeds) for seeds in range(MIN_SEEDS_FOR_VERDICT)} == {"not yet known"}
    assert verdict(MIN_SEEDS_FOR_VERDICT + (alike > 20)) == "better"


@pytest.mark.parametrize("name", SCORES)
def test_scores_are_covered_though_they_are_lopsided(name):
    held, verdicts = score_coverage(SCORES[name], 8, trials=400)
    assert held >= 0.9
    assert verdicts <= 0.05


def test_a_real_difference_is_found():
    chance = Random(1)

    def found(pair, of_rates):
        runs = ([[pair(), pair()] for _ in range(25)] for _ in range(100))
        return [verdict_of(difference_interval(run, of_rates=of_rates)) for run in runs]

    assert found(lambda: (chance.random() < 0.9, chance.random() < 0.5), True).count("better") > 90
    assert found(lambda: (chance.gauss(0, 1), chance.gauss(1, 1)), False).count("worse") > 90
