"""The kernels of motion: flow fields, paths, turning and steering."""
