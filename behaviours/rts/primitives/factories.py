"""Factories for primitives that differ only in the unit, building or upgrade that they name."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from posh import Behaviour
from sim.rts.rules.model import Rules

Method = TypeVar("Method", bound=Callable[..., object])
BehaviourClass = TypeVar("BehaviourClass", bound=type[Behaviour])
_SUBJECT = "_rts_subject"

# What an action that suits every race makes.
ANY_DEPOT, ANY_REFINERY = "any depot", "any refinery"


class PrimitiveFactory(NamedTuple):
    """Makes a sense or an action about any subject: a kind or an upgrade, by its name in the rules."""

    mark: Callable[[Any], Any]  # `sense` or `action`
    make: Callable[[str], Callable[[Any], object]]  # returns the method for a subject
    pattern: str  # of the primitive's name, in which `{}` is the subject
    description: str  # in which `{}` is the subject, and `{a}` is the subject with its article

    def add(self, behaviour: type[Behaviour], subject: str, name: str | None = None) -> None:
        """Add the primitive about a subject to a class. Its name follows the pattern, unless one is given."""
        method, words = self.make(subject), in_words(subject)
        method.__name__ = name or self.pattern.format(subject)
        method.__doc__ = self.description.format(words, a=with_article(words))
        setattr(behaviour, method.__name__, self.mark(makes(subject)(method)))


def with_primitives(table: Mapping[PrimitiveFactory, str]) -> Callable[[BehaviourClass], BehaviourClass]:
    """Return a class decorator that adds the primitives which the table lists for each factory.

    Names are separated by spaces. One that does not follow the factory's pattern is written `name=subject`.
    The irregular names are those of the BOD StarCraft bots, whose plans use them.
    """

    def decorate(behaviour: BehaviourClass) -> BehaviourClass:
        for factory, entries in table.items():
            prefix, suffix = factory.pattern.split("{}")
            for entry in entries.split():
                name, _, subject = entry.partition("=")
                factory.add(behaviour, subject or name.removeprefix(prefix).removesuffix(suffix), name)
        return behaviour

    return decorate


def makes(subject: str) -> Callable[[Method], Method]:
    """Return a decorator that notes what an action makes, for checking a plan's race and its tech tree."""

    def note(method: Method) -> Method:
        setattr(method, _SUBJECT, subject)
        return method

    return note


def thing_of(method: object) -> str | None:
    """Return the kind or upgrade that a primitive makes or counts, if it has one."""
    return getattr(method, _SUBJECT, None)


def race_of_method(method: object, rules: Rules) -> str | None:
    """Return the only race that can use a primitive, or None if any can."""
    name = thing_of(method)
    return rules.race_of(name) if name and (name in rules.units or name in rules.upgrades) else None


def in_words(name: str) -> str:
    """Return a name from the rules as it is written in a sentence."""
    return name.replace("_", " ").replace("scv", "SCV")


def with_article(noun: str) -> str:
    """Return a noun with "a" or "an" before it."""
    return f"{'an' if noun[0] in 'aeiouS' else 'a'} {noun}"
