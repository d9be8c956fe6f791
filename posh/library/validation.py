"""Checks that a user's primitives, hooks and constructors can take what they will be called with.

Python's own message for a wrong signature gives no place in the user's code.
"""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import TypeVar

from posh.library.errors import LibraryError
from posh.library.primitive import Kind

_Kind = TypeVar("_Kind")


def validate_callable(function: object, what: str, kind: Kind) -> None:
    """Raise LibraryError unless the engine could call this as a sense or an action, and get a result."""
    if not callable(function):
        raise LibraryError(f"{what} must be a function, not {type(function).__name__}")
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    if kind == "sense" and (is_async or inspect.isgeneratorfunction(function)):
        raise LibraryError(f"{what} must return its result, so it cannot be async or a generator")
    if is_async:
        raise LibraryError(
            f"{what} cannot be async; to take time, make it a generator that yields as it waits"
        )


def validate_self(owner: type, name: str, what: str) -> None:
    """Raise LibraryError if a method has no `self`, or if a static one has. A decorator cannot tell this."""
    attribute = next((vars(base)[name] for base in owner.__mro__ if name in vars(base)), None)
    function = attribute.__func__ if isinstance(attribute, (staticmethod, classmethod)) else attribute
    while isinstance(function, FunctionType):
        code = function.__code__
        if isinstance(attribute, staticmethod):
            if code.co_argcount <= len(function.__defaults__ or ()):
                return
            problem = f"is static, so it is given no '{code.co_varnames[0]}'; remove that, or @staticmethod"
        elif code.co_argcount:
            return
        elif code.co_flags & inspect.CO_VARARGS:
            function = getattr(function, "__wrapped__", None)
            continue
        else:
            first = "cls" if isinstance(attribute, classmethod) else "self"
            problem = f"has no '{first}'; write 'def {name}({first}):'"
        place = f"{code.co_filename}:{code.co_firstlineno}"
        raise LibraryError(f"{place}: the {what} {owner.__name__}.{name} {problem}")


def validate_hooks(owner: type) -> None:
    """Apply `validate_self` to the methods that override inherited ones, such as `start` and `update`."""
    for at, base in enumerate(owner.__mro__[:-1], 1):
        for name, attribute in vars(base).items():
            inherited = (vars(above).get(name) for above in owner.__mro__[at:])
            if isinstance(attribute, FunctionType) and any(type(one) is FunctionType for one in inherited):
                validate_self(base, name, "method")


def construct(kind: type[_Kind], *arguments: object, advice: str | None = None) -> _Kind:
    """Return `kind(*arguments)`. Raises LibraryError, with place and `advice`, if it cannot take them."""
    try:
        return kind(*arguments)
    except TypeError as error:
        signature = inspect.signature(kind)
        if accepts(signature.bind, *arguments):
            raise  # from inside the constructor, where the trace shows it
        owner = next(base for base in kind.__mro__ if "__init__" in vars(base))
        if hasattr(super(owner, kind), "start"):
            advice = "remove __init__, and set up the behaviour's state in 'def start(self):'"
        elif accepts(signature.bind_partial, *arguments):
            advice = advice or "give its arguments defaults, or make them parameters"
        problem = f"cannot make {kind.__name__}: {error}; {advice or 'make it take what the world passes'}"
        raise LibraryError(f"{_constructor_place(owner)}{problem}") from None


def accepts(bind: Callable[..., object], *arguments: object) -> bool:
    """Return whether a signature's `bind` or `bind_partial` takes these arguments."""
    try:
        bind(*arguments)
    except TypeError:
        return False
    return True


def _constructor_place(owner: type) -> str:
    code = getattr(vars(owner)["__init__"], "__code__", None)
    if code and not code.co_filename.startswith("<"):
        return f"{code.co_filename}:{code.co_firstlineno}: "
    try:  # a dataclass's constructor is generated
        return f"{inspect.getfile(owner)}:{inspect.getsourcelines(owner)[1]}: "
    except (OSError, TypeError):
        return ""
