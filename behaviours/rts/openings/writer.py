"""Writes an opening as a pattern, or as a whole plan that plays it and then goes on."""

import re
from typing import NamedTuple

from behaviours.rts.openings.steps import Opening
from behaviours.rts.primitives.factories import in_words
from posh.diagnostics import listed
from sim.rts.rules.model import Rules

_WIDTH = 110
_RUSH_WORKERS = (
    16  # an opening that makes soldiers, on one base and with no more workers than this, is a rush
)
_USUAL_ATTACK = 30  # supply


class _Basics(NamedTuple):
    """What a race falls back on: a soldier that needs no gas, and a building that detects."""

    soldier: str
    detector: str


_BASICS = {
    "zerg": _Basics("zergling", "spore_colony"),
    "terran": _Basics("marine", "missile_turret"),
    "protoss": _Basics("zealot", "photon_cannon"),
}
# What an opening that makes no soldiers is heading for, by its buildings. The later ones say more.
_AIMS = {
    "hydralisk_den": "hydralisk",
    "lurker_aspect": "lurker",
    "spire": "mutalisk",
    "factory": "vulture",
    "machine_shop": "siege_tank",
    "starport": "wraith",
    "cybernetics_core": "dragoon",
    "templar_archives": "dark_templar",
}


def pattern_of(opening: Opening, indent: str = "") -> str:
    """Return the text of an opening's pattern, with each `workers_to` at the start of a line."""
    rows: list[list[str]] = []
    for step in opening.steps:
        if not rows or step.action == "workers_to":
            rows.append([])
        rows[-1].append(str(step))
    body = f"\n{indent}   ".join(line for row in rows for line in _wrapped(row, _WIDTH - len(indent) - 5))
    return f"{indent}(AP {name_of(opening)}\n{indent}  ({body}))"


def _wrapped(parts: list[str], width: int) -> list[str]:
    """Return lines that hold as many whole parts as fit."""
    lines = parts[:1]
    for part in parts[1:]:
        if len(lines[-1]) + len(part) < width:
            lines[-1] += f" {part}"
        else:
            lines.append(part)
    return lines


def name_of(opening: Opening) -> str:
    """Return a name for an opening's pattern that the language allows, and that no primitive has."""
    words = re.findall(r"[a-z0-9]+", opening.name.lower())[:6]
    return "-".join(["opening", *(word for word in words if word != "opening")] if words else ["build-order"])


def plan_of(opening: Opening, rules: Rules) -> str:
    """Return the text of a plan that plays an opening once, and then makes more of the same army."""
    race, basics = rules.races[opening.race], _BASICS[opening.race]
    soldiers = _soldiers_of(opening, rules, basics.soldier)
    force = sum(rules.units[name].supply * max(opening.made[name], 0) for name in soldiers)
    is_rush = opening.attacks or (
        force and opening.made[race.worker] <= _RUSH_WORKERS and not opening.made[race.depot]
    )
    attack_at = (
        max(int(force), 3)
        if is_rush
        else max(min(int(force), _USUAL_ATTACK), 12)
        if force >= 10
        else _USUAL_ATTACK
    )
    title = (
        "".join(char for char in opening.name if char.isprintable() and char not in '"\\')
        or "Imported opening"
    )
    army = listed([in_words(name) for name in soldiers])
    stops_gas = bool(opening.gas_limit) and not any(rules.units[name].gas for name in soldiers)
    constants = {
        "attack_at": (attack_at, "supply of soldiers, at which the army sets out"),
        "workers": (44, "the most that are made"),
    }
    drives = [
        *_reactions(opening, rules, basics),
        *[_drive("enough-gas", [f"(gas_count {opening.gas_limit} >=)"], "gas_workers(0)", "once")]
        * stops_gas,
        "",
        "; With no period, the opening holds back every drive below it until it is over.",
        f"((opening {name_of(opening)} once))",
        "",
        *_economy(opening, rules, soldiers),
        "",
        *_army(rules, soldiers),
    ]
    lines = [
        "; lap: 2",
        "; world: rts",
        "(",
        f'  (documentation "{title[:70]}" ""',
        f'    "The opening, and then bases and an army: {army}.")',
        "",
        *(
            f"  (const ${name} {value})" + f"  ; {note}" * bool(note)
            for name, (value, note) in constants.items()
        ),
        "",
        pattern_of(opening, "  "),
        "",
        "  (RDC life (goal ((game_over)))",
        "    (drives",
        *(f"      {line}" if line else "" for drive in drives for line in drive.split("\n")),
        "    )",
        "  )",
        ")",
    ]
    return "\n".join(lines) + "\n"


def _soldiers_of(opening: Opening, rules: Rules, basic: str) -> list[str]:
    """Return the kinds for the army, dearest in gas first. The last needs no gas."""
    kinds = rules.units
    made = [
        name for name in opening.made if name in kinds and kinds[name].role == "unit" and kinds[name].supply
    ]
    aims = [unit for item, unit in _AIMS.items() if opening.made[item]][-1:]
    fighters = [name for name in made if kinds[name].armed and name != basic]
    ranked = sorted(dict.fromkeys([*made, *([] if fighters else aims)]), key=lambda name: -kinds[name].gas)
    return [*(name for name in ranked if name != basic), basic]


