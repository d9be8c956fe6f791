"""The kernels of motion: flow fields, paths and steering."""
