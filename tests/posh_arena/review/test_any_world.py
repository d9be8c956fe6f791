"""The review of worlds that have no reviewer, of a user's own loop, and of old and unfinished recordings."""

import json
from pathlib import Path

import pytest

from posh import Agent, Behaviour, action, parse_plan
from posh_arena import RecordingError, play, read_recording, record, review_match
from tests.support.worlds import KITCHEN

OLD = Path(__file__).parents[1] / "recording/samples/format-1.replay"
SYMPTOM = """
    def symptoms(self, player):
        from posh_arena import Symptom

        return [Symptom("burnt-stew", 2, 9, "It \\x1b[2Jcaught.", {cost}, needs=("stir",), advice="Stir.")]
"""


def test_any_world_gets_its_figures_curves_and_its_starved_drives(cook, posh):
    cook("((shop (trigger ((clock 3 >))) buy)) ((mix stir))")
    review = json.loads(posh("review", "k.replay", "--json").stdout)
    assert [one["name"] for one in review["curves"]] == ["fed"]
    assert len(review["curves"][0]["values"][0]) == len(review["times"])
    (finding,) = review["findings"]
    assert (finding["code"], finding["start"], finding["end"]) == ("starved-drive", 4, 19)
    assert (finding["elements"], finding["numbers"]) == (["shop", "mix"], ["shop.clock"])
    assert "`buy` failed: needs 50 coins" in finding["message"]


def test_a_drive_that_does_its_work_and_lets_the_others_on_is_no_finding(cook, posh):
    cook("((mix (trigger ((clock 15 <))) stir)) ((shop buy))")
    assert "finds nothing to change" in posh("review", "k.replay").stdout


def test_a_world_s_own_symptom_is_tied_to_the_plan_without_its_code(cook, write, posh):
    write("kitchen.py", KITCHEN + SYMPTOM.format(cost=5))
    cook("((mix (trigger ((heat 9 >))) stir)) ((rest idle))")
    Path("kitchen.py").unlink()
    (finding,) = review_match(read_recording("k.replay")).findings
    assert finding.message.endswith("`mix` was held back by `heat > 9` (it read 2 to 8).")
    assert finding.advice == "Lower the 9 of `heat > 9` in `mix`. Stir."
    printed = posh("review", "k.replay").stdout
    assert "posh tune cook.lap --world kitchen.py --only mix.heat -o tuned.lap" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("cost", ["'dear'", "float('nan')"])
def test_a_symptom_that_is_not_plain_data_is_refused(cook, write, cost):
    write("kitchen.py", KITCHEN + SYMPTOM.format(cost=cost))
    assert "the world's symptoms cannot be recorded" in cook("((mix stir))").stderr


def test_a_user_s_own_loop(empty_folder, posh):
    class Robot(Behaviour):
        @action
        def spin(self):
            return True

        @action
        def rest(self):
            return True

    agent = Agent(parse_plan("((RDC life (drives ((a spin)) ((b (trigger ((true))) rest)))))"), [Robot()])
    with record(agent, "run.replay"):
        for tick in range(50):
            agent.tick(100 * tick)
    assert review_match(read_recording("run.replay")).findings[0].elements == ("a", "b")
    assert posh("review", "run.replay").exit_code == 0


def test_a_recording_of_the_first_release(posh):
    review = json.loads(posh("review", str(OLD), "--player", "passive", "--json").stdout)
    assert review["player"] == 1
    assert review["players"][0]["build_order"][0]["item"] == "drone"
    assert review["players"][0]["build_order"][0]["supply"] == 4
    assert review["curves"][0]["values"][0][-1] == 5


def test_an_unknown_player(posh):
    result = posh("review", str(OLD), "--player", "3")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "there is no player '3'" in result.stderr
    with pytest.raises(RecordingError, match="no player 2"):
        review_match(read_recording(OLD), 2)


def test_drives_whose_periods_use_every_tick_are_named_together(cook, posh):
    cook("((a stir (seconds 2))) ((b stir (seconds 2))) ((shop buy))")
    (finding,) = review_match(read_recording("k.replay")).findings
    assert "The drives above have periods, but between them they took every tick" in finding.message
    assert (finding.elements, finding.numbers) == (("a", "b", "shop"), ("a.period", "b.period"))


def test_a_lone_player_who_neither_wins_nor_loses_has_finished(empty_folder):
    play("wumpus_explorer", limit_seconds=2, replay="w.replay")
    assert review_match(read_recording("w.replay")).summary.startswith("wumpus_explorer finished at 0:02")


def test_a_drive_for_another_case_is_not_starved_by_one_that_can_do_all_its_work(cook):
    def findings(first_case):
        cases = f"""(C poor (goal ((clock 99 >))) (elements {first_case} ((try buy))))
            (C rich (goal ((clock 99 >))) (elements ((mix stir)) ((wait idle))))"""
        cook("((poor (trigger ((clock 1 >))) poor)) ((rich rich))", cases)
        return [one.code for one in review_match(read_recording("k.replay")).findings]

    assert findings("") == ["starved-drive"]
    assert findings("((mix (trigger ((clock 50 >))) stir))") == []
