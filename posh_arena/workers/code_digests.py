"""Digests of the installed code that decides a match, so that results of different code are never mixed."""

import ast
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib.machinery import all_suffixes
from importlib.util import find_spec
from pathlib import Path
from sysconfig import get_path

from posh.library.loading.sources import SourceBundle
from posh.library.packages import OUR_PACKAGES, TOOLKIT_ROOT
from posh_arena.match.model import Match, world_of

# What reads and runs a plan, plays a match, and values its result. Editing and formatting decide nothing.
_ENGINE = (
    "posh",
    "posh_arena/match",
    "posh_arena/workers/jobs.py",
    "posh_arena/workers/matches.py",
    "posh_arena/faults.py",
    "posh_arena/libraries.py",
    "posh_arena/registry.py",
    "posh_arena/result.py",
    "posh_arena/tournament/rows.py",
    "posh_arena/tournament/schedule.py",
    "posh_arena/tuning/fitness.py",
)
_NOT_ENGINE = "posh/plan/edits", "posh/plan/format"
_WORLD_PACKAGES = "behaviours", "sim"
_SUFFIXES = (*all_suffixes(), ".toml")


@cache
def engine_digest() -> str:
    """Return the digest of the toolkit's code that every match depends on."""
    left_out = [TOOLKIT_ROOT / name for name in _NOT_ENGINE]
    files = (file for name in _ENGINE for file in _files_in(TOOLKIT_ROOT / name))
    return _digest(file for file in files if not any(map(file.is_relative_to, left_out)))


def world_files_digest(match: Match) -> str:
    """Return the digest of a world's `source_files`, less those that travel with the match."""
    carried = {module.file for module in match.world_code.modules} if match.world_code else set()
    return _digest(file for file in map(Path, world_of(match).source_files()) if str(file) not in carried)


def installed_digest(match: Match) -> str:
    """Return the digest of what each machine that plays a match must have alike."""
    return engine_digest() + ("" if match.world_code else world_files_digest(match))


def imports_digest(bundles: Iterable[SourceBundle]) -> str:
    """Return the digest of the modules that users' code imports from outside its own folder. None is run.

    An installed package counts with its own files, and any other module also with what it imports in turn.
    """
    waiting = set()
    for bundle in bundles:
        own = {module.name.removeprefix(f"{bundle.home}.") for module in bundle.modules if bundle.home}
        waiting |= {name for module in bundle.modules for name in _imported(module.data)} - own
    found: dict[str, list[Path]] = {}
    while waiting := waiting - found.keys():
        name = waiting.pop()
        found[name] = files = [file for place in _places_of(name) for file in _files_in(place)]
        if name not in OUR_PACKAGES:
            loose = (file for file in files if file.suffix == ".py" and not _is_installed(file))
            waiting |= {name for file in loose for name in _imported(_read(file))}
    return _digest(file for name in sorted(found) for file in found[name])


def _imported(source: bytes) -> Iterator[str]:
    """Yield the top-level modules that are imported anywhere in some source, apart from Python's own."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names = [node.module]
        yield from {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def _places_of(name: str) -> list[Path]:
    if name in OUR_PACKAGES:
        return [TOOLKIT_ROOT / package for package in _WORLD_PACKAGES if name in _WORLD_PACKAGES]
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return []
    places = spec and (spec.submodule_search_locations or [spec.origin or ""])
    return [Path(place) for place in places or () if place]


def _is_installed(file: Path) -> bool:
    return any(file.is_relative_to(get_path(kind)) for kind in ("purelib", "platlib"))


def _files_in(place: Path) -> list[Path]:
    files = sorted(place.rglob("*"), key=Path.as_posix) if place.is_dir() else [place]
    return [file for file in files if file.name.endswith(_SUFFIXES) and file.parent.name != "__pycache__"]


def _digest(files: Iterable[Path]) -> str:
    whole = sha256()
    for file in files:
        whole.update(sha256(_read(file).replace(b"\r\n", b"\n")).digest())  # git may change line ends
    return whole.hexdigest()


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""
