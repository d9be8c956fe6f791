"""Scouting, and what is known of the opponent."""
