"""Checks that a match can be played on a map."""

from collections.abc import Iterator

import numpy as np

from sim.config import KeyProblem
from sim.rts.geometry import area_of
from sim.rts.maps.masks import connected
from sim.rts.maps.model import DEPOT_TILES, GEYSER_TILES, LETTERS, PATCH_TILES, WALL, GameMap

SIDES = range(16, 513)
MAX_RESOURCES = 2000


def problems_of(game_map: GameMap, depot_gap: int) -> list[KeyProblem]:
    """The problems of a map's terrain or, if it has none, of its bases."""
    return list(_terrain_problems(game_map)) or list(_base_problems(game_map, depot_gap))


def _terrain_problems(game_map: GameMap) -> Iterator[KeyProblem]:
    rows = game_map.terrain
    if len(rows) not in SIDES or len(rows[0]) not in SIDES:
        yield "terrain", f"a map is from {SIDES[0]} to {SIDES[-1]} tiles on each side"
        return
    for y, row in enumerate(rows):
        edge = row if y in (0, len(rows) - 1) else row[:1] + row[-1:]
        if len(row) != len(rows[0]):
            yield f"terrain[{y}]", f"this row has {len(row)} tiles, and the first has {len(rows[0])}"
        elif unknown := [x for x, letter in enumerate(row) if letter not in LETTERS]:
            yield (
                f"terrain[{y}]",
                f"{row[unknown[0]]!r}, in column {unknown[0]}, is not one of {' '.join(LETTERS)}",
            )
        elif edge.strip(WALL):
            yield f"terrain[{y}]", f"the outermost tiles must be walls, '{WALL}'"
        else:
            continue
        return


def _base_problems(game_map: GameMap, depot_gap: int) -> Iterator[KeyProblem]:
    if len(game_map.starts) < 2:
        yield "bases", "at least two need start = true"
        return
    if sum(len(base.minerals) + len(base.geysers) for base in game_map.bases) > MAX_RESOURCES:
        yield "bases", f"a map may have at most {MAX_RESOURCES} patches and geysers"
        return
    taken, resources, near_resources = (np.zeros_like(game_map.buildable) for _ in range(3))
    things = [
        (f"bases[{number}].{key}[{place}]", tile, size)
        for number, base in enumerate(game_map.bases)
        for key, tiles, size in (
            ("minerals", base.minerals, PATCH_TILES),
            ("geysers", base.geysers, GEYSER_TILES),
        )
        for place, tile in enumerate(tiles)
    ]
    things += [
        (f"bases[{number}].site", base.site, DEPOT_TILES) for number, base in enumerate(game_map.bases)
    ]
    valid = True
    for key, tile, size in things:
        area = area_of(tile, size)
        if min(tile) < 0 or game_map.buildable[area].shape != size[::-1]:
            cause = "is off the map"
        elif not game_map.buildable[area].all():
            cause = f"is on a wall or a ramp; it needs {size[0]} by {size[1]} tiles"
        elif taken[area].any():
            cause = "overlaps something else"
        elif size == DEPOT_TILES and near_resources[area].any():
            cause = f"is within {depot_gap} tiles of a patch or a geyser"
        else:
            taken[area] = True
            resources[area] = size != DEPOT_TILES
            near_resources[area_of(tile, size, depot_gap)] |= size != DEPOT_TILES
            continue
        valid = False
        yield key, f"{list(tile)} {cause}"
    if valid:
        reached = connected(game_map.walkable & ~resources, *game_map.starts[0].site[::-1], diagonals=False)
        for number, base in enumerate(game_map.bases):
            if not base.minerals:
                yield f"bases[{number}].minerals", "a base needs at least one patch"
            if not reached[base.site[::-1]]:
                yield f"bases[{number}].site", "there is no way here on foot from the first start"
