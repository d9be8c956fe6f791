"""Lets a behaviour reach the agent that runs it, at no cost to the ticks of agents that have no need."""

from collections.abc import Callable, Iterable
from functools import wraps

from posh.engine.runtime import Callables


class Link:
    """An agent finds one among its behaviours' attributes, as it does a latch, and puts itself in it."""

    _agent: object = None


def linked(agent: object, behaviours: Iterable[object], callables: Callables) -> Callables:
    """Join the behaviours' links to the agent. Returns the primitives that it should then call."""
    held = {
        id(behaviour): links
        for behaviour in behaviours
        if (links := [one for one in vars(behaviour).values() if isinstance(one, Link)])
    }
    if not held:
        return callables
    for links in held.values():
        for link in links:
            link._agent = agent

    def claiming(primitive: Callable[[], object]) -> Callable[[], object]:
        links = held.get(id(getattr(primitive, "__self__", None)))
        if not links:
            return primitive

        @wraps(primitive)
        def call() -> object:
            for link in links:  # another agent may share the behaviour
                link._agent = agent
            return primitive()

        return call

    return {kind: {name: claiming(one) for name, one in named.items()} for kind, named in callables.items()}
