"""Writes an opening as a pattern, or as a whole plan that plays it and then goes on."""

import re
from textwrap import dedent
from typing import NamedTuple

from behaviours.rts.openings.steps import Opening
from behaviours.rts.primitives.factories import in_words
from posh.diagnostics import listed
from posh.plan.format.formatter import format_text
from sim.rts.rules.model import Rules

_RUSH_WORKERS = 16  # an opening with soldiers, one base and no more workers than this is a rush
_USUAL_ATTACK, _LEAST_ATTACK = 30, 12  # supply
_TECH_WORKERS = 20  # at which an opening that has no tech of its own goes on to some


class _Basics(NamedTuple):
    """What a race falls back on: a soldier that needs no gas, one that does, and a building that detects."""

    soldier: str
    second: str
    detector: str


_BASICS = {
    "zerg": _Basics("zergling", "hydralisk", "spore_colony"),
    "terran": _Basics("marine", "siege_tank", "missile_turret"),
    "protoss": _Basics("zealot", "dragoon", "photon_cannon"),
}
# What an opening that makes no such soldiers is heading for, by its tech. The later ones say more.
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


def pattern_of(opening: Opening) -> str:
    """Return the text of an opening's pattern, in the canonical layout."""
    text = format_text(
        f"; lap: 2\n((AP {_name_of(opening)} ({' '.join(map(str, opening.steps))})))", opening.name
    )
    return dedent("\n".join(text.splitlines()[2:-1]))


def plan_of(opening: Opening, rules: Rules) -> str:
    """Return the text of a plan that plays an opening once, and then makes more of the same army."""
    return format_text(_PlanWriter(opening, rules).text(), opening.name)


def _name_of(opening: Opening) -> str:
    """Return a name for an opening's pattern that the language allows, and that no primitive has."""
    words = [word[:20] for word in re.findall(r"[a-z0-9]+", opening.name.lower())[:4] if word != "opening"]
    return "-".join(["opening", *words]) if words else "build-order"


