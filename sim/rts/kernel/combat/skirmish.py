"""Skirmishing: what a careful player does with soldiers in a fight.

A unit focuses its fire. While its weapon cools, it backs away from what it outranges, spreads out against
splash, or closes on what outranges it. A hurt unit pulls back if a fitter friend can take its place.

Nothing that this kernel changes in one player's units is read for the other's, so slot order favours neither.
"""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.arrays import Cells, Games, Ground, Ints, Stats, Units, Weapons
from sim.rts.kernel.combat.damage import expected_damage
from sim.rts.kernel.combat.focus import damage_rate, focus, life_left
from sim.rts.kernel.common import cells_around, edge_distance, length, line_is_clear, mul_div, slot_of
from sim.rts.kernel.jit import Array, Record, helper, kernel
from sim.rts.kernel.layout import DODGE, HOLD, MINE, NOBODY, PX, SKIRMISH, STAY, TILE, TO_UNIT, WALL
from sim.rts.kernel.motion.turning import SWERVES, frames_to_aim, heading_of, swerved

Vector = tuple[int, int]

THREAT_RANGE = 9 * TILE
FRIEND_RANGE = 4 * TILE
CLEAR_RUN = 2 * TILE  # the open ground that a unit wants ahead of it when it backs away
LEAST_RANGE_MARGIN = 8 * PX  # how far inside an enemy's least range it goes
NO_TILE = WALL - 1  # matches nothing in the ground array


@helper
def _find_near(unit: Record, units: Array, cells: Array, owner: int, reach: int, found: Array) -> int:
    """Writes into `found` the slots of an owner's units that are near and seen, and returns their number."""
    left, right, top, bottom = cells_around(cells, unit, reach)
    count = 0
    for row in range(top, bottom):
        for slot in cells[owner, row, left:right]:
            while slot != NOBODY:
                other = units[slot]
                near = (other.x - unit.x) ** 2 + (other.y - unit.y) ** 2 < reach * reach
                found[count] = slot  # kept only if it is counted, which saves a branch
                count += near & other.seen_by >> unit.owner
                slot = other.next_in_cell
    return count


@helper
def _pushed(way: Vector, unit: Record, other: Record, strength: int) -> Vector:
    """A direction, with a push away from another unit added to it."""
    dx, dy = unit.x - other.x, unit.y - other.y
    span = max(length(dx, dy), 1)
    return way[0] + mul_div(dx, strength, span), way[1] + mul_div(dy, strength, span)


