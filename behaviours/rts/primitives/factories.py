"""Families of primitives that differ only in the thing that they name."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from posh import Behaviour, action, sense
from sim.rts.rules.model import Rules

Method = TypeVar("Method", bound=Callable[..., object])
_THING = "_rts_thing"

# What an action that suits every race makes.
ANY_DEPOT, ANY_REFINERY = "any depot", "any refinery"


class Family(NamedTuple):
    """`make(thing)` returns the method.

    In the description, `{}` is the thing, and `{a}` it with its article.
    """

    mark: Callable[[Any], Any]
    make: Callable[[str], Callable[[Any], object]]
    description: str

    def add(
        self, behaviour: type[Behaviour], pattern: str, things: Iterable[str] | Mapping[str, str]
    ) -> None:
        """Add a primitive for each thing.

        A mapping gives the word that plans use for it, where that differs.
        """
        for word in things:
            thing = things[word] if isinstance(things, Mapping) else word
            method, words = self.make(thing), in_words(thing)
            method.__name__ = pattern.format(word)
            method.__doc__ = self.description.format(words, a=with_article(words))
            setattr(behaviour, method.__name__, self.mark(makes(thing)(method)))


def actions(description: str) -> Callable[[Callable[[str], Callable[[Any], object]]], Family]:
    return lambda make: Family(action, make, description)


def senses(description: str) -> Callable[[Callable[[str], Callable[[Any], object]]], Family]:
    return lambda make: Family(sense, make, description)


def makes(thing: str) -> Callable[[Method], Method]:
    """Say what an action makes, for checking a plan's race and its tech tree."""

    def note(method: Method) -> Method:
        setattr(method, _THING, thing)
        return method

    return note


def thing_of(method: object) -> str | None:
    return getattr(method, _THING, None)


def race_suited(method: object, rules: Rules) -> str | None:
    """The only race that a primitive is of use to, if there is one."""
    thing = thing_of(method)
    return rules.race_of(thing) if thing and (thing in rules.units or thing in rules.upgrades) else None


def in_words(name: str) -> str:
    return name.replace("_", " ").replace("scv", "SCV")


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiouS' else 'a'} {noun}"
