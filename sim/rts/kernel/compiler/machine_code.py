"""Compiles one kernel to bytes with numba, and loads such bytes. All use of numba's internals is here."""

# numba's type hints leave out its settings, its internals and some of its options.
# mypy: disable-error-code="attr-defined, call-overload, no-untyped-call"

import pickle
import sys
from collections.abc import Callable
from typing import Any, get_args

import numba
import numpy as np
from numba.core import codegen, compiler, config, serialize, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target

Function = Callable[..., Any]

# No kernel allocates, so numba's reference counting is turned off. The option has no public name, but with
# counting on, a step of a battle takes about a tenth longer.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {int: types.int64, bool: types.boolean}


def target() -> str:
    """Everything but the source that machine code depends on."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    return f"{sys.version} {numba.__version__} {np.__version__} {processor} {config.OPT} {config.BOUNDSCHECK}"


def signature(function: Function) -> dict[str, types.Type]:
    """The type of each of a kernel's parameters, as its annotation gives it."""
    found: dict[str, Any] = {}
    for name in function.__code__.co_varnames[: function.__code__.co_argcount]:
        annotation = function.__annotations__.get(name)
        match get_args(annotation):
            case (_, element, int(dimensions)):
                found[name] = types.Array(numba.from_dtype(np.dtype(element)), dimensions, "C")
            case _ if annotation in _SCALARS:
                found[name] = _SCALARS[annotation]
            case _:
                raise TypeError(
                    f"the parameter '{name}' of the kernel {function.__name__} must be annotated "
                    "with int, bool or a type from sim/rts/kernel/arrays.py"
                )
    return found


def check_arguments(function: Function, arguments: tuple[object, ...]) -> None:
    """Raises TypeError unless the arguments have the types that a kernel is compiled for."""
    for (name, wanted), argument in zip(signature(function).items(), arguments, strict=True):
        if (given := numba.typeof(argument)) != wanted:
            raise TypeError(f"the kernel {function.__name__} takes {wanted} as '{name}', not {given}")


def compile_kernel(function: Function) -> bytes:
    """Returns a kernel's machine code, which `load` can read in any process."""
    dispatcher, arguments = numba.njit(**_OPTIONS)(function), tuple(signature(function).values())
    dispatcher.compile(arguments)
    with global_compiler_lock:
        return bytes(serialize.dumps(dispatcher.overloads[arguments]._reduce()))  # noqa: SLF001


def load(function: Function, code: bytes) -> Function:
    """Returns a function that runs a kernel's machine code. It checks types only if bounds are checked."""
    with global_compiler_lock:
        result = compiler.CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))  # noqa: SLF001
    checked: Function = result.entry_point
    if config.BOUNDSCHECK:
        checked = dispatcher = numba.njit(**_OPTIONS)(function)
        dispatcher.add_overload(result)
        dispatcher.disable_compile()
    return checked


class Helper(CPUDispatcher):
    """A function that only kernels call. It is optimised as a part of each of them, and never by itself."""

    def __init__(self, function: Function) -> None:
        options = {"nopython": True, "no_cpython_wrapper": True, **_OPTIONS}
        super().__init__(function, targetoptions=options, pipeline_class=_HelperCompiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compiles once for all integers, where numba would do so for each width and for each constant."""
        return super().get_call_template(tuple(map(_widened, args)), kws)

    def add_overload(self, cres: Any) -> None:
        """Lets callers link to it. numba knows a function by its entry point, so it gets a token for one."""
        token = object()
        self.targetctx.insert_user_function(token, cres.fndesc, [cres.library])
        self.overloads[tuple(cres.signature.args)] = cres._replace(entry_point=token)


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return types.Tuple([_widened(one) for one in kind])
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else types.unliteral(kind)


class _HelperCompiler(compiler.Compiler):
    """numba's compiler, stopped once it has made LLVM's intermediate code."""

    def compile_extra(self, func: Function) -> Any:
        self.state.flags.no_compile = True
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), func.__name__)
        return super().compile_extra(func)


class _HelperLibrary(codegen.JITCodeLibrary):
    """Intermediate code that is only linked into its callers'."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
