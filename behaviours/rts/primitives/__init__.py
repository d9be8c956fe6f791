"""The primitives that are generated for each unit, building and upgrade."""
