"""The duel as a world: its plans, its anticipation, and the commands that use it."""

import json
from collections import Counter

import pytest
from typer.testing import CliRunner

from behaviours.duel.memory import Contact
from plans import shipped
from posh import load_plan, parse_plan
from posh.library import catalogue_of
from posh_arena import SetupError, play
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Order
from posh_arena.match.runner import Runner
from posh_cli.main import app
from sim.duel.body import Equipment

ANTICIPATION = {"anticipate", "deny", "intercept"}


def plan(drives):
    return parse_plan(f"; world: duel\n((RDC duel (drives {drives})))")


STILL = plan("((rest idle))")


def start(first="duel_anticipator", second="duel_reactive", **options):
    return Runner(build_match(MatchConfig(first, second, world="duel", **options)))


def fired_drives(runner, player=0):
    fired = Counter()
    runner.controllers[player].agent.add_observer(
        lambda tick: fired.update(one.node.label.text for one in tick.events if one.kind == "fired")
    )
    return fired


def test_the_reactive_plan_is_the_anticipator_less_its_anticipation():
    def parts(name):
        one = load_plan(shipped()[name])
        drives = {drive.label.text: drive for drive in one.collection.drives}
        nodes = drives | {f"{each.name.text}()": each for each in one.definitions}
        return [(label, one.text[node.span.start : node.span.end]) for label, node in nodes.items()]

    kept = [part for part in parts("duel_anticipator") if part[0] not in {*ANTICIPATION, "waylay()"}]
    assert kept == parts("duel_reactive")


def test_every_drive_is_used_and_the_naive_plan_is_beaten():
    fired, labels = Counter(), set()
    for seed in 1, 2, 3:
        runner = start(second="duel_naive" if seed == 1 else "duel_reactive", seed=seed)
        seen = fired_drives(runner)
        result = runner.finish()
        fired += seen
        labels = {drive.label.text for drive in runner.controllers[0].agent.plan.collection.drives}
        assert result.players[result.winner].figures["kills"] >= 10
        assert seed != 1 or result.winner == 0
    assert fired.keys() == labels


@pytest.mark.parametrize(("going", "kind"), [("get_armour", "armour"), ("get_weapon", "rocket_launcher")])
def test_the_prediction_is_what_the_fighters_own_plan_does(going, kind):
    text = f"((think (trigger ((needs_prediction))) predict_enemy)) ((go {going}))"
    runner = start(plan(text), plan(f"((go {going}))"), map="3x3:3")
    world = runner.world
    enemy, memory = world.game.bodies[1], world.memories[0]
    memory.contact = Contact(0, enemy.at)
    runner.play_until(0.1)
    ms, item = memory.forecast.pickups[0]
    while not enemy.took or enemy.took.kind != kind:
        runner.play_until(world.now_ms / 1000 + 0.1)
    assert (item, ms) == (enemy.took, pytest.approx(world.now_ms, abs=400))


def test_predicting_alone_changes_nothing():
    text = load_plan(shipped()["duel_reactive"]).text
    quiet, thinking = start("duel_reactive"), start(parse_plan(text))
    predict = thinking.controllers[0].agent.action("predict_enemy")
    made = 0
    for second in range(1, 40):
        for runner in quiet, thinking:
            runner.play_until(second)
        made += bool(predict())
    assert made > 20
    assert quiet.world.state_hash() == thinking.world.state_hash()


def test_what_a_fighter_cannot_perceive_does_not_change_its_prediction():
    def forecast(kit):
        runner = start(second=STILL)
        runner.world.game.bodies[1].kit = kit
        runner.world.memories[0].contact = Contact(0, (19.5, 17.5))
        runner.play_until(0.1)
        return runner.world.memories[0].forecast

    assert forecast(Equipment()).pickups
    assert forecast(Equipment()) == forecast(Equipment(10, 50, "railgun", {"railgun": 3}))


