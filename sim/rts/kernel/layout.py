"""The records and constants that the kernels and the Python side share. All state is integers."""

import numpy as np

from sim.rts.geometry import TILE_PX

# Positions are in 1/256 pixel and hit points in 1/256 point.
PX = 256
HP = 256
TILE = TILE_PX * PX
CELL = 2 * TILE  # of the spatial grid

# An id is a slot plus a multiple of SLOTS, so a dead unit's id never matches the next unit in its slot.
SLOTS = 8192
SLOT_MASK = SLOTS - 1
NOBODY = -1

PLAYERS = 2
NEUTRAL = 2

# The ground array holds these, or the slot of the building or resource on the tile.
FREE, WALL = -1, -2

# Orders. From GATHER on they are work, whose target is not an enemy.
IDLE, MOVE, ATTACK_MOVE, ATTACK, BUILD, UNLOAD, LAY, LAND, GATHER, REPAIR, ENTER, RIDE = range(12)
MINE, MISSILE, FIGHTER = range(1, 4)  # munitions: one is laid, one is launched once, and one comes back
SKIRMISH, RAID, HOLD = 1, 2, 4  # bits of the style of a move, which outlasts its arrival
STAY, TO_POINT, TO_UNIT, DODGE = range(4)  # what a unit means to do in this step
GOING, WAITING, WORKING, RETURNING = range(4)  # the phases of gathering
NOTHING, MINERALS, GAS = range(3)
GROUND, AIR = range(2)
NO_SPLASH, SPLASH_ALL, SPLASH_ENEMIES, SPLASH_AIR, SPLASH_LINE = range(5)
DIED, EXHAUSTED, BUILT, ENTERED, SHOWN, HIDDEN = range(6)  # events for the Python side
# The bits of a unit's status, in the order of the rules' STATUSES.
CLOAKED, DISABLED, DISARMED, INVULNERABLE, COVERED, BLIND, EXPOSED, SPIED = (1 << bit for bit in range(8))
ON_UNIT, AROUND_UNIT, ON_GROUND, MARKER = range(4)  # where an effect is; a marker only shows a cast

# Sums that the rules do not bound, such as overkill or many levels of an upgrade, stop here.
SATURATED = 1 << 30
NEVER_TARGETED = -1000
UNREACHED = 65535
SHOTS = 2048  # in flight at once
FIELDS = 48  # flow fields kept at once
BUCKETS = 8  # of the flow fields' queue: more than the highest cost of one move


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.int32) for name in names], align=True)


# fmt: off
UNIT = _record(
    "id", "kind", "owner", "x", "y", "hp", "shields", "complete",
    "order", "style", "goal_x", "goal_y",
    "target",  # id of the enemy that it fights, or of what it is working on
    "slack",  # how near to the goal counts as there
    # Most units have none of these, which are adjacent so that one comparison can tell.
    "energy", "cloaked", "unpowered",
    "shelter",  # id of the bunker, the transport or the parent that it is in
    "ammo",  # how many munitions it has, those that are out included
    "effects",  # a bit for each ability that is in force on it
    "cargo",
    "amount",  # of a resource
    "seen_by",  # a bit for each player
    "next_in_cell", "cell",
    "growth", "shield_growth",  # gained in each frame of construction
    "work_left",  # frames, of a building that needs its worker
    "tended_at",  # the last frame in which it was healed or built on
    # Movement
    "intent", "towards",  # `towards` is the slot that TO_UNIT means
    "vx", "vy", "next_x", "next_y",
    "heading", "pace",  # the way that it faces, and its speed if it has to accelerate
    "way_x", "way_y", "way_steps",  # a point on the route that it can walk straight to, and for how long
    "detour",  # the side on which it is passing something: -1, 0 or 1
    "blocked_steps", "lingering",  # steps spent behind friends, and steps circling near the goal
    "engaged",  # in range of its target, and so standing firm
    "unreachable",  # id of a target that it found no way to
    # Weapons
    "cooldown", "windup", "striking",
    "rooted",  # frames left
    "poised",  # has stood and fought since its last attack, so its next wind-up is the short one
    "incoming",  # the damage that it can expect from attacks that have begun
    "struck_by",  # the player who last hurt it
    # Effects. Their kernel writes the first four, and `effects` and `cloaked`, afresh in each step.
    "status", "extra_speed", "extra_cooldown",  # the last two are percentages
    "upkeep",  # the energy that it loses in each frame
    "barrier",  # the damage that is absorbed before its shields
    "spared_until",  # the frame before which no area on the ground strikes it again
    "parent",  # id of the unit whose munition it is
    # Support
    "patient", "owed_minerals", "owed_gas",
    # Gathering
    "phase", "ready_at", "depot", "load", "inside", "wandered",
    "busy_until",  # of a resource
)

