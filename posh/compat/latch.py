"""jyPOSH's latch, which a behaviour inherits beside `Behaviour`."""

from posh.library.latch import LatchedBehaviour

_EMERGENCY_LEVEL = 20  # jyPOSH's, whatever the thresholds


class Latch(LatchedBehaviour):
    """A level that is triggered under `lower` and, once activated, until it reaches `upper`.

    An interruption releases it if the level is above `inter`. `increment` and `decrement` are the sizes of
    the level's steps. A drive whose trigger reads one of the behaviour's senses goes before its equals from
    its first firing until another drive fires. The attributes have jyPOSH's names, which subclasses use.
    """

    def __init__(
        self,
        current_state: float,
        lower: float,
        increment: float,
        decrement: float,
        upper: float | None = None,
        inter: float | None = None,
        may_interrupt: bool = False,
    ) -> None:
        self._current_state, self._increment, self._decrement = current_state, increment, decrement
        self._lower, self._inter, self._upper = lower, inter, lower if upper is None else upper
        self._currently_executed, self._may_interrupt = False, may_interrupt

    def get_current_state(self) -> float:
        """Return the level."""
        return self._current_state

    def set_current_state(self, new_current_state: float) -> None:
        """Set the level."""
        self._current_state = new_current_state

    def increment_current_state(self) -> None:
        """Raise the level by `increment`."""
        self._current_state += self._increment

    def decrement_current_state(self) -> None:
        """Lower the level by `decrement`."""
        self._current_state -= self._decrement

    def activate(self) -> None:
        """Stay triggered until the latch is released."""
        self._currently_executed = True

    def deactivate(self) -> None:
        """Release the latch."""
        self._currently_executed = False

    def is_active(self) -> bool:
        """Return whether it has been activated, and not yet released."""
        return self._currently_executed

    def is_triggered(self) -> bool:
        """Return whether the need should be seen to now. A sense returns this."""
        return self._current_state < self._lower or self._currently_executed

    def is_saturated(self) -> bool:
        """Return whether the level has reached `upper`, and release the latch if so."""
        return self._release_if(self._current_state >= self._upper)

    def signal_interrupt(self) -> bool:
        """Return whether the level is above `inter`, and release the latch if so. An `inter` of 0 is none."""
        return self._release_if(self._current_state > self._inter if self._inter else False)

    def failed(self) -> bool:
        """Return whether the level has run out."""
        return self._current_state <= 0

    def wants_to_interrupt(self) -> bool:
        """Return whether the level is under 20. The agent never asks."""
        return self._current_state < _EMERGENCY_LEVEL

    def get_urgency(self) -> float:
        """Return how far the level is under `lower`: 0 at that threshold, and 1 when it has run out."""
        return 1 - self._current_state / self._lower

    def reset_agent(self) -> None:
        """Release the latch, and set the level to `upper` or, if that is 0, to twice `lower`."""
        self._currently_executed, self._current_state = False, self._upper or 2 * self._lower

    def _release_if(self, released: bool) -> bool:
        self._currently_executed = self._currently_executed and not released
        return released
