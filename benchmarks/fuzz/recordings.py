"""Damaged recordings."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import inf, nan
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from msgspec.structs import replace

from posh_arena import Why, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Order, Swap
from posh_arena.recording import RecordingError, record_match
from posh_arena.recording import format as fmt

from .common import flipped, posh

_NUMBERS = [0, 1, 2, -1, 7, 255, 2**16, 2**31, -(2**31) - 1, 2**63 - 1, 2**64 - 1]
_EDGE_CASES: dict[type, list[Any]] = {
    int: _NUMBERS,
    float: [*_NUMBERS, nan, inf, -inf, 1e300, -1e300, 1e-300, 0.5],
    str: ["", " ", "x" * 3000, "é\U0001f41d", "\x1b[2J\0\n", "[/red]", "{}", "#12345678", "sensed", "fired"],
    bytes: [b"", b"\0" * 4, b"\xff" * 64],
    bool: [True, False],
}
_ANYTHING: list[Any] = [None, True, 0, nan, "", b"", [], {}, [[]], ["a", True], msgspec.msgpack.Ext(1, b"")]


@cache
def valid_recordings() -> list[bytes]:
    """Recordings that between them have interventions, agents for units, rays, headings and fog."""
    cave = build_match(MatchConfig(world="wumpus", seed=4, limit_seconds=12))
    interventions = (
        Order({"do": "turn_left"}, seconds=1),
        Call("climb", seconds=6),
        Swap(cave.contenders[0].text.replace("RDC", "SRDC"), seconds=3),
    )
    matches = [
        replace(cave, interventions=interventions),
        *(build_match(MatchConfig(world=name, limit_seconds=1.5)) for name in ("maze", "gather")),
        build_match(MatchConfig("zergling_rush", "passive", limit_seconds=2)),
    ]
    files = []
    for match in matches:
        record_match(match, "valid.replay")
        files.append(Path("valid.replay").read_bytes())
    return files


def damaged_recording(random: Random, valid: bytes) -> bytes:
    """A recording with a few random changes, mostly with valid checksums, as a faulty writer leaves it."""
    if random.random() < 0.03:
        return flipped(random, valid)
    records = [msgspec.msgpack.decode(zlib.decompress(one)) for one in fmt.split(valid, "")]
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        # Each field is as likely as any other, however many items it has.
        fields: dict[tuple[object, ...], list[tuple[Any, Any]]] = {}
        for field, holder, key in _places(records, ()):
            fields.setdefault(field, []).append((holder, key))
        holder, key = random.choice(random.choice(list(fields.values())))
        holder[key] = _altered(random, holder[key])
    return fmt.join(zlib.compress(msgspec.msgpack.encode(one), 1) for one in records)


def _places(holder: Any, field: tuple[object, ...]) -> Iterator[tuple[tuple[object, ...], Any, Any]]:
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        named = isinstance(key, str) and not {"figures", "details", "colours"} & {*field}
        yield (inner := (*field, key if named else type(value))), holder, key
        if isinstance(value, list | dict):
            yield from _places(value, inner)


def _altered(random: Random, value: Any) -> Any:
    if value is None or random.random() < 0.1:
        return random.choice(_ANYTHING)
    if isinstance(value, dict):
        return {key: one for key, one in value.items() if random.random() < 0.8}
    if isinstance(value, list):
        at = random.randint(0, len(value))
        return random.choice([[], value[:at], value[at:], value[::-1], value + value[at:], value[:1] * 3])
    if value and random.random() < 0.4:
        if isinstance(value, bytes):
            return flipped(random, value)
        if isinstance(value, str):
            return flipped(random, value.encode()).decode(errors="replace")
        if type(value) in (int, float) and abs(value) < 2**62:
            return value + random.choice([-1, 1, -2 * value, 1000])
    return random.choice(_EDGE_CASES.get(type(value), _ANYTHING))


def try_recording(random: Random, valid: bytes | None = None) -> bool:
    """Read, explain and replay one damaged recording. Returns whether it could be read."""
    valid = valid or random.choice([*valid_recordings(), *valid_recordings()[:1] * 3])
    Path("case.replay").write_bytes(damaged_recording(random, valid))
    try:
        recording = read_recording("case.replay")
    except RecordingError:
        return False
    for seconds in (*recording.frame_times[:3], recording.seconds):
        with suppress(RecordingError):
            recording.frame_at(seconds)
    names: list[str] = []
    for player, agent in recording.agents[:3]:
        with suppress(RecordingError):
            why = Why(recording, player, agent)
            names = names or [one.name for one in why.overview().elements]
            for number in range(min(len(recording.tick_times(player, agent)), 15)):
                why.tick(number)
    element, when = random.sample(names, min(len(names), 1)), ["--at", str(random.randint(0, 4))]
    for question in [], random.choice([element, when, element + when]):
        posh("why", "case.replay", *question, *random.choice([[], [], ["--json"]]))
    posh("replay", "case.replay")
    posh("replay", "case.replay", *random.choice([["--json"], ["--json", "--gif", "case.gif"], ["--verify"]]))
    return True
