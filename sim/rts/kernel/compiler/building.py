"""Gets the machine code of a set of kernels: from the cache, from another process, or by compiling it."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from sim.rts.kernel.compiler.cache import KernelCache
from sim.rts.kernel.compiler.machine_code import Function, compile_kernel
from sim.rts.kernel.compiler.processes import compile_in_children

_POLL_SECONDS = 0.1
PATIENCE_SECONDS = 30.0  # with another process that finishes no kernel, as when Ctrl-Z has stopped it


def build(
    functions: Sequence[Function], cache: KernelCache, on_compile: Callable[[], None]
) -> dict[Function, bytes]:
    """Returns each kernel's code. Calls `on_compile` first, if the cache does not have it all."""
    codes: dict[Function, bytes] = {}

    def missing() -> list[Function]:
        for function in functions:
            if function not in codes and (code := cache.read(_file_name(function))):
                codes[function] = code
        return [function for function in functions if function not in codes]

    def keep(function: Function, code: bytes) -> None:
        codes[function] = code
        cache.write(_file_name(function), code)

    if missing():
        on_compile()
    progress, since = len(codes), time.monotonic()
    while missing():
        if len(codes) > progress:
            progress, since = len(codes), time.monotonic()
        with cache.turn_to_compile() as ours:
            if ours or time.monotonic() - since > PATIENCE_SECONDS:
                compile_in_children(sorted(missing(), key=_likely_cost, reverse=True), keep)
                for function in missing():  # this also raises the error in a kernel that has one
                    keep(function, compile_kernel(function))
                break
        time.sleep(_POLL_SECONDS)
    return codes


def _file_name(function: Function) -> str:
    return f"{function.__module__}.{function.__name__}.code"


def _likely_cost(function: Function) -> int:
    """The size of a kernel's file. The dearest go first, so that the processes finish together."""
    return Path(function.__code__.co_filename).stat().st_size