def test_a_users_behaviours_are_imagined_too(tmp_path):
    library = tmp_path / "mine.py"
    library.write_text(
        "from behaviours.duel import DuelBehaviour\n"
        "from posh import Library, action\n"
        "extra = Library(senses={'bored': lambda: False})\n"
        "class Homing(DuelBehaviour):\n"
        "    @action(override=True)\n"
        "    def wander(self):\n"
        "        return self.player.go_to((19.5, 16.5))\n"
    )
    text = "((a (trigger ((needs_prediction))) predict_enemy)) ((b (trigger ((bored))) idle)) ((c wander))"
    runner = start(plan(text), STILL, libraries=[library])
    memory = runner.world.memories[0]
    memory.contact = Contact(0, runner.world.game.bodies[1].at)
    runner.play_until(0.1)
    assert memory.forecast.places[-1] == (19.5, 16.5)


def test_every_primitive_works_at_any_moment():
    runner = start(seed=4, map="3x2")
    agent = runner.controllers[0].agent
    catalogue = catalogue_of(runner.world.library)
    for step in range(150):
        for name in sorted(catalogue.senses):
            agent.sense(name)()
        for name in sorted(catalogue.actions):
            result = agent.action(name)()
            assert result is True or result.reason, name
        runner.play_until(step * 0.3)
    assert runner.ending is None


def test_a_manual_order_holds_the_fighter_until_it_is_done():
    runner = start(second=STILL, map="3x3:3")
    body, goal = runner.world.game.bodies[0], (19.5, 16.5)

    def order(**given):
        return runner.intervene(Order(order=given))

    assert order(do="move", at=[0.5, 0.5]).reason == "that place is in a wall"
    assert order(do="move", at=[float("nan"), 3]).reason == "that place is in a wall"
    assert order(do="attack", target=1).reason == "it knows of no enemy"
    assert order(do="stop", units=[1]).reason == "this player's fighter is unit 0"
    assert "an order is" in order(do="dance").reason
    assert order(do="move", units=[0], at=list(goal)).worked
    while body.route:
        runner.play_until(body.now_ms / 1000 + 0.1)
    assert body.at == goal
    assert order(do="stop").worked
    runner.play_until(body.now_ms / 1000 + 2)
    assert body.at == goal
    assert order(do="release").worked
    runner.play_until(body.now_ms / 1000 + 1)
    assert body.at != goal


def test_an_order_to_attack_is_carried_through():
    runner = start(STILL, STILL)
    a, b = runner.world.game.bodies
    a.at, a.facing, b.at = (16.5, 16.5), (1, 0), (22.5, 16.5)
    runner.play_until(0.5)
    assert runner.intervene(Order(order={"do": "attack", "units": [0], "target": 1})).worked
    runner.play_until(9)
    assert (a.kills, a.held) == (1, False)


def test_frames_show_what_each_fighter_sees_and_expects():
    runner, labels, shots = start(), set(), 0
    for step in range(1, 150):
        runner.play_until(step / 5)
        frame = runner.world.frame()
        labels |= {(ray.owner, ray.label) for ray in frame.rays}
        for one in frame.entities:
            if one.kind == "fighter":
                shots += one.target is not None
                assert frame.fog[one.owner][int(one.y)][int(one.x)] == "."
                assert (1 - one.owner in one.seen_by) == bool(runner.world.game.players[1 - one.owner].enemy)
    assert shots and {(0, "predicted"), (1, "pick-up")} <= labels and (1, "predicted") not in labels


@pytest.mark.parametrize(("name", "problem"), [("big", "no level called"), ("1x3", "from 2 to 6 rooms")])
def test_a_bad_map_is_explained(name, problem):
    with pytest.raises(SetupError, match=problem):
        play(world="duel", map=name)


def test_a_match_is_played_recorded_verified_and_explained(tmp_path):
    def posh(*arguments):
        result = CliRunner().invoke(app, [str(one) for one in arguments])
        assert result.exit_code == 0, result.output
        return result.stdout

    rules, replay = tmp_path / "short.toml", tmp_path / "duel.replay"
    rules.write_text("kills = 2")
    result = json.loads(posh("play", "--world", "duel", "--rules", rules, "--replay", replay, "--json"))
    assert result["players"][result["winner"]]["figures"]["kills"] == 2
    assert result["state_hash"] == play(world="duel", rules=rules).state_hash
    posh("replay", replay, "--verify")
    assert "anticipate" in posh("why", replay, "anticipate")
