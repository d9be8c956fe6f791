"""ABODE, the plan editor. It is a program, and offers no Python interface. Importing it does not load Qt."""

__all__: list[str] = []
