"""Small positions of MicroRTS, drawn as text, for tests that need no Java."""

from sim.microrts.maps import GameMap
from sim.microrts.player import MicroRtsPlayer
from sim.microrts.rules import BARRACKS, BASE, HEAVY, LIGHT, RANGED, RESOURCE, WORKER
from sim.microrts.state import State, Unit

KINDS = {"w": WORKER, "l": LIGHT, "h": HEAVY, "r": RANGED, "b": BASE, "k": BARRACKS, "$": RESOURCE}


def position(picture, resources=0, doing=None):
    """Return player 0's view at cycle 100. Its units are capitals, and `doing` has fields by square."""
    rows = picture.split()
    squares = {(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row)}
    units = {}
    for square, letter in squares.items():
        if kind := KINDS.get(letter.lower()):
            owner = None if kind is RESOURCE else int(letter.islower())
            fields = {"hp": kind.hp, "ready": 100, "resources": 20 * (kind is RESOURCE)}
            units[len(units)] = Unit(
                len(units), kind, owner, square, **fields | (doing or {}).get(square, {})
            )
    walls = frozenset(square for square, letter in squares.items() if letter == "#")
    return MicroRtsPlayer(
        0, GameMap(len(rows[0]), len(rows), walls, (), ()), State(100, (resources, 0), units)
    )
