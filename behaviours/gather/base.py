"""The base class of a worker's behaviours."""

from typing import TYPE_CHECKING

from behaviours.minigames.base import UnitBehaviour

if TYPE_CHECKING:
    from sim.rts.minigames.gather import Worker  # noqa: F401


class WorkerBehaviour(UnitBehaviour["Worker"]):
    """The base class of a worker's primitives. `self.player` is the worker, and `self.radio` its radio."""

    world_name = "gather"
