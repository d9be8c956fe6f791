"""Manual orders in the duel. While one lasts, the plan's orders are refused."""

from collections.abc import Mapping
from typing import Any

import msgspec

from behaviours.duel.memory import FighterMemory
from posh.world import SetupError
from sim.duel.body import Fighter
from sim.duel.player import DuelPlayer

_ATTACK_MS = 10_000
_FORMS = "{'do': 'move', 'at': [X, Y]}, {'do': 'attack'}, {'do': 'stop'} or {'do': 'release'}"


class _DuelOrder(msgspec.Struct, forbid_unknown_fields=True):
    """A manual order as it is written."""

    do: str
    at: tuple[float, float] | None = None
    units: list[int] | None = None
    target: int | None = None


class ManualOrders:
    """Carries out a person's orders to one fighter."""

    def __init__(self, number: int, body: Fighter, player: DuelPlayer, memory: FighterMemory) -> None:
        self._number, self._body, self._player, self._memory = number, body, player, memory
        self._current, self._given_ms, self._score = "", 0, (0, 0)

    def give(self, given: Mapping[str, Any]) -> bool:
        """Take a manual order, and return whether it was accepted. Raise SetupError if it is malformed."""
        try:
            order = msgspec.convert(given, _DuelOrder)
        except msgspec.ValidationError as error:
            raise SetupError(f"an order is {_FORMS} ({error})") from None
        if order.do not in ("move", "attack", "stop", "release") or (order.do == "move") != bool(order.at):
            raise SetupError(f"an order is {_FORMS}")
        body, player = self._body, self._player
        if order.units not in (None, [self._number]):
            return player.refuse(f"this player's fighter is unit {self._number}")
        if order.target not in (None, 1 - self._number):
            return player.refuse("only the enemy can be attacked")
        if order.do == "attack" and not self._memory.contact:
            return player.refuse("it knows of no enemy")
        if order.at and not player.level.is_open(order.at):
            return player.refuse("that place is in a wall")
        body.route = player.level.route(body.at, order.at) if order.at else []
        body.held = order.do != "release"
        self._current, self._given_ms, self._score = order.do, body.now_ms, (body.kills, body.deaths)
        return True

    def follow(self) -> None:
        """Carry the order on for a step, or end it."""
        body, player, contact = self._body, self._player, self._memory.contact
        body.held = False
        if body.deaths != self._score[1]:
            return
        if self._current != "attack":
            body.held = self._current == "stop" or bool(body.route)
        elif contact and body.kills == self._score[0] and body.now_ms - self._given_ms < _ATTACK_MS:
            player.go_to(contact.at)
            if enemy := player.enemy:
                player.fire(enemy.at)
            body.held = True
