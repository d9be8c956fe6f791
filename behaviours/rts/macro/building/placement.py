"""Building placement."""

from collections.abc import Iterable
from math import dist

import numpy as np

from behaviours.rts.base import RtsBehaviour
from behaviours.rts.intel.danger import DangerMap
from behaviours.rts.intel.enemy_start import EnemyStart
from behaviours.rts.macro.building.site_memory import SiteMemory
from behaviours.rts.macro.building.wall import Wall
from behaviours.rts.macro.building.wall_sites import WallSearch
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.places import Place, Places
from behaviours.rts.workers.routes import Routes
from sim.rts.geometry import TILE_PX, Point, Position, Tile, area_of, centre_of, tile_of
from sim.rts.maps.masks import fitting, grown
from sim.rts.maps.model import DEPOT_TILES, GEYSER_TILES, PATCH_TILES, Base, Mask
from sim.rts.rules.model import Kind
from sim.rts.systems.power import field_areas, sites_in
from sim.rts.unit import Unit

_RAMP_CLEARANCE = 3
_BASE_TILES = 26  # how far from a base, on foot, its buildings may be
_PLACE_TILES = 14  # the same, for any other place
_DEFENCE_TILES = 9  # the same, for a cannon, which would otherwise go to any pylon of the base
_TURRET_SETBACK_PX = 4 * TILE_PX
_PYLON_SPACING = 5
_CREEP_SECONDS = 75  # in which a new hatchery has made room for some colonies
_WALL_SIZES = (4, 3), (3, 2)  # of the buildings that a wall is usually made of, beside those for supply
_ENEMY_BASE_PX = 12 * TILE_PX
_WORKING_PX = 2 * TILE_PX  # round a depot's centre
_RETRY_SECONDS = 2  # after finding no site; a plan may ask at every tick, and a search is slow

# Where to look: the middle of an area, its radius on foot in tiles, and the point in it to be nearest to.
_Choice = tuple[Point, int, Point]


