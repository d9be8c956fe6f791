"""What touches every unit at every step, compiled by numba: a phase to a file."""
