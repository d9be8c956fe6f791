"""Sandbox mode, in which a scenario is made on the map."""
