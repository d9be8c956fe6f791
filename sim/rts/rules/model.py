"""The shape of the rules. The figures themselves are in the TOML files beside this one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(gt=0)]
Amount = Annotated[float, Meta(ge=0)]
Supply = Annotated[float, Meta(ge=0, multiple_of=0.5)]
SIZES = ("small", "medium", "large")


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Kind(_Table, frozen=True):
    """A type of unit, building or resource."""

    role: Literal["unit", "worker", "building", "interim", "minerals", "geyser"]
    race: str | None = None
    made_by: str | None = None
    requires: tuple[str, ...] = ()
    stands_in_for: tuple[str, ...] = ()
    minerals: Count = 0
    gas: Count = 0
    frames: Count = 0
    batch: Positive = 1  # how many come of one order; the price is for all, supply and scores for each
    supply: Supply = 0
    supply_provided: Supply = 0
    hp: Positive = 1
    armour: Count = 0
    regeneration_in_256: Count = 0  # hit points each frame
    size: Literal["small", "medium", "large"] = "large"
    tiles: tuple[Count, Count] = (0, 0)  # the ground that it takes up
    box_px: tuple[Count, Count] = (0, 0)  # for what takes up no ground
    speed: Amount = 0  # pixels each frame
    sight_px: Count = 0
    flies: bool = False
    depot: bool = False
    refinery: bool = False
    makes_larvae: bool = False
    needs_creep: bool = False
    spreads_creep: bool = False
    ground_weapon: str | None = None
    air_weapon: str | None = None
    priority: int | None = None  # how much attackers prefer it; with none it is hit only by order
    build_score: Count = 0
    destroy_score: Count = 0

    @property
    def armed(self) -> bool:
        return self.ground_weapon is not None or self.air_weapon is not None


class Weapon(_Table, frozen=True):
    damage: Positive
    damage_type: str
    cooldown_frames: Positive
    windup_frames: Positive
    range_px: Count
    melee: bool = False
    bounces: Annotated[int, Meta(ge=0, le=2)] = 0


class Upgrade(_Table, frozen=True):
    researched_at: str
    minerals: Count
    gas: Count
    frames: Count
    applies_to: tuple[str, ...]
    speed: Amount | None = None
    extra_range_px: Count = 0


class Larvae(_Table, frozen=True):
    larva: str
    egg: str
    frames: Positive
    most: Positive
    hatch_delay_frames: Count


class Race(_Table, frozen=True):
    depot: str
    worker: str
    refinery: str
    supplier: str
    start_units: dict[str, Count]
    building_delay_frames: Count
    larvae: Larvae | None = None


class Economy(_Table, frozen=True):
    start_minerals: Count
    supply_cap: Positive
    load: Positive
    depleted_gas_load: Count
    mining_frames: Positive
    gas_frames: Positive
    depot_gap_tiles: Count
    lost_research_refund_percent: Count
    mining_turn_frames: Count
    gas_turn_frames: Count
    most_wanders: Count


class Combat(_Table, frozen=True):
    miss_in_256: Count
    uphill_miss_in_256: Count
    least_cooldown_frames: Positive
    bounce_px: Count
    damage_types: dict[str, tuple[Count, Count, Count]]


class Creep(_Table, frozen=True):
    reach_px: tuple[Positive, Positive]
    frames_per_tile: Positive


class Rules(_Table, frozen=True):
    version: Literal[1]
    economy: Economy
    combat: Combat
    creep: Creep
    races: dict[str, Race]
    units: dict[str, Kind]
    weapons: dict[str, Weapon]
    upgrades: dict[str, Upgrade]
