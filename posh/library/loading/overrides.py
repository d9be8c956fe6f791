"""Loads a user's libraries, and works out which of a world's primitives they override."""

import inspect
import linecache
from collections.abc import Iterable, Sequence
from types import ModuleType

from posh.diagnostics import Diagnostic, did_you_mean
from posh.library.behaviour import Behaviour, is_override
from posh.library.catalogue import Catalogue, catalogue_of
from posh.library.errors import LibraryError
from posh.library.library import Library, owner_of
from posh.library.loading.loader import Loader
from posh.library.loading.sources import ProviderBundle, SourceBundle
from posh.library.loading.tracebacks import describe
from posh.library.parameter import parameters_of
from posh.library.primitive import Primitive
from posh.library.validation import validate_hooks

Found = type[Behaviour] | Library


class LoadedLibraries:
    """A user's libraries, freshly loaded. Raises LibraryError if one cannot load, or two offer one name.

    `own` is what they hold, `catalogue` is all that a plan can then use, and `warnings` reports each
    primitive of the world's that is replaced without a mark, and each mark that replaces nothing.
    `shared` is the loader of a world's own file.
    """

    def __init__(
        self, base: Sequence[type[Behaviour]], libraries: Iterable[SourceBundle], shared: Loader | None = None
    ) -> None:
        loader = Loader(shared)
        world_modules = loader.module_names
        origins: dict[Found, SourceBundle] = {}
        for code in libraries:
            modules = loader.load(code)
            own_modules = loader.module_names - world_modules
            found = [one for module in modules for one in _found_in(module, own_modules)]
            found += code.providers if isinstance(code, ProviderBundle) else ()
            if not found:
                advice = "it needs a subclass of Behaviour with methods marked @sense or @action"
                raise LibraryError(f"the library '{code.name}' has no behaviours; {advice}")
            origins |= {one: code for one in found if one not in origins}
        self.modules = list(loader.modules.values())
        # A class that others inherit from is left out, since its primitives would clash with theirs.
        bases = {above for one in origins if isinstance(one, type) for above in one.__mro__[1:]}
        self.own = [one for one in origins if one not in bases]

        added: dict[str, tuple[Found, list[Primitive]]] = {}
        for one in self.own:
            for primitive in _primitives(one, base, origins[one]):
                owner, listed = added.setdefault(primitive.name, (one, []))
                if owner is not one:
                    both = f"{_place(listed[0], origins[owner])} and {_place(primitive, origins[one])}"
                    raise LibraryError(f"'{primitive.name}' is offered by both {both}; rename or remove one")
                listed.append(primitive)

        below = catalogue_of(base)
        theirs = [primitive for _, listed in added.values() for primitive in listed]
        kept = [primitive for primitive in below if not (primitive.owner and primitive.name in added)]
        self.catalogue = Catalogue(
            {one.name: one for one in kept + theirs if one.kind == "sense"},
            {one.name: one for one in kept + theirs if one.kind == "action"},
            {name: one for kind in (*base, *self.own) for name, one in parameters_of(owner_of(kind)).items()},
        )
        warnings = (_override_warning(one, below, origins[added[one.name][0]]) for one in theirs if base)
        self.warnings = sorted(filter(None, warnings), key=lambda one: one.code == "replaces-nothing")


def _found_in(module: ModuleType, own_modules: set[str]) -> list[Found]:
    def is_own_class(thing: object) -> bool:
        is_behaviour = isinstance(thing, type) and issubclass(thing, Behaviour)
        return is_behaviour and thing.__module__ in own_modules and not inspect.isabstract(thing)

    public = (thing for name, thing in vars(module).items() if not name.startswith("_"))
    return [thing for thing in public if isinstance(thing, Library) or is_own_class(thing)]


def _primitives(found: Found, base: Sequence[type[Behaviour]], code: SourceBundle) -> list[Primitive]:
    """Return a user's class's or library's primitives. Raises LibraryError if it cannot be used."""
    try:
        if theirs := next((one for one in base if issubclass(owner_of(found), one)), None):
            root = next((one for one in theirs.__mro__[1:] if "world_name" in vars(one)), theirs.__mro__[1])
            raise LibraryError(
                f"{owner_of(found).__name__} subclasses the world's {theirs.__name__}, which would then run"
                f" twice; subclass {root.__name__}, and mark the primitives that you replace"
                " with override=True"
            )
        primitives = [primitive for primitive in catalogue_of(found) if primitive.owner]
        validate_hooks(owner_of(found))
        return primitives
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a jyPOSH behaviour names its primitives in its constructor
        problem = error if isinstance(error, LibraryError) else describe(error)
        raise LibraryError(f"cannot load '{code.name}': {problem}") from error


def _place(primitive: Primitive, code: SourceBundle) -> str:
    where = ":".join(map(str, primitive.location or ("a built-in function",)))
    owner = primitive.owner.__name__ if primitive.owner else ""
    return f"'{code.name}' ({owner}, at {where})"


def _override_warning(primitive: Primitive, below: Catalogue, code: SourceBundle) -> Diagnostic | None:
    """Return a warning if a primitive replaces the world's unmarked, or is marked and replaces nothing."""
    kind, name, marked = primitive.kind, primitive.name, is_override(primitive.function)
    same_name = [one for one in (below.actions.get(name), below.senses.get(name)) if one]
    inherited = primitive.owner and sum(name in vars(base) for base in primitive.owner.__mro__) > 1
    if not marked and (replaced := next((one for one in same_name if one.owner), None)):
        label, problem = "replaces-primitive", f"replaces the world's {replaced.kind} of that name"
        fix = f"mark it @{kind}(override=True) if you mean that, or else rename it"
    elif marked and not same_name and not inherited:
        label, problem = "replaces-nothing", "is marked override=True, but replaces nothing"
        fix = did_you_mean(name, below.offered(kind)) or "fix the name, or remove the mark"
    else:
        return None
    message = f"the {kind} '{name}' {problem}"
    file, line = primitive.location or (code.name, 1)
    text = linecache.getline(file, line).rstrip()
    indent = len(text) - len(text.lstrip())
    length = max(1, len(text) - indent)
    return Diagnostic(file, line, indent + 1, "warning", label, message, fix, text, length)
