from textwrap import dedent

import pytest
from typer.testing import CliRunner

from posh_cli.main import app

# A tick a second for twenty seconds, in which the heat rises to 8 and falls again.
KITCHEN = """
from posh import Behaviour, action, sense
from posh_arena import Ending, Entity, Frame, World


class Cook(Behaviour):
    def __init__(self, kitchen):
        self.kitchen = kitchen

    @sense
    def clock(self):
        return self.kitchen.now_ms // 1000

    @sense
    def heat(self):
        return 8 - abs(self.clock() - 8)

    @sense
    def jar(self):
        return self.kitchen.jar

    @action
    def eat(self):
        self.kitchen.jar.pop()
        return True

    @action
    def stir(self):
        self.kitchen.stirs += 1
        self.kitchen.reason = "left over from a success"
        return True

    @action
    def buy(self):
        self.kitchen.reason = f"needs 50 coins, has {self.clock()}"
        return False

    @action
    def shrug(self):
        return False

    @action
    def burn(self):
        raise ValueError("fire")


class Kitchen(World):
    library = (Cook,)
    now_ms = stirs = 0
    reason = ""

    def __init__(self, setup):
        self.jar = ["oat"]

    def behaviour(self, kind, player):
        return kind(self) if kind is Cook else kind()

    def step(self):
        self.now_ms += 1000
        return Ending(0, "dinner is served") if self.now_ms == 20_000 else None

    def score(self, player):
        return self.stirs

    def figures(self, player):
        return {"fed": not self.jar}

    def take_reason(self, player):
        reason, self.reason = self.reason, ""
        return reason

    def frame(self):
        things = [Entity(7, "spoon", 0, self.stirs / 4, 0.5, 1, 1, target=3, progress=0.5, seen_by=(0,))]
        things += [Entity(3, "biscuit", None, 1.5, 1.5, 1, 1, "box", state=one) for one in self.jar]
        terrain = ("....", "..,." if self.stirs % 2 else "....")
        return Frame(self.now_ms / 1000, terrain, tuple(things), (self.figures(0),), (("#...", "..##"),))
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in a current folder that holds only kitchen.py."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_text(dedent(text), encoding="utf-8")
        return tmp_path / name

    write("kitchen.py", KITCHEN)
    return write


@pytest.fixture
def posh():
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.fixture
def cook(write, posh):
    """Records a plan in the kitchen, as k.replay."""

    def cook(drives, definitions="", *options):
        write("cook.lap", f"({definitions} (RDC life (drives {drives})))")
        return posh("play", "cook.lap", "--world", "kitchen.py", "--replay", "k.replay", *options)

    return cook
