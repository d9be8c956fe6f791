"""What may be spent, once some is promised to buildings and some is kept by drives that are saving up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from posh import Caller, RunningAction

if TYPE_CHECKING:
    from sim.rts.player import Player


class Saver(RunningAction):
    """A running action that keeps money, and perhaps the next free `maker`, from the drives below its own."""

    minerals = gas = 0
    maker: str | None = None


class Budget:
    """A player's money. Of two savers with the same priority, the one that began first is served first."""

    def __init__(self, player: Player) -> None:
        self.caller = Caller()
        self.savers: list[Saver] = []
        self.promised_minerals = self.promised_gas = 0
        """The price of ordered buildings that the simulator has no order for at the moment."""
        self._player, self._counters = player, player.counters

    def spare(self, saver: Saver | None = None) -> tuple[int, int]:
        """Return the minerals and gas that a saver, or else the calling drive, may spend."""
        counters = self._counters
        minerals = counters.minerals[0] - counters.owed_minerals - self.promised_minerals
        gas = counters.gas[0] - counters.owed_gas - self.promised_gas
        if self.savers:
            for other in self._ahead_of(saver):
                minerals -= other.minerals
                gas -= other.gas
        return minerals, gas

    def shortage(self, name: str, saver: Saver | None = None) -> tuple[int, int]:
        """Return how many more minerals, and how much more gas, an item needs than may be spent on it."""
        price, (minerals, gas) = self._player.price(name), self.spare(saver)
        if price is None:
            return 0, 0
        return price.minerals and max(price.minerals - minerals, 0), price.gas and max(price.gas - gas, 0)

    def kept_makers(self, kind: str | None, saver: Saver | None = None) -> int:
        """Return how many free larvae, or buildings of a kind, are kept for higher drives."""
        return sum(other.maker == kind for other in self._ahead_of(saver)) if kind and self.savers else 0

    def _ahead_of(self, saver: Saver | None) -> list[Saver]:
        limit, ahead = ((saver or self.caller).priority or 0) + (saver is not None), []
        for other in self.savers:
            if other is saver:
                limit -= 1  # its equals that began later come after it
            elif (other.priority or 0) < limit:
                ahead.append(other)
        return ahead