def _drive(label: str, conditions: list[str], target: str, timing: str = "(seconds 1)") -> str:
    trigger = f"(trigger ({' '.join(conditions)}))" if conditions else ""
    parts = [part for part in (trigger, f"{target} {timing}".strip()) if part]
    line = f"(({label} {' '.join(parts)}))"
    if len(line) <= _WIDTH - 6:
        return line
    wrapped = "\n            ".join(_wrapped(conditions, _WIDTH - 20))
    return f"(({label}\n  (trigger ({wrapped}))\n  {parts[-1]}))"


def _reactions(opening: Opening, rules: Rules, basics: _Basics) -> list[str]:
    """Return the drives that may interrupt the opening."""
    soldier = rules.units[basics.soldier]
    ready = ["(not (is_attacking))", "(not (is_retreating))", "(found_enemy_base)"]
    return [
        "; These come before the opening: scouting, the army's stance, and defence.",
        *[_drive("scout", [f"(shown_supply_used {opening.scout_at} >=)"], "scout_drone", "once")]
        * bool(opening.scout_at),
        _drive(
            "find-enemy",
            ["(not (found_enemy_base))", "(or (game_minutes 3 >=) (shown_force_size 1 >=))"],
            "scout_drone",
            "(seconds 30)",
        ),
        _drive(
            "attack",
            [
                *ready,
                "(shown_force_size $attack_at >=)",
                "(or (army_advantage 100 >=) (shown_supply_used 180 >=))",
            ],
            "attack",
        ),
        _drive("fall-back", ["(is_attacking)", "(losing_fight)", "(shown_supply_used 170 <)"], "defend"),
        _drive("call-workers", ["(threat_at_bases 1.5 >=)"], "defend_with_workers"),
        _drive(
            "emergency",
            ["(threat_at_bases 2 >=)", f"(finished({(*soldier.requires, soldier.made_by)[0]}) 1 >=)"],
            f"make({basics.soldier})",
        ),
        _drive(
            "detection",
            ["(enemy_has_cloak)", f"(count({basics.detector}) 1 <)"],
            f"make({basics.detector})",
        ),
    ]


def _economy(opening: Opening, rules: Rules, soldiers: list[str]) -> list[str]:
    race = rules.races[opening.race]
    worker, uses_gas = race.worker, any(rules.units[name].gas for name in soldiers)
    room = [f"(count({worker}) $workers <)", "(worker_room 0 >)"]
    if race.larvae:  # workers and soldiers come from the same larvae
        first = max(opening.made[worker], 9)
        room.append(f"(or (count({worker}) {first} <) (and (shown_force_size 8 >=) (army_advantage 80 >=)))")
    stopped_gas = any(step.action == "gas_workers" for step in opening.steps)
    tight = ["(shown_supply_used 185 <)", "(shown_supply_expected 12 <)"]
    tight.append("(or (shown_supply_used 40 >=) (shown_supply_expected 4 <))")
    drives = [
        "; Afterwards. Each `make` keeps its price from the drives below it.",
        _drive("supply", tight, f"make({race.supplier})"),
        _drive("back-to-gas", [], "gas_workers(9)", "once") if stopped_gas and uses_gas else None,
        _drive("workers", room, f"make({worker})"),
        _drive(
            "expand",
            [
                "(worker_room 2 <)",
                "(expansion_count 3 <)",
                "(shown_force_size 10 >=)",
                "(threat_at_bases 0 =)",
            ],
            f"make({race.depot})",
            "(seconds 2)",
        ),
        _drive(
            "more-gas",
            ["(not (has_extractor_saturation))", f"(count({worker}) 14 >=)", "(gas_count 200 <)"],
            f"make({race.refinery})",
            "(seconds 2)",
        )
        if uses_gas
        else None,
    ]
    return [drive for drive in drives if drive]


def _army(rules: Rules, soldiers: list[str]) -> list[str]:
    race, drives = rules.races[rules.race_of(soldiers[0]) or ""], []
    makers = dict.fromkeys(rules.units[name].made_by or "" for name in soldiers)
    buildings = [maker for maker in makers if rules.units[maker].role == "building"]
    for name in buildings or [race.depot]:
        kind = rules.units[name]
        spare = [
            "(mineral_count 350 >=)",
            *[f"(gas_count {2 * kind.gas} >=)"] * bool(kind.gas),
            f"(count({name}) 8 <)",
        ]
        target = f"make({name}, at=main)" if kind.depot else f"make({name})"
        drives.append(_drive(f"another-{name.replace('_', '-')}", spare, target, "(seconds 3)"))
    for name in soldiers[:-1]:
        kind = rules.units[name]
        conditions = [f"(gas_count {kind.gas} >=)"] * bool(kind.gas)
        if not (kind.ground_weapon or kind.deploys_as):  # an army of these alone could not win
            conditions.append(f"(count({name}) 4 <)")
        drives.append(_drive(name.replace("_", "-"), conditions, f"make({name})"))
    return [*drives, _drive(soldiers[-1], [], f"make({soldiers[-1]})", "")]
