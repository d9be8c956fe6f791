"""Smaller games on the RTS simulator. Each has a TOML file of settings and a seeded field.

Importing this package or its `settings` loads neither numpy nor numba.
"""
