"""A fighter's memory, which is built from its own percepts and nothing else."""

from collections import Counter
from math import dist
from random import Random
from typing import NamedTuple

from behaviours.duel.forecast import Forecast
from posh import Behaviour
from sim.duel.body import Equipment, Sound
from sim.duel.geometry import Point, dot, towards, unit
from sim.duel.level import Pickup, Room
from sim.duel.player import DuelPlayer
from sim.duel.rules import WEAPONS, WeaponName


class Contact(NamedTuple):
    """When and where one fighter last saw or heard the other."""

    ms: int
    at: Point


class FighterMemory:
    """What a fighter remembers of the level and believes of the enemy. Its behaviours share it."""

    def __init__(self, player: DuelPlayer, seed: int | str) -> None:
        self._player = player
        self.random = Random(seed)
        self.due_ms = dict.fromkeys(player.level.items, 0)  # when each item should be back
        self.haunts: Counter[Room] = Counter()  # how often the enemy has been met in each room
        self.visited_ms: dict[Room, int] = {}
        self.room = player.level.room_at(player.at)  # the last that it was in
        self.came_from: Room | None = None

        self.contact: Contact | None = None
        self.searched = False  # it has been to the place of that contact
        self.steps: tuple[Sound, Sound] | None = None  # the first and last of a run of footsteps
        self.heard: Sound | None = None
        self.hit: Sound | None = None
        self.killed_at: Contact | None = None  # when and where it last killed

        self.enemy_kit = Equipment()
        self.enemy_due_ms = dict(self.due_ms)  # `due_ms` as the enemy would believe it
        self.enemy_contact: Contact | None = None  # where the enemy would think this fighter is
        self.forecast: Forecast | None = None

        # The fighter's behaviours, for imagining the enemy's, and whether each is one of the world's own.
        self.kinds: dict[type[Behaviour], bool] = {}
        self.guessed = False  # a choice was made that nobody else could foresee
        self._score = player.kills, player.deaths
        self._edge_of_view = unit(player.rules.field_of_view / 2)[0]

    def update(self) -> None:
        """Take in the last step's percepts."""
        player = self._player
        now, at = player.now_ms, player.at
        if player.dealt:
            self.enemy_kit.suffer(player.dealt)
            self.enemy_kit.health = max(1, self.enemy_kit.health)
            self.enemy_contact = Contact(now, at)
        if self._score != (player.kills, player.deaths):
            self._note_deaths()
        if room := player.level.room_at(at):
            self._note_room(room)
        for sound in player.sounds:
            self._note_sound(sound)
        if enemy := player.enemy:
            self._meet(Contact(now, enemy.at))
            self._note_weapon(enemy.weapon)
            if dot(enemy.facing, towards(enemy.at, at)) >= self._edge_of_view:
                self.enemy_contact = Contact(now, at)
        elif self.contact and dist(at, self.contact.at) < 1:
            self.searched = True

    def _note_deaths(self) -> None:
        player = self._player
        if player.kills > self._score[0]:
            self.killed_at = Contact(player.now_ms, player.at)
            self.enemy_kit, self.contact = Equipment(), None
        if player.deaths > self._score[1]:
            self.killed_at = self.came_from = self.room = None
            self.searched = True
        self.enemy_contact = self.forecast = self.steps = self.heard = self.hit = None
        self._score = player.kills, player.deaths

    def _note_room(self, room: Room) -> None:
        player = self._player
        now, item = player.now_ms, player.level.item_in[room]
        if room != self.room:
            self.came_from, self.room = self.room, room
        self.visited_ms[room] = now
        if player.took:
            self.due_ms[item] = now + player.rules.respawn_ms
            if not self.contact or dist(self.contact.at, item.at) <= player.rules.noise_range:
                self.enemy_due_ms[item] = self.due_ms[item]
                self.enemy_contact = Contact(now, item.at)
        elif player.item_here:
            self.due_ms[item] = min(self.due_ms[item], now)
        elif self.due_ms[item] <= now:
            # The enemy took it unheard, at some time in the last period.
            self._note_taken(item, now - player.rules.respawn_ms // 2)

    def _note_taken(self, item: Pickup, ms: int) -> None:
        self.due_ms[item] = self.enemy_due_ms[item] = ms + self._player.rules.respawn_ms
        if not self.killed_at or self.killed_at.ms < ms:
            self.enemy_kit.take(item.kind)

    def _note_sound(self, sound: Sound) -> None:
        self.heard = sound
        if sound.kind == "pick_up":
            room = self._player.level.room_at(sound.at)
            assert room is not None
            self._note_taken(self._player.level.item_in[room], sound.ms)
        elif sound.kind == "footsteps":
            going_on = self.steps and sound.ms - self.steps[1].ms <= 500
            self.steps = (self.steps[0] if self.steps and going_on else sound), sound
        elif sound.kind == "hit":
            self.hit = sound
        elif sound.kind == "shot":
            self.enemy_kit.spend_shot()
        if not self.contact or self.contact.ms <= sound.ms:
            self._meet(Contact(sound.ms, sound.at))

    def _note_weapon(self, weapon: WeaponName) -> None:
        self.enemy_kit.weapon = weapon
        if weapon != "blaster":
            self.enemy_kit.ammo.setdefault(weapon, WEAPONS[weapon].ammo // 2)

    def _meet(self, contact: Contact) -> None:
        fresh = not self.contact or contact.ms - self.contact.ms > 2000
        if fresh and (room := self._player.level.room_at(contact.at)):
            self.haunts[room] += 1
        self.contact, self.searched = contact, False
