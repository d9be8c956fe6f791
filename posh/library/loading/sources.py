"""Reads a user's Python files into a bundle that can be sent to any process. None of the code is run."""

import ast
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from posh.diagnostics import did_you_mean
from posh.library.behaviour import Behaviour
from posh.library.errors import LibraryError
from posh.library.library import Library
from posh.library.packages import OUR_PACKAGES

# A user's file with one of these names is theirs only by a relative import.
RESERVED = OUR_PACKAGES | sys.stdlib_module_names

_NOT_LIBRARY = ".*", "test_*", "*_test", "tests", "conftest", "setup", "__main__", "init_world"


@dataclass(frozen=True, slots=True)
class SourceModule:
    """One module's source. `name` is what it is imported by, and `file` is for messages and `__file__`."""

    name: str
    file: str
    data: bytes
    is_package: bool = False


@dataclass(frozen=True, slots=True)
class SourceBundle:
    """The source of one library or world: the `entries` to run, and all the modules that they import."""

    name: str  # as the user gave it
    entries: tuple[str, ...]
    modules: tuple[SourceModule, ...]
    home: str = ""  # the package of a folder's own modules, which may also import each other by bare names

    @property
    def digest(self) -> str:
        """A hash of the content, which is the same wherever the files are kept."""
        parts = sorted((module.name.removeprefix(self.home), module.data) for module in self.modules)
        return sha256(repr(parts).encode()).hexdigest()

    def rehomed(self, home: str) -> "SourceBundle":
        """Return the bundle as it would be read from a folder of another name. Its digest is the same."""
        if not self.home:
            return self
        names = {module.name: home + module.name.removeprefix(self.home) for module in self.modules}
        modules = tuple(replace(module, name=names[module.name]) for module in self.modules)
        return SourceBundle(self.name, tuple(names[entry] for entry in self.entries), modules, home)


@dataclass(frozen=True, slots=True)
class ProviderBundle(SourceBundle):
    """Behaviour classes and libraries that a program gave as they are. With no source, it cannot be sent."""

    providers: tuple[type[Behaviour] | Library, ...] = ()


def read_sources(name: str | os.PathLike[str]) -> SourceBundle:
    """Read a file, a folder or an importable module. Raises LibraryError if there is none to read."""
    name = os.fspath(name)
    try:
        if os.path.exists(name):  # noqa: PTH110 (unlike Path.exists, it takes any string without raising)
            return _from_path(name)
        if all(part.isidentifier() for part in name.split(".")) and (code := _from_module(name)):
            return code
        with suppress(FileNotFoundError, NotADirectoryError, ValueError):
            Path(name).stat()  # it may be there, in a folder that we may not read
    except OSError as error:
        raise LibraryError(f"cannot read '{error.filename or name}': {error.strerror}") from None
    folder = Path(name).parent
    near = map(str, folder.glob("*.py")) if os.path.isdir(folder) else ()  # noqa: PTH112
    hint = did_you_mean(name, near)
    raise LibraryError(f"there is no file, folder or module called '{name}'" + (f"; {hint}" if hint else ""))


def _from_path(name: str) -> SourceBundle:
    path = Path(name).resolve()
    if not path.is_dir() and not (path.is_file() and path.suffix.lower() == ".py"):
        raise LibraryError(f"'{name}' is not a Python file: its name should end in .py")
    folder = path if path.is_dir() else path.parent
    home = folder.name.replace(".", "_") or "_"
    if path.is_dir():
        entries = list(_contents(folder, home))
    else:
        entries = [_read(home if path.stem == "__init__" else f"{home}.{path.stem.replace('.', '_')}", path)]
    if not entries:
        raise LibraryError(f"the folder '{name}' has no Python files, other than tests")

    modules = {module.name: module for module in entries}
    waiting = list(entries)
    while waiting:
        for parts in _imports(waiting.pop(), home):
            for length in range(1, len(parts) + 1):
                dotted = ".".join(parts[:length])
                if dotted not in modules and (
                    found := _module_at(dotted, folder.joinpath(*parts[1:length]), home)
                ):
                    modules[dotted] = found
                    waiting.append(found)
    modules.setdefault(home, SourceModule(home, str(folder / "__init__.py"), b"", is_package=True))
    return SourceBundle(name, tuple(module.name for module in entries), tuple(modules.values()), home)


def _from_module(name: str) -> SourceBundle | None:
    top, *rest = name.split(".")
    if top in RESERVED:
        owner = "posh" if top in OUR_PACKAGES else "Python"
        raise LibraryError(f"the module '{top}' is part of {owner}; give your own by its path, as {top}.py")
    for local in Path(top, *rest), Path(top, *rest).with_suffix(".py"):
        if local.exists():
            return _from_path(str(local))
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
    for place in places:
        path = Path(place.removesuffix(".py"), *rest)
        # Only the module itself is carried. The rest of its package is installed, like any dependency.
        if (module := _module_at(name, path)) is not None:
            inside = _contents(path, name) if module.is_package else ()
            modules = {one.name: one for one in (module, *inside)}
            return SourceBundle(name, tuple(modules), tuple(modules.values()))
    return None


def _contents(folder: Path, package: str) -> Iterator[SourceModule]:
    for path in sorted(folder.iterdir()):
        if any(fnmatch(path.stem, pattern) for pattern in _NOT_LIBRARY):
            continue
        name = package if path.stem == "__init__" else f"{package}.{path.stem.replace('.', '_')}"
        if path.suffix.lower() == ".py" and path.is_file():
            yield _read(name, path)
        elif (path / "__init__.py").is_file() and not folder.resolve().is_relative_to(path.resolve()):
            yield from _contents(path, name)


def _module_at(name: str, path: Path, home: str = "") -> SourceModule | None:
    """Return the module or package at a path that lacks its `.py`, or None."""
    init_file, file = path / "__init__.py", path.parent / f"{path.name}.py"
    if init_file.is_file():
        return _read(name, init_file)
    if name != home and file.is_file():
        return _read(name, file)
    return SourceModule(name, str(init_file), b"", is_package=True) if any(path.glob("*.py")) else None


def _read(name: str, path: Path) -> SourceModule:
    return SourceModule(name, str(path), path.read_bytes(), is_package=path.stem == "__init__")


def _imports(module: SourceModule, home: str) -> Iterable[list[str]]:
    """Yield the full names of all that a module might import from its own folder."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(module.data)
    except (SyntaxError, ValueError):
        return  # loading it will say where
    package = module.name.split(".")[: None if module.is_package else -1]
    for node in ast.walk(tree):
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        base = node.module.split(".") if isinstance(node, ast.ImportFrom) and node.module else []
        level = node.level if isinstance(node, ast.ImportFrom) else 0
        for alias in node.names:
            parts = base + [part for part in alias.name.split(".") if part != "*"]
            if 0 < level <= len(package):
                yield package[: len(package) - level + 1] + parts
            elif not level and parts[0] not in RESERVED:
                yield [home, *parts]
                if parts[0] == home:
                    yield parts
