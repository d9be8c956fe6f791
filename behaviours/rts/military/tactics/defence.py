"""`Hold`: waiting at a post, and defending it or the player's bases."""

from __future__ import annotations

from math import dist
from typing import TYPE_CHECKING

from behaviours.rts.military.tactics.base import Tactic, nearest_first, without
from behaviours.rts.terrain.map_analysis import MapAnalysis
from behaviours.rts.terrain.spatial import within
from sim.rts.geometry import TILE_PX, Point, Position
from sim.rts.unit import Unit, Units

if TYPE_CHECKING:
    from sim.rts.maps.model import Base

_RETREAT_SECONDS = 12.6
_REST_SECONDS = 2.5  # between orders, while there is no enemy to answer
_POST_PX = 10 * TILE_PX  # a unit this near is at its post
_GUARDED_PX = 16 * TILE_PX  # how far from its post a squad other than the army answers intruders
_SAME_FORCE_PX = 12 * TILE_PX
_AT_HAND_PX = 14 * TILE_PX  # defenders this near to an enemy can join in before the fight is decided
_CORNERED_PX = 6 * TILE_PX  # with enemies this near to the refuge, there is nowhere left to go
_COVER_PX = 25 * TILE_PX  # how far defenders will fall back to a static defence
_AHEAD_OF_COVER_PX = 3 * TILE_PX
_REACH_MARGIN_PX = 4 * TILE_PX  # for an upgrade of range, and the sizes of both units
_DUG_IN_SECONDS = 20  # for which a sieged tank that is out of sight is taken to be still there
_OVERKILL = 3  # a small raid draws this many times its strength, and no more
_ODDS_TO_ENGAGE, _ODDS_TO_STAY = 85, 45
_ODDS_TO_LEAVE_COVER = 130


