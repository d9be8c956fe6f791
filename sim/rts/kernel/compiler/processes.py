"""Compiles kernels side by side, in child processes, since numba compiles one thing at a time in each.

They are plain subprocesses. `multiprocessing` would fork, or else import the user's script again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pkgutil import resolve_name

from sim.rts.kernel.compiler.machine_code import Function, compile_kernel

_MAX_PROCESSES = 4  # each has to compile the shared helpers again, and the longest kernel sets a floor
_BOOTSTRAP = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = b"ready to compile\n"
_WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not interrupt a wait


def compile_in_children(functions: Sequence[Function], keep: Callable[[Function, bytes], None]) -> None:
    """Compiles kernels in the order given, and calls `keep` with the code of each, from other threads.

    A kernel is left out if its child fails for any reason. No child outlasts the call.
    """
    waiting = deque(functions)

    def feed(child: subprocess.Popen[bytes]) -> None:
        assert child.stdin and child.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError, IndexError), child.stdin:
            any(line.endswith(_READY) for line in child.stdout)  # `sitecustomize` may have printed
            while True:
                function = waiting.popleft()  # until IndexError
                child.stdin.write(f"{function.__module__}:{function.__name__}\n".encode())
                child.stdin.flush()
                keep(function, pickle.load(child.stdout))

    with ExitStack() as children, ThreadPoolExecutor(_MAX_PROCESSES) as threads, ExitStack() as kills:
        feeding = []
        with suppress(OSError):
            for _ in range(min(_cores(), _MAX_PROCESSES, len(functions)) if sys.executable else 0):
                child = children.enter_context(_start_child())
                kills.callback(child.kill)
                feeding.append(threads.submit(feed, child))
        while wait(feeding, _WAKE_SECONDS).not_done:
            pass


def serve() -> None:
    """Answers each kernel's name with its code. If the parent is killed, it ends with the kernel in hand."""
    gc.freeze()
    gc.set_threshold(100_000)  # collecting as often as usual would take a tenth of the time
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # numba prints if it is asked to debug
    replies.write(_READY)
    replies.flush()
    for line in sys.stdin:
        pickle.dump(compile_kernel(resolve_name(line.strip()).function), replies)
        replies.flush()


def _start_child() -> subprocess.Popen[bytes]:
    # An interactive session has "" for the working folder, which must not hide the standard library.
    path = sorted(map(str, sys.path), key=lambda folder: not folder)
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOTSTRAP, *path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
