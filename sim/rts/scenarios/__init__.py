"""Other games on the same simulator: each is a TOML file of figures, a seeded field and a rule for winning.

Importing this package or its `settings` loads neither numpy nor numba.
"""