class Placement(RtsBehaviour):
    """Chooses sites that leave mineral lines, ramps and a way round every building clear."""

    def start(self) -> None:
        player = self.player
        kinds = player.rules.units
        self._addons = {kind.made_by: name for name, kind in kinds.items() if kind.how == "addon"}
        self._mining = np.zeros_like(player.map.ramps)
        for base in player.map.bases:
            self._mining[area_of(base.site, DEPOT_TILES, 1)] = True
            for size, tiles in ((PATCH_TILES, base.minerals), (GEYSER_TILES, base.geysers)):
                for tile in tiles:
                    self._mining[_bounding_area(base.site, DEPOT_TILES, tile, size)] = True
        self._keep_clear = self._mining | grown(player.map.ramps, _RAMP_CLEARANCE)
        self._pylons = [name for name, kind in kinds.items() if kind.gives_power]
        self._areas: dict[tuple[Point, int], Mask] = {}
        self._area_sites: dict[tuple[Point, int, tuple[int, int]], Mask] = {}
        self._no_site: dict[tuple[str, Place | Point | None, bool], tuple[float, int]] = {}
        self._creep_due: dict[Point, float] = {}
        self.memory = SiteMemory(player)
        self.planned: list[tuple[str, Tile]] = []
        """The kind and the site of each building job."""
        self.ordered: list[Tile] = []
        """The sites of those that are ordered. A base or a geyser goes to whoever can pay first."""

    def site_for(self, kind: str, near: Place | Point | None = None, *, early: bool = False) -> Tile | None:
        """Return the top left tile of a site that suits the building's purpose, or None if there is none.

        With no place to be `near`, a depot goes to the next free base. With `early`, a site will do
        that an unfinished pylon will power.
        """
        until, layout = self._no_site.get(key := (kind, near, early), (0, 0))
        if self.player.seconds < until and layout == self._counters.layout:
            return None
        site = self._search(kind, near, early=early)
        if site is None:
            self._no_site[key] = self.player.seconds + _RETRY_SECONDS, self._counters.layout
        return site

    def point_of(self, near: Place | Point) -> Point:
        """Return a place in pixels."""
        if isinstance(near, str):
            return self.peer(EnemyStart).point_of(near)
        return near

    def is_usable(self, kind: str, tile: Tile) -> bool:
        """Return whether a site is legal, or will be when its pylon is finished."""
        return self.player.can_place(kind, tile) or self.awaits_power(kind, tile)

    def awaits_power(self, name: str, tile: Tile) -> bool:
        """Return whether a site is not yet legal, and is in the field of an unfinished pylon."""
        kind = self.player.rules.units[name]
        if not kind.needs_power or self.player.can_place(name, tile):
            return False
        return bool(self._powered_soon(kind)[tile[::-1]])

    def free_bases(self) -> list[Base]:
        """Return the bases that could be taken now, nearest first."""
        player = self.player
        if player.seconds < self.memory.no_expansion_until:
            return []
        hostile = [building.position for building in player.enemy_buildings()]
        if enemy_start := self.peer(EnemyStart).base:
            hostile.append(enemy_start.centre)
        avoided = self.memory.avoided()
        free = [
            base
            for base in self.peer(MapAnalysis).bases_on_foot
            if base.centre not in avoided
            and base.site not in self.ordered
            and all(dist(base.centre, place) > _ENEMY_BASE_PX for place in hostile)
            and player.can_place(player.race.depot, base.site)
        ]
        danger = self.peer(DangerMap)
        return [
            base
            for base in free
            if not danger.near(base.centre, _WORKING_PX) and not danger.at(base.mineral_line)
        ]

    def _search(self, name: str, near: Place | Point | None, *, early: bool) -> Tile | None:
        player, kind = self.player, self.player.rules.units[name]
        base = self._base_of(near)
        if kind.refinery:
            return self._geyser_site(name, near, base)
        if kind.depot and (near is None or (base and not self._is_own(base))):
            if free := self.free_bases():
                return (base if base in free else free[0]).site
            # A second hatchery in a base is of use, and a second nexus is not. But a pause will soon be over.
            if not kind.makes_larvae or (near is None and player.seconds < self.memory.no_expansion_until):
                return None
            near = base = None
        choices = self._choices(name) if near is None else [self._choice_at(name, near, base)]
        if near == "ramp" and not self._is_defence(name) and not kind.air_weapon:
            soon = self._powered_soon(kind) if early and kind.needs_power else False
            if site := self._wall_site(name, player.sites_for(name) | soon):
                return site
        site = self._first_site(name, choices, player.sites_for(name))
        if site is None and early and kind.needs_power:
            site = self._first_site(name, choices, self._powered_soon(kind))
        if site is None and near is not None and not kind.needs_power and not self._awaits_creep(kind, near):
            at_home = [(centre, tiles, choices[0][2]) for centre, tiles, _ in self._choices(name)]
            at_home.sort(key=lambda choice: dist(choice[0], choice[2]))
            site = self._first_site(name, at_home, player.sites_for(name))
        return site

    def _wall_site(self, name: str, legal: Mask) -> Tile | None:
        """Return the site at the main's ramp that does most to close it, or None if none does anything."""
        player, kinds, game_map = self.player, self.player.rules.units, self.player.map
        kind, choke = kinds[name], tile_of(self.peer(MapAnalysis).behind_choke(0, 0))
        from_home, taken = player.walking_tiles(player.start.centre), self._taken()
        on_top = game_map.levels == game_map.levels[player.start.site[::-1]]
        usable = (
            game_map.buildable
            & on_top
            & ~self._mining
            & (from_home < from_home[choke[::-1]] + _PLACE_TILES / 2)
        )
        blocked = ~player.open_ground()
        for other, tile in self.planned:
            blocked[area_of(tile, kinds[other].tiles)] = True
        # A wall with a building that can lift has a door, so room is left for one.
        own = [one for one in kinds.values() if one.race == kind.race and one.lifts and not one.depot]
        is_first = not any(blocked[tile[::-1]] for tile in self.peer(Wall).sites)
        door = own[0].tiles if own and is_first and not kind.lifts else None
        free = legal & fitting(~self._occupied(), kind.tiles)

        def suits(tile: Tile) -> bool:
            has_room = name not in self._addons or (usable & ~taken)[self._addon_area(name, tile)].all()
            return bool(free[tile[::-1]] and has_room)

        search = WallSearch(choke, ~game_map.passable, blocked, usable & ~taken)
        later = [size for size in (kinds[player.race.supplier].tiles, *_WALL_SIZES) if all(size)]
        site = search.best_site(kind.tiles, suits, later, door)
        if site and site not in self.peer(Wall).sites:
            self.peer(Wall).sites.append(site)
        return site

    def _base_of(self, near: Place | Point | None) -> Base | None:
        if isinstance(near, str):
            return self.peer(Places).base(near, self.peer(EnemyStart).likeliest)
        bases = self.player.map.bases if near else ()
        return next((base for base in bases if near and dist(base.centre, near) < 3 * TILE_PX), None)

    def _is_own(self, base: Base) -> bool:
        held = self.peer(MapAnalysis).own_bases(finished=False)
        return base in held or base.site in self.ordered

    def _awaits_creep(self, kind: Kind, near: Place | Point) -> bool:
        """Return whether a hatchery near a place is on its way, or may still be spreading its creep."""
        if not kind.needs_creep:
            return False
        player, depot, point = self.player, self.player.race.depot, self.point_of(near)
        hatcheries: list[tuple[Point, bool]] = [(one.position, one.completed) for one in player.units(depot)]
        hatcheries += [(centre_of(tile, DEPOT_TILES), False) for name, tile in self.planned if name == depot]
        finished = [done for place, done in hatcheries if dist(place, point) < _PLACE_TILES * TILE_PX]
        if finished and (not all(finished) or point not in self._creep_due):
            self._creep_due[point] = player.seconds + _CREEP_SECONDS
        return player.seconds < self._creep_due.get(point, 0)

    def _is_defence(self, name: str) -> bool:
        kind = self.player.rules.units[name]
        return bool(kind.ground_weapon or kind.holds or name == "creep_colony")

    def _choice_at(self, name: str, near: Place | Point, base: Base | None) -> _Choice:
        """Return where to look for a building that has a place. A base's defences go at its front."""
        kind, terrain, point = self.player.rules.units[name], self.peer(MapAnalysis), self.point_of(near)
        is_ours = base and isinstance(near, str) and not near.startswith("enemy_")
        serves_front = (kind.gives_power or kind.detects) and near != "main"  # a pylon or a turret
        if base and is_ours and (self._is_defence(name) or serves_front):
            point = terrain.approach_to(base)
            if not (kind.gives_power or self._is_defence(name)):  # in the front line, it would block the army
                point = Position(*point).towards(base.centre, _TURRET_SETBACK_PX)
        if kind.needs_power and self._is_defence(name):
            return point, _DEFENCE_TILES, point
        return (base.centre, _BASE_TILES, point) if base else (point, _PLACE_TILES, point)

    def _choices(self, name: str) -> list[_Choice]:
        """Return where to look for a building that has no place, best first."""
        player, terrain = self.player, self.peer(MapAnalysis)
        kind = player.rules.units[name]
        # With no depot left there may still be money and a worker, and so a way back.
        bases = terrain.own_bases(finished=kind.needs_creep) or [player.start]
        front = terrain.front(finished=kind.needs_creep)
        in_front: list[_Choice] = [
            (base.centre, _BASE_TILES, terrain.approach_to(base)) for base in (front, *bases)
        ]
        if self._is_defence(name):
            return in_front
        others = [one.position for one in player.units(name)]

        def number_at(base: Base) -> int:
            return sum(dist(other, base.centre) < 12 * TILE_PX for other in others)

        if kind.air_weapon:
            bases.sort(key=number_at)
        elif kind.gives_power and others and not number_at(front):
            return in_front
        return [(base.centre, _BASE_TILES, base.centre) for base in bases]

    def _geyser_site(self, kind: str, near: Place | Point | None, base: Base | None) -> Tile | None:
        bases = self.peer(MapAnalysis).own_bases(finished=False)
        if near is not None:
            point = self.point_of(near)
            bases = sorted([*bases, *filter(None, [base])], key=lambda one: dist(one.centre, point))
        geysers = (tile for one in bases for tile in one.geysers if tile not in self.ordered)
        danger = self.peer(DangerMap)
        safe = (tile for tile in geysers if not danger.at(centre_of(tile, GEYSER_TILES)))
        return next((tile for tile in safe if self.player.can_place(kind, tile)), None)

    def _powered_soon(self, kind: Kind) -> Mask:
        """Return the top left tiles of the sites that unfinished pylons will make legal."""
        player = self.player
        field = self._field_of(one for one in player.units(*self._pylons) if not one.completed)
        return sites_in(field, kind.tiles) & fitting(player.map.buildable & player.open_ground(), kind.tiles)

    def powered_only_by(self, pylon: Unit) -> list[Unit]:
        """Return the buildings that would have no power without a pylon."""
        player, kinds = self.player, self.player.rules.units
        field = self._field_of(
            one for one in player.units(*self._pylons) if one.completed and one.id != pylon.id
        )
        users = (one for one in player.buildings() if kinds[one.kind].needs_power and one.powered)
        return [
            one for one in users if not sites_in(field, kinds[one.kind].tiles)[player.tile_under(one)[::-1]]
        ]

    def _field_of(self, pylons: Iterable[Unit]) -> Mask:
        field = np.zeros_like(self._keep_clear)
        for pylon in pylons:
            for area in field_areas(self.player.rules, pylon.position):
                field[area] = True
        return field

    def _first_site(self, name: str, choices: list[_Choice], legal: Mask) -> Tile | None:
        player = self.player
        kind = player.rules.units[name]
        if not legal.any():
            return None
        clear = self._clear()
        legal = legal & fitting(clear & ~self._occupied(), kind.tiles)
        if self.peer(DangerMap).threats:
            legal &= fitting(self.peer(Routes).safe_ground(fixed_only=self._is_defence(name)), kind.tiles)
        preferences = [legal]
        if kind.gives_power:
            preferences.insert(0, legal & ~grown(self._covered_by(name), _PYLON_SPACING))
        for centre, tiles, anchor in choices:
            for sites in preferences:
                in_area = sites & self._sites_at(centre, tiles, kind.tiles)
                rows, columns = np.divmod(np.flatnonzero(in_area), sites.shape[1])
                if not len(rows):
                    continue
                centres = (columns + kind.tiles[0] / 2 + 1j * (rows + kind.tiles[1] / 2)) * TILE_PX
                distances = [np.abs(centres - complex(*at)) for at in (player.map.centre, anchor)]
                for best in np.lexsort(distances):
                    tile = int(columns[best]), int(rows[best])
                    if name not in self._addons or clear[self._addon_area(name, tile)].all():
                        return tile
        return None

    def tidy_sites(self, name: str, among: Mask) -> Mask:
        """Return those of some sites, by their top left tiles, that are in nobody's way."""
        clear = self._clear()
        sites = among & fitting(clear, self.player.rules.units[name].tiles)
        for row, column in np.argwhere(sites).tolist() if name in self._addons else ():
            sites[row, column] = clear[self._addon_area(name, (column, row))].all()
        return sites

    def _clear(self) -> Mask:
        # With a free tile all round every building, no set of them can ever close a way.
        return ~grown(self._taken()) & ~self._keep_clear

    def _occupied(self) -> Mask:
        """Return the tiles where an enemy stands, and those round the sites at which a job has failed."""
        mask, kinds = np.zeros_like(self._keep_clear), self.player.rules.units
        for enemy in self.player.enemies():
            if not kinds[enemy.kind].flies:
                mask[tile_of(enemy.position)[::-1]] = True
        for place in self.memory.avoided():
            mask[area_of(tile_of(place), (0, 0), 2)] = True
        return mask

    def _taken(self) -> Mask:
        """Return the tiles that are blocked, or soon will be by ordered buildings and add-ons."""
        player = self.player
        taken = ~player.open_ground()
        placed = [(one.kind, player.tile_under(one)) for one in player.units(*filter(None, self._addons))]
        ordered = ((pending.kind, pending.tile) for pending in player.errands().values())
        for name, tile in (*placed, *ordered, *self.planned):
            taken[area_of(tile, player.rules.units[name].tiles)] = True
            if name in self._addons:
                taken[self._addon_area(name, tile)] = True
        return taken

    def _addon_area(self, parent: str, tile: Tile) -> tuple[slice, slice]:
        addon = self._addons[parent]
        return area_of(self.player.addon_site(parent, tile, addon), self.player.rules.units[addon].tiles)

    def _covered_by(self, kind: str) -> Mask:
        """Return a mask of the top left tiles of the player's buildings of a kind."""
        mask = np.zeros_like(self._keep_clear)
        for building in self.player.units(kind):
            mask[self.player.tile_under(building)[::-1]] = True
        return mask

    def _sites_at(self, centre: Point, tiles: int, size: tuple[int, int]) -> Mask:
        """Return where a building fits on the level of a place, and within so many tiles of it on foot."""
        if (centre, tiles) not in self._areas:
            levels = self.player.map.levels
            level = levels == levels[tile_of(centre)[::-1]]
            self._areas[centre, tiles] = level & (self.player.walking_tiles(centre) <= tiles)
        if (centre, tiles, size) not in self._area_sites:
            self._area_sites[centre, tiles, size] = fitting(self._areas[centre, tiles], size)
        return self._area_sites[centre, tiles, size]


def _bounding_area(a: Tile, a_size: tuple[int, int], b: Tile, b_size: tuple[int, int]) -> tuple[slice, slice]:
    """Return the smallest area that holds two others."""
    return (
        slice(min(a[1], b[1]), max(a[1] + a_size[1], b[1] + b_size[1])),
        slice(min(a[0], b[0]), max(a[0] + a_size[0], b[0] + b_size[0])),
    )
