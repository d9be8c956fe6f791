"""Checks that the entries of a set of rules agree with each other."""

import re
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from sim.config import KeyProblem, suggest
from sim.rts.rules.ability_checks import ability_problems
from sim.rts.rules.forms import is_derived
from sim.rts.rules.model import CLASSES, Kind, Rules

# Maps leave room for these sizes.
_FIXED_TILES = {"depot": (4, 3), "refinery": (4, 2), "geyser": (4, 2), "minerals": (2, 1)}
_OBSTACLE_TILES = {"rocks": (2, 2), "critter": (1, 1)}


def find_problems(rules: Rules) -> Iterator[KeyProblem]:
    """Yields what would stop a game running on the rules. If any name is unknown, only those."""
    written = {name: kind for name, kind in rules.units.items() if not is_derived(kind)}
    rules = replace(rules, units=written)
    if unknown := list(_unknown_names(rules)):
        yield from unknown
        return
    yield from ability_problems(rules)
    for name, kind in rules.units.items():
        for key, cause in (
            *_body_problems(rules, kind),
            *_making_problems(rules, kind),
            *_munition_problems(rules, kind),
        ):
            yield f"units.{name}.{key}", cause
    workers = {race.worker for race in rules.races.values()} | {kind.made_by for kind in rules.units.values()}
    for name, kind in rules.units.items():
        if kind.role == "worker" and name not in workers:
            yield f"units.{name}.role", "a race has one kind of worker; name this as races.RACE.worker"
    for name, tiles in _OBSTACLE_TILES.items():
        if (rules.units[name].role, rules.units[name].tiles) != ("obstacle", tiles):
            yield f"units.{name}", f"maps place this as an obstacle, with tiles = {list(tiles)}"
    for name, race in rules.races.items():
        for key in ("depot", "worker", "refinery"):
            kind = rules.units[getattr(race, key)]
            if not (kind.role == key or getattr(kind, key, False)):
                yield f"races.{name}.{key}", f"'{getattr(race, key)}' is not a {key}"
        for unit in (*race.start_units, *([race.larvae.kind] if race.larvae else [])):
            if any(rules.units[unit].tiles):
                yield f"races.{name}", f"'{unit}' takes up tiles, so it cannot be a starting unit or a larva"
    for name, upgrade in rules.upgrades.items():
        if rules.units[upgrade.researched_at].role != "building":
            yield f"upgrades.{name}.researched_at", f"'{upgrade.researched_at}' is not a building"
        if upgrade.speed and any(not rules.units[unit].speed for unit in upgrade.applies_to):
            yield f"upgrades.{name}.speed", "it applies to something that cannot move"


def _unknown_names(rules: Rules) -> Iterator[KeyProblem]:
    units, upgrades, things = rules.units, rules.upgrades, {*rules.units, *rules.upgrades}
    references: dict[str, dict[str, Collection[str]]] = {
        "units": {
            **dict.fromkeys(("made_by", "shell", "stands_in_for", "deploys_as", "mode_of"), units),
            **dict.fromkeys(("armour_upgrade", "deploy_requires", "carries_requires"), upgrades),
            **dict.fromkeys(("ground_weapon", "air_weapon"), rules.weapons),
            "munition": units,
            "race": rules.races,
            "requires": things,
            "abilities": rules.abilities,
        },
        "abilities": {
            "requires": upgrades,
            "damage_type": rules.combat.damage_types,
            "summons": units,
            "only": (*CLASSES, *units),
            "spares": (*CLASSES, *units),
            "cures": rules.abilities,
        },
        "weapons": {"upgrade": upgrades, "damage_type": rules.combat.damage_types},
        "upgrades": {"researched_at": units, "applies_to": units, "requires": things},
        "races": dict.fromkeys(("depot", "worker", "refinery", "supplier", "start_units"), units),
    }
    uses: list[tuple[str, object, Collection[str]]] = []
    for section, keys in references.items():
        for name, entry in getattr(rules, section).items():
            if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
                yield f"{section}.{name}", "a name must be lower-case letters, digits and _, for plans to use"
            uses += [(f"{section}.{name}.{key}", getattr(entry, key), known) for key, known in keys.items()]
    for name, upgrade in upgrades.items():
        uses += [
            (f"upgrades.{name}.further_levels", level.requires, things) for level in upgrade.further_levels
        ]
        if name in units:
            yield f"upgrades.{name}", "a unit has the same name"
    uses += [
        (f"races.{name}.larvae", race.larvae.kind, units) for name, race in rules.races.items() if race.larvae
    ]
    uses.append(("burrowing.requires", rules.burrowing.requires, upgrades))
    for key, value, known in uses:
        for one in value if isinstance(value, tuple | dict) else () if value is None else (value,):
            if one not in known:
                yield key, f"there is no '{one}'{suggest(one, known)}"


