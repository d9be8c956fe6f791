"""Damaged scenarios, maps and rules."""

import json
import tomllib
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import Any

from .common import play, saved

_ROOT = Path(__file__).resolve().parents[2]
_SCENARIOS = [
    *sorted(_ROOT.glob("plans/scenarios/*.toml")),
    _ROOT / "tests/behaviours/rts/scenario/format-1.toml",
]
_MAPS = [*sorted(_ROOT.glob("tests/sim/rts/samples/map-*.toml")), _ROOT / "sim/rts/maps/terraces.toml"]
_RULES = sorted(_ROOT.glob("tests/sim/rts/samples/rules-*.toml"))
_NUMBERS = [0, 1, 2, -1, 0.5, 7, 127, 128, 255, 1000, 2**16, 2**31, -(2**31) - 1, 2**63 - 1, 1e300]
_PLAIN_NAMES = """
marine medic scv bunker dropship comsat_station refinery siege_tank_sieged spider_mine barracks larva egg
lurker hive overlord extractor zealot reaver scarab carrier archon pylon mineral_field stim_packs storm
stim zerg terran protoss main ramp third centre enemy_third passive random4 attack_move hold move attack
use deploy undeploy enter unload lay_mine lift land gather stop release train build research cancel 0:00
0:01 4:61 -0:05 99:99:99 nan
"""
_NAMES = [
    *_PLAIN_NAMES.split(),
    *("", " ", "x" * 3000, "../none", "\x1b[2J\0", "[/red]", "\U0001f41d"),
]
_KEYS = "kind count at time hp shields energy scatter do target ability upgrade start plan like made_by"
_ANYTHING: list[Any] = [True, False, [], {}, [[]], [1, 2], ["a"], *_NUMBERS[:4], *_NAMES[:2]]


def try_scenario(random: Random) -> bool:
    """Play the start of one damaged scenario. Returns whether it could be read."""
    _write_damaged(random, random.choice([*_SCENARIOS, *_SCENARIOS[-1:] * 3]))
    return play(scenario="case.toml", steps=200)


def try_map(random: Random) -> bool:
    """Play the start of a match on one damaged map. Returns whether it could be read."""
    _write_damaged(random, random.choice(_MAPS))
    return play("zergling_rush", "terran_rush", map="case.toml", steps=random.choice([40, 40, 1500]))


def try_rules(random: Random) -> bool:
    """Play the start of a match with one damaged file of rules. Returns whether it could be read."""
    _write_damaged(random, random.choice(_RULES))
    return play("zergling_rush", "terran_rush", rules="case.toml", steps=random.choice([40, 40, 1500]))


def _write_damaged(random: Random, file: Path) -> None:
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    for side in data.get("players", ()):
        if side.get("plan", "").endswith(".lap"):
            side["plan"] = str(file.parent / side["plan"])
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        holder, key = random.choice(list(_places(data)))
        if isinstance(holder, dict) and random.random() < 0.2:
            holder[random.choice(_KEYS.split())] = random.choice([*_NUMBERS, *_NAMES])
        elif len(data) > 1 and random.random() < 0.15:
            del holder[key]
        else:
            holder[key] = _altered(random, holder[key])
    text = "".join(f"{json.dumps(key)} = {_spelt(value)}\n" for key, value in data.items())
    Path("case.toml").write_bytes(saved(random, text))


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each table or list with each of its keys. Only some of a long list's are yielded."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder[:6]):
        yield holder, key
        if isinstance(value, list | dict):
            yield from _places(value)


def _altered(random: Random, value: Any) -> Any:
    if isinstance(value, bool | dict) or random.random() < 0.1:
        return deepcopy(random.choice(_ANYTHING))
    if isinstance(value, list):
        return deepcopy(random.choice([value[:1], value[1:], value[::-1], value * 2]))
    if isinstance(value, str):
        at = random.randint(0, len(value))
        drawn = value[:at] + random.choice("#.^=@+0") + value[at + 1 :]  # as in a row of a map
        return drawn if len(value) > 30 else random.choice(_NAMES)
    return random.choice([*_NUMBERS, value + 1, value - 1, value * 10])


def _spelt(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_spelt(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_spelt, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
