"""The map file: its schema, and how it becomes a `GameMap`.

Version 2 adds a third level, rough ground, an open edge, islands, blockers and amounts for single resources.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from sim.config import FileError, convert
from sim.rts.geometry import Tile
from sim.rts.maps.model import BLOCKER_TILES, WALL, Base, Blocker, BlockerKind, GameMap

VERSION = 2
MAX_AMOUNT = 1_000_000
_BLOCKING_MINERALS = 8  # one trip

_Resource = Annotated[tuple[int, ...], Meta(min_length=2, max_length=3)]  # column, row and perhaps an amount


class _BaseTable(Struct, forbid_unknown_fields=True):
    """A [[bases]] table."""

    site: Tile
    minerals: tuple[_Resource, ...]
    geysers: tuple[_Resource, ...] = ()
    start: bool = False
    island: bool = False
    mineral_amount: Annotated[int, Meta(gt=0, le=MAX_AMOUNT)] = 1500
    gas_amount: Annotated[int, Meta(ge=0, le=MAX_AMOUNT)] = 5000


class _BlockerTable(Struct, forbid_unknown_fields=True):
    """A [[blockers]] table."""

    kind: BlockerKind
    at: Tile
    amount: Annotated[int, Meta(gt=0, le=MAX_AMOUNT)] | None = None


class _MapFile(Struct, forbid_unknown_fields=True):
    """A whole map file."""

    version: Literal[1, 2]
    name: str
    terrain: tuple[str, ...]
    bases: tuple[_BaseTable, ...]
    blockers: tuple[_BlockerTable, ...] = ()


def map_from(file: str, tables: dict[str, Any]) -> GameMap:
    """The map that a file's tables describe, with its layout unchecked. Raises FileError for a wrong key."""
    read = convert(file, tables, _MapFile)
    bases = tuple(_base(file, f"bases[{number}]", base) for number, base in enumerate(read.bases))
    blockers = tuple(_blocker(file, f"blockers[{number}]", one) for number, one in enumerate(read.blockers))
    return GameMap(read.version, read.name, read.terrain, bases, blockers)


def _base(file: str, key: str, table: _BaseTable) -> Base:
    amounts = []
    for name, resources, least in (("minerals", table.minerals, 1), ("geysers", table.geysers, 0)):
        for number, (x, y, *amount) in enumerate(resources):
            if amount and not least <= amount[0] <= MAX_AMOUNT:
                cause = f"the amount must be from {least} to {MAX_AMOUNT:,}, not {amount[0]}"
                raise FileError(file, (f"{key}.{name}[{number}]", cause))
            amounts += [((x, y), one) for one in amount]
    minerals, geysers = (tuple((x, y) for x, y, *_ in some) for some in (table.minerals, table.geysers))
    usual = table.mineral_amount, table.gas_amount
    return Base(table.site, minerals, geysers, table.start, *usual, table.island, tuple(amounts))


def _blocker(file: str, key: str, table: _BlockerTable) -> Blocker:
    if table.kind == "mineral_field":
        return Blocker(table.kind, table.at, table.amount or _BLOCKING_MINERALS)
    if table.amount is not None:
        kinds = ", ".join(BLOCKER_TILES)
        raise FileError(file, (f"{key}.amount", f"of {kinds}, only a mineral_field has an amount"))
    return Blocker(table.kind, table.at)


def walled(game_map: GameMap) -> GameMap:
    """The map itself if it has walls all round, or else the map inside a new border of wall, one tile wide.

    The kernels rely on that border, so that they need never test for the map's edge.
    """
    if not game_map.has_open_edge:
        return game_map

    def moved(tile: Tile) -> Tile:
        return tile[0] + 1, tile[1] + 1

    edge = WALL * (game_map.width + 2)
    terrain = edge, *(WALL + row + WALL for row in game_map.terrain), edge
    bases = tuple(
        replace(
            base,
            site=moved(base.site),
            minerals=tuple(map(moved, base.minerals)),
            geysers=tuple(map(moved, base.geysers)),
            amounts=tuple((moved(tile), amount) for tile, amount in base.amounts),
        )
        for base in game_map.bases
    )
    blockers = tuple(replace(one, tile=moved(one.tile)) for one in game_map.blockers)
    return GameMap(game_map.version, game_map.name, terrain, bases, blockers)
