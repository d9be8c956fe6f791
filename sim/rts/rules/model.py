"""The schema of the RTS rules. Their values are in the TOML files beside this one."""

from math import inf
from typing import Annotated, Literal

from msgspec import Meta, Struct

from sim.rts.geometry import TILE_PX

# The upper bounds are far above the real game's, and keep every figure within the kernels' integers.
Count = Annotated[int, Meta(ge=0, le=100_000)]
Positive = Annotated[int, Meta(gt=0, le=100_000)]
Pixels = Annotated[int, Meta(ge=0, le=1024)]
Few = Annotated[int, Meta(gt=0, le=16)]
Speed = Annotated[float, Meta(ge=0, le=10.5)]  # a step must not jump a tile
Supply = Annotated[float, Meta(ge=0, le=1000, multiple_of=0.5)]
Tiles = Annotated[int, Meta(ge=0, le=8)]
Box = Annotated[int, Meta(ge=0, le=128)]
Chance = Annotated[int, Meta(ge=0, le=256)]
Percent = Annotated[int, Meta(ge=0, le=1000)]

SIZES = ("small", "medium", "large")
STATUSES = ("cloaked", "disabled", "disarmed", "invulnerable", "covered", "blind", "exposed", "spied")
BODIES = ("organic", "mechanical", "robotic")
# What an ability's `only` and `spares` may name, besides kinds.
CLASSES = (
    *("own", "enemy", "ground", "air", "unit", "worker", "building", "interim", "munition"),
    *("burrowed", "caster", "shielded", *BODIES),
)
SPLASHES = (None, "all", "enemies", "air", "line")


