"""`deep_copy`, which copies all that an object leads to, so that no class has to list its state.

`copy.deepcopy` will not do. It shares a function, so a copy's `lambda: self.water` would go on reading the
original. It parts an array from its views, refuses a memoryview, and does not say where it failed.
"""

import copyreg
import gc
import io
import sys
import types
import weakref
from collections.abc import Callable, Collection
from contextlib import suppress
from contextvars import ContextVar
from enum import Enum
from functools import lru_cache
from itertools import chain
from struct import Struct
from typing import Any, Self, TypeVar

from posh.library.copying import arrays
from posh.library.copying.errors import CopyError, describe
from posh.library.packages import OUR_PACKAGES

_Copied = TypeVar("_Copied")
Memo = dict[int, Any]
_Method = Callable[["_Copier", Any], Any]

_ATOMS = frozenset({type(None), bool, int, float, str, bytes, complex, range, object, type})
_SHARED = (
    *(type, Enum, Struct, ContextVar, property, staticmethod, classmethod),
    *(types.ModuleType, types.CodeType, types.EllipsisType, types.NotImplementedType),
    *(types.MethodDescriptorType, types.WrapperDescriptorType, types.GenericAlias, types.UnionType),
)
_PROTOCOL = "__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__new__"
_MISSING = object()


def deep_copy(original: _Copied, memo: Memo | None = None) -> _Copied:
    """Return a copy that shares nothing changeable with the original. Raises CopyError.

    `memo` is as for `copy.deepcopy`: what it has under an object's `id` takes the place of that object.
    Classes, modules and the toolkit's own frozen values are shared.
    """
    collecting = gc.isenabled()
    gc.disable()  # a copy makes no garbage, and a full collection among numba's objects takes 100 ms
    try:
        return _Copier({} if memo is None else memo).copy(original)  # type: ignore[no-any-return]
    except RecursionError:
        raise CopyError("cannot copy objects that are nested so deeply, as in a long linked list") from None
    finally:
        if collecting:
            gc.enable()


class DeepCopyable:
    """A base class whose instances `copy.deepcopy` copies as `deep_copy` does."""

    __slots__ = ()

    def __deepcopy__(self, memo: Memo) -> Self:
        return deep_copy(self, memo)


