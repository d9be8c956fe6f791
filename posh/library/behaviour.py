"""Behaviour, and the decorators that offer its methods to plans."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import partial
from itertools import chain
from types import BuiltinMethodType, FunctionType, MethodType
from typing import NamedTuple, TypeVar, overload

from posh.diagnostics import did_you_mean
from posh.library.errors import LibraryError
from posh.library.primitive import Kind
from posh.library.signature import python_signature
from posh.library.validation import accepts, validate_callable

_Method = TypeVar("_Method", bound=Callable[..., object])
_MARK = "_posh_kind"
_OVERRIDE = "_posh_override"
_OPTIONS = "_posh_options"
OnHalt = str | Callable[..., object] | None

# Whoever calls an action may set this for the length of the call, to be told the reasons that it refuses.
refusal_listener: ContextVar[Callable[[str], None] | None] = ContextVar("refusal_listener", default=None)


def refuse(reason: str) -> bool:
    """Give the `reason` why the current action did nothing, and return False for it to return."""
    if listener := refusal_listener.get():
        listener(reason)
    return False


class Behaviour:
    """The base class for a group of senses and actions, with the state that they share.

    Mark methods with `@sense` or `@action`. There is no `__init__` to call.
    """

    @classmethod
    def __listed_primitives__(cls, instance: object) -> Sequence[tuple[Kind, str]]:
        """Return the unmarked methods that are primitives, as in jyPOSH. `instance` may be the class."""
        return ()


@overload
def sense(method: _Method, /) -> _Method: ...
@overload
def sense(*, override: bool = False) -> Callable[[_Method], _Method]: ...
def sense(method: Callable[..., object] | None = None, /, *, override: bool = False) -> Callable[..., object]:
    """Mark a method as a sense, and return it. `override` says that it is meant to replace the world's.

    Raises LibraryError if the method is async or a generator, or is already an action.
    """
    mark = partial(_mark, kind="sense", override=override)
    return mark if method is None else mark(method)


@overload
def action(method: _Method, /) -> _Method: ...
@overload
def action(
    *, override: bool = False, concurrent: bool = False, on_halt: OnHalt = None
) -> Callable[[_Method], _Method]: ...
def action(
    method: Callable[..., object] | None = None,
    /,
    *,
    override: bool = False,
    concurrent: bool = False,
    on_halt: OnHalt = None,
) -> Callable[..., object]:
    """Mark a method as an action, and return it. `override` is as for `sense`.

    A false result, None included, is a failure, and ends the pattern that the action is in. To take time, an
    action is a generator, or returns RUNNING or a RunningAction. If it is `concurrent`, it runs on while
    other drives fire. `on_halt` is a method's name or a function, which is called when it is halted.
    Raises LibraryError if the method is async or already a sense, or if `on_halt` is neither of those.
    """
    if not (on_halt is None or isinstance(on_halt, str) or callable(on_halt)):
        raise LibraryError(f"on_halt must be the name of a method, or a function, not {on_halt!r}")

    def mark(method: Callable[..., object]) -> Callable[..., object]:
        if isinstance(method, MethodType | BuiltinMethodType):  # for a Library; these cannot hold a mark
            method = partial(method)
        method = _mark(method, "action", override)
        setattr(_function_of(method), _OPTIONS, (bool(concurrent), on_halt))
        return method

    return mark if method is None else mark(method)


class ActionOptions(NamedTuple):
    """Whether an action runs on while other drives fire, and what to call when it is halted."""

    concurrent: bool = False
    on_halt: Callable[[], object] | None = None


def options_of(name: str, actions: Mapping[str, Callable[..., object]]) -> ActionOptions:
    """Return the options of one of `actions`, with `on_halt` bound. Raises LibraryError if it is wrong.

    A name is that of a method of the action's own object or, for a plain function, of another of `actions`.
    """
    function = actions.get(name)
    while isinstance(function, partial) and not hasattr(function, _OPTIONS):
        function = function.func
    owner = getattr(function, "__self__", None)
    # An override needs no mark, and then keeps the options of the method that it overrides.
    overridden = (_function_of(vars(base).get(name)) for base in type(owner).__mro__)
    marked = (getattr(one, _OPTIONS, None) for one in chain([function], overridden))
    concurrent, on_halt = next(filter(None, marked), (False, None))
    if on_halt is None:
        return ActionOptions(concurrent)
    handler = on_halt
    if isinstance(on_halt, str):
        known = actions if owner is None else dir(owner)
        handler = actions.get(on_halt) if owner is None else getattr(owner, on_halt, None)
        if not callable(handler):
            what = "action" if owner is None else f"method of {type(owner).__name__}"
            hint = did_you_mean(on_halt, known) or "name one, or give the function itself"
            raise LibraryError(
                f"the action '{name}' has on_halt='{on_halt}', but no {what} has that name; {hint}"
            )
    elif owner is not None and not _takes_nothing(on_halt):
        handler = MethodType(on_halt, owner)  # written as `on_halt=stop`, in the class's body
    if (
        not _takes_nothing(handler)
        or inspect.iscoroutinefunction(handler)
        or inspect.isgeneratorfunction(handler)
    ):
        raise LibraryError(
            f"the on_halt of the action '{name}' must be a plain function that needs no arguments"
        )
    return ActionOptions(concurrent, handler)


def has_on_halt(function: object) -> bool:
    """Return whether an action is itself marked with an `on_halt`."""
    return getattr(function, _OPTIONS, (False, None))[1] is not None


def _takes_nothing(function: Callable[..., object]) -> bool:
    try:
        return accepts(python_signature(function).bind)
    except ValueError:
        return True  # some built-in functions have no signature


def is_override(function: object) -> bool:
    """Return whether a primitive is marked `override=True`."""
    return getattr(function, _OVERRIDE, False)


def _mark(method: Callable[..., object], kind: Kind, override: bool) -> Callable[..., object]:
    function = _function_of(method)
    what = f"the {kind} {getattr(function, '__qualname__', repr(function))}"
    validate_callable(function, what, kind)
    if getattr(function, _MARK, kind) != kind:
        raise LibraryError(f"{what} cannot be both a sense and an action")
    setattr(function, _MARK, kind)
    if override:
        setattr(function, _OVERRIDE, True)
    return method


def _function_of(attribute: object) -> object:
    return attribute.__func__ if isinstance(attribute, (staticmethod, classmethod)) else attribute


def marked_methods(cls: type) -> dict[str, tuple[Kind, Callable[..., object]]]:
    """Return a class's marked primitives by name, inherited ones included.

    Nothing is cached, so that methods may be added to a class after it is made. An override stays a
    primitive without being marked again, and one that is not callable, such as None, withdraws it.
    """
    found: dict[str, tuple[Kind, Callable[..., object]]] = {}
    for base in reversed(cls.__mro__[:-1]):
        for name, attribute in vars(base).items():
            # This runs for every unit's agent, so the commonest attributes take the shortest way.
            if name[:2] == "__":
                continue
            function = attribute if type(attribute) is FunctionType else _function_of(attribute)
            if not callable(function):
                if isinstance(attribute, property) and hasattr(attribute.fget, _MARK):
                    raise LibraryError(f"{base.__qualname__}.{name} must be a method, not a property")
                found.pop(name, None)
            elif (kind := getattr(function, _MARK, None)) in ("sense", "action"):
                found[name] = kind, function
            elif name in found:
                found[name] = found[name][0], function
    return found
