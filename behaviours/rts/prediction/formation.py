"""Lining two sides up on open ground, for a fight that is nowhere in particular."""

from collections.abc import Sequence
from math import isqrt

from msgspec.structs import replace

from sim.rts.geometry import TILE_PX, Point, centre_of, top_left_of
from sim.rts.rules.model import Kind, Rules
from sim.rts.unit import Unit

_HALF_GAP_PX = 4 * TILE_PX
_SPACE_PX = 8
_MAX_RANK_PX = 60 * TILE_PX
_MAX_DEPTH_PX = 56 * TILE_PX

_Member = tuple[int, int]  # a unit's place in its side, and its size in pixels


def lined_up(units: Sequence[Unit], rules: Rules, centre: Point, direction: int) -> list[Unit]:
    """Return the units in ranks to the left of `centre`, or with a `direction` of 1 to its right.

    Those of the shortest range are in front. The ground and the air each have their own ranks.
    """
    kinds = {name: rules.units[name] for name in {unit.kind for unit in units}}
    ranges = {name: _range(rules, kind) for name, kind in kinds.items()}
    sizes = {name: _size(kind) for name, kind in kinds.items()}
    order, placed = sorted(enumerate(units), key=lambda pair: ranges[pair[1].kind]), list(units)
    for flies in False, True:
        layer = [(place, sizes[unit.kind]) for place, unit in order if kinds[unit.kind].flies == flies]
        back = _HALF_GAP_PX
        for rank in _ranks(layer):
            across, depth = -sum(size for _, size in rank) // 2, max(size for _, size in rank)
            for place, size in rank:
                x, y = centre[0] + direction * (back + depth // 2), centre[1] + across + size // 2
                if any(tiles := kinds[units[place].kind].tiles):
                    x, y = centre_of(top_left_of((x, y), tiles), tiles)
                placed[place] = replace(units[place], x=x, y=y)
                across += size
            back += depth
    if any(abs(unit.x - centre[0]) > _MAX_DEPTH_PX for unit in placed):
        raise ValueError("there is no room to line up so many large things")
    return placed


def _ranks(members: list[_Member]) -> list[list[_Member]]:
    """Divide a group into ranks, so that it is about three times as wide as it is deep."""
    width = min(isqrt(3 * sum(size * size for _, size in members)), _MAX_RANK_PX)
    ranks: list[list[_Member]] = []
    room = 0
    for member in members:
        if member[1] > room:
            ranks.append([])
            room = width
        ranks[-1].append(member)
        room -= member[1]
    return ranks


def _size(kind: Kind) -> int:
    """Return the side of the square that a kind is given. Buildings have a way between them."""
    return (max(kind.tiles) + 1) * TILE_PX if any(kind.tiles) else max(kind.box_px) + _SPACE_PX


def _range(rules: Rules, kind: Kind) -> float:
    """Return the longest range of a kind in any form. An unarmed one has the longest of all."""
    forms = kind, rules.units[kind.deploys_as] if kind.deploys_as else kind
    weapons = (name for form in forms for name in (form.ground_weapon, form.air_weapon) if name)
    return max((rules.weapons[name].range_px for name in weapons), default=0 if kind.holds else float("inf"))
