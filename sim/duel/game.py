"""The duel game. Both fighters move, then both fire, then the dead respawn, so that neither is favoured."""

from collections import Counter, deque
from dataclasses import dataclass
from math import dist
from random import Random
from typing import NamedTuple

from sim.duel.body import Equipment, Fighter, Sighting, Sound
from sim.duel.geometry import Point, along, cross, dot, tile_centre, towards, turned, unit
from sim.duel.level import Level
from sim.duel.player import DuelPlayer
from sim.duel.rules import BLAST, ROCKET_SPEED, SPEED, STEP_MS, WEAPONS, DuelRules

_MAX_TURN = unit(45)  # in a step
_AIM_COSINE = unit(5)[0]
_HIT_RADIUS = 0.7  # how near to a fighter a shot must pass
_SAFE_SPAWN = 20.0  # the shortest walk allowed from the enemy to a spawn site, if any site is so far
_ALWAYS_SEEN = 0.5  # nearer than this, the enemy is noticed whichever way the fighter faces


@dataclass(slots=True)
class Rocket:
    """A rocket in flight."""

    number: int
    owner: int
    origin: Point
    at: Point
    direction: Point
    left: float  # the distance to where it bursts


class Kill(NamedTuple):
    """One kill: when, by which player, and with which weapon."""

    ms: int
    killer: int
    weapon: str


