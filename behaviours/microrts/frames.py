"""A game of MicroRTS as frames, and how the debugger shows them."""

from collections.abc import Iterator
from math import atan2, degrees

from posh.world import Entity, View
from sim.microrts.maps import GameMap
from sim.microrts.rules import RESOURCE
from sim.microrts.state import Doing, State, Unit, duration

_OPEN, _WALL = ".", "#"
_SITE_IDS = 2**30  # a building under way has its builder's id, and this

COLOURS = {_OPEN: "#39422f", _WALL: "#14161a", RESOURCE.name: "#6fdcf2"}
VIEW = View(
    speed=4,
    buttons={"Stop": "stop", "Release": "release"},
    traits={
        "worker": ("mobile", "attacks_ground", "worker"),
        **dict.fromkeys(("light", "heavy", "ranged"), ("mobile", "attacks_ground")),
    },
)
_SIZES = {"worker": 0.55, "light": 0.65, "ranged": 0.65, "heavy": 0.8, "resource": 0.8}


def terrain_of(game_map: GameMap) -> tuple[str, ...]:
    """Return a map's rows."""
    columns = range(game_map.width)
    return tuple(
        "".join(_WALL if (x, y) in game_map.walls else _OPEN for x in columns) for y in range(game_map.height)
    )


def entities_of(state: State) -> Iterator[Entity]:
    """Yield the units and the buildings under way. One that is moving is shown on its way."""
    ids = {one.square: one.id for one in state.units.values()}
    for unit in state.units.values():
        (x, y), size, heading = unit.square, _SIZES.get(unit.kind.name, 0.95), None
        done = 1 - (unit.ready - state.cycle) / max(duration(unit.kind, unit.doing, unit.product), 1)
        if unit.target and unit.kind.move_cycles:
            dx, dy = unit.target[0] - x, unit.target[1] - y
            heading = degrees(atan2(dy, dx)) % 360
        share = done if unit.doing is Doing.MOVING else 0
        centre = (
            start + (end - start) * share + 0.5 for start, end in zip((x, y), unit.next_square, strict=True)
        )
        yield Entity(
            *(unit.id, unit.kind.name, unit.owner, next(centre), next(centre), size, size),
            shape="disc" if unit.kind.move_cycles else "box",
            health=min(unit.hp / unit.kind.hp, 1),
            state=_state(unit),
            target=ids.get(unit.target) if unit.target and unit.doing is Doing.ATTACKING else None,
            heading=heading,
        )
        if unit.product and unit.target and not unit.product.move_cycles:
            site = unit.target[0] + 0.5, unit.target[1] + 0.5
            yield Entity(
                _SITE_IDS + unit.id, unit.product.name, unit.owner, *site, 0.95, 0.95, "box", progress=done
            )


def _state(unit: Unit) -> str:
    if unit.kind is RESOURCE:
        return f"{unit.resources} left"
    if unit.product:
        return f"making a {unit.product.name}"
    return "carrying" if unit.resources and unit.doing is Doing.MOVING else unit.doing.name.lower()
