"""Kernels that compile in a moment, in a module that a child process can import."""

from sim.rts.kernel.arrays import Ints
from sim.rts.kernel.jit import helper, kernel


@helper
def times(number, factor):
    return number * factor


@kernel
def double(number: int) -> int:
    return times(number, 2)


@kernel
def cube_first(numbers: Ints) -> int:
    return times(times(numbers[0], numbers[0]), numbers[0])


@kernel
def mistaken(number: int) -> int:
    return number.colour
