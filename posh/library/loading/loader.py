"""The loader of a user's code, whose modules shadow nothing and keep nothing from one load to the next."""

import builtins
import linecache
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from posh.library.errors import USER_MODULE_PREFIX, LibraryError
from posh.library.loading.sources import RESERVED, SourceBundle, SourceModule
from posh.library.loading.tracebacks import describe


class Loader:
    """Runs source bundles as private modules. Each file runs once, however many modules import it.

    A new loader starts afresh, except for the modules that it inherits from `parent`.
    """

    def __init__(self, parent: "Loader | None" = None) -> None:
        self.modules: dict[tuple[str, bytes], ModuleType] = dict(parent.modules) if parent else {}

    @property
    def module_names(self) -> set[str]:
        """The private names of the modules that are loaded so far."""
        return {module.__name__ for module in self.modules.values()}

    def load(self, code: SourceBundle) -> list[ModuleType]:
        """Run the bundle's entry modules and return them. Raises LibraryError, with a trace, if one fails."""
        importer = _Importer(code, self.modules)
        try:
            return [importer.module(name) for name in code.entries]
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise LibraryError(f"cannot load '{code.name}': {describe(error)}{_hint(error, code)}") from error


def is_importable(cls: type) -> bool:
    """Return false for a class that a Loader made, whose module no other code can import by name."""
    return not cls.__module__.startswith(USER_MODULE_PREFIX)


class _Importer:
    """The replacement for `__import__` in a user's modules.

    An `importlib` finder cannot do this: it is not told who is importing, and its results are shared through
    `sys.modules`, whereas two libraries, or two matches at once, each need a `helpers` of their own.
    """

    def __init__(self, code: SourceBundle, loaded: dict[tuple[str, bytes], ModuleType]) -> None:
        self._home = code.home
        self._sources = {module.name: module for module in code.modules}
        self._loaded = loaded
        self._prefix = USER_MODULE_PREFIX + code.digest[:12]

    def module(self, name: str) -> ModuleType:
        """Return the bundle's module of this name, running it and its packages if they have not yet run."""
        source = self._sources[name]
        key = source.file, source.data
        outer, _, last = name.rpartition(".")
        parent = self.module(outer) if outer in self._sources else None
        if key not in self._loaded:
            self._loaded[key] = module = self._empty_module(source)
            try:
                exec(_code_of(source), vars(module))
            except BaseException:
                del self._loaded[key]
                raise
        if parent:
            vars(parent).setdefault(last, self._loaded[key])
        return self._loaded[key]

    def _empty_module(self, source: SourceModule) -> ModuleType:
        module = ModuleType(f"{self._prefix}.{source.name}")
        package = source.name if source.is_package else source.name.rpartition(".")[0]
        module.__file__, module.__package__ = source.file, f"{self._prefix}.{package}"
        if source.is_package:
            module.__path__ = [str(Path(source.file).parent)]
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": partial(self._import, package)}
        # dataclasses and pickle look here. The next load of this code takes the place, so nothing piles up.
        sys.modules.setdefault(self._prefix, ModuleType(self._prefix))
        sys.modules[module.__name__] = module
        return module

    def _import(
        self,
        package: str,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top, outer = name.partition(".")[0], ""
        if name.startswith(USER_MODULE_PREFIX):  # pickle asks for a class's module by its private name
            return sys.modules[name]
        if level:
            name = resolve_name("." * level + name, package)
        elif top in RESERVED:
            return __import__(name, fromlist=fromlist or ())
        elif f"{self._home}.{top}" in self._sources:
            outer = f"{self._home}."
        elif name == self._home and not self._home_has(fromlist or ()):
            return __import__(name, fromlist=fromlist or ())
        if outer + name not in self._sources:
            if outer or (self._home and level):
                raise ModuleNotFoundError(f"No module named '{name}'")
            return __import__(name, fromlist=fromlist or ())
        module = self.module(outer + name)
        for wanted in fromlist or ():
            if not hasattr(module, wanted) and f"{outer}{name}.{wanted}" in self._sources:
                setattr(module, wanted, self.module(f"{outer}{name}.{wanted}"))
        if fromlist:
            return module
        return self.module(outer + top) if outer + top in self._sources else __import__(name)

    def _home_has(self, names: Sequence[str]) -> bool:
        """A project's folder often has the name of a package that it installs, and must not hide that."""
        return bool(self._sources[self._home].data) or any(
            f"{self._home}.{name}" in self._sources for name in names
        )


def _code_of(source: SourceModule) -> CodeType:
    code, lines = _compile(source)
    # A trace must show the lines that ran, though the file has since changed or is on another machine.
    linecache.cache[source.file] = len(source.data), None, lines, source.file
    return code


@lru_cache(maxsize=256)
def _compile(source: SourceModule) -> tuple[CodeType, list[str]]:
    if b"\0" in source.data:
        raise SyntaxError("the file is not UTF-8 text; save it as UTF-8", (source.file, 1, None, None))
    code = compile(source.data, source.file, "exec", dont_inherit=True)
    # The lines are only for showing in traces. Python lets stray bytes pass in a comment, so these must too.
    return code, [line.decode("utf-8-sig", "replace") + "\n" for line in source.data.splitlines()]


def _hint(error: BaseException, code: SourceBundle) -> str:
    name = error.name if isinstance(error, ImportError) else None
    if name and name.partition(".")[0] == "POSH":
        return "\nhelp: in a jyPOSH library, import from posh.compat in place of POSH"
    if name in RESERVED and Path(code.modules[0].file).with_name(f"{name}.py").exists():
        return f"\nhelp: the name '{name}' is taken; for your own {name}.py, write `from .{name} import ...`"
    return ""
