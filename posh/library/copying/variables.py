"""`ModuleVariables`, which gives each copy of a match its own variables in a user's modules and classes."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from types import ModuleType
from typing import Any

from posh.library.copying.copier import Memo, deep_copy
from posh.library.copying.errors import CopyError

_Namespace = ModuleType | type


class _Code:
    """The modules that a match and its copies share, and whose variables are in them now."""

    def __init__(self, resident: "ModuleVariables") -> None:
        self.modules: dict[ModuleType, None] = {}
        self.resident = resident
        self.running: list[ModuleVariables] = []


class ModuleVariables:
    """One match's values of the variables of some modules, and of the classes that those define.

    Copies share their code, since a class cannot be copied in general. So their values take turns in it.
    """

    def __init__(self) -> None:
        self._code = _Code(self)
        self.saved: dict[_Namespace, dict[str, Any]] = {}  # while another's values are in the code
        self._random: Any = None  # a copy's state of the `random` module; the original uses the program's

    def add(self, modules: Iterable[ModuleType]) -> None:
        """Look after these modules too."""
        self._code.modules |= dict.fromkeys(modules)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Run the block with these values in the modules."""
        running = self._code.running
        borrows_random = self._random is not None and self not in running
        running.append(self)
        try:
            if borrows_random:
                self._exchange_random()
            self.move_in()
            yield
        finally:
            if borrows_random:
                self._exchange_random()
            running.pop()
            if running:
                running[-1].move_in()

    def __deepcopy__(self, memo: Memo) -> "ModuleVariables":
        result = memo[id(self)] = ModuleVariables()
        result._code, result._random = self._code, random.getstate() if self._code.modules else None
        for namespace, values in (self._read() if self._code.resident is self else self.saved).items():
            copies = result.saved[namespace] = {}
            for name, value in values.items():
                try:
                    copies[name] = deep_copy(value, memo)
                except CopyError as error:
                    error.holder = error.holder or f"{namespace.__name__.rpartition('.')[2]}.{name}"
                    raise
        return result

    def move_in(self) -> None:
        """Put these values in the modules, and give those that were there back to their match."""
        code = self._code
        if code.resident is self:
            return
        code.resident.saved = self._read()
        for namespace, values in self.saved.items():
            present = _variables_of(namespace)
            for name in present.keys() - values.keys():
                delattr(namespace, name)
            for name, value in values.items():
                if name not in present or present[name] is not value:
                    setattr(namespace, name, value)
        code.resident, self.saved = self, {}

    def _exchange_random(self) -> None:
        state, self._random = self._random, random.getstate()
        random.setstate(state)

    def _read(self) -> dict[_Namespace, dict[str, Any]]:
        names = {module.__name__ for module in self._code.modules}
        found: dict[_Namespace, dict[str, Any]] = {}
        waiting: list[_Namespace] = list(self._code.modules)
        while waiting:
            if (namespace := waiting.pop()) not in found:
                values = found[namespace] = _variables_of(namespace)
                classes = (one for one in values.values() if isinstance(one, type))
                waiting += [one for one in classes if one.__module__ in names and not issubclass(one, Enum)]
        return found


def _variables_of(namespace: _Namespace) -> dict[str, Any]:
    """Return what a module or a class holds, without Python's own entries, or a class's methods."""
    is_class = isinstance(namespace, type)
    return {
        name: value
        for name, value in vars(namespace).items()
        if not name.startswith(("__", "_abc_")) and not (is_class and hasattr(type(value), "__get__"))
    }
