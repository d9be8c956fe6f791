"""A pytest plugin that keeps a user's own behaviours.py or sim.py from hiding our packages of those names.

pytest puts a test's folder first on `sys.path`. The user's module is still the one imported, but it becomes
a package that holds our modules too, so `from behaviours import Mine` and `import behaviours.rts` both work.
pytest loads this in every project, so it imports nothing of ours, and leaves alone one that does not use us.
"""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_ROOT = Path(__file__).parents[1]
_COMMON_NAMES = "behaviours", "sim"


class _SharedPackageFinder:
    """An import finder that adds our modules to a user's module of the same name as our package."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name in _COMMON_NAMES else None
        if spec is None or not spec.origin or (folder := Path(spec.origin).parent) == _ROOT / name:
            return None
        if not _uses_posh(folder.parent if spec.submodule_search_locations else folder):
            return None
        spec.submodule_search_locations = [*(spec.submodule_search_locations or ()), str(_ROOT / name)]
        return spec


def _uses_posh(project: Path) -> bool:
    """Return whether the run has imported posh, or a file in or just below `project` will import us."""
    if "posh" in sys.modules:
        return True
    packages = (
        init.parent.relative_to(_ROOT)
        for name in _COMMON_NAMES
        for init in _ROOT.glob(f"{name}/*/__init__.py")
    )
    ours = [
        ".".join(one.parts)
        for one in packages
        if not (project / one).exists() and not (project / one).with_suffix(".py").exists()
    ]
    names = "|".join(map(re.escape, ["posh", "posh_arena", *ours]))
    statement = re.compile(rf"^\s*(from|import) +({names})\b".encode(), re.MULTILINE)
    for file in (*project.glob("*.py"), *project.glob("*/*.py")):
        with suppress(OSError):
            if statement.search(file.read_bytes()):
                return True
    return False


def pytest_load_initial_conftests() -> None:
    """Install the finder before pytest imports any of the user's files."""
    if _SharedPackageFinder not in sys.meta_path:
        sys.meta_path.insert(0, _SharedPackageFinder)
