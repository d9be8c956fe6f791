"""Loads the simulator's compiled kernels and slow imports before any match is timed."""

from collections.abc import Callable

DEFAULT_MAP = "heartland"

_loaded = False


def load(map_name: str, notify: Callable[[str], None]) -> None:
    """Load them, once in a process. Tell `notify` if the simulator must be compiled first."""
    global _loaded
    if _loaded:
        return
    from sim.rts.game import load_kernels
    from sim.rts.kernel.cache import CACHE
    from sim.rts.maps import find_map
    from sim.rts.maps.regions import regions_of

    known = CACHE.problem
    why = f"Every run must do so, because {known}." if known else "This happens once."
    load_kernels(find_map(map_name), lambda: notify(f"Compiling the simulator. {why}"))
    if CACHE.problem != known:
        notify(f"The next run will compile the simulator too, because {CACHE.problem}.")
    regions_of(find_map(map_name))  # imports networkx
    _loaded = True
