"""Reads a scenario file, and checks all of it that does not depend on the map."""

from collections import Counter
from collections.abc import Collection, Iterator
from math import isfinite
from typing import Any

from msgspec.structs import replace

from behaviours.rts.scenario.format import (
    MAX_COUNT,
    MAX_SECONDS,
    ORDER_KEYS,
    Group,
    Order,
    Scenario,
    Side,
    Time,
    Where,
)
from behaviours.rts.terrain.places import PLACES
from posh.timefmt import format_time
from sim.config import FileError, KeyProblem, convert, read_tables, suggest
from sim.rts.rules.model import Kind, Rules
from sim.rts.rules.naming import unknown_name_message

_MAX_BYTES = 500_000
_MAX_PROBLEMS = 20
_PATH_KEYS = "map", "plan"
_ROLES = "unit", "worker", "building"


def read_scenario(file: str, data: bytes, rules: Rules) -> Scenario:
    """Return the scenario in a file's contents, with each race that its units imply. Raises FileError."""
    if len(data) > _MAX_BYTES:
        raise FileError(file, ("", f"it is larger than the limit of {_MAX_BYTES:,} bytes"))
    scenario = convert(file, _with_plain_names(read_tables(file, data)), Scenario)
    if len(scenario.players) != 2:
        cause = f"there must be two [[players]] tables, not {len(scenario.players)}"
        raise FileError(file, ("players", cause))
    sides = tuple(replace(side, race=side.race or _implied_race(side, rules)) for side in scenario.players)
    scenario = replace(scenario, players=sides)
    if problems := [one for one, _ in zip(_problems(scenario, rules), range(_MAX_PROBLEMS), strict=False)]:
        raise FileError(file, *problems)
    return scenario


def order_problems(order: Order, race: str | None, rules: Rules) -> Iterator[KeyProblem]:
    """Yield what is wrong with an order for a player of a race, apart from its time."""
    if order.do not in ORDER_KEYS:
        yield "do", _unknown("order", order.do, ORDER_KEYS)
        return
    (needed, optional), given = ORDER_KEYS[order.do], order.given()
    yield from ((key, f"the order '{order.do}' needs this key") for key in needed if key not in given)
    for key in given:
        if key not in needed + optional:
            yield key, f"the order '{order.do}' takes only {', '.join(('time', *needed, *optional))}"
    if order.do == "cancel" and (order.kind is None) == (order.upgrade is None):
        yield "kind", "the order 'cancel' needs either this key or upgrade"
    yield from _keyed("at", _place_problem(order.at))
    if order.kind is not None:
        problem = _kind_problem(order.kind, race, rules)
        yield from _keyed("kind", problem or _role_problem(order, rules.units[order.kind], rules))
    if order.target is not None:
        problem = _kind_problem(order.target, None if order.do in ("attack", "use") else race, rules)
        if order.do == "gather" and not problem and not rules.units[order.target].refinery:
            problem = "give a refinery's kind for gas, or leave this out for minerals"
        yield from _keyed("target", problem)
    if order.upgrade is not None:
        yield from _keyed("upgrade", _upgrade_problem(order.upgrade, race, rules))
    if order.ability is not None:
        kinds = (kind for kind in rules.units.values() if race in (None, kind.race))
        aims = {name: rules.abilities[name].aim for kind in kinds for name in kind.abilities}
        known = sorted(name for name, aim in aims.items() if aim not in ("passive", "work"))
        if order.ability not in known:
            yield "ability", _unknown(f"{race or ''} ability".strip(), order.ability, known)
            return
        for key, needing in ("at", ("place", "anywhere")), ("target", ("unit",)):
            if (key in given) != (aims[order.ability] in needing):
                yield key, f"{order.ability} {'does not take' if key in given else 'needs'} this key"


def can_be_given(kind: Kind) -> bool:
    """Return whether a kind can be put on the map for a player: a unit, a mine, or a building that stands."""
    is_mine = kind.role == "munition" and not kind.made_by
    return (kind.role in _ROLES or is_mine) and not kind.lifted


def health_problems(group: Group, kind: Kind) -> Iterator[KeyProblem]:
    """Yield each of a group's hit points, shields and energy that is more than its kind can have."""
    for key in "hp", "shields", "energy":
        if (value := getattr(group, key)) and value > (most := getattr(kind, key)):
            yield key, f"the {group.kind} has at most {most}, not {value}"


def _with_plain_names(value: Any, key: str = "") -> Any:
    """Return parsed TOML with its names as the rules spell them: `Siege Tank` is `siege_tank`."""
    if isinstance(value, dict):
        return {name: _with_plain_names(entry, name) for name, entry in value.items()}
    if isinstance(value, list):
        return [_with_plain_names(entry, key) for entry in value]
    if isinstance(value, str) and key not in (*_PATH_KEYS, "time", "clock", "limit"):
        return "_".join(value.lower().replace("-", " ").split())
    return value


