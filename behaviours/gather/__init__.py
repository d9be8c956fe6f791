"""The gather world's primitives, and the classes for writing more."""

from behaviours.gather.base import WorkerBehaviour
from behaviours.gather.claims import Claims

__all__ = ["Claims", "WorkerBehaviour"]
