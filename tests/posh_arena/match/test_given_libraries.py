"""Libraries that are given as classes, or for the opponent, and `--pdb`."""

import subprocess
import sys
from pathlib import Path

import pytest

from posh import Behaviour, Library, action, parse_plan
from posh_arena import SetupError, play, read_recording, run_tournament, start_match

PLAN = "((DC life (drives ((wave wave)))))"
LIBRARY = """\
from posh import Behaviour, action
class Waver(Behaviour):
    @action
    def wave(self):
        secret = 6 * 7
        {}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bot.lap").write_text(PLAN)


def test_a_class_and_a_library_play_each_other_and_are_copied_and_recorded():
    waves = []

    class Waver(Behaviour):
        @action
        def wave(self):
            waves.append("class")
            return True

    other = Library(actions={"wave": lambda: waves.append("library") or True})
    options = {"world": "duel", "limit_seconds": 1, "libraries": Waver, "vs_libraries": [other]}
    match = start_match("bot.lap", "bot.lap", replay="m.replay", **options)
    assert match.copy().finish().state_hash == match.finish().state_hash
    assert waves[-2:] == ["class", "library"]
    assert read_recording("m.replay").header.players[0].libraries[0].name == "Waver"
    with pytest.raises(SetupError, match="give the class Waver"):
        play("bot.lap", libraries=Waver())
    with pytest.raises(SetupError, match="give the file"):
        run_tournament("bot.lap", libraries=Waver)


def test_pdb_stops_in_the_primitive_of_either_side():
    Path("good.py").write_text(LIBRARY.format("return True"))
    Path("bad.py").write_text(LIBRARY.format("raise KeyError"))
    words = "play bot.lap --world duel --library good.py --vs bot.lap --vs-library bad.py --pdb"
    command = [Path(sys.executable).with_name("posh"), *words.split()]
    done = subprocess.run(command, input="p secret\nc\n", capture_output=True, text=True, timeout=60)
    assert done.returncode == 1 and "(Pdb) 42" in done.stdout and "bad.py" in done.stdout


def test_a_notebook_shows_a_plan_s_diagram():
    picture = parse_plan(PLAN)._repr_svg_()
    if picture is None:
        pytest.importorskip("PySide6.QtSvg", exc_type=ImportError)
    assert "<svg" in picture and ">wave<" in picture
