"""What a review needs to know of each unit, building and upgrade. A recording stores it."""

from typing import Annotated

from msgspec import Meta, Struct

from behaviours.rts.primitives.factories import ANY_DEPOT, ANY_REFINERY, thing_of
from posh.library import Catalogue
from sim.rts.geometry import FRAME_MS
from sim.rts.rules.model import Kind, Rules

Amount = Annotated[int, Meta(ge=0, le=10**9)]


class Item(Struct, frozen=True, omit_defaults=True):
    """A kind or an upgrade. `value` is the price of one, with that of what it grew out of.

    `role` is a kind's, or "upgrade". `actions` are those that make it. Its weapons and its cloak are
    those of any of its forms.
    """

    role: str
    race: str | None = None
    minerals: Amount = 0
    gas: Amount = 0
    value: Amount = 0
    seconds: Annotated[float, Meta(ge=0, le=1e9)] = 0.0
    made_by: str | None = None
    how: str = "train"
    requires: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    stands_in_for: tuple[str, ...] = ()
    upgrades: tuple[str, ...] = ()  # that make it fight better
    batch: Annotated[int, Meta(gt=0, le=100)] = 1
    supply: float = 0.0
    flies: bool = False
    hits_ground: bool = False
    hits_air: bool = False
    splashes: bool = False  # on the ground
    casts: bool = False
    detects: bool = False
    cloaked: bool = False
    depot: bool = False
    refinery: bool = False
    supplier: bool = False
    makes_larvae: bool = False

    @property
    def is_soldier(self) -> bool:
        """Whether it is a unit of the army, armed or not."""
        return self.role == "unit" and not self.supplier

    @property
    def is_defence(self) -> bool:
        """Whether it is a building that fights."""
        return self.role == "building" and (self.hits_ground or self.hits_air)


def is_fighter(item: Item) -> bool:
    """Return whether an item is a soldier or a defence."""
    return item.is_soldier or item.is_defence


class Items(Struct, frozen=True):
    """The items of a set of rules, and the most supply that a player can have."""

    items: dict[str, Item]
    supply_cap: float
    reviewer: str


def items_of(rules: Rules, catalogue: Catalogue) -> Items:
    """Return the items of some rules, with the actions of a library that make them."""
    actions: dict[str | None, list[str]] = {}
    for name, primitive in catalogue.actions.items():
        actions.setdefault(thing_of(primitive.function), []).append(name)
    for race in rules.races.values():
        actions[race.depot] = [*actions.get(ANY_DEPOT, ()), *actions.get(race.depot, ())]
        actions[race.refinery] = [*actions.get(ANY_REFINERY, ()), *actions.get(race.refinery, ())]
        actions.setdefault(race.worker, []).append("workers_to")
    items = {
        name: _item_of(rules, name, kind, (f"make({name})", *actions.get(name, ())))
        for name, kind in rules.units.items()
        if not kind.mode_of
    }
    for name, one in rules.upgrades.items():
        items[name] = Item(
            *("upgrade", rules.race_of(name), one.minerals, one.gas, one.minerals + one.gas),
            seconds=one.frames * FRAME_MS / 1000,
            made_by=one.researched_at,
            requires=one.requires,
            actions=(f"make({name})", *actions.get(name, ())),
        )
    return Items(items, rules.economy.supply_cap, "rts")


def value_of(rules: Rules, name: str) -> int:
    """Return the minerals and gas that one of a kind stands for, with those of what it grew out of."""
    total, count, seen = 0, 1, set[str]()
    while name not in seen:
        seen.add(name)
        kind = rules.units[name]
        total += count * (kind.minerals + kind.gas) // kind.batch
        if kind.how in ("morph", "merge") and kind.made_by and rules.units[kind.made_by].role == kind.role:
            name, count = kind.made_by, count * (2 if kind.how == "merge" else 1)
    return total


def _item_of(rules: Rules, name: str, kind: Kind, actions: tuple[str, ...]) -> Item:
    forms = [kind, *(one for one in rules.units.values() if one.mode_of == name)]
    weapons = [rules.weapons[it] for one in forms for it in (one.ground_weapon, one.air_weapon) if it]
    own = (key for key, one in rules.upgrades.items() if name in one.applies_to and not one.extra_energy)
    upgrades = dict.fromkeys([*own, *(one.upgrade for one in weapons), kind.armour_upgrade])
    return Item(
        *(kind.role, kind.race, kind.minerals, kind.gas, value_of(rules, name)),
        *((kind.frames + kind.delay_frames) * FRAME_MS / 1000, kind.made_by, kind.how, kind.requires),
        actions=actions,
        stands_in_for=kind.stands_in_for,
        upgrades=tuple(filter(None, upgrades)),
        batch=kind.batch,
        supply=kind.supply,
        flies=kind.flies,
        hits_ground=any(one.ground_weapon or one.holds for one in forms),
        hits_air=any(one.air_weapon or one.holds for one in forms),
        splashes=any(one.ground_weapon and rules.weapons[one.ground_weapon].splash for one in forms),
        casts=bool(kind.energy),
        detects=kind.detects or any(rules.abilities[one].reveals for one in kind.abilities),
        cloaked=any(one.cloaked and one.armed for one in forms),
        depot=kind.depot,
        refinery=kind.refinery,
        supplier=any(name == race.supplier for race in rules.races.values()),
        makes_larvae=kind.makes_larvae,
    )
