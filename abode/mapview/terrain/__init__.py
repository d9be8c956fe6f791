"""Painters of terrain, one for each style that a world can declare."""
