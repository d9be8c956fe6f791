"""Output of a plan as canonical text or as a tree."""
