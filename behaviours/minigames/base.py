"""The base class of the behaviours of one unit in a minigame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar

from posh.world.behaviour import BehaviourSet, WorldBehaviour

if TYPE_CHECKING:
    from posh.messages import Radio
    from sim.rts.minigames.base import UnitView

ViewT = TypeVar("ViewT", bound="UnitView")
Peer = TypeVar("Peer", bound="UnitBehaviour[Any]")


class UnitContext:
    """One unit's view, radio and behaviours."""

    def __init__(self, player: UnitView, radio: Radio) -> None:
        self.player, self.radio = player, radio
        self.behaviours = BehaviourSet(UnitBehaviour, self)

    def close(self) -> None:
        """Drop the behaviours, whose cycles would keep the game in memory."""
        self.behaviours.clear()
        del self.behaviours


class UnitBehaviour(WorldBehaviour, Generic[ViewT]):
    """The base class of one unit's primitives. Its `update` runs in every step, so it sees every message."""

    update_steps = 1
    player: ViewT

    def __init__(self, crew: UnitContext) -> None:
        """Keep the unit's view and radio from its context, `crew`, and call `start`."""
        self.radio = crew.radio
        self._behaviour_set = crew.behaviours
        crew.behaviours.instances[type(self)] = self
        super().__init__(crew.player)
        crew.behaviours.schedule_update(self)  # after the peers that `start` asked for

    def peer(self, kind: type[Peer]) -> Peer:
        """Return this unit's instance of the behaviour `kind`, which is made if need be."""
        return self._behaviour_set.get(kind)
