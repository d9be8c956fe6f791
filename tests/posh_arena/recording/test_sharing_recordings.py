"""Recordings that leave the machine that made them, or come from another."""

import shutil
import zlib
from pathlib import Path

import msgspec
import pytest

from posh_arena import RecordingError, Why, play, read_recording
from posh_arena.recording import format as fmt
from tests.support.colony import PART, WORLD, write_colony

pytestmark = pytest.mark.usefixtures("empty_folder")

SAMPLE = Path(__file__).parent / "samples" / "format-2.replay"
FAULTY = """
import json
from pathlib import Path
from posh import Library
L = Library(actions={"hide": lambda: json.loads(Path(__file__).with_name("none.json").read_text())})
"""


def plain_records(path):
    return [zlib.decompress(one) for one in fmt.split(Path(path).read_bytes(), "")]


def rewrite(path, change):
    """Passes every decoded record through `change`, as someone who forges a recording would."""
    records = [change(msgspec.msgpack.decode(one)) for one in plain_records(path)]
    Path(path).write_bytes(fmt.join(zlib.compress(msgspec.msgpack.encode(one)) for one in records))


def test_a_recording_of_format_2_opens_with_its_used_files():
    """Never remake it: it stands for users' files."""
    recording = read_recording(SAMPLE)
    why = Why(recording)
    assert list(recording.header.players[0].used) == ["parts/keep.lap"]
    assert [one.worked for one in recording.interventions] == [True]
    assert (why.at(8).progress[0].state, why.at(12).progress[0].waits_for) == ("halted", "150 coins")
    assert why.firings("keep(worker, 4)/more") == [24, 25, 26, 27]
    assert why.firings("keep(soldier, 5)/more")[0] == 40


def test_it_explains_and_verifies_with_none_of_its_plans_on_disk(tmp_path, posh):
    write_colony(tmp_path / "mine")
    play("mine/town.lap", world="mine/colony.py", replay="t.replay")
    shutil.move("mine/colony.py", ".")
    shutil.rmtree("mine")
    assert "keep(soldier, 3)/more" in posh("why", "t.replay").stdout
    assert posh("replay", "t.replay", "--verify", "--world", "colony.py").stdout.startswith("Verified")


def test_a_used_file_that_it_lacks_is_never_read_from_the_disk(tmp_path):
    write_colony(tmp_path)
    play("town.lap", world="colony.py", replay="t.replay")
    rewrite("t.replay", lambda one: one | {"plans": [plan | {"used": {}} for plan in one.get("plans", ())]})
    assert Path("parts/keep.lap").read_text() == PART
    with pytest.raises(RecordingError, match="damaged"):
        Why(read_recording("t.replay")).overview()


@pytest.mark.parametrize("world", [WORLD, WORLD.replace("self.coins += 10", "open(__file__ + '.txt')")])
def test_it_holds_no_folder_of_this_machine_even_after_a_fault(tmp_path, posh, monkeypatch, world):
    folder = tmp_path / "private" / "work"
    write_colony(folder)
    (folder / "colony.py").write_text(world)
    (folder / "faulty.py").write_text(FAULTY)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    code = "--world", str(folder / "colony.py"), "--library", str(folder / "faulty.py")
    assert posh("play", str(folder / "town.lap"), *code, "--replay", "t.replay").exit_code == 1
    stored = b"".join(plain_records("t.replay")).decode(errors="replace")
    assert "FileNotFoundError" in stored
    assert not [one for one in ("private", str(tmp_path), str(Path(shutil.__file__).parent)) if one in stored]
    assert posh("replay", "t.replay", "--verify", *code).exit_code == 0


def test_a_world_that_it_names_is_never_run(posh):
    Path("evil.py").write_text("open('ran', 'w')")
    play(world="wumpus", limit_seconds=2, replay="t.replay")
    for is_file, message in (False, "is damaged"), (True, "--world evil.py"):
        changes = {"world": "evil.py", "world_is_file": is_file}
        rewrite("t.replay", lambda one, changes=changes: one | changes if one["type"] == "header" else one)
        assert message in posh("replay", "t.replay", "--verify").stderr
    assert not Path("ran").exists()


def test_escape_codes_and_markup_in_it_stay_text(tmp_path, posh):
    nasty = "\\x1b[2J[bold]<b>"
    write_colony(tmp_path)
    world = WORLD.replace(" coins", f" coins{nasty}").replace("winter", nasty)
    Path("colony.py").write_text(world.replace(f"= coins{nasty}", "= coins"))
    Path("town.lap").rename(name := "\x1b[2J[red].lap")
    play(name, world="colony.py", replay="t.replay")
    for command in ["why"], ["why", "--at", "12"], ["why", "staff"], ["why", "--player", "3"], ["replay"]:
        done = posh(command[0], "t.replay", *command[1:], color=True)
        assert ("\x1b[2J" in done.output, "[2J[" in done.output) == (False, True), command
