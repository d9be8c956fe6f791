"""What importing and starting the command loads and changes, and the pytest plugin."""

import subprocess
import sys

from typer.main import get_command

import posh_arena
from posh_arena.tournament.config import TournamentOptions
from posh_cli.main import COMMANDS, app
from posh_cli.series_options import SERIES_OPTIONS


def python(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True)


def test_help_lists_every_command_and_imports_none():
    output = python(
        "import gc, sys; old = gc.get_threshold()\n"
        "import posh_cli.pytest_plugin; from posh_cli.main import app\n"
        "app(['--help'], standalone_mode=False)\n"
        "print(gc.get_threshold() == old, {'posh', 'posh_arena', 'posh_cli.commands'} & sys.modules.keys())"
    )
    assert [line.split()[0] for line in output.splitlines()[-len(COMMANDS) - 1 : -1]] == list(COMMANDS)
    assert output.splitlines()[-1] == "True set()"


def test_a_misspelt_command_is_refused(posh):
    done = posh("chekc")
    assert (done.exit_code, "No such command 'chekc'" in done.stderr) == (2, True)


def test_every_tournament_option_is_a_flag_of_all_three_commands():
    assert SERIES_OPTIONS.keys() == TournamentOptions.__annotations__.keys()
    for name in "tournament", "compare", "tune":
        assert {one.name for one in get_command(app).commands[name].params} >= SERIES_OPTIONS.keys()


def test_the_lazy_exports_are_those_of_all():
    assert dir(posh_arena) == sorted(posh_arena.__all__)
    assert all(getattr(posh_arena, name).__name__ == name for name in posh_arena.__all__)


def test_the_plugin_leaves_another_projects_sim_alone(write):
    write("sim.py", "MINE = 1")
    start = "from posh_cli.pytest_plugin import pytest_load_initial_conftests as start; start()\n"
    script = f"{start}import sim; print(sim.MINE, hasattr(sim, '__path__'))"
    assert python(script).split() == ["1", "False"]
    write("tests/test_it.py", "from sim.rts.player import Player")
    assert python(script).split() == ["1", "True"]


def test_the_plugin_leaves_alone_a_project_that_has_its_own_sim_maze(write):
    write("sim/__init__.py", "")
    write("sim/maze.py", "")
    write("test_it.py", "import sim.maze")
    start = "from posh_cli.pytest_plugin import pytest_load_initial_conftests as start; start()\n"
    assert python(f"{start}import sim; print(len(sim.__path__))").split() == ["1"]
