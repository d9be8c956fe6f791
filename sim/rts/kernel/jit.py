"""The decorators that compile kernels with numba."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import config, event

from sim.rts.kernel.cache import CACHE
from sim.rts.kernel.interpreter import interpreted

Function = TypeVar("Function", bound=Callable[..., Any])
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Arrays of records, and single records. numba gives them attributes that no type checker can see.
Array = Any
Record = Any

# Casts that let a loop vectorise. They never change a value, and numpy's own scalars would overflow later.
_CASTS: Any = (int, int, int) if config.DISABLE_JIT else (np.int32, np.uint32, np.uint16)
int32, uint32, uint16 = _CASTS

# No kernel allocates, so numba's reference counting is turned off. The option has no public name, but with
# counting on, a step of a battle takes about a tenth longer.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class Kernel(Generic[Arguments, Result]):
    """A function that Python calls, compiled for the types of the first arguments that it is given.

    Later calls must pass the same types. Checking them costs as much as some kernels do, so it is done only
    when numba's bounds checks are on.
    """

    def __init__(self, function: Callable[Arguments, Result]) -> None:
        self._function = function
        self._code: Callable[..., Result] | None = None

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Result:
        return (self._code or self._compile(arguments))(*arguments)

    def bind(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Callable[[], Result]:
        """Returns a call with fixed arguments, which goes straight to the machine code."""
        return partial(self._code or self._compile(arguments), *arguments)

    def _compile(self, arguments: tuple[object, ...]) -> Callable[..., Result]:
        if config.DISABLE_JIT:
            self._code = interpreted(self._function)
        else:
            self._code = _machine_code(self._function, tuple(map(numba.typeof, arguments)))
        return self._code


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Makes a function a kernel, which Python calls and numba compiles on first use."""
    return Kernel(function)


def _machine_code(function: Callable[..., Any], types: tuple[Any, ...]) -> Callable[..., Any]:
    compiler = numba.njit(**_OPTIONS)(function)
    if CACHE.folder:
        try:
            _compile_through_cache(compiler, types)
        except OSError as error:
            CACHE.note(error)
            if not compiler.signatures:
                compiler = numba.njit(**_OPTIONS)(function)
    code: Callable[..., Any] = compiler.compile(types)
    compiler.disable_compile()
    return compiler if config.BOUNDSCHECK else code


def _compile_through_cache(compiler: Any, types: tuple[Any, ...]) -> None:
    # numba has one cache folder for the whole process, which it reads when caching is turned on.
    usual, config.CACHE_DIR = config.CACHE_DIR, str(CACHE.folder)
    try:
        compiler.enable_caching()
    finally:
        config.CACHE_DIR = usual  # the user's own numba code keeps its own cache
    folder, files = Path(compiler.stats.cache_path), f"*.{compiler.__name__}-*.nb[ci]"
    with suppress(FileNotFoundError):  # another process is doing the same
        CACHE.discard_damaged(folder.glob(files))
    compiler.compile(types)
    if compiler.stats.cache_misses:
        with suppress(FileNotFoundError):
            CACHE.seal(folder.glob(files))


def helper(function: Function) -> Function:
    """Compiles a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


class _CompileListener(event.Listener):
    """Calls a function the first time that numba starts to compile."""

    def __init__(self, notify: Callable[[], None]) -> None:
        self._waiting = [notify]

    def on_start(self, _: event.Event) -> None:
        if self._waiting:
            self._waiting.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def notify_on_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Calls `notify` once if anything has to be compiled, and not at all if the cache has it all."""
    with event.install_listener("numba:compile", _CompileListener(notify)):
        yield
