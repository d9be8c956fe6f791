"""Painting of the map's entities, areas and overlays."""
