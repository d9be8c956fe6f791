"""The means of generating primitives for each unit, building and upgrade, and the unsupported names."""
