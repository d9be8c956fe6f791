"""Loads the simulator's compiled kernels and slow imports before any match is timed."""

from collections.abc import Callable

DEFAULT_MAP = "heartland"

_loaded = False


def load(map_name: str, notify: Callable[[str], None]) -> None:
    """Load them, once in a process. Tell `notify` if the simulator must be compiled first."""
    global _loaded
    if _loaded:
        return
    from sim.rts.kernel.jit import load_kernels
    from sim.rts.maps import find_map
    from sim.rts.maps.regions import regions_of

    if problem := load_kernels(lambda: notify("Compiling the simulator for its first use.")):
        notify(f"The next run will compile the simulator too, because {problem}.")
    regions_of(find_map(map_name))  # imports networkx
    _loaded = True
