"""The MicroRTS world. Java runs only in a process of its own, since other tests fork this one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from behaviours.microrts.frames import entities_of
from behaviours.microrts.ledger import Ledger
from posh_arena import SetupError, play
from sim.microrts import installation
from sim.microrts.rules import BARRACKS, BASE, HEAVY, RESOURCE, WORKER
from sim.microrts.state import Doing, State, Unit

GAMES = """
import json, os
from posh_arena import CopyError, SetupError, play, start_match
from posh_cli.main import app
from sim.microrts.installation import find_home, java_class
from sim.microrts.rules import KINDS, RESOURCE

small = {"world": "microrts", "map": "basesWorkers8x8"}
line = "play --world microrts --map basesWorkers8x8 --vs CoacAI --limit 60 --replay m.replay --json"
app(line.split(), standalone_mode=False)
found = {}
with start_match(vs="WorkerRush", **small) as match:
    match.step(300)
    other = match.copy()
    found["ends"] = [(one.winner, one.state_hash) for one in (match.finish(), other.finish())]
found["mirror"] = [one.figures for one in play(vs="microrts_standard", limit_seconds=12, **small).players]
try:
    start_match(vs="CoacAI", **small).copy()
except CopyError as error:
    found["copy"] = str(error)

table = java_class("rts.units.UnitTypeTable", find_home())(2, 1)
for kind in set(KINDS.values()) - {RESOURCE}:
    real = table.getUnitType(kind.java_name)
    assert (real.cost, real.hp, real.produceTime) == (kind.cost, kind.hp, kind.make_cycles), kind
    if kind.damage:
        fighting = real.maxDamage, real.attackRange, real.moveTime
        assert fighting == (kind.damage, kind.reach, kind.move_cycles), kind

os.getpid = lambda: -1  # as in a fork
try:
    play(**small)
except SetupError as error:
    found["fork"] = str(error)
with open("found.json", "w") as file:
    json.dump(found, file)
"""


def is_installed():
    try:
        return bool(installation.require_home())
    except installation.MicroRtsError:
        return False


@pytest.mark.skipif(not is_installed(), reason="MicroRTS, JPype or Java is not installed")
def test_real_games(write, posh):
    done = subprocess.run(
        [sys.executable, write("games.py", GAMES)], capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)  # the bot prints, but not there
    assert [one["plan"] for one in result["players"] if one["figures"]["gathered"]] == [
        "microrts_standard",
        "CoacAI",
    ]
    found = json.loads(Path("found.json").read_text(encoding="utf-8"))
    assert found["ends"][0] == found["ends"][1] and found["ends"][0][0] == 0
    assert all(one["workers"] == 3 and one["gathered"] for one in found["mirror"])
    assert "CoacAI does not repeat" in found["copy"] and "spawn" in found["fork"]
    assert "attack" in posh("why", "m.replay").stdout
    assert "gathered" in posh("review", "m.replay").stdout
    assert "does not repeat a match with CoacAI" in posh("replay", "m.replay", "--verify").stderr


def test_the_message_says_all_that_must_be_installed(monkeypatch, posh):
    monkeypatch.delenv("MICRORTS_HOME", raising=False)
    monkeypatch.setattr(installation, "find_spec", lambda name: None)
    done = posh("play", "--world", "microrts", "--vs", "CoacAI")
    assert done.exit_code == 1
    assert all(word in done.stderr for word in ("gym-microrts==0.6.0", "MICRORTS_HOME", "JPype1", "Java"))
    assert posh("check", "microrts_standard").exit_code == 0
    assert "CoacAI" in posh("list", "opponents", "--world", "microrts").stdout


def test_what_a_player_of_microrts_would_type_gets_a_hint():
    with pytest.raises(SetupError, match="play it with --world microrts"):
        play(vs="CoacAI")
    with pytest.raises(SetupError, match="did you mean 'basesWorkers8x8'"):
        play(world="microrts", map="maps/8x8/basesWorkers8x8.xml")


def test_a_users_own_folder_is_used(monkeypatch, write, posh):
    monkeypatch.setenv("MICRORTS_HOME", "game")
    write("game/maps/mine/island.xml", "")
    with pytest.raises(
        SetupError, match=r"MICRORTS_HOME is 'game', which is not a folder with microrts\.jar"
    ):
        play(world="microrts")
    write("game/microrts.jar", "")
    assert "island" in posh("list", "maps", "--world", "microrts").stdout
    monkeypatch.setattr(installation, "find_spec", lambda name: True)
    monkeypatch.setattr(installation, "_has_java", lambda: False)
    with pytest.raises(SetupError, match=r"install:\n  - a Java runtime[^\n]*$"):
        play(world="microrts")


def test_a_frame_shows_moves_and_buildings_under_way():
    mover = Unit(0, WORKER, 0, (0, 0), 1, doing=Doing.MOVING, target=(1, 0), ready=105)
    builder = Unit(1, WORKER, 1, (3, 0), 1, doing=Doing.MAKING, target=(3, 1), product=BARRACKS, ready=175)
    moved, _, site = entities_of(State(100, (0, 5), {0: mover, 1: builder}))
    assert (moved.x, moved.heading, site.kind, site.y, site.progress) == (1.0, 0, "barracks", 1.5, 0.25)


def test_the_ledger_finds_hoarding_idle_fields_and_a_lost_fight():
    placed = (BASE, 0, (0, 0)), (RESOURCE, None, (2, 0)), (BASE, 1, (20, 20)), (HEAVY, 0, (19, 20))
    units = {at: Unit(at, *one, 1) for at, one in enumerate(placed)}
    ledger = Ledger(State(0, (9, 0), units))
    for cycle in range(10, 310, 10):
        list(
            ledger.watch(
                State(cycle, (9, 0), {at: one for at, one in units.items() if at < 3 or cycle < 200})
            )
        )
    found = {one.code: one for one in ledger.symptoms(0)}
    assert list(found) == ["unspent-minerals", "few-workers", "lost-fight"]
    assert (found["lost-fight"].start, found["lost-fight"].follows) == (20, ("send",))
    assert (list(ledger.symptoms(1)), ledger.figures(1)["destroyed"], ledger.score(1)) == ([], 3, 13)


def test_a_fight_is_at_home_if_most_was_lost_there_even_after_the_base_has_fallen():
    placed = (HEAVY, 0, (19, 20)), (BASE, 0, (0, 0)), (HEAVY, 0, (1, 1)), (BASE, 1, (20, 20))
    units = [(at, Unit(at, *one, 1)) for at, one in enumerate(placed)]
    ledger = Ledger(State(0, (0, 0), dict(units)))
    for dead, cycle in enumerate((10, 20, 300), 1):
        list(ledger.watch(State(cycle, (0, 0), dict(units[dead:]))))
    assert [(one.message.partition(" cost")[0], one.follows, one.at) for one in ledger.symptoms(0)] == [
        ("From 0:01 to 0:02, a fight at home", (), (0.5, 0.5)),
        ("At 0:30, a fight at home", (), (1.5, 1.5)),
    ]
