"""`Drop`: flying a squad into a place in transports."""

from math import dist, inf

from behaviours.rts.military.tactics.base import Tactic, nearest_first, without
from behaviours.rts.military.tactics.defence import Hold
from behaviours.rts.military.tactics.harassment import Harass
from sim.rts.geometry import TILE_PX, Point
from sim.rts.unit import Unit, Units

_LOADING_SECONDS = 25  # after which transports leave with those who are aboard
_UNLOADING_PX = 8 * TILE_PX
_LANDED_PX = 24 * TILE_PX  # a passenger put down this near to the place walks on to it
_BADLY_HURT = 0.4


class Drop(Tactic):
    """Loads a squad into its transports, flies round the enemy's defences, and unloads by the workers.

    The transports leave together, and come back for those who did not fit or who join later.
    """

    def start(self) -> None:
        self._home = Hold(self.army, None)
        self._raid = Harass(self.army, self.place)
        self._raid.can_flee = False
        self._flown: set[int] = set()  # the soldiers who have set out
        self._in_flight: set[int] = set()  # the transports
        self._loading_since = inf

    def command(self, units: list[Unit]) -> None:
        player, kinds, (centre, line) = self.player, self.player.rules.units, self._raid.target()
        transports = [unit for unit in units if player.capacity(unit.kind)]
        carriers = {transport.id for transport in transports}
        outside = [unit for unit in without(units, transports) if unit.shelter not in carriers]
        landed = Units(unit for unit in outside if unit.id in self._flown).within(_LANDED_PX, line)
        escorts = [unit for unit in outside if kinds[unit.kind].flies]
        flying = [one for one in transports if one.id in self._in_flight and player.passengers(one)]
        self._in_flight = {transport.id for transport in flying}
        for transport in flying:
            self._fly(transport, line)
        if landed and str(self.place).startswith("enemy_"):
            self._raid.command(landed)
        else:
            self.army.station(landed, centre)
        if flying or landed:
            self.army.send(escorts, (flying or landed)[0].position)
            outside = without(outside, escorts)
        self._load(without(transports, flying), without(outside, landed))

    def _fly(self, transport: Unit, goal: Point) -> None:
        kind = self.player.rules.units[transport.kind]
        if transport.order == "unload":
            return
        left = dist(transport.position, goal)
        if left < _UNLOADING_PX:
            self.player.unload(transport, goal)
        elif left < _LANDED_PX and transport.hp + transport.shields < _BADLY_HURT * (kind.hp + kind.shields):
            self.player.unload(transport)
        else:
            self.player.move(transport, self._raid.route(transport, goal))
        self.army.forget_orders([transport])

    def _load(self, transports: list[Unit], waiting: list[Unit]) -> None:
        player, kinds, now = self.player, self.player.rules.units, self.player.seconds
        post, boarding = self._home.post(), list[Unit]()
        for transport in transports:
            room = player.room_in(transport)
            is_home = dist(transport.position, post) < _LANDED_PX or transport.id not in self._flown
            coming = [unit for unit in waiting if unit.order == "enter" and unit.target == transport.id]
            others = [unit for unit in waiting if unit.order != "enter"] if is_home else []
            party = []
            for unit in [*coming, *nearest_first(others, transport.position)]:
                if 0 < kinds[kinds[unit.kind].mode_of or unit.kind].places <= room:
                    room -= kinds[unit.kind].places
                    party.append(unit)
            if dug_in := [unit for unit in party if unit.deployed]:
                self.army.send(dug_in, transport.position)
            if fresh := [unit for unit in without(party, coming) if not unit.deployed]:
                self.army.forget_orders([transport, *fresh])
                self.army.posts.update(dict.fromkeys([unit.id for unit in fresh]))
                player.enter(fresh, transport)
            if not party:
                self.army.send([transport], self._raid.route(transport, post), fighting=False)
            waiting, boarding = without(waiting, party), boarding + party
        self._home.command(waiting)
        loaded = [transport for transport in transports if player.passengers(transport)]
        self._loading_since = min(self._loading_since, now) if loaded else inf
        if loaded and (not boarding or now - self._loading_since > _LOADING_SECONDS):
            for transport in loaded:
                self._in_flight.add(transport.id)
                self._flown.update(one.id for one in (transport, *player.passengers(transport)))
