"""What all behaviours of one unit share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from posh import Behaviour

if TYPE_CHECKING:
    from posh.messages import Radio
    from sim.rts.scenarios.base import UnitView

ViewT = TypeVar("ViewT", bound="UnitView")
Peer = TypeVar("Peer", bound="UnitBehaviour[Any]")


class UnitContext:
    """One unit's view, radio and behaviours."""

    def __init__(self, player: UnitView, radio: Radio) -> None:
        self.player, self.radio = player, radio
        self.behaviours: dict[type[Behaviour], Behaviour] = {}
        self.to_update: list[UnitBehaviour[Any]] = []

    def behaviour(self, kind: type[Peer]) -> Peer:
        """Each is made when first asked for, so it can use any other from its `start`."""
        return cast(Peer, self.behaviours.get(kind) or kind(self))


class UnitBehaviour(Behaviour, Generic[ViewT]):
    def __init__(self, crew: UnitContext) -> None:
        self.player = cast(ViewT, crew.player)
        self.radio = crew.radio
        self._crew = crew
        crew.behaviours[type(self)] = self
        self.start()
        if type(self).update is not UnitBehaviour.update:
            crew.to_update.append(self)

    def start(self) -> None:
        """Set up the behaviour's own state, before the first tick."""

    def update(self) -> None:
        """Do what goes on without the plan. It is called in every step, so it sees every message."""

    def peer(self, kind: type[Peer]) -> Peer:
        """Another of this unit's behaviours."""
        return self._crew.behaviour(kind)

    def refuse(self, reason: str) -> bool:
        """Note why an action did nothing, and return False for it to return."""
        return self.player.refuse(reason)
