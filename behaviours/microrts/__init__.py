"""The primitives for MicroRTS, and the base class for writing more."""

from behaviours.microrts.library import MicroRtsBehaviour

__all__ = ["MicroRtsBehaviour"]
