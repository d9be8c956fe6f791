"""The primitives of the gather world, and what is needed to write more."""

from behaviours.gather.base import WorkerBehaviour
from behaviours.gather.claims import Claims

__all__ = ["Claims", "WorkerBehaviour"]
