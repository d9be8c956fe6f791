"""The primitives that a world offers, known without starting it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.library import Provider, offers, owner_of
from posh.library.parameter import Parameter, parameters_of
from posh.library.primitive import Kind, Primitive


@dataclass(frozen=True, slots=True)
class Catalogue:
    """Senses and actions by name, the built-in ones included, and parameters if they are known."""

    senses: Mapping[str, Primitive]
    actions: Mapping[str, Primitive]
    parameters: Mapping[str, Parameter] | None = None

    def __iter__(self) -> Iterator[Primitive]:
        yield from self.senses.values()
        yield from self.actions.values()

    def offered(self, kind: Kind) -> frozenset[str]:
        """The names of one kind that are not built in."""
        return frozenset(primitive.name for primitive in self if primitive.kind == kind and primitive.owner)


def catalogue_of(providers: Provider | Iterable[Provider]) -> Catalogue:
    """Describe behaviours (classes or instances) and libraries. No primitive or constructor is called."""
    senses = {name: Primitive(name, "sense", function, None) for name, function in BUILT_IN_SENSES.items()}
    actions = {name: Primitive(name, "action", function, None) for name, function in BUILT_IN_ACTIONS.items()}
    parameters: dict[str, Parameter] = {}
    for provider, offered in offers(providers):
        parameters |= parameters_of(owner_of(provider))
        for kind, name, function in offered:
            (senses if kind == "sense" else actions)[name] = Primitive(
                name, kind, function, owner_of(provider)
            )
    return Catalogue(senses, actions, parameters)