class _PlanWriter:
    """Writes the drives above an opening, and those that take over from it."""

    def __init__(self, opening: Opening, rules: Rules) -> None:
        self._opening, self._kinds, made = opening, rules.units, opening.made
        self._race, self._basics = rules.races[opening.race], _BASICS[opening.race]
        kinds, basic = rules.units, self._basics.soldier
        soldiers = [
            name for name in made if name in kinds and kinds[name].role == "unit" and kinds[name].supply
        ]
        self._force = int(sum(kinds[name].supply * max(made[name], 0) for name in soldiers))
        is_small = made[self._race.worker] <= _RUSH_WORKERS and not made[self._race.depot]
        self._is_rush = opening.attacks or (self._force > 0 and is_small)
        others = [name for name in soldiers if name != basic]
        if not any(kinds[name].armed for name in others):
            others += [unit for item, unit in _AIMS.items() if made[item]][-1:]
        self._adds_tech = not any(kinds[name].gas for name in others)
        others += [self._basics.second] * self._adds_tech
        self._others = sorted(dict.fromkeys(others), key=lambda name: -kinds[name].gas)
        self._lines: list[str] = []

    def text(self) -> str:
        opening, force = self._opening, self._force
        title = "".join(char for char in opening.name if char.isprintable() and char not in '"\\')[:70]
        army = listed([in_words(name) for name in (*self._others[:3], self._basics.soldier)])
        attack_at = (
            max(force, 3)
            if self._is_rush
            else force
            if _LEAST_ATTACK <= force < _USUAL_ATTACK
            else _USUAL_ATTACK
        )
        self._write_reactions()
        self._write_opening()
        self._write_economy()
        self._write_army()
        lines = [
            "; lap: 2",
            "; world: rts",
            "(",
            f'  (documentation "{title or "Imported opening"}" ""',
            f'    "The opening, and then bases and an army: {army}.")',
            "",
            f"  (const $attack_at {attack_at})  ; the supply of soldiers at which the army sets out",
            "  (const $workers 44)  ; the most that are made",
            "",
            pattern_of(opening),
            "",
            "  (RDC life (goal ((game_over)))",
            "    (drives",
            *self._lines,
            "    )",
            "  )",
            ")",
        ]
        return "\n".join(lines) + "\n"

    def _drive(self, label: str, conditions: list[str], target: str, timing: str = "(seconds 1)") -> None:
        trigger = f"(trigger ({' '.join(conditions)}))" if conditions else ""
        self._lines.append(f"(({label.replace('_', '-')} {trigger} {target} {timing}))")

    def _write_reactions(self) -> None:
        opening, basics, soldier = self._opening, self._basics, self._kinds[self._basics.soldier]
        self._lines.append("; These may interrupt the opening: scouting, the army's stance, and defence.")
        if opening.scout_at:
            self._drive("scout", [f"(shown_supply_used {opening.scout_at} >=)"], "scout_drone", "once")
        lost = ["(not (found_enemy_base))", "(or (game_minutes 3 >=) (shown_force_size 1 >=))"]
        self._drive("find-enemy", lost, "scout_drone", "(seconds 30)")
        ready = ["(not (is_attacking))", "(not (is_retreating))", "(found_enemy_base)"]
        strong = [
            "(shown_force_size $attack_at >=)",
            "(or (army_advantage 100 >=) (shown_supply_used 180 >=))",
        ]
        self._drive("attack", [*ready, *strong], "attack")
        self._drive("fall-back", ["(is_attacking)", "(losing_fight)", "(shown_supply_used 170 <)"], "defend")
        can_train = f"(finished({(*soldier.requires, soldier.made_by)[0]}) 1 >=)"
        self._drive("emergency", ["(threat_at_bases 2 >=)", can_train], f"make({basics.soldier})")
        self._drive(
            "detection", ["(enemy_has_cloak)", f"(count({basics.detector}) 1 <)"], f"make({basics.detector})"
        )

    def _write_opening(self) -> None:
        opening = self._opening
        if opening.gas_limit and self._adds_tech:
            self._drive("enough-gas", [f"(gas_count {opening.gas_limit} >=)"], "gas_workers(0)", "once")
        if marks := [int(step.subject) for step in opening.steps if step.action == "workers_to"]:
            dearest = max(self._kinds[name].minerals for name in opening.made if name in self._kinds)
            self._lines.append(
                "; While a step waits, as for gas, minerals that pile up go into the workers to come."
            )
            spare = [f"(mineral_count {max(dearest, 200) + 50} >=)", f"(shown_supply_used {max(marks)} <)"]
            if self._race.larvae:  # the step may be waiting for larvae too, so take only from a full hatchery
                spare.append("(count(larva) 3 >=)")
            self._drive("meanwhile", [*spare, "(shown_supply_available 1 >=)"], f"make({self._race.worker})")
        self._lines += ["", "; With no period, the opening holds back every drive below it until it is over."]
        self._drive("opening", [], _name_of(opening), "once")

    def _write_economy(self) -> None:
        opening, race, worker = self._opening, self._race, self._race.worker
        self._lines += ["", "; Afterwards. Each `make` keeps its price from the drives below it."]
        self._drive("supply", ["(needs_supply)"], f"make({race.supplier})")
        wants_gas = f"(count({worker}) {_TECH_WORKERS if self._adds_tech else 14} >=)"
        if self._adds_tech and opening.made[race.refinery] and opening.made[worker] < _TECH_WORKERS:
            self._drive("off-gas", [], "gas_workers(0)", "once")
        self._drive("too-much-gas", ["(gas_count 600 >=)"], "gas_workers(0)", "(seconds 10)")
        self._drive(
            "back-to-gas",
            [*[wants_gas] * self._adds_tech, "(gas_count 300 <)"],
            "gas_workers(12)",
            "(seconds 10)",
        )
        room = [f"(count({worker}) $workers <)", "(worker_room 0 >)"]
        if race.larvae:  # workers and soldiers come from the same larvae
            first = max(opening.made[worker], 9 if self._is_rush else _TECH_WORKERS)
            room.append(
                f"(or (count({worker}) {first} <) (and (shown_force_size 8 >=) (army_advantage 80 >=)))"
            )
        self._drive("workers", room, f"make({worker})")
        full = [
            "(worker_room 2 <)",
            "(expansion_count 3 <)",
            "(shown_force_size 10 >=)",
            "(threat_at_bases 0 =)",
        ]
        self._drive("expand", full, f"make({race.depot})", "(seconds 2)")
        short = ["(not (has_extractor_saturation))", wants_gas, "(gas_count 200 <)"]
        self._drive("more-gas", short, f"make({race.refinery})", "(seconds 2)")

    def _write_army(self) -> None:
        kinds, basic = self._kinds, self._basics.soldier
        self._lines += ["", "; The army, and more buildings to make it when money piles up."]
        makers = dict.fromkeys(kinds[name].made_by or "" for name in (*self._others, basic))
        for name in [maker for maker in makers if kinds[maker].role == "building"] or [self._race.depot]:
            kind = kinds[name]
            gas = [f"(gas_count {kind.gas + 150} >=)"] * bool(kind.gas)
            target = f"make({name}, at=main)" if kind.depot else f"make({name})"
            spare = ["(mineral_count 350 >=)", *gas, f"(count({name}) {3 if gas else 12} <)"]
            self._drive(f"another-{name}", spare, target, "(seconds 3)")
        for name in self._others:
            kind = kinds[name]
            conditions = [f"(gas_count {kind.gas} >=)"] * bool(kind.gas)
            if self._adds_tech and name == self._basics.second:
                conditions.append(f"(count({self._race.worker}) {_TECH_WORKERS} >=)")
            elif not (kind.ground_weapon or kind.deploys_as or kind.munition):  # these alone could not win
                conditions.append(f"(count({name}) 4 <)")
            for addon in (
                one
                for one in kind.requires
                if one in kinds and (kinds[one].how, kinds[one].made_by) == ("addon", kind.made_by)
            ):
                lacking = [f"(count({addon}) finished({kind.made_by}) <)", "(gas_count 50 >=)"]
                self._drive(f"{addon}-for-{name}", lacking, f"make({addon})", "(seconds 2)")
            self._drive(name, conditions, f"make({name})")
        self._drive(basic, [], f"make({basic})", "")