def _body_problems(rules: Rules, kind: Kind) -> Iterator[KeyProblem]:
    resource = kind.role in ("minerals", "geyser", "obstacle")
    if resource or kind.role == "building":
        if not all(kind.tiles):
            yield "tiles", "a building or a resource needs a width and a height"
        if kind.speed or kind.flies or kind.deploys_as or kind.cloaked:
            yield "role", "a building or a resource cannot move, fly, deploy or cloak"
    else:
        if any(kind.tiles):
            yield "tiles", "only buildings and resources take up tiles; give box_px"
        if not all(kind.box_px):
            yield "box_px", "a unit needs a width and a height"
        for key in (
            "depot",
            "refinery",
            "makes_larvae",
            "spreads_creep",
            "gives_power",
            "needs_power",
            "holds",
        ):
            if getattr(kind, key):
                yield key, "only a building can have this"
    for what, tiles in _FIXED_TILES.items():
        if (kind.role == what or getattr(kind, what, False) is True) and kind.tiles != tiles:
            yield "tiles", f"maps leave room for {list(tiles)}"
    if kind.race is None and not resource:
        yield "race", "this key is needed"
    elif kind.makes_larvae and not (kind.race and rules.races[kind.race].larvae):
        yield "makes_larvae", "its race has no larvae"
    if kind.role in ("unit", "worker", "munition") and not (kind.speed or kind.mode_of):
        yield "speed", "a unit must be able to move"
    if (
        kind.deploys_as
        and not kind.mode_of
        and rules.units.get(rules.units[kind.deploys_as].mode_of or "") != kind
    ):
        yield (
            "deploys_as",
            f"'{kind.deploys_as}' is another's deployed form; add one like it, with this as its mode_of",
        )


def _munition_problems(rules: Rules, kind: Kind) -> Iterator[KeyProblem]:
    if kind.role == "munition":
        weapons = [rules.weapons[name] for name in (kind.ground_weapon, kind.air_weapon) if name]
        if not weapons:
            yield "ground_weapon", "a munition needs a weapon"
        if kind.made_by is None and (kind.flies or not (kind.burrows and kind.ground_weapon)):
            yield "made_by", "without this key it is a mine, which burrows and has a ground weapon"
        if kind.made_by and not (kind.flies or all(weapon.suicide for weapon in weapons)):
            yield "flies", "a munition that is launched must fly, or have a weapon with suicide = true"
        if kind.munition or kind.carries or kind.supply:
            yield "role", "a munition carries nothing, and takes no supply"
    if kind.munition:
        munition = rules.units[kind.munition]
        if munition.role != "munition":
            yield "munition", f"'{kind.munition}' is not a munition"
        elif munition.made_by and not kind.armed:
            yield "munition", "it needs a weapon, whose range and cooldown are those of its launches"


def _making_problems(rules: Rules, kind: Kind) -> Iterator[KeyProblem]:
    if kind.made_by is None:
        return
    maker = rules.units[kind.made_by]
    if kind.role == "building":
        ways = {"worker": ("morph", "construct", "warp"), "building": ("morph", "addon")}.get(maker.role, ())
    else:
        ways = ("train",) if maker.role == "building" or kind.role == "munition" else ("morph", "merge")
    if kind.how not in ways:
        yield "how", f"'{kind.made_by}' can make this by {' or '.join(ways) or 'no means'}, not by {kind.how}"
    elif kind.role != "building" and kind.how != "train":
        if not kind.shell or rules.units[kind.shell].role != "interim":
            yield "shell", "a unit that morphs or merges needs a shell of an interim kind, such as egg"
    elif (
        maker.role == "building"
        and kind.how == "morph"
        and (maker.tiles, maker.refinery) != (kind.tiles, kind.refinery)
    ):
        yield "tiles", f"it must take up the same ground as '{kind.made_by}', which it is morphed from"
    if kind.how == "construct" and "repair" not in maker.abilities:
        yield "how", f"'{kind.made_by}' needs the repair ability to construct"
    if maker.race != kind.race:
        yield "race", f"'{kind.made_by}', which makes it, is {maker.race}"
