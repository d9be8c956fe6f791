"""The toolkit's own top-level packages, some of which have names that a user's module may have too."""

from importlib.util import find_spec
from pathlib import Path

OUR_PACKAGES = frozenset({"posh", "sim", "behaviours", "plans", "posh_arena", "posh_cli", "abode"})
TOOLKIT_ROOT = Path(__file__).parents[2]


def name_clash() -> str | None:
    """Return a message if a user's module hides a package that the built-in worlds need. It is not run."""
    for name in "behaviours", "sim":
        spec = find_spec(name)
        folders = map(Path, spec.submodule_search_locations or ()) if spec else ()
        if spec and not any(folder.resolve() == (TOOLKIT_ROOT / name).resolve() for folder in folders):
            return f"'{spec.origin}' hides the package '{name}' that the built-in worlds need; rename it"
    return None
