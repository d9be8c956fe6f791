"""The base classes of the scenario worlds, gather and tanks, where each unit has an agent and a radio."""
