import json

import pytest

from posh_arena import play
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.registry import world_names

WORLD = """
from posh import Behaviour, action
from posh_arena import Ending, Frame, World

class Base(Behaviour):
    def __init__(self, world, player):
        self.world, self.number = world, player

class Pull(Base):
    @action
    def pull(self):
        self.world.pulls[self.number] += 1
        return True

class Tug(World):
    players = 2
    library = (Pull,)
    now_ms = 0
    def __init__(self, setup):
        self.pulls = [0, 0]
    def behaviour(self, kind, player):
        assert issubclass(kind, Base)
        return kind(self, player)
    def step(self):
        self.now_ms += 1000
        lead = self.pulls[0] - self.pulls[1]
        return Ending(int(lead < 0), "pulled over") if abs(lead) > 3 else None
    def score(self, player):
        return self.pulls[player]
    def frame(self):
        return Frame(0, (".",), (), ())
"""


@pytest.fixture(autouse=True)
def files(write):
    write("tug.py", WORLD)
    for name in ("pull", "idle", "heave"):
        write(f"{name}.lap", f"((RDC life (drives ((go {name})))))")


def test_a_world_in_a_file_plays_and_its_hash_follows_its_state():
    lost, drawn = play("idle.lap", "pull.lap", world="tug.py"), play("pull.lap", world="tug.py")
    assert (lost.winner, lost.game_seconds, drawn.winner) == (1, 4, None)
    assert play("pull.lap", world="tug.py").state_hash == drawn.state_hash != lost.state_hash


def test_a_library_shares_the_classes_of_the_worlds_file(write):
    write(
        "strong.py",
        """
        from posh import action
        from tug import Base, Pull

        class Strong(Base):
            @action
            def heave(self):
                self.world.pulls[self.number] += 2
                return True
        """,
    )
    assert play("heave.lap", "pull.lap", world="tug.py", libraries="strong.py").winner == 0


def test_an_entry_point_adds_a_world_that_a_header_may_name(write, posh, monkeypatch):
    write("site/tug_of_war.py", WORLD)
    write("site/tug-1.dist-info/METADATA", "Name: tug\nVersion: 1\n")
    write("site/tug-1.dist-info/entry_points.txt", "[posh.worlds]\ntug = tug_of_war:Tug\nbad = absent:X\n")
    write("headed.lap", "; world: tug\n((RDC life (drives ((go pull)))))")
    monkeypatch.syspath_prepend("site")
    assert (world_names()[0], *world_names()[-3:]) == ("rts", "wumpus", "bad", "tug")
    assert json.loads(posh("play", "headed.lap", "--vs", "idle.lap", "--json").stdout)["winner"] == 0
    assert "cannot load the world 'bad' from absent:X" in posh("play", "--world", "bad").stderr


@pytest.mark.parametrize("name", ["trap.py", "trap", "./trap.py"])
def test_a_header_never_runs_a_file(write, posh, name):
    trap = write("trap.py", "open('ran', 'w').close()")
    write("headed.lap", f"; world: {name}\n((RDC life (drives ((go pull)))))")
    assert posh("play", "headed.lap").exit_code == 1
    assert not trap.with_name("ran").exists()


def test_a_world_that_takes_them_gets_rules_a_map_file_and_races(write):
    hooks = """
    maps = classmethod(lambda cls: ["field"])
    library_for = classmethod(lambda cls, rules: cls.library)
    race_of = classmethod(lambda cls, plan, rules=None: "elf")
    """
    write("tug.py", WORLD + hooks)
    write("a.toml", "data")
    setup = build_match(
        MatchConfig("pull.lap", world="tug.py", map="a.toml", rules="a.toml", race="orc")
    ).setup
    assert (setup.map.data, setup.rules.data, setup.races) == (b"data", b"data", ("orc", "elf"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def frame", "def fame", "lacks frame"),
        ("library = (Pull,)", "", "lacks library"),
        ("Tug(World)", "Tug", "must define one subclass"),
        ("players = 2", "players = 3", "1 or 2 players"),
        ("= [0, 0]", "= oops", "tug.py:19: NameError"),
        ("+= 1000", "+= None", "tug.py:24: TypeError"),
        ("+= 1000", "+= 0", "has not moved now_ms"),
        ("else None", "else True", "must return None or Ending"),
        ("return self.pulls[player]", "return 'lots'", "must give numbers"),
        ("(self, setup)", "(self)", "takes 1 positional argument"),
        ("def score(self, player)", "def score(self)", "takes 1 positional argument"),
        ("    now_ms = 0\n", "    def now_ms(self): return 0\n", "now_ms"),
        ("(Pull,)", "Pull", "library"),
    ],
)
def test_a_mistake_in_a_world_gets_a_message(write, posh, old, new, message):
    write("tug.py", WORLD.replace(old, new))
    done = posh("play", "pull.lap", "--world", "tug.py")
    assert done.exit_code == 1
    assert message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--world tug.py", "no default plan"),
        ("--world tug", "--world tug.py"),
        ("--world absent.py", "there is no file"),
        ("pull.lap --world tug.py --map big", "has no maps"),
        ("--world wumpus --rules tug.py", "has no rules"),
        ("--world wumpus --race zerg", "has no races"),
        ("--world wumpus --vs passive", "has one player"),
        ("--world wumpus --map absent.toml", "cannot read the map 'absent.toml'"),
        ("--vs wumpus_explorer", "is a plan for the world 'wumpus'"),
    ],
)
def test_what_a_world_lacks_is_refused(posh, arguments, message):
    done = posh("play", *arguments.split())
    assert (done.exit_code, done.stdout) == (1, "")
    assert message in done.stderr
