"""Recordings that are damaged under their checksums, as a faulty writer would leave them, or too large."""

import zlib
from functools import reduce
from math import inf, nan
from operator import getitem
from pathlib import Path
from random import Random

import msgspec
import pytest

from benchmarks.fuzz.recordings import try_recording
from posh_arena import play, read_recording
from posh_arena.recording import RecordingError
from posh_arena.recording import format as fmt

pytestmark = pytest.mark.usefixtures("empty_folder")

CLEARS_THE_SCREEN = "\x1b[2J"
HEADER, CHUNK, END = 0, 1, -1
WHY, REPLAY, GIF = ["why"], ["replay"], ["replay", "--gif", "m.gif"]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "m.replay"
    play(world="wumpus", seed=4, limit_seconds=8, replay=path)
    return path.read_bytes()


def damage(sound, place, value):
    records = [msgspec.msgpack.decode(zlib.decompress(one)) for one in fmt.split(sound, "")]
    holder = reduce(getitem, place[:-1], records)
    holder[place[-1]] = value(holder[place[-1]]) if callable(value) else value
    Path("m.replay").write_bytes(fmt.join(zlib.compress(msgspec.msgpack.encode(one)) for one in records))


@pytest.mark.parametrize(
    ("place", "value", "command", "cause"),
    [
        ((HEADER, "limit_seconds"), nan, ["replay", "--verify"], "time limit is nan"),
        ((HEADER, "view", "speed"), nan, REPLAY, "speed"),
        ((HEADER, "view", "terrain"), "swamp", REPLAY, "swamp"),
        ((HEADER, "deterministic"), "no", REPLAY, "deterministic"),
        ((END, "result", "game_seconds"), nan, REPLAY, "a time is missing or impossible"),
        ((END, "result", "game_seconds"), inf, REPLAY, "a time is missing or impossible"),
        ((END, "result", "winner"), 7, REPLAY, "of other players"),
        ((END, "result", "players"), lambda players: players * 3, REPLAY, "of other players"),
        (
            (END, "result", "players", 0, "details"),
            {"a": msgspec.msgpack.Ext(1, b"")},
            [*REPLAY, "--json"],
            "",
        ),
        ((CHUNK, "until_ms"), -inf, WHY, "a time is missing or impossible"),
        ((CHUNK, "events"), [{"seconds": nan, "player": 0, "text": ""}], REPLAY, "a time is missing"),
        ((CHUNK, "ticks", 0, "times_ms", 3), nan, WHY, "out of order"),
        ((CHUNK, "ticks", 0, "plan"), -1, WHY, "of no plan"),
        ((CHUNK, "ticks", 0, "logs", 0), lambda log: [*log, -1, True], WHY, "does not fit its plan"),
        ((CHUNK, "ticks", 0, "logs", 0), lambda log: [*log, 0], WHY, "does not fit its plan"),
        ((CHUNK, "plans", 0, "slots", 0, 0), "fired", [*WHY, "--at", "0"], "do not fit the plan"),
        ((CHUNK, "plans", 0), {"file": "", "text": "((AP a (b)))", "slots": [], "codes": []}, WHY, ""),
        ((CHUNK, "frames", "times_ms"), [], GIF, "a time is missing"),
        ((CHUNK, "frames", "rows", "shape", 2), 9, GIF, "wrong shape"),
        ((CHUNK, "frames", "looks", 0, "width"), inf, GIF, "measures inf"),
        ((CHUNK, "frames", "rows", "shape", 1), 2**31, REPLAY, "one record may unpack to at most"),
    ],
)
def test_damage_is_named(sound, posh, place, value, command, cause):
    damage(sound, place, value)
    done = posh(*command, "m.replay", color=True)
    assert (done.exit_code, "damaged" in done.stderr, cause in done.stderr) == (1, True, True), done.output


@pytest.mark.parametrize(
    ("place", "value", "options"),
    [
        ((HEADER, "world"), CLEARS_THE_SCREEN, ["--verify"]),
        ((HEADER, "players", 0, "name"), CLEARS_THE_SCREEN, []),
        ((END, "result", "reason"), CLEARS_THE_SCREEN, []),
        ((END, "result", "state_hash"), CLEARS_THE_SCREEN, ["--verify"]),
        ((END, "result", "players", 0, "figures"), {CLEARS_THE_SCREEN: 1}, []),
    ],
)
def test_control_characters_do_not_reach_the_terminal(sound, posh, place, value, options):
    damage(sound, place, value)
    assert "?[2J" in posh("replay", "m.replay", *options, color=True).output


def test_a_little_fuzzing(sound):
    assert {try_recording(Random(seed), sound) for seed in range(25)} == {True, False}


def test_a_match_that_fills_its_recording_keeps_what_fits(posh, monkeypatch):
    Path("idle.lap").write_text("((RDC life (drives ((rest idle)))))")
    monkeypatch.setattr(fmt, "MAX_BYTES", 40_000)
    done = posh("play", "idle.lap", "--world", "wumpus", "--replay", "m.replay")
    assert (done.exit_code, "may unpack to at most 40,000 bytes" in done.stderr) == (1, True)
    kept = read_recording("m.replay")
    assert 60 < kept.seconds < 600
    assert kept.problem.startswith("the recording is full at")

    # The arrays count, though they are not restored until they are looked at.
    plain = sum(len(zlib.decompress(one)) for one in fmt.split(Path("m.replay").read_bytes(), ""))
    monkeypatch.setattr(fmt, "MAX_BYTES", plain)
    with pytest.raises(RecordingError, match="too large or damaged: a recording may unpack"):
        read_recording("m.replay")
    monkeypatch.setattr(fmt, "MAX_BYTES", 100)
    with pytest.raises(RecordingError, match="it is over the limit of 100 bytes"):
        read_recording("m.replay")


def test_a_record_is_not_unpacked_past_the_limit(monkeypatch):
    monkeypatch.setattr(fmt, "MAX_RECORD_BYTES", 1000)
    Path("m.replay").write_bytes(fmt.join([zlib.compress(bytes(10**6))]))
    with pytest.raises(RecordingError, match="one record may unpack to at most 1,000 bytes"):
        read_recording("m.replay")
