"""Fuzzes the readers of plans and recordings. Each damaged file must be read, or get one of our errors.

python benchmarks/fuzz.py plans --seconds 60
python benchmarks/fuzz.py recordings --first 417 --cases 1    # one case again, with its traceback
"""

import argparse
import faulthandler
import re
import tempfile
import time
import traceback
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, suppress
from functools import cache
from math import inf, nan
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import typer.main
from msgspec.structs import replace
from typer.testing import CliRunner

from plans import shipped
from posh import RUNNING, Agent, Library, PlanError, load_plan
from posh.plan.format.formatter import format_plan
from posh_arena import Why, read_recording
from posh_arena.match.build import build_match
from posh_arena.match.config import MatchConfig
from posh_arena.match.model import Call, Order, Swap
from posh_arena.recording import RecordingError, record_match
from posh_arena.recording import format as fmt
from posh_cli.main import app

HANG_SECONDS = 120  # of the wall clock, for one case
_WORD = re.compile(r'"[^"]*"|[(),]|[^\s(),]+|\s+')
# Between them, these have every form that the shipped plans may lack.
_USED = "; lap: 2\n((const $n 2) (const $far 9.5) (AP fetch vars($what=wood) (go($far) take($what, n=$n))))"
_VERSION_2 = """\
; lap: 2
((use "used.lap")
 (const $n 3)
 (AP trip vars($to, $pace=$n) (go($to, pace=$pace) (or (lost) (tired 2 >)) fetch("dry wood") keep($to)))
 (C keep vars($kind) (goal ((count($kind) $n >=)))
   (elements ((more (trigger ((not (and (busy) (count($kind) room() <))))) trip($kind) 2)) ((wait idle))))
 (RDC life (drives ((open trip(inn, pace=1.5) (seconds 1) once "A note.")) ((rest keep(true))))))
"""
_YAPOSH = """\
; A guard.
((documentation "a" "b\\n" "c")
 (AP trip vars($to="inn") (my.Walk($to, $pace=$pace) pick my.Knock))
 (C pick (elements ((near (trigger (my.Near (range('my.Unit.FOE) 2.5 <))) stay 3) (far my.Walk 0))))
 (AD stay ((goal ((relieved nil ==))) (my.Watch($to))))
 (DC life (goal nil) (drives ((go nil trip("mill", $pace=2) (hz 2)) (rest pick)))))
"""
_WORDS = (
    "( ) (( )) () \" ' ; # nil NIL C AP RDC SDC goal trigger drives elements documentation idle "
    "0,5 -1e999 1e-999 nan inf 1_0 0x1 .5. = != >= é ² ٣ İ ß “ ” \u2019 \u22121 $x "
    "$ or AND not once vars const use , f() f(a,1) f(k=$x) f(, vars($x=1) AD a.b.c"
)
_NUMBER_TOKENS = [
    "0",
    "-0.0",
    "-1",
    ".5",
    "1e-320",
    "1e308",
    "1e999",
    "9" * 30,
    "9" * 400,
    "9" * 5000,
    "nil",
    '"a\nb"',
]
_SNIPPETS = [
    *_WORDS.split(),
    *_NUMBER_TOKENS,
    *("(const $x 1)", "(use passive)", '(use "case.lap")', '(use "")', "(not (succeed))", "(or " * 40),
    *("(hz 0)", "(pm 1e-320)", "(hours 1e308)", "(seconds -1)", "(ticks nil)"),
    *("\0", "\r", "\f", "\x1b[2J", "\x85", "\xa0", "\u2028", "\u200b", "\ufeff", "\U0001f41d", "(" * 150),
    *("\n; lap: 2\n", "\n; world: maze\n", "\n; world: ../x\n", "\n; parameter: A.b = 1e999 2\n"),
]
_NUMBERS = [0, 1, 2, -1, 7, 255, 2**16, 2**31, -(2**31) - 1, 2**63 - 1, 2**64 - 1]
_EDGE_CASES: dict[type, list[Any]] = {
    int: _NUMBERS,
    float: [*_NUMBERS, nan, inf, -inf, 1e300, -1e300, 1e-300, 0.5],
    str: ["", " ", "x" * 3000, "é\U0001f41d", "\x1b[2J\0\n", "[/red]", "{}", "#12345678", "sensed", "fired"],
    bytes: [b"", b"\0" * 4, b"\xff" * 64],
    bool: [True, False],
}
_ANYTHING: list[Any] = [None, True, 0, nan, "", b"", [], {}, [[]], ["a", True], msgspec.msgpack.Ext(1, b"")]


def posh(*arguments: str) -> int:
    """Run a command and return its exit status. It must not raise, or print a file's control characters."""
    done = CliRunner().invoke(app, arguments, catch_exceptions=False, color=True)
    assert "\x1b[2J" not in done.output, f"posh {arguments[0]} would clear the screen"
    return done.exit_code