class Hold(Tactic):
    """Keeps a squad at a place or, with none, by the defences of the most exposed base.

    Against a strong enemy its units fight together or fall back together.
    """

    def start(self) -> None:
        self.guards_all_bases = False
        """It answers intruders at every base, as the army does, and not only those near its post."""
        self.retreat_ends = 0.0
        self._engaged: set[int] = set()  # the enemies that it is fighting
        self._bunker_kinds = [name for name, kind in self.player.rules.units.items() if kind.holds]

    def retreat(self) -> None:
        """Run for the post for some seconds, without stopping to fight."""
        self.retreat_ends = self.player.seconds + _RETREAT_SECONDS

    def post(self) -> Point:
        """Return where the squad waits."""
        terrain = self.peer(MapAnalysis)
        if self.place is None:
            front = self._front()
            return terrain.standing_room(self._under_cover(terrain.approach_to(front)), behind=front.centre)
        point = self.point_of(self.place)
        base = next((base for base in terrain.bases if base.centre == point), None)
        return terrain.in_front_of(base, 4) if base else point  # which leaves the depot's site free

    def command(self, units: list[Unit]) -> None:
        post = self.post()
        if self.player.seconds < self.retreat_ends:
            away = [unit for unit in units if dist((unit.x, unit.y), post) >= _POST_PX]
            self.army.send(away, post, fighting=False)
            units = without(units, away)
        threats = self._threats(units, post)
        is_calm = not threats and self.player.seconds >= self.retreat_ends
        self.rest(_REST_SECONDS * is_calm, post, _GUARDED_PX)
        units = self.answer(self._man_bunkers(units, post), threats)
        # Those left in an enemy's base would go on fighting there, so they leave without fighting.
        strays = [unit for unit in units if dist((unit.x, unit.y), post) >= 2 * _POST_PX]
        strays = within(strays, self.opponent.buildings, _SAME_FORCE_PX)
        self.army.send(strays, post, fighting=False)
        self.army.station(without(units, strays), post)

    def answer(self, units: list[Unit], threats: list[Unit]) -> list[Unit]:
        """Meet each force that the threats belong to, in their order, and return the units not needed."""
        engaged, self._engaged = self._engaged, set()
        while threats and units:
            first = threats[0]
            others = Units(self.opponent.fighters).within(_SAME_FORCE_PX, first)
            near = Units(threats).within(_SAME_FORCE_PX, first)
            force, threats = [*near, *without(others, near)], without(threats, near)
            if needed := self._enough_against(force, units):
                units = without(units, needed)
                self._meet(needed, force, any(one.id in engaged for one in force))
        return units

    def _under_cover(self, point: Point) -> Point:
        """Return a point, drawn back to the nearest defence if that could not join in a fight there."""
        hits_ground = self.strengths.hits_ground
        defences = Units(one for one in self.opponent.own_defences if hits_ground[one.kind])
        cover = defences.within(_AT_HAND_PX, point).nearest(point)
        if cover is None or dist(cover.position, point) <= _AHEAD_OF_COVER_PX:
            return point
        return cover.position.towards(point, _AHEAD_OF_COVER_PX)

    def _front(self) -> Base:
        """Return the most exposed base that is held, or the natural if defences already stand before it."""
        terrain = self.peer(MapAnalysis)
        front = terrain.front(finished=False)
        if front is terrain.bases[0] and (defences := Units(self.opponent.own_defences)):
            for natural in terrain.bases[1:2]:
                if defences.within(_POST_PX / 2, terrain.approach_to(natural)):
                    return natural
        return front

    def _threats(self, units: list[Unit], post: Point) -> list[Unit]:
        """Return the intruders that are the squad's affair, and then the enemies who are at its post."""
        opponent, kinds = self.opponent, self.player.rules.units
        if not opponent.visible:
            return []
        intruders = opponent.intruders
        if not self.guards_all_bases:
            intruders = Units(intruders).within(_GUARDED_PX, post)
        if self.place == "ramp":
            in_main = self.peer(MapAnalysis).in_main
            intruders = [one for one in intruders if in_main(one.position) or kinds[one.kind].flies]
        others = Units(without(opponent.fighters, intruders)).within(_GUARDED_PX, post)
        posted, reach = others and Units(units).within(_POST_PX, post), self.strengths.range_px
        attackers = [
            one
            for one in others
            if kinds[one.kind].role == "unit" and within([one], posted, reach[one.kind] + _REACH_MARGIN_PX)
        ]
        return [*intruders, *nearest_first(attackers, post)]

    def _enough_against(self, force: list[Unit], units: list[Unit]) -> list[Unit]:
        """Return the nearest units that can hit a force, up to a few times its strength."""
        strengths, chosen = self.strengths, []
        needed = max(_OVERKILL * sum(map(strengths.of, force)), 1)
        able = {kind for kind in {unit.kind for unit in units} if strengths.can_hit_any(kind, force)}
        for unit in nearest_first(units, force[0].position):
            if unit.kind in able:
                chosen.append(unit)
                needed -= strengths.of_kind[unit.kind]
                if needed <= 0:
                    break
        return chosen

    def _meet(self, units: list[Unit], force: list[Unit], engaged: bool) -> None:
        """Attack a force, or gather at a refuge while that would only lose the units."""
        refuge = self._refuge(units, force, engaged)
        if refuge is None:
            self._engaged.update(one.id for one in force)
            diggers = [unit for unit in units if self.player.rules.units[unit.kind].deploys_as]
            if diggers and (anchor := self._anchor(diggers, escort := without(units, diggers), force)):
                self.army.station(escort, anchor)
                units = diggers
            self.engage(units, force)
            return
        exposed = [
            unit for unit in within(units, force, _AT_HAND_PX) if dist(unit.position, refuge) > _POST_PX
        ]
        self.army.send(exposed, refuge, fighting=False)
        self.army.station(without(units, exposed), refuge)

    def _anchor(self, diggers: list[Unit], escort: list[Unit], force: list[Unit]) -> Point | None:
        """Return where lurkers or tanks are, if their escort would lose by going at a force ahead of them."""
        strengths, near = self.strengths, Units(within(diggers, force, _POST_PX))
        if not near or strengths.odds(escort, force) >= _ODDS_TO_ENGAGE:
            return None
        reach = max(strengths.range_px[unit.kind] for unit in near)
        return near.centre if 2 * len(within(force, near, reach)) <= len(force) else None

    def _refuge(self, units: list[Unit], force: list[Unit], engaged: bool) -> Point | None:
        """Return where to wait for a force, or None if it is best fought at once."""
        strengths, defences = self.strengths, self.opponent.own_defences
        useful = [one for one in defences if strengths.can_hit_any(one.kind, force)]
        covering = [one for one in useful if within([one], force, strengths.range_px[one.kind] + TILE_PX)]
        at_hand = within(units, force, _AT_HAND_PX)
        cover = None if covering else Units(useful).within(_COVER_PX, force[0]).nearest(force[0])
        wanted = _ODDS_TO_STAY if engaged else _ODDS_TO_LEAVE_COVER if cover else _ODDS_TO_ENGAGE
        force = [*force, *self._unseen_support(force)]
        if strengths.odds([*(at_hand or units), *covering], force) >= wanted:
            return None
        late = without(units, at_hand)
        if covering and len(late) <= len(at_hand):
            return None  # the odds will never be better than while the defences stand
        if cover:
            refuge: Point = cover.position.towards(force[0].position, -TILE_PX)
        elif at_hand and strengths.odds(units, force) >= wanted:
            refuge = nearest_first(late, force[0].position)[len(late) // 2].position
        else:
            refuge = self._last_stand(force[0].position)
        if Units(force).within(_CORNERED_PX, refuge) or self._is_caught(at_hand, force):
            return None
        return refuge

    def _unseen_support(self, force: list[Unit]) -> list[Unit]:
        """Return the dug-in enemies that cover a force from out of sight, as tanks do."""
        dug_in = [one for one in self.opponent.seen_within(_DUG_IN_SECONDS) if one.deployed]
        return within(without(dug_in, force), force, _SAME_FORCE_PX)

    def _last_stand(self, enemy: Position) -> Point:
        """Return the top of the ramp, or once the enemy is past that the workers, who can help."""
        in_main = self.peer(MapAnalysis).in_main(enemy)
        return self.player.start.mineral_line if in_main else self.point_of("ramp")

    def _is_caught(self, units: list[Unit], force: list[Unit]) -> bool:
        """Return whether most of the units are under fire from enemies that they cannot outrun."""
        kinds, reach = self.player.rules.units, self.strengths.range_px
        pace = sum(kinds[unit.kind].speed for unit in units) / max(len(units), 1)
        faster = [one for one in force if kinds[one.kind].speed > pace]
        furthest = max((reach[one.kind] for one in faster), default=0)
        return 2 * len(within(units, faster, furthest + 2 * TILE_PX)) > len(units)

    def _man_bunkers(self, units: list[Unit], post: Point) -> list[Unit]:
        """Fill the bunkers that are by the post or under threat, and return those who stay outside."""
        player, kinds = self.player, self.player.rules.units
        if not any(map(player.finished, self._bunker_kinds)):
            return units
        bunkers = Units(one for one in player.units(*self._bunker_kinds) if one.completed)
        intruders = Units(self.opponent.intruders if self.guards_all_bases else ())
        bunkers = Units(
            one
            for one in bunkers
            if dist(one.position, post) < _GUARDED_PX or intruders.within(_POST_PX, one)
        )
        manned = {bunker.id for bunker in bunkers}
        outside = [unit for unit in units if unit.shelter not in manned and unit.target not in manned]
        for bunker in bunkers:
            coming = len([unit for unit in units if unit.shelter == bunker.id or unit.target == bunker.id])
            if coming >= kinds[bunker.kind].holds:
                continue
            able = [unit for unit in outside if kinds[unit.kind].infantry and kinds[unit.kind].air_weapon]
            garrison = nearest_first(able, bunker.position)[: kinds[bunker.kind].holds - coming]
            if garrison and player.enter(garrison, bunker):
                outside = without(outside, garrison)
        return outside
