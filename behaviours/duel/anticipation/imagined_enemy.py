"""A simplified simulation of the enemy, on which a fighter runs its own plan to make a forecast."""

from math import dist

from behaviours.duel.base import DuelBehaviour
from behaviours.duel.forecast import Forecast, RoomEntry
from behaviours.duel.memory import Contact, FighterMemory
from posh import Library
from posh.library.library import MergedLibrary
from posh.world.behaviour import BehaviourSet
from sim.duel.body import Fighter
from sim.duel.player import DuelPlayer
from sim.duel.rules import SPEED

STRIDE_MS = 400  # an imagined step. It is shorter than any hallway, so no room is entered unnoticed


class ImaginedEnemy:
    """A model of the enemy, with the equipment and the knowledge that the fighter believes it to have."""

    def __init__(self, player: DuelPlayer, memory: FighterMemory, contact: Contact) -> None:
        self._level, self._respawn_ms = player.level, player.rules.respawn_ms
        self._due_ms = dict(memory.due_ms)
        self._body = Fighter(contact.at, (1.0, 0.0), memory.enemy_kit.copy(), contact.ms)
        self._body.kills, self._body.deaths = player.deaths, player.kills
        self._body.look_for_item(self._level, self._due_ms)
        self._player = DuelPlayer(self._body, player.level, player.rules, player.reaction_ms)
        self._memory = imagined = FighterMemory(self._player, 0)
        imagined.due_ms = dict(memory.enemy_due_ms)
        imagined.contact, imagined.enemy_kit = memory.enemy_contact, player.kit
        imagined.kinds = memory.kinds
        self._room = self._level.room_at(contact.at)
        self.forecast = Forecast(player.now_ms, [contact.ms], [contact.at])
        self._take()

    def behaviours(self) -> Library:
        """Return new instances of the fighter's behaviours. A user's override the world's, as in a match."""
        made, kinds = BehaviourSet(DuelBehaviour, self._player, self._memory), self._memory.kinds
        worlds = [made.add(kind) for kind, is_worlds in kinds.items() if is_worlds]
        return MergedLibrary(worlds, [made.add(kind) for kind, is_worlds in kinds.items() if not is_worlds])

    def step(self) -> bool:
        """Carry out the plan's orders for one stride. Return True once it has made a random choice."""
        body, forecast = self._body, self.forecast
        if self._memory.guessed:
            return True
        start = body.at
        body.run(STRIDE_MS)
        body.now_ms += STRIDE_MS
        room = self._level.room_at(body.at)
        if room and room != self._room:
            door = min(self._level.doors[room], key=lambda one: dist(one.at, start))
            ms = body.now_ms - STRIDE_MS + round(dist(start, door.at) * 1000 / SPEED)
            onward = next((at for at in body.route if at != door.at), body.at)
            forecast.entries.append(RoomEntry(ms, door, onward))
        self._room = room
        forecast.times.append(body.now_ms)
        forecast.places.append(body.at)
        body.look_for_item(self._level, self._due_ms)
        self._take()
        return False

    def _take(self) -> None:
        if item := self._body.took:
            self._due_ms[item] = self._body.now_ms + self._respawn_ms
            self.forecast.pickups.append((self._body.now_ms, item))
        self._memory.update()
