"""The primitives of the maze, and what is needed to write more."""

from behaviours.maze.library import MazeBehaviour

__all__ = ["MazeBehaviour"]
