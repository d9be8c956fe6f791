"""Finds and reads MicroRTS's maps. They are checked here, since the game would fail later or not at all."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from sim.microrts.installation import MicroRtsError
from sim.microrts.rules import BY_JAVA_NAME, RESOURCE, Kind

MAX_SIDE = 256
_MAX_AMOUNT = 10**9  # Java's integers end a little later
_RUN = re.compile(r"([AB])([0-9]{0,5})")  # later releases write a run of open squares or of walls like this

Square = tuple[int, int]


class Placed(NamedTuple):
    """A unit as a map places it. A resource has no owner."""

    kind: Kind
    owner: int | None
    square: Square
    resources: int
    hp: int


@dataclass(frozen=True)
class GameMap:
    """A map: its walls, its units, and each player's resources at the start."""

    width: int
    height: int
    walls: frozenset[Square]
    units: tuple[Placed, ...]
    resources: tuple[int, ...]


@cache
def map_files(home: Path) -> dict[str, Path]:
    """Return each map's file by its name. A name that is taken already gets its folder before it."""
    found: dict[str, Path] = {}
    for file in sorted(home.glob("maps/**/*.xml")):
        found[f"{file.parent.name}-{file.stem}" if file.stem in found else file.stem] = file
    return found


def read_map(file: str, data: bytes) -> GameMap:
    """Read a map in the game's XML. Raises MicroRtsError, which names `file`."""
    try:
        return _read(ElementTree.fromstring(data))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise MicroRtsError(f"'{file}' is not a MicroRTS map that can be played: {error}") from None


def to_xml(game_map: GameMap) -> str:
    """Return a map as the game reads it, with its units numbered from 0."""
    width, height = game_map.width, game_map.height
    terrain = "".join("01"[(x, y) in game_map.walls] for y in range(height) for x in range(width))
    players = "".join(f'<rts.Player ID="{at}" resources="{n}"/>' for at, n in enumerate(game_map.resources))
    units = "".join(
        f'<rts.units.Unit type="{kind.java_name}" ID="{at}" player="{-1 if owner is None else owner}" '
        f'x="{x}" y="{y}" resources="{resources}" hitpoints="{hp}"/>'
        for at, (kind, owner, (x, y), resources, hp) in enumerate(game_map.units)
    )
    return (
        f'<rts.PhysicalGameState width="{width}" height="{height}"><terrain>{terrain}</terrain>'
        f"<players>{players}</players><units>{units}</units></rts.PhysicalGameState>"
    )


def _read(root: ElementTree.Element) -> GameMap:
    if root.tag != "rts.PhysicalGameState":
        raise ValueError(f"it starts with <{root.tag}>, and not <rts.PhysicalGameState>")
    width, height = _number(root, "width", 1, MAX_SIDE), _number(root, "height", 1, MAX_SIDE)
    written = "".join(root.findtext("terrain", "").split())[: MAX_SIDE**2 + 1]
    runs = [("01"["AB".index(letter)], int(count or 1)) for letter, count in _RUN.findall(written)]
    is_packed = runs and sum(count for _, count in runs) == width * height
    terrain = "".join(digit * count for digit, count in runs) if is_packed else written
    if len(terrain) < width * height or not set(terrain) <= {"0", "1"}:
        raise ValueError(f"its terrain must be {width} × {height} digits, each 0 or 1")
    walls = frozenset((at % width, at // width) for at in range(width * height) if terrain[at] == "1")
    resources = tuple(_number(one, "resources", 0, _MAX_AMOUNT) for one in root.iterfind("players/*"))
    if len(resources) != 2:
        raise ValueError(f"it must have 2 players, and has {len(resources)}")
    units: dict[Square, Placed] = {}
    for element in root.iterfind("units/*"):
        unit = _unit(element, width, height)
        if units.setdefault(unit.square, unit) is not unit:
            raise ValueError(f"it has two units at {unit.square}")
    if lacking := {0, 1} - {unit.owner for unit in units.values()}:
        raise ValueError(f"its player {min(lacking)} has no units")
    return GameMap(width, height, walls, tuple(units.values()), resources)


def _unit(element: ElementTree.Element, width: int, height: int) -> Placed:
    if (kind := BY_JAVA_NAME.get(element.get("type", ""))) is None:
        raise ValueError(
            f"a unit's type is '{element.get('type', '')}', not one of {', '.join(BY_JAVA_NAME)}"
        )
    owner = None if kind is RESOURCE else _number(element, "player", 0, 1)
    square = _number(element, "x", 0, width - 1), _number(element, "y", 0, height - 1)
    amounts = _number(element, "resources", 0, _MAX_AMOUNT), _number(element, "hitpoints", 1, _MAX_AMOUNT)
    return Placed(kind, owner, square, *amounts)


def _number(element: ElementTree.Element, name: str, least: int, most: int) -> int:
    text = element.get(name, "").strip()
    if not (text.isdecimal() and least <= int(text) <= most):
        raise ValueError(f"'{name}' of <{element.tag}> must be from {least} to {most:,}, not '{text:.20}'")
    return int(text)
