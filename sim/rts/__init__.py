"""A real-time strategy game with Brood War's scale and statistics.

Importing this package, its rules or its maps is cheap: only the running game loads numba.
"""
