"""When each world calls a user's behaviour, and what becomes of its reason for failing."""

import json
from pathlib import Path

import pytest

from posh_arena import play

BASES = {
    "rts": "RtsBehaviour",
    "gather": "WorkerBehaviour",
    "tanks": "TankBehaviour",
    "maze": "MazeBehaviour",
    "duel": "DuelBehaviour",
    "wumpus": "WumpusBehaviour",
}
ONE_UNIT = {"gather": "[scenario]\nworkers = 1\n", "tanks": "[scenario]\ntanks = 1\n"}
LIBRARY = """\
from behaviours.{world} import {base} as Base
from posh import action

def log(text):
    with open("log.txt", "a") as file:
        print(text, file=file)

{body}
"""
HOOKS = """\
class Mine(Base):
    def start(self): log("start" if self.player else "no player")
    def update(self): log("update")
    def upkeep(self): log("upkeep")
    @action
    def act(self):
        log("act")
        return True
"""


@pytest.fixture
def run(write):
    """Play a plan that calls `act` at every tick, and return the lines that the library logged."""

    def run(world, body, seconds, **options):
        plan = write("mine.lap", "((RDC life (drives ((only (trigger ()) act)))))")
        library = write("mine.py", LIBRARY.format(world=world, base=BASES[world], body=body))
        if world in ONE_UNIT:
            options["rules"] = write("one.toml", ONE_UNIT[world])
        result = play(plan, world=world, libraries=[library], seed=1, limit_seconds=seconds, **options)
        assert [player.fault for player in result.players] == [None] * len(result.players)
        return Path("log.txt").read_text().splitlines()

    return run


@pytest.mark.parametrize(
    ("world", "seconds", "calls"),
    [
        ("rts", 1.1, ["update", *["act"] * 8, "update", "act"]),
        ("gather", 0.3, ["update", "act"] * 3),
        ("tanks", 0.3, ["update", "act"] * 3),
        ("maze", 0.3, ["upkeep", "act"] * 3),
        ("duel", 0.3, ["act"] * 3),
        ("wumpus", 3, ["act"] * 3),
    ],
)
def test_a_world_calls_start_once_and_then_only_its_own_hook(run, world, seconds, calls):
    assert run(world, HOOKS, seconds) == ["start", *calls]


@pytest.mark.parametrize("world", ["duel", "wumpus", "maze"])
def test_a_method_that_is_merely_called_update_is_the_users_own(run, world):
    body = """\
class Mine(Base):
    def update(self, amount): return amount + 1
    @action
    def act(self):
        log(self.update(1))
        return True
"""
    assert set(run(world, body, 2)) == {"2"}


@pytest.mark.parametrize(
    ("world", "seconds"),
    [("rts", 0.5), ("gather", 0.5), ("tanks", 0.5), ("maze", 0.4), ("duel", 0.4), ("wumpus", 4)],
)
def test_update_steps_sets_the_period_in_every_world(run, world, seconds):
    calls = run(world, HOOKS + "    update_steps = 2\n", seconds)
    assert [call for call in calls if call in ("update", "act")] == ["update", "act", "act"] * 2


@pytest.mark.parametrize("world", BASES)
def test_refuse_returns_false_and_its_reason_reaches_why(run, posh, world):
    body = """\
class Mine(Base):
    @action
    def act(self):
        result = self.refuse("it is raining")
        log(result is False)
        return result
"""
    assert set(run(world, body, 2, replay="mine.replay")) == {"True"}
    units = json.loads(posh("why", "mine.replay", "--json").stdout).get("units", [])
    unit = ["--unit", str(units[0])] if units else []
    assert "it is raining" in posh("why", "mine.replay", "--at", "0:01", *unit).stdout


@pytest.mark.parametrize("world", ["rts", "duel"])
def test_a_player_that_has_a_refusal_shows_the_reason(run, world):
    body = """\
class Mine(Base):
    @action
    def act(self):
        self.refuse("it is raining")
        log(self.player.refusal)
        return False
"""
    assert set(run(world, body, 1)) == {"it is raining"}


@pytest.mark.parametrize(("world", "order"), [("rts", ["Mine"]), ("gather", ["_Helper", "Mine"])])
def test_a_peer_can_be_used_from_start(run, world, order):
    """A unit's peers are all updated, those that `start` asks for first. In the RTS, only a library's are."""
    body = """\
class _Helper(Base):
    def start(self): self.owner = self.peer(Mine)
    def update(self): log("_Helper")

class Mine(Base):
    def start(self): assert self.peer(_Helper).owner is self
    def update(self): log("Mine")
    @action
    def act(self): return True
"""
    assert run(world, body, 0.1) == order


@pytest.mark.parametrize("world", ["duel", "maze", "wumpus"])
def test_a_constructor_that_passes_its_arguments_on_still_works(run, world):
    body = """\
class Mine(Base):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.word = "made"
    @action
    def act(self):
        log(self.word)
        return True
"""
    assert set(run(world, body, 1)) == {"made"}
