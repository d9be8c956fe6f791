"""Our own shapes for the shipped worlds' kinds, as SVG paths in a square from -10 to 10."""

from typing import Literal, NamedTuple


class UnitGlyph(NamedTuple):
    """The shape of a unit or item, seen from above and facing up. Each path is a right half, mirrored."""

    body: str
    limbs: str = ""  # thick lines in the body's colour
    marks: str = ""  # thin lines on the body
    turns: bool = True
    size: float = 1.3  # against the entity's own, since limbs leave much of the square empty
    min_px: int = 0  # for one of a kind, which must be found on a large map


class BuildingGlyph(NamedTuple):
    """The look of a building: the style of its outline, its short name and its emblem's path."""

    plate: Literal["terran", "protoss", "zerg"]
    label: str
    emblem: str


def _o(x: float, y: float, across: float, down: float | None = None) -> str:
    """Return the path of a circle or an ellipse."""
    arc = f"a{across} {down or across} 0 1 0"
    return f"M{x - across} {y}{arc} {2 * across} 0{arc} {-2 * across} 0Z"


_EGG = "M0-9Q7-7 7 2Q7 9 0 9Z"
_FACE = "M0-6.5L3.5-6L7-10L7.5-4Q10 0 8 4Q6 9 0 9Z"

UNIT_GLYPHS = {
    # Terran: squared off
    "scv": UnitGlyph("M0-3H5.5V7H0Z", "M5-2L6.5-6L3.5-8.5", "M0 1H2.5V4H0", size=1.1),
    "marine": UnitGlyph(_o(0, 3, 7.5, 5.5), "M0 0V-9", _o(0, 3, 2), size=1.5),
    "firebat": UnitGlyph("M0-1H7.5V5L4 9H0Z", "M5 0V-8", "M0 1.5L2.5 6H0"),
    "medic": UnitGlyph(_o(0, 0, 8), "", "M0-4.5V4.5M0 0H4.5", turns=False, size=1.2),
    "vulture": UnitGlyph("M0-10L2.5-6V2L7 9H2.5L0 7Z", "", "M0-2V3"),
    "siege_tank": UnitGlyph("M0-3H4V-6H8.5V9.5H4V8H0Z", "M0 0V-9.5", _o(0, 2.5, 2.4) + "M5 -3V7", size=1.1),
    "siege_tank_sieged": UnitGlyph(
        "M0-4H3L5.5-1V4L3 7H0Z", "M3 4L8.5 9M3-1L8.5-5M0 0V-10", _o(0, 1.5, 2.4), size=1.6
    ),
    "goliath": UnitGlyph("M0-4H3L4-1H5V-9H9V4H4.5L3.5 8H0Z", "", "M0 0H1.5V3H0"),
    "wraith": UnitGlyph("M0-10L2-2L8 1V-5H10V6L2.5 5L0 9Z", "", "M0-3V2"),
    "dropship": UnitGlyph("M0-9H3L4.5-5V-1H9V7H6V5H4.5L3.5 8H0Z", "", "M0-5H2M0 0H2V5H0", size=1.15),
    "spider_mine": UnitGlyph(_o(0, 0, 5), "M0 0L7.5 6M0 0V-9", _o(0, 0, 1.2), turns=False, size=1.2),
    "ghost": UnitGlyph("M0-1L6.5 2L5 8H0Z", "M0 0V-10", "M0 2.5L2.5 5.5", size=1.5),
    "valkyrie": UnitGlyph("M0-8H2.5L3.5-2H5.5V-6H9.5V5H4L3 9H0Z", "", "M7.5-3V2M0-4V0", size=1.05),
    "science_vessel": UnitGlyph(
        _o(0, 0, 6.5) + _o(7, 4, 2.8) + _o(0, -7.5, 2.4), "", _o(0, 0, 3), turns=False, size=0.85
    ),
    "battlecruiser": UnitGlyph(
        "M0-10H6V-6H2.2V0L9.5 2V7H4.5V9.5H0Z", "", "M0-8H3.5M0 2V7M5 4.5H7.5", size=1.0
    ),
    # Protoss: pointed
    "probe": UnitGlyph("M0-9L7 0L0 6Z", "M3 3L5.5 8", _o(0, -1, 1.4), size=1.1),
    "zealot": UnitGlyph("M0-2L8 1L4 8.5H0Z", "M6.5 1L4.5-9", "M0 2L2 4L0 6", size=1.45),
    "dragoon": UnitGlyph(_o(0, 0, 5.8), "M3-3L8-5L8.5-9M3 3L8 5L8.5 9", _o(0, 0, 2.3)),
    "dark_templar": UnitGlyph("M0-1Q6-1 6-10Q14 3 0 9Z", "", "M0 4H2.5"),
    "high_templar": UnitGlyph("M0-10L4.5-2L8.5 9L0 6Z", "", _o(0, 0.5, 2)),
    "archon": UnitGlyph("M0-10L2.5-6L7-7L6-2.5L10 0L6 2.5L7 7L2.5 6L0 10Z", "", _o(0, 0, 3.2), size=1.5),
    "merging_templars": UnitGlyph(_o(3.5, 0, 5.5), "", _o(3.5, 0, 1.5), turns=False),
    "observer": UnitGlyph("M0-6Q6-6 10 0Q6 6 0 6Z", "", _o(0, 0, 2.6), turns=False, size=1.0),
    "corsair": UnitGlyph("M0-6L3-2L6.5-9.5Q13 2 3 8.5L0 5Z", "", "M0-1V2"),
    "shuttle": UnitGlyph("M0-4L3-5L5-10Q12 0 7 7L0 9Z", "", "M0 0L3 2.5L0 5.5", size=1.2),
    "reaver": UnitGlyph("M0-9L4.5-7.5L6.5-1L5.5 6L0 10Z", "", "M0-4H4M0 0H4.8M0 4H4", size=1.5),
    "scarab": UnitGlyph(_o(0, 0, 7), "", _o(0, 0, 2), turns=False, size=2.0),
    "carrier": UnitGlyph("M0-10L2.5-7L3-3L5-8Q9 0 5 7L3 5L0 10Z", "", "M0-4V5M4.8-2V3", size=1.3),
    "interceptor": UnitGlyph("M0-9L3-1L9 5L3 4L0 8Z", size=1.1),
    "dark_archon": UnitGlyph(
        "M0-6L5-10L5-3L10 0L5 3L5 10L0 6Z", "", "M0-2.8L2.8 0L0 2.8", turns=False, size=1.4
    ),
    "merging_dark_templars": UnitGlyph(_o(3.5, 0, 5.5), "", "M3.5-2V2", turns=False),
    "scout": UnitGlyph("M0-10L2.5-1L9.5 4L8 8L2.5 5L0 9Z", "", "M0-4V1M5 3.5L7 5"),
    "arbiter": UnitGlyph("M0-7L3-3Q8-3 8.5-9.5Q13 5 3 6L0 10Z", "", _o(0, 1, 2.2), size=1.15),
    # Zerg: curved
    "larva": UnitGlyph(_o(0, 0, 3.5, 8), "", "M0-2.5H2M0 2.5H2", size=0.9),
    "egg": UnitGlyph(_EGG, "", "M0 1L2-1L4.5 1", turns=False, size=0.85),
    "lurker_egg": UnitGlyph(_EGG, "M5-3L9-6M6 3L9.5 3", "M0-4V5", turns=False, size=1.0),
    "cocoon": UnitGlyph("M0-10Q11 0 0 10Z", "", "M0-4L2.5-3M0 0L3.5 1M0 4L2 5", turns=False),
    "drone": UnitGlyph(_o(0, 2, 6, 6.5), "M4-2Q7-7 2.5-8.5", "M0 2H2.5M0 5H2", size=1.1),
    "overlord": UnitGlyph(_o(0, -2, 7.5, 7), "M2 4V9M5.5 2L7.5 7.5", _o(3.2, -2.5, 1.5), size=1.05),
    "zergling": UnitGlyph("M0-10L8 8L0 3.5Z", size=1.5),
    "hydralisk": UnitGlyph("M0-9Q4-9 8-1L3 0Q3 6 0 10Z", "", "M0-6V1", size=1.6),
    "lurker": UnitGlyph(_o(0, 0, 3.6, 7), "M2-2L7-5L8-9M2 0H9.5M2 2L7 5L8 9", "M0-3V3"),
    "lurker_burrowed": UnitGlyph("M0-8L2.5 1L7-5L6.5 3L10 6H0Z", "", "M0 3.5H4", turns=False),
    "mutalisk": UnitGlyph("M0-7L2-3Q6-8 10-3L9.5 3Q6-1 2.5 3L0 10Z", "", "M0-2V3", size=1.15),
    "scourge": UnitGlyph("M0-6L10-2L3 1L0 8Z"),
    "guardian": UnitGlyph("M0-5Q8-7 9 1Q5 6 0 8Z", "M6-4L5-9M6 3L9 7", "M0-1H4M0 3H2.5", size=1.15),
    "ultralisk": UnitGlyph(_o(0, 3, 6.5, 7), "M4-1Q11-5 3-9.5", "M0 0L3.5 2M0 4L3.5 6", size=1.6),
    "devourer": UnitGlyph("M0-4Q4-4 3-9.5Q10-5 7 2Q5 7 0 10Z", "", "M0 0H4M0 4H2.5", size=1.15),
    "queen": UnitGlyph("M0-8Q3-8 3-4L10-5Q7 0 9 5Q4 3 0 9Z", "", "M2.5-1L6.5-2.5M2 2L6 2.5", size=1.05),
    "broodling": UnitGlyph(_o(0, 1, 4.5, 6), "M3-2L7-7M3 4L7 7", size=1.1),
    "defiler": UnitGlyph(_o(0, -2, 4, 7.5), "M3-5L8-7M3-2H8.5M3 1L8 3M1 5L3 9.5", "M0-5V1", size=1.5),
    # MicroRTS
    "worker": UnitGlyph(_o(0, 1.5, 7), "M4.5-3L5.5-8.5", _o(0, 1.5, 2), size=1.2),
    "light": UnitGlyph("M0-10L8.5 8L0 4Z", "", "M0-3V1", size=1.2),
    "heavy": UnitGlyph("M0-9H5L9-4V6L5 9H0Z", "", "M0-4H4.5M0 0H5.5M0 4H4.5", size=1.1),
    "ranged": UnitGlyph(_o(0, 4, 5), "M0 0V-9.5M0-4Q7-4 9 1", _o(0, 4, 1.5), size=1.3),
    # The Wumpus world
    "adventurer": UnitGlyph(
        _o(0, 2, 8.5, 4) + "M0 4H4V9H0ZM0-10L3.4-5.5H0Z",
        "M7 1V-3.5",
        _o(0, 1.6, 3) + "M0 7H2",
        size=1.0,
        min_px=18,
    ),
    "wumpus": UnitGlyph(
        _FACE, "", "M1.5-1L5-3M3.2-.5v.6M0 3L1.5 5.5L3 3L4.2 5L5.2 2.5", turns=False, size=0.75, min_px=15
    ),
    "dead_wumpus": UnitGlyph(_FACE, "", "M2-3L5 0M5-3L2 0M0 4H2L4 5.5", turns=False, size=0.75, min_px=15),
    "gold": UnitGlyph(
        "M0-6H3L4.5-.8H0ZM.6 .8H7.4L9.4 6.5H.6Z", "", "M0-4H1.5M3 3H6", turns=False, size=0.6, min_px=15
    ),
}

