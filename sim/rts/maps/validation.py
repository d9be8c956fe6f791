"""Checks that a match can be played on a map."""

from collections.abc import Iterator

import numpy as np

from sim.config import KeyProblem
from sim.rts.geometry import Tile, area_of
from sim.rts.maps.masks import connected
from sim.rts.maps.model import (
    DEPOT_TILES,
    GEYSER_TILES,
    LETTERS,
    PATCH_TILES,
    WALL,
    Base,
    Blocker,
    GameMap,
    Mask,
)

SIDES = range(16, 513)
MAX_RESOURCES = 2000
_VERSION_1_LETTERS = "#.^-="
_NEEDS_VERSION_2 = "needs version = 2 at the top of the file"


def problems_of(game_map: GameMap, depot_gap: int) -> list[KeyProblem]:
    """The problems of a map's terrain or, if it has none, of what stands on it."""
    return (
        list(_terrain_problems(game_map))
        or list(_version_problems(game_map))
        or list(_layout_problems(game_map, depot_gap))
    )


def _terrain_problems(game_map: GameMap) -> Iterator[KeyProblem]:
    rows = game_map.terrain
    if len(rows) not in SIDES or len(rows[0]) not in SIDES:
        yield "terrain", f"a map is from {SIDES[0]} to {SIDES[-1]} tiles on each side"
        return
    for y, row in enumerate(rows):
        if len(row) != len(rows[0]):
            yield f"terrain[{y}]", f"this row has {len(row)} tiles, and the first has {len(rows[0])}"
        elif unknown := [x for x, letter in enumerate(row) if letter not in LETTERS]:
            yield (
                f"terrain[{y}]",
                f"{row[unknown[0]]!r}, in column {unknown[0]}, is not one of {' '.join(LETTERS)}",
            )
        else:
            continue
        return


def _version_problems(game_map: GameMap) -> Iterator[KeyProblem]:
    if game_map.version > 1:
        return
    rows = game_map.terrain
    for y, row in enumerate(rows):
        edge = row if y in (0, len(rows) - 1) else row[:1] + row[-1:]
        if newer := row.strip(_VERSION_1_LETTERS):
            yield f"terrain[{y}]", f"{newer[0]!r}, in column {row.index(newer[0])}, {_NEEDS_VERSION_2}"
            break
        if edge.strip(WALL):
            yield (
                f"terrain[{y}]",
                f"the outermost tiles must be walls, '{WALL}'; an open edge {_NEEDS_VERSION_2}",
            )
            break
    for number, base in enumerate(game_map.bases):
        if base.island or base.amounts:
            what = "an island" if base.island else "an amount for one patch or geyser"
            yield f"bases[{number}]", f"{what} {_NEEDS_VERSION_2}"
    if game_map.blockers:
        yield "blockers", f"a blocker {_NEEDS_VERSION_2}"


def _layout_problems(game_map: GameMap, depot_gap: int) -> Iterator[KeyProblem]:
    resources = [
        (f"bases[{number}].{key}[{place}]", tile, size)
        for number, base in enumerate(game_map.bases)
        for key, tiles, size in (
            ("minerals", base.minerals, PATCH_TILES),
            ("geysers", base.geysers, GEYSER_TILES),
        )
        for place, tile in enumerate(tiles)
    ]
    if len(game_map.starts) < 2:
        yield "bases", "at least two need start = true"
        return
    if len(resources) + len(game_map.blockers) > MAX_RESOURCES:
        yield "bases", f"a map may have at most {MAX_RESOURCES} patches, geysers and blockers"
        return
    layout = _Layout(game_map, depot_gap)
    for key, tile, size in resources:
        layout.add_resource(key, tile, size)
    for number, base in enumerate(game_map.bases):
        layout.add_site(f"bases[{number}].site", base)
    for number, blocker in enumerate(game_map.blockers):
        layout.add_blocker(f"blockers[{number}].at", blocker)
    yield from layout.problems or _base_problems(game_map, game_map.walkable & ~layout.resources)


class _Layout:
    """The things that have been placed on a map so far, and the problems of those that do not fit."""

    def __init__(self, game_map: GameMap, depot_gap: int) -> None:
        self.problems: list[KeyProblem] = []
        self.resources = np.zeros_like(game_map.walkable)
        self._map, self._gap, self._flat = game_map, depot_gap, game_map.walkable & ~game_map.ramps
        self._near_resources, self._sites, self._kept_clear = (self.resources.copy() for _ in range(3))

    def add_resource(self, key: str, tile: Tile, size: tuple[int, int]) -> None:
        if self._fits(key, tile, size, self._flat, "a wall or a ramp", self.resources):
            self.resources[area_of(tile, size)] = self._kept_clear[area_of(tile, size)] = True
            self._near_resources[area_of(tile, size, self._gap)] = True

    def add_site(self, key: str, base: Base) -> None:
        area, wrong = area_of(base.site, DEPOT_TILES), "a wall or a ramp, or rough ground"
        if not self._fits(
            key, base.site, DEPOT_TILES, self._map.buildable, wrong, self.resources | self._sites
        ):
            return
        if self._near_resources[area].any():
            self.problems.append(
                (key, f"{list(base.site)} is within {self._gap} tiles of a patch or a geyser")
            )
        else:
            self._sites[area] = True
            self._kept_clear[area] |= base.start  # a blocker may lie on any other site

    def add_blocker(self, key: str, blocker: Blocker) -> None:
        if self._fits(key, blocker.tile, blocker.size, self._map.walkable, "a wall", self._kept_clear):
            self._kept_clear[area_of(blocker.tile, blocker.size)] = True

    def _fits(
        self, key: str, tile: Tile, size: tuple[int, int], ground: Mask, wrong: str, taken: Mask
    ) -> bool:
        area = area_of(tile, size)
        if min(tile) < 0 or ground[area].shape != size[::-1]:
            cause = "is off the map"
        elif not ground[area].all():
            cause = f"is on {wrong}; it needs {size[0]} by {size[1]} tiles"
        elif taken[area].any():
            cause = "overlaps something else"
        else:
            return True
        self.problems.append((key, f"{list(tile)} {cause}"))
        return False


def _base_problems(game_map: GameMap, open_ground: Mask) -> Iterator[KeyProblem]:
    """Finds bases with no minerals, and those that are cut off by more than blockers."""
    reached = connected(open_ground, *game_map.starts[0].site[::-1], diagonals=False)
    for number, base in enumerate(game_map.bases):
        if not base.minerals:
            yield f"bases[{number}].minerals", "a base needs at least one patch"
        if not (base.island or reached[base.site[::-1]]):
            advice = "; if that is meant, add island = true" if game_map.version > 1 else ""
            yield f"bases[{number}].site", f"there is no way here on foot from the first start{advice}"
