import pytest

from posh import RUNNING, Behaviour, Latch, PlanError, PrimitiveError, action, parse_plan, sense
from posh.parameters import parameter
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


OPENING = parse_plan("""; lap: 2
((AP opening (make(pool) make(zergling, 6)))
 (RDC life (drives
   ((defend (trigger ((count(enemy) count(zergling) >))) fight))
   ((open opening once))
   ((rest idle)))))""")


def test_a_script_is_for_a_name_or_for_one_call_and_a_function_may_take_the_arguments():
    bot = Rehearsal(OPENING, {"count": lambda kind: len(kind)}, {"make(zergling,6)": [False, True]})
    assert bot.run(3) == [["make(pool)", "make(zergling, 6)"]] * 2 + [["idle"]]
    bot.set({"count(enemy)": lambda: 9})
    assert bot.tick() == ["fight"]
    with pytest.raises(ValueError, match=r"did you mean 'count\(enemy\)'"):
        bot.set({"count(enemi)": 1})
    with pytest.raises(AssertionError, match=r"read 'count\(zergling\)', which has no value"):
        Rehearsal(OPENING, {"count(enemy)": 1}).tick()


@pytest.mark.parametrize(("concurrent", "halted"), [((), ["make(pool)"]), (["make"], [])])
def test_a_stub_may_run_on_and_be_halted(concurrent, halted):
    bot = Rehearsal(
        OPENING, {"count": 0, "count(enemy)": [0, 0, 1]}, {"make": RUNNING}, concurrent=concurrent
    )
    assert (bot.run(3), bot.halted) == ([["make(pool)"], ["make(pool)"], ["fight"]], halted)
    bot.close()
    assert (bot.halted, bot.running) == (["make(pool)"], [])


def test_a_plans_parameters_reach_real_behaviours_and_are_ignored_for_stubbed_ones():
    class Saver(Behaviour):
        reserve = parameter(100)

        @sense
        def can_spare(self):
            return self.reserve < 80

    text = "; parameter: Saver.reserve = 60\n((RDC life (drives ((grow (trigger (can_spare)) spend)))))"
    assert Rehearsal(parse_plan(text), {"can_spare": True}).tick() == ["spend"]
    assert Rehearsal(parse_plan(text), behaviours=[Saver()]).tick() == ["spend"]
    with pytest.raises(PlanError, match="reserve"):
        Rehearsal(parse_plan(text.replace("reserve", "reserv")), behaviours=[Saver()])
