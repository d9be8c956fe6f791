"""Keeps a user's own behaviours.py or sim.py from hiding our packages of those names under pytest.

pytest puts a test's folder first on `sys.path`. The user's module is still the one imported, but it becomes
a package that holds our modules too, so `from behaviours import Mine` and `import behaviours.rts` both work.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_ROOT = Path(__file__).parents[1]
_COMMON_NAMES = "behaviours", "sim"


class _Sharer:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name in _COMMON_NAMES else None
        if spec is None or not spec.origin or Path(spec.origin).parent == _ROOT / name:
            return None
        spec.submodule_search_locations = [*(spec.submodule_search_locations or ()), str(_ROOT / name)]
        return spec


def pytest_load_initial_conftests() -> None:
    if _Sharer not in sys.meta_path:
        sys.meta_path.insert(0, _Sharer)
