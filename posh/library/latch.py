"""Latches (Rohlfshagen and Bryson), which keep an agent from dithering between two needs."""

from collections.abc import Callable

from posh.library.copying import DeepCopyable


class Latch(DeepCopyable):
    """A need with two thresholds: it starts when `level()` falls under `lower`, and lasts until `upper`.

    A strict latch holds through any interruption. With `middle` it is flexible: an interruption releases it
    if the level is by then above that. With no `upper` it is a plain threshold.
    Raises TypeError unless `level` is callable, and ValueError if the thresholds are out of order.
    """

    def __init__(
        self,
        level: Callable[[], float],
        lower: float,
        upper: float | None = None,
        middle: float | None = None,
    ) -> None:
        if not callable(level):
            raise TypeError(f"a latch needs a function that gives its level, not {level!r}")
        if upper is None and middle is not None:
            raise ValueError("a latch with a middle threshold needs an upper one")
        given = [threshold for threshold in (lower, middle, upper) if threshold is not None]
        if given != sorted(given):
            raise ValueError(f"a latch needs lower <= middle <= upper, not {', '.join(map(str, given))}")
        self.level, self.lower, self.upper, self.middle = level, lower, upper, middle
        self._active = False
        self.activations = 0  # an agent watches this count, to tell which drive is using the latch

    @property
    def active(self) -> bool:
        """Whether it has been activated, and has not yet been released."""
        return self._active

    def wants_to_run(self) -> bool:
        """Return whether the need should be seen to now. A sense returns this."""
        level = self.level()
        if self.upper is None or level >= self.upper:
            self._active = False
        return self._active or level < self.lower

    def activate(self) -> None:
        """Hold the latch until `upper`. Call it from the action that raises the level, afterwards."""
        self._active = self.upper is not None and self.level() < self.upper
        self.activations += 1

    def interrupt(self) -> None:
        """Release the latch if its level is above `middle`. An agent calls it when a higher drive fires."""
        if self.middle is not None and self.level() > self.middle:
            self._active = False


class LatchedBehaviour:
    """A behaviour that is itself a latch, as jyPOSH's are. A drive whose trigger reads it is latched."""

    def signal_interrupt(self) -> object:
        """Hear that a higher drive has taken over from a latched drive that was still ready."""
        raise NotImplementedError
