"""The base classes of the minigame worlds, gather and tanks, where each unit has an agent and a radio."""
