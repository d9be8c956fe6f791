"""The maze world's primitives, and the base class for writing more."""

from behaviours.maze.library import MazeBehaviour

__all__ = ["MazeBehaviour"]
