"""The base class of a worker's behaviours."""

from typing import TYPE_CHECKING

from behaviours.scenario.base import UnitBehaviour

if TYPE_CHECKING:
    from sim.rts.scenarios.gather import Worker  # noqa: F401


class WorkerBehaviour(UnitBehaviour["Worker"]):
    """Primitives for one worker. `self.player` is its view and orders, and `self.radio` reaches the rest."""