def _implied_race(side: Side, rules: Rules) -> str | None:
    names = [*(group.kind for group in side.units), *side.upgrades]
    names += [name for order in side.orders if (name := order.kind or order.upgrade)]
    return next(filter(None, (_race_of(name, rules) for name in names)), None)


def _race_of(name: str, rules: Rules) -> str | None:
    return rules.race_of(name) if name in rules.units or name in rules.upgrades else None


def _problems(scenario: Scenario, rules: Rules) -> Iterator[KeyProblem]:
    if problem := _time_problem(scenario, scenario.clock, 0):
        yield "clock", problem
        return
    start = scenario.seconds(None)
    if scenario.limit is not None:
        problem = _time_problem(scenario, scenario.limit, 0)
        if not problem and scenario.seconds(scenario.limit) <= start:
            problem = f"it must be after the start, at {format_time(start)}"
        yield from _keyed("limit", problem)
    for number, side in enumerate(scenario.players):
        for key, cause in _side_problems(scenario, side, rules):
            yield f"players[{number}].{key}", cause


def _side_problems(scenario: Scenario, side: Side, rules: Rules) -> Iterator[KeyProblem]:
    race, start = side.race, scenario.seconds(None)
    if race is not None and race not in rules.races:
        yield "race", _unknown("race", race, rules.races)
        return
    total = sum(group.count for group in side.units)
    if total > MAX_COUNT:
        yield "units", f"a player may be given at most {MAX_COUNT:,} units and buildings, not {total:,}"
    if not (total or side.start):
        yield "units", "a player with start = false needs at least one unit or building"
    for name, levels in Counter(side.upgrades).items():
        problem = _upgrade_problem(name, race, rules)
        if not problem and levels > (most := len(rules.upgrades[name].further_levels) + 1):
            problem = f"'{name}' is listed {levels} times, and its highest level is {most}"
        yield from _keyed(f"upgrades[{side.upgrades.index(name)}]", problem)
    for index, group in enumerate(side.units):
        problem = _kind_problem(group.kind, race, rules)
        found = [("kind", problem)] if problem else [*health_problems(group, rules.units[group.kind])]
        found += _keyed("at", _place_problem(group.at))
        found += _keyed("time", _time_problem(scenario, group.time, start))
        yield from ((f"units[{index}].{key}", cause) for key, cause in found)
    for index, order in enumerate(side.orders):
        found = [*order_problems(order, race, rules)]
        found += _keyed("time", _time_problem(scenario, order.time, start))
        yield from ((f"orders[{index}].{key}", cause) for key, cause in found)


def _time_problem(scenario: Scenario, time: Time | None, earliest: int) -> str | None:
    try:
        seconds = scenario.seconds(time)
    except ValueError as error:
        return str(error)
    if seconds > MAX_SECONDS:
        return f"it is past the limit of {MAX_SECONDS // 3600} hours"
    return f"it is before the clock starts, at {format_time(earliest)}" if seconds < earliest else None


def _place_problem(at: Where | None) -> str | None:
    if isinstance(at, str) and at not in PLACES:
        return _unknown("place", at, PLACES) + ("" if suggest(at, PLACES) else ", or tiles, as in [59, 64]")
    return "tiles must be finite numbers" if isinstance(at, tuple) and not all(map(isfinite, at)) else None


def _kind_problem(name: str, race: str | None, rules: Rules) -> str | None:
    if name not in rules.units:
        return unknown_name_message("kind", name, rules)
    if not can_be_given(rules.units[name]):
        return f"the {name} is not a unit or a building that a player can be given"
    return _race_problem(name, race, rules)


def _upgrade_problem(name: str, race: str | None, rules: Rules) -> str | None:
    known = name in rules.upgrades
    return _race_problem(name, race, rules) if known else unknown_name_message("upgrade", name, rules)


def _race_problem(name: str, race: str | None, rules: Rules) -> str | None:
    own = _race_of(name, rules)
    return None if race in (None, own) else f"'{name}' is {own}, and this player is {race}"


def _role_problem(order: Order, kind: Kind, rules: Rules) -> str | None:
    is_built = kind.role == "building" and rules.units[kind.made_by or ""].role == "worker"
    if order.do == "build" and kind.role != "building":
        return f'the {order.kind} is not a building, so write do = "train"'
    if order.do == "train" and (is_built or kind.mode_of):
        return f"the {order.kind} is not trained" + (', so write do = "build"' if is_built else "")
    if order.do in ("attack_move", "move", "hold") and kind.role == "building":
        return f"the {order.kind} is a building, which fights without an order"
    if kind.role == "munition":
        return f"the {order.kind} takes no orders"
    if order.do in ("lift", "land") and not kind.lifts:
        return f"the {order.kind} cannot lift off"
    if order.do == "gather" and kind.role != "worker":
        return "only workers gather"
    return None


def _unknown(what: str, word: str, known: Collection[str]) -> str:
    return f"there is no {what} called '{word}'" + (suggest(word, known) or f"; use {', '.join(known)}")


def _keyed(key: str, problem: str | None) -> list[KeyProblem]:
    return [(key, problem)] if problem else []
