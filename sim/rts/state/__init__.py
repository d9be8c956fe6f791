"""The state of a game: its arrays, timers and each player's counters."""
