"""The entities, fog and rays of a duel's frames."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import atan2, degrees

from behaviours.duel.memory import FighterMemory
from posh.world import IN_FOG, IN_SIGHT, Entity, Ray, Shape
from sim.duel.body import Fighter
from sim.duel.game import DuelGame
from sim.duel.geometry import along, unit
from sim.duel.rules import FULL

_FIRST_ITEM, _FIRST_ROCKET = 2, 100  # ids. A fighter's is its player's number
_SHOWN_MS = 200  # of a shot
_HEARD_MS = 1000
_FAR = 999.0


def entities(game: DuelGame) -> Iterator[Entity]:
    """Yield the items that are there, the fighters and the rockets."""
    level, rooms = game.level, [game.level.room_at(body.at) for body in game.bodies]
    for number, item in enumerate(level.items, _FIRST_ITEM):
        if game.due_ms[item] <= game.now_ms:
            seen_by = tuple(player for player, room in enumerate(rooms) if room == item.room)
            shape: Shape = "box" if item.kind in ("health", "armour") else "diamond"
            yield Entity(number, item.kind, None, *item.at, 0.9, 0.9, shape, seen_by=seen_by)
    for player, body in enumerate(game.bodies):
        kit, shot_ms, other = body.kit, game.shot_ms[player], 1 - player
        yield Entity(
            *(player, "fighter", player, *body.at, 0.9, 0.9),
            health=kit.health / FULL,
            state=kit.weapon.replace("_", " ") + (", armoured" if kit.armour else ""),
            target=other if shot_ms is not None and game.now_ms - shot_ms < _SHOWN_MS else None,
            seen_by=(0, 1) if game.bodies[other].enemy else (player,),
            heading=round(_heading(body), 1) % 360,
        )
    for rocket in game.rockets:
        number = _FIRST_ROCKET + rocket.number
        yield Entity(number, "rocket", rocket.owner, *rocket.at, 0.4, 0.4, seen_by=(rocket.owner,))


def fog(game: DuelGame, body: Fighter) -> tuple[str, ...]:
    """Return rows that mark the tiles in a fighter's field of view, found by lines 2° apart."""
    level, view = game.level, round(game.rules.field_of_view)
    rows = [[IN_FOG] * level.width for _ in range(level.height)]
    (x, y), heading = body.at, _heading(body)
    for turn in range(0, view + 1, 2):
        dx, dy = direction = unit(heading - view / 2 + turn)
        length = level.reach(body.at, direction, _FAR)
        for gone in (*range(int(length) + 1), length + 0.01):
            rows[int(y + dy * gone)][int(x + dx * gone)] = IN_SIGHT
    return tuple(map("".join, rows))


def rays(game: DuelGame, memories: Sequence[FighterMemory]) -> Iterator[Ray]:
    """Yield the edges of each fighter's view, the last sound that it heard, and its forecast."""
    now, half = game.now_ms, game.rules.field_of_view / 2
    for player, (body, memory) in enumerate(zip(game.bodies, memories, strict=True)):
        for turn in (-half, half) if half < 180 else ():
            direction = unit(_heading(body) + turn)
            end = along(body.at, direction, game.level.reach(body.at, direction, _FAR))
            yield Ray(player, *body.at, *end)
        if body.enemy:
            continue
        if (sound := memory.heard) and now - sound.ms <= _HEARD_MS + game.players[player].reaction_ms:
            yield Ray(player, *body.at, *sound.at, sound.kind.replace("_", "-"))
        if forecast := memory.forecast:
            ahead = [at for ms, at in zip(forecast.times, forecast.places, strict=True) if ms >= now]
            legs = [(start, end) for start, end in pairwise(ahead) if start != end]
            for number, (start, end) in enumerate(legs):
                yield Ray(player, *start, *end, "" if number else "predicted")


def _heading(body: Fighter) -> float:
    return degrees(atan2(body.facing[1], body.facing[0]))
