"""Regions and the choke points between them, found from the terrain alone.

A tile's clearance is its distance from the nearest wall. Each wide open space is the core of a region. Cores
grow over ever narrower ground, so two regions meet where the way between them is tightest.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from math import dist
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sim.rts.geometry import TILE_PX, Point, tile_of
from sim.rts.maps.masks import connected, grown
from sim.rts.maps.model import GameMap, Mask

if TYPE_CHECKING:
    import networkx as nx

Labels = NDArray[np.int16]

_CORE_CLEARANCE = 6
_NOWHERE = 0


class Choke(Struct, frozen=True):
    """A choke point: the narrow place where two regions meet."""

    centre: Point
    width: int  # in tiles


class Regions:
    """A map's regions, as a graph whose edges are choke points."""

    def __init__(self, walkable: Mask) -> None:
        import networkx as nx  # slow to import, and not needed to check a plan

        clearance = np.zeros(walkable.shape, np.int16)
        inside = walkable
        for _ in range(_CORE_CLEARANCE):
            clearance += inside
            inside = ~grown(~inside)
        self._labels = _watershed(clearance)
        self.graph: nx.Graph[int] = nx.Graph()
        """A node for each region, with its `centre`, and an edge with a `choke` wherever two meet."""
        for region in np.unique(self._labels[self._labels != _NOWHERE]).tolist():
            self.graph.add_node(region, centre=_centre(self._labels == region))
        for region in list(self.graph):
            own = self._labels == region
            beside = grown(own) & ~own
            for other in np.unique(self._labels[beside]).tolist():
                if other > region:
                    theirs = self._labels == other
                    border = (beside & theirs) | (grown(theirs) & own)
                    self._join(region, other, border, clearance)

    def region_at(self, point: Point) -> int | None:
        """The number of the region that holds a point, or None in a wall."""
        column, row = tile_of(point)
        return int(self._labels[row, column]) or None

    def chokes_between(self, start: Point, end: Point) -> list[Choke]:
        """The choke points on the shortest way from one place to another, in order."""
        import networkx as nx

        try:
            way = nx.shortest_path(self.graph, self.region_at(start) or 0, self.region_at(end) or 0, "length")
        except (nx.NodeNotFound, nx.NetworkXNoPath):
            return []
        return [self.graph.edges[edge]["choke"] for edge in pairwise(way)]

    def _join(self, one: int, other: int, border: Mask, clearance: Labels) -> None:
        """Adds the edge between two regions. If they meet in several places, the widest is its choke."""
        row, column = np.unravel_index(np.argmax(np.where(border, clearance, 0)), border.shape)
        opening = connected(border, int(row), int(column))
        choke = Choke(_centre(opening), int(max(opening.any(0).sum(), opening.any(1).sum())))
        length = sum(dist(self.graph.nodes[region]["centre"], choke.centre) for region in (one, other))
        self.graph.add_edge(one, other, choke=choke, length=length)


@lru_cache(maxsize=8)
def regions_of(game_map: GameMap) -> Regions:
    """A map's regions, worked out once."""
    return Regions(game_map.passable)


def _centre(mask: Mask) -> Point:
    rows, columns = np.nonzero(mask)
    return round((columns.mean() + 0.5) * TILE_PX), round((rows.mean() + 0.5) * TILE_PX)


def _watershed(clearance: Labels) -> Labels:
    """Labels each core, and grows the labels over ever narrower ground."""
    labels = np.zeros_like(clearance)
    cores = clearance == max(clearance.max(), 1)
    while cores.any():
        core = connected(cores, *map(int, np.argwhere(cores)[0]))
        labels[core] = labels.max() + 1
        cores &= ~core
    for level in range(int(clearance.max()) - 1, 0, -1):
        open_ground = clearance >= level
        while True:
            beside = np.maximum(
                np.maximum(labels[:-2, 1:-1], labels[2:, 1:-1]),
                np.maximum(labels[1:-1, :-2], labels[1:-1, 2:]),
            )
            fresh = open_ground[1:-1, 1:-1] & (labels[1:-1, 1:-1] == _NOWHERE) & (beside != _NOWHERE)
            if not fresh.any():
                break
            labels[1:-1, 1:-1][fresh] = beside[fresh]
    return labels
