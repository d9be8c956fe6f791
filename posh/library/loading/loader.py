"""Runs a user's code in modules of its own, so that it shadows nothing and keeps nothing between loads."""

import builtins
import linecache
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from importlib.util import decode_source, resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from posh.library.loading.module_names import PRIVATE
from posh.library.loading.sources import RESERVED, Module, SourceBundle
from posh.library.loading.tracebacks import describe
from posh.library.primitive import LibraryError


class Loader:
    """Each file runs once in a loader, however many pieces of code import it.

    A new loader starts afresh, but for the modules that it takes over from `parent`.
    """

    def __init__(self, parent: "Loader | None" = None) -> None:
        self._modules: dict[tuple[str, bytes], ModuleType] = dict(parent._modules) if parent else {}

    @property
    def module_names(self) -> set[str]:
        return {module.__name__ for module in self._modules.values()}

    def load(self, code: SourceBundle) -> list[ModuleType]:
        """Run the code's entries. Raises LibraryError, with the user's own frames, if one fails."""
        importer = _Importer(code, self._modules)
        try:
            return [importer.module(name) for name in code.entries]
        except (Exception, SystemExit) as error:
            raise LibraryError(f"cannot load '{code.name}': {describe(error)}{_hint(error, code)}") from error


class _Importer:
    """Stands in for `__import__` in the user's modules. `sys.path` is never changed."""

    def __init__(self, code: SourceBundle, loaded: dict[tuple[str, bytes], ModuleType]) -> None:
        self._home = code.home
        self._sources = {module.name: module for module in code.modules}
        self._loaded = loaded
        self._prefix = PRIVATE + code.digest[:12]

    def module(self, name: str) -> ModuleType:
        source = self._sources[name]
        key = source.file, source.data
        outer, _, last = name.rpartition(".")
        parent = self.module(outer) if outer in self._sources else None
        if key not in self._loaded:
            self._loaded[key] = module = self._blank(source)
            try:
                exec(_compiled(source), vars(module))
            except BaseException:
                del self._loaded[key]
                raise
        if parent:
            vars(parent).setdefault(last, self._loaded[key])
        return self._loaded[key]

    def _blank(self, source: Module) -> ModuleType:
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
        if name.startswith(PRIVATE):  # pickle asks for a class's module by its private name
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


def _compiled(source: Module) -> CodeType:
    code, lines = _compile(source)
    # A trace must show the lines that ran, though the file has since changed or is on another machine.
    linecache.cache[source.file] = len(source.data), None, lines, source.file
    return code


@lru_cache(maxsize=256)
def _compile(source: Module) -> tuple[CodeType, list[str]]:
    if b"\0" in source.data:
        raise SyntaxError("the file is not UTF-8 text; save it as UTF-8", (source.file, 1, None, None))
    code = compile(source.data, source.file, "exec", dont_inherit=True)
    try:
        text = decode_source(source.data)
    except (SyntaxError, UnicodeDecodeError):  # Python lets stray bytes pass in a comment
        text = source.data.decode(errors="replace")
    return code, [f"{line}\n" for line in text.split("\n")]


def _hint(error: BaseException, code: SourceBundle) -> str:
    name = error.name if isinstance(error, ImportError) else None
    if name and name.partition(".")[0] == "POSH":
        return "\nhelp: in a jyPOSH library, import from posh.compat in place of POSH"
    if name in RESERVED and Path(code.modules[0].file).with_name(f"{name}.py").exists():
        return f"\nhelp: the name '{name}' is taken; for your own {name}.py, write `from .{name} import ...`"
    return ""
