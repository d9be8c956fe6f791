"""Deep copies of objects that hold functions.

`copy.deepcopy` shares a function, so a copy's `lambda: self.water` would go on reading the original.
"""

from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from functools import partial
from types import BuiltinMethodType, CellType, FunctionType, ModuleType
from typing import Any, TypeVar

_Copied = TypeVar("_Copied")
Memo = dict[int, Any]


def deepcopy_with(original: _Copied, functions: Iterable[object], memo: Memo) -> _Copied:
    """Return a deep copy in which `functions` work on copies of what they close over or are bound to."""
    copy = memo[id(original)] = object.__new__(type(original))
    for function in functions:
        _copied(function, memo)  # `deepcopy` finds it in the memo
    vars(copy).update(deepcopy(vars(original), memo))
    return copy


def _copied(value: object, memo: Memo) -> Any:
    if id(value) in memo or isinstance(value, ModuleType):
        return memo.get(id(value), value)
    if isinstance(value, FunctionType) and (value.__closure__ or value.__defaults__ or value.__kwdefaults__):
        return _copied_function(value, memo)
    if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType | type | None):
        memo[id(value)] = getattr(deepcopy(value.__self__, memo), value.__name__)  # such as `done.append`
    elif isinstance(value, partial):
        for part in value.func, *value.args, *value.keywords.values():
            _copied(part, memo)
    return deepcopy(value, memo)


def _copied_function(function: FunctionType, memo: Memo) -> FunctionType:
    # The copy is made with empty cells and then filled, since what they hold may lead back to it.
    cells = function.__closure__ or ()
    unfilled = [cell for cell in cells if id(cell) not in memo]
    closure = tuple(memo.setdefault(id(cell), CellType()) for cell in cells)
    copy = memo[id(function)] = FunctionType(function.__code__, function.__globals__, closure=closure)
    vars(copy).update(vars(function))
    copy.__annotations__ = function.__annotations__
    copy.__defaults__ = tuple(_copied(one, memo) for one in function.__defaults__ or ())
    copy.__kwdefaults__ = {name: _copied(one, memo) for name, one in (function.__kwdefaults__ or {}).items()}
    for cell in unfilled:
        with suppress(ValueError):  # the variable has no value yet
            memo[id(cell)].cell_contents = _copied(cell.cell_contents, memo)
    return copy
