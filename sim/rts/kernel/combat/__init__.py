"""The kernels of combat: targeting, skirmishing, weapons, shots and damage."""