DEPLOYED_GLYPHS = {"siege_tank": "siege_tank_sieged", "lurker": "lurker_burrowed"}

# The maze, the duel and the minigames
ITEM_GLYPHS = {
    "health": UnitGlyph("M0-9H3V-3H9V3H3V9H0Z", turns=False, size=1.1, min_px=11),
    "armour": UnitGlyph("M0-9L8-6Q8 5 0 9.5Z", "", "M0-5V5", turns=False, size=1.2, min_px=12),
}
UNIT_GLYPHS |= ITEM_GLYPHS | {
    "shotgun": UnitGlyph("M0 0H4L2.5 4L3.5 10H0Z", "M1.9 0V-9", turns=False, size=1.5, min_px=15),
    "rocket_launcher": UnitGlyph(
        "M0-10Q4-7 3.5-2V4L7 9H0Z", "", "M0-3.5H2.5M0 4V8", turns=False, size=1.5, min_px=15
    ),
    "railgun": UnitGlyph("M0 1H5L3 10H0Z", "M0 1V-9.5M0-2H4M0-6H3", turns=False, size=1.5, min_px=15),
    "fighter": UnitGlyph(_o(0, 3, 8.5, 4.8), "M6 1L0-4V-9.5", _o(0, 3, 2.8), size=1.7, min_px=18),
    "rocket": UnitGlyph("M0-10Q4-7 3.5-2V4L7 9H0Z", size=1.8, min_px=10),
    "vehicle": UnitGlyph(
        "M0-9.5L4-7V-5H8.5V-.5H5V2H8.5V8H4V9H0Z", "", "M0-4L2.3-2.5V0H0M0 5H2", size=1.25, min_px=13
    ),
    "maze_exit": UnitGlyph(_o(0, 0, 9), "", _o(0, 0, 5.5) + _o(0, 0, 1.5), turns=False, size=0.9, min_px=13),
    "wanderer": UnitGlyph(_o(0, 2, 7, 7.5) + _o(0, -6.5, 3.2), "M2-6.5L5.5-7.5", "M1.3-7.5v.1", size=1.1),
}

