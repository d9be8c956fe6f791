from textwrap import dedent

import pytest
from typer.testing import CliRunner

from posh_cli.main import app

# A tick a second for ten seconds. Ant 5 is there throughout, 0 leaves at 0:04, and 9 comes at 0:06.
NEST = """
import os

from posh import Behaviour, action, sense
from posh_arena import Ending, Entity, Frame, World


class Ant(Behaviour):
    def __init__(self, nest, unit):
        self.nest, self.unit, self.dug = nest, unit, 0

    @sense
    def number(self):
        return self.unit

    @sense
    def depth(self):
        return self.dug

    def note(self, deed):
        self.nest.deeds.append((self.nest.now_ms // 1000, self.unit, deed))
        return True

    @action
    def dig(self):
        self.dug += 1
        return self.note("dig")

    @action
    def carry(self):
        return self.note("carry")

    @action
    def lift(self):
        self.nest.reason = f"too heavy for ant {self.unit}"
        return False

    @action
    def trip(self):
        raise ValueError("a twig")

    @action
    def vanish(self):
        os._exit(7)


class Nest(World):
    library = (Ant,)
    now_ms = upkeeps = 0
    reason = ""

    def __init__(self, setup):
        self.deeds = []

    def units(self, player):
        return [5] + [0] * (self.now_ms < 4000) + [9] * (self.now_ms >= 6000)

    def behaviour(self, kind, player):
        return kind()

    def unit_behaviour(self, kind, player, unit):
        return kind(self, unit)

    def upkeep(self, player):
        self.upkeeps += 1

    def step(self):
        self.now_ms += 1000
        return Ending(0, "night falls") if self.now_ms == 10_000 else None

    def score(self, player):
        return len(self.deeds)

    def take_reason(self, player):
        reason, self.reason = self.reason, ""
        return reason

    def frame(self):
        ants = tuple(Entity(unit, "ant", 0, unit + 0.5, 0.5, 1, 1) for unit in (0, 5, 9))
        return Frame(self.now_ms / 1000, ("." * 10,), ants, ({},))
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in a current folder that holds only nest.py."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (tmp_path / name).write_text(dedent(text), encoding="utf-8")
        return tmp_path / name

    write("nest.py", NEST)
    return write


@pytest.fixture
def posh():
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)
