"""jyPOSH's form of a behaviour, which lists its primitives in its constructor."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

import posh
from posh.library import LibraryError
from posh.library.primitive import Kind
from posh.library.signature import python_signature
from posh.library.validation import accepts, construct, validate_callable

Inspector = tuple[str, Callable[[], object], Callable[[Any], object] | None]


class Behaviour(posh.Behaviour):
    """The base class for a behaviour from jyPOSH, which is made as `cls(agent)` or `cls(agent, profiler)`.

    `actions` and `senses` name its methods, and `caller=self` adds those called `a_*` and `s_*`.
    Raises LibraryError for a name that is not a method which a plan could call.
    """

    def __init__(
        self,
        agent: Any,
        actions: Iterable[str] | None = (),
        senses: Iterable[str] | None = (),
        attributes: Mapping[str, object] | None = None,
        caller: object = None,
    ) -> None:
        self.listed_primitives = [
            *_validated_names(type(self), "action", actions, caller),
            *_validated_names(type(self), "sense", senses, caller),
        ]
        if isinstance(agent, _StubAgent):
            raise _PrimitivesListed(self.listed_primitives)
        self.agent = agent
        self.random: Random = getattr(agent, "random", None) or Random(0)
        self.log = logging.getLogger(f"posh.compat.{self.getName()}")
        self._inspectors: list[Inspector] = []
        self.assignAttributes(attributes or {})

    def getName(self) -> str:
        return type(self).__name__

    def getActions(self) -> list[str]:
        return [name for kind, name in self.listed_primitives if kind == "action"]

    def getSenses(self) -> list[str]:
        return [name for kind, name in self.listed_primitives if kind == "sense"]

    def setRNG(self, rng: Random) -> None:
        """Draw random numbers from `rng`."""
        self.random = rng

    def assignAttributes(self, attributes: Mapping[str, object]) -> None:
        """Set attributes by name. Raises LibraryError if one would replace a method."""
        for name, value in attributes.items():
            if callable(getattr(type(self), name, None)):
                raise LibraryError(f"{self.getName()}.{name} is a method, and cannot be given a value")
            setattr(self, name, value)

    def registerInspectors(self, names: Iterable[str]) -> None:
        """Expose `getX`, and any `setX`, for each name X. Raises LibraryError if there is no `getX`."""
        inspectors = []
        for name in _names(names):
            if not hasattr(self, f"get{name}"):
                raise LibraryError(f"{self.getName()} has no method get{name} for the inspector '{name}'")
            inspectors.append((name, getattr(self, f"get{name}"), getattr(self, f"set{name}", None)))
        self._inspectors = inspectors

    def getInspectors(self) -> list[Inspector]:
        """Return the name, the getter and the setter or None of each registered inspector."""
        return list(self._inspectors)

    def reset(self) -> object:
        """Get ready to run. The run goes ahead only if this returns true."""
        return True

    def checkError(self) -> object:
        """Return true to stop the run with an error. It is called before each tick."""
        return False

    def exitPrepare(self) -> None:
        """Clean up. It is called when the run is over."""

    @classmethod
    def __listed_primitives__(cls, instance: object) -> Sequence[tuple[Kind, str]]:
        if isinstance(instance, Behaviour) and hasattr(instance, "listed_primitives"):
            return instance.listed_primitives
        if instance is cls:
            # Only the constructor knows. It is stopped once it has listed them, before it can need a world.
            try:
                create_behaviour(cls, _StubAgent())
            except _PrimitivesListed as listed:
                return listed.primitives
        raise LibraryError(f"{cls.__name__} must call Behaviour.__init__(self, agent, actions, senses)")


def create_behaviour(kind: type[Behaviour], agent: Any) -> Behaviour:
    """Return `kind(agent)`, with its profiler too if need be. Raises LibraryError if neither will do."""
    bind = python_signature(kind).bind
    if not accepts(bind, agent) and accepts(bind, agent, None):
        return construct(kind, agent, agent.profiler)
    return construct(kind, agent, advice="write 'def __init__(self, agent):'")


class _StubAgent:
    """A stand-in for the agent, for a constructor that is run only to learn its primitives."""

    def __getattr__(self, name: str) -> object:
        from unittest.mock import MagicMock  # slow to import, and seldom needed

        return MagicMock(name=name)


class _PrimitivesListed(BaseException):
    """Raised to stop such a constructor, once it has listed its primitives."""

    def __init__(self, primitives: list[tuple[Kind, str]]) -> None:
        self.primitives = primitives


def _names(names: Iterable[str] | None) -> list[str]:
    # ("eat") is an easy slip for ("eat",), and can mean nothing else.
    return [names] if isinstance(names, str) else list(names or ())


def _validated_names(
    cls: type, kind: Kind, given: Iterable[str] | None, caller: object
) -> list[tuple[Kind, str]]:
    names = _names(given)
    if caller is not None:
        prefixed = (name for name in dir(cls) if name.startswith(f"{kind[0]}_"))
        names += [name for name in prefixed if callable(getattr(cls, name))]
    for name in names:
        if not isinstance(name, str) or not hasattr(cls, name):
            raise LibraryError(f"{cls.__name__} lists the {kind} {name!r}, but has no method of that name")
        validate_callable(getattr(cls, name), f"the {kind} {cls.__name__}.{name}", kind)
    return [(kind, name) for name in dict.fromkeys(names)]