class _Copier:
    """Makes one deep copy. Each `copy_` method is for one sort of object, and `_method_for` chooses."""

    def __init__(self, memo: Memo) -> None:
        self.memo = memo
        self._originals = memo.setdefault(id(memo), [])  # kept alive, so that no id is used twice
        self._methods: dict[type, _Method] = dict(_METHODS)
        self._shared = set(_ATOMS)  # these two grow as classes are met
        self._tuples: set[type] = {tuple}

    def copy(self, value: Any) -> Any:
        kind: type = type(value)
        if kind in self._shared:
            return value
        result = self.memo.get(id(value), _MISSING)
        if result is _MISSING:
            if not (method := self._methods.get(kind)):
                method = self._methods[kind] = _method_for(kind)
                if method is _Copier.share:
                    self._shared.add(kind)
                elif method is _Copier.copy_tuple:
                    self._tuples.add(kind)
            self._originals.append(value)
            result = self.memo[id(value)] = method(self, value)
        return result

    def share(self, value: Any) -> Any:
        return value

    def _is_constant(self, items: Collection[Any]) -> bool:
        """Return whether items are all shared, or all tuples of such. Most data is, and this runs in C."""
        kinds = set(map(type, items))
        return kinds <= self._shared or (
            kinds <= self._tuples and self._shared.issuperset(map(type, chain.from_iterable(items)))
        )

    def copy_list(self, value: list[Any]) -> list[Any]:
        result = self.memo[id(value)] = value.copy()
        if value and not self._is_constant(value):
            result[:] = map(self.copy, value)
        return result

    def copy_tuple(self, value: tuple[Any, ...]) -> Any:
        if self._is_constant(value):
            return value
        result = tuple.__new__(type(value), map(self.copy, value))
        return self.memo.setdefault(id(value), result)  # a part may lead back to it

    def copy_set(self, value: set[Any] | frozenset[Any]) -> Any:
        """Copy a set. Python promises no order, but one of its two ways of filling a set often keeps it."""
        if not self._is_constant(value):
            return self.memo.setdefault(id(value), type(value)(map(self.copy, value)))
        result = value.copy()
        return result if sys.getsizeof(result) == sys.getsizeof(value) else set(iter(value))

    def copy_dict(self, value: dict[Any, Any]) -> dict[Any, Any]:
        if not value:
            return {}
        has_constant_keys = self._is_constant(value)
        if has_constant_keys and self._is_constant(value.values()):
            return value.copy()
        result: dict[Any, Any] = self.memo.setdefault(id(value), {})
        keys = value if has_constant_keys else map(self.copy, value)
        result.update(zip(keys, map(self.copy, value.values()), strict=True))
        return result

    def copy_dict_view(self, value: Any) -> Any:
        mapping = self.copy(gc.get_referents(value)[0])  # Python has no other way to the mapping itself
        if isinstance(value, types.MappingProxyType):
            return types.MappingProxyType(mapping)
        return getattr(mapping, type(value).__name__.partition("_")[2])()

    def copy_instance(self, value: Any) -> Any:
        try:
            result = self.memo[id(value)] = object.__new__(type(value))
        except TypeError:  # only C code can make one, as of a lock
            raise CopyError(describe(value)) from None
        self._set_state(result, object.__getstate__(value))
        return result

    def copy_struct(self, value: Any) -> Any:
        result = self.memo[id(value)] = value.__copy__()
        for name in value.__struct_fields__:
            setattr(result, name, self._copy_attribute(type(value), name, getattr(value, name)))
        return result

    def copy_method(self, value: types.MethodType) -> Any:
        function, owner = value.__func__, value.__self__
        if getattr(type(owner), getattr(function, "__name__", ""), None) is not function:
            function = self.copy(function)
        return types.MethodType(function, self.copy(owner))

    def copy_builtin(self, value: Any) -> Any:
        """Copy a method such as `done.append`. A plain function, or a kernel's machine code, is shared."""
        if not hasattr(type(value.__self__), value.__name__) or isinstance(value.__self__, _SHARED):
            return value
        return getattr(self.copy(value.__self__), value.__name__)

    def copy_function(self, value: types.FunctionType) -> types.FunctionType:
        cells = value.__closure__ or ()
        if _is_declared(value) or not (cells or value.__defaults__ or value.__kwdefaults__ or vars(value)):
            return value
        # The copy is made with empty cells and then filled, since what they hold may lead back to it.
        unfilled = [cell for cell in cells if id(cell) not in self.memo]
        closure = tuple(self.memo.setdefault(id(cell), types.CellType()) for cell in cells)
        result = self.memo[id(value)] = types.FunctionType(value.__code__, value.__globals__, closure=closure)
        for name in "__name__", "__qualname__", "__module__", "__doc__", "__annotations__":
            setattr(result, name, getattr(value, name))
        for name in "__defaults__", "__kwdefaults__", "__dict__":
            setattr(result, name, self.copy(getattr(value, name)))
        for cell in unfilled:
            with suppress(ValueError):  # the variable has no value yet
                self.memo[id(cell)].cell_contents = self.copy(cell.cell_contents)
        return result

    def copy_weak_reference(self, value: weakref.ref[Any]) -> Any:
        return value if (target := value()) is None else weakref.ref(self.copy(target))

    def copy_weak_mapping(self, value: Any) -> Any:
        result = self.memo[id(value)] = type(value)()
        result.update(self.copy(dict(value)))
        return result

    def copy_generator(self, value: Any) -> Any:
        if value.gi_frame is not None:
            raise CopyError(describe(value))
        return value

    def copy_file(self, value: io.IOBase) -> Any:
        if value.closed or value in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            return value
        return self.copy_reduced(value)

    def copy_by_own_method(self, value: Any) -> Any:
        try:
            return value.__deepcopy__(self.memo)
        except (CopyError, RecursionError):
            raise
        except Exception as error:
            raise CopyError(f"{describe(value)}, whose __deepcopy__ raised {error!r}") from error

    def copy_reduced(self, value: Any) -> Any:
        """Copy an object by pickle's protocol."""
        try:
            reducer = copyreg.dispatch_table.get(type(value))
            recipe = reducer(value) if reducer else value.__reduce_ex__(4)
        except CopyError:
            raise
        except Exception as error:
            raise CopyError(describe(value)) from error
        if isinstance(recipe, str):
            return value
        make, arguments, *rest = recipe
        state, items, pairs = (*rest, None, None, None)[:3]
        arguments = tuple(map(self.copy, arguments))
        if id(value) in self.memo:  # an argument led back to it
            return self.memo[id(value)]
        result = self.memo[id(value)] = make(*arguments)
        if state is not None and hasattr(result, "__setstate__"):
            result.__setstate__(self.copy(state))
        else:
            self._set_state(result, state)
        for item in items or ():
            result.append(self.copy(item))
        for key, item in pairs or ():
            result[self.copy(key)] = self.copy(item)
        return result

    def _set_state(self, result: object, state: Any) -> None:
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        kind = type(result)
        for name, value in (attributes or {}).items():
            vars(result)[name] = self._copy_attribute(kind, name, value)
        for name, value in (slots or {}).items():
            object.__setattr__(result, name, self._copy_attribute(kind, name, value))

    def _copy_attribute(self, owner: type, name: str, value: Any) -> Any:
        try:
            return self.copy(value)
        except CopyError as error:
            error.found_in(owner, name)
            raise


