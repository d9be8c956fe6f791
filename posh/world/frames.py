"""Frames: a world at one moment as plain data, for recordings and pictures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:  # checking a plan must not pay for loading numpy
    import numpy as np
    from numpy.typing import NDArray

Shape = Literal["box", "disc", "diamond"]

COLUMNS = ("id", "look", "owner", "x", "y", "health", "state", "target", "progress", "seen_by")
WHOLE = 256  # a tile, full health or a finished building, in a snapshot's rows
NONE = -1  # in a snapshot's rows
IN_SIGHT, IN_FOG = ".", "#"


class Entity(Struct, frozen=True):
    """One thing in a frame, such as a unit. Places and sizes are in tiles, and `x`, `y` is its centre."""

    id: int
    kind: str
    owner: int | None
    x: float
    y: float
    width: float
    height: float
    shape: Shape = "disc"
    health: float = 1.0
    state: str = ""
    target: int | None = None  # the id of what it is firing at
    progress: float | None = None  # from 0 to 1, while it is being built
    seen_by: tuple[int, ...] | None = None  # the players who see it, in a world that hides things
    heading: float | None = None


class Ray(Struct, frozen=True):
    """The reach of one of a player's sensors, from `x1`, `y1` to `x2`, `y2`, in tiles."""

    owner: int
    x1: float
    y1: float
    x2: float
    y2: float
    label: str = ""


class Area(Struct, frozen=True):
    """A circle in which a player's spell or other effect is at work, measured in tiles."""

    owner: int
    x: float
    y: float
    radius: float
    label: str = ""
    bearer: int | None = None  # the id of the entity that it moves with, and is hidden with


class Frame(Struct, frozen=True):
    """The world at one moment, as plain data."""

    seconds: float
    terrain: tuple[str, ...]  # a letter for each tile, a row to a string
    entities: tuple[Entity, ...]
    figures: tuple[dict[str, float], ...]  # for each player
    fog: tuple[tuple[str, ...], ...] | None = None  # for each player, rows of IN_SIGHT and IN_FOG
    rays: tuple[Ray, ...] = ()
    areas: tuple[Area, ...] = ()


class Look(Struct, frozen=True):
    """The name, size and shape that all entities of one kind share."""

    kind: str
    width: float
    height: float
    shape: Shape = "disc"


class Snapshot(Struct, frozen=True):
    """A frame as numbers, which is far quicker to make and to store when there are many entities.

    `rows` has the COLUMNS of each entity. `look` and `state` index the two tables, which may grow during a
    match but not change, and `seen_by` has a bit for each player. A row whose id is NONE is empty: an
    entity that keeps to one row takes the least room. The arrays must not be changed afterwards.
    """

    terrain: tuple[str, ...]
    rows: "NDArray[np.int32]"
    looks: Sequence[Look]
    states: Sequence[str]
    figures: tuple[dict[str, float], ...]
    sight: "NDArray[np.bool_] | None" = None  # as [player, row, column]
    headings: "NDArray[np.int32] | None" = None  # for each row, from 0 to 360 * WHOLE, or NONE
    rays: tuple[Ray, ...] = ()
    areas: tuple[Area, ...] = ()

    def frame(self, seconds: float) -> Frame:
        """Convert it to the `Frame` of the game time `seconds`."""
        headings = [NONE] * len(self.rows) if self.headings is None else self.headings.tolist()
        rows = zip(self.rows.tolist(), headings, strict=True)
        entities = tuple(self._entity(*row, heading) for row, heading in rows if row[0] != NONE)
        fog = None
        if self.sight is not None:
            letters = (IN_FOG + IN_SIGHT).encode().ljust(256)
            fog = tuple(tuple(row.tobytes().translate(letters).decode() for row in one) for one in self.sight)
        return Frame(seconds, self.terrain, entities, self.figures, fog, self.rays, self.areas)

    def _entity(self, *row: int) -> Entity:
        number, look, owner, x, y, health, state, target, progress, seen_by, heading = row
        like, players = self.looks[look], range(seen_by.bit_length())
        return Entity(
            *(number, like.kind, None if owner == NONE else owner),
            *(x / WHOLE, y / WHOLE, like.width, like.height),
            shape=like.shape,
            health=health / WHOLE,
            state=self.states[state],
            target=None if target == NONE else target,
            progress=None if progress == NONE else progress / WHOLE,
            seen_by=None if seen_by == NONE else tuple(one for one in players if seen_by >> one & 1),
            heading=None if heading == NONE else heading / WHOLE,
        )
