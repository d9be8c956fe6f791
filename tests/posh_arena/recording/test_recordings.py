import json
import re
import subprocess
import sys
import zlib
from pathlib import Path

import msgspec
import pytest
from PIL import Image

from posh import parse_plan
from posh_arena import RecordingError, Why, play, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.instrumentation import FailedAction
from posh_arena.match.runner import Runner
from posh_arena.recording import format as fmt
from posh_arena.recording import record_match, recording_to
from tests.support.paths import DOCS

pytestmark = pytest.mark.usefixtures("kitchen")

SAMPLE = Path(__file__).parent / "samples" / "format-1.replay"
VERIFY = "replay", "k.replay", "--verify", "--world", "kitchen.py"


def test_a_recording_of_format_1_opens_with_no_simulator():
    """Never verify or remake it: it stands for users' files, which outlive the rules of their day."""
    recording = read_recording(SAMPLE)
    assert (recording.header.world, recording.agents, int(recording.seconds)) == ("rts", [(0, 0), (1, 0)], 40)
    frame = recording.frame_at(30)
    assert {"drone", "hatchery", "mineral_field"} <= {one.kind for one in frame.entities}
    assert (len(frame.terrain), len(frame.fog)) == (128, 2)
    assert [one.worked for one in recording.interventions] == [True, False, True]
    assert Why(recording).overview().actions[0].reasons[0].reason.startswith("needs")
    script = f"""
import sys
from posh_arena import Why, read_recording
recording = read_recording({str(SAMPLE)!r})
recording.frame_at(9), Why(recording).overview()
assert not [name for name in sys.modules if name.startswith(("sim.", "numba"))]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def plain(value):
    return value.value if isinstance(value, FailedAction) else value


@pytest.mark.parametrize(("world", "limit"), [("rts", 200), ("wumpus", 30), ("kitchen.py", 20)])
def test_frames_and_decisions_come_back_as_they_were(write, world, limit):
    plan = write("c.lap", "((RDC l (drives ((a (trigger ((heat 8))) eat)) ((b stir)))))")
    match = build_match(
        MatchConfig(plan if world == "kitchen.py" else None, world=world, limit_seconds=limit)
    )
    result = record_match(match, "m.replay")
    recording, runner, ticks = read_recording("m.replay"), Runner(match), []
    runner.controllers[0].agent.add_observer(ticks.append)
    for seconds in recording.frame_times[::9]:
        runner.play_until(seconds)
        assert recording.frame_at(seconds + 0.01) == runner.world.frame()
    assert runner.finish().state_hash == result.state_hash == recording.result.state_hash
    assert len(ticks) == len(recording.tick_times())
    for number, tick in enumerate(ticks):
        decision = recording.decision(number)
        seen = [
            [(one.kind, one.node.span, plain(one.value)) for one in each.events] for each in (tick, decision)
        ]
        assert (seen[0], tick.outcome) == (seen[1], decision.outcome)


def test_rts_frames_show_shots_building_and_fog(write):
    rush = """((RDC life (drives
      ((attack (trigger ((zergling_count 4 >=) (is_attacking 0 =))) attack))
      ((pool (trigger ((has_spawning_pool 0 =))) build_spawning_pool))
      ((zerglings spawn_zerglings)))))"""
    play(parse_plan(rush), "passive", replay="m.replay", limit_seconds=240)
    recording = read_recording("m.replay")
    frames = [recording.frame_at(seconds) for seconds in range(0, 240, 3)]
    things = [one for frame in frames for one in frame.entities]
    pool = [one.progress for one in things if one.kind == "spawning_pool" and one.progress is not None]
    assert (pool == sorted(pool), pool[0] < 0.1, pool[-1] > 0.9) == (True, True, True)
    assert any(one.kind == "zergling" and one.target is not None for one in things)
    for home in (one for one in frames[0].entities if one.kind == "hatchery"):
        assert (home.seen_by, home.health) == ((home.owner,), 1)
        fog = [frames[0].fog[player][int(home.y)][int(home.x)] for player in (home.owner, 1 - home.owner)]
        assert fog == [".", "#"]
    reasons = [one.reason for action in Why(recording).overview().actions for one in action.reasons]
    assert any(re.fullmatch(r"needs \d+ minerals, has \d+", reason) for reason in reasons)


def test_summary_json_and_gif(cook, posh):
    cook("((go stir))")
    assert "cook wins at 0:20: dinner is served." in posh("replay", "k.replay").stdout
    found = json.loads(posh("replay", "k.replay", "--json", "--gif", "k.gif").stdout)
    assert (found["frames"], found["players"][0]["ticks"], found["result"]["winner"]) == (21, 20, 0)
    with Image.open("k.gif") as picture:
        assert picture.n_frames == 21
    assert "must end in .gif" in posh("replay", "k.replay", "--gif", "k.replay").stderr
    assert "cannot write 'no/k.gif'" in posh("replay", "k.replay", "--gif", "no/k.gif").stderr


def test_verify_loads_only_named_code_and_tells_of_changes(cook, write, posh):
    library = "from posh import Library\nL = Library({{'ready': lambda: {}}})"
    write("mine.py", library.format("True"))
    cook("((go (trigger ((clock 3 >) (ready))) stir))", "", "--library", "mine.py")
    assert "--world kitchen.py" in posh("replay", "k.replay", "--verify").stderr
    assert "--library mine.py" in posh(*VERIFY).stderr
    done = posh(*VERIFY, "--library", "mine.py")
    assert (done.exit_code, done.stderr, done.stdout[:8]) == (0, "", "Verified")
    write("mine.py", library.format("False"))
    done = posh(*VERIFY, "--library", "mine.py")
    assert (done.exit_code, "'mine.py' has changed" in done.stderr) == (1, True)
    assert "at 0:04, cook reads or does something else" in done.stdout


def test_verify_finds_a_change_that_no_sense_reads(cook, write, posh):
    cook("((go stir))")
    write("kitchen.py", Path("kitchen.py").read_text().replace("stirs += 1", "stirs += 2"))
    done = posh(*VERIFY, "--json")
    found = json.loads(done.stdout)["verification"]
    assert (done.exit_code, found["first_difference"]["seconds"], len(found["changes"])) == (1, 1, 1)


def test_a_fault_leaves_its_recording(cook, posh):
    assert cook("((oops (trigger ((clock 4))) burn)) ((rest idle))").exit_code == 1
    assert "the action 'burn' raised ValueError: fire" in posh("replay", "k.replay").stdout
    assert "a primitive raised" in posh("why", "k.replay", "--at", "4").stdout
    assert posh(*VERIFY).exit_code == 0


def test_a_world_that_raises_leaves_its_recording(cook, write, posh):
    write("kitchen.py", Path("kitchen.py").read_text().replace("+= 1000", "+= 1000 * 5 // (5 - self.stirs)"))
    assert cook("((go stir))").exit_code == 1
    assert "with no result: in the world Kitchen" in posh("replay", "k.replay").stdout
    assert len(read_recording("k.replay").tick_times()) == 5
    assert posh(*VERIFY).exit_code == 0


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), SystemExit(1)])
def test_an_interrupted_match_leaves_its_recording(write, posh, stop):
    runner = Runner(build_match(MatchConfig(world="wumpus")))
    with pytest.raises(type(stop)), recording_to(runner, "m.replay"):
        runner.play_until(5)
        raise stop
    assert read_recording("m.replay").problem == "it was interrupted"
    assert posh("replay", "m.replay", "--verify").exit_code == 0


def test_ctrl_c_inside_a_primitive_is_not_a_fault(cook, write, posh):
    kitchen = Path("kitchen.py").read_text()
    write("kitchen.py", kitchen.replace('raise ValueError("fire")', "raise KeyboardInterrupt"))
    cook("((oops (trigger ((clock 4))) burn)) ((rest idle))")
    recording = read_recording("k.replay")
    assert (recording.tick_times(), recording.decision(3).outcome) == ([0, 1, 2, 3], "followed")


def test_a_frame_that_is_not_plain_is_named(cook, write):
    write("kitchen.py", Path("kitchen.py").read_text().replace("Entity(7,", "Entity('seven',"))
    done = cook("((go stir))")
    assert (done.exit_code, "id must be a whole number" in done.stderr) == (1, True)


def test_no_other_file_is_overwritten(cook, posh):
    cook("((go stir))")
    assert cook("((go stir))").exit_code == 0
    for target, message in ("cook.lap", "not a recording"), ("no/k", "no folder 'no'"), (".", "is a folder"):
        done = posh("play", "--world", "wumpus", "--replay", target)
        assert (done.exit_code, done.stdout, message in done.stderr) == (1, "", True)
    assert "stir" in Path("cook.lap").read_text()


def test_a_seed_that_is_too_large_to_store(write, posh):
    done = posh("play", "--world", "wumpus", "--seed", str(2**64), "--replay", "m.replay")
    assert (done.exit_code, "more than 64 bits" in done.stderr) == (1, True)


def test_every_cut_and_every_changed_byte_is_refused(cook):
    cook("((go stir))")
    data, bad = Path("k.replay").read_bytes(), Path("bad.replay")
    for at in range(1, len(data), 3):
        bad.write_bytes(data[:at])
        with pytest.raises(RecordingError, match="cut short"):
            read_recording(bad)
        bad.write_bytes(data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :])
        with pytest.raises(RecordingError):
            read_recording(bad)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"((RDC life))", "is not a recording"),
        (fmt.MAGIC + b"\3\0\0\0", "format 3, and this is 2; upgrade"),
        (fmt.join([zlib.compress(msgspec.msgpack.encode({"type": "header"}))]), "is damaged"),
        (None, "No such file"),
    ],
)
@pytest.mark.parametrize("command", ["why", "replay"])
def test_a_bad_file_gets_a_clear_message(write, posh, command, data, message):
    if data is not None:
        Path("bad").write_bytes(data)
    done = posh(command, "bad")
    assert (done.exit_code, message in done.stderr) == (1, True), done.stderr


def test_profile_counts_each_primitive(cook, posh):
    done = cook("((a (trigger ((clock 5 <))) stir)) ((b idle))", "", "--profile", "--json")
    calls = {one["name"]: one["calls"] for one in json.loads(done.stdout)["profile"]}
    assert calls == {"clock": 20, "stir": 5, "idle": 15, "upkeep": 20}
    assert re.search(r"explore +action +\d+", posh("play", "--world", "wumpus", "--profile").stdout)


def test_the_manuals_python_runs(write):
    page = (DOCS / "designers/recordings.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    assert Path("cave.replay").is_file()