class _RulesTable(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table of a rules file. An unknown key in it is an error."""


class Price(_RulesTable, frozen=True, kw_only=True):
    """What a kind, or a level of an upgrade, costs and requires."""

    minerals: Count = 0
    gas: Count = 0
    frames: Count = 0
    requires: tuple[str, ...] = ()  # finished buildings or upgrades


class Kind(Price, frozen=True, kw_only=True):
    """A type of unit, building or resource."""

    role: Literal["unit", "worker", "building", "interim", "munition", "minerals", "geyser", "obstacle"]
    race: str | None = None
    made_by: str | None = None
    how: Literal["train", "morph", "merge", "construct", "warp", "addon"] = "train"
    shell: str | None = None  # what a unit is while it morphs or merges
    delay_frames: Count = 0  # from the end of `frames` until it can be used
    stands_in_for: tuple[str, ...] = ()
    batch: Few = 1  # how many come of one order; the price is for all, supply and scores for each
    supply: Supply = 0
    supply_provided: Supply = 0
    hp: Positive = 1
    shields: Count = 0
    energy: Count = 0
    armour: Count = 0
    armour_upgrade: str | None = None
    regeneration_in_256: Count = 0  # hit points each frame
    size: Literal["small", "medium", "large"] = "large"
    tiles: tuple[Tiles, Tiles] = (0, 0)  # the ground that it takes up
    box_px: tuple[Box, Box] = (0, 0)  # for what takes up no ground
    speed: Speed = 0  # pixels each frame
    acceleration_in_256: Count = 0  # pixels each frame, gained in a frame; with 0 it starts at full speed
    turn_in_256: Chance = 0  # of a circle, each frame; with 0 it turns at once
    turret: bool = False  # it fires in any direction without turning
    sight_px: Pixels = 0
    flies: bool = False
    detects: bool = False
    cloaked: bool = False
    burrowed: bool = False
    depot: bool = False
    refinery: bool = False
    makes_larvae: bool = False
    needs_creep: bool = False
    spreads_creep: bool = False
    needs_power: bool = False
    gives_power: bool = False
    healable: bool = False
    repairable: bool = False
    burns: bool = False
    infantry: bool = False
    holds: Annotated[int, Meta(ge=0, le=16)] = 0  # infantry, who fire from inside
    carries: Annotated[int, Meta(ge=0, le=64)] = 0  # the places in a transport
    carries_requires: str | None = None
    cargo_size: Few | None = None  # the places that it takes in one; by default 1, 2 or 4, by its size
    munition: str | None = None  # the kind that it launches at its weapon's targets, or lays
    ammo: Annotated[int, Meta(ge=0, le=32)] = 0  # how many of them it can have
    hovers: bool = False  # and so sets off no mine
    burrows: bool = False
    lifts: bool = False
    body: tuple[Literal["organic", "mechanical", "robotic"], ...] = ()  # which decides what spells affect it
    abilities: tuple[str, ...] = ()
    ground_weapon: str | None = None
    air_weapon: str | None = None
    deploys_as: str | None = None
    deploy_frames: Count = 0
    deploy_requires: str | None = None
    mode_of: str | None = None  # it is the deployed form of that kind, and is counted as one
    priority: Annotated[int, Meta(ge=-100, le=100)] | None = None  # with none it is hit only by order
    build_score: Count = 0
    destroy_score: Count = 0

    @property
    def interim(self) -> str | None:
        """The kind that its maker is while it is made, such as an egg. None if it is trained or built."""
        return self.shell if self.how in ("morph", "merge") and self.role != "building" else None

    @property
    def armed(self) -> bool:
        return self.ground_weapon is not None or self.air_weapon is not None

    @property
    def places(self) -> int:
        """The places that it takes in a transport, or 0 if it cannot go in one."""
        if self.role not in ("unit", "worker") or self.flies or self.carries or not self.speed:
            return 0
        return self.cargo_size or 1 << SIZES.index(self.size)

    @property
    def lifted(self) -> bool:
        """Whether it is a building that has lifted off."""
        return self.role == "building" and self.flies

    def classes(self, name: str) -> set[str]:
        """Its `name`, and the CLASSES that it is in, whoever owns it."""
        has = {"burrowed": self.burrowed, "caster": self.energy, "shielded": self.shields}
        layer = "air" if self.flies else "ground"
        return {self.mode_of or name, self.role, layer, *self.body, *filter(has.__getitem__, has)}


class Weapon(_RulesTable, frozen=True, kw_only=True):
    """An attack, which kinds use against ground or air targets."""

    damage: Positive
    cooldown_frames: Positive
    range_px: Pixels
    damage_type: str = "normal"
    hits: Few = 1
    upgrade: str | None = None
    bonus: Count = 0  # to each hit, for each level of the upgrade
    windup_frames: Positive = 1
    repeat_windup_frames: Positive | None = None  # if it has not moved since its last attack
    shot_speed: Pixels = 0  # pixels each frame; with 0 it hits at once
    recovery_frames: Count = 0  # after the wind-up, before it can move
    least_range_px: Pixels = 0
    never_misses: bool = False
    suicide: bool = False
    bounces: Annotated[int, Meta(ge=0, le=2)] = 0
    splash: Literal["all", "enemies", "air", "line"] | None = None
    splash_px: tuple[Pixels, Pixels, Pixels] = (0, 0, 0)  # for full, half and quarter damage


class Upgrade(Price, frozen=True, kw_only=True):
    """Something that can be researched, with its effects.

    Extra damage and armour are not here: weapons and kinds name the upgrades that raise them.
    """

    researched_at: str
    further_levels: tuple[Price, ...] = ()
    applies_to: tuple[str, ...] = ()
    speed: Speed | None = None
    sight_px: Pixels | None = None
    cooldown_frames: Positive | None = None
    extra_range_px: Pixels = 0
    extra_air_range_px: Pixels = 0
    extra_energy: Count = 0
    extra_ammo: Annotated[int, Meta(ge=0, le=32)] = 0
    extra_armour: Count = 0
    extra_shield_armour: Count = 0  # for everything with shields

    def price(self, level: int) -> Price | None:
        """The price of the level after `level`, or None if there is none."""
        return (self, *self.further_levels, None)[min(level, len(self.further_levels) + 1)]


class LarvaRules(_RulesTable, frozen=True, kw_only=True):
    """The kind of a race's larvae, the frames between them, and the most that a hatchery holds."""

    kind: str
    frames: Positive
    most: Few


class Race(_RulesTable, frozen=True, kw_only=True):
    """The kinds that play the basic parts for a race, and the units that it starts with."""

    depot: str
    worker: str
    refinery: str
    supplier: str
    start_units: dict[str, Annotated[int, Meta(ge=0, le=200)]]
    larvae: LarvaRules | None = None


class EconomyRules(_RulesTable, frozen=True, kw_only=True):
    """The [economy] table: money, supply, gathering and building."""

    start_minerals: Count
    supply_cap: Annotated[int, Meta(gt=0, le=1000)]
    queue: Few
    load: Positive
    depleted_gas_load: Count
    mining_frames: Positive
    gas_frames: Positive
    depot_gap_tiles: Tiles
    lost_research_refund_percent: Percent
    building_refund_percent: Percent
    mining_turn_frames: Count
    gas_turn_frames: Count
    most_wanders: Count
    warp_reach_px: Pixels
    power_rows: tuple[Annotated[int, Meta(ge=0, le=64, multiple_of=2)], ...]


class CombatRules(_RulesTable, frozen=True, kw_only=True):
    """The [combat] table: misses, regeneration, detection and damage types."""

    miss_in_256: Chance
    uphill_miss_in_256: Chance
    least_cooldown_frames: Positive
    retarget_frames: Count
    detour_percent: Annotated[int, Meta(gt=0, le=100)]
    bounce_px: Pixels
    shield_regeneration_in_256: Count
    energy_regeneration_in_256: Count
    start_energy: Count
    burning_in_256: Count
    building_detection_px: Pixels
    bunker_range_px: Pixels
    damage_types: dict[str, tuple[Percent, Percent, Percent]]


class SkirmishRules(_RulesTable, frozen=True, kw_only=True):
    """The [skirmish] table: how well units that skirmish are handled."""

    order_frames: Count
    foresight_frames: Annotated[int, Meta(ge=0, le=1000)]
    retreat_percent: Percent
    retreat_frames: Count
    closing_percent: Percent


class CreepRules(_RulesTable, frozen=True, kw_only=True):
    """The [creep] table: how far and how fast creep spreads."""

    reach_px: tuple[Annotated[int, Meta(ge=64, le=1024)], Annotated[int, Meta(ge=64, le=1024)]]
    frames_per_tile: Positive


class TransportRules(_RulesTable, frozen=True, kw_only=True):
    """The [transports] table: the frames between passengers, and until one that is put down can fire."""

    unload_frames: Count
    ready_frames: Count


class BurrowingRules(_RulesTable, frozen=True, kw_only=True):
    """The [burrowing] table, for every kind that `burrows`."""

    requires: str | None = None
    frames: Count
    sight_px: Pixels


class LiftingRules(_RulesTable, frozen=True, kw_only=True):
    """The [lifting] table, for every building that `lifts`."""

    frames: Count
    speed: Annotated[float, Meta(ge=0.1, le=10.5)]


class Ability(_RulesTable, frozen=True, kw_only=True):
    """A spell or another ability: what it costs, whom it affects, and what it does to them."""

    aim: Literal["self", "unit", "place", "anywhere", "passive", "work"]
    requires: str | None = None
    energy: Count = 0
    rate_in_256: Count = 0  # the energy that it takes in each frame, if it is endless and on its caster
    delay_frames: Count = 0  # for which its caster stands still before it lands
    range_px: Pixels = 0
    radius_px: Pixels = 0
    lingers: bool = False  # on the ground, and not on those that it catches
    only: tuple[str, ...] = ()  # what it affects is in all of these CLASSES
    spares: tuple[str, ...] = ()  # and in none of these
    frames: Count = 0  # of each tick
    ticks: Count = 1
    endless: bool = False
    # While it lasts
    status: tuple[
        Literal["cloaked", "disabled", "disarmed", "invulnerable", "covered", "blind", "exposed", "spied"],
        ...,
    ] = ()
    extra_speed_percent: Annotated[int, Meta(ge=-100, le=1000)] = 0
    extra_cooldown_percent: Annotated[int, Meta(ge=-100, le=1000)] = 0
    absorbs: Count = 0
    reveals: bool = False
    # At each tick
    hp: Count = 0  # the damage, or the cost of one that is used on its caster
    hp_per_energy: Annotated[int, Meta(ge=0, le=16)] = 0  # more damage, for the victim's energy
    damage_type: str | None = None  # with none, neither size nor armour counts
    wastes: bool = False  # the damage passes shields by, and never kills
    kills: bool = False
    drains: tuple[Literal["energy", "shields"], ...] = ()
    gives_shields: Count = 0
    # When it lands
    gives_energy: Count = 0  # to its caster
    cures: tuple[str, ...] = ()
    summons: str | None = None
    life_frames: Count = 0  # of what it summons; 0 is no limit
    recalls: bool = False
    percent: Percent = 0  # of the price, for a full bar of repair

    @property
    def duration(self) -> int:
        """The frames for which it lasts, unless it is endless."""
        return self.ticks * max(self.frames, int(self.strikes))

    @property
    def damage(self) -> int:
        """The hit points that it takes from its victims at each tick."""
        return 0 if self.aim in ("self", "work") else self.hp

    @property
    def strikes(self) -> bool:
        """Whether it does anything at a tick."""
        return bool(self.damage or self.hp_per_energy or self.kills or self.drains or self.gives_shields)

    @property
    def changes_status(self) -> bool:
        """Whether it changes how a unit moves, fights, sees or is seen."""
        return bool(self.status or self.extra_speed_percent or self.extra_cooldown_percent)

    @property
    def lasts(self) -> bool:
        """Whether a unit can be under it for a time."""
        return self.changes_status or bool(self.absorbs) or (self.ticks > 1 and not self.lingers)

    def reach_px(self, caster: Kind, target: Kind) -> float:
        """The furthest that it can be cast, between centres. At a unit, its range is between their edges."""
        if self.aim != "unit":
            return inf if self.aim == "anywhere" else self.range_px
        return (
            self.range_px + sum(min(kind.box_px) + TILE_PX * min(kind.tiles) for kind in (caster, target)) / 2
        )

    def affects(self, classes: set[str]) -> bool:
        """Whether it affects a unit that is in some `classes`: its kind's, and own or enemy."""
        return classes.issuperset(self.only) and classes.isdisjoint(self.spares)


class AbilityTable(dict[str, Ability]):
    """The abilities by name. Each is also an attribute, as in `rules.abilities.storm`."""

    def __getattr__(self, name: str) -> Ability:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Rules(_RulesTable, frozen=True, kw_only=True):
    """A whole set of rules. Looking up an unknown name in `units` or `upgrades` raises KeyError."""

    version: Literal[1, 2]
    economy: EconomyRules
    combat: CombatRules
    skirmish: SkirmishRules
    creep: CreepRules
    transports: TransportRules
    burrowing: BurrowingRules
    lifting: LiftingRules
    abilities: dict[str, Ability]
    races: dict[str, Race]
    units: dict[str, Kind]
    weapons: dict[str, Weapon]
    upgrades: dict[str, Upgrade]

    def race_of(self, name: str) -> str | None:
        """The race of a kind or an upgrade, or None for a resource."""
        return self.units[self.upgrades[name].researched_at if name in self.upgrades else name].race