_METHODS: dict[type, _Method] = {
    list: _Copier.copy_list,
    tuple: _Copier.copy_tuple,
    dict: _Copier.copy_dict,
    set: _Copier.copy_set,
    frozenset: _Copier.copy_set,
    memoryview: lambda copier, view: arrays.copy_memoryview(view, copier.copy),
    types.MethodType: _Copier.copy_method,
    types.BuiltinMethodType: _Copier.copy_builtin,
    types.MethodWrapperType: _Copier.copy_builtin,
    types.FunctionType: _Copier.copy_function,
    types.GeneratorType: _Copier.copy_generator,
    weakref.ReferenceType: _Copier.copy_weak_reference,
    weakref.WeakKeyDictionary: _Copier.copy_weak_mapping,
    weakref.WeakValueDictionary: _Copier.copy_weak_mapping,
    **dict.fromkeys(map(type, ({}.keys(), {}.values(), {}.items(), vars(object))), _Copier.copy_dict_view),
}


@lru_cache(maxsize=512)  # choosing is a tenth of a copy's time
def _method_for(kind: type) -> _Method:
    package, frozen = kind.__module__.partition(".")[0], _is_frozen(kind)
    if issubclass(kind, _SHARED) or package == "numba" or (frozen and package in OUR_PACKAGES):
        return _Copier.share
    if numpy := sys.modules.get("numpy"):
        if kind is numpy.ndarray:
            return lambda copier, array: arrays.copy_array(array, copier.copy)
        if kind is numpy.void:
            return lambda copier, record: arrays.copy_record(record, copier.copy)
        if issubclass(kind, numpy.dtype | numpy.number):
            return _Copier.share
    if getattr(kind, "__deepcopy__", None) not in (None, DeepCopyable.__deepcopy__):
        return _Copier.copy_by_own_method
    if issubclass(kind, tuple) and hasattr(kind, "_fields") and not kind.__dictoffset__:
        return _Copier.copy_tuple
    if issubclass(kind, io.IOBase):
        return _Copier.copy_file
    if hasattr(kind, "__struct_fields__") and not frozen:
        return _Copier.copy_struct
    is_plain = all(getattr(kind, name, None) is getattr(object, name, None) for name in _PROTOCOL)
    return _Copier.copy_instance if is_plain and kind not in copyreg.dispatch_table else _Copier.copy_reduced


def _is_frozen(kind: type) -> bool:
    """Return whether a class is a frozen dataclass, or a frozen Struct of msgspec's."""
    options = getattr(kind, "__dataclass_params__", None) or getattr(kind, "__struct_config__", None)
    return getattr(options, "frozen", False)


def _is_declared(function: types.FunctionType) -> bool:
    """Return whether a function is what its module or class has under its name, and so a part of the code."""
    found: object = sys.modules.get(function.__module__)
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is function
