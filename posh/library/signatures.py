"""Methods that cannot take what they will be called with. Python's own message gives no place for those."""

import inspect
from collections.abc import Iterable
from traceback import walk_tb
from types import FunctionType

from posh.library.behaviour import Behaviour
from posh.library.loading.sources import OUR_PACKAGES
from posh.library.primitive import LibraryError


def refuse_wrong_self(owner: type, name: str, what: str) -> None:
    """Raise if a method has no `self`, or if a static one has. A decorator cannot yet tell which it marks."""
    attribute = None
    for base in owner.__mro__:
        if (attribute := vars(base).get(name)) is not None:
            break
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


def refuse_wrong_hooks(owner: type) -> None:
    """The same for the methods that override inherited ones, such as `start` and `update`."""
    for at, base in enumerate(owner.__mro__[:-1], 1):
        for name, attribute in vars(base).items():
            inherited = (vars(above).get(name) for above in owner.__mro__[at:])
            if isinstance(attribute, FunctionType) and any(type(one) is FunctionType for one in inherited):
                refuse_wrong_self(base, name, "method")


def unfit_constructor(error: BaseException, kinds: Iterable[object]) -> LibraryError | None:
    """A better error, if this one says that the `__init__` of one of these classes refused its arguments."""
    if not isinstance(error, TypeError):
        return None
    for kind in kinds:
        if not isinstance(kind, type):
            continue
        at, owner = next((at, one) for at, one in enumerate(kind.__mro__) if "__init__" in vars(one))
        constructor = vars(owner)["__init__"]
        called = f"{getattr(constructor, '__qualname__', '')}() "
        if not isinstance(constructor, FunctionType) or not str(error).startswith(called):
            continue
        if owner.__module__.partition(".")[0] in OUR_PACKAGES or _called_by_behaviour(error):
            return None  # the call is at fault, and the trace shows it
        if any(hasattr(above, "start") for above in kind.__mro__[at + 1 :]):
            cure = "remove __init__, and set up the behaviour's state in 'def start(self):'"
        elif hasattr(kind, "checkError"):
            cure = "write 'def __init__(self, agent):'"
        elif "missing" in str(error):
            cure = "give its arguments defaults, or make them parameters"
        else:
            cure = "make it take what the world passes"
        return LibraryError(f"{_place(owner, constructor)}cannot make {kind.__name__}: {error}; {cure}")
    return None


def _called_by_behaviour(error: BaseException) -> bool:
    frame, _ = list(walk_tb(error.__traceback__))[-1]
    is_ours = frame.f_globals.get("__name__", "").partition(".")[0] in OUR_PACKAGES
    return not is_ours and isinstance(frame.f_locals.get("self"), Behaviour)


def _place(owner: type, constructor: FunctionType) -> str:
    code = constructor.__code__
    if not code.co_filename.startswith("<"):
        return f"{code.co_filename}:{code.co_firstlineno}: "
    try:  # a dataclass's constructor is written for it
        return f"{inspect.getfile(owner)}:{inspect.getsourcelines(owner)[1]}: "
    except (OSError, TypeError):
        return ""
