"""The catalogue of the primitives that some behaviours offer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from posh.library.builtins import BUILT_IN_ACTIONS, BUILT_IN_SENSES
from posh.library.library import Provider, offers, owner_of
from posh.library.parameter import Parameter, parameters_of
from posh.library.primitive import Kind, Primitive


@dataclass(frozen=True, slots=True)
class Catalogue:
    """A listing of senses and actions by name, built-in ones included, and of parameters if known.

    `name_sets` has the sets of names that the world supplies for arguments.
    """

    senses: Mapping[str, Primitive]
    actions: Mapping[str, Primitive]
    parameters: Mapping[str, Parameter] | None = None
    name_sets: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Primitive]:
        yield from self.senses.values()
        yield from self.actions.values()

    def offered(self, kind: Kind) -> frozenset[str]:
        """Return the names of the senses, or of the actions, that are not built in."""
        return frozenset(primitive.name for primitive in self if primitive.kind == kind and primitive.owner)


def catalogue_of(providers: Provider | Iterable[Provider]) -> Catalogue:
    """Return the catalogue of some behaviours (classes or instances) and libraries, calling no primitive.

    Raises LibraryError if one is neither, or if two offer the same name.
    """
    senses = {name: Primitive(name, "sense", function, None) for name, function in BUILT_IN_SENSES.items()}
    actions = {name: Primitive(name, "action", function, None) for name, function in BUILT_IN_ACTIONS.items()}
    parameters: dict[str, Parameter] = {}
    for provider, offered in offers(providers):
        parameters |= parameters_of(owner := owner_of(provider))
        for kind, name, function in offered:
            (senses if kind == "sense" else actions)[name] = Primitive(name, kind, function, owner)
    return Catalogue(senses, actions, parameters)
