"""What all RTS behaviours share."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from posh import Behaviour

if TYPE_CHECKING:
    from sim.rts.player import Player

Peer = TypeVar("Peer", bound="RtsBehaviour")


class RtsBehaviour(Behaviour):
    """A group of primitives for one player. `self.player` is that player's view and orders."""

    update_steps: ClassVar[int] = 8
    """How many steps, of 126 ms each, pass between calls of `update`."""

    def __init__(self, player: Player, peers: dict[type[RtsBehaviour], RtsBehaviour]) -> None:
        # An agent looks into its behaviours with `vars`. After that, CPython 3.11 and 3.12 read attributes
        # slowly unless the instance's dictionary has keys of its own, as a copy does.
        self.__dict__ = dict(vars(self))
        self.player = player
        self._counters = player.counters
        self._peers = peers
        peers[type(self)] = self
        self.start()

    def start(self) -> None:
        """Set up the behaviour's own state, before the first tick."""

    def update(self) -> None:
        """Do what goes on without the plan."""

    def peer(self, kind: type[Peer]) -> Peer:
        """Another of this player's behaviours."""
        # This is on the way to every action, where even a call to `cast` shows.
        return self._peers.get(kind) or peer_of(kind, self.player, self._peers)  # type: ignore[return-value]

    def refuse(self, reason: str) -> bool:
        """Note why an action did nothing, and return False for it to return."""
        self.player.refusal = reason
        return False


def peer_of(kind: type[Peer], player: Player, peers: dict[type[RtsBehaviour], RtsBehaviour]) -> Peer:
    """Behaviours are made when first asked for, so each can use any other from its `start`."""
    return cast(Peer, peers.get(kind) or kind(player, peers))
