"""Loading what is slow to load, before any match is timed."""

from collections.abc import Callable

_loaded = False


def load(map_name: str, say: Callable[[str], None]) -> None:
    """Only the first call in a process does anything. It says so if the simulator must be compiled."""
    global _loaded
    if _loaded:
        return
    from sim.rts.game import load_kernels
    from sim.rts.kernel.cache import CACHE
    from sim.rts.maps import find_map
    from sim.rts.maps.regions import regions_of

    known = CACHE.problem
    why = f"Every run will, because {known}." if known else "This happens once."
    load_kernels(find_map(map_name), lambda: say(f"Compiling the simulator. {why}"))
    if CACHE.problem != known:
        say(f"The next run will compile the simulator too, because {CACHE.problem}.")
    regions_of(find_map(map_name))  # imports networkx
    _loaded = True
