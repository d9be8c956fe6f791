"""Painting of the map's entities and areas, with their colours, glyphs and sprites."""
