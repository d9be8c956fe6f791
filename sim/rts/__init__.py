"""A real-time strategy game at Brood War's scale and figures.

Importing this package, its rules or its maps is cheap: numba is loaded only by `sim.rts.game`.
"""
