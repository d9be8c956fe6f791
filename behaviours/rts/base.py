"""The base class of the RTS's behaviours."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from posh.library.validation import construct
from posh.world.behaviour import WorldBehaviour

if TYPE_CHECKING:
    from sim.rts.player import Player

Peer = TypeVar("Peer", bound="RtsBehaviour")


class RtsBehaviour(WorldBehaviour):
    """The base class of one player's primitives in the RTS. `self.player` is its view and orders.

    The world makes each one, with the `player` and its other behaviours, `peers`. Override `start` to set up
    state, and `update` to act without the plan.
    """

    world_name = "rts"
    update_steps = 8  # of 126 ms each
    player: Player

    def __init__(self, player: Player, peers: dict[type[RtsBehaviour], RtsBehaviour]) -> None:
        self._counters = player.counters
        self._peers = peers
        peers[type(self)] = self
        super().__init__(player)

    def peer(self, kind: type[Peer]) -> Peer:
        """Return this player's instance of the behaviour `kind`, which is made if need be."""
        # This is on the way to every action, where even a call to `cast` shows.
        return self._peers.get(kind) or construct(kind, self.player, self._peers)  # type: ignore[return-value]
