"""The automatic use of what units can do besides moving and shooting."""
