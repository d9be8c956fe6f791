"""The RTS as a Gymnasium environment, and the example that drives one of Gymnasium's own."""

import runpy
from pathlib import Path

import pytest

from posh_arena import SetupError, Why, read_recording
from tests.support.paths import DOCS

gymnasium = pytest.importorskip("gymnasium")
NAME = "posh_arena.gym:posh/Rts-v0"
PLAN = """; lap: 2
((C keep vars($kind, $n) (goal ((count($kind) $n >=))) (elements ((more make($kind)))))
 (C strike (elements ((go (trigger ((squad_size(army) 0 >))) send(army, enemy_main)))))
 (RDC life (drives ((strike strike)) ((workers keep(drone, 6))))))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_passes_gymnasium_s_checks():
    from gymnasium.utils.env_checker import check_env

    check_env(gymnasium.make(NAME, vs="passive", render_mode="rgb_array").unwrapped)


def test_a_primitive_is_done_once_in_a_step_and_is_masked_while_it_cannot_be():
    senses, actions = (
        ["count(drone)", "mineral_count >= 50"],
        ["idle", "make(drone)", "make(zergling)", "spawn_drone"],
    )
    with gymnasium.make(NAME, vs="passive", senses=senses, actions=actions, step_seconds=1) as env:
        seen, info = env.reset(seed=1)
        assert (seen.tolist(), info["action_mask"].tolist()) == ([4, 1], [1, 1, 0, 1])
        seen, *_, info = env.step(1)
        assert (seen.tolist(), info["action_mask"].tolist()) == ([5, 0], [1, 0, 0, 0])
        assert env.step(1)[-1]["action_mask"].tolist() == [1, 1, 0, 0]  # it is waiting, and may go on
        for _ in range(20):
            seen, *_ = env.step(0)
        assert seen.tolist() == [5, 1]


def test_a_learner_chooses_among_a_plan_s_competences_and_repeats_from_a_seed():
    Path("mine.lap").write_text(PLAN)
    options = {"plan": "mine.lap", "limit_seconds": 40, "reward": "score", "replay": "{seed}.replay"}

    def episode(seed):
        steps = [env.reset(seed=seed)]
        while len(steps) == 1 or not steps[-1][3]:
            steps.append(env.step(2))
        return steps

    with gymnasium.make(NAME, vs="passive", **options) as env:
        assert env.unwrapped.actions == ("idle", "strike", "keep(drone, 6)")
        first, again, other = episode(3), episode(3), episode(4)
    assert [one[-1]["action_mask"].tolist() for one in (first[0], first[-1])] == [[1, 0, 1], [1, 0, 0]]
    assert first[-1][-1]["state_hash"] == again[-1][-1]["state_hash"] != other[-1][-1]["state_hash"]
    assert not first[-1][2] and sum(one[1] for one in first[1:]) != 0
    assert Why(read_recording("3.replay")).firings("keep(drone, 6)/more")


def test_a_scenario_is_won_and_rewarded():
    Path("fight.toml").write_text(
        'version = 1\nmap = "flat"\n'
        '[[players]]\nrace = "terran"\nstart = false\nunits = [{kind = "marine", count = 6, at = [60, 64]}]\n'
        '[[players]]\nrace = "zerg"\nstart = false\nunits = [{kind = "zergling", count = 1, at = [63, 64]}]\n'
    )
    with gymnasium.make(NAME, scenario="fight.toml", step_seconds=20) as env:
        env.reset(seed=1)
        assert "make(marine)" in env.unwrapped.actions
        assert env.step(0)[1:4] == (1, True, False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"senses": ["mineral_cont"]}, "did you mean 'mineral_count'"),
        ({"senses": ["count(dron)"]}, "drone"),
        ({"actions": ["mak(drone)"]}, "actions: .*'mak'"),
        ({"actions": {"idle": "mineral_count >"}}, "actions: cannot read"),
        ({"senses": ["xyzzy"]}, "posh list primitives"),
        ({"actions": ["make(drone)", "make(marine)"], "race": "zerg"}, "actions: .* is a Terran action"),
        ({"actions": []}, "at least one"),
        ({"step_seconds": 0}, "above 0"),
    ],
)
def test_a_wrong_option_is_refused_at_once(options, words):
    with pytest.raises(SetupError, match=words):
        gymnasium.make(NAME, vs="passive", **options)


def test_the_example_reaches_the_flag_and_is_recorded(capsys):
    runpy.run_path(str(DOCS.parent / "examples" / "mountain_car.py"))["main"](watch=False)
    assert capsys.readouterr().out.count("reached the flag") == 3
    recording = read_recording("mountain_car.replay")
    assert recording.frame_times and recording.notes and recording.drawings
    assert all(one.running for one in Why(recording).overview().actions)