_HIVE = _o(0, 0, 3)
BUILDING_GLYPHS = {
    "command_center": BuildingGlyph(
        "terran", "Command", "M0-9L2.6-3L9-2.8L4 1.6L5.6 8L0 4.4L-5.6 8L-4 1.6L-9-2.8L-2.6-3Z"
    ),
    "base": BuildingGlyph("terran", "Base", "M-8 8V-1L0-8L8-1V8ZM0 8V3"),  # MicroRTS's
    "comsat_station": BuildingGlyph("terran", "Comsat", "M-7-5A9 9 0 0 0 5 7ZM-1 1L6-6"),
    "supply_depot": BuildingGlyph("terran", "Depot", "M-8-5H8M-8 0H8M-8 5H8"),
    "refinery": BuildingGlyph("terran", "Refinery", "M0-9Q12 7 0 8Q-12 7 0-9Z"),
    "barracks": BuildingGlyph("terran", "Barracks", "M-8 0L0-7L8 0M-8 7L0 0L8 7"),
    "academy": BuildingGlyph("terran", "Academy", "M0-4L-9-6V5L0 7L9 5V-6L0-4V7"),
    "engineering_bay": BuildingGlyph("terran", "Eng. bay", "M-7 7L1-1M7-2A4.5 4.5 0 1 1 2-7"),
    "bunker": BuildingGlyph("terran", "Bunker", "M-9 6V2A9 8 0 0 1 9 2V6ZM-4 1H4"),
    "missile_turret": BuildingGlyph("terran", "Turret", "M0 8V-8M-6-2L0-8L6-2M-6 8H6"),
    "factory": BuildingGlyph("terran", "Factory", "M-9 7V-3L-3 0V-3L3 0V-8H8V7Z"),
    "machine_shop": BuildingGlyph("terran", "Shop", _o(0, 0, 4.5) + "M0-5V-9M0 5V9M5 0H9M-5 0H-9"),
    "armory": BuildingGlyph("terran", "Armory", "M0-8L7-6Q7 5 0 9Q-7 5-7-6Z"),
    "starport": BuildingGlyph("terran", "Starport", "M0-8L9 7L0 3L-9 7Z"),
    "control_tower": BuildingGlyph("terran", "Tower", "M-7-7H7L4-1H-4ZM0-1V8"),
    "science_facility": BuildingGlyph("terran", "Science", "M-4-8H4M-2.5-8V-2L-8 8H8L2.5-2V-8"),
    "covert_ops": BuildingGlyph("terran", "Covert", _o(0, 0, 5.5) + "M0-9V-2M0 9V2M9 0H2M-9 0H-2"),
    "physics_lab": BuildingGlyph("terran", "Physics", _o(0, 0, 9, 4.5) + _o(0, 0, 1)),
    "nexus": BuildingGlyph("protoss", "Nexus", "M0-8L9 7H-9ZM0 1V2"),
    "pylon": BuildingGlyph("protoss", "Pylon", "M0-9L5 0L0 9L-5 0Z"),
    "assimilator": BuildingGlyph("protoss", "Assimilator", "M0-9Q12 7 0 8Q-12 7 0-9Z"),
    "gateway": BuildingGlyph("protoss", "Gateway", "M-7 8V0A7 8 0 0 1 7 0V8M0 1V8"),
    "forge": BuildingGlyph("protoss", "Forge", "M-9-5H8V-1H3V3L6 7H-5L-2 3V-1Z"),
    "photon_cannon": BuildingGlyph("protoss", "Cannon", _o(0, 0, 7.5) + _o(0, 0, 1.5)),
    "cybernetics_core": BuildingGlyph("protoss", "Core", _o(0, 0, 9, 4) + _o(0, 0, 4, 9)),
    "citadel_of_adun": BuildingGlyph("protoss", "Citadel", "M-8 7V-6L-4 0L0-8L4 0L8-6V7Z"),
    "templar_archives": BuildingGlyph("protoss", "Archives", "M3-9L-5 1H5L-3 9"),
    "robotics_facility": BuildingGlyph("protoss", "Robotics", "M-7-3H7V8H-7ZM0-3V-8M-3 2V3M3 2V3"),
    "robotics_support_bay": BuildingGlyph("protoss", "Support bay", "M-9 5Q-9-6 0-6Q9-6 9 5ZM-3-5V5M3-5V5"),
    "observatory": BuildingGlyph("protoss", "Observatory", "M-9 0Q0-11 9 0Q0 11-9 0ZM0-1V1"),
    "stargate": BuildingGlyph("protoss", "Stargate", "M-4-8Q-12 0-4 8M4-8Q12 0 4 8M0-4V4"),
    "fleet_beacon": BuildingGlyph("protoss", "Beacon", "M0 8V0M-4-3Q0-6 4-3M-8-6Q0-12 8-6"),
    "shield_battery": BuildingGlyph("protoss", "Battery", "M0-8L7-6Q7 5 0 9Q-7 5-7-6ZM0-3V3M-3 0H3"),
    "arbiter_tribunal": BuildingGlyph("protoss", "Tribunal", "M-8-7Q-8 5 0 5Q8 5 8-7M0-3V9"),
    "hatchery": BuildingGlyph("zerg", "Hatchery", _HIVE + "M0-3V-9M2.6 1.5L8 5M-2.6 1.5L-8 5"),
    "lair": BuildingGlyph(
        "zerg", "Lair", _o(0, 0, 4.5) + "M3.5-3.5L8-8M-3.5-3.5L-8-8M3.5 3.5L8 8M-3.5 3.5L-8 8"
    ),
    "hive": BuildingGlyph("zerg", "Hive", "M0-9L8-4.5V4.5L0 9L-8 4.5V-4.5Z" + _HIVE),
    "extractor": BuildingGlyph("zerg", "Extractor", "M0-9Q12 7 0 8Q-12 7 0-9Z"),
    "spawning_pool": BuildingGlyph("zerg", "Pool", "M-9-3q3-4 6 0t6 0t6 0M-9 4q3-4 6 0t6 0t6 0"),
    "evolution_chamber": BuildingGlyph(
        "zerg", "Evolution", "M-5-8C-5 0 5 0 5 8M5-8C5 0-5 0-5 8M-4-7H4M-4 7H4"
    ),
    "hydralisk_den": BuildingGlyph("zerg", "Den", "M-8-1Q0-14 8-1L3 0L0 9L-3 0Z"),
    "spire": BuildingGlyph("zerg", "Spire", "M-5 8L0-9L5 8Z"),
    "greater_spire": BuildingGlyph("zerg", "Gr. spire", "M-4 8L0-9L4 8ZM-5 0L-9-5M5 0L9-5"),
    "queens_nest": BuildingGlyph("zerg", "Nest", "M-9 0Q0 15 9 0Z" + _o(0, -5, 2.5)),
    "ultralisk_cavern": BuildingGlyph("zerg", "Cavern", "M-2 8Q-13 2-4-8M2 8Q13 2 4-8"),
    "defiler_mound": BuildingGlyph("zerg", "Mound", "M-9 7Q0-9 9 7ZM-5-4V-7M0-5V-9M5-4V-7"),
    "creep_colony": BuildingGlyph("zerg", "Colony", _o(0, 0, 4)),
    "sunken_colony": BuildingGlyph("zerg", "Sunken", "M-8-5L-4 6L0-8L4 6L8-5"),
    "spore_colony": BuildingGlyph("zerg", "Spore", _o(0, -5, 2) + _o(-5, 4, 2) + _o(5, 4, 2)),
}
