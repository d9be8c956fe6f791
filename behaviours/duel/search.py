"""Primitives for finding the enemy or waiting for it."""

from math import dist

from behaviours.duel.base import DuelBehaviour
from posh import action, sense
from sim.duel.geometry import Point
from sim.duel.level import Door, Room

_FADE_MS = 20_000  # until a room that it has looked in is as likely as ever to hold the enemy
_PATIENCE_MS = 1000  # of silence, before it gives up an ambush


class Searching(DuelBehaviour):
    """Chasing, hunting and wandering, and ambushing an enemy whose footsteps it hears."""

    def start(self) -> None:
        self._next_room: Room | None = None
        self._chosen_in: Room | None = None
        self._haunt: Room | None = None
        self._haunt_ms = 0

    @sense
    def seconds_since_contact(self) -> float | None:
        """Since it last saw or heard the enemy. None if it has not since the enemy's last death."""
        contact = self.memory.contact
        return (self.player.now_ms - contact.ms) / 1000 if contact else None

    @sense
    def enemy_distance(self) -> float | None:
        """The walk, in tiles, to where it last saw or heard the enemy. None if it does not know."""
        contact = self.memory.contact
        return round(self.player.level.distance(self.player.at, contact.at), 1) if contact else None

    @sense
    def has_trail(self) -> bool:
        """It has not yet been to where it last saw or heard the enemy."""
        return self.memory.contact is not None and not self.memory.searched

    @sense
    def enemy_coming(self) -> bool:
        """It hears footsteps that are nearing a door of this room, from outside."""
        return self._door_approached() is not None

    @sense
    def seconds_since_kill(self) -> float | None:
        """None if it has not killed in this life."""
        killed = self.memory.killed_at
        return (self.player.now_ms - killed.ms) / 1000 if killed else None

    @action
    def chase(self) -> bool:
        """Run to where it last saw or heard the enemy."""
        contact = self.memory.contact
        return self.player.go_to(contact.at) if contact else self.refuse("it knows of no enemy")

    @action
    def hide_by_door(self) -> bool:
        """Wait out of sight, beside the door that the footsteps are nearing."""
        if not (door := self._door_approached()):
            return self.refuse("it hears nobody coming")
        return self._wait_at(min(self._hiding_places(door), key=lambda at: dist(at, self.player.at)), door)

    @action
    def hunt_spawn(self) -> bool:
        """Go to the nearest spawn site, of those that it has not looked at since its last kill."""
        level, killed, visited = self.player.level, self.memory.killed_at, self.memory.visited_ms
        since = killed.ms if killed else 0
        sites = [at for at in level.spawns if (room := level.room_at(at)) and visited.get(room, -1) < since]
        return self.player.go_to(min(sites, key=self.ms_to)) if sites else self.refuse("it has seen them all")

    @action
    def hunt(self) -> bool:
        """Go to a room where the enemy has often been, and which it has not looked in lately."""
        memory, now = self.memory, self.player.now_ms
        if not memory.haunts:
            return self.refuse("it has never met the enemy")
        if not self._haunt or self._haunt == memory.room or now - self._haunt_ms > 500:
            others = (room for room in self.player.level.rooms if room != memory.room)
            self._haunt = max(others, key=self._room_score)
        self._haunt_ms = now
        return self.player.go_to(self._haunt.centre)

    @sense
    def knows_haunts(self) -> bool:
        """It has met the enemy in some room."""
        return bool(self.memory.haunts)

    @action
    def wander(self) -> bool:
        """Go on to a neighbouring room at random, and back only from a dead end."""
        memory, level = self.memory, self.player.level
        room = memory.room or min(level.rooms, key=lambda one: self.ms_to(one.centre))
        if not self._next_room or room != self._chosen_in:
            ways = [door.beyond for door in level.doors[room]]
            onward = [way for way in ways if way != memory.came_from] or ways
            memory.guessed |= len(onward) > 1
            self._next_room, self._chosen_in = memory.random.choice(onward), room
        return self.player.go_to(self._next_room.centre)

    def _room_score(self, room: Room) -> float:
        away_ms = min(_FADE_MS, self.player.now_ms - self.memory.visited_ms.get(room, -_FADE_MS))
        return (1 + self.memory.haunts[room]) * away_ms / (self.ms_to(room.centre) + 3000)

    def _door_approached(self) -> Door | None:
        player, steps = self.player, self.memory.steps
        if not steps or player.now_ms - steps[1].ms > _PATIENCE_MS + player.reaction_ms:
            return None
        level, (first, last) = player.level, steps
        room = level.room_at(player.at)
        if not room or level.room_at(last.at) == room:
            return None

        def walk(start: Point, door: Door) -> float:
            return level.distance(start, door.at)

        door = min(level.doors[room], key=lambda one: walk(last.at, one))
        left = walk(last.at, door)
        return door if left <= player.rules.footstep_range and left <= walk(first.at, door) else None
