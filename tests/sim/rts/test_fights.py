"""A few seeds of the fights of benchmarks/fights.py that are not close."""

import pytest

from benchmarks.fights import Fight, measure, read_fights

FIGHTS = {fight.name: fight for fight in read_fights()}
WON_BY_THE_LEARNER = [
    name for name, fight in FIGHTS.items() if name.startswith("cherrypi") and fight.agrees(1)
]


@pytest.mark.parametrize("name", [*WON_BY_THE_LEARNER, "ass-01", "ass-25", "ass-26", "ass-32", "ass-49"])
def test_a_fight_has_its_sources_winner(name):
    rate, _ = measure(FIGHTS[name], range(1, 6))
    assert FIGHTS[name].agrees(rate)


def test_five_vultures_do_not_kill_ten_zealots_without_loss():
    _, lost = measure(FIGHTS["cherrypi-5vu_10zl"], range(1, 4))
    assert lost >= 1


def test_a_dragoon_beats_a_zealot_only_by_skirmishing():
    assert measure(Fight("", "1 dragoon", "1 zealot", False, 0), range(1, 4)) == (0, 1)
