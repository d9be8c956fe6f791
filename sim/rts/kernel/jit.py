"""How kernels are compiled, and where the machine code is kept."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import config, event
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Arrays of records, and single records. numba gives them attributes that no type checker can see.
Array = Any
Record = Any

# No kernel allocates, so reference counting is pure cost: without it they compile and run much faster.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _cache_folder() -> Path | None:
    """numba does not notice when a callee in another file changes, so the folder is named after them all."""
    here = Path(__file__).parent
    digest = hashlib.sha256(f"{numba.__version__} {config.BOUNDSCHECK}".encode())
    for source in [*sorted(here.glob("*.py")), here.parent / "measures.py"]:
        digest.update(source.read_bytes())
    folder = user_cache_path("posh-bod", appauthor=False) / "kernels" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    usual, config.CACHE_DIR = config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        return cast(Function, numba.njit(cache=CACHE_FOLDER is not None, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = usual  # the user's own numba code keeps its own cache


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


class _FirstCompile(event.Listener):
    def __init__(self, notify: Callable[[], None]) -> None:
        self._waiting = [notify]

    def on_start(self, _: event.Event) -> None:
        if self._waiting:
            self._waiting.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def announcing(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once if anything has to be compiled, and not at all if the cache has it."""
    with event.install_listener("numba:compile", _FirstCompile(notify)):
        yield