def damaged_plan(random: Random) -> bytes:
    """The bytes of a plan with a few random changes, in a random encoding."""
    texts = [path.read_text(encoding="utf-8") for path in shipped().values()]
    texts = [min(random.sample(texts, 2), key=len) for _ in range(4)] + [_VERSION_2] * 3 + [_YAPOSH]
    words, others = (_WORD.findall(text) for text in random.sample(texts, 2))
    for _ in range(random.choice([1, 1, 1, 2, 3, 8])):
        at, there = random.randrange(len(words)), random.randrange(len(others))
        numbers = [place for place, one in enumerate(words) if one[0].isdigit()]
        if numbers and random.random() < 0.3:  # like for like, which gets past the grammar
            words[random.choice(numbers)] = random.choice(_NUMBER_TOKENS)
        elif random.random() < 0.6:
            at = random.choice([place for place, one in enumerate(words) if one[0].isalnum()] or [at])
            words[at] = random.choice([*_SNIPPETS, *random.choices(words, k=len(_SNIPPETS))])
        else:
            pieces = [" "], [random.choice(_SNIPPETS)], others[there : there + random.randint(1, 40)]
            words[at : at + random.choice([0, 1, 1, 5, 30])] = random.choice(pieces)
    encoding = random.choice([*["utf-8"] * 6, "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
    data = "".join(words).encode(encoding, "replace")
    return _flipped(random, data) if random.random() < 0.1 else data


def try_plan(random: Random) -> bool:
    """Check, import, show, format and run one damaged plan. Returns whether it could be read."""
    Path("used.lap").write_text(_USED, encoding="utf-8")
    Path("case.lap").write_bytes(damaged_plan(random))
    posh("check", "case.lap", *random.choice([[], [], ["--json"]]))
    if posh("import", "case.lap", "-o", "imported.lap") == 0:
        Path("imported.lap").replace("case.lap")
        load_plan("case.lap")
    try:
        plan = load_plan("case.lap")
    except PlanError:
        return False
    assert posh("show", "case.lap") == posh("fmt", "case.lap") == 0, "it loads, but is not shown or formatted"
    again = load_plan("case.lap")
    assert format_plan(again) == again.text, "formatting twice differs from once"
    assert len(again.comments) >= len(plan.comments), "formatting lost a comment"
    names = set(re.findall(r"[\w-]+", plan.text))
    readings = [True, False, 0, 3, 1e9, None, "red"]
    senses = dict.fromkeys(names, lambda *_, **__: random.choice(readings))
    actions = dict.fromkeys(names, lambda *_, **__: random.choice([*readings, RUNNING]))
    with suppress(PlanError):
        agent = Agent(plan, Library(senses, actions), on_warning=lambda _: None)
        for tick in range(20):
            agent.tick(tick * 500)
    return True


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
        return _flipped(random, valid)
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
            return _flipped(random, value)
        if isinstance(value, str):
            return _flipped(random, value.encode()).decode(errors="replace")
        if type(value) in (int, float) and abs(value) < 2**62:
            return value + random.choice([-1, 1, -2 * value, 1000])
    return random.choice(_EDGE_CASES.get(type(value), _ANYTHING))


def _flipped(random: Random, data: bytes) -> bytes:
    at = random.randrange(len(data))
    return data[:at] + random.randbytes(1) + random.choice([data[at + 1 :]] * 3 + [data[at:], b""])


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


def main() -> None:
    readers: dict[str, Callable[[Random], bool]] = {"plans": try_plan, "recordings": try_recording}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=readers)
    parser.add_argument("--seconds", type=float, default=60, help="of processor time, at most")
    parser.add_argument("--cases", type=int, default=10**9, help="at most")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()

    counts, places = Counter[str](), set()
    # Building the commands afresh for each call would take most of the time.
    typer.testing._get_command = cache(typer.main.get_command)  # type: ignore[attr-defined]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if options.what == "recordings":
            valid_recordings()
        stop = time.process_time() + options.seconds
        for seed in range(options.first, options.first + options.cases):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                counts["read" if readers[options.what](Random(seed)) else "refused"] += 1
            except Exception as error:
                counts["failed"] += 1
                last = traceback.extract_tb(error.__traceback__)[-1]
                if (place := (last.filename, last.lineno, type(error))) not in places:
                    places.add(place)
                    print(
                        f"Seed {seed}: {traceback.format_exc(None if options.cases == 1 else -3)}", flush=True
                    )
            if time.process_time() > stop:
                break
    print(
        f"{counts.total():,} cases:",
        ", ".join(f"{counts[one]:,} {one}" for one in ("read", "refused", "failed")),
    )
    raise SystemExit(bool(counts["failed"]))


if __name__ == "__main__":
    main()
