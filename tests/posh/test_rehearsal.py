import pytest

from posh import Behaviour, Latch, PrimitiveError, action, parse_plan, sense
from posh.testing import Rehearsal

PLAN = parse_plan(
    """((AP meal (open-jar has-cookie eat))
    (RDC life (goal ((done))) (drives ((snack (trigger ((hunger 5 >))) meal)) ((rest idle)))))"""
)


def test_a_story_tick_by_tick():
    bot = Rehearsal(PLAN, {"done": False, "hunger": [0, 9], "has-cookie": True})
    assert (bot.tick(), bot.drive) == (["idle"], "rest")
    assert (bot.tick(), bot.drive) == (["open-jar", "eat"], "snack")
    bot.set(results={"open-jar": [False, True]})
    assert bot.run(2) == [["open-jar"], ["open-jar", "eat"]]
    assert (bot.tick(done=True), bot.outcome, bot.drive, len(bot.actions)) == ([], "won", None, 6)


def test_a_slip_in_the_script_is_named():
    with pytest.raises(ValueError, match="no sense 'hungr'; did you mean 'hunger'"):
        Rehearsal(PLAN, {"hungr": 1})
    with pytest.raises(AssertionError, match=r":2:\d+: the plan read 'hunger', which has no value"):
        Rehearsal(PLAN, {"done": False}).tick()
    with pytest.raises(PrimitiveError, match="ZeroDivisionError"):
        Rehearsal(PLAN, {"done": lambda: 1 / 0}).tick()


class Needs(Behaviour):
    def __init__(self, **thresholds):
        self.levels = {"food": 0, "water": 0}
        self.latches = {need: Latch(lambda n=need: self.levels[n], 1, **thresholds) for need in self.levels}

    def _fill(self, need):
        self.levels[need] += 1
        self.latches[need].activate()
        return True

    hungry = sense(lambda self: self.latches["food"].wants_to_run())
    thirsty = sense(lambda self: self.latches["water"].wants_to_run())
    eat = action(lambda self: self._fill("food"))
    drink = action(lambda self: self._fill("water"))


def story(drives, danger, seed=0, **thresholds):
    plan = parse_plan(f"((DC life (drives ((fear (trigger ((danger))) flee)) {drives} ((rest idle)))))")
    bot = Rehearsal(plan, {"danger": danger}, behaviours=Needs(**thresholds), seed=seed)
    bot.run(9)
    return "".join(name[0] for name in bot.actions)


EAT, DRINK = "(food (trigger ((hungry))) eat)", "(water (trigger ((thirsty))) drink)"


@pytest.mark.parametrize(
    ("thresholds", "scared_at", "expected"),
    [
        ({}, 3, "eiifiiiii"),
        ({"upper": 5}, 3, "eeefeeiii"),
        ({"upper": 5, "middle": 2}, 3, "eeefiiiii"),
        ({"upper": 5, "middle": 2}, 2, "eefeeeiii"),
    ],
)
def test_plain_strict_and_flexible_latches(thresholds, scared_at, expected):
    assert story(f"({EAT})", [0] * scared_at + [1, 0], **thresholds) == expected


def test_a_lower_drive_that_fills_a_rest_is_no_interruption():
    assert story("((food (trigger ((hungry))) eat (none 2)))", 0, upper=4, middle=1) == "eieieieii"


def test_a_latched_drive_keeps_its_turn_among_equals():
    stories = {story(f"({EAT} {DRINK})", 0, seed, upper=4) for seed in range(20)}
    assert stories == {"eeeeddddi", "ddddeeeei"}


def test_thresholds_must_be_in_order():
    with pytest.raises(ValueError, match="lower <= middle <= upper"):
        Latch(int, 1, 5, middle=7)
