"""The decorators that make kernels, and the loading of their machine code."""

import hashlib
import pkgutil
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np
from numba.core import config
from platformdirs import user_cache_path

from sim.rts.kernel.compiler import machine_code
from sim.rts.kernel.compiler.building import build
from sim.rts.kernel.compiler.cache import KernelCache
from sim.rts.kernel.compiler.interpreter import interpreted

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Arrays of records, and single records. numba gives them attributes that no type checker can see.
Array = Any
Record = Any

# Casts that let a loop vectorise. They never change a value, and numpy's own scalars would overflow later.
_CASTS: Any = (int, int, int) if config.DISABLE_JIT else (np.int32, np.uint32, np.uint16)
int32, uint32, uint16 = _CASTS

_FOLDER = Path(__file__).parent
_loaded: dict[Callable[..., Any], Callable[..., Any]] = {}


class Kernel(Generic[Arguments, Result]):
    """A function that Python calls, compiled for the types that its parameters are annotated with.

    Checking the arguments costs as much as some kernels do, so only those of the first call are checked,
    unless numba's bounds checks are on.
    """

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self.function = function
        self._code: Callable[..., Result] | None = None

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        return (self._code or self._load(arguments))(*arguments)

    def bind(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Callable[[], Result]:
        """Returns a call with fixed arguments, which goes straight to the machine code."""
        return partial(self._code or self._load(arguments), *arguments)

    def _load(self, arguments: tuple[object, ...]) -> Callable[..., Result]:
        machine_code.check_arguments(self.function, arguments)
        if self.function not in _loaded:
            load_kernels()
        self._code = _loaded[self.function]
        return self._code


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Makes a function in this package a kernel. Its parameters' types are int, bool or from `arrays`."""
    return Kernel(function)


def helper(function: Function) -> Function:
    """Makes a function one that kernels can call, and Python cannot."""
    return function if config.DISABLE_JIT else cast(Function, machine_code.Helper(function))


def all_kernels() -> list[Callable[..., Any]]:
    """The functions of all the kernels in this package."""
    modules = [import_module(one.name) for one in pkgutil.walk_packages([str(_FOLDER)], f"{__package__}.")]
    found = (one for module in modules for one in vars(module).values() if isinstance(one, Kernel))
    return list(dict.fromkeys(one.function for one in found))


def load_kernels(on_compile: Callable[[], None] = lambda: None) -> str | None:
    """Loads every kernel, calling `on_compile` first if any must be compiled.

    Returns the reason why what was compiled could not be kept for the next run, or None.
    """
    functions = [function for function in all_kernels() if function not in _loaded]
    if config.DISABLE_JIT:
        _loaded.update({function: interpreted(function) for function in functions})
        return None
    cache = KernelCache(user_cache_path("posh-bod", appauthor=False), _version())
    for function, code in build(functions, cache, on_compile).items():
        _loaded[function] = machine_code.load(function, code)
    return cache.problem


def _version() -> str:
    """A digest of all the kernels' source, and of what it is compiled with and for."""
    digest = hashlib.sha256(machine_code.target().encode())
    for source in [*sorted(_FOLDER.rglob("*.py")), _FOLDER.parent / "geometry.py"]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