class DuelGame:
    """One duel, with nothing hidden. Behaviours are given only `players[n]`."""

    def __init__(self, level: Level, rules: DuelRules, seed: int) -> None:
        self.level, self.rules = level, rules
        self.now_ms = 0
        self.due_ms = dict.fromkeys(level.items, 0)
        self.rockets: list[Rocket] = []
        self.kills: list[Kill] = []
        self.counts: tuple[Counter[str], ...] = Counter(), Counter()
        self.shot_ms: list[int | None] = [None, None]  # of each one's last shot at the other
        self._random = Random(f"duel {seed}")
        first = self._random.randrange(len(level.spawns))
        self.bodies = tuple(
            Fighter(at, self._towards_centre(at)) for at in (level.spawns[first], level.spawns[first ^ 1])
        )
        self.players = tuple(DuelPlayer(self.bodies[n], level, rules, rules.reaction_of(n)) for n in (0, 1))
        self._edge_of_view = unit(rules.field_of_view / 2)[0]
        self._in_sight_since: list[int | None] = [None, None]
        self._unnoticed: tuple[deque[Sound], ...] = deque(), deque()
        self._hurt_by = ["", ""]
        for body in self.bodies:
            body.look_for_item(level, self.due_ms)

    @property
    def winner(self) -> int | None:
        """The player who has won, or None. If both reach the goal at once, play goes on until one leads."""
        first, second = self.bodies[0].kills, self.bodies[1].kills
        return int(second > first) if first != second and max(first, second) >= self.rules.kills else None

    def step(self) -> None:
        """Advances the game by STEP_MS."""
        self.now_ms += STEP_MS
        a, b = bodies = self.bodies
        before = a.at, b.at
        for body in bodies:
            body.now_ms, body.dealt = self.now_ms, 0
            self._move(body)
        near = dist(a.at, b.at) <= self.rules.footstep_range
        for player, body in enumerate(bodies):
            if near and body.at != before[player]:
                self._unnoticed[1 - player].append(Sound("footsteps", self.now_ms, tile_centre(body.at)))
            if body.took:
                self.due_ms[body.took] = self.now_ms + self.rules.respawn_ms
                self.counts[player]["items"] += 1
                self._emit_sound(player, Sound("pick_up", self.now_ms, body.took.at))
        # Asked in a fixed order of places, since a line that grazes a corner could differ by its direction.
        clear = self.level.clear(*sorted((a.at, b.at)))
        for player, body in enumerate(bodies):
            if body.firing and body.loaded_ms < self.now_ms:
                self._fire(player, before[player], before[1 - player], clear)
            body.look, body.firing = None, False
        if self.rockets:
            self.rockets = [rocket for rocket in self.rockets if self._fly(rocket)]
        if a.kit.health <= 0 or b.kit.health <= 0:
            self._respawn_dead()
            clear = self.level.clear(*sorted((a.at, b.at)))
        self._perceive(0, clear)
        self._perceive(1, clear)

    def _move(self, body: Fighter) -> None:
        start = body.at
        if body.route or body.velocity != (0, 0):
            body.run(STEP_MS)
        wanted = towards(start, body.look or body.at)
        if wanted != (0, 0):
            body.facing = turned(body.facing, wanted, _MAX_TURN)
        body.look_for_item(self.level, self.due_ms)

    def _emit_sound(self, maker: int, sound: Sound) -> None:
        if dist(self.bodies[0].at, self.bodies[1].at) <= self.rules.noise_range:
            self._unnoticed[1 - maker].append(sound)

    def _fire(self, player: int, start: Point, target: Point, clear: bool) -> None:
        """Fires a player's weapon. The aim is judged from where both stood when the order was given."""
        body, enemy = self.bodies[player], self.bodies[1 - player]
        assert body.look is not None
        aim = towards(start, body.look)
        if aim == (0, 0):
            aim = body.facing
        if dot(aim, body.facing) < _AIM_COSINE:
            return
        name, weapon = body.kit.weapon, WEAPONS[body.kit.weapon]
        body.loaded_ms = self.now_ms - STEP_MS + weapon.reload_ms
        body.kit.spend_shot()
        self.counts[player]["shots"] += 1
        self._emit_sound(player, Sound("shot", self.now_ms, tile_centre(body.at)))
        offset = target[0] - start[0], target[1] - start[1]
        aimed = clear and dot(aim, offset) >= 0 and abs(cross(aim, offset)) <= _HIT_RADIUS
        if aimed:
            self.shot_ms[player] = self.now_ms
        if name == "rocket_launcher":
            length = self.level.reach(start, aim, min(dist(start, body.look), weapon.reach))
            number = 2 * self.counts[player]["shots"] + player
            self.rockets.append(Rocket(number, player, start, start, aim, max(0.0, length - 0.05)))
        elif aimed:
            dodging = abs(cross(aim, enemy.velocity)) / SPEED if enemy.enemy else 0.0
            if self._random.random() < weapon.accuracy + (weapon.dodged_accuracy - weapon.accuracy) * dodging:
                self._apply_damage(player, body.at, name, weapon.damage_at(dist(body.at, enemy.at)))

    def _fly(self, rocket: Rocket) -> bool:
        """Moves a rocket, and returns whether it flies on. It bursts at its aim, a wall or the enemy."""
        target = self.bodies[1 - rocket.owner].at
        length = min(rocket.left, ROCKET_SPEED * STEP_MS / 1000)
        offset = target[0] - rocket.at[0], target[1] - rocket.at[1]
        nearest = along(rocket.at, rocket.direction, min(max(dot(offset, rocket.direction), 0), length))
        struck = dist(nearest, target) <= _HIT_RADIUS
        rocket.at = nearest if struck else along(rocket.at, rocket.direction, length)
        rocket.left -= length
        if rocket.left > 0 and not struck:
            return True
        away = dist(rocket.at, target)
        if away < BLAST and self.level.clear(rocket.at, target):
            damage = WEAPONS["rocket_launcher"].damage * (1 - away / BLAST)
            self._apply_damage(rocket.owner, rocket.origin, "rocket_launcher", damage)
        return False

    def _apply_damage(self, shooter: int, origin: Point, weapon: str, amount: float) -> None:
        if damage := round(amount):
            body = self.bodies[shooter]
            self.bodies[1 - shooter].kit.suffer(damage)
            self._hurt_by[1 - shooter] = weapon
            body.dealt += damage
            self.counts[shooter].update(hits=1, damage=damage)
            self._unnoticed[1 - shooter].append(Sound("hit", self.now_ms, tile_centre(origin)))

    def _respawn_dead(self) -> None:
        dead = [player for player, body in enumerate(self.bodies) if body.kit.health <= 0]
        self._random.shuffle(dead)  # the second to return keeps away from the first
        for player in dead:
            body, killer = self.bodies[player], self.bodies[1 - player]
            self.kills.append(Kill(self.now_ms, 1 - player, self._hurt_by[player]))
            killer.kills += 1
            body.deaths += 1
            walks = {at: self.level.distance(killer.at, at) for at in self.level.spawns}
            least = min(_SAFE_SPAWN, max(walks.values()))
            body.at = self._random.choice([at for at, walk in walks.items() if walk >= least])
            body.facing, body.kit, body.route = self._towards_centre(body.at), Equipment(), []
            body.loaded_ms, body.velocity = 0, (0.0, 0.0)
            body.look_for_item(self.level, self.due_ms)
        self._in_sight_since = [None, None]
        for sounds in self._unnoticed:
            sounds.clear()
        for player in dead:
            self._emit_sound(player, Sound("spawn", self.now_ms, self.bodies[player].at))

    def _perceive(self, player: int, clear: bool) -> None:
        body, enemy = self.bodies[player], self.bodies[1 - player]
        noticed_ms = self.now_ms - self.players[player].reaction_ms
        body.enemy = None
        if clear and (
            dot(body.facing, towards(body.at, enemy.at)) >= self._edge_of_view
            or dist(body.at, enemy.at) < _ALWAYS_SEEN
        ):
            since = self._in_sight_since[player]
            self._in_sight_since[player] = since = self.now_ms if since is None else since
            if since <= noticed_ms:
                body.enemy = Sighting(enemy.at, enemy.facing, enemy.velocity, enemy.kit.weapon)
        else:
            self._in_sight_since[player] = None
        body.sounds, waiting = (), self._unnoticed[player]
        while waiting and waiting[0].ms <= noticed_ms:
            body.sounds += (waiting.popleft(),)

    def _towards_centre(self, at: Point) -> Point:
        return towards(at, (self.level.width / 2, self.level.height / 2))
