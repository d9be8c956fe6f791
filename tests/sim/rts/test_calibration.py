import pytest

from tests.sim.rts.calibration import ATTACKS_TO_KILL, CHECKS, attacks_to_kill, readings, table
from tests.support.paths import DOCS

EXPLAINED = {15: "early: see docs/worlds/calibration.md"}


@pytest.mark.parametrize(
    "check",
    [
        pytest.param(n, marks=pytest.mark.xfail(reason=EXPLAINED[n], strict=True)) if n in EXPLAINED else n
        for n in CHECKS
    ],
)
def test_the_simulator_keeps_the_real_games_time(check):
    assert [reading for reading in readings(check) if not reading.within] == []


@pytest.mark.parametrize(("attacker", "weapons", "target", "armour", "plain", "healing"), ATTACKS_TO_KILL)
def test_a_kill_takes_as_many_attacks_as_in_the_real_game(attacker, weapons, target, armour, plain, healing):
    assert attacks_to_kill(attacker, weapons, target, armour, healing=False) == plain
    assert attacks_to_kill(attacker, weapons, target, armour, healing=True) == healing


def test_the_published_table_is_current():
    page = (DOCS / "worlds/calibration.md").read_text(encoding="utf-8")
    assert table() in page, "paste in what `python -m tests.sim.rts.calibration` prints"
