"""Turning and acceleration. A heading is in 256ths of a circle, and a unit turns on the spot."""

from sim.rts.geometry import STEP_FRAMES
from sim.rts.kernel.common import mul_div
from sim.rts.kernel.jit import Record, helper

CIRCLE = 256
NO_HEADING = 0  # of a new unit, whose first turn is free, so that no side of the map is favoured
MOVING_ARC = CIRCLE // 8  # a unit can set off in a direction that is this far from its heading
FIRING_ARC = CIRCLE // 16

# Swerves of 0, 35, 70 and 105 degrees, in 1/1024.
SWERVES = 3
COSINES = (1024, 839, 350, -265)
SINES = (0, 587, 962, 989)


@helper
def swerved(dx: int, dy: int, size: int, side: int) -> tuple[int, int]:
    """A vector turned to one side, 1 or -1, by a swerve whose size is from 0 to SWERVES."""
    cosine, sine = COSINES[size], SINES[size] * side
    return mul_div(dx * cosine - dy * sine, 1, 1024), mul_div(dy * cosine + dx * sine, 1, 1024)


@helper
def heading_of(dx: int, dy: int) -> int:
    """The heading of a vector, from 1 to CIRCLE. It is within 4 degrees, and alike in every quadrant."""
    across, down = abs(dx), abs(dy)
    eighths = CIRCLE // 8 * min(across, down) // max(across, down, 1)
    angle = eighths if across >= down else CIRCLE // 4 - eighths
    angle = angle if dx >= 0 else CIRCLE // 2 - angle
    return int(((angle if dy >= 0 else -angle) - 1) % CIRCLE + 1)


@helper
def frames_to_turn(mine: Record, start: int, end: int, arc: int) -> int:
    """The frames that a unit takes to turn from one heading until another is within an arc of it."""
    if start == NO_HEADING or not mine.turn:
        return 0
    angle = abs(end - start)
    return int((max(min(angle, CIRCLE - angle) - arc, 0) + mine.turn - 1) // mine.turn)


@helper
def frames_to_aim(unit: Record, mine: Record, target: Record, start: int) -> int:
    """The frames that a unit takes to turn from a heading until it can fire at a target."""
    if mine.turret or unit.inside:
        return 0
    return frames_to_turn(mine, start, heading_of(target.x - unit.x, target.y - unit.y), FIRING_ARC)


@helper
def set_off(unit: Record, mine: Record, top_speed: int) -> int:
    """Turns a unit to its waypoint and speeds it up. Returns how far it can go in the rest of the step."""
    heading = heading_of(unit.way_x - unit.x, unit.way_y - unit.y)
    unit.rooted += frames_to_turn(mine, unit.heading, heading, MOVING_ARC)
    unit.heading, unit.poised = heading, 0
    frames = max(STEP_FRAMES - unit.rooted, 0)
    if not mine.acceleration:
        return top_speed * frames
    before = max(unit.pace - mine.acceleration * (STEP_FRAMES - frames), 0)
    unit.pace = min(before + mine.acceleration * frames, top_speed)
    return int(min((before + unit.pace) // 2, top_speed) * frames)
