"""The object that a jyPOSH behaviour knows as `self.agent`."""

import logging
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

import posh
from posh.compat.behaviour import Behaviour, create_behaviour
from posh.compat.profiler import Profiler
from posh.library import LibraryError

Attributes = Mapping[str, object] | Mapping[tuple[str, str], object]


class BehaviourHost:
    """Makes an agent's jyPOSH behaviours, and calls their hooks. Each is `host.ClassName` to the others."""

    def __init__(self, world: object = None, seed: int = 0, others: Iterable[posh.Behaviour] = ()) -> None:
        self.id = f"A{seed:02}"
        self.random = Random(seed)
        self.profiler = Profiler(self.id)
        self.log = logging.getLogger("posh.compat")
        self._world = world
        self._behaviours: list[Behaviour] = []
        self._by_name = {type(other).__name__: other for other in others}

    def __getattr__(self, name: str) -> Any:
        try:
            return vars(self)["_by_name"][name]
        except KeyError:
            raise AttributeError(f"the agent has no behaviour or attribute '{name}'") from None

    def getWorld(self) -> Any:
        """Return the world that the agent was given or, in a match, the player's view."""
        return self._world

    def getBehaviour(self, name: str) -> Any:
        """Return the behaviour whose class has this name. Raises AttributeError if there is none."""
        return getattr(self, name)

    def getBehaviours(self) -> list[Behaviour]:
        return list(self._behaviours)

    def setRNG(self, rng: Random) -> None:
        """Make the agent and all its behaviours draw random numbers from `rng`."""
        self.random = rng
        for behaviour in self._behaviours:
            behaviour.setRNG(rng)

    def assignAttributes(self, attributes: Attributes) -> None:
        """Set attributes, each named as `"Hunger.level"` or `("Hunger", "level")`. Raises LibraryError."""
        for key, value in attributes.items():
            name, attribute = key.partition(".")[::2] if isinstance(key, str) else key
            if not attribute or not isinstance(behaviour := self._by_name.get(name), Behaviour):
                raise LibraryError(f"{key!r} must be Behaviour.attribute, for a behaviour of the library")
            behaviour.assignAttributes({attribute: value})

    def make(self, kind: type[Behaviour]) -> Behaviour:
        """Make a behaviour, and keep it. Raises LibraryError if its constructor does not take an agent."""
        made = self._by_name[kind.__name__] = create_behaviour(kind, self)
        self._behaviours.append(made)
        return made

    def prepare(self) -> None:
        """Call every behaviour's `reset`. Raises LibraryError unless all return true."""
        for behaviour in self._behaviours:
            if not (answer := behaviour.reset()):
                raise LibraryError(f"{behaviour.getName()}.reset returned {answer!r}, and must return True")

    def check(self) -> None:
        """Call every behaviour's `checkError`. Raises LibraryError if one returns true."""
        for behaviour in self._behaviours:
            if answer := behaviour.checkError():
                raise LibraryError(f"{behaviour.getName()}.checkError returned {answer!r}")

    def exitPrepare(self) -> None:
        """Call every behaviour's `exitPrepare`."""
        for behaviour in self._behaviours:
            behaviour.exitPrepare()
