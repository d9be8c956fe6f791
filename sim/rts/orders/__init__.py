"""A player's orders. Each is checked in full before any of it is carried out."""