# One for each owner and kind, upgrades included.
STATS = _record(
    "hp", "armour", "regeneration", "size", "speed", "sight", "flies",
    "acceleration", "turn", "turret",
    "half_w", "half_h", "radius",
    "fixed",  # takes up tiles
    "worker", "depot", "yields", "priority", "armed",
    "shields", "shield_armour", "energy", "detection", "cloaked", "burrowed", "burns",
    "heals", "healable",
    "munition", "launches", "ammo", "hovers",  # `launches` and `munition` are MINE, MISSILE, FIGHTER or 0
    "other_form",  # the kind that it is when it has sieged, burrowed or lifted off, or the other way round
    "aura",  # one more than the number of its passive ability, or 0
    "repair_rate", "repair_minerals", "repair_gas",  # for each frame of repair; the prices are in 1/65536
)

# One for each owner, kind and layer of target. No damage means no weapon.
WEAPON = np.dtype(
    [(name, np.int32) for name in (
        "damage", "hits", "cooldown", "windup", "repeat_windup", "recovery", "range", "min_range",
        "shot_speed",
        "never_misses", "suicide", "bounces", "splash",
    )]
    + [("percent", np.int32, 3), ("rings", np.int32, 3)],
    align=True,
)

ABILITY = np.dtype(
    [(name, np.int32) for name in (
        "bit", "radius", "interval", "status", "status_spreads", "extra_speed", "extra_cooldown", "upkeep",
        "absorbs", "damage", "damage_per_energy", "wastes", "meets_armour",
        "drains_energy", "drains_shields", "gives_shields",
    )]
    + [("percent", np.int32, 3)],
    align=True,
)
EFFECT = _record(
    "ability", "owner", "form",
    "bearer",  # id of the unit that it is on or around
    "x", "y", "due", "ticks_left", "until",  # `due` is the frame of its next tick
)

# An attack between leaving its weapon and landing. It outlasts both its attacker and its target.
SHOT = _record(
    "id", "kind", "owner", "x", "y",  # the attacker's
    "target", "layer", "target_x", "target_y",
    "flight",  # frames left
)

BANK = _record(
    "minerals", "gas", "minerals_gathered", "gas_gathered", "minerals_on_repairs", "gas_on_repairs",
    "ambushed_at", "ambush_x", "ambush_y",  # the last attack on the player by something undetected
)
BODY = _record("x", "y", "radius", "next_in_cell")  # a small copy of a unit, for searching crowds
EVENT = _record("what", "slot", "player")
FIELD = _record(
    "goal_x", "goal_y", "used_at",
    "valid_below",  # costs below this are not affected by what has been built or destroyed since
    "spread", "complete",  # the cost up to which it has been flooded, and whether that covered everything
)

GAME = np.dtype(
    [("random", np.int64)]
    + [(name, np.int32) for name in (
        "frame", "top", "events",  # `top` is one more than the highest slot ever used
        "shots",  # in flight
        "search_phases",  # two bits for each player, from the seed, so that neither always looks round first
        "maybe_idle",  # a bit for each player, clear only if it has no idle worker
        "effects",  # how many are in force
        "ground_version",
        # A box round all changes to the ground since the last routing. Right and bottom are exclusive.
        "changed_left", "changed_right", "changed_top", "changed_bottom",
        "widest", "widest_mover",  # the largest half-width of anything, and the largest radius on the ground
        "load", "depleted_gas_load", "mining_frames", "gas_frames", "mining_turn_frames", "gas_turn_frames",
        "max_wanders", "miss", "uphill_miss", "min_cooldown", "bounce", "bunker_range",
        "detour_percent", "retarget_frames",
        "order_frames", "foresight_frames", "retreat_percent", "retreat_frames", "closing_percent",
        "shield_regeneration", "energy_regeneration", "burning",
        "heal_rate", "heal_per_energy", "heal_range",
    )],
    align=True,
)
# fmt: on
