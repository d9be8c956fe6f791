"""The kernels of combat: targeting, weapons, damage and kiting."""
