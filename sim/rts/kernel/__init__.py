"""The kernels: the code that touches every unit in every step, compiled by numba."""
