"""Latches (Rohlfshagen and Bryson), which keep an agent from dithering between two needs."""

from collections.abc import Callable, Iterable


class Latch:
    """Asks to run when `level()` falls under `lower`, and once activated goes on until it reaches `upper`.

    A strict latch holds through any interruption. With `middle` it is flexible: an interruption releases it
    if the level is by then above that. With no `upper` it is a plain threshold.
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
        self._activations = 0  # by which an agent tells which drive is using it

    @property
    def active(self) -> bool:
        return self._active

    def wants_to_run(self) -> bool:
        """For a sense to return."""
        level = self.level()
        if self.upper is None or level >= self.upper:
            self._active = False
        return self._active or level < self.lower

    def activate(self) -> None:
        """Call this from the action that raises the level, after it has done so."""
        self._active = self.upper is not None and self.level() < self.upper
        self._activations += 1

    def interrupt(self) -> None:
        """An agent calls this when a higher drive takes over from the one that activated the latch."""
        if self.middle is not None and self.level() > self.middle:
            self._active = False


def latches_of(primitives: Iterable[Callable[[], object]]) -> list[Latch]:
    """Those that the primitives' behaviours hold: as attributes, or in a list, tuple or dict that is one."""
    owners = {
        id(owner): owner for call in primitives if (owner := getattr(call, "__self__", None)) is not None
    }
    found: dict[Latch, None] = {}
    for owner in owners.values():
        for value in getattr(owner, "__dict__", {}).values():
            held = value.values() if isinstance(value, dict) else value
            things = held if isinstance(value, (dict, list, tuple)) else (value,)
            found |= {thing: None for thing in things if isinstance(thing, Latch)}
    return list(found)