@helper
def _run(unit: Record, mine: Record, ground: Array, way: Vector) -> bool:
    """Sends a unit in a direction, or in the nearest to it that is open. Returns False if none is."""
    span = max(length(way[0], way[1]), 1)
    dx, dy = mul_div(way[0], CLEAR_RUN, span), mul_div(way[1], CLEAR_RUN, span)
    width, height = ground.shape[1] * TILE, ground.shape[0] * TILE
    # It keeps to the side that it is moving to, or else takes the one nearer the map's middle.
    side = dx * unit.vy - dy * unit.vx or dx * (height // 2 - unit.y) - dy * (width // 2 - unit.x)
    for attempt in range(1, 2 * SWERVES + 2):
        x, y = swerved(dx, dy, attempt // 2, 1 if (side > 0) == (attempt % 2 == 0) else -1)
        x, y = unit.x + x, unit.y + y
        on_map = TILE <= x < width - TILE and TILE <= y < height - TILE
        if on_map and (mine.flies or line_is_clear(ground, unit, x, y, NO_TILE, 0)):
            unit.intent, unit.engaged, unit.way_x, unit.way_y, unit.way_steps = DODGE, 0, x, y, 0
            return True
    return False


@helper
def _way_out_of_fire(
    game: Record, unit: Record, units: Array, stats: Array, weapons: Array, enemies: Array
) -> Vector:
    """The direction away from a unit's attackers, or (0, 0) if it could not soon be out of their range."""
    mine, way = stats[unit.owner, unit.kind], (0, 0)
    for slot in enemies:
        other = units[slot]
        if other.striking != unit.id:
            continue
        theirs = stats[other.owner, other.kind]
        depth = weapons[other.owner, other.kind, mine.flies].range - edge_distance(unit, mine, other, theirs)
        if depth > mine.speed * game.retreat_frames or theirs.speed > mine.speed:
            return 0, 0
        if depth > -TILE:
            way = _pushed(way, unit, other, TILE)
    return way


@helper
def _has_relief(unit: Record, units: Array, stats: Array, cells: Array, found: Array) -> bool:
    """Whether a soldier nearby, with a quarter more life than the unit, is in the fight."""
    for slot in found[: _find_near(unit, units, cells, unit.owner, FRIEND_RANGE, found)]:
        other = units[slot]
        fitter = 4 * (other.hp + other.shields) > 5 * (unit.hp + unit.shields)
        if fitter and other.target != NOBODY and not stats[other.owner, other.kind].worker:
            return True
    return False


@helper
def _way_to_kite(
    game: Record, unit: Record, units: Array, stats: Array, weapons: Array, enemies: Array
) -> tuple[Vector, int]:
    """The direction away from the outranged enemies who could catch a unit at its next shot, or (0, 0).

    A flyer also avoids what it cannot hit, and buildings that it is not attacking.
    With the direction comes the widest ring of half damage among the enemies who have the unit in range.
    """
    mine, way, splash = stats[unit.owner, unit.kind], (0, 0), 0
    for slot in enemies:
        other = units[slot]
        threat = weapons[other.owner, other.kind, mine.flies]
        if not threat.damage:
            continue
        theirs = stats[other.owner, other.kind]
        weapon = weapons[unit.owner, unit.kind, theirs.flies]
        depth = threat.range + PX - edge_distance(unit, mine, other, theirs)
        if depth > 0 and threat.splash and not threat.min_range:
            splash = max(splash, threat.rings[1])
        depth += theirs.speed * (unit.cooldown + weapon.windup + weapon.recovery + game.foresight_frames)
        in_the_way = mine.flies and (not weapon.damage or (theirs.fixed and other.id != unit.target))
        if depth > 0 and (threat.range < weapon.range or in_the_way):
            way = _pushed(way, unit, other, depth // PX * min(damage_rate(threat), PX) + 1)
    return way, splash


@helper
def _way_to_spread(
    unit: Record, units: Array, stats: Array, cells: Array, found: Array, splash: int
) -> Vector:
    """The direction away from the friends that one splash would hit together with a unit, or (0, 0)."""
    mine, way = stats[unit.owner, unit.kind], (0, 0)
    reach = splash + mine.radius
    for slot in found[: _find_near(unit, units, cells, unit.owner, reach, found)]:
        other = units[slot]
        if stats[other.owner, other.kind].flies == mine.flies:
            way = _pushed(way, unit, other, reach - length(unit.x - other.x, unit.y - other.y))
    return way


@helper
def _has_time(
    unit: Record, mine: Record, target: Record, theirs: Record, weapon: Record, way: Vector
) -> bool:
    """Whether a unit can take a step in a direction, and still fire as soon as its weapon is ready."""
    spare = unit.cooldown - STEP_FRAMES - frames_to_aim(unit, mine, target, heading_of(way[0], way[1]))
    dx, dy = unit.x - target.x, unit.y - target.y
    coming = target.vx * dx + target.vy * dy > 0
    closing = theirs.speed if coming else 0
    opening = mine.speed * (way[0] * dx + way[1] * dy > 0) - closing
    beyond = edge_distance(unit, mine, target, theirs) + opening * STEP_FRAMES - weapon.range
    return bool(spare > 0 and beyond <= max(spare - STEP_FRAMES, 0) * max(closing, mine.speed // 2))


@helper
def _pick_shot(
    game: Record, unit: Record, units: Array, stats: Array, weapons: Array, enemies: Array
) -> None:
    """Aims a unit whose weapon is ready, and counts its shot against the target at once."""
    slot = focus(game, unit, units, stats, weapons, enemies)
    target = units[slot_of(units, unit.target) if slot == NOBODY else slot]
    theirs = stats[target.owner, target.kind]
    weapon = weapons[unit.owner, unit.kind, theirs.flies]
    if slot != NOBODY:
        unit.target, unit.towards, unit.engaged, unit.intent = target.id, slot, 1, STAY
        if unit.cooldown - STEP_FRAMES <= frames_to_aim(
            unit, stats[unit.owner, unit.kind], target, unit.heading
        ):
            target.incoming += expected_damage(target, theirs, weapon)
    elif life_left(target) <= 0 and weapon.shot_speed:
        unit.cooldown = max(unit.cooldown, 2 * STEP_FRAMES)  # it saves its shot for a step


@kernel
def skirmish(
    games: Games, units: Units, stats: Stats, weapons: Weapons, cells: Cells, ground: Ground, found: Ints
) -> None:
    """Changes the target and the intent of each skirmishing unit that is in a fight."""
    game = games[0]
    for slot in range(game.top):
        unit = units[slot]
        if not (((unit.style & SKIRMISH) != 0) & (unit.target != NOBODY) & (unit.id != NOBODY)):
            continue
        mine, chosen = stats[unit.owner, unit.kind], slot_of(units, unit.target)
        if not mine.speed or unit.inside or chosen == NOBODY or unit.windup > 0 or mine.launches > MINE:
            continue
        target = units[chosen]
        theirs = stats[target.owner, target.kind]
        weapon = weapons[unit.owner, unit.kind, theirs.flies]
        ready = unit.cooldown - STEP_FRAMES <= frames_to_aim(unit, mine, target, unit.heading)
        free = unit.rooted < STEP_FRAMES
        if not (ready or free):
            continue
        reach = max(THREAT_RANGE, weapon.range + 2 * TILE)
        count = _find_near(unit, units, cells, 1 - unit.owner, reach, found)
        enemies, rest = found[:count], found[count:]

        if free and 100 * (unit.hp + unit.shields) <= game.retreat_percent * (mine.hp + mine.shields):
            way = _way_out_of_fire(game, unit, units, stats, weapons, enemies)
            if (
                way != (0, 0)
                and _has_relief(unit, units, stats, cells, rest)
                and _run(unit, mine, ground, way)
            ):
                continue
        if ready:
            _pick_shot(game, unit, units, stats, weapons, enemies)
            continue

        way, splash = _way_to_kite(game, unit, units, stats, weapons, enemies)
        if way == (0, 0) and splash and unit.engaged:
            way = _way_to_spread(unit, units, stats, cells, rest, splash)
        threat = weapons[target.owner, target.kind, mine.flies]
        if way != (0, 0):
            if _has_time(unit, mine, target, theirs, weapon, way):
                _run(unit, mine, ground, way)
            elif target.vx * (unit.x - target.x) + target.vy * (unit.y - target.y) > 0:
                unit.intent = STAY  # the target is coming into range by itself
        elif threat.damage and threat.range > weapon.range and not unit.style & HOLD:
            near = weapon.range * game.closing_percent // 100
            near = threat.min_range - LEAST_RANGE_MARGIN if threat.min_range else near
            if edge_distance(unit, mine, target, theirs) > max(near, weapon.min_range + TILE // 2):
                unit.intent, unit.engaged = TO_UNIT, 0
