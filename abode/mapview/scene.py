"""`MapScene`, a recording as the map shows it at one time."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter, QPixmap

from abode.mapview.model.camera import Camera
from abode.mapview.model.fog import ExploredMap, in_sight, sight_of
from abode.mapview.model.interpolation import AnimatedEntity, InterpolatedFrame, Interpolator
from abode.mapview.model.manual_orders import CONTROLS
from abode.mapview.painting.drawings import DrawingBounds, drawings_at, paint_drawings
from abode.mapview.painting.entities import EntityPainter, extent
from abode.mapview.painting.images import blank, image_of
from abode.mapview.painting.palette import BACKGROUND
from abode.mapview.terrain.battlefield import BattlefieldPainter
from abode.mapview.terrain.cave import CavePainter
from abode.mapview.terrain.plain import TerrainPainter
from abode.mapview.terrain.rooms import MazePainter, RoomsPainter
from posh.world.view import TerrainStyle
from posh_arena.recording import Recording
from posh_arena.recording.reader import TimedMark

_TERRAIN_PAINTERS: dict[TerrainStyle, type[TerrainPainter]] = {
    "plain": TerrainPainter,
    "battlefield": BattlefieldPainter,
    "maze": MazePainter,
    "rooms": RoomsPainter,
    "cave": CavePainter,
}
_SLACK_PX = 3  # by which a click may miss
_SPARE_PX = 140  # of ground, painted beyond the window so that panning need not paint it again
_MAX_STRETCH = 1.6  # of the ground, until a zoom has settled


class _CachedGround(NamedTuple):
    """A painted part of the ground, with the key, scale and tiles that it was painted for."""

    key: Hashable
    scale: float
    tiles: QRectF
    picture: QPixmap


class MapScene:
    """The entities, terrain and fog of a recording at one time, drawn as its `View` declares."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        view = recording.view
        self.terrain_painter = _TERRAIN_PAINTERS[view.terrain](recording)
        self.colours = self.terrain_painter.colours
        self.controls = CONTROLS[view.controls](view)
        self.frame: InterpolatedFrame | None = None
        self.remembered: list[AnimatedEntity] = []
        self.drawings: list[TimedMark] = []
        self._bounds = DrawingBounds(recording.drawings)
        self.fog_image: QImage | None = None
        self.caught_up = True  # false while the player's memory is still being read
        self._interpolator = Interpolator(recording)
        self._memories: dict[int, ExploredMap] = {}
        self._grounds: dict[str, _CachedGround] = {}

    def keep_ground_of(self, other: "MapScene") -> None:
        """Share another scene's painted ground, which is used for as long as the terrain is the same."""
        self.terrain_painter, self._grounds = other.terrain_painter, other._grounds  # noqa: SLF001

    def seek(self, seconds: float, fog_player: int | None) -> None:
        """Go to a game time, seen through a player's fog or not. Raise RecordingError for damaged frames."""
        self.frame, self.remembered, self.fog_image, self.caught_up = None, [], None, True
        self.terrain_painter.fog_player = fog_player
        drawn = drawings_at(self.recording.drawings, seconds)
        self.drawings = [one for one in drawn if fog_player in (None, one.player)]
        if not self.recording.frame_times:
            return
        frame = self._interpolator.at(seconds)
        if (player := fog_player) is not None:
            sight = self.terrain_painter.sight(frame.before)
            frame = frame.filtered(lambda entity: in_sight(entity, player, sight))
            rays = [ray for ray in frame.rays if ray.owner == player]
            areas = [area for area in frame.areas if area.bearer is not None or in_sight(area, player, sight)]
            frame = replace(frame, rays=rays, areas=areas)
            before, after = sight_of(frame.before, player), sight_of(frame.after, player)
            if before is not None and after is not None:
                memory = self._memories.setdefault(player, ExploredMap(self.recording, player))
                self.caught_up = memory.catch_up(seconds)
                self.remembered = [one for one in memory.known(seconds) if one.id not in frame.entities]
                alpha = memory.darkness(seconds, before, after, frame.fraction)
                self.fog_image = image_of(alpha << np.uint32(24))
        self.frame = self.terrain_painter.arrange(frame)

    def paint_ground(self, painter: QPainter, camera: Camera, purpose: str) -> None:
        """Paint the terrain and its fog. The ground is cached for each `purpose`, as it seldom changes."""
        if (frame := self.frame) is None:
            return
        ratio, window = painter.device().devicePixelRatioF(), camera.window
        key = self.terrain_painter.cache_key(frame.before), ratio
        cached = self._grounds.get(purpose)
        cached = cached if cached and cached.key == key else None
        stretch = camera.scale / cached.scale if cached else 1
        sharp_enough = stretch == 1 or (camera.zooming and stretch < _MAX_STRETCH)
        if not (cached and sharp_enough and cached.tiles.contains(camera.shown)):
            spare = _SPARE_PX if cached and camera.zoom > 1 else 1
            area = window.adjusted(-spare, -spare, spare, spare)
            tiles = QRectF(camera.tile_at(area.topLeft()), camera.tile_at(area.bottomRight()))
            picture = blank(area.width(), area.height(), ratio)
            cached = self._grounds[purpose] = _CachedGround(key, camera.scale, tiles, picture)
            cached.picture.fill(BACKGROUND)
            with QPainter(cached.picture) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                inner.translate(-area.topLeft())
                inner.setTransform(camera.transform, True)
                self.terrain_painter.paint_ground(inner, frame.before, tiles)
        place = camera.transform.mapRect(cached.tiles)
        if cached.scale == camera.scale:
            painter.drawPixmap(place.topLeft().toPoint(), cached.picture)
        else:
            painter.drawPixmap(place, cached.picture, QRectF(cached.picture.rect()))
        painter.setTransform(camera.transform)
        self.terrain_painter.paint_cover(painter, frame)
        if self.fog_image is not None:
            painter.drawImage(camera.ground, self.fog_image)
        painter.resetTransform()

    def paint(self, painter: QPainter, camera: Camera, selected: Collection[int]) -> None:
        """Paint the ground and the entities, with a ring round those whose ids are `selected`."""
        if self.frame:
            self.paint_ground(painter, camera, "map")
            entity_painter = EntityPainter(painter, camera, self.colours, self.recording.view.traits)
            entity_painter.paint(self.frame, self.remembered, selected)
            tile = 1 / self.recording.view.tile_size
            paint_drawings(painter, self.drawings, camera.transform.scale(tile, tile))
        elif self.drawings:
            paint_drawings(painter, self.drawings, self._bounds.transform_to(camera.window))

    def entity_at(self, tile: QPointF, scale: float) -> AnimatedEntity | None:
        """Return the entity under a point: a unit rather than a building, and then the nearest."""

        def is_under(entity: AnimatedEntity) -> bool:
            width, height = ((pixels + 2 * _SLACK_PX) / scale for pixels in extent(entity.look, scale))
            return QRectF(entity.x - width / 2, entity.y - height / 2, width, height).contains(tile)

        def rank(entity: AnimatedEntity) -> tuple[bool, float]:
            return entity.look.shape == "box", abs(entity.x - tile.x()) + abs(entity.y - tile.y())

        return min(filter(is_under, self.entities.values()), key=rank, default=None)

    @property
    def entities(self) -> dict[int, AnimatedEntity]:
        """The entities in sight, by id."""
        return self.frame.entities if self.frame else {}
