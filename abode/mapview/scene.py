"""One recording as it is shown: at a time, through a player's fog or not."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPixmap

from abode.mapview.model.camera import Camera
from abode.mapview.model.fog import Memory, in_sight, sight_of
from abode.mapview.model.interpolation import Moment, Piece, Reel
from abode.mapview.model.manual_orders import (
    CaveOrders,
    DuelOrders,
    MazeOrders,
    Orders,
    RtsOrders,
    ScenarioOrders,
)
from abode.mapview.painting.entities import Cast, extent
from abode.mapview.painting.images import blank
from abode.mapview.painting.palette import VOID
from abode.mapview.terrain.battlefield import LETTERS, Battlefield
from abode.mapview.terrain.cave import DARK, PIT, SEEN, WAY_OUT, Cave
from abode.mapview.terrain.plain import Scenery
from abode.mapview.terrain.rooms import SPAWN, WALL, Maze, Rooms
from posh_arena.recording import Recording

_SLACK_PX = 3  # by which a click may miss
_SPARE_PX = 140  # of ground, painted beyond the window so that panning need not paint it again
_MOST_STRETCH = 1.6  # of the ground, until a zoom has settled


class _Ground(NamedTuple):
    key: Hashable
    scale: float
    tiles: QRectF
    picture: QPixmap


class Stage:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.colours = colours = recording.header.colours
        # By its colours and not its name, so that a user's subclass of a shipped world is known too.
        self.scenery, self.orders = Scenery(colours), Orders()
        if colours.keys() >= {*LETTERS, "mineral_field"}:
            self.scenery = Battlefield(colours)
            self.orders = RtsOrders() if "vespene_geyser" in colours else ScenarioOrders()
        elif colours.keys() >= {WALL, "maze_exit"}:
            self.scenery, self.orders = Maze(recording), MazeOrders()
        elif colours.keys() >= {WALL, SPAWN, "railgun"}:
            self.scenery, self.orders = Rooms(colours), DuelOrders()
        elif colours.keys() >= {DARK, SEEN, PIT, WAY_OUT, "wumpus"}:
            self.scenery, self.orders = Cave(colours), CaveOrders()
        self.moment: Moment | None = None
        self.remembered: list[Piece] = []
        self.veil: QImage | None = None
        self.caught_up = True  # false while the player's memory is still being read
        self._hidden_from: int | None = None
        self._reel = Reel(recording)
        self._memories: dict[int, Memory] = {}
        self._grounds: dict[str, _Ground] = {}

    def go_to(self, seconds: float, hidden_from: int | None) -> None:
        """Raises RecordingError if the frames there are damaged."""
        self.moment, self.remembered, self.veil, self.caught_up = None, [], None, True
        self._hidden_from = hidden_from
        if not self.recording.frame_times:
            return
        moment = self._reel.at(seconds)
        if (player := hidden_from) is not None:
            sight = self.scenery.sight(moment.before, player)
            moment = moment.only(lambda piece: in_sight(piece, player, sight))
            rays = [ray for ray in moment.rays if ray.owner == player]
            areas = [area for area in moment.areas if in_sight(area, player, sight)]
            moment = replace(moment, rays=rays, areas=areas)
            before, after = sight_of(moment.before, player), sight_of(moment.after, player)
            if before is not None and after is not None:
                memory = self._memories.setdefault(player, Memory(self.recording, player))
                self.caught_up = memory.catch_up(seconds)
                self.remembered = [
                    one for one in memory.known(seconds).values() if one.id not in moment.pieces
                ]
                self.veil = memory.veil(seconds, before, after, moment.part)
        self.moment = self.scenery.arranged(moment)

    def paint_ground(self, painter: QPainter, camera: Camera, purpose: str) -> None:
        """With its fog. The last ground of each `purpose` is kept, since it seldom changes."""
        if (moment := self.moment) is None:
            return
        ratio, window = painter.device().devicePixelRatioF(), camera.window
        key = self.scenery.key(moment.before, self._hidden_from), ratio
        kept = self._grounds.get(purpose)
        if kept and kept.key != key:
            kept = None
        stretch = camera.scale / kept.scale if kept else 1
        sharp_enough = stretch == 1 or (camera.zooming and stretch < _MOST_STRETCH)
        if not (kept and sharp_enough and kept.tiles.contains(camera.shown)):
            spare = _SPARE_PX if kept and camera.zoom > 1 else 1
            area = window.adjusted(-spare, -spare, spare, spare)
            tiles = QRectF(camera.tile_at(area.topLeft()), camera.tile_at(area.bottomRight()))
            kept = self._grounds[purpose] = _Ground(
                key, camera.scale, tiles, blank(area.width(), area.height(), ratio)
            )
            kept.picture.fill(VOID)
            with QPainter(kept.picture) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                inner.translate(-area.topLeft())
                inner.setTransform(camera.transform, True)
                self.scenery.paint_ground(inner, moment.before, tiles, self._hidden_from)
        place = camera.transform.mapRect(kept.tiles)
        if kept.scale == camera.scale:
            painter.drawPixmap(place.topLeft().toPoint(), kept.picture)
        else:
            painter.drawPixmap(place, kept.picture, QRectF(kept.picture.rect()))
        painter.setTransform(camera.transform)
        self.scenery.paint_cover(painter, moment, self._hidden_from)
        if self.veil is not None:
            painter.drawImage(camera.ground, self.veil)
        painter.resetTransform()

    def paint(self, painter: QPainter, camera: Camera, picked: Collection[int]) -> None:
        if self.moment:
            self.paint_ground(painter, camera, "map")
            Cast(painter, camera, self.colours).paint(self.moment, self.remembered, picked)

    def piece_at(self, tile: QPointF, scale: float) -> Piece | None:
        """A unit before a building, and then the nearest."""

        def is_under(piece: Piece) -> bool:
            width, height = ((pixels + 2 * _SLACK_PX) / scale for pixels in extent(piece.look, scale))
            return QRectF(piece.x - width / 2, piece.y - height / 2, width, height).contains(tile)

        def rank(piece: Piece) -> tuple[bool, float]:
            return piece.look.shape == "box", abs(piece.x - tile.x()) + abs(piece.y - tile.y())

        return min(filter(is_under, self.pieces.values()), key=rank, default=None)

    @property
    def pieces(self) -> dict[int, Piece]:
        """Those in sight."""
        return self.moment.pieces if self.moment else {}
